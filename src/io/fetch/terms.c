#include "io/fetch/terms.h"

#include "io/text/unpack.h"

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
    g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func(g_free);
    ow_unpack(path, read_terms, terms, skipped, &(OwJob){.parent = job}, NULL);
    return g_string_free(terms, terms->len == 0);
}
