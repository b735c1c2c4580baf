#include "present/plot.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#include "io/write/output.h"
#include "present/pen.h"

enum { TITLE_SIZE = 10, HEADING_GAP = 7, MOST_PIXELS_ACROSS = 6000 };
static const double PIXELS_PER_POINT = 300.0 / 72;
/* Below this share of its usual size, a frame has no room for its labels. */
static const double LEAST_STRETCH = 0.5;

typedef cairo_surface_t Surface;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Surface, cairo_surface_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, cairo_destroy)

void ow_plot_clear(OwPlot *plot)
{
    if (plot->data)
        plot->free_data(plot->data);
    g_clear_pointer(&plot->table, ow_unref);
    g_free(plot->title);
    g_free(plot->subtitle);
    g_free(plot->x_title);
    g_free(plot->y_title);
    g_free(plot->value_title);
}

OwPoint ow_stretching_size(const OwPlot *plot, double width, double height)
{
    return (OwPoint){width * (plot->size.x > 0 ? LEAST_STRETCH : 1),
                     height * (plot->size.y > 0 ? LEAST_STRETCH : 1)};
}

double ow_number_under(const OwTable *table, size_t row, const char *column)
{
    int index = ow_table_find_column(table, column);
    return index < 0 ? NAN : ow_table_number(table, row, index);
}

const char *ow_text_under(const OwTable *table, size_t row, const char *column)
{
    int index = ow_table_find_column(table, column);
    return index < 0 ? "" : ow_table_text(table, row, index, NULL);
}

char *ow_short_number(double number)
{
    if (isinf(number))
        return g_strdup("∞");
    if (number < 0.1)
        return g_strdup_printf("%.2g", number);
    return g_strdup_printf("%.*f", (number < 100) + (number < 10), number);
}

char *ow_ratio_text(double ratio, double low, double high)
{
    g_autofree char *middle = ow_short_number(ratio);
    g_autofree char *from = ow_short_number(low);
    g_autofree char *to = ow_short_number(high);
    return g_strdup_printf("%s (%s–%s)", middle, from, to);
}

const char *ow_layer_noun(const OwDataset *data, unsigned layer)
{
    if (layer == OW_MIRNA || layer == OW_LNCRNA)
        return layer == OW_MIRNA ? "miRNA" : "lncRNA";
    return ow_layer(data, layer)->name;
}

bool ow_picture_format_of(const char *path, OwPictureFormat *format, GError **error)
{
    static const char *const endings[] = {[OW_SVG] = ".svg", [OW_PNG] = ".png", [OW_PDF] = ".pdf"};
    for (*format = 0; *format < G_N_ELEMENTS(endings); (*format)++)
        if (ow_path_ends_in(path, endings[*format]))
            return true;
    return ow_fail(error, "%s: a picture's name ends in .svg, .png or .pdf", path);
}

/* Without hinting, text is equally wide in every format. */
static cairo_t *pen_for(Surface *surface)
{
    cairo_t *pen = cairo_create(surface);
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(pen, options);
    cairo_font_options_destroy(options);
    return pen;
}

/* Returns where the plot itself starts. */
static double draw_heading(cairo_t *pen, const OwPlot *plot, double width)
{
    OwLettering title = {.size = TITLE_SIZE, .bold = true, .room = width};
    OwLettering subtitle = {.colour = OW_GREY, .room = width};
    double y = ow_pen_paragraph(pen, (OwPoint){OW_MARGIN, OW_MARGIN}, plot->title, title, G_MAXUINT);
    y = ow_pen_paragraph(pen, (OwPoint){OW_MARGIN, y}, plot->subtitle, subtitle, G_MAXUINT);
    return y > OW_MARGIN ? y + HEADING_GAP : y;
}

/* The page as it is laid out, which `zoom` takes to the size that was asked for. A plot that stretches keeps
 * the size of its text unless it does not fit; any other is scaled as a whole. */
