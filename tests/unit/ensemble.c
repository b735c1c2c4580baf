#include <string.h>

#include "base/order.h"
#include "base/random.h"
#include "eval/split.h"
#include "models/ensemble/logistic.h"
#include "models/ensemble/partners.h"
#include "tests/support/support.h"

/* Genes, and the cancers and sites that favour them, fall into modules by their numbers. */
enum { GENES = 240, MODULES = 6, SAMPLES = 240, CANCERS = 12 };

static uint32_t gene_of_module(OwRandom *random, unsigned module)
{
    return ow_random_below(random, GENES / MODULES) * MODULES + module % MODULES;
}

static void write_network(void)
{
    OwRandom random = ow_random_stream(1, 0);
    g_autoptr(GString) text = g_string_new("gene1\tgene2\n");
    for (unsigned gene = 0; gene < GENES; gene++)
        for (unsigned i = 0; i < 5; i++)
            g_string_append_printf(text, "G%03u\tG%03u\n", gene,
                                   gene_of_module(&random, i ? gene : ow_random_below(&random, MODULES)));
    write_file("ppi.tsv", text->str);
    write_file("complexes.gmt", "c1\t\tG000\tG006\tG012\tG018\nc2\t\tG001\tG007\tG013\n");
}

/* With `twins` each patient has two equal samples. */
static void write_cohort(bool planted, bool twins)
{
    OwRandom random = ow_random_stream(2, 0);
    g_autoptr(GString) text = g_string_new("sample\tgene\tsite\tpatient\n");
    for (unsigned patient = 0; patient < SAMPLES; patient++) {
        for (unsigned i = 0; i < 20; i++) {
            uint32_t gene =
                planted && i % 4 ? gene_of_module(&random, patient) : ow_random_below(&random, GENES);
            for (unsigned twin = 0; twin <= twins; twin++)
                g_string_append_printf(text, "S%03u-%u\tG%03u\tT%u\tP%03u\n", patient, twin, gene,
                                       patient % 3, patient);
        }
    }
    write_file("cohort.tsv", text->str);
}

static void write_cancers(bool planted, unsigned draw)
{
    OwRandom random = ow_random_stream(3, draw);
    g_autoptr(GString) text = g_string_new("cancer\tgene\n");
    for (unsigned cancer = 0; cancer < CANCERS; cancer++)
        for (unsigned i = 0; i < 12; i++)
            g_string_append_printf(text, "C%02u\tG%03u\n", cancer,
                                   planted ? gene_of_module(&random, cancer)
                                           : ow_random_below(&random, GENES));
    write_file("links.tsv", text->str);
}

static OwWorkspace *workspace_with(const char *files, bool planted)
{
    write_network();
    write_cohort(planted, false);
    write_cancers(planted, 0);
    OwWorkspace *workspace = ow_workspace_new();
    G_GNUC_UNUSED g_autoptr(OwTable) table = run_commands(workspace, "load %s; model ensemble", files);
    return workspace;
}

static double auc_of(OwWorkspace *workspace, const char *commands)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s baselines=no", commands);
    return cell_of(table, "ensemble", "auc");
}

static void keep_scores(size_t query, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    memcpy((float *)context + query * GENES, scores->values[OW_GENE], GENES * sizeof(float));
}

static float *scores_of(const OwScene *scene, const OwQuery *queries, size_t count)
{
    assert_int_equal(ow_layer(scene->data, OW_GENE)->count, GENES);
    float *scores = g_new(float, count *GENES);
    OwRun run = {.scene = scene, .model = ow_ensemble_models};
    assert_true(run.model->score(&run, queries, count, keep_scores, scores, NULL));
    return scores;
}

