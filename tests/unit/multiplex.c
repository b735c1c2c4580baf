#include "tests/support/maths.h"

/* Multiplex P has two networks, the second one directed; multiplex D has one. Copies: P, P again, D. */
enum { PROTEINS = 12, DRUGS = 5, NODES = 2 * PROTEINS + DRUGS };

static const char config[] =
    "seed: seeds.txt\nr: 0.4\neta: [1/4, 3/4]\nlamb: [[0.8, 0.6], [0.2, 0.4]]\n"
    "multiplex:\n"
    "  P: {layers: [a.tsv, b.tsv], graph_type: [01, 10], delta: 0.3, tau: [0.9, 0.1]}\n"
    "  D: {layers: [d.tsv]}\n"
    "bipartite:\n  links.tsv: {source: D, target: P}\n";

/* Each line "u u" declares its node. */
static void write_edges(const char *path, const char *prefixes, const unsigned sizes[2], Dense *weights,
                        bool directed, OwRandom *random)
{
    g_autoptr(GString) text = g_string_new(NULL);
    bool within = prefixes[0] == prefixes[1];
    for (unsigned i = 0; i < sizes[0]; i++) {
        for (unsigned j = within && !directed ? i : 0; j < sizes[1]; j++) {
            bool loop = within && i == j;
            if (!loop && (ow_random_real(random) > 0.25 || (within && prefixes[0] == 'D' && i == 0)))
                continue;
            unsigned weight = path[0] == 'a' ? 1 + ow_random_below(random, 5) : 1;
            bool reversed = !within && j % 2;
            const char *ends[] = {name_of(prefixes[0], i), name_of(prefixes[1], j)};
            g_string_append_printf(text, "%s\t%s\t%u\n", ends[reversed], ends[!reversed], weight);
            weights->at[i][j] = loop ? 0 : weight;
            if (within && !directed)
                weights->at[j][i] = weights->at[i][j];
        }
    }
    g_string_append(text, within ? "" : "D001\tNOBODY\n");
    write_file(path, text->str);
}

static void share_out(double *row, unsigned first, unsigned end, double total)
{
    double sum = 0;
    for (unsigned j = first; j < end; j++)
        sum += row[j];
    for (unsigned j = first; sum > 0 && j < end; j++)
        row[j] *= total / sum;
}

static void fill_moves(Dense *moves, const Dense *networks, const Dense *drugs, const Dense *links)
{
    for (unsigned copy = 0; copy < 2 * PROTEINS; copy++) {
        double *row = moves->at[copy];
        double leaving = 0;
        for (unsigned j = 0; j < PROTEINS; j++)
            row[copy / PROTEINS * PROTEINS + j] = 0.7 * networks[copy / PROTEINS].at[copy % PROTEINS][j];
        row[(copy + PROTEINS) % (2 * PROTEINS)] = 0.3;
        for (unsigned drug = 0; drug < DRUGS; drug++) {
            row[2 * PROTEINS + drug] = moves->at[2 * PROTEINS + drug][copy] =
                links->at[drug][copy % PROTEINS];
            leaving = row[2 * PROTEINS + drug] > 0 ? 0.2 : leaving;
        }
        share_out(row, 0, 2 * PROTEINS, 1 - leaving);
        share_out(row, 2 * PROTEINS, NODES, leaving);
    }
    for (unsigned drug = 0; drug < DRUGS; drug++) {
        double *row = moves->at[2 * PROTEINS + drug];
        for (unsigned j = 0; j < DRUGS; j++)
            row[2 * PROTEINS + j] = drugs->at[drug][j];
        share_out(row, 0, 2 * PROTEINS, 0.6);
        share_out(row, 2 * PROTEINS, NODES, 0.4);
        share_out(row, 0, NODES, 1);
    }
}

static void test_a_project_agrees_with_dense_algebra(G_GNUC_UNUSED void **state)
{
    static Dense networks[2];
    static Dense drugs;
    static Dense links;
    static Dense moves;
    OwRandom random = ow_random_stream(8, 0);
    write_edges("a.tsv", "PP", (unsigned[]){PROTEINS, PROTEINS}, &networks[0], false, &random);
    write_edges("b.tsv", "PP", (unsigned[]){PROTEINS, PROTEINS}, &networks[1], true, &random);
    write_edges("d.tsv", "DD", (unsigned[]){DRUGS, DRUGS}, &drugs, false, &random);
    write_edges("links.tsv", "DP", (unsigned[]){DRUGS, PROTEINS}, &links, false, &random);
    write_file("seeds.txt", "P001\nP004\nD002\n");
    write_file("config.yml", config);
    fill_moves(&moves, networks, &drugs, &links);
    const double seeds[NODES] = {[1] = 0.9 / 8,
                                 [4] = 0.9 / 8,
                                 [PROTEINS + 1] = 0.1 / 8,
                                 [PROTEINS + 4] = 0.1 / 8,
                                 [2 * PROTEINS + 2] = 0.75};
    double visits[NODES];
    dense_walk(&moves, NODES, seeds, 0.4, visits);
    for (unsigned i = 0; i < PROTEINS; i++)
        visits[i] = sqrt(visits[i] * visits[PROTEINS + i]);

    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) proteins = run_commands(workspace, "load config.yml; rank layer=P known=yes top=all");
    assert_contains(last_notes(), "does not join a node of each");
    assert_near(distance_from(proteins, 'P', visits, PROTEINS), 0, 1e-5);
    g_autoptr(OwTable) again =
        run_commands(workspace, "save run.ow; source run.ow; rank layer=D known=yes top=all");
    assert_near(distance_from(again, 'D', visits + (size_t)2 * PROTEINS, DRUGS), 0, 1e-5);
    assert_refused(workspace, "rank > a.tsv", "loaded as input");
}

static void test_a_bad_config_names_the_line_and_the_cause(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"multiplex: [", "bad.yml:2:"},
        {"name: something else", "unknown key \"name\""},
        {"multiplex: {A: {layers: [e.tsv]}}\nr: 2", "bad.yml:2: r needs"},
        {"multiplex: {A: {layers: [e.tsv, e.tsv], tau: [1, 1]}}", "tau must sum to 1"},
        {"multiplex: {A: {layers: [e.tsv], graph_type: [2]}}", "graph_type is"},
        {"multiplex: {A: {layers: [e.tsv], graph_type: [01]}}", "e.tsv:1:"},
        {"multiplex: {A: {layers: [gone.tsv]}}", "gone.tsv"},
        {"multiplex: {A: {layers: [e.tsv]}}\nbipartite: {e.tsv: {source: A, target: B}}", "two different"},
        {"multiplex: {A: {layers: [e.tsv]}}\nseed: stranger.txt", "\"z\" is in no multiplex"},
    };
    write_file("e.tsv", "x\ty\n");
    write_file("stranger.txt", "z\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("bad.yml", cases[i][0]);
        assert_refused(workspace, "load bad.yml", cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_project_agrees_with_dense_algebra),
        cmocka_unit_test(test_a_bad_config_names_the_line_and_the_cause),
    };
    return RUN_TESTS(tests);
}
