#include "io/formats/networks/multixrank.h"

#include <math.h>
#include <yaml.h>

#include "data/network/project.h"
#include "io/text/cells.h"
#include "io/text/small_text.h"

/* libyaml's time grows with the square of the nesting, so the size is what bounds it. */
enum { LONGEST_CONFIG = 64 << 10 };
/* Thirds written as 0.333 should pass. */
static const double ROUNDING = 0.01;

typedef struct {
    OwSource *source;
    OwRelation *relation;
    bool weighted, declares_loops;
    const OwNames *sides[2]; /* of links: the nodes of each multiplex */
    size_t rows;
} File;

typedef struct {
    const char *path;
    yaml_document_t document;
    OwProject *project;
    bool declares_loops;
    OwNames *nodes[OW_MAX_PROJECT_LAYERS]; /* per multiplex, folded */
    GStrvBuilder *seeds;
    OwJob *job;
} Reading;

static void clear_reading(Reading *reading)
{
    yaml_document_delete(&reading->document);
    g_strv_builder_unref(reading->seeds);
    g_clear_pointer(&reading->project, ow_project_free);
    for (unsigned i = 0; i < OW_MAX_PROJECT_LAYERS; i++)
        g_clear_pointer(&reading->nodes[i], ow_names_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, clear_reading)

G_GNUC_PRINTF(4, 5)
static bool fail_at(const Reading *reading, const yaml_node_t *node, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ow_fail(error, "%s:%zu: %s", reading->path, node ? node->start_mark.line + 1 : 1, cause);
}

/* These take NULL or a node of another kind too, and then give 0 or NULL. A scalar is a list of one. */
static bool is_a(const yaml_node_t *node, yaml_node_type_t type)
{
    return node && node->type == type;
}

static size_t length_of(const yaml_node_t *node)
{
    if (is_a(node, YAML_MAPPING_NODE))
        return (size_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
    if (is_a(node, YAML_SEQUENCE_NODE))
        return (size_t)(node->data.sequence.items.top - node->data.sequence.items.start);
    return is_a(node, YAML_SCALAR_NODE) && node->data.scalar.length > 0;
}

static const char *text_of(const yaml_node_t *node)
{
    return is_a(node, YAML_SCALAR_NODE) && node->data.scalar.value[0] ? (const char *)node->data.scalar.value
                                                                      : NULL;
}

static const yaml_node_t *item_at(Reading *reading, const yaml_node_t *list, size_t index)
{
    if (index >= length_of(list))
        return NULL;
    if (is_a(list, YAML_MAPPING_NODE))
        return yaml_document_get_node(&reading->document, list->data.mapping.pairs.start[index].value);
    return is_a(list, YAML_SCALAR_NODE)
               ? list
               : yaml_document_get_node(&reading->document, list->data.sequence.items.start[index]);
}

static const char *key_at(Reading *reading, const yaml_node_t *mapping, size_t index)
{
    if (!is_a(mapping, YAML_MAPPING_NODE) || index >= length_of(mapping))
        return NULL;
    return text_of(yaml_document_get_node(&reading->document, mapping->data.mapping.pairs.start[index].key));
}

static const yaml_node_t *value_of(Reading *reading, const yaml_node_t *mapping, const char *key)
{
    for (size_t i = 0; key_at(reading, mapping, i); i++)
        if (g_ascii_strcasecmp(key_at(reading, mapping, i), key) == 0)
            return item_at(reading, mapping, i);
    return NULL;
}

/* Fails unless it is a mapping with only these keys, each at most once. */
static bool check_keys(Reading *reading, const yaml_node_t *mapping, const char *const *keys, GError **error)
{
    g_autofree char *listed = g_strjoinv(", ", (GStrv)keys);
    for (size_t i = 0; i < MAX(length_of(mapping), 1); i++) {
        if (!key_at(reading, mapping, i))
            return fail_at(reading, mapping, error, "expected keys such as %s", listed);
        g_autofree char *key = g_ascii_strdown(key_at(reading, mapping, i), -1);
        const yaml_node_t *value = item_at(reading, mapping, i);
        if (!g_strv_contains(keys, key))
            return fail_at(reading, value, error, "unknown key \"%s\"; here the keys are %s", key, listed);
        if (value_of(reading, mapping, key) != value)
            return fail_at(reading, value, error, "%s is given twice", key);
    }
    return true;
}

static bool parse_share(const char *text, double *share)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "", "/", 2);
    double divisor = 1;
    if (!parts[0] || !ow_parse_number(g_strstrip(parts[0]), share) ||
        (parts[1] && !ow_parse_number(g_strstrip(parts[1]), &divisor)))
        return false;
    *share /= divisor;
    return *share >= 0 && *share <= 1;
}

