/* A picture of braille dots, two across and four down in each cell. The dots are about square. */
#pragma once

#include "tui/screen/widgets/draw.h"

enum { DOTS_ACROSS = 2, DOTS_DOWN = 4 };

typedef struct {
    double x, y;
} Point;

/* Twelve dots along a line, repeated: a set bit is drawn. */
typedef uint16_t Stroke;
enum {
    STROKE_SOLID = 0xfff,
    STROKE_DASHED = 0x3cf,
    STROKE_DOTTED = 0x555,
    STROKE_SPARSE = 0x111,
    STROKE_DASH_DOT = 0x27f,
};

typedef struct {
    Rect area;
    int width, height; /* in dots */
    uint8_t *dots, *styles;
} Canvas;

Canvas canvas_new(Rect area);
void canvas_clear(Canvas *canvas);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Canvas, canvas_clear)

/* What lies outside is clipped. A cell takes the style of the last line through it. */
void canvas_dots(Canvas *canvas, const Point *dots, size_t count, Stroke stroke, Style style);
/* A line through points whose coordinates run from 0 to 1, y upwards. Those with a y of NAN are skipped. */
void canvas_curve(Canvas *canvas, const Point *points, size_t count, Stroke stroke, Style style);
void canvas_show(const Canvas *canvas);
/* A piece of such a line, for a legend. */
void canvas_sample(Rect area, Stroke stroke, Style style);
