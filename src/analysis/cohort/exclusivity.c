#include "analysis/cohort/exclusivity.h"

#include <gsl/gsl_statistics_uint.h>
#include <math.h>

#include "analysis/cohort/confounders.h"
#include "analysis/cohort/overlap_test.h"
#include "base/parallel.h"

/* Burdens within this factor share a stratum. What is left of their effect adds 0.4% to an overlap. */
static const double BURDEN_STEP = 1.25;
enum { BURDEN_STEPS = 64, LEAST_PAIRED_PATIENTS = 10 };

static OwKind usual_kind(const OwStrata *strata, const uint32_t *genes, uint32_t count)
{
    uint32_t carriers[OW_KINDS] = {0};
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        for (uint32_t i = 0; i < count; i++)
            carriers[kind] += ow_sparse_degree(strata->carriers[kind], genes[i]);
    return (OwKind)gsl_stats_uint_max_index(carriers, 1, OW_KINDS);
}

typedef struct {
    uint32_t batch, size;
} Stratum;

/* The batches, cut by burden. */
typedef struct {
    GArray *strata;
    uint32_t *stratum_of; /* per patient */
} Layout;

static void clear_layout(Layout *layout)
{
    g_array_unref(layout->strata);
    g_free(layout->stratum_of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, clear_layout)

/* The burden leaves out the genes themselves: among tumors with a fixed total, any two genes would seem to
 * exclude each other. With no genes, burden is ignored. */
static Layout stratify(const OwStrata *strata, const uint32_t *genes, uint32_t count, OwKind kind)
{
    const OwGroup *group = strata->group;
    g_autofree double *burdens = g_memdup2(strata->burdens[kind], group->patient_count * sizeof *burdens);
    g_autoptr(GArray) scratch = g_array_new(false, false, sizeof(OwAlteration));
    const OwSparse *of_gene = strata->carriers[kind];
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t entry = of_gene->start[genes[i]]; entry < of_gene->start[genes[i] + 1]; entry++)
            burdens[of_gene->column[entry]] -=
                ow_burden_in(group, of_gene->column[entry], genes[i], OW_KIND(kind), scratch);
    Layout layout = {g_array_new(false, false, sizeof(Stratum)), g_new(uint32_t, group->patient_count + 1)};
    g_autofree uint32_t *numbers = g_new0(uint32_t, (size_t)strata->batch_count * BURDEN_STEPS);
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        double step = count > 0 && burdens[patient] > 0 ? log(1 + burdens[patient]) / log(BURDEN_STEP) : 0;
        uint32_t batch = strata->batch_of[patient];
        uint32_t *number = &numbers[(size_t)batch * BURDEN_STEPS + MIN((size_t)step, BURDEN_STEPS - 1)];
        if (*number == 0)
            *number = g_array_append_vals(layout.strata, &(Stratum){batch, 0}, 1)->len;
        layout.stratum_of[patient] = *number - 1;
        g_array_index(layout.strata, Stratum, *number - 1).size++;
    }
    return layout;
}

/* Over the patients who were assayed for all the genes. Of more than two, `both` is their overlap. */
static OwGenePair test_overlap(const OwStrata *strata, const Layout *layout, const uint32_t *genes,
                               uint32_t count)
{
    /* Per stratum: each gene's carriers, and then their overlap. */
    size_t width = (size_t)count + 1;
    g_autofree uint32_t *counts = g_new0(uint32_t, layout->strata->len * width);
    g_autofree bool *is_covered = g_new0(bool, strata->group->patient_count + 1);
    g_autofree bool *has_gap = g_new0(bool, strata->batch_count + 1);
    for (uint32_t i = 0; i < count; i++) {
        g_autoptr(GArray) carriers = ow_strata_carriers(strata, &genes[i], 1, OW_ANY_KIND);
        for (unsigned j = 0; j < carriers->len; j++) {
            uint32_t patient = g_array_index(carriers, uint32_t, j);
            counts[layout->stratum_of[patient] * width + i]++;
            counts[layout->stratum_of[patient] * width + count] += is_covered[patient];
            is_covered[patient] = true;
        }
        for (uint32_t batch = 0; batch < strata->batch_count; batch++)
            has_gap[batch] |= !ow_batch_assays(&strata->batches[batch], genes[i]);
    }
    g_auto(OwOverlapNull) null = ow_overlap_null();
    OwGenePair found = {0};
    for (unsigned index = 0; index < layout->strata->len; index++) {
        const Stratum *stratum = &g_array_index(layout->strata, Stratum, index);
        const uint32_t *carriers = counts + index * width;
        if (has_gap[stratum->batch])
            continue;
        ow_overlap_add_stratum(&null, stratum->size, carriers, count);
        found.assayed += stratum->size;
        found.both += carriers[count];
        for (uint32_t i = 0; i < MIN(count, 2); i++)
            found.carriers[i] += carriers[i];
    }
    OwOverlapTails tails = ow_overlap_tails(&null, found.both);
    found.expected = tails.expected;
    found.p_fewer = tails.fewer;
    found.p = found.assayed > 0 ? fmin(1, 2 * (found.both > found.expected ? tails.more : tails.fewer)) : NAN;
    found.least_p[false] = ow_overlap_extreme(&null, false, 0);
    found.least_p[true] = ow_overlap_extreme(&null, true, 0);
    return found;
}

