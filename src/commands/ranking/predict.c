/* The best new links of each sample or cancer, or of all together. */
#include "base/entries.h"
#include "base/text.h"
#include "commands/ranking/subjects.h"
#include "data/cohort/grouping.h"
#include "models/prediction.h"

enum { TOP_OF_EACH = 5, TOP_OF_COHORT = 100 };

/* Per gene, the number of sites among the samples that it is predicted for. */
static uint32_t *count_sites(const OwSubjects *subjects, const GArray *links, const OwGrouping *sites)
{
    g_auto(OwEntries) pairs = ow_entries_new();
    for (unsigned i = 0; i < links->len; i++) {
        const OwPrediction *link = &g_array_index(links, OwPrediction, i);
        ow_entries_add(&pairs, sites->of_sample[ow_subjects_queries(subjects)[link->query].subject],
                       link->gene, 1);
    }
    g_autoptr(OwSparse) genes_of_site =
        ow_entries_matrix(&pairs, sites->count, ow_layer(subjects->run.scene->data, OW_GENE)->count);
    return ow_sparse_column_counts(genes_of_site);
}

static OwTable *table_of(const OwSubjects *subjects, const GArray *found, bool together)
{
    const OwDataset *data = subjects->run.scene->data;
    const OwPrediction *links = (const OwPrediction *)found->data;
    unsigned layer = ow_task_layer(subjects->task);
    g_autoptr(OwGrouping) sites = layer == OW_SAMPLE ? ow_grouping_new(data, "site", NULL) : NULL;
    g_autofree uint32_t *site_counts = sites ? count_sites(subjects, found, sites) : NULL;
    const char *const *labels = layer == OW_CANCER ? ow_dataset_attribute(data, OW_CANCER, "name") : NULL;
    g_autofree bool *known = ow_known_genes(subjects->run.scene);
    g_autofree uint32_t *recurs = g_new0(uint32_t, ow_layer(data, OW_GENE)->count);
    for (size_t i = 0; i < found->len; i++)
        recurs[links[i].gene]++;

    OwTable *table = OW_TABLE({ow_layer(data, layer)->name, OW_TEXT}, {"rank", OW_INTEGER}, {"gene", OW_TEXT},
                              {"score", OW_SCORE}, {"recurs", OW_INTEGER});
    if (sites) {
        ow_table_add_column(table, "sites", OW_INTEGER);
        ow_table_add_column(table, "site", OW_TEXT);
    }
    if (labels)
        ow_table_add_column(table, "name", OW_TEXT);
    if (known)
        ow_table_add_column(table, "cancer_gene", OW_TEXT);
    for (size_t i = 0, first = 0; i < found->len; i++) {
        if (!together && links[i].query != links[first].query)
            first = i;
        uint32_t subject = ow_subjects_queries(subjects)[links[i].query].subject;
        uint32_t gene = links[i].gene;
        ow_table_add_node(table, layer, ow_node_name(data, layer, subject));
        ow_table_add_number(table, (double)(i - first + 1));
        ow_table_add_node(table, OW_GENE, ow_node_name(data, OW_GENE, gene));
        ow_table_add_number(table, links[i].score);
        ow_table_add_number(table, recurs[gene]);
        if (sites) {
            uint32_t site = sites->of_sample[subject];
            ow_table_add_number(table, site_counts[gene]);
            ow_table_add_text(table, site == OW_NONE ? NULL : sites->names[site]);
        }
        if (labels)
            ow_table_add_text(table, labels[subject]);
        if (known)
            ow_table_add_text(table, known[gene] ? "yes" : "no");
    }
    return table;
}

/* rank refuses these, since their scores would be teleport alone. */
static bool drop_what_cannot_spread(OwSubjects *subjects, GError **error)
{
    const OwRun *run = &subjects->run;
    if (run->model->needs_edges && !ow_networks_ready(run, error))
        return false;
    g_autoptr(GArray) all = subjects->queries;
    subjects->queries = ow_queries_new();
    uint32_t example = OW_NONE;
    for (unsigned i = 0; i < all->len; i++) {
        OwQuery *query = &g_array_index(all, OwQuery, i);
        if (ow_query_spreads(run, query)) {
            g_array_append_val(subjects->queries, *query);
            *query = (OwQuery){0};
        } else {
            example = MIN(example, query->subject);
        }
    }
    unsigned layer = ow_task_layer(subjects->task);
    const char *noun = ow_layer(run->scene->data, layer)->name;
    size_t lost = all->len - subjects->queries->len;
    if (subjects->queries->len == 0)
        return ow_fail(error, "no %s has a gene with an edge in the networks in use; use other networks",
                       noun);
    if (lost > 0)
        ow_job_note(run->job, "left out %zu %s%s (%s%s) with no gene that has an edge in the networks in use",
                    lost, noun, ow_plural(lost), ow_node_name(run->scene->data, layer, example),
                    lost > 1 ? ", ..." : "");
    return true;
}

