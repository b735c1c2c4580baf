#include "analysis/cohort/summary.h"

#include <math.h>

#include "commands/cohort/group_option.h"

/* `total` is what the value is a share of, or 0. */
static void add_row(OwTable *table, const char *of, const char *measure, double value, double total)
{
    ow_table_add_text(table, of);
    ow_table_add_text(table, measure);
    ow_table_add_number(table, value);
    ow_table_add_number(table, total > 0 ? value / total : NAN);
}

static void add_patients(OwTable *table, const OwSummary *summary)
{
    static const char *const assays[OW_KINDS] = {"sequenced", "assayed for copy number",
                                                 "assayed for fusions", "assayed for methylation"};
    add_row(table, "patients", "all", summary->patients, 0);
    for (OwKind kind = 0; kind < OW_KINDS; kind++) {
        if (summary->assayed[kind])
            add_row(table, "patients", assays[kind], summary->assayed[kind], summary->patients);
        if (kind == OW_MUTATION && summary->on_panels)
            add_row(table, "patients", "sequenced on a gene panel", summary->on_panels, summary->patients);
    }
    if (summary->assayed_for_any < summary->patients)
        add_row(table, "patients", "not assayed", summary->patients - summary->assayed_for_any,
                summary->patients);
    add_row(table, "patients", "assayed, with no alteration", summary->unaltered, summary->patients);
    add_row(table, "samples", "all", summary->samples, 0);
    add_row(table, "genes", "altered", summary->altered_genes, 0);
}

static void add_burden(OwTable *table, const OwSummary *summary)
{
    static const char *const names[] = {"least", "lower quartile", "median", "upper quartile", "most"};
    const char *of = summary->burden_is_mutations ? "mutations per patient" : "alterations per patient";
    for (unsigned i = 0; i < G_N_ELEMENTS(names) && !isnan(summary->burden[i]); i++)
        add_row(table, of, names[i], summary->burden[i], 0);
}

static double sum_of(const size_t *counts, unsigned count)
{
    double sum = 0;
    for (unsigned i = 0; i < count; i++)
        sum += (double)counts[i];
    return sum;
}

static void add_alterations(OwTable *table, const OwSummary *summary)
{
    double counted = sum_of(summary->counted, OW_CLASSES);
    add_row(table, "alterations", "all", counted, 0);
    for (OwClass class = 0; class < OW_CLASSES; class ++)
        if (summary->counted[class])
            add_row(table, "alterations", ow_class_name(class), (double)summary->counted[class], counted);
    if (summary->background)
        add_row(table, "background variants", "all", (double)summary->background, 0);
    double substitutions = sum_of(summary->substitutions, OW_SUBSTITUTIONS);
    for (unsigned i = 0; i < OW_SUBSTITUTIONS && substitutions > 0; i++)
        add_row(table, "substitutions", ow_substitutions[i], (double)summary->substitutions[i],
                substitutions);
}

static bool run_summary(OwCall *call, GError **error)
{
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    if (!group)
        return false;
    OwSummary summary = ow_summarise(group);
    call->table = OW_TABLE({"of", OW_TEXT}, {"measure", OW_TEXT}, {"value", OW_SCORE}, {"share", OW_FIGURE});
    add_patients(call->table, &summary);
    add_burden(call->table, &summary);
    add_alterations(call->table, &summary);
    return true;
}

static const OwOption options[] = {OW_GROUP_OPTIONS, {0}};

const OwCommand ow_summary_commands[] = {
    {.name = "summary",
     .usage = "",
     .summary = "describe the cohort in figures",
     .details =
         "It counts the patients by what was assayed in them, their burden, their alterations by class, and "
         "the six base substitutions. A variant that several samples of a patient share counts once. "
         "Background variants, such as silent ones, count only among the substitutions.",
     .example = "summary site=LUAD",
     .options = options,
     .needs = OW_NEEDS_NOTHING,
     .run = run_summary},
    {0},
};
