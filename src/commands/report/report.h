/* report. It runs the commands that a user would, and puts their tables, notes and plots on one page. */
#pragma once

#include "shell/command.h"

extern const OwOption ow_report_options[];

bool ow_run_report(OwCall *call, GError **error);
