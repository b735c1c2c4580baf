/* Rewiring, permute and merge. */
#include <string.h>

#include "analysis/significance/rewire.h"
#include "base/statistics.h"
#include "tests/support/cells.h"
#include "tests/support/maths.h"
#include "tests/support/study.h"

static const char *const nulls[] = {"network", "links", "seeds"};

static OwWorkspace *load_noise(uint64_t seed)
{
    static Dense unused;
    OwRandom random = ow_random_stream(seed, 0);
    write_random_edges("net.tsv", "gene1\tgene2", "gg", (unsigned[]){100, 100}, 0.06, true, &random, &unused);
    write_random_edges("cohort.tsv", "sample\tgene", "sg", (unsigned[]){12, 100}, 0.12, false, &random,
                       &unused);
    write_random_edges("cancers.tsv", "cancer\tgene", "cg", (unsigned[]){6, 100}, 0.08, false, &random,
                       &unused);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv cohort.tsv cancers.tsv; sample s001"));
    return workspace;
}

static OwSparse *skewed_graph(uint32_t nodes, bool symmetric)
{
    enum { EDGES = 1500, USED = 200 };
    OwRandom random = ow_random_stream(7, 0);
    uint32_t rows[EDGES], columns[EDGES];
    float weights[EDGES];
    for (unsigned i = 0; i < EDGES; i++) {
        rows[i] = ow_random_below(&random, 1 + ow_random_below(&random, USED));
        columns[i] = ow_random_below(&random, USED);
        weights[i] = (float)(1 + i % 8) / 8;
    }
    return ow_sparse_from_pairs(nodes, nodes, &(OwPairs){EDGES, rows, columns, weights, symmetric});
}

static void assert_rewired(const OwSparse *before, const OwSparse *after)
{
    g_autofree uint32_t *counts_before = ow_sparse_column_counts(before);
    g_autofree uint32_t *counts_after = ow_sparse_column_counts(after);
    assert_memory_equal(before->start, after->start, (before->rows + 1) * sizeof(uint32_t));
    assert_memory_equal(counts_before, counts_after, before->columns * sizeof(uint32_t));
    double weight_gained = 0;
    uint32_t unmoved = 0;
    for (uint32_t row = 0; row < before->rows; row++) {
        weight_gained += ow_sparse_row_sum(after, row) - ow_sparse_row_sum(before, row);
        for (uint32_t entry = before->start[row]; entry < before->start[row + 1]; entry++)
            unmoved += ow_sparse_find(after, row, before->column[entry]) != OW_NONE;
    }
    assert_near(weight_gained, 0, 0);
    assert_true(unmoved < ow_sparse_entries(before) / 5);
}

/* With 50,000 nodes the edges are kept in a hash set, not as bits. */
static void rewiring_keeps_degrees_and_weights(G_GNUC_UNUSED void **state)
{
    for (int symmetric = 0; symmetric <= 1; symmetric++) {
        OwSparse *(*rewire)(const OwSparse *, OwRandom *, const OwJob *) =
            symmetric ? ow_rewire_network : ow_rewire_links;
        g_autoptr(OwSparse) small = skewed_graph(200, symmetric);
        g_autoptr(OwSparse) large = skewed_graph(50000, symmetric);
        g_autoptr(OwSparse) by_bits = rewire(small, &(OwRandom){1}, NULL);
        g_autoptr(OwSparse) by_set = rewire(large, &(OwRandom){1}, NULL);
        assert_rewired(small, by_bits);
        assert_rewired(large, by_set);
        assert_memory_equal(by_bits->column, by_set->column, ow_sparse_entries(small) * sizeof(uint32_t));
    }
}

