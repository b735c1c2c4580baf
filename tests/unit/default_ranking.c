/* Damping, evidence, via, z, and what the evaluations make of them. */
#include <string.h>

#include "tests/support/cells.h"
#include "tests/support/tumors.h"

static OwWorkspace *with(const char *commands)
{
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "%s", commands));
    return workspace;
}

static const char *text_at(const OwTable *table, size_t row, const char *column)
{
    return ow_table_text(table, row, ow_table_find_column(table, column), NULL);
}

static double figure(OwWorkspace *workspace, const char *commands, const char *key, const char *column)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s", commands);
    return cell_of(table, key, column);
}

static void assert_leader(OwWorkspace *workspace, const char *commands, const char *gene)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s; rank", commands);
    assert_string_equal(text_at(table, 0, "gene"), gene);
}

/* The seed S0 has one neighbour, LONE. The seeds S1 to S3 have eight each, of which they share one. */
static OwWorkspace *with_a_lone_edge(void)
{
    g_autoptr(GString) edges = g_string_new("gene1\tgene2\nS0\tLONE\nLONE\tG2000\n");
    for (unsigned seed = 1; seed <= 3; seed++) {
        g_string_append_printf(edges, "S%u\tSHARED\n", seed);
        for (unsigned i = 0; i < 7; i++)
            g_string_append_printf(edges, "S%u\tG%u\n", seed, 7 * seed + i);
    }
    for (unsigned gene = 0; gene < 3000; gene++)
        for (unsigned step = 1; step <= 3; step++)
            g_string_append_printf(edges, "G%u\tG%u\n", gene, (gene + 37 * step) % 3000);
    for (unsigned pair = 0; pair < 1000; pair++)
        g_string_append_printf(edges, "A%u\tB%u\n", pair, pair);
    write_file("net.tsv", edges->str);
    write_file("links.tsv", "cancer\tgene\nC\tS0\nC\tS1\nC\tS2\nC\tS3\n");
    return with("builtin off; load net.tsv links.tsv");
}

static void damping_prefers_what_several_seeds_reach(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_a_lone_edge();
    assert_leader(workspace, "seeds S0 S1 S2 S3", "SHARED");
    assert_leader(workspace, "set damping=0", "LONE");
    assert_leader(workspace, "cancer C", "SHARED");
    assert_leader(workspace, "set damping=0", "LONE");
}

/* One gene in 2,000 of its degree is drawn for S0, so the true z is about 3.3. */
static void one_edge_gives_no_huge_z(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_a_lone_edge();
    g_autoptr(OwTable) table = run_commands(workspace, "seeds S0 S1 S2 S3; rank z=yes top=all");
    for (size_t row = 0; row < ow_table_rows(table); row++)
        assert_false(number_at(table, row, "z") > 4.5);
    assert_true(cell_of(table, "LONE", "z") > 2);
    assert_true(cell_of(table, "LONE", "via_share") > 0.95);
}

static void random_seeds_give_a_high_z_no_more_often_than_a_normal(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_a_lone_edge();
    OwRandom random = ow_random_stream(1, 0);
    double high = 0;
    double all = 0;
    for (unsigned run = 0; run < 5; run++) {
        g_autoptr(GString) seeds = g_string_new(NULL);
        for (unsigned i = 0; i < 10; i++)
            g_string_append_printf(seeds, " G%u", ow_random_below(&random, 3000));
        g_autoptr(OwTable) table = run_commands(workspace, "seeds%s; rank z=yes top=all", seeds->str);
        for (size_t row = 0; row < ow_table_rows(table); row++)
            high += number_at(table, row, "z") > 2.326;
        all += (double)ow_table_rows(table);
    }
    assert_near(high / all, 0.01, 0.005);
}

static void via_is_the_first_seed_of_why(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with("load builtin:tcga");
    const char *const picks[] = {"site LAML", "cancer melanoma; set alpha=0"};
    for (size_t i = 0; i < G_N_ELEMENTS(picks); i++) {
        g_autoptr(OwTable) ranking = run_commands(workspace, "%s; rank z=yes known=no top=4", picks[i]);
        for (size_t row = 0; row < ow_table_rows(ranking); row++) {
            g_autoptr(OwTable) why = run_commands(workspace, "why %s top=2", text_at(ranking, row, "gene"));
            size_t first =
                g_str_equal(text_at(why, 0, "seed"), "melanoma") && number_at(why, 0, "share") < 0.5;
            assert_string_equal(text_at(ranking, row, "via"), text_at(why, first, "seed"));
            assert_near(number_at(ranking, row, "via_share"), number_at(why, first, "share"), 1e-4);
        }
    }
}

static double factor_for(OwWorkspace *workspace, const char *pick, const char *gene)
{
    g_autofree char *with_evidence = g_strdup_printf("%s; set evidence=1; rank top=all", pick);
    return figure(workspace, with_evidence, gene, "score") /
           figure(workspace, "set evidence=0; rank top=all", gene, "score");
}

