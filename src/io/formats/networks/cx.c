/* NDEx's networks, in CX and CX2: a JSON list of objects, each of which holds a list of nodes, of edges or of
 * their attributes. The elements are parsed one at a time, since a tree of all PCNet would take gigabytes. */
#include <jansson.h>
#include <math.h>

#include "io/formats/format.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

typedef struct {
    json_int_t id, from, to;
    double weight; /* NAN if it has none */
} Edge;

typedef struct {
    const char *at, *end;
    GHashTable *names;   /* by node id */
    GHashTable *weights; /* by edge id, in CX */
    GArray *edges;
    GStringChunk *texts;
    const char *name_key, *weight_key; /* in CX2, which may abbreviate them */
    double default_weight;             /* in CX2; NAN if there is none */
} Network;

static bool is_cx(const OwStream *stream)
{
    g_autofree char *start = g_strndup(stream->peeked, stream->peeked_size);
    return start[strspn(start, " \t\r\n")] == '[' &&
           g_regex_match_simple("^\\s*\\[\\s*\\{\\s*\"(CXVersion|hasFragments|numberVerification|metaData|"
                                "nodes|edges|@context)\"\\s*:\\s*([[\"]|true|false)",
                                start, G_REGEX_RAW, 0);
}

static bool take(Network *network, char mark)
{
    network->at += strspn(network->at, " \t\r\n");
    bool found = *network->at == mark;
    network->at += found;
    return found;
}

static json_t *take_value(Network *network)
{
    json_error_t stop;
    json_t *value = json_loadb(network->at, (size_t)(network->end - network->at),
                               JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &stop);
    if (value)
        network->at += stop.position;
    return value;
}

static json_int_t id_in(const json_t *element, const char *key)
{
    return json_integer_value(json_object_get(element, key));
}

static json_int_t own_id(const json_t *element)
{
    return id_in(element, json_object_get(element, "@id") ? "@id" : "id");
}

