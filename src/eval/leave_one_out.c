#include "eval/leave_one_out.h"

#include "base/order.h"
#include "data/cohort/group.h"
#include "data/network/project.h"
#include "models/adjustments.h"
#include "models/linear.h"

enum { ESTIMATE_LINKS = 2 * OW_LANES, ESTIMATE_SEEDS = OW_LANES };

/* The nodes of one layer that a case is ranked against. */
typedef struct {
    uint32_t nodes, count;
    uint32_t *flags; /* per node, 0 or 1 */
} Negatives;

typedef struct {
    OwScene *scene;  /* what the model sees */
    GArray *queries; /* OwQuery, one for each case */
    GArray *cases;   /* OwCase; the result's */
    unsigned layers;
    Negatives *negatives; /* per layer */
} Trials;

static void clear_trials(Trials *trials)
{
    g_clear_pointer(&trials->scene, ow_unref);
    g_array_unref(trials->queries);
    for (unsigned layer = 0; layer < trials->layers; layer++)
        g_free(trials->negatives[layer].flags);
    g_free(trials->negatives);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trials, clear_trials)

/* Every member of the layer is a negative until this is called for it. */
static void mark_known(Trials *trials, OwTask task, unsigned layer, uint32_t node)
{
    Negatives *negatives = &trials->negatives[layer];
    if (!negatives->flags) {
        const OwMembers *members = ow_scene_members(trials->scene, task, layer);
        uint32_t nodes = ow_layer(trials->scene->data, layer)->count;
        *negatives = (Negatives){nodes, members->count, g_new0(uint32_t, nodes)};
        for (uint32_t i = 0; i < members->count; i++)
            negatives->flags[members->nodes[i]] = 1;
    }
    negatives->count -= negatives->flags[node];
    negatives->flags[node] = 0;
}

static void add_case(Trials *trials, OwQuery query, OwSeed held)
{
    OwCase one = {.subject = query.subject, .layer = held.layer, .node = held.node, .weight = held.weight};
    g_array_append_val(trials->queries, query);
    g_array_append_val(trials->cases, one);
}

/* By gene, since a gene's cases may share work. */
static bool plan_links(Trials *trials, const OwRun *run, const OwProtocol *protocol, GError **error)
{
    trials->scene = ow_ref(run->scene);
    const OwSparse *cancers = ow_scene_links(run->scene, OW_GENE, OW_CANCER);
    uint32_t stride =
        protocol->estimate ? (ow_sparse_entries(cancers) + ESTIMATE_LINKS - 1) / ESTIMATE_LINKS : 1;
    for (uint32_t gene = 0, seen = 0; gene < cancers->rows; gene++) {
        for (uint32_t entry = cancers->start[gene]; entry < cancers->start[gene + 1]; entry++) {
            mark_known(trials, OW_CANCERS, OW_GENE, gene);
            if ((!protocol->only || protocol->only[gene]) && seen++ % stride == 0)
                add_case(trials, ow_query_holding(run->scene, cancers->column[entry], gene, protocol->hold),
                         (OwSeed){OW_GENE, gene, 1});
        }
    }
    if (trials->cases->len == 0)
        return ow_fail(error, "there is no cancer-gene link to hold out");
    return trials->negatives[OW_GENE].count > 0 ||
           ow_fail(error,
                   "every gene is linked to a cancer, so there is none to rank a held-out gene against");
}

GArray *ow_heaviest_seeds(const OwQuery *query, size_t most)
{
    /* A list may come in any order, and equal weights go by name. */
    g_autofree uint32_t *nodes = g_new(uint32_t, query->seed_count + 1);
    g_autofree float *weights = g_new(float, query->seed_count + 1);
    GArray *heaviest = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < query->seed_count; i++) {
        nodes[heaviest->len] = query->seeds[i].node;
        weights[i] = query->seeds[i].weight;
        if (weights[i] > 0)
            g_array_append_val(heaviest, i);
    }
    uint32_t *order = (uint32_t *)heaviest->data;
    ow_sort_keys(nodes, order, heaviest->len);
    return g_array_set_size(heaviest, (unsigned)ow_order_best(weights, order, heaviest->len, most));
}

