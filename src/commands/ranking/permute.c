/* What a permutation test is about, from the words of the command. */
#include "commands/ranking/permute.h"

#include <string.h>

#include "base/order.h"
#include "commands/evaluation/protocol.h"
#include "commands/ranking/predict.h"
#include "data/network/project.h"
#include "models/prediction.h"

enum { DEFAULT_DRAWS = 1000, TOP_OF_MANY = 100 };
typedef enum { RANKING, COHORT, HELD_OUT } Scope;
typedef enum { SCORES, KNOWN } Statistic;

typedef struct {
    OwCall *call;
    unsigned scope, statistic;
    size_t top;
    OwSubjects subjects;
    OwRanking *ranking;  /* RANKING */
    OwProtocol protocol; /* HELD_OUT, as is the scene */
    OwScene *training;
    OwNull null;
    OwScoreTest test;
    OwShard *shard;
} Plan;

static void clear_plan(Plan *plan)
{
    ow_subjects_clear(&plan->subjects);
    ow_protocol_clear(&plan->protocol);
    g_clear_pointer(&plan->ranking, ow_ranking_unref);
    g_clear_pointer(&plan->training, ow_scene_unref);
    g_clear_pointer(&plan->test.tested, ow_sparse_unref);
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
        !ow_call_seed(call, &plan->null.seed, error) || !read_draws(call, plan->shard, error))
        return false;
    plan->null.kind = null;
    bool names_subjects = ow_call_text(call, "site") || ow_call_text(call, "task");
    bool splits = ow_call_text(call, "split");
    plan->scope = splits ? HELD_OUT : names_subjects || plan->statistic == KNOWN ? COHORT : RANKING;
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
    if (ow_call_text(call, "layer") && (plan->scope != RANKING || plan->statistic == KNOWN))
        return ow_fail(error, "layer= is only for the scores of the current ranking");
    plan->top = plan->scope == COHORT || plan->statistic == KNOWN ? TOP_OF_MANY : SIZE_MAX;
    return ow_call_top(call, &plan->top, error);
}

static bool take_ranking(Plan *plan, GError **error)
{
    const OwState *state = plan->call->state;
    OwSubjects *subjects = &plan->subjects;
    subjects->run = ow_state_run(state, NULL, plan->call->job);
    OwQuery query = {0};
    if (!ow_state_query(state, &query, error))
        return false;
    subjects->queries = g_array_append_vals(ow_queries_new(), &query, 1);
    subjects->task = ow_run_task(&subjects->run, &query);
    plan->null.site = state->pick.names[0];
    if (plan->null.kind == OW_NULL_LINKS && query.kind == OW_FROM_LIST)
        return ow_fail(error, "null=links rewires the links of samples or cancers, and a list of seeds has "
                              "none; use null=seeds");
    plan->ranking = ow_ranking_new(&subjects->run, &query, error);
    ow_run_note_remark(&subjects->run);
    return plan->ranking && ow_call_layer(plan->call, plan->ranking, &plan->test.layer, error);
}

static bool hold_out(Plan *plan, GError **error)
{
    OwSubjects *subjects = &plan->subjects;
    if (!ow_call_protocol(plan->call, &plan->protocol, error))
        return false;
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
    if (subjects->run.model == ow_multiplex_models && ow_dataset_project(subjects->run.scene->data))
        return ow_fail(
            error,
            "the null models are for gene networks and cohorts, not for the layers of a MultiXrank project");
    plan->null.run = &subjects->run;
    plan->null.queries = ow_subjects_queries(subjects);
    plan->null.query_count = subjects->queries->len;
    return plan->null.kind == OW_NULL_LINKS || subjects->run.scene->network_count > 0 ||
           ow_fail(error, "this null needs a gene network; load one, or use null=links");
}

