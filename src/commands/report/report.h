/* report. It runs the commands that a user would, and puts their tables, notes and plots on one page. */
#pragma once

#include "analysis/drivers/drivers.h"
#include "commands/evaluation/protocol.h"
#include "commands/pictures/plot_type.h"
#include "present/page.h"

extern const OwOption ow_report_options[];
bool ow_run_report(OwCall *call, GError **error);

/* How many gene sets, pairs or subnetworks a table lists. */
enum { OW_REPORT_ROWS = 10 };
#define OW_REPORT_Q 0.05

typedef struct {
    const OwCall *call;
    OwState *state; /* the call's, but with the report's group picked */
    OwGroup *group; /* NULL unless the report is about a cohort */
    OwPage *page;
    OwJob job; /* collects the commands' notes for the page */
    GAsyncQueue *notes;
    GHashTable *shown_notes;
    GString *methods; /* of the sections since the last paragraph of them */
    OwTable *answer;  /* the last command's */
    GError *shortage; /* of memory, which stops the job: a page must not lack what the data could give */
    size_t top;

    OwQuery query;
    OwRanking *ranking; /* a cohort may have none */
    unsigned layer;
    size_t explained;
    char *contrasted; /* the two groups of contrast= as the words of a command, or NULL */
    OwProtocol protocol;
} OwReport;

/* What goes with a command's table. All are optional. */
typedef struct {
    const char *section; /* the heading of a new one */
    const char *intro;
    const char *columns; /* those to show, between bars, of a table that is wider than a page */
    const char *method;  /* stated only if the command succeeds */
} OwReportTexts;

/* Runs a command, and adds its table, which lasts until the next, and its notes. If it fails, the page says
 * why. */
const OwTable *ow_report_table(OwReport *report, OwReportTexts texts, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Adds what `plot` draws with these words, or else why it failed. */
void ow_report_plot(OwReport *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Those that the page does not have yet. */
void ow_report_notes(OwReport *report, const char *lead);
/* Says on the page why something is left out. */
void ow_report_failure(OwReport *report, const GError *failure);
void ow_report_method(OwReport *report, const char *sentences);
/* The call, with the report's state and job. */
OwCall ow_report_call(OwReport *report);

/* Each adds several sections, and returns early if the job is cancelled. */
void ow_report_cohort(OwReport *report);
void ow_report_outcomes(OwReport *report, const OwDrivers *drivers);
void ow_report_ranking(OwReport *report);
/* `findings` has the methods of the cohort's sections, and the report those of the ranking's. */
void ow_report_methods(OwReport *report, const char *findings);

/* `scope` is options for `pathways`, or "". */
const OwTable *ow_report_pathways(OwReport *report, const char *scope);
void ow_report_contrast(OwReport *report);
/* The line under the page's title. */
char *ow_report_subtitle(const OwReport *report);
/* Each loaded file with its SHA-256, which is computed now. It is incomplete if the job is cancelled. */
OwTable *ow_inputs_table(const OwDataset *data, const OwJob *job);
