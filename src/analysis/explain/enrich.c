/* One seed in a pathway fills the top with that pathway, so the plain overlap cannot tell a chance seed from
 * several that converge. Their scores add up, though: q is for the overlap weighted by score. */
#include "analysis/explain/enrich.h"

#include "analysis/cohort/alterations.h"
#include "analysis/cohort/gene_sets.h"
#include "analysis/significance/matched_seeds.h"
#include "analysis/significance/null_draws.h"
#include "base/order.h"
#include "base/statistics.h"

enum { DRAWS_AT_ONCE = 256 };
/* Random seeds light up most sets rarely but then brightly, which the pilot draws can miss. */
static const OwNullScale SCALE = {.share_of_widest = 0.5};

static void count_sets(const OwSparse *sets_of, const uint32_t *genes, size_t count, uint32_t *counts)
{
    for (size_t i = 0; i < count; i++)
        for (uint32_t entry = sets_of->start[genes[i]]; entry < sets_of->start[genes[i] + 1]; entry++)
            counts[sets_of->column[entry]]++;
}

OwSetHit ow_best_gene_set(const OwScene *scene, OwTask task, const uint32_t *genes, size_t count)
{
    OwSetHit best = {.set = OW_NONE};
    const OwSparse *sets_of = ow_dataset_links(scene->data, OW_GENE, OW_GENE_SET);
    if (!sets_of)
        return best;
    const OwMembers *members = ow_scene_members(scene, task, OW_GENE);
    g_autofree uint32_t *sizes = g_new0(uint32_t, sets_of->columns);
    g_autofree uint32_t *overlaps = g_new0(uint32_t, sets_of->columns);
    count_sets(sets_of, members->nodes, members->count, sizes);
    uint32_t drawn = 0;
    for (size_t i = 0; i < count; i++) {
        if (members->place[genes[i]] != OW_NONE) {
            count_sets(sets_of, &genes[i], 1, overlaps);
            drawn++;
        }
    }
    g_autofree bool *lists = ow_known_gene_lists(scene->data);
    for (uint32_t set = 0; set < sets_of->columns; set++) {
        if (overlaps[set] < 2 || lists[set])
            continue;
        double log_p = ow_hypergeometric_log_p(overlaps[set], drawn, sizes[set], members->count);
        if (best.set == OW_NONE || log_p < best.log_p)
            best = (OwSetHit){set, overlaps[set], sizes[set], log_p};
    }
    return best;
}

/* The top of one ranking, against every set. */
typedef struct {
    uint32_t *genes;
    uint32_t count;
    float cut;          /* the best value that is not in the top */
    uint32_t *overlaps; /* per set */
    float *weights;     /* per set: how far its genes lie above the cut, summed */
} Top;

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
    double *chances; /* for a sample or a site: per gene, of a passenger */
    OwNullDraws *null;
    atomic_uint *overlap_sums;
    const OwQuery *draws;
    size_t first_draw;
} Enrichment;

static void clear_enrichment(Enrichment *enrichment)
{

    ow_matcher_free(enrichment->matcher);
    g_free(enrichment->chances);
    ow_null_draws_free(enrichment->null);
    g_free(enrichment->overlap_sums);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Enrichment, clear_enrichment)

static uint32_t find_candidates(const Enrichment *enrichment, const OwQuery *query, uint32_t *genes)
{
    g_autofree bool *hidden = g_new0(bool, enrichment->sets_of->rows);
    for (uint32_t i = 0; !enrichment->options->with_known && i < query->seed_count; i++)
        if (query->seeds[i].layer == OW_GENE)
            hidden[query->seeds[i].node] = true;
    uint32_t count = 0;
    for (uint32_t i = 0; i < enrichment->members->count; i++)
        if (!hidden[enrichment->members->nodes[i]])
            genes[count++] = enrichment->members->nodes[i];
    return count;
}

