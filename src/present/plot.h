/* Pictures for a paper, as SVG, PNG or PDF. A chart is a view of a table, whose columns it names. */
#pragma once

#include "analysis/excerpt/excerpt.h"
#include "base/table.h"

typedef struct OwPainter OwPainter; /* see pen.h */

extern const OwPainter ow_chart_painter;     /* the table, as one of the charts below */
extern const OwPainter ow_network_painter;   /* `data` is an OwExcerpt */
extern const OwPainter ow_lollipop_painter;  /* `data` is an OwGeneVariants with at least one residue */
extern const OwPainter ow_survival_painter;  /* `data` is an OwSurvival, and `y_title` names the endpoint */
extern const OwPainter ow_forest_painter;    /* the table of `contrast`; `data` is a GStrv of the groups */
extern const OwPainter ow_pair_grid_painter; /* the table of `pairs`; `data` is a GPtrArray of the genes */
/* `data` is a GArray of at least one OwSubnetworkPanel, and `value_title` says what the scores are. */
extern const OwPainter ow_subnetwork_panels_painter;

typedef struct {
    OwExcerpt *excerpt; /* laid out; a node's area follows its score */
    char *title, *detail;
    bool significant;
} OwSubnetworkPanel;

/* Rows that have "yes" in a column "baseline" are grey. */
typedef enum {
    OW_CURVES,    /* y by x, a line per `series` (optional) */
    OW_DOTS,      /* a row per `y`, with x and the spread in the column "sd" */
    OW_HEAT_MAP,  /* `value` by x and y */
    OW_HISTOGRAM, /* of x */
} OwChart;

typedef enum {
    OW_UNIT_RANGE = 1 << 0, /* x runs from 0 to 1 */
    OW_CHANCE = 1 << 1,     /* marks what chance would give: the diagonal, a flat histogram, an AUC of 0.5 */
    OW_FROM_ZERO = 1 << 2,  /* y starts at 0 */
    OW_WIDE_RANGE = 1 << 3, /* y is logarithmic if it spans powers of ten */
} OwPlotFlags;

/* It owns its table, data and titles. */
typedef struct {
    const OwPainter *painter;
    OwChart chart;
    OwPlotFlags flags;
    OwTable *table;
    void *data; /* what a painter needs besides the table */
    GDestroyNotify free_data;
    const char *x, *y, *value, *series; /* names of columns */
    char *title, *subtitle;             /* optional */
    OwPoint size; /* of the page, in points; 0 leaves the height, or both, to the painter */
    char *x_title, *y_title;
    char *value_title; /* over the legend of curves (optional), or beside the colour scale */
} OwPlot;

void ow_plot_clear(OwPlot *plot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwPlot, ow_plot_clear)

/* NAN, or "", if the table has no such column. */
double ow_number_under(const OwTable *table, size_t row, const char *column);
const char *ow_text_under(const OwTable *table, size_t row, const char *column);
/* A layer's name as prose spells it. */
const char *ow_layer_noun(const OwDataset *data, unsigned layer);

typedef enum { OW_SVG, OW_PNG, OW_PDF } OwPictureFormat;

/* From a file's ending; fails if that is not a picture's. */
bool ow_picture_format_of(const char *path, OwPictureFormat *format, GError **error);
/* Sets `size` to the page's, in points. */
GBytes *ow_plot_render(const OwPlot *plot, OwPictureFormat format, OwPoint *size, GError **error);
bool ow_save_plot(const char *path, const OwPlot *plot, GError **error);
