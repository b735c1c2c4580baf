/* The methods of the commands on drivers, as a paper would state them. */
#pragma once

#define DRIVERS_METHOD                                                                                       \
    "Each gene's mutations were tested against a negative binomial model of passengers (length, silent "     \
    "mutations, chromosomal neighbours, tumor burden), with arms for truncation, missense and hotspots; q "  \
    "is Benjamini and Hochberg's, with the network and other sites as weights on the hypotheses."
#define PATHWAYS_METHOD                                                                                      \
    "Gene sets were tested for more patients with any of their genes mutated than the model of passengers "  \
    "gives, and again without their first gene (p_rest). A set that rests on one gene is shown as that "     \
    "gene."
#define ENRICH_METHOD                                                                                        \
    "The overlap of each gene set with the top of the ranking was compared with that in the rankings of "    \
    "random seeds of like degree."
