#include "analysis/drivers/priors.h"

#include <float.h>
#include <math.h>

#include "base/order.h"
#include "base/parallel.h"
#include "data/cohort/grouping.h"

enum { SHORTEST = 300, LONGEST = 3000, LEAST_SITE_PATIENTS = 20, GENES_PER_BLOCK = 512 };
/* How much likelier a gene is to be a driver here for each other site that it drives. */
static const float PER_OTHER_SITE = 10;
/* The network's three factors are each 1 for a gene with no edge, and their product is raised to this power.
 */
static const float NETWORK_POWER = 1.5F, FEW_BRIDGES = 5;

typedef struct {
    const OwSelectionTest *test;
    float least_ratio;
    float *log_p;
} Testing;

static void test_block(size_t block, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Testing *testing = context;
    const OwPassengers *passengers = testing->test->passengers;
    g_autoptr(GArray) mutations = g_array_new(false, false, sizeof(OwMutation));
    uint32_t first = (uint32_t)block * GENES_PER_BLOCK;
    for (uint32_t gene = first; gene < MIN(first + GENES_PER_BLOCK, passengers->genes->count); gene++) {
        if ((float)ow_mutations_changing(passengers->mutations, gene) <=
            testing->least_ratio * (passengers->baseline[gene] + 1))
            continue;
        ow_mutations_of_gene(passengers->mutations, gene, OW_NONE, mutations);
        testing->log_p[gene] = (float)ow_selection_of(testing->test, gene, mutations).all;
    }
}

/* With `least_ratio`, it passes over the genes that have under so many times the mutations expected. */
static float *test_genes(const OwSelectionTest *test, float least_ratio)
{
    uint32_t genes = test->passengers->genes->count;
    Testing testing = {test, least_ratio, g_new0(float, genes + 1)};
    ow_parallel_for(genes / GENES_PER_BLOCK + 1, test_block, &testing, NULL, NULL, NULL);
    return testing.log_p;
}

float *ow_selection_log_p(const OwSelectionTest *test)
{
    return test_genes(test, 0);
}

double *ow_weighted_q(const OwPassengers *passengers, const float *log_p, const float *weights)
{
    uint32_t genes = passengers->genes->count;
    double *q = g_new(double, genes + 1);
    g_autofree float *surprise = g_new(float, genes + 1);
    g_autofree uint32_t *order = g_new(uint32_t, genes + 1);
    uint32_t count = 0;
    for (uint32_t gene = 0; gene < genes; gene++) {
        q[gene] = 1;
        if (log_p[gene] < 0) {
            surprise[gene] = logf(weights[gene]) - log_p[gene];
            order[count++] = gene;
        }
    }
    ow_order_best(surprise, order, count, count);
    double least = 1;
    for (uint32_t rank = count; rank > 0; rank--) {
        uint32_t gene = order[rank - 1];
        double p = exp((double)log_p[gene]);
        least = fmin(least, p / weights[gene] * passengers->assayed_count / rank);
        q[gene] = fmax(least, p); /* no weight makes a call out of nothing */
    }
    return q;
}

/* A longer gene is likelier to be a driver, and one in a region of many passengers is less often expressed.
 */
float *ow_genome_weights(const OwPassengers *passengers)
{
    const OwCodingGenes *genes = passengers->genes;
    float *weights = g_new(float, genes->count + 1);
    double total = 0;
    double unnamed = passengers->assayed_count;
    for (uint32_t gene = 0; gene < genes->count; gene++) {
        float length = MAX(genes->of[gene].length, SHORTEST);
        weights[gene] = MIN(length, LONGEST) / OW_TYPICAL_LENGTH / passengers->region[gene];
    }
    for (uint32_t gene = 0; gene < genes->count; gene++) {
        if (passengers->baseline[gene] > 0) {
            total += weights[gene];
            unnamed--;
        }
    }
    for (uint32_t gene = 0; gene < genes->count && total > 0; gene++)
        weights[gene] *= (float)(passengers->assayed_count / (total + unnamed));
    return weights;
}

