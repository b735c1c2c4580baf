#include <string.h>

#include "base/order.h"
#include "eval/evaluation.h"
#include "eval/fold_scoring.h"
#include "models/adjustments.h"
#include "tests/support/maths.h"

/* More genes than a tile holds, some of them with no edge. */
enum { SAMPLES = 24, GENES = 100, FOLDS = 3, FIRST_ON_PANEL = 16 };

static Dense cohort;
static float scores[SAMPLES][GENES];
static bool judged[SAMPLES][GENES];

/* Rare genes and the last sample lose all their links to some folds. Samples 4 and 5 are one patient's, and
 * the last eight have a panel of the even genes. */
static OwWorkspace *load_random_cohort(void)
{
    static Dense network;
    OwRandom random = ow_random_stream(3, 0);
    write_random_edges("net.tsv", "gene1\tgene2", "GG", (unsigned[]){GENES - 15, GENES - 15}, 0.05, true,
                       &random, &network);
    g_autoptr(GString) links = g_string_new("sample\tgene\tpatient\n");
    g_autoptr(GString) panels = g_string_new("sample\tpanel\n");
    for (unsigned sample = 0; sample < SAMPLES; sample++) {
        g_string_append_printf(panels, "S%03u\t%s\n", sample, sample >= FIRST_ON_PANEL ? "EVEN" : "WXS");
        for (unsigned gene = 0; gene < GENES; gene++) {
            bool drawn = gene % 16 == sample || ow_random_real(&random) < (gene % 3 ? 0.3 : 0.03);
            cohort.at[sample][gene] =
                sample == SAMPLES - 1 ? gene == 2 : drawn && (sample < FIRST_ON_PANEL || gene % 2 == 0);
            if (cohort.at[sample][gene] > 0)
                g_string_append_printf(links, "S%03u\tG%03u\tP%03u\n", sample, gene,
                                       sample == 5 ? 4 : sample);
        }
    }
    write_file("cohort.tsv", links->str);
    write_file("panels.tsv", panels->str);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv cohort.tsv panels.tsv"));
    return workspace;
}

static bool is_candidate(const OwSplit *split, unsigned fold, unsigned sample, unsigned gene)
{
    bool has_sample = false;
    bool has_gene = false;
    for (unsigned row = 0; row < SAMPLES; row++) {
        for (uint32_t entry = split->links->start[row]; entry < split->links->start[row + 1]; entry++) {
            has_sample |= split->fold_of[entry] != fold && row == sample;
            has_gene |= split->fold_of[entry] != fold && split->links->column[entry] == gene;
        }
    }
    return has_sample && has_gene;
}

static void keep_row(size_t sample, const OwScores *row, G_GNUC_UNUSED unsigned worker,
                     G_GNUC_UNUSED void *context)
{
    memcpy(scores[sample], row->values[OW_GENE], sizeof scores[0]);
}

static void score_fold(OwRun run, const OwSplit *split, unsigned fold)
{
    g_autoptr(OwSparse) training = ow_split_training(split, fold);
    g_autoptr(OwScene) scene = ow_scene_with_links(run.scene, OW_TUMORS, training);
    g_autoptr(GArray) queries = ow_queries_new();
    for (uint32_t sample = 0; sample < SAMPLES; sample++) {
        OwQuery query = ow_query_for_subject(scene, OW_TUMORS, sample);
        g_array_append_val(queries, query);
    }
    for (unsigned pair = 0; pair < SAMPLES * GENES; pair++)
        judged[pair / GENES][pair % GENES] =
            is_candidate(split, fold, pair / GENES, pair % GENES) &&
            ow_cohort_assayed(scene->data->cohort, pair / GENES, pair % GENES, OW_ANY_KIND);
    run.scene = scene;
    assert_true(run.model->score(&run, (OwQuery *)queries->data, SAMPLES, keep_row, NULL, NULL));
}

typedef struct {
    double beaten, negatives, wrong, found;
} Rank;

