/* The colours of classes and of clinical values. */
#pragma once

#include "data/cohort/variant.h"
#include "present/legend.h"

/* A swatch of this colour is drawn as a dash on white: nothing is known. */
enum { OW_NO_COLOUR = 0x1000000 };
static const OwStroke OW_DASH = {0xb0b0b0, 0, 0.5};

OwKey ow_swatch(const char *label, OwColour colour);
OwKey ow_class_swatch(OwClass class);
/* For any number of categories. */
OwColour ow_category_colour(unsigned index);
