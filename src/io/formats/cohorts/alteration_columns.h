/* Finds the columns of a table that has a row for each alteration, from headings and content together. */
#pragma once

#include "io/formats/format.h"

#define OW_NO_SAMPLES "alterations with no column of samples"

/* In the order in which `dropped` shows a row's cells. */
typedef enum {
    OW_SAMPLE_COLUMN,
    OW_GENE_COLUMN,
    OW_CLASS_COLUMN,
    OW_STATUS_COLUMN,
    OW_VALIDATION_COLUMN,
    OW_FILTER_COLUMN,
    OW_GENOTYPE_COLUMN,
    OW_DEFAULT_ENTRY_COLUMN, /* DepMap has sequenced some cell lines several times */
    OW_CALL_COLUMN,          /* says whether the gene is altered at all */
    OW_VALUE_COLUMN,         /* the same as a number, which may be a call of copy number */
    OW_PARTNER_COLUMN,       /* the other gene of a fusion */
    OW_SECOND_CLASS_COLUMN,  /* for rows that the first leaves open, as ANNOVAR's does outside exons */
    OW_CHANGE_COLUMN,
    OW_CHROMOSOME_COLUMN,
    OW_POSITION_COLUMN,
    OW_REFERENCE_COLUMN,
    OW_ALTERNATIVE_COLUMN,
    OW_FIRST_ALLELE_COLUMN,
    OW_SAMPLE_ID_COLUMN,      /* COSMIC's, whose names of samples are not unique */
    OW_CLASSIFICATION_COLUMN, /* COSMIC's key to its table of sites */
    OW_GENE_ID_COLUMN,        /* a row may give only the Entrez ids of its genes */
    OW_PARTNER_ID_COLUMN,
    OW_SECOND_SAMPLE_COLUMN, /* Xena names a sample with no variant only here */
    OW_ALTERATION_COLUMNS
} OwAlterationColumn;

/* Sets the reading's places; false if the table is no cohort. That of the sample may be OW_ABSENT.
 * A list of pairs gives the two columns that it has found; others give OW_ABSENT. */
bool ow_find_alteration_columns(OwReading *reading, size_t sample_place, size_t gene_place);
size_t ow_count_genotype_columns(const OwSheet *sheet);
/* The column whose first cells are classes of alterations, under any heading; or OW_ABSENT. */
size_t ow_find_class_column(const OwSheet *sheet, const size_t *taken, size_t taken_count);
