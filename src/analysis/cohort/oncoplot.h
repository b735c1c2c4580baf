/* Genes by patients, in the order of a waterfall: what an oncoplot shows, on paper or in the terminal. */
#pragma once

#include "data/cohort/grouping.h"

typedef enum {
    OW_NOT_ASSAYED,
    OW_PARTLY_ASSAYED, /* but not for the kind of alteration that is commonest in this gene */
    OW_ASSAYED,
} OwAssay;

typedef struct {
    uint16_t classes;  /* a bit for each OwClass that counts; 0 if the gene is not altered */
    uint8_t mutations; /* distinct ones, up to 255 */
    uint8_t assay;     /* OwAssay */
} OwOncoplotCell;

typedef struct {
    uint32_t gene;
    uint32_t set;              /* as it was given, or 0 */
    uint32_t altered, assayed; /* patients; the partly assayed count as assayed */
    OwOncoplotCell *cells;     /* per column */
} OwOncoplotRow;

typedef struct {
    uint32_t patient; /* of the oncoplot's own group */
    uint32_t block;   /* the patient's group in `blocks`, which may be OW_NONE; 0 without blocks */
    float burden;     /* NAN if the patient was not assayed for what it counts */
} OwOncoplotColumn;

typedef struct {
    OwGroup *group; /* those of the given group who were assayed for anything */
    uint32_t row_count, column_count;
    OwOncoplotRow *rows;       /* by set, then the most often altered first */
    OwOncoplotColumn *columns; /* by block, then those with the first row's gene altered, and so on */
    uint32_t altered;          /* patients with any of the genes altered */
    bool burden_is_mutations;  /* else, as no patient was sequenced, it is any alterations */
} OwOncoplot;

/* `sets` (optional) numbers each gene of the dataset, and keeps rows of one number together, lowest first.
 * `blocks` (optional) does so for columns. The result points into the cohort, but into no argument. */
OwOncoplot *ow_oncoplot_new(const OwGroup *group, const uint32_t *genes, const uint32_t *sets, uint32_t count,
                            const OwGrouping *blocks);
void ow_oncoplot_free(OwOncoplot *oncoplot);

/* The cell's most severe class of one kind, or OW_CLASSES if it has none. */
OwClass ow_oncoplot_class(OwOncoplotCell cell, OwKind kind);
/* The one class that stands for the cell: a mutation's before any other. OW_CLASSES if it is not altered. */
OwClass ow_oncoplot_main_class(OwOncoplotCell cell);
/* Whether the patient of a column has a gene of the set altered, or with OW_NONE any. */
bool ow_oncoplot_set_is_altered(const OwOncoplot *oncoplot, uint32_t set, uint32_t column);
