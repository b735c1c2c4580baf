/* Diffusion through bundles, against the same along each edge. */
#include "base/entries.h"
#include "base/random.h"
#include "propagate/diffusion.h"
#include "tests/support/support.h"

enum { GENES = 600, CLIQUES = 12, LOOSE_EDGES = 900 };

/* Overlapping cliques and random edges. With weights, the cliques have two and each other edge its own. */
static OwPackedNetwork *network_of(unsigned cliques, bool weighted)
{
    OwRandom random = ow_random_stream(1, 0);
    g_autofree float *weights = g_new0(float, (size_t)GENES *GENES);
    for (unsigned clique = 0; clique < cliques; clique++)
        for (unsigned from = 40 * clique, end = from + 20 + 5 * clique; from < end; from++)
            for (unsigned to = from + 1; to < end; to++)
                weights[from * GENES + to] = clique % 2 ? 0.9F : 0.8F;
    for (unsigned edge = 0; edge < LOOSE_EDGES; edge++)
        weights[ow_random_below(&random, GENES * GENES)] = 0.1F + 0.5F * (float)ow_random_real(&random);
    g_auto(OwEntries) entries = ow_entries_new();
    for (uint32_t from = 0; from < GENES; from++) {
        for (uint32_t to = from + 1; to < GENES; to++) {
            if (weights[from * GENES + to] == 0)
                continue;
            ow_entries_add(&entries, from, to, weights[from * GENES + to]);
            ow_entries_add(&entries, to, from, weights[from * GENES + to]);
        }
    }
    g_autoptr(OwSparse) matrix = ow_entries_matrix(&entries, GENES, GENES);
    g_autoptr(OwSparse) bare = ow_sparse_new(GENES, GENES, ow_sparse_entries(matrix), false);
    memcpy(bare->start, matrix->start, (GENES + 1) * sizeof(uint32_t));
    memcpy(bare->column, matrix->column, ow_sparse_entries(matrix) * sizeof(uint32_t));
    return ow_packed_network_new(weighted ? matrix : bare);
}

static OwDiffusion *walk_on(OwPackedNetwork *network)
{
    OwDiffusion *diffusion = ow_diffusion_new(network, ow_polynomial_exponential(2));
    for (uint32_t slot = 0; slot < network->matrix->rows; slot++)
        diffusion->gain[slot] = 1 / network->strength[slot];
    return diffusion;
}

static void set_seeds(const OwDiffuser *diffuser)
{
    float *start = ow_diffuser_start(diffuser);
    for (size_t lane = 0; lane < OW_LANES; lane++)
        start[35 * lane * OW_LANES + lane] = 1;
}

static void even_the_smallest_scores_stay_the_same(G_GNUC_UNUSED void **state)
{
    for (unsigned weighted = 0; weighted < 2; weighted++) {
        g_autoptr(OwPackedNetwork) network = network_of(CLIQUES, weighted);
        g_autoptr(OwDiffusion) diffusion = walk_on(network);
        g_auto(OwDiffuser) plain = ow_diffuser_new(diffusion, OW_LANES);
        g_auto(OwDiffuser) bundled = ow_diffuser_for_many(diffusion);
        assert_non_null(bundled.bundles);
        assert_true(ow_sparse_entries(bundled.bundles->matrix) < ow_sparse_entries(network->matrix) / 2);

        size_t count = (size_t)network->matrix->rows * OW_LANES;
        set_seeds(&plain);
        const float *expected = ow_diffuser_spread(&plain, &diffusion->polynomial, NULL);
        set_seeds(&bundled);
        g_autofree float *found =
            g_memdup2(ow_diffuser_spread(&bundled, &diffusion->polynomial, NULL), count * sizeof(float));
        for (size_t i = 0; i < count; i++)
            assert_near(found[i], expected[i], 1e-5 * expected[i]);

        g_autoptr(OwPowers) powers = NULL;
        set_seeds(&bundled);
        assert_memory_equal(ow_diffuser_combine(&bundled, &diffusion->polynomial, NULL, &powers, NULL), found,
                            count * sizeof(float));
        assert_non_null(powers);
    }
}

static void a_network_without_cliques_has_none(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwPackedNetwork) network = network_of(0, false);
    assert_null(ow_bundles_new(network->matrix));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(even_the_smallest_scores_stay_the_same),
        cmocka_unit_test(a_network_without_cliques_has_none),
    };
    return RUN_TESTS(tests);
}
