/* One vocabulary for what an alteration does, in the words of MAF, the Sequence Ontology, ANNOVAR, COSMIC
 * and cBioPortal. */
#pragma once

#include "data/cohort/variant.h"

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
