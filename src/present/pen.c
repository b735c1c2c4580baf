#include "present/pen.h"

#include "base/text.h"

enum { LONGEST_TEXT = 300, STOPS = 5 };

static const cairo_user_data_key_t SVG_TEXT;
static const double HALO_WIDTH = 2.2;
static const double LEADING = 1.4; /* from line to line, in sizes of the text */

static void set_colour(cairo_t *pen, OwColour colour)
{
    cairo_set_source_rgb(pen, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0);
}

OwStroke ow_series_stroke(unsigned index)
{
    static const OwColour colours[] = {OW_BLUE, OW_VERMILION, 0x009e73, 0xcc79a7, OW_ORANGE, 0x56b4e9};
    return (OwStroke){colours[index % G_N_ELEMENTS(colours)], index / G_N_ELEMENTS(colours), 1.4};
}

OwStroke ow_muted_stroke(unsigned index)
{
    return (OwStroke){index % 2 ? OW_INK : OW_GREY, index + 1, 0.9};
}

OwColour ow_blend(OwColour from, OwColour to, double share)
{
    OwColour colour = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        double start = from >> shift & 0xff;
        colour |= (OwColour)lround(start + share * ((to >> shift & 0xff) - start)) << shift;
    }
    return colour;
}

static OwColour along(const OwColour stops[STOPS], double share)
{
    double place = CLAMP(share, 0, 1) * (STOPS - 1);
    unsigned below = MIN((unsigned)place, STOPS - 2);
    return ow_blend(stops[below], stops[below + 1], place - below);
}

OwColour ow_shade(double share)
{
    return along((const OwColour[]){0xfbf8d4, 0xb4e0b8, 0x4fb5bf, 0x2470ad, 0x14265f}, share);
}

OwColour ow_graded_colour(double share)
{
    return along((const OwColour[]){0xf5c242, 0xee7f3b, 0xc43c6e, 0x6f2a96, 0x1b1650}, share);
}

OwBox ow_box_grown(OwBox box, double by)
{
    return (OwBox){box.x - by, box.y - by, box.width + 2 * by, box.height + 2 * by};
}

void ow_pen_stroke(cairo_t *pen, OwStroke stroke)
{
    static const double dashes[][4] = {{0}, {4, 2, 4, 2}, {1, 1.8, 1, 1.8}, {6, 1.8, 1, 1.8}, {9, 3, 9, 3}};
    unsigned dash = stroke.dash % G_N_ELEMENTS(dashes);
    cairo_set_dash(pen, dashes[dash], dash ? 4 : 0, 0);
    cairo_set_line_width(pen, stroke.width);
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
    set_colour(pen, stroke.colour);
    cairo_stroke(pen);
}

void ow_pen_line(cairo_t *pen, OwPoint from, OwPoint to, OwStroke stroke)
{
    cairo_move_to(pen, from.x, from.y);
    cairo_line_to(pen, to.x, to.y);
    ow_pen_stroke(pen, stroke);
}

void ow_pen_fill_path(cairo_t *pen, OwColour colour)
{
    set_colour(pen, colour);
    cairo_fill(pen);
}

void ow_pen_fill(cairo_t *pen, OwBox box, OwColour colour)
{
    cairo_rectangle(pen, box.x, box.y, box.width, box.height);
    ow_pen_fill_path(pen, colour);
}

void ow_pen_marker(cairo_t *pen, OwPoint at, OwMarker marker)
{
    /* `reach` makes the shapes look equally large; `turn` is the first corner's, from the top. */
    static const struct {
        unsigned corners;
        double reach, turn;
    } shapes[OW_MARKER_SHAPES] = {{0, 1, 0},   {3, 1.35, 0}, {4, 1.25, G_PI / 4},
                                  {4, 1.3, 0}, {6, 1.1, 0},  {3, 1.35, G_PI}};
    double reach = marker.radius * shapes[marker.shape].reach;
    cairo_new_path(pen);
    if (marker.shape == OW_CIRCLE)
        cairo_arc(pen, at.x, at.y, reach, 0, 2 * G_PI);
    for (unsigned corner = 0; corner < shapes[marker.shape].corners; corner++) {
        double angle = shapes[marker.shape].turn + 2 * G_PI * corner / shapes[marker.shape].corners;
        cairo_line_to(pen, at.x + reach * sin(angle), at.y - reach * cos(angle));
    }
    cairo_close_path(pen);
    set_colour(pen, marker.fill);
    cairo_fill_preserve(pen);
    ow_pen_stroke(pen, (OwStroke){marker.rim, 0, 0.7});
}

static double advance_of(cairo_t *pen, const char *text)
{
    cairo_text_extents_t extents;
    cairo_text_extents(pen, text, &extents);
    return extents.x_advance;
}

static double size_of(OwLettering lettering)
{
    return lettering.size > 0 ? lettering.size : OW_TEXT_SIZE;
}

static bool font_has(cairo_t *pen, const char *character, int length)
{
    cairo_glyph_t *glyphs = NULL;
    int count = 0;
    cairo_scaled_font_text_to_glyphs(cairo_get_scaled_font(pen), 0, 0, character, length, &glyphs, &count,
                                     NULL, NULL, NULL);
    bool has = count > 0 && glyphs[0].index != 0;
    cairo_glyph_free(glyphs);
    return has;
}