static void logarithms_and_chances_match_libm(G_GNUC_UNUSED void **state)
{
    OwIsa original = ow_isa();
    for (OwIsa isa = 0; isa < OW_ISA_COUNT && ow_set_isa(isa); isa++) {
        g_auto(OwFeatures) features = {.genes = 200};
        float *column = ow_features_add(&features, OW_BY_LENGTH);
        for (int i = 0; i < 200; i++)
            column[i] = expf(0.37F * (float)(i - 100));
        ow_features_log(&features, column);
        g_autoptr(OwLanes) chances = ow_lanes_new(ow_blocks_for(200));
        for (unsigned sharp = 0; sharp < 2; sharp++) {
            ow_logistic_predict(&(OwLogistic){.base = 1, .sharp = sharp, .weight = {0.5F}}, &features,
                                chances);
            for (int i = 0; i < 200; i++) {
                assert_near(column[i], 0.37 * (i - 100), 1e-5);
                assert_near(((float *)chances)[i] / ow_logistic_chance(1 + 0.5 * column[i], sharp), 1, 1e-5);
            }
        }
    }
    ow_set_isa(original);
}

static void check_regression(double mislabeled)
{
    g_auto(OwFeatures) features = {.genes = 100};
    float *length = ow_features_add(&features, OW_BY_LENGTH);
    float *site = ow_features_add(&features, OW_BY_SITE);
    float *constant = ow_features_add(&features, OW_BY_LINKS);
    g_autoptr(GArray) list = ow_examples_new(1);
    OwExamples *examples = (OwExamples *)list->data;
    for (uint32_t gene = 0; gene < 100; gene++) {
        length[gene] = (float)gene / 20;
        site[gene] = (float)(gene % 7);
        constant[gene] = 7;
        double chance = (1 - mislabeled) * ow_logistic_chance(2 * length[gene] - 0.5 * site[gene] - 6, false);
        ow_examples_add(examples, &features, gene, true, chance);
        ow_examples_add(examples, &features, gene, false, 1 - chance);
    }
    OwLogistic model;
    assert_true(ow_logistic_fit(&model, examples, 1, (OwFitting){0, 1e-6, mislabeled}, NULL, NULL));
    assert_near(model.weight[0], 2, 1e-3);
    assert_near(model.weight[1], -0.5, 1e-3);
    assert_near(model.weight[2], 0, 0);
    assert_true(ow_logistic_fit(&model, examples, 1, (OwFitting){1U << OW_BY_SITE, 1e-6, 0}, NULL, NULL));
    assert_near(model.weight[1], 0, 0);
}

static void regression_recovers_its_weights(G_GNUC_UNUSED void **state)
{
    check_regression(0);
    check_regression(0.4);
}

/* Two cohorts differ only in the first patient's genes, and neither version may show in its prediction. */
static void a_patient_is_left_out_of_its_own_regression(G_GNUC_UNUSED void **state)
{
    enum { ROWS = 60, EACH = 8, COLUMNS = 32 };
    uint32_t row[ROWS * EACH];
    uint32_t column[ROWS * EACH];
    OwRandom random = ow_random_stream(4, 0);
    for (uint32_t i = 0; i < ROWS * EACH; i++) {
        row[i] = i / EACH;
        column[i] = i % EACH * 4 + (i < EACH ? 0 : ow_random_below(&random, 4));
    }
    g_autofree uint32_t *all = ow_sequence(ROWS);
    g_autoptr(GArray) patients = g_array_append_vals(g_array_new(false, false, sizeof(uint32_t)), all, ROWS);
    float carriers[COLUMNS];
    for (uint32_t gene = 0; gene < COLUMNS; gene++)
        carriers[gene] = ROWS;
    OwQuery tumor = {.seeds = (OwSeed[]){{OW_GENE, 0, 1}, {OW_GENE, 4, 1}, {OW_GENE, 9, 1}}, .seed_count = 3};
    float left_out[2][COLUMNS];
    float left_in[2][COLUMNS];
    for (unsigned version = 0; version < 2; version++) {
        for (uint32_t i = 0; i < EACH; i++)
            column[i] += version;
        g_autoptr(OwSparse) links = ow_sparse_from_pairs(
            ROWS, COLUMNS, &(OwPairs){.count = ROWS * EACH, .row = row, .column = column});
        OwPartners partners = ow_partners_fit(links, patients, carriers, NULL);
        assert_int_equal(partners.count, COLUMNS);
        ow_partners_predict(&partners, links, 0, &tumor, left_out[version]);
        ow_partners_predict(&partners, links, OW_NONE, &tumor, left_in[version]);
        ow_partners_clear(&partners);
    }
    for (uint32_t gene = 0; gene < COLUMNS; gene++)
        assert_near(left_out[0][gene], left_out[1][gene], 1e-5);
    assert_true(left_in[0][8] > left_in[1][8] + 0.01);
}

