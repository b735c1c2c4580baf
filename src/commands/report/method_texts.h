/* The methods of the commands on drivers, as a paper would state them. */
#pragma once

#define DRIVERS_METHOD                                                                                       \
    "Each gene's mutations were tested against a negative binomial model of passengers (length, silent "     \
    "mutations, chromosomal neighbours, tumor burden), with arms for truncation, missense and hotspots; q "  \
    "is Benjamini and Hochberg's, with the network and other sites as weights on the hypotheses."
#define PATHWAYS_METHOD                                                                                      \
    "Gene sets were tested for more altered patients than passengers give, also without their first gene "   \
    "(p_rest); q is Benjamini and Hochberg's."
#define ENRICH_METHOD                                                                                        \
    "Gene sets at the top of the ranking were tested against rankings from matched random seeds."
#define CONTRAST_METHOD                                                                                      \
    "The two groups' diffused profiles were compared gene by gene, against shuffles of their labels."
