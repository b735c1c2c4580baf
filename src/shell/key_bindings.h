/* The one table of the explorer's keys. It feeds dispatch, the key bar, the help view and the manual. */
#pragma once

#include <stdbool.h>

/* Where a key works. A pane's own keys come before those that work everywhere. */
typedef enum {
    OW_KEYS_EVERYWHERE,
    OW_KEYS_MOVING,
    OW_KEYS_SEEDS,
    OW_KEYS_PARAMETERS,
    OW_KEYS_RANKING,
    OW_KEYS_SUBNETWORK,
    OW_KEYS_EVALUATION,
    OW_KEYS_MODELS,
    OW_KEYS_DATA,
    OW_KEYS_TABLE,
    OW_KEYS_ONCOPLOT,
    OW_KEYS_FILES,
    OW_KEYS_SKIPPED,
    OW_KEYS_COLUMNS,
    OW_KEY_SCOPES,
} OwKeyScope;

typedef enum {
    OW_DO_RUN,    /* runs the row's command */
    OW_DO_PROMPT, /* opens the prompt with the row's command typed in */
    OW_DO_SLIDE,  /* which keys move which slider is in the model's table of parameters */
    OW_DO_HELP,
    OW_DO_QUIT,
    OW_DO_BACK,
    OW_DO_CANCEL,
    OW_DO_REPAINT,
    OW_DO_SUSPEND,
    OW_DO_VIEW,
    OW_DO_NEXT_PANE,
    OW_DO_PREVIOUS_PANE,
    OW_DO_FILL_SCREEN,
    OW_DO_MODELS,
    OW_DO_OPEN,
    OW_DO_PIN,
    OW_DO_WRITE,
    OW_DO_UP,
    OW_DO_DOWN,
    OW_DO_LEFT,
    OW_DO_RIGHT,
    OW_DO_PAGE_UP,
    OW_DO_PAGE_DOWN,
    OW_DO_FIRST,
    OW_DO_LAST,
    OW_DO_SEARCH,
    OW_DO_NEXT_MATCH,
    OW_DO_PREVIOUS_MATCH,
    OW_DO_ENTER,
    OW_DO_TOGGLE,
    OW_DO_FILTER,
    OW_DO_ONLY_NEW,
    OW_DO_GROUP,
    OW_DO_SORT,
    OW_DO_UNSORT,
    OW_DO_LAYER,
    OW_DO_KNOWN,
    OW_DO_CONTRAST,
    OW_DO_SWEEP,
    OW_DO_ZOOM_IN,
    OW_DO_ZOOM_OUT,
    OW_DO_FIT,
    OW_DO_MORE,
    OW_DO_FEWER,
    OW_DO_PAN_UP,
    OW_DO_PAN_DOWN,
    OW_DO_UNLOAD,
} OwAction;

typedef struct {
    const char *keys; /* names between spaces, such as "Down j"; NULL ends the table */
    OwKeyScope scope; /* rows are grouped by it */
    OwAction action;
    const char *hint; /* a word for the key bar; NULL keeps the key out of it */
    const char *help;
    const char *command;
} OwKeyBinding;

extern const OwKeyBinding ow_keys[];

/* A heading, such as "Ranking". */
const char *ow_key_scope_name(OwKeyScope scope);
/* What the key of this name does while a pane of this scope has the focus; NULL for nothing. */
const OwKeyBinding *ow_key_find(const char *name, OwKeyScope scope);
