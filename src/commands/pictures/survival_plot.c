#include "commands/pictures/plot_type.h"

static bool fill_survival(const OwCall *call G_GNUC_UNUSED, OwPlot *plot G_GNUC_UNUSED, GError **error)
{
    return ow_fail(error, "plot survival is not built yet");
}

const OwPlotType ow_survival_plot = {.name = "survival", .fill = fill_survival};
