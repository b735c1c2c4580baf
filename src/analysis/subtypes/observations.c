#include "analysis/subtypes/observations.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/cohort/confounders.h"
#include "analysis/drivers/drivers.h"
#include "base/statistics.h"

/* Two carriers are often chance. */
enum { LEAST_CARRIERS = 3 };
/* Genes whose gains, losses or fusions correlate this well are one event, which must count once. */
static const double SAME_EVENT = 0.5;
/* A gene with this share of its carriers mutated owes no relation to its neighbours on the chromosome. */
static const double ONLY_MUTATED = 0.9;

/* The patients whom a gene is expected to drive. One that nearly all have, as is common with methylation,
 * divides nobody, so it counts less once it is in over half. */
static double score_of(const OwDriverGene *gene, uint32_t patients)
{
    if (gene->patients < LEAST_CARRIERS)
        return NAN;
    return gene->chance * ow_driver_excess(gene) * gene->patients *
           fmin(1, 2 - 2.0 * gene->patients / patients);
}

/* `events` are genes by patients, for all kinds but mutations. */
static bool is_same_event(const OwSparse *events, uint32_t gene, uint32_t other)
{
    double both = 0;
    for (uint32_t entry = events->start[gene]; entry < events->start[gene + 1]; entry++)
        both += ow_sparse_find(events, other, events->column[entry]) != OW_NONE;
    double first = (double)ow_sparse_degree(events, gene) / events->columns;
    double second = (double)ow_sparse_degree(events, other) / events->columns;
    return both / events->columns - first * second >
           SAME_EVENT * sqrt(first * (1 - first) * second * (1 - second));
}

static void choose_genes(OwObservations *seen, const OwDrivers *drivers)
{
    g_autoptr(OwSparse) links = ow_group_links(seen->group, OW_ANY_KIND & ~OW_KIND(OW_MUTATION));
    g_autoptr(OwSparse) events = ow_sparse_transpose(links);
    g_autofree double *scores = g_new(double, drivers->gene_count + 1);
    for (uint32_t gene = 0; gene < drivers->gene_count; gene++)
        scores[gene] = score_of(&drivers->genes[gene], seen->count);
    g_autofree uint32_t *order = ow_order_falling(scores, drivers->gene_count);
    for (uint32_t i = 0; i < drivers->gene_count && !isnan(scores[order[i]]); i++) {
        bool seldom_mutated = 2 * drivers->genes[order[i]].mutated < drivers->genes[order[i]].patients;
        bool repeats = false;
        for (uint32_t place = 0; seldom_mutated && place < seen->gene_count && !repeats; place++)
            repeats = is_same_event(events, order[i], seen->genes[place]);
        if (!repeats)
            seen->genes[seen->gene_count++] = order[i];
        if (seen->gene_count == OW_PROFILE_GENES)
            break;
    }
}

static int by_content(const void *first, const void *second)
{
    const OwTumor *a = first;
    const OwTumor *b = second;
    if (a->altered != b->altered)
        return a->altered < b->altered ? -1 : 1;
    if (a->burden != b->burden)
        return a->burden < b->burden ? -1 : 1;
    return (a->unassayed > b->unassayed) - (a->unassayed < b->unassayed);
}

static void list_tumors(OwObservations *seen)
{
    g_autofree double *burdens = ow_scaled_burdens(seen->group);
    g_autoptr(OwSparse) links = ow_group_links(seen->group, OW_ANY_KIND);
    seen->tumors = g_new(OwTumor, seen->count);
    for (uint32_t patient = 0; patient < seen->count; patient++) {
        OwTumor *tumor = &seen->tumors[patient];
        float burden = (float)fmax(burdens[patient], 0); /* a panel may have no genes */
        *tumor = (OwTumor){0, 0, burden, log1pf(burden), patient};
        for (unsigned place = 0; place < seen->gene_count; place++)
            if (ow_sparse_find(links, patient, seen->genes[place]) != OW_NONE)
                tumor->altered |= (uint64_t)1 << place;
            else if (!ow_group_assayed(seen->group, patient, seen->genes[place], OW_ANY_KIND))
                tumor->unassayed |= (uint64_t)1 << place;
    }
    qsort(seen->tumors, seen->count, sizeof *seen->tumors, by_content);
    seen->tumor_of = g_new(uint32_t, seen->count);
    for (uint32_t i = 0; i < seen->count; i++)
        seen->tumor_of[seen->tumors[i].patient] = i;
    seen->fitted_count = MIN(seen->count, OW_MOST_FITTED);
    seen->fitted = g_new(OwTumor, seen->fitted_count);
    for (size_t i = 0; i < seen->fitted_count; i++)
        seen->fitted[i] = seen->tumors[(2 * i + 1) * seen->count / (2 * (size_t)seen->fitted_count)];
}

