/* plot oncoplot. */
#include "base/text.h"
#include "commands/cohort/subnetworks_command.h"
#include "commands/pictures/oncoplot_rows.h"
#include "commands/pictures/plot_type.h"
#include "io/write/table_writer.h"
#include "present/cohort/oncoplot_figure.h"
#include "present/cohort/patient_strips.h"

enum { MOST_TRACKS = 12 };

static bool add_track(OwOncoplotFigure *figure, const char *column, GError **error)
{
    unsigned colours = 0;
    for (unsigned i = 0; i < figure->tracks->len; i++) {
        const OwTrack *earlier = figure->tracks->pdata[i];
        if (g_ascii_strcasecmp(earlier->name, column) == 0)
            return true;
        colours += earlier->colours;
    }
    if (figure->tracks->len == MOST_TRACKS)
        return ow_fail(error, "an oncoplot has at most %d tracks", MOST_TRACKS);
    OwTrack *track = ow_track_new(figure->oncoplot, column, colours, error);
    if (track)
        g_ptr_array_add(figure->tracks, track);
    return track != NULL;
}

static bool add_tracks(const OwCall *call, OwOncoplotFigure *figure, GError **error)
{
    const char *by = ow_call_text(call, "by");
    const char *list = ow_call_text(call, "tracks");
    if (list && g_str_equal(list, "none"))
        return true;
    if (by && ow_cohort_column(figure->oncoplot->group->cohort, by, NULL) && !add_track(figure, by, error))
        return false;
    if (!list) {
        g_autoptr(OwTrack) sites = ow_track_new(figure->oncoplot, "site", 0, NULL);
        return !sites || sites->colours < 2 || add_track(figure, "site", error);
    }
    g_auto(GStrv) columns = g_strsplit(list, ",", -1);
    for (char **column = columns; *column; column++)
        if (!add_track(figure, g_strstrip(*column), error))
            return false;
    return true;
}

static void add_cell(OwTable *table, OwOncoplotCell cell)
{
    static const char *const unaltered[] = {
        [OW_NOT_ASSAYED] = "not assayed", [OW_PARTLY_ASSAYED] = "partly assayed", [OW_ASSAYED] = "wild type"};
    if (!cell.classes) {
        ow_table_add_text(table, unaltered[cell.assay]);
        return;
    }
    g_autoptr(GString) classes = g_string_new(NULL);
    for (OwClass class = 0; class < OW_CLASSES; class ++)
        if (cell.classes & 1U << class)
            g_string_append_printf(classes, "%s%s", classes->len ? ", " : "", ow_class_name(class));
    ow_table_add_text(table, classes->str);
}

/* `patient burden TRACK... GENE...`, in the figure's order. */
static OwTable *table_of(const OwOncoplotFigure *figure)
{
    const OwOncoplot *oncoplot = figure->oncoplot;
    OwTable *table = OW_TABLE({"patient", OW_TEXT}, {"burden", OW_INTEGER});
    for (unsigned i = 0; i < figure->tracks->len; i++)
        ow_table_add_column(table, ((const OwTrack *)figure->tracks->pdata[i])->name, OW_TEXT);
    for (uint32_t row = 0; row < oncoplot->row_count; row++)
        ow_table_add_column(
            table, ow_node_name(oncoplot->group->cohort->data, OW_GENE, oncoplot->rows[row].gene), OW_TEXT);
    for (uint32_t column = 0; column < oncoplot->column_count; column++) {
        ow_table_add_text(table, ow_group_patient_name(oncoplot->group, oncoplot->columns[column].patient));
        ow_table_add_number(table, oncoplot->columns[column].burden);
        for (unsigned i = 0; i < figure->tracks->len; i++)
            ow_table_add_text(table, ((const OwTrack *)figure->tracks->pdata[i])->values[column]);
        for (uint32_t row = 0; row < oncoplot->row_count; row++)
            add_cell(table, oncoplot->rows[row].cells[column]);
    }
    return table;
}

