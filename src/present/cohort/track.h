/* A clinical column as a strip of colours under an oncoplot. */
#pragma once

#include "analysis/cohort/oncoplot.h"
#include "present/cohort/swatches.h"

enum { OW_MOST_TRACK_LEVELS = 40 };

typedef struct {
    char *name;
    const char **values; /* per column of the oncoplot; NULL where there is none */
    uint8_t *levels;     /* per column: an index into the swatches */
    GArray *swatches;    /* OwSwatch; if a patient has no value, the last is for that */
    GStringChunk *labels;
    unsigned colours; /* how many of ow_category_colour it took */
} OwTrack;

/* Many distinct numbers are cut into ranges. `first_colour` is for ow_category_colour. Fails if there is no
 * such column, or it has too many values to tell apart. */
OwTrack *ow_track_new(const OwOncoplot *oncoplot, const char *column, unsigned first_colour, GError **error);
void ow_track_free(OwTrack *track);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwTrack, ow_track_free)