/* From 1 for a sure driver to 0. */
static float evidence_of(double q)
{
    return (float)MAX(0, 1 - 2 * q);
}

typedef struct {
    uint32_t count;
    struct {
        uint32_t gene;
        float evidence;
    } of[];
} SiteDrivers;

static SiteDrivers *find_site_drivers(const OwScene *scene, const OwGroup *site)
{
    g_autoptr(OwSelectionTest) test = ow_selection_test_new(scene, site);
    g_autofree float *log_p = test_genes(test, 1.5F);
    g_autofree float *weights = ow_genome_weights(test->passengers);
    g_autofree double *q = ow_weighted_q(test->passengers, log_p, weights);
    uint32_t count = 0;
    for (uint32_t gene = 0; gene < site->cohort->gene_count; gene++)
        count += evidence_of(q[gene]) > 0;
    SiteDrivers *drivers = g_atomic_rc_box_alloc0(sizeof *drivers + count * sizeof *drivers->of);
    for (uint32_t gene = 0; gene < site->cohort->gene_count; gene++) {
        if (evidence_of(q[gene]) > 0) {
            drivers->of[drivers->count].gene = gene;
            drivers->of[drivers->count++].evidence = evidence_of(q[gene]);
        }
    }
    return drivers;
}

typedef struct {
    const OwScene *scene;
    const OwGrouping *sites;
    const bool *skipped;
    SiteDrivers **drivers;
} Survey;

static void survey_site(size_t site, G_GNUC_UNUSED unsigned worker, void *context)
{
    Survey *survey = context;
    if (survey->skipped[site])
        return;
    OwCacheKey key = ow_cache_key("drivers of a site");
    OW_KEY_ADD(&key, site);
    SiteDrivers *drivers = ow_scene_cache_get(survey->scene, OW_FROM_SCENE, key);
    if (!drivers) {
        g_autoptr(OwGroup) group = ow_grouping_group(survey->sites, (uint32_t)site, NULL);
        drivers = find_site_drivers(survey->scene, group);
        ow_scene_cache_put(survey->scene, OW_FROM_SCENE, key, drivers, g_atomic_rc_box_release,
                           g_atomic_rc_box_get_size(drivers));
    }
    survey->drivers[site] = drivers;
}

