/* The colours of classes and of clinical values, and a legend of them that flows under a figure. */
#pragma once

#include "data/cohort/variant.h"
#include "present/pen.h"

enum { OW_SMALL_TEXT = 7, OW_WILD_TYPE_GREY = 0xe4e4e4 };

/* A swatch of this colour is drawn as a dash on white: nothing is known. */
enum { OW_NO_COLOUR = 0x1000000 };

typedef struct {
    const char *label;
    OwColour colour;
    bool half; /* only the lower half has the colour, and the upper half is a dash */
} OwSwatch;

OwSwatch ow_class_swatch(OwClass class);
/* For any number of categories. */
OwColour ow_category_colour(unsigned index);

/* Adds the outline of a box of this colour to the path; ow_swatch_fill then paints all of them at once, so
 * that boxes which touch have no seam. */
void ow_swatch_trace(cairo_t *pen, OwBox box, OwColour colour);
void ow_swatch_fill(cairo_t *pen, OwColour colour);

/* Sets the swatches in lines from the top of the box, whose height is ignored, and returns their height. With
 * `draws` false it only measures. */
double ow_pen_swatches(cairo_t *pen, OwBox box, const OwSwatch *swatches, unsigned count, bool draws);
