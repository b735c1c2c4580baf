#include <math.h>

#include "analysis/cohort/pathways.h"
#include "base/statistics.h"
#include "commands/cohort/group_option.h"
#include "commands/cohort/set_columns.h"
#include "data/cohort/grouping.h"

enum { DEFAULT_TOP = 20, USUALLY_NAMED = 5 };

/* Those with the lowest burden, where a hit says most. */
static void add_examples(OwTable *table, const OwGroup *group, const GArray *patients, size_t named)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(patients->len, named); i++) {
        uint32_t patient = g_array_index(patients, uint32_t, i);
        uint32_t sample = group->samples->column[group->samples->start[patient]];
        /* Which of a patient's samples has the hit is not known here. */
        const char *name = ow_sparse_degree(group->samples, patient) == 1
                               ? ow_node_name(group->cohort->data, OW_SAMPLE, sample)
                               : ow_group_patient_name(group, patient);
        g_string_append_printf(text, "%s%s", i ? ", " : "", name);
    }
    ow_table_add_text(table, text->str);
}

static OwSetTest shown_test(const OwPathways *pathways, const OwSetListing *listing,
                            const OwSetFinding *finding)
{
    uint32_t gene = ow_shown_gene(listing, finding);
    return gene == OW_NONE ? pathways->tests[finding->set] : ow_pathways_test_gene(pathways, gene);
}

static OwTable *table_of(const OwPathways *pathways, const OwGroup *group, const OwSetListing *listing,
                         size_t top, size_t named)
{
    const OwSparse *sets = ow_gene_sets(listing->data, NULL);
    OwTable *table = OW_TABLE({"set", OW_TEXT}, {"tumors", OW_INTEGER}, {"expected", OW_SCORE},
                              {"p", OW_SCORE}, {"q", OW_SCORE}, {"p_rest", OW_SCORE});
    ow_add_set_columns(table, listing);
    ow_table_add_column(table, "samples", OW_TEXT);
    /* A gene that stands for its sets has a q of its own. */
    g_autoptr(GArray) shown = ow_shown_findings(listing);
    const uint32_t *places = (const uint32_t *)shown->data;
    const OwSetFinding *all = (const OwSetFinding *)pathways->findings->data;
    g_autofree double *surprise = g_new(double, shown->len + 1);
    for (unsigned i = 0; i < shown->len; i++)
        surprise[i] = -shown_test(pathways, listing, &all[places[i]]).q;
    g_autofree uint32_t *order = ow_order_falling(surprise, shown->len);
    for (unsigned i = 0; i < shown->len && ow_table_rows(table) < top; i++) {
        const OwSetFinding *finding = &all[places[order[i]]];
        uint32_t gene = ow_shown_gene(listing, finding);
        OwSetTest test = shown_test(pathways, listing, finding);
        /* A lone gene is no pathway, so it is listed only if it is significant. */
        if (gene != OW_NONE && test.q >= OW_DRIVER_Q)
            continue;
        g_autoptr(GArray) patients =
            gene == OW_NONE ? ow_pathways_patients(pathways, sets->column + sets->start[finding->set],
                                                   ow_sparse_degree(sets, finding->set))
                            : ow_pathways_patients(pathways, &gene, 1);
        ow_add_set_name(table, listing, finding);
        ow_table_add_number(table, test.patients);
        ow_table_add_number(table, test.expected);
        ow_table_add_number(table, fmax(exp(test.log_p), OW_LEAST_P));
        ow_table_add_number(table, test.q);
        ow_table_add_number(table, test.rest_p);
        ow_add_set_cells(table, listing, finding, pathways->carriers);
        add_examples(table, group, patients, named);
    }
    return table;
}

/* A sample stands for its site. */
static OwGroup *group_of(const OwCall *call, GError **error)
{
    const OwDataset *data = call->state->scene->data;
    if (!ow_call_text(call, "sample"))
        return ow_call_group(call, error);
    if (ow_call_names_group(call))
        return ow_fail_null(error, "give site= or sample=, not both");
    uint32_t sample = ow_dataset_find(data, OW_SAMPLE, ow_call_text(call, "sample"), error);
    return sample == OW_NONE ? NULL : ow_judging_group(data->cohort, sample);
}

static bool run_pathways(OwCall *call, GError **error)
{
    const OwScene *scene = call->state->scene;
    size_t top = DEFAULT_TOP;
    size_t named = USUALLY_NAMED;
    OwSetListing listing = {.data = scene->data, .collapses = true};
    if (!ow_call_count(call, "names", 1, UINT32_MAX, &named, error) || !ow_call_top(call, &top, error) ||
        !ow_call_flag(call, "fold", &listing.collapses, error))
        return false;
    g_autoptr(OwGroup) group = group_of(call, error);
    g_autoptr(OwPathways) pathways = group ? ow_pathways_new(scene, group, call->job, error) : NULL;
    if (!pathways)
        return false;
    ow_job_note(call->job, "%u sets in %u tumors of %s", pathways->tested_count, group->patient_count,
                ow_group_label(group));
    if (group->cohort->kinds != OW_KIND(pathways->kind))
        ow_job_note(call->job, "only alterations of the kind \"%s\" are counted",
                    ow_kind_name(pathways->kind));
    listing.findings = pathways->findings;
    listing.evidence = pathways->evidence;
    call->table = table_of(pathways, group, &listing, top, named);
    return true;
}

static const OwOption options[] = {
    OW_GROUP_OPTIONS,
    {"sample", "ID", "the site of this tumor", OW_A_SAMPLE},
    {"top", "N|all", "how many (default 20)", OW_A_CHOICE},
    {"fold", "yes|no", "hide the sets that repeat a better one or rest on one gene (default yes)",
     OW_A_CHOICE},
    {"names", "N", "how many tumors to name for each set (default 5)", OW_PLAIN},
    {0},
};

const OwCommand ow_cohort_commands[] = {
    {.name = "pathways",
     .usage = "",
     .summary = "the gene sets that more tumors have mutated than passengers explain",
     .details =
         "tumors counts the patients with any gene of the set mutated, and expected is what the "
         "passenger model of drivers gives. p_rest is the p without the set's first gene. Sets that "
         "merely hold a driver are shown as that gene, with its p and q from drivers. A set is hidden if "
         "others that fit the drivers better hold half of its evidence.",
     .example = "pathways site=COAD top=5",
     .options = options,
     .run = run_pathways},
    {0},
};
