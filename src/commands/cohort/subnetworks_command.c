#include "commands/cohort/subnetworks_command.h"

#include <math.h>

#include "analysis/cohort/confounders.h"
#include "analysis/subnetworks/beliefs.h"
#include "base/statistics.h"
#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "commands/pictures/plot_type.h"
#include "commands/ranking/excerpt_call.h"
#include "present/network/excerpt_files.h"

enum { MOST_SHUFFLES = 1000000, GENES_NAMED_PER_PART = 3 };
/* By default the figure fills a page, and shows some candidates if little is significant. */
enum { LEAST_PANELS = 4, USUAL_PANELS = 9, MOST_ROWS = 100, GENES_IN_A_TITLE = 2 };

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
    if (ow_call_names_group(call))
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

static OwGroup *group_to_search(const OwCall *call, GError **error)
{
    if (ow_call_text(call, "column") || ow_call_text(call, "sign"))
        return ow_fail_null(error, "column= and sign= describe a table of scores; name it with file=");
    if (call->state->scene->data->cohort->sample_count == 0)
        return ow_fail_null(error, "subnetworks need tumors or gene scores; load a MAF, or give file=SCORES");
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    if (group && !ow_enough_tumors(ow_group_label(group), group->patient_count, OW_LEAST_TUMORS, error))
        return NULL;
    return g_steal_pointer(&group);
}

static void note_caveats(OwJob *job, const OwSubnetworks *found)
{
    if (found->scores->untested)
        ow_job_note(job, "drivers cannot test these tumors, so a family of long genes may pass for a "
                         "subnetwork; a MAF would tell them apart");
    if (found->scores->use == OW_RANKED_AS_DENSE)
        ow_job_note(job, "so many genes stand out that only the order of their scores counts");
    if (found->least_weight > 0)
        ow_job_note(job, "the network is so dense that only its edges of weight %g or more count",
                    (double)found->least_weight);
}

OwSubnetworks *ow_call_subnetworks(const OwCall *call, GError **error)
{
    const OwScene *scene = call->state->scene;
    size_t shuffles = OW_SUBNETWORK_SHUFFLES;
    uint64_t seed = 0;
    if (!ow_call_count(call, "n", 1, MOST_SHUFFLES, &shuffles, error) || !ow_call_seed(call, &seed, error))
        return NULL;
    if (ow_sparse_entries(ow_scene_merged(scene)) == 0)
        return ow_fail_null(error, "subnetworks need a gene network; load one, or fetch string");
    g_autoptr(OwGroup) group = NULL;
    OwGeneScores *scores = NULL;
    if (ow_call_text(call, "file"))
        scores = scores_of_file(call, error);
    else if ((group = group_to_search(call, error)))
        scores = ow_gene_scores_of_group(scene, group, call->job, error);
    OwSubnetworks *found =
        scores ? ow_subnetworks_of(scene, scores, group, shuffles, seed, call->job, error) : NULL;
    if (found)
        note_caveats(call->job, found);
    return found;
}

static char *gene_list(const OwDataset *data, const OwSubnetwork *subnetwork)
{
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < subnetwork->size; i++)
        g_string_append_printf(text, "%s%s", i ? "," : "", ow_node_name(data, OW_GENE, subnetwork->genes[i]));
    return g_string_free(text, false);
}

char *ow_call_subnetwork_genes(const OwCall *call, GError **error)
{
    size_t number = 1;
    if (!ow_call_count(call, "subnetwork", 1, OW_MANY, &number, error))
        return NULL;
    g_autoptr(OwSubnetworks) found = ow_call_subnetworks(call, error);
    if (!found)
        return NULL;
    if (number > found->rows->len)
        return ow_fail_null(error, "there is no subnetwork %zu; `subnetworks` lists %u", number,
                            found->rows->len);
    return gene_list(call->state->scene->data, found->rows->pdata[number - 1]);
}

static const char *status_of(const OwSubnetwork *subnetwork)
{
    return ow_subnetwork_is_significant(subnetwork) ? "significant" : "candidate";
}

static void add_sign_cells(OwTable *table, const OwSubnetwork *subnetwork, const int8_t *signs)
{
    uint32_t up = 0;
    for (uint32_t i = 0; i < subnetwork->size; i++)
        up += signs[subnetwork->genes[i]] > 0;
    ow_table_add_number(table, up);
    ow_table_add_number(table, subnetwork->size - up);
}

static void add_parts_cell(OwTable *table, const OwDataset *data, const GPtrArray *parts)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < parts->len; i++) {
        const OwSubnetwork *part = parts->pdata[i];
        g_autofree char *genes = ow_subnetwork_leading_genes(data, part, GENES_NAMED_PER_PART);
        g_string_append_printf(text, "%s%s", i ? "; " : "", genes);
        if (part->name.text)
            g_string_append_printf(text, " (%s)", part->name.text);
    }
    ow_table_add_text(table, text->str);
}

