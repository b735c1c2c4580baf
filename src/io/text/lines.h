/* The lines of a stream, ending in LF, CRLF or CR. */
#pragma once

#include "io/text/unpack.h"

enum { OW_MAX_LINE_MB = 16 };

/* Start it as `{.stream = stream}`. */
typedef struct {
    OwStream *stream;
    size_t number; /* of the last line taken */
    GError *error; /* why the lines ended early */
    char *buffer;
    size_t capacity, start, end;
    char ending;
    bool exhausted;
    bool has_quotes; /* anywhere so far */
    bool is_unended; /* the last line taken had no ending */
} OwLines;

void ow_lines_clear(OwLines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwLines, ow_lines_clear)

/* The line that starts `*offset` bytes past those taken, without its ending and not terminated; moves
 * `*offset` on to the next. NULL at the end. Valid until the next call. */
char *ow_lines_peek(OwLines *lines, size_t *offset, size_t *length);
/* Takes a line. It is terminated, and may be written to. */
char *ow_lines_next(OwLines *lines, size_t *length);
/* False if the lines ended in an error. */
bool ow_lines_check(OwLines *lines, GError **error);
