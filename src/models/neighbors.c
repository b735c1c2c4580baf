#include "models/neighbors.h"

#include <string.h>

#include "base/memory.h"
#include "models/bit_rows.h"
#include "models/patients.h"

/* The companions of so many genes take 512 MB. */
enum { MOST_GENES = 1 << 16 };

/* Genes are numbered by their place among the cohort's. */
typedef struct {
    OwPatients *patients;
    const OwMembers *genes;
    OwSparse *carriers; /* genes by patients */
    size_t strips;      /* in a row of bits */
    OwBitStrip *rows; /* one for each gene, with its companions; then one for each heavily altered patient */
    uint32_t *row_of; /* per patient; OW_NONE if setting its few bits one by one is quicker */
    float *sizes;     /* each gene's number of companions */
} Companions;

static void clear_companions(void *data)
{
    Companions *companions = data;
    ow_unref(companions->patients);
    ow_unref(companions->carriers);
    g_aligned_free(companions->rows);
    g_free(companions->row_of);
    g_free(companions->sizes);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Companions, ow_unref)

static OwBitStrip *row_at(const Companions *companions, size_t row)
{
    return companions->rows + row * companions->strips;
}

static OwLanes *rows_new(const Companions *companions, size_t rows)
{
    return ow_lanes_unset(rows * companions->strips * sizeof(OwBitStrip) / sizeof(OwLanes) + 1);
}

static void set_bits_of_patient(const Companions *companions, uint32_t patient, OwBitStrip *bits)
{
    const OwSparse *links = companions->patients->genes;
    const uint32_t *place = companions->genes->place;
    for (uint32_t entry = links->start[patient], end = links->start[patient + 1]; entry < end; entry++)
        ow_set_bit(bits, place[links->column[entry]]);
}

/* The genes of all carriers but one patient, who may be OW_NONE. Returns how many. */
static float find_companions(const Companions *companions, uint32_t gene, uint32_t left_out, OwBitStrip *bits)
{
    const OwSparse *carriers = companions->carriers;
    void (*unite)(OwBitStrip *, const OwBitStrip *, size_t) = OW_SIMD(ow_unite_bit_rows);
    memset(bits, 0, companions->strips * sizeof *bits);
    for (uint32_t entry = carriers->start[gene]; entry < carriers->start[gene + 1]; entry++) {
        uint32_t patient = carriers->column[entry];
        if (patient == left_out)
            continue;
        if (companions->row_of[patient] == OW_NONE)
            set_bits_of_patient(companions, patient, bits);
        else
            unite(bits, row_at(companions, companions->row_of[patient]), companions->strips);
    }
    return (float)OW_SIMD(ow_count_bits)(bits, companions->strips);
}

static void fill_row(size_t place, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Companions *companions = context;
    companions->sizes[place] =
        find_companions(companions, companions->genes->nodes[place], OW_NONE, row_at(companions, place));
}

static Companions *companions_of(const OwRun *run, GError **error)
{
    if (!ow_task_ready(run->scene, OW_TUMORS, error))
        return NULL;
    OwCacheKey key = ow_cache_key("companions");
    g_autoptr(Companions) companions = ow_scene_cache_get(run->scene, OW_FROM_SCENE, key);
    if (companions)
        return g_steal_pointer(&companions);
    const OwMembers *genes = ow_scene_candidates(run->scene);
    if (genes->count > MOST_GENES)
        return ow_fail_null(error, "the cohort's %u genes are past the limit of %d for %s", genes->count,
                            MOST_GENES, run->model->name);
    OwPatients *patients = ow_scene_patients(run->scene);
    const OwSparse *links = patients->genes;
    companions = ow_refcounted_new(sizeof(Companions), clear_companions);
    *companions = (Companions){patients,
                               genes,
                               ow_sparse_transpose(links),
                               (genes->count + OW_STRIP - 1) / OW_STRIP,
                               .row_of = g_new(uint32_t, links->rows),
                               .sizes = g_new(float, genes->count)};
    uint32_t rows = genes->count;
    for (uint32_t patient = 0; patient < links->rows; patient++)
        companions->row_of[patient] =
            ow_sparse_degree(links, patient) > companions->strips / 2 ? rows++ : OW_NONE;
    size_t bytes = rows * companions->strips * sizeof(OwBitStrip);
    if (!ow_memory_check(bytes, run->model->name, error))
        return NULL;
    companions->rows = (OwBitStrip *)rows_new(companions, rows);
    memset(row_at(companions, genes->count), 0,
           (rows - genes->count) * companions->strips * sizeof(OwBitStrip));
    for (uint32_t patient = 0; patient < links->rows; patient++)
        if (companions->row_of[patient] != OW_NONE)
            set_bits_of_patient(companions, patient, row_at(companions, companions->row_of[patient]));
    if (!ow_parallel_for(genes->count, fill_row, companions, NULL, run->job, error))
        return NULL;
    ow_scene_cache_put(run->scene, OW_FROM_SCENE, key, companions, bytes);
    return g_steal_pointer(&companions);
}

/* A query's seeds. Their weights are whole numbers of `unit`, so that equal sums tie in any order. */
typedef struct {
    OwNeighborRule rule;
    float total; /* of the seeds' own weights */
    float unit;
    uint32_t count; /* of the seeds that add something to their companions */
    uint32_t *genes;
    OwBitRow *rows;
} Seeds;

static void clear_seeds(Seeds *seeds)
{
    g_free(seeds->genes);
    g_free(seeds->rows);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Seeds, clear_seeds)

