#include "present/network/excerpt_files.h"

#include <jansson.h>

#include "base/text.h"
#include "graph/graphml.h"
#include "io/write/output.h"
#include "io/write/table_writer.h"

/* Cytoscape's default node is about this wide, with its label. */
enum { POINTS_PER_NODE = 130 };

/* Other tools know a node by its name alone, and TERC is both a gene and a lncRNA. */
static GStrv unique_names(const OwExcerpt *excerpt)
{
    GStrv names = g_new0(char *, excerpt->node_count + 1);
    for (uint32_t i = 0; i < excerpt->node_count; i++) {
        const OwExcerptNode *node = &excerpt->nodes[i];
        const char *name = ow_node_name(excerpt->data, node->layer, node->node);
        bool shared = false;
        for (uint32_t j = 0; j < excerpt->node_count && node->layer != OW_GENE; j++)
            shared |= j != i && g_str_equal(name, ow_node_name(excerpt->data, excerpt->nodes[j].layer,
                                                               excerpt->nodes[j].node));
        names[i] = shared ? g_strdup_printf("%s (%s)", name, ow_layer(excerpt->data, node->layer)->name)
                          : g_strdup(name);
    }
    return names;
}

OwTable *ow_excerpt_node_table(const OwExcerpt *excerpt)
{
    OwTable *table = OW_TABLE({"name", OW_TEXT}, {"kind", OW_TEXT}, {"role", OW_TEXT}, {"rank", OW_INTEGER},
                              {"score", OW_SCORE}, {"degree", OW_INTEGER}, {"module", OW_INTEGER});
    g_auto(GStrv) names = unique_names(excerpt);
    g_autofree uint32_t *modules = ow_excerpt_modules(excerpt);
    for (uint32_t i = 0; i < excerpt->node_count; i++) {
        const OwExcerptNode *node = &excerpt->nodes[i];
        ow_table_add_text(table, names[i]);
        ow_table_mention_node(table, node->layer, ow_node_name(excerpt->data, node->layer, node->node));
        ow_table_add_text(table, ow_layer(excerpt->data, node->layer)->name);
        ow_table_add_text(table, ow_role_name(node->role));
        ow_table_add_number(table, node->rank ? (double)node->rank : NAN);
        ow_table_add_number(table, node->score);
        ow_table_add_number(table, node->degree);
        ow_table_add_number(table, modules[i] + 1);
    }
    return table;
}

/* Other tools look for a node's name under "name", and for its label and position beside it. */
static OwTable *placed_node_table(const OwExcerpt *excerpt, const OwTable *nodes)
{
    OwTable *table = OW_TABLE({"name", OW_TEXT});
    for (size_t column = 1; column < ow_table_columns(nodes); column++)
        ow_table_add_column(table, ow_table_column(nodes, column)->name,
                            ow_table_column(nodes, column)->type);
    ow_table_add_column(table, "label", OW_TEXT);
    ow_table_add_column(table, "x", OW_FIGURE);
    ow_table_add_column(table, "y", OW_FIGURE);
    double side = POINTS_PER_NODE * sqrt(excerpt->node_count);
    for (uint32_t i = 0; i < excerpt->node_count; i++) {
        for (size_t column = 0; column < ow_table_columns(nodes); column++)
            if (ow_table_column(nodes, column)->type == OW_TEXT)
                ow_table_add_text(table, ow_table_text(nodes, i, column, NULL));
            else
                ow_table_add_number(table, ow_table_number(nodes, i, column));
        ow_table_add_text(table, excerpt->nodes[i].label);
        ow_table_add_number(table, round(excerpt->nodes[i].x * side));
        ow_table_add_number(table, round(excerpt->nodes[i].y * side * 0.75));
    }
    return table;
}

/* So that 0.9 is not written as 0.899999976158142. */
static double shortened(double number)
{
    char buffer[OW_CELL_SIZE];
    return g_ascii_strtod(ow_format_number(number, OW_SCORE, buffer), NULL);
}

OwTable *ow_excerpt_edge_table(const OwExcerpt *excerpt)
{
    OwTable *table = OW_TABLE({"from", OW_TEXT}, {"to", OW_TEXT}, {"weight", OW_SCORE}, {"network", OW_TEXT},
                              {"directed", OW_TEXT}, {"from_role", OW_TEXT}, {"to_role", OW_TEXT});
    g_auto(GStrv) names = unique_names(excerpt);
    for (uint32_t i = 0; i < excerpt->edge_count; i++) {
        const OwExcerptEdge *edge = &excerpt->edges[i];
        ow_table_add_text(table, names[edge->from]);
        ow_table_add_text(table, names[edge->to]);
        ow_table_add_number(table, edge->weight);
        ow_table_add_text(table, edge->sources);
        ow_table_add_text(table, edge->directed ? "yes" : "no");
        ow_table_add_text(table, ow_role_name(excerpt->nodes[edge->from].role));
        ow_table_add_text(table, ow_role_name(excerpt->nodes[edge->to].role));
    }
    return table;
}

/* These formats are directed or not as a whole, so in a directed one a two-way edge stands twice. */
typedef struct {
    OwGraph *graph;
    OwTable *nodes, *edges;
} Export;

enum { NAME_COLUMN = 0, NETWORK_COLUMN = 1 };

static void add_edge(Export *export, const OwExcerptEdge *edge, uint32_t from, uint32_t to)
{
    ow_graph_add_edge(export->graph, from, to, edge->weight);
    ow_table_add_number(export->edges, shortened(edge->weight));
    ow_table_add_text(export->edges, edge->sources);
}

