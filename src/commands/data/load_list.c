#include "commands/data/load_list.h"

#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "shell/command.h"

enum { MOST_NAMED = 10 };

GPtrArray *ow_sources_copy(const GPtrArray *sources)
{
    GPtrArray *copy = g_ptr_array_new_with_free_func((GDestroyNotify)ow_source_unref);
    for (unsigned i = 0; sources && i < sources->len; i++)
        g_ptr_array_add(copy, ow_source_ref(sources->pdata[i]));
    return copy;
}

static bool is_unload_marker(const OwSource *source)
{
    return source->name[0] == '\0';
}

/* The path that `load` was given; "" for a source that another command made. */
static char *group_of(const OwSource *source)
{
    if (is_unload_marker(source))
        return g_path_get_dirname(source->command[1]);
    return g_strdup(g_str_equal(source->command[0], "load") ? source->command[1] : "");
}

static bool is_same_file(const char *a, const char *b)
{
    return (a && *a && g_strcmp0(a, b) == 0) || ow_same_file(a, b);
}

static bool is_in_group(const OwSource *source, const char *group)
{
    if (!is_unload_marker(source))
        return g_str_equal(source->command[0], "load") && g_str_equal(source->command[1], group);
    g_autofree char *own = group_of(source);
    return g_str_equal(own, group);
}

/* A name that says which group the source is from, as it must in a script. */
static char *full_name(const OwSource *source)
{
    g_autofree char *group = group_of(source);
    return g_strconcat(group, "/", source->name, NULL);
}

static OwSource *unload_marker_for(const OwSource *source)
{
    OwSource *marker = ow_source_new("", source->path);
    g_autofree char *name = full_name(source);
    marker->format = g_strdup("unloaded");
    marker->command = g_strdupv((char *[]){(char *)"unload", name, NULL});
    return marker;
}

static void remove_source(GPtrArray *sources, unsigned index)
{
    g_autoptr(OwSource) source = g_ptr_array_steal_index(sources, index);
    g_autofree char *group = group_of(source);
    unsigned end = 0;
    bool leaves_others = false;
    for (unsigned i = 0; i < sources->len; i++) {
        if (is_in_group(sources->pdata[i], group)) {
            leaves_others |= !is_unload_marker(sources->pdata[i]);
            end = i + 1;
        }
    }
    if (leaves_others)
        g_ptr_array_insert(sources, (int)end, unload_marker_for(source));
    for (unsigned i = end; i-- > 0 && !leaves_others;)
        if (is_in_group(sources->pdata[i], group))
            g_ptr_array_remove_index(sources, i);
}

typedef bool (*Choice)(const OwSource *source, const char *text);

/* Appends the names of those that it removes to `removed`. */
static void remove_chosen(GPtrArray *sources, Choice chosen, const char *text, GString *removed)
{
    for (unsigned i = 0; i < sources->len;) {
        const OwSource *source = sources->pdata[i];
        if (is_unload_marker(source) || !chosen(source, text)) {
            i++;
            continue;
        }
        g_string_append_printf(removed, "%s%s", removed->len ? ", " : "", source->name);
        remove_source(sources, i);
        i = 0;
    }
}

static bool came_from(const OwSource *source, const char *path)
{
    g_autofree char *group = group_of(source);
    return is_same_file(group, path) || is_same_file(source->path, path);
}

static bool has_name(const OwSource *source, const char *name)
{
    return g_ascii_strcasecmp(source->name, name) == 0;
}

static bool has_full_name(const OwSource *source, const char *name)
{
    g_autofree char *own = full_name(source);
    return g_str_equal(own, name);
}

bool ow_sources_remove(GPtrArray *sources, const char *word, const char *path, OwJob *job, GError **error)
{
    const struct {
        Choice chosen;
        const char *text;
    } ways[] = {{has_name, word},
                {has_full_name, word},
                {has_full_name, path},
                {came_from, path},
                {is_in_group, word}};
    g_autoptr(GString) removed = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ways) && removed->len == 0; i++)
        remove_chosen(sources, ways[i].chosen, ways[i].text, removed);
    if (removed->len > 0) {
        ow_job_note(job, "unloaded %s", removed->str);
        return true;
    }
    OwSuggester suggester = {.typed = word};
    for (unsigned i = 0; i < sources->len; i++)
        if (!is_unload_marker(sources->pdata[i]))
            ow_suggester_offer(&suggester, ((const OwSource *)sources->pdata[i])->name);
    return ow_suggester_fail(&suggester, "loaded file",
                             "`layers` lists what is loaded, and `use` picks among networks", error);
}

/* What is loaded, in a form that stays quick with a file for each of thousands of samples. */
typedef struct {
    GPtrArray *sources;
    GHashTable *ids;     /* by path, what is the same for every path of one file */
    GHashTable *files;   /* the ids of the sources' files and groups */
    GHashTable *names;   /* in lower case */
    GHashTable *numbers; /* by stem, the last number that made a name of it */
    GPtrArray *replaced; /* names */
} Index;

static bool is_taken(const Index *index, const char *name)
{
    g_autofree char *key = g_ascii_strdown(name, -1);
    return g_hash_table_contains(index->names, key);
}

/* name= is the name of a single source, and goes before each name in a group. */
static char *name_under(const GPtrArray *added, unsigned index, const char *name)
{
    const char *own = ((const OwSource *)added->pdata[index])->name;
    if (!name)
        return g_strdup(own);
    return added->len == 1 ? g_strdup(name) : g_strconcat(name, "-", own, NULL);
}

