/* One gene's mutations along its protein. The plot's data is an OwGeneVariants with at least one residue. */
#pragma once

#include "present/pen.h"

extern const OwPainter ow_lollipop_painter;
