#include "eval/auc/curves.h"

enum { LAST = OW_CURVE_POINTS - 1 };

static unsigned point_from(double x)
{
    unsigned below = (unsigned)(x * LAST);
    return below + (below < x * LAST);
}

void ow_roc_add(OwRoc *roc, double above, double not_below, double weight)
{
    unsigned begins = point_from(above);
    unsigned ends = point_from(not_below);
    roc->weight += weight;
    roc->offset[ends] += weight;
    if (begins == ends)
        return;
    double slope = weight / (not_below - above);
    roc->slope[begins] += slope;
    roc->slope[ends] -= slope;
    roc->offset[begins] -= slope * above;
    roc->offset[ends] += slope * above;
}

void ow_roc_finish(const OwRoc *roc, double *curve)
{
    double slope = 0;
    double offset = 0;
    for (unsigned point = 0; point <= LAST; point++) {
        slope += roc->slope[point];
        offset += roc->offset[point];
        double recall = roc->weight > 0 ? (offset + slope * point / LAST) / roc->weight : 0;
        curve[point] = recall < 0 ? 0 : recall > 1 ? 1 : recall;
    }
}

void ow_precision_add(double *curve, unsigned *next, double recall, double precision)
{
    for (; *next <= LAST && *next <= recall * LAST; ++*next)
        curve[*next] += precision;
}
