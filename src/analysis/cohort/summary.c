#include "analysis/cohort/summary.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>
#include <string.h>

#include "analysis/cohort/confounders.h"

const char *const ow_substitutions[OW_SUBSTITUTIONS] = {"C>A", "C>G", "C>T", "T>A", "T>C", "T>G"};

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
        counts[i] += ow_substitutions[i][0] == from && ow_substitutions[i][2] == to;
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
        bool is_assayed = false;
        for (OwKind kind = 0; kind < OW_KINDS; kind++) {
            const OwPanel *panel = ow_group_panel(group, patient, kind);
            is_assayed |= panel != NULL;
            summary.assayed[kind] += panel != NULL;
            summary.on_panels += kind == OW_MUTATION && panel && panel->has;
        }
        summary.assayed_for_any += is_assayed;
        ow_group_alterations(group, patient, OW_NONE, alterations);
        summary.unaltered +=
            !count_alterations(group->cohort, alterations, is_altered, &summary) && is_assayed;
    }
    summarise_burdens(group, &summary);
    return summary;
}