static Top top_of(const Enrichment *enrichment, const OwQuery *query, const float *values)
{
    const OwSparse *sets_of = enrichment->sets_of;
    Top top = {.genes = g_new0(uint32_t, enrichment->members->count + 1),
               .overlaps = g_new0(uint32_t, sets_of->columns),
               .weights = g_new0(float, sets_of->columns)};
    uint32_t candidates = find_candidates(enrichment, query, top.genes);
    size_t kept = ow_order_best(values, top.genes, candidates, enrichment->options->genes + 1);
    top.cut = kept > 0 ? values[top.genes[kept - 1]] : 0;
    /* Genes that tie with the cut would be chosen by name, and gene families have like names. */
    for (; top.count < kept && values[top.genes[top.count]] > top.cut; top.count++) {
        uint32_t gene = top.genes[top.count];
        for (uint32_t entry = sets_of->start[gene]; entry < sets_of->start[gene + 1]; entry++) {
            top.overlaps[sets_of->column[entry]]++;
            top.weights[sets_of->column[entry]] += values[gene] - top.cut;
        }
    }
    return top;
}

/* A cancer keeps its links in every draw, so its own genes would crowd each random top, and hiding drawn
 * genes would thin out the top that all cancers share. So the candidates stay, and drawn genes keep their
 * scores. */
static Top top_of_draw(const Enrichment *enrichment, const OwQuery *draw, const float *values)
{
    if (draw->kind != OW_FROM_CANCER || enrichment->options->with_known)
        return top_of(enrichment, draw, values);
    g_autofree float *mended = g_memdup2(values, enrichment->sets_of->rows * sizeof *values);
    for (uint32_t i = 0; i < draw->seed_count; i++)
        mended[draw->seeds[i].node] = enrichment->observed[draw->seeds[i].node];
    return top_of(enrichment, enrichment->query, mended);
}

static void add_draw(size_t index, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    Enrichment *enrichment = context;
    g_auto(Top) top = top_of_draw(enrichment, &enrichment->draws[index], scores->values[OW_GENE]);
    ow_null_draws_add(enrichment->null, enrichment->first_draw + index, top.weights);
    for (uint32_t set = 0; set < enrichment->sets_of->columns; set++)
        if (top.overlaps[set] > 0)
            atomic_fetch_add(&enrichment->overlap_sums[set], top.overlaps[set]);
}

static bool draw_until(Enrichment *enrichment, size_t end, GError **error)
{
    OwJob quiet = {.parent = enrichment->run->job};
    OwRun run = *enrichment->run;
    run.job = &quiet;
    while (enrichment->first_draw < end) {
        ow_job_progress(enrichment->run->job, "ranking random seeds",
                        (double)enrichment->first_draw /
                            (double)(OW_PILOT_DRAWS + enrichment->options->draws));
        size_t count = MIN(DRAWS_AT_ONCE, end - enrichment->first_draw);
        g_autoptr(GArray) draws =
            ow_matcher_draws(enrichment->matcher, enrichment->options->seed, enrichment->first_draw, count);
        enrichment->draws = (const OwQuery *)draws->data;
        if (!run.model->score(&run, enrichment->draws, count, add_draw, enrichment, error))
            return false;
        enrichment->first_draw += count;
    }
    return true;
}

static OwFolding fold_overlapping(const Enrichment *enrichment, const Top *top, const float *in_top)
{
    uint32_t sets = enrichment->sets_of->columns;
    g_autofree double *z = g_new(double, sets);
    size_t count = 0;
    for (uint32_t set = 0; set < sets; set++) {
        z[set] = top->overlaps[set] > 0 ? ow_null_draws_z(enrichment->null, set) : NAN;
        count += top->overlaps[set] > 0;
    }
    g_autofree uint32_t *order = ow_order_falling(z, sets);
    return ow_fold_sets(enrichment->run->scene->data, order, count, in_top, enrichment->options->folds,
                        enrichment->options->top);
}

