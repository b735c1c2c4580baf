/* plot subnet. */
#include "base/text.h"
#include "commands/pictures/plot_type.h"
#include "commands/ranking/subnet_call.h"

static bool fill_subnet(const OwCall *call, OwPlot *plot, GError **error)
{
    *plot = (OwPlot){.kind = OW_NETWORK, .subnet = ow_call_subnet(call, OW_SUBNET_TOP, error)};
    if (!plot->subnet || !ow_subnet_lay_out(plot->subnet, NULL, error))
        return false;
    size_t candidates = 0;
    for (uint32_t i = 0; i < plot->subnet->node_count; i++)
        candidates += plot->subnet->nodes[i].rank > 0;

    g_autofree char *omissions = ow_subnet_omissions(plot->subnet);
    plot->title = ow_pick_title(call->state);
    plot->subtitle =
        g_strdup_printf("Subnetwork of the top %zu candidate%s by %s%s%s", candidates, ow_plural(candidates),
                        call->state->model->name, *omissions ? "; shown are " : "", omissions);
    return true;
}

static const OwOption options[] = {
    {"top", "N", "how many candidates (default: 20)", OW_PLAIN},
    {"seeds", "N", "how many seeds", OW_PLAIN},
    {"layer", "NAME", "the layer of the candidates", OW_A_LAYER},
    {0},
};

const OwPlotType ow_subnet_plot = {.name = "subnet", .fill = fill_subnet, .options = options};
