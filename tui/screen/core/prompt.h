/* The command line: readline does the editing, and the screen draws it. A paste waits here for Enter. */
#pragma once

#include "shell/workspace.h"
#include "tui/screen/core/terminal.h"
#include "tui/screen/widgets/draw.h"

void prompt_start(OwWorkspace *workspace);
void prompt_open(const char *typed);
/* The line is then the name of a file to write, and no command. */
void prompt_ask_for_file(const char *typed);
bool prompt_is_for_file(void);
void prompt_close(void);
bool prompt_is_open(void);
/* Returns the line, and closes, once the user has entered it. */
char *prompt_feed(const Event *event);

/* Completions go at the bottom of `above`. Returns the cursor's column. */
int prompt_draw(Rect line, Rect above);
/* Draws a line that is being typed so that its cursor, at byte `point`, is in sight. Returns its column. */
int draw_typed(Rect line, const char *label, const char *text, size_t point);

/* A saved script is run, and anything else is loaded. */
char *command_to_open(const char *path);
/* What pasted text most likely asks for: loading a path, or seeding with a list of genes. */
char *paste_as_command(const char *text, bool expects_path);
