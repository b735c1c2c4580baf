/* compare, sweep and tune. */
#include "commands/evaluation/protocol.h"
#include "eval/tuning.h"
#include "tests/support/cells.h"
#include "tests/support/maths.h"

static OwWorkspace *load_noise(void)
{
    static Dense unused;
    OwRandom random = ow_random_stream(5, 0);
    write_random_edges("one.tsv", "gene1\tgene2", "gg", (unsigned[]){120, 120}, 0.05, true, &random, &unused);
    write_random_edges("two.tsv", "gene1\tgene2", "gg", (unsigned[]){120, 120}, 0.03, false, &random,
                       &unused);
    write_random_edges("cohort.tsv", "sample\tgene", "sg", (unsigned[]){80, 120}, 0.2, false, &random,
                       &unused);
    write_random_edges("cancers.tsv", "cancer\tgene", "cg", (unsigned[]){20, 60}, 0.08, false, &random,
                       &unused);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load one.tsv two.tsv cohort.tsv cancers.tsv"));
    return workspace;
}

static OwEvaluation with_folds(const double *aucs, unsigned count)
{
    OwEvaluation evaluation = {.folds = g_array_new(false, false, sizeof(OwMetrics)),
                               .cases = g_array_new(false, false, sizeof(OwCase))};
    for (unsigned i = 0; i < count; i++)
        g_array_append_vals(evaluation.folds, &(OwMetrics){.auc = aucs[i], .cases = 1}, 1);
    return evaluation;
}

static double paired_p(const double *a, const double *b, unsigned count, double *spread)
{
    OwEvaluation both[] = {with_folds(a, count), with_folds(b, count)};
    double p = ow_evaluations_p(&both[0], &both[1], OW_AUC);
    *spread = ow_evaluation_spread(&both[0], OW_AUC);
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        g_array_unref(both[i].folds);
        g_array_unref(both[i].cases);
    }
    return p;
}

/* Student's data on sleep, for which t is 4.0621 with 9 degrees of freedom. */
static void paired_test_gives_the_textbook_p(G_GNUC_UNUSED void **state)
{
    const double a[] = {0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2};
    const double b[] = {1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};
    double spread = 0;
    assert_near(paired_p(a, b, 10, &spread), 0.002832890, 1e-8);
    assert_near(spread, 1.789010, 1e-6);
    assert_near(paired_p(a, a, 10, &spread), 1, 0);
    assert_true(paired_p((double[]){1, 2}, (double[]){2, 3}, 2, &spread) > 0);
    assert_true(isnan(paired_p(a, b, 1, &spread)));
}

/* A project's seeds may be of several layers, which number their nodes alike. */
static void seeds_of_two_layers_are_two_units(G_GNUC_UNUSED void **state)
{
    const OwCase cases[] = {{.layer = 0, .node = 5, .weight = 1, .share = 0.9},
                            {.layer = 6, .node = 5, .weight = 1, .share = 0.5}};
    assert_near(ow_case_metrics(cases, 2).auc_error, 0.2, 1e-12);
}

static void cancers_are_paired_by_gene(G_GNUC_UNUSED void **state)
{
    const OwCase cases[] = {{.subject = 0, .node = 5, .weight = 1, .share = 0.9},
                            {.subject = 0, .node = 7, .weight = 1, .share = 0.2},
                            {.subject = 1, .node = 5, .weight = 1, .share = 0.7},
                            {.subject = 2, .node = 3, .weight = 1, .share = 0.5}};
    g_autoptr(GArray) list = g_array_append_vals(g_array_new(false, false, sizeof(OwCase)), cases, 4);
    g_autoptr(GArray) no_folds = g_array_new(false, false, sizeof(OwMetrics));
    OwEvaluation evaluation = {.folds = no_folds, .cases = list};
    assert_near(ow_evaluation_spread(&evaluation, OW_AUC), 0.3, 1e-12);
}

