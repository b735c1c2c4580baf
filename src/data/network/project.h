/* A multilayer project with layers of its own: multiplexes, the links between them, and a walk's settings.
 * It is the `settings` of its config's source. */
#pragma once

#include "data/dataset.h"

enum { OW_MAX_PROJECT_LAYERS = 64 };

/* Several networks over one set of nodes. */
typedef struct {
    char *layer;
    unsigned first, count; /* its networks among the project's */
    double coupling;       /* the chance of a move to another copy of the node */
    double restart_share;  /* NAN: inversely to its number of seeds */
} OwMultiplex;

typedef struct {
    unsigned multiplex_count;
    OwMultiplex multiplexes[OW_MAX_PROJECT_LAYERS];
    double jump[OW_MAX_PROJECT_LAYERS][OW_MAX_PROJECT_LAYERS]; /* from, to */
    unsigned network_count;
    double network_share[OW_MAX_PROJECT_LAYERS]; /* of its multiplex's restarts */
    GPtrArray *files;                            /* OwSource: the networks, then the links */
    double restart;
    GStrv seeds;
} OwProject;

OwProject *ow_project_new(void);
void ow_project_free(OwProject *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwProject, ow_project_free)

/* Adds one with the usual settings; the caller keeps within OW_MAX_PROJECT_LAYERS networks in all. */
OwMultiplex *ow_project_add_multiplex(OwProject *project, const char *layer, unsigned networks);
/* A walker jumps to each multiplex in proportion to its number of networks. */
void ow_project_set_usual_jumps(OwProject *project);

/* The one that was loaded last, or NULL. */
const OwProject *ow_dataset_project(const OwDataset *data);