static OwTable *table_of(const Enrichment *enrichment, const Top *top)
{
    const OwDataset *data = enrichment->run->scene->data;
    g_autofree float *in_top = g_new0(float, enrichment->sets_of->rows);
    for (uint32_t i = 0; i < top->count; i++)
        in_top[top->genes[i]] = enrichment->observed[top->genes[i]] - top->cut;
    g_autofree uint32_t *candidates = g_new(uint32_t, enrichment->members->count + 1);
    uint32_t total = find_candidates(enrichment, enrichment->query, candidates);
    g_autofree uint32_t *sizes = g_new0(uint32_t, enrichment->sets_of->columns);
    count_sets(enrichment->sets_of, candidates, total, sizes);
    ow_job_note(enrichment->run->job,
                "the best %u of %u genes against %u sets; q is from %zu draws of random seeds", top->count,
                total, enrichment->sets_of->columns, enrichment->options->draws);

    g_auto(OwFolding) folding = fold_overlapping(enrichment, top, in_top);
    g_autofree double *q = ow_null_draws_q(enrichment->null);
    OwTable *table = OW_TABLE({"set", OW_TEXT}, {"overlap", OW_INTEGER}, {"size", OW_INTEGER},
                              {"expected", OW_SCORE}, {"p", OW_SCORE}, {"q", OW_SCORE});
    ow_folding_add_column(&folding, table);
    ow_table_add_column(table, "genes", OW_TEXT);
    for (unsigned i = 0; i < folding.shown->len; i++) {
        uint32_t set = g_array_index(folding.shown, uint32_t, i);
        ow_table_add_text(table, ow_node_label(data, OW_GENE_SET, set));
        ow_table_add_number(table, top->overlaps[set]);
        ow_table_add_number(table, sizes[set]);
        ow_table_add_number(table, enrichment->overlap_sums[set] / (double)enrichment->first_draw);
        ow_table_add_number(table,
                            exp(ow_hypergeometric_log_p(top->overlaps[set], top->count, sizes[set], total)));
        ow_table_add_number(table, q[set]);
        ow_folding_add_cell(&folding, table, set);
        ow_folding_add_genes(&folding, table, set, NULL, SIZE_MAX);
    }
    return table;
}

/* Otherwise the pathways of long genes, such as muscle contraction, come out for any tumors. */
static void follow_lengths(Enrichment *enrichment)
{
    const OwScene *scene = enrichment->run->scene;
    const OwQuery *query = enrichment->query;
    g_autoptr(OwBackground) background = ow_background_new(scene, NULL);
    if (!background)
        return;
    g_autoptr(OwGroup) group = query->group ? ow_group_new(scene->data->cohort, query->group, NULL) : NULL;
    const OwSparse *cohort = scene->links[OW_TUMORS];
    g_autofree bool *chosen = g_new(bool, cohort->rows);
    for (uint32_t sample = 0; sample < cohort->rows; sample++)
        chosen[sample] = group ? group->patient_of[sample] != OW_NONE : sample == query->subject;
    g_auto(OwTumors) tumors = ow_tumors_of(scene, chosen);
    enrichment->chances = g_new0(double, cohort->columns);
    for (uint32_t gene = 0; tumors.count > 0 && gene < cohort->columns; gene++)
        enrichment->chances[gene] =
            ow_expected_tumors(background, &tumors, background->share[gene]) / tumors.count;
    ow_matcher_follow(enrichment->matcher, enrichment->chances);
    ow_background_tell(background, enrichment->run->job);
}

OwTable *ow_enrich_table(const OwRun *run, const OwQuery *query, const OwEnrichOptions *options,
                         GError **error)
{
    const OwSparse *sets = ow_gene_sets(run->scene->data, error);
    g_autoptr(OwRanking) ranking = sets ? ow_ranking_new(run, query, error) : NULL;
    if (!ranking)
        return NULL;
    if (!ranking->values[OW_GENE])
        return ow_fail_null(error, "here %s ranks no genes, so there is none to look up", run->model->name);
    g_auto(Enrichment) enrichment = {.run = run,
                                     .query = query,
                                     .observed = ranking->values[OW_GENE],
                                     .options = options,
                                     .sets_of = ow_dataset_links(run->scene->data, OW_GENE, OW_GENE_SET),
                                     .members = ow_scene_members(run->scene, ranking->task, OW_GENE),

                                     .matcher = ow_matcher_new(run, query),
                                     .null = ow_null_draws_new(sets->rows, SCALE),
                                     .overlap_sums = g_new0(atomic_uint, sets->rows)};

    if (query->kind & (OW_FROM_SAMPLE | OW_FROM_SITE))
        follow_lengths(&enrichment);
    g_auto(Top) top = top_of(&enrichment, query, enrichment.observed);
    if (top.count == 0)
        return ow_fail_null(error, "the best genes all have the same score, so there is no top to test; "
                                   "raise genes=, or try other seeds or settings");
    if (!draw_until(&enrichment, OW_PILOT_DRAWS, error))
        return NULL;
    ow_null_draws_observe(enrichment.null, top.weights);
    if (!draw_until(&enrichment, OW_PILOT_DRAWS + options->draws, error))
        return NULL;
    return table_of(&enrichment, &top);
}
