#include "shell/saved_script.h"

#include <string.h>

#include "base/text.h"
#include "shell/command.h"
#include "shell/computed_columns.h"
#include "shell/parser.h"

enum { FORMAT = 3 };
#define FORMAT_HEADING OW_SCRIPT_HEADING ", format "

typedef struct {
    GString *text;
    const OwState *state;
    const char *folder; /* optional */
    OwScriptPurpose purpose;
} Script;

static void append_path(const Script *script, const char *path)
{
    const char *folder = script->folder;
    g_autofree char *shorter = ow_builtin_name(path);
    /* "./" keeps a file called demo, - or ~ from meaning something else. */
    if (!shorter && folder && g_str_has_prefix(path, folder) &&
        (path[strlen(folder)] == '/' || !path[strlen(folder)]))
        shorter = g_strconcat(".", path + strlen(folder), NULL);
    ow_append_word(script->text, " ", shorter ? shorter : path);
}

static void append_words(const Script *script, const char *name, char **words)
{
    const OwCommand *command = ow_command_find(name, NULL);
    for (char **word = words; *word; word++) {
        g_autofree char *key = g_strndup(*word, strcspn(*word, "="));
        if (g_path_is_absolute(*word)) {
            append_path(script, *word);
        } else if ((*word)[strlen(key)] == '=' && ow_command_find_option(command, key)) {
            g_string_append_printf(script->text, " %s", key);
            ow_append_word(script->text, "=", *word + strlen(key) + 1);
        } else {
            ow_append_word(script->text, " ", *word);
        }
    }
    g_string_append_c(script->text, '\n');
}

static bool append_input(const Script *script, const OwSource *source, const char *path, GError **error)
{
    const char *checksum =
        ow_inputs_checksum(script->state->inputs, source, path, script->purpose == OW_TO_RESUME, error);
    if (!checksum)
        return false;
    g_string_append(script->text, "input");
    append_path(script, path);
    g_string_append_printf(script->text, " checksum=%s\n", checksum);
    return true;
}

static bool is_load(const OwSource *source)
{
    return g_str_equal(source->command[0], "load");
}

/* Whether one `load` can take the paths of both. It is faster, and an option may need a column of either. */
static bool load_together(const OwSource *a, const OwSource *b)
{
    if (!is_load(a) || !is_load(b) ||
        !g_strv_equal((const char *const *)a->command + 2, (const char *const *)b->command + 2))
        return false;
    bool named = false;
    for (char **option = a->command + 2; *option; option++)
        named |= g_str_has_prefix(*option, "name=");
    return !named || g_str_equal(a->command[1], b->command[1]);
}

/* The sources from `first` to before `end`, which load together. */
static bool append_load(const Script *script, OwSource **first, OwSource **end, GError **error)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (OwSource **source = first; source < end && !script->state->demo; source++) {
        if (!(*source)->path)
            return ow_fail(error, "%s came from standard input, so no script can load it again",
                           (*source)->name);
        g_autoptr(GPtrArray) files = ow_source_files(*source);
        for (unsigned i = 0; i < files->len; i++)
            if (g_hash_table_add(listed, files->pdata[i]) &&
                !append_input(script, *source, files->pdata[i], error))
                return false;
    }
    g_string_append(script->text, "load");
    for (OwSource **source = first; source < end; source++)
        if (source == first || !g_str_equal(source[0]->command[1], source[-1]->command[1]))
            append_path(script, (*source)->command[1]);
    append_words(script, "load", (*first)->command + 2);
    return true;
}

/* A file of a folder that was unloaded is simply not listed. But an archive, or a file of several tables, is
 * read whole, and so is the demo. */
static bool is_read_anyway(const Script *script, const OwSource *unloaded)
{
    const GPtrArray *sources = script->state->scene->data->sources;
    g_autofree char *group = g_path_get_dirname(unloaded->command[1]);
    for (unsigned i = 0; i < sources->len; i++) {
        const OwSource *source = sources->pdata[i];
        if (!is_load(source) || !g_str_equal(source->command[1], group))
            continue;
        if (script->state->demo || g_strcmp0(source->path, unloaded->path) == 0)
            return true;
    }
    return false;
}

