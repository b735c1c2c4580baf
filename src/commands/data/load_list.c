#include "commands/data/load_list.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "shell/inputs.h"

enum { MOST_NAMED = 10 };

static bool is_marker(const OwSource *source)
{
    return source->name[0] == '\0';
}

/* The path that `load` was given; "" for a source that another command made. */
static const char *group_of(const OwSource *source)
{
    return g_str_equal(source->command[0], "load") ? source->command[1] : "";
}

/* A name that says which group the source is from, as it must in a script. */
static char *full_name(const OwSource *source)
{
    return g_strconcat(group_of(source), "/", source->name, NULL);
}

static OwSource *marker_for(const OwSource *source)
{
    OwSource *marker = ow_source_new("", source->path);
    g_autofree char *name = full_name(source);
    marker->format = g_strdup("unloaded");
    marker->command = g_strdupv((char *[]){(char *)"unload", name, NULL});
    return marker;
}

/* Has a script read the file before it unloads it. */
static OwSource *stand_in_for(const OwSource *source)
{
    OwSource *stand_in = ow_source_new("", source->path);
    stand_in->format = g_strdup("unloaded");
    stand_in->command = g_strdupv(source->command);
    stand_in->other_files = source->other_files ? g_ptr_array_ref(source->other_files) : NULL;
    return stand_in;
}

/* Whether the rest of a group would get other names if they were loaded alone: see add_group. */
static bool names_need_group(const GPtrArray *rest)
{
    for (unsigned i = 0; i < rest->len; i++)
        if (((const OwSource *)rest->pdata[i])->is_numbered)
            return true;
    char **command = ((const OwSource *)rest->pdata[0])->command;
    return rest->len == 1 && g_str_has_prefix(command[g_strv_length(command) - 1], "name=");
}

/* A group with nothing left needs no markers. */
static void append_group(GPtrArray *list, OwSource **first, OwSource **end, GHashTable *gone)
{
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (OwSource **source = first; source < end; source++)
        if (!is_marker(*source) && !g_hash_table_contains(gone, *source))
            g_ptr_array_add(rest, *source);
    if (rest->len == 0)
        return;
    bool needs_stand_ins = names_need_group(rest);
    for (OwSource **source = first; source < end; source++) {
        if (!g_hash_table_contains(gone, *source))
            g_ptr_array_add(list, ow_ref(*source));
        else if (needs_stand_ins && (*source)->path && g_file_test((*source)->path, G_FILE_TEST_EXISTS))
            g_ptr_array_add(list, stand_in_for(*source));
    }
    for (OwSource **source = first; source < end; source++)
        if (g_hash_table_contains(gone, *source))
            g_ptr_array_add(list, marker_for(*source));
}

static bool follows_in_group(const OwSource *first, const OwSource *source)
{
    return g_str_equal(source->command[0], "unload") ||
           (*group_of(first) && g_str_equal(group_of(first), group_of(source)));
}

/* Appends the sources (optional) that are not `gone`. */
static void append_remaining(GPtrArray *list, const GPtrArray *sources, GHashTable *gone)
{
    for (unsigned first = 0, end = 1; sources && first < sources->len; first = end++) {
        while (end < sources->len && follows_in_group(sources->pdata[first], sources->pdata[end]))
            end++;
        append_group(list, (OwSource **)sources->pdata + first, (OwSource **)sources->pdata + end, gone);
    }
}

/* The ways in which a word can stand for a source. The first that fits any source counts. */
typedef enum { BY_NAME, BY_FULL_NAME, BY_PATH, WAYS } Way;

static bool is_meant(const OwSource *source, Way way, const char *word, const char *path)
{
    if (way == BY_NAME)
        return g_ascii_strcasecmp(source->name, word) == 0;
    g_autofree char *name = full_name(source);
    if (way == BY_FULL_NAME)
        return g_str_equal(name, word) || g_str_equal(name, path);
    /* A file that was deleted is known only by its spelling. */
    const char *group = group_of(source);
    return (*word && g_str_equal(group, word)) || g_str_equal(group, path) || ow_same_file(group, path) ||
           g_strcmp0(source->path, path) == 0 || ow_same_file(source->path, path);
}