static void planted_structure_is_found(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) all = workspace_with("ppi.tsv complexes.gmt cohort.tsv links.tsv", true);
    assert_true(auc_of(all, "eval task=tumors split=0.1") > 0.75);
    assert_true(auc_of(all, "eval task=cancers hold=gene") > 0.85);
    assert_true(auc_of(all, "eval task=cancers hold=link") > 0.85);
    g_autoptr(OwWorkspace) cohort = workspace_with("cohort.tsv", true);
    assert_true(auc_of(cohort, "eval split=0.1") > 0.75);
}

static void uniform_links_give_chance(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv complexes.gmt cohort.tsv links.tsv", false);
    assert_near(auc_of(workspace, "eval task=tumors folds=3"), 0.5, 0.02);
    /* One draw of so few genes is off by about 0.06. A fold's genes are all negatives to its fit, which among
     * 240 genes costs them 0.04; an advantage would be a leak. */
    const unsigned draws = 16;
    double mean = 0;
    for (unsigned draw = 0; draw < draws; draw++) {
        write_cancers(false, draw);
        g_autoptr(OwWorkspace) fresh = ow_workspace_new();
        mean +=
            auc_of(fresh, "load ppi.tsv cohort.tsv links.tsv; model ensemble; eval task=cancers hold=gene") /
            draws;
    }
    assert_near(mean, 0.48, 0.045);
}

static void twins_teach_nothing(G_GNUC_UNUSED void **state)
{
    write_cohort(false, true);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_near(auc_of(workspace, "load cohort.tsv; model ensemble; eval folds=3"), 0.5, 0.02);
}

/* The scene in which the held-out links never were, or went to other cancers, gives the same scores. */
static void check_blind(const OwScene *scene, const OwQuery *query, const float *scores, unsigned shift)
{
    const OwSparse *links = scene->links[OW_CANCERS];
    g_autofree uint32_t *rows = g_new(uint32_t, ow_sparse_entries(links));
    for (uint32_t cancer = 0; cancer < links->rows; cancer++)
        for (uint32_t entry = links->start[cancer]; entry < links->start[cancer + 1]; entry++)
            rows[entry] = !ow_query_holds(query, cancer, links->column[entry]) ? cancer
                          : shift                                              ? (cancer + shift) % CANCERS
                                                                               : OW_NONE;
    OwPairs pairs = {.count = ow_sparse_entries(links), .row = rows, .column = links->column};
    g_autoptr(OwSparse) changed = ow_sparse_from_pairs(links->rows, links->columns, &pairs);
    g_autoptr(OwScene) other = ow_scene_with_links(scene, OW_CANCERS, changed);
    g_autofree float *again = scores_of(other, query, 1);
    /* The walk is solved to a tolerance, in an order that depends on its edges. */
    for (uint32_t gene = 0; gene < GENES; gene++)
        assert_near(again[gene] / scores[gene], 1, 1e-4);
}

static void a_case_cannot_see_its_held_out_links(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv complexes.gmt cohort.tsv links.tsv", true);
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    const OwSparse *cancers = ow_scene_links(now->scene, OW_GENE, OW_CANCER);
    unsigned recurring = 0;
    for (uint32_t gene = 0; gene < 40; gene++) {
        uint32_t count = ow_sparse_degree(cancers, gene);
        recurring += count > 1;
        for (OwHold hold = OW_HOLD_GENE; count > 0 && hold <= (count > 1 ? OW_HOLD_LINK : OW_HOLD_GENE);
             hold++) {
            g_auto(OwQuery) query =
                ow_query_holding(now->scene, cancers->column[cancers->start[gene]], gene, hold);
            g_autofree float *scores = scores_of(now->scene, &query, 1);
            check_blind(now->scene, &query, scores, 0);
            if (hold == OW_HOLD_GENE)
                check_blind(now->scene, &query, scores, 1);
        }
    }
    assert_true(recurring > 0);
}

static GArray *queries_for_all(const OwScene *scene, OwTask task)
{
    GArray *queries = ow_queries_new();
    for (uint32_t subject = 0; subject < scene->links[task]->rows; subject++) {
        OwQuery query = ow_query_for_subject(scene, task, subject);
        g_array_append_val(queries, query);
    }
    return queries;
}

