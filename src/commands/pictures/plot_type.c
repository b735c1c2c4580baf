#include "commands/pictures/plot_type.h"

#include "base/text.h"
#include "shell/workspace.h"

typedef struct {
    const char *name;
    OwFillPlot *fill;
    const char *command; /* whose shared options it takes, or NULL */
    const char *takes;   /* options of `plot` itself, between bars, or "*" for all */
    unsigned most_args;  /* words that are none of the options */
} Type;

static const Type types[] = {
    {"oncoplot", ow_plot_oncoplot, NULL, "site|group|top|genes|subnetwork|rows|tracks|by|names", 0},
    {"lollipop", ow_plot_lollipop, NULL, "site|group|gene|length", 0},
    {"subnetworks", ow_plot_subnetworks, "subnetworks", "top|subnetwork", 0},
    {"pairs", ow_plot_pairs, "pairs", NULL, 0},
    {"contrast", ow_plot_forest, "contrast", NULL, 2},
    {"survival", ow_plot_survival, "survival", NULL, 0},
    {"subnet", ow_plot_excerpt, NULL, "top|seeds|layer|gene", 0},
    {"roc", ow_plot_roc, "eval", "models|baselines|scope|pooled", 0},
    {"pr", ow_plot_precision, "eval", "models|baselines|scope", 0},
    {"sweep", ow_plot_sweep, NULL, "*", OW_MANY},
    {"compare", ow_plot_compare, NULL, "*", OW_MANY},
    {"pvalues", ow_plot_pvalues, NULL, "*", OW_MANY},
};

static const Type *find_type(const char *name, GError **error)
{
    OwSuggester suggester = {.typed = name};
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_ascii_strcasecmp(name, types[i].name) == 0)
            return &types[i];
        ow_suggester_offer(&suggester, types[i].name);
    }
    ow_suggester_fail(&suggester, "kind of plot", "help plot lists them", error);
    return NULL;
}

/* OwOption, up to a nameless one. */
static GArray *options_taken(const Type *type)
{
    const OwCommand *plot = ow_command_find("plot", NULL);
    GArray *options = g_array_sized_new(true, false, sizeof(OwOption), 1);
    for (unsigned i = 0; type->takes && ow_command_option(plot, i); i++)
        if (ow_text_is(ow_command_option(plot, i)->name, type->takes))
            g_array_append_vals(options, ow_command_option(plot, i), 1);
    return options;
}

bool ow_call_plot(const OwCall *call, const char *words, OwPlot *plot, GError **error)
{
    g_autoptr(GPtrArray) statements = ow_parse(words, NULL, error);
    const GArray *parsed = statements ? ((const OwStatement *)statements->pdata[0])->words : NULL;
    const Type *type = parsed ? find_type(g_array_index(parsed, OwWord, 0).text, error) : NULL;
    if (!type)
        return false;
    g_autoptr(GArray) taken = options_taken(type);
    g_autoptr(GHashTable) options = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_auto(GStrv) args = g_new0(char *, parsed->len);
    const OwCommand *drawn = type->command ? ow_command_find(type->command, NULL) : NULL;
    OwCall inner = *call;
    inner.command = &(OwCommand){.name = type->name,
                                 .flags = OW_TAKES_PAIRS,
                                 .options = (const OwOption *)taken->data,
                                 .shared_options = drawn ? drawn->shared_options : NULL};
    inner.options = options;
    inner.args = args;
    inner.arg_count = 0;
    for (unsigned i = 1; i < parsed->len; i++) {
        const OwWord *word = &g_array_index(parsed, OwWord, i);
        if (!ow_call_take_word(&inner, word, error))
            return false;
        if (inner.arg_count > type->most_args && word->equals > 0)
            return ow_fail(error, "plot %s takes no %.*s=; see help plot", type->name, (int)word->equals,
                           word->text);
        if (inner.arg_count > type->most_args)
            return ow_fail(error, "plot %s takes no \"%s\"; see help plot", type->name, word->text);
    }
    return type->fill(&inner, plot, error);
}
