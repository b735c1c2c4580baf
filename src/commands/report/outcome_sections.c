/* The report's sections on a cohort's patients: subtypes and survival. */
#include "analysis/cohort/patient_variable.h"
#include "base/memory.h"
#include "base/statistics.h"
#include "commands/cohort/subtypes_command.h"
#include "commands/report/report.h"
#include "shell/parser.h"
#include "shell/workspace.h"

enum { TESTED_GENES = 10, DRAWN_GENES = 20, LEAST_GENES = 5 };

static const char SUBTYPES_METHOD[] =
    "Each tumor was described by its burden and by the 40 genes that drive the most patients. Its profile is "
    "the mean of 128 latent class models with 3 to 10 classes, which allow for passengers in proportion to "
    "burden, and the profiles were clustered by k-means; at most 2,000 tumors were fitted, and the others "
    "placed. Stability is a subtype's mean Jaccard index (Hennig 2007) over 16 to 96 resamples of 80% of the "
    "patients. Unless k was given, it is the largest number up to 8 at which all subtypes are distinct and "
    "reach 0.75, provided that two of the 15 leading genes are related beyond burden (family-wise p < 0.05).";
static const char SURVIVAL_METHOD[] =
    "Survival was estimated by the method of Kaplan and Meier. Hazard ratios are from Cox's model, with "
    "Efron's handling of ties and Wald intervals. Groups were compared by the log-rank test or, when "
    "adjusted, by Wald's test, and by the likelihood ratio test if there were more than two. Where a group "
    "expected few events, p is at least the exact mid-p of their number. With under ten events "
    "for each covariate, test statistics were multiplied by 1 - covariates / events. Proportional hazards "
    "were tested by the method of Grambsch and Therneau.";

static void show_found_subtypes(OwReport *report, const OwTable *table)
{
    ow_report_method(report, SUBTYPES_METHOD);
    ow_page_paragraph(report->page,
                      "stability is 1 if a subtype comes back whole in every resampled cohort. burden is its "
                      "median, and burden_only the share of belonging to it that burden alone explains.");
    ow_page_table(report->page, table, "subtypes rows=subtypes",
                  "subtype|patients|stability|burden|burden_only|description");
    g_autoptr(GString) text = g_string_new(NULL);
    bool stable = true;
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        stable &= ow_number_under(table, row, "stability") >= OW_STABLE;
        g_string_append_printf(text, " %.0f patients: %s.", ow_number_under(table, row, "patients"),
                               ow_text_under(table, row, "description"));
    }
    ow_page_finding(report->page, "%zu subtypes, %s stable.%s", ow_table_rows(table),
                    stable ? "all" : "not all", text->str);
}

/* NULL if there are no stable ones, or the data allow no search. */
static OwState *state_with_found_subtypes(OwReport *report)
{
    OwCall call = ow_report_call(report);
    call.job = &(OwJob){.parent = &report->job};
    g_autoptr(GError) failure = NULL;
    g_autoptr(OwSubtypes) found =
        ow_subtypes_of(call.state->scene, report->group, 0, OW_DEFAULT_SEED, call.job, &failure);
    OwState *state = found ? ow_call_state_with_subtypes(&call, &failure) : NULL;
    if (found && !found->stable) {
        ow_report_method(report, SUBTYPES_METHOD);
        ow_page_remark(report->page, "None", failure->message);
        ow_page_finding(report->page, "No stable ones.");
    } else if (!state) {
        ow_report_failure(report, failure);
    }
    return state;
}

/* Returns a state in which the group has the column "subtype", or NULL. */
static OwState *add_subtypes(OwReport *report)
{
    ow_page_section(report->page, "Subtypes");
    g_autoptr(OwTable) loaded = ow_subtype_column_table(report->state, report->group);
    OwState *state = loaded ? ow_ref(report->state) : state_with_found_subtypes(report);
    g_autoptr(OwTable) table = state ? ow_subtype_column_table(state, report->group) : NULL;
    if (table && ow_table_find_column(table, "stability") >= 0) {
        show_found_subtypes(report, table);
    } else if (table) {
        ow_page_table(report->page, table, NULL, NULL);
        ow_page_finding(report->page, "%zu in the clinical column subtype, taken as they are.",
                        ow_table_rows(table));
    }
    return state;
}

