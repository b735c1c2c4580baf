#include "io/fetch/catalogue.h"

#include <string.h>

#include "base/paths.h"
#include "base/text.h"
#include "io/text/unpack.h"

enum { FOLDER_DIGITS = 12 };

GKeyFile *ow_catalogue_read(const char *path, GError **error)
{
    path = path ? path : g_getenv("ONCOWALK_CATALOGUE");
    g_autofree char *file = path && *path ? g_strdup(path) : ow_data_path("catalogue.ini", error);
    if (!file)
        return NULL;
    g_autoptr(GKeyFile) catalogue = g_key_file_new();
    if (!g_key_file_load_from_file(catalogue, file, G_KEY_FILE_NONE, error)) {
        g_prefix_error(error, "%s: ", file);
        return NULL;
    }
    return g_steal_pointer(&catalogue);
}

void ow_catalogue_entry_free(OwCatalogueEntry *entry)
{
    g_free(entry->name);
    g_free(entry->about);
    g_free(entry->terms);
    g_strfreev(entry->urls);
    g_strfreev(entry->paths);
    g_free(entry->md5);
    g_hash_table_unref(entry->options);
    g_strfreev(entry->needs);
    g_strfreev(entry->optional);
    g_free(entry);
}

static char *find_group(GKeyFile *catalogue, const char *name, GError **error)
{
    g_auto(GStrv) groups = g_key_file_get_groups(catalogue, NULL);
    OwSuggester suggester = {.typed = name};
    for (char **group = groups; *group; group++) {
        /* Up to and with the colon, or else the whole name. */
        if (g_ascii_strncasecmp(*group, name, strcspn(name, ":") + 1) == 0)
            return g_strdup(*group);
        ow_suggester_offer(&suggester, *group);
    }
    ow_suggester_fail(&suggester, "public source", "`fetch` alone lists them", error);
    return NULL;
}

static GStrv list_of(GKeyFile *catalogue, const char *group, const char *key)
{
    GStrv list = g_key_file_get_string_list(catalogue, group, key, NULL, NULL);
    return list ? list : g_new0(char *, 1);
}

static GHashTable *options_of(GKeyFile *catalogue, const char *group)
{
    GHashTable *options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) pairs = list_of(catalogue, group, "load");
    for (char **pair = pairs; *pair; pair++) {
        const char *equals = strchr(*pair, '=');
        if (equals)
            g_hash_table_insert(options, g_strndup(*pair, (size_t)(equals - *pair)), g_strdup(equals + 1));
    }
    return options;
}

static bool is_plain_name(const char *name)
{
    return g_regex_match_simple("\\A\\w[\\w.+-]*\\z", name, G_REGEX_RAW, 0);
}

/* A folder for each address, so that a changed address never finds the old file. */
static char *cache_path(const char *url, const char *file, GError **error)
{
    g_autofree char *address = g_strndup(url, strcspn(url, "?#"));
    g_autofree char *name = file ? g_strdup(file) : g_path_get_basename(address);
    if (!is_plain_name(name))
        return ow_fail_null(error,
                            "\"%s\" will not do as a file name; give the catalogue's entry a file=", name);
    g_autofree char *folder = g_compute_checksum_for_string(G_CHECKSUM_SHA256, url, -1);
    folder[FOLDER_DIGITS] = '\0';
    g_autofree char *cache = ow_cache_path(folder);
    return g_build_filename(cache, name, NULL);
}

static bool fill_in_files(OwCatalogueEntry *entry, const char *group, const char *file, GError **error)
{
    const char *placeholder = strchr(group, ':');
    const char *value = placeholder ? strchr(entry->name, ':') + 1 : NULL;
    if (value && !is_plain_name(value))
        return ow_fail(error, "%s: after the colon come only letters, digits and _.+-", entry->name);
    unsigned count = g_strv_length(entry->urls);
    entry->paths = g_new0(char *, count + 1);
    for (unsigned i = 0; i < count; i++) {
        GString *url = g_string_new(entry->urls[i]);
        if (value)
            g_string_replace(url, placeholder + 1, value, 0);
        g_free(entry->urls[i]);
        entry->urls[i] = g_string_free(url, false);
        entry->paths[i] = cache_path(entry->urls[i], file, error);
        if (!entry->paths[i])
            return false;
    }
    return true;
}

