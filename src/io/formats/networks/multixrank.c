#include "io/formats/networks/multixrank.h"

#include <math.h>
#include <string.h>

#include "base/parallel.h"
#include "base/text.h"
#include "data/network/project.h"
#include "io/text/cells.h"
#include "io/text/config.h"
#include "io/text/rows.h"

/* Thirds written as 0.333 should pass. */
static const double ROUNDING = 0.01;

typedef struct {
    OwSource *source;
    OwRelation *relation;
    bool weighted, declares_loops;
    const OwNames *sides[2]; /* of links: the nodes of each multiplex */
    size_t rows;
    GError *error;
} File;

typedef struct {
    OwConfig config;
    OwProject *project;
    bool declares_loops;
    GArray *files;
    OwNames *nodes[OW_MAX_PROJECT_LAYERS]; /* per multiplex, folded */
    size_t first_file;                     /* of those being read */
    OwJob *job;
} Reading;

static void clear_reading(Reading *reading)
{
    ow_config_clear(&reading->config);
    g_clear_pointer(&reading->project, ow_project_free);
    for (unsigned i = 0; i < reading->files->len; i++)
        g_clear_error(&g_array_index(reading->files, File, i).error);
    g_array_unref(reading->files);
    for (unsigned i = 0; i < OW_MAX_PROJECT_LAYERS; i++)
        g_clear_pointer(&reading->nodes[i], ow_names_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, clear_reading)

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

static bool add_file(Reading *reading, const yaml_node_t *place, const char *name, const yaml_node_t *type,
                     const unsigned sides[2], GError **error)
{
    const char *digits = type ? ow_config_text(type) : "00";
    if (!name)
        return ow_config_fail(&reading->config, place, error, "expected a file name");
    if (!digits || strlen(digits) != 2 || strspn(digits, "01") != 2)
        return ow_config_fail(&reading->config, type, error,
                              "graph_type is 00, 01, 10 or 11: directed, then weighted");
    g_autofree char *path = locate(reading->config.path, name);
    File file = {source_for(path, "MultiXrank edges"), .weighted = digits[1] == '1',
                 .declares_loops = reading->declares_loops};
    const OwMultiplex *multiplexes = reading->project->multiplexes;
    file.relation = ow_source_add_relation(file.source, file.source->name, multiplexes[sides[0]].layer,
                                           multiplexes[sides[1]].layer,
                                           OW_AS_GIVEN | (digits[0] == '1' ? OW_DIRECTED : 0));
    for (unsigned side = 0; side < 2 && sides[0] != sides[1]; side++)
        file.sides[side] = reading->nodes[sides[side]];
    g_ptr_array_add(reading->project->files, file.source);
    g_array_append_val(reading->files, file);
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
    if (!ow_config_shares(&reading->config, node, name, shares, count, error))
        return false;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += shares[i];
    return !node || fabs(sum - 1) <= ROUNDING ||
           ow_config_fail(&reading->config, node, error, "%s must sum to 1", name);
}

static bool add_multiplex(Reading *reading, const char *name, const yaml_node_t *node, GError **error)
{
    OwConfig *config = &reading->config;
    OwProject *project = reading->project;
    if (!name || find_multiplex(project, name) != OW_NONE)
        return ow_config_fail(config, node, error, "each multiplex needs a name of its own");
    if (!ow_config_check_keys(config, node,
                              (const char *const[]){"layers", "graph_type", "delta", "tau", NULL}, error))
        return false;
    const yaml_node_t *layers = ow_config_get(config, node, "layers");
    const yaml_node_t *types = ow_config_get(config, node, "graph_type");
    size_t count = ow_config_length(layers);
    if (count == 0 || project->network_count + count > OW_MAX_PROJECT_LAYERS)
        return ow_config_fail(config, node, error,
                              "a multiplex needs a layer, and a project may have %d in all",
                              OW_MAX_PROJECT_LAYERS);
    if (types && ow_config_length(types) != count)
        return ow_config_fail(config, types, error, "graph_type needs a value for each of the %zu layers",
                              count);

    unsigned index = project->multiplex_count;
    OwMultiplex *multiplex = ow_project_add_multiplex(project, name, (unsigned)count);
    reading->nodes[index] = ow_names_new(NULL, NULL);
    for (size_t i = 0; i < count; i++)
        if (!add_file(reading, layers, ow_config_text(ow_config_item(config, layers, i)),
                      ow_config_item(config, types, i), (unsigned[]){index, index}, error))
            return false;
    return ow_config_shares(config, ow_config_get(config, node, "delta"), "delta", &multiplex->coupling, 1,
                            error) &&
           shares_of_one(reading, ow_config_get(config, node, "tau"), "tau",
                         project->network_share + multiplex->first, count, error);
}

static bool add_links(Reading *reading, const char *name, const yaml_node_t *node, GError **error)
{
    OwConfig *config = &reading->config;
    if (!ow_config_check_keys(config, node, (const char *const[]){"source", "target", "graph_type", NULL},
                              error))
        return false;
    unsigned sides[] = {
        find_multiplex(reading->project, ow_config_text(ow_config_get(config, node, "source"))),
        find_multiplex(reading->project, ow_config_text(ow_config_get(config, node, "target")))};
    if (sides[0] == OW_NONE || sides[1] == OW_NONE || sides[0] == sides[1])
        return ow_config_fail(config, node, error, "source and target must name two different multiplexes");
    return add_file(reading, node, name, ow_config_get(config, node, "graph_type"), sides, error);
}

static bool read_jumps(Reading *reading, const yaml_node_t *node, GError **error)
{
    OwProject *project = reading->project;
    unsigned count = project->multiplex_count;
    ow_project_set_usual_jumps(project);
    if (node && ow_config_length(node) != count)
        return ow_config_fail(&reading->config, node, error,
                              "lamb needs a row for each of the %u multiplexes", count);
    double leaving[OW_MAX_PROJECT_LAYERS] = {0};
    for (unsigned to = 0; node && to < count; to++) {
        double row[OW_MAX_PROJECT_LAYERS] = {0};
        if (!ow_config_shares(&reading->config, ow_config_item(&reading->config, node, to), "a row of lamb",
                              row, count, error))
            return false;
        for (unsigned from = 0; from < count; from++) {
            project->jump[from][to] = row[from];
            leaving[from] += from == to ? 0 : row[from];
            if (leaving[from] > 1 + 1e-9)
                return ow_config_fail(&reading->config, node, error, "column %u of lamb sums to more than 1",
                                      from + 1);
        }
    }
    return true;
}

static bool read_settings(Reading *reading, const yaml_node_t *root, GError **error)
{
    OwConfig *config = &reading->config;
    OwProject *project = reading->project;
    const yaml_node_t *eta = ow_config_get(config, root, "eta");
    double shares[OW_MAX_PROJECT_LAYERS] = {0};
    if (!shares_of_one(reading, eta, "eta", shares, project->multiplex_count, error) ||
        !ow_config_shares(config, ow_config_get(config, root, "r"), "r", &project->restart, 1, error))
        return false;
    if (project->restart < 0.01)
        return ow_config_fail(config, ow_config_get(config, root, "r"), error, "r must be at least 0.01");
    for (unsigned i = 0; eta && i < project->multiplex_count; i++)
        project->multiplexes[i].restart_share = shares[i];
    return read_jumps(reading, ow_config_get(config, root, "lamb"), error);
}

static bool read_config(Reading *reading, const yaml_node_t *root, GError **error)
{
    static const char *const keys[] = {"multiplex", "bipartite", "seed",       "r",
                                       "eta",       "lamb",      "self_loops", NULL};
    OwConfig *config = &reading->config;
    double loops = 1;
    if (!ow_config_check_keys(config, root, keys, error) ||
        !ow_config_shares(config, ow_config_get(config, root, "self_loops"), "self_loops", &loops, 1, error))
        return false;
    reading->declares_loops = loops > 0;
    const yaml_node_t *multiplexes = ow_config_get(config, root, "multiplex");
    const yaml_node_t *links = ow_config_get(config, root, "bipartite");
    if (ow_config_length(multiplexes) == 0)
        return ow_config_fail(config, root, error, "no multiplex is given, so this is no MultiXrank config");
    for (size_t i = 0; i < ow_config_length(multiplexes); i++)
        if (!add_multiplex(reading, ow_config_key(config, multiplexes, i),
                           ow_config_item(config, multiplexes, i), error))
            return false;
    for (size_t i = 0; i < ow_config_length(links); i++)
        if (!add_links(reading, ow_config_key(config, links, i), ow_config_item(config, links, i), error))
            return false;
    return read_settings(reading, root, error);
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
        ow_source_drop(file->source, file->source->line, "a self-loop", from);
        return true;
    }
    /* Undirected links may stand in either order. */
    bool added = add_edge(file, from, to, weight);
    if (file->sides[0] && !(file->relation->flags & OW_DIRECTED))
        added = add_edge(file, to, from, weight) || added;
    if (!added) {
        g_autofree char *pair = g_strconcat(from, " ", to, NULL);
        ow_source_drop(file->source, file->source->line, "it does not join a node of each multiplex", pair);
    }
    return ow_source_check_size(file->source, error);
}

