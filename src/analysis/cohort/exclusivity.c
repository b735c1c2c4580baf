#include "analysis/cohort/exclusivity.h"

#include <math.h>

#include "analysis/cohort/confounders.h"
#include "analysis/cohort/one_event.h"
#include "analysis/cohort/overlap_test.h"
#include "base/order.h"
#include "base/parallel.h"

/* Burdens within this factor share a stratum. What is left of burden's effect then adds 0.4% to an overlap.
 */
static const double BURDEN_STEP = 1.25;
enum { BURDEN_STEPS = 128 };

struct OwStrata {
    const OwGroup *group;
    uint32_t *batch_of;        /* per patient: the same for the same site and sizes of assay */
    OwSparse *links[OW_KINDS]; /* patients by genes; NULL for a kind that the cohort lacks */
    double *log_factorials;
};

static OwStrata *strata_new(const OwGroup *group, bool within_sites)
{
    OwStrata *strata = g_new(OwStrata, 1);
    *strata = (OwStrata){.group = group,
                         .batch_of = ow_group_sites(group, NULL),
                         .log_factorials = ow_log_factorials(group->patient_count)};
    g_autoptr(OwNames) batches = ow_names_new(NULL, NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        g_string_printf(key, "%u", within_sites ? strata->batch_of[patient] : 0);
        for (OwKind kind = 0; kind < OW_KINDS; kind++)
            g_string_append_printf(key, " %u", ow_group_assay_size(group, patient, OW_KIND(kind)));
        strata->batch_of[patient] = ow_names_add(batches, key->str, key->len);
    }
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        if (group->cohort->kinds & OW_KIND(kind))
            strata->links[kind] = ow_group_links(group, OW_KIND(kind));
    return strata;
}

OwStrata *ow_strata_new(const OwGroup *group)
{
    return strata_new(group, true);
}

void ow_strata_free(OwStrata *strata)
{
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        g_clear_pointer(&strata->links[kind], ow_sparse_unref);
    g_free(strata->batch_of);
    g_free(strata->log_factorials);
    g_free(strata);
}

/* Sets each patient's OwVerdict on carrying the gene, and adds the gene's carriers of each kind to `by_kind`.
 */
static void find_status(const OwStrata *strata, uint32_t gene, uint8_t *status, size_t *by_kind)
{
    for (uint32_t patient = 0; patient < strata->group->patient_count; patient++) {
        bool assayed = ow_group_assayed(strata->group, patient, gene, OW_ANY_KIND);
        status[patient] = assayed ? OW_FAILS : OW_UNDECIDED;
        for (OwKind kind = 0; kind < OW_KINDS; kind++) {
            if (strata->links[kind] && ow_sparse_find(strata->links[kind], patient, gene) != OW_NONE) {
                status[patient] = OW_HOLDS;
                by_kind[kind]++;
            }
        }
    }
}

/* The patients in the order of their strata. */
typedef struct {
    uint32_t *patients, *strata;
} Layout;

static void clear_layout(Layout *layout)
{
    g_free(layout->patients);
    g_free(layout->strata);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, clear_layout)

static OwKind usual_kind(const size_t *by_kind)
{
    OwKind usual = 0;
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        if (by_kind[kind] > by_kind[usual])
            usual = kind;
    return usual;
}

/* The burden is counted in `links`, or with NULL ignored. It leaves out the genes themselves: among tumors
 * with a fixed total, any two genes would seem to exclude each other. */
static Layout stratify(const OwStrata *strata, const uint32_t *genes, uint32_t count, const OwSparse *links)
{
    uint32_t patients = strata->group->patient_count;
    Layout layout = {ow_sequence(patients), g_new(uint32_t, patients + 1)};
    for (uint32_t patient = 0; patient < patients; patient++) {
        uint32_t burden = links ? ow_sparse_degree(links, patient) : 0;
        for (uint32_t i = 0; links && i < count; i++)
            burden -= ow_sparse_find(links, patient, genes[i]) != OW_NONE;
        layout.strata[patient] =
            strata->batch_of[patient] * BURDEN_STEPS + (uint32_t)(log1p(burden) / log(BURDEN_STEP));
    }
    ow_sort_keys(layout.strata, layout.patients, patients);
    return layout;
}