OwCatalogueEntry *ow_catalogue_entry(GKeyFile *catalogue, const char *name, GError **error)
{
    g_autofree char *group = find_group(catalogue, name, error);
    if (!group)
        return NULL;
    g_autoptr(OwCatalogueEntry) entry = g_new(OwCatalogueEntry, 1);
    *entry = (OwCatalogueEntry){
        .name = g_strdup(strchr(group, ':') ? name : group),
        .about = g_key_file_get_string(catalogue, group, "about", NULL),
        .terms = g_key_file_get_string(catalogue, group, "terms", NULL),
        .urls = list_of(catalogue, group, "urls"),
        .md5 = g_key_file_get_string(catalogue, group, "md5", NULL),
        .options = options_of(catalogue, group),
        .needs = list_of(catalogue, group, "needs"),
        .optional = list_of(catalogue, group, "optional"),
        .derive = g_key_file_get_boolean(catalogue, group, "derive", NULL),
    };
    if (!*entry->urls == (!*entry->needs && !*entry->optional))
        return ow_fail_null(
            error, "the catalogue's entry %s must have either urls=, or needs= and optional=", group);
    g_autofree char *file = g_key_file_get_string(catalogue, group, "file", NULL);
    return fill_in_files(entry, group, file, error) ? g_steal_pointer(&entry) : NULL;
}

/* A notice is shown whole, but a whole licence only to the end of the sentence that passes this length. */
enum { LONG_ENOUGH = 1000 };

static char *replace_all(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

/* The sentences that speak of a licence, without their markup. */
static char *licence_in_description(const char *meta_study)
{
    g_autofree char *plain = replace_all("<[^>\n]*>", meta_study, "");
    g_auto(GStrv) sentences =
        g_regex_split_simple("(?<=\\.) +(?=[A-Z])|\n|^description: *", plain, G_REGEX_MULTILINE, 0);
    g_autoptr(GString) terms = g_string_new(NULL);
    for (char **sentence = sentences; *sentence; sentence++)
        if (g_regex_match_simple("licen[cs]e|creative commons|CC.BY", *sentence, G_REGEX_CASELESS, 0))
            g_string_append_printf(terms, " %s", *sentence);
    return g_strdup(terms->str);
}

static bool read_terms(OwStream *stream, void *context, GError **error)
{
    g_autofree char *name = g_path_get_basename(stream->name);
    bool is_licence = g_regex_match_simple("^licen[cs]e", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (!stream->in_archive || !(is_licence || g_str_equal(name, "meta_study.txt")))
        return true;
    g_autoptr(GString) bytes = g_string_new(NULL);
    if (!ow_stream_read_all(stream, bytes, error))
        return false;
    g_autofree char *text = g_utf8_make_valid(bytes->str, -1);
    g_autofree char *stated = is_licence ? g_strdup(text) : licence_in_description(text);
    g_autofree char *line = g_strstrip(replace_all("\\s+", stated, " "));
    char *rest = strlen(line) > LONG_ENOUGH ? strstr(line + LONG_ENOUGH, ". ") : NULL;
    if (rest)
        rest[1] = '\0';
    GString *terms = context;
    if (*line)
        g_string_append_printf(terms, "%s%s: %s%s", terms->len ? "; " : "", name, line,
                               rest ? " (the file has more)" : "");
    return true;
}

char *ow_stated_terms(const char *path, OwJob *job)
{
    GString *terms = g_string_new(NULL);
    g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    ow_unpack(path, read_terms, terms, skipped, &(OwJob){.parent = job}, NULL);
    return g_string_free(terms, terms->len == 0);
}
