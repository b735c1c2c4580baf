#include "shell/complete.h"

#include <string.h>

#include "base/text.h"
#include "shell/help.h"
#include "shell/parser.h"

enum { SHORTEST_INNER_MATCH = 3 };

/* The word under the cursor is `kept` (a key with its "=", or a list's earlier items), then `typed`. */
typedef struct {
    const OwState *state;
    char *key, *kept;
    const char *typed;
    char *folded;
    GHashTable *starting;   /* names that start with `typed` */
    GHashTable *containing; /* the others that hold it, as "Lung cancer" does "canc" */
    GHashTable *unfinished; /* those that more must follow: keys and folders */
} Search;

static void clear_search(Search *search)
{
    g_free(search->key);
    g_free(search->kept);
    g_free(search->folded);
    g_hash_table_unref(search->starting);
    g_hash_table_unref(search->containing);
    g_hash_table_unref(search->unfinished);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, clear_search)

static GHashTable *name_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Keeps the first `length` bytes of what is typed out of the search. */
static void keep(Search *search, size_t length)
{
    g_free(search->kept);
    g_free(search->folded);
    search->kept = g_strndup(search->typed, length);
    search->typed += length;
    search->folded = ow_fold(search->typed);
}

static void offer(Search *search, const char *name)
{
    if (!name || !*name)
        return;
    g_autofree char *folded = ow_fold(name);
    const char *found = strstr(folded, search->folded);
    if (found == folded)
        g_hash_table_add(search->starting, g_strdup(name));
    else if (found && strlen(search->typed) >= SHORTEST_INNER_MATCH)
        g_hash_table_add(search->containing, g_strdup(name));
}

static void offer_key(Search *search, const char *name)
{
    char *key = g_strconcat(name, "=", NULL);
    offer(search, key);
    g_hash_table_add(search->unfinished, key);
}

static void offer_each(Search *search, const char *const *names, size_t count)
{
    for (size_t i = 0; names && i < count; i++)
        offer(search, names[i]);
}

/* The literal words of a usage such as "N|all" or "[gene|link]". */
static void offer_literals(Search *search, const char *usage)
{
    g_auto(GStrv) words = g_strsplit_set(usage ? usage : "", "|[]>,. ", -1);
    for (char **word = words; *word; word++)
        if (!strpbrk(*word, G_CSET_A_2_Z "="))
            offer(search, *word);
}

/* File names match in their own letter case only. */
static void offer_files(Search *search)
{
    const char *slash = strrchr(search->typed, '/');
    keep(search, slash ? (size_t)(slash + 1 - search->typed) : 0);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *folder = ow_resolve_path(here, slash ? search->kept : ".");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, search->typed) || (name[0] == '.' && !*search->typed))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        g_hash_table_add(search->starting, g_strconcat(name, is_folder ? "/" : "", NULL));
        if (is_folder)
            g_hash_table_add(search->unfinished, g_strconcat(name, "/", NULL));
    }
}

/* By label, and by id once no label fits. */
static void offer_nodes(Search *search, unsigned layer)
{
    const OwDataset *data = search->state->scene->data;
    const OwLayer *nodes = ow_layer(data, layer);
    for (uint32_t node = 0; layer == OW_CANCER && node < nodes->count; node++)
        offer(search, ow_node_label(data, layer, node));
    if (layer != OW_CANCER || g_hash_table_size(search->starting) == 0)
        offer_each(search, nodes->names, nodes->count);
}

static void offer_from_data(Search *search, OwNoun noun)
{
    const OwDataset *data = search->state->scene->data;
    if (noun == OW_A_COLUMN) {
        g_autoptr(GPtrArray) keys = ow_dataset_attribute_keys(data, OW_SAMPLE);
        offer_each(search, (const char *const *)keys->pdata, keys->len);
    }
    for (unsigned i = 0; noun == OW_A_LAYER && i < data->layers->len; i++)
        if (ow_layer(data, i)->count > 0)
            offer(search, ow_layer(data, i)->name);
    for (unsigned i = 0; noun == OW_A_SOURCE && i < data->sources->len; i++)
        offer(search, ((const OwSource *)data->sources->pdata[i])->name);
    for (unsigned i = 0; noun == OW_A_NETWORK && i < data->edge_sets->len; i++) {
        const OwEdgeSet *set = data->edge_sets->pdata[i];
        if (set->from == OW_GENE && set->to == OW_GENE)
            offer(search, set->name);
    }
}