typedef struct {
    uint32_t assayed, overlap;
    OwOverlapTails tails;
    double least_p[2];
} Overlap;

/* Over the patients who were assayed for all the genes. Adds each gene's carriers to `totals`. */
static Overlap test_overlap(const OwStrata *strata, const Layout *layout, const uint8_t *const *status,
                            uint32_t genes, uint32_t *totals)
{
    g_auto(OwOverlapNull) null = ow_overlap_null(strata->log_factorials);
    g_autofree uint32_t *carriers = g_new0(uint32_t, genes);
    uint32_t patients = strata->group->patient_count;
    Overlap found = {0};
    uint32_t size = 0;
    for (uint32_t i = 0; i < patients; i++) {
        uint32_t patient = layout->patients[i];
        bool assayed = true;
        for (uint32_t gene = 0; gene < genes; gene++)
            assayed &= status[gene][patient] != OW_UNDECIDED;
        uint32_t altered = 0;
        for (uint32_t gene = 0; assayed && gene < genes; gene++) {
            carriers[gene] += status[gene][patient] == OW_HOLDS;
            altered += status[gene][patient] == OW_HOLDS;
        }
        size += assayed;
        found.overlap += altered - (altered > 0);
        if (i + 1 < patients && layout->strata[i + 1] == layout->strata[i])
            continue;
        ow_overlap_add_stratum(&null, size, carriers, genes);
        found.assayed += size;
        size = 0;
        for (uint32_t gene = 0; gene < genes; gene++) {
            totals[gene] += carriers[gene];
            carriers[gene] = 0;
        }
    }
    found.tails = ow_overlap_tails(&null, found.overlap);
    found.least_p[false] = ow_overlap_least_p(&null, false);
    found.least_p[true] = ow_overlap_least_p(&null, true);
    return found;
}

/* One amplicon adds many genes to a burden, and so leaves no room for others in its stratum. Exclusivity of
 * such alterations is judged without regard to burden, which can only hide it. */
static bool spans_genes(OwKind kind)
{
    return kind == OW_COPY_NUMBER || kind == OW_FUSION;
}

OwExclusivity ow_test_exclusivity(const OwStrata *strata, const uint32_t *genes, uint32_t count)
{
    size_t patients = strata->group->patient_count;
    g_autoptr(GPtrArray) status = g_ptr_array_new_with_free_func(g_free);
    size_t by_kind[OW_KINDS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        g_autofree uint8_t *each = g_new(uint8_t, patients + 1);
        find_status(strata, genes[i], each, by_kind);
        if (memchr(each, OW_HOLDS, patients))
            g_ptr_array_add(status, g_steal_pointer(&each));
    }
    OwKind kind = usual_kind(by_kind);
    g_auto(Layout) layout = stratify(strata, genes, count, spans_genes(kind) ? NULL : strata->links[kind]);
    g_autofree uint32_t *totals = g_new0(uint32_t, status->len + 1);
    Overlap found = test_overlap(strata, &layout, (const uint8_t *const *)status->pdata, status->len, totals);
    uint32_t carriers = 0;
    for (uint32_t i = 0; i < status->len; i++)
        carriers += totals[i];
    return (OwExclusivity){.assayed = found.assayed,
                           .covered = carriers - found.overlap,
                           .expected = carriers - found.tails.expected,
                           .p = status->len > 1 && found.assayed > 0 ? found.tails.fewer : NAN};
}

typedef struct {
    const OwStrata *strata;
    const uint32_t *genes;
    uint32_t count;
    uint8_t *status;   /* genes by patients */
    size_t *by_kind;   /* genes by kinds */
    OwGenePair *tests; /* genes by genes: the row's gene sets the strata */
} PairTests;

