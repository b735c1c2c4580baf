/* What may follow `plot`. Each type stands beside the command whose result it draws. */
#pragma once

#include "data/cohort/group.h"
#include "present/plot.h"
#include "shell/command.h"

typedef struct {
    const char *name;
    /* Fills in the plot, which the caller clears even after a failure. `plot->table`, if it is set, is what
     * "> FILE.tsv" writes. The call has the options and arguments below. */
    bool (*fill)(const OwCall *call, OwPlot *plot, GError **error);
    const OwOption *options, *shared_options;
    unsigned most_args;   /* words that are none of the options */
    bool takes_any_words; /* instead, since it hands them to another command */
} OwPlotType;

extern const OwPlotType ow_oncoplot_plot, ow_lollipop_plot, ow_subnetworks_plot, ow_pairs_plot,
    ow_contrast_plot, ow_survival_plot, ow_excerpt_plot, ow_roc_plot, ow_precision_plot, ow_sweep_plot,
    ow_compare_plot, ow_pvalues_plot;

/* Fills in a plot with the call's state and job, but with `words` (KEY=VALUE, up to a NULL) as options. */
bool ow_call_plot(const OwCall *call, const OwPlotType *type, const char *const *words, OwPlot *plot,
                  GError **error);

/* The seeds, as a heading. */
char *ow_pick_title(const OwState *state);
