/* pathways and enrich, whose tables list gene sets in the same way. */
#include <math.h>

#include "analysis/cohort/pathways.h"
#include "analysis/explain/enrich.h"
#include "base/statistics.h"
#include "commands/cohort/cohort_options.h"
#include "data/cohort/grouping.h"

enum { DEFAULT_TOP = 20, USUALLY_NAMED = 5 };
enum { USUAL_GENES = 100, LEAST_GENES = 10, USUAL_DRAWS = 400, MOST_DRAWS = 100000 };

typedef struct {
    const OwDataset *data;
    const GArray *findings; /* OwSetFinding */
    const float *evidence;
    bool collapses; /* otherwise every set is shown under its own name, with what it would go under */
} Listing;

/* The places (uint32_t) of the findings to show. */
static GArray *shown_findings(const Listing *listing)
{
    GArray *shown = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < listing->findings->len; i++)
        if (!listing->collapses || g_array_index(listing->findings, OwSetFinding, i).under == OW_NONE)
            g_array_append_val(shown, i);
    return shown;
}

/* The gene that stands for the finding in the table, or OW_NONE if its set does. */
static uint32_t shown_gene(const Listing *listing, const OwSetFinding *finding)
{
    return listing->collapses ? finding->lone_gene : OW_NONE;
}

static void add_set_name(OwTable *table, const Listing *listing, const OwSetFinding *finding)
{
    uint32_t gene = shown_gene(listing, finding);
    if (gene == OW_NONE)
        ow_table_add_node(table, OW_GENE_SET, ow_node_label(listing->data, OW_GENE_SET, finding->set));
    else
        ow_table_add_node(table, OW_GENE, ow_node_name(listing->data, OW_GENE, gene));
}

/* `folded` or `under`, and `genes`. */
static void add_set_columns(OwTable *table, const Listing *listing)
{
    if (listing->collapses)
        ow_table_add_column(table, "folded", OW_INTEGER);
    else
        ow_table_add_column(table, "under", OW_TEXT);
    ow_table_add_column(table, "genes", OW_TEXT);
}

static void add_collapse(OwTable *table, const Listing *listing, const OwSetFinding *finding)
{
    const OwSetFinding *findings = (const OwSetFinding *)listing->findings->data;
    if (listing->collapses)
        ow_table_add_number(table, finding->repeats + (finding->lone_gene != OW_NONE));
    else if (finding->lone_gene != OW_NONE)
        ow_table_add_text(table, ow_node_name(listing->data, OW_GENE, finding->lone_gene));
    else if (finding->under != OW_NONE)
        ow_table_add_text(table, ow_node_label(listing->data, OW_GENE_SET, findings[finding->under].set));
    else
        ow_table_add_text(table, NULL);
}

/* Their cells. With `carriers` (optional; genes by patients) each gene has its count. */
static void add_set_cells(OwTable *table, const Listing *listing, const OwSetFinding *finding,
                          const OwSparse *carriers)
{
    add_collapse(table, listing, finding);
    uint32_t lone_gene = shown_gene(listing, finding);
    g_autoptr(GArray) genes = ow_genes_with_evidence(listing->data, finding->set, listing->evidence);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < genes->len; i++) {
        uint32_t gene = g_array_index(genes, uint32_t, i);
        if (lone_gene != OW_NONE && gene != lone_gene)
            continue;
        g_string_append_printf(text, "%s%s", text->len ? ", " : "",
                               ow_node_name(listing->data, OW_GENE, gene));
        ow_table_mention_node(table, OW_GENE, ow_node_name(listing->data, OW_GENE, gene));
        if (carriers)
            g_string_append_printf(text, " (%u)", ow_sparse_degree(carriers, gene));
    }
    ow_table_add_text(table, text->str);
}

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

static OwSetTest shown_test(const OwPathways *pathways, const Listing *listing, const OwSetFinding *finding)
{
    uint32_t gene = shown_gene(listing, finding);
    return gene == OW_NONE ? pathways->tests[finding->set] : ow_pathways_test_gene(pathways, gene);
}

static OwTable *pathway_table(const OwPathways *pathways, const OwGroup *group, const Listing *listing,
                              size_t top, size_t named)
{
    const OwSparse *sets = ow_gene_sets(listing->data, NULL);
    OwTable *table = OW_TABLE({"set", OW_TEXT}, {"tumors", OW_INTEGER}, {"expected", OW_SCORE},
                              {"p", OW_SCORE}, {"q", OW_SCORE}, {"p_rest", OW_SCORE});
    add_set_columns(table, listing);
    ow_table_add_column(table, "samples", OW_TEXT);
    /* A gene that stands for its sets has a q of its own. */
    g_autoptr(GArray) shown = shown_findings(listing);
    const uint32_t *places = (const uint32_t *)shown->data;
    const OwSetFinding *all = (const OwSetFinding *)pathways->findings->data;
    g_autofree double *surprise = g_new(double, shown->len + 1);
    for (unsigned i = 0; i < shown->len; i++)
        surprise[i] = -shown_test(pathways, listing, &all[places[i]]).q;
    g_autofree uint32_t *order = ow_order_falling(surprise, shown->len);
    for (unsigned i = 0; i < shown->len && ow_table_rows(table) < top; i++) {
        const OwSetFinding *finding = &all[places[order[i]]];
        uint32_t gene = shown_gene(listing, finding);
        OwSetTest test = shown_test(pathways, listing, finding);
        /* A lone gene is no pathway, so it is listed only if it is significant. */
        if (gene != OW_NONE && test.q >= OW_DRIVER_Q)
            continue;
        g_autoptr(GArray) patients =
            gene == OW_NONE ? ow_pathways_patients(pathways, sets->column + sets->start[finding->set],
                                                   ow_sparse_degree(sets, finding->set))
                            : ow_pathways_patients(pathways, &gene, 1);
        add_set_name(table, listing, finding);
        ow_table_add_number(table, test.patients);
        ow_table_add_number(table, test.expected);
        ow_table_add_number(table, fmax(exp(test.log_p), OW_LEAST_P));
        ow_table_add_number(table, test.q);
        ow_table_add_number(table, test.rest_p);
        add_set_cells(table, listing, finding, pathways->carriers);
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
    Listing listing = {.data = scene->data, .collapses = true};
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
    call->table = pathway_table(pathways, group, &listing, top, named);
    return true;
}

static const OwOption pathway_options[] = {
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
     .options = pathway_options,
     .run = run_pathways},
    {0},
};

