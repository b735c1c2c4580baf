#include "analysis/cohort/contrast.h"

#include <math.h>
#include <string.h>

#include "analysis/cohort/confounders.h"
#include "analysis/cohort/overlap_test.h"
#include "analysis/cohort/strata.h"
#include "analysis/cohort/time_to_event.h"
#include "analysis/drivers/drivers.h"

/* Stands for a share of 0 or 1, whose odds cannot be divided. */
static const double LEAST_SHARE = 1e-9;

enum { PROGRESS_GENES = 256 };
/* The bisection of a log odds ratio spans -32 to 32, and ends at four digits. */
enum { FIRST_STEP = 16, HALVINGS = 20 };

/* Bits that say which groups a patient or a site is in. */
enum { IN_FIRST = 1, IN_SECOND = 2, IN_BOTH = IN_FIRST | IN_SECOND };

/* A gene that drives no tumor may have only passengers, and they may favour one group by this much more than
 * burdens do, as those of late-replicating genes favour smokers. */
static const double PASSENGER_BIAS = 2;
/* A driver has at most so many times the passengers that are expected of it, or of an average gene. */
static const double MOST_EXCESS = 2;

/* A gene's rate of passengers, relative to the average gene's, is rounded up to one of these levels. */
enum { LEVELS = 64, LEVELS_PER_DOUBLING = 4, AVERAGE_LEVEL = 4 * LEVELS_PER_DOUBLING };

/* Per level: the patients of a batch who are expected to have a passenger in a gene of that rate. */
typedef double Hits[LEVELS];

/* An arm is one side's patients at one site. Its number is twice the site plus the side. */
typedef struct {
    OwStrata *strata;     /* with the arms in place of the sites */
    Hits *hits[OW_KINDS]; /* per batch */
    uint32_t site_count;
} Arms;

static void clear_arms(Arms *arms)
{
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        g_free(arms->hits[kind]);
    ow_strata_free(arms->strata);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arms, clear_arms)

/* One gene in the patients of one site who were assayed for it in the same ways, on each side. */
typedef struct {
    uint32_t patients[2], carriers[2];
    double passengers[2]; /* the most patients that their burdens alone could give the gene to */
} Table;

static uint32_t cohort_patient(const OwGroup *group, uint32_t patient)
{
    return group->cohort->patient_of[group->samples->column[group->samples->start[patient]]];
}

/* The samples of the two groups, of the patients who are in just one. */
static OwGroup *compared_patients(const OwGroup *first, const OwGroup *second, const uint8_t *memberships)
{
    const OwCohort *cohort = first->cohort;
    g_autofree bool *chosen = g_new(bool, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        uint8_t membership = memberships[cohort->patient_of[sample]];
        chosen[sample] = (membership == IN_FIRST && first->patient_of[sample] != OW_NONE) ||
                         (membership == IN_SECOND && second->patient_of[sample] != OW_NONE);
    }
    return ow_group_of_samples(cohort, chosen, "both groups");
}

/* Comparing within sites keeps a contrast of stages or sexes from finding the sites instead. */
static void match_sites(OwContrast *contrast, const OwGroup *both, uint8_t *memberships)
{
    uint32_t count = 0;
    g_autofree uint32_t *sites = ow_group_sites(both, &count);
    g_autofree uint8_t *of_site = g_new0(uint8_t, count + 1);
    for (uint32_t patient = 0; patient < both->patient_count; patient++)
        of_site[sites[patient]] |= memberships[cohort_patient(both, patient)];
    if (count > 1)
        contrast->sites = memchr(of_site, IN_BOTH, count) ? OW_WITHIN_SITES : OW_DIFFERENT_SITES;
    for (uint32_t patient = 0; contrast->sites == OW_WITHIN_SITES && patient < both->patient_count;
         patient++) {
        if (of_site[sites[patient]] != IN_BOTH) {
            memberships[cohort_patient(both, patient)] = 0;
            contrast->unmatched++;
        }
    }
}

