/* A text as a table: its separator, its first rows to recognise it by, and then all its rows in turn. */
#pragma once

#include "io/text/cells.h"
#include "io/text/lines.h"

typedef struct {
    OwLines lines;
    GStringChunk *head_text;
    GArray *head;        /* OwRow: the first rows that are not empty, comments included */
    const OwRow *header; /* one of them, or NULL */
    unsigned body;       /* where in `head` the rows of data start */
    size_t most_cells;   /* a reader that needs only the first cells of a row may say so */
    OwRow row;
    GString *long_line;            /* a row that spans several lines */
    OwRow padded;                  /* the header, if it needed a blank heading above R's row names */
    uint64_t heading_lengths[128]; /* by first byte, a bit for each length: spots another header quickly */
    /* Optional: told of each line that is passed over. */
    void (*on_skip)(const OwRow *row, const char *reason, void *context);
    void *context;
} OwSheet;

/* A `separator` of 0 is worked out from the text. Clear the sheet even if this fails. */
bool ow_sheet_open(OwSheet *sheet, OwStream *stream, char separator, GError **error);
void ow_sheet_clear(OwSheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwSheet, ow_sheet_clear)

/* NULL past the end of the head. */
const OwRow *ow_sheet_head(const OwSheet *sheet, unsigned index);
/* The same, counting from the first row of data and passing over comments. */
const OwRow *ow_sheet_sample(const OwSheet *sheet, unsigned index);
/* Row names that R wrote without a heading get a blank one, so that the header lines up with the rows. */
void ow_sheet_set_header(OwSheet *sheet, unsigned index);
/* For a file without a header: its data starts below any comments and title. */
void ow_sheet_set_headerless(OwSheet *sheet);
/* The header, or else the first row of data, or else NULL. */
static inline const OwRow *ow_sheet_top(const OwSheet *sheet)
{
    return sheet->header ? sheet->header : ow_sheet_sample(sheet, 0);
}
/* "" if the column or the whole sheet has none. */
static inline const char *ow_sheet_heading(const OwSheet *sheet, size_t place)
{
    return sheet->header ? ow_row_cell(sheet->header, place).text : "";
}
/* Of the first rows of data that have anything there, the share that fit; 0 if none has. */
double ow_sheet_share(const OwSheet *sheet, size_t place, bool (*fits)(const char *text));
/* Whether the column only numbers the rows: it has no real heading, and whole numbers. */
bool ow_sheet_is_index(const OwSheet *sheet, size_t place);
/* Whether each of the first rows of data fits there. */
bool ow_sheet_all(const OwSheet *sheet, size_t place, bool (*fits)(OwCell cell));
/* Whether most of the first rows of data have a number there, of those that have anything. */
bool ow_sheet_is_numeric(const OwSheet *sheet, size_t place);

/* The next row of data, or NULL: ask ow_lines_check why. */
const OwRow *ow_sheet_next(OwSheet *sheet);

/* Fails if the row is the header of another table, as where files were joined. */
bool ow_sheet_check_not_header(const OwSheet *sheet, const OwRow *row, GError **error);

/* The column that a user names by its heading, or by its number from 1; or OW_ABSENT. */
size_t ow_header_place(const OwRow *header, const char *column);
/* The cell with the earliest of `choices` (see ow_text_is) that the header has, or OW_ABSENT. */
size_t ow_header_find(const OwRow *header, const char *choices);
/* Whether a regular expression is found in the heading, in any letter case. */
static inline bool ow_heading_matches(const char *heading, const char *pattern)
{
    return g_regex_match_simple(pattern, heading, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}
/* Finds each of `columns`, up to NULL. False if one is absent that does not start with "?". */
bool ow_header_match(const OwRow *header, const char *const *columns, size_t *places);
