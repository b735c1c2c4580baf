#include "analysis/explain/enrich.h"
#include "commands/cohort/set_columns.h"
#include "shell/command.h"

enum { DEFAULT_TOP = 20, USUAL_GENES = 100, LEAST_GENES = 10, USUAL_DRAWS = 400, MOST_DRAWS = 100000 };

static OwTable *table_of(const OwEnrichment *enrichment, const OwSetListing *listing, size_t top)
{
    OwTable *table = OW_TABLE({"set", OW_TEXT}, {"overlap", OW_INTEGER}, {"size", OW_INTEGER},
                              {"expected", OW_SCORE}, {"p", OW_SCORE}, {"q", OW_SCORE});
    ow_add_set_columns(table, listing);
    ow_table_add_column(table, "weight", OW_SCORE);
    ow_table_add_column(table, "expected_weight", OW_SCORE);
    g_autoptr(GArray) shown = ow_shown_findings(listing);
    for (unsigned i = 0; i < shown->len && ow_table_rows(table) < top; i++) {
        const OwSetFinding *finding =
            &g_array_index(enrichment->findings, OwSetFinding, g_array_index(shown, uint32_t, i));
        OwEnrichedSet set = enrichment->sets[finding->set];
        if (ow_shown_gene(listing, finding) != OW_NONE)
            continue;
        ow_add_set_name(table, listing, finding);
        ow_table_add_number(table, set.overlap);
        ow_table_add_number(table, set.size);
        ow_table_add_number(table, set.expected);
        ow_table_add_number(table, set.p);
        ow_table_add_number(table, set.q);
        ow_add_set_cells(table, listing, finding, NULL);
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
    OwSetListing listing = {.data = run.scene->data, .collapses = true};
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
    call->table = table_of(enrichment, &listing, top);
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