static char *caption_of(const OwOncoplot *oncoplot, const OwGroup *group)
{
    uint32_t count = oncoplot->column_count;
    GString *caption = g_string_new(NULL);
    g_string_printf(caption, "Altered in %u of %u patient%s (%.0f%%).", oncoplot->altered, count,
                    ow_plural(count), 100.0 * oncoplot->altered / count);
    if (count < group->patient_count)
        g_string_append_printf(caption, " Left out: %u with no assay.", group->patient_count - count);
    bool all_assayed = true;
    for (uint32_t row = 0; row < oncoplot->row_count; row++)
        all_assayed &= oncoplot->rows[row].assayed == count;
    if (!all_assayed)
        g_string_append(caption, " A gene's share is of those in whom it was assayed.");
    if (ow_bin_size(oncoplot) > 1)
        g_string_append_printf(caption,
                               " A column holds %u patients, and shows their shares and their median burden.",
                               ow_bin_size(oncoplot));
    return g_string_free(caption, false);
}

static char *title_of(const OwCall *call, const OwGroup *group)
{
    const char *subnetwork = ow_call_text(call, "subnetwork");
    g_autofree char *subject = subnetwork
                                   ? g_strconcat("Subnetwork ", subnetwork, NULL)
                                   : g_strdup(ow_call_text(call, "genes") ? "Alterations" : "Leading genes");
    g_autofree char *title = ow_group_title(subject, group);
    const char *by = ow_call_text(call, "by");
    return g_strconcat(title, by ? ", by " : NULL, by, NULL);
}

static bool fill_oncoplot(const OwCall *call, OwPlot *plot, GError **error)
{
    OwOncoplotFigure *figure = ow_oncoplot_figure_new();
    *plot = (OwPlot){.painter = &ow_oncoplot_painter, .data = figure, .free_data = ow_oncoplot_figure_free};
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    g_auto(OwOncoplotRows) rows = {0};
    if (!group || !ow_call_flag(call, "names", &figure->names_patients, error) ||
        !ow_call_oncoplot_rows(call, group, &rows, error))
        return false;
    const char *by = ow_call_text(call, "by");
    figure->blocks = by ? ow_grouping_by(group->cohort->data, by, error) : NULL;
    if (by && !figure->blocks)
        return false;
    figure->oncoplot = ow_oncoplot_new(group, (const uint32_t *)rows.genes->data,
                                       (const uint32_t *)rows.sets->data, rows.genes->len, figure->blocks);
    g_ptr_array_extend_and_steal(figure->set_names, g_steal_pointer(&rows.set_names));
    if (figure->oncoplot->column_count == 0)
        return ow_fail(error, "no tumor of %s was assayed, so there is nothing to draw",
                       ow_group_label(group));
    if (figure->names_patients && figure->oncoplot->column_count > OW_MOST_NAMED_PATIENTS)
        return ow_fail(
            error, "names=yes has room for %d patients, not %u; plot oncoplot > FILE.tsv lists them in order",
            OW_MOST_NAMED_PATIENTS, figure->oncoplot->column_count);
    if (!add_tracks(call, figure, error))
        return false;
    plot->title = title_of(call, group);
    plot->subtitle = caption_of(figure->oncoplot, group);
    /* It has a cell for each patient and gene, which a picture has no use for. */
    OwTableFormat format = OW_TSV;
    if (call->output && ow_table_format_of(call->output, &format, NULL))
        plot->table = table_of(figure);
    return true;
}

static const OwOption options[] = {
    OW_GROUP_OPTIONS,
    {"top", "N", "how many leading genes (default: the drivers, 5 to 25 of them)", OW_PLAIN},
    {"genes", "GENE,...", "these genes instead", OW_A_GENE},
    OW_SUBNETWORK_OPTION,
    {"rows", "genes|subnetworks|pathways", "group the rows", OW_A_CHOICE},
    {"tracks", "COLUMN,...|none", "clinical columns to draw below (default: the site, if there are several)",
     OW_A_COLUMN},
    {"by", "COLUMN|GENE", "group the patients", OW_A_COLUMN},
    {"names", "yes|no", "name the patients (default: no)", OW_A_CHOICE},
    {0},
};

const OwPlotType ow_oncoplot_plot = {.name = "oncoplot", .fill = fill_oncoplot, .options = options};