static void read_file(size_t index, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Reading *reading = context;
    File *file = &g_array_index(reading->files, File, reading->first_file + index);
    if (ow_read_columns(file->source->path, NULL, read_edge, file, reading->job, &file->error))
        ow_source_report(file->source, "%s, %zu row%s", file->source->format, file->rows,
                         ow_plural(file->rows));
}

static bool read_files(Reading *reading, size_t end, GError **error)
{
    if (!ow_parallel_for(end - reading->first_file, read_file, reading, "loading", reading->job, error))
        return false;
    for (; reading->first_file < end; reading->first_file++) {
        File *file = &g_array_index(reading->files, File, reading->first_file);
        if (file->error) {
            g_propagate_error(error, g_steal_pointer(&file->error));
            return false;
        }
    }
    return true;
}

static void gather_nodes(Reading *reading)
{
    for (unsigned i = 0; i < reading->project->multiplex_count; i++) {
        const OwMultiplex *multiplex = &reading->project->multiplexes[i];
        for (unsigned network = 0; network < multiplex->count; network++) {
            const OwNames *names =
                g_array_index(reading->files, File, multiplex->first + network).relation->from;
            for (uint32_t node = 0; node < ow_names_count(names); node++)
                ow_names_add_folded(reading->nodes[i], ow_names_text(names, node));
        }
    }
}

