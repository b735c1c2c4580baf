/* Finds the columns of a table that has a row for each alteration, from headings and content together. */
#pragma once

#include "io/formats/format.h"

/* In the order in which `dropped` shows a row's cells. */
typedef enum {
    OW_SAMPLE_COLUMN,
    OW_GENE_COLUMN,
    OW_CLASS_COLUMN,
    OW_STATUS_COLUMN,
    OW_VALIDATION_COLUMN,
    OW_FILTER_COLUMN,
    OW_CALL_COLUMN,    /* says whether the gene is altered at all */
    OW_VALUE_COLUMN,   /* the same as a number, which may be a call of copy number */
    OW_PARTNER_COLUMN, /* the other gene of a fusion */
    OW_REGION_COLUMN,  /* ANNOVAR's class of a variant outside exons */
    OW_CHANGE_COLUMN,
    OW_CHROMOSOME_COLUMN,
    OW_POSITION_COLUMN,
    OW_REFERENCE_COLUMN,
    OW_ALTERNATIVE_COLUMN,
    OW_FIRST_ALLELE_COLUMN,
    OW_SAMPLE_ID_COLUMN,      /* COSMIC's, whose names of samples are not unique */
    OW_CLASSIFICATION_COLUMN, /* COSMIC's key to its table of sites */
    OW_GENE_ID_COLUMN,        /* a structural variant may give only the ids of its genes */
    OW_PARTNER_ID_COLUMN,
    OW_ALTERATION_COLUMNS
} OwAlterationColumn;

/* Sets the reading's places; false if the table is no cohort. That of the sample may be OW_ABSENT. */
bool ow_find_alteration_columns(OwReading *reading);
/* Beside bases or insertions, a deletion may be of a few bases, to any effect. */
bool ow_deletions_may_be_small(const OwReading *reading);
/* The column whose first cells are classes of alterations, under any heading; or OW_ABSENT. */
size_t ow_find_class_column(const OwSheet *sheet, const size_t *taken, size_t taken_count);

static inline bool ow_names_no_gene(OwCell gene)
{
    return ow_cell_is_missing(gene) ||
           (gene.length == strlen("unknown") && g_ascii_strcasecmp(gene.text, "unknown") == 0);
}
