#include "present/cohort/lollipop.h"

#include "analysis/cohort/gene_variants.h"
#include "present/axis.h"
#include "present/cohort/swatches.h"

enum {
    WIDTH = 400,
    LEFT = 34,
    RIGHT = 14,
    HEADROOM = 16,
    STEMS = 90, /* the height of the axis of patients */
    STEM_FOOT = 5,
    PROTEIN = 9,
    UNDER_PROTEIN = 28,
    LABEL_HEIGHT = 8,
    MOST_LABELS = 10,
    LONGEST_LABEL = 60,
    TRAILING_PIECES = 5,
    PROTEIN_GREY = 0xcfcfcf,
    STEM_GREY = 0xa8a8a8,
};
static const double HEAD = 2.6;
static const OwStroke RULE = {OW_INK, 0, 0.6};
static const OwLettering SMALL = {.size = OW_SMALL_TEXT, .align = 0.5, .room = LONGEST_LABEL};

/* A head has the colour of the class that most patients have there. */
static OwClass class_at(const OwResidue *residue)
{
    uint32_t patients[OW_CLASSES] = {0};
    OwClass commonest = residue->changes[0].class;
    for (uint32_t i = 0; i < residue->change_count; i++) {
        OwClass class = residue->changes[i].class;
        patients[class] += residue->changes[i].patients;
        if (patients[class] > patients[commonest])
            commonest = class;
    }
    return commonest;
}

static double legend(cairo_t *pen, const OwGeneVariants *variants, OwBox box, bool draws)
{
    bool shown[OW_CLASSES] = {0};
    for (unsigned i = 0; i < variants->residues->len; i++)
        shown[class_at(&g_array_index(variants->residues, OwResidue, i))] = true;
    OwSwatch swatches[OW_CLASSES];
    unsigned count = 0;
    for (OwClass class = 0; class < OW_CLASSES; class ++)
        if (shown[class])
            swatches[count++] = ow_class_swatch(class);
    return ow_pen_swatches(pen, box, swatches, count, draws);
}

static void draw_number(cairo_t *pen, OwPoint at, double number, double align)
{
    g_autofree char *text = g_strdup_printf("%.0f", number);
    ow_pen_text(pen, at, text, (OwLettering){.size = OW_SMALL_TEXT, .align = align});
}

static void draw_axes(cairo_t *pen, const OwFrame *frame, const OwGeneVariants *variants)
{
    OwBox box = frame->box;
    double x = box.x - 2 * HEAD;
    ow_pen_line(pen, (OwPoint){x, box.y}, (OwPoint){x, box.y + box.height}, RULE);
    for (unsigned tick = 0; tick * frame->y->step <= frame->y->high; tick++) {
        double y = ow_frame_point(frame, 0, tick * frame->y->step).y;
        ow_pen_line(pen, (OwPoint){x - 2, y}, (OwPoint){x, y}, RULE);
        draw_number(pen, (OwPoint){x - 4, y}, tick * frame->y->step, 1);
    }
    ow_pen_text(pen, (OwPoint){box.x - LEFT + 4, box.y + box.height / 2}, "Patients",
                (OwLettering){.size = OW_SMALL_TEXT, .align = 0.5, .upright = true});

    double top = box.y + box.height + STEM_FOOT;
    double length = variants->length;
    double end = ow_frame_point(frame, length, 0).x;
    ow_pen_fill(pen, (OwBox){box.x, top, end - box.x, PROTEIN}, PROTEIN_GREY);
    /* A protein of unknown length trails off. */
    for (unsigned piece = 0; piece < TRAILING_PIECES && !variants->length_known; piece++) {
        double pitch = (box.x + box.width - end) / TRAILING_PIECES;
        double width = pitch * (TRAILING_PIECES - piece) / (TRAILING_PIECES + 1);
        ow_pen_fill(pen, (OwBox){end + (piece + 1) * pitch - width, top, width, PROTEIN}, PROTEIN_GREY);
    }
    for (unsigned tick = 0; tick * frame->x->step < length + frame->x->step; tick++) {
        double residue = CLAMP(tick * frame->x->step, 1, length);
        if (residue < length && residue > 0.93 * length)
            continue;
        double at = ow_frame_point(frame, residue, 0).x;
        ow_pen_line(pen, (OwPoint){at, top + PROTEIN}, (OwPoint){at, top + PROTEIN + 2}, RULE);
        draw_number(pen, (OwPoint){at, top + PROTEIN + 8}, residue, 0.5);
    }
    ow_pen_text(pen, (OwPoint){box.x + box.width / 2, top + PROTEIN + 19}, "Residue", SMALL);
}

