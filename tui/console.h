/* The program without the explorer: batch, and the plain prompt. Results go to standard output, and all else
 * to standard error. */
#pragma once

#include "io/write/table_writer.h"
#include "shell/workspace.h"

typedef struct {
    bool aligned; /* for people, instead of `format` */
    OwTableFormat format;
} OwStyle;

/* Runs `commands` (NULL-terminated), and with `then_input` those on standard input. Stops at the first error,
 * and returns the exit status. */
int ow_batch_run(OwWorkspace *workspace, const char *const *commands, bool then_input, OwStyle style);
/* Runs `commands`, then what is typed until `quit` or the end of input. Errors do not end it. */
int ow_repl_run(OwWorkspace *workspace, const char *const *commands, OwStyle style);
/* Wipes the progress line, and prints the error (optional) unless a signal is ending the program. */
void ow_console_finish(const GError *error);
