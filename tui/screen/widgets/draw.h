/* Drawing into rectangles of the screen. Callers always write UTF-8: text is clipped, made printable and,
 * where the locale lacks a character, replaced here. */
#pragma once

#include "base/error.h"

typedef struct {
    int x, y, width, height;
} Rect;

/* Each takes at most `size` rows or columns off the rectangle, and returns them. */
Rect cut_top(Rect *rect, int size);
Rect cut_bottom(Rect *rect, int size);
Rect cut_left(Rect *rect, int size);
Rect cut_right(Rect *rect, int size);
Rect rect_inset(Rect rect, int columns, int rows);
bool rect_holds(Rect rect, int x, int y);

typedef enum {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_ACCENT,
    STYLE_HEADING,
    STYLE_SEED,
    STYLE_MARK,
    STYLE_GOOD,
    STYLE_GREEN,
    STYLE_OCHRE,
    STYLE_WARNING,
    STYLE_CURSOR,
    STYLE_COLUMN, /* the heading that the cursor is under */
    STYLE_COUNT,
} Style;

/* Once, after ncurses has started. */
void draw_start(void);
bool draw_has_color(void);
/* Blanks the frame that is being drawn, and returns the whole screen. */
Rect draw_begin(void);

int text_width(const char *text);
/* Lines of at most `width` columns, broken at spaces. A line's indent is kept for what runs over. */
GPtrArray *text_wrap(const char *text, int width);

/* These draw at the left of `line`, and cut off it what they used. Text that is too long ends in dots. */
void draw_text(Rect *line, Style style, const char *text);
void draw_format(Rect *line, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* These leave the rectangle as it is. */
void draw_left(Rect cell, Style style, const char *text);
void draw_right(Rect cell, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);
void draw_fill(Rect area, Style style, const char *glyph);
void draw_bar(Rect cell, Style style, double share);
void draw_frame(Rect area, Style style);
void draw_restyle(Rect area, Style style);
/* Wraps the text, and cuts the rows that it used off the top of `area`. */
void draw_paragraph(Rect *area, Style style, const char *text);
/* The same at the bottom, unless the text is NULL. */
void draw_footnote(Rect *area, int most_rows, Style style, const char *text);
int paragraph_height(const char *text, int width);
/* A few words in the middle of an empty pane. */
void draw_notice(Rect area, Style style, const char *text);
