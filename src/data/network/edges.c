/* Turns the pairs of names of each source into matrices over the joined nodes. */
#include <float.h>
#include <string.h>

#include "base/parallel.h"
#include "base/text.h"
#include "data/join.h"

typedef struct {
    const OwJoin *join;
    const OwRelation *relation;
    OwEdgeSet set;
    OwRenumbering plan;
    float divisor;
} Task;

static bool is_symmetric(const OwEdgeSet *set)
{
    return set->from == set->to && !(set->flags & OW_DIRECTED);
}

/* Brings the weights into (0, 1], and returns what they were divided by. */
static float scale_down(OwSparse *matrix)
{
    uint32_t entries = matrix->weight ? ow_sparse_entries(matrix) : 0;
    uint32_t above_one = 0;
    for (uint32_t entry = 0; entry < entries; entry++)
        above_one += matrix->weight[entry] > 1;
    float largest = 1;
    for (uint32_t entry = 0; entry < entries && above_one > 0; entry++)
        largest = MAX(largest, matrix->weight[entry]);
    for (uint32_t entry = 0; entry < entries && largest > 1; entry++)
        matrix->weight[entry] = MAX(matrix->weight[entry] / largest, FLT_MIN);
    return largest;
}

/* Numbers a cohort's samples from the first of them, and returns the count of rows up to the last. */
static uint32_t narrow_rows(OwEdgeSet *set, uint32_t *row_of, uint32_t count)
{
    uint32_t first = OW_NONE;
    uint32_t end = 0;
    for (uint32_t i = 0; i < count; i++) {
        first = MIN(first, row_of[i]);
        end = row_of[i] == OW_NONE ? end : MAX(end, row_of[i] + 1);
    }
    set->first_row = MIN(first, end);
    for (uint32_t i = 0; i < count; i++)
        row_of[i] -= row_of[i] == OW_NONE ? 0 : first;
    return end - set->first_row;
}

static void build_one(size_t index, G_GNUC_UNUSED unsigned worker, void *tasks)
{
    Task *task = (Task *)tasks + index;
    const OwJoin *join = task->join;
    const OwRelation *relation = task->relation;
    OwEdgeSet *set = &task->set;
    uint32_t count = ow_names_count(relation->from);
    g_autofree uint32_t *row_of = g_memdup2(ow_join_nodes_of(join, relation->from), count * sizeof *row_of);
    bool is_narrowed = set->from == OW_SAMPLE && set->to == OW_GENE && !(set->flags & OW_AS_GIVEN);
    uint32_t rows = is_narrowed ? narrow_rows(set, row_of, count) : ow_layer(join->data, set->from)->count;
    OwPairs pairs = {relation->count, relation->first, relation->second, relation->weight, is_symmetric(set)};
    task->plan = (OwRenumbering){.row_of = row_of,
                                 .column_of = ow_join_nodes_of(join, relation->to),
                                 .one_layer = set->from == set->to};
    set->matrix = ow_sparse_from_renumbered(rows, ow_layer(join->data, set->to)->count, &pairs, &task->plan);
    if (set->flags & OW_AS_GIVEN)
        return;
    if (ow_layers_are_cohort(set->from, set->to))
        g_clear_pointer(&set->matrix->weight, g_free);
    else if (set->from == set->to)
        task->divisor = scale_down(set->matrix);
}

void ow_join_add_edge_set(OwJoin *join, OwEdgeSet set)
{
    g_ptr_array_add(join->data->edge_sets, g_memdup2(&set, sizeof set));
}

static void note_merges(OwJoin *join, const Task *task)
{
    const OwRelation *relation = task->relation;
    const OwSource *source = relation->source;
    if (task->divisor > 1)
        ow_join_note(join, "%s: weights were divided by the largest, %g", relation->name, task->divisor);
    /* The combined score speaks for its channels. */
    for (unsigned i = 0; i < source->relations->len && !(relation->flags & OW_COMBINED); i++)
        if (((const OwRelation *)source->relations->pdata[i])->flags & OW_COMBINED)
            return;
    const char *name = relation->flags & OW_COMBINED ? source->name : relation->name;
    size_t edges = ow_edge_set_edges(&task->set);
    size_t repeats = task->plan.usable - edges;
    if (repeats > 0 && !relation->variants)
        ow_join_note(join, "%s: merged %zu repeated pair%s, leaving %zu", name, repeats, ow_plural(repeats),
                     edges);
    if (task->plan.self_pairs > 0)
        ow_join_note(join, "%s: dropped %zu pair%s of two names for one node", name, task->plan.self_pairs,
                     ow_plural(task->plan.self_pairs));
}

