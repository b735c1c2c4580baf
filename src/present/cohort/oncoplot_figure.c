#include "present/cohort/oncoplot_figure.h"

#include <gsl/gsl_statistics.h>

#include "present/axis.h"

enum {
    FULL_WIDTH = 490,
    LEAST_WIDTH = 300,
    LEAST_STRIP = 100,
    WIDEST_COLUMN = 12,
    LEAST_LABEL = 42,
    LONGEST_LABEL = 85,
    LONGEST_NAME = 90,
    GAP = 4,
    ROW = 10,
    SET_HEADING = 13,
    BURDEN_HEIGHT = 36,
    PERCENT_WIDTH = 25,
    BAR_WIDTH = 42,
    SIDE_WIDTH = PERCENT_WIDTH + GAP + BAR_WIDTH,
    /* Each block's shares get a column, whose heading stands upright unless all fit in the room for names. */
    MOST_SHARE_COLUMNS = 8,
    ROOM_FOR_NAMES = 130,
    LEAST_LOGARITHMIC_BURDEN = 100,
    WILD_TYPE_GREY = 0xe4e4e4,
};
static const double ROW_GAP = 1.2;
/* A block with a smaller share of the patients is too thin for a name or for shares of its own. */
static const double THINNEST_BLOCK = 0.01;
static const OwLettering GENE = {.size = OW_SMALL_TEXT, .italic = true, .align = 1, .room = LONGEST_LABEL};
static const OwLettering LABEL = {.size = OW_SMALL_TEXT, .align = 1, .room = LONGEST_LABEL};
static const OwLettering BLOCK_SIZE = {.size = OW_SMALL_TEXT - 1, .colour = OW_GREY, .align = 1};

/* A cell shows some of these, which follow the classes. */
enum { MULTI_HIT = OW_CLASSES, WILD_TYPE, NOT_ASSAYED, LOOKS };
static const uint64_t PARTLY_ASSAYED = 1U << WILD_TYPE | 1U << NOT_ASSAYED;

typedef struct {
    uint32_t first, end; /* the block's columns of the oncoplot */
    const char *name;
    double right; /* from the end of the bars */
    bool upright;
} ShareColumn;

/* One pass down the figure. The first only measures it, and leaves out the strips and bars. */
typedef struct {
    cairo_t *pen;
    const OwOncoplotFigure *figure;
    const OwOncoplot *oncoplot;
    GArray *bins;
    double left, width; /* of the patients */
    double y;
    bool draws;
    OwKey looks[LOOKS];
    GArray *share_columns;
} Sheet;

static const char *gene_name(const OwOncoplot *oncoplot, uint32_t row)
{
    return ow_node_name(oncoplot->group->cohort->data, OW_GENE, oncoplot->rows[row].gene);
}

static uint64_t looks_of(OwOncoplotCell cell)
{
    if (!cell.classes && cell.assay == OW_PARTLY_ASSAYED)
        return PARTLY_ASSAYED;
    if (!cell.classes)
        return 1U << (cell.assay == OW_ASSAYED ? WILD_TYPE : NOT_ASSAYED);
    uint64_t looks = 0;
    for (OwKind kind = 0; kind < OW_KINDS; kind++) {
        OwClass class = ow_oncoplot_class(cell, kind);
        if (kind == OW_MUTATION && cell.mutations > 1)
            looks |= 1U << MULTI_HIT;
        else if (class != OW_CLASSES)
            looks |= 1U << class;
    }
    return looks;
}

static void write_text(const Sheet *sheet, double x, double y, const char *text, OwLettering lettering)
{
    ow_pen_text(sheet->pen, (OwPoint){x, y}, text, lettering);
}

static char *percentage(double part, double whole)
{
    if (whole == 0)
        return g_strdup("–");
    return part > 0 && part < 0.005 * whole ? g_strdup("<1%") : g_strdup_printf("%.0f%%", 100 * part / whole);
}

static double median_burden(const OwOncoplot *oncoplot, const OwBin *bin)
{
    g_autofree double *burdens = g_new(double, bin->count);
    size_t count = 0;
    for (uint32_t column = bin->first; column < bin->first + bin->count; column++)
        if (!isnan(oncoplot->columns[column].burden))
            burdens[count++] = oncoplot->columns[column].burden;
    return count ? gsl_stats_median(burdens, 1, count) : 0;
}