/* `count` numbers from 0 to 1, each like 0.5 or 1/3. If `node` is NULL, `shares` stay as they are. */
static bool read_shares(Reading *reading, const yaml_node_t *node, const char *name, double *shares,
                        size_t count, GError **error)
{
    bool valid = !node || length_of(node) == count;
    for (size_t i = 0; valid && node && i < count; i++)
        valid = parse_share(text_of(item_at(reading, node, i)), &shares[i]);
    return valid ||
           fail_at(reading, node, error, "%s needs %zu number%s from 0 to 1", name, count, ow_plural(count));
}

/* MultiXrank takes paths from a working folder of the user's choice: the config's, or one above it. */
static char *locate(const char *config_path, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(config_path);
    for (g_autofree char *above = g_strdup(folder);;) {
        g_autofree char *path = g_canonicalize_filename(name, above);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
        g_autofree char *below = above;
        above = g_path_get_dirname(below);
        if (g_str_equal(above, below) || !strchr(name, '/'))
            return g_canonicalize_filename(name, folder);
    }
}

static OwSource *source_for(const char *path, const char *format)
{
    g_autofree char *name = g_path_get_basename(path);
    name[MAX(strcspn(name, "."), 1)] = '\0';
    OwSource *source = ow_source_new(name, path);
    source->format = g_strdup(format);
    return source;
}

static bool add_edge(File *file, const char *from, const char *to, double weight)
{
    if (file->sides[0] && (ow_names_find_folded(file->sides[0], from) == OW_NONE ||
                           ow_names_find_folded(file->sides[1], to) == OW_NONE))
        return false;
    uint32_t first = ow_names_add(file->relation->from, from, strlen(from));
    ow_relation_add(file->relation, first, ow_names_add(file->relation->to, to, strlen(to)), (float)weight);
    return true;
}

static bool read_edge(const OwRow *row, void *context, GError **error)
{
    File *file = context;
    const char *from = ow_row_text(row, 0);
    const char *to = ow_row_text(row, 1);
    double weight = 1;
    file->source->line = row->line;
    file->rows++;
    if (row->width < 2)
        return ow_row_fail(row, error, "expected two node names, with a tab between them");
    if (!*from || !*to) {
        ow_source_drop(file->source, row->line, "a missing name", *from ? from : to);
        return true;
    }
    if (file->weighted && !ow_row_number(row, 2, &weight, error))
        return false;
    if (weight < 0 || weight > 1e15)
        return ow_row_fail(row, error, "weight %g is not from 0 to 1e15", weight);
    if (!file->declares_loops && ow_same_name(from, to)) {
        ow_source_drop(file->source, row->line, "a self-loop", from);
        return true;
    }
    /* Undirected links may stand in either order. */
    bool added = add_edge(file, from, to, weight);
    if (file->sides[0] && !(file->relation->flags & OW_DIRECTED))
        added = add_edge(file, to, from, weight) || added;
    if (!added) {
        g_autofree char *pair = g_strconcat(from, " ", to, NULL);
        ow_source_drop(file->source, row->line, "it does not join a node of each multiplex", pair);
    }
    return ow_source_check_size(file->source, error);
}

/* The multiplexes are read first, so that links can be held against their nodes. */
static bool read_file(Reading *reading, const yaml_node_t *place, const char *name, const yaml_node_t *type,
                      const unsigned sides[2], GError **error)
{
    const char *digits = type ? text_of(type) : "00";
    if (!name)
        return fail_at(reading, place, error, "expected a file name");
    if (!digits || strlen(digits) != 2 || strspn(digits, "01") != 2)
        return fail_at(reading, type, error, "graph_type is 00, 01, 10 or 11: directed, then weighted");
    g_autofree char *path = locate(reading->path, name);
    File file = {source_for(path, "MultiXrank edges"), .weighted = digits[1] == '1',
                 .declares_loops = reading->declares_loops};
    const OwMultiplex *multiplexes = reading->project->multiplexes;
    file.relation = ow_source_add_relation(file.source, file.source->name, multiplexes[sides[0]].layer,
                                           multiplexes[sides[1]].layer,
                                           OW_AS_GIVEN | (digits[0] == '1' ? OW_DIRECTED : 0));
    for (unsigned side = 0; side < 2 && sides[0] != sides[1]; side++)
        file.sides[side] = reading->nodes[sides[side]];
    g_ptr_array_add(reading->project->files, file.source);
    if (!ow_read_columns(path, NULL, read_edge, &file, reading->job, error))
        return false;
    ow_source_report(file.source, "%s, %zu row%s", file.source->format, file.rows, ow_plural(file.rows));
    for (uint32_t node = 0; sides[0] == sides[1] && node < ow_names_count(file.relation->from); node++)
        ow_names_add_folded(reading->nodes[sides[0]], ow_names_text(file.relation->from, node));
    return true;
}