static GArray *find_links(const OwSubjects *subjects, const OwRun *run, size_t top, bool together,
                          GError **error)
{
    size_t count = subjects->queries->len;
    size_t genes = ow_subjects_genes(subjects)->count;
    size_t rows = together ? MIN(top, count * genes) : count * MIN(top, genes);
    if (rows > OW_MAX_LISTED_LINKS)
        return ow_fail_null(
            error,
            "%zu links are past the limit of %d for a table; lower top=, or write every score with matrix",
            rows, OW_MAX_LISTED_LINKS);
    return ow_predict(run, ow_subjects_queries(subjects), count, top, together, error);
}

/* The likeliest further mutations of a tumor are those of long genes, which nobody is looking for. */
static bool defaults_to_ensemble(const OwCall *call, OwTask task)
{
    if (ow_state_model_is_settled(call->state) || ow_call_text(call, "weights"))
        return false;
    return task == OW_CANCERS || !(call->state->scene->data->cohort->kinds & OW_KIND(OW_MUTATION));
}

/* Small data cannot train the ensemble. Any other fault shows again with the state's model. */
static GArray *try_ensemble(const OwCall *call, const OwSubjects *subjects, size_t top, bool together)
{
    OwRun run = ow_state_run(call->state, ow_ensemble_models, call->job);
    g_autoptr(GError) unfit = NULL;
    GArray *links = find_links(subjects, &run, top, together, &unfit);
    if (links)
        ow_job_note(call->job,
                    "predicted with the ensemble, which finds held-out links best; say \"model %s\" first to "
                    "use that",
                    subjects->run.model->name);
    else if (!ow_job_cancelled(call->job))
        ow_job_note(call->job, "predicted without the ensemble: %s", unfit->message);
    return links;
}

static bool run_predict(OwCall *call, GError **error)
{
    enum { EACH, COHORT };
    unsigned scope = EACH;
    if (!ow_call_choice(call, "scope", &scope, error))
        return false;
    bool together = scope == COHORT;
    size_t top = together ? TOP_OF_COHORT : TOP_OF_EACH;
    g_auto(OwSubjects) subjects = {0};
    if (!ow_call_top(call, &top, error) || !ow_call_subjects(call, &subjects, error))
        return false;
    g_autoptr(GArray) links =
        defaults_to_ensemble(call, subjects.task) ? try_ensemble(call, &subjects, top, together) : NULL;
    if (!links && drop_what_cannot_spread(&subjects, error))
        links = find_links(&subjects, &subjects.run, top, together, error);
    if (!links)
        return false;
    if (links->len == 0)
        ow_job_note(call->job, "with these settings no gene is reached but the seeds");
    call->table = table_of(&subjects, links, together);
    return true;
}

static const OwOption predict_options[] = {
    {"top", "N|all", "how many (default 5 of each, or 100 of the cohort)", OW_A_CHOICE},
    {"scope", "each|cohort", "the best of each sample or cancer (default), or of all together", OW_A_CHOICE},
    {0},
};

const OwCommand ow_predict_commands[] = {
    {.name = "predict",
     .usage = "",
     .summary = "list the best new links of each sample or cancer, or of all together",
     .details =
         "It uses the present model. For cancers, and for a cohort with no mutations, it uses the ensemble "
         "instead, unless you chose a model, changed its parameters, gave weights= or said \"reset paper\". "
         "After \"model ensemble\", a tumor gets the genes likeliest to be altered, passengers too.\n"
         "Known links are left out, and so are genes that nothing reached. recurs counts the gene's rows in "
         "the table, and sites the sites among those rows. cancer_gene says whether it is on a "
         "loaded list of cancer genes, or linked to any cancer.\n"
         "Heat grows with the number of seeds, so the top of scope=cohort belongs to the most altered "
         "samples.",
     .example = "predict top=1 site=GBM; predict scope=cohort top=10 task=cancers",
     .options = predict_options,
     .shared_options = ow_subject_options,
     .run = run_predict},
    {0},
};