static const char *gene_name(const OwReport *report, const GArray *genes, unsigned index)
{
    return ow_node_name(report->state->scene->data, OW_GENE, g_array_index(genes, uint32_t, index));
}

/* `gene patients events hazard_ratio low high p q p_proportional`, of the carriers against the wild type. A
 * gene that cannot be tested has no row; `failure` says why for the first. */
static OwTable *survival_by_genes(OwReport *report, const GArray *genes, const char *options,
                                  GError **failure)
{
    static const char *const copied[] = {"patients", "events", "hazard_ratio", "low", "high", "p"};
    g_autoptr(GPtrArray) answers = g_ptr_array_new_with_free_func(ow_unref);
    const char *names[TESTED_GENES] = {0};
    double p[TESTED_GENES] = {0};
    for (unsigned i = 0; i < MIN(genes->len, TESTED_GENES); i++) {
        g_autofree char *name = ow_quote(gene_name(report, genes, i));
        g_autofree char *command = g_strconcat("survival by=", name, options, NULL);
        /* The notes, which name the columns, are much the same for every gene. */
        OwJob *job = answers->len == 0 ? &report->job : &(OwJob){.parent = &report->job};
        g_autoptr(GError) refusal = NULL;
        g_autoptr(OwTable) answer = ow_state_ask(report->state, command, job, &refusal);
        if (refusal && refusal->domain == OW_MEMORY_ERROR)
            ow_report_failure(report, refusal);
        if (refusal && !*failure)
            *failure = g_steal_pointer(&refusal);
        if (!answer || ow_table_rows(answer) != 2)
            continue;
        names[answers->len] = gene_name(report, genes, i);
        p[answers->len] = ow_number_under(answer, 1, "p");
        g_ptr_array_add(answers, g_steal_pointer(&answer));
    }
    g_autofree double *q = ow_benjamini_hochberg(p, answers->len);
    OwTable *table = OW_TABLE({"gene", OW_TEXT}, {"patients", OW_INTEGER}, {"events", OW_INTEGER},
                              {"hazard_ratio", OW_SCORE}, {"low", OW_SCORE}, {"high", OW_SCORE},
                              {"p", OW_SCORE}, {"q", OW_SCORE}, {"p_proportional", OW_SCORE});
    for (unsigned i = 0; i < answers->len; i++) {
        ow_table_add_text(table, names[i]);
        for (size_t column = 0; column < G_N_ELEMENTS(copied); column++)
            ow_table_add_number(table, ow_number_under(answers->pdata[i], 1, copied[column]));
        ow_table_add_number(table, q[i]);
        ow_table_add_number(table, ow_number_under(answers->pdata[i], 1, "p_proportional"));
    }
    return table;
}

/* Draws the curves of the clearest gene, if any is significant. */
static void state_genes(OwReport *report, const OwTable *table, const char *options, GString *finding)
{
    size_t best = 0;
    unsigned named = 0;
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        if (!(ow_number_under(table, row, "q") < OW_REPORT_Q))
            continue;
        if (named == 0 || ow_number_under(table, row, "p") < ow_number_under(table, best, "p"))
            best = row;
        g_string_append_printf(finding, "%s%s",
                               named++ ? ", " : "Differs at q < " G_STRINGIFY(OW_REPORT_Q) " with ",
                               ow_text_under(table, row, "gene"));
        if (!isnan(ow_number_under(table, row, "hazard_ratio")))
            g_string_append_printf(finding, " (hazard ratio %.2f)",
                                   ow_number_under(table, row, "hazard_ratio"));
    }
    if (named == 0) {
        g_string_append_printf(finding, "None of the %zu leading genes reaches q < %g.", ow_table_rows(table),
                               OW_REPORT_Q);
        return;
    }
    g_string_append_printf(finding, ", of the %zu leading genes.", ow_table_rows(table));
    g_autofree char *gene = ow_quote(ow_text_under(table, best, "gene"));
    ow_report_plot(report, "survival by=%s%s", gene, options);
}

