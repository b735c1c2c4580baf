#include "analysis/cohort/summary.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <string.h>

#include "analysis/cohort/confounders.h"

static const char *const SUBSTITUTIONS[OW_SUBSTITUTIONS] = {"C>A", "C>G", "C>T", "T>A", "T>C", "T>G"};

const char *ow_substitution_name(unsigned substitution)
{
    return SUBSTITUTIONS[substitution];
}

static char complement(char base)
{
    static const char BASES[] = "ACGT";
    return BASES[3 - (strchr(BASES, base) - BASES)];
}

static void count_substitution(const OwVariant *variant, size_t *counts)
{
    if (!variant->reference || !variant->alternative)
        return;
    bool is_purine = variant->reference == 'A' || variant->reference == 'G';
    int from = is_purine ? complement(variant->reference) : variant->reference;
    int to = is_purine ? complement(variant->alternative) : variant->alternative;
    for (unsigned i = 0; i < OW_SUBSTITUTIONS; i++)
        counts[i] += SUBSTITUTIONS[i][0] == from && SUBSTITUTIONS[i][2] == to;
}

/* `on_panel` becomes whether no exome or genome of the patient was sequenced. */
static OwKinds assayed_kinds(const OwGroup *group, uint32_t patient, bool *on_panel)
{
    OwKinds kinds = 0;
    bool has_exome = false;
    for (uint32_t entry = group->samples->start[patient]; entry < group->samples->start[patient + 1];
         entry++) {
        for (OwKind kind = 0; kind < OW_KINDS; kind++) {
            const OwPanel *panel = group->cohort->panels[kind][group->samples->column[entry]];
            kinds |= panel ? OW_KIND(kind) : 0;
            has_exome |= kind == OW_MUTATION && panel && !panel->has;
        }
    }
    *on_panel = kinds & OW_KIND(OW_MUTATION) && !has_exome;
    return kinds;
}

static void summarise_burdens(const OwGroup *group, OwSummary *summary)
{
    g_autofree double *burdens = ow_burdens(group, ow_burden_kinds(group->cohort));
    summary->burden_is_mutations = ow_burden_kinds(group->cohort) != OW_ANY_KIND;
    size_t count = 0;
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        if (!isnan(burdens[patient]))
            burdens[count++] = burdens[patient];
    gsl_sort(burdens, 1, count);
    for (unsigned i = 0; i < G_N_ELEMENTS(summary->burden); i++)
        summary->burden[i] = count ? gsl_stats_quantile_from_sorted_data(burdens, 1, count, i / 4.0) : NAN;
}

/* Returns whether any of them counts. */
static bool count_alterations(const OwCohort *cohort, const GArray *alterations, bool *is_altered,
                              OwSummary *summary)
{
    bool any_counts = false;
    for (unsigned i = 0; i < alterations->len; i++) {
        const OwAlteration *alteration = &g_array_index(alterations, OwAlteration, i);
        const OwVariant *variant = ow_variant_of(cohort, alteration);
        count_substitution(variant, summary->substitutions);
        if (!variant->counts) {
            summary->background++;
            continue;
        }
        any_counts = true;
        summary->counted[variant->class]++;
        summary->altered_genes += !is_altered[alteration->gene];
        is_altered[alteration->gene] = true;
    }
    return any_counts;
}

OwSummary ow_summarise(const OwGroup *group)
{
    OwSummary summary = {.patients = group->patient_count, .samples = group->sample_count};
    g_autofree bool *is_altered = g_new0(bool, group->cohort->gene_count + 1);
    g_autoptr(GArray) alterations = g_array_new(false, false, sizeof(OwAlteration));
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        bool on_panel = false;
        OwKinds kinds = assayed_kinds(group, patient, &on_panel);
        for (OwKind kind = 0; kind < OW_KINDS; kind++)
            summary.assayed[kind] += (kinds & OW_KIND(kind)) != 0;
        summary.assayed_for_any += kinds != 0;
        summary.on_panels += on_panel;
        ow_group_alterations(group, patient, OW_NONE, alterations);
        summary.unaltered += !count_alterations(group->cohort, alterations, is_altered, &summary) && kinds;
    }
    summarise_burdens(group, &summary);
    return summary;
}