/* Of the 70 graphs on six nodes of degree two, ten are two triangles and the rest are rings. */
static void rewiring_is_uniform(G_GNUC_UNUSED void **state)
{
    enum { DRAWS = 7000 };
    const uint32_t rows[] = {0, 1, 2, 3, 4, 5};
    const uint32_t columns[] = {1, 2, 0, 4, 5, 3};
    g_autoptr(OwSparse) triangles = ow_sparse_from_pairs(6, 6, &(OwPairs){6, rows, columns, NULL, true});
    double split = 0;
    double kept = 0;
    for (unsigned draw = 0; draw < DRAWS; draw++) {
        OwRandom random = ow_random_stream(1, draw);
        g_autoptr(OwSparse) graph = ow_rewire_network(triangles, &random, NULL);
        split += ow_sparse_find(graph, graph->column[0], graph->column[1]) != OW_NONE;
        kept += ow_sparse_find(graph, 0, 1) != OW_NONE;
    }
    assert_near(split / DRAWS, 1.0 / 7, 0.015);
    assert_near(kept / DRAWS, 2.0 / 5, 0.02);
}

static void p_values_of_noise_are_not_too_small(G_GNUC_UNUSED void **state)
{
    enum { WORLDS = 12, DRAWS = 39 };
    static const double levels[] = {0.025, 0.1, 0.25, 0.5};
    static const char *const tests[] = {"permute", "permute scope=cohort top=all", "permute split=0.25",
                                        "cancer c002; permute", "cancer c002; set sigma=1; permute"};
    for (size_t i = 0; i < G_N_ELEMENTS(nulls) * G_N_ELEMENTS(tests); i++) {
        double below[G_N_ELEMENTS(levels)] = {0};
        double all = 0;
        for (uint64_t world = 0; world < WORLDS; world++) {
            g_autoptr(OwWorkspace) workspace = load_noise(100 + world);
            g_autoptr(OwTable) table =
                run_commands(workspace, "%s null=%s n=%d", tests[i / 3], nulls[i % 3], DRAWS);
            for (size_t row = 0; row < ow_table_rows(table); row++) {
                all++;
                assert_true(number_at(table, row, "p") >= 1.0 / (DRAWS + 1));
                for (size_t level = 0; level < G_N_ELEMENTS(levels); level++)
                    below[level] += number_at(table, row, "p") <= levels[level];
            }
        }
        for (size_t level = 0; level < G_N_ELEMENTS(levels); level++)
            assert_true(below[level] / all <= levels[level] + 3 * sqrt(levels[level] / MIN(all, 1200)));
        /* Nor are they all large. The genes that trwr drops after round one tie in every draw of seeds. */
        bool ties = g_str_equal(tests[i / 3], "cancer c002; permute");
        assert_true(below[G_N_ELEMENTS(levels) - 1] / all > (ties ? 0.15 : 0.3));
    }
}

/* A MAF of passengers, in which even and odd tumors have a site each, and a network that knows nothing of it.
 */
static OwWorkspace *load_passengers(uint64_t seed)
{
    enum { GENES = 100, TUMORS = 40 };
    static const char *const classes[] = {"Silent", "Silent", "Nonsense_Mutation", "Frame_Shift_Del"};
    static Dense unused;
    OwRandom random = ow_random_stream(seed, 0);
    write_random_edges("net.tsv", "gene1\tgene2", "gg", (unsigned[]){GENES, GENES}, 0.06, true, &random,
                       &unused);
    g_autoptr(GString) rows =
        g_string_new("Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\tHGVSp_Short\n");
    g_autoptr(GString) sites = g_string_new("sample\tsite\n");
    for (unsigned tumor = 0; tumor < TUMORS; tumor++) {
        g_string_append_printf(sites, "T%u\t%s\n", tumor, tumor % 2 ? "skin" : "lung");
        for (unsigned gene = 0; gene < GENES; gene++) {
            unsigned length = 200 + 130 * (gene % 7);
            if (ow_random_real(&random) < exp(-1.5e-4 * length * (1 + tumor % 3)))
                continue;
            unsigned class = ow_random_below(&random, 10);
            g_string_append_printf(rows, "g%03u\tT%u\t%s\tp.A%uH\n", gene, tumor,
                                   class < G_N_ELEMENTS(classes) ? classes[class] : "Missense_Mutation",
                                   1 + ow_random_below(&random, length));
        }
    }
    write_file("passengers.maf", rows->str);
    write_file("sites.tsv", sites->str);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv passengers.maf sites.tsv"));
    return workspace;
}