static void a_fold_cannot_see_the_dataset(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) planted = workspace_with("ppi.tsv cohort.tsv", true);
    g_autoptr(OwWorkspace) uniform = workspace_with("ppi.tsv cohort.tsv", false);
    g_autoptr(OwState) one = ow_workspace_state(planted);
    g_autoptr(OwState) other = ow_workspace_state(uniform);
    g_autoptr(OwScene) fold = ow_scene_with_links(other->scene, OW_TUMORS, one->scene->links[OW_TUMORS]);
    g_autoptr(GArray) queries = queries_for_all(fold, OW_TUMORS);
    g_autofree float *expected = scores_of(one->scene, (OwQuery *)queries->data, SAMPLES);
    g_autofree float *found = scores_of(fold, (OwQuery *)queries->data, SAMPLES);
    assert_memory_equal(found, expected, sizeof(float) * SAMPLES * GENES);
}

/* Each of 50 samples has 20 genes, drawn uniformly from so many. */
static OwWorkspace *sparse_workspace(unsigned genes, unsigned draw)
{
    OwRandom random = ow_random_stream(5, draw);
    g_autoptr(GString) text = g_string_new("sample\tgene\n");
    for (unsigned link = 0; link < 1000; link++)
        g_string_append_printf(text, "S%03u\tG%03u\n", link / 20, ow_random_below(&random, genes));
    write_file("sparse.tsv", text->str);
    OwWorkspace *workspace = ow_workspace_new();
    G_GNUC_UNUSED g_autoptr(OwTable) table = run_commands(workspace, "load sparse.tsv; model ensemble");
    return workspace;
}

/* Most genes have one link here, which a fold may take. */
static void a_small_random_cohort_gives_chance(G_GNUC_UNUSED void **state)
{
    const unsigned draws = 8;
    double ensemble = 0;
    double frequency = 0;
    for (unsigned draw = 0; draw < draws; draw++) {
        g_autoptr(OwWorkspace) workspace = sparse_workspace(2000, draw);
        g_autoptr(OwTable) table = run_commands(workspace, "eval");
        assert_contains(last_notes(), "held-out links could not be judged");
        ensemble += cell_of(table, "ensemble", "auc") / draws;
        frequency += cell_of(table, "frequency", "auc") / draws;
    }
    assert_near(ensemble, 0.5, 0.03);
    assert_near(frequency, 0.5, 0.03);
}

static void a_cohort_that_shares_few_genes_goes_by_frequency(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = sparse_workspace(20000, 0);
    g_autoptr(OwTable) table = run_commands(workspace, "eval");
    assert_contains(last_notes(), "go by their frequency");
    assert_near(cell_of(table, "ensemble", "auc"), cell_of(table, "frequency", "auc"), 1e-9);
}

static void chances_are_calibrated(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv cohort.tsv", true);
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    g_autoptr(OwSplit) split = ow_split_once(now->scene->links[OW_TUMORS], NULL, 0.1, 5, NULL);
    g_autoptr(OwSparse) training = ow_split_training(split, 0);
    g_autoptr(OwScene) fold = ow_scene_with_links(now->scene, OW_TUMORS, training);
    g_autoptr(GArray) queries = queries_for_all(fold, OW_TUMORS);
    g_autofree float *chances = scores_of(fold, (OwQuery *)queries->data, SAMPLES);
    double expected[2] = {0};
    double found[2] = {0};
    for (uint32_t pair = 0; pair < SAMPLES * GENES; pair++) {
        if (ow_sparse_find(training, pair / GENES, pair % GENES) != OW_NONE)
            continue;
        expected[chances[pair] > 0.01] += chances[pair];
        found[chances[pair] > 0.01] += ow_sparse_find(split->links, pair / GENES, pair % GENES) != OW_NONE;
    }
    for (unsigned likely = 0; likely < 2; likely++)
        assert_near(found[likely], expected[likely], 3 * sqrt(expected[likely]));
}

