/* The report's section on two groups. */
#include "analysis/cohort/contrast.h"
#include "commands/report/sections.h"
#include "shell/parser.h"
#include "shell/workspace.h"

enum { NAMED_GENES = 4 };

static const char METHOD[] =
    "Each gene's carriers were compared between the two groups by the exact Mantel-Haenszel test (mid-p, "
    "two-sided), among patients of one site who were assayed for the gene in the same ways. Towards the more "
    "heavily altered group, the null odds ratio was the largest that passengers could give. Shares and odds "
    "ratios are Mantel-Haenszel averages. q is Benjamini and Hochberg's, with drivers and other genes, and "
    "each direction, as separate families that share the error rate.";

static char *command_of(const OwReport *report)
{
    g_autofree char *first = ow_quote(report->contrasted[0]);
    g_autofree char *second = ow_quote(report->contrasted[1]);
    return g_strdup_printf("contrast %s %s top=%zu", first, second, report->top);
}

bool ow_report_take_contrast(OwReport *report, const char *text, GError **error)
{
    const OwState *state = report->state;
    bool has_site = state->pick.kind == OW_FROM_SITE;
    g_auto(GStrv) parts = g_strsplit(text, ",", 2);
    bool is_pair = parts[1] && !(has_site && ow_cohort_value(state->scene->data->cohort, "site", text));
    if (!is_pair && !has_site)
        return ow_fail(error,
                       "contrast= takes two groups as A,B, or a site after you pick one with: site NAME");
    report->contrasted = g_strdupv(is_pair ? parts : (char *[]){state->pick.names[0], (char *)text, NULL});
    g_autofree char *trial = command_of(report);
    g_autoptr(OwTable) table = ow_state_ask(state, trial, &(OwJob){.parent = report->call->job}, error);
    return table != NULL;
}

static void append_side(GString *text, const OwTable *table, unsigned side)
{
    unsigned named = 0;
    for (size_t row = 0; row < ow_table_rows(table) && named < NAMED_GENES; row++) {
        double shares[] = {ow_number_under(table, row, "share_a"), ow_number_under(table, row, "share_b")};
        if (!(ow_number_under(table, row, "q") < OW_CONTRAST_Q) || shares[side] <= shares[!side])
            continue;
        if (named++ == 0)
            g_string_append_printf(text, " More often altered in %s:", ow_text_under(table, row, "group"));
        g_string_append_printf(text, "%s %s (%.1f%% against %.1f%%)", named > 1 ? "," : "",
                               ow_text_under(table, row, "gene"), 100 * shares[side], 100 * shares[!side]);
    }
    g_string_append(text, named > 0 ? "." : "");
}

void ow_report_contrast(OwReport *report)
{
    ow_page_section(report->page, "Contrast");
    g_autofree char *command = command_of(report);
    const OwTable *table = ow_report_columns(
        report, "The genes that are altered in a larger share of one group's patients.", command, NULL);
    if (!table)
        return;
    ow_report_method(report, METHOD);
    g_autoptr(GString) text = g_string_new(NULL);
    append_side(text, table, 0);
    append_side(text, table, 1);
    if (text->len > 0)
        ow_report_finding(report, "The clearest differences, at q < %g.%s", OW_CONTRAST_Q, text->str);
    else
        ow_report_finding(report, "No gene differs at q < %g.", OW_CONTRAST_Q);
    ow_report_plot(report, &ow_contrast_plot, (const char *const *)report->contrasted);
}