/* Passes over what is complete in a group such as "LUAD & not stage=I,I", and returns the column, if any. */
static char *keep_conditions(Search *search)
{
    const char *typed = search->typed;
    const char *condition = strrchr(typed, '&') ? strrchr(typed, '&') + 1 : typed;
    condition += strspn(condition, " ");
    if (g_ascii_strncasecmp(condition, "not ", strlen("not ")) == 0)
        condition += strlen("not ");
    const char *equals = strchr(condition, '=');
    const char *item = equals ? equals + 1 : condition;
    if (strrchr(item, ','))
        item = strrchr(item, ',') + 1;
    keep(search, (size_t)(item - typed));
    return equals ? g_strndup(condition, (size_t)(equals - condition)) : NULL;
}

static void offer_group(Search *search)
{
    const OwDataset *data = search->state->scene->data;
    uint32_t samples = ow_layer(data, OW_SAMPLE)->count;
    g_autofree char *column = keep_conditions(search);
    offer_each(search, ow_dataset_attribute(data, OW_SAMPLE, column ? column : "site"), samples);
    if (column || samples == 0)
        return;
    if (!*search->kept)
        offer(search, "all");
    /* Sites come first: columns and thousands of genes would hide them. */
    if (g_hash_table_size(search->starting) > 0)
        return;
    g_autoptr(GPtrArray) keys = ow_dataset_attribute_keys(data, OW_SAMPLE);
    for (unsigned i = 0; i < keys->len; i++)
        offer_key(search, keys->pdata[i]);
    offer_nodes(search, OW_GENE);
}

static void offer_parameters(Search *search, bool as_keys)
{
    for (const OwParam *param = search->state->model->params; param && param->name; param++)
        (as_keys ? offer_key : offer)(search, param->name);
}

static void offer_noun(Search *search, OwNoun noun)
{
    switch (noun) {
    case OW_A_PATH:
        offer_files(search);
        break;
    case OW_A_GENE:
        offer_nodes(search, OW_GENE);
        break;
    case OW_A_SAMPLE:
        offer_nodes(search, OW_SAMPLE);
        break;
    case OW_A_SITE:
        offer_group(search);
        break;
    case OW_A_CANCER:
        offer_nodes(search, OW_CANCER);
        break;
    case OW_A_MODEL:
        for (unsigned i = 0; i < ow_model_count(); i++)
            offer(search, ow_model_at(i)->name);
        break;
    case OW_A_PARAMETER:
        offer_parameters(search, false);
        break;
    case OW_A_TOPIC: {
        g_autoptr(GPtrArray) topics = ow_help_topics();
        offer_each(search, (const char *const *)topics->pdata, topics->len);
        break;
    }
    default:
        offer_from_data(search, noun);
    }
}

static void offer_option_values(Search *search, const OwOption *option)
{
    const char *comma = strrchr(search->typed, ',');
    if (comma && option->noun != OW_A_PATH && option->noun != OW_A_SITE && strchr(option->usage, ','))
        keep(search, (size_t)(comma + 1 - search->typed));
    offer_literals(search, option->usage);
    offer_noun(search, option->noun);
}

static void offer_parameter_values(Search *search, const OwParam *param)
{
    offer(search, param->word);
    for (const char *const *choice = param->choices; choice && *choice; choice++)
        offer(search, *choice);
}

/* False if the word is no KEY=VALUE of this command. */
static bool offer_values(Search *search, const OwCommand *command, const OwWord *word)
{
    if (word->equals <= 0)
        return false;
    g_autofree char *key = g_strndup(word->text, (size_t)word->equals);
    const OwOption *option = ow_command_find_option(command, key);
    const OwParam *param =
        command->noun == OW_A_PARAMETER ? ow_param_find(search->state->model->params, key) : NULL;
    if (!option && !param)
        return false;
    search->key = g_strconcat(key, "=", NULL);
    search->typed += strlen(search->key);
    keep(search, 0);
    if (option)
        offer_option_values(search, option);
    else
        offer_parameter_values(search, param);
    return true;
}

static unsigned arguments_before_last(const GArray *words)
{
    unsigned count = 0;
    for (unsigned i = 1; i + 1 < words->len; i++)
        count += g_array_index(words, OwWord, i).equals < 0;
    return count;
}

