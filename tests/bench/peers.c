/* Times the kernel against GraphBLAS, and walks against igraph, on the merged networks of the given files.
 * Prints a line per measurement: its name and the best time in seconds, or another figure. */
#include <GraphBLAS.h>
#include <igraph.h>
#include <stdio.h>

#include "base/random.h"
#include "models/linear.h"
#include "shell/workspace.h"

enum { BLOCKS = 8, WALKS = 256, REPEATS = 9 };
static const char *const isa_names[OW_ISA_COUNT] = {"baseline", "avx2", "avx512"};
static const double RESTART = 0.15;

typedef struct {
    const OwState *state;
    OwSparse *matrix; /* weighted, so that an edge is a multiply-add for both */
    OwLanes *x[BLOCKS], *y[BLOCKS];
    GrB_Matrix peer_matrix, peer_x, peer_y;
    unsigned peer_lanes;
    igraph_t graph;
    igraph_vector_t weights, ranks;
    const OwPackedNetwork *network;
    size_t walks;
    double distance;
} Bench;

static double best_time(void (*work)(Bench *), Bench *bench, unsigned repeats)
{
    double best = INFINITY;
    for (unsigned i = 0; i < repeats; i++) {
        int64_t began = g_get_monotonic_time();
        work(bench);
        best = MIN(best, (double)(g_get_monotonic_time() - began) / G_USEC_PER_SEC);
    }
    return best;
}

static void multiply_block(size_t block, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Bench *bench = context;
    ow_multiply(bench->matrix, bench->x[block], bench->y[block]);
}

static void multiply(Bench *bench)
{
    ow_parallel_for(BLOCKS, multiply_block, bench, NULL, NULL, NULL);
}

/* Accumulating into a result that is already full is its fast path, six times as fast as a fresh result. */
static void multiply_with_graphblas(Bench *bench)
{
    for (unsigned lanes = 0; lanes < BLOCKS * OW_LANES; lanes += bench->peer_lanes) {
        GrB_mxm(bench->peer_y, NULL, GrB_PLUS_FP32, GrB_PLUS_TIMES_SEMIRING_FP32, bench->peer_matrix,
                bench->peer_x, NULL);
        GrB_Matrix_wait(bench->peer_y, GrB_MATERIALIZE);
    }
}

static void prepare_product(Bench *bench)
{
    const OwSparse *packed = bench->network->matrix;
    OwSparse *matrix = bench->matrix =
        ow_sparse_new(packed->rows, packed->rows, ow_sparse_entries(packed), true);
    GrB_Matrix_new(&bench->peer_matrix, GrB_FP32, matrix->rows, matrix->rows);
    OwRandom random = ow_random_stream(1, 0);
    for (uint32_t row = 0; row < matrix->rows; row++) {
        matrix->start[row + 1] = packed->start[row + 1];
        for (uint32_t entry = packed->start[row]; entry < packed->start[row + 1]; entry++) {
            matrix->column[entry] = packed->column[entry];
            matrix->weight[entry] = (float)ow_random_real(&random);
            GrB_Matrix_setElement_FP32(bench->peer_matrix, matrix->weight[entry], row, matrix->column[entry]);
        }
    }
    GrB_Matrix_wait(bench->peer_matrix, GrB_MATERIALIZE);
    for (unsigned block = 0; block < BLOCKS; block++) {
        bench->x[block] = ow_lanes_new(matrix->rows);
        bench->y[block] = ow_lanes_new(matrix->rows);
        for (uint32_t row = 0; row < matrix->rows; row++)
            ow_lanes_fill(&bench->x[block][row], (float)ow_random_real(&random));
    }
}

static GrB_Matrix full_matrix(uint32_t rows, unsigned lanes, bool by_column)
{
    size_t count = (size_t)rows * lanes;
    float *values = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(i % 97);
    GrB_Matrix matrix = NULL;
    GrB_Matrix_new(&matrix, GrB_FP32, rows, lanes);
    if (by_column)
        GxB_Matrix_pack_FullC(matrix, (void **)&values, count * sizeof *values, false, NULL);
    else
        GxB_Matrix_pack_FullR(matrix, (void **)&values, count * sizeof *values, false, NULL);
    return matrix;
}

/* GraphBLAS gets the width and the layout of blocks that suit it best, and the nodes in our order. */
static double time_graphblas(Bench *bench)
{
    double best = INFINITY;
    for (unsigned by_column = 0; by_column <= 1; by_column++) {
        for (bench->peer_lanes = 4; bench->peer_lanes <= BLOCKS * OW_LANES; bench->peer_lanes *= 2) {
            bench->peer_x = full_matrix(bench->matrix->rows, bench->peer_lanes, by_column);
            bench->peer_y = full_matrix(bench->matrix->rows, bench->peer_lanes, by_column);
            double seconds = best_time(multiply_with_graphblas, bench, REPEATS);
            best = MIN(best, seconds);
            GrB_Matrix_free(&bench->peer_x);
            GrB_Matrix_free(&bench->peer_y);
        }
    }
    return best;
}

/* The limit that the caches set: one word from each line that the product reads, and no arithmetic. */
static void fetch_lines(Bench *bench)
{
    const uint32_t *column = bench->matrix->column;
    size_t entries = ow_sparse_entries(bench->matrix);
    for (unsigned block = 0; block < BLOCKS; block++) {
        const volatile OwLanes *x = bench->x[block];
#pragma GCC unroll 8
        for (size_t entry = 0; entry < entries; entry++)
            (void)x[column[entry]].lane[0];
    }
}

