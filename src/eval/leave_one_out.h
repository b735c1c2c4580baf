/* Holding out each cancer-gene link in turn. */
#pragma once

#include "eval/evaluation.h"

/* Fills the result's cases, figures and curves. */
bool ow_leave_one_out(const OwRun *run, const OwProtocol *protocol, OwEvaluation *result, GError **error);
