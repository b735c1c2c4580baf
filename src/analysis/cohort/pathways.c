/* A set counts the tumors that have any of its genes altered, so a hypermutated one counts once. Their
 * chances differ, and the binomial with their mean has the wider tail (Hoeffding 1956). The set's rate is
 * uncertain too, which makes that a beta-binomial. */
#include "analysis/cohort/pathways.h"

#include <float.h>
#include <math.h>

#include "analysis/cohort/confounders.h"
#include "base/order.h"
#include "base/statistics.h"

/* The genes of a set are often alike, so their rates err together by at least this variance. */
static const double SHARED_VARIANCE = 0.02;
/* The controls that a set needs before they are believed as much as its genes' own rates. */
static const double SET_PRIOR = 10;
/* A set is a finding of its own only if it reaches this p without its first gene. Any set that holds TP53
 * and another driver does, so its drivers must also fit it as well as 2 of 16 genes or 5 of 100 do, unless it
 * reaches the p without them all. */
static const double TELLING_FIT = 0.25;
static const double TELLING_REST = 0.01;
/* Standard deviations by which a gene's carriers exceed its passengers, to be named as evidence. */
static const float STANDS_OUT = 2;

typedef struct OwPassengerRate {
    float mean, variance; /* of its number of passengers, as the uncertain rate gives them */
    float exposure;       /* the summed shares of those who were assayed for it */
    float controls, expected_controls;
    float evidence; /* see evidence_of */
    bool is_driver;
} GeneRate;

/* Patients of one batch with the same share of the passengers. */
typedef struct {
    uint32_t batch, count;
    float share;
} Cell;

static bool is_assayed(const OwPathways *pathways, uint32_t batch, uint32_t gene)
{
    return ow_panel_has(pathways->strata->batches[batch].panels[pathways->kind], gene);
}

/* A patient's share of the passengers follows their rate of mutation, or else their burden. */
static void find_cells(OwPathways *pathways)
{
    const OwStrata *strata = pathways->strata;
    uint32_t count = strata->group->patient_count;
    g_autofree float *shares = g_new(float, count);
    for (uint32_t patient = 0; patient < count; patient++)
        shares[patient] = pathways->kind == OW_MUTATION
                              ? pathways->drivers->passengers->patients[patient].share
                              : (float)fmax(strata->burdens[pathways->kind][patient], 0);
    g_autofree uint32_t *order = ow_sequence(count);
    g_autofree uint32_t *batches = g_memdup2(strata->batch_of, count * sizeof *batches);
    ow_sort_keys(batches, order, count);
    ow_order_best(shares, order, count, count);
    g_autofree double *exposures = g_new0(double, strata->batch_count);
    Cell *last = NULL;
    for (const uint32_t *patient = order; patient < order + count && shares[*patient] > 0; patient++) {
        Cell cell = {strata->batch_of[*patient], 0, shares[*patient]};
        if (!last || last->batch != cell.batch || last->share != cell.share) {
            g_array_append_val(pathways->cells, cell);
            last = &g_array_index(pathways->cells, Cell, pathways->cells->len - 1);
        }
        last->count++;
        exposures[cell.batch] += cell.share;
    }
    for (uint32_t gene = 0; gene < pathways->carriers->rows; gene++)
        for (uint32_t batch = 0; batch < strata->batch_count; batch++)
            if (is_assayed(pathways, batch, gene))
                pathways->rates[gene].exposure += (float)exposures[batch];
}

/* Silent and non-coding variants may have been loaded to count, but no passengers are expected for them. */
static void keep_coding_carriers(OwStrata *strata, const OwMutations *mutations)
{
    g_autoptr(OwSparse) all = strata->carriers[OW_MUTATION];
    g_autofree bool *is_coding = g_new(bool, ow_sparse_entries(all) + 1);
    g_autofree uint32_t *last_changed = g_new0(uint32_t, all->columns); /* per patient: the gene, from 1 */
    for (uint32_t gene = 0; gene < all->rows; gene++) {
        for (OwMutationList list = ow_mutations_of(mutations, gene); list.first < list.end; list.first++)
            if (list.first->effect != OW_KEEPS)
                last_changed[list.first->patient] = gene + 1;
        for (uint32_t entry = all->start[gene]; entry < all->start[gene + 1]; entry++)
            is_coding[entry] = last_changed[all->column[entry]] == gene + 1;
    }
    strata->carriers[OW_MUTATION] = ow_sparse_filter(all, is_coding);
}

