#include "commands/pictures/plot_type.h"

static bool fill_pairs(const OwCall *call G_GNUC_UNUSED, OwPlot *plot G_GNUC_UNUSED, GError **error)
{
    return ow_fail(error, "plot pairs is not built yet");
}

const OwPlotType ow_pairs_plot = {.name = "pairs", .fill = fill_pairs};