static bool *sites_to_skip(const OwGrouping *sites, const OwGroup *group)
{
    const OwCohort *cohort = group->cohort;
    g_autofree bool *in_group = g_new0(bool, cohort->patient_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        in_group[cohort->patient_of[sample]] |= group->patient_of[sample] != OW_NONE;
    bool *skipped = g_new(bool, sites->count + 1);
    for (uint32_t site = 0; site < sites->count; site++)
        skipped[site] = sites->patients[site] < LEAST_SITE_PATIENTS;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        if (sites->of_sample[sample] != OW_NONE && in_group[cohort->patient_of[sample]])
            skipped[sites->of_sample[sample]] = true;
    return skipped;
}

float *ow_drives_elsewhere(const OwScene *scene, const OwGroup *group, uint32_t *site_count, OwJob *job,
                           GError **error)
{
    g_autofree float *elsewhere = g_new0(float, group->cohort->gene_count + 1);
    g_autoptr(OwGrouping) sites = ow_grouping_new(scene->data, "site", NULL);
    *site_count = 0;
    if (!sites)
        return g_steal_pointer(&elsewhere);
    g_autofree bool *skipped = sites_to_skip(sites, group);
    g_autofree SiteDrivers **drivers = g_new0(SiteDrivers *, sites->count + 1);
    Survey survey = {scene, sites, skipped, drivers};
    bool done = ow_parallel_for(sites->count, survey_site, &survey, "testing the other sites", job, error);
    for (uint32_t site = 0; site < sites->count; site++) {
        if (!drivers[site])
            continue;
        for (uint32_t i = 0; i < drivers[site]->count; i++)
            elsewhere[drivers[site]->of[i].gene] += drivers[site]->of[i].evidence;
        g_atomic_rc_box_release(drivers[site]);
        ++*site_count;
    }
    return done ? g_steal_pointer(&elsewhere) : NULL;
}

/* Scales the factors so that the weights keep their mean. `usual` is that of a gene that no file names. */
static float *keep_mean(const OwPassengers *passengers, const float *weights, float *factors, double usual)
{
    double named = 0;
    double total = 0;
    for (uint32_t gene = 0; gene < passengers->genes->count; gene++) {
        if (passengers->baseline[gene] > 0) {
            named += weights[gene];
            total += weights[gene] * factors[gene];
        }
    }
    total += usual * fmax(0, passengers->assayed_count - named);
    for (uint32_t gene = 0; gene < passengers->genes->count; gene++)
        factors[gene] *= total > 0 ? (float)(passengers->assayed_count / total) : 1;
    return factors;
}

float *ow_site_factors(const OwPassengers *passengers, const float *weights, const float *elsewhere)
{
    float *factors = g_new(float, passengers->genes->count + 1);
    for (uint32_t gene = 0; gene < passengers->genes->count; gene++)
        factors[gene] = 1 + PER_OTHER_SITE * elsewhere[gene];
    return keep_mean(passengers, weights, factors, 1);
}

/* Per gene. */
typedef struct {
    float degree;
    float evidence;
    float received; /* its neighbours' evidence */
} Node;

typedef struct {
    float bridges;
    float second_ring; /* how common drivers are around its neighbours, itself apart */
} Surroundings;

/* The members of a large complex have high but equal degrees, and are seldom drivers. So an edge counts as a
 * bridge by how far the degrees at its ends differ. */
static Surroundings survey_gene(const OwSparse *network, const Node *nodes, uint32_t gene)
{
    const Node *own = &nodes[gene];
    float bridges = 0;
    float drivers = 0;
    float all = FEW_BRIDGES;
    for (uint32_t entry = network->start[gene]; entry < network->start[gene + 1]; entry++) {
        const Node *other = &nodes[network->column[entry]];
        float weight = ow_sparse_weight(network, entry);
        float root = sqrtf(other->degree + 1);
        bridges += weight * fabsf(own->degree - other->degree) / MAX(own->degree, other->degree);
        drivers += weight * (other->received - weight * own->evidence) / root;
        all += weight * root;
    }
    return (Surroundings){bridges, MAX(0, drivers) / all};
}

float *ow_network_factors(const OwPassengers *passengers, const float *weights, const OwSparse *network,
                          const double *q)
{
    uint32_t genes = passengers->genes->count;
    g_autofree Node *nodes = g_new0(Node, genes + 1);
    double all_ends = DBL_MIN;
    double driver_ends = 0;
    for (uint32_t gene = 0; gene < genes; gene++) {
        Node *node = &nodes[gene];
        node->evidence = evidence_of(q[gene]);
        all_ends += node->degree = (float)ow_sparse_row_sum(network, gene);
        driver_ends += node->evidence * node->degree;
        for (uint32_t entry = network->start[gene]; node->evidence > 0 && entry < network->start[gene + 1];
             entry++)
            nodes[network->column[entry]].received += node->evidence * ow_sparse_weight(network, entry);
    }
    float *factors = g_new(float, genes + 1);
    double unnamed_total = 0;
    double unnamed_count = 0;
    for (uint32_t gene = 0; gene < genes; gene++) {
        const Node *node = &nodes[gene];
        Surroundings around = survey_gene(network, nodes, gene);
        double usual = fmax(0, driver_ends - node->evidence * node->degree) / all_ends;
        double first_ring = (node->received + 1) / (usual * node->degree + 1);
        double second_ring = node->degree > 0 && usual > 0 ? (around.second_ring / usual + 1) / 2 : 1;
        factors[gene] =
            powf((float)((1 + around.bridges / FEW_BRIDGES) * first_ring * second_ring), NETWORK_POWER);
        if (passengers->baseline[gene] == 0) {
            unnamed_total += factors[gene];
            unnamed_count++;
        }
    }
    /* With no lengths loaded, the network's unmutated genes are among those that the model does not name. */
    return keep_mean(passengers, weights, factors, unnamed_count > 0 ? unnamed_total / unnamed_count : 1);
}
