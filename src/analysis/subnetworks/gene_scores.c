#include "analysis/subnetworks/gene_scores.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "analysis/drivers/drivers.h"
#include "analysis/subnetworks/beliefs.h"
#include "base/order.h"

/* With more genes than this above this z, as in expression data, they would all form one component. */
enum { DENSE_GENES = 300, DENSE_Z = 3 };
/* A member must be altered in so many patients, since two are often chance, and so many times as often as
 * expected. */
enum { LEAST_CARRIERS = 3 };
static const double LEAST_EXCESS = 2.5;
/* A table with no p above this has been cut to its hits. */
static const double HIGHEST_P_OF_HITS = 0.1;
/* Scores are z-scores if their median and their spread lie this close to 0 and 1. */
static const double Z_TOLERANCE = 0.25;
/* The log odds in favour of the upper tail of signed scores, which is the usual one. */
static const double UPPER_TAIL_LEAD = 3;

OwGeneScores *ow_gene_scores_new(uint32_t count)
{
    OwGeneScores *scores = g_new0(OwGeneScores, 1);
    scores->count = count;
    scores->z = g_new(float, count + 1);
    for (uint32_t gene = 0; gene < count; gene++)
        scores->z[gene] = NAN;
    return scores;
}

void ow_gene_scores_free(OwGeneScores *scores)
{
    g_free(scores->z);
    g_free(scores->sign);
    g_free(scores->patients);
    g_free(scores->is_driver);
    g_free(scores);
}

/* Equal values share their mean rank. */
static void replace_by_ranks(float *z, uint32_t *genes, size_t count)
{
    ow_order_best(z, genes, count, count);
    for (size_t first = 0, end = 0; first < count && z[genes[first]] > -INFINITY; first = end) {
        while (end < count && z[genes[end]] == z[genes[first]])
            end++;
        float of_rank = (float)gsl_cdf_ugaussian_Qinv((double)(first + end) / (double)(2 * count));
        for (size_t i = first; i < end; i++)
            z[genes[i]] = of_rank;
    }
}

/* Only genes with an edge count, so that what else is loaded changes nothing. */
static void rank_if_needed(OwGeneScores *scores, const OwSparse *network)
{
    g_autofree uint32_t *measured = g_new(uint32_t, scores->count + 1);
    size_t count = 0;
    size_t high = 0;
    for (uint32_t gene = 0; gene < scores->count; gene++) {
        if (isnan(scores->z[gene]) || ow_sparse_degree(network, gene) == 0)
            continue;
        measured[count++] = gene;
        high += scores->z[gene] > DENSE_Z;
    }
    if (scores->use == OW_AS_Z && high > DENSE_GENES)
        scores->use = OW_RANKED_AS_DENSE;
    if (scores->use != OW_AS_Z)
        replace_by_ranks(scores->z, measured, count);
}

/* Long genes of one family, such as the collagens, are neighbours, and they share whatever the model of
 * passengers misses. So a faint excess is no evidence, however many tumors make it significant. */
static bool stands_out(const OwDriverGene *gene)
{
    return gene->patients >= LEAST_CARRIERS &&
           (gene->patients >= LEAST_EXCESS * gene->expected || gene->q_no_prior < OW_DRIVER_Q);
}

/* The z of a gene's rank would promote passengers, so it serves only where there is no p, or the gene recurs
 * by copy number or fusion. The list of known drivers stays out, since networks tie its genes together. */
static float z_of_driver(const OwDriverGene *gene, float of_rank)
{
    if (!stands_out(gene) && !gene->recurs)
        return -INFINITY;
    float of_p = isnan(gene->p) ? of_rank : (float)gsl_cdf_ugaussian_Qinv(gene->p);
    return gene->recurs ? fmaxf(of_p, of_rank) : of_p;
}

OwGeneScores *ow_gene_scores_of_group(const OwScene *scene, const OwGroup *group, OwJob *job, GError **error)
{
    g_autoptr(OwDrivers) drivers = ow_drivers_of(scene, group, job, error);
    if (!drivers)
        return NULL;
    OwGeneScores *scores = ow_gene_scores_new(drivers->gene_count);
    scores->untested = drivers->untested != NULL;
    scores->is_driver = g_new0(bool, scores->count + 1);
    scores->patients = g_new0(uint32_t, scores->count + 1);
    g_autofree uint32_t *assayed = g_new(uint32_t, scores->count + 1);
    size_t count = 0;
    for (uint32_t gene = 0; gene < scores->count; gene++) {
        const OwDriverGene *evidence = &drivers->genes[gene];
        scores->patients[gene] = evidence->patients;
        scores->is_driver[gene] = evidence->chance > 0.5F;
        if (evidence->assayed == 0)
            continue;
        scores->z[gene] =
            fmaxf((float)-evidence->selection.all, evidence->other_chance * logf((float)scores->count));
        assayed[count++] = gene;
    }
    replace_by_ranks(scores->z, assayed, count);
    for (const uint32_t *gene = assayed; gene < assayed + count; gene++)
        scores->z[*gene] = z_of_driver(&drivers->genes[*gene], scores->z[*gene]);
    rank_if_needed(scores, ow_scene_merged(scene));
    return scores;
}

