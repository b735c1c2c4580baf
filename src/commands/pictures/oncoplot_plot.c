/* plot oncoplot. */
#include "analysis/cohort/gene_sets.h"
#include "base/statistics.h"
#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "commands/cohort/subnetworks_command.h"
#include "commands/pictures/plot_type.h"
#include "io/write/table_writer.h"
#include "present/cohort/oncoplot_figure.h"

enum { LEAST_LEADING = 5, MOST_SETS = 8, LARGEST_PATHWAY = 200, MOST_SUBNETWORK_GENES = 8, MOST_TRACKS = 12 };
enum { OTHER_GENES = MOST_SETS };

/* Which genes an oncoplot shows, and under which headings. */
typedef struct {
    GArray *genes;
    uint32_t *set_of; /* per gene: an index into `set_names`, OTHER_GENES, or OW_NONE if it is not shown */
    GPtrArray *set_names; /* empty if the rows are not grouped */
} Rows;

static char *subnetwork_heading(const OwSubnetwork *subnetwork, uint32_t index, uint32_t shown)
{
    GString *heading = g_string_new(NULL);
    g_string_printf(heading, "Subnetwork %u", index + 1);
    if (shown < subnetwork->size)
        g_string_append_printf(heading, " (%u of %u genes)", shown, subnetwork->size);
    if (subnetwork->name.text)
        g_string_append_printf(heading, ": %s", subnetwork->name.text);
    return g_string_free(heading, false);
}

/* Unless the user chose the genes, a subnetwork brings in its best ones: their rarity is the finding. */
static bool group_by_subnetwork(const OwCall *call, Rows *rows, GError **error)
{
    g_autoptr(OwSubnetworks) subnetworks = ow_call_subnetworks(call, error);
    if (!subnetworks)
        return false;
    if (subnetworks->significant_count == 0)
        return ow_fail(error, "no subnetwork is significant; subnetwork=N draws a candidate");
    bool chosen =
        ow_call_text(call, "genes") || ow_call_text(call, "subnetwork") || ow_call_text(call, "top");
    for (uint32_t index = 0; index < subnetworks->significant_count && rows->set_names->len < MOST_SETS;
         index++) {
        const OwSubnetwork *subnetwork = subnetworks->rows->pdata[index];
        uint32_t shown = 0;
        for (uint32_t i = 0; i < subnetwork->size; i++) {
            uint32_t gene = subnetwork->genes[i];
            if (rows->set_of[gene] == OW_NONE && (chosen || i >= MOST_SUBNETWORK_GENES))
                continue;
            if (rows->set_of[gene] == OW_NONE)
                g_array_append_val(rows->genes, gene);
            rows->set_of[gene] = rows->set_names->len;
            shown++;
        }
        if (shown > 0)
            g_ptr_array_add(rows->set_names, subnetwork_heading(subnetwork, index, shown));
    }
    return true;
}

/* OW_NONE if no set holds more of the genes than chance would put in one of so many sets. A large set, such
 * as "Disease", would explain nothing. */
static uint32_t best_pathway(const OwSparse *members, const bool *is_list, const GArray *genes)
{
    uint32_t best = OW_NONE;
    double least_log_p = -log(members->rows);
    for (uint32_t set = 0; set < members->rows; set++) {
        uint32_t size = ow_sparse_degree(members, set);
        uint32_t overlap = 0;
        for (unsigned i = 0; i < genes->len && size <= LARGEST_PATHWAY && !is_list[set]; i++)
            overlap += ow_sparse_find(members, set, g_array_index(genes, uint32_t, i)) != OW_NONE;
        double log_p = overlap < 2 ? 0 : ow_hypergeometric_log_p(overlap, genes->len, size, members->columns);
        if (log_p < least_log_p) {
            best = set;
            least_log_p = log_p;
        }
    }
    return best;
}

/* The set that fits the genes best takes its own, and so on with the rest. */
static bool group_by_pathway(const OwScene *scene, Rows *rows, GError **error)
{
    const OwSparse *members = ow_gene_sets(scene->data, error);
    if (!members)
        return false;
    g_autofree bool *is_list = ow_known_gene_lists(scene->data);
    g_autoptr(GArray) rest = g_array_copy(rows->genes);
    while (rows->set_names->len < MOST_SETS) {
        uint32_t set = best_pathway(members, is_list, rest);
        if (set == OW_NONE)
            break;
        for (unsigned i = rest->len; i-- > 0;) {
            if (ow_sparse_find(members, set, g_array_index(rest, uint32_t, i)) != OW_NONE) {
                rows->set_of[g_array_index(rest, uint32_t, i)] = rows->set_names->len;
                g_array_remove_index(rest, i);
            }
        }
        g_ptr_array_add(rows->set_names, g_strdup(ow_node_label(scene->data, OW_GENE_SET, set)));
    }
    return rows->set_names->len > 0 ||
           ow_fail(error, "no gene set holds more of these genes than chance would; leave out rows=");
}

static bool lay_out_rows(const OwCall *call, const OwGroup *group, OwOncoplotFigure *figure, GError **error)
{
    enum { PLAIN, SUBNETWORKS, PATHWAYS };
    unsigned grouping = PLAIN;
    if (!ow_call_choice(call, "rows", &grouping, error))
        return false;
    g_autoptr(GArray) genes = ow_call_genes(call, group, "top", LEAST_LEADING, error);
    if (!genes)
        return false;
    g_autofree uint32_t *set_of = g_new(uint32_t, group->cohort->gene_count);
    memset(set_of, 0xff, group->cohort->gene_count * sizeof *set_of);
    for (unsigned i = 0; i < genes->len; i++)
        set_of[g_array_index(genes, uint32_t, i)] = OTHER_GENES;
    Rows rows = {genes, set_of, figure->set_names};
    if ((grouping == SUBNETWORKS && !group_by_subnetwork(call, &rows, error)) ||
        (grouping == PATHWAYS && !group_by_pathway(call->state->scene, &rows, error)))
        return false;
    if (grouping != PLAIN) {
        g_ptr_array_set_size(figure->set_names, OTHER_GENES);
        g_ptr_array_add(figure->set_names, g_strdup("Other genes"));
    }
    figure->oncoplot =
        ow_oncoplot_new(group, (const uint32_t *)genes->data, set_of, genes->len, figure->blocks);
    return true;
}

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

static void free_figure(void *figure)
{
    OwOncoplotFigure *self = figure;
    g_ptr_array_unref(self->set_names);
    g_ptr_array_unref(self->tracks);
    g_clear_pointer(&self->oncoplot, ow_oncoplot_free);
    g_clear_pointer(&self->blocks, ow_grouping_free);
    g_free(self);
}

bool ow_plot_oncoplot(const OwCall *call, OwPlot *plot, GError **error)
{
    OwOncoplotFigure *figure = g_new0(OwOncoplotFigure, 1);
    figure->set_names = g_ptr_array_new_with_free_func(g_free);
    figure->tracks = g_ptr_array_new_with_free_func((GDestroyNotify)ow_track_free);
    *plot = (OwPlot){.painter = &ow_oncoplot_painter, .data = figure, .free_data = free_figure};
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    if (!group || !ow_call_flag(call, "names", &figure->names_patients, error))
        return false;
    const char *by = ow_call_text(call, "by");
    figure->blocks = by ? ow_grouping_by(group->cohort->data, by, error) : NULL;
    if ((by && !figure->blocks) || !lay_out_rows(call, group, figure, error))
        return false;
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
    if (call->output && ow_table_format_of(call->output, &(OwTableFormat){0}, NULL))
        plot->table = table_of(figure);
    return true;
}
