/* One gene's mutations along its protein. */
#include "analysis/cohort/gene_variants.h"
#include "present/axis.h"
#include "present/cohort/swatches.h"
#include "present/network/labels.h"

enum {
    WIDTH = 400,
    LEFT = 40,
    RIGHT = 14,
    HEADROOM = 16,
    STEMS = 90, /* the height of the axis of patients */
    STEM_FOOT = 5,
    PROTEIN = 10,
    UNDER_PROTEIN = 28,
    MOST_LABELS = 10,
    LONGEST_LABEL = 60,
    TRAILING_PIECES = 5,
    PROTEIN_GREY = 0xcfcfcf,
    STEM_GREY = 0xa8a8a8,
};
static const double HEAD = 2.6;
static const OwLettering SMALL = {.size = OW_SMALL_TEXT, .align = 0.5};
static const OwLettering LABEL = {.size = OW_SMALL_TEXT, .halo = true, .room = LONGEST_LABEL};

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

/* Domains of one name share a colour. */
static OwKey domain_swatch(const OwGeneVariants *variants, uint32_t name)
{
    return ow_swatch(ow_names_text(variants->domain_names, name),
                     ow_blend(ow_category_colour(name), OW_PAPER, 0.45));
}

static void draw_domains(cairo_t *pen, const OwFrame *frame, const OwGeneVariants *variants, double top)
{
    for (unsigned i = 0; i < variants->domains->len; i++) {
        const OwDomain *domain = &g_array_index(variants->domains, OwDomain, i);
        OwKey swatch = domain_swatch(variants, domain->name);
        double left = ow_frame_point(frame, domain->start - 1, 0).x;
        double width = ow_frame_point(frame, domain->end, 0).x - left;
        ow_pen_fill(pen, (OwBox){left, top - 1, width, PROTEIN + 2}, swatch.colour);
        if (ow_pen_measure(pen, swatch.label, SMALL) + 2 < width)
            ow_pen_text(pen, (OwPoint){left + width / 2, top + PROTEIN / 2.0}, swatch.label, SMALL);
    }
}

/* The classes, and under them the domains. Returns the height. */
static double legend(cairo_t *pen, const OwGeneVariants *variants, OwBox box, bool draws)
{
    bool shown[OW_CLASSES] = {0};
    for (unsigned i = 0; i < variants->residues->len; i++)
        shown[class_at(&g_array_index(variants->residues, OwResidue, i))] = true;
    g_autoptr(GArray) classes = ow_keys_new();
    for (OwClass class = 0; class < OW_CLASSES; class ++)
        if (shown[class])
            ow_keys_add(classes, ow_class_swatch(class));
    g_autoptr(GArray) domains = ow_keys_new();
    for (uint32_t name = 0; name < ow_names_count(variants->domain_names); name++)
        ow_keys_add(domains, domain_swatch(variants, name));
    double height = ow_pen_key_lines(pen, box, classes, draws);
    box.y += height;
    return height + ow_pen_key_lines(pen, box, domains, draws);
}

static void draw_axes(cairo_t *pen, const OwFrame *frame, const OwGeneVariants *variants)
{
    OwBox box = frame->box;
    OwFrame beside = {{box.x - 2 * HEAD, box.y, box.width, box.height}, frame->x, frame->y};
    ow_frame_draw_scale(pen, &beside, OW_LEFT, OW_SMALL_TEXT, "Patients");
    double top = box.y + box.height + STEM_FOOT;
    double length = variants->length;
    double end = ow_frame_point(frame, length, 0).x;
    ow_pen_fill(pen, (OwBox){box.x, top, end - box.x, PROTEIN}, PROTEIN_GREY);
    draw_domains(pen, frame, variants, top);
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
        ow_pen_line(pen, (OwPoint){at, top + PROTEIN}, (OwPoint){at, top + PROTEIN + 2}, OW_RULE);
        g_autofree char *number = g_strdup_printf("%.0f", residue);
        ow_pen_text(pen, (OwPoint){at, top + PROTEIN + 8}, number, SMALL);
    }
    ow_pen_text(pen, (OwPoint){box.x + box.width / 2, top + PROTEIN + 19}, "Residue", SMALL);
}

/* The commonest come first. Once one has no room, those after it stay unnamed too, or they would seem to
 * matter more. `heads` is followed by as many feet. */
static void draw_labels(cairo_t *pen, const OwResidue *residues, OwLabelled *heads, uint32_t count,
                        OwBox room)
{
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t i = 0; i < MIN(count, MOST_LABELS) && (residues[i].patients > 1 || count <= MOST_LABELS);
         i++) {
        g_ptr_array_add(labels, ow_residue_label(&residues[i]));
        heads[i].size = (OwPoint){ow_pen_measure(pen, labels->pdata[i], LABEL), LABEL.size};
    }
    g_auto(OwGraph) graph = ow_graph_empty(2 * count, false);
    for (uint32_t i = 0; i < count; i++)
        ow_graph_add_edge(&graph, i, count + i, 1);
    ow_place_labels(heads, &graph, room);
    for (unsigned i = 0; i < labels->len && heads[i].placed; i++)
        ow_draw_label(pen, &heads[i], labels->pdata[i], LABEL);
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
    OwBox keys = {.x = box.x + LEFT, .width = box.width - LEFT - RIGHT};
    keys.y = box.y + box.height - legend(pen, variants, keys, false);
    double foot = keys.y - UNDER_PROTEIN - PROTEIN;
    OwFrame frame = {{keys.x, box.y + HEADROOM, keys.width, foot - STEM_FOOT - HEADROOM - box.y}, &x, &y};

    g_autofree OwLabelled *heads = g_new0(OwLabelled, 2 * (size_t)sorted->len);
    for (unsigned i = 0; i < sorted->len; i++) {
        heads[i] = (OwLabelled){.at = ow_frame_point(&frame, residues[i].residue, residues[i].patients),
                                .radius = HEAD};
        heads[sorted->len + i].at = (OwPoint){heads[i].at.x, foot};
        ow_pen_line(pen, heads[i].at, heads[sorted->len + i].at, (OwStroke){STEM_GREY, 0, 0.5});
    }
    draw_axes(pen, &frame, variants);
    for (unsigned i = sorted->len; i-- > 0;)
        ow_pen_marker(pen, heads[i].at,
                      (OwMarker){OW_CIRCLE, HEAD, ow_class_swatch(class_at(&residues[i])).colour, OW_PAPER});
    draw_labels(pen, residues, heads, sorted->len,
                (OwBox){keys.x - HEAD, box.y, box.width - LEFT, foot - STEM_FOOT - box.y});
    legend(pen, variants, keys, true);
}

static OwPoint size(cairo_t *pen, const OwPlot *plot)
{
    OwPoint inside = ow_stretching_size(plot, WIDTH, STEMS);
    double keys =
        legend(pen, plot->data, (OwBox){.width = fmax(inside.x, plot->size.x - 2 * OW_MARGIN) - LEFT - RIGHT},
               false);
    return (OwPoint){inside.x, HEADROOM + inside.y + STEM_FOOT + PROTEIN + UNDER_PROTEIN + keys};
}

const OwPainter ow_lollipop_painter = {size, draw};
