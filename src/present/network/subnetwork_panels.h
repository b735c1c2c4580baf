/* Altered subnetworks, a panel each. */
#pragma once

#include "present/plot.h"

typedef struct {
    OwExcerpt *excerpt; /* laid out; a node's area follows its score */
    char *title, *detail;
    bool significant;
} OwSubnetworkPanel;

/* For a plot whose data is a GArray of at least one panel. `value_title` says what the scores are. */
extern const OwPainter ow_subnetwork_panels_painter;