static void compare_agrees_with_eval(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_noise();
    g_autoptr(OwTable) models =
        run_commands(workspace, "model hotnet2; set gamma=0.3; compare folds=4 models=pagerank,hotnet2");
    g_autoptr(OwTable) alone = run_commands(workspace, "eval folds=4");
    assert_string_equal(ow_table_text(models, 0, 0, NULL), "pagerank");
    assert_int_equal(ow_table_rows(models), 5);
    assert_near(cell_of(models, "hotnet2", "ap"), cell_of(alone, "hotnet2", "ap"), 0);
    assert_near(cell_of(models, "product", "auc"), cell_of(alone, "product", "auc"), 0);
    assert_true(isnan(cell_of(models, "pagerank", "p")));
    assert_true(cell_of(models, "hotnet2", "p") > 0 && cell_of(models, "hotnet2", "auc_sd") > 0);

    g_autoptr(OwTable) networks = run_commands(workspace, "compare by=network folds=4");
    g_autoptr(OwTable) second = run_commands(workspace, "use two; eval folds=4");
    assert_near(cell_of(networks, "2 in use, merged", "auc"), cell_of(alone, "hotnet2", "auc"), 0);
    assert_near(cell_of(networks, "two", "auc"), cell_of(second, "hotnet2", "auc"), 0);
    assert_refused(workspace, "compare by=network models=heat,katz", "takes one model");
    assert_refused(workspace, "compare models=trwr", "no model for tumors");
}

static void compare_says_what_it_skipped(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_noise();
    g_autoptr(OwTable) table =
        run_commands(workspace, "model katz; set beta=5; model heat; compare split=0.25");
    assert_contains(last_notes(), "skipped katz: beta=5 diverges");
    assert_contains(last_notes(), "a single split has no spread");
    assert_true(cell_of(table, "hotnet", "auc") > 0);
    assert_refused(workspace, "compare models=heat,katz", "diverges");

    g_autoptr(OwWorkspace) bare = ow_workspace_new();
    g_autoptr(OwTable) without_network = run_commands(bare, "load cohort.tsv; compare folds=2");
    assert_contains(last_notes(), "skipped heat: heat needs a gene network");
    assert_true(cell_of(without_network, "jaccard", "auc") > 0);
}

static void each_row_of_a_sweep_is_that_setting(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_noise();
    g_autoptr(OwTable) grid =
        run_commands(workspace, "model trwr; sweep α=0.1:0.3:0.1 gamma=0.3,0.8 sigma=0.5,1");
    assert_contains(last_notes(), "auc of the baselines: degree");
    assert_int_equal(ow_table_rows(grid), 12);
    for (size_t row = 0; row < 12; row++) {
        size_t tenths = 1 + row / 4;
        assert_near(number_at(grid, row, "alpha"), (double)tenths / 10, 0);
        g_autoptr(OwWorkspace) fresh = load_noise();
        g_autoptr(OwTable) one = run_commands(fresh, "model trwr; set alpha=0.%zu gamma=%s sigma=%s; eval",
                                              tenths, row / 2 % 2 ? "0.8" : "0.3", row % 2 ? "1" : "0.5");
        assert_near(number_at(grid, row, "auc"), cell_of(one, "trwr", "auc"), 0);
    }
}

static void sweeps_take_words_lists_and_stops(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_noise();
    g_autoptr(OwTable) words = run_commands(workspace, "sweep M=1:2,exact matrix folds=2");
    assert_int_equal(ow_table_rows(words), 6);
    assert_string_equal(ow_table_text(words, 5, 0, NULL), "exact");
    assert_string_equal(ow_table_text(words, 5, 1, NULL), "laplacian");
    assert_contains(last_notes(), "M=1 matrix=laplacian: computed as M=exact");
    g_autoptr(OwTable) lists = run_commands(workspace, "sweep eta=1,0,0,0/1,1,1,1 task=cancers");
    assert_string_equal(ow_table_text(lists, 1, 0, NULL), "1,1,1,1");
    g_autoptr(OwTable) betas = run_commands(workspace, "load demo; model katz; sweep beta folds=2");
    assert_contains(last_notes(), "of the usual values, since beta=");
    assert_string_equal(ow_table_text(betas, ow_table_rows(betas) - 1, 0, NULL), "auto");
    assert_refused(workspace, "sweep beta=0.001,0.5 folds=2", "diverges");
}

static void bad_grids_are_refused(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"sweep alpha=0:1:1e-12", "past the limit of 10000"},
        {"sweep alpha=0:1:0.005 gamma=0:1:0.01", "a grid of 20301 settings"},
        {"sweep alpha=1:0:0.1", "ascending"},
        {"sweep alpha=0:1:0", "step above 0"},
        {"sweep gamma=0:2:1", "gamma=2 is out of range"},
        {"sweep M=1:2:0.5", "M=1.5 is out of range"},
        {"sweep alpha=", "alpha needs values"},
        {"sweep alpha=1 α=2", "given twice"},
        {"sweep sigma=0.5", "heat has no parameter \"sigma\""},
        {"tune task=cancers figure=ap", "is for tumors"},
    };
    g_autoptr(OwWorkspace) workspace = load_noise();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(workspace, cases[i][0], cases[i][1]);
    assert_null(run_commands(workspace, "model jaccard"));
    assert_refused(workspace, "tune", "no parameter to tune");
}

