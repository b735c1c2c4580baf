#include "commands/pictures/plot_type.h"

static bool fill_lollipop(const OwCall *call G_GNUC_UNUSED, OwPlot *plot G_GNUC_UNUSED, GError **error)
{
    return ow_fail(error, "plot lollipop is not built yet");
}

const OwPlotType ow_lollipop_plot = {.name = "lollipop", .fill = fill_lollipop};
