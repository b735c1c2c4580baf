/* plot subnetworks. */
#include <math.h>

#include "analysis/subnetworks/beliefs.h"
#include "base/text.h"
#include "commands/cohort/group_option.h"
#include "commands/cohort/subnetworks.h"
#include "commands/pictures/plot_type.h"
#include "present/network/subnetwork_panels.h"

enum { LEAST_PANELS = 4, USUAL_PANELS = 9, MOST_PANELS = 100 };

static char *title_of(const OwDataset *data, const OwSubnetwork *item, uint32_t number)
{
    if (item->set != OW_NONE)
        return g_strdup_printf("%u  %s", number + 1, ow_node_label(data, OW_GENE_SET, item->set));
    return g_strdup_printf("%u  %s, %s%s", number + 1, ow_node_label(data, OW_GENE, item->genes[0]),
                           ow_node_label(data, OW_GENE, item->genes[1]), item->size > 2 ? " and others" : "");
}

/* `tumors` is NULL for a table of scores. */
static char *detail_of(const OwSubnetworks *found, uint32_t number, const OwSubnetworkTumors *tumors)
{
    const OwSubnetwork *item = &found->items[number];
    uint32_t first = number;
    uint32_t last = number;
    while (first > 0 && found->items[first - 1].component == item->component)
        first--;
    while (last + 1 < found->count && found->items[last + 1].component == item->component)
        last++;
    GString *text = g_string_new(item->p <= OW_SUBNETWORK_P ? "" : "candidate, ");
    char p[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text, "p = %s", g_ascii_formatd(p, sizeof p, "%.2g", item->p));
    if (first < last)
        g_string_append_printf(text, " for %u–%u", first + 1, last + 1);
    if (tumors)
        g_string_append_printf(text, "; %u patient%s%s", tumors[number].patients,
                               ow_plural(tumors[number].patients),
                               tumors[number].exclusive ? ", exclusive" : "");
    return g_string_free(text, false);
}

static void add_panel(OwPlot *plot, const OwScene *scene, const OwSubnetworks *found, uint32_t number,
                      const OwSubnetworkTumors *tumors)
{
    const OwSubnetwork *item = &found->items[number];
    OwSubnetworkPanel panel = {ow_subnetworks_as_excerpt(scene, found, number, 1), g_new0(double, item->size),
                               title_of(scene->data, item, number), detail_of(found, number, tumors),
                               item->p <= OW_SUBNETWORK_P};
    ow_excerpt_arrange(panel.excerpt, NULL);
    for (uint32_t i = 0; i < item->size; i++) {
        uint32_t gene = item->genes[i];
        panel.sizes[i] =
            tumors ? (double)found->scores->patients[gene] : fmin(found->scores->z[gene], OW_HIGHEST_Z);
    }
    ow_subnetwork_panels_add(plot, panel);
}

static char *title_for(const OwCall *call, const OwGroup *group)
{
    if (group)
        return g_strdup_printf("Altered subnetworks in %s (%u patients)",
                               g_str_equal(group->name, "all") ? "all tumors" : group->name,
                               group->patient_count);
    g_autofree char *file = g_path_get_basename(ow_call_text(call, "file"));
    return g_strdup_printf("Altered subnetworks in %s", file);
}

static bool fill_subnetworks(const OwCall *call, OwPlot *plot, GError **error)
{
    g_autoptr(OwSubnetworks) found = ow_call_subnetworks(call, error);
    if (!found)
        return false;
    if (found->count == 0)
        return ow_fail(error, "no subnetwork was found, so there is nothing to draw");
    size_t only = 0;
    size_t top = CLAMP(found->significant_count, LEAST_PANELS, USUAL_PANELS);
    if (!ow_call_count(call, "top", 1, MOST_PANELS, &top, error) ||
        !ow_call_count(call, "subnetwork", 1, found->count, &only, error))
        return false;
    uint32_t first = only ? (uint32_t)only - 1 : 0;
    uint32_t end = (uint32_t)(only ? only : MIN(top, found->count));

    g_autoptr(OwGroup) group = found->scores->patients ? ow_call_group(call, NULL) : NULL;
    g_autofree OwSubnetworkTumors *tumors = group ? ow_subnetwork_tumors(found, group) : NULL;
    ow_subnetwork_panels_start(plot, group ? "Patients:" : "Evidence (z):");
    for (uint32_t number = first; number < end; number++)
        add_panel(plot, call->state->scene, found, number, tumors);
    plot->table = ow_call_subnetwork_table(call, found);
    plot->title = title_for(call, group);
    plot->subtitle =
        g_strdup_printf("%u of %u subnetwork%s, of which %u %s significant, with each gene's strongest "
                        "edges. The family-wise p is from %zu shuffles.",
                        end - first, found->count, ow_plural(found->count), found->significant_count,
                        found->significant_count == 1 ? "is" : "are", found->shuffles);
    return true;
}

static const OwOption options[] = {
    {"top", "N", "how many subnetworks (default: the significant ones, from 4 to 9)", OW_PLAIN},
    OW_SUBNETWORK_OPTION,
    {0},
};

const OwPlotType ow_subnetworks_plot = {.name = "subnetworks",
                                        .fill = fill_subnetworks,
                                        .options = options,
                                        .shared_options = ow_subnetwork_search_options};
