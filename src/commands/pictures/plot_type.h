/* What may follow `plot`. Each type's function stands beside the command whose result it draws. */
#pragma once

#include "analysis/excerpt/excerpt.h"
#include "present/plot.h"
#include "shell/command.h"

/* Fills in the plot, which the caller clears even after a failure. `plot->table` is what "> FILE.tsv"
 * writes. */
typedef bool OwFillPlot(const OwCall *call, OwPlot *plot, GError **error);

OwFillPlot ow_plot_oncoplot, ow_plot_lollipop, ow_plot_subnetworks, ow_plot_pairs, ow_plot_forest,
    ow_plot_survival, ow_plot_excerpt, ow_plot_roc, ow_plot_precision, ow_plot_sweep, ow_plot_compare,
    ow_plot_pvalues;

/* Fills in a plot with the call's state and job. `words` are what a user would type after "plot". */
bool ow_call_plot(const OwCall *call, const char *words, OwPlot *plot, GError **error);
/* Exactly these nodes, at their positions, as a picture, a graph file or a table of nodes, by the ending of
 * the absolute `path`. The caller has made sure that it is no input. */
bool ow_save_shown_excerpt(const OwState *state, const OwExcerpt *excerpt, const char *path, GError **error);

/* The seeds, as a heading. */
char *ow_pick_title(const OwState *state);