/* cairo draws nothing for a character that the font lacks. An SVG's viewer has fonts of its own. */
static char *drawable(cairo_t *pen, const char *text)
{
    g_autofree char *printable = ow_printable(text);
    GString *shown = g_string_new(NULL);
    for (const char *at = printable; *at && shown->len < LONGEST_TEXT; at = g_utf8_next_char(at)) {
        int length = (int)(g_utf8_next_char(at) - at);
        bool shows = cairo_get_user_data(pen, &SVG_TEXT) ? g_unichar_isprint(g_utf8_get_char(at))
                                                         : length == 1 || font_has(pen, at, length);
        g_string_append_unichar(shown, shows ? g_utf8_get_char(at) : '?');
    }
    return g_string_free(shown, false);
}

/* Sets the font, and returns the text as it will be drawn. */
static char *fitted(cairo_t *pen, const char *text, OwLettering lettering)
{
    cairo_select_font_face(pen, "Helvetica",
                           lettering.italic ? CAIRO_FONT_SLANT_ITALIC : CAIRO_FONT_SLANT_NORMAL,
                           lettering.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(pen, size_of(lettering));
    g_autofree char *whole = drawable(pen, text);
    long length = g_utf8_strlen(whole, -1);
    GString *shown = g_string_new(whole);
    while (lettering.room > 0 && length > 1 && advance_of(pen, shown->str) > lettering.room) {
        g_string_truncate(shown, g_utf8_offset_to_pointer(whole, --length) - whole);
        g_string_append(shown, "…");
    }
    return g_string_free(shown, false);
}

double ow_pen_measure(cairo_t *pen, const char *text, OwLettering lettering)
{
    g_autofree char *shown = fitted(pen, text, lettering);
    return advance_of(pen, shown);
}

void ow_pen_write_svg_text(cairo_t *pen, GString *elements)
{
    cairo_set_user_data(pen, &SVG_TEXT, elements, NULL);
}

/* At the pen's origin. It is anchored as it is aligned, since the viewer's font may be narrower. */
static void write_element(cairo_t *pen, GString *elements, const char *text, OwLettering lettering)
{
    static const char *const ANCHORS[] = {"start", "middle", "end"};
    cairo_matrix_t place;
    cairo_get_matrix(pen, &place);
    g_autofree char *element = g_markup_printf_escaped(
        " transform=\"matrix(%.4g %.4g %.4g %.4g %.2f %.2f)\" font-size=\"%.3g\" font-weight=\"%s\" "
        "font-style=\"%s\" text-anchor=\"%s\" fill=\"#%06x\">%s</text>\n",
        place.xx, place.yx, place.xy, place.yy, place.x0, place.y0, size_of(lettering),
        lettering.bold ? "bold" : "normal", lettering.italic ? "italic" : "normal",
        ANCHORS[lround(2 * lettering.align)], lettering.colour, text);
    if (lettering.halo)
        g_string_append_printf(elements, "<text stroke=\"white\" stroke-width=\"%g\"%s", HALO_WIDTH, element);
    g_string_append_printf(elements, "<text%s", element);
}

void ow_pen_text(cairo_t *pen, OwPoint at, const char *text, OwLettering lettering)
{
    cairo_save(pen);
    g_autofree char *shown = fitted(pen, text, lettering);
    lettering.colour = lettering.colour ? lettering.colour : OW_INK;
    cairo_translate(pen, at.x, at.y);
    cairo_rotate(pen, lettering.upright ? -G_PI / 2 : 0);
    cairo_translate(pen, 0, 0.36 * size_of(lettering));
    GString *elements = cairo_get_user_data(pen, &SVG_TEXT);
    if (elements) {
        write_element(pen, elements, shown, lettering);
    } else {
        double start = -lettering.align * advance_of(pen, shown);
        if (lettering.halo) {
            cairo_move_to(pen, start, 0);
            cairo_text_path(pen, shown);
            ow_pen_stroke(pen, (OwStroke){OW_PAPER, 0, HALO_WIDTH});
        }
        cairo_move_to(pen, start, 0);
        set_colour(pen, lettering.colour);
        cairo_show_text(pen, shown);
    }
    cairo_new_path(pen);
    cairo_restore(pen);
}

double ow_pen_paragraph(cairo_t *pen, OwPoint corner, const char *text, OwLettering lettering,
                        unsigned most_lines)
{
    double leading = LEADING * size_of(lettering);
    OwLettering uncut = {.size = lettering.size, .bold = lettering.bold};
    g_auto(GStrv) words = g_strsplit(text ? text : "", " ", -1);
    g_autoptr(GString) line = g_string_new(NULL);
    unsigned lines = 0;
    for (char **word = words; *word; word++) {
        g_string_append_printf(line, "%s%s", line->len ? " " : "", *word);
        g_autofree char *longer = g_strconcat(line->str, " ", word[1], NULL);
        if (word[1] && (lines + 1 == most_lines || ow_pen_measure(pen, longer, uncut) <= lettering.room))
            continue;
        ow_pen_text(pen, (OwPoint){corner.x, corner.y + (lines++ + 0.5) * leading}, line->str, lettering);
        g_string_truncate(line, 0);
    }
    return corner.y + lines * leading;
}
