#include "tui/screen/core/keys.h"

#include <stddef.h>
#include <string.h>

#define ALL OW_KEYS_EVERYWHERE

const OwKey ow_keys[] = {
    {"a m g d s", ALL, OW_DO_SLIDE, NULL, "lower alpha, M, gamma, delta or sigma by a step", NULL},
    {"A M G D S", ALL, OW_DO_SLIDE, NULL, "raise it by a step", NULL},
    {"Tab", ALL, OW_DO_NEXT_PANE, "pane", "go to the next pane", NULL},
    {"Shift-Tab", ALL, OW_DO_PREVIOUS_PANE, NULL, "go to the previous pane", NULL},
    {"1 2 3 4 5 6", ALL, OW_DO_VIEW, NULL, "show one of the views in the top line", NULL},
    {"o", ALL, OW_DO_PROMPT, "open", "open files or folders; Tab completes the path", "load "},
    {"w", ALL, OW_DO_WRITE, "write", "write the ranking, or the pane's table or picture, to a file", NULL},
    {"W", ALL, OW_DO_PROMPT, NULL, "save the script that rebuilds this state", "save session.ow"},
    {"R", ALL, OW_DO_PROMPT, NULL, "write a report with figures and methods", "report > report.html"},
    {":", ALL, OW_DO_PROMPT, "command", "type a command", ""},
    {"c", ALL, OW_DO_MODELS, "model", "choose a model from a list", NULL},
    {"e", ALL, OW_DO_RUN, NULL, "switch to the ensemble", "model ensemble"},
    {"r", ALL, OW_DO_RUN, NULL, "reset the parameters to the paper's values", "reset"},
    {"p", ALL, OW_DO_PIN, "pin", "pin this state to compare others with, or unpin", NULL},
    {"u", ALL, OW_DO_RUN, "undo", "undo the last change", "undo"},
    {"f", ALL, OW_DO_FILL_SCREEN, "full", "let the pane fill the screen, or shrink it again", NULL},
    {"? F1", ALL, OW_DO_HELP, NULL, "show the keys and the commands", NULL},
    {"Esc", ALL, OW_DO_BACK, NULL, "back out of a search, a preview, a full screen or a view", NULL},
    {"Ctrl-C", ALL, OW_DO_CANCEL, NULL, "cancel the running command", NULL},
    {"Ctrl-L", ALL, OW_DO_REPAINT, NULL, "draw the screen again", NULL},
    {"Ctrl-Z", ALL, OW_DO_SUSPEND, NULL, "go to the shell, until fg", NULL},
    {"q", ALL, OW_DO_QUIT, "quit", "close the help or an output; elsewhere, quit", NULL},

    {"Up k", OW_KEYS_MOVING, OW_DO_UP, NULL, "the row above", NULL},
    {"Down j", OW_KEYS_MOVING, OW_DO_DOWN, NULL, "the row below", NULL},
    {"PgUp", OW_KEYS_MOVING, OW_DO_PAGE_UP, NULL, "a page up", NULL},
    {"PgDn", OW_KEYS_MOVING, OW_DO_PAGE_DOWN, NULL, "a page down", NULL},
    {"Home", OW_KEYS_MOVING, OW_DO_FIRST, NULL, "the first row", NULL},
    {"End", OW_KEYS_MOVING, OW_DO_LAST, NULL, "the last row", NULL},
    {"/", OW_KEYS_MOVING, OW_DO_SEARCH, "search", "search the pane as you type", NULL},
    {"n", OW_KEYS_MOVING, OW_DO_NEXT_MATCH, NULL, "the next match", NULL},
    {"N", OW_KEYS_MOVING, OW_DO_PREVIOUS_MATCH, NULL, "the previous match", NULL},

    {"/", OW_KEYS_SEEDS, OW_DO_FILTER, "search", "search cancers, sites, samples and genes together", NULL},
    {"Left h", OW_KEYS_SEEDS, OW_DO_LEFT, "kind", "list the previous kind of seed", NULL},
    {"Right l", OW_KEYS_SEEDS, OW_DO_RIGHT, "kind", "list the next kind of seed", NULL},
    {"Enter", OW_KEYS_SEEDS, OW_DO_ENTER, "pick", "keep the previewed seed, and go on to its results", NULL},
    {"Space", OW_KEYS_SEEDS, OW_DO_TOGGLE, NULL, "add the gene to the seeds, or drop it", NULL},
    {"C", OW_KEYS_SEEDS, OW_DO_CONTRAST, NULL, "contrast the site with another", NULL},

    {"Left h", OW_KEYS_PARAMETERS, OW_DO_LEFT, "adjust", "lower the parameter by a step", NULL},
    {"Right l", OW_KEYS_PARAMETERS, OW_DO_RIGHT, "adjust", "raise it by a step", NULL},
    {"Enter", OW_KEYS_PARAMETERS, OW_DO_ENTER, "type", "type a value", NULL},
    {"x", OW_KEYS_PARAMETERS, OW_DO_SWEEP, "sweep", "sweep it; name a second one for a heat map", NULL},
    {"t", OW_KEYS_PARAMETERS, OW_DO_PROMPT, "tune", "tune the parameters inside the training data", "tune"},

    {"/", OW_KEYS_RANKING, OW_DO_SEARCH, "search", "go to a name as you type it", NULL},
    {"F &", OW_KEYS_RANKING, OW_DO_FILTER, "filter", "show only the names that hold some text", NULL},
    {"Space", OW_KEYS_RANKING, OW_DO_TOGGLE, "seed", "add the gene to the seeds, or drop it", NULL},
    {"K", OW_KEYS_RANKING, OW_DO_KNOWN, "known", "show or hide the seeds and known links", NULL},
    {"L", OW_KEYS_RANKING, OW_DO_LAYER, "layer", "rank the next layer: genes, miRNAs, lncRNAs...", NULL},
    {">", OW_KEYS_RANKING, OW_DO_SORT, "sort", "sort by the next column", NULL},
    {"<", OW_KEYS_RANKING, OW_DO_REVERSE, NULL, "reverse the order", NULL},
    {"Enter", OW_KEYS_RANKING, OW_DO_ENTER, NULL, "list the gene's neighbors", NULL},
    {"P", OW_KEYS_RANKING, OW_DO_PROMPT, NULL, "test the ranking by permutation", "permute"},

    {"+ =", OW_KEYS_SUBNETWORK, OW_DO_ZOOM_IN, "zoom", "zoom in on the selection", NULL},
    {"-", OW_KEYS_SUBNETWORK, OW_DO_ZOOM_OUT, "zoom", "zoom out", NULL},
    {"Left h", OW_KEYS_SUBNETWORK, OW_DO_LEFT, "pan", "pan left", NULL},
    {"Right l", OW_KEYS_SUBNETWORK, OW_DO_RIGHT, "pan", "pan right", NULL},
    {"Up", OW_KEYS_SUBNETWORK, OW_DO_PAN_UP, "pan", "pan up; k selects the previous node", NULL},
    {"Down", OW_KEYS_SUBNETWORK, OW_DO_PAN_DOWN, "pan", "pan down; j selects the next node", NULL},
    {"0", OW_KEYS_SUBNETWORK, OW_DO_FIT, "fit", "fit the whole picture in the pane", NULL},
    {"[", OW_KEYS_SUBNETWORK, OW_DO_FEWER, "nodes", "draw fewer candidates", NULL},
    {"]", OW_KEYS_SUBNETWORK, OW_DO_MORE, "nodes", "draw more candidates", NULL},
    {"Space", OW_KEYS_SUBNETWORK, OW_DO_TOGGLE, NULL, "add the gene to the seeds, or drop it", NULL},

    {"Left h", OW_KEYS_EVALUATION, OW_DO_LEFT, "curve", "the previous curve: ROC or precision-recall", NULL},
    {"Right l", OW_KEYS_EVALUATION, OW_DO_RIGHT, "curve", "the next curve", NULL},
    {"Enter", OW_KEYS_EVALUATION, OW_DO_RUN, "table", "show every figure in a table", "eval"},

    {"Enter", OW_KEYS_MODELS, OW_DO_ENTER, "use", "use the model, and go back to the ranking", NULL},

    {"Space", OW_KEYS_DATA, OW_DO_TOGGLE, "on/off", "switch a gene network on or off", NULL},
    {"x Delete", OW_KEYS_DATA, OW_DO_UNLOAD, "unload", "unload the file that the row came from", NULL},
    {"Enter", OW_KEYS_DATA, OW_DO_RUN, "dropped", "list the rows that loading left out", "dropped"},

    {"Left h", OW_KEYS_TABLE, OW_DO_LEFT, "columns", "scroll to the left", NULL},
    {"Right l", OW_KEYS_TABLE, OW_DO_RIGHT, "columns", "scroll to the right", NULL},
    {"/", OW_KEYS_TABLE, OW_DO_SEARCH, "search", "go to a row as you type", NULL},
    {0},
};

const char *ow_key_scope_name(OwKeyScope scope)
{
    static const char *const names[OW_KEY_SCOPES] = {
        "Everywhere", "Moving in a pane", "Seeds",  "Parameters", "Ranking",
        "Subnetwork", "Evaluation",       "Models", "Data",       "Tables",
    };
    return names[scope];
}

static bool lists(const char *keys, const char *name)
{
    for (const char *word = keys; *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (length == strlen(name) && strncmp(word, name, length) == 0)
            return true;
        word += length;
    }
    return false;
}

const OwKey *ow_key_find(const char *name, OwKeyScope scope)
{
    const OwKey *general = NULL;
    for (const OwKey *key = ow_keys; key->keys; key++) {
        if (!lists(key->keys, name))
            continue;
        if (key->scope == scope)
            return key;
        if (key->scope <= OW_KEYS_MOVING)
            general = key;
    }
    return general;
}
