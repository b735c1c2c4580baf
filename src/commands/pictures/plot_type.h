/* What may follow `plot`. Each type stands beside the command whose result it draws. */
#pragma once

#include "data/cohort/group.h"
#include "eval/evaluation.h"
#include "present/plot.h"
#include "shell/command.h"

typedef struct {
    const char *name;
    /* Fills in the plot, which the caller clears even after a failure. `plot->table` is what
     * "> FILE.tsv" writes. The call has the options and arguments below. */
    bool (*fill)(const OwCall *call, OwPlot *plot, GError **error);
    const OwOption *options; /* optional: those of the command whose result it draws */
    const char *takes;       /* optional: options of `plot` itself, between bars, or "*" for all */
    unsigned most_args;      /* words that are none of the options */
} OwPlotType;

extern const OwPlotType ow_oncoplot_plot, ow_lollipop_plot, ow_subnetworks_plot, ow_pairs_plot,
    ow_contrast_plot, ow_survival_plot, ow_excerpt_plot, ow_roc_plot, ow_precision_plot, ow_sweep_plot,
    ow_compare_plot, ow_pvalues_plot;

/* Fills in a plot with the call's state and job. `words` are what a user would type after "plot". */
bool ow_call_plot(const OwCall *call, const char *words, OwPlot *plot, GError **error);

/* " KEY=VALUE" for each of these options that the call has, with paths made absolute. */
char *ow_passed_options(const OwCall *call, const OwOption *options);
/* The same for all its arguments and options, but for those in `own`, which bars separate. */
char *ow_passed_words(const OwCall *call, const char *own);

/* The seeds, as a heading. */
char *ow_pick_title(const OwState *state);
/* What is held out, in a line. */
char *ow_protocol_caption(const OwProtocol *protocol);