/* The log likelihood of the standardised scores, if a few genes are altered in one tail or in both. It does
 * not depend on which gene has which score, so choosing by it leaves the shuffles exact. */
static OwTail likeliest_tail(const double *values, size_t count, double centre, double spread)
{
    double up = UPPER_TAIL_LEAD;
    double down = 0;
    double both = 0;
    for (size_t i = 0; i < count; i++) {
        float z = (float)((values[i] - centre) / spread);
        double high = OW_ALTERED_SHARE * (ow_likelihood_ratio(z) - 1);
        double low = OW_ALTERED_SHARE * (ow_likelihood_ratio(-z) - 1);
        up += log1p(high);
        down += log1p(low);
        both += log1p((high + low) / 2);
    }
    if (up >= down && up >= both)
        return OW_TAIL_UP;
    return down > both ? OW_TAIL_DOWN : OW_TAIL_BOTH;
}

/* Sets `use`, and the tail if it was left open. */
static void study_scores(OwGeneScores *scores, const OwGeneList *table)
{
    size_t count = table->genes->len;
    g_autofree double *values = g_new(double, count);
    g_autofree double *work = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = g_array_index(table->genes, OwListedGene, i).weight;
    double centre = gsl_stats_median(values, 1, count);
    double spread = gsl_stats_mad(values, 1, count, work);
    bool standard = fabs(centre) < Z_TOLERANCE && fabs(spread - 1) < Z_TOLERANCE;
    scores->use = standard ? OW_AS_Z : OW_RANKED_SCORES;
    if (!scores->sign || scores->tail != OW_TAIL_AUTOMATIC)
        return;
    if (spread > 0)
        scores->tail = likeliest_tail(values, count, centre, spread);
    else
        scores->tail = OW_TAIL_BOTH;
}

static float z_of_row(const OwGeneScores *scores, const OwListedGene *row, bool by_p)
{
    double value = scores->tail == OW_TAIL_DOWN ? -row->weight : row->weight;
    if (scores->tail == OW_TAIL_UP || scores->tail == OW_TAIL_DOWN)
        return (float)value;
    if (scores->use != OW_AS_Z)
        return (float)fabs(value);
    double p = by_p ? row->p : 2 * gsl_cdf_ugaussian_Q(fabs(value));
    /* Far out, where p underflows, the two sides make no difference. */
    return (float)(p > 1e-200 ? gsl_cdf_ugaussian_Qinv(p) : fabs(value));
}

static void take_rows(OwGeneScores *scores, const OwDataset *data, const OwGeneList *table, bool by_p)
{
    for (unsigned i = 0; i < table->genes->len; i++) {
        const OwListedGene *row = &g_array_index(table->genes, OwListedGene, i);
        uint32_t gene = ow_dataset_find(data, OW_GENE, row->name, NULL);
        if (gene == OW_NONE) {
            scores->unknown++;
            continue;
        }
        float z = z_of_row(scores, row, by_p);
        scores->repeated += !isnan(scores->z[gene]);
        if (z < scores->z[gene] || (z == scores->z[gene] && row->weight < 0))
            continue;
        scores->z[gene] = z;
        if (scores->sign)
            scores->sign[gene] = row->weight < 0 ? -1 : 1;
    }
}

OwGeneScores *ow_gene_scores_of_table(const OwScene *scene, const OwGeneList *table, OwTail tail)
{
    OwGeneScores *scores = ow_gene_scores_new(ow_layer(scene->data, OW_GENE)->count);
    bool by_p = table->has_p && !table->by_score;
    bool has_signs = false;
    double highest_p = 0;
    for (unsigned i = 0; i < table->genes->len; i++) {
        const OwListedGene *row = &g_array_index(table->genes, OwListedGene, i);
        has_signs |= row->weight < 0;
        highest_p = fmax(highest_p, table->has_p ? row->p : row->q);
    }
    scores->sign = has_signs ? g_new0(int8_t, scores->count + 1) : NULL;
    scores->hits_only = !table->weighted || (table->has_q && highest_p <= HIGHEST_P_OF_HITS);
    scores->tail = tail;
    if (by_p || table->genes->len == 0)
        scores->use = OW_AS_Z;
    else
        study_scores(scores, table);
    take_rows(scores, scene->data, table, by_p);
    for (uint32_t gene = 0; scores->hits_only && gene < scores->count; gene++)
        if (isnan(scores->z[gene]))
            scores->z[gene] = -INFINITY;
    rank_if_needed(scores, ow_scene_merged(scene));
    return scores;
}
