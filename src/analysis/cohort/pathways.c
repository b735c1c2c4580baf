/* A set counts the tumors that have any of its genes altered, so a hypermutated one counts once. Their
 * chances differ, and the binomial with their mean has the wider tail (Hoeffding 1956), so p errs on the safe
 * side. */
#include "analysis/cohort/pathways.h"

#include <math.h>

#include "analysis/cohort/gene_sets.h"
#include "base/statistics.h"
#include "data/names/names.h"

typedef struct {
    const OwScene *scene;
    const OwSparse *sets;
    const OwBackground *background;
    const OwTumors *tumors;
    const OwSparse *carriers; /* genes by the places of their tumors in `tumors` */
} Cohort;

typedef struct {
    uint32_t hit;
    double expected, log_p; /* NAN for a set that has none of the cohort's genes */
} Test;

/* Flags the tumors that are hit in `marks`, which has room for all. */
static Test test_set(const Cohort *cohort, uint32_t set, uint32_t without, bool *marks)
{
    const OwSparse *carriers = cohort->carriers;
    uint32_t count = cohort->tumors->count;
    memset(marks, 0, count * sizeof *marks);
    double share = 0;
    for (uint32_t member = cohort->sets->start[set]; member < cohort->sets->start[set + 1]; member++) {
        uint32_t gene = cohort->sets->column[member];
        if (gene == without)
            continue;
        share += cohort->background->share[gene];
        for (uint32_t entry = carriers->start[gene]; entry < carriers->start[gene + 1]; entry++)
            marks[carriers->column[entry]] = true;
    }
    if (share == 0)
        return (Test){0, NAN, NAN};
    Test test = {.expected = ow_expected_tumors(cohort->background, cohort->tumors, share)};
    for (uint32_t i = 0; i < count; i++)
        test.hit += marks[i];
    test.log_p = ow_binomial_log_p(test.hit, count, test.expected / count);
    return test;
}

/* A gene's part in making its sets stand out. */
static float *excess_of_genes(const Cohort *cohort)
{
    float *excess = g_new0(float, cohort->sets->columns);
    for (uint32_t gene = 0; gene < cohort->sets->columns; gene++) {
        double expected = cohort->tumors->load * cohort->background->share[gene];
        excess[gene] = (float)MAX(0, cohort->tumors->weighted[gene] - expected);
    }
    return excess;
}

/* Those with the lowest burden, where a hit says most. */
static void add_samples(OwTable *table, const Cohort *cohort, const bool *marks, size_t named)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (uint32_t i = 0; i < cohort->tumors->count; i++)
        if (marks[i])
            g_ptr_array_add(names,
                            (char *)ow_node_name(cohort->scene->data, OW_SAMPLE, cohort->tumors->samples[i]));
    g_autofree char *text = ow_list_names((const char *const *)names->pdata, names->len, named);
    ow_table_add_text(table, text);
}

static OwTable *table_of(const Cohort *cohort, const OwFolding *folding, const double *q, size_t named)
{
    OwTable *table = OW_TABLE({"set", OW_TEXT}, {"tumors", OW_INTEGER}, {"expected", OW_SCORE},
                              {"p", OW_SCORE}, {"q", OW_SCORE}, {"p_rest", OW_SCORE});
    ow_folding_add_column(folding, table);
    ow_table_add_column(table, "genes", OW_TEXT);
    ow_table_add_column(table, "samples", OW_TEXT);
    g_autofree bool *marks = g_new(bool, cohort->tumors->count);
    for (unsigned i = 0; i < folding->shown->len; i++) {
        uint32_t set = g_array_index(folding->shown, uint32_t, i);
        g_autoptr(GArray) genes = ow_folding_genes(folding, set);
        Test rest = test_set(cohort, set, genes->len ? g_array_index(genes, uint32_t, 0) : OW_NONE, marks);
        Test test = test_set(cohort, set, OW_NONE, marks);
        ow_table_add_text(table, ow_node_label(cohort->scene->data, OW_GENE_SET, set));
        ow_table_add_number(table, test.hit);
        ow_table_add_number(table, test.expected);
        ow_table_add_number(table, exp(test.log_p));
        ow_table_add_number(table, q[set]);
        ow_table_add_number(table, isnan(rest.log_p) ? 1 : exp(rest.log_p));
        ow_folding_add_cell(folding, table, set);
        ow_folding_add_genes(folding, table, set, cohort->tumors->hits, named);
        add_samples(table, cohort, marks, named);
    }
    return table;
}

static OwTable *test_sets(const Cohort *cohort, const OwPathwayOptions *options, OwJob *job, GError **error)
{
    uint32_t sets = cohort->sets->rows;
    g_autofree bool *lists = ow_known_gene_lists(cohort->scene->data);
    g_autofree bool *marks = g_new(bool, cohort->tumors->count);
    g_autofree double *p = g_new(double, sets);
    g_autofree double *surprise = g_new(double, sets);
    size_t tested = 0;
    size_t in_excess = 0;
    for (uint32_t set = 0; set < sets; set++) {
        if (!ow_job_check(job, error))
            return NULL;
        Test test = lists[set] ? (Test){0, NAN, NAN} : test_set(cohort, set, OW_NONE, marks);
        p[set] = exp(test.log_p);
        surprise[set] = test.hit > test.expected ? -test.log_p : NAN;
        tested += !isnan(p[set]);
        in_excess += !isnan(surprise[set]);
    }
    if (tested == 0)
        return ow_fail_null(error, "no loaded pathway has any of the cohort's genes; load a .gmt file with "
                                   "their names, or fetch reactome");
    ow_job_note(job, "%zu sets in %u tumors of %s", tested, cohort->tumors->count,
                options->site ? options->site : "the cohort");
    ow_background_tell(cohort->background, job);
    g_autofree double *q = ow_benjamini_hochberg(p, sets);
    g_autofree uint32_t *order = ow_order_falling(surprise, sets);
    g_autofree float *excess = excess_of_genes(cohort);
    g_auto(OwFolding) folding =
        ow_fold_sets(cohort->scene->data, order, in_excess, excess, options->folds, options->top);
    return table_of(cohort, &folding, q, options->named);
}

OwTable *ow_pathways_table(const OwScene *scene, const OwPathwayOptions *options, OwJob *job, GError **error)
{
    g_autoptr(OwBackground) background = ow_background_new(scene, error);
    const OwSparse *sets = background ? ow_gene_sets(scene->data, error) : NULL;
    g_autofree bool *chosen = sets ? ow_samples_at(scene, options->site, error) : NULL;
    if (!chosen)
        return NULL;
    g_auto(OwTumors) tumors = ow_tumors_of(scene, chosen);
    if (!ow_enough_tumors(tumors.count, options->site, error))
        return NULL;
    g_autoptr(OwSparse) carriers = ow_carriers(scene, &tumors);
    return test_sets(&(Cohort){scene, sets, background, &tumors, carriers}, options, job, error);
}
