/* The report's sections on what is altered in a cohort. */
#include "analysis/cohort/gene_variants.h"
#include "analysis/cohort/summary.h"
#include "analysis/drivers/drivers.h"
#include "base/text.h"
#include "commands/cohort/cohort_methods.h"
#include "commands/report/method_texts.h"
#include "commands/report/sections.h"

enum { NAMED_DRIVERS = 8, LOLLIPOPS = 4, NAMED_SETS = 3 };
static const double SIGNIFICANT_Q = 0.05;

static void add_summary(OwReport *report)
{
    OwSummary summary = ow_summarise(report->group);
    ow_page_section(report->page, "Summary");
    ow_report_table(report, NULL, "summary");
    ow_report_method(
        report, "Tumors were counted by patient, and a gene only in the patients in whom it was assayed. "
                "Burden is the number of mutations that alter a gene, which leaves out the background of "
                "silent ones.");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%u patient%s", summary.patients, ow_plural(summary.patients));
    if (summary.samples != summary.patients)
        g_string_append_printf(text, " (%u samples)", summary.samples);
    if (!isnan(summary.burden[2]))
        g_string_append_printf(text, ", with a median of %.0f %s%s (quartiles %.0f and %.0f)",
                               summary.burden[2], summary.burden_is_mutations ? "mutation" : "alteration",
                               ow_plural((size_t)rint(summary.burden[2])), summary.burden[1],
                               summary.burden[3]);
    ow_report_finding(report, "%s.", text->str);
}

static void add_oncoplot(OwReport *report)
{
    ow_page_section(report->page, "Oncoplot");
    ow_report_plot(report, &ow_oncoplot_plot, NULL);
}

static bool is_called(const OwDrivers *drivers, uint32_t gene)
{
    return drivers->genes[gene].q < OW_DRIVER_Q;
}

/* The first of the leading genes that are, or are not, called. */
static char *list_drivers(const OwReport *report, const OwDrivers *drivers, const GArray *leading,
                          bool called)
{
    GString *genes = g_string_new(NULL);
    for (unsigned i = 0, named = 0; i < leading->len && named < NAMED_DRIVERS; i++) {
        uint32_t gene = g_array_index(leading, uint32_t, i);
        if (is_called(drivers, gene) == called)
            g_string_append_printf(genes, "%s%s (%.0f%%)", named++ ? ", " : "",
                                   ow_node_name(report->state->scene->data, OW_GENE, gene),
                                   100.0 * drivers->genes[gene].patients / drivers->genes[gene].assayed);
    }
    return g_string_free(genes, false);
}

static void state_drivers(OwReport *report, const OwDrivers *drivers)
{
    g_autoptr(GArray) leading =
        ow_drivers_leading(drivers, drivers->untested ? NAMED_DRIVERS : 0, UINT32_MAX);
    g_autofree char *called = list_drivers(report, drivers, leading, true);
    g_autofree char *others = list_drivers(report, drivers, leading, false);
    g_autoptr(GString) text = g_string_new(NULL);
    if (drivers->untested)
        g_string_append(text, "These data allow no test.");
    else if (drivers->called_count == 0)
        g_string_printf(text, "No gene reaches q < %g.", OW_DRIVER_Q);
    else
        g_string_printf(text, "%u gene%s at q < %g%s %s.", drivers->called_count,
                        ow_plural(drivers->called_count), OW_DRIVER_Q,
                        drivers->called_count > NAMED_DRIVERS ? ", led by" : ":", called);
    if (*others)
        g_string_append_printf(text, " %s %s.",
                               drivers->untested
                                   ? "The likeliest are"
                                   : "Recurrent by copy number or fusion, which are not tested:",
                               others);
    ow_page_finding(report->page, text->str);
}

static void add_lollipops(OwReport *report, const OwDrivers *drivers)
{
    g_autoptr(GArray) leading = ow_drivers_leading(drivers, 0, NAMED_DRIVERS);
    for (unsigned i = 0, drawn = 0; i < leading->len && drawn < LOLLIPOPS; i++) {
        g_autoptr(OwGeneVariants) variants =
            ow_gene_variants_new(report->group, g_array_index(leading, uint32_t, i));
        if (!is_called(drivers, variants->gene) || variants->residues->len == 0)
            continue;
        g_autofree char *gene =
            g_strconcat("gene=", ow_node_name(report->state->scene->data, OW_GENE, variants->gene), NULL);
        ow_report_plot(report, &ow_lollipop_plot, (const char *[]){gene, NULL});
        drawn++;
    }
}