typedef struct {
    const Reading *reading;
    GStrvBuilder *seeds;
} Seeding;

static bool read_seed(const OwRow *row, void *context, GError **error)
{
    const Seeding *seeding = context;
    const char *name = ow_row_text(row, 0);
    unsigned homes = 0;
    for (unsigned i = 0; i < seeding->reading->project->multiplex_count; i++)
        homes += ow_names_find_folded(seeding->reading->nodes[i], name) != OW_NONE;
    if (homes != 1)
        return ow_row_fail(row, error, "the seed \"%s\" is in %s multiplex", name,
                           homes ? "more than one" : "no");
    g_strv_builder_add(seeding->seeds, name);
    return true;
}

static bool read_seeds(Reading *reading, const char *name, GPtrArray *sources, GError **error)
{
    g_autofree char *path = locate(reading->config.path, name);
    g_autoptr(GStrvBuilder) seeds = g_strv_builder_new();
    if (!ow_read_columns(path, NULL, read_seed, &(Seeding){reading, seeds}, reading->job, error))
        return false;
    reading->project->seeds = g_strv_builder_end(seeds);
    g_ptr_array_add(sources, source_for(path, "MultiXrank seeds"));
    return true;
}

bool ow_read_multixrank(const char *path, GPtrArray *sources, OwJob *job, GError **error)
{
    g_auto(Reading)
        reading = {.project = ow_project_new(), .files = g_array_new(false, false, sizeof(File)), .job = job};
    if (!ow_config_read(&reading.config, path, error))
        return false;
    const yaml_node_t *root = yaml_document_get_root_node(&reading.config.document);
    if (!read_config(&reading, root, error) || !read_files(&reading, reading.project->network_count, error))
        return false;
    gather_nodes(&reading);
    const char *seeds = ow_config_text(ow_config_get(&reading.config, root, "seed"));
    if (!read_files(&reading, reading.files->len, error) ||
        (seeds && !read_seeds(&reading, seeds, sources, error)))
        return false;
    for (unsigned i = 0; i < reading.project->files->len; i++)
        g_ptr_array_add(sources, ow_source_ref(reading.project->files->pdata[i]));
    OwSource *config = source_for(path, "MultiXrank project");
    config->settings = g_steal_pointer(&reading.project);
    config->free_settings = (GDestroyNotify)ow_project_free;
    g_ptr_array_add(sources, config);
    return true;
}
