/* The strongest paths between nodes: of those with the fewest steps, the ones that a walker is likeliest to
 * take (see merged_graph.h), which passes over hubs and weak edges. A search takes a millisecond or so. */
#pragma once

#include "analysis/excerpt/merged_graph.h"

typedef struct {
    unsigned steps;
    OwMergedNode *nodes; /* steps + 1, from the start to the end */
    GStrv sources;       /* per step, such as "pathway+ppi" */
    double strength;     /* the chance that a walker at the start takes this path */
} OwPath;

/* Each returns an array of OwPath, which it owns. A node that is its own goal has a path of no steps. */

/* One path per start, in their order; NULL where the goal cannot be reached. */
GPtrArray *ow_paths_to(const OwScene *scene, const OwMergedGraph *merged, const OwMergedNode *starts,
                       size_t count, OwMergedNode goal);
/* One path per goal, from whichever start gives the largest weight times strength; NULL where no start is
 * within `most_steps`. The weights are in (0, 1]. */
GPtrArray *ow_paths_from(const OwScene *scene, const OwMergedGraph *merged, const OwSeed *starts,
                         size_t start_count, const OwMergedNode *goals, size_t goal_count,
                         unsigned most_steps);
/* Up to `most` paths, the strongest first. */
GPtrArray *ow_paths_between(const OwScene *scene, const OwMergedGraph *merged, OwMergedNode start,
                            OwMergedNode goal, unsigned most);

/* Such as "BARD1 -[ppi]- BRCA1 -[pathway+ppi]- TP53". */
char *ow_path_text(const OwDataset *data, const OwPath *path);
