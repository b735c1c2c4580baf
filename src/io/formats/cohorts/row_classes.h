/* Decides the class of a row in a table of alterations, and whether the options make it count. */
#pragma once

#include "io/formats/cohorts/classes.h"
#include "io/formats/format.h"
#include "io/text/word_cache.h"

/* A meaning is one of classes.h's, with this bit if it counts. */
enum { OW_COUNTS = 1 << 7 };

/* What a row says of one gene. */
enum { OW_GENE_CELL, OW_CLASS_CELL, OW_SECOND_CLASS_CELL, OW_CHANGE_CELL, OW_EFFECT_CELLS };

/* It refers to itself, so it stays where it was initialised. */
typedef struct {
    OwWordCache words;
    char *wanted; /* variants=, for ow_text_is */
    bool of_methylation, shallow_counts, has_insertions;
} OwRowClasses;

void ow_row_classes_init(OwRowClasses *classes, OwReading *reading, bool of_methylation, bool is_cosmic);
void ow_row_classes_clear(OwRowClasses *classes);

/* A word such as SNP or DEL yields to a second column, then to the protein change, then to the alleles. */
uint8_t ow_meaning_of_row(OwRowClasses *classes, const OwRow *row, const OwCell *cells, const char *change);
uint8_t ow_meaning_of_class(OwRowClasses *classes, OwClass class);
/* Names a few of the words that were met and not known; NULL if there were none. */
char *ow_list_unknown_classes(const OwRowClasses *classes);