/* One amplicon adds many genes to a burden, and so leaves no room for others in its stratum. Exclusivity of
 * such alterations is judged without regard to burden, which can only hide it. */
static bool spans_genes(OwKind kind)
{
    return kind == OW_COPY_NUMBER || kind == OW_FUSION;
}

double ow_exclusivity_p(const OwStrata *strata, const uint32_t *genes, uint32_t count)
{
    g_autofree uint32_t *altered = g_new(uint32_t, count + 1);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (ow_sparse_degree(strata->carriers[usual_kind(strata, &genes[i], 1)], genes[i]) > 0)
            altered[kept++] = genes[i];
    OwKind kind = usual_kind(strata, altered, kept);
    g_auto(Layout) layout = stratify(strata, altered, spans_genes(kind) ? 0 : kept, kind);
    OwGenePair found = test_overlap(strata, &layout, altered, kept);
    return kept > 1 && found.assayed > 0 ? found.p_fewer : NAN;
}

typedef struct {
    const OwStrata *strata;
    const uint32_t *genes;
    uint32_t count;
    const Layout *unburdened;
    OwGenePair *tests; /* genes by genes: the row's gene sets the strata */
} PairTests;

static void test_with_others(size_t gene, G_GNUC_UNUSED unsigned worker, void *context)
{
    const PairTests *all = context;
    OwKind kind = usual_kind(all->strata, &all->genes[gene], 1);
    g_auto(Layout) layout = stratify(all->strata, &all->genes[gene], 1, kind);
    for (size_t other = 0; other < all->count; other++) {
        if (other == gene)
            continue;
        const uint32_t genes[] = {all->genes[MIN(gene, other)], all->genes[MAX(gene, other)]};
        OwGenePair pair = test_overlap(all->strata, &layout, genes, 2);
        if (spans_genes(kind)) {
            OwGenePair plain = test_overlap(all->strata, all->unburdened, genes, 2);
            pair.least_p[false] = plain.least_p[false];
            if (pair.both < pair.expected) {
                pair.expected = plain.expected;
                pair.p = plain.both > plain.expected ? 1 : plain.p;
            }
        }
        all->tests[gene * all->count + other] = pair;
    }
}

/* Strata that leave out one gene are exact if that gene ignores burden, or if both follow it. Which is
 * the case is unknown, so each gene takes a turn, and the weaker result stands. */
static OwGenePair weaker_of(const OwGenePair *first, const OwGenePair *second)
{
    OwGenePair pair = first->p >= second->p ? *first : *second;
    if (pair.assayed > 0 && ow_pair_relation(first) != ow_pair_relation(second))
        pair.p = 1;
    for (unsigned more = 0; more < 2; more++)
        pair.least_p[more] = fmax(first->least_p[more], second->least_p[more]);
    return pair;
}

/* As any of its variants gives it; 0 if none does. */
static unsigned chromosome_of(const OwCohort *cohort, uint32_t gene)
{
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        uint32_t count = 0;
        const OwAlteration *found = ow_cohort_find(cohort, sample, gene, &count);
        for (uint32_t i = 0; i < count; i++)
            if (ow_variant_of(cohort, &found[i])->chromosome)
                return ow_variant_of(cohort, &found[i])->chromosome;
    }
    return 0;
}

/* A bit for each class of copy number change that the gene has, and OW_REARRANGEMENT's if it is fused to
 * `other`. Any alteration sets ALTERED. */
enum { ALTERED = 1 << OW_CLASSES };
static unsigned classes_of(const OwGroup *group, uint32_t patient, uint32_t gene, uint32_t other,
                           GArray *scratch)
{
    unsigned classes = 0;
    ow_group_alterations(group, patient, gene, scratch);
    for (unsigned i = 0; i < scratch->len; i++) {
        const OwVariant *variant = ow_variant_of(group->cohort, &g_array_index(scratch, OwAlteration, i));
        bool fused = variant->class == OW_REARRANGEMENT && variant->change &&
                     ow_dataset_find(group->cohort->data, OW_GENE, variant->change, NULL) == other;
        if (variant->counts && (fused || ow_class_kind(variant->class) == OW_COPY_NUMBER))
            classes |= 1U << variant->class;
        classes |= variant->counts ? ALTERED : 0;
    }
    return classes;
}