static void write_training_links(const OwScene *scene, uint64_t seed)
{
    g_autoptr(OwSplit) split = ow_split_once(scene->links[OW_TUMORS], NULL, 0.2, seed, NULL);
    g_autoptr(OwSparse) links = ow_split_training(split, 0);
    g_autoptr(GString) text = g_string_new("sample\tgene\n");
    for (uint32_t sample = 0; sample < links->rows; sample++)
        for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++)
            g_string_append_printf(text, "%s\t%s\n", ow_node_name(scene->data, OW_SAMPLE, sample),
                                   ow_node_name(scene->data, OW_GENE, links->column[entry]));
    write_file("training.tsv", text->str);
}

/* The pick is what a sweep finds in a file that does not have the held-out links at all. */
static void tuning_sees_only_the_training_links(G_GNUC_UNUSED void **state)
{
    const char *grid = "alpha=0.1,1,4 gamma=0.3,1 matrix=degree,laplacian";
    for (unsigned seed = 1; seed <= 4; seed++) {
        g_autoptr(OwWorkspace) workspace = load_noise();
        g_autoptr(OwState) loaded = ow_workspace_state(workspace);
        write_training_links(loaded->scene, seed);
        g_autoptr(OwWorkspace) blind = ow_workspace_new();
        /* A fifth of all links, to the last one. */
        double all = ow_sparse_entries(loaded->scene->links[OW_TUMORS]);
        double share = round(all / 5) / (all - round(all / 5));
        g_autoptr(OwTable) inner = run_commands(
            blind, "load one.tsv two.tsv training.tsv; sweep %s split=%.9f seed=%u", grid, share, seed + 1);
        size_t best = 0;
        for (size_t row = 0; row < ow_table_rows(inner); row++)
            best = number_at(inner, row, "auc") > number_at(inner, best, "auc") ? row : best;

        g_autoptr(OwTable) tuned = run_commands(workspace, "tune %s split=60/20/20 seed=%u", grid, seed);
        assert_near(cell_of(tuned, "tuned", "alpha"), number_at(inner, best, "alpha"), 0);
        assert_near(cell_of(tuned, "tuned", "gamma"), number_at(inner, best, "gamma"), 0);
        g_autoptr(OwTable) after = run_commands(workspace, "eval split=0.2 seed=%u", seed);
        double kept = fmax(cell_of(tuned, "tuned", "auc"), cell_of(tuned, "before", "auc"));
        assert_near(kept, cell_of(after, "heat", "auc"), 1e-12);
    }
}

/* Among many random models one looks good by luck, and only an honest figure stays at a half. */
static void tuning_does_not_report_its_luck(G_GNUC_UNUSED void **state)
{
    enum { ROUNDS = 6, SETTINGS = 40 };
    g_autoptr(OwWorkspace) workspace = load_noise();
    g_autoptr(OwState) loaded = ow_workspace_state(workspace);
    OwRun run = ow_state_run(loaded, ow_model_find("random", NULL), NULL);
    OwProtocol protocol = {.task = OW_CANCERS, .hold = OW_HOLD_GENE};
    double lucky = 0;
    double honest = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        g_auto(OwGrid) grid = {0};
        g_autofree char *seeds = g_strdup_printf("seed=%u:%u", round * SETTINGS, (round + 1) * SETTINGS - 1);
        assert_true(ow_grid_add(&grid, run.model, seeds, NULL));
        g_autofree OwMetrics *metrics = ow_grid_evaluate(&grid, &run, &protocol, NULL);
        OwTuning tuning = {0};
        assert_true(ow_tune(&run, &protocol, &grid, OW_AUC, round, &tuning, NULL));
        assert_int_equal(tuning.held_out.cases, metrics[0].cases);
        lucky += metrics[tuning.chosen].auc / ROUNDS;
        honest += tuning.held_out.auc / ROUNDS;
    }
    assert_true(lucky > 0.55);
    assert_near(honest, 0.5, 0.04);
}

