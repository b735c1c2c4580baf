/* Private to the report: what its sections share. */
#pragma once

#include "analysis/drivers/drivers.h"
#include "commands/pictures/plots.h"
#include "present/page.h"

/* How many gene sets, pairs or subnetworks a table lists. */
enum { OW_REPORT_ROWS = 10 };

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
    GStrv contrasted; /* the two groups of contrast=, or NULL */
    OwProtocol protocol;
    bool evaluated;
} OwReport;

/* Starts on a copy of the call's state. The report must not move afterwards. */
void ow_report_init(OwReport *report, const OwCall *call);
void ow_report_clear(OwReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwReport, ow_report_clear)

/* The call, with the report's state and job. */
OwCall ow_report_call(OwReport *report);
/* The group's, or else NULL after ow_report_failure. */
OwDrivers *ow_report_drivers(OwReport *report);
/* Runs a command, and returns its table, which lasts until the next. If it fails, the page says why. */
const OwTable *ow_report_ask(OwReport *report, const char *command);
/* The same, and adds `intro` (optional), the table and the command's notes. */
G_GNUC_PRINTF(3, 4)
const OwTable *ow_report_table(OwReport *report, const char *intro, const char *format, ...);
/* The same with only some columns, for a table that is wider than a page. */
const OwTable *ow_report_columns(OwReport *report, const char *intro, const char *command,
                                 const char *const *columns);
/* Adds the plot, or else why it failed. */
void ow_report_plot(OwReport *report, const OwPlotType *type, const char *const *words);
/* Those that the page does not have yet. */
void ow_report_notes(OwReport *report, const char *lead);
/* Says on the page why something is left out. */
void ow_report_failure(OwReport *report, const GError *failure);
G_GNUC_PRINTF(2, 3)
void ow_report_finding(OwReport *report, const char *format, ...);
void ow_report_method(OwReport *report, const char *sentences);

/* NAN, or "", if the table has no such column. */
double ow_number_under(const OwTable *table, size_t row, const char *column);
const char *ow_text_under(const OwTable *table, size_t row, const char *column);
/* " KEY=VALUE" for each of these options that the call has. */
char *ow_passed_options(const OwCall *call, const OwOption *options);

void ow_report_subnetworks(OwReport *report);
/* Adds a section. Returns a state in which the group has the column "subtype", or NULL if it has none. */
OwState *ow_report_subtypes(OwReport *report);
/* `text` is A,B, or a site to set the picked one against. Fails as contrast would. */
bool ow_report_take_contrast(OwReport *report, const char *text, GError **error);
void ow_report_contrast(OwReport *report);
/* Each adds several sections, and returns early if the job is cancelled. */
void ow_report_cohort(OwReport *report);
void ow_report_outcomes(OwReport *report);
void ow_report_ranking(OwReport *report);
