/* The report's sections on what is altered in a cohort. */
#include "analysis/cohort/confounders.h"
#include "analysis/cohort/contrast.h"
#include "analysis/cohort/gene_variants.h"
#include "base/text.h"
#include "commands/cohort/subnetworks_command.h"
#include "commands/report/report.h"
#include "shell/parser.h"

enum { NAMED_DRIVERS = 8, LOLLIPOPS = 4, NAMED_SETS = 3, NAMED_IN_SUBNETWORK = 5, NAMED_IN_CONTRAST = 4 };

static const char DRIVERS_METHOD[] =
    "Each gene's mutations were tested against a negative binomial model of passengers (length, any silent "
    "mutations, the tumors' mutation rates) for recurrence, truncation and hotspots. q is Benjamini and "
    "Hochberg's, with IntOGen's compendium as weights on the hypotheses where it is in use; p and "
    "q_no_network use no prior.";
static const char UNTESTED_METHOD[] = "No gene could be tested as a driver, so genes were ranked by their "
                                      "alterations beyond those of passengers.";
static const char SUBNETWORKS_METHOD[] =
    "Each gene's evidence against passengers, from no list of known drivers, was combined with a prior that "
    "grows with the heat that it receives from the other genes. Genes with a posterior above 0.3 formed "
    "connected components, which were divided into communities (Blondel et al. 2008). Each community was "
    "tested on its own genes, and those that were not significant were pooled where they touch and tested "
    "again. One test compares the genes' evidence and closeness with the best component in 1,000 shuffles of "
    "the evidence among genes of like degree. The other is an exact test of the set's mutual exclusivity "
    "within strata of site, assay and burden, with Bonferroni's correction. They share a family-wise error "
    "rate of 0.05, four parts to one.";
static const char PAIRS_METHOD[] =
    "Pairs of genes were tested for exclusivity and co-occurrence by the exact Mantel-Haenszel test "
    "(two-sided mid-p), among the patients assayed for both. A stratum held patients of one site and assay "
    "whose burdens lay within a factor of 1.25. Each gene in turn was left out of the burden, and the larger "
    "p was kept; q is Benjamini and Hochberg's within each relation, over the pairs common enough to reach "
    "that p.";
static const char PATHWAYS_METHOD[] =
    "Gene sets were tested for more patients with any of their genes mutated than the model of passengers "
    "gives, and again without their first gene (p_rest). A set that merely holds a driver is shown as that "
    "gene.";
static const char CONTRAST_METHOD[] =
    "Each gene's carriers were compared between the two groups by the exact Mantel-Haenszel test (mid-p, "
    "two-sided), among patients who were assayed for the gene in the same ways, and within each site if the "
    "groups share sites. Towards the more heavily altered group, the null odds ratio was the largest that "
    "passengers could give. Shares and odds ratios are Mantel-Haenszel averages. q is Benjamini and "
    "Hochberg's, with drivers and other genes, and each direction, as separate families that share the error "
    "rate.";

static double measure_of(const OwTable *summary, const char *measure)
{
    for (size_t row = 0; summary && row < ow_table_rows(summary); row++)
        if (g_str_equal(ow_text_under(summary, row, "measure"), measure))
            return ow_number_under(summary, row, "value");
    return NAN;
}

static void add_summary(OwReport *report)
{
    const OwGroup *group = report->group;
    bool of_mutations = ow_burden_kinds(group->cohort) != OW_ANY_KIND;
    OwReportTexts texts = {
        .section = "Summary",
        .method = "Tumors were counted by patient, and a gene only in the patients in whom it was assayed."};
    const OwTable *table = ow_report_table(report, texts, "summary");
    ow_report_method(report, of_mutations
                                 ? "Burden is the number of mutations that alter a gene, without silent ones."
                                 : "Burden is the number of alterations.");
    g_autoptr(GString) text = g_string_new(NULL);
    if (group->sample_count != group->patient_count)
        g_string_append_printf(text, " (%u samples)", group->sample_count);
    double median = rint(measure_of(table, "median"));
    if (!isnan(median))
        g_string_append_printf(text, ", with a median of %.0f %s%s (quartiles %.0f and %.0f)", median,
                               of_mutations ? "mutation" : "alteration", ow_plural((size_t)median),
                               measure_of(table, "lower quartile"), measure_of(table, "upper quartile"));
    ow_page_finding(report->page, "%u patient%s%s.", group->patient_count, ow_plural(group->patient_count),
                    text->str);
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
    ow_page_finding(report->page, "%s", text->str);
}