static void evidence_multiplies_a_score_by_the_genes_own_mutations(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with("load builtin:tcga; site LGG");
    g_autoptr(OwTable) best = run_commands(workspace, "rank known=no z=yes top=1");
    const char *gene = text_at(best, 0, "gene");
    double p = figure(workspace, "drivers top=all", gene, "p");
    double expected = figure(workspace, "drivers top=all", gene, "expected");
    double ratio = (2 * number_at(best, 0, "tumors") / sqrt(expected + 1) + 1) / pow(fmax(p, 1e-5), 0.125);
    assert_true(ratio > 5);
    g_autoptr(OwTable) why = run_commands(workspace, "why %s", gene);
    assert_near(number_at(why, 0, "evidence") / pow(ratio, 1.2), 1, 1e-5);
    assert_near(number_at(why, 0, "amount") / number_at(why, 0, "share") / number_at(best, 0, "score"), 1,
                1e-4);

    assert_near(factor_for(workspace, "site LGG", gene) / ratio, 1, 1e-5);
    assert_near(factor_for(workspace, "sample TCGA-CS-4938", gene) / sqrt(ratio), 1, 1e-5);
    assert_near(factor_for(workspace, "seeds IDH1", gene), 1, 0);
    assert_true(factor_for(workspace, "cancer melanoma", "IDH2") > 100);
}

static void the_paper_has_neither_step(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with("load demo; reset paper");
    const char *const models[] = {"model heat; params", "model trwr; params"};
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++) {
        g_autoptr(OwTable) table = run_commands(workspace, "%s", models[i]);
        g_autofree char *text = table_text(table);
        assert_contains(text, "\ndamping\t0\t");
        assert_contains(text, "\nevidence\t0\t");
    }
}

static void the_seeds_test_leaves_out_the_evidence_that_chose_them(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with("load builtin:tcga; site LAML");
    double auc = figure(workspace, "eval scope=seeds", "heat", "auc");
    assert_contains(last_notes(), "leaves it out");
    assert_near(figure(workspace, "set evidence=0; eval scope=seeds", "heat", "auc"), auc, 0);
    assert_null(strstr(last_notes(), "leaves it out"));
    /* A cancer's genes owe nothing to the cohort, so there it counts. */
    auc = figure(workspace, "cancer acute myeloid leukemia; eval scope=seeds", "trwr", "auc");
    assert_true(figure(workspace, "set evidence=0.3; eval scope=seeds", "trwr", "auc") != auc);
}

static void cases_count_by_their_weights(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with("seeds BRAF=96 TTN MUC16 KRAS NRAS");
    g_autoptr(OwTable) lopsided = run_commands(workspace, "eval scope=seeds");
    assert_near(cell_of(lopsided, "heat", "cases"), 1, 0);
    assert_true(isnan(cell_of(lopsided, "heat", "auc_se")));

    g_autoptr(OwTable) each = run_commands(workspace, "seeds BRAF TTN MUC16 KRAS; eval scope=seeds by=seed");
    g_autoptr(OwTable) even = run_commands(workspace, "eval scope=seeds");
    double squares = 0;
    for (size_t row = 0; row < 4; row++)
        squares += pow(number_at(each, row, "auc") - cell_of(even, "heat", "auc"), 2);
    assert_near(cell_of(even, "heat", "cases"), 4, 0);
    assert_near(cell_of(even, "heat", "auc_se"), sqrt(squares / 3 / 4), 1e-9);
}

static void write_ring_network(void)
{
    g_autoptr(GString) edges = g_string_new("gene1\tgene2\n");
    for (unsigned gene = 0; gene < PASSENGER_GENES; gene++)
        g_string_append_printf(edges, "P%u\tP%u\nP%u\tD%u\n", gene, (gene * 7 + 1) % PASSENGER_GENES, gene,
                               gene % DRIVER_GENES);
    write_file("net.tsv", edges->str);
}

/* One link of T0 is held out, and its figure must be that of `rank` on a cohort that never had the link. */
static void a_fold_measures_the_ranking_that_is_shown(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) blind = load_tumors(independent_drivers, false, 1);
    write_ring_network();
    g_autoptr(OwTable) ranking = run_commands(blind, "builtin off; load net.tsv; sample T0; rank top=all");
    size_t place = ow_table_rows(ranking) / 4;
    const char *gene = text_at(ranking, place, "gene");
    g_autofree char *link = g_strdup_printf("sample\tgene\tsite\nT0\t%s\tlung\n", gene);
    g_autofree char *fold = g_strdup_printf("sample\tgene\tfold\nT0\t%s\t1\n", gene);
    write_file("link.tsv", link);
    write_file("fold.tsv", fold);
    g_autoptr(OwWorkspace) workspace = with("builtin off; load net.tsv tumors.tsv link.tsv");
    double auc = figure(workspace, "eval folds=fold.tsv", "heat", "auc");
    assert_near(auc, 1 - (double)place / (double)(ow_table_rows(ranking) - 1), 0.006);
    assert_true(fabs(figure(workspace, "set evidence=0; eval folds=fold.tsv weights=equal", "heat", "auc") -
                     auc) > 0.02);
}