static unsigned find_multiplex(const OwProject *project, const char *name)
{
    for (unsigned i = 0; name && i < project->multiplex_count; i++)
        if (ow_same_name(project->multiplexes[i].layer, name))
            return i;
    return OW_NONE;
}

static bool shares_of_one(Reading *reading, const yaml_node_t *node, const char *name, double *shares,
                          size_t count, GError **error)
{
    if (!read_shares(reading, node, name, shares, count, error))
        return false;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += shares[i];
    return !node || fabs(sum - 1) <= ROUNDING || fail_at(reading, node, error, "%s must sum to 1", name);
}

static bool add_multiplex(Reading *reading, const char *name, const yaml_node_t *node, GError **error)
{
    OwProject *project = reading->project;
    if (!name || find_multiplex(project, name) != OW_NONE)
        return fail_at(reading, node, error, "each multiplex needs a name of its own");
    if (!check_keys(reading, node, (const char *const[]){"layers", "graph_type", "delta", "tau", NULL},
                    error))
        return false;
    const yaml_node_t *layers = value_of(reading, node, "layers");
    const yaml_node_t *types = value_of(reading, node, "graph_type");
    size_t count = length_of(layers);
    if (count == 0 || project->network_count + count > OW_MAX_PROJECT_LAYERS)
        return fail_at(reading, node, error, "a multiplex needs a layer, and a project may have %d in all",
                       OW_MAX_PROJECT_LAYERS);
    if (types && length_of(types) != count)
        return fail_at(reading, types, error, "graph_type needs a value for each of the %zu layers", count);

    unsigned index = project->multiplex_count;
    OwMultiplex *multiplex = ow_project_add_multiplex(project, name, (unsigned)count);
    reading->nodes[index] = ow_names_new(NULL, NULL);
    for (size_t i = 0; i < count; i++)
        if (!read_file(reading, layers, text_of(item_at(reading, layers, i)), item_at(reading, types, i),
                       (unsigned[]){index, index}, error))
            return false;
    return read_shares(reading, value_of(reading, node, "delta"), "delta", &multiplex->coupling, 1, error) &&
           shares_of_one(reading, value_of(reading, node, "tau"), "tau",
                         project->network_share + multiplex->first, count, error);
}

static bool add_links(Reading *reading, const char *name, const yaml_node_t *node, GError **error)
{
    if (!check_keys(reading, node, (const char *const[]){"source", "target", "graph_type", NULL}, error))
        return false;
    unsigned sides[] = {find_multiplex(reading->project, text_of(value_of(reading, node, "source"))),
                        find_multiplex(reading->project, text_of(value_of(reading, node, "target")))};
    if (sides[0] == OW_NONE || sides[1] == OW_NONE || sides[0] == sides[1])
        return fail_at(reading, node, error, "source and target must name two different multiplexes");
    return read_file(reading, node, name, value_of(reading, node, "graph_type"), sides, error);
}

static bool read_jumps(Reading *reading, const yaml_node_t *node, GError **error)
{
    OwProject *project = reading->project;
    unsigned count = project->multiplex_count;
    ow_project_set_usual_jumps(project);
    if (node && length_of(node) != count)
        return fail_at(reading, node, error, "lamb needs a row for each of the %u multiplexes", count);
    double leaving[OW_MAX_PROJECT_LAYERS] = {0};
    for (unsigned to = 0; node && to < count; to++) {
        double row[OW_MAX_PROJECT_LAYERS] = {0};
        if (!read_shares(reading, item_at(reading, node, to), "a row of lamb", row, count, error))
            return false;
        for (unsigned from = 0; from < count; from++) {
            project->jump[from][to] = row[from];
            leaving[from] += from == to ? 0 : row[from];
            if (leaving[from] > 1 + 1e-9)
                return fail_at(reading, node, error, "column %u of lamb sums to more than 1", from + 1);
        }
    }
    return true;
}

