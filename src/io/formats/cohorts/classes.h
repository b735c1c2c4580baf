/* One vocabulary for what an alteration does, in the words of MAF, the Sequence Ontology, ANNOVAR, COSMIC
 * and cBioPortal; and the class of a whole row in a table of alterations. */
#pragma once

#include "io/formats/format.h"
#include "io/text/word_cache.h"

/* What a word may say besides an OwClass. */
enum {
    OW_WORD_UPSTREAM = OW_CLASSES, /* non-coding, but for the promoter of TERT */
    OW_WORD_SHALLOW,               /* one copy gained or lost */
    OW_WORD_UNALTERED,
    OW_WORD_INDEL, /* a bare "insertion" or "deletion", which may be of a few bases or of the gene */
    OW_WORD_UNKNOWN,
};

/* The meaning of a word, or of the most severe of a list such as "stop_gained&splice_region_variant".
 * It searches the vocabulary, so a reader of many rows keeps the answers. */
unsigned ow_class_of_words(const char *text);
/* Whether the field counts a gene as altered by it. */
bool ow_class_counts(unsigned meaning);
/* What OW_WORD_UPSTREAM is in this gene, and what a word of OW_WORD_SHALLOW is if it counts. */
OwClass ow_class_upstream_of(const char *gene);
OwClass ow_class_of_shallow(const char *word);

/* A row's meaning has this bit if the options make it count. */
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
unsigned ow_meaning_of_row(OwRowClasses *classes, const OwRow *row, const OwCell *cells, const char *change);
unsigned ow_meaning_of_class(OwRowClasses *classes, OwClass class);
/* Names a few of the words that were met and not known; NULL if there were none. */
char *ow_list_unknown_classes(const OwRowClasses *classes);