static bool has_enough(const OwContrast *contrast, const OwGroup *first, const OwGroup *second,
                       GError **error)
{
    if (ow_enough_tumors(first->name, contrast->patients[0], OW_LEAST_TUMORS, error) &&
        ow_enough_tumors(second->name, contrast->patients[1], OW_LEAST_TUMORS, error))
        return true;
    if (contrast->unmatched > 0)
        g_prefix_error(error, "at the sites that have both groups, ");
    if (contrast->in_both > 0)
        g_prefix_error(error, "without the patients who are in both groups (%u), ", contrast->in_both);
    return false;
}

/* The patients to compare: those in just one of the groups, at the sites that have both. */
static OwGroup *choose_patients(OwContrast *contrast, const OwGroup *first, const OwGroup *second)
{
    g_autofree uint8_t *memberships = g_new0(uint8_t, first->cohort->patient_count + 1);
    for (uint32_t patient = 0; patient < first->patient_count; patient++)
        memberships[cohort_patient(first, patient)] = IN_FIRST;
    for (uint32_t patient = 0; patient < second->patient_count; patient++)
        contrast->in_both += (memberships[cohort_patient(second, patient)] |= IN_SECOND) == IN_BOTH;
    g_autoptr(OwGroup) unmatched = compared_patients(first, second, memberships);
    match_sites(contrast, unmatched, memberships);
    return compared_patients(first, second, memberships);
}

static Hits *expect_hits(const OwStrata *strata, OwKind kind)
{
    Hits *hits = g_new0(Hits, strata->batch_count);
    for (uint32_t patient = 0; patient < strata->group->patient_count; patient++) {
        uint32_t batch = strata->batch_of[patient];
        double rate = strata->burdens[kind][patient] / ow_panel_size(strata->batches[batch].panels[kind]);
        for (int level = 0; level < LEVELS && rate > 0; level++)
            hits[batch][level] -= expm1(-rate * exp2((double)(level - AVERAGE_LEVEL) / LEVELS_PER_DOUBLING));
    }
    return hits;
}

static Arms arms_of(OwContrast *contrast, const OwGroup *both, const OwGroup *second)
{
    Arms arms = {.site_count = 1};
    g_autofree uint32_t *arm_of = contrast->sites == OW_WITHIN_SITES
                                      ? ow_group_sites(both, &arms.site_count)
                                      : g_new0(uint32_t, both->patient_count + 1);
    for (uint32_t patient = 0; patient < both->patient_count; patient++) {
        bool side = second->patient_of[both->samples->column[both->samples->start[patient]]] != OW_NONE;
        arm_of[patient] = 2 * arm_of[patient] + side;
        contrast->patients[side]++;
    }
    arms.strata = ow_strata_by(both, arm_of);
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        arms.hits[kind] = expect_hits(arms.strata, kind);
    return arms;
}

/* Per batch, the kinds that count and that it was assayed for. `kinds` becomes all that count: one that only
 * one side was assayed for is left out, unless there is no other. */
static OwKinds *find_assays(const OwStrata *strata, uint32_t gene, OwKinds *kinds)
{
    OwKinds *assays = g_new(OwKinds, strata->batch_count);
    OwKinds of_side[2] = {0};
    for (uint32_t batch = 0; batch < strata->batch_count; batch++)
        of_side[strata->batches[batch].site % 2] |= assays[batch] =
            ow_batch_assays(&strata->batches[batch], gene);
    *kinds = of_side[0] & of_side[1] ? of_side[0] & of_side[1] : of_side[0] | of_side[1];
    for (uint32_t batch = 0; batch < strata->batch_count; batch++)
        assays[batch] &= *kinds;
    return assays;
}