static void add_survival(OwReport *report, const GArray *genes, bool has_subtypes)
{
    ow_page_section(report->page, "Survival");
    g_autoptr(GError) failure = NULL;
    g_autofree char *columns = ow_usual_adjustment(report->group);
    g_autofree char *quoted = ow_quote(columns);
    g_autofree char *options = *columns ? g_strconcat(" adjust=", quoted, NULL) : g_strdup("");
    g_autoptr(OwTable) table = survival_by_genes(report, genes, options, &failure);
    if (ow_table_rows(table) == 0) {
        ow_page_remark(report->page, "Left out", failure ? failure->message : "no gene is altered");
        return;
    }
    g_autoptr(GString) adjustment =
        g_string_new("Survival is not adjusted, since too few patients have an age or a stage.");
    if (*columns) {
        g_string_printf(adjustment, "Survival is adjusted for %s.", columns);
        g_string_replace(adjustment, ",", ", ", 0);
    }
    ow_report_method(report, SURVIVAL_METHOD);
    ow_report_method(report, adjustment->str);
    ow_report_method(report, "The leading genes' p were corrected by the method of Benjamini and Hochberg.");
    ow_page_paragraph(report->page,
                      "The carriers of each leading gene against its wild type. low and high bound the 95% "
                      "interval of the hazard ratio, and a small p_proportional says that it changes with "
                      "time. Site, age and stage are adjusted for where most patients have them.");
    g_autofree char *by_gene = g_strconcat("survival by=GENE", options, NULL);
    ow_page_table(report->page, table, by_gene, NULL);
    g_autofree char *lead = g_strconcat("For ", ow_text_under(table, 0, "gene"), NULL);
    ow_report_notes(report, lead);
    g_autoptr(GString) finding = g_string_new(NULL);
    state_genes(report, table, options, finding);
    if (has_subtypes) {
        ow_page_heading(report->page, "By subtype");
        OwReportTexts texts = {.columns = "group|patients|events|median|hazard_ratio|low|high|p|p_all"};
        const OwTable *by_subtype = ow_report_table(report, texts, "survival by=subtype%s", options);
        if (by_subtype && !isnan(ow_number_under(by_subtype, 0, "p_all")))
            g_string_append_printf(finding, " Between the subtypes, p = %.2g.",
                                   ow_number_under(by_subtype, 0, "p_all"));
        if (by_subtype)
            ow_report_plot(report, "survival by=subtype%s", options);
    }
    ow_page_finding(report->page, "%s %s", finding->str, adjustment->str);
}

void ow_report_outcomes(OwReport *report, const OwDrivers *drivers)
{
    g_autoptr(GArray) leading = ow_drivers_leading(drivers, LEAST_GENES, DRAWN_GENES);
    g_autoptr(OwState) with_subtypes = add_subtypes(report);
    /* That state has the same genes, but a scene of its own, in which nothing is cached. */
    OwState *own = report->state;
    if (with_subtypes) {
        g_autoptr(GString) genes = g_string_new(NULL);
        for (unsigned i = 0; i < leading->len; i++)
            g_string_append_printf(genes, "%s%s", i ? "," : "", gene_name(report, leading, i));
        report->state = with_subtypes;
        g_autofree char *quoted = ow_quote(genes->str);
        ow_report_plot(report, "oncoplot genes=%s by=subtype", quoted);
    }
    add_survival(report, leading, with_subtypes != NULL);
    report->state = own;
}
