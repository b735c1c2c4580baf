/* Everything that a user has set up, as one immutable value. A command copies the state, changes the
 * copy, and the workspace swaps it in on success. A job keeps the state that it began with. */
#pragma once

#include "data/builtin/parts.h"
#include "models/ranking.h"
#include "shell/inputs.h"

/* Seeds are kept by name, so they outlast loading and unloading. */
typedef struct {
    OwSeedKind kind;
    /* The sample, the site or the list; or the cancer, and then the genes that were added or dropped. */
    GStrv names;
    double *weights; /* one per name, with its sign; 0 for a dropped gene */
    bool by_drivers; /* for a sample or a site */
} OwPick;

bool ow_pick_equal(const OwPick *a, const OwPick *b);

typedef struct {
    OwScene *scene;
    GStrv in_use; /* as `use` chose; NULL for the default */
    bool demo;
    bool example; /* what a start with no files opened: the user's first files replace it */
    bool builtin_off;
    OwParts wanted, offered; /* the built-in parts that commands need, and those that the last join knew of */
    bool paper;       /* after `reset paper`: parameters, seed weights and predict start as in the papers */
    OwInputs *inputs; /* the files read so far, shared by all states of a workspace */
    OwPick pick;
    const OwModel *model;
    bool model_chosen; /* until then the model follows the data */
    OwParams params[OW_MAX_MODELS];
} OwState;

/* A state with nothing loaded. Of `earlier` (optional) it keeps the files that were read, and `builtin`. */
OwState *ow_state_new(const OwState *earlier);
/* The copy may be changed until it is shared. */
OwState *ow_state_copy(const OwState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwState, ow_unref)

/* Joins the sources, and the built-in parts that go with them. Forgets chosen networks and seeds that are
 * gone (with a note), and lets a model that was not chosen follow the data. */
bool ow_state_join(OwState *state, const GPtrArray *sources, OwJob *job, GError **error);
/* A new reference to the state, or to a copy in which these parts have joined too, where they fit. */
OwState *ow_state_with_parts(const OwState *state, OwParts parts, OwJob *job, GError **error);
void ow_state_set_networks(OwState *state, const char *const *in_use);
/* Copies its arguments, and switches to heat or trwr if the model cannot take the seeds. */
void ow_state_set_pick(OwState *state, OwSeedKind kind, const char *const *names, const double *weights,
                       OwJob *job);

/* Lets the model follow the seeds and the data again. */
void ow_state_unchoose_model(OwState *state);
/* Gives every model its paper's parameters or its defaults, and the seeds the weights that go with them. */
bool ow_state_reset(OwState *state, bool paper, OwJob *job, GError **error);
/* What `reset` goes back to. */
OwParams ow_state_starting_params(const OwState *state, const OwModel *model);

/* `model` (NULL for the current one) with the values that the state holds for it. */
OwRun ow_state_run(const OwState *state, const OwModel *model, OwJob *job);
/* The task that the model and the seeds point to. */
OwTask ow_state_task(const OwState *state);
/* Fails, saying how to pick some, if there are no seeds. Finding a site's drivers is work for the `job`. */
bool ow_state_query(const OwState *state, OwJob *job, OwQuery *query, GError **error);
/* Whether a ranking lists the seeds among the candidates unless told not to: a site's drivers. */
bool ow_state_shows_seeds(const OwState *state);
/* Whether the model, or one of its parameters, is the user's own choice or a paper's. */
bool ow_state_model_is_settled(const OwState *state);
/* For each node of the layer: 1 or -1 if it is a seed from a list with signed weights, else 0. NULL if the
 * seeds have no signs. */
int8_t *ow_state_seed_signs(const OwState *state, unsigned layer);
/* "up", "down" or NULL. */
const char *ow_sign_text(int sign);
OwRanking *ow_state_ranking(const OwState *state, OwJob *job, GError **error);
/* " alpha=1 M=6": each parameter, as `set` takes it. */
char *ow_run_words(const OwRun *run);
/* Such as "cancer: Breast cancer" or "12 seeds". */
char *ow_state_describe_pick(const OwState *state);
