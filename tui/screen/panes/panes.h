/* Every kind of pane, and the little that others ask of one. */
#pragma once

#include "tui/screen/core/explorer.h"

Pane *seeds_pane_new(Screen *screen);
Pane *ranking_pane_new(Screen *screen);
Pane *subnetwork_pane_new(Screen *screen);
Pane *evaluation_pane_new(Screen *screen);
Pane *parameters_pane_new(Screen *screen);
Pane *models_pane_new(Screen *screen);
Pane *layers_pane_new(Screen *screen);
Pane *readiness_pane_new(Screen *screen);
Pane *load_report_pane_new(Screen *screen);
Pane *help_pane_new(Screen *screen);
Pane *output_pane_new(Screen *screen);
Pane *oncoplot_pane_new(Screen *screen);
Pane *neighborhood_pane_new(Screen *screen);
Pane *row_pane_new(Screen *screen);
Pane *row_genes_pane_new(Screen *screen);
Pane *files_pane_new(Screen *screen);
Pane *skipped_pane_new(Screen *screen);
Pane *columns_pane_new(Screen *screen);
Pane *live_pane_new(Screen *screen, PaneId id);

/* Puts the cursor on the slider that this key moves. False if the model has none. */
bool parameters_pane_follow(Pane *pane, const char *key);
/* For a drag or a release, wherever the pointer is by then. */
void parameters_pane_drag(Pane *pane, const Event *event);
/* The name of the file under its cursor, or NULL. */
const char *layers_pane_source(const Pane *pane);
/* False if the table only adds rows to the one that it shows. */
bool output_pane_show(Pane *pane, const Outcome *outcome);
/* Makes the help begin with what is under the cursor of `about`. */
void help_pane_explain(Pane *pane, Pane *about);
void files_pane_list_again(Pane *pane);
/* How many files were skipped or refused. */
size_t skipped_pane_files(Pane *pane);
/* False if the error is about no file whose columns could be picked. */
bool skipped_pane_add_refusal(Pane *pane, const char *message);
