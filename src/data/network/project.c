#include "data/network/project.h"

#include <math.h>

OwProject *ow_project_new(void)
{
    OwProject *project = g_new0(OwProject, 1);
    project->files = g_ptr_array_new_with_free_func(ow_unref);
    project->restart = 0.7;
    return project;
}

void ow_project_free(OwProject *project)
{
    for (unsigned i = 0; i < project->multiplex_count; i++)
        g_free(project->multiplexes[i].layer);
    g_ptr_array_unref(project->files);
    g_strfreev(project->seeds);
    g_free(project);
}

OwMultiplex *ow_project_add_multiplex(OwProject *project, const char *layer, unsigned networks)
{
    OwMultiplex *multiplex = &project->multiplexes[project->multiplex_count++];
    *multiplex = (OwMultiplex){g_utf8_strdown(layer, -1), project->network_count, networks, 0.5, NAN};
    for (unsigned i = 0; i < networks; i++)
        project->network_share[project->network_count++] = 1.0 / networks;
    return multiplex;
}

void ow_project_set_usual_jumps(OwProject *project)
{
    for (unsigned from = 0; from < project->multiplex_count; from++)
        for (unsigned to = 0; to < project->multiplex_count; to++)
            project->jump[from][to] = (double)project->multiplexes[to].count / project->network_count;
}

const OwProject *ow_dataset_project(const OwDataset *data)
{
    for (unsigned i = data->sources->len; i-- > 0;) {
        const OwSource *source = data->sources->pdata[i];
        if (source->settings && !source->computed)
            return source->settings;
    }
    return NULL;
}
