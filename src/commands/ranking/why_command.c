/* What a score is made of, as a table. */
#include "analysis/explain/why.h"

#include "base/text.h"
#include "shell/command.h"

enum { DEFAULT_TOP = 20 };

typedef struct {
    const char *seed, *round, *kind, *path;
    double amount;
} Row;

static void add_row(OwTable *table, const OwWhy *why, Row row)
{
    ow_table_add_text(table, row.seed);
    ow_table_add_number(table, why->total != 0 ? row.amount / why->total : NAN);
    if (why->has_rounds)
        ow_table_add_text(table, row.round);
    if (why->has_other_layers)
        ow_table_add_text(table, row.kind);
    ow_table_add_number(table, row.amount);
    ow_table_add_text(table, row.path);
    if (why->evidence != 1)
        ow_table_add_number(table, why->evidence);
}

static void add_term(OwTable *table, const OwDataset *data, const OwWhy *why, const OwWhyTerm *term)
{
    const OwShare *share = &term->share;
    bool is_itself = term->path && !term->path->steps;
    if (share->node == OW_NONE) {
        add_row(table, why, (Row){.seed = share->label, .amount = share->amount});
    } else if (is_itself && term->of_other_cancers) {
        add_row(table, why,
                (Row){.seed = "known for other cancers", .round = share->label, .amount = share->amount});
    } else {
        g_autofree char *name = g_strconcat(ow_node_label(data, share->layer, share->node),
                                            term->of_other_cancers ? " (other cancers)" : "", NULL);
        g_autofree char *path = term->path && !is_itself ? ow_path_text(data, term->path) : NULL;
        add_row(table, why,
                (Row){name, share->label, ow_layer(data, share->layer)->name, is_itself ? "itself" : path,
                      share->amount});
        ow_table_mention_node(table, share->layer, ow_node_name(data, share->layer, share->node));
    }
}

static OwTable *table_of(const OwDataset *data, const OwWhy *why)
{
    OwTable *table = OW_TABLE({"seed", OW_TEXT}, {"share", OW_SCORE});
    if (why->has_rounds)
        ow_table_add_column(table, "round", OW_TEXT);
    if (why->has_other_layers)
        ow_table_add_column(table, "kind", OW_TEXT);
    ow_table_add_column(table, "amount", OW_SCORE);
    ow_table_add_column(table, "path", OW_TEXT);
    if (why->evidence != 1)
        ow_table_add_column(table, "evidence", OW_SCORE);
    for (unsigned i = 0; i < why->terms->len; i++)
        add_term(table, data, why, &g_array_index(why->terms, OwWhyTerm, i));
    for (unsigned i = 0; i < why->rests->len; i++) {
        const OwWhyRest *rest = &g_array_index(why->rests, OwWhyRest, i);
        g_autofree char *seeds = g_strdup_printf("%zu other seed%s", rest->count, ow_plural(rest->count));
        const char *name = rest->count > 0 ? seeds : "the cancer";
        if (rest->of_other_cancers)
            name = "the rest, from all cancers";
        add_row(table, why, (Row){.seed = name, .round = rest->round, .amount = rest->amount});
    }
    return table;
}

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
    if (!ow_call_top(call, &top, error) || !ow_state_query(call->state, call->job, &query, error))
        return false;
    OwRun run = ow_state_run(call->state, NULL, call->job);
    g_autoptr(OwRanking) ranking = ow_ranking_new(&run, &query, error);
    unsigned layer = OW_GENE;
    uint32_t node = OW_NONE;
    if (!ranking || !find_ranked(call, ranking, &layer, &node, error))
        return false;
    g_autoptr(OwWhy) why = ow_why_new(&run, &query, ranking, (OwMergedNode){layer, node}, top, error);
    if (!why)
        return false;
    call->table = table_of(run.scene->data, why);
    if (why->evidence != 1) {
        OwGeneEvidence own = query.evidence->of[node];
        ow_job_note(call->job,
                    "%s is mutated in %.0f patient%s, where passengers would give %.2g, so it scores %.3g "
                    "times as high as a gene that is as near to the seeds and never mutated",
                    ow_node_label(run.scene->data, layer, node), own.carriers,
                    ow_plural((size_t)own.carriers), own.expected, why->evidence);
    }
    if (ow_table_rows(call->table) == 0)
        ow_job_note(call->job, "%s is not reached from the seeds: its score is 0",
                    ow_node_label(run.scene->data, layer, node));
    return true;
}

const OwCommand ow_finding_commands[] = {
    {.name = "why",
     .usage = "GENE",
     .summary = "the share of a gene's score that comes from each seed, and by which path",
     .details =
         "The amounts add up to the score and the shares to 1. Teleport has its own row, the two rounds "
         "of trwr are told apart, and seeds past the top are summed in a last row. The path is the "
         "strongest of the shortest ones, with the source of each edge. The column evidence has the factor "
         "for the gene's own mutations, which every amount includes.\n"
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