static bool is_one_event(const PairTests *all, const OwGenePair *pair)
{
    const OwGroup *group = all->strata->group;
    if (!(group->cohort->kinds & (OW_KIND(OW_COPY_NUMBER) | OW_KIND(OW_FUSION))) ||
        (double)pair->both * pair->assayed <= (double)pair->carriers[0] * pair->carriers[1])
        return false;
    const uint32_t genes[] = {all->genes[pair->genes[0]], all->genes[pair->genes[1]]};
    g_autoptr(GArray) carriers = ow_strata_carriers(all->strata, genes, 1, OW_ANY_KIND);
    g_autoptr(GArray) scratch = g_array_new(false, false, sizeof(OwAlteration));
    uint32_t fused = 0;
    uint32_t copied = 0;
    uint32_t count = 0;
    for (unsigned i = 0; i < carriers->len; i++) {
        uint32_t patient = g_array_index(carriers, uint32_t, i);
        unsigned second = classes_of(group, patient, genes[1], genes[0], scratch);
        if (!second)
            continue;
        unsigned first = classes_of(group, patient, genes[0], genes[1], scratch) & ~ALTERED;
        count++;
        if ((first | second) & 1U << OW_REARRANGEMENT)
            fused++;
        else if (first & second)
            copied++;
    }
    if (2 * fused > count || 2 * copied <= count)
        return 2 * fused > count;
    unsigned first = chromosome_of(group->cohort, genes[0]);
    unsigned second = chromosome_of(group->cohort, genes[1]);
    if (first && second)
        return first == second;
    /* A table of copy numbers gives no places, but only a neighbour follows a gene this closely. */
    return 4 * copied >= 3 * MIN(pair->carriers[0], pair->carriers[1]);
}

static int by_rising_q(const void *a, const void *b)
{
    const OwGenePair *first = a;
    const OwGenePair *second = b;
    double gap = fmin(first->q, 2) - fmin(second->q, 2);
    if (gap == 0)
        gap = first->p - second->p;
    return (gap > 0) - (gap < 0);
}

GArray *ow_test_pairs(const OwGroup *group, const uint32_t *genes, uint32_t count, bool within_sites,
                      OwJob *job, GError **error)
{
    if (!ow_enough_tumors(ow_group_label(group), group->patient_count, LEAST_PAIRED_PATIENTS, error))
        return NULL;
    g_autoptr(OwStrata) strata = within_sites ? ow_strata_new(group) : ow_strata_by(group, NULL);
    g_auto(Layout) unburdened = stratify(strata, NULL, 0, OW_MUTATION);
    g_autofree OwGenePair *tests = g_new(OwGenePair, (size_t)count * count);
    PairTests all = {strata, genes, count, &unburdened, tests};
    if (!ow_parallel_for(count, test_with_others, &all, "testing pairs", job, error))
        return NULL;

    GArray *pairs = g_array_new(false, false, sizeof(OwGenePair));
    g_autofree OwLeaningTest *leanings = g_new(OwLeaningTest, (size_t)count * count);
    for (size_t first = 0; first < count; first++) {
        for (size_t second = first + 1; second < count; second++) {
            OwGenePair pair = weaker_of(&tests[first * count + second], &tests[second * count + first]);
            pair.genes[0] = (uint32_t)first;
            pair.genes[1] = (uint32_t)second;
            pair.one_event = is_one_event(&all, &pair);
            if (pair.one_event)
                pair.p = NAN;
            leanings[pairs->len] =
                (OwLeaningTest){pair.p, pair.both > pair.expected, {pair.least_p[0], pair.least_p[1]}};
            g_array_append_val(pairs, pair);
        }
    }
    g_autofree double *q = ow_leaning_q(leanings, pairs->len);
    for (unsigned i = 0; i < pairs->len; i++)
        g_array_index(pairs, OwGenePair, i).q = q[i];
    g_array_sort(pairs, by_rising_q);
    return pairs;
}

const char *ow_pair_relation(const OwGenePair *pair)
{
    static const char *const RELATIONS[] = {"exclusive", "co-occurring"};
    if (pair->one_event)
        return "one event";
    return fabs(pair->both - pair->expected) < 1e-6 ? NULL : RELATIONS[pair->both > pair->expected];
}