static Rank rank_among(const OwSplit *split, unsigned fold, float own, unsigned first, unsigned end)
{
    Rank rank = {0};
    for (unsigned sample = first; sample < end; sample++) {
        for (unsigned gene = 0; gene < GENES; gene++) {
            if (!judged[sample][gene])
                continue;
            float other = scores[sample][gene];
            if (cohort.at[sample][gene] > 0) {
                rank.found +=
                    other >= own && split->fold_of[ow_sparse_find(split->links, sample, gene)] == fold;
                continue;
            }
            rank.negatives++;
            rank.beaten += own == other ? 0.5 : own > other;
            rank.wrong += other >= own;
        }
    }
    return rank;
}

/* By the definitions, pair by pair, for the samples from `first` to before `end`. */
static OwMetrics naive_metrics(const OwSplit *split, unsigned fold, unsigned first, unsigned end)
{
    OwMetrics metrics = {0};
    double measured = 0;
    for (unsigned sample = first; sample < end; sample++) {
        double within = 0;
        double positives = 0;
        for (uint32_t entry = split->links->start[sample]; entry < split->links->start[sample + 1]; entry++) {
            if (split->fold_of[entry] != fold || !judged[sample][split->links->column[entry]])
                continue;
            float own = scores[sample][split->links->column[entry]];
            Rank near = rank_among(split, fold, own, sample, sample + 1);
            Rank far = rank_among(split, fold, own, first, end);
            within += near.beaten / near.negatives;
            metrics.auc_pooled += far.beaten / far.negatives;
            metrics.ap += far.found / (far.found + far.wrong);
            metrics.cases++;
            positives++;
        }
        metrics.auc += positives > 0 ? within / positives : 0;
        measured += positives > 0;
    }
    metrics.auc /= measured;
    metrics.auc_pooled /= (double)metrics.cases;
    metrics.ap /= (double)metrics.cases;
    return metrics;
}

static void check_way(const OwRun *run, bool (*fill)(const OwRun *, OwAucAccumulator *, GError **),
                      double tolerance)
{
    g_autoptr(OwSplit) split =
        ow_split_folds(run->scene->links[OW_TUMORS], run->scene->data->cohort->patient_of, FOLDS, 5, NULL);
    g_auto(OwCandidates) candidates = ow_candidates_of(split, run->scene->data->cohort);
    assert_true(candidates.assays->len > 1 && ow_sparse_entries(candidates.absent_genes) > 3);
    assert_true(ow_assay(&candidates, candidates.assay_of[FIRST_ON_PANEL])->count <= GENES / 2);
    uint32_t halves[SAMPLES];
    for (unsigned sample = 0; sample < SAMPLES; sample++)
        halves[sample] = sample >= SAMPLES / 2;
    g_autoptr(OwAucAccumulator) accumulator = ow_accumulator_new(&candidates, FOLDS, halves, 2);
    assert_true(fill(run, accumulator, NULL));
    OwMetrics metrics[FOLDS][2];
    OwCurves curves;
    ow_accumulator_finish(accumulator, metrics[0], &curves);
    for (unsigned fold = 0; fold < FOLDS; fold++) {
        score_fold(*run, split, fold);
        for (unsigned half = 0; half < 2; half++) {
            OwMetrics expected = naive_metrics(split, fold, half * SAMPLES / 2, (half + 1) * SAMPLES / 2);
            assert_int_equal(metrics[fold][half].cases, expected.cases);
            assert_near(metrics[fold][half].auc, expected.auc, tolerance);
            assert_near(metrics[fold][half].auc_pooled, expected.auc_pooled, tolerance);
            assert_near(metrics[fold][half].ap, expected.ap, tolerance);
        }
    }
}

static bool by_samples(const OwRun *run, OwAucAccumulator *accumulator, GError **error)
{
    return ow_accumulate_by_samples(run, &(OwProtocol){0}, &run->params, &accumulator, 1, error);
}

static bool by_genes(const OwRun *run, OwAucAccumulator *accumulator, GError **error)
{
    return ow_accumulate_by_genes(run, &(OwProtocol){0}, accumulator, error);
}