static void note_names(OwJob *job, const char *lead, const GPtrArray *names)
{
    g_autofree char *list = ow_list_names((const char *const *)names->pdata, names->len, MOST_NAMED);
    if (names->len > 0)
        ow_job_note(job, "%s %s", lead, list);
}

GPtrArray *ow_sources_without(const GPtrArray *loaded, const char *word, const char *path, OwJob *job,
                              GError **error)
{
    g_autoptr(GHashTable) gone = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    OwSuggester suggester = {.typed = word};
    for (Way way = BY_NAME; way < WAYS && names->len == 0; way++) {
        for (unsigned i = 0; i < loaded->len; i++) {
            OwSource *source = loaded->pdata[i];
            if (!is_marker(source) && is_meant(source, way, word, path)) {
                g_hash_table_add(gone, source);
                g_ptr_array_add(names, source->name);
            }
            if (way == BY_NAME)
                ow_suggester_offer(&suggester, source->name);
        }
    }
    if (names->len == 0) {
        ow_suggester_fail(&suggester, "loaded file", "`layers` lists them, and `use` picks among networks",
                          error);
        return NULL;
    }
    note_names(job, "unloaded", names);
    GPtrArray *list = g_ptr_array_new_with_free_func(ow_unref);
    append_remaining(list, loaded, gone);
    return list;
}

/* What is loaded, in a form that stays quick with a file for each of thousands of samples. */
typedef struct {
    GHashTable *by_file; /* see sources_from */
    GHashTable *names;   /* in lower case */
    GHashTable *numbers; /* by stem, the last number that made a name of it */
    GHashTable *gone;    /* the sources that were replaced */
} Index;

static Index index_new(void)
{
    return (Index){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   g_hash_table_new(NULL, NULL)};
}

static void clear_index(Index *index)
{
    g_hash_table_unref(index->by_file);
    g_hash_table_unref(index->names);
    g_hash_table_unref(index->numbers);
    g_hash_table_unref(index->gone);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Index, clear_index)

/* Those that came from a file, folder or archive, by whatever path. */
static GPtrArray *sources_from(const Index *index, const char *path)
{
    struct stat status;
    g_autofree char *id = stat(path, &status) == 0
                              ? g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino)
                              : g_strdup(path);
    if (!g_hash_table_contains(index->by_file, id))
        g_hash_table_insert(index->by_file, g_strdup(id), g_ptr_array_new());
    return g_hash_table_lookup(index->by_file, id);
}

static void enter(const Index *index, OwSource *source)
{
    if (source->path)
        g_ptr_array_add(sources_from(index, source->path), source);
    if (*group_of(source))
        g_ptr_array_add(sources_from(index, group_of(source)), source);
    g_hash_table_add(index->names, g_ascii_strdown(source->name, -1));
}

/* Frees the names of the sources that came from the path, and appends them to `replaced`. */
static void replace_file(const Index *index, const char *path, GPtrArray *replaced)
{
    GPtrArray *sources = sources_from(index, path);
    for (unsigned i = 0; i < sources->len; i++) {
        OwSource *source = sources->pdata[i];
        if (is_marker(source) || !g_hash_table_add(index->gone, source))
            continue;
        g_autofree char *key = g_ascii_strdown(source->name, -1);
        g_hash_table_remove(index->names, key);
        g_ptr_array_add(replaced, source->name);
    }
    g_ptr_array_set_size(sources, 0);
}

/* name= (optional) is the name of a single source, and goes before each name in a group. */
static char *name_under(const char *name, const OwSource *source, unsigned count)
{
    if (!name)
        return g_strdup(source->name);
    return count == 1 ? g_strdup(name) : g_strconcat(name, "-", source->name, NULL);
}

static bool names_are_free(const Index *index, OwSource **sources, unsigned count, const char *name)
{
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *wanted = name_under(name, sources[i], count);
        g_autofree char *key = g_ascii_strdown(wanted, -1);
        if (g_hash_table_contains(index->names, key))
            return false;
    }
    return true;
}

/* The first of STEM, STEM-2, STEM-3... under which the sources have free names. */
static char *numbered_name(const Index *index, OwSource **sources, unsigned count, const char *stem)
{
    char *name = g_strdup(stem);
    unsigned number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(index->numbers, stem)), 1);
    while (!names_are_free(index, sources, count, name)) {
        g_free(name);
        name = g_strdup_printf("%s-%u", stem, ++number);
    }
    g_hash_table_insert(index->numbers, g_strdup(stem), GUINT_TO_POINTER(number));
    return name;
}

