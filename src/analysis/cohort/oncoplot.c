#include "analysis/cohort/oncoplot.h"

#include <gsl/gsl_statistics_uint.h>
#include <math.h>

#include "analysis/cohort/confounders.h"

G_STATIC_ASSERT(OW_CLASSES <= 16);

OwClass ow_oncoplot_class(OwOncoplotCell cell, OwKind kind)
{
    for (OwClass class = OW_CLASSES; cell.classes && class -- > 0;)
        if (cell.classes & 1U << class && ow_class_kind(class) == kind)
            return class;
    return OW_CLASSES;
}

OwClass ow_oncoplot_main_class(OwOncoplotCell cell)
{
    OwClass class = OW_CLASSES;
    for (OwKind kind = 0; kind < OW_KINDS && class == OW_CLASSES; kind++)
        class = ow_oncoplot_class(cell, kind);
    return class;
}

bool ow_oncoplot_set_is_altered(const OwOncoplot *oncoplot, uint32_t set, uint32_t column)
{
    for (uint32_t row = 0; row < oncoplot->row_count; row++)
        if ((set == OW_NONE || oncoplot->rows[row].set == set) && oncoplot->rows[row].cells[column].classes)
            return true;
    return false;
}

static OwOncoplotCell cell_of(const OwCohort *cohort, const GArray *alterations)
{
    OwOncoplotCell cell = {0};
    for (unsigned i = 0; i < alterations->len; i++) {
        const OwVariant *variant = ow_variant_of(cohort, &g_array_index(alterations, OwAlteration, i));
        if (!variant->counts)
            continue;
        cell.classes |= 1U << variant->class;
        cell.mutations += ow_class_kind(variant->class) == OW_MUTATION && cell.mutations < UINT8_MAX;
    }
    return cell;
}

/* Its cells are in the order of the patients until the columns are sorted. */
static OwOncoplotRow row_of(const OwGroup *group, uint32_t gene, uint32_t set)
{
    OwOncoplotRow row = {.gene = gene, .set = set, .cells = g_new(OwOncoplotCell, group->patient_count + 1)};
    g_autoptr(GArray) alterations = g_array_new(false, false, sizeof(OwAlteration));
    uint32_t by_kind[OW_KINDS] = {0};
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        ow_group_alterations(group, patient, gene, alterations);
        row.cells[patient] = cell_of(group->cohort, alterations);
        for (OwKind kind = 0; kind < OW_KINDS; kind++)
            by_kind[kind] += ow_oncoplot_class(row.cells[patient], kind) != OW_CLASSES;
    }
    OwKind commonest = (OwKind)gsl_stats_uint_max_index(by_kind, 1, OW_KINDS);
    OwKinds needed = by_kind[commonest] ? OW_KIND(commonest) : OW_ANY_KIND;
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        OwOncoplotCell *cell = &row.cells[patient];
        if (cell->classes || ow_group_assayed(group, patient, gene, needed))
            cell->assay = OW_ASSAYED;
        else if (ow_group_assayed(group, patient, gene, OW_ANY_KIND))
            cell->assay = OW_PARTLY_ASSAYED;
        row.altered += cell->classes != 0;
        row.assayed += cell->assay != OW_NOT_ASSAYED;
    }
    return row;
}

static int compare_rows(const void *first, const void *second)
{
    const OwOncoplotRow *a = first;
    const OwOncoplotRow *b = second;
    if (a->set != b->set)
        return a->set < b->set ? -1 : 1;
    /* By share, without dividing. */
    uint64_t share_a = (uint64_t)a->altered * MAX(b->assayed, 1);
    uint64_t share_b = (uint64_t)b->altered * MAX(a->assayed, 1);
    if (share_a != share_b)
        return share_a > share_b ? -1 : 1;
    return a->gene < b->gene ? -1 : a->gene > b->gene;
}

/* Like cells stand together, so that they still show where a column is thinner than a line. */
static int look_of(OwOncoplotCell cell)
{
    return (int)cell.assay << 24 | (cell.mutations > 1) << 16 | cell.classes;
}

/* The cells by patient, so that comparing two reads two places and not two in each row. */
typedef struct {
    size_t rows;
    OwOncoplotCell *cells;
} Patients;

