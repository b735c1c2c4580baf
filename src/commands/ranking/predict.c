/* The best new links of each sample or cancer, or of all together. */
#include "commands/ranking/predict.h"

#include "base/text.h"
#include "data/cohort/grouping.h"
#include "models/prediction.h"

enum { TOP_OF_EACH = 5, TOP_OF_COHORT = 100 };

typedef struct {
    OwSubjects subjects;
    bool together;
    GArray *links;
    OwGrouping *sites; /* optional */
    OwRecurrence recurrence;
    const char *const *labels; /* optional */
    bool *known;               /* optional */
} Listing;

static void clear_listing(Listing *listing)
{
    ow_subjects_clear(&listing->subjects);
    g_clear_pointer(&listing->links, g_array_unref);
    g_clear_pointer(&listing->sites, ow_grouping_free);
    ow_recurrence_clear(&listing->recurrence);
    g_free(listing->known);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, clear_listing)

static uint32_t subject_of(const Listing *listing, const OwPrediction *link)
{
    return ow_subjects_queries(&listing->subjects)[link->query].subject;
}

static OwTable *open_table(const Listing *listing)
{
    const OwDataset *data = listing->subjects.run.scene->data;
    OwTable *table =
        OW_TABLE({ow_layer(data, ow_task_layer(listing->subjects.task))->name, OW_TEXT}, {"rank", OW_INTEGER},
                 {"gene", OW_TEXT}, {"score", OW_SCORE}, {"recurs", OW_INTEGER});
    if (listing->sites) {
        ow_table_add_column(table, "sites", OW_INTEGER);
        ow_table_add_column(table, "site", OW_TEXT);
    }
    if (listing->labels)
        ow_table_add_column(table, "name", OW_TEXT);
    if (listing->known)
        ow_table_add_column(table, "cancer_gene", OW_TEXT);
    return table;
}

static void add_link(const Listing *listing, const OwPrediction *link, size_t rank, OwTable *table)
{
    const OwDataset *data = listing->subjects.run.scene->data;
    uint32_t subject = subject_of(listing, link);
    unsigned layer = ow_task_layer(listing->subjects.task);
    ow_table_add_node(table, layer, ow_node_name(data, layer, subject));
    ow_table_add_number(table, (double)rank);
    ow_table_add_node(table, OW_GENE, ow_node_name(data, OW_GENE, link->gene));
    ow_table_add_number(table, link->score);
    ow_table_add_number(table, listing->recurrence.rows[link->gene]);
    if (listing->sites) {
        uint32_t site = listing->sites->of_sample[subject];
        ow_table_add_number(table, listing->recurrence.sites[link->gene]);
        ow_table_add_text(table, site == OW_NONE ? NULL : listing->sites->names[site]);
    }
    if (listing->labels)
        ow_table_add_text(table, listing->labels[subject]);
    if (listing->known)
        ow_table_add_text(table, listing->known[link->gene] ? "yes" : "no");
}

static OwTable *tabulate(Listing *listing)
{
    const OwScene *scene = listing->subjects.run.scene;
    if (listing->subjects.task == OW_TUMORS)
        listing->sites = ow_grouping_new(scene->data, "site", NULL);
    else
        listing->labels = ow_dataset_attribute(scene->data, OW_CANCER, "name");
    listing->known = ow_known_genes(scene);
    listing->recurrence =
        ow_recurrence_of(scene, listing->links, ow_subjects_queries(&listing->subjects), listing->sites);
    OwTable *table = open_table(listing);
    const OwPrediction *links = (const OwPrediction *)listing->links->data;
    for (size_t i = 0, first = 0; i < listing->links->len; i++) {
        if (!listing->together && links[i].query != links[first].query)
            first = i;
        add_link(listing, &links[i], i - first + 1, table);
    }
    return table;
}

/* rank refuses these, since their scores would be teleport alone. */
static bool drop_what_cannot_spread(OwSubjects *subjects, GError **error)
{
    const OwRun *run = &subjects->run;
    if ((run->model->diffusion || run->model->needs_edges) && !ow_networks_ready(run, error))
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

static bool find_links(Listing *listing, const OwRun *run, size_t top, GError **error)
{
    const OwSubjects *subjects = &listing->subjects;
    bool together = listing->together;
    size_t count = subjects->queries->len;
    size_t genes = ow_subjects_genes(subjects)->count;
    size_t rows = together ? MIN(top, count * genes) : count * MIN(top, genes);
    if (rows > OW_MAX_LISTED_LINKS)
        return ow_fail(
            error,
            "%zu links are past the limit of %d for a table; lower top=, or write every score with matrix",
            rows, OW_MAX_LISTED_LINKS);
    listing->links = ow_predict(run, ow_subjects_queries(subjects), count, top, together, error);
    return listing->links;
}

/* The likeliest further mutations of a tumor are those of long genes, which nobody is looking for. */
static bool defaults_to_ensemble(const OwCall *call, OwTask task)
{
    if (ow_state_model_is_settled(call->state) || ow_call_text(call, "weights"))
        return false;
    return task == OW_CANCERS || !(call->state->scene->data->cohort->kinds & OW_KIND(OW_MUTATION));
}

/* Small data cannot train the ensemble. Any other fault shows again with the state's model. */
static bool try_ensemble(const OwCall *call, Listing *listing, size_t top)
{
    OwRun run = ow_state_run(call->state, ow_ensemble_models, call->job);
    g_autoptr(GError) unfit = NULL;
    if (find_links(listing, &run, top, &unfit))
        ow_job_note(call->job,
                    "predicted with the ensemble, which finds held-out links best; say \"model %s\" first to "
                    "use that",
                    listing->subjects.run.model->name);
    else if (!ow_job_cancelled(call->job))
        ow_job_note(call->job, "predicted without the ensemble: %s", unfit->message);
    return !unfit;
}

static bool run_predict(OwCall *call, GError **error)
{
    enum { EACH, COHORT };
    unsigned scope = EACH;
    if (!ow_call_choice(call, "scope", &scope, error))
        return false;
    size_t top = scope == COHORT ? TOP_OF_COHORT : TOP_OF_EACH;
    g_auto(Listing) listing = {.together = scope == COHORT};
    OwSubjects *subjects = &listing.subjects;
    if (!ow_call_top(call, &top, error) || !ow_call_subjects(call, subjects, error))
        return false;
    bool found = defaults_to_ensemble(call, subjects->task) && try_ensemble(call, &listing, top);
    if (!found &&
        (!drop_what_cannot_spread(subjects, error) || !find_links(&listing, &subjects->run, top, error)))
        return false;
    if (listing.links->len == 0)
        ow_job_note(call->job, "with these settings no gene is reached but the seeds");
    call->table = tabulate(&listing);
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
