/* A parameter as a slider: it moves along its stops, which are evenly spaced on the screen. */
#pragma once

#include "shell/state.h"

unsigned slider_count(const OwModel *model);
/* By name, or by the key that lowers it; NULL if the model has none such. */
const OwParam *slider_find(const OwModel *model, const char *name);
const char *slider_symbol(const OwParam *param);
const OwParams *slider_values(const OwState *state);
/* From 0 to 1. `stops` holds at least two. */
double slider_position(const GArray *stops, double value);
char *slider_value_text(const OwParam *param, double value);
char *slider_set_command(const OwParam *param, double value);
/* NULL if there is no such slider, or it is at that end already. */
char *slider_step_command(const OwState *state, const char *name, int steps);