static OwTable *subnetwork_table(const OwDataset *data, const OwSubnetworks *found)
{
    OwTable *table = OW_TABLE({"subnetwork", OW_INTEGER}, {"size", OW_INTEGER}, {"p", OW_SCORE},
                              {"genes", OW_TEXT}, {"status", OW_TEXT}, {"name", OW_TEXT});
    if (found->scores->patients) {
        ow_table_add_column(table, "patients", OW_INTEGER);
        ow_table_add_column(table, "exclusive", OW_TEXT);
        ow_table_add_column(table, "p_exclusive", OW_SCORE);
        ow_table_add_column(table, "p_network", OW_SCORE);
    } else if (found->scores->sign) {
        ow_table_add_column(table, "up", OW_INTEGER);
        ow_table_add_column(table, "down", OW_INTEGER);
    }
    ow_table_add_column(table, "parts", OW_TEXT);
    for (unsigned row = 0; row < found->rows->len; row++) {
        const OwSubnetwork *subnetwork = found->rows->pdata[row];
        g_autofree char *genes = gene_list(data, subnetwork);
        ow_table_add_number(table, row + 1);
        ow_table_add_number(table, subnetwork->size);
        ow_table_add_number(table, subnetwork->p);
        ow_table_add_text(table, genes);
        for (uint32_t i = 0; i < subnetwork->size; i++)
            ow_table_mention_node(table, OW_GENE, ow_node_name(data, OW_GENE, subnetwork->genes[i]));
        ow_table_add_text(table, status_of(subnetwork));
        ow_table_add_text(table, subnetwork->name.text);
        if (found->scores->patients) {
            ow_table_add_number(table, subnetwork->patients);
            ow_table_add_text(table, subnetwork->p_exclusive <= OW_SUBNETWORK_P ? "yes" : "no");
            ow_table_add_number(table, subnetwork->p_exclusive);
            ow_table_add_number(table, subnetwork->p_network);
        } else if (found->scores->sign) {
            add_sign_cells(table, subnetwork, found->scores->sign);
        }
        add_parts_cell(table, data, subnetwork->parts);
    }
    return table;
}

/* From 1; NAN if the subnetwork has no parts. */
static double part_number(const OwSubnetwork *subnetwork, uint32_t gene)
{
    for (unsigned index = 0; index < subnetwork->parts->len; index++) {
        const OwSubnetwork *part = subnetwork->parts->pdata[index];
        for (uint32_t i = 0; i < part->size; i++)
            if (part->genes[i] == gene)
                return index + 1;
    }
    return NAN;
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
    ow_table_add_column(table, "part", OW_INTEGER);
    for (unsigned row = 0; row < found->rows->len; row++) {
        const OwSubnetwork *subnetwork = found->rows->pdata[row];
        for (const uint32_t *gene = subnetwork->genes; gene < subnetwork->genes + subnetwork->size; gene++) {
            ow_table_add_node(table, OW_GENE, ow_node_name(data, OW_GENE, *gene));
            ow_table_add_number(table, row + 1);
            ow_table_add_number(table, scores->z[*gene]);
            ow_table_add_number(table, subnetwork->p);
            ow_table_add_text(table, status_of(subnetwork));
            if (scores->patients)
                ow_table_add_number(table, scores->patients[*gene]);
            else if (scores->sign)
                ow_table_add_text(table, scores->sign[*gene] > 0 ? "up" : "down");
            ow_table_add_number(table, part_number(subnetwork, *gene));
        }
    }
    return table;
}

static void note_result(OwJob *job, const OwSubnetworks *found)
{
    if (found->rows->len == 0)
        ow_job_note(job, "no subnetwork was found; genes with both a score and an edge: %u",
                    found->measured_count);
    else if (found->significant_count == 0 && ow_permutation_p(0, found->shuffles) > OW_SUBNETWORK_P)
        ow_job_note(job, "%zu shuffles are too few for any p to reach %g; raise n=", found->shuffles,
                    OW_SUBNETWORK_P);
    else
        ow_job_note(job, "%u of %u subnetwork%s significant (family-wise p <= %g, %zu shuffles of %u genes)",
                    found->significant_count, found->rows->len, found->rows->len == 1 ? " is" : "s are",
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
        call->table = rows == GENES ? gene_table(scene->data, found) : subnetwork_table(scene->data, found);
        return true;
    }
    g_autoptr(OwExcerpt) excerpt = ow_subnetworks_as_excerpt(
        scene, found->scores, (const OwSubnetwork **)found->rows->pdata, found->rows->len);
    if (!as_graph) {
        call->table = ow_excerpt_edge_table(excerpt);
        return true;
    }
    g_autoptr(OwTable) nodes = gene_table(scene->data, found);
    return ow_call_save_graph(call, excerpt, nodes, error);
}

/* `shown` is the row or one of its parts, which has no p of its own. */
static char *detail_of(const OwSubnetwork *row, const OwSubnetwork *shown)
{
    GString *text = g_string_new(ow_subnetwork_is_significant(row) ? "" : "candidate, ");
    g_string_append_printf(text, "p = %.2g", row->p);
    if (shown != row)
        g_string_append_printf(text, " for all %u parts together", row->parts->len);
    else if (row->patients > 0)
        g_string_append_printf(text, "; %u patient%s%s", row->patients, ow_plural(row->patients),
                               row->p_exclusive <= OW_SUBNETWORK_P ? ", low overlap" : "");
    return g_string_free(text, false);
}

