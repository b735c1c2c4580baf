/* What stands behind a ranking: why. */
#include "analysis/explain/why.h"
#include "shell/command.h"

enum { DEFAULT_TOP = 20 };

/* Without layer=, in the first ranked layer that has the name. */
static bool find_ranked(const OwCall *call, const OwRanking *ranking, unsigned *layer, uint32_t *node,
                        GError **error)
{
    const OwDataset *data = call->state->scene->data;
    if (!ow_call_layer(call, ranking, layer, error))
        return false;
    for (unsigned other = *layer; !ow_call_text(call, "layer") && other < ranking->layer_count; other++) {
        if (ranking->values[other] && ow_dataset_find(data, other, call->args[0], NULL) != OW_NONE) {
            *layer = other;
            break;
        }
    }
    *node = ow_dataset_find(data, *layer, call->args[0], error);
    return *node != OW_NONE;
}

static bool run_why(OwCall *call, GError **error)
{
    size_t top = DEFAULT_TOP;
    g_auto(OwQuery) query = {0};
    if (!ow_call_top(call, &top, error) || !ow_state_query(call->state, &query, error))
        return false;
    OwRun run = ow_state_run(call->state, NULL, call->job);
    g_autoptr(OwRanking) ranking = ow_ranking_new(&run, &query, error);
    unsigned layer = OW_GENE;
    uint32_t node = OW_NONE;
    if (!ranking || !find_ranked(call, ranking, &layer, &node, error))
        return false;
    call->table = ow_why_table(&run, &query, ranking, layer, node, top, error);
    if (call->table && ow_table_rows(call->table) == 0)
        ow_job_note(call->job, "%s is not reached from the seeds: its score is 0",
                    ow_node_label(run.scene->data, layer, node));
    return call->table != NULL;
}

const OwCommand ow_finding_commands[] = {
    {.name = "why",
     .usage = "GENE",
     .summary = "the share of a gene's score that comes from each seed, and by which path",
     .details =
         "The amounts add up to the score and the shares to 1. Teleport has its own row, the two rounds "
         "of trwr are told apart, and seeds past the top are summed in a last row. The path is the "
         "strongest of the shortest ones, with the source of each edge.\n"
         "Where a model's terms can count against a gene, their shares are negative. For a driver, use "
         "drivers why=GENE.",
     .example = "cancer \"Breast cancer\"; why TP53 top=5",
     .least_args = 1,
     .most_args = 1,
     .noun = OW_A_GENE,
     .options = (const OwOption[]){{"top", "N|all", "how many seeds (default 20)", OW_A_CHOICE},
                                   {"layer", "NAME", "the node's layer (default: the first with that name)",
                                    OW_A_LAYER},
                                   {0}},
     .run = run_why},
    {0},
};