/* CX writes numbers as text. */
static double number_of(const json_t *value)
{
    if (json_is_string(value) && ow_cell_is_number(ow_cell_of(json_string_value(value))))
        return ow_cell_number(ow_cell_of(json_string_value(value)));
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static const char *key_of(Network *network, const char *name, const json_t *declaration)
{
    const char *alias = json_string_value(json_object_get(declaration, "a"));
    return g_string_chunk_insert(network->texts, alias ? alias : name);
}

static void read_declarations(Network *network, json_t *element)
{
    network->name_key = key_of(network, "name", json_object_get(json_object_get(element, "nodes"), "name"));
    json_t *edges = json_object_get(element, "edges");
    for (void *at = json_object_iter(edges); at; at = json_object_iter_next(edges, at)) {
        if (!ow_text_is(json_object_iter_key(at), network->weight_key ? "weight" : OW_WEIGHT_HEADINGS))
            continue;
        network->weight_key = key_of(network, json_object_iter_key(at), json_object_iter_value(at));
        network->default_weight = number_of(json_object_get(json_object_iter_value(at), "v"));
    }
}

static void read_node(Network *network, const json_t *element)
{
    const json_t *values = json_object_get(element, "v");
    const char *name = json_string_value(values ? json_object_get(values, network->name_key)
                                                : json_object_get(element, "n"));
    if (!name)
        name = json_string_value(json_object_get(element, "r"));
    if (name && g_ascii_strncasecmp(name, "hgnc.symbol:", strlen("hgnc.symbol:")) == 0)
        name += strlen("hgnc.symbol:");
    if (name)
        g_hash_table_insert(network->names, GSIZE_TO_POINTER(own_id(element)), g_strdup(name));
}

static void read_element(Network *network, const char *aspect, json_t *element)
{
    if (g_str_equal(aspect, "edges")) {
        const json_t *weight =
            network->weight_key ? json_object_get(json_object_get(element, "v"), network->weight_key) : NULL;
        Edge edge = {own_id(element), id_in(element, "s"), id_in(element, "t"),
                     weight ? number_of(weight) : network->default_weight};
        g_array_append_val(network->edges, edge);
    } else if (g_str_equal(aspect, "nodes")) {
        read_node(network, element);
    } else if (g_str_equal(aspect, "attributeDeclarations")) {
        read_declarations(network, element);
    } else if (g_str_equal(aspect, "edgeAttributes")) {
        const char *name = json_string_value(json_object_get(element, "n"));
        double weight = number_of(json_object_get(element, "v"));
        if (!name || isnan(weight) || !ow_text_is(name, OW_WEIGHT_HEADINGS))
            return;
        if (!network->weight_key)
            network->weight_key = g_string_chunk_insert(network->texts, name);
        if (g_str_equal(name, network->weight_key))
            g_hash_table_insert(network->weights, GSIZE_TO_POINTER(id_in(element, "po")),
                                g_memdup2(&weight, sizeof weight));
    }
}

static bool read_aspect(Network *network, OwJob *job)
{
    g_autoptr(json_t) name = take_value(network);
    if (!json_is_string(name) || !take(network, ':'))
        return false;
    if (!take(network, '[')) {
        g_autoptr(json_t) scalar = take_value(network);
        return scalar != NULL;
    }
    while (!take(network, ']')) {
        g_autoptr(json_t) element = take_value(network);
        if (!element || !ow_job_check(job, NULL))
            return false;
        read_element(network, json_string_value(name), element);
        take(network, ',');
    }
    return true;
}

static bool read_aspects(Network *network, OwJob *job)
{
    take(network, '[');
    while (take(network, '{')) {
        while (!take(network, '}')) {
            if (!read_aspect(network, job))
                return false;
            take(network, ',');
        }
        take(network, ',');
    }
    return take(network, ']');
}

static bool add_edges(OwReading *reading, const Network *network, GError **error)
{
    reading->unweighted |= !network->weight_key;
    if (!reading->unweighted)
        ow_source_report(reading->source, "the weight is attribute %s (weight=none drops it)",
                         network->weight_key);
    for (unsigned i = 0; i < network->edges->len; i++) {
        Edge edge = g_array_index(network->edges, Edge, i);
        const char *from = g_hash_table_lookup(network->names, GSIZE_TO_POINTER(edge.from));
        const char *to = g_hash_table_lookup(network->names, GSIZE_TO_POINTER(edge.to));
        const double *attribute = g_hash_table_lookup(network->weights, GSIZE_TO_POINTER(edge.id));
        double weight = attribute ? *attribute : edge.weight;
        reading->rows++;
        if (!from || !to) {
            ow_source_drop(reading->source, 0, "a missing name", from ? from : to);
        } else if (!ow_reading_add_edge(reading, from, to, isnan(weight) ? 0 : weight, error)) {
            g_prefix_error(error, "%s: ", reading->path);
            return false;
        }
    }
    return ow_reading_check_edges(reading, error);
}

static bool read_cx(OwReading *reading, OwStream *stream, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (!ow_stream_read_all(stream, text, error))
        return false;
    g_autoptr(GHashTable) names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) weights = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
    Network network = {.at = text->str,
                       .end = text->str + text->len,
                       .names = names,
                       .weights = weights,
                       .edges = edges,
                       .texts = reading->source->texts,
                       .name_key = "name",
                       .default_weight = NAN};
    if (read_aspects(&network, stream->job))
        return add_edges(reading, &network, error);
    return ow_job_check(stream->job, error) &&
           ow_fail(error, "%s: the JSON is malformed or cut short after byte %td; fetch the network again",
                   stream->name, network.at - text->str);
}

const OwFormat ow_cx_formats[] = {
    {"NDEx CX", .from = "gene", .to = "gene", .any_layers = true, .is_text = is_cx, .unit = "edge",
     .read_text = read_cx},
    {0},
};