static void add_drivers(OwReport *report)
{
    static const char *const columns[] = {
        "rank",         "gene", "tumors",  "expected", "cancer_gene", "p", "q",
        "q_no_network", "role", "hotspot", "missense", "truncating",  NULL};
    ow_page_section(report->page, "Drivers");
    g_autoptr(OwDrivers) drivers = ow_report_drivers(report);
    if (!drivers)
        return;
    size_t top = ow_call_text(report->call, "top")
                     ? report->top
                     : CLAMP(drivers->called_count, report->top, 2 * report->top);
    g_autofree char *command = g_strdup_printf("drivers top=%zu", top);
    if (!ow_report_columns(
            report,
            "The genes with more, or more telling, mutations than passengers would give. tumors counts the "
            "patients with the gene altered, and expected is how many passengers alone would alter.",
            command, columns))
        return;
    ow_report_method(report, DRIVERS_METHOD);
    state_drivers(report, drivers);
    add_lollipops(report, drivers);
}

static void append_first_pair(GString *text, const OwTable *table, const char *relation)
{
    for (size_t row = 0; row < ow_table_rows(table) && ow_number_under(table, row, "q") < SIGNIFICANT_Q;
         row++) {
        if (g_str_equal(ow_text_under(table, row, "relation"), relation)) {
            g_string_append_printf(text, " %s and %s are the most clearly %s (q = %.2g).",
                                   ow_text_under(table, row, "gene1"), ow_text_under(table, row, "gene2"),
                                   relation, ow_number_under(table, row, "q"));
            return;
        }
    }
}

static void add_pairs(OwReport *report)
{
    ow_page_section(report->page, "Pairs");
    const OwTable *table = ow_report_table(
        report,
        "Leading genes that are altered together less or more often than the tumors' burdens explain.",
        "pairs");
    if (!table)
        return;
    size_t count = 0;
    while (count < ow_table_rows(table) && ow_number_under(table, count, "q") < SIGNIFICANT_Q)
        count++;
    g_autoptr(GString) text = g_string_new(NULL);
    append_first_pair(text, table, "exclusive");
    append_first_pair(text, table, "co-occurring");
    ow_report_finding(report, "%zu pair%s of leading genes at q < %g.%s", count, ow_plural(count),
                      SIGNIFICANT_Q, text->str);
    ow_report_method(report, ow_pairs_method);
    ow_report_plot(report, &ow_pairs_plot, NULL);
}

static void add_pathways(OwReport *report)
{
    ow_page_section(report->page, "Pathways");
    const OwTable *table = ow_report_table(
        report,
        "The gene sets that more patients have mutated than passengers explain. A set that rests on one gene "
        "is shown as that gene, and p_rest is the p without a set's first gene.",
        "pathways top=%d", OW_REPORT_ROWS);
    if (!table)
        return;
    ow_report_method(report, PATHWAYS_METHOD);
    g_autoptr(GString) sets = g_string_new(NULL);
    for (size_t row = 0, named = 0; row < ow_table_rows(table) && named < NAMED_SETS; row++)
        if (ow_number_under(table, row, "q") < SIGNIFICANT_Q &&
            ow_number_under(table, row, "p_rest") < SIGNIFICANT_Q)
            g_string_append_printf(sets, "%s%s", named++ ? "; " : "", ow_text_under(table, row, "set"));
    if (sets->len == 0) {
        ow_report_finding(report, "None of the first %d is significant without its first gene.",
                          OW_REPORT_ROWS);
        return;
    }
    ow_report_finding(report, "Mutated beyond passengers, even without their first gene: %s.", sets->str);
    ow_report_plot(report, &ow_oncoplot_plot, (const char *[]){"rows=pathways", NULL});
}

void ow_report_cohort(OwReport *report)
{
    static void (*const sections[])(OwReport *) = {add_summary,           add_oncoplot, add_drivers,
                                                   ow_report_subnetworks, add_pairs,    add_pathways};
    for (size_t i = 0; i < G_N_ELEMENTS(sections) && !ow_job_cancelled(&report->job); i++)
        sections[i](report);
}
