/* The table of commands. A row feeds parsing, validation, completion, help and the manual. */
#pragma once

#include "base/table.h"
#include "shell/state.h"

typedef struct OwCommand OwCommand;
typedef struct OwWorkspace OwWorkspace;

/* What a word stands for, so that it can be completed. */
typedef enum {
    OW_PLAIN,
    OW_A_PATH,
    OW_A_GENE,
    OW_A_SAMPLE,
    OW_A_SITE,
    OW_A_CANCER,
    OW_A_COLUMN, /* of the clinical table */
    OW_A_LAYER,
    OW_A_NETWORK,
    OW_A_SOURCE,
    OW_A_MODEL,
    OW_A_PARAMETER,
    OW_A_TOPIC,
    OW_A_CHOICE, /* one of the words between the bars of `usage` */
} OwNoun;

typedef struct {
    const char *name;  /* NULL ends a list */
    const char *usage; /* "N|all", "FILE", "gene|link": lower-case words are literal and get completed */
    const char *help;
    OwNoun noun;
} OwOption;

/* Shows a command's result. It fails if, say, the reader has gone. */
typedef struct {
    bool (*show)(const OwCommand *command, OwTable *table, void *context, GError **error);
    void *context;
} OwViewer;

/* One command being run. */
typedef struct {
    const OwCommand *command;
    const OwState *state;
    char **args; /* NULL-terminated */
    unsigned arg_count;
    GHashTable *options; /* only keys that the command lists, in lower case */
    char *output;        /* the absolute path after ">", or NULL; it is never a loaded file */
    const char *folder;  /* what paths are relative to */
    OwJob *job;
    OwWorkspace *workspace; /* only for OW_STEERS commands */
    const OwViewer *viewer;
    GHashTable *listed; /* the paths that the `input` lines just before it named; NULL outside a workspace */

    OwState *next;  /* out: see ow_call_change */
    OwTable *table; /* out: shown, or written to `output`. Leave it NULL if the command wrote that itself. */
} OwCall;

typedef enum {
    OW_CHANGES = 1 << 0,     /* may change the state */
    OW_STEERS = 1 << 1,      /* acts on the workspace itself: undo, source, quit */
    OW_NO_TABLE = 1 << 2,    /* so "> FILE" is refused */
    OW_OWN_OUTPUT = 1 << 3,  /* may write the file itself, and checks its ending */
    OW_TAKES_PAIRS = 1 << 4, /* KEY=VALUE words that are not options are arguments */
    OW_PROSE = 1 << 5,       /* its table is one column of lines to read, shown without a header */
} OwCommandFlags;

/* The built-in parts that join before a command runs. The genes come with any human data. */
typedef enum { OW_NEEDS_EVERYTHING, OW_NEEDS_NOTHING, OW_NEEDS_DRIVERS } OwNeeds;

enum { OW_MANY = 1000000 };

struct OwCommand {
    const char *name;    /* NULL ends a group */
    const char *usage;   /* the arguments: "PATH...", "[TOPIC]" */
    const char *summary; /* one line */
    const char *details; /* sentences for help and the manual; a newline starts a paragraph */
    const char *example; /* runs after "load demo", in an empty folder; the tests do run it */
    unsigned least_args, most_args;
    OwNoun noun;
    const OwOption *options;
    const OwOption *shared_options; /* a second list, which several commands have in common */
    OwCommandFlags flags;
    OwNeeds needs;
    bool (*run)(OwCall *call, GError **error);
};

/* NULL past the end. */
const OwCommand *ow_command_at(unsigned index);
const OwCommand *ow_command_find(const char *name, GError **error);
/* Walks both lists; NULL past the end. */
const OwOption *ow_command_option(const OwCommand *command, unsigned index);
const OwOption *ow_command_find_option(const OwCommand *command, const char *name);

/* The state that replaces the present one if the command succeeds: a copy, made at the first call. */
OwState *ow_call_change(OwCall *call);
/* Absolute, with "~" and "builtin:" expanded, for a file to read: from now on no output replaces it. Free
 * with g_free. */
char *ow_call_path(const OwCall *call, const char *path);
/* As ow_call_path, for a file that the command is going to write: refuses one that is an input. */
char *ow_call_output_path(const OwCall *call, const char *path, GError **error);

/* Options. `value` holds the default on entry, and keeps it if the option was not given. */
const char *ow_call_text(const OwCall *call, const char *key);
bool ow_call_number(const OwCall *call, const char *key, double low, double high, double *value,
                    GError **error);
bool ow_call_count(const OwCall *call, const char *key, size_t low, size_t high, size_t *value,
                   GError **error);
/* top=N|all, where all is SIZE_MAX. */
bool ow_call_top(const OwCall *call, size_t *value, GError **error);
/* seed=N; the default is OW_DEFAULT_SEED. */
bool ow_call_seed(const OwCall *call, uint64_t *value, GError **error);
bool ow_call_flag(const OwCall *call, const char *key, bool *value, GError **error);
/* The index of the value among the words between the bars of the option's `usage`. */
bool ow_call_choice(const OwCall *call, const char *key, unsigned *value, GError **error);
/* weights=drivers|OTHER */
bool ow_call_weights(const OwCall *call, bool *by_drivers, GError **error);
/* layer=NAME; the default is the genes, or the first layer that the ranking scores. */
bool ow_call_layer(const OwCall *call, const OwRanking *ranking, unsigned *value, GError **error);

/* " KEY=VALUE" for each of these options that the call has, with paths made absolute. */
char *ow_passed_options(const OwCall *call, const OwOption *options);
/* The same for all its arguments and options, but for those in `own`, which bars separate. */
char *ow_passed_words(const OwCall *call, const char *own);
/* The table of the command `name` with those words. */
OwTable *ow_call_ask(const OwCall *call, const char *name, const char *own, GError **error);

/* Each group of commands is a file. */
extern const OwCommand ow_load_commands[], ow_data_commands[], ow_fetch_commands[], ow_pick_commands[],
    ow_seed_commands[], ow_model_commands[], ow_rank_commands[], ow_predict_commands[], ow_matrix_commands[],
    ow_shared_commands[], ow_cohort_commands[], ow_contrast_commands[], ow_finding_commands[],
    ow_enrich_commands[], ow_graph_commands[], ow_eval_commands[], ow_compare_commands[],
    ow_experiment_commands[], ow_significance_commands[], ow_driver_commands[], ow_summary_commands[],
    ow_subnetwork_commands[], ow_pair_commands[], ow_subtype_commands[], ow_survival_commands[],
    ow_picture_commands[], ow_script_commands[], ow_help_commands[];
