/* A forest plot of a contrast: each gene's odds ratio and interval, between its shares and its q. */
#pragma once

#include "present/plot.h"

/* For a plot with the table of `contrast`, whose data are the two groups' names (GStrv). */
extern const OwPainter ow_forest_painter;
