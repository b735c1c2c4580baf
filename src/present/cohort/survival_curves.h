/* Kaplan-Meier curves, with each arm's figures above them and the numbers at risk below. */
#pragma once

#include "analysis/cohort/survival.h"
#include "present/plot.h"

/* For a plot whose data is an OwSurvival. `y_title` names the endpoint. */
extern const OwPainter ow_survival_painter;