static OwCohortEvidence *made_up_evidence(const OwScene *scene, uint32_t variant)
{
    uint32_t genes = scene->data->cohort->gene_count;
    OwCohortEvidence *evidence = ow_refcounted_new(sizeof *evidence + genes * sizeof *evidence->of, NULL);
    evidence->gene_count = genes;
    for (uint32_t gene = 0; gene < genes; gene++)
        evidence->of[gene] = (OwGeneEvidence){(float)((gene + variant) % 5), 1, 0.5F};
    evidence->key = ow_cache_key("made up");
    OW_KEY_ADD(&evidence->key, variant);
    return evidence;
}

/* A link's weight differs from fold to fold, and the evidence from tumor to tumor too. */
static bool weigh_unevenly(const OwRun *run, bool by_drivers, OwQuery *queries, size_t count,
                           G_GNUC_UNUSED GError **error)
{
    for (OwQuery *query = queries; by_drivers && query < queries + count; query++) {
        query->evidence = made_up_evidence(run->scene, query->seed_count % 3);
        for (uint32_t i = 0; i < query->seed_count; i++)
            query->seeds[i].weight = 1 / (1.0F + (float)(i * i));
    }
    return true;
}

static void check_weighted_seeds(const OwRun *run)
{
    g_autoptr(OwSplit) split = ow_split_folds(run->scene->links[OW_TUMORS], NULL, FOLDS, 5, NULL);
    g_auto(OwCandidates) candidates = ow_candidates_of(split, run->scene->data->cohort);
    OwProtocol protocol = {.weigh = weigh_unevenly, .by_drivers = true};
    enum { BY_GENES, BY_SAMPLES, UNWEIGHTED, WAYS };
    OwMetrics metrics[WAYS][FOLDS];
    for (unsigned way = 0; way < WAYS; way++) {
        g_autoptr(OwAucAccumulator) accumulator = ow_accumulator_new(&candidates, FOLDS, NULL, 1);
        protocol.by_drivers = way != UNWEIGHTED;
        assert_true(way == BY_SAMPLES
                        ? ow_accumulate_by_samples(run, &protocol, &run->params, &accumulator, 1, NULL)
                        : ow_accumulate_by_genes(run, &protocol, accumulator, NULL));
        ow_accumulator_finish(accumulator, metrics[way], &(OwCurves){0});
    }
    for (unsigned fold = 0; fold < FOLDS; fold++) {
        assert_near(metrics[BY_GENES][fold].auc, metrics[BY_SAMPLES][fold].auc, 2e-4);
        assert_near(metrics[BY_GENES][fold].auc_pooled, metrics[BY_SAMPLES][fold].auc_pooled, 2e-4);
        assert_true(fabs(metrics[BY_GENES][fold].auc_pooled - metrics[UNWEIGHTED][fold].auc_pooled) > 2e-3);
    }
}

static void check_every_way(void)
{
    g_autoptr(OwWorkspace) workspace = load_random_cohort();
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    OwRun heat = ow_state_run(state, NULL, NULL);
    OwRun product = ow_state_run(state, ow_model_find("product", NULL), NULL);
    check_way(&heat, by_samples, 1e-12);
    /* Summing in another order moves the last bit, which may swap a pair of near-equal scores. */
    check_way(&heat, by_genes, 2e-4);
    OwRun without_evidence = ow_run_without_evidence(&heat);
    check_weighted_seeds(&without_evidence);
    check_weighted_seeds(&heat);
    check_way(&product, by_samples, 1e-12);
    check_way(&product, ow_accumulate_by_counts, 1e-12);
}

/* S2 is a second sample of the patient of S1, and the only one to have C. */
static void test_a_tumor_has_no_support_from_its_own_patient(G_GNUC_UNUSED void **state)
{
    write_file("twins.tsv", "sample\tgene\tpatient\nS1\tA\tP\nS2\tA\tP\nS2\tB\tP\nS2\tC\tP\n"
                            "T1\tA\tQ\nT1\tD\tQ\nT2\tA\tQ\nT2\tD\tQ\nU\tB\tR\nU\tD\tR\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    const struct {
        const char *model;
        double b, c, d;
    } cases[] = {
        {"frequency", 1, 0, 2}, {"neighbors", 0, 0, 1}, {"resource", 0, 0, 0.5}, {"attachment", 2, 0, 3}};
    assert_null(run_commands(workspace, "reset paper; load twins.tsv"));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(OwTable) table =
            run_commands(workspace, "model %s; sample S1; rank top=all", cases[i].model);
        assert_near(cell_of(table, "B", "score"), cases[i].b, 1e-6);
        assert_near(cell_of(table, "C", "score"), cases[i].c, 1e-6);
        assert_near(cell_of(table, "D", "score"), cases[i].d, 1e-6);
    }
}

