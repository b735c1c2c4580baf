/* permute, merge, and the plot of their p-values. */
#include <glob.h>
#include <string.h>

#include "analysis/significance/permutation.h"
#include "analysis/significance/shards.h"
#include "base/statistics.h"
#include "base/text.h"
#include "commands/evaluation/protocol.h"
#include "commands/pictures/plot_type.h"
#include "commands/ranking/subjects.h"
#include "data/network/project.h"
#include "models/prediction.h"

enum { DEFAULT_DRAWS = 1000, TOP_OF_MANY = 100 };
static const double LEVEL = 0.05;
typedef enum { RANKING, COHORT, HELD_OUT } Scope;
typedef enum { SCORES, KNOWN } Statistic;

typedef struct {
    OwCall *call;
    unsigned scope, statistic;
    OwSubjects subjects;
    OwRanking *ranking;  /* RANKING */
    OwProtocol protocol; /* HELD_OUT, as is the scene */
    OwScene *training;
    OwPermutationTest test;
    OwShard *shard;
} Plan;

static void clear_plan(Plan *plan)
{
    ow_subjects_clear(&plan->subjects);
    ow_protocol_clear(&plan->protocol);
    g_clear_pointer(&plan->ranking, ow_unref);
    g_clear_pointer(&plan->training, ow_unref);
    ow_shard_free(plan->shard);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, clear_plan)

static bool read_draws(const OwCall *call, OwShard *shard, GError **error)
{
    size_t draws = DEFAULT_DRAWS;
    if (!ow_call_count(call, "n", 1, OW_MAX_DRAWS, &draws, error))
        return false;
    const char *text = ow_call_text(call, "shard");
    g_auto(GStrv) parts = g_strsplit(text ? text : "1/1", "/", 2);
    size_t most = MIN(draws, OW_MAX_SHARDS);
    guint64 number = 0;
    guint64 shards = 0;
    if (!parts[1] || !g_ascii_string_to_unsigned(parts[1], 10, 1, most, &shards, NULL) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, shards, &number, NULL))
        return ow_fail(error, "shard=%s: expected I/N with I from 1 to N, and with n=%zu at most %zu shards",
                       text, draws, most);
    shard->draws = (uint32_t)draws;
    shard->shard = (uint32_t)number;
    shard->shards = (uint32_t)shards;
    return true;
}

static bool read_options(Plan *plan, GError **error)
{
    const OwCall *call = plan->call;
    unsigned null = OW_NULL_NETWORK;
    if (!ow_call_choice(call, "null", &null, error) ||
        !ow_call_choice(call, "test", &plan->statistic, error) ||
        !ow_call_seed(call, &plan->test.seed, error) || !read_draws(call, plan->shard, error))
        return false;
    plan->test.null = null;
    bool names_subjects = ow_call_text(call, "site") || ow_call_text(call, "task");
    bool splits = ow_call_text(call, "split");
    if (splits)
        plan->scope = HELD_OUT;
    else if (names_subjects || plan->statistic == KNOWN)
        plan->scope = COHORT;
    if (!ow_call_choice(call, "scope", &plan->scope, error))
        return false;
    if (splits != (plan->scope == HELD_OUT))
        return ow_fail(error, "split= and scope=heldout go together, as in split=0.25");
    if (names_subjects && plan->scope == RANKING)
        return ow_fail(
            error,
            "site= and task= choose many samples or cancers, and scope=ranking tests the picked seeds");
    if (splits && plan->statistic == KNOWN)
        return ow_fail(error, "test=known is about new links, so it takes no split=");
    bool by_drivers = false;
    if (!ow_call_weights(call, &by_drivers, error))
        return false;
    if (splits && by_drivers)
        return ow_fail(error, "split= tests the propagation alone, so its weights are equal");
    if (ow_call_text(call, "weights") && plan->scope == RANKING)
        return ow_fail(error, "the picked seeds have their weights; give weights= to sample or site instead");
    if (ow_call_text(call, "layer") && (plan->scope != RANKING || plan->statistic == KNOWN))
        return ow_fail(error, "layer= is only for the scores of the current ranking");
    plan->test.top = plan->scope == COHORT || plan->statistic == KNOWN ? TOP_OF_MANY : SIZE_MAX;
    return ow_call_top(call, &plan->test.top, error);
}