/* Driver weights come from the variants, so a draw must have variants as telling as the cohort's. */
static void rewired_links_are_weighed_as_the_real_ones(G_GNUC_UNUSED void **state)
{
    enum { WORLDS = 30, DRAWS = 39 };
    static const double levels[] = {0.025, 0.1, 0.25, 0.5};
    static const char *const picks[] = {"sample T1", "sample T2"};
    double below[G_N_ELEMENTS(picks)][G_N_ELEMENTS(levels)] = {0};
    for (uint64_t world = 0; world < WORLDS; world++) {
        g_autoptr(OwWorkspace) workspace = load_passengers(200 + world);
        for (size_t pick = 0; pick < G_N_ELEMENTS(picks); pick++) {
            g_autoptr(OwTable) table =
                run_commands(workspace, "%s; permute null=links n=%d", picks[pick], DRAWS);
            double share = 1.0 / WORLDS / (double)ow_table_rows(table);
            for (size_t row = 0; row < ow_table_rows(table); row++)
                for (size_t level = 0; level < G_N_ELEMENTS(levels); level++)
                    below[pick][level] += share * (number_at(table, row, "p") <= levels[level]);
        }
    }
    for (size_t pick = 0; pick < G_N_ELEMENTS(picks); pick++)
        for (size_t level = 0; level < G_N_ELEMENTS(levels); level++)
            assert_true(below[pick][level] <= levels[level] + 3 * sqrt(levels[level] / 1200));
    /* Nor are they all large. */
    assert_true(below[0][G_N_ELEMENTS(levels) - 1] > 0.3);
    assert_true(below[1][G_N_ELEMENTS(levels) - 1] > 0.3);
}

static void panels_and_copy_number_leave_every_null_sound(G_GNUC_UNUSED void **state)
{
    enum { STUDIES = 20 };
    static const char *const tests[] = {"sample T1; permute null=links", "sample T1; permute null=seeds",
                                        "site lung; permute null=seeds", "site lung; permute null=network"};
    double small[G_N_ELEMENTS(tests)] = {0};
    for (uint64_t seed = 1; seed <= STUDIES; seed++) {
        g_autoptr(OwWorkspace) workspace = load_study((Study){seed, 60, .left_burden = 3});
        OwRandom random = ow_random_stream(seed, UINT32_MAX);
        g_autoptr(GString) edges = g_string_new("gene1\tgene2\n");
        for (unsigned edge = 0; edge < 5 * STUDY_GENES; edge++)
            g_string_append_printf(edges, "G%u\tG%u\n", edge % STUDY_GENES,
                                   ow_random_below(&random, STUDY_GENES));
        write_file("net.tsv", edges->str);
        assert_null(run_commands(workspace, "load net.tsv"));
        for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
            g_autoptr(OwTable) table = run_commands(workspace, "%s n=39", tests[i]);
            small[i] += count_below(table, "p", 0.051) / (double)(STUDIES * ow_table_rows(table));
        }
        assert_refused(workspace, "permute null=links", "means nothing for a group");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        assert_true(small[i] > 0.005 && small[i] < 0.065);
}