static void tune_keeps_a_setting_that_does_better(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with("seeds BRCA1 BRCA2 ATM CHEK2 PALB2 RAD51C");
    g_autoptr(OwTable) worse = run_commands(workspace, "tune gamma=0 scope=seeds");
    assert_true(cell_of(worse, "tuned", "auc") < cell_of(worse, "before", "auc"));
    assert_contains(last_notes(), "kept the present parameters");
    assert_true(figure(workspace, "eval scope=seeds", "heat", "auc") > 0.9);
    assert_near(figure(workspace, "set gamma=0; tune gamma=0.85 scope=seeds", "before", "auc"), 0.5, 0.01);
    assert_true(figure(workspace, "eval scope=seeds", "heat", "auc") > 0.9);
}

static void a_long_table_gives_its_heaviest_genes(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_a_lone_edge();
    g_autoptr(GString) text = g_string_new("gene\tp\n");
    for (unsigned gene = 0; gene < 300; gene++)
        g_string_append_printf(text, "G%u\t%ue-9\n", gene, gene + 1);
    write_file("tests.tsv", text->str);
    g_autoptr(OwTable) some = run_commands(workspace, "seeds file=tests.tsv; seeds");
    assert_contains(last_notes(), "the 50 heaviest of these 300 genes");
    assert_string_equal(text_at(some, ow_table_rows(some) - 1, "gene"), "G49");
    g_autoptr(OwTable) all = run_commands(workspace, "seeds file=tests.tsv top=all; seeds");
    assert_int_equal(ow_table_rows(all), 300);
}

static void a_mouse_table_does_not_meet_the_human_network_unasked(G_GNUC_UNUSED void **state)
{
    write_file("mouse.tsv", "gene\tscore\nCd274\t3\nJak1\t2\nStat1\t1\n");
    g_autoptr(OwWorkspace) workspace = with("seeds TP53");
    assert_refused(workspace, "seeds file=mouse.tsv", "look like mouse genes (such as Cd274)");
    write_file("ids.txt", "ENSMUSG00000059552\n");
    assert_refused(workspace, "seeds file=ids.txt", "look like mouse genes");
    assert_near(figure(workspace, "load builtin:network; seeds file=mouse.tsv; seeds", "JAK1", "weight"), 2,
                0);
}

static void a_tumors_report_opens_with_its_drivers(G_GNUC_UNUSED void **state)
{
    ow_workspace_free(with("load demo; sample BRCA-001; report why=0 > tumor.html"));
    g_autofree char *page = read_file("tumor.html");
    assert_true(g_regex_match_simple("^<h2[^>]*>Drivers<", strstr(page, "<h2"), 0, 0));
    assert_contains(page, "to drive this tumor: ");
}

static unsigned known_drivers_in(OwWorkspace *workspace, const char *commands)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s", commands);
    unsigned count = 0;
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        const char *mark = text_at(table, row, "cancer_gene");
        count += *mark && !g_str_equal(mark, "no");
    }
    return count;
}

/* The figures of docs/findings.md, less a margin for changes in the test of drivers. */
static void the_built_in_cohorts_rank_as_documented(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with("load builtin:tcga");
    assert_in_range(known_drivers_in(workspace, "site LGG; rank known=no"), 11, 20);
    assert_near(figure(workspace, "eval scope=seeds", "heat", "auc"), 0.91, 0.03);
    assert_in_range(known_drivers_in(workspace, "site LAML; rank known=no"), 9, 20);
    assert_near(figure(workspace, "eval scope=seeds", "heat", "auc"), 0.99, 0.01);
    assert_in_range(known_drivers_in(workspace, "predict top=10"), 5000, 7180);
    assert_in_range(known_drivers_in(workspace, "reset paper; predict top=10"), 0, 3500);
    assert_in_range(known_drivers_in(workspace, "site LGG; rank known=no"), 0, 6);
    assert_in_range(known_drivers_in(workspace, "reset defaults; cancer breast cancer; rank top=10"), 6, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(damping_prefers_what_several_seeds_reach),
        cmocka_unit_test(one_edge_gives_no_huge_z),
        cmocka_unit_test(random_seeds_give_a_high_z_no_more_often_than_a_normal),
        cmocka_unit_test(via_is_the_first_seed_of_why),
        cmocka_unit_test(evidence_multiplies_a_score_by_the_genes_own_mutations),
        cmocka_unit_test(the_paper_has_neither_step),
        cmocka_unit_test(the_seeds_test_leaves_out_the_evidence_that_chose_them),
        cmocka_unit_test(cases_count_by_their_weights),
        cmocka_unit_test(a_fold_measures_the_ranking_that_is_shown),
        cmocka_unit_test(tune_keeps_a_setting_that_does_better),
        cmocka_unit_test(a_long_table_gives_its_heaviest_genes),
        cmocka_unit_test(a_mouse_table_does_not_meet_the_human_network_unasked),
        cmocka_unit_test(a_tumors_report_opens_with_its_drivers),
        cmocka_unit_test(the_built_in_cohorts_rank_as_documented),
    };
    return RUN_TESTS(tests);
}