static bool take_ranking(Plan *plan, GError **error)
{
    const OwState *state = plan->call->state;
    OwSubjects *subjects = &plan->subjects;
    subjects->run = ow_state_run(state, NULL, plan->call->job);
    OwQuery query = {0};
    bool found = ow_state_query(state, plan->call->job, &query, error);
    subjects->queries = g_array_append_vals(ow_queries_new(), &query, 1);
    if (!found)
        return false;
    subjects->task = ow_run_task(&subjects->run, &query);
    if (plan->test.null == OW_NULL_LINKS && query.kind == OW_FROM_LIST)
        return ow_fail(error, "null=links rewires the links of samples or cancers, and a list of seeds has "
                              "none; use null=seeds");
    /* Rewiring leaves each gene of a whole cohort as common as it was, and tears the events apart that make
     * a driver, so thousands of genes would beat every draw. */
    if (plan->test.null == OW_NULL_LINKS && query.kind == OW_FROM_SITE)
        return ow_fail(error,
                       "null=links rewires the links of single samples, and means nothing for a group; "
                       "use null=seeds, or contrast for the genes that set a group apart");
    plan->test.ranking = plan->ranking = ow_ranking_new(&subjects->run, &query, error);
    ow_run_note_remark(&subjects->run);
    return plan->ranking && ow_call_layer(plan->call, plan->ranking, &plan->test.layer, error);
}

/* This tests the propagation alone: seeds weigh 1, and there is no evidence. */
static bool hold_out(Plan *plan, GError **error)
{
    OwSubjects *subjects = &plan->subjects;
    if (!ow_call_protocol(plan->call, &plan->protocol, error))
        return false;
    plan->test.held_out = plan->protocol.split;
    g_autoptr(OwSparse) links = ow_split_training(plan->protocol.split, 0);
    subjects->run.scene = plan->training = ow_scene_with_links(subjects->run.scene, OW_TUMORS, links);
    for (unsigned i = 0; i < subjects->queries->len; i++) {
        OwQuery *query = &g_array_index(subjects->queries, OwQuery, i);
        ow_query_clear(query);
        *query = ow_query_for_subject(plan->training, OW_TUMORS, query->subject);
    }
    return true;
}

/* Samples whose seeds cannot spread stay in: leaving them out by their data would make q too small. */
static bool take_queries(Plan *plan, GError **error)
{
    OwSubjects *subjects = &plan->subjects;
    if (plan->scope == RANKING ? !take_ranking(plan, error) : !ow_call_subjects(plan->call, subjects, error))
        return false;
    if (plan->scope == HELD_OUT && !hold_out(plan, error))
        return false;
    if (subjects->run.model->walks_projects && ow_dataset_project(subjects->run.scene->data))
        return ow_fail(
            error,
            "the null models are for gene networks and cohorts, not for the layers of a MultiXrank project");
    plan->test.run = &subjects->run;
    plan->test.queries = subjects->queries;
    return plan->test.null == OW_NULL_LINKS || subjects->run.scene->network_count > 0 ||
           ow_fail(error, "this null needs a gene network; load one, or use null=links");
}

static char *describe(const Plan *plan)
{
    static const char *const nulls[] = {"network", "links", "seeds"};
    static const char *const scopes[] = {"ranking", "cohort", "heldout"};
    const OwRun *run = plan->test.run;
    g_autofree char *settings = ow_run_words(run);
    GString *text = g_string_append(g_string_new(run->model->name), settings);
    g_string_append_printf(text, ", null=%s scope=%s%s n=%u seed=%u", nulls[plan->test.null],
                           scopes[plan->scope], plan->statistic == KNOWN ? " test=known" : "",
                           plan->shard->draws, (unsigned)plan->test.seed);
    if (plan->test.top != SIZE_MAX)
        g_string_append_printf(text, " top=%zu", plan->test.top);
    return g_string_free(text, false);
}

static OwTable *score_results(const OwShard *whole, const double *q)
{
    OwTable *table = ow_table_new(NULL, 0);
    const char *label = whole->labels->data;
    for (uint32_t column = 0; column < whole->label_columns; column++, label += strlen(label) + 1)
        ow_table_add_column(table, label, OW_TEXT);
    static const char *const figures[] = {"score", "p", "q", "bonferroni"};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        ow_table_add_column(table, figures[i], OW_SCORE);
    for (unsigned row = 0; row < whole->listed->len; row++) {
        for (uint32_t column = 0; column < whole->label_columns; column++, label += strlen(label) + 1)
            ow_table_add_text(table, label);
        uint32_t reached =
            g_array_index(whole->reached, uint32_t, g_array_index(whole->listed, uint32_t, row));
        double p = ow_permutation_p(reached, whole->draws);
        ow_table_add_number(table, g_array_index(whole->scores, double, row));
        ow_table_add_number(table, p);
        ow_table_add_number(table, q[reached]);
        ow_table_add_number(table, fmin(1, p * whole->reached->len));
    }
    return table;
}