static void draw_burden(const Sheet *sheet)
{
    const OwBin *bins = (const OwBin *)sheet->bins->data;
    double most = 1;
    for (unsigned i = 0; i < sheet->bins->len; i++)
        most = fmax(most, median_burden(sheet->oncoplot, &bins[i]));
    double half = ceil(ow_axis_over(0, most).high / 2);
    /* A logarithmic axis starts below 1, so that a single mutation shows. */
    OwAxis up = most < LEAST_LOGARITHMIC_BURDEN ? (OwAxis){0, 2 * half, half, NULL, false}
                                                : (OwAxis){log10(0.5), log10(most), 1, NULL, true};
    OwFrame frame = {{sheet->left - 2, sheet->y, sheet->width, BURDEN_HEIGHT}, &(OwAxis){.high = 1}, &up};
    double base = sheet->y + BURDEN_HEIGHT;
    for (unsigned i = 0; i < sheet->bins->len; i++) {
        double burden = median_burden(sheet->oncoplot, &bins[i]);
        double top = ow_frame_point(&frame, 0, fmax(up.logarithmic ? log10(burden) : burden, up.low)).y;
        cairo_rectangle(sheet->pen, sheet->left + bins[i].x, top, bins[i].width, base - top);
    }
    ow_pen_fill_path(sheet->pen, OW_GREY);
    ow_frame_draw_scale(sheet->pen, &frame, OW_LEFT, OW_SMALL_TEXT - 1, NULL);
    ow_pen_paragraph(sheet->pen, (OwPoint){sheet->left + sheet->width + GAP, base - 2.5 * ROW},
                     sheet->oncoplot->burden_is_mutations ? "Mutations per patient"
                                                          : "Alterations per patient",
                     (OwLettering){.size = OW_SMALL_TEXT, .room = BAR_WIDTH}, 2);
}

/* Returns the block's name, and moves `bin` past it. `span` gets its place across the page. */
static const char *next_block(const Sheet *sheet, unsigned *bin, OwBox *span)
{
    const OwBin *bins = (const OwBin *)sheet->bins->data;
    uint32_t block = sheet->oncoplot->columns[bins[*bin].first].block;
    span->x = sheet->left + bins[*bin].x;
    for (; *bin < sheet->bins->len && sheet->oncoplot->columns[bins[*bin].first].block == block; (*bin)++)
        span->width = sheet->left + bins[*bin].x + bins[*bin].width - span->x;
    if (span->width < THINNEST_BLOCK * sheet->width)
        return "";
    return block == OW_NONE ? "Unknown" : sheet->figure->blocks->names[block];
}

/* They stand upright if one is wider than its block. One that would touch the last is left to the legend. */
static void draw_block_names(Sheet *sheet)
{
    OwLettering lettering = {.size = OW_SMALL_TEXT, .room = LONGEST_LABEL};
    OwBox span = {0};
    double longest = 0;
    for (unsigned bin = 0; bin < sheet->bins->len;) {
        double width = ow_pen_measure(sheet->pen, next_block(sheet, &bin, &span), lettering);
        longest = fmax(longest, width);
        lettering.upright |= width > span.width + 2;
    }
    lettering.align = lettering.upright ? 0 : 0.5;
    sheet->y += lettering.upright ? longest - GAP : 0;
    double last = -INFINITY;
    for (unsigned bin = 0; bin < sheet->bins->len;) {
        const char *name = next_block(sheet, &bin, &span);
        double middle = span.x + span.width / 2;
        if (!*name || (lettering.upright && middle - last < OW_SMALL_TEXT - 1))
            continue;
        write_text(sheet, middle, sheet->y + GAP, name, lettering);
        last = middle;
    }
    sheet->y += ROW;
}

