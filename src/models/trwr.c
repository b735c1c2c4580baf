/* The two-round walk, and the one-round walks that its paper compares it with. */
#include "models/adjustments.h"
#include "models/rounds.h"

enum { ALPHA, GAMMA, DELTA, SIGMA, ETA };
/* Both rounds of a batch are held in memory at once. */
enum { BATCH_BYTES = 96 << 20 };

typedef struct {
    OwRounds rounds;
    double first_weight;
    OwLayerWalk *walk;
    OwVisits *first, *second; /* of the present batch; NULL where not needed */
    const OwQuery *queries;
    size_t start;
    OwScoreSink sink;
    void *context;
    float *mixed[OW_MAX_THREADS];
} Walks;

static void clear_batch(Walks *walks)
{
    g_clear_pointer(&walks->first, ow_visits_unref);
    g_clear_pointer(&walks->second, ow_visits_unref);
}

static void clear_walks(Walks *walks)
{
    clear_batch(walks);
    ow_rounds_clear(&walks->rounds);
    g_clear_pointer(&walks->walk, ow_layer_walk_unref);
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++)
        g_free(walks->mixed[worker]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walks, clear_walks)

static bool begin(Walks *walks, const OwRun *run, const OwQuery *queries, size_t count, GError **error)
{
    bool two_rounds = run->model->walk->has_two_rounds;
    if (!ow_networks_ready(run, error) || (two_rounds && !ow_task_ready(run->scene, OW_CANCERS, error)))
        return false;
    const double *value = run->params.value;
    walks->walk = ow_layer_walk(run->scene, run->model->walk);
    walks->first_weight = two_rounds ? value[ALPHA] : 0;
    walks->rounds = (OwRounds){.run = run,
                               .walk = walks->walk,
                               .restart = value[GAMMA],
                               .jump = value[DELTA],
                               .damping_degree = ow_damping_degree(run),
                               .kept = two_rounds ? value[SIGMA] : 1};
    for (unsigned layer = 0; layer < OW_WALK_LAYERS; layer++)
        walks->rounds.eta[layer] = two_rounds ? value[ETA + layer] : 1;
    bool seeded = !two_rounds || count == 0;
    for (size_t i = 0; i < count && !seeded; i++)
        seeded = ow_round_has_seeds(&walks->rounds, &queries[i]);
    return seeded || ow_fail(error, "eta is 0 on every layer that has a seed; raise one of them");
}

static bool walk_batch(Walks *walks, const OwQuery *queries, size_t count, GError **error)
{
    clear_batch(walks);
    if (walks->first_weight > 0 || walks->rounds.kept < 1) {
        walks->first = ow_round_one(&walks->rounds, queries, count, error);
        if (!walks->first)
            return false;
    }
    if (walks->first_weight < 1)
        walks->second = ow_round_two(&walks->rounds, queries, count, walks->first, error);
    return walks->first_weight == 1 || walks->second;
}

static void give_visits(const Walks *walks, size_t index, const float *visits, unsigned worker)
{
    const float **layers = g_newa0(const float *, walks->rounds.run->scene->data->layers->len);
    for (unsigned layer = 0; layer < OW_WALK_LAYERS; layer++)
        layers[layer] = ow_is_walked(walks->walk, layer) ? visits + walks->walk->offset[layer] : NULL;
    walks->sink(index, &(OwScores){layers, 1}, worker, walks->context);
}

static void give_scores(size_t index, unsigned worker, void *context)
{
    Walks *walks = context;
    uint32_t nodes = walks->walk->graph->nodes;
    if (!walks->mixed[worker])
        walks->mixed[worker] = g_new(float, nodes);
    float *mixed = walks->mixed[worker];
    /* A round that was not walked weighs 0. */
    const float *first = (walks->first ? walks->first : walks->second)->rows[index];
    const float *second = (walks->second ? walks->second : walks->first)->rows[index];
    float first_weight = (float)walks->first_weight;
    float second_weight = (float)(1 - walks->first_weight);
    for (uint32_t node = 0; node < nodes; node++)
        mixed[node] = first_weight * first[node] + second_weight * second[node];
    ow_apply_evidence(walks->rounds.run, &walks->queries[walks->start + index], mixed);
    give_visits(walks, walks->start + index, mixed, worker);
}

static bool score_walks(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                        void *context, GError **error)
{
    g_auto(Walks) walks = {.queries = queries, .sink = sink, .context = context};
    if (!begin(&walks, run, queries, count, error))
        return false;
    size_t batch =
        OW_LANES * MAX(ow_threads(), BATCH_BYTES / (2 * sizeof(OwLanes) * (walks.walk->graph->nodes + 1)));
    for (; walks.start < count; walks.start += batch) {
        size_t size = MIN(batch, count - walks.start);
        if (!walk_batch(&walks, queries + walks.start, size, error) ||
            !ow_parallel_for(size, give_scores, &walks, NULL, run->job, error))
            return false;
    }
    return true;
}

static void explain_round(Walks *walks, const OwQuery *query, bool second, uint32_t target, GArray *shares)
{
    double weight = second ? 1 - walks->first_weight : walks->first_weight;
    const OwVisits *visits = second ? walks->second : walks->first;
    double score = visits ? weight * visits->rows[0][target] : 0;
    if (score == 0)
        return;
    const char *label = second ? "round two" : "round one";
    g_autofree double *traced = ow_round_trace(&walks->rounds, query, second, walks->first, target);
    const uint32_t *offset = walks->walk->offset;
    for (unsigned layer = 0; layer < OW_WALK_LAYERS; layer++) {
        for (uint32_t node = offset[layer]; node < offset[layer + 1]; node++) {
            OwShare share = {layer, node - offset[layer],
                             walks->rounds.run->model->walk->has_two_rounds ? label : NULL,
                             score * traced[node]};
            if (share.amount > 0)
                g_array_append_val(shares, share);
        }
    }
}