/* Sample s0 has most of a clique, among cliques of the same degree that other samples have. */
static OwWorkspace *load_cliques(void)
{
    enum { CLIQUES = 30, SIZE = 5 };
    g_autoptr(GString) edges = g_string_new("gene1\tgene2\n");
    g_autoptr(GString) links = g_string_new("sample\tgene\tsite\n");
    g_autoptr(GString) known = g_string_new("cancer\tgene\n");
    for (unsigned gene = 0; gene < CLIQUES * SIZE; gene++) {
        for (unsigned other = gene + 1; other % SIZE != 0; other++)
            g_string_append_printf(edges, "g%u\tg%u\n", gene, other);
        if (gene % SIZE == 0)
            g_string_append_printf(known, "c\tg%u\n", gene);
        else
            g_string_append_printf(links, "s%u\tg%u\t%s\n", gene / SIZE, gene,
                                   gene < SIZE ? "rare" : "common");
    }
    write_file("cliques.tsv", edges->str);
    write_file("members.tsv", links->str);
    write_file("known.tsv", known->str);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load cliques.tsv members.tsv known.tsv; reset paper; sample s0"));
    return workspace;
}

static void every_null_finds_a_planted_gene(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_cliques();
    for (size_t i = 0; i < G_N_ELEMENTS(nulls); i++) {
        g_autoptr(OwTable) table = run_commands(workspace, "permute null=%s n=199", nulls[i]);
        assert_contains(last_notes(), "the smallest p that 199 draws can give is 0.005");
        assert_string_equal(ow_table_text(table, 0, 0, NULL), "g0");
        assert_true(cell_of(table, "g0", "p") <= 0.06);
        assert_near(cell_of(table, "g77", "p"), 1, 0);
        g_autoptr(OwTable) known =
            run_commands(workspace, "permute test=known top=30 null=%s n=19", nulls[i]);
        assert_near(number_at(known, 0, "known"), 30, 0);
        assert_near(number_at(known, 0, "p"), 0.05, 0);
        assert_true(number_at(known, 0, "expected") > 0 && number_at(known, 0, "expected") < 20);
    }
}

static void corrections_cover_what_is_not_listed(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_cliques();
    g_autoptr(OwTable) all = run_commands(workspace, "permute scope=cohort n=300 top=all");
    g_autoptr(OwTable) top = run_commands(workspace, "permute scope=cohort n=300 top=2");
    size_t count = ow_table_rows(all);
    assert_int_equal(count, 30 * 146);
    g_autofree double *p = g_new(double, count);
    for (size_t row = 0; row < count; row++)
        p[row] = number_at(all, row, "p");
    g_autofree double *q = ow_benjamini_hochberg(p, count);
    for (size_t row = 0; row < count; row++) {
        assert_near(number_at(all, row, "q"), q[row], 1e-12);
        assert_near(number_at(all, row, "bonferroni"), fmin(1, p[row] * (double)count), 1e-12);
    }
    assert_true(q[1] < 1);
    assert_near(number_at(top, 1, "q"), q[1], 1e-12);
}

static void merged_shards_are_the_single_run(G_GNUC_UNUSED void **state)
{
    static const char *const tests[] = {"", "scope=cohort top=7", "split=0.25", "test=known top=20",
                                        "task=cancers"};
    for (size_t i = 0; i < G_N_ELEMENTS(nulls) * G_N_ELEMENTS(tests); i++) {
        g_autoptr(OwWorkspace) workspace = load_noise(8);
        g_autofree char *test = g_strdup_printf("permute n=23 null=%s %s", nulls[i % 3], tests[i / 3]);
        ow_set_threads(1);
        assert_null(run_commands(workspace, "%s > whole.tsv", test));
        ow_set_threads(2);
        assert_null(run_commands(
            workspace, "%s shard=1/3 > part1.tsv; %s shard=2/3 > part2.csv; %s shard=3/3 > part3.json", test,
            test, test));
        g_autoptr(OwWorkspace) empty = ow_workspace_new();
        assert_null(run_commands(empty, "merge part3.json part*.?sv > merged.tsv"));
        g_autofree char *whole = read_file("whole.tsv");
        g_autofree char *merged = read_file("merged.tsv");
        assert_string_equal(whole, merged);
    }
}