static void time_products(Bench *bench)
{
    prepare_product(bench);
    printf("edge_lanes\t%g\n", (double)ow_sparse_entries(bench->matrix) * BLOCKS * OW_LANES);
    OwIsa widest = ow_isa();
    for (unsigned threads = 1; threads <= 2; threads++) {
        ow_set_threads(threads);
        for (OwIsa isa = 0; isa < OW_ISA_COUNT && isa <= widest && ow_set_isa(isa); isa++)
            printf("kernel %s %u\t%g\n", isa_names[isa], threads, best_time(multiply, bench, 3 * REPEATS));
        GxB_Global_Option_set(GxB_GLOBAL_NTHREADS, (int)threads);
        printf("graphblas %u\t%g\n", threads, time_graphblas(bench));
    }
    printf("lines\t%g\n", best_time(fetch_lines, bench, 3 * REPEATS));
    ow_set_threads(0);
}

static uint32_t seed_of(const Bench *bench, size_t walk)
{
    return (uint32_t)((walk * 7919 + 100) % bench->network->matrix->rows);
}

static void walk_with_igraph(Bench *bench)
{
    for (size_t walk = 0; walk < bench->walks; walk++) {
        igraph_vs_t seed = igraph_vss_1(seed_of(bench, walk));
        const igraph_vector_t *weights = bench->network->matrix->weight ? &bench->weights : NULL;
#if IGRAPH_VERSION_MAJOR >= 1
        igraph_personalized_pagerank_vs(&bench->graph, weights, &bench->ranks, NULL, seed, 1 - RESTART, false,
                                        igraph_vss_all(), IGRAPH_PAGERANK_ALGO_PRPACK, NULL);
#else
        igraph_personalized_pagerank_vs(&bench->graph, IGRAPH_PAGERANK_ALGO_PRPACK, &bench->ranks, NULL,
                                        igraph_vss_all(), false, 1 - RESTART, seed, weights, NULL);
#endif
    }
}

static void compare_last_walk(size_t walk, const OwScores *scores, G_GNUC_UNUSED unsigned worker,
                              void *context)
{
    Bench *bench = context;
    if (walk + 1 < bench->walks)
        return;
    bench->distance = 0;
    for (uint32_t slot = 0; slot < bench->network->matrix->rows; slot++)
        bench->distance +=
            fabs(scores->values[OW_GENE][bench->network->node_of[slot]] - VECTOR(bench->ranks)[slot]);
}

static void walk(Bench *bench)
{
    OwSeed seeds[WALKS];
    OwQuery queries[WALKS];
    for (size_t i = 0; i < bench->walks; i++) {
        seeds[i] = (OwSeed){OW_GENE, bench->network->node_of[seed_of(bench, i)], 1};
        queries[i] = (OwQuery){.kind = OW_FROM_LIST, .subject = OW_NONE, .seeds = &seeds[i], .seed_count = 1};
    }
    OwRun run = ow_state_run(bench->state, ow_model_find("pagerank", NULL), NULL);
    run.params.value[ow_param_find(run.model->params, "gamma")->slot] = RESTART;
    run.model->score(&run, queries, bench->walks, compare_last_walk, bench, NULL);
}

static void draw_with_igraph(Bench *bench)
{
#if IGRAPH_VERSION_MAJOR >= 1
    igraph_rewire(&bench->graph, 10 * igraph_ecount(&bench->graph), IGRAPH_SIMPLE_SW, NULL);
#else
    igraph_rewire(&bench->graph, 10 * igraph_ecount(&bench->graph), IGRAPH_REWIRING_SIMPLE);
#endif
    bench->walks = 1;
    walk_with_igraph(bench);
}

static void time_walks(Bench *bench)
{
    const OwSparse *matrix = bench->network->matrix;
    igraph_vector_int_t ends;
    igraph_vector_int_init(&ends, 0);
    igraph_vector_init(&bench->weights, 0);
    igraph_vector_init(&bench->ranks, 0);
    for (uint32_t row = 0; row < matrix->rows; row++) {
        for (uint32_t entry = matrix->start[row]; entry < matrix->start[row + 1]; entry++) {
            if (matrix->column[entry] > row)
                continue;
            igraph_vector_int_push_back(&ends, row);
            igraph_vector_int_push_back(&ends, matrix->column[entry]);
            igraph_vector_push_back(&bench->weights, ow_sparse_weight(matrix, entry));
        }
    }
    igraph_create(&bench->graph, &ends, matrix->rows, false);
    igraph_vector_int_destroy(&ends);
    for (bench->walks = 1; bench->walks <= WALKS; bench->walks *= WALKS) {
        printf("igraph %zu\t%g\n", bench->walks,
               best_time(walk_with_igraph, bench, bench->walks == 1 ? REPEATS : 1));
        printf("walks %zu\t%g\n", bench->walks, best_time(walk, bench, REPEATS));
        printf("distance %zu\t%g\n", bench->walks, bench->distance);
    }
    printf("igraph draw\t%g\n", best_time(draw_with_igraph, bench, 2));
}

int main(int argc, char **argv)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(GError) error = NULL;
    if (argc != 2 || !ow_workspace_run(workspace, argv[1], NULL, NULL, NULL, &error)) {
        fprintf(stderr, "%s\n", error ? error->message : "usage: peers 'load PATH...'");
        return 1;
    }
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    g_autoptr(OwPackedNetwork) network = ow_scene_packed(state->scene);
    static Bench bench;
    bench = (Bench){.state = state, .network = network};
    time_walks(&bench);
    GrB_init(GrB_NONBLOCKING);
    time_products(&bench);
    return 0;
}