/* A column that no command gives again is listed sample by sample, but not for others' eyes. */
static void append_labels(const Script *script, const OwSource *source)
{
    const OwAttribute *column = ow_source_find_attribute(source, "sample", source->name);
    ow_append_word(script->text, script->purpose == OW_TO_SHOW ? "# label " : "label ", source->name);
    if (script->purpose == OW_TO_SHOW) {
        g_string_append(script->text, ": left out, since it names samples; `save` writes it\n");
        return;
    }
    for (uint32_t i = 0; i < column->values->len; i++) {
        g_autofree char *pair =
            g_strconcat(ow_names_text(column->names, i), "=", ow_attribute_value(column, i), NULL);
        ow_append_word(script->text, " ", pair);
    }
    g_string_append_c(script->text, '\n');
}

static bool append_sources(const Script *script, GError **error)
{
    const GPtrArray *all = script->state->scene->data->sources;
    OwSource **sources = (OwSource **)all->pdata;
    for (unsigned i = 0, end = 0; i < all->len; i = end) {
        for (end = i + 1; end < all->len && load_together(sources[i], sources[end]);)
            end++;
        char **words = sources[i]->command;
        if (is_load(sources[i])) {
            if (!append_load(script, sources + i, sources + end, error))
                return false;
        } else if (sources[i]->computed && !ow_column_is_repeatable(script->state, sources[i])) {
            append_labels(script, sources[i]);
        } else if (!g_str_equal(words[0], "unload") || is_read_anyway(script, sources[i])) {
            g_string_append(script->text, words[0]);
            append_words(script, words[0], words + 1);
        }
    }
    return true;
}

/* The parts join by themselves again. Their checksums tell if a later release has other data. */
static bool append_parts(const Script *script, GError **error)
{
    const GPtrArray *parts = script->state->scene->data->unasked;
    for (unsigned i = 0; i < parts->len; i++)
        if (!append_input(script, parts->pdata[i], ((const OwSource *)parts->pdata[i])->path, error))
            return false;
    g_string_append_printf(script->text, "builtin %s\n", script->state->builtin_off ? "off" : "on");
    return true;
}

/* In quotes, a gene such as Q or SKIP with its weight is not taken for an option of `seeds`. */
static void append_seed(GString *text, const char *before, const char *name, double weight)
{
    g_autofree char *number = ow_number_text(weight);
    g_autofree char *pair = g_strconcat(name, "=", number, NULL);
    bool has_weight = weight != 1 || strchr(name, '=');
    bool is_key = has_weight && ow_command_find_option(ow_command_find("seeds", NULL), name);
    ow_append_word(text, before, is_key ? pair : name);
    if (has_weight && !is_key)
        g_string_append_printf(text, "=%s", number);
}

/* A gene of the cancer's own is dropped before it gets another weight. */
static void append_changed_genes(GString *text, const OwState *state)
{
    const OwPick *pick = &state->pick;
    const OwDataset *data = state->scene->data;
    uint32_t cancer = ow_dataset_find(data, OW_CANCER, pick->names[0], NULL);
    for (size_t i = 1; pick->names[i]; i++) {
        uint32_t gene = ow_dataset_find(data, OW_GENE, pick->names[i], NULL);
        if (ow_sparse_find(state->scene->links[OW_CANCERS], cancer, gene) != OW_NONE)
            ow_append_word(text, "\nseeds drop=", pick->names[i]);
    }
    for (size_t i = 1, added = 0; pick->names[i]; i++)
        if (pick->weights[i] != 0)
            append_seed(text, added++ ? " " : "\nseeds add=", pick->names[i], pick->weights[i]);
}

static void append_pick(GString *text, const OwState *state)
{
    const OwPick *pick = &state->pick;
    switch (pick->kind) {
    case OW_FROM_SAMPLE:
        ow_append_word(text, "sample ", pick->names[0]);
        g_string_append(text, pick->by_drivers ? " weights=drivers" : " weights=equal");
        break;
    case OW_FROM_SITE:
        ow_append_word(text, "site ", pick->names[0]);
        g_string_append(text, pick->by_drivers ? " weights=drivers" : " weights=frequency");
        break;
    case OW_FROM_CANCER:
        ow_append_word(text, "cancer ", pick->names[0]);
        append_changed_genes(text, state);
        break;
    case OW_FROM_LIST:
        for (size_t i = 0; pick->names[i]; i++)
            append_seed(text, i ? " " : "seeds ", pick->names[i], pick->weights[i]);
        break;
    default:
        return;
    }
    g_string_append_c(text, '\n');
}

