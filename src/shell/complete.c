#include "shell/complete.h"

#include <string.h>

#include "base/text.h"
#include "shell/help.h"
#include "shell/parser.h"

enum { SHORTEST_INNER_MATCH = 3 };

/* The word under the cursor runs from `word`, over a key with its "=" to `value`, and over a folder or a
 * list's earlier items to `typed`, which is what is searched for. */
typedef struct {
    const OwState *state;
    const char *word, *value, *typed;
    char *folded;
    GTree *found;  /* names, as keys */
    bool at_start; /* they start with `typed`, and do not just hold it as "Lung cancer" does "canc" */
} Search;

static void search_for(Search *search, const char *typed)
{
    g_free(search->folded);
    search->typed = typed;
    search->folded = ow_fold(typed);
}

static void offer(Search *search, const char *name)
{
    if (!name || !*name)
        return;
    g_autofree char *folded = ow_fold(name);
    const char *place = strstr(folded, search->folded);
    if (place == folded && !search->at_start) {
        g_tree_remove_all(search->found);
        search->at_start = true;
    }
    if (place == folded || (place && !search->at_start && strlen(search->typed) >= SHORTEST_INNER_MATCH))
        g_tree_insert(search->found, g_strdup(name), NULL);
}

static void offer_key(Search *search, const char *name)
{
    g_autofree char *key = g_strconcat(name, "=", NULL);
    offer(search, key);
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
    if (slash)
        search_for(search, slash + 1);
    g_autofree char *here = g_get_current_dir();
    g_autofree char *given = g_strndup(search->value, (size_t)(search->typed - search->value));
    g_autofree char *folder = ow_resolve_path(here, given);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        if (!g_str_has_prefix(name, search->typed) || (name[0] == '.' && !*search->typed))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *shown = g_strconcat(name, g_file_test(path, G_FILE_TEST_IS_DIR) ? "/" : "", NULL);
        offer(search, shown);
    }
}

/* By label, and by id once no label fits. */
static void offer_nodes(Search *search, unsigned layer)
{
    const OwDataset *data = search->state->scene->data;
    const OwLayer *nodes = ow_layer(data, layer);
    for (uint32_t node = 0; layer == OW_CANCER && node < nodes->count; node++)
        offer(search, ow_node_label(data, layer, node));
    if (layer != OW_CANCER || !search->at_start)
        offer_each(search, nodes->names, nodes->count);
}

/* Passes over what is complete in a group such as "LUAD & not stage=I,I", and returns the column, if any. */
static char *skip_conditions(Search *search)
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
    search_for(search, item);
    return equals ? g_strndup(condition, (size_t)(equals - condition)) : NULL;
}

static void offer_group(Search *search)
{
    const OwDataset *data = search->state->scene->data;
    uint32_t samples = ow_layer(data, OW_SAMPLE)->count;
    g_autofree char *column = skip_conditions(search);
    offer_each(search, ow_dataset_attribute(data, OW_SAMPLE, column ? column : "site"), samples);
    if (column || samples == 0)
        return;
    if (search->typed == search->value)
        offer(search, "all");
    /* Sites come first: columns and thousands of genes would hide them. */
    if (search->at_start)
        return;
    g_autoptr(GPtrArray) keys = ow_dataset_attribute_keys(data, OW_SAMPLE);
    for (unsigned i = 0; i < keys->len; i++)
        offer_key(search, keys->pdata[i]);
    offer_nodes(search, OW_GENE);
}

static void offer_noun(Search *search, OwNoun noun)
{
    const OwDataset *data = search->state->scene->data;
    g_autoptr(GPtrArray) names = NULL;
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
    case OW_A_COLUMN:
    case OW_A_TOPIC:
        names = noun == OW_A_TOPIC ? ow_help_topics() : ow_dataset_attribute_keys(data, OW_SAMPLE);
        offer_each(search, (const char *const *)names->pdata, names->len);
        break;
    case OW_A_LAYER:
        for (unsigned i = 0; i < data->layers->len; i++)
            if (ow_layer(data, i)->count > 0)
                offer(search, ow_layer(data, i)->name);
        break;
    case OW_A_NETWORK:
        for (unsigned i = 0; i < data->edge_sets->len; i++)
            if (ow_is_gene_network(data->edge_sets->pdata[i]))
                offer(search, ((const OwEdgeSet *)data->edge_sets->pdata[i])->name);
        break;
    case OW_A_SOURCE:
        for (unsigned i = 0; i < data->sources->len; i++)
            offer(search, ((const OwSource *)data->sources->pdata[i])->name);
        break;
    case OW_A_MODEL:
        for (unsigned i = 0; i < ow_model_count(); i++)
            offer(search, ow_model_at(i)->name);
        break;
    case OW_A_PARAMETER:
        for (const OwParam *param = search->state->model->params; param && param->name; param++)
            offer(search, param->name);
        break;
    default:
        break;
    }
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
    search->value += word->equals + 1;
    const char *comma = strrchr(search->value, ',');
    bool is_list =
        option && option->noun != OW_A_PATH && option->noun != OW_A_SITE && strchr(option->usage, ',');
    search_for(search, comma && is_list ? comma + 1 : search->value);
    if (option) {
        offer_literals(search, option->usage);
        offer_noun(search, option->noun);
    } else {
        offer(search, param->word);
        for (const char *const *choice = param->choices; choice && *choice; choice++)
            offer(search, *choice);
    }
    return true;
}

