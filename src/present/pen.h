/* Private to the plots: colours, text and markers on cairo. Lengths are in points. */
#pragma once

#include <cairo.h>

#include "present/plot.h"

typedef uint32_t OwColour; /* 0xRRGGBB */
enum { OW_INK = 0x1a1a1a, OW_GREY = 0x6b6b6b, OW_PALE = 0xe6e6e6, OW_PAPER = 0xffffff };
/* From Okabe and Ito's palette, which holds for every kind of colour blindness. */
enum { OW_BLUE = 0x0072b2, OW_ORANGE = 0xe69f00, OW_VERMILION = 0xd55e00 };

enum { OW_TEXT_SIZE = 8, OW_SMALL_TEXT = 7, OW_LINE_HEIGHT = 12, OW_MARGIN = 10 };

typedef struct {
    double x, y, width, height;
} OwBox;

OwBox ow_box_grown(OwBox box, double by);

typedef struct {
    double size; /* 0 for OW_TEXT_SIZE */
    OwColour colour;
    bool bold;
    bool italic; /* as a gene's symbol is set */
    bool halo;
    bool upright; /* reads from the bottom up */
    double align; /* 0 starts at the point, 0.5 is centred on it, 1 ends there */
    double room;  /* if not 0, longer text is cut short */
} OwLettering;

typedef struct {
    OwColour colour;
    unsigned dash;
    double width;
} OwStroke;

typedef enum {
    OW_CIRCLE,
    OW_TRIANGLE,
    OW_SQUARE,
    OW_DIAMOND,
    OW_HEXAGON,
    OW_WEDGE,
    OW_MARKER_SHAPES
} OwMarkerShape;

typedef struct {
    OwMarkerShape shape;
    double radius;
    OwColour fill, rim;
} OwMarker;

/* Strokes for any number of series, which differ in dashes once the colours run out. */
OwStroke ow_series_stroke(unsigned index);
OwStroke ow_muted_stroke(unsigned index);
OwColour ow_blend(OwColour from, OwColour to, double share);
/* From light to dark, for a share from 0 to 1. */
OwColour ow_shade(double share);
/* The same for ordered values such as stages. Even the lightest shows as a thin line on paper. */
OwColour ow_graded_colour(double share);

/* Strokes the current path. */
void ow_pen_stroke(cairo_t *pen, OwStroke stroke);
void ow_pen_line(cairo_t *pen, OwPoint from, OwPoint to, OwStroke stroke);
void ow_pen_fill(cairo_t *pen, OwBox box, OwColour colour);
/* Fills the current path. */
void ow_pen_fill_path(cairo_t *pen, OwColour colour);
void ow_pen_marker(cairo_t *pen, OwPoint at, OwMarker marker);

double ow_pen_measure(cairo_t *pen, const char *text, OwLettering lettering);
/* Centred on the point from top to bottom. */
void ow_pen_text(cairo_t *pen, OwPoint at, const char *text, OwLettering lettering);
/* Breaks the text (optional) between words to fit the lettering's room, and returns the y under it. */
double ow_pen_paragraph(cairo_t *pen, OwPoint corner, const char *text, OwLettering lettering,
                        unsigned most_lines);
/* cairo turns an SVG's text into outlines, so after this the pen appends text to `elements` instead. */
void ow_pen_write_svg_text(cairo_t *pen, GString *elements);

/* Each kind of plot says how large a box it needs, and fills any that is no smaller. What `size` draws with
 * its pen is thrown away. */
struct OwPainter {
    OwPoint (*size)(cairo_t *pen, const OwPlot *plot);
    void (*draw)(cairo_t *pen, const OwPlot *plot, OwBox box);
};

/* For a painter's `size`: the usual size of a part that stretches, or its least if a size was asked for. */
OwPoint ow_stretching_size(const OwPlot *plot, double width, double height);
/* Such as "3.33 (2.24–4.95)". */
char *ow_ratio_text(double ratio, double low, double high);
/* With about three digits, and an exponent only if it is tiny. */
char *ow_short_number(double number);