static void add_lollipops(OwReport *report, const OwDrivers *drivers)
{
    g_autoptr(GArray) leading = ow_drivers_leading(drivers, 0, NAMED_DRIVERS);
    for (unsigned i = 0, drawn = 0; i < leading->len && drawn < LOLLIPOPS; i++) {
        g_autoptr(OwGeneVariants) variants =
            ow_gene_variants_new(report->group, g_array_index(leading, uint32_t, i));
        if (!is_called(drivers, variants->gene) || variants->residues->len == 0)
            continue;
        g_autofree char *gene = ow_quote(ow_node_name(report->state->scene->data, OW_GENE, variants->gene));
        ow_report_plot(report, "lollipop gene=%s", gene);
        drawn++;
    }
}

static void add_drivers(OwReport *report, const OwDrivers *drivers)
{
    OwReportTexts texts = {
        .section = "Drivers",
        .intro =
            "The genes with more, or more telling, mutations than passengers would give. tumors counts the "
            "patients with the gene altered, and expected is how many passengers alone would alter.",
        .columns = "rank|gene|tumors|expected|cancer_gene|p|q|q_no_network|role|hotspot|missense|truncating",
        .method = drivers->untested ? UNTESTED_METHOD : DRIVERS_METHOD};
    size_t most = ow_call_text(report->call, "top") ? report->top : 2 * report->top;
    if (!ow_report_table(report, texts, "drivers top=%zu", CLAMP(drivers->called_count, report->top, most)))
        return;
    state_drivers(report, drivers);
    add_lollipops(report, drivers);
}

static void state_subnetworks(OwReport *report, const OwSubnetworks *found)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(found->significant_count, NAMED_SETS); i++) {
        const OwSubnetwork *row = found->rows->pdata[i];
        g_autofree char *genes =
            ow_subnetwork_leading_genes(report->state->scene->data, row, NAMED_IN_SUBNETWORK);
        g_string_append_printf(text, "%s%s (%sp = %.2g", i ? "; " : "", genes,
                               row->p_exclusive <= OW_SUBNETWORK_P ? "overlapping less than by chance, " : "",
                               row->p);
        if (row->parts->len > 0)
            g_string_append_printf(text, ", for its %u parts together", row->parts->len);
        g_string_append_c(text, ')');
    }
    ow_page_finding(report->page, "%u significant%s %s.", found->significant_count,
                    found->significant_count > NAMED_SETS ? ", led by" : ":", text->str);
}

static void add_subnetworks(OwReport *report)
{
    OwReportTexts texts = {
        .section = "Subnetworks",
        .intro =
            "Connected genes that are more altered, or more exclusive, than chance would make them. A p is "
            "for a whole row, and not for one of its genes or parts. A candidate is a lead, and no finding.",
        .columns = "subnetwork|size|p|genes|status|name|patients|exclusive|parts",
        .method = SUBNETWORKS_METHOD};
    if (!ow_report_table(report, texts, "subnetworks"))
        return;
    OwCall call = ow_report_call(report);
    g_autoptr(GError) failure = NULL;
    g_autoptr(OwSubnetworks) found = ow_call_subnetworks(&call, &failure);
    if (!found) {
        ow_report_failure(report, failure);
        return;
    }
    if (found->rows->len > 0)
        ow_report_plot(report, "subnetworks");
    if (found->significant_count == 0) {
        ow_page_finding(report->page, "None is significant at a family-wise p of %g.", OW_SUBNETWORK_P);
        return;
    }
    state_subnetworks(report, found);
    ow_report_plot(report, "oncoplot rows=subnetworks");
}