static OwTable *known_results(const OwShard *whole)
{
    OwTable *table =
        OW_TABLE({"top", OW_INTEGER}, {"known", OW_INTEGER}, {"expected", OW_SCORE}, {"p", OW_SCORE});
    ow_table_add_number(table, whole->top);
    ow_table_add_number(table, g_array_index(whole->scores, double, 0));
    ow_table_add_number(table, (double)whole->total / whole->draws);
    ow_table_add_number(table, ow_permutation_p(g_array_index(whole->reached, uint32_t, 0), whole->draws));
    return table;
}

/* Of a whole run. Notes what the draws allow. */
static OwTable *shard_results(const OwShard *whole, OwJob *job)
{
    double least_p = ow_permutation_p(0, whole->draws);
    ow_job_note(job, "%s; the smallest p that %u draw%s can give is %.3g", whole->about, whole->draws,
                ow_plural(whole->draws), least_p);
    if (whole->top > 0)
        return known_results(whole);
    size_t discoveries = 0;
    g_autofree double *q = ow_shard_q_by_count(whole, LEVEL, &discoveries);
    unsigned tested = whole->reached->len;
    g_autofree char *caveat =
        least_p * tested < LEVEL
            ? g_strdup("")
            : g_strdup_printf("; none can pass Bonferroni with fewer than %.0f draws", tested / LEVEL);
    ow_job_note(job, "%zu of the %u tested have q < %g%s", discoveries, tested, LEVEL, caveat);
    return score_results(whole, q);
}

static bool run_permute(OwCall *call, GError **error)
{
    g_auto(Plan) plan = {.call = call, .shard = ow_shard_new()};
    if (!read_options(&plan, error) || !take_queries(&plan, error))
        return false;
    g_autofree bool *known = plan.statistic == KNOWN ? ow_known_genes(call->state->scene) : NULL;
    if (plan.statistic == KNOWN && !known)
        return ow_fail(
            error,
            "test=known needs known cancer genes; load a list such as the Cancer Gene Census or IntOGen's");
    plan.test.known = known;
    OwShard *shard = plan.shard;
    if (!ow_permutation_run(&plan.test, shard, error))
        return false;
    shard->about = describe(&plan);
    if (!ow_call_text(call, "shard")) {
        call->table = shard_results(shard, call->job);
        return true;
    }
    shard->digest = ow_permutation_digest(&plan.test, shard);
    call->table = ow_shard_pack(shard);
    return true;
}

/* A word that names no file is a pattern, since no shell expands it inside a script or at the prompt. */
static void add_paths(GStrvBuilder *paths, const char *path)
{
    glob_t found = {0};
    if (g_file_test(path, G_FILE_TEST_EXISTS) || glob(path, 0, NULL, &found) != 0)
        g_strv_builder_add(paths, path);
    for (size_t i = 0; i < found.gl_pathc; i++)
        g_strv_builder_add(paths, found.gl_pathv[i]);
    globfree(&found);
}

static OwShard *merge_shards(const OwCall *call, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **word = call->args; *word; word++) {
        g_autofree char *path = ow_call_path(call, *word);
        add_paths(builder, path);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    for (char **path = paths; *path; path++) {
        if (ow_same_file(*path, call->output))
            return ow_fail_null(error, "%s is among the files to merge; write to another file", *path);
        ow_inputs_add(call->state->inputs, *path);
    }
    return ow_shards_merge((const char *const *)paths, call->job, error);
}

static bool run_merge(OwCall *call, GError **error)
{
    g_autoptr(OwShard) whole = merge_shards(call, error);
    if (whole)
        call->table = shard_results(whole, call->job);
    return whole != NULL;
}

static OwTable *merged_results(const OwCall *call, bool *whole, GError **error)
{
    if (g_hash_table_size(call->options) > 0)
        return ow_fail_null(
            error, "the shards hold their options, so plot pvalues FILE... takes only title= and size=");
    g_autoptr(OwShard) shard = merge_shards(call, error);
    if (!shard)
        return NULL;
    *whole = shard->listed->len == shard->reached->len;
    return shard_results(shard, call->job);
}