static void tell_twins_apart(OwSource **sources, unsigned count)
{
    g_auto(Index) index = index_new();
    for (unsigned i = 0; i < count; i++) {
        g_autofree char *name = numbered_name(&index, &sources[i], 1, sources[i]->name);
        sources[i]->is_numbered = !g_str_equal(name, sources[i]->name);
        ow_source_rename(sources[i], name);
        g_hash_table_add(index.names, g_ascii_strdown(name, -1));
    }
}

static bool gives_sites(const GPtrArray *sources)
{
    for (unsigned i = 0; i < sources->len; i++) {
        const GPtrArray *attributes = ((const OwSource *)sources->pdata[i])->attributes;
        for (unsigned j = 0; j < attributes->len; j++)
            if (g_str_equal(((const OwAttribute *)attributes->pdata[j])->key, "site"))
                return true;
    }
    return false;
}

/* It must work on its own, without the files that were loaded along with it. */
static GStrv command_for(const GPtrArray *added, const char *path, GHashTable *options, const char *name)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "load", path, NULL);
    g_autoptr(GList) keys =
        g_list_sort(options ? g_hash_table_get_keys(options) : NULL, (GCompareFunc)strcmp);
    for (GList *key = keys; key; key = key->next) {
        g_autofree char *word = g_strconcat(key->data, "=", g_hash_table_lookup(options, key->data), NULL);
        if (!g_str_equal(key->data, "name") && (!g_str_equal(key->data, "site") || gives_sites(added)))
            g_strv_builder_add(words, word);
    }
    const char *inferred = added->len == 1 ? ((const OwSource *)added->pdata[0])->inferred_option : NULL;
    if (inferred && g_strcmp0(((const OwSource *)added->pdata[0])->path, path) == 0)
        g_strv_builder_add(words, inferred);
    g_autofree char *naming = name ? g_strconcat("name=", name, NULL) : NULL;
    g_strv_builder_add_many(words, naming, NULL);
    return g_strv_builder_end(words);
}

/* A name= that avoids a clash goes into the command, so that the names stay the same when a script does not
 * load what they clashed with. */
static void add_group(const Index *index, const GPtrArray *added, const char *path, GHashTable *options)
{
    OwSource **sources = (OwSource **)added->pdata;
    tell_twins_apart(sources, added->len);
    const char *asked = options ? g_hash_table_lookup(options, "name") : NULL;
    g_autofree char *own_name = added->len == 1 ? g_strdup(sources[0]->name) : g_path_get_basename(path);
    g_autofree char *name = names_are_free(index, sources, added->len, asked)
                                ? g_strdup(asked)
                                : numbered_name(index, sources, added->len, asked ? asked : own_name);
    g_auto(GStrv) command = command_for(added, path, options, name);
    for (unsigned i = 0; i < added->len; i++) {
        g_autofree char *new_name = name_under(name, sources[i], added->len);
        ow_source_rename(sources[i], new_name);
        sources[i]->command = g_strdupv(command);
        enter(index, sources[i]);
    }
}

GPtrArray *ow_sources_with(const GPtrArray *loaded, const GPtrArray *groups, const char *const *paths,
                           GHashTable *options, OwJob *job)
{
    g_auto(Index) index = index_new();
    for (unsigned i = 0; loaded && i < loaded->len; i++)
        enter(&index, loaded->pdata[i]);
    g_autoptr(GPtrArray) replaced = g_ptr_array_new();
    for (unsigned i = 0; i < groups->len; i++) {
        const GPtrArray *added = groups->pdata[i];
        replace_file(&index, paths[i], replaced);
        for (unsigned j = 0; j < added->len; j++)
            if (((const OwSource *)added->pdata[j])->path)
                replace_file(&index, ((const OwSource *)added->pdata[j])->path, replaced);
        add_group(&index, added, paths[i], options);
    }
    note_names(job, "loaded before, and now replaced:", replaced);

    GPtrArray *list = g_ptr_array_new_with_free_func(ow_unref);
    append_remaining(list, loaded, index.gone);
    for (unsigned i = 0; i < groups->len; i++)
        append_remaining(list, groups->pdata[i], index.gone);
    return list;
}
