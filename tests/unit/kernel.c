/* Heat on a network that is dense enough for strips, shared steps and a shortened series, and the kept
 * powers. */
#include <math.h>

#include "base/entries.h"
#include "base/random.h"
#include "models/adjustments.h"
#include "models/heat.h"
#include "tests/support/support.h"

enum { GENES = 4500, DEGREE = 300, SEEDS = 5 };

/* Random weights in place of those of a ring, which gives the scene its genes. */
static OwScene *dense_scene(OwWorkspace *workspace)
{
    g_autoptr(GString) ring = g_string_new("gene1\tgene2\n");
    for (unsigned gene = 0; gene < GENES; gene++)
        g_string_append_printf(ring, "g%u\tg%u\n", gene, (gene + 1) % GENES);
    write_file("ring.tsv", ring->str);
    assert_null(run_commands(workspace, "load ring.tsv; reset paper"));

    g_auto(OwEntries) entries = ow_entries_new();
    OwRandom random = ow_random_stream(1, 0);
    for (unsigned edge = 0; edge < GENES * DEGREE / 2; edge++) {
        uint32_t from = edge % GENES;
        uint32_t to = (from + 1 + ow_random_below(&random, GENES - 1)) % GENES;
        float weight = 0.15F + 0.4F * (float)ow_random_real(&random);
        ow_entries_add(&entries, from, to, weight);
        ow_entries_add(&entries, to, from, weight);
    }
    g_autoptr(OwSparse) network = ow_entries_matrix(&entries, GENES, GENES);
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    return ow_scene_with_networks(state->scene, &network);
}

static OwQuery query_of(OwSeed *seeds, unsigned first)
{
    for (unsigned i = 0; i < SEEDS; i++)
        seeds[i] = (OwSeed){OW_GENE, first + 800 * i, 1.0F + (float)i};
    return (OwQuery){.kind = OW_FROM_LIST, .subject = OW_NONE, .seeds = seeds, .seed_count = SEEDS};
}

static void keep_first(size_t query, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *kept)
{
    for (unsigned gene = 0; query == 0 && gene < GENES; gene++)
        ((double *)kept)[gene] = scores->scale * scores->values[OW_GENE][gene];
}

/* The paper's formula, step by step in double precision. */
static void heat_by_formula(const OwRun *run, const OwQuery *query, double *heat)
{
    const OwSparse *network = run->scene->networks[0];
    double per_step = run->params.value[OW_HEAT_ALPHA] / run->params.value[OW_HEAT_STEPS];
    double gamma = run->params.value[OW_HEAT_GAMMA];
    for (unsigned i = 0; i < SEEDS; i++)
        heat[query->seeds[i].node] = query->seeds[i].weight;
    for (unsigned step = 0; step < run->params.value[OW_HEAT_STEPS]; step++) {
        g_autofree double *change = g_new0(double, GENES);
        double total = 0;
        for (uint32_t from = 0; from < GENES; from++) {
            total += heat[from];
            for (uint32_t entry = network->start[from]; entry < network->start[from + 1]; entry++) {
                double flow = heat[from] * network->weight[entry] / ow_sparse_degree(network, from);
                change[network->column[entry]] += flow;
                change[from] -= flow;
            }
        }
        for (uint32_t gene = 0; gene < GENES; gene++)
            heat[gene] += per_step * (gamma * change[gene] + (1 - gamma) * total / GENES);
    }
}

static void a_dense_network_gives_the_formula_alone_and_in_a_block(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwScene) scene = dense_scene(workspace);
    g_autoptr(OwPackedNetwork) packed = ow_scene_packed(scene);
    assert_non_null(packed->strips);
    OwSeed seeds[2][SEEDS];
    const OwQuery queries[] = {query_of(seeds[0], 3), query_of(seeds[1], 77)};

    /* In this order the kept powers are made, reused and extended. */
    static const double settings[][3] = {{1, 6, 0.85}, {0.3, 6, 0.5}, {7, 20, 1}, {2, 3, 0.9}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        OwRun run = {scene, ow_heat_models, ow_params_standard(ow_heat_models->params), NULL};
        run.params.value[OW_HEAT_ALPHA] = settings[i][0];
        run.params.value[OW_HEAT_STEPS] = settings[i][1];
        run.params.value[OW_HEAT_GAMMA] = settings[i][2];
        run.params.value[OW_DAMPING] = 0;
        g_autofree double *alone = g_new0(double, GENES);
        g_autofree double *in_block = g_new0(double, GENES);
        g_autofree double *expected = g_new0(double, GENES);
        assert_true(run.model->score(&run, queries, 1, keep_first, alone, NULL));
        assert_true(run.model->score(&run, queries, 2, keep_first, in_block, NULL));
        assert_memory_equal(alone, in_block, GENES * sizeof *alone);

        heat_by_formula(&run, queries, expected);
        double distance = 0;
        double total = 0;
        for (unsigned gene = 0; gene < GENES; gene++) {
            distance += fabs(alone[gene] - expected[gene]);
            total += expected[gene];
        }
        assert_near(distance / total, 0, 2e-6);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dense_network_gives_the_formula_alone_and_in_a_block),
    };
    return RUN_TESTS(tests);
}
