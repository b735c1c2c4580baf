/* One seed in a pathway fills the top with that pathway, so the plain overlap cannot tell a chance seed from
 * several that converge. Their scores add up, though: p and q are for the overlap weighted by score. */
#include "analysis/explain/enrich.h"

#include "analysis/drivers/drivers.h"
#include "analysis/significance/matched_seeds.h"
#include "analysis/significance/null_draws.h"
#include "base/order.h"
#include "base/statistics.h"

enum { DRAWS_AT_ONCE = 256 };
/* Random seeds light up most sets rarely but then brightly, which the pilot draws can miss. */
static const double SHARE_OF_WIDEST_SPREAD = 0.5;

/* A set rests on a gene that holds this part of its weight. */
static const float LONE_SHARE = 0.6F;

/* The top of one ranking, against every set. */
typedef struct {
    uint32_t *genes;
    uint32_t count;
    float cut;          /* the best value that is not in the top */
    uint32_t *overlaps; /* per set */
    float *weights;     /* per set: the evidence of its genes, summed */
} Top;

/* The root keeps a few heavy seeds from being all that counts. */
static float evidence_of(const Top *top, float value)
{
    return sqrtf(value - top->cut);
}

static void clear_top(Top *top)
{
    g_free(top->genes);
    g_free(top->overlaps);
    g_free(top->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Top, clear_top)

typedef struct {
    const OwRun *run;
    const OwQuery *query;
    const float *observed; /* its values, per gene */
    const OwEnrichOptions *options;
    const OwSparse *sets_of;
    const OwMembers *members;

    OwMatcher *matcher;
    OwNullDraws *null;
    const float *observed_weights;
    atomic_uint *overlap_sums, *reached; /* per set: the draws' overlaps, and the draws that weigh as much */
    const OwQuery *draws;
    size_t first_draw;
} Trial;

static uint32_t find_candidates(const Trial *trial, const OwQuery *query, uint32_t *genes)
{
    g_autofree bool *hidden = g_new0(bool, trial->sets_of->rows);
    for (uint32_t i = 0; !trial->options->with_known && i < query->seed_count; i++)
        if (query->seeds[i].layer == OW_GENE)
            hidden[query->seeds[i].node] = true;
    uint32_t count = 0;
    for (uint32_t i = 0; i < trial->members->count; i++)
        if (!hidden[trial->members->nodes[i]])
            genes[count++] = trial->members->nodes[i];
    return count;
}

static Top top_of(const Trial *trial, const OwQuery *query, const float *values)
{
    const OwSparse *sets_of = trial->sets_of;
    Top top = {.genes = g_new0(uint32_t, trial->members->count + 1),
               .overlaps = g_new0(uint32_t, sets_of->columns),
               .weights = g_new0(float, sets_of->columns)};
    uint32_t candidates = find_candidates(trial, query, top.genes);
    size_t kept = ow_order_best(values, top.genes, candidates, trial->options->genes + 1);
    top.cut = kept > 0 ? values[top.genes[kept - 1]] : 0;
    /* Genes that tie with the cut would be chosen by name, and gene families have like names. */
    for (; top.count < kept && values[top.genes[top.count]] > top.cut; top.count++) {
        uint32_t gene = top.genes[top.count];
        for (uint32_t entry = sets_of->start[gene]; entry < sets_of->start[gene + 1]; entry++) {
            top.overlaps[sets_of->column[entry]]++;
            top.weights[sets_of->column[entry]] += evidence_of(&top, values[gene]);
        }
    }
    return top;
}

/* A cancer keeps its links in every draw, and a site its evidence, so their own genes would crowd each random
 * top, and hiding drawn genes would thin out the top that all draws share. So the candidates stay, and drawn
 * genes keep their scores. */
static Top top_of_draw(const Trial *trial, const OwQuery *draw, const float *values)
{
    if (!(draw->kind & (OW_FROM_CANCER | OW_FROM_SITE)) || trial->options->with_known)
        return top_of(trial, draw, values);
    g_autofree float *mended = g_memdup2(values, trial->sets_of->rows * sizeof *values);
    for (uint32_t i = 0; i < draw->seed_count; i++)
        mended[draw->seeds[i].node] = trial->observed[draw->seeds[i].node];
    return top_of(trial, trial->query, mended);
}

static void add_draw(size_t index, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    Trial *trial = context;
    g_auto(Top) top = top_of_draw(trial, &trial->draws[index], scores->values[OW_GENE]);
    ow_null_draws_add(trial->null, trial->first_draw + index, top.weights);
    for (uint32_t set = 0; set < trial->sets_of->columns; set++) {
        if (top.overlaps[set] == 0)
            continue;
        atomic_fetch_add(&trial->overlap_sums[set], top.overlaps[set]);
        if (top.weights[set] >= trial->observed_weights[set])
            atomic_fetch_add(&trial->reached[set], 1);
    }
}

static bool draw_until(Trial *trial, size_t end, GError **error)
{
    OwRun run = *trial->run;
    run.job = &(OwJob){.parent = trial->run->job};
    while (trial->first_draw < end) {
        ow_job_progress(trial->run->job, "ranking random seeds",
                        (double)trial->first_draw / (double)(OW_PILOT_DRAWS + trial->options->draws));
        size_t count = MIN(DRAWS_AT_ONCE, end - trial->first_draw);
        g_autoptr(GArray) draws = ow_matcher_draw(trial->matcher, trial->query, trial->options->seed,
                                                  trial->first_draw, count, ow_queries_new());
        trial->draws = (const OwQuery *)draws->data;
        if (!run.model->score(&run, trial->draws, count, add_draw, trial, error))
            return false;
        trial->first_draw += count;
    }
    return true;
}

static OwEnrichment *sum_up(const Trial *trial, const Top *top)
{
    const OwDataset *data = trial->run->scene->data;
    uint32_t sets = trial->sets_of->columns;
    g_autofree uint32_t *candidates = g_new(uint32_t, trial->members->count + 1);
    OwEnrichment *result = g_new(OwEnrichment, 1);
    *result = (OwEnrichment){.sets = g_new(OwEnrichedSet, sets + 1),
                             .findings = g_array_new(false, false, sizeof(OwSetFinding)),
                             .evidence = g_new0(float, trial->sets_of->rows),
                             .draws = trial->first_draw,
                             .top_count = top->count,
                             .candidate_count = find_candidates(trial, trial->query, candidates)};
    for (uint32_t i = 0; i < top->count; i++)
        result->evidence[top->genes[i]] = evidence_of(top, trial->observed[top->genes[i]]);
    g_autofree uint32_t *sizes = g_new0(uint32_t, sets + 1);
    const OwSparse *sets_of = trial->sets_of;
    for (const uint32_t *gene = candidates; gene < candidates + result->candidate_count; gene++)
        for (uint32_t entry = sets_of->start[*gene]; entry < sets_of->start[*gene + 1]; entry++)
            sizes[sets_of->column[entry]]++;
    g_autofree double *q = ow_null_draws_q(trial->null);
    g_autofree double *z = g_new(double, sets + 1);
    for (uint32_t set = 0; set < sets; set++) {
        double p = ow_permutation_p(trial->reached[set], trial->first_draw);
        result->sets[set] = (OwEnrichedSet){top->overlaps[set],
                                            sizes[set],
                                            trial->overlap_sums[set] / (double)trial->first_draw,
                                            top->weights[set],
                                            trial->null->mean[set],
                                            p,
                                            fmax(p, q[set])};
        z[set] = top->overlaps[set] > 0 ? trial->null->z[set] : NAN;
    }
    g_autofree uint32_t *order = ow_order_falling(z, sets);
    for (const uint32_t *set = order; set < order + sets; set++) {
        if (top->overlaps[*set] == 0)
            continue;
        g_autoptr(GArray) genes = ow_genes_with_evidence(data, *set, result->evidence);
        uint32_t first = g_array_index(genes, uint32_t, 0);
        bool rests_on_it = result->evidence[first] >= LONE_SHARE * top->weights[*set];
        OwSetFinding finding = {.set = *set,
                                .lone_gene = rests_on_it ? first : OW_NONE,
                                .is_significant = result->sets[*set].q < OW_DRIVER_Q};
        g_array_append_val(result->findings, finding);
    }
    ow_collapse_findings(data, result->findings, result->evidence);
    return result;
}

/* Seeds that hold a tumor's passengers are drawn as passengers fall. Otherwise the pathways of long genes,
 * such as muscle contraction, come out for any tumors. */
static bool follow_passengers(Trial *trial, GError **error)
{
    const OwScene *scene = trial->run->scene;
    const OwQuery *query = trial->query;
    if (!(query->kind & (OW_FROM_SAMPLE | OW_FROM_SITE)) || query->by_drivers)
        return true;
    g_autoptr(OwGroup) group = query->group ? ow_group_new(scene->data->cohort, query->group, error)
                                            : ow_group_everyone(scene->data->cohort);
    g_autoptr(OwDrivers) drivers = group ? ow_drivers_of(scene, group, trial->run->job, error) : NULL;
    if (!drivers)
        return false;
    double *chances = g_new0(double, drivers->gene_count);
    for (uint32_t gene = 0; gene < drivers->gene_count; gene++)
        chances[gene] = drivers->genes[gene].expected / (double)MAX(1, drivers->genes[gene].assayed);
    ow_matcher_follow(trial->matcher, query, chances);
    return true;
}

OwEnrichment *ow_enrichment_new(const OwRun *run, const OwQuery *query, const OwEnrichOptions *options,
                                GError **error)
{
    const OwSparse *sets = ow_gene_sets(run->scene->data, error);
    g_autoptr(OwRanking) ranking = sets ? ow_ranking_new(run, query, error) : NULL;
    if (!ranking)
        return NULL;
    if (!ranking->values[OW_GENE])
        return ow_fail_null(error, "here %s ranks no genes, so there is none to look up", run->model->name);
    g_autoptr(OwMatcher) matcher = ow_matcher_new(run->scene, ranking->task);
    g_autoptr(OwNullDraws) null = ow_null_draws_new(sets->rows, SHARE_OF_WIDEST_SPREAD);
    g_autofree atomic_uint *overlap_sums = g_new0(atomic_uint, sets->rows);
    g_autofree atomic_uint *reached = g_new0(atomic_uint, sets->rows);
    Trial trial = {.run = run,
                   .query = query,
                   .observed = ranking->values[OW_GENE],
                   .options = options,
                   .sets_of = ow_dataset_links(run->scene->data, OW_GENE, OW_GENE_SET),
                   .members = ow_scene_members(run->scene, ranking->task, OW_GENE),
                   .matcher = matcher,
                   .null = null,
                   .overlap_sums = overlap_sums,
                   .reached = reached};
    g_auto(Top) top = top_of(&trial, query, trial.observed);
    if (top.count == 0)
        return ow_fail_null(error, "the best genes all have the same score, so there is no top to test; "
                                   "raise genes=, or try other seeds or settings");
    trial.observed_weights = top.weights;
    if (!follow_passengers(&trial, error) || !draw_until(&trial, OW_PILOT_DRAWS, error))
        return NULL;
    ow_null_draws_observe(trial.null, top.weights);
    if (!draw_until(&trial, OW_PILOT_DRAWS + options->draws, error))
        return NULL;
    return sum_up(&trial, &top);
}

void ow_enrichment_free(OwEnrichment *enrichment)
{
    g_free(enrichment->sets);
    g_array_unref(enrichment->findings);
    g_free(enrichment->evidence);
    g_free(enrichment);
}
