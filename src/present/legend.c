#include "present/legend.h"

enum { STROKE_SAMPLE = 18, LABEL_GAP = 4, KEY_GAP = 9, LEGEND_GAP = 14, LONGEST_KEY = 190 };

GArray *ow_keys_new(void)
{
    return g_array_new(false, false, sizeof(OwKey));
}

void ow_keys_add(GArray *keys, OwKey key)
{
    g_array_append_val(keys, key);
}

/* From the left of a key to its label. */
static double indent_of(const OwKey *key)
{
    double sample = key->swatch_height > 0 ? OW_SWATCH_SIDE : 2 * key->marker.radius;
    if (key->stroke.width > 0)
        sample = STROKE_SAMPLE;
    return sample > 0 ? sample + LABEL_GAP : 0;
}

static void draw_key(cairo_t *pen, OwPoint left, const OwKey *key, OwLettering lettering)
{
    double foot = left.y + OW_SWATCH_SIDE / 2.0;
    if (key->swatch_height > 0)
        ow_pen_fill(pen, (OwBox){left.x, foot, OW_SWATCH_SIDE, -key->swatch_height}, key->colour);
    if (key->stroke.width > 0)
        ow_pen_line(pen, left, (OwPoint){left.x + STROKE_SAMPLE, left.y}, key->stroke);
    if (key->marker.radius > 0)
        ow_pen_marker(pen, (OwPoint){left.x + key->marker.radius, left.y}, key->marker);
    ow_pen_text(pen, (OwPoint){left.x + indent_of(key), left.y}, key->label, lettering);
}

OwPoint ow_legend_size(cairo_t *pen, const GArray *keys)
{
    double widest = 0;
    for (unsigned i = 0; i < keys->len; i++) {
        const OwKey *key = &g_array_index(keys, OwKey, i);
        double label = ow_pen_measure(pen, key->label, (OwLettering){.room = LONGEST_KEY});
        widest = fmax(widest, LEGEND_GAP + indent_of(key) + label);
    }
    return (OwPoint){widest, (double)keys->len * OW_LINE_HEIGHT};
}

void ow_pen_legend(cairo_t *pen, OwBox *box, const GArray *keys)
{
    box->width -= ow_legend_size(pen, keys).x;
    for (unsigned i = 0; i < keys->len; i++) {
        const OwKey *key = &g_array_index(keys, OwKey, i);
        OwPoint left = {box->x + box->width + LEGEND_GAP, box->y + (i + 0.5) * OW_LINE_HEIGHT};
        draw_key(pen, left, key, (OwLettering){.bold = indent_of(key) == 0, .room = LONGEST_KEY});
    }
}

double ow_pen_key_lines(cairo_t *pen, OwBox box, const GArray *keys, bool draws)
{
    OwLettering lettering = {.size = OW_SMALL_TEXT, .room = box.width - STROKE_SAMPLE - LABEL_GAP};
    OwPoint at = {0, 0};
    for (unsigned i = 0; i < keys->len; i++) {
        const OwKey *key = &g_array_index(keys, OwKey, i);
        double width = indent_of(key) + ow_pen_measure(pen, key->label, lettering);
        if (at.x > 0 && at.x + width > box.width)
            at = (OwPoint){0, at.y + OW_LINE_HEIGHT};
        if (draws)
            draw_key(pen, (OwPoint){box.x + at.x, box.y + at.y + OW_LINE_HEIGHT / 2.0}, key, lettering);
        at.x += width + KEY_GAP;
    }
    return keys->len ? at.y + OW_LINE_HEIGHT : 0;
}
