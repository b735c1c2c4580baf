/* What batch and the REPL share: results go to standard output, and all else to standard error. */
#pragma once

#include "io/write/table_writer.h"
#include "shell/command.h"

typedef struct {
    bool aligned; /* for people, instead of `format` */
    OwTableFormat format;
} OwStyle;

/* The one job of a console. It prints notes, and progress if standard error is a terminal. */
OwJob *ow_console_job(void);
/* Prints tables in a style that must outlive it. */
OwViewer ow_console_viewer(OwStyle *style);
/* Fails if the results could not be written, or their reader has gone. */
bool ow_console_flush(GError **error);
/* Wipes the progress line, and prints the error if there is one that is worth a message. */
void ow_console_finish(const GError *error);

/* From now on Ctrl-C, a hang-up and SIGTERM cancel the job, so that it can remove what it half wrote.
 * With `interactive`, Ctrl-C does no more than that. */
void ow_console_catch_signals(bool interactive);
/* Ends the process by the signal, or the closed pipe, that asked for that, if any did. */
void ow_console_obey_signals(void);