static void scores_depend_on_the_query_alone(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv complexes.gmt cohort.tsv links.tsv", true);
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    for (OwTask task = 0; task < OW_TASKS; task++) {
        g_autoptr(GArray) queries = queries_for_all(now->scene, task);
        size_t last = queries->len - 1;
        ow_set_threads(3);
        g_autofree float *together = scores_of(now->scene, (OwQuery *)queries->data, queries->len);
        ow_set_threads(1);
        g_autoptr(OwScene) fresh = ow_scene_on(now->scene, now->scene->data, NULL);
        g_autofree float *alone = scores_of(fresh, &g_array_index(queries, OwQuery, last), 1);
        assert_memory_equal(alone, together + last * GENES, GENES * sizeof(float));
    }
    ow_set_threads(0);
}

static void terms_add_up_for_every_kind_of_seeds(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv complexes.gmt cohort.tsv links.tsv", true);
    const char *picks[] = {"sample S000-0", "site T0", "seeds G000=5 G006=5 G012=4 G018=5", "cancer C00"};
    for (size_t i = 0; i < G_N_ELEMENTS(picks); i++) {
        g_autoptr(OwTable) ranking = run_commands(workspace, "%s; rank top=1 known=yes", picks[i]);
        assert_int_equal(strtol(ow_table_text(ranking, 0, 1, NULL) + 1, NULL, 10) % 3, 0);
        g_autoptr(OwState) now = ow_workspace_state(workspace);
        g_auto(OwQuery) query = {0};
        assert_true(ow_state_query(now, NULL, &query, NULL));
        g_autofree float *scores = scores_of(now->scene, &query, 1);
        OwRun run = ow_state_run(now, NULL, NULL);
        for (uint32_t gene = 0; gene < 30; gene++) {
            g_autoptr(GArray) shares = g_array_new(false, false, sizeof(OwShare));
            assert_true(ow_ensemble_models->explain(&run, &query, OW_GENE, gene, shares, NULL));
            assert_true(shares->len >= 4);
            double sum = 0;
            for (unsigned term = 0; term < shares->len; term++)
                sum += g_array_index(shares, OwShare, term).amount;
            assert_near(sum / scores[gene], 1, 1e-4);
        }
    }
}

static void evidence_can_be_left_out(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv cohort.tsv", true);
    g_autoptr(OwTable) with = run_commands(workspace, "sample S000-0; why G030");
    g_autoptr(OwTable) without = run_commands(workspace, "set without=partners; why G030");
    g_autofree char *before = table_text(with);
    g_autofree char *after = table_text(without);
    assert_contains(before, "co-alteration");
    assert_null(strstr(after, "co-alteration"));
}

static char *list_of_twenty(const uint32_t *numbers, unsigned factor)
{
    GString *command = g_string_new("seeds");
    for (unsigned i = 0; i < 20; i++)
        g_string_append_printf(command, " G%03u", numbers[i] * factor);
    return g_string_free(command, false);
}

static void a_long_list_teaches_without_any_cancer(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv", true);
    g_autofree uint32_t *numbers = ow_sequence(GENES);
    g_autofree char *list = list_of_twenty(numbers, MODULES);
    g_autoptr(OwTable) ranking = run_commands(workspace, "%s; rank top=10", list);
    for (size_t row = 0; row < 10; row++)
        assert_int_equal(strtol(ow_table_text(ranking, row, 1, NULL) + 1, NULL, 10) % MODULES, 0);
    assert_true(auc_of(workspace, "eval scope=seeds") > 0.85);
    G_GNUC_UNUSED g_autoptr(OwTable) few = run_commands(workspace, "seeds G000 G006");
    assert_refused(workspace, "rank", "learns from 10 seeds or more");
}

/* The standard error of twenty cases is 0.065, and that of the mean 0.016. */
static void a_held_out_seed_is_not_learnt(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv", true);
    g_autofree uint32_t *genes = ow_sequence(GENES);
    const unsigned draws = 16;
    double mean = 0;
    for (unsigned draw = 0; draw < draws; draw++) {
        OwRandom random = ow_random_stream(6, draw);
        ow_random_shuffle(&random, genes, GENES);
        g_autofree char *list = list_of_twenty(genes, 1);
        g_autofree char *commands = g_strconcat(list, "; eval scope=seeds", NULL);
        mean += auc_of(workspace, commands) / draws;
    }
    assert_near(mean, 0.5, 0.05);
}

