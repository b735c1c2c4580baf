/* The report's section on subtypes: those of the column "subtype", or else those that `subtypes` finds. */
#include "base/memory.h"
#include "commands/cohort/subtypes_command.h"
#include "commands/report/sections.h"

static void state_subtypes(OwReport *report, const OwTable *table)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool stable = true;
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        stable &= ow_number_under(table, row, "stability") >= OW_STABLE;
        g_string_append_printf(text, " %.0f patients: %s.", ow_number_under(table, row, "patients"),
                               ow_text_under(table, row, "description"));
    }
    ow_report_finding(report, "%zu subtypes, %s stable.%s", ow_table_rows(table), stable ? "all" : "not all",
                      text->str);
}

OwState *ow_report_subtypes(OwReport *report)
{
    ow_page_section(report->page, "Subtypes");
    g_autoptr(OwTable) table = ow_subtype_column_table(report->state, report->group);
    OwCall call = ow_report_call(report);
    call.job = &(OwJob){.parent = &report->job};
    g_autoptr(GError) failure = NULL;
    OwState *state = table ? ow_state_ref(report->state) : ow_call_state_with_subtypes(&call, &failure);
    if (g_error_matches(failure, OW_MEMORY_ERROR, 0)) {
        ow_report_failure(report, failure);
        return NULL;
    }
    if (failure) {
        ow_report_method(report, ow_subtypes_method);
        ow_page_remark(report->page, "None", failure->message);
        ow_report_finding(report, "No stable ones.");
        return NULL;
    }
    if (!table)
        table = ow_subtype_column_table(state, report->group);
    if (ow_table_find_column(table, "stability") < 0) {
        ow_page_table(report->page, table, NULL, NULL);
        ow_report_finding(report, "%zu in the clinical column subtype, taken as they are.",
                          ow_table_rows(table));
        return state;
    }
    ow_report_method(report, ow_subtypes_method);
    ow_page_paragraph(report->page,
                      "stability is 1 if a subtype comes back whole in every resampled cohort. burden is its "
                      "median, and burden_only the share of belonging to it that burden alone explains.");
    ow_page_table(
        report->page, table, "subtypes rows=subtypes",
        (const char *[]){"subtype", "patients", "stability", "burden", "burden_only", "description", NULL});
    state_subtypes(report, table);
    return state;
}