/* Sets the gene's rate of driving, and the odds at which passengers alter as many as `gene` expects, by
 * Newton's steps from 0. With `by_burden` they may alter more: passengers follow burden and drivers do not,
 * so each round counts the carriers whom they explain. Returns whether that is most of them. */
static bool fit_rates(OwObservations *seen, unsigned place, const OwDriverGene *gene, bool by_burden)
{
    enum { ROUNDS = 30 }; /* the share of passengers settles slowly */
    double assayed = MAX(gene->assayed, gene->patients);
    double most = (gene->patients - 1) / assayed;
    double least = fmin(gene->expected / assayed, most);
    double share = least;
    seen->passenger_odds[place] = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        double rate = (gene->patients / assayed - share) / (1 - share);
        double count = 0;
        double hit = 0;
        double slope = 0;
        double explained = 0;
        for (const OwTumor *tumor = seen->fitted; tumor < seen->fitted + seen->fitted_count; tumor++) {
            if (ow_has_place(tumor->unassayed, place) || tumor->burden == 0)
                continue;
            double chance = ow_passenger_chance(seen, tumor, place);
            count++;
            hit += chance;
            slope += (1 - chance) * (1 - chance) * tumor->burden;
            if (ow_has_place(tumor->altered, place))
                explained += chance / (chance + rate * (1 - chance));
        }
        seen->rates[place] = (float)rate;
        if (count == 0)
            break;
        if (by_burden)
            share = CLAMP(explained / count, least, most);
        seen->passenger_odds[place] += (float)((share * count - hit) / slope);
    }
    return 2 * share > gene->patients / assayed;
}

/* Long genes of unknown length drown the drivers, if they are most of the genes. Else the passenger model
 * stands, since in a mixture of tissues drivers follow burden too. */
static void fit_genes(OwObservations *seen, const OwDrivers *drivers)
{
    uint32_t passengers = 0;
    for (unsigned place = 0; place < seen->gene_count; place++) {
        uint32_t gene = seen->genes[place];
        const OwDriverGene *counts = &drivers->genes[gene];
        passengers +=
            fit_rates(seen, place, counts, drivers->passengers->coding[gene].origin == OW_LENGTH_UNKNOWN);
        if (counts->mutated >= ONLY_MUTATED * counts->patients)
            seen->only_mutated |= (uint64_t)1 << place;
    }
    for (unsigned place = 0; place < seen->gene_count && 2 * passengers <= seen->gene_count; place++)
        fit_rates(seen, place, &drivers->genes[seen->genes[place]], false);
}

OwObservations *ow_observations_new(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error)
{
    g_autoptr(OwObservations) seen = g_new0(OwObservations, 1);
    seen->group = ow_group_assayed_for(group, ow_burden_kinds(group->cohort));
    seen->count = seen->group->patient_count;
    if (!ow_enough_tumors(ow_group_label(group), seen->count, OW_LEAST_PROFILED, error))
        return NULL;
    g_autoptr(OwDrivers) drivers = ow_drivers_of(scene, seen->group, job, error);
    if (!drivers)
        return NULL;
    choose_genes(seen, drivers);
    if (seen->gene_count < 2)
        return ow_fail_null(error,
                            "no subtypes in %s: fewer than two genes are altered in %d or more patients",
                            ow_group_label(group), LEAST_CARRIERS);
    if (!ow_job_check(job, error))
        return NULL;
    list_tumors(seen);
    fit_genes(seen, drivers);
    return g_steal_pointer(&seen);
}

void ow_observations_free(OwObservations *seen)
{
    ow_group_free(seen->group);
    g_free(seen->tumors);
    g_free(seen->tumor_of);
    g_free(seen->fitted);
    g_free(seen);
}
