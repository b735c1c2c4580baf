#include "commands/pictures/plot_type.h"

static bool fill_subnetworks(const OwCall *call G_GNUC_UNUSED, OwPlot *plot G_GNUC_UNUSED, GError **error)
{
    return ow_fail(error, "plot subnetworks is not built yet");
}

const OwPlotType ow_subnetworks_plot = {.name = "subnetworks", .fill = fill_subnetworks};
