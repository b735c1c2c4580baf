/* Gathers the cohort from all sources: its patients, its alterations, and the links that follow. */
#include <string.h>

#include "base/order.h"
#include "base/parallel.h"
#include "data/cohort/cohort.h"
#include "data/join.h"

static void number_patients(OwCohort *cohort)
{
    const char *const *given = ow_dataset_attribute(cohort->data, OW_SAMPLE, "patient");
    const char *const *samples = ow_layer(cohort->data, OW_SAMPLE)->names;
    g_autoptr(OwNames) patients = ow_names_new(NULL, NULL);
    g_autofree const char **names = g_new(const char *, cohort->sample_count + 1);
    cohort->patient_of = g_new(uint32_t, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        names[sample] = given && given[sample] ? given[sample] : samples[sample];
        cohort->patient_of[sample] = ow_names_add_folded(patients, names[sample]);
    }
    g_autofree uint32_t *ranks = ow_names_ranks(patients);
    cohort->patient_count = ow_names_count(patients);
    cohort->patient_names = g_new(const char *, cohort->patient_count + 1);
    for (uint32_t sample = cohort->sample_count; sample-- > 0;) {
        cohort->patient_of[sample] = ranks[cohort->patient_of[sample]];
        cohort->patient_names[cohort->patient_of[sample]] = names[sample];
    }
}

/* The rows of one relation, whichever way round its file has samples and genes. */
typedef struct {
    const OwRelation *relation;
    const uint32_t *samples, *genes;     /* per row, among the source's names */
    const uint32_t *sample_of, *gene_of; /* the nodes of those names */
} Rows;

static GArray *list_rows(const OwJoin *join)
{
    GArray *list = g_array_new(false, false, sizeof(Rows));
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwSource *source = join->sources->pdata[s];
        const OwNames *samples = ow_source_find_names(source, "sample");
        for (unsigned i = 0; i < source->relations->len; i++) {
            const OwRelation *relation = source->relations->pdata[i];
            if (!ow_relation_is_cohort(relation))
                continue;
            Rows rows = {relation, relation->first, relation->second, ow_join_nodes_of(join, samples),
                         ow_join_nodes_of(join, ow_source_find_names(source, "gene"))};
            if (relation->from != samples) {
                rows.samples = relation->second;
                rows.genes = relation->first;
            }
            g_array_append_val(list, rows);
        }
    }
    return list;
}

/* OW_NONE for a row that is no alteration, or whose sample or gene was left out. */
static uint32_t sample_of_row(const Rows *rows, size_t row)
{
    const OwRelation *relation = rows->relation;
    bool is_absent = !relation->variants && relation->weight && !(relation->weight[row] > 0);
    if (is_absent || rows->gene_of[rows->genes[row]] == OW_NONE)
        return OW_NONE;
    return rows->sample_of[rows->samples[row]];
}

/* A MAF runs along the chromosomes. Taking its rows by gene spares sorting each sample's afterwards. */
static uint32_t *order_by_gene(const Rows *rows)
{
    size_t count = rows->relation->count;
    g_autofree uint32_t *genes = g_new(uint32_t, count + 1);
    for (size_t row = 0; row < count; row++)
        genes[row] = rows->gene_of[rows->genes[row]];
    uint32_t *order = ow_sequence(count);
    ow_sort_keys(genes, order, count);
    return order;
}

static void collect_alterations(OwCohort *cohort, const GArray *list)
{
    size_t variant_count = OW_KINDS;
    cohort->start = g_new0(uint32_t, cohort->sample_count + 1);
    for (unsigned r = 0; r < list->len; r++) {
        const Rows *rows = &g_array_index(list, Rows, r);
        variant_count += rows->relation->variants ? rows->relation->count : 0;
        for (size_t row = 0; row < rows->relation->count; row++)
            if (sample_of_row(rows, row) != OW_NONE)
                cohort->start[sample_of_row(rows, row) + 1]++;
    }
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        cohort->start[sample + 1] += cohort->start[sample];

    /* Bare pairs share the first variants, one for each kind. */
    cohort->variants = g_new(const OwVariant *, variant_count);
    uint32_t next_variant = 0;
    for (; next_variant < OW_KINDS; next_variant++)
        cohort->variants[next_variant] = ow_bare_variant(next_variant);
    cohort->alterations = g_new(OwAlteration, cohort->start[cohort->sample_count] + 1);
    g_autofree uint32_t *ends = g_memdup2(cohort->start, (cohort->sample_count + 1) * sizeof *ends);
    for (unsigned r = 0; r < list->len; r++) {
        const Rows *rows = &g_array_index(list, Rows, r);
        g_autofree uint32_t *order = rows->relation->variants ? order_by_gene(rows) : NULL;
        for (size_t i = 0; i < rows->relation->count; i++) {
            size_t row = order ? order[i] : i;
            uint32_t sample = sample_of_row(rows, row);
            if (sample == OW_NONE)
                continue;
            OwAlteration alteration = {rows->gene_of[rows->genes[row]], rows->relation->kind};
            if (rows->relation->variants) {
                alteration.variant = next_variant++;
                cohort->variants[alteration.variant] = &rows->relation->variants[row];
            }
            cohort->alterations[ends[sample]++] = alteration;
        }
    }
}

