#include "present/cohort/swatches.h"

enum { SIDE = 7, LINE = 11, LABEL_GAP = 3, KEY_GAP = 9, DASH_GREY = 0xb0b0b0 };
static const double DASH_HEIGHT = 0.5;

OwSwatch ow_class_swatch(OwClass class)
{
    static const OwSwatch swatches[OW_CLASSES] = {
        [OW_NONCODING] = {"Non-coding", 0x8fa3b0, false},
        [OW_SILENT] = {"Silent", 0xb5cf8f, false},
        [OW_UNCLASSIFIED] = {"Mutation", 0x3d6b5e, false},
        [OW_PROMOTER] = {"Promoter", 0xe3d026, false},
        [OW_MISSENSE] = {"Missense", 0x009e73, false},
        [OW_IN_FRAME] = {"In-frame", 0x8c510a, false},
        [OW_NONSENSE] = {"Nonsense", OW_ORANGE, false},
        [OW_SPLICE] = {"Splice", 0x56b4e9, false},
        [OW_FRAMESHIFT] = {"Frameshift", 0x7b3294, false},
        [OW_COPY_CHANGE] = {"Copy number", 0xb07a6b, false},
        [OW_AMPLIFICATION] = {"Amplification", 0xc81e2b, false},
        [OW_DELETION] = {"Deletion", 0x1f4fa8, false},
        [OW_REARRANGEMENT] = {"Fusion", 0xee86c3, false},
        [OW_METHYLATION_CHANGE] = {"Methylation", 0x8a8a2e, false},
        [OW_HYPERMETHYLATION] = {"Hypermethylation", 0xf4845f, false},
        [OW_HYPOMETHYLATION] = {"Hypomethylation", 0x9fa8e8, false},
    };
    return swatches[class];
}

/* Each further round of the palette is lighter or darker. */
OwColour ow_category_colour(unsigned index)
{
    static const OwColour palette[] = {0x4477aa, 0xee9944, 0x66bbaa, 0xaa3377, 0xccbb44,
                                       0x554488, 0xdd7788, 0x227744, 0x88ccee, 0x885533};
    static const double towards_white[] = {0, 0.55, -0.45, 0.28};
    OwColour base = palette[index % G_N_ELEMENTS(palette)];
    double shift = towards_white[index / G_N_ELEMENTS(palette) % G_N_ELEMENTS(towards_white)];
    return ow_blend(base, shift > 0 ? OW_PAPER : 0, fabs(shift));
}

void ow_swatch_trace(cairo_t *pen, OwBox box, OwColour colour)
{
    if (colour == OW_NO_COLOUR) {
        double height = fmin(DASH_HEIGHT, box.height);
        box = (OwBox){box.x, box.y + (box.height - height) / 2, box.width, height};
    }
    cairo_rectangle(pen, box.x, box.y, box.width, box.height);
}

void ow_swatch_fill(cairo_t *pen, OwColour colour)
{
    ow_pen_fill_path(pen, colour == OW_NO_COLOUR ? DASH_GREY : colour);
}

static void draw_swatch(cairo_t *pen, OwBox box, OwSwatch swatch)
{
    if (swatch.half) {
        box.height /= 2;
        ow_swatch_trace(pen, box, OW_NO_COLOUR);
        ow_swatch_fill(pen, OW_NO_COLOUR);
        box.y += box.height;
    }
    ow_swatch_trace(pen, box, swatch.colour);
    ow_swatch_fill(pen, swatch.colour);
}

double ow_pen_swatches(cairo_t *pen, OwBox box, const OwSwatch *swatches, unsigned count, bool draws)
{
    OwLettering lettering = {.size = OW_SMALL_TEXT, .room = box.width - SIDE - LABEL_GAP};
    OwPoint at = {0, 0};
    for (const OwSwatch *swatch = swatches; swatch < swatches + count; swatch++) {
        double width = SIDE + LABEL_GAP + ow_pen_measure(pen, swatch->label, lettering);
        if (at.x > 0 && at.x + width > box.width)
            at = (OwPoint){0, at.y + LINE};
        OwPoint middle = {box.x + at.x, box.y + at.y + LINE / 2.0};
        if (draws) {
            draw_swatch(pen, (OwBox){middle.x, middle.y - SIDE / 2.0, SIDE, SIDE}, *swatch);
            ow_pen_text(pen, (OwPoint){middle.x + SIDE + LABEL_GAP, middle.y}, swatch->label, lettering);
        }
        at.x += width + KEY_GAP;
    }
    return count ? at.y + LINE : 0;
}