static bool names_are_free(const Index *index, const GPtrArray *added, const char *name)
{
    for (unsigned i = 0; i < added->len; i++) {
        g_autofree char *wanted = name_under(added, i, name);
        if (is_taken(index, wanted))
            return false;
    }
    return true;
}

static void tell_twins_apart(const GPtrArray *added)
{
    /* For each name that is taken, the last number that was tried after it. */
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (unsigned i = 0; i < added->len; i++) {
        OwSource *source = added->pdata[i];
        g_autofree char *stem = g_strdup(source->name);
        char *key = g_ascii_strdown(stem, -1);
        unsigned *number = g_hash_table_lookup(numbers, key);
        while (g_hash_table_contains(numbers, key)) {
            g_autofree char *name = g_strdup_printf("%s-%u", stem, ++*number);
            ow_source_rename(source, name);
            g_free(key);
            key = g_ascii_strdown(name, -1);
        }
        g_hash_table_insert(numbers, key, g_memdup2(&(unsigned){1}, sizeof(unsigned)));
    }
}

/* The value of name= that avoids every name in use, or NULL if none is needed. It goes into the command,
 * so the names stay the same when a script no longer loads what they clashed with. */
static char *choose_name(const Index *index, const GPtrArray *added, const char *path, const char *asked)
{
    if (names_are_free(index, added, asked))
        return g_strdup(asked);
    g_autofree char *folder = g_path_get_basename(path);
    const char *stem = added->len == 1 ? ((const OwSource *)added->pdata[0])->name : folder;
    stem = asked ? asked : stem;
    char *name = g_strdup(stem);
    unsigned number = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(index->numbers, stem)), 1);
    while (!names_are_free(index, added, name)) {
        g_free(name);
        name = g_strdup_printf("%s-%u", stem, ++number);
    }
    g_hash_table_insert(index->numbers, g_strdup(stem), GUINT_TO_POINTER(number));
    return name;
}

static bool gives_sites(const GPtrArray *added)
{
    for (unsigned i = 0; i < added->len; i++) {
        const GPtrArray *attributes = ((const OwSource *)added->pdata[i])->attributes;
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

/* Equal ids are one pointer. */
static const char *file_id(Index *index, const char *path)
{
    if (!path || !*path)
        return NULL;
    const char *id = g_hash_table_lookup(index->ids, path);
    if (id)
        return id;
    struct stat status;
    g_autofree char *text = stat(path, &status) == 0 ? g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev,
                                                                       (uintmax_t)status.st_ino)
                                                     : g_strdup(path);
    char *shared = g_ref_string_new_intern(text);
    g_hash_table_insert(index->ids, g_strdup(path), shared);
    return shared;
}

static const char *group_id(Index *index, const OwSource *source)
{
    return g_str_equal(source->command[0], "load") ? file_id(index, source->command[1]) : NULL;
}

static void enter(Index *index, const OwSource *source)
{
    g_hash_table_add(index->files, (char *)file_id(index, source->path));
    g_hash_table_add(index->files, (char *)group_id(index, source));
    g_hash_table_add(index->names, g_ascii_strdown(source->name, -1));
}

static void remove_same_files(Index *index, const GPtrArray *added, const char *path)
{
    g_autoptr(GHashTable) same = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i <= added->len; i++) {
        const char *id = file_id(index, i < added->len ? ((const OwSource *)added->pdata[i])->path : path);
        if (id && g_hash_table_contains(index->files, id))
            g_hash_table_add(same, (char *)id);
    }
    for (unsigned i = 0; g_hash_table_size(same) > 0 && i < index->sources->len;) {
        const OwSource *source = index->sources->pdata[i];
        if (is_unload_marker(source) || (!g_hash_table_contains(same, file_id(index, source->path)) &&
                                         !g_hash_table_contains(same, group_id(index, source)))) {
            i++;
            continue;
        }
        g_autofree char *key = g_ascii_strdown(source->name, -1);
        g_hash_table_remove(index->names, key);
        g_ptr_array_add(index->replaced, g_strdup(source->name));
        remove_source(index->sources, i);
    }
}

static void add_group(Index *index, GPtrArray *added, const char *path, GHashTable *options)
{
    remove_same_files(index, added, path);
    tell_twins_apart(added);
    g_autofree char *name =
        choose_name(index, added, path, options ? g_hash_table_lookup(options, "name") : NULL);
    g_auto(GStrv) command = command_for(added, path, options, name);
    for (unsigned i = 0; i < added->len; i++) {
        OwSource *source = added->pdata[i];
        g_autofree char *own = name_under(added, i, name);
        ow_source_rename(source, own);
        source->command = g_strdupv(command);
        g_ptr_array_add(index->sources, ow_source_ref(source));
        enter(index, source);
    }
}

void ow_sources_add(GPtrArray *sources, const GPtrArray *groups, const char *const *paths,
                    GHashTable *options, OwJob *job)
{
    g_autoptr(GHashTable) ids =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ref_string_release);
    g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) replaced = g_ptr_array_new_with_free_func(g_free);
    Index index = {sources, ids, files, names, numbers, replaced};
    for (unsigned i = 0; i < sources->len; i++)
        enter(&index, sources->pdata[i]);
    for (unsigned i = 0; i < groups->len; i++)
        add_group(&index, groups->pdata[i], paths[i], options);
    g_autofree char *list = ow_list_names((const char *const *)replaced->pdata, replaced->len, MOST_NAMED);
    if (replaced->len > 0)
        ow_job_note(job, "loaded before, and now replaced: %s", list);
}