static OwTable *enrichment_table(const OwEnrichment *enrichment, const Listing *listing, size_t top)
{
    OwTable *table = OW_TABLE({"set", OW_TEXT}, {"overlap", OW_INTEGER}, {"size", OW_INTEGER},
                              {"expected", OW_SCORE}, {"p", OW_SCORE}, {"q", OW_SCORE});
    add_set_columns(table, listing);
    ow_table_add_column(table, "weight", OW_SCORE);
    ow_table_add_column(table, "expected_weight", OW_SCORE);
    g_autoptr(GArray) shown = shown_findings(listing);
    for (unsigned i = 0; i < shown->len && ow_table_rows(table) < top; i++) {
        const OwSetFinding *finding =
            &g_array_index(enrichment->findings, OwSetFinding, g_array_index(shown, uint32_t, i));
        OwEnrichedSet set = enrichment->sets[finding->set];
        if (shown_gene(listing, finding) != OW_NONE)
            continue;
        add_set_name(table, listing, finding);
        ow_table_add_number(table, set.overlap);
        ow_table_add_number(table, set.size);
        ow_table_add_number(table, set.expected);
        ow_table_add_number(table, set.p);
        ow_table_add_number(table, set.q);
        add_set_cells(table, listing, finding, NULL);
        ow_table_add_number(table, set.weight);
        ow_table_add_number(table, set.expected_weight);
    }
    return table;
}

static bool run_enrich(OwCall *call, GError **error)
{
    g_auto(OwQuery) query = {0};
    if (!ow_state_query(call->state, call->job, &query, error))
        return false;
    OwRun run = ow_state_run(call->state, NULL, call->job);
    uint32_t genes = ow_scene_members(run.scene, ow_run_task(&run, &query), OW_GENE)->count;
    OwEnrichOptions options = {.genes = CLAMP(genes / 20, LEAST_GENES, USUAL_GENES), .draws = USUAL_DRAWS};
    size_t top = DEFAULT_TOP;
    Listing listing = {.data = run.scene->data, .collapses = true};
    if (!ow_call_top(call, &top, error) ||
        !ow_call_count(call, "genes", 1, UINT32_MAX, &options.genes, error) ||
        !ow_call_flag(call, "known", &options.with_known, error) ||
        !ow_call_count(call, "n", 1, MOST_DRAWS, &options.draws, error) ||
        !ow_call_seed(call, &options.seed, error) || !ow_call_flag(call, "fold", &listing.collapses, error))
        return false;
    g_autoptr(OwEnrichment) enrichment = ow_enrichment_new(&run, &query, &options, error);
    if (!enrichment)
        return false;
    ow_job_note(call->job,
                "the best %u of %u genes against %u sets; p is from %zu draws of random seeds, q from %zu",
                enrichment->top_count, enrichment->candidate_count,
                ow_layer(listing.data, OW_GENE_SET)->count, enrichment->draws, options.draws);
    listing.findings = enrichment->findings;
    listing.evidence = enrichment->evidence;
    call->table = enrichment_table(enrichment, &listing, top);
    return true;
}

const OwCommand ow_enrich_commands[] = {
    {.name = "enrich",
     .usage = "",
     .summary = "the gene sets at the top of the ranking",
     .details =
         "Neighbours in a network share pathways, so any seeds have some sets at their top. p and q "
         "therefore compare a set's weight, which is its overlap with higher scores counting for more, "
         "with that for random seeds of like degree. A set is hidden if it rests on one gene, or if better "
         "ones hold half of its weight.",
     .example = "seeds BRCA1 BRCA2 PALB2; enrich top=5",
     .options =
         (const OwOption[]){
             {"top", "N|all", "how many sets (default 20)", OW_A_CHOICE},
             {"genes", "N", "how many of the best genes (default: a twentieth, from 10 to 100)", OW_PLAIN},
             {"known", "yes|no", "let the seeds be among them (default no)", OW_A_CHOICE},
             {"fold", "yes|no", "hide the sets that repeat a better one (default yes)", OW_A_CHOICE},
             {"n", "N", "draws of random seeds (default 400)", OW_PLAIN},
             {"seed", "N", "of the random numbers (default 1)", OW_PLAIN},
             {0}},
     .run = run_enrich},
    {0},
};
