/* A group of tumors in figures. */
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <string.h>

#include "analysis/cohort/confounders.h"
#include "commands/cohort/cohort_options.h"

/* Each stands for its complement too. */
static const char *const SUBSTITUTIONS[] = {"C>A", "C>G", "C>T", "T>A", "T>C", "T>G"};

typedef struct {
    uint32_t assayed[OW_KINDS], on_panels, unassayed, unaltered; /* patients */
    uint32_t altered_genes;
    double counted, of_class[OW_CLASSES];
    double background; /* variants that do not count, such as silent ones */
    double substitutions, of_substitution[G_N_ELEMENTS(SUBSTITUTIONS)];
} Counts;

static char complement(char base)
{
    static const char BASES[] = "ACGT";
    return BASES[3 - (strchr(BASES, base) - BASES)];
}

static void count_substitution(Counts *counts, const OwVariant *variant)
{
    if (!variant->reference || !variant->alternative)
        return;
    bool is_purine = variant->reference == 'A' || variant->reference == 'G';
    int from = is_purine ? complement(variant->reference) : variant->reference;
    int to = is_purine ? complement(variant->alternative) : variant->alternative;
    for (size_t i = 0; i < G_N_ELEMENTS(SUBSTITUTIONS); i++) {
        bool matches = SUBSTITUTIONS[i][0] == from && SUBSTITUTIONS[i][2] == to;
        counts->of_substitution[i] += matches;
        counts->substitutions += matches;
    }
}

static Counts count_group(const OwGroup *group)
{
    Counts counts = {0};
    g_autofree bool *is_altered = g_new0(bool, group->cohort->gene_count + 1);
    g_autoptr(GArray) alterations = g_array_new(false, false, sizeof(OwAlteration));
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        bool is_assayed = false;
        for (OwKind kind = 0; kind < OW_KINDS; kind++) {
            const OwPanel *panel = ow_group_panel(group, patient, kind);
            is_assayed |= panel != NULL;
            counts.assayed[kind] += panel != NULL;
            counts.on_panels += kind == OW_MUTATION && panel && panel->has;
        }
        double earlier = counts.counted;
        ow_group_alterations(group, patient, OW_NONE, alterations);
        for (unsigned i = 0; i < alterations->len; i++) {
            const OwAlteration *alteration = &g_array_index(alterations, OwAlteration, i);
            const OwVariant *variant = ow_variant_of(group->cohort, alteration);
            count_substitution(&counts, variant);
            counts.background += !variant->counts;
            counts.counted += variant->counts;
            counts.of_class[variant->class] += variant->counts;
            counts.altered_genes += variant->counts && !is_altered[alteration->gene];
            is_altered[alteration->gene] |= variant->counts;
        }
        counts.unassayed += !is_assayed;
        counts.unaltered += is_assayed && counts.counted == earlier;
    }
    return counts;
}

/* `total` is what the value is a share of, or 0. */
static void add_row(OwTable *table, const char *of, const char *measure, double value, double total)
{
    ow_table_add_text(table, of);
    ow_table_add_text(table, measure);
    ow_table_add_number(table, value);
    ow_table_add_number(table, total > 0 ? value / total : NAN);
}

static void add_patients(OwTable *table, const OwGroup *group, const Counts *counts)
{
    static const char *const assays[OW_KINDS] = {"sequenced", "assayed for copy number",
                                                 "assayed for fusions", "assayed for methylation"};
    add_row(table, "patients", "all", group->patient_count, 0);
    for (OwKind kind = 0; kind < OW_KINDS; kind++) {
        if (counts->assayed[kind])
            add_row(table, "patients", assays[kind], counts->assayed[kind], group->patient_count);
        if (kind == OW_MUTATION && counts->on_panels)
            add_row(table, "patients", "sequenced on a gene panel", counts->on_panels, group->patient_count);
    }
    if (counts->unassayed)
        add_row(table, "patients", "not assayed", counts->unassayed, group->patient_count);
    add_row(table, "patients", "assayed, with no alteration", counts->unaltered, group->patient_count);
    add_row(table, "samples", "all", group->sample_count, 0);
    add_row(table, "genes", "altered", counts->altered_genes, 0);
}

static void add_burden(OwTable *table, const OwGroup *group)
{
    static const char *const names[] = {"least", "lower quartile", "median", "upper quartile", "most"};
    OwKinds kinds = ow_burden_kinds(group->cohort);
    g_autofree double *burdens = ow_burdens(group, kinds);
    size_t count = 0;
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        if (!isnan(burdens[patient]))
            burdens[count++] = burdens[patient];
    gsl_sort(burdens, 1, count);
    const char *of = kinds == OW_ANY_KIND ? "alterations per patient" : "mutations per patient";
    for (unsigned i = 0; i < G_N_ELEMENTS(names) && count > 0; i++)
        add_row(table, of, names[i], gsl_stats_quantile_from_sorted_data(burdens, 1, count, i / 4.0), 0);
}

static void add_alterations(OwTable *table, const Counts *counts)
{
    add_row(table, "alterations", "all", counts->counted, 0);
    for (OwClass class = 0; class < OW_CLASSES; class ++)
        if (counts->of_class[class] > 0)
            add_row(table, "alterations", ow_class_name(class), counts->of_class[class], counts->counted);
    if (counts->background > 0)
        add_row(table, "background variants", "all", counts->background, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(SUBSTITUTIONS) && counts->substitutions > 0; i++)
        add_row(table, "substitutions", SUBSTITUTIONS[i], counts->of_substitution[i], counts->substitutions);
}

static bool run_summary(OwCall *call, GError **error)
{
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    if (!group)
        return false;
    Counts counts = count_group(group);
    call->table = OW_TABLE({"of", OW_TEXT}, {"measure", OW_TEXT}, {"value", OW_SCORE}, {"share", OW_FIGURE});
    add_patients(call->table, group, &counts);
    add_burden(call->table, group);
    add_alterations(call->table, &counts);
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
