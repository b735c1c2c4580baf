#include "analysis/cohort/exclusivity.h"
#include "base/text.h"
#include "commands/cohort/cohort_methods.h"
#include "commands/cohort/gene_option.h"
#include "commands/cohort/group_option.h"
#include "commands/cohort/subnetworks_command.h"
#include "commands/pictures/plot_type.h"
#include "present/cohort/pair_grid.h"

enum { LEAST_DRIVERS = 10, LEAST_ROWS = 20, MOST_LISTED = 8 };

const char ow_pairs_method[] =
    "Pairs of genes were tested for exclusivity and co-occurrence by the exact Mantel-Haenszel test "
    "(two-sided mid-p), among the patients assayed for both. A stratum held patients of one site and assay "
    "whose burdens lay within a factor of 1.25. Each gene in turn was left out of the burden, and the larger "
    "p was kept; q is Benjamini and Hochberg's within each relation, over the pairs common enough to reach "
    "that p.";

static OwPairGrid *test_pairs(const OwCall *call, const OwGroup *group, GError **error)
{
    g_autoptr(GArray) genes = ow_call_genes(call, group, "drivers", LEAST_DRIVERS, error);
    if (genes && genes->len < 2)
        return ow_fail_null(error, "a pair takes two different genes, and here there is only %s",
                            ow_node_name(group->cohort->data, OW_GENE, g_array_index(genes, uint32_t, 0)));
    GArray *pairs =
        genes ? ow_test_pairs(group, (uint32_t *)genes->data, genes->len, true, call->job, error) : NULL;
    if (!pairs)
        return NULL;
    OwPairGrid *grid = g_new(OwPairGrid, 1);
    *grid = (OwPairGrid){.names = g_ptr_array_new_with_free_func(g_free), .pairs = pairs};
    for (unsigned i = 0; i < genes->len; i++)
        g_ptr_array_add(grid->names, g_strdup(ow_node_name(group->cohort->data, OW_GENE,
                                                           g_array_index(genes, uint32_t, i))));
    return grid;
}

static unsigned count_called(const GArray *pairs)
{
    unsigned called = 0;
    while (called < pairs->len && g_array_index(pairs, OwGenePair, called).q < OW_PAIR_Q)
        called++;
    return called;
}

static char *describe(const OwPairGrid *grid, const OwGroup *group)
{
    return g_strdup_printf("%u patients, %u genes: %u of %u pair%s at q < %g", group->patient_count,
                           grid->names->len, count_called(grid->pairs), grid->pairs->len,
                           ow_plural(grid->pairs->len), OW_PAIR_Q);
}

static OwTable *table_of_pairs(const OwPairGrid *grid, size_t top)
{
    OwTable *table = OW_TABLE({"gene1", OW_TEXT}, {"gene2", OW_TEXT}, {"both", OW_INTEGER},
                              {"expected", OW_SCORE}, {"relation", OW_TEXT}, {"p", OW_SCORE}, {"q", OW_SCORE},
                              {"patients1", OW_INTEGER}, {"patients2", OW_INTEGER}, {"assayed", OW_INTEGER});
    for (size_t row = 0; row < MIN(top, grid->pairs->len); row++) {
        const OwGenePair *pair = &g_array_index(grid->pairs, OwGenePair, row);
        ow_table_add_node(table, OW_GENE, grid->names->pdata[pair->genes[0]]);
        ow_table_add_node(table, OW_GENE, grid->names->pdata[pair->genes[1]]);
        ow_table_add_number(table, pair->both);
        ow_table_add_number(table, pair->expected);
        ow_table_add_text(table, ow_pair_relation(pair));
        ow_table_add_number(table, pair->p);
        ow_table_add_number(table, pair->q);
        ow_table_add_number(table, pair->carriers[0]);
        ow_table_add_number(table, pair->carriers[1]);
        ow_table_add_number(table, pair->assayed);
    }
    return table;
}

static void note_untested(OwJob *job, const OwPairGrid *grid)
{
    unsigned unassayed = 0;
    g_autoptr(GPtrArray) linked = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < grid->pairs->len; i++) {
        const OwGenePair *pair = &g_array_index(grid->pairs, OwGenePair, i);
        unassayed += pair->assayed == 0;
        if (pair->one_event)
            g_ptr_array_add(linked, g_strdup_printf("%s with %s", (char *)grid->names->pdata[pair->genes[0]],
                                                    (char *)grid->names->pdata[pair->genes[1]]));
    }
    if (unassayed > 0)
        ow_job_note(job, "no p for %u pair%s whose genes were assayed together in no patient", unassayed,
                    ow_plural(unassayed));
    if (linked->len > 0) {
        g_autofree char *list = ow_list_names((const char *const *)linked->pdata, linked->len, MOST_LISTED);
        ow_job_note(job, "no p where one fusion or copy number change alters both genes: %s", list);
    }
}

static bool run_pairs(OwCall *call, GError **error)
{
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    g_autoptr(OwPairGrid) grid = group ? test_pairs(call, group, error) : NULL;
    if (!grid)
        return false;
    size_t top = ow_call_text(call, "genes") ? SIZE_MAX : MAX(count_called(grid->pairs), LEAST_ROWS);
    if (!ow_call_top(call, &top, error))
        return false;
    g_autofree char *summary = describe(grid, group);
    ow_job_note(call->job, "%s: %s", ow_group_label(group), summary);
    note_untested(call->job, grid);
    call->table = table_of_pairs(grid, top);
    return true;
}

static bool fill_pairs(const OwCall *call, OwPlot *plot, GError **error)
{
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    OwPairGrid *grid = group ? test_pairs(call, group, error) : NULL;
    if (!grid)
        return false;
    plot->painter = &ow_pair_grid_painter;
    plot->data = grid;
    plot->free_data = (GDestroyNotify)ow_pair_grid_free;
    plot->table = table_of_pairs(grid, SIZE_MAX);
    plot->title = ow_group_title("Exclusivity and co-occurrence", group);
    plot->subtitle = describe(grid, group);
    note_untested(call->job, grid);
    return true;
}

static const OwOption pair_options[] = {
    {"genes", "A,B,...", "the genes to pair (default: the 10 to 25 leading drivers)", OW_A_GENE},
    {"drivers", "N", "pair this many leading drivers instead", OW_PLAIN},
    OW_SUBNETWORK_OPTION,
    OW_GROUP_OPTIONS,
    {0},
};

const OwPlotType ow_pairs_plot = {.name = "pairs", .fill = fill_pairs, .options = pair_options};

const OwCommand ow_pair_commands[] = {
    {.name = "pairs",
     .usage = "",
     .summary = "the pairs of genes that exclude each other, or occur together",
     .details = "both counts the patients with both genes altered, among those assayed for both. expected is "
                "what chance gives when patients are compared only with those of the same site, the same "
                "assays and a like burden, so that passengers of heavily mutated tumors do not seem to go "
                "together. relation says which way a pair leans; it is a finding only if q is below 0.05.",
     .example = "pairs site=LUAD top=5; pairs genes=KRAS,EGFR,TP53",
     .options =
         (const OwOption[]){
             {"top", "N|all", "how many (default: all at q < 0.05, and at least 20)", OW_A_CHOICE}, {0}},
     .shared_options = pair_options,
     .needs = OW_NEEDS_DRIVERS,
     .run = run_pairs},
    {0},
};
