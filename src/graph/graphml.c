#include "graph/graphml.h"

#include <errno.h>
#include <math.h>

#include "base/text.h"
#include "graph/igraph_lock.h"

/* Of the first error under the lock. igraph's handlers take no context. */
static char first_reason[256];

/* Each caller up the stack reports the error again, without a reason. */
static void keep_reason(const char *reason, const char *file G_GNUC_UNUSED, int line G_GNUC_UNUSED,
                        igraph_error_t status)
{
    if (!first_reason[0])
        g_strlcpy(first_reason, *reason ? reason : igraph_strerror(status), sizeof first_reason);
    IGRAPH_FINALLY_FREE();
}

/* A file can be malformed and a disk full, so these errors are for the caller. Returns the former handler. */
static igraph_error_handler_t *return_errors(void)
{
    first_reason[0] = '\0';
    return igraph_set_error_handler(keep_reason);
}

typedef struct {
    char name[16]; /* empty if the graph has none such */
    bool text;
} Attribute;

/* The first of the wanted names that the nodes or the edges have, in any letter case. */
static Attribute find_attribute(const igraph_t *graph, bool of_edges, const char *const *wanted)
{
    igraph_strvector_t names;
    g_auto(igraph_vector_int_t) types;
    igraph_strvector_init(&names, 0);
    igraph_vector_int_init(&types, 0);
    if (of_edges)
        igraph_cattribute_list(graph, NULL, NULL, NULL, NULL, &names, &types);
    else
        igraph_cattribute_list(graph, NULL, NULL, &names, &types, NULL, NULL);
    Attribute found = {0};
    for (; *wanted; wanted++)
        for (igraph_integer_t i = 0; i < igraph_strvector_size(&names) && !*found.name; i++) {
            const char *name = igraph_strvector_get(&names, i);
            if (g_ascii_strcasecmp(name, *wanted) == 0 && VECTOR(types)[i] != IGRAPH_ATTRIBUTE_BOOLEAN) {
                g_strlcpy(found.name, name, sizeof found.name);
                found.text = VECTOR(types)[i] == IGRAPH_ATTRIBUTE_STRING;
            }
        }
    igraph_strvector_destroy(&names);
    return found;
}

static char *node_text(const igraph_t *graph, const Attribute *attribute, igraph_integer_t node)
{
    if (!*attribute->name)
        return g_strdup("");
    if (attribute->text)
        return g_strstrip(g_strdup(VAS(graph, attribute->name, node)));
    char buffer[OW_CELL_SIZE];
    return g_strdup(ow_format_number(VAN(graph, attribute->name, node), OW_INTEGER, buffer));
}

static GPtrArray *node_names(const igraph_t *graph)
{
    Attribute label = find_attribute(graph, false, (const char *[]){"name", "symbol", "label", NULL});
    Attribute id = find_attribute(graph, false, (const char *[]){"id", NULL});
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
    if (attribute->text) {
        const char *text = EAS(graph, attribute->name, edge);
        if (*text && !ow_parse_number(text, weight))
            return ow_fail(error, "the weight \"%.40s\" of edge %ld is not a number", text, (long)edge + 1);
    } else if (*attribute->name && !isnan(EAN(graph, attribute->name, edge))) {
        *weight = EAN(graph, attribute->name, edge);
    }
    return isfinite(*weight) || ow_fail(error, "the weight of edge %ld is infinite", (long)edge + 1);
}

static bool visit_edges(const igraph_t *graph, OwEdgeVisitor visit, void *context, size_t *lone_nodes,
                        GError **error)
{
    g_autoptr(GPtrArray) names = node_names(graph);
    Attribute weights = find_attribute(graph, true, (const char *[]){"weight", "score", NULL});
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
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = ow_igraph_lock();
    igraph_t graph;
    igraph_error_handler_t *usual = return_errors();
    igraph_error_t status = igraph_read_graph_graphml(&graph, stream, 0);
    igraph_set_error_handler(usual);
    (void)fclose(stream);
    if (status != IGRAPH_SUCCESS)
        return ow_fail(error, "not valid GraphML: %s", g_strchomp(first_reason));
    bool visited = visit_edges(&graph, visit, context, lone_nodes, error);
    igraph_destroy(&graph);
    return visited;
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

static void set_attributes(igraph_t *graph, bool of_edges, const OwTable *table)
{
    for (size_t column = 0; column < ow_table_columns(table); column++) {
        const OwColumn *head = ow_table_column(table, column);
        for (uint32_t row = 0; row < ow_table_rows(table); row++) {
            if (head->type == OW_TEXT) {
                g_autofree char *text = xml_text(ow_table_text(table, row, column, NULL));
                (of_edges ? igraph_cattribute_EAS_set : igraph_cattribute_VAS_set)(graph, head->name, row,
                                                                                   text);
            } else {
                double number = ow_table_number(table, row, column);
                (of_edges ? igraph_cattribute_EAN_set : igraph_cattribute_VAN_set)(graph, head->name, row,
                                                                                   number);
            }
        }
    }
}

bool ow_graphml_write(FILE *stream, const OwGraph *graph, const OwTable *nodes, const OwTable *edges,
                      GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) lock = ow_igraph_lock();
    g_auto(OwIgraph) copy = ow_igraph_copy(graph, graph->directed);
    set_attributes(&copy.graph, false, nodes);
    set_attributes(&copy.graph, true, edges);
    return_errors();
    igraph_error_t status = igraph_write_graph_graphml(&copy.graph, stream, true);
    return status == IGRAPH_SUCCESS || ferror(stream) || ow_fail(error, "%s", first_reason);
}
