/* Altered subnetworks, a panel each. */
#pragma once

#include "present/plot.h"

typedef struct {
    OwExcerpt *excerpt; /* laid out */
    double *sizes;      /* per node: what its area follows */
    char *title, *detail;
    bool significant;
} OwSubnetworkPanel;

/* Makes `plot` such a figure, with no panel yet. `size_title` is static, and says what `sizes` are. */
void ow_subnetwork_panels_start(OwPlot *plot, const char *size_title);
/* Takes over what the panel holds. */
void ow_subnetwork_panels_add(OwPlot *plot, OwSubnetworkPanel panel);