OwQuery ow_query_without_seeds(const OwQuery *query, const bool *left_out)
{
    OwQuery rest = ow_query_copy(query);
    rest.seed_count = 0;
    for (uint32_t i = 0; i < query->seed_count; i++)
        if (!left_out[i])
            rest.seeds[rest.seed_count++] = query->seeds[i];
    return rest;
}

/* The seeds of a tumor or a site come from its patients' links, so a model that reads the cohort would find
 * the held-out seed there. It sees the other patients only, which also lets all cases share one fit. */
static OwScene *scene_without_source(const OwRun *run, const OwQuery *seeds, GError **error)
{
    if (run->model->diffusion || !run->model->tasks[OW_TUMORS] ||
        !(seeds->kind & (OW_FROM_SAMPLE | OW_FROM_SITE)))
        return ow_ref(run->scene);
    const OwCohort *cohort = run->scene->data->cohort;
    g_autoptr(OwGroup) group = seeds->kind == OW_FROM_SITE ? ow_group_new(cohort, seeds->group, error) : NULL;
    if (seeds->kind == OW_FROM_SITE && !group)
        return NULL;
    g_autofree bool *hidden = g_new0(bool, cohort->patient_count);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        hidden[cohort->patient_of[sample]] |=
            group ? group->patient_of[sample] != OW_NONE : sample == seeds->subject;
    const OwSparse *links = run->scene->links[OW_TUMORS];
    g_autofree bool *keep = g_new(bool, ow_sparse_entries(links) + 1);
    for (uint32_t sample = 0; sample < links->rows; sample++)
        for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++)
            keep[entry] = !hidden[cohort->patient_of[sample]];
    g_autoptr(OwSparse) others = ow_sparse_filter(links, keep);
    if (ow_sparse_entries(others) == 0)
        return ow_fail_null(error,
                            "%s reads the cohort, and these seeds come from all of its patients, so it would "
                            "see each held-out seed; pick fewer tumors, or use model heat",
                            run->model->name);
    return ow_scene_with_links(run->scene, OW_TUMORS, others);
}

static bool has_cancer(const OwScene *scene, const OwQuery *query, OwSeed seed)
{
    const OwSparse *cancers = ow_scene_links(scene, OW_GENE, OW_CANCER);
    /* A project's walk crosses its own links only. */
    if (!cancers || (query->kind != OW_FROM_CANCER && ow_dataset_project(scene->data)))
        return false;
    return seed.layer == OW_GENE && ow_sparse_degree(cancers, seed.node) > 0;
}

static bool plan_seeds(Trials *trials, const OwRun *run, const OwProtocol *protocol, GError **error)
{
    const OwQuery *all = &protocol->seeds;
    trials->scene = scene_without_source(run, all, error);
    if (!trials->scene)
        return false;
    for (const OwSeed *seed = all->seeds; seed < all->seeds + all->seed_count; seed++)
        mark_known(trials, protocol->task, seed->layer, seed->node);
    g_autoptr(GArray) heaviest =
        ow_heaviest_seeds(all, protocol->estimate ? ESTIMATE_SEEDS : OW_MOST_HELD_SEEDS);
    g_autofree bool *left_out = g_new0(bool, all->seed_count + 1);
    for (unsigned i = 0; i < heaviest->len; i++) {
        uint32_t index = g_array_index(heaviest, uint32_t, i);
        OwSeed held = all->seeds[index];
        if (protocol->only && !protocol->only[index])
            continue;
        if (trials->negatives[held.layer].count == 0)
            return ow_fail(error, "every %s is a seed, so there is none to rank a held-out seed against",
                           ow_layer(run->scene->data, held.layer)->name);
        left_out[index] = true;
        OwQuery query = ow_query_without_seeds(all, left_out);
        left_out[index] = false;
        if (run->model->tasks[OW_CANCERS] && has_cancer(run->scene, all, held)) {
            query.hold = protocol->hold;
            query.held_gene = held.node;
        }
        add_case(trials, query, held);
    }
    return true;
}