static OwPoint lay_out(const OwPlot *plot, double *zoom)
{
    g_autoptr(Surface) scrap = cairo_recording_surface_create(CAIRO_CONTENT_COLOR, NULL);
    g_autoptr(cairo_t) pen = pen_for(scrap);
    OwPoint inside = plot->painter->size(pen, plot);
    OwPoint page = {ceil(inside.x) + 2 * OW_MARGIN,
                    ceil(draw_heading(pen, plot, ceil(inside.x)) + inside.y + OW_MARGIN)};
    *zoom = 1;
    if (plot->size.x == 0)
        return page;
    OwPlot usual = *plot;
    usual.size = (OwPoint){0};
    bool stretches = plot->painter->size(pen, &usual).x != inside.x;
    *zoom = fmin(stretches ? 1 : INFINITY, plot->size.x / page.x);
    if (plot->size.y > 0)
        *zoom = fmin(*zoom, plot->size.y / page.y);
    page.x = plot->size.x / *zoom;
    page.y = plot->size.y > 0 ? plot->size.y / *zoom
                              : draw_heading(pen, plot, page.x - 2 * OW_MARGIN) + inside.y + OW_MARGIN;
    return page;
}

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned length)
{
    g_string_append_len(bytes, (const char *)data, length);
    return CAIRO_STATUS_SUCCESS;
}

static Surface *surface_for(OwPictureFormat format, OwPoint page, GString *bytes)
{
    if (format == OW_SVG) {
        Surface *surface = cairo_svg_surface_create_for_stream(append_bytes, bytes, page.x, page.y);
        cairo_svg_surface_set_document_unit(surface, CAIRO_SVG_UNIT_PT);
        return surface;
    }
    if (format == OW_PDF)
        return cairo_pdf_surface_create_for_stream(append_bytes, bytes, page.x, page.y);
    double scale = MIN(PIXELS_PER_POINT, MOST_PIXELS_ACROSS / MAX(page.x, page.y));
    Surface *surface =
        cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)(scale * page.x), (int)(scale * page.y));
    cairo_surface_set_device_scale(surface, scale, scale);
    return surface;
}

static cairo_status_t paint(Surface *surface, const OwPlot *plot, OwPoint page, double zoom,
                            GString *svg_text)
{
    g_autoptr(cairo_t) pen = pen_for(surface);
    cairo_scale(pen, zoom, zoom);
    ow_pen_write_svg_text(pen, svg_text);
    ow_pen_fill(pen, (OwBox){0, 0, page.x, page.y}, OW_PAPER);
    double width = page.x - 2 * OW_MARGIN;
    double top = draw_heading(pen, plot, width);
    plot->painter->draw(pen, plot, (OwBox){OW_MARGIN, top, width, page.y - top - OW_MARGIN});
    return cairo_status(pen);
}

/* Adds the text. cairo numbers an SVG by the surfaces that the process has made, so that number goes. */
static void finish_svg(GString *svg, const GString *text)
{
    static const char MARK[] = "<g id=\"surface";
    const char *found = strstr(svg->str, MARK);
    if (found)
        g_string_erase(svg, found + strlen(MARK) - svg->str,
                       (gssize)strspn(found + strlen(MARK), "0123456789"));
    g_string_truncate(svg, g_strrstr(svg->str, "</svg>") - svg->str);
    g_string_append_printf(
        svg, "<g font-family=\"Helvetica,Arial,sans-serif\" stroke-linejoin=\"round\">\n%s</g>\n</svg>\n",
        text->str);
}

GBytes *ow_plot_render(const OwPlot *plot, OwPictureFormat format, OwPoint *size, GError **error)
{
    double zoom = 1;
    OwPoint page = lay_out(plot, &zoom);
    *size = (OwPoint){page.x * zoom, page.y * zoom};
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(GString) svg_text = format == OW_SVG ? g_string_new(NULL) : NULL;
    g_autoptr(Surface) surface = surface_for(format, *size, bytes);
    cairo_status_t status = paint(surface, plot, page, zoom, svg_text);
    if (!status && format == OW_PNG)
        status = cairo_surface_write_to_png_stream(surface, append_bytes, bytes);
    cairo_surface_finish(surface);
    status = status ? status : cairo_surface_status(surface);
    if (status)
        return ow_fail_null(error, "the picture could not be drawn: %s", cairo_status_to_string(status));
    if (svg_text)
        finish_svg(bytes, svg_text);
    return g_string_free_to_bytes(g_steal_pointer(&bytes));
}

static bool write_bytes(FILE *stream, void *bytes, GError **error G_GNUC_UNUSED)
{
    (void)fwrite(g_bytes_get_data(bytes, NULL), 1, g_bytes_get_size(bytes), stream);
    return true;
}

bool ow_save_plot(const char *path, const OwPlot *plot, GError **error)
{
    OwPictureFormat format = OW_SVG;
    if (!ow_picture_format_of(path, &format, error))
        return false;
    g_autoptr(GBytes) bytes = ow_plot_render(plot, format, &(OwPoint){0}, error);
    return bytes && ow_write_file(path, write_bytes, bytes, error);
}
