/* Gathers the cohort from all sources: its patients, its alterations, and the links that follow. */
#include <string.h>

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

static Rows rows_of(const OwJoin *join, const OwRelation *relation)
{
    const uint32_t *from = ow_join_nodes_of(join, relation->from);
    const uint32_t *to = ow_join_nodes_of(join, relation->to);
    if (relation->from == ow_source_find_names(relation->source, "sample"))
        return (Rows){relation, relation->first, relation->second, from, to};
    return (Rows){relation, relation->second, relation->first, to, from};
}

/* OW_NONE for a row that is no alteration, or whose sample was left out. */
static uint32_t sample_of_row(const Rows *rows, size_t row)
{
    const OwRelation *relation = rows->relation;
    bool is_absent = !relation->variants && relation->weight && !(relation->weight[row] > 0);
    return is_absent ? OW_NONE : rows->sample_of[rows->samples[row]];
}

/* Sets where each sample's alterations start, and returns the same for the genes. */
static uint32_t *count_alterations(const OwJoin *join, const GPtrArray *relations)
{
    OwCohort *cohort = join->data->cohort;
    uint32_t *gene_start = g_new0(uint32_t, cohort->gene_count + 1);
    cohort->start = g_new0(uint32_t, cohort->sample_count + 1);
    for (unsigned r = 0; r < relations->len; r++) {
        Rows rows = rows_of(join, relations->pdata[r]);
        for (size_t row = 0; row < rows.relation->count; row++) {
            if (sample_of_row(&rows, row) == OW_NONE)
                continue;
            cohort->start[sample_of_row(&rows, row) + 1]++;
            gene_start[rows.gene_of[rows.genes[row]] + 1]++;
        }
    }
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        cohort->start[sample + 1] += cohort->start[sample];
    for (uint32_t gene = 0; gene < cohort->gene_count; gene++)
        gene_start[gene + 1] += gene_start[gene];
    return gene_start;
}

/* The rows are dealt out to their genes and from there to their samples, which so get them in order. */
static void collect_alterations(const OwJoin *join, const GPtrArray *relations)
{
    typedef struct {
        uint32_t sample, variant;
    } Carrier;
    OwCohort *cohort = join->data->cohort;
    g_autofree uint32_t *gene_end = count_alterations(join, relations);
    size_t count = cohort->start[cohort->sample_count];
    g_autofree Carrier *carriers = g_new(Carrier, count + 1);
    /* Bare pairs share the first variants, one for each kind. */
    GPtrArray *variants = g_ptr_array_new();
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        g_ptr_array_add(variants, (void *)ow_bare_variant(kind));
    for (unsigned r = 0; r < relations->len; r++) {
        Rows rows = rows_of(join, relations->pdata[r]);
        for (size_t row = 0; row < rows.relation->count; row++) {
            Carrier carrier = {sample_of_row(&rows, row), rows.relation->kind};
            if (rows.relation->variants) {
                carrier.variant = variants->len;
                g_ptr_array_add(variants, &rows.relation->variants[row]);
            }
            if (carrier.sample != OW_NONE)
                carriers[gene_end[rows.gene_of[rows.genes[row]]]++] = carrier;
        }
    }
    cohort->variants = (const OwVariant **)g_ptr_array_free(variants, false);
    cohort->alterations = g_new(OwAlteration, count + 1);
    g_autofree uint32_t *end = g_memdup2(cohort->start, (cohort->sample_count + 1) * sizeof *end);
    for (uint32_t gene = 0, i = 0; gene < cohort->gene_count; gene++)
        for (; i < gene_end[gene]; i++)
            cohort->alterations[end[carriers[i].sample]++] = (OwAlteration){gene, carriers[i].variant};
}

/* Sorts the alterations that a sample has in one gene, and drops the repeats. */
static void sort_within_genes(OwCohort *cohort)
{
    OwAlteration *all = cohort->alterations;
    uint32_t kept = 0;
    for (uint32_t sample = 0, next = 0; sample < cohort->sample_count; sample++) {
        uint32_t end = cohort->start[sample + 1];
        while (next < end) {
            uint32_t count = 0;
            for (uint32_t gene = all[next].gene; next < end && all[next].gene == gene; next++)
                all[kept + count++] = all[next];
            kept += count > 1 ? ow_sort_alterations(cohort, all + kept, count) : count;
        }
        cohort->start[sample + 1] = kept;
    }
}

/* Several MAFs are told apart by the column "file", unless they share samples, as files of substitutions and
 * of indels do. A file of one sample is no group. */
static void name_files(const OwJoin *join, const GPtrArray *relations)
{
    uint32_t sample_count = join->data->cohort->sample_count;
    g_autofree const char **files = g_new0(const char *, sample_count + 1);
    unsigned file_count = 0;
    for (unsigned r = 0; r < relations->len; r++) {
        Rows rows = rows_of(join, relations->pdata[r]);
        const OwSource *source = rows.relation->source;
        uint32_t count = ow_names_count(ow_source_find_names(source, "sample"));
        if (count < 2 || !(ow_relation_kinds(rows.relation) & OW_KIND(OW_MUTATION)))
            continue;
        file_count++;
        for (const uint32_t *sample = rows.sample_of; sample < rows.sample_of + count; sample++) {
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

void ow_join_cohort(OwJoin *join)
{
    OwCohort *cohort = join->data->cohort = g_new(OwCohort, 1);
    *cohort = (OwCohort){.data = join->data,
                         .sample_count = ow_layer(join->data, OW_SAMPLE)->count,
                         .gene_count = ow_layer(join->data, OW_GENE)->count};
    number_patients(cohort);
    g_autoptr(GPtrArray) relations = g_ptr_array_new();
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwSource *source = join->sources->pdata[s];
        for (unsigned i = 0; i < source->relations->len; i++)
            if (ow_relation_is_cohort(source->relations->pdata[i]))
                g_ptr_array_add(relations, source->relations->pdata[i]);
    }
    collect_alterations(join, relations);
    sort_within_genes(cohort);
    cohort->links = ow_cohort_links_of(cohort, OW_ANY_KIND);
    name_files(join, relations);
    ow_join_panels(join, relations);
    if (cohort->patient_count < cohort->sample_count)
        ow_join_note(join, "the %u samples are of %u patients; counts and tests go by patient",
                     cohort->sample_count, cohort->patient_count);
}

void ow_cohort_free(OwCohort *cohort)
{
    g_free(cohort->patient_of);
    g_free(cohort->patient_names);
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        g_free(cohort->panels[kind]);
    g_ptr_array_unref(cohort->all_panels);
    g_free(cohort->start);
    g_free(cohort->alterations);
    g_free(cohort->variants);
    ow_unref(cohort->links);
    g_free(cohort);
}