static void sort_sample(size_t sample, G_GNUC_UNUSED unsigned worker, void *context)
{
    OwCohort *cohort = context;
    OwAlteration *alterations = cohort->alterations + cohort->start[sample];
    uint32_t count = cohort->start[sample + 1] - cohort->start[sample];
    uint32_t first_of_gene = 0;
    for (uint32_t i = 1; i <= count; i++) {
        if (i < count && alterations[i].gene < alterations[i - 1].gene) {
            g_qsort_with_data(alterations, (int)count, sizeof *alterations, ow_alteration_sort_order, cohort);
            return;
        }
        if (i < count && alterations[i].gene == alterations[i - 1].gene)
            continue;
        if (i - first_of_gene > 1)
            g_qsort_with_data(alterations + first_of_gene, (int)(i - first_of_gene), sizeof *alterations,
                              ow_alteration_sort_order, cohort);
        first_of_gene = i;
    }
}

static void drop_repeats(OwCohort *cohort)
{
    OwAlteration *all = cohort->alterations;
    uint32_t kept = 0;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        uint32_t first = cohort->start[sample];
        cohort->start[sample] = kept;
        for (uint32_t i = first; i < cohort->start[sample + 1]; i++)
            if (i == first || ow_alteration_compare(cohort, &all[kept - 1], &all[i]) != 0)
                all[kept++] = all[i];
    }
    cohort->start[cohort->sample_count] = kept;
}

/* If one file has all the links, its edge set needs no copy of its own. */
static void share_links(const OwJoin *join)
{
    const OwSparse *links = join->data->cohort->links;
    for (unsigned i = 0; i < join->data->edge_sets->len; i++) {
        OwEdgeSet *set = join->data->edge_sets->pdata[i];
        if (set->from != OW_SAMPLE || set->to != OW_GENE || set->matrix->weight ||
            set->matrix->rows != links->rows || ow_sparse_entries(set->matrix) != ow_sparse_entries(links))
            continue;
        ow_sparse_unref(set->matrix);
        set->matrix = ow_sparse_ref(links);
    }
}

/* Several MAFs are told apart by the column "file", unless they share samples, as files of substitutions and
 * of indels do. A file of one sample is no group. */
static void name_files(const OwJoin *join, const GArray *list)
{
    uint32_t sample_count = join->data->cohort->sample_count;
    g_autofree const char **files = g_new0(const char *, sample_count + 1);
    unsigned file_count = 0;
    for (unsigned r = 0; r < list->len; r++) {
        const Rows *rows = &g_array_index(list, Rows, r);
        const OwSource *source = rows->relation->source;
        uint32_t count = ow_names_count(ow_source_find_names(source, "sample"));
        if (count < 2 || !(ow_relation_kinds(rows->relation) & OW_KIND(OW_MUTATION)))
            continue;
        file_count++;
        for (const uint32_t *sample = rows->sample_of; sample < rows->sample_of + count; sample++) {
            if (*sample == OW_NONE)
                continue;
            if (files[*sample] && files[*sample] != source->name)
                return;
            files[*sample] = source->name;
        }
    }
    if (file_count > 1 && !ow_dataset_attribute(join->data, OW_SAMPLE, "file"))
        memcpy(ow_layer_column(ow_join_layer(join, OW_SAMPLE), "file"), files, sample_count * sizeof *files);
}

bool ow_join_cohort(OwJoin *join, GError **error)
{
    OwCohort *cohort = join->data->cohort = g_new(OwCohort, 1);
    *cohort = (OwCohort){.data = join->data,
                         .sample_count = ow_layer(join->data, OW_SAMPLE)->count,
                         .gene_count = ow_layer(join->data, OW_GENE)->count};
    number_patients(cohort);
    g_autoptr(GArray) list = list_rows(join);
    collect_alterations(cohort, list);
    if (!ow_parallel_for(cohort->sample_count, sort_sample, cohort, NULL, join->job, error))
        return false;
    drop_repeats(cohort);
    cohort->links = ow_cohort_links_of(cohort, OW_ANY_KIND);
    share_links(join);
    ow_join_panels(join);
    name_files(join, list);
    if (cohort->patient_count < cohort->sample_count)
        ow_join_note(join, "the %u samples are of %u patients; counts and tests go by patient",
                     cohort->sample_count, cohort->patient_count);
    return true;
}

void ow_cohort_free(OwCohort *cohort)
{
    g_free(cohort->patient_of);
    g_free(cohort->patient_names);
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        g_free(cohort->panels[kind]);
    g_clear_pointer(&cohort->all_panels, g_ptr_array_unref);
    g_free(cohort->start);
    g_free(cohort->alterations);
    g_free(cohort->variants);
    g_clear_pointer(&cohort->links, ow_sparse_unref);
    g_free(cohort);
}
