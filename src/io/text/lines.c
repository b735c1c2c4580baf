#include "io/text/lines.h"

#include <string.h>

enum { CHUNK = 1 << 16 };

void ow_lines_clear(OwLines *lines)
{
    g_clear_pointer(&lines->buffer, g_free);
    g_clear_error(&lines->error);
}

static void read_more(OwLines *lines)
{
    size_t held = lines->end - lines->start;
    if (lines->start > 0)
        memmove(lines->buffer, lines->buffer + lines->start, held);
    if (held + CHUNK >= lines->capacity) {
        lines->capacity = 2 * (held + CHUNK);
        lines->buffer = g_realloc(lines->buffer, lines->capacity);
    }
    char *fresh = lines->buffer + held;
    ssize_t got = ow_stream_read(lines->stream, fresh, lines->capacity - held - 1, &lines->error);
    lines->exhausted = got <= 0;
    lines->start = 0;
    lines->end = held + (size_t)MAX(got, 0);
    lines->has_quotes = lines->has_quotes || (got > 0 && memchr(fresh, '"', (size_t)got));
    if (got > 0 && memchr(fresh, 0, (size_t)got))
        ow_error_set(&lines->error, "%s: a zero byte after line %zu; the file is damaged or is not text",
                     lines->stream->name, lines->number);
}

/* The first line's ending stands for all. */
static char first_ending(const OwLines *lines)
{
    if (memchr(lines->buffer, '\n', lines->end))
        return '\n';
    return lines->end > 2 && memchr(lines->buffer, '\r', lines->end - 2) ? '\r' : '\0';
}

/* Reads on until the line at `offset` is whole, and returns its ending or the end of the text. */
static char *complete_line(OwLines *lines, size_t offset)
{
    while (!lines->exhausted && !lines->error) {
        size_t searched = lines->ending ? lines->end - lines->start : offset;
        read_more(lines);
        if (!lines->ending)
            lines->ending = first_ending(lines);
        char *ending = memchr(lines->buffer + searched, lines->ending, lines->end - searched);
        size_t length = (ending ? (size_t)(ending - lines->buffer) : lines->end) - offset;
        if (length > (size_t)OW_MAX_LINE_MB << 20 && !lines->error)
            g_set_error(&lines->error, lines->number ? OW_ERROR : OW_UNUSABLE, 0,
                        "%s:%zu: a line of over %d MB, which is the limit", lines->stream->name,
                        lines->number + 1, OW_MAX_LINE_MB);
        if (ending && !lines->error)
            return ending;
    }
    return !lines->error && lines->start + offset < lines->end ? lines->buffer + lines->end : NULL;
}

char *ow_lines_peek(OwLines *lines, size_t *offset, size_t *length)
{
    size_t from = lines->start + *offset;
    char *ending = from < lines->end ? memchr(lines->buffer + from, lines->ending, lines->end - from) : NULL;
    if (!ending)
        ending = complete_line(lines, *offset);
    if (!ending || lines->error)
        return NULL;
    char *line = lines->buffer + lines->start + *offset;
    *offset += (size_t)(ending - line) + (ending < lines->buffer + lines->end);
    while (ending > line && ending[-1] == '\r')
        ending--;
    /* Files that were joined have a byte order mark in the middle too. */
    while (ending - line >= 3 && memcmp(line, "\xef\xbb\xbf", 3) == 0)
        line += 3;
    *length = (size_t)(ending - line);
    return line;
}

char *ow_lines_next(OwLines *lines, size_t *length)
{
    size_t offset = 0;
    char *line = ow_lines_peek(lines, &offset, length);
    if (!line)
        return NULL;
    lines->is_unended = line + *length == lines->buffer + lines->end;
    line[*length] = '\0';
    lines->start += offset;
    lines->number++;
    return line;
}

bool ow_lines_check(OwLines *lines, GError **error)
{
    if (lines->error)
        g_propagate_error(error, g_error_copy(lines->error));
    return !lines->error;
}
