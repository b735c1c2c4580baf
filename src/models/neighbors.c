#include "models/neighbors.h"

/* The companions of so many genes take 512 MB. */
enum { MOST_GENES = 1 << 16 };

/* Genes are numbered by their place among the cohort's. */
typedef struct {
    size_t words;   /* in a row */
    uint32_t *bits; /* a row per gene; the matrix is symmetric */
    float *sizes;
} Companions;

static void clear_companions(void *data)
{
    Companions *companions = data;
    g_free(companions->bits);
    g_free(companions->sizes);
}

static void companions_unref(Companions *companions)
{
    g_atomic_rc_box_release_full(companions, clear_companions);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Companions, companions_unref)

typedef struct {
    const OwScene *scene;
    Companions *companions;
    uint32_t *row_of; /* per sample; OW_NONE if setting its few bits one by one is quicker */
    uint32_t *sample_bits;
} Gathering;

static void set_bits_of_sample(const OwScene *scene, uint32_t sample, uint32_t *bits)
{
    const OwSparse *cohort = scene->links[OW_TUMORS];
    const uint32_t *place = ow_scene_candidates(scene)->place;
    for (uint32_t entry = cohort->start[sample], end = cohort->start[sample + 1]; entry < end; entry++)
        bits[place[cohort->column[entry]] / OW_WORD_BITS] |= 1U
                                                             << place[cohort->column[entry]] % OW_WORD_BITS;
}

static void gather_gene(size_t place, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Gathering *gathering = context;
    const OwSparse *samples = ow_scene_links(gathering->scene, OW_GENE, OW_SAMPLE);
    uint32_t gene = ow_scene_candidates(gathering->scene)->nodes[place];
    size_t words = gathering->companions->words;
    uint32_t *bits = gathering->companions->bits + place * words;
    for (uint32_t entry = samples->start[gene]; entry < samples->start[gene + 1]; entry++) {
        uint32_t row = gathering->row_of[samples->column[entry]];
        if (row == OW_NONE)
            set_bits_of_sample(gathering->scene, samples->column[entry], bits);
        for (size_t word = 0; row != OW_NONE && word < words; word++)
            bits[word] |= gathering->sample_bits[row * words + word];
    }
    unsigned size = 0;
    for (size_t word = 0; word < words; word++)
        size += (unsigned)__builtin_popcount(bits[word]);
    gathering->companions->sizes[place] = (float)size;
}

static bool gather(const OwRun *run, Companions *companions, GError **error)
{
    const OwSparse *cohort = run->scene->links[OW_TUMORS];
    g_autofree uint32_t *row_of = g_new(uint32_t, cohort->rows);
    uint32_t rows = 0;
    for (uint32_t sample = 0; sample < cohort->rows; sample++)
        row_of[sample] = ow_sparse_degree(cohort, sample) > companions->words / 8 ? rows++ : OW_NONE;
    g_autofree uint32_t *sample_bits = g_new0(uint32_t, rows * companions->words + 1);
    for (uint32_t sample = 0; sample < cohort->rows; sample++)
        if (row_of[sample] != OW_NONE)
            set_bits_of_sample(run->scene, sample, sample_bits + row_of[sample] * companions->words);
    Gathering gathering = {run->scene, companions, row_of, sample_bits};
    return ow_parallel_for(ow_scene_candidates(run->scene)->count, gather_gene, &gathering, NULL, run->job,
                           error);
}

static Companions *companions_of(const OwRun *run, GError **error)
{
    if (!ow_task_ready(run->scene, OW_TUMORS, error))
        return NULL;
    g_autoptr(Companions) companions = ow_scene_cache_get(run->scene, OW_FROM_SCENE, "companions");
    if (companions)
        return g_steal_pointer(&companions);
    size_t genes = ow_scene_candidates(run->scene)->count;
    if (genes > MOST_GENES)
        return ow_fail_null(error, "the cohort's %zu genes are past the limit of %d for %s", genes,
                            MOST_GENES, run->model->name);
    size_t words = (genes + OW_STRIP - 1) / OW_STRIP * OW_STRIP_WORDS;
    companions = g_atomic_rc_box_new(Companions);
    *companions = (Companions){words, g_new0(uint32_t, genes * words), g_new(float, genes)};
    if (!gather(run, companions, error))
        return NULL;
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, "companions", companions, (GDestroyNotify)companions_unref,
                       genes * words * sizeof(uint32_t));
    return g_steal_pointer(&companions);
}

static OwNeighborRule rule_of(const OwRun *run)
{
    return (OwNeighborRule)(run->model - ow_comparison_models);
}

