#include "commands/cohort/subnetworks.h"

#include "base/statistics.h"
#include "base/text.h"
#include "commands/cohort/group_option.h"
#include "commands/ranking/excerpt_call.h"
#include "commands/session/gene_file.h"
#include "present/network/excerpt_files.h"

enum { MOST_SHUFFLES = 1000000, LEAST_PATIENTS = 5 };

const char ow_subnetworks_method[] =
    "Each gene's network-free evidence was combined with a prior that grows with the heat that it receives "
    "from the other genes. Genes with a posterior above 0.3 formed connected components, scored by their "
    "genes' evidence and closeness. A component's family-wise p is the share of shuffles of the evidence, "
    "among genes of like degree, whose best component reached 93% of its score. Large components were split "
    "by modularity (Blondel et al. 2008) into subnetworks that share their p; in tumors, a part with no "
    "likely driver was tested apart, and more strictly.";

static void note_reading(OwJob *job, const char *name, const OwGeneList *table, const OwGeneScores *scores)
{
    static const char *const tails[] = {[OW_TAIL_UP] = "high values count",
                                        [OW_TAIL_DOWN] = "low values count",
                                        [OW_TAIL_BOTH] = "both high and low values count"};
    ow_job_note(job, "%s: %s", name, table->columns);
    if (scores->tail != OW_TAIL_AUTOMATIC)
        ow_job_note(job, "%s: %s; sign=up, down or both chooses", name, tails[scores->tail]);
    if (scores->hits_only)
        ow_job_note(job,
                    "%s lists hits only, so all other genes count as measured and unaltered; a table of all "
                    "tested genes is safer",
                    name);
    else if (scores->use == OW_RANKED_SCORES)
        ow_job_note(job, "%s: the scores are neither p-values nor z-scores, so only their order counts",
                    name);
    if (scores->unknown)
        ow_job_note(job, "%s: left out %u row%s whose gene is in no loaded file", name, scores->unknown,
                    ow_plural(scores->unknown));
    if (scores->repeated)
        ow_job_note(job, "%s: %u row%s of a gene that has another; its strongest counts", name,
                    scores->repeated, ow_plural(scores->repeated));
}

static OwGeneScores *scores_of_file(const OwCall *call, GError **error)
{
    const char *name = ow_call_text(call, "file");
    unsigned tail = OW_TAIL_AUTOMATIC;
    if (ow_call_text(call, "site") || ow_call_text(call, "group"))
        return ow_fail_null(error, "file= takes the place of the tumors; leave out site= and group=");
    if (ow_call_text(call, "sign") && !ow_call_choice(call, "sign", &tail, error))
        return NULL;
    g_autoptr(OwGeneList) table = ow_call_gene_file(call, error);
    if (!table)
        return NULL;
    if (table->genes->len == 0)
        return ow_fail_null(error, "%s has no row with a gene and a score", name);
    g_autoptr(OwGeneScores) scores = ow_gene_scores_of_table(call->state->scene, table, tail);
    if (scores->unknown == table->genes->len)
        return ow_fail_null(error,
                            "%s: none of its %u names, such as %s, is a gene of the network; load a table of "
                            "aliases, or a network with such names",
                            name, table->genes->len, g_array_index(table->genes, OwListedGene, 0).name);
    if (tail != OW_TAIL_AUTOMATIC && tail != OW_TAIL_UP && !scores->sign)
        return ow_fail_null(error, "%s has no negative value, so sign= has nothing to choose", name);
    note_reading(call->job, name, table, scores);
    return g_steal_pointer(&scores);
}

static OwGeneScores *scores_of_tumors(const OwCall *call, GError **error)
{
    if (ow_call_text(call, "column") || ow_call_text(call, "sign"))
        return ow_fail_null(error, "column= and sign= describe a table of scores; name it with file=");
    if (call->state->scene->data->cohort->sample_count == 0)
        return ow_fail_null(error, "subnetworks need tumors or gene scores; load a MAF, or give file=SCORES");
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    if (!group)
        return NULL;
    if (group->patient_count < LEAST_PATIENTS)
        return ow_fail_null(
            error, "%s has %u patient%s, and subnetworks need at least %d; pick a larger group", group->name,
            group->patient_count, ow_plural(group->patient_count), LEAST_PATIENTS);
    OwGeneScores *scores = ow_gene_scores_of_group(call->state->scene, group, call->job, error);
    if (scores && scores->untested)
        ow_job_note(call->job, "drivers cannot test these tumors, so a family of long genes may pass for a "
                               "subnetwork; a MAF would tell them apart");
    return scores;
}