static GArray *share_columns_of(cairo_t *pen, const OwOncoplotFigure *figure)
{
    GArray *list = g_array_new(false, false, sizeof(ShareColumn));
    const OwOncoplot *oncoplot = figure->oncoplot;
    double right = 0;
    for (uint32_t first = 0, end = 1; figure->blocks && end <= oncoplot->column_count; end++) {
        uint32_t block = oncoplot->columns[first].block;
        if (block == OW_NONE || (end < oncoplot->column_count && oncoplot->columns[end].block == block))
            continue;
        const char *name = figure->blocks->names[block];
        if (end - first >= THINNEST_BLOCK * oncoplot->column_count) {
            right += fmax(PERCENT_WIDTH, ow_pen_measure(pen, name, LABEL) + 2 * GAP);
            g_array_append_vals(list, &(ShareColumn){first, end, name, right, false}, 1);
        }
        first = end;
    }
    for (unsigned i = 0; i < list->len && right > ROOM_FOR_NAMES; i++) {
        g_array_index(list, ShareColumn, i).right = (i + 1.0) * PERCENT_WIDTH;
        g_array_index(list, ShareColumn, i).upright = true;
    }
    return g_array_set_size(list, list->len > MOST_SHARE_COLUMNS ? 0 : list->len);
}

static double side_width(const GArray *share_columns)
{
    unsigned count = share_columns->len;
    return SIDE_WIDTH + (count > 0 ? g_array_index(share_columns, ShareColumn, count - 1).right : 0);
}

static void draw_share_headings(const Sheet *sheet, double room)
{
    for (unsigned i = 0; i < sheet->share_columns->len; i++) {
        const ShareColumn *block = &g_array_index(sheet->share_columns, ShareColumn, i);
        double x = sheet->left + sheet->width + SIDE_WIDTH + block->right;
        g_autofree char *size = g_strdup_printf("%u", block->end - block->first);
        write_text(sheet, x, sheet->y - GAP, size, BLOCK_SIZE);
        if (block->upright)
            write_text(sheet, x - 2 * GAP, sheet->y - ROW, block->name,
                       (OwLettering){.size = OW_SMALL_TEXT, .upright = true, .room = room - ROW});
        else
            write_text(sheet, x, sheet->y - GAP - ROW + 1, block->name, LABEL);
    }
}

static void draw_block_shares(const Sheet *sheet, const OwOncoplotRow *row)
{
    for (unsigned i = 0; i < sheet->share_columns->len; i++) {
        const ShareColumn *block = &g_array_index(sheet->share_columns, ShareColumn, i);
        uint32_t altered = 0;
        uint32_t assayed = 0;
        for (uint32_t column = block->first; column < block->end; column++) {
            altered += row->cells[column].classes != 0;
            assayed += row->cells[column].assay != OW_NOT_ASSAYED;
        }
        g_autofree char *share = percentage(altered, assayed);
        write_text(sheet, sheet->left + sheet->width + SIDE_WIDTH + block->right, sheet->y + ROW / 2.0, share,
                   LABEL);
    }
}

static void draw_set_heading(Sheet *sheet, uint32_t set)
{
    uint32_t altered = 0;
    for (uint32_t column = 0; sheet->draws && column < sheet->oncoplot->column_count; column++)
        altered += ow_oncoplot_set_is_altered(sheet->oncoplot, set, column);
    g_autofree char *share = percentage(altered, sheet->oncoplot->column_count);
    double y = sheet->y + SET_HEADING - ROW / 2.0;
    write_text(sheet, sheet->left, y, sheet->figure->set_names->pdata[set],
               (OwLettering){.size = OW_SMALL_TEXT, .bold = true, .room = sheet->width});
    write_text(sheet, sheet->left + sheet->width + PERCENT_WIDTH, y, share,
               (OwLettering){.size = OW_SMALL_TEXT, .bold = true, .align = 1});
    sheet->y += SET_HEADING;
}

static void draw_bar(const Sheet *sheet, const uint64_t *looks, double length_for_all)
{
    OwBin all = {.count = sheet->oncoplot->column_count};
    OwBox part = {sheet->left + sheet->width + PERCENT_WIDTH + GAP, sheet->y + ROW_GAP, 0, ROW - 2 * ROW_GAP};
    for (unsigned look = 0; look <= MULTI_HIT; look++) {
        part.x += part.width;
        part.width = length_for_all * ow_swatch_share(&all, looks, look);
        if (part.width > 0)
            ow_pen_fill(sheet->pen, part, sheet->looks[look].colour);
    }
}

