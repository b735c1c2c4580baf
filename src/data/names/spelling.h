/* What the form of a name tells, without any table. */
#pragma once

#include "base/error.h"

/* "hsa-mir-16" for hsa-miR-16-5p, hsa-mir-16-1, miR-16* and MIR16-2; NULL if it is no miRNA's name. */
char *ow_mirna_stem(const char *name);

enum { OW_PATIENT_LENGTH = 12, OW_NO_TISSUE = 0 };

typedef struct {
    char patient[OW_PATIENT_LENGTH + 1]; /* TCGA-A1-A0SB */
    unsigned tissue;                     /* 1 for a primary tumor, 6 for a metastasis, ... */
} OwBarcode;

/* A TCGA barcode of any length; R's dots and underscores stand for its dashes. */
bool ow_parse_barcode(const char *name, OwBarcode *barcode);
bool ow_is_normal_tissue(const OwBarcode *barcode);
/* The patient that a sample's name holds, as those of TCGA, TARGET and MSK-IMPACT do; otherwise NULL. */
char *ow_patient_of_sample(const char *name);
/* What R makes of a name that heads a column: LP.1 for LP-1, and X3T for 3T. */
char *ow_name_in_r(const char *name);

/* What variant callers write if they are not told the sample's name. In each file it is another sample. */
#define OW_PLACEHOLDER_SAMPLE "TUMOR"
bool ow_is_placeholder_sample(const char *name);

/* Such as 2-Sep, Mar-01, 2021-09-02 and 9/2/2021: what spreadsheets make of SEPT2 and MARCH1. */
bool ow_is_date(const char *name);

typedef enum { OW_SYMBOL, OW_STRING_ID, OW_ENSEMBL_ID, OW_ENTREZ_ID, OW_OTHER_ID, OW_SHAPES } OwShape;
OwShape ow_gene_shape(const char *name);
/* ENSG00000141510 for ENSG00000141510.17, and 7157 for 7157.0; otherwise NULL. */
char *ow_unversioned_id(const char *name);

/* TP53 for DepMap's "TP53 (7157)", Firehose's "TP53|7157" and R's "TP53..7157.", and CDKN2A for
 * CDKN2Ap14ARF; otherwise NULL. */
char *ow_undecorated_symbol(const char *name);

/* The words in one order, without punctuation or plurals: "Neoplasms, Breast" equals "breast neoplasm". */
char *ow_disease_words(const char *name);
/* Such as OMIM:114480 and DOID:1612. */
bool ow_is_prefixed_id(const char *name);