static void follow_passengers(OwPathways *pathways, const OwPassengers *passengers)
{
    pathways->assayed_count = passengers->assayed_count;
    for (uint32_t gene = 0; gene < pathways->carriers->rows; gene++) {
        const OwGeneRate *own = &passengers->genes[gene];
        OwGeneFactor factor = ow_gene_factor(passengers, gene);
        double surplus = factor.outlier.mean - factor.ordinary.mean;
        double mean = factor.ordinary.mean + factor.outlier_chance * surplus;
        double variance =
            pow(factor.ordinary.mean, 2) / factor.ordinary.shape + factor.outlier_chance * surplus * surplus;
        double due = ow_changing(own->due.plain);
        GeneRate *rate = &pathways->rates[gene];
        rate->mean = (float)(due * mean);
        rate->variance = (float)(due * due * variance);
        rate->expected_controls = passengers->has_silent ? (float)(own->due.plain[OW_KEEPS] * mean) : 0;
        rate->controls = passengers->has_silent ? (float)fmin(own->seen.plain[OW_KEEPS],
                                                              ow_most_plausible(rate->expected_controls))
                                                : 0;
    }
}

/* Other alterations do not follow a gene's length, so all the genes that have any are taken to be alike. */
static void spread_evenly(OwPathways *pathways)
{
    const OwSparse *of_gene = pathways->carriers;
    double exposure = 0;
    for (uint32_t gene = 0; gene < of_gene->rows; gene++)
        exposure += ow_sparse_degree(of_gene, gene) > 0 ? pathways->rates[gene].exposure : 0;
    for (uint32_t gene = 0; gene < of_gene->rows; gene++) {
        GeneRate *rate = &pathways->rates[gene];
        if (ow_sparse_degree(of_gene, gene) == 0)
            continue;
        rate->mean = (float)(rate->exposure / exposure * ow_sparse_entries(of_gene));
        rate->variance = rate->mean * rate->mean;
        pathways->assayed_count++;
    }
}

static OwSetTest test_genes(const OwPathways *pathways, const uint32_t *genes, uint32_t count)
{
    uint32_t batches = pathways->strata->batch_count;
    g_autofree double *rates = g_new0(double, batches);
    GeneRate total = {0};
    for (const uint32_t *gene = genes; gene < genes + count; gene++) {
        const GeneRate *rate = &pathways->rates[*gene];
        if (rate->exposure == 0)
            continue;
        total.mean += rate->mean;
        total.variance += rate->variance;
        total.controls += rate->controls;
        total.expected_controls += rate->expected_controls;
        for (uint32_t batch = 0; batch < batches; batch++)
            rates[batch] += is_assayed(pathways, batch, *gene) ? rate->mean / rate->exposure : 0;
    }
    if (total.mean == 0)
        return (OwSetTest){.log_p = NAN};
    /* What each gene's controls are too few to show, those of a family such as the olfactory receptors do. */
    double factor = fmax(1, (total.controls + SET_PRIOR) / (total.expected_controls + SET_PRIOR));
    g_autoptr(GArray) carriers = ow_strata_carriers(pathways->strata, genes, count, OW_KIND(pathways->kind));
    OwSetTest test = {.patients = carriers->len};
    double trials = 0;
    double sensitivity = 0; /* of the expected patients to the log of the rate */
    for (unsigned i = 0; i < pathways->cells->len; i++) {
        const Cell *cell = &g_array_index(pathways->cells, Cell, i);
        double mean = factor * rates[cell->batch] * cell->share;
        double chance = -expm1(-mean);
        trials += mean > 0 ? cell->count : 0;
        test.expected += cell->count * chance;
        sensitivity += cell->count * mean * (1 - chance);
    }
    if (test.patients <= test.expected || test.patients > trials)
        return test;
    double chance = test.expected / trials;
    double variance =
        pow(sensitivity / trials, 2) * (total.variance / total.mean / total.mean + SHARED_VARIANCE);
    double strength = CLAMP(chance * (1 - chance) / variance - 1, 1, 1e6);
    test.log_p = ow_beta_binomial_log_p(test.patients, trials, chance * strength, (1 - chance) * strength);
    return test;
}

OwSetTest ow_pathways_test_gene(const OwPathways *pathways, uint32_t gene)
{
    OwSetTest test = test_genes(pathways, &gene, 1);
    test.q = fmin(1, fmax(exp(test.log_p), OW_LEAST_P) * pathways->assayed_count);
    if (!isnan(pathways->drivers->genes[gene].p)) {
        test.log_p = log(pathways->drivers->genes[gene].p);
        test.q = pathways->drivers->genes[gene].q;
    }
    test.rest_p = 1;
    return test;
}

