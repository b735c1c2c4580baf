/* The methods of the commands on drivers, as a paper would state them. */
#pragma once

#define DRIVERS_METHOD                                                                                       \
    "Each gene's mutations were tested against a negative binomial model of passengers (length, silent "     \
    "mutations, the tumors' mutation rates) for recurrence, truncation and hotspots. q is Benjamini and "    \
    "Hochberg's, with IntOGen's compendium as weights on the hypotheses where it is in use; p and "          \
    "q_no_network use no prior."
#define PATHWAYS_METHOD                                                                                      \
    "Gene sets were tested for more patients with any of their genes mutated than the model of passengers "  \
    "gives, and again without their first gene (p_rest). A set that merely holds a driver is shown as that " \
    "gene."
#define ENRICH_METHOD                                                                                        \
    "The overlap of each gene set with the top of the ranking, weighted by score, was compared with that "   \
    "for "                                                                                                   \
    "random seeds of like degree."