static void clear_panel(void *data)
{
    OwSubnetworkPanel *panel = data;
    ow_unref(panel->excerpt);
    g_free(panel->title);
    g_free(panel->detail);
}

/* One for the row, or one for each of its parts. */
static void add_panels(GArray *panels, const OwScene *scene, const OwSubnetworks *found, unsigned index,
                       unsigned most)
{
    const OwSubnetwork *row = found->rows->pdata[index];
    const OwGeneScores *scores = found->scores;
    unsigned count = CLAMP(row->parts->len, 1, most);
    for (unsigned part = 0; part < count; part++) {
        const OwSubnetwork *shown = row->parts->len ? row->parts->pdata[part] : row;
        g_autofree char *genes = ow_subnetwork_leading_genes(scene->data, shown, GENES_IN_A_TITLE);
        const char *name = shown->name.text ? shown->name.text : genes;
        OwSubnetworkPanel panel = {ow_subnetworks_as_excerpt(scene, scores, &shown, 1),
                                   shown == row ? g_strdup_printf("%u: %s", index + 1, name)
                                                : g_strdup_printf("%u, part %u of %u: %s", index + 1,
                                                                  part + 1, row->parts->len, name),
                                   detail_of(row, shown), ow_subnetwork_is_significant(row)};
        ow_excerpt_arrange(panel.excerpt, NULL);
        for (uint32_t i = 0; i < shown->size; i++) {
            uint32_t gene = shown->genes[i];
            panel.excerpt->nodes[i].score =
                scores->patients ? (double)scores->patients[gene] : fmin(scores->z[gene], OW_HIGHEST_Z);
        }
        g_array_append_val(panels, panel);
    }
}

static char *title_for(const OwCall *call)
{
    if (ow_call_text(call, "file")) {
        g_autofree char *file = g_path_get_basename(ow_call_text(call, "file"));
        return g_strdup_printf("Altered subnetworks in %s", file);
    }
    g_autoptr(OwGroup) group = ow_call_group(call, NULL);
    return g_strdup_printf("Altered subnetworks in %s (%u patients)", ow_group_label(group),
                           group->patient_count);
}

bool ow_plot_subnetworks(const OwCall *call, OwPlot *plot, GError **error)
{
    g_autoptr(OwSubnetworks) found = ow_call_subnetworks(call, error);
    if (!found)
        return false;
    unsigned count = found->rows->len;
    if (count == 0)
        return ow_fail(error, "no subnetwork was found, so there is nothing to draw");
    size_t only = 0;
    size_t top = 0;
    if (!ow_call_count(call, "top", 1, MOST_ROWS, &top, error) ||
        !ow_call_count(call, "subnetwork", 1, count, &only, error))
        return false;
    GArray *panels = g_array_new(false, false, sizeof(OwSubnetworkPanel));
    g_array_set_clear_func(panels, clear_panel);
    *plot = (OwPlot){.painter = &ow_subnetwork_panels_painter,
                     .data = panels,
                     .free_data = (GDestroyNotify)g_array_unref,
                     .value_title = g_strdup(found->scores->patients ? "Patients:" : "Evidence (z):")};
    unsigned first = only ? (unsigned)only - 1 : 0;
    unsigned end = first;
    size_t wanted = only ? only : top;
    for (; end < count; end++) {
        unsigned room = end < found->significant_count ? USUAL_PANELS : LEAST_PANELS;
        if (wanted ? end == wanted : panels->len >= room)
            break;
        add_panels(panels, call->state->scene, found, end, wanted ? G_MAXUINT : USUAL_PANELS - panels->len);
    }
    plot->table = subnetwork_table(call->state->scene->data, found);
    plot->title = title_for(call);
    plot->subtitle = g_strdup_printf(
        "%u of %u subnetwork%s, with each gene's strongest edges. Significant by family-wise p: %u of %u.",
        end - first, count, ow_plural(count), found->significant_count, count);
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
         "It takes the picked tumors, or any table of gene scores, such as DESeq2's, MAGeCK's or MutSig's. "
         "Each row's p is family-wise and rests on its own genes: on shuffles of the evidence among genes of "
         "like degree or, in tumors, on their exclusivity. Above 0.05 a row is only a candidate. Communities "
         "that are significant only together are one row, and parts describes them.\n"
         "subnetwork=N hands a row's genes to seeds, site, pairs, survival and plot oncoplot. After \">\", "
         ".graphml, .sif or .cyjs gives a graph file, and plot subnetworks draws them.",
     .example = "subnetworks; subnetworks rows=genes; seeds subnetwork=1",
     .options = (const OwOption[]){{"rows", "subnetworks|genes|edges",
                                    "what the table lists (default: subnetworks)", OW_A_CHOICE},
                                   {0}},
     .shared_options = search_options,
     .flags = OW_OWN_OUTPUT,
     .run = run_subnetworks},
    {0},
};