static GArray *list_tasks(const OwJoin *join)
{
    GArray *tasks = g_array_new(false, false, sizeof(Task));
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwSource *source = join->sources->pdata[s];
        for (unsigned i = 0; i < source->relations->len; i++) {
            const OwRelation *relation = source->relations->pdata[i];
            unsigned from = ow_dataset_find_layer(join->data, ow_names_layer(relation->from));
            unsigned to = ow_dataset_find_layer(join->data, ow_names_layer(relation->to));
            Task task = {join, relation, .set = {relation->name, source, from, to, .flags = relation->flags}};
            if (relation->count > 0 || relation->flags & OW_AS_GIVEN)
                g_array_append_val(tasks, task);
        }
    }
    return tasks;
}

bool ow_join_edges(OwJoin *join, GError **error)
{
    g_autoptr(GArray) tasks = list_tasks(join);
    bool finished = ow_parallel_for(tasks->len, build_one, tasks->data, "joining", join->job, error);
    for (unsigned i = 0; i < tasks->len; i++) {
        const Task *task = &g_array_index(tasks, Task, i);
        if (!task->set.matrix)
            continue;
        if (!task->set.source->part)
            note_merges(join, task);
        ow_join_add_edge_set(join, task->set);
    }
    return finished;
}

/* Edge sets that share a name get their source's in front, and a number if that is not enough. */
void ow_join_name_edge_sets(OwJoin *join)
{
    const GPtrArray *sets = join->data->edge_sets;
    g_autoptr(OwNames) given = ow_names_new(NULL, NULL);
    g_autofree unsigned *uses = g_new0(unsigned, sets->len + 1);
    for (unsigned i = 0; i < sets->len; i++)
        uses[ow_names_add_folded(given, ((const OwEdgeSet *)sets->pdata[i])->name)]++;
    g_autoptr(OwNames) taken = ow_names_new(NULL, NULL);
    for (unsigned i = 0; i < sets->len; i++) {
        OwEdgeSet *set = sets->pdata[i];
        g_autoptr(GString) name = g_string_new(set->name);
        if (uses[ow_names_find_folded(given, set->name)] > 1 && strcmp(set->name, set->source->name) != 0)
            g_string_printf(name, "%s:%s", set->source->name, set->name);
        size_t length = name->len;
        for (unsigned number = 2; ow_names_add_folded(taken, name->str) < i; number++)
            g_string_append_printf(g_string_truncate(name, length), "-%u", number);
        set->name = g_string_chunk_insert(join->data->texts, name->str);
    }
}

size_t ow_edge_set_edges(const OwEdgeSet *set)
{
    return ow_sparse_entries(set->matrix) / (is_symmetric(set) ? 2 : 1);
}

void ow_edge_set_mark(const OwEdgeSet *set, unsigned layer, bool *marks)
{
    const OwSparse *matrix = set->matrix;
    for (uint32_t row = 0; set->from == layer && row < matrix->rows; row++)
        marks[set->first_row + row] |= ow_sparse_degree(matrix, row) > 0;
    if (set->to == layer && !is_symmetric(set))
        for (uint32_t entry = 0, end = ow_sparse_entries(matrix); entry < end; entry++)
            marks[matrix->column[entry]] = true;
}

static uint32_t count_marked(const OwEdgeSet *set, unsigned layer, uint32_t size)
{
    g_autofree bool *marks = g_new0(bool, (size_t)size + 1);
    ow_edge_set_mark(set, layer, marks);
    uint32_t count = 0;
    for (uint32_t node = 0; node < size; node++)
        count += marks[node];
    return count;
}

uint32_t ow_edge_set_nodes(const OwEdgeSet *set)
{
    return count_marked(set, set->from, set->first_row + set->matrix->rows) +
           (set->from == set->to ? 0 : count_marked(set, set->to, set->matrix->columns));
}
