#include "shell/key_bindings.h"

#include <glib.h>

#define ALL OW_KEYS_EVERYWHERE

const OwKeyBinding ow_keys[] = {
    {"a m g d s b e", ALL, OW_DO_SLIDE, NULL,
     "lower alpha, M, gamma, delta, sigma, damping or evidence by a step", NULL},
    {"A M G D S B E", ALL, OW_DO_SLIDE, NULL, "raise it by a step", NULL},
    {"Tab", ALL, OW_DO_NEXT_PANE, "pane", "go to the next pane", NULL},
    {"Shift-Tab", ALL, OW_DO_PREVIOUS_PANE, NULL, "go to the previous pane", NULL},
    {"1 2 3 4 5 6", ALL, OW_DO_VIEW, NULL, "show one of the views in the top line", NULL},
    {"w", ALL, OW_DO_WRITE, "write", "write the pane's rows or picture to a file, as they are shown", NULL},
    {":", ALL, OW_DO_PROMPT, "command", "type a command", ""},
    {"u", ALL, OW_DO_RUN, "undo", "undo the last change", "undo"},
    {"o", ALL, OW_DO_OPEN, "open", "browse for files or folders to open", NULL},
    {"W", ALL, OW_DO_PROMPT, NULL, "save the script that rebuilds this state", "save session.ow"},
    {"O", ALL, OW_DO_RUN, NULL, "go back to where the explorer was last left", "resume"},
    {"R", ALL, OW_DO_PROMPT, NULL, "write a report with figures and methods", "report > report.html"},
    {"U", ALL, OW_DO_RUN, NULL, "redo what was undone", "redo"},
    {"c", ALL, OW_DO_MODELS, "models", "choose a model from a list, and compare them all", NULL},
    {"r", ALL, OW_DO_RUN, NULL, "reset the parameters", "reset"},
    {"f", ALL, OW_DO_FILL_SCREEN, "full", "let the pane fill the screen, or shrink it again", NULL},
    {"p", ALL, OW_DO_PIN, "pin", "pin this state to compare others with, or unpin", NULL},
    {"? F1", ALL, OW_DO_HELP, NULL, "explain what is under the cursor, and list the keys and the commands",
     NULL},
    {"Esc", ALL, OW_DO_BACK, NULL, "come back from a card, a filter, a preview, a full screen or a view",
     NULL},
    {"Ctrl-C", ALL, OW_DO_CANCEL, NULL, "cancel the running command", NULL},
    {"Ctrl-L", ALL, OW_DO_REPAINT, NULL, "draw the screen again", NULL},
    {"Ctrl-Z", ALL, OW_DO_SUSPEND, NULL, "go to the shell, until fg", NULL},
    {"q", ALL, OW_DO_QUIT, "quit", "close the help, a card or an output; elsewhere, quit", NULL},

    {"Up k", OW_KEYS_MOVING, OW_DO_UP, NULL, "the row above", NULL},
    {"Down j", OW_KEYS_MOVING, OW_DO_DOWN, NULL, "the row below", NULL},
    {"PgUp", OW_KEYS_MOVING, OW_DO_PAGE_UP, NULL, "a page up", NULL},
    {"PgDn", OW_KEYS_MOVING, OW_DO_PAGE_DOWN, NULL, "a page down", NULL},
    {"Home", OW_KEYS_MOVING, OW_DO_FIRST, NULL, "the first row", NULL},
    {"End", OW_KEYS_MOVING, OW_DO_LAST, NULL, "the last row", NULL},
    {"/", OW_KEYS_MOVING, OW_DO_SEARCH, "search", "search the pane as you type", NULL},
    {"n", OW_KEYS_MOVING, OW_DO_NEXT_MATCH, NULL, "the next match", NULL},
    {"N", OW_KEYS_MOVING, OW_DO_PREVIOUS_MATCH, NULL, "the previous match", NULL},

    {"Enter", OW_KEYS_SEEDS, OW_DO_ENTER, "pick", "keep the previewed seed, and go on to its results", NULL},
    {"/", OW_KEYS_SEEDS, OW_DO_FILTER, "search", "search cancers, groups, tumors and genes together", NULL},
    {"Left h", OW_KEYS_SEEDS, OW_DO_LEFT, "kind", "list the previous kind of seed", NULL},
    {"Right l", OW_KEYS_SEEDS, OW_DO_RIGHT, "kind", "list the next kind of seed", NULL},
    {"Space", OW_KEYS_SEEDS, OW_DO_TOGGLE, NULL, "add the gene to the seeds, or drop it", NULL},
    {"C", OW_KEYS_SEEDS, OW_DO_CONTRAST, NULL, "contrast the group with another", NULL},

    {"Enter", OW_KEYS_PARAMETERS, OW_DO_ENTER, "type", "type a value", NULL},
    {"Left h", OW_KEYS_PARAMETERS, OW_DO_LEFT, "adjust", "lower the parameter by a step", NULL},
    {"Right l", OW_KEYS_PARAMETERS, OW_DO_RIGHT, "adjust", "raise it by a step", NULL},
    {"x", OW_KEYS_PARAMETERS, OW_DO_SWEEP, "sweep", "sweep it; name a second one for a heat map", NULL},
    {"t", OW_KEYS_PARAMETERS, OW_DO_PROMPT, "tune", "tune the parameters inside the training data", "tune"},

    {"Enter", OW_KEYS_RANKING, OW_DO_ENTER, "follow", "open the gene's card", NULL},
    {"F &", OW_KEYS_RANKING, OW_DO_FILTER, "filter",
     "filter on any column: z>3, not flagged, or part of a name", NULL},
    {"v", OW_KEYS_RANKING, OW_DO_ONLY_NEW, "new only",
     "show only new candidates: not known, flagged or in a list of cancer genes", NULL},
    {"/", OW_KEYS_RANKING, OW_DO_SEARCH, "search", "go to a name as you type it", NULL},
    {"Space", OW_KEYS_RANKING, OW_DO_TOGGLE, "seed", "add the gene to the seeds, or drop it", NULL},
    {"K", OW_KEYS_RANKING, OW_DO_KNOWN, "known", "show or hide the seeds and known links", NULL},
    {"L", OW_KEYS_RANKING, OW_DO_LAYER, "layer", "rank the next layer: genes, miRNAs, lncRNAs...", NULL},
    {"Left h", OW_KEYS_RANKING, OW_DO_LEFT, "column", "the column to the left", NULL},
    {"Right l", OW_KEYS_RANKING, OW_DO_RIGHT, "column", "the column to the right", NULL},
    {">", OW_KEYS_RANKING, OW_DO_SORT, "sort", "sort by the underlined column, or reverse that order", NULL},
    {"<", OW_KEYS_RANKING, OW_DO_UNSORT, NULL, "sort by the score again", NULL},
    {"P", OW_KEYS_RANKING, OW_DO_PROMPT, NULL, "test the ranking by permutation", "permute"},

    {"Enter", OW_KEYS_SUBNETWORK, OW_DO_ENTER, "follow", "open the selected node's card", NULL},
    {"j", OW_KEYS_SUBNETWORK, OW_DO_DOWN, "select", "select the next node", NULL},
    {"k", OW_KEYS_SUBNETWORK, OW_DO_UP, "select", "select the previous node", NULL},
    {"+ =", OW_KEYS_SUBNETWORK, OW_DO_ZOOM_IN, "zoom", "zoom in on the selection", NULL},
    {"-", OW_KEYS_SUBNETWORK, OW_DO_ZOOM_OUT, "zoom", "zoom out", NULL},
    {"Left h", OW_KEYS_SUBNETWORK, OW_DO_LEFT, "pan", "pan left", NULL},
    {"Right l", OW_KEYS_SUBNETWORK, OW_DO_RIGHT, "pan", "pan right", NULL},
    {"Up", OW_KEYS_SUBNETWORK, OW_DO_PAN_UP, "pan", "pan up", NULL},
    {"Down", OW_KEYS_SUBNETWORK, OW_DO_PAN_DOWN, "pan", "pan down", NULL},
    {"0", OW_KEYS_SUBNETWORK, OW_DO_FIT, "fit", "fit the whole picture in the pane", NULL},
    {"[", OW_KEYS_SUBNETWORK, OW_DO_FEWER, "nodes", "draw fewer candidates", NULL},
    {"]", OW_KEYS_SUBNETWORK, OW_DO_MORE, "nodes", "draw more candidates", NULL},
    {"Space", OW_KEYS_SUBNETWORK, OW_DO_TOGGLE, NULL, "add the gene to the seeds, or drop it", NULL},

    {"Enter", OW_KEYS_EVALUATION, OW_DO_ENTER, "table", "show every figure in a table", NULL},
    {"Left h", OW_KEYS_EVALUATION, OW_DO_LEFT, "curve", "the previous curve: ROC or precision-recall", NULL},
    {"Right l", OW_KEYS_EVALUATION, OW_DO_RIGHT, "curve", "the next curve", NULL},

    {"Enter", OW_KEYS_MODELS, OW_DO_ENTER, "use", "use the model, and go back to the ranking", NULL},

    {"Enter", OW_KEYS_DATA, OW_DO_RUN, "rows left out", "list the rows that loading left out", "dropped"},
    {"Space", OW_KEYS_DATA, OW_DO_TOGGLE, "on/off", "switch a gene network on or off", NULL},
    {"x Delete", OW_KEYS_DATA, OW_DO_UNLOAD, "unload", "unload the file that the row came from", NULL},

    {"Enter", OW_KEYS_TABLE, OW_DO_ENTER, "follow",
     "open the card of the row's gene or patient, or of the row itself; in a sweep, use its values", NULL},
    {"Left h", OW_KEYS_TABLE, OW_DO_LEFT, "column", "the column to the left", NULL},
    {"Right l", OW_KEYS_TABLE, OW_DO_RIGHT, "column", "the column to the right", NULL},
    {">", OW_KEYS_TABLE, OW_DO_SORT, "sort", "sort by the underlined column, or reverse that order", NULL},
    {"<", OW_KEYS_TABLE, OW_DO_UNSORT, NULL, "go back to the table's own order", NULL},
    {"Space", OW_KEYS_TABLE, OW_DO_TOGGLE, "as seeds", "make the row's genes the seeds", NULL},
    {"T", OW_KEYS_TABLE, OW_DO_GROUP, "as group",
     "make the tumors that carry them, or the subtype, the group", NULL},
    {"F &", OW_KEYS_TABLE, OW_DO_FILTER, "filter", "filter on any column: q<0.1, class=missense, or a word",
     NULL},
    {"v", OW_KEYS_TABLE, OW_DO_ONLY_NEW, NULL, "show only the genes that are not known", NULL},
    {"/", OW_KEYS_TABLE, OW_DO_SEARCH, "search", "go to a row as you type", NULL},

    {"Enter", OW_KEYS_ONCOPLOT, OW_DO_ENTER, "follow", "open the card of the gene, or of the marked patient",
     NULL},
    {"Left h", OW_KEYS_ONCOPLOT, OW_DO_LEFT, "patient", "mark the previous patient; left of the first, none",
     NULL},
    {"Right l", OW_KEYS_ONCOPLOT, OW_DO_RIGHT, "patient", "mark the next patient", NULL},

    {"Enter", OW_KEYS_FILES, OW_DO_ENTER, "open", "load the file and go back, or go into the folder", NULL},
    {"Space", OW_KEYS_FILES, OW_DO_TOGGLE, "load and stay", "load the file or the whole folder, and stay",
     NULL},
    {"Left h Backspace", OW_KEYS_FILES, OW_DO_LEFT, "up", "go to the folder above", NULL},
    {"o", OW_KEYS_FILES, OW_DO_PROMPT, "type a path", "type a path; Tab completes it", "load "},
    {"~", OW_KEYS_FILES, OW_DO_PROMPT, NULL, "type a path from the home folder", "load ~"},
    {"/", OW_KEYS_FILES, OW_DO_SEARCH, "search", "go to a name as you type it; a second / makes it a path",
     NULL},

    {"Enter", OW_KEYS_SKIPPED, OW_DO_ENTER, "pick its columns",
     "show the file's columns, to say what they hold", NULL},

    {"Enter", OW_KEYS_COLUMNS, OW_DO_ENTER, "load", "load the file with these columns", NULL},
    {"Space Right l", OW_KEYS_COLUMNS, OW_DO_RIGHT, "what it holds", "say what the column holds", NULL},
    {"Left h", OW_KEYS_COLUMNS, OW_DO_LEFT, NULL, "the same, backwards", NULL},
    {"H", OW_KEYS_COLUMNS, OW_DO_TOGGLE, "header", "take the first row for data, or for the headings", NULL},
    {0},
};

const char *ow_key_scope_name(OwKeyScope scope)
{
    static const char *const names[OW_KEY_SCOPES] = {
        "Everywhere",
        "Moving in a pane",
        "Seeds",
        "Parameters",
        "Ranking",
        "Pictures of the network",
        "Evaluation",
        "Models",
        "Data",
        "Tables",
        "Oncoplot",
        "Opening files",
        "Files that were not loaded",
        "Picking a file's columns",
    };
    return names[scope];
}

const OwKeyBinding *ow_key_find(const char *name, OwKeyScope scope)
{
    const OwKeyBinding *general = NULL;
    for (const OwKeyBinding *key = ow_keys; key->keys; key++) {
        g_auto(GStrv) names = g_strsplit(key->keys, " ", -1);
        if (!g_strv_contains((const char *const *)names, name))
            continue;
        if (key->scope == scope)
            return key;
        if (key->scope <= OW_KEYS_MOVING)
            general = key;
    }
    return general;
}