static void offer_arguments(Search *search, const OwCommand *command, const GArray *words)
{
    unsigned given = 0;
    for (unsigned i = 1; i + 1 < words->len; i++)
        given += g_array_index(words, OwWord, i).equals < 0;
    for (unsigned i = 0; given >= command->least_args && ow_command_option(command, i); i++)
        offer_key(search, ow_command_option(command, i)->name);
    if (given >= command->most_args)
        return;
    offer_literals(search, command->usage);
    if (command->noun == OW_A_PARAMETER && command->flags & OW_TAKES_PAIRS)
        for (const OwParam *param = search->state->model->params; param && param->name; param++)
            offer_key(search, param->name);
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
        for (unsigned i = 0; ow_command_at(i); i++)
            offer(search, ow_command_at(i)->name);
    } else if (command && !offer_values(search, command, &g_array_index(words, OwWord, words->len - 1))) {
        offer_arguments(search, command, words);
    }
}

static int compare_names(const void *a, const void *b, G_GNUC_UNUSED void *context)
{
    return strcmp(a, b);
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
static char *replacement_from(const Search *search, const GPtrArray *choices)
{
    size_t length = choices->len > 0 ? shared_length(choices) : 0;
    if (choices->len != 1 && (length <= strlen(search->typed) || !search->at_start))
        return NULL;
    const char *first = choices->pdata[0];
    g_autofree char *key = g_strndup(search->word, (size_t)(search->value - search->word));
    g_autofree char *word =
        g_strdup_printf("%.*s%.*s", (int)(search->typed - search->value), search->value, (int)length, first);
    g_autofree char *quoted = ow_quote(word);
    if (choices->len == 1 && !strchr("=/", first[length - 1]))
        return g_strconcat(key, quoted, " ", NULL);
    /* In quotes it would be no key. */
    if (choices->len == 1 && !*key && g_regex_match_simple("\\A[\\w.-]+=\\z", word, G_REGEX_RAW, 0))
        return g_steal_pointer(&word);
    bool opens = false;
    for (unsigned i = 0; i < choices->len; i++)
        opens = opens || strchr((char *)choices->pdata[i] + length, ' ');
    if (quoted[0] == '"')
        quoted[strlen(quoted) - 1] = '\0';
    return g_strconcat(key, opens && quoted[0] != '"' ? "\"" : "", quoted, NULL);
}

OwCompletion *ow_complete(const OwState *state, const char *typed)
{
    OwCompletion *completion = g_new0(OwCompletion, 1);
    g_autoptr(GTree) found = g_tree_new_full(compare_names, NULL, g_free, NULL);
    Search search = {.state = state, .typed = "", .found = found};
    g_autoptr(OwStatement) statement = ow_parse_partial(typed);
    if (statement) {
        const OwWord *word = &g_array_index(statement->words, OwWord, statement->words->len - 1);
        completion->start = word->offset;
        search.word = search.value = word->text;
        search_for(&search, word->text);
        offer_for(&search, statement);
    }
    completion->choices = g_ptr_array_new_with_free_func(g_free);
    for (GTreeNode *node = g_tree_node_first(found); node; node = g_tree_node_next(node))
        g_ptr_array_add(completion->choices, g_strdup(g_tree_node_key(node)));
    completion->replacement = replacement_from(&search, completion->choices);
    g_free(search.folded);
    return completion;
}

void ow_completion_free(OwCompletion *completion)
{
    g_free(completion->replacement);
    g_ptr_array_unref(completion->choices);
    g_free(completion);
}
