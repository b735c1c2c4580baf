/* The usual headings of each meaning that a column can have, for ow_text_is and ow_header_find. Where a
 * table has several, the earliest here wins. */
#pragma once

#define OW_GENE_HEADINGS                                                                                     \
    "hugo symbol|hugo gene symbol|gene symbol|hgnc symbol|symbol|gene|gene name|genes|gene refgene*|"        \
    "gene affected|gene id"
#define OW_SAMPLE_HEADINGS                                                                                   \
    "sample|sample id|tumor sample barcode|sample name|barcode|sample barcode|tumor sample|tumor sample id|" \
    "tumour sample id|icgc sample id|model id|depmap id"
#define OW_PATIENT_HEADINGS                                                                                  \
    "patient|patient id|bcr patient barcode|patient barcode|icgc donor id|donor id|"                         \
    "case submitter id|case id"
#define OW_SITE_HEADINGS                                                                                     \
    "site|cancer type|primary site|tumor type|tumour type|project id|project project id|"                    \
    "project id project|cancer type abbreviation|project code|oncotree lineage|cohort|cancer"

#define OW_WEIGHT_HEADINGS "weight|score|confidence|combined score|edge weight|confidence score"
#define OW_SIGNED_HEADINGS                                                                                   \
    "weight|log2foldchange|log2fc|logfc|avg log2fc|avg logfc|fold change|lfc|score|stat|z|zscore|value"
#define OW_P_HEADINGS                                                                                        \
    "p|pvalue|pval|pvalues|pvals|raw p|raw pvalue|nominal p|wald pvalue|"                                    \
    "pglobal cv|pglobal|pallsubs cv|pall loc"
#define OW_Q_HEADINGS                                                                                        \
    "padj|q|fdr|qvalue|qval|adj p|adj pval*|p adj*|pval adj*|pvals adj|pvalue adj*|adjusted p*|fdr q*|"      \
    "fdr p*|qglobal cv|qglobal|qallsubs cv|qall loc|q values|bh|neg fdr"

/* What R and pandas write above row names or row numbers. It starts with the blank heading. */
#define OW_INDEX_HEADINGS "|unnamed 0|row names|rowname|index|x"