static bool overlap(OwBox a, OwBox b)
{
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/* Above the head, or else beside it, where it covers no other head, stem or label. `taken` holds those. */
static void draw_label(cairo_t *pen, const OwResidue *residue, OwPoint head, OwBox room, GArray *taken)
{
    g_autofree char *label = ow_residue_label(residue);
    double width = ow_pen_measure(pen, label, SMALL);
    double above = head.y - HEAD - 1 - LABEL_HEIGHT;
    double beside = head.y - LABEL_HEIGHT / 2.0;
    const OwPoint corners[] = {{head.x - width / 2, above},
                               {head.x - HEAD, above},
                               {head.x + HEAD - width, above},
                               {head.x + HEAD + 2, beside},
                               {head.x - HEAD - 2 - width, beside}};
    for (size_t i = 0; i < G_N_ELEMENTS(corners); i++) {
        OwBox box = {corners[i].x, corners[i].y, width, LABEL_HEIGHT};
        bool fits = box.x >= room.x - HEAD && box.x + width <= room.x + room.width + RIGHT;
        for (unsigned other = 0; fits && other < taken->len; other++)
            fits = !overlap((OwBox){box.x - 1, box.y, width + 2, LABEL_HEIGHT},
                            g_array_index(taken, OwBox, other));
        if (fits) {
            ow_pen_text(pen, (OwPoint){box.x + width / 2, box.y + LABEL_HEIGHT / 2.0}, label, SMALL);
            g_array_append_val(taken, box);
            return;
        }
    }
}

static int most_patients_first(const void *a, const void *b)
{
    uint32_t first = ((const OwResidue *)a)->patients;
    uint32_t second = ((const OwResidue *)b)->patients;
    return (first < second) - (first > second);
}

static void draw(cairo_t *pen, const OwPlot *plot, OwBox box)
{
    const OwGeneVariants *variants = plot->data;
    g_autoptr(GArray) sorted = g_array_copy(variants->residues);
    g_array_sort(sorted, most_patients_first);
    const OwResidue *residues = (const OwResidue *)sorted->data;
    OwAxis x = {.high = variants->length * (variants->length_known ? 1 : 1.07),
                .step = fmax(1, ow_axis_over(0, variants->length).step)};
    OwAxis y = ow_axis_over(0, MAX(residues[0].patients, 4));
    OwFrame frame = {{box.x + LEFT, box.y + HEADROOM, box.width - LEFT - RIGHT, STEMS}, &x, &y};
    double foot = frame.box.y + STEMS + STEM_FOOT;
    draw_axes(pen, &frame, variants);

    g_autoptr(GArray) taken = g_array_new(false, false, sizeof(OwBox));
    for (unsigned i = 0; i < sorted->len; i++) {
        OwPoint head = ow_frame_point(&frame, residues[i].residue, residues[i].patients);
        ow_pen_line(pen, head, (OwPoint){head.x, foot}, (OwStroke){STEM_GREY, 0, 0.5});
        g_array_append_vals(taken, &(OwBox){head.x - HEAD, head.y - HEAD, 2 * HEAD, foot - head.y + HEAD}, 1);
    }
    for (unsigned i = sorted->len; i-- > 0;)
        ow_pen_marker(pen, ow_frame_point(&frame, residues[i].residue, residues[i].patients),
                      (OwMarker){OW_CIRCLE, HEAD, ow_class_swatch(class_at(&residues[i])).colour, OW_PAPER});
    for (unsigned i = 0; i < MIN(sorted->len, MOST_LABELS); i++)
        if (residues[i].patients > 1 || sorted->len <= MOST_LABELS)
            draw_label(pen, &residues[i], ow_frame_point(&frame, residues[i].residue, residues[i].patients),
                       frame.box, taken);
    legend(pen, variants, (OwBox){frame.box.x, foot + PROTEIN + UNDER_PROTEIN, frame.box.width, 0}, true);
}

static OwPoint size(cairo_t *pen, const OwPlot *plot)
{
    double keys = legend(pen, plot->data, (OwBox){.width = WIDTH - LEFT - RIGHT}, false);
    return (OwPoint){WIDTH, HEADROOM + STEMS + STEM_FOOT + PROTEIN + UNDER_PROTEIN + keys};
}

const OwPainter ow_lollipop_painter = {size, draw};
