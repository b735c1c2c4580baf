/* Private to the plots: legends, down the side of a chart or in lines under a figure. */
#pragma once

#include "present/pen.h"

enum { OW_SWATCH_SIDE = 7 };

/* It shows the stroke, the marker and the swatch, if they have a size; with none it is a heading. */
typedef struct {
    const char *label;
    OwColour colour; /* of the swatch */
    double swatch_height;
    OwStroke stroke;
    OwMarker marker;
} OwKey;

GArray *ow_keys_new(void);
void ow_keys_add(GArray *keys, OwKey key);

OwPoint ow_legend_size(cairo_t *pen, const GArray *keys);
/* Draws the keys down the right of the box, and takes their room out of it. */
void ow_pen_legend(cairo_t *pen, OwBox *box, const GArray *keys);
/* Sets the keys side by side from the top of the box, on as many lines as its width needs, and returns their
 * height. With `draws` false it only measures. */
double ow_pen_key_lines(cairo_t *pen, OwBox box, const GArray *keys, bool draws);