static OwSubnetworks *subnetworks_after(const OwCall *call, size_t shuffles, uint64_t seed, GError **error)
{
    const OwScene *scene = call->state->scene;
    if (ow_sparse_entries(ow_scene_merged(scene)) == 0)
        return ow_fail_null(error, "subnetworks need a gene network; load one, or fetch string");
    g_autoptr(OwGeneScores) scores =
        ow_call_text(call, "file") ? scores_of_file(call, error) : scores_of_tumors(call, error);
    OwSubnetworks *found = scores ? ow_subnetworks_of(scene, scores, shuffles, seed, call->job, error) : NULL;
    if (found && scores->use == OW_RANKED_AS_DENSE)
        ow_job_note(call->job, "so many genes stand out that only the order of their scores counts");
    if (found && found->least_weight > 0)
        ow_job_note(call->job, "the network is so dense that only its edges of weight %g or more count",
                    (double)found->least_weight);
    return found;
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

static void add_tumor_cells(OwTable *table, const OwSubnetworkTumors *tumors)
{
    ow_table_add_number(table, tumors->patients);
    ow_table_add_text(table, tumors->exclusive ? "yes" : "no");
    ow_table_add_number(table, tumors->exclusive_p);
}

static void add_sign_cells(OwTable *table, const OwSubnetwork *item, const int8_t *signs)
{
    uint32_t up = 0;
    for (uint32_t i = 0; i < item->size; i++)
        up += signs[item->genes[i]] > 0;
    ow_table_add_number(table, up);
    ow_table_add_number(table, item->size - up);
}

/* `tumors` is NULL for a table of scores. */
static OwTable *subnetwork_table(const OwDataset *data, const OwSubnetworks *found,
                                 const OwSubnetworkTumors *tumors)
{
    OwTable *table = OW_TABLE({"subnetwork", OW_INTEGER}, {"size", OW_INTEGER}, {"p", OW_SCORE},
                              {"genes", OW_TEXT}, {"status", OW_TEXT}, {"name", OW_TEXT});
    if (tumors) {
        ow_table_add_column(table, "patients", OW_INTEGER);
        ow_table_add_column(table, "exclusive", OW_TEXT);
        ow_table_add_column(table, "p_exclusive", OW_SCORE);
    } else if (found->scores->sign) {
        ow_table_add_column(table, "up", OW_INTEGER);
        ow_table_add_column(table, "down", OW_INTEGER);
    }
    ow_table_add_column(table, "component", OW_INTEGER);
    ow_table_add_column(table, "p_alone", OW_SCORE);
    for (uint32_t i = 0; i < found->count; i++) {
        const OwSubnetwork *item = &found->items[i];
        g_autofree char *genes = ow_subnetwork_genes_text(data, item);
        ow_table_add_number(table, i + 1);
        ow_table_add_number(table, item->size);
        ow_table_add_number(table, item->p);
        ow_table_add_text(table, genes);
        ow_table_add_text(table, status_of(item));
        ow_table_add_text(table, item->set == OW_NONE ? NULL : ow_node_label(data, OW_GENE_SET, item->set));
        if (tumors)
            add_tumor_cells(table, &tumors[i]);
        else if (found->scores->sign)
            add_sign_cells(table, item, found->scores->sign);
        ow_table_add_number(table, item->component + 1);
        ow_table_add_number(table, item->p_alone);
    }
    return table;
}

static OwTable *gene_table(const OwDataset *data, const OwSubnetworks *found)
{
    const OwGeneScores *scores = found->scores;
    OwTable *table = OW_TABLE({"gene", OW_TEXT}, {"subnetwork", OW_INTEGER}, {"score", OW_SCORE},
                              {"p", OW_SCORE}, {"status", OW_TEXT});
    if (scores->patients)
        ow_table_add_column(table, "patients", OW_INTEGER);
    else if (scores->sign)
        ow_table_add_column(table, "sign", OW_TEXT);
    for (uint32_t i = 0; i < found->count; i++) {
        const OwSubnetwork *item = &found->items[i];
        for (const uint32_t *gene = item->genes; gene < item->genes + item->size; gene++) {
            ow_table_add_text(table, ow_node_name(data, OW_GENE, *gene));
            ow_table_add_number(table, i + 1);
            ow_table_add_number(table, scores->z[*gene]);
            ow_table_add_number(table, item->p);
            ow_table_add_text(table, status_of(item));
            if (scores->patients)
                ow_table_add_number(table, scores->patients[*gene]);
            else if (scores->sign)
                ow_table_add_text(table, scores->sign[*gene] > 0 ? "up" : "down");
        }
    }
    return table;
}

OwTable *ow_call_subnetwork_table(const OwCall *call, const OwSubnetworks *found)
{
    g_autoptr(OwGroup) group = found->scores->patients ? ow_call_group(call, NULL) : NULL;
    g_autofree OwSubnetworkTumors *tumors = group ? ow_subnetwork_tumors(found, group) : NULL;
    return subnetwork_table(call->state->scene->data, found, tumors);
}

static void note_result(OwJob *job, const OwSubnetworks *found)
{
    if (found->count == 0)
        ow_job_note(job, "no subnetwork was found; genes with both a score and an edge: %u",
                    found->measured_count);
    else if (ow_permutation_p(0, found->shuffles) > OW_SUBNETWORK_P)
        ow_job_note(job, "%zu shuffles are too few for any p to reach %g; raise n=", found->shuffles,
                    OW_SUBNETWORK_P);
    else
        ow_job_note(job, "%u of %u subnetwork%s significant (family-wise p <= %g, %zu shuffles of %u genes)",
                    found->significant_count, found->count, found->count == 1 ? " is" : "s are",
                    OW_SUBNETWORK_P, found->shuffles, found->measured_count);
}

static bool run_subnetworks(OwCall *call, GError **error)
{
    enum { SUBNETWORKS, GENES, EDGES };
    unsigned rows = SUBNETWORKS;
    if (!ow_check_graph_or_table_name(call->output, error) || !ow_call_choice(call, "rows", &rows, error))
        return false;
    g_autoptr(OwSubnetworks) found = ow_call_subnetworks(call, error);
    if (!found)
        return false;
    note_result(call->job, found);
    const OwScene *scene = call->state->scene;
    bool as_graph = call->output && ow_is_graph_file(call->output);
    if (!as_graph && rows != EDGES) {
        call->table = rows == GENES ? gene_table(scene->data, found) : ow_call_subnetwork_table(call, found);
        return true;
    }
    g_autoptr(OwExcerpt) excerpt = ow_subnetworks_as_excerpt(scene, found, 0, found->count);
    if (!as_graph) {
        call->table = ow_excerpt_edge_table(excerpt);
        return true;
    }
    g_autoptr(OwTable) nodes = gene_table(scene->data, found);
    return ow_call_save_graph(call, excerpt, nodes, error);
}

const OwOption ow_subnetwork_search_options[] = {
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
         "It takes the picked tumors, or any table of gene scores, such as DESeq2's, MAGeCK's or MutSig's. A "
         "gene is a member when its own evidence, with that of the genes around it, is high. The p is "
         "family-wise, from shuffles of the evidence among genes of like degree; above 0.05 a subnetwork is "
         "only a candidate. A large connected component is split into subnetworks that share its p, and "
         "p_alone tells which would stand alone.\n"
         "subnetwork=N hands a row's genes to seeds, site, pairs, survival and plot oncoplot. After \">\", "
         ".graphml, .sif or .cyjs gives a graph file, and plot subnetworks draws them.",
     .example = "subnetworks; subnetworks rows=genes; seeds subnetwork=1",
     .options = (const OwOption[]){{"rows", "subnetworks|genes|edges",
                                    "what the table lists (default: subnetworks)", OW_A_CHOICE},
                                   {0}},
     .shared_options = ow_subnetwork_search_options,
     .flags = OW_OWN_OUTPUT,
     .run = run_subnetworks},
    {0},
};
