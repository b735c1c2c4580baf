/* An oncoplot on paper: burden above, shares at the side, and clinical tracks and the legend below. */
#pragma once

#include "analysis/cohort/oncoplot.h"
#include "present/cohort/swatches.h"

/* Neighbouring patients of one block. It is one patient unless that would be too thin to print. */
typedef struct {
    uint32_t first, count; /* columns of the oncoplot */
    double x, width;       /* from the left of the first */
} OwBin;

/* OwBin, to fill the width. */
GArray *ow_bins_new(const OwOncoplot *oncoplot, double width);
/* The patients that a bin holds, but for a block's last. */
uint32_t ow_bin_size(const OwOncoplot *oncoplot);

/* `swatches_of` has for each column a bit for each swatch that it shows. A column's height is shared among
 * its swatches, and a bin's among its columns, with the first swatch at the bottom. */
void ow_pen_strip(cairo_t *pen, OwBox box, const GArray *bins, const uint64_t *swatches_of,
                  const OwKey *swatches, unsigned swatch_count);
double ow_swatch_share(const OwBin *bin, const uint64_t *swatches_of, unsigned swatch);

/* A clinical column as a strip. */
typedef struct {
    char *name;
    const char **values;   /* per column of the oncoplot; NULL where there is none */
    uint64_t *swatches_of; /* as ow_pen_strip takes them */
    GArray *swatches;      /* OwKey; if a patient has no value, the last is for that */
    GStringChunk *labels;
    unsigned colours; /* how many of ow_category_colour it took */
} OwTrack;

/* Many distinct numbers are cut into ranges. `first_colour` is for ow_category_colour. Fails if there is no
 * such column, or it has too many values to tell apart. */
OwTrack *ow_track_new(const OwOncoplot *oncoplot, const char *column, unsigned first_colour, GError **error);
void ow_track_free(OwTrack *track);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwTrack, ow_track_free)

/* The data of ow_oncoplot_painter. It owns all of these. */
typedef struct {
    OwOncoplot *oncoplot;
    GPtrArray *set_names; /* by the rows' `set`; empty if the rows are not grouped */
    GPtrArray *tracks;    /* OwTrack */
    OwGrouping *blocks;   /* optional */
    bool names_patients;
} OwOncoplotFigure;

/* More names than this would overprint. */
enum { OW_MOST_NAMED_PATIENTS = 80 };

extern const OwPainter ow_oncoplot_painter;
