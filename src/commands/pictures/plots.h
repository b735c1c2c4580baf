/* What each kind of `plot` draws. Each fills in a plot, which the caller clears even after a failure. */
#pragma once

#include "commands/evaluation/protocol.h"
#include "present/plot.h"

bool ow_call_subnet_plot(const OwCall *call, OwPlot *plot, GError **error);
bool ow_call_roc_plot(const OwCall *call, OwPlot *plot, GError **error);
bool ow_call_precision_plot(const OwCall *call, OwPlot *plot, GError **error);

/* These run the command of that name with the call's other arguments and options. */
bool ow_call_sweep_plot(const OwCall *call, OwPlot *plot, GError **error);
bool ow_call_compare_plot(const OwCall *call, OwPlot *plot, GError **error);
bool ow_call_pvalue_plot(const OwCall *call, OwPlot *plot, GError **error);

/* The seeds, as a heading. */
char *ow_pick_title(const OwState *state);
/* What is held out, in a line. */
char *ow_protocol_caption(const OwProtocol *protocol);
/* Appends " KEY=VALUE" if the call has that option, with a path made absolute. */
void ow_call_pass_option(const OwCall *call, const OwOption *option, GString *command);
bool ow_run_report(OwCall *call, GError **error);
