/* The baselines propagate nothing, so a model that cannot beat them has learnt nothing from its seeds. */
#pragma once

#include "models/model.h"

/* It ignores the seeds, so it serves as the baseline for seeds of any kind. */
const OwModel *ow_degree_model(void);
