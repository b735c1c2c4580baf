/* plot subnetworks. */
#include "analysis/subnetworks/beliefs.h"
#include "base/text.h"
#include "commands/cohort/group_option.h"
#include "commands/cohort/subnetworks_command.h"
#include "commands/pictures/plot_type.h"
#include "present/network/subnetwork_panels.h"

/* By default the figure fills a page, and shows some candidates if little is significant. */
enum { LEAST_PANELS = 4, USUAL_PANELS = 9, MOST_ROWS = 100, GENES_IN_A_TITLE = 2 };

/* `shown` is the row or one of its parts, which has no p of its own. */
static char *detail_of(const OwSubnetwork *row, const OwSubnetwork *shown)
{
    GString *text = g_string_new(ow_subnetwork_is_significant(row) ? "" : "candidate, ");
    g_string_append_printf(text, "p = %.2g", row->p);
    if (shown != row)
        g_string_append_printf(text, " for all %u parts together", row->parts->len);
    else if (row->patients > 0)
        g_string_append_printf(text, "; %u patient%s%s", row->patients, ow_plural(row->patients),
                               row->p_exclusive <= OW_SUBNETWORK_P ? ", low overlap" : "");
    return g_string_free(text, false);
}

static void clear_panel(void *data)
{
    OwSubnetworkPanel *panel = data;
    ow_unref(panel->excerpt);
    g_free(panel->title);
    g_free(panel->detail);
}

/* One for the row, or one for each of its parts. */
static void add_panels(GArray *panels, const OwScene *scene, const OwSubnetworks *found, unsigned index,
                       unsigned most)
{
    const OwSubnetwork *row = found->rows->pdata[index];
    const OwGeneScores *scores = found->scores;
    unsigned count = CLAMP(row->parts->len, 1, most);
    for (unsigned part = 0; part < count; part++) {
        const OwSubnetwork *shown = row->parts->len ? row->parts->pdata[part] : row;
        g_autofree char *genes = ow_subnetwork_leading_genes(scene->data, shown, GENES_IN_A_TITLE);
        const char *name = shown->name.text ? shown->name.text : genes;
        OwSubnetworkPanel panel = {ow_subnetworks_as_excerpt(scene, scores, &shown, 1),
                                   shown == row ? g_strdup_printf("%u: %s", index + 1, name)
                                                : g_strdup_printf("%u, part %u of %u: %s", index + 1,
                                                                  part + 1, row->parts->len, name),
                                   detail_of(row, shown), ow_subnetwork_is_significant(row)};
        ow_excerpt_arrange(panel.excerpt, NULL);
        for (uint32_t i = 0; i < shown->size; i++) {
            uint32_t gene = shown->genes[i];
            panel.excerpt->nodes[i].score =
                scores->patients ? (double)scores->patients[gene] : fmin(scores->z[gene], OW_HIGHEST_Z);
        }
        g_array_append_val(panels, panel);
    }
}

static char *title_for(const OwCall *call)
{
    if (ow_call_text(call, "file")) {
        g_autofree char *file = g_path_get_basename(ow_call_text(call, "file"));
        return g_strdup_printf("Altered subnetworks in %s", file);
    }
    g_autoptr(OwGroup) group = ow_call_group(call, NULL);
    return g_strdup_printf("Altered subnetworks in %s (%u patients)", ow_group_label(group),
                           group->patient_count);
}

bool ow_plot_subnetworks(const OwCall *call, OwPlot *plot, GError **error)
{
    g_autoptr(OwSubnetworks) found = ow_call_subnetworks(call, error);
    if (!found)
        return false;
    unsigned count = found->rows->len;
    if (count == 0)
        return ow_fail(error, "no subnetwork was found, so there is nothing to draw");
    size_t only = 0;
    size_t top = 0;
    if (!ow_call_count(call, "top", 1, MOST_ROWS, &top, error) ||
        !ow_call_count(call, "subnetwork", 1, count, &only, error))
        return false;
    GArray *panels = g_array_new(false, false, sizeof(OwSubnetworkPanel));
    g_array_set_clear_func(panels, clear_panel);
    *plot = (OwPlot){.painter = &ow_subnetwork_panels_painter,
                     .data = panels,
                     .free_data = (GDestroyNotify)g_array_unref,
                     .value_title = g_strdup(found->scores->patients ? "Patients:" : "Evidence (z):")};
    unsigned first = only ? (unsigned)only - 1 : 0;
    unsigned end = first;
    size_t wanted = only ? only : top;
    for (; end < count; end++) {
        unsigned room = end < found->significant_count ? USUAL_PANELS : LEAST_PANELS;
        if (wanted ? end == wanted : panels->len >= room)
            break;
        add_panels(panels, call->state->scene, found, end, wanted ? G_MAXUINT : USUAL_PANELS - panels->len);
    }
    plot->table = ow_subnetwork_table(call->state->scene->data, found);
    plot->title = title_for(call);
    plot->subtitle = g_strdup_printf(
        "%u of %u subnetwork%s, with each gene's strongest edges. Significant by family-wise p: %u of %u.",
        end - first, count, ow_plural(count), found->significant_count, count);
    return true;
}