static double weight_of(OwNeighborRule rule, const Companions *companions, const OwSeed *seed)
{
    uint32_t carriers = companions->patients->carriers[seed->node];
    if (carriers == 0 || rule == OW_ATTACHMENT)
        return 0;
    if (rule == OW_ADAMIC)
        return carriers > 1 ? seed->weight / log(carriers) : 0;
    return rule == OW_RESOURCE ? (double)seed->weight / carriers : seed->weight;
}

static Seeds seeds_of(const OwRun *run, const Companions *companions, const OwQuery *query)
{
    Seeds seeds = {run->model->neighbor_rule, .genes = g_new(uint32_t, query->seed_count + 1),
                   .rows = g_new(OwBitRow, query->seed_count + 1)};
    g_autofree double *weights = g_new(double, query->seed_count + 1);
    double largest = 1e-30;
    bool are_ones = true;
    for (uint32_t i = 0; i < query->seed_count; i++) {
        seeds.total += query->seeds[i].weight;
        weights[i] = weight_of(seeds.rule, companions, &query->seeds[i]);
        largest = MAX(largest, weights[i]);
        are_ones = are_ones && (weights[i] == 0 || weights[i] == 1);
    }
    seeds.unit = are_ones ? 1 : ldexpf(1, ilogb(largest) + 1 - OW_WEIGHT_BITS);
    for (uint32_t i = 0; i < query->seed_count; i++) {
        if (weights[i] == 0)
            continue;
        uint32_t units = (uint32_t)CLAMP(weights[i] / seeds.unit + 0.5, 1, (1 << OW_WEIGHT_BITS) - 1);
        seeds.genes[seeds.count] = query->seeds[i].node;
        seeds.rows[seeds.count++] =
            (OwBitRow){row_at(companions, companions->genes->place[query->seeds[i].node]), units};
    }
    return seeds;
}

/* Turns the sums over the common neighbours of some genes into their scores. */
static void finish_scores(const Seeds *seeds, const float *sizes, size_t count, float *sums)
{
    float total = seeds->total;
    if (seeds->rule == OW_JACCARD)
        for (size_t i = 0; i < count; i++)
            sums[i] /= MAX(total - sums[i] + sizes[i], FLT_MIN);
    if (seeds->rule == OW_ATTACHMENT)
        for (size_t i = 0; i < count; i++)
            sums[i] = total * sizes[i];
}

/* One gene's score, without a patient (optional). `bits` is set to its companions. */
static float score_gene(const Companions *companions, const Seeds *seeds, uint32_t gene, uint32_t left_out,
                        OwBitStrip *bits)
{
    float size = find_companions(companions, gene, left_out, bits);
    uint64_t units = 0;
    for (uint32_t i = 0; i < seeds->count; i++)
        if (ow_has_bit(bits, companions->genes->place[seeds->genes[i]]))
            units += seeds->rows[i].weight;
    float score = seeds->unit * (float)units;
    finish_scores(seeds, &size, 1, &score);
    return score;
}

static void score_query(const OwRun *run, const OwQuery *query, const void *data, float *values)
{
    const Companions *companions = data;
    const OwMembers genes = *companions->genes;
    g_auto(Seeds) seeds = seeds_of(run, companions, query);
    g_autoptr(OwLanes) storage = ow_lanes_unset(companions->strips * OW_STRIP / OW_LANES);
    float *scores = (float *)storage;
    OW_SIMD(ow_sum_bit_rows)(seeds.rows, seeds.count, companions->strips, seeds.unit, scores);
    finish_scores(&seeds, companions->sizes, genes.count, scores);
#pragma GCC unroll 8
    for (uint32_t i = 0; i < genes.count; i++)
        values[genes.nodes[i]] = scores[i];
    uint32_t count = 0;
    const uint32_t *siblings = ow_sibling_genes(companions->patients, query, &count);
    for (uint32_t i = 0; i < count; i++)
        values[siblings[i]] =
            score_gene(companions, &seeds, siblings[i], companions->patients->of_sample[query->subject],
                       (OwBitStrip *)storage);
}

bool ow_neighbors_score(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                        void *context, GError **error)
{
    g_autoptr(Companions) companions = companions_of(run, error);
    return companions && ow_score_each(run, queries, count, score_query, companions, sink, context, error);
}

bool ow_neighbors_explain(const OwRun *run, const OwQuery *query, G_GNUC_UNUSED unsigned layer, uint32_t node,
                          GArray *shares, GError **error)
{
    g_autoptr(Companions) companions = companions_of(run, error);
    if (!companions)
        return false;
    const OwPatients *patients = companions->patients;
    bool of_sibling = query->kind == OW_FROM_SAMPLE &&
                      ow_sparse_find(patients->sibling_genes, query->subject, node) != OW_NONE;
    uint32_t left_out = of_sibling ? patients->of_sample[query->subject] : OW_NONE;
    g_auto(Seeds) seeds = seeds_of(run, companions, query);
    g_autoptr(OwLanes) bits = rows_new(companions, 1);
    double score = score_gene(companions, &seeds, node, left_out, (OwBitStrip *)bits);
    unsigned first = shares->len;
    double total = 0;
    for (const OwSeed *seed = query->seeds; seed < query->seeds + query->seed_count; seed++) {
        OwShare share = {OW_GENE, seed->node, NULL, weight_of(seeds.rule, companions, seed)};
        if (seeds.rule == OW_ATTACHMENT)
            share.amount = seed->weight;
        else if (share.amount > 0 && !ow_has_bit((OwBitStrip *)bits, companions->genes->place[seed->node]))
            continue;
        total += share.amount;
        if (share.amount > 0 && score > 0)
            g_array_append_val(shares, share);
    }
    for (unsigned i = first; i < shares->len; i++)
        g_array_index(shares, OwShare, i).amount *= score / total;
    return true;
}
