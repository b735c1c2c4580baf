/* Heat diffusion (Timilsina et al. 2019). */
#pragma once

#include "models/linear.h"

/* The slots of heat's parameters, and the values of the last. */
enum { OW_HEAT_ALPHA, OW_HEAT_STEPS, OW_HEAT_GAMMA, OW_HEAT_MATRIX };
enum { OW_DEGREE_MATRIX, OW_LAPLACIAN_MATRIX };

/* Reads the run's parameters as heat's, whatever its model. */
OwDiffusion *ow_heat_diffusion(const OwRun *run, GError **error);