/* A seed's companions, and what it adds to each of them. No bits if it adds nothing. */
static OwBitRow row_of_seed(const OwRun *run, const Companions *companions, const OwSeed *seed)
{
    uint32_t samples = ow_sparse_degree(ow_scene_links(run->scene, OW_GENE, OW_SAMPLE), seed->node);
    if (samples < (rule_of(run) == OW_ADAMIC ? 2 : 1))
        return (OwBitRow){0};
    double divisor = rule_of(run) == OW_ADAMIC ? log(samples) : rule_of(run) == OW_RESOURCE ? samples : 1;
    return (OwBitRow){companions->bits +
                          ow_scene_candidates(run->scene)->place[seed->node] * companions->words,
                      (float)(seed->weight / divisor)};
}

/* Scores each of the cohort's genes, by place. */
static OwLanes *score_places(const OwRun *run, const Companions *companions, const OwQuery *query)
{
    OwNeighborRule rule = rule_of(run);
    g_autofree OwBitRow *rows = g_new(OwBitRow, query->seed_count + 1);
    size_t row_count = 0;
    float seeds = 0;
    for (uint32_t i = 0; i < query->seed_count; i++) {
        seeds += query->seeds[i].weight;
        rows[row_count] = row_of_seed(run, companions, &query->seeds[i]);
        row_count += rows[row_count].bits && rule != OW_ATTACHMENT;
    }
    OwLanes *sums = ow_lanes_unset(companions->words * OW_WORD_BITS / OW_LANES);
    OW_SIMD(ow_sum_bit_rows)(rows, row_count, companions->words, sums);
    float *scores = (float *)sums;
    const float *sizes = companions->sizes;
    uint32_t genes = ow_scene_candidates(run->scene)->count;
    for (uint32_t i = 0; rule == OW_JACCARD && i < genes; i++)
        scores[i] /= MAX(seeds - scores[i] + sizes[i], FLT_MIN);
    for (uint32_t i = 0; rule == OW_ATTACHMENT && i < genes; i++)
        scores[i] = seeds * sizes[i];
    return sums;
}

typedef struct {
    const OwRun *run;
    const Companions *companions;
    const OwQuery *queries;
    OwScoreSink sink;
    void *context;
} Scoring;

static void score_query(size_t index, unsigned worker, void *context)
{
    const Scoring *scoring = context;
    const OwScene *scene = scoring->run->scene;
    const OwMembers *genes = ow_scene_candidates(scene);
    g_autoptr(OwLanes) scores = score_places(scoring->run, scoring->companions, &scoring->queries[index]);
    g_autofree float *values = g_new0(float, ow_layer(scene->data, OW_GENE)->count);
    for (uint32_t i = 0; i < genes->count; i++)
        values[genes->nodes[i]] = ((const float *)scores)[i];
    ow_give_gene_scores(scene, values, 1, index, worker, scoring->sink, scoring->context);
}

bool ow_neighbors_score(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                        void *context, GError **error)
{
    g_autoptr(Companions) companions = companions_of(run, error);
    Scoring scoring = {run, companions, queries, sink, context};
    return companions && ow_parallel_for(count, score_query, &scoring, "scoring", run->job, error);
}

static double part_of_seed(const OwRun *run, const Companions *companions, const OwSeed *seed, uint32_t place)
{
    if (rule_of(run) == OW_ATTACHMENT)
        return seed->weight;
    OwBitRow row = row_of_seed(run, companions, seed);
    return row.bits && (row.bits[place / OW_WORD_BITS] >> place % OW_WORD_BITS & 1) ? row.weight : 0;
}

bool ow_neighbors_explain(const OwRun *run, const OwQuery *query, G_GNUC_UNUSED unsigned layer, uint32_t node,
                          GArray *shares, GError **error)
{
    g_autoptr(Companions) companions = companions_of(run, error);
    uint32_t place = ow_scene_candidates(run->scene)->place[node];
    if (!companions || place == OW_NONE)
        return companions != NULL;
    g_autoptr(OwLanes) scores = score_places(run, companions, query);
    double total = 0;
    for (uint32_t i = 0; i < query->seed_count; i++)
        total += part_of_seed(run, companions, &query->seeds[i], place);
    for (uint32_t i = 0; total > 0 && i < query->seed_count; i++) {
        double part = part_of_seed(run, companions, &query->seeds[i], place) / total;
        OwShare share = {OW_GENE, query->seeds[i].node, NULL, part * ((const float *)scores)[place]};
        if (share.amount > 0)
            g_array_append_val(shares, share);
    }
    return true;
}