static void tuning_one_setting_is_eval(G_GNUC_UNUSED void **state)
{
    static const char *const commands[] = {"tune alpha=1 folds=3", "reset paper; tune alpha=0.9 hold=link"};
    g_autoptr(OwWorkspace) workspace = load_noise();
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(OwTable) table = run_commands(workspace, "%s", commands[i]);
        assert_near(cell_of(table, "tuned", "auc"), cell_of(table, "before", "auc"), 1e-12);
        assert_near(cell_of(table, "tuned", "cases"), cell_of(table, "before", "cases"), 0);
    }
    g_autoptr(OwTable) by_default = run_commands(workspace, "model pagerank; tune folds=2");
    assert_true(cell_of(by_default, "tuned", "gamma") > 0);
    assert_contains(last_notes(), "2 folds picked gamma=");
}

/* A sweep diffuses each block once for several settings, here of two matrices. */
static void settings_that_share_work_give_their_own_figures(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) swept =
        run_commands(workspace, "load demo; sweep matrix=degree,laplacian M=2,exact,6 split=0.3");
    assert_int_equal(ow_table_rows(swept), 6);
    for (size_t row = 0; row < ow_table_rows(swept); row++) {
        g_autoptr(OwTable) alone =
            run_commands(workspace, "set matrix=%s M=%s; eval split=0.3", ow_table_text(swept, row, 0, NULL),
                         ow_table_text(swept, row, 1, NULL));
        for (size_t column = 1; column <= 3; column++)
            assert_near(ow_table_number(swept, row, column + 1), ow_table_number(alone, 0, column), 1e-12);
    }
}

static void permute_has_a_scope_of_its_own(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_noise();
    g_autoptr(OwTable) implied = run_commands(workspace, "permute split=0.25 n=10");
    g_autoptr(OwTable) named = run_commands(workspace, "permute scope=heldout split=0.25 n=10");
    assert_int_equal(ow_table_rows(named), ow_table_rows(implied));
    assert_near(number_at(named, 0, "p"), number_at(implied, 0, "p"), 0);
    assert_refused(workspace, "eval scope=heldout", "expected all or seeds");
}

static void note_progress(G_GNUC_UNUSED const char *activity, double fraction, void *context)
{
    g_array_append_val((GArray *)context, fraction);
}

static void progress_only_moves_forward(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_noise();
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    g_autoptr(GArray) seen = g_array_new(false, false, sizeof(double));
    OwJob job = {.on_progress = note_progress, .context = seen};
    OwRun run = ow_state_run(now, ow_model_for_task(OW_TUMORS), &job);
    g_autoptr(OwSplit) split = ow_split_folds(now->scene->links[OW_TUMORS], NULL, 3, 1, NULL);
    g_auto(OwGrid) grid = {0};
    OwTuning tuning = {0};
    assert_true(ow_grid_add(&grid, run.model, "alpha=1,2", NULL));
    assert_true(
        ow_tune(&run, &(OwProtocol){.task = OW_TUMORS, .split = split}, &grid, OW_AUC, 1, &tuning, NULL));
    for (unsigned i = 1; i < seen->len; i++) {
        double step = g_array_index(seen, double, i) - g_array_index(seen, double, i - 1);
        assert_true(step > -1e-9 && step < 0.15);
    }
    assert_true(g_array_index(seen, double, seen->len - 1) > 0.85);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paired_test_gives_the_textbook_p),
        cmocka_unit_test(seeds_of_two_layers_are_two_units),
        cmocka_unit_test(cancers_are_paired_by_gene),
        cmocka_unit_test(compare_agrees_with_eval),
        cmocka_unit_test(compare_says_what_it_skipped),
        cmocka_unit_test(each_row_of_a_sweep_is_that_setting),
        cmocka_unit_test(sweeps_take_words_lists_and_stops),
        cmocka_unit_test(bad_grids_are_refused),
        cmocka_unit_test(tuning_sees_only_the_training_links),
        cmocka_unit_test(tuning_does_not_report_its_luck),
        cmocka_unit_test(tuning_one_setting_is_eval),
        cmocka_unit_test(settings_that_share_work_give_their_own_figures),
        cmocka_unit_test(permute_has_a_scope_of_its_own),
        cmocka_unit_test(progress_only_moves_forward),
    };
    return RUN_TESTS(tests);
}
