#include "present/cohort/patient_strips.h"

enum { MOST_UNBINNED = 2500, BINS = 600, BLOCK_GAP = 3 };
static const double LEAST_WIDTH_WITH_GAPS = 1.8, GAP_SHARE = 0.14, MOST_GAP = 0.8, MOST_IN_BLOCK_GAPS = 0.1;

uint32_t ow_bin_size(const OwOncoplot *oncoplot)
{
    return oncoplot->column_count <= MOST_UNBINNED ? 1 : (oncoplot->column_count + BINS - 1) / BINS;
}

static bool starts_block(const OwOncoplot *oncoplot, uint32_t column)
{
    return column > 0 && oncoplot->columns[column].block != oncoplot->columns[column - 1].block;
}

GArray *ow_bins_new(const OwOncoplot *oncoplot, double width)
{
    uint32_t count = oncoplot->column_count;
    unsigned breaks = 0;
    for (uint32_t column = 0; column < count; column++)
        breaks += starts_block(oncoplot, column);
    double block_gap = fmin(BLOCK_GAP, MOST_IN_BLOCK_GAPS * width / MAX(breaks, 1));
    double pitch = (width - breaks * block_gap) / count;
    double gap = pitch < LEAST_WIDTH_WITH_GAPS ? 0 : fmin(GAP_SHARE * pitch, MOST_GAP);

    GArray *bins = g_array_new(false, false, sizeof(OwBin));
    double x = 0;
    for (uint32_t first = 0; first < count;) {
        x += starts_block(oncoplot, first) ? block_gap : 0;
        OwBin bin = {first, 1, x, 0};
        while (bin.count < ow_bin_size(oncoplot) && first + bin.count < count &&
               !starts_block(oncoplot, first + bin.count))
            bin.count++;
        bin.width = bin.count * pitch - gap;
        g_array_append_val(bins, bin);
        x += bin.count * pitch;
        first += bin.count;
    }
    return bins;
}

static double share_of(const OwBin *bin, const uint64_t *swatches_of, unsigned swatch)
{
    double share = 0;
    for (uint32_t column = bin->first; column < bin->first + bin->count; column++)
        if (swatches_of[column] >> swatch & 1)
            share += 1.0 / __builtin_popcountll(swatches_of[column]);
    return share / bin->count;
}

/* Joining them keeps the file small. */
static bool continues(OwBox run, OwBox next)
{
    return fabs(run.x + run.width - next.x) + fabs(run.y - next.y) + fabs(run.height - next.height) < 1e-6;
}

void ow_pen_strip(cairo_t *pen, OwBox box, const GArray *bins, const uint64_t *swatches_of,
                  const OwSwatch *swatches, unsigned swatch_count)
{
    g_autofree double *filled = g_new0(double, bins->len + 1);
    for (unsigned swatch = 0; swatch < swatch_count; swatch++) {
        OwColour colour = swatches[swatch].colour;
        OwBox run = {0};
        for (unsigned i = 0; i < bins->len; i++) {
            const OwBin *bin = &g_array_index(bins, OwBin, i);
            double height = box.height * share_of(bin, swatches_of, swatch);
            if (height == 0)
                continue;
            filled[i] += height;
            OwBox part = {box.x + bin->x, box.y + box.height - filled[i], bin->width, height};
            if (continues(run, part)) {
                run.width += part.width;
                continue;
            }
            if (run.width > 0)
                ow_swatch_trace(pen, run, colour);
            run = part;
        }
        if (run.width > 0) {
            ow_swatch_trace(pen, run, colour);
            ow_swatch_fill(pen, colour);
        }
    }
}
