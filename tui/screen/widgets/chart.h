/* Small charts. */
#pragma once

#include "base/table.h"
#include "models/model.h"
#include "tui/screen/widgets/canvas.h"

/* The text at each end of an axis, and between them. Any may be empty. */
typedef struct {
    const char *low, *title, *high;
} AxisText;

/* Draws the axes, and returns the room that is left between them. */
Rect chart_axes(Rect area, AxisText x, AxisText y);

/* The noise is twice the standard error: about the 95% bound for a difference of two AUCs on the same cases.
 */
static inline bool auc_beyond_noise(double gain, double error)
{
    return gain > 2 * error;
}

/* As many as leave the error one digit. */
int auc_decimals(double error);
/* Such as "0.91±.02". Writes at most OW_CELL_SIZE bytes, and returns `buffer`. */
const char *auc_text(double auc, double error, char *buffer);

/* The AUC over a parameter's values. Each x runs from 0 to 1, and what is NAN is left out. */
typedef struct {
    const Point *points;
    const double *errors;
    size_t count;
    AxisText x;
    Point present;
    double paper; /* the x of its value */
    double baseline;
    const char *baseline_name;
} AucCurve;

void chart_auc(Rect area, const AucCurve *curve);

/* These three take the table of a sweep, with at least one row. */
size_t chart_best_row(const OwTable *table);
/* Such as "alpha=0.3 gamma=0.6": a row's values, as `set` takes them. */
char *chart_setting(const OwTable *table, const OwModel *model, size_t row);
/* Its best row, and a curve for one parameter or a heat map for two. Takes its room off `inside`. */
void chart_sweep(Rect *inside, const OwTable *table, const OwModel *model, size_t marked);

/* Kaplan-Meier curves. `times` is the table of `survival rows=times`. */
void chart_survival(Rect area, const OwTable *times);