static void wrong_shards_are_refused(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"merge a.tsv", "missing shard 2 of 2"},
        {"merge a.tsv b.tsv a.tsv", "shard 1 of 2 is repeated"},
        {"merge a.tsv seed.tsv", "seed=2"},
        {"merge a.tsv third.tsv", "one is of 2 shards, the other of 3"},
        {"merge a.tsv alpha.tsv", "alpha=2"},
        {"merge a.tsv sample.tsv", "different data, networks or seeds"},
        {"merge a.tsv data.tsv", "different data, networks or seeds"},
        {"merge a.tsv cut.tsv", "cut short or damaged"},
        {"merge a.tsv net.tsv", "cannot read a shard"},
        {"merge whole.json", "is no shard"},
        {"merge a.tsv b.tsv > b.tsv", "b.tsv was read as input"},
        {"merge a.tsv fresh*.tsv > fresh.tsv", "among the files to merge"},
    };
    g_autoptr(OwWorkspace) other = load_noise(10);
    g_autoptr(OwWorkspace) workspace = load_noise(9);
    assert_null(run_commands(other, "permute n=8 shard=2/2 > data.tsv"));
    assert_null(run_commands(
        workspace, "permute n=8 shard=1/2 > a.tsv; permute n=8 shard=2/2 > b.tsv; permute n=8 > whole.json;"
                   "permute n=8 shard=2/2 seed=2 > seed.tsv; permute n=8 shard=2/3 > third.tsv;"
                   "sample s002; permute n=8 shard=2/2 > sample.tsv;"
                   "sample s001; set alpha=2; permute n=8 shard=2/2 > alpha.tsv"));
    g_autofree char *text = read_file("b.tsv");
    text[strlen(text) - 20] = '\0';
    write_file("cut.tsv", text);
    write_file("fresh.tsv", text);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(workspace, cases[i][0], cases[i][1]);
}

static void bad_tests_are_refused(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"permute n=1000001", "from 1 to 1000000"},
        {"permute n=0", "from 1 to 1000000"},
        {"permute shard=3/2", "expected I/N"},
        {"permute shard=2", "expected I/N"},
        {"permute n=3 shard=1/4", "at most 3 shards"},
        {"permute null=links", "a list of seeds has none"},
        {"permute scope=cohort split=0.2", "go together"},
        {"permute test=known top=all", "takes a number"},
        {"permute split=0.2 weights=drivers", "its weights are equal"},
        {"permute weights=equal", "give weights= to sample or site"},
        {"permute task=cancers split=0.2", "is for tumors"},
    };
    g_autoptr(OwWorkspace) workspace = load_noise(9);
    assert_null(run_commands(workspace, "seeds g001 g002"));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(workspace, cases[i][0], cases[i][1]);
    assert_null(run_commands(workspace, "unload cancers"));
    assert_refused(workspace, "permute test=known", "needs known cancer genes");
}

static void a_site_without_alterations_is_refused(G_GNUC_UNUSED void **state)
{
    write_file("pair.tsv", "gene1\tgene2\nA\tB\n");
    write_file("silent.maf", "Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\tsite\n"
                             "A\ts1\tMissense_Mutation\tX\nB\ts2\tSilent\tY\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load pair.tsv silent.maf"));
    assert_refused(workspace, "permute site=Y", "no sample of Y has an alteration");
    assert_refused(workspace, "matrix values=scores site=Y > y.json", "no sample of Y has an alteration");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewiring_keeps_degrees_and_weights),
        cmocka_unit_test(rewiring_is_uniform),
        cmocka_unit_test(p_values_of_noise_are_not_too_small),
        cmocka_unit_test(panels_and_copy_number_leave_every_null_sound),
        cmocka_unit_test(rewired_links_are_weighed_as_the_real_ones),
        cmocka_unit_test(every_null_finds_a_planted_gene),
        cmocka_unit_test(corrections_cover_what_is_not_listed),
        cmocka_unit_test(merged_shards_are_the_single_run),
        cmocka_unit_test(wrong_shards_are_refused),
        cmocka_unit_test(bad_tests_are_refused),
        cmocka_unit_test(a_site_without_alterations_is_refused),
    };
    return RUN_TESTS(tests);
}