static int compare_columns(const void *first, const void *second, void *context)
{
    const Patients *patients = context;
    const OwOncoplotColumn *a = first;
    const OwOncoplotColumn *b = second;
    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    int by_look = 0;
    for (size_t row = 0; row < patients->rows; row++) {
        OwOncoplotCell cell_a = patients->cells[a->patient * patients->rows + row];
        OwOncoplotCell cell_b = patients->cells[b->patient * patients->rows + row];
        if (!cell_a.classes != !cell_b.classes)
            return cell_a.classes ? -1 : 1;
        if (by_look == 0)
            by_look = look_of(cell_b) - look_of(cell_a);
    }
    if (by_look != 0)
        return by_look;
    float burden_a = fmaxf(a->burden, -1);
    float burden_b = fmaxf(b->burden, -1);
    if (burden_a != burden_b)
        return burden_a > burden_b ? -1 : 1;
    return a->patient < b->patient ? -1 : 1;
}

static uint32_t block_of(const OwGroup *group, uint32_t patient, const OwGrouping *blocks)
{
    uint32_t block = blocks ? OW_NONE : 0;
    const OwSparse *samples = group->samples;
    for (uint32_t entry = samples->start[patient]; block == OW_NONE && entry < samples->start[patient + 1];
         entry++)
        block = blocks->of_sample[samples->column[entry]];
    return block;
}

static void order_columns(OwOncoplot *oncoplot, const OwGrouping *blocks)
{
    const OwGroup *group = oncoplot->group;
    uint32_t count = oncoplot->column_count;
    g_autofree double *burdens = ow_burdens(group, ow_burden_kinds(group->cohort));
    oncoplot->burden_is_mutations = ow_burden_kinds(group->cohort) != OW_ANY_KIND;
    OwOncoplotColumn *columns = oncoplot->columns = g_new(OwOncoplotColumn, count + 1);
    for (uint32_t patient = 0; patient < count; patient++)
        columns[patient] =
            (OwOncoplotColumn){patient, block_of(group, patient, blocks), (float)burdens[patient]};
    size_t rows = oncoplot->row_count;
    g_autofree OwOncoplotCell *cells = g_new(OwOncoplotCell, count * rows + 1);
    for (uint32_t patient = 0; patient < count; patient++)
        for (size_t row = 0; row < rows; row++)
            cells[patient * rows + row] = oncoplot->rows[row].cells[patient];
    g_qsort_with_data(columns, (int)count, sizeof *columns, compare_columns, &(Patients){rows, cells});
    for (uint32_t column = 0; column < count; column++)
        for (size_t row = 0; row < rows; row++)
            oncoplot->rows[row].cells[column] = cells[columns[column].patient * rows + row];
}

OwOncoplot *ow_oncoplot_new(const OwGroup *group, const uint32_t *genes, const uint32_t *sets, uint32_t count,
                            const OwGrouping *blocks)
{
    OwOncoplot *oncoplot = g_new0(OwOncoplot, 1);
    oncoplot->group = ow_group_assayed_for(group, OW_ANY_KIND);
    oncoplot->column_count = oncoplot->group->patient_count;
    oncoplot->row_count = count;
    oncoplot->rows = g_new(OwOncoplotRow, count + 1);
    for (uint32_t i = 0; i < count; i++)
        oncoplot->rows[i] = row_of(oncoplot->group, genes[i], sets ? sets[genes[i]] : 0);
    qsort(oncoplot->rows, count, sizeof *oncoplot->rows, compare_rows);
    order_columns(oncoplot, blocks);
    for (uint32_t column = 0; column < oncoplot->column_count; column++)
        oncoplot->altered += ow_oncoplot_set_is_altered(oncoplot, OW_NONE, column);
    return oncoplot;
}

void ow_oncoplot_free(OwOncoplot *oncoplot)
{
    for (uint32_t row = 0; row < oncoplot->row_count; row++)
        g_free(oncoplot->rows[row].cells);
    ow_group_free(oncoplot->group);
    g_free(oncoplot->rows);
    g_free(oncoplot->columns);
    g_free(oncoplot);
}