/* Writes the nodes that are tested for one query, and returns how many they are. */
static uint32_t list_nodes(const Plan *plan, const OwQuery *query, const OwMembers *members, uint32_t *nodes)
{
    uint32_t count = 0;
    if (plan->scope == HELD_OUT) {
        const OwSplit *split = plan->protocol.split;
        for (uint32_t entry = split->links->start[query->subject];
             entry < split->links->start[query->subject + 1]; entry++)
            if (split->fold_of[entry] == 0)
                nodes[count++] = split->links->column[entry];
        return count;
    }
    const OwSeed *seed = query->seeds;
    for (const uint32_t *node = members->nodes; node < members->nodes + members->count; node++) {
        bool is_seed = seed < query->seeds + query->seed_count && seed->node == *node;
        seed += is_seed;
        if (plan->ranking ? !plan->ranking->known[plan->test.layer][*node] : !is_seed)
            nodes[count++] = *node;
    }
    return count;
}

static bool list_hypotheses(Plan *plan, GError **error)
{
    const OwNull *null = &plan->null;
    const OwScene *scene = null->run->scene;
    const OwMembers *members = ow_scene_members(scene, plan->subjects.task, plan->test.layer);
    size_t most = plan->scope == HELD_OUT ? ow_sparse_entries(plan->protocol.split->links)
                                          : null->query_count * members->count;
    if (most > OW_MAX_HYPOTHESES)
        return ow_fail(error, "%zu links are past the limit of %d for one test; take one site= at a time",
                       most, OW_MAX_HYPOTHESES);
    OwSparse *tested = plan->test.tested = ow_sparse_new(
        (uint32_t)null->query_count, ow_layer(scene->data, plan->test.layer)->count, most, true);
    for (uint32_t i = 0; i < tested->rows; i++)
        tested->start[i + 1] = tested->start[i] + list_nodes(plan, &null->queries[i], members,
                                                             tested->column + tested->start[i]);
    if (MIN(plan->top, ow_sparse_entries(tested)) > OW_MAX_LISTED_LINKS)
        return ow_fail(error,
                       "a table is limited to %d links; lower top=, as all are tested whatever it lists",
                       OW_MAX_LISTED_LINKS);
    return ow_sparse_entries(tested) > 0 || ow_fail(error, "there is no link to test");
}

static uint32_t row_of_entry(const OwSparse *matrix, uint32_t entry)
{
    uint32_t low = 0;
    for (uint32_t high = matrix->rows; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(matrix->start[middle] <= entry ? &low : &high) = middle;
    }
    return low;
}

static void list_best(const Plan *plan)
{
    const OwDataset *data = plan->null.run->scene->data;
    const OwSparse *tested = plan->test.tested;
    unsigned subject_layer = ow_task_layer(plan->subjects.task);
    OwShard *shard = plan->shard;
    shard->label_columns = plan->ranking ? 1 : 2;
    if (!plan->ranking)
        ow_shard_add_label(shard, ow_layer(data, subject_layer)->name);
    ow_shard_add_label(shard, ow_layer(data, plan->test.layer)->name);
    g_autofree uint32_t *entries = ow_sequence(ow_sparse_entries(tested));
    size_t count = ow_order_best(tested->weight, entries, ow_sparse_entries(tested), plan->top);
    g_array_append_vals(shard->listed, entries, (unsigned)count);
    for (size_t i = 0; i < count; i++) {
        double score = plan->test.scale * tested->weight[entries[i]];
        g_array_append_val(shard->scores, score);
        uint32_t subject = plan->null.queries[row_of_entry(tested, entries[i])].subject;
        if (!plan->ranking)
            ow_shard_add_label(shard, ow_node_name(data, subject_layer, subject));
        ow_shard_add_label(shard, ow_node_name(data, plan->test.layer, tested->column[entries[i]]));
    }
}

static bool test_scores(Plan *plan, size_t first, size_t end, GError **error)
{
    if (!list_hypotheses(plan, error) || !ow_observe_scores(&plan->null, &plan->test, error))
        return false;
    list_best(plan);
    GArray *reached = g_array_set_size(plan->shard->reached, ow_sparse_entries(plan->test.tested));
    return ow_permute_scores(&plan->null, &plan->test, first, end, (uint32_t *)reached->data, error);
}