/* The cancers' genes are random, so only its own links could give such a seed away. */
static void a_held_out_seed_loses_its_cancers(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv links.tsv", false);
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    const OwSparse *cancers = ow_scene_links(now->scene, OW_GENE, OW_CANCER);
    g_autoptr(GString) commands = g_string_new("seeds");
    for (uint32_t gene = 0, count = 0; gene < GENES && count < 8; gene++) {
        if (ow_sparse_degree(cancers, gene) > 0) {
            g_string_append_printf(commands, " G%03u", gene);
            count++;
        }
    }
    g_string_append(commands, "; eval scope=seeds");
    assert_true(auc_of(workspace, commands->str) < 0.55);
}

static void a_list_gets_further_alterations_only_on_request(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv cohort.tsv links.tsv", true);
    g_autoptr(OwTable) usual = run_commands(workspace, "seeds G000 G006; why G030");
    g_autoptr(OwTable) asked = run_commands(workspace, "set predicts=alterations; why G030");
    g_autofree char *by_network = table_text(usual);
    g_autofree char *by_cohort = table_text(asked);
    assert_contains(by_network, "near the seeds");
    assert_null(strstr(by_network, "frequency"));
    assert_contains(by_cohort, "frequency");
}

static void too_few_links_are_refused(G_GNUC_UNUSED void **state)
{
    write_file("few.tsv", "sample\tgene\nA\tG001\nA\tG002\nB\tG001\n");
    write_file("one.tsv", "cancer\tgene\nC\tG001\nC\tG002\n");
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv few.tsv one.tsv", true);
    G_GNUC_UNUSED g_autoptr(OwTable) sample = run_commands(workspace, "sample A");
    assert_refused(workspace, "rank", "too few links to fit the ensemble: it has 2 patients");
    G_GNUC_UNUSED g_autoptr(OwTable) cancer = run_commands(workspace, "cancer C");
    assert_refused(workspace, "rank", "too few links to fit the ensemble: it has 2 cancer genes");
}

static void a_cancelled_fit_is_not_cached(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = workspace_with("ppi.tsv cohort.tsv links.tsv", true);
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    for (OwTask task = 0; task < OW_TASKS; task++) {
        g_auto(OwQuery) query = ow_query_for_subject(now->scene, task, 0);
        OwJob job = {.cancelled = true};
        OwRun run = {.scene = now->scene, .model = ow_ensemble_models, .job = &job};
        g_autoptr(GError) error = NULL;
        assert_false(run.model->score(&run, &query, 1, keep_scores, NULL, &error));
        assert_true(g_error_matches(error, OW_ERROR, OW_ERROR_CANCELLED));
        g_autofree float *scores = scores_of(now->scene, &query, 1);
        assert_true(scores[36] > scores[37]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logarithms_and_chances_match_libm),
        cmocka_unit_test(regression_recovers_its_weights),
        cmocka_unit_test(a_patient_is_left_out_of_its_own_regression),
        cmocka_unit_test(planted_structure_is_found),
        cmocka_unit_test(uniform_links_give_chance),
        cmocka_unit_test(twins_teach_nothing),
        cmocka_unit_test(a_case_cannot_see_its_held_out_links),
        cmocka_unit_test(a_fold_cannot_see_the_dataset),
        cmocka_unit_test(a_small_random_cohort_gives_chance),
        cmocka_unit_test(a_cohort_that_shares_few_genes_goes_by_frequency),
        cmocka_unit_test(chances_are_calibrated),
        cmocka_unit_test(scores_depend_on_the_query_alone),
        cmocka_unit_test(terms_add_up_for_every_kind_of_seeds),
        cmocka_unit_test(evidence_can_be_left_out),
        cmocka_unit_test(a_long_list_teaches_without_any_cancer),
        cmocka_unit_test(a_held_out_seed_is_not_learnt),
        cmocka_unit_test(a_held_out_seed_loses_its_cancers),
        cmocka_unit_test(a_list_gets_further_alterations_only_on_request),
        cmocka_unit_test(too_few_links_are_refused),
        cmocka_unit_test(a_cancelled_fit_is_not_cached),
    };
    return RUN_TESTS(tests);
}
