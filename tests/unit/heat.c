#include <string.h>

#include "models/linear.h"
#include "propagate/influence.h"
#include "tests/support/maths.h"

enum { GENES = 60 };

typedef struct {
    const char *commands;
    double alpha, gamma;
    unsigned steps; /* 0 for exact */
    bool laplacian;
    double damping;
} Setting;

static Dense weights;

static void test_the_papers_toy_network(G_GNUC_UNUSED void **state)
{
    write_file("toy.tsv", "gene1\tgene2\nA\tB\nC\tD\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table = run_commands(
        workspace, "load toy.tsv; seeds A B C; set matrix=laplacian M=exact γ=1 damping=0; rank known=yes");
    assert_near(cell_of(table, "A", "score"), 1, 1e-6);
    assert_near(cell_of(table, "B", "score"), 1, 1e-6);
    assert_near(cell_of(table, "C", "score"), 0.567668, 1e-6);
    assert_near(cell_of(table, "D", "score"), 0.432332, 1e-6);
}

static void multiply(Dense *product, const Dense *a, const Dense *b)
{
    static Dense result;
    memset(&result, 0, sizeof result);
    for (unsigned i = 0; i < GENES; i++)
        for (unsigned k = 0; k < GENES; k++)
            for (unsigned j = 0; j < GENES; j++)
                result.at[i][j] += a->at[i][k] * b->at[k][j];
    *product = result;
}

/* The exponential is the limit of the M-step formula, reached by squaring. */
static void dense_heat(const Setting *setting, const double *seeds, double *heat)
{
    enum { SQUARINGS = 32 };
    static Dense step;
    static Dense power;
    double per_step = setting->alpha / (setting->steps ? setting->steps : ldexp(1, SQUARINGS));
    double mean_degree = 0;
    for (unsigned i = 0; i < GENES * GENES; i++)
        mean_degree += (weights.at[i / GENES][i % GENES] > 0) / (GENES - 3.0);
    for (unsigned j = 0; j < GENES; j++) {
        double strength = 0;
        double neighbours = 0;
        for (unsigned i = 0; i < GENES; i++) {
            strength += weights.at[i][j];
            neighbours += weights.at[i][j] > 0;
        }
        double passed = neighbours / fmax(neighbours + setting->damping * mean_degree, 1);
        for (unsigned i = 0; i < GENES; i++) {
            double h = passed * (i == j ? -strength : weights.at[i][j]) /
                       (setting->laplacian ? 1 : MAX(neighbours, 1));
            step.at[i][j] = (i == j) + per_step * (setting->gamma * h + (1 - setting->gamma) / GENES);
        }
    }
    power = step;
    for (unsigned k = setting->steps ? 1 : 0; k < (setting->steps ? setting->steps : SQUARINGS); k++)
        multiply(&power, &power, setting->steps ? &step : &power);
    for (unsigned i = 0; i < GENES; i++) {
        heat[i] = 0;
        for (unsigned j = 0; j < GENES; j++)
            heat[i] += power.at[i][j] * seeds[j];
    }
}

/* The last genes have no edge, and are there through the cohort. */
static OwWorkspace *load_random_network(bool weighted)
{
    OwRandom random = ow_random_stream(1, weighted);
    write_random_edges("net.tsv", "gene1\tgene2", "GG", (unsigned[]){GENES - 3, GENES - 3}, 0.12, weighted,
                       &random, &weights);
    g_autoptr(GString) cohort = g_string_new("sample\tgene\tsite\nS2\tG001\tLUNG\nS3\tG059\tSKIN\n");
    for (unsigned gene = 0; gene < GENES; gene++)
        g_string_append_printf(cohort, "S1\t%s\tLUNG\n", name_of('G', gene));
    write_file("cohort.tsv", cohort->str);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv cohort.tsv; reset paper"));
    return workspace;
}

static void check_against_dense_algebra(void)
{
    static const Setting settings[] = {
        {"alpha=1", 1, 0.85, 6, false, 0},
        {"alpha=0.3 M=2 gamma=1", 0.3, 1, 2, false, 0},
        {"alpha=0", 0, 0.85, 6, false, 0},
        {"gamma=0 M=exact", 1, 0, 0, false, 0},
        {"alpha=2 M=exact gamma=0.5", 2, 0.5, 0, false, 0},
        {"alpha=100 M=exact", 100, 0.85, 0, false, 0},
        {"alpha=100 M=exact gamma=0.02", 100, 0.02, 0, false, 0},
        {"alpha=20 M=40", 20, 0.85, 40, false, 0},
        {"matrix=laplacian alpha=0.2", 0.2, 0.85, 6, true, 0},
        {"matrix=laplacian alpha=2 M=2", 2, 0.85, 0, true, 0},
        {"matrix=laplacian alpha=100 gamma=1 M=exact", 100, 1, 0, true, 0},
        {"gamma=1 damping=2", 1, 1, 6, false, 2},
        {"gamma=1 damping=0.3", 1, 1, 6, false, 0.3},
        {"matrix=laplacian alpha=9 gamma=1 M=exact damping=0.1", 9, 1, 0, true, 0.1},
    };
    const double seeds[GENES] = {[2] = 1, [7] = 2.5, [GENES - 1] = 0.5};
    for (unsigned weighted = 0; weighted < 2; weighted++) {
        g_autoptr(OwWorkspace) workspace = load_random_network(weighted);
        for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
            g_autoptr(OwTable) table =
                run_commands(workspace, "seeds G002 G007=2.5 G059=0.5; reset; set %s; rank top=all known=yes",
                             settings[i].commands);
            double expected[GENES];
            dense_heat(&settings[i], seeds, expected);
            assert_near(distance_from(table, 'G', expected, GENES), 0, 1e-5);
        }
    }
}

