#include "analysis/significance/permutation_test.h"

#include <string.h>

#include "base/memory.h"
#include "base/order.h"
#include "models/prediction.h"

/* A hypothesis has a node, a score, a count and a place in the order. A thread that rewires holds the edges,
 * a set of them, the new network, and that again packed for the kernel. */
enum { BYTES_PER_HYPOTHESIS = 20, COPIES_PER_DRAW = 4 };

static OwTask task_of(const OwPermutationTest *test)
{
    return ow_run_task(test->null.run, test->null.queries);
}

/* Writes the nodes that are tested for one query, and returns how many they are. */
static uint32_t list_nodes(const OwPermutationTest *test, const OwQuery *query, const OwMembers *members,
                           uint32_t *nodes)
{
    uint32_t count = 0;
    if (test->held_out) {
        const OwSplit *split = test->held_out;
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
        if (test->ranking ? !test->ranking->known[test->layer][*node] : !is_seed)
            nodes[count++] = *node;
    }
    return count;
}

static bool list_hypotheses(const OwPermutationTest *test, OwScoreTest *scores, GError **error)
{
    const OwNull *null = &test->null;
    const OwScene *scene = null->run->scene;
    const OwMembers *members = ow_scene_members(scene, task_of(test), test->layer);
    size_t most =
        test->held_out ? ow_sparse_entries(test->held_out->links) : null->query_count * members->count;
    if (most > OW_MAX_HYPOTHESES)
        return ow_fail(error, "%zu links are past the limit of %d for one test; take one site= at a time",
                       most, OW_MAX_HYPOTHESES);
    if (!ow_memory_check(most * BYTES_PER_HYPOTHESIS, "the hypotheses", error))
        return false;
    OwSparse *tested = scores->tested =
        ow_sparse_new((uint32_t)null->query_count, ow_layer(scene->data, test->layer)->count, most, true);
    for (uint32_t i = 0; i < tested->rows; i++)
        tested->start[i + 1] = tested->start[i] + list_nodes(test, &null->queries[i], members,
                                                             tested->column + tested->start[i]);
    if (MIN(test->top, ow_sparse_entries(tested)) > OW_MAX_LISTED_LINKS)
        return ow_fail(error,
                       "a table is limited to %d links; lower top=, as all are tested whatever it lists",
                       OW_MAX_LISTED_LINKS);
    return ow_sparse_entries(tested) > 0 || ow_fail(error, "there is no link to test");
}

static void list_best(const OwPermutationTest *test, const OwScoreTest *scores, OwShard *shard)
{
    const OwDataset *data = test->null.run->scene->data;
    const OwSparse *tested = scores->tested;
    unsigned subject_layer = ow_task_layer(task_of(test));
    shard->label_columns = test->ranking ? 1 : 2;
    if (!test->ranking)
        ow_shard_add_label(shard, ow_layer(data, subject_layer)->name);
    ow_shard_add_label(shard, ow_layer(data, test->layer)->name);
    g_autofree uint32_t *entries = ow_sequence(ow_sparse_entries(tested));
    size_t count = ow_order_best(tested->weight, entries, ow_sparse_entries(tested), test->top);
    g_array_append_vals(shard->listed, entries, (unsigned)count);
    for (size_t i = 0; i < count; i++) {
        double score = scores->scale * tested->weight[entries[i]];
        g_array_append_val(shard->scores, score);
        uint32_t subject = test->null.queries[ow_sparse_row_of(tested, entries[i])].subject;
        if (!test->ranking)
            ow_shard_add_label(shard, ow_node_name(data, subject_layer, subject));
        ow_shard_add_label(shard, ow_node_name(data, test->layer, tested->column[entries[i]]));
    }
}

static bool test_scores(const OwPermutationTest *test, OwShard *shard, size_t first, size_t end,
                        GError **error)
{
    OwScoreTest scores = {.layer = test->layer};
    bool listed = list_hypotheses(test, &scores, error);
    g_autoptr(OwSparse) tested = scores.tested;
    if (!listed || !ow_observe_scores(&test->null, &scores, error))
        return false;
    list_best(test, &scores, shard);
    g_array_set_size(shard->reached, ow_sparse_entries(tested));
    return ow_permute_scores(&test->null, &scores, first, end, (uint32_t *)shard->reached->data, error);
}

static bool test_known(const OwPermutationTest *test, OwShard *shard, size_t first, size_t end,
                       GError **error)
{
    if (test->top > OW_MAX_LISTED_LINKS)
        return ow_fail(error, "test=known takes a number up to %d as top=, such as the paper's 100",
                       OW_MAX_LISTED_LINKS);
    OwKnownTest count = {.known = test->known, .top = test->top};
    if (!ow_observe_known(&test->null, &count, error) ||
        !ow_permute_known(&test->null, &count, first, end, error))
        return false;
    shard->top = (uint32_t)test->top;
    shard->total = count.total;
    g_array_append_val(shard->reached, count.reached);
    g_array_append_vals(shard->listed, &(uint32_t){0}, 1);
    g_array_append_vals(shard->scores, &(double){count.observed}, 1);
    return true;
}

bool ow_permutation_run(const OwPermutationTest *test, OwShard *shard, GError **error)
{
    size_t first = ow_shard_start(shard, shard->shard);
    size_t end = ow_shard_start(shard, shard->shard + 1);
    const OwScene *scene = test->null.run->scene;
    size_t rewired = 0;
    for (unsigned i = 0; test->null.kind == OW_NULL_NETWORK && i < scene->network_count; i++)
        rewired += ow_sparse_bytes(scene->networks[i]);
    if (!ow_memory_check(rewired * COPIES_PER_DRAW * MIN(ow_threads(), end - first), "rewiring the networks",
                         error))
        return false;
    if (test->known)
        return test_known(test, shard, first, end, error);
    return test_scores(test, shard, first, end, error);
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

char *ow_permutation_digest(const OwPermutationTest *test, const OwShard *shard)
{
    const OwScene *scene = test->null.run->scene;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    OwCacheKey queries = ow_cache_key("queries");
    ow_key_add_queries(&queries, test->null.queries, test->null.query_count);
    digest_bytes(sum, &queries, sizeof queries);
    for (unsigned i = 0; i < scene->network_count; i++)
        digest_matrix(sum, scene->networks[i]);
    for (unsigned i = 0; i < scene->data->edge_sets->len; i++) {
        const OwEdgeSet *set = scene->data->edge_sets->pdata[i];
        digest_bytes(sum, &set->first_row, sizeof set->first_row);
        digest_matrix(sum, set->matrix);
    }
    digest_matrix(sum, scene->links[task_of(test)]);
    digest_bytes(sum, test->known, ow_layer(scene->data, OW_GENE)->count);
    digest_bytes(sum, shard->labels->data, shard->labels->len);
    digest_bytes(sum, shard->scores->data, shard->scores->len * sizeof(double));
    return g_strdup(g_checksum_get_string(sum));
}