static void append_first_pair(GString *text, const OwTable *table, const char *relation)
{
    for (size_t row = 0; row < ow_table_rows(table) && ow_number_under(table, row, "q") < OW_REPORT_Q;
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
    OwReportTexts texts = {
        .section = "Pairs",
        .intro =
            "Leading genes that are altered together less or more often than the tumors' burdens explain.",
        .method = PAIRS_METHOD};
    const OwTable *table = ow_report_table(report, texts, "pairs");
    if (!table)
        return;
    size_t count = 0;
    while (count < ow_table_rows(table) && ow_number_under(table, count, "q") < OW_REPORT_Q)
        count++;
    g_autoptr(GString) text = g_string_new(NULL);
    append_first_pair(text, table, "exclusive");
    append_first_pair(text, table, "co-occurring");
    ow_page_finding(report->page, "%zu pair%s of leading genes at q < %g.%s", count, ow_plural(count),
                    OW_REPORT_Q, text->str);
    ow_report_plot(report, "pairs");
}

const OwTable *ow_report_pathways(OwReport *report, const char *scope)
{
    OwReportTexts texts = {
        .section = "Pathways",
        .intro = "The gene sets that more patients have mutated than passengers explain. A set that rests on "
                 "one gene is shown as that gene, and p_rest is the p without a set's first gene.",
        .method = PATHWAYS_METHOD};
    return ow_report_table(report, texts, "pathways%s top=%d", scope, OW_REPORT_ROWS);
}

static void add_pathways(OwReport *report)
{
    const OwTable *table = ow_report_pathways(report, "");
    if (!table)
        return;
    g_autoptr(GString) sets = g_string_new(NULL);
    for (size_t row = 0, named = 0; row < ow_table_rows(table) && named < NAMED_SETS; row++)
        if (ow_number_under(table, row, "q") < OW_REPORT_Q &&
            ow_number_under(table, row, "p_rest") < OW_REPORT_Q)
            g_string_append_printf(sets, "%s%s", named++ ? "; " : "", ow_text_under(table, row, "set"));
    if (sets->len == 0) {
        ow_page_finding(report->page, "None of the first %d is significant without its first gene.",
                        OW_REPORT_ROWS);
        return;
    }
    ow_page_finding(report->page, "Mutated beyond passengers, even without their first gene: %s.", sets->str);
    ow_report_plot(report, "oncoplot rows=pathways");
}

void ow_report_cohort(OwReport *report)
{
    add_summary(report);
    ow_page_section(report->page, "Oncoplot");
    ow_report_plot(report, "oncoplot");
    g_autoptr(GError) failure = NULL;
    g_autoptr(OwDrivers) drivers = ow_drivers_of(report->state->scene, report->group, &report->job, &failure);
    if (!drivers) {
        ow_report_failure(report, failure);
        return;
    }
    add_drivers(report, drivers);
    add_subnetworks(report);
    add_pairs(report);
    add_pathways(report);
    if (!ow_job_cancelled(&report->job))
        ow_report_outcomes(report, drivers);
}

static void append_side(GString *text, const OwTable *table, unsigned side)
{
    unsigned named = 0;
    for (size_t row = 0; row < ow_table_rows(table) && named < NAMED_IN_CONTRAST; row++) {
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
    OwReportTexts texts = {.section = "Contrast",
                           .intro = "The genes that are altered in a larger share of one group's patients.",
                           .method = CONTRAST_METHOD};
    const OwTable *table =
        ow_report_table(report, texts, "contrast %s top=%zu", report->contrasted, report->top);
    if (!table)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    append_side(text, table, 0);
    append_side(text, table, 1);
    if (text->len > 0)
        ow_page_finding(report->page, "The clearest differences, at q < %g.%s", OW_CONTRAST_Q, text->str);
    else
        ow_page_finding(report->page, "No gene differs at q < %g.", OW_CONTRAST_Q);
    ow_report_plot(report, "contrast %s", report->contrasted);
}