static void test_every_way_agrees_with_the_definitions(G_GNUC_UNUSED void **state)
{
    on_every_path(check_every_way);
}

/* Crowded near 1, with ties, and with outliers that stretch the range. */
static float awkward_score(OwRandom *random)
{
    const float outliers[] = {0, -0.0F, -3, 1e30F, 1e-40F};
    uint32_t kind = ow_random_below(random, 40);
    return kind < G_N_ELEMENTS(outliers) ? outliers[kind] * (float)(1 + ow_random_below(random, 9))
                                         : 1 + (float)ow_random_below(random, 900) * FLT_EPSILON;
}

/* Spread over some octaves, but for a crowd that fills a few bins many times over. */
static float spread_score(OwRandom *random)
{
    return (float)exp(ow_random_below(random, 4) ? 6 * ow_random_real(random) : ow_random_below(random, 7));
}

static void check_counts(float (*positive_score)(OwRandom *), float (*negative_score)(OwRandom *))
{
    /* Enough negatives for several batches, and for a bin's count of wraps to wrap. */
    enum { POSITIVES = 300, TILES = 725 };
    OwRandom random = ow_random_stream(4, 0);
    float positives[POSITIVES];
    static OwTile negatives[TILES];
    for (unsigned i = 0; i < POSITIVES; i++)
        positives[i] = positive_score(&random);
    for (unsigned i = 0; i < TILES * OW_TILE; i++)
        negatives[i / OW_TILE].lane[i % OW_TILE] = i % 100 ? negative_score(&random) : -INFINITY;
    OwIntervals intervals;
    OwPool pooled;
    ow_intervals_init(&intervals, positives, POSITIVES);
    ow_pool_init(&pooled, &intervals);
    OwRankCount ranks[POSITIVES] = {0};
    OwCounting counting = {1, &pooled, (uint32_t[]){0, POSITIVES}, positives, ranks};
    OW_SIMD(ow_count_negatives)(&counting, negatives, TILES);
    ow_pool_finish(&pooled);
    for (unsigned i = 0; i < POSITIVES; i++) {
        OwRankCount expected = {0};
        for (unsigned j = 0; j < TILES * OW_TILE; j++) {
            expected.above += negatives[j / OW_TILE].lane[j % OW_TILE] > positives[i];
            expected.not_below += negatives[j / OW_TILE].lane[j % OW_TILE] >= positives[i];
        }
        size_t bound = 0;
        while (intervals.bounds[bound + 1] != ow_score_key(positives[i]))
            bound += 2;
        assert_memory_equal(&ranks[i], &expected, sizeof expected);
        assert_int_equal(intervals.above[bound], expected.not_below);
        assert_int_equal(intervals.above[bound + 1], expected.above);
    }
    ow_pool_clear(&pooled);
    ow_intervals_clear(&intervals);
}

static float smooth_score(OwRandom *random)
{
    return (float)exp(1 + 4 * ow_random_real(random));
}

static float crowded_score(OwRandom *random)
{
    return ow_random_below(random, 10) ? 20 : smooth_score(random);
}

static void check_intervals(void)
{
    check_counts(awkward_score, awkward_score);
    check_counts(spread_score, spread_score);
    check_counts(smooth_score, spread_score);
    check_counts(smooth_score, awkward_score);
    check_counts(smooth_score, crowded_score);
}

static void test_intervals_count_exactly(G_GNUC_UNUSED void **state)
{
    on_every_path(check_intervals);
}

