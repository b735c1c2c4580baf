#include "commands/pictures/plot_type.h"

static bool fill_oncoplot(const OwCall *call G_GNUC_UNUSED, OwPlot *plot G_GNUC_UNUSED, GError **error)
{
    return ow_fail(error, "plot oncoplot is not built yet");
}

const OwPlotType ow_oncoplot_plot = {.name = "oncoplot", .fill = fill_oncoplot};