static void offer_arguments(Search *search, const OwCommand *command, unsigned given)
{
    if (given >= command->least_args)
        for (unsigned i = 0; ow_command_option(command, i); i++)
            if (!strchr(search->typed, '/'))
                offer_key(search, ow_command_option(command, i)->name);
    if (given >= command->most_args)
        return;
    if (!strchr(search->typed, '/'))
        offer_literals(search, command->usage);
    if (command->noun == OW_A_PARAMETER && command->flags & OW_TAKES_PAIRS)
        offer_parameters(search, true);
    else
        offer_noun(search, command->noun);
}

static void offer_for(Search *search, const OwStatement *statement)
{
    const GArray *words = statement->words;
    const OwCommand *command = ow_command_find(g_array_index(words, OwWord, 0).text, NULL);
    if (statement->output) {
        offer_files(search);
    } else if (words->len == 1) {
        for (unsigned i = 0; i < ow_command_count(); i++)
            offer(search, ow_command_at(i)->name);
    } else if (command && !offer_values(search, command, &g_array_index(words, OwWord, words->len - 1))) {
        offer_arguments(search, command, arguments_before_last(words));
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static GPtrArray *sorted_names(GHashTable *names)
{
    GPtrArray *sorted = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, names);
    for (void *name; g_hash_table_iter_next(&iterator, &name, NULL);)
        g_ptr_array_add(sorted, g_strdup(name));
    g_ptr_array_sort(sorted, compare_names);
    return sorted;
}

/* In bytes, and never in the middle of a character. */
static size_t shared_length(const GPtrArray *sorted)
{
    const char *first = sorted->pdata[0];
    const char *last = sorted->pdata[sorted->len - 1];
    size_t length = 0;
    while (first[length] && first[length] == last[length])
        length++;
    while (length > 0 && (first[length] & 0xC0) == 0x80)
        length--;
    return length;
}

/* The quote of a word that goes on stays open, so that a space can be typed next. */
static char *spell(const Search *search, const GPtrArray *choices, size_t length, bool finished)
{
    g_autofree char *word = g_strdup_printf("%s%.*s", search->kept, (int)length, (char *)choices->pdata[0]);
    g_autofree char *quoted = ow_quote(word);
    const char *key = search->key ? search->key : "";
    if (finished)
        return g_strconcat(key, quoted, " ", NULL);
    bool opens = false;
    for (unsigned i = 0; i < choices->len; i++)
        opens = opens || strchr((char *)choices->pdata[i] + length, ' ');
    if (quoted[0] == '"')
        quoted[strlen(quoted) - 1] = '\0';
    return g_strconcat(key, opens && quoted[0] != '"' ? "\"" : "", quoted, NULL);
}

static char *replacement_from(const Search *search, const GPtrArray *choices)
{
    if (choices->len == 0)
        return NULL;
    const char *first = choices->pdata[0];
    bool unfinished = g_hash_table_contains(search->unfinished, first);
    if (choices->len == 1 && unfinished && g_str_has_suffix(first, "=") && !search->key &&
        g_strcmp0(search->kept, "") == 0 && !strchr(first, ' '))
        return g_strdup(first);
    if (choices->len == 1)
        return spell(search, choices, strlen(first), !unfinished);
    size_t length = shared_length(choices);
    bool advances = length > strlen(search->typed) && g_hash_table_size(search->starting) > 0;
    return advances ? spell(search, choices, length, false) : NULL;
}

OwCompletion *ow_complete(const OwState *state, const char *typed)
{
    OwCompletion *completion = g_new0(OwCompletion, 1);
    g_auto(Search) search = {.state = state,
                             .typed = "",
                             .starting = name_set_new(),
                             .containing = name_set_new(),
                             .unfinished = name_set_new()};
    g_autoptr(OwStatement) statement = ow_parse_partial(typed);
    if (statement) {
        const OwWord *word = &g_array_index(statement->words, OwWord, statement->words->len - 1);
        completion->start = word->offset;
        search.typed = word->text;
        keep(&search, 0);
        offer_for(&search, statement);
    }
    completion->choices =
        sorted_names(g_hash_table_size(search.starting) > 0 ? search.starting : search.containing);
    completion->replacement = replacement_from(&search, completion->choices);
    return completion;
}

void ow_completion_free(OwCompletion *completion)
{
    g_free(completion->replacement);
    g_ptr_array_unref(completion->choices);
    g_free(completion);
}