GArray *ow_pathways_patients(const OwPathways *pathways, const uint32_t *genes, uint32_t count)
{
    GArray *patients = ow_strata_carriers(pathways->strata, genes, count, OW_KIND(pathways->kind));
    uint32_t *all = (uint32_t *)patients->data;
    ow_sort_keys(all, NULL, patients->len);
    g_autofree uint32_t *burdens = g_new(uint32_t, patients->len + 1);
    for (unsigned i = 0; i < patients->len; i++)
        burdens[i] = (uint32_t)pathways->strata->burdens[pathways->kind][all[i]];
    ow_sort_keys(burdens, all, patients->len);
    return patients;
}

/* How far the gene's carriers exceed its passengers, in standard deviations. Its root keeps one strong driver
 * from being half of the evidence of every set that has it, and drivers come before other genes. It is
 * negative for a gene that does not stand out. */
static float evidence_of(const OwPathways *pathways, uint32_t gene)
{
    const GeneRate *rate = &pathways->rates[gene];
    float excess = (float)ow_sparse_degree(pathways->carriers, gene) - rate->mean;
    if (ow_sparse_degree(pathways->carriers, gene) == 0)
        return -INFINITY;
    float z = excess / sqrtf(rate->mean + rate->variance + 1);
    if (rate->is_driver)
        return STANDS_OUT + sqrtf(fmaxf(z, 0));
    return z >= STANDS_OUT ? sqrtf(z) : z - STANDS_OUT;
}

/* Up to a factor, the squared cosine between the set and the group's drivers. */
static double fit_of(const OwPathways *pathways, const OwSparse *sets, uint32_t set)
{
    uint32_t held = 0;
    for (uint32_t entry = sets->start[set]; entry < sets->start[set + 1]; entry++)
        held += pathways->rates[sets->column[entry]].is_driver;
    return held < 2 ? 0 : (double)held * held / ow_sparse_degree(sets, set);
}

/* The p of a set without one gene, and perhaps without the drivers too. */
static double rest_p(const OwPathways *pathways, const OwSparse *sets, uint32_t set, uint32_t first,
                     bool with_drivers)
{
    g_autofree uint32_t *rest = g_new(uint32_t, ow_sparse_degree(sets, set));
    uint32_t count = 0;
    for (uint32_t entry = sets->start[set]; entry < sets->start[set + 1]; entry++)
        if (sets->column[entry] != first && (with_drivers || !pathways->rates[sets->column[entry]].is_driver))
            rest[count++] = sets->column[entry];
    double log_p = test_genes(pathways, rest, count).log_p;
    return isnan(log_p) ? 1 : fmax(exp(log_p), OW_LEAST_P);
}

static OwSetFinding examine_set(OwPathways *pathways, const OwSparse *sets, uint32_t set)
{
    const uint32_t *genes = sets->column + sets->start[set];
    uint32_t first = genes[0];
    for (const uint32_t *gene = genes; gene < genes + ow_sparse_degree(sets, set); gene++)
        if (pathways->rates[*gene].evidence > pathways->rates[first].evidence)
            first = *gene;
    pathways->evidence[first] = fmaxf(pathways->evidence[first], FLT_MIN);
    OwSetTest *test = &pathways->tests[set];
    test->rest_p = rest_p(pathways, sets, set, first, true);
    bool leads = pathways->rates[first].is_driver || test_genes(pathways, &first, 1).log_p < test->log_p / 2;
    bool has_others = fit_of(pathways, sets, set) >= TELLING_FIT ||
                      rest_p(pathways, sets, set, first, false) <= TELLING_REST;
    bool rests = leads && (test->rest_p > TELLING_REST || !has_others);
    return (OwSetFinding){.set = set, .lone_gene = rests ? first : OW_NONE};
}

/* A set that rests on a gene is no discovery. As one, each of TP53's hundreds would lower the q of all
 * others. */
static void find_q(OwPathways *pathways, double *p, uint32_t set_count)
{
    OwSetFinding *all = (OwSetFinding *)pathways->findings->data;
    for (unsigned i = 0; i < pathways->findings->len; i++)
        if (all[i].lone_gene != OW_NONE)
            p[all[i].set] = 1;
    g_autofree double *q = ow_benjamini_hochberg(p, set_count);
    for (unsigned i = 0; i < pathways->findings->len; i++) {
        OwSetTest *test = &pathways->tests[all[i].set];
        test->q = q[all[i].set];
        all[i].is_significant = test->q < OW_DRIVER_Q;
        if (all[i].lone_gene == OW_NONE)
            continue;
        /* Counting carriers cannot tell a microsatellite from a driver, and the gene's own test can. */
        OwSetTest alone = ow_pathways_test_gene(pathways, all[i].lone_gene);
        test->log_p = fmax(test->log_p, alone.log_p);
        test->q = fmax(alone.q, fmin(1, exp(test->log_p) * pathways->tested_count));
    }
}