/* Unless top= says otherwise, only a test of a whole cohort's new links leaves rows out. */
static bool lists_every_hypothesis(const OwCall *call)
{
    const char *top = ow_call_text(call, "top");
    if (top)
        return g_ascii_strcasecmp(top, "all") == 0;
    bool of_cohort = ow_call_text(call, "task") || ow_call_text(call, "site") ||
                     g_strcmp0(ow_call_text(call, "scope"), "cohort") == 0;
    return !of_cohort || ow_call_text(call, "split");
}

bool ow_plot_pvalues(const OwCall *call, OwPlot *plot, GError **error)
{
    bool has_files = false;
    for (unsigned i = 0; i < call->arg_count; i++)
        has_files |= !strchr(call->args[i], '=');
    bool whole = lists_every_hypothesis(call);
    *plot = (OwPlot){
        .painter = &ow_chart_painter, .chart = OW_HISTOGRAM, .flags = OW_UNIT_RANGE | OW_CHANCE, .x = "p"};
    plot->table = has_files ? merged_results(call, &whole, error) : ow_call_ask(call, "permute", "", error);
    if (!plot->table)
        return false;
    if (ow_table_find_column(plot->table, "p") < 0)
        return ow_fail(error, "that gives no p-values; plot a whole run, or the files of all its shards");
    plot->title = g_strdup("Permutation p-values");
    /* A histogram of the top rows alone leans to small p, so it must say what it is. */
    plot->subtitle = g_strdup_printf(whole ? "All %zu hypotheses" : "The %zu best-scoring hypotheses",
                                     ow_table_rows(plot->table));
    plot->x_title = g_strdup("p");
    plot->y_title = g_strdup("Hypotheses");
    return true;
}

static const OwOption permute_options[] = {
    {"null", "network|links|seeds", "what is drawn at random (default network)", OW_A_CHOICE},
    {"n", "N", "how many draws (default 1000, at most 1000000)", OW_PLAIN},
    {"scope", "ranking|cohort|heldout",
     "the current ranking (default), every new link of every sample or cancer, or the links that split= "
     "holds out",
     OW_A_CHOICE},
    {"split", "SHARE", "test the held-out links of one split, as the heat paper does with 0.25", OW_PLAIN},
    {"test", "scores|known", "each score (default), or the number of known cancer genes at the top",
     OW_A_CHOICE},
    {"top", "N|all",
     "how many rows are listed (default all, or 100 of a cohort); for test=known, how many links count",
     OW_A_CHOICE},
    {"layer", "NAME", "the layer of the ranking (default gene)", OW_A_LAYER},
    {"shard", "I/N", "do only part I of N, for merge", OW_PLAIN},
    {"seed", "N", "of all that is drawn at random (default 1)", OW_PLAIN},
    {0},
};

const OwCommand ow_significance_commands[] = {
    {.name = "permute",
     .usage = "",
     .summary = "test scores against a null model",
     .details =
         "null=network rewires each gene network, keeping every degree: does the wiring matter? null=links "
         "rewires the sample-gene or cancer-gene links, keeping both sides' degrees: do one sample's or "
         "cancer's seeds matter? null=seeds redraws the seeds among genes of like degree: is the gene just a "
         "hub?\n"
         "p is (b + 1) / (n + 1), where b draws score at least as high. Rows are ordered by score. q "
         "(Benjamini-Hochberg) and bonferroni correct over all that were tested, listed or not. Read q, not "
         "p, for a link that you picked for its score.\n"
         "test=known counts the distinct known cancer genes in the 100 best new links of the cohort, or of "
         "scope=ranking, and gives their mean number in the draws and p.",
     .example = "cancer \"Breast cancer\"; permute null=seeds n=200 top=10",
     .options = permute_options,
     .shared_options = ow_subject_options,
     .run = run_permute},
    {.name = "merge",
     .usage = "FILE...",
     .summary = "join the shards of a permute",
     .details =
         "The table is the single run's, byte for byte, and no data need be loaded. A shard that is missing, "
         "repeated, damaged or of another run is refused. Shards may be TSV, CSV or JSON, and a name may "
         "hold the wildcards * and ?.",
     .example = "site GBM; permute n=40 top=5 shard=1/2 > part1.tsv; permute n=40 top=5 shard=2/2 > "
                "part2.tsv; merge part*.tsv",
     .least_args = 1,
     .most_args = OW_MANY,
     .noun = OW_A_PATH,
     .run = run_merge},
    {0},
};