/* The lowest level at which passengers alone of this kind would give the gene so many carriers. */
static int level_giving(const Arms *arms, const OwKinds *assays, OwKind kind, double carriers)
{
    int low = 0;
    for (int high = LEVELS - 1; low < high;) {
        int middle = (low + high) / 2;
        double hit = 0;
        for (uint32_t batch = 0; batch < arms->strata->batch_count; batch++)
            hit += assays[batch] & OW_KIND(kind) ? arms->hits[kind][batch][middle] : 0;
        if (hit < carriers)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int levels_in(double factor)
{
    return (int)lround(LEVELS_PER_DOUBLING * log2(factor));
}

/* -1 if the gene has no alteration of this kind. */
static int passenger_level(const Arms *arms, const OwKinds *assays, uint32_t gene, const OwDriverGene *driver,
                           OwKind kind)
{
    uint32_t carriers = ow_sparse_degree(arms->strata->carriers[kind], gene);
    if (carriers == 0)
        return -1;
    int level = MIN(level_giving(arms, assays, kind, carriers) + levels_in(PASSENGER_BIAS), LEVELS - 1);
    if (!driver)
        return level;
    int expected = kind == OW_MUTATION ? level_giving(arms, assays, kind, driver->expected) : 0;
    return MIN(level, MAX(expected, AVERAGE_LEVEL) + levels_in(MOST_EXCESS));
}

/* The gene's tables that hold both sides. `driver` is NULL for a gene that is none. Adds each side's carriers
 * to `carriers`. */
static GArray *tables_of(const Arms *arms, uint32_t gene, const OwDriverGene *driver, uint32_t carriers[2])
{
    const OwStrata *strata = arms->strata;
    OwKinds kinds = 0;
    g_autofree OwKinds *assays = find_assays(strata, gene, &kinds);
    int levels[OW_KINDS];
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        levels[kind] = passenger_level(arms, assays, gene, driver, kind);

    size_t per_site = (size_t)kinds + 1;
    g_autofree Table *all = g_new0(Table, arms->site_count * per_site);
    for (uint32_t i = 0; i < strata->batch_count; i++) {
        const OwBatch *batch = &strata->batches[i];
        double spared = 1;
        for (OwKind kind = 0; kind < OW_KINDS; kind++)
            if (assays[i] & OW_KIND(kind) && levels[kind] >= 0)
                spared *= 1 - arms->hits[kind][i][levels[kind]] / batch->size;
        Table *table = &all[batch->site / 2 * per_site + assays[i]];
        table->patients[batch->site % 2] += assays[i] ? batch->size : 0;
        table->passengers[batch->site % 2] += batch->size * (1 - spared);
    }
    g_autoptr(GArray) patients = ow_strata_carriers(strata, &gene, 1, kinds);
    for (unsigned i = 0; i < patients->len; i++) {
        uint32_t batch = strata->batch_of[g_array_index(patients, uint32_t, i)];
        uint32_t arm = strata->batches[batch].site;
        all[arm / 2 * per_site + assays[batch]].carriers[arm % 2]++;
        carriers[arm % 2]++;
    }
    GArray *tables = g_array_new(false, false, sizeof(Table));
    for (size_t i = 0; i < arms->site_count * per_site; i++)
        if (all[i].patients[0] > 0 && all[i].patients[1] > 0)
            g_array_append_val(tables, all[i]);
    return tables;
}

static void add_table(OwOverlapNull *null, const Table *table, double odds_ratio)
{
    ow_overlap_add_table(null, table->patients[0] + table->patients[1], table->patients[0],
                         table->carriers[0] + table->carriers[1], odds_ratio);
}

/* Mantel and Haenszel's shares and odds ratio, with the variance of Robins, Breslow and Greenland. */
static void estimate(const GArray *tables, OwContrastGene *gene)
{
    double weights = 0;
    double above = 0;
    double below = 0;
    double terms[3] = {0};
    for (unsigned i = 0; i < tables->len; i++) {
        const Table *table = &g_array_index(tables, Table, i);
        double a = table->carriers[0];
        double b = table->carriers[1];
        double c = table->patients[0] - table->carriers[0];
        double d = table->patients[1] - table->carriers[1];
        double n = a + b + c + d;
        weights += (a + c) / n * (b + d);
        gene->shares[0] += a * (b + d) / n;
        gene->shares[1] += b * (a + c) / n;
        above += a * d / n;
        below += b * c / n;
        terms[0] += (a + d) * a * d / (n * n);
        terms[1] += ((a + d) * b * c + (b + c) * a * d) / (n * n);
        terms[2] += (b + c) * b * c / (n * n);
    }
    double variance =
        (terms[0] / (above * above) + terms[1] / (above * below) + terms[2] / (below * below)) / 2;
    gene->shares[0] /= weights;
    gene->shares[1] /= weights;
    gene->odds_ratio = above / below;
    gene->low = gene->odds_ratio / exp(OW_Z_95 * sqrt(variance));
    gene->high = gene->odds_ratio * exp(OW_Z_95 * sqrt(variance));
}

/* An empty cell makes the ratio 0 or infinite. The interval's other end is then the exact mid-p limit: the
 * ratio at which so extreme an outcome has a chance of 5%. */
static void bound_extreme_ratio(const GArray *tables, OwContrastGene *gene)
{
    g_auto(OwOverlapNull) null = ow_overlap_null();
    for (unsigned i = 0; i < tables->len; i++)
        add_table(&null, &g_array_index(tables, Table, i), 1);
    bool is_infinite = gene->odds_ratio > 0;
    double slope = 0;
    for (int halving = 0; halving < HALVINGS; halving++) {
        bool is_too_low = (ow_overlap_extreme(&null, is_infinite, slope) < 0.05) == is_infinite;
        slope += ldexp(is_too_low ? FIRST_STEP : -FIRST_STEP, -halving);
    }
    gene->low = is_infinite ? exp(slope) : 0;
    gene->high = is_infinite ? INFINITY : exp(slope);
}

/* Of a table's carriers, if as many as possible are passengers and the rest fall evenly on both sides. */
static double odds_ratio_by_burden(const Table *table)
{
    double size = table->patients[0] + table->patients[1];
    double without_driver = (size - table->carriers[0] - table->carriers[1]) /
                            fmax(size - table->passengers[0] - table->passengers[1], LEAST_SHARE);
    double odds[2];
    for (unsigned side = 0; side < 2; side++) {
        double share = 1 - without_driver * (1 - table->passengers[side] / table->patients[side]);
        share = CLAMP(share, LEAST_SHARE, 1 - LEAST_SHARE);
        odds[side] = share / (1 - share);
    }
    return odds[0] / odds[1];
}

/* Under the null, a stratum's odds ratio is anything from a driver's 1 to a passenger's. Each direction is
 * tested against the end of that range that lies its way. */
static OwLeaningTest test_gene(const GArray *tables, bool leans_to_first)
{
    OwLeaningTest test = {.leans_to_more = leans_to_first};
    for (unsigned more = 0; more < 2; more++) {
        g_auto(OwOverlapNull) null = ow_overlap_null();
        uint32_t observed = 0;
        for (unsigned i = 0; i < tables->len; i++) {
            const Table *table = &g_array_index(tables, Table, i);
            double by_burden = odds_ratio_by_burden(table);
            add_table(&null, table, more ? fmax(by_burden, 1) : fmin(by_burden, 1));
            observed += table->carriers[0];
        }
        test.least_p[more] = ow_overlap_extreme(&null, more, 0);
        if (more == leans_to_first) {
            OwOverlapTails tails = ow_overlap_tails(&null, observed);
            test.p = fmin(1, 2 * (more ? tails.more : tails.fewer));
        }
    }
    return test;
}

static OwLeaningTest compare_gene(const GArray *tables, OwContrastGene *gene)
{
    estimate(tables, gene);
    if (tables->len == 0)
        return (OwLeaningTest){.p = NAN};
    if (gene->odds_ratio == 0 || isinf(gene->odds_ratio))
        bound_extreme_ratio(tables, gene);
    return test_gene(tables, gene->shares[0] > gene->shares[1]);
}

/* The few drivers get half of the error rate to themselves, or thousands of passengers would hide them. */
static void correct(OwContrast *contrast, const OwLeaningTest *tests)
{
    GArray *genes = contrast->genes;
    OwContrastGene *all = (OwContrastGene *)genes->data;
    for (unsigned of_drivers = 0; of_drivers < 2; of_drivers++) {
        g_autofree OwLeaningTest *own = g_memdup2(tests, genes->len * sizeof *tests);
        for (unsigned i = 0; i < genes->len; i++)
            if (all[i].is_driver != of_drivers)
                own[i].p = NAN;
        g_autofree double *q = ow_leaning_q(own, genes->len);
        for (unsigned i = 0; i < genes->len; i++) {
            if (!isnan(q[i]))
                all[i].q = fmin(1, 2 * q[i]);
            contrast->called += 2 * q[i] < OW_CONTRAST_Q;
        }
    }
}

static int by_rising_q(const void *a, const void *b)
{
    const OwContrastGene *first = a;
    const OwContrastGene *second = b;
    double gap = fmin(first->q, 2) - fmin(second->q, 2);
    if (gap == 0)
        gap = second->is_driver - first->is_driver;
    if (gap == 0 && !isnan(first->p))
        gap = first->p - second->p;
    if (gap == 0 && !isnan(first->p))
        gap = fabs(second->shares[0] - second->shares[1]) - fabs(first->shares[0] - first->shares[1]);
    return (gap > 0) - (gap < 0);
}

static bool defines(const OwGroup *group, uint32_t gene)
{
    return group->condition && ow_condition_names_gene(group->condition, group->cohort, gene);
}

OwContrast *ow_contrast_new(const OwScene *scene, const OwGroup *first, const OwGroup *second, OwJob *job,
                            GError **error)
{
    g_autoptr(OwContrast) contrast = g_new0(OwContrast, 1);
    contrast->genes = g_array_new(false, false, sizeof(OwContrastGene));
    g_autoptr(OwGroup) both = choose_patients(contrast, first, second);
    g_auto(Arms) arms = arms_of(contrast, both, second);
    /* Of the two groups together, so that being a driver says nothing of their difference. */
    g_autoptr(OwDrivers) drivers =
        has_enough(contrast, first, second, error) ? ow_drivers_of(scene, both, job, error) : NULL;
    if (!drivers)
        return NULL;
    g_autofree OwLeaningTest *tests = g_new(OwLeaningTest, drivers->gene_count + 1);
    for (uint32_t node = 0; node < drivers->gene_count; node++) {
        if (node % PROGRESS_GENES == 0)
            ow_job_progress(job, "comparing genes", (double)node / drivers->gene_count);
        if (!ow_job_check(job, error))
            return NULL;
        const OwDriverGene *evidence = &drivers->genes[node];
        if (evidence->patients == 0 || defines(first, node) || defines(second, node))
            continue;
        OwContrastGene gene = {.gene = node, .is_driver = evidence->chance > 0.5, .q = NAN};
        g_autoptr(GArray) tables = tables_of(&arms, node, gene.is_driver ? evidence : NULL, gene.carriers);
        if (gene.carriers[0] + gene.carriers[1] == 0)
            continue;
        tests[contrast->genes->len] = compare_gene(tables, &gene);
        gene.p = tests[contrast->genes->len].p;
        contrast->untested += tables->len == 0;
        g_array_append_val(contrast->genes, gene);
    }
    correct(contrast, tests);
    g_array_sort(contrast->genes, by_rising_q);
    return g_steal_pointer(&contrast);
}

void ow_contrast_free(OwContrast *contrast)
{
    g_array_unref(contrast->genes);
    g_free(contrast);
}
