#include "commands/pictures/subnet_plot.h"

#include "base/text.h"
#include "commands/pictures/plot_type.h"
#include "commands/ranking/subnet_call.h"
#include "io/write/table_writer.h"
#include "present/network/subnet_files.h"

static OwPlot plot_of(const OwState *state, const OwSubnet *subnet)
{
    OwPlot plot = {.kind = OW_NETWORK, .subnet = ow_subnet_ref(subnet)};
    g_autofree char *omissions = ow_subnet_omissions(subnet);
    if (subnet->kind == OW_SUBNET_AROUND_NODE) {
        plot.title = g_strdup_printf("Neighbours of %s", subnet->nodes[0].label);
        plot.subtitle = *omissions ? g_strdup_printf("Shown are %s", omissions) : NULL;
        return plot;
    }
    size_t candidates = 0;
    for (uint32_t i = 0; i < subnet->node_count; i++)
        candidates += subnet->nodes[i].rank > 0;
    plot.title = ow_pick_title(state);
    plot.subtitle =
        g_strdup_printf("Subnetwork of the top %zu candidate%s by %s%s%s", candidates, ow_plural(candidates),
                        state->model->name, *omissions ? "; shown are " : "", omissions);
    return plot;
}

static bool fill_subnet(const OwCall *call, OwPlot *plot, GError **error)
{
    g_autoptr(OwSubnet) subnet = ow_call_subnet(call, OW_SUBNET_TOP, error);
    if (!subnet)
        return false;
    ow_subnet_arrange(subnet, NULL);
    *plot = plot_of(call->state, subnet);
    return true;
}

bool ow_save_shown_subnet(const OwState *state, const OwSubnet *subnet, const char *path, GError **error)
{
    g_autoptr(OwTable) nodes = ow_subnet_node_table(subnet);
    OwTableFormat format = OW_TSV;
    if (ow_is_graph_file(path))
        return ow_save_subnet(path, subnet, nodes, error);
    if (ow_table_format_of(path, &format, NULL))
        return ow_save_table(path, nodes, error);
    g_auto(OwPlot) plot = plot_of(state, subnet);
    return ow_save_plot(path, &plot, error);
}

static const OwOption options[] = {
    {"top", "N", "how many candidates, or neighbours (default: 20)", OW_PLAIN},
    {"seeds", "N", "how many seeds", OW_PLAIN},
    {"layer", "NAME", "the layer of the candidates", OW_A_LAYER},
    {"gene", "GENE", "this gene's neighbourhood instead", OW_A_GENE},
    {0},
};

const OwPlotType ow_subnet_plot = {.name = "subnet", .fill = fill_subnet, .options = options};