static void test_agrees_with_dense_algebra(G_GNUC_UNUSED void **state)
{
    on_every_path(check_against_dense_algebra);
}

static void test_a_site_starts_from_shares(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_random_network(false);
    g_autoptr(OwTable) seeds = run_commands(workspace, "site lung; seeds");
    assert_near(cell_of(seeds, "G001", "weight"), 1, 0);
    assert_near(cell_of(seeds, "G002", "weight"), 0.5, 0);
}

static void test_is_linear(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_random_network(true);
    g_autoptr(OwTable) first = run_commands(workspace, "seeds G003; rank top=all known=yes");
    g_autoptr(OwTable) second = run_commands(workspace, "seeds G011; rank top=all known=yes");
    g_autoptr(OwTable) both = run_commands(workspace, "seeds G003=2 G011=-3; rank top=all known=yes");
    double expected[GENES];
    for (unsigned gene = 0; gene < GENES; gene++)
        expected[gene] = 2 * cell_of(first, name_of('G', gene), "score") +
                         3 * cell_of(second, name_of('G', gene), "score");
    assert_near(distance_from(both, 'G', expected, GENES), 0, 1e-6);
}

static void test_says_when_it_computes_exact_instead(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_random_network(false);
    ow_unref(run_commands(workspace, "seeds G003; set matrix=laplacian; rank"));
    assert_contains(last_notes(), "computed as M=exact");
}

static void test_refuses_seeds_without_an_edge(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_random_network(false);
    assert_null(run_commands(workspace, "sample S3"));
    assert_refused(workspace, "rank", "teleport alone");
}

/* A float that sums 100,000 equal terms one by one is off by a part in a thousand. */
static void test_a_giant_hub_keeps_the_heat(G_GNUC_UNUSED void **state)
{
    enum { LEAVES = 100000 };
    g_autoptr(GString) star = g_string_new("gene1\tgene2\n");
    for (unsigned leaf = 0; leaf < LEAVES; leaf++)
        g_string_append_printf(star, "HUB\tL%u\n", leaf);
    write_file("star.tsv", star->str);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table =
        run_commands(workspace, "load star.tsv; seeds HUB; set gamma=1 damping=0; rank top=2 known=yes");
    assert_near(cell_of(table, "HUB", "score"), (1 + pow(1 - 2.0 / 6, 6)) / 2, 1e-5);
    assert_string_equal(ow_table_text(table, 1, 1, NULL), "L0");
}

/* With every third gene no target, and tiles that end inside a block. */
static void test_half_the_reach_gives_the_whole(G_GNUC_UNUSED void **state)
{
    enum { NODES = 250 };
    g_autoptr(GString) edges = g_string_new("gene1\tgene2\tweight\n");
    OwRandom random = ow_random_stream(5, 0);
    uint32_t place[NODES];
    for (unsigned i = 0; i < 3 * NODES; i++) {
        g_string_append_printf(edges, "G%u\tG%u\t%.2f\n", i % NODES, ow_random_below(&random, 1 + i / 3),
                               0.1 + 0.9 * ow_random_real(&random));
        place[i % NODES] = i % NODES % 3 ? 0 : OW_NONE;
    }
    write_file("net.tsv", edges->str);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    const char *const settings[] = {"M=1", "M=2", "M=6", "M=exact", "matrix=laplacian alpha=9"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        assert_null(run_commands(workspace, "%sset %s", i ? "" : "load net.tsv; model heat; ", settings[i]));
        g_autoptr(OwState) now = ow_workspace_state(workspace);
        OwRun run = ow_state_run(now, NULL, NULL);
        g_autoptr(OwDiffusion) diffusion = ow_run_diffusion(&run, NULL);
        g_autoptr(OwInfluence) held = ow_influence_new(diffusion, place, SIZE_MAX, NULL, NULL);
        g_autoptr(OwInfluence) fresh = ow_influence_new(diffusion, place, 0, NULL, NULL);
        g_auto(OwInfluenceScratch) one = {0};
        g_auto(OwInfluenceScratch) other = {0};
        assert_true(held->half && !fresh->half);
        assert_int_equal(held->tiles, 3);
        for (size_t tile = 0; tile < held->tiles; tile++) {
            const OwTile *mirrored = ow_influence_tile(held, tile, &one, NULL);
            const OwTile *direct = ow_influence_tile(fresh, tile, &other, NULL);
            for (size_t at = 0; at < (size_t)held->count * OW_TILE; at++)
                assert_near(mirrored[at / OW_TILE].lane[at % OW_TILE],
                            direct[at / OW_TILE].lane[at % OW_TILE], 3e-7);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_papers_toy_network),
        cmocka_unit_test(test_agrees_with_dense_algebra),
        cmocka_unit_test(test_a_site_starts_from_shares),
        cmocka_unit_test(test_is_linear),
        cmocka_unit_test(test_says_when_it_computes_exact_instead),
        cmocka_unit_test(test_refuses_seeds_without_an_edge),
        cmocka_unit_test(test_a_giant_hub_keeps_the_heat),
        cmocka_unit_test(test_half_the_reach_gives_the_whole),
    };
    return RUN_TESTS(tests);
}
