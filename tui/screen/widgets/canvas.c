#include "tui/screen/widgets/canvas.h"

#include <math.h>

enum { STROKE_LENGTH = 12 };

Canvas canvas_new(Rect area)
{
    size_t cells = (size_t)area.width * (size_t)area.height;
    return (Canvas){area, area.width * DOTS_ACROSS, area.height * DOTS_DOWN, g_malloc0(cells),
                    g_malloc0(cells)};
}

void canvas_clear(Canvas *canvas)
{
    g_free(canvas->dots);
    g_free(canvas->styles);
}

static void set_dot(Canvas *canvas, long x, long y, Style style)
{
    static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {{1, 8}, {2, 16}, {4, 32}, {64, 128}};
    if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
        return;
    long cell = y / DOTS_DOWN * canvas->area.width + x / DOTS_ACROSS;
    canvas->dots[cell] |= bits[y % DOTS_DOWN][x % DOTS_ACROSS];
    canvas->styles[cell] = (uint8_t)style;
}

/* `phase` counts dots, so that a pattern carries on from one piece of a curve to the next. */
static void trace(Canvas *canvas, Point from, Point to, Stroke stroke, Style style, unsigned *phase)
{
    from = (Point){round(from.x), round(from.y)};
    double across = round(to.x) - from.x;
    double down = round(to.y) - from.y;
    int steps = (int)MAX(fabs(across), fabs(down));
    for (int step = 0; step <= steps; step++) {
        double along = steps ? (double)step / steps : 0;
        long x = lround(from.x + along * across);
        long y = lround(from.y + along * down);
        if (stroke >> ((*phase + (unsigned)step) % STROKE_LENGTH) & 1)
            set_dot(canvas, x, y, style);
    }
    *phase += (unsigned)steps;
}

void canvas_dots(Canvas *canvas, const Point *dots, size_t count, Stroke stroke, Style style)
{
    for (size_t i = 0; i < count; i++)
        if (stroke >> (i % STROKE_LENGTH) & 1)
            set_dot(canvas, lround(dots[i].x), lround(dots[i].y), style);
}

static Point to_dots(const Canvas *canvas, Point point)
{
    return (Point){CLAMP(point.x, 0, 1) * (canvas->width - 1),
                   (1 - CLAMP(point.y, 0, 1)) * (canvas->height - 1)};
}

void canvas_curve(Canvas *canvas, const Point *points, size_t count, Stroke stroke, Style style)
{
    unsigned phase = 0;
    const Point *last = NULL;
    for (const Point *point = points; point < points + count; point++) {
        if (isnan(point->y))
            continue;
        trace(canvas, to_dots(canvas, last ? *last : *point), to_dots(canvas, *point), stroke, style, &phase);
        last = point;
    }
}

void canvas_show(const Canvas *canvas)
{
    Rect area = canvas->area;
    for (int cell = 0; cell < area.width * area.height; cell++) {
        if (!canvas->dots[cell])
            continue;
        char glyph[8] = "";
        g_unichar_to_utf8(0x2800 + canvas->dots[cell], glyph);
        draw_fill((Rect){area.x + cell % area.width, area.y + cell / area.width, 1, 1}, canvas->styles[cell],
                  glyph);
    }
}

void canvas_sample(Rect area, Stroke stroke, Style style)
{
    g_auto(Canvas) canvas = canvas_new(area);
    canvas_curve(&canvas, (Point[]){{0, 0.5}, {1, 0.5}}, 2, stroke, style);
    canvas_show(&canvas);
}