static bool write_graphml(FILE *stream, void *context, GError **error)
{
    const Export *export = context;
    return ow_graphml_write(stream, export->graph, export->nodes, export->edges, error);
}

static void put_cell(FILE *stream, const OwTable *table, size_t row, size_t column, char after)
{
    g_autofree char *text = ow_printable(ow_table_text(table, row, column, NULL));
    (void)fprintf(stream, "%s%c", text, after);
}

static bool write_sif(FILE *stream, void *context, GError **error G_GNUC_UNUSED)
{
    const Export *export = context;
    g_autofree bool *linked = g_new0(bool, export->graph->nodes + 1);
    for (unsigned i = 0; i < export->graph->edges->len; i++) {
        const OwGraphEdge *edge = &ow_graph_edges(export->graph)[i];
        put_cell(stream, export->nodes, edge->from, NAME_COLUMN, '\t');
        put_cell(stream, export->edges, i, NETWORK_COLUMN, '\t');
        put_cell(stream, export->nodes, edge->to, NAME_COLUMN, '\n');
        linked[edge->from] = linked[edge->to] = true;
    }
    for (uint32_t node = 0; node < export->graph->nodes; node++)
        if (!linked[node])
            put_cell(stream, export->nodes, node, NAME_COLUMN, '\n');
    return true;
}

/* Empty cells are left out. */
static json_t *row_object(const OwTable *table, size_t row)
{
    json_t *object = json_object();
    for (size_t column = 0; column < ow_table_columns(table); column++) {
        const OwColumn *head = ow_table_column(table, column);
        if (head->type == OW_TEXT) {
            g_autofree char *text = ow_printable(ow_table_text(table, row, column, NULL));
            json_object_set_new(object, head->name, json_string(text));
            continue;
        }
        double number = ow_table_number(table, row, column);
        if (isfinite(number))
            json_object_set_new(object, head->name,
                                head->type == OW_INTEGER ? json_integer((json_int_t)number)
                                                         : json_real(number));
    }
    return object;
}

static json_t *cytoscape_nodes(const Export *export)
{
    json_t *nodes = json_array();
    for (uint32_t node = 0; node < export->graph->nodes; node++) {
        json_t *data = row_object(export->nodes, node);
        json_t *position =
            json_pack("{sOsO}", "x", json_object_get(data, "x"), "y", json_object_get(data, "y"));
        json_object_del(data, "x");
        json_object_del(data, "y");
        json_object_set_new(data, "id", json_sprintf("n%u", node));
        json_object_set(data, "value", json_object_get(data, "id")); /* NetworkX requires it */
        json_array_append_new(nodes, json_pack("{soso}", "data", data, "position", position));
    }
    return nodes;
}

static json_t *cytoscape_edges(const Export *export)
{
    json_t *edges = json_array();
    for (unsigned i = 0; i < export->graph->edges->len; i++) {
        const OwGraphEdge *edge = &ow_graph_edges(export->graph)[i];
        json_t *data = row_object(export->edges, i);
        json_object_set_new(data, "id", json_sprintf("e%u", i));
        json_object_set_new(data, "source", json_sprintf("n%u", edge->from));
        json_object_set_new(data, "target", json_sprintf("n%u", edge->to));
        json_object_set(data, "interaction", json_object_get(data, "network"));
        json_array_append_new(edges, json_pack("{so}", "data", data));
    }
    return edges;
}

static bool write_cytoscape(FILE *stream, void *context, GError **error G_GNUC_UNUSED)
{
    const Export *export = context;
    json_t *root = json_pack("{s{ss}sbsbs{soso}}", "data", "name", "oncowalk subnetwork", "directed",
                             export->graph->directed, "multigraph", false, "elements", "nodes",
                             cytoscape_nodes(export), "edges", cytoscape_edges(export));
    json_dumpf(root, stream, JSON_INDENT(1) | JSON_REAL_PRECISION(7));
    (void)fputc('\n', stream);
    json_decref(root);
    return true;
}

static OwWriter writer_for(const char *path)
{
    if (ow_path_ends_in(path, ".graphml"))
        return write_graphml;
    if (ow_path_ends_in(path, ".sif"))
        return write_sif;
    return ow_path_ends_in(path, ".cyjs") ? write_cytoscape : NULL;
}

bool ow_is_graph_file(const char *path)
{
    return writer_for(path) != NULL;
}

bool ow_check_graph_or_table_name(const char *path, GError **error)
{
    OwTableFormat format = OW_TSV;
    if (!path || ow_is_graph_file(path) || ow_table_format_of(path, &format, NULL))
        return true;
    return ow_fail(error,
                   "%s: the name must end in .graphml, .sif or .cyjs, or for a table in .tsv, .csv or .json",
                   path);
}

bool ow_save_excerpt(const char *path, const OwExcerpt *excerpt, const OwTable *nodes, GError **error)
{
    g_auto(OwGraph) graph = ow_graph_empty(excerpt->node_count, false);
    g_autoptr(OwTable) placed = placed_node_table(excerpt, nodes);
    g_autoptr(OwTable) edges = OW_TABLE({"weight", OW_SCORE}, {"network", OW_TEXT});
    Export export = {&graph, placed, edges};
    for (uint32_t i = 0; i < excerpt->edge_count; i++)
        graph.directed |= excerpt->edges[i].directed;
    for (const OwExcerptEdge *edge = excerpt->edges; edge < excerpt->edges + excerpt->edge_count; edge++) {
        add_edge(&export, edge, edge->from, edge->to);
        if (graph.directed && !edge->directed)
            add_edge(&export, edge, edge->to, edge->from);
    }
    return ow_write_file(path, writer_for(path), &export, error);
}