static bool test_known(Plan *plan, const bool *known, size_t first, size_t end, GError **error)
{
    if (!known)
        return ow_fail(
            error,
            "test=known needs known cancer genes; load a list such as the Cancer Gene Census or IntOGen's");
    if (plan->top > OW_MAX_LISTED_LINKS)
        return ow_fail(error, "test=known takes a number up to %d as top=, such as the paper's 100",
                       OW_MAX_LISTED_LINKS);
    OwKnownTest test = {.known = known, .top = plan->top};
    if (!ow_observe_known(&plan->null, &test, error) ||
        !ow_permute_known(&plan->null, &test, first, end, error))
        return false;
    OwShard *shard = plan->shard;
    shard->top = (uint32_t)plan->top;
    shard->total = test.total;
    g_array_append_val(shard->reached, test.reached);
    g_array_append_vals(shard->listed, &(uint32_t){0}, 1);
    g_array_append_vals(shard->scores, &(double){test.observed}, 1);
    return true;
}

static char *describe(const Plan *plan)
{
    static const char *const nulls[] = {"network", "links", "seeds"};
    static const char *const scopes[] = {"ranking", "cohort", "heldout"};
    const OwRun *run = plan->null.run;
    g_autofree char *settings = ow_run_words(run);
    GString *text = g_string_append(g_string_new(run->model->name), settings);
    g_string_append_printf(text, ", null=%s scope=%s%s n=%u seed=%u", nulls[plan->null.kind],
                           scopes[plan->scope], plan->statistic == KNOWN ? " test=known" : "",
                           plan->shard->draws, (unsigned)plan->null.seed);
    if (plan->top != SIZE_MAX)
        g_string_append_printf(text, " top=%zu", plan->top);
    return g_string_free(text, false);
}

static void digest_bytes(GChecksum *sum, const void *bytes, size_t size)
{
    if (bytes)
        g_checksum_update(sum, bytes, (gssize)size);
}

static void digest_matrix(GChecksum *sum, const OwSparse *matrix)
{
    digest_bytes(sum, matrix->start, (matrix->rows + 1) * sizeof *matrix->start);
    digest_bytes(sum, matrix->column, ow_sparse_entries(matrix) * sizeof *matrix->column);
    digest_bytes(sum, matrix->weight, ow_sparse_entries(matrix) * sizeof *matrix->weight);
}

/* Of all that the counts depend on, beyond what `describe` says. */
static char *digest_of(const Plan *plan, const bool *known)
{
    const OwScene *scene = plan->null.run->scene;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    g_autofree char *queries = ow_queries_digest(plan->null.queries, plan->null.query_count);
    digest_bytes(sum, queries, strlen(queries));
    for (unsigned i = 0; i < scene->network_count; i++)
        digest_matrix(sum, scene->networks[i]);
    for (unsigned i = 0; i < scene->data->edge_sets->len; i++) {
        const OwEdgeSet *set = scene->data->edge_sets->pdata[i];
        digest_bytes(sum, &set->first_row, sizeof set->first_row);
        digest_matrix(sum, set->matrix);
    }
    digest_matrix(sum, scene->links[plan->subjects.task]);
    digest_bytes(sum, known, ow_layer(scene->data, OW_GENE)->count);
    digest_bytes(sum, plan->shard->labels->data, plan->shard->labels->len);
    digest_bytes(sum, plan->shard->scores->data, plan->shard->scores->len * sizeof(double));
    return g_strdup(g_checksum_get_string(sum));
}

bool ow_run_permute(OwCall *call, GError **error)
{
    g_auto(Plan) plan = {.call = call, .shard = ow_shard_new()};
    if (!read_options(&plan, error) || !take_queries(&plan, error))
        return false;
    OwShard *shard = plan.shard;
    size_t first = ow_shard_start(shard, shard->shard);
    size_t end = ow_shard_start(shard, shard->shard + 1);
    g_autofree bool *known = plan.statistic == KNOWN ? ow_known_genes(call->state->scene) : NULL;
    if (plan.statistic == KNOWN ? !test_known(&plan, known, first, end, error)
                                : !test_scores(&plan, first, end, error))
        return false;
    shard->about = describe(&plan);
    if (!ow_call_text(call, "shard")) {
        call->table = ow_shard_results(shard, call->job);
        return true;
    }
    shard->digest = digest_of(&plan, known);
    shard->isa = g_strdup(ow_isa_name(ow_isa()));
    call->table = ow_shard_pack(shard);
    return true;
}