static void test_the_curves_enclose_the_metrics(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load demo"));
    g_autoptr(OwState) demo = ow_workspace_state(workspace);
    g_autoptr(OwSplit) split = ow_split_folds(demo->scene->links[OW_TUMORS], NULL, FOLDS, 1, NULL);
    for (OwTask task = 0; task < OW_TASKS; task++) {
        OwRun run = ow_state_run(demo, ow_model_for_task(task), NULL);
        g_autoptr(OwEvaluation) result =
            ow_evaluate(&run, &(OwProtocol){.task = task, .split = split, .hold = OW_HOLD_GENE}, NULL);
        double area = 0;
        double pooled = 0;
        for (unsigned i = 1; i < OW_CURVE_POINTS; i++) {
            area += (result->curves.roc[i - 1] + result->curves.roc[i]) / 2 / (OW_CURVE_POINTS - 1);
            pooled +=
                (result->curves.roc_pooled[i - 1] + result->curves.roc_pooled[i]) / 2 / (OW_CURVE_POINTS - 1);
        }
        assert_near(area, result->metrics.auc, 0.003);
        assert_near(pooled, result->metrics.auc_pooled, 0.003);
    }
}

static void test_a_patients_shared_links_are_held_out_together(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = load_random_cohort();
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    const OwSparse *links = now->scene->links[OW_TUMORS];
    g_autoptr(OwSplit) split = ow_split_folds(links, now->scene->data->cohort->patient_of, 10, 1, NULL);
    unsigned shared = 0;
    for (uint32_t gene = 0; gene < GENES; gene++) {
        if (cohort.at[4][gene] == 0 || cohort.at[5][gene] == 0)
            continue;
        assert_int_equal(split->fold_of[ow_sparse_find(links, 4, gene)],
                         split->fold_of[ow_sparse_find(links, 5, gene)]);
        shared++;
    }
    assert_true(shared > 3);
}

static void test_folds_come_from_a_file(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", "gene1\tgene2\nA\tB\nC\tD\n");
    write_file("small.tsv", "sample\tgene\nS\tA\nS\tB\nT\tC\nT\tD\nU\tB\nU\tD\n");
    write_file("folds.csv", "Fold,Gene,Sample\n1,b,s\n2,D,T\n2,A,T\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table = run_commands(workspace, "load net.tsv small.tsv; eval folds=folds.csv");
    assert_near(cell_of(table, "heat", "auc"), 1, 0);
    assert_near(cell_of(table, "heat", "cases"), 2, 0);
    assert_near(cell_of(table, "burden", "auc"), 0.5, 0);
    assert_contains(last_notes(), "1 row is no link");
    assert_contains(last_notes(), "no fold to 4 links");
    assert_refused(workspace, "eval", "too few links");
    assert_refused(workspace, "eval split=0.01", "too few links");
    assert_refused(workspace, "eval folds=1", "from 2 to 100");
    assert_refused(workspace, "eval folds=net.tsv", "net.tsv");
    assert_refused(workspace, "eval hold=gene", "no cancer-gene links");
    assert_refused(workspace, "eval folds=folds.csv > folds.csv", "is read by folds=");
}

static void test_breakdowns_cover_every_case(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    const char *const options[][2] = {{"split=75/25", "by=site"}, {"hold=link", "by=cancer"}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autoptr(OwTable) whole = run_commands(workspace, "load demo; eval baselines=no %s", options[i][0]);
        g_autoptr(OwTable) parts =
            run_commands(workspace, "eval baselines=no %s %s", options[i][0], options[i][1]);
        double cases = 0;
        for (size_t row = 0; row < ow_table_rows(parts); row++)
            cases += ow_table_number(parts, row, (size_t)ow_table_find_column(parts, "cases"));
        assert_true(ow_table_rows(parts) > 3);
        assert_near(cases, ow_table_number(whole, 0, (size_t)ow_table_find_column(whole, "cases")), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_way_agrees_with_the_definitions),
        cmocka_unit_test(test_intervals_count_exactly),
        cmocka_unit_test(test_the_curves_enclose_the_metrics),
        cmocka_unit_test(test_a_patients_shared_links_are_held_out_together),
        cmocka_unit_test(test_a_tumor_has_no_support_from_its_own_patient),
        cmocka_unit_test(test_folds_come_from_a_file),
        cmocka_unit_test(test_breakdowns_cover_every_case),
    };
    return RUN_TESTS(tests);
}
