/* A group of tumors in figures. A variant that several samples of one patient share counts once. */
#pragma once

#include "data/cohort/group.h"

/* From "C>A" to "T>G", each with its complement. */
enum { OW_SUBSTITUTIONS = 6 };
extern const char *const ow_substitutions[OW_SUBSTITUTIONS];

typedef struct {
    uint32_t patients, samples;
    uint32_t assayed[OW_KINDS]; /* patients */
    uint32_t on_panels;         /* patients whose mutations were sought only in a gene panel */
    uint32_t assayed_for_any;   /* patients */
    uint32_t unaltered;         /* of those, the ones with no alteration that counts */
    uint32_t altered_genes;
    size_t counted[OW_CLASSES];             /* alterations */
    size_t background;                      /* variants that do not count, such as silent ones */
    size_t substitutions[OW_SUBSTITUTIONS]; /* with the background */
    bool burden_is_mutations;
    double burden[5]; /* the least, the quartiles and the most; NAN if nobody was assayed */
} OwSummary;

OwSummary ow_summarise(const OwGroup *group);
