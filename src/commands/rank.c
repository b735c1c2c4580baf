/* The ranking as a table. */
#include "commands/command.h"

enum { DEFAULT_TOP = 20 };

static bool run_rank(OwCall *call, GError **error)
{
    size_t top = DEFAULT_TOP;
    bool with_known = false;
    if (!ow_call_top(call, &top, error) || !ow_call_flag(call, "known", &with_known, error))
        return false;
    g_autoptr(OwRanking) ranking = ow_state_ranking(call->state, call->job, error);
    unsigned layer = OW_GENE;
    if (!ranking || !ow_call_layer(call, ranking, &layer, error))
        return false;
    OwRun run = ow_state_run(call->state, NULL, call->job);
    ow_run_note_remark(&run);

    const OwDataset *data = run.scene->data;
    const char *const *labels = ow_dataset_attribute(data, layer, "name");
    OwTable *table = call->table =
        OW_TABLE({"rank", OW_INTEGER}, {ow_layer(data, layer)->name, OW_TEXT}, {"score", OW_SCORE});
    if (labels)
        ow_table_add_column(table, "name", OW_TEXT);
    if (with_known)
        ow_table_add_column(table, "known", OW_TEXT);
    g_autoptr(GArray) order = ow_ranking_order(ranking, run.scene, layer, with_known, top);
    for (unsigned i = 0; i < order->len; i++) {
        uint32_t node = g_array_index(order, uint32_t, i);
        ow_table_add_number(table, i + 1);
        ow_table_add_text(table, ow_node_name(data, layer, node));
        ow_table_add_number(table, ow_ranking_score(ranking, layer, node));
        if (labels)
            ow_table_add_text(table, labels[node]);
        if (with_known)
            ow_table_add_text(table, ranking->known[layer][node] ? "yes" : "no");
    }
    return true;
}

const OwCommand ow_rank_commands[] = {
    {.name = "rank",
     .usage = "",
     .summary = "rank the genes, or the nodes of another layer, for the seeds",
     .details = "Equal scores are ordered by name. The seeds and the cancer's known links are left out "
                "unless asked for.",
     .example = "cancer \"Breast cancer\"; rank top=10; rank layer=mirna top=3",
     .options = (const OwOption[]){{"top", "N|all", "how many (default 20)", OW_A_CHOICE},
                                   {"layer", "NAME", "the layer to rank (default gene)", OW_A_LAYER},
                                   {"known", "yes|no", "include the known links (default no)", OW_A_CHOICE},
                                   {0}},
     .run = run_rank},
    {0},
};