static OwBox strip_box(const Sheet *sheet)
{
    return (OwBox){sheet->left, sheet->y + ROW_GAP / 2, sheet->width, ROW - ROW_GAP};
}

static void draw_row(const Sheet *sheet, uint32_t index, double largest_share)
{
    const OwOncoplotRow *row = &sheet->oncoplot->rows[index];
    g_autofree uint64_t *looks = g_new(uint64_t, sheet->oncoplot->column_count);
    for (uint32_t column = 0; column < sheet->oncoplot->column_count; column++)
        looks[column] = looks_of(row->cells[column]);
    ow_pen_strip(sheet->pen, strip_box(sheet), sheet->bins, looks, sheet->looks, LOOKS);
    g_autofree char *share = percentage(row->altered, row->assayed);
    write_text(sheet, sheet->left - GAP, sheet->y + ROW / 2.0, gene_name(sheet->oncoplot, index), GENE);
    write_text(sheet, sheet->left + sheet->width + PERCENT_WIDTH, sheet->y + ROW / 2.0, share, LABEL);
    draw_block_shares(sheet, row);
    if (row->altered)
        draw_bar(sheet, looks, BAR_WIDTH / (largest_share * row->assayed) * sheet->oncoplot->column_count);
}

static void draw_rows(Sheet *sheet)
{
    const OwOncoplotRow *rows = sheet->oncoplot->rows;
    double largest_share = 0;
    for (uint32_t i = 0; i < sheet->oncoplot->row_count; i++)
        largest_share = fmax(largest_share, (double)rows[i].altered / MAX(rows[i].assayed, 1));
    for (uint32_t i = 0; i < sheet->oncoplot->row_count; i++) {
        if (sheet->figure->set_names->len && (i == 0 || rows[i].set != rows[i - 1].set))
            draw_set_heading(sheet, rows[i].set);
        if (sheet->draws)
            draw_row(sheet, i, largest_share);
        sheet->y += ROW;
    }
}

static void draw_track(const Sheet *sheet, const OwTrack *track)
{
    ow_pen_strip(sheet->pen, strip_box(sheet), sheet->bins, track->swatches_of,
                 (const OwKey *)track->swatches->data, track->swatches->len);
    write_text(sheet, sheet->left - GAP, sheet->y + ROW / 2.0, track->name, LABEL);
}

static void draw_patient_names(Sheet *sheet)
{
    OwLettering lettering = {.size = fmin(OW_SMALL_TEXT - 1, sheet->width / sheet->bins->len),
                             .upright = true,
                             .align = 1,
                             .room = LONGEST_NAME};
    double longest = 0;
    for (unsigned i = 0; i < sheet->bins->len; i++) {
        const OwBin *bin = &g_array_index(sheet->bins, OwBin, i);
        const char *name =
            ow_group_patient_name(sheet->oncoplot->group, sheet->oncoplot->columns[bin->first].patient);
        write_text(sheet, sheet->left + bin->x + bin->width / 2, sheet->y + 2, name, lettering);
        longest = fmax(longest, ow_pen_measure(sheet->pen, name, lettering));
    }
    sheet->y += 2 + longest;
}

static void draw_legend(Sheet *sheet, const char *title, const GArray *keys)
{
    OwLettering lettering = LABEL;
    lettering.colour = OW_GREY;
    write_text(sheet, sheet->left - GAP, sheet->y + OW_LINE_HEIGHT / 2.0, title, lettering);
    OwBox box = {sheet->left, sheet->y, sheet->width + side_width(sheet->share_columns), 0};
    sheet->y += ow_pen_key_lines(sheet->pen, box, keys, sheet->draws);
}

