#include "graph/graphml.h"

#include <errno.h>
#include <math.h>

#include "base/text.h"
#include "graph/igraph_lock.h"

typedef struct {
    char *name; /* NULL if the graph has none such */
    bool text;
} Attribute;

static void clear_attribute(Attribute *attribute)
{
    g_free(attribute->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attribute, clear_attribute)

/* The first of the wanted names that the nodes or the edges have, in any letter case. */
static Attribute find_attribute(const igraph_t *graph, bool of_edges, const char *const *wanted)
{
    Attribute found = {0};
    igraph_strvector_t names;
    g_auto(igraph_vector_int_t) types = {0};
    if (igraph_vector_int_init(&types, 0) || igraph_strvector_init(&names, 0))
        return found;
    if (of_edges)
        igraph_cattribute_list(graph, NULL, NULL, NULL, NULL, &names, &types);
    else
        igraph_cattribute_list(graph, NULL, NULL, &names, &types, NULL, NULL);
    for (; *wanted && !found.name; wanted++)
        for (igraph_integer_t i = 0; i < igraph_strvector_size(&names) && !found.name; i++) {
            const char *name = igraph_strvector_get(&names, i);
            if (g_ascii_strcasecmp(name, *wanted) == 0 && VECTOR(types)[i] != IGRAPH_ATTRIBUTE_BOOLEAN)
                found = (Attribute){g_strdup(name), VECTOR(types)[i] == IGRAPH_ATTRIBUTE_STRING};
        }
    igraph_strvector_destroy(&names);
    return found;
}

static char *node_text(const igraph_t *graph, const Attribute *attribute, igraph_integer_t node)
{
    if (!attribute->name)
        return g_strdup("");
    if (attribute->text)
        return g_strstrip(g_strdup(VAS(graph, attribute->name, node)));
    char buffer[OW_CELL_SIZE];
    return g_strdup(ow_format_number(VAN(graph, attribute->name, node), OW_INTEGER, buffer));
}

static GPtrArray *node_names(const igraph_t *graph)
{
    g_auto(Attribute) label = find_attribute(graph, false, (const char *[]){"name", "symbol", "label", NULL});
    g_auto(Attribute) id = find_attribute(graph, false, (const char *[]){"id", NULL});
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (igraph_integer_t node = 0; node < igraph_vcount(graph); node++) {
        g_autofree char *name = node_text(graph, &label, node);
        g_ptr_array_add(names, *name ? g_steal_pointer(&name) : node_text(graph, &id, node));
    }
    return names;
}

static bool edge_weight(const igraph_t *graph, const Attribute *attribute, igraph_integer_t edge,
                        double *weight, GError **error)
{
    *weight = 1;
    if (attribute->name && attribute->text) {
        const char *text = EAS(graph, attribute->name, edge);
        if (*text && !ow_parse_number(text, weight))
            return ow_fail(error, "the weight \"%.40s\" of edge %ld is not a number", text, (long)edge + 1);
    } else if (attribute->name && !isnan(EAN(graph, attribute->name, edge))) {
        *weight = EAN(graph, attribute->name, edge);
    }
    return isfinite(*weight) || ow_fail(error, "the weight of edge %ld is infinite", (long)edge + 1);
}

static bool visit_edges(const igraph_t *graph, OwEdgeVisitor visit, void *context, size_t *lone_nodes,
                        GError **error)
{
    g_autoptr(GPtrArray) names = node_names(graph);
    g_auto(Attribute) weights = find_attribute(graph, true, (const char *[]){"weight", "score", NULL});
    g_autofree bool *linked = g_new0(bool, names->len + 1);
    for (igraph_integer_t edge = 0; edge < igraph_ecount(graph); edge++) {
        igraph_integer_t from = IGRAPH_FROM(graph, edge);
        igraph_integer_t to = IGRAPH_TO(graph, edge);
        double weight = 1;
        if (!edge_weight(graph, &weights, edge, &weight, error) ||
            !visit(names->pdata[from], names->pdata[to], weight, igraph_is_directed(graph), context, error))
            return false;
        linked[from] = linked[to] = true;
    }
    if (lone_nodes) {
        *lone_nodes = 0;
        for (unsigned node = 0; node < names->len; node++)
            *lone_nodes += !linked[node];
    }
    return true;
}

bool ow_graphml_read(const char *bytes, size_t length, OwEdgeVisitor visit, void *context, size_t *lone_nodes,
                     GError **error)
{
    FILE *stream = fmemopen((void *)bytes, length, "r");
    if (!stream)
        return ow_fail(error, "%s", g_strerror(errno));
    g_autoptr(OwIgraphLock) lock = ow_igraph_lock();
    const igraph_t *graph = ow_igraph_read_graphml(lock, stream, error);
    (void)fclose(stream);
    if (!graph) {
        g_prefix_error(error, "not valid GraphML: ");
        return false;
    }
    return visit_edges(graph, visit, context, lone_nodes, error);
}

/* XML can hold neither control characters nor these two. */
static char *xml_text(const char *text)
{
    g_autofree char *printable = ow_printable(text);
    GString *safe = g_string_new(printable);
    g_string_replace(safe, "\xef\xbf\xbe", "?", 0); /* U+FFFE */
    g_string_replace(safe, "\xef\xbf\xbf", "?", 0); /* U+FFFF */
    return g_string_free(safe, false);
}

static igraph_error_t set_cell(igraph_t *graph, bool of_edges, const OwTable *table, size_t row,
                               size_t column)
{
    const OwColumn *head = ow_table_column(table, column);
    igraph_integer_t item = (igraph_integer_t)row;
    if (head->type != OW_TEXT)
        return (of_edges ? igraph_cattribute_EAN_set : igraph_cattribute_VAN_set)(
            graph, head->name, item, ow_table_number(table, row, column));
    g_autofree char *text = xml_text(ow_table_text(table, row, column, NULL));
    return (of_edges ? igraph_cattribute_EAS_set : igraph_cattribute_VAS_set)(graph, head->name, item, text);
}

static bool set_attributes(OwIgraphLock *lock, igraph_t *graph, bool of_edges, const OwTable *table,
                           GError **error)
{
    for (size_t column = 0; column < ow_table_columns(table); column++)
        for (size_t row = 0; row < ow_table_rows(table); row++)
            if (!ow_igraph_check(lock, set_cell(graph, of_edges, table, row, column), error))
                return false;
    return true;
}

bool ow_graphml_write(FILE *stream, const OwGraph *graph, const OwTable *nodes, const OwTable *edges,
                      GError **error)
{
    g_autoptr(OwIgraphLock) lock = ow_igraph_lock();
    igraph_set_attribute_table(&igraph_cattribute_table);
    igraph_t *handle = ow_igraph_graph(lock, graph, error);
    if (!handle || !set_attributes(lock, handle, false, nodes, error) ||
        !set_attributes(lock, handle, true, edges, error))
        return false;
    igraph_error_t status = igraph_write_graph_graphml(handle, stream, true);
    return ferror(stream) || ow_igraph_check(lock, status, error);
}
