#include "analysis/cohort/exclusivity.h"
#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "commands/cohort/subnetworks_command.h"
#include "commands/pictures/plot_type.h"

enum { LEAST_DRIVERS = 10, LEAST_ROWS = 20, MOST_LISTED = 8 };

static OwTable *table_of(const GArray *pairs, const GPtrArray *names, size_t top)
{
    OwTable *table = OW_TABLE({"gene1", OW_TEXT}, {"gene2", OW_TEXT}, {"both", OW_INTEGER},
                              {"expected", OW_SCORE}, {"relation", OW_TEXT}, {"p", OW_SCORE}, {"q", OW_SCORE},
                              {"patients1", OW_INTEGER}, {"patients2", OW_INTEGER}, {"assayed", OW_INTEGER});
    for (size_t row = 0; row < MIN(top, pairs->len); row++) {
        const OwGenePair *pair = &g_array_index(pairs, OwGenePair, row);
        ow_table_add_node(table, OW_GENE, names->pdata[pair->genes[0]]);
        ow_table_add_node(table, OW_GENE, names->pdata[pair->genes[1]]);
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

static void note_untested(OwJob *job, const GArray *pairs, const GPtrArray *names)
{
    unsigned unassayed = 0;
    g_autoptr(GPtrArray) linked = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < pairs->len; i++) {
        const OwGenePair *pair = &g_array_index(pairs, OwGenePair, i);
        unassayed += pair->assayed == 0;
        if (pair->one_event)
            g_ptr_array_add(linked, g_strdup_printf("%s with %s", (char *)names->pdata[pair->genes[0]],
                                                    (char *)names->pdata[pair->genes[1]]));
    }
    if (unassayed > 0)
        ow_job_note(job, "no p for %u pair%s whose genes were assayed together in no patient", unassayed,
                    ow_plural(unassayed));
    if (linked->len > 0) {
        g_autofree char *list = ow_list_names((const char *const *)linked->pdata, linked->len, MOST_LISTED);
        ow_job_note(job, "no p where one fusion or copy number change alters both genes: %s", list);
    }
}

/* Adds the genes' names to `names`. For a plot, it lists all pairs and sets the `subtitle`. */
static OwTable *test_pairs(const OwCall *call, const OwGroup *group, GPtrArray *names, char **subtitle,
                           GError **error)
{
    g_autoptr(GArray) genes = ow_call_genes(call, group, "drivers", LEAST_DRIVERS, error);
    if (!genes)
        return NULL;
    for (unsigned i = 0; i < genes->len; i++)
        g_ptr_array_add(
            names, (char *)ow_node_name(group->cohort->data, OW_GENE, g_array_index(genes, uint32_t, i)));
    if (genes->len < 2)
        return ow_fail_null(error, "a pair takes two different genes, and here there is only %s",
                            (char *)names->pdata[0]);
    g_autoptr(GArray) pairs =
        ow_test_pairs(group, (uint32_t *)genes->data, genes->len, true, call->job, error);
    unsigned called = 0;
    while (pairs && called < pairs->len && g_array_index(pairs, OwGenePair, called).q < OW_PAIR_Q)
        called++;
    size_t top = subtitle || ow_call_text(call, "genes") ? SIZE_MAX : MAX(called, LEAST_ROWS);
    if (!pairs || !ow_call_top(call, &top, error))
        return NULL;
    g_autofree char *summary =
        g_strdup_printf("%u patients, %u genes: %u of %u pair%s at q < %g", group->patient_count, genes->len,
                        called, pairs->len, ow_plural(pairs->len), OW_PAIR_Q);
    if (subtitle)
        *subtitle = g_steal_pointer(&summary);
    else
        ow_job_note(call->job, "%s: %s", ow_group_label(group), summary);
    note_untested(call->job, pairs, names);
    return table_of(pairs, names, top);
}

static bool run_pairs(OwCall *call, GError **error)
{
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    call->table = group ? test_pairs(call, group, names, NULL, error) : NULL;
    return call->table != NULL;
}

bool ow_plot_pairs(const OwCall *call, OwPlot *plot, GError **error)
{
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    if (!group)
        return false;
    *plot = (OwPlot){.painter = &ow_pair_grid_painter,
                     .data = g_ptr_array_new(),
                     .free_data = (GDestroyNotify)g_ptr_array_unref,
                     .title = ow_group_title("Exclusivity and co-occurrence", group)};
    plot->table = test_pairs(call, group, plot->data, &plot->subtitle, error);
    return plot->table != NULL;
}

static const OwOption pair_options[] = {
    {"genes", "A,B,...", "the genes to pair (default: the 10 to 25 leading drivers)", OW_A_GENE},
    {"drivers", "N", "pair this many leading drivers instead", OW_PLAIN},
    OW_SUBNETWORK_OPTION,
    OW_GROUP_OPTIONS,
    {0},
};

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