static void append_params(GString *text, const OwState *state, const OwModel *model)
{
    OwRun run = ow_state_run(state, model, NULL);
    g_autofree char *settings = ow_run_words(&run);
    g_string_append_printf(text, "model %s\n", model->name);
    if (*settings)
        g_string_append_printf(text, "set%s\n", settings);
}

static void append_models(GString *text, const OwState *state)
{
    for (unsigned i = 0; i < ow_model_count(); i++) {
        OwParams starting = ow_state_starting_params(state, ow_model_at(i));
        if (ow_model_at(i) != state->model && !ow_params_equal(&state->params[i], &starting))
            append_params(text, state, ow_model_at(i));
    }
    append_params(text, state, state->model);
    if (!state->model_chosen)
        g_string_append(text, "model default\n");
}

char *ow_state_script(const OwState *state, const char *folder, OwScriptPurpose purpose, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, FORMAT_HEADING "%d\nreset all\n%s", FORMAT, state->paper ? "reset paper\n" : "");
    Script script = {text, state, folder, purpose};
    if (!append_parts(&script, error) || !append_sources(&script, error))
        return NULL;
    for (size_t i = 0; state->in_use && state->in_use[i]; i++)
        ow_append_word(text, i == 0 ? "use " : " ", state->in_use[i]);
    if (state->in_use)
        g_string_append_c(text, '\n');
    append_pick(text, state);
    append_models(text, state);
    return g_string_free(g_steal_pointer(&text), false);
}

/* What the lines that `save` wrote in a format, and in those before it, mean today. */
static const struct {
    unsigned format;
    const char *pattern, *replacement;
} changes[] = {
    /* The defaults were the papers'. The heading takes the command if "reset all" was edited out. */
    {1, "\\A(?!.*\\n[ \\t]*reset all\\b)", "reset paper "},
    {1, "^[ \\t]*reset all\\b", "\\0; reset paper"},
    /* Every row of a table counted, whatever its other columns said. */
    {1, "^load (?!demo\\s*$)(?!.*where=)", "load where=all "},
    /* The ensemble has lost some kinds of evidence, and renamed others. */
    {2, "^set without=(heat|similar|spectrum|axes|layers|complexes)\\b", "set without=nothing"},
    {1, "^set without=site-partners\\b", "set without=partners"},
    /* Nothing was built in. */
    {2, "\\A", "builtin off; "},
    /* Rankings were not damped, weighed no evidence, and gave trwr's first round more. */
    {2, "^[ \\t]*reset all\\b",
     "\\0; model heat; set damping=0 evidence=0; "
     "model trwr; set alpha=0.3 damping=0 evidence=0; model default"},
};

static char *migrate(const char *text, guint64 format)
{
    char *migrated = g_strdup(text);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        if (changes[i].format < format)
            continue;
        g_autoptr(GRegex) regex = g_regex_new(changes[i].pattern, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
        char *changed = g_regex_replace(regex, migrated, -1, 0, changes[i].replacement, 0, NULL);
        if (changed) {
            g_free(migrated);
            migrated = changed;
        }
    }
    return migrated;
}

char *ow_script_migrate(const char *text, OwJob *job, GError **error)
{
    /* An editor may have put a byte order mark before the heading. */
    if (g_str_has_prefix(text, "\xEF\xBB\xBF"))
        text += 3;
    if (!g_str_has_prefix(text, FORMAT_HEADING))
        return g_strdup(text);
    guint64 format = g_ascii_strtoull(text + strlen(FORMAT_HEADING), NULL, 10);
    if (format > FORMAT)
        return ow_fail_null(error,
                            "the script is of format %" G_GUINT64_FORMAT
                            ", and this oncowalk reads up to %d; use a later release",
                            format, FORMAT);
    if (format < FORMAT && strstr(text, " weights=drivers"))
        ow_job_note(job, "the test of drivers has changed since this script was saved, so its seeds and "
                         "scores will differ from those it gave then");
    return migrate(text, format);
}