static bool explain_walks(const OwRun *run, const OwQuery *query, unsigned layer, uint32_t node,
                          GArray *shares, GError **error)
{
    g_auto(Walks) walks = {0};
    if (!begin(&walks, run, query, 1, error) || !walk_batch(&walks, query, 1, error))
        return false;
    explain_round(&walks, query, false, walks.walk->offset[layer] + node, shares);
    explain_round(&walks, query, true, walks.walk->offset[layer] + node, shares);
    return ow_job_check(run->job, error);
}

static void give_part(size_t seed, float *visits, unsigned worker, void *context)
{
    const Walks *walks = context;
    for (uint32_t node = 0; node < walks->walk->graph->nodes; node++)
        visits[node] *= (float)(1 - walks->first_weight);
    give_visits(walks, seed, visits, worker);
}

/* Round one is the same for all cancers, so it is no seed's part. */
static bool split_walks(const OwRun *run, const OwQuery *query, OwScoreSink sink, void *context,
                        GError **error)
{
    g_auto(Walks) walks = {.sink = sink, .context = context};
    return begin(&walks, run, query, 1, error) && walk_batch(&walks, query, 1, error) &&
           ow_round_split(&walks.rounds, query, walks.first, give_part, &walks, error);
}

#define SHARE(name_, greek_, meaning_, slot_, low_, standard_)                                               \
    .name = (name_), .greek = (greek_), .meaning = (meaning_), .slot = (slot_), .low = (low_), .high = 1,    \
    .standard = (standard_), .step = 0.05, .key = (name_)[0]

/* With the paper's alpha, round one, which is the same for all cancers, decides every ranking. With its eta,
 * the many miRNAs of a cancer outweigh its genes. docs/findings.md says how the defaults were chosen. */
static const OwParam trwr_params[] = {
    {SHARE("alpha", "α", "round-one weight", ALPHA, 0, 0.1), .paper = (const double[]){0.9}, .reuse = 2,
     .tuned = "0:1:0.1"},
    {SHARE("gamma", "γ", "restart", GAMMA, 0.01, 0.6), .tuned = "0.2:0.8:0.2"},
    {SHARE("delta", "δ", "layer jump", DELTA, 0, 0.5)},
    {SHARE("sigma", "σ", "genes kept", SIGMA, 0, 0.6), .reuse = 1, .tuned = "0.3:0.9:0.3"},
    {.name = "eta",
     .greek = "η",
     .meaning = "starts at genes, miRNAs, lncRNAs, cancers",
     .slot = ETA,
     .width = OW_WALK_LAYERS,
     .high = 1,
     .standard_list = (const double[]){0.6, 0.1, 0.05, 0.25},
     .paper = (const double[]){0.25, 0.25, 0.25, 0.25}},
    {OW_DAMPING_PARAM(3)},
    /* The tumors that are loaded need not be of the cancer that is picked. */
    {OW_EVIDENCE_PARAM(0)},
    {0},
};

static const OwParam one_layer_params[] = {
    {SHARE("gamma", "γ", "restart", GAMMA, 0.01, 0.7), .tuned = "0.1:0.9:0.2"}, {0}};

static const OwParam two_layer_params[] = {
    {SHARE("gamma", "γ", "restart", GAMMA, 0.01, 0.7), .tuned = "0.1:0.9:0.2"},
    {SHARE("delta", "δ", "layer jump", DELTA, 0, 0.5), .tuned = "0.1:0.9:0.2"},
    {0},
};

#define WALK                                                                                                 \
    .tasks = {[OW_CANCERS] = true}, .score = score_walks, .explain = explain_walks, .split = split_walks

const OwModel ow_trwr_models[] = {
    {.name = "trwr",
     .summary = "two-round random walk over genes, miRNAs, lncRNAs and cancers (Zhang, Lei and Bian 2019)",
     .method = "a two-round random walk with restart on a multilayer network",
     .citation = "Zhang W, Lei X, Bian C. Identifying Cancer genes by combining two-rounds RWR based on "
                 "multiple biological data. BMC Bioinformatics, 2019.",
     .takes = OW_FROM_CANCER,
     .params = trwr_params,
     .walk = &(const OwWalkDesign){{true, true, true, true}, .uses_complexes = true, .has_two_rounds = true},
     WALK},
    {.name = "rwr",
     .summary = "random walk with restart on the merged gene networks",
     .method = "a random walk with restart",
     .citation = "Köhler S, Bauer S, Horn D, Robinson PN. Walking the interactome for prioritization of "
                 "candidate disease genes. Am J Hum Genet 82:949–958, 2008.",
     .takes = OW_FROM_CANCER | OW_FROM_LIST,
     .params = one_layer_params,
     .walk = &(const OwWalkDesign){{[OW_GENE] = true}, .merges_networks = true},
     .needs_edges = true,
     WALK},
    {.name = "rwrh",
     .summary = "random walk on the merged gene networks and the cancers",
     .takes = OW_FROM_CANCER | OW_FROM_LIST,
     .params = two_layer_params,
     .walk = &(const OwWalkDesign){{[OW_GENE] = true, [OW_CANCER] = true}, .merges_networks = true},
     WALK},
    {.name = "rwrm",
     .summary = "random walk on the mean of the gene networks, and the cancers",
     .takes = OW_FROM_CANCER | OW_FROM_LIST,
     .params = two_layer_params,
     .walk = &(const OwWalkDesign){.layers = {[OW_GENE] = true, [OW_CANCER] = true}},
     WALK},
    {0},
};