static bool read_settings(Reading *reading, const yaml_node_t *root, GError **error)
{
    OwProject *project = reading->project;
    const yaml_node_t *eta = value_of(reading, root, "eta");
    double shares[OW_MAX_PROJECT_LAYERS] = {0};
    if (!shares_of_one(reading, eta, "eta", shares, project->multiplex_count, error) ||
        !read_shares(reading, value_of(reading, root, "r"), "r", &project->restart, 1, error))
        return false;
    if (project->restart < 0.01)
        return fail_at(reading, value_of(reading, root, "r"), error, "r must be at least 0.01");
    for (unsigned i = 0; eta && i < project->multiplex_count; i++)
        project->multiplexes[i].restart_share = shares[i];
    return read_jumps(reading, value_of(reading, root, "lamb"), error);
}

static bool read_config(Reading *reading, const yaml_node_t *root, GError **error)
{
    static const char *const keys[] = {"multiplex", "bipartite", "seed",       "r",
                                       "eta",       "lamb",      "self_loops", NULL};
    double loops = 1;
    if (!check_keys(reading, root, keys, error) ||
        !read_shares(reading, value_of(reading, root, "self_loops"), "self_loops", &loops, 1, error))
        return false;
    reading->declares_loops = loops > 0;
    const yaml_node_t *multiplexes = value_of(reading, root, "multiplex");
    const yaml_node_t *links = value_of(reading, root, "bipartite");
    if (length_of(multiplexes) == 0)
        return fail_at(reading, root, error, "no multiplex is given, so this is no MultiXrank config");
    for (size_t i = 0; i < length_of(multiplexes); i++)
        if (!add_multiplex(reading, key_at(reading, multiplexes, i), item_at(reading, multiplexes, i), error))
            return false;
    for (size_t i = 0; i < length_of(links); i++)
        if (!add_links(reading, key_at(reading, links, i), item_at(reading, links, i), error))
            return false;
    return read_settings(reading, root, error);
}

static bool read_seed(const OwRow *row, void *context, GError **error)
{
    const Reading *reading = context;
    const char *name = ow_row_text(row, 0);
    unsigned homes = 0;
    for (unsigned i = 0; i < reading->project->multiplex_count; i++)
        homes += ow_names_find_folded(reading->nodes[i], name) != OW_NONE;
    if (homes != 1)
        return ow_row_fail(row, error, "the seed \"%s\" is in %s multiplex", name,
                           homes ? "more than one" : "no");
    g_strv_builder_add(reading->seeds, name);
    return true;
}

static bool read_seeds(Reading *reading, const char *name, GPtrArray *sources, GError **error)
{
    g_autofree char *path = locate(reading->path, name);
    if (!ow_read_columns(path, NULL, read_seed, reading, reading->job, error))
        return false;
    reading->project->seeds = g_strv_builder_end(reading->seeds);
    g_ptr_array_add(sources, source_for(path, "MultiXrank seeds"));
    return true;
}

static bool parse_yaml(Reading *reading, GError **error)
{
    g_autofree char *text = ow_read_small_text(reading->path, LONGEST_CONFIG, "config", error);
    if (!text)
        return false;
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    bool parsed = yaml_parser_load(&parser, &reading->document) ||
                  ow_fail(error, "%s:%zu: %s", reading->path, parser.problem_mark.line + 1,
                          parser.problem ? parser.problem : "not YAML");
    yaml_parser_delete(&parser);
    return parsed;
}

bool ow_read_multixrank(const char *path, GPtrArray *sources, OwJob *job, GError **error)
{
    g_auto(Reading) reading = {.path = path, .project = ow_project_new(), .job = job};
    reading.seeds = g_strv_builder_new();
    if (!parse_yaml(&reading, error))
        return false;
    const yaml_node_t *root = yaml_document_get_root_node(&reading.document);
    const char *seeds = text_of(value_of(&reading, root, "seed"));
    if (!read_config(&reading, root, error) || (seeds && !read_seeds(&reading, seeds, sources, error)))
        return false;
    for (unsigned i = 0; i < reading.project->files->len; i++)
        g_ptr_array_add(sources, ow_ref(reading.project->files->pdata[i]));
    OwSource *config = source_for(path, "MultiXrank project");
    config->settings = g_steal_pointer(&reading.project);
    config->free_settings = (GDestroyNotify)ow_project_free;
    g_ptr_array_add(sources, config);
    return true;
}
