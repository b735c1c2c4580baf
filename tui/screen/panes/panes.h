/* Every kind of pane, and the little that others ask of one. */
#pragma once

#include "tui/screen/core/explorer.h"

void add_seeds_pane(Screen *screen);
void add_ranking_pane(Screen *screen);
void add_picture_panes(Screen *screen);
void add_evaluation_pane(Screen *screen);
void add_parameters_pane(Screen *screen);
void add_oncoplot_pane(Screen *screen);
void add_models_pane(Screen *screen);
void add_layers_pane(Screen *screen);
void add_files_pane(Screen *screen);
void add_unread_panes(Screen *screen);
void add_output_panes(Screen *screen);
void add_text_panes(Screen *screen);
void add_live_pane(Screen *screen, PaneId id);

/* Puts the cursor on the slider that this key moves. False if the model has none. */
bool parameters_pane_follow(Pane *pane, const char *key);
/* For a drag or a release, wherever the pointer is by then. */
void parameters_pane_drag(Pane *pane, const Event *event);
/* The name of the file under its cursor, or NULL. */
const char *layers_pane_source(const Pane *pane);
/* False if the table only adds rows to the one that it shows. */
bool output_pane_show(Pane *pane, const Outcome *outcome);
void files_pane_list_again(Pane *pane);
/* How many files were skipped or refused. */
size_t skipped_pane_files(Pane *pane);
/* False if the error is about no file whose columns could be picked. */
bool skipped_pane_add_refusal(Pane *pane, const char *message);
/* The clinical columns that divide the tumors into a few groups, the site first, and none that repeats it.
 * The dataset owns the names. */
GPtrArray *grouping_columns(const OwDataset *data);