static bool test_sets(OwPathways *pathways, const OwDataset *data, const OwSparse *sets, OwJob *job,
                      GError **error)
{
    g_autofree bool *lists = ow_known_gene_lists(data);
    g_autofree double *p = g_new(double, sets->rows + 1);
    g_autofree double *surprise = g_new(double, sets->rows + 1);
    for (uint32_t gene = 0; gene < sets->columns; gene++) {
        GeneRate *rate = &pathways->rates[gene];
        rate->is_driver =
            pathways->drivers->genes[gene].mutated > 0 && ow_driver_stands_out(pathways->drivers, gene);
        rate->evidence = evidence_of(pathways, gene);
        pathways->evidence[gene] = fmaxf(rate->evidence, 0);
    }
    for (uint32_t set = 0; set < sets->rows; set++) {
        if (!ow_job_check(job, error))
            return false;
        OwSetTest test = test_genes(pathways, sets->column + sets->start[set],
                                    lists[set] ? 0 : ow_sparse_degree(sets, set));
        pathways->tests[set] = test;
        pathways->tested_count += !isnan(test.log_p);
        p[set] = isnan(test.log_p) ? NAN : fmax(exp(test.log_p), OW_LEAST_P);
        /* Of sets that overlap, the one that fits the drivers best speaks for them. Else the p decides. */
        double fit = fit_of(pathways, sets, set);
        surprise[set] = fit >= TELLING_FIT ? fit : 1 / (test.log_p - 1);
        if (test.patients <= test.expected)
            surprise[set] = NAN;
    }
    if (pathways->tested_count == 0)
        return ow_fail(error, "no loaded pathway has any of the cohort's genes; "
                              "load a .gmt file with their names, or fetch reactome");
    g_autofree uint32_t *order = ow_order_falling(surprise, sets->rows);
    for (uint32_t i = 0; i < sets->rows && !isnan(surprise[order[i]]); i++) {
        OwSetFinding finding = examine_set(pathways, sets, order[i]);
        g_array_append_val(pathways->findings, finding);
    }
    find_q(pathways, p, sets->rows);
    ow_collapse_findings(data, pathways->findings, pathways->evidence);
    return true;
}

OwPathways *ow_pathways_new(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error)
{
    const OwSparse *sets = ow_gene_sets(scene->data, error);
    if (!sets || !ow_enough_tumors(ow_group_label(group), group->patient_count, OW_LEAST_TUMORS, error))
        return NULL;
    OwDrivers *drivers = ow_drivers_of(scene, group, job, error);
    if (!drivers)
        return NULL;
    g_autoptr(OwPathways) pathways = g_new(OwPathways, 1);
    *pathways = (OwPathways){.drivers = drivers,
                             .tests = g_new(OwSetTest, sets->rows + 1),
                             .findings = g_array_new(false, false, sizeof(OwSetFinding)),
                             .evidence = g_new0(float, sets->columns + 1),
                             .strata = ow_strata_by(group, NULL),
                             .rates = g_new0(GeneRate, sets->columns + 1),
                             .cells = g_array_new(false, false, sizeof(Cell))};
    keep_coding_carriers(pathways->strata, drivers->passengers->mutations);
    while (ow_sparse_entries(pathways->strata->carriers[pathways->kind]) == 0 &&
           pathways->kind + 1 < OW_KINDS)
        pathways->kind++;
    pathways->carriers = pathways->strata->carriers[pathways->kind];
    find_cells(pathways);
    if (pathways->kind == OW_MUTATION)
        follow_passengers(pathways, drivers->passengers);
    else
        spread_evenly(pathways);
    return test_sets(pathways, scene->data, sets, job, error) ? g_steal_pointer(&pathways) : NULL;
}

void ow_pathways_free(OwPathways *pathways)
{
    ow_unref(pathways->drivers);
    g_free(pathways->tests);
    g_array_unref(pathways->findings);
    g_free(pathways->evidence);
    ow_strata_free(pathways->strata);
    g_free(pathways->rates);
    g_array_unref(pathways->cells);
    g_free(pathways);
}