static void draw_legends(Sheet *sheet)
{
    uint64_t shown = 0;
    bool partly = false;
    for (uint32_t row = 0; row < sheet->oncoplot->row_count; row++) {
        for (uint32_t column = 0; column < sheet->oncoplot->column_count; column++) {
            uint64_t looks = looks_of(sheet->oncoplot->rows[row].cells[column]);
            partly |= looks == PARTLY_ASSAYED;
            shown |= looks == PARTLY_ASSAYED ? 0 : looks;
        }
    }
    g_autoptr(GArray) keys = ow_keys_new();
    for (unsigned look = 0; look < LOOKS; look++)
        if (shown >> look & 1)
            ow_keys_add(keys, sheet->looks[look]);
    if (partly)
        ow_keys_add(keys, (OwKey){.label = "Partly assayed",
                                  .colour = WILD_TYPE_GREY,
                                  .swatch_height = OW_SWATCH_SIDE / 2.0});
    draw_legend(sheet, "Alteration", keys);
    for (unsigned i = 0; i < sheet->figure->tracks->len; i++) {
        const OwTrack *track = sheet->figure->tracks->pdata[i];
        draw_legend(sheet, track->name, track->swatches);
    }
}

static double label_width(cairo_t *pen, const OwOncoplotFigure *figure)
{
    double widest = LEAST_LABEL - GAP;
    for (uint32_t row = 0; row < figure->oncoplot->row_count; row++)
        widest = fmax(widest, ow_pen_measure(pen, gene_name(figure->oncoplot, row), GENE));
    for (unsigned i = 0; i < figure->tracks->len; i++)
        widest = fmax(widest, ow_pen_measure(pen, ((const OwTrack *)figure->tracks->pdata[i])->name, LABEL));
    return widest + GAP;
}

/* Returns the height. */
static double go_down(cairo_t *pen, const OwOncoplotFigure *figure, OwBox box, bool draws)
{
    double labels = label_width(pen, figure);
    g_autoptr(GArray) share_columns = share_columns_of(pen, figure);
    double width = box.width - labels - side_width(share_columns);
    g_autoptr(GArray) bins = ow_bins_new(figure->oncoplot, width);
    Sheet sheet = {pen,   figure, figure->oncoplot, bins, box.x + labels, width, box.y + GAP,
                   draws, {{0}},  share_columns};
    for (OwClass class = 0; class < OW_CLASSES; class ++)
        sheet.looks[class] = ow_class_swatch(class);
    sheet.looks[MULTI_HIT] = ow_swatch("Multi-hit", OW_INK);
    sheet.looks[WILD_TYPE] = ow_swatch("Wild type", WILD_TYPE_GREY);
    sheet.looks[NOT_ASSAYED] = ow_swatch("Not assayed", OW_NO_COLOUR);

    if (figure->blocks)
        draw_block_names(&sheet);
    if (draws)
        draw_burden(&sheet);
    sheet.y += BURDEN_HEIGHT + GAP;
    draw_share_headings(&sheet, sheet.y - box.y);
    draw_rows(&sheet);
    sheet.y += figure->tracks->len ? GAP : 0;
    for (unsigned i = 0; i < figure->tracks->len; i++) {
        if (draws)
            draw_track(&sheet, figure->tracks->pdata[i]);
        sheet.y += ROW;
    }
    if (figure->names_patients)
        draw_patient_names(&sheet);
    sheet.y += 2 * GAP;
    draw_legends(&sheet);
    return sheet.y - box.y;
}

static OwPoint size(cairo_t *pen, const OwPlot *plot)
{
    const OwOncoplotFigure *figure = plot->data;
    g_autoptr(GArray) share_columns = share_columns_of(pen, figure);
    double side = side_width(share_columns);
    double wanted = label_width(pen, figure) + (double)WIDEST_COLUMN * figure->oncoplot->column_count + side;
    OwBox box = {.width = ceil(CLAMP(wanted, LEAST_WIDTH + side - SIDE_WIDTH, FULL_WIDTH))};
    if (plot->size.x > 0)
        box.width = fmax(plot->size.x - 2 * OW_MARGIN, label_width(pen, figure) + LEAST_STRIP + side);
    return (OwPoint){box.width, go_down(pen, figure, box, false)};
}

static void draw(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    go_down(pen, plot->data, box, true);
}

const OwPainter ow_oncoplot_painter = {size, draw};
