#include "commands/cohort/subnetworks.h"

#include <math.h>

#include "base/text.h"
#include "commands/cohort/group_option.h"
#include "io/formats/gene_list.h"

enum { MOST_SHUFFLES = 1000000, LEAST_PATIENTS = 5 };

const char ow_subnetworks_method[] =
    "Each gene's network-free evidence was combined with a prior that grows with the heat that it receives "
    "from the other genes, and the connected components of the genes with a posterior above 0.35 were "
    "scored. "
    "Their family-wise p is the share of shuffles of the evidence, among genes of like degree, whose best "
    "component scored as high.";

static OwGeneScores *scores_of_file(const OwCall *call, GError **error)
{
    unsigned tail = OW_TAIL_AUTOMATIC;
    if (ow_call_text(call, "sign") && !ow_call_choice(call, "sign", &tail, error))
        return NULL;
    g_autofree char *path = ow_call_path(call, ow_call_text(call, "file"));
    g_autoptr(OwGeneList) table = ow_gene_list_read(path, ow_call_text(call, "column"), call->job, error);
    return table ? ow_gene_scores_of_table(call->state->scene, table, tail) : NULL;
}

static OwGeneScores *scores_of_tumors(const OwCall *call, GError **error)
{
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    if (!group)
        return NULL;
    if (group->patient_count < LEAST_PATIENTS)
        return ow_fail_null(
            error, "%s has %u patient%s, and subnetworks need at least %d; pick a larger group", group->name,
            group->patient_count, ow_plural(group->patient_count), LEAST_PATIENTS);
    return ow_gene_scores_of_group(call->state->scene, group, call->job, error);
}

static OwSubnetworks *subnetworks_after(const OwCall *call, size_t shuffles, uint64_t seed, GError **error)
{
    g_autoptr(OwGeneScores) scores =
        ow_call_text(call, "file") ? scores_of_file(call, error) : scores_of_tumors(call, error);
    return scores ? ow_subnetworks_of(call->state->scene, scores, shuffles, seed, call->job, error) : NULL;
}

OwSubnetworks *ow_call_subnetworks(const OwCall *call, GError **error)
{
    size_t shuffles = OW_SUBNETWORK_SHUFFLES;
    uint64_t seed = 0;
    if (!ow_call_count(call, "n", 1, MOST_SHUFFLES, &shuffles, error) || !ow_call_seed(call, &seed, error))
        return NULL;
    return subnetworks_after(call, shuffles, seed, error);
}

char *ow_call_subnetwork_genes(const OwCall *call, GError **error)
{
    size_t number = 1;
    if (!ow_call_count(call, "subnetwork", 1, OW_MANY, &number, error))
        return NULL;
    g_autoptr(OwSubnetworks) found = subnetworks_after(call, 0, 0, error);
    if (!found)
        return NULL;
    if (number > found->count)
        return ow_fail_null(error, "there is no subnetwork %zu; `subnetworks` lists %u", number,
                            found->count);
    return ow_subnetwork_genes_text(call->state->scene->data, &found->items[number - 1]);
}

static const char *status_of(const OwSubnetwork *item)
{
    return item->p <= OW_SUBNETWORK_P ? "significant" : "candidate";
}

static OwTable *subnetwork_table(const OwDataset *data, const OwSubnetworks *found)
{
    OwTable *table = OW_TABLE({"subnetwork", OW_INTEGER}, {"size", OW_INTEGER}, {"p", OW_SCORE},
                              {"genes", OW_TEXT}, {"status", OW_TEXT}, {"name", OW_TEXT});
    for (uint32_t i = 0; i < found->count; i++) {
        const OwSubnetwork *item = &found->items[i];
        g_autofree char *genes = ow_subnetwork_genes_text(data, item);
        ow_table_add_number(table, i + 1);
        ow_table_add_number(table, item->size);
        ow_table_add_number(table, item->p);
        ow_table_add_text(table, genes);
        ow_table_add_text(table, status_of(item));
        ow_table_add_text(table, item->set == OW_NONE ? NULL : ow_node_label(data, OW_GENE_SET, item->set));
    }
    return table;
}

static OwTable *gene_table(const OwDataset *data, const OwSubnetworks *found)
{
    OwTable *table = OW_TABLE({"gene", OW_TEXT}, {"subnetwork", OW_INTEGER}, {"score", OW_SCORE},
                              {"p", OW_SCORE}, {"status", OW_TEXT});
    for (uint32_t i = 0; i < found->count; i++) {
        const OwSubnetwork *item = &found->items[i];
        for (const uint32_t *gene = item->genes; gene < item->genes + item->size; gene++) {
            ow_table_add_text(table, ow_node_label(data, OW_GENE, *gene));
            ow_table_add_number(table, i + 1);
            ow_table_add_number(table, found->scores->z[*gene]);
            ow_table_add_number(table, item->p);
            ow_table_add_text(table, status_of(item));
        }
    }
    return table;
}

static bool run_subnetworks(OwCall *call, GError **error)
{
    enum { SUBNETWORKS, GENES };
    unsigned rows = SUBNETWORKS;
    if (!ow_call_choice(call, "rows", &rows, error))
        return false;
    g_autoptr(OwSubnetworks) found = ow_call_subnetworks(call, error);
    if (!found)
        return false;
    const OwDataset *data = call->state->scene->data;
    call->table = rows == GENES ? gene_table(data, found) : subnetwork_table(data, found);
    return true;
}

static const OwOption search_options[] = {
    {"file", "SCORES", "a table of gene scores, in place of the tumors", OW_A_PATH},
    {"column", "COLUMN", "the table's column of p-values or scores", OW_PLAIN},
    {"sign", "auto|up|down|both", "which end of signed scores counts (default: auto)", OW_A_CHOICE},
    {"n", "N", "how many shuffles (default: 1000)", OW_PLAIN},
    {"seed", "N", "of the shuffles", OW_PLAIN},
    OW_GROUP_OPTIONS,
    {0},
};

const OwCommand ow_subnetwork_commands[] = {
    {.name = "subnetworks",
     .usage = "",
     .summary = "connected sets of genes that are significantly altered",
     .details =
         "A gene is a member when its own evidence, with that of the genes around it, is high. The p is "
         "family-wise, from shuffles of the evidence among genes of like degree.",
     .example = "subnetworks n=100",
     .options =
         (const OwOption[]){
             {"rows", "subnetworks|genes", "what the table lists (default: subnetworks)", OW_A_CHOICE}, {0}},
     .shared_options = search_options,
     .run = run_subnetworks},
    {0},
};