static void test_with_others(size_t gene, G_GNUC_UNUSED unsigned worker, void *context)
{
    const PairTests *all = context;
    size_t patients = all->strata->group->patient_count;
    OwKind kind = usual_kind(all->by_kind + gene * OW_KINDS);
    g_auto(Layout) layout = stratify(all->strata, &all->genes[gene], 1, all->strata->links[kind]);
    g_auto(Layout) unburdened = stratify(all->strata, NULL, 0, NULL);
    for (size_t other = 0; other < all->count; other++) {
        if (other == gene)
            continue;
        OwGenePair pair = {.genes = {MIN(gene, other), MAX(gene, other)}};
        const uint8_t *status[] = {all->status + pair.genes[0] * patients,
                                   all->status + pair.genes[1] * patients};
        Overlap found = test_overlap(all->strata, &layout, status, 2, pair.carriers);
        pair.least_p[false] = found.least_p[false];
        pair.least_p[true] = found.least_p[true];
        if (spans_genes(kind)) {
            Overlap plain = test_overlap(all->strata, &unburdened, status, 2, (uint32_t[2]){0});
            pair.least_p[false] = plain.least_p[false];
            plain.tails.more = 1;
            if (found.overlap < found.tails.expected)
                found = plain;
        }
        pair.assayed = found.assayed;
        pair.both = found.overlap;
        pair.expected = found.tails.expected;
        pair.p = found.assayed > 0
                     ? fmin(1, 2 * (pair.both > pair.expected ? found.tails.more : found.tails.fewer))
                     : NAN;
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

static bool is_one_event(const PairTests *all, const OwGenePair *pair)
{
    const OwGroup *group = all->strata->group;
    if (!(group->cohort->kinds & (OW_KIND(OW_COPY_NUMBER) | OW_KIND(OW_FUSION))) ||
        (double)pair->both * pair->assayed <= (double)pair->carriers[0] * pair->carriers[1])
        return false;
    const uint8_t *first = all->status + (size_t)pair->genes[0] * group->patient_count;
    const uint8_t *second = all->status + (size_t)pair->genes[1] * group->patient_count;
    g_autofree uint32_t *patients = g_new(uint32_t, pair->both);
    uint32_t count = 0;
    for (uint32_t patient = 0; patient < group->patient_count; patient++)
        if (first[patient] == OW_HOLDS && second[patient] == OW_HOLDS)
            patients[count++] = patient;
    const uint32_t genes[] = {all->genes[pair->genes[0]], all->genes[pair->genes[1]]};
    return ow_is_one_event(group, genes, patients, count, MIN(pair->carriers[0], pair->carriers[1]));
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
    if (group->patient_count < OW_LEAST_PAIRED_PATIENTS)
        return ow_fail_null(error,
                            "too few tumors to test pairs: %s has %u, and it takes %d; choose a larger group",
                            ow_group_label(group), group->patient_count, OW_LEAST_PAIRED_PATIENTS);
    g_autoptr(OwStrata) strata = strata_new(group, within_sites);
    g_autofree uint8_t *status = g_new(uint8_t, (size_t)count * group->patient_count);
    g_autofree size_t *by_kind = g_new0(size_t, (size_t)count * OW_KINDS);
    g_autofree OwGenePair *tests = g_new(OwGenePair, (size_t)count * count);
    for (size_t i = 0; i < count; i++)
        find_status(strata, genes[i], status + i * group->patient_count, by_kind + i * OW_KINDS);
    PairTests all = {strata, genes, count, status, by_kind, tests};
    if (!ow_parallel_for(count, test_with_others, &all, "testing pairs", job, error))
        return NULL;

    GArray *pairs = g_array_new(false, false, sizeof(OwGenePair));
    g_autofree OwLeaningTest *leanings = g_new(OwLeaningTest, (size_t)count * count);
    for (size_t first = 0; first < count; first++) {
        for (size_t second = first + 1; second < count; second++) {
            OwGenePair pair = weaker_of(&tests[first * count + second], &tests[second * count + first]);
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