static void rank_case(size_t index, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Trials *trials = context;
    OwCase *held = &g_array_index(trials->cases, OwCase, index);
    const Negatives *negatives = &trials->negatives[held->layer];
    const float *values = scores->values[held->layer];
    float own = values[held->node];
    uint32_t above = 0;
    uint32_t not_below = 0;
    for (uint32_t node = 0; node < negatives->nodes; node++) {
        above += negatives->flags[node] & (values[node] > own);
        not_below += negatives->flags[node] & (values[node] >= own);
    }
    held->above = above;
    held->not_below = not_below;
    double all = 2.0 * negatives->count;
    held->share = (all - above - not_below) / all;
}

/* For precision, every case's list is cut at the same rank. */
static void draw_curves(const Trials *trials, OwCurves *curves)
{
    const OwCase *cases = (const OwCase *)trials->cases->data;
    size_t count = trials->cases->len;
    g_autofree uint32_t *wrong = g_new(uint32_t, count + 1);
    OwRoc roc = {0};
    for (size_t i = 0; i < count; i++) {
        double negatives = trials->negatives[cases[i].layer].count;
        ow_roc_add(&roc, cases[i].above / negatives, cases[i].not_below / negatives, cases[i].weight);
        wrong[i] = cases[i].not_below;
    }
    ow_roc_finish(&roc, curves->roc);

    g_autofree uint32_t *order = ow_sequence(count);
    ow_sort_keys(wrong, order, count);
    unsigned next_point = 0;
    double found = 0;
    for (size_t i = 0; i < count; i++) {
        found += cases[order[i]].weight;
        double recall = i + 1 == count ? 1 : found / roc.weight;
        if (i + 1 == count || wrong[i + 1] != wrong[i])
            ow_precision_add(curves->precision, &next_point, recall, recall / (recall + wrong[i]));
    }
}

static bool score_trials(Trials *trials, const OwRun *run, const OwProtocol *protocol, GError **error)
{
    OwRun blind = {trials->scene, run->model, run->params, run->job};
    OwQuery *queries = (OwQuery *)trials->queries->data;
    if (protocol->weigh && !protocol->weigh(run, false, queries, trials->queries->len, error))
        return false;
    if (!run->model->diffusion)
        return run->model->score(&blind, queries, trials->queries->len, rank_case, trials, error);
    /* With a key, so that a slider only has to combine the cached powers anew. */
    OwCacheKey key = ow_cache_key("powers of trials");
    ow_key_add_protocol(&key, protocol, run->scene);
    return ow_linear_score_batch(
        &blind, &(OwLinearBatch){&run->params, 1, queries, trials->queries->len, .key = &key}, rank_case,
        trials, error);
}

static int compare_subjects(const void *first, const void *second)
{
    const OwCase *a = first;
    const OwCase *b = second;
    return (a->subject > b->subject) - (a->subject < b->subject);
}

bool ow_leave_one_out(const OwRun *run, const OwProtocol *protocol, OwEvaluation *result, GError **error)
{
    unsigned layers = run->scene->data->layers->len;
    g_auto(Trials) trials = {NULL, ow_queries_new(), result->cases, layers, g_new0(Negatives, layers)};
    if (!(ow_holds_seeds(protocol) ? plan_seeds : plan_links)(&trials, run, protocol, error))
        return false;
    bool is_circular = ow_evidence_chose_seeds(protocol);
    result->without_evidence = is_circular && protocol->weigh && run->params.value[OW_EVIDENCE] > 0;
    OwRun tested = is_circular ? ow_run_without_evidence(run) : *run;
    if (!score_trials(&trials, &tested, protocol, error))
        return false;
    /* The sort is stable, so genes and seeds stay in their order. */
    g_array_sort(result->cases, compare_subjects);
    result->metrics = ow_case_metrics((const OwCase *)result->cases->data, result->cases->len);
    draw_curves(&trials, &result->curves);
    return true;
}
