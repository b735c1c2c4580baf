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
    OwGrouping *sites;                   /* optional */
    uint32_t *recurrences, *site_counts; /* per gene */
    const char *const *labels;           /* optional */
    bool *known;                         /* optional */
} Listing;

static void clear_listing(Listing *listing)
{
    ow_subjects_clear(&listing->subjects);
    g_clear_pointer(&listing->links, g_array_unref);
    g_clear_pointer(&listing->sites, ow_grouping_free);
    g_free(listing->recurrences);
    g_free(listing->site_counts);
    g_free(listing->known);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, clear_listing)

static uint32_t subject_of(const Listing *listing, const OwPrediction *link)
{
    return ow_subjects_queries(&listing->subjects)[link->query].subject;
}

static void count_recurrences(Listing *listing)
{
    uint32_t genes = ow_layer(listing->subjects.run.scene->data, OW_GENE)->count;
    size_t count = listing->links->len;
    g_autofree uint32_t *gene_of = g_new(uint32_t, count + 1);
    g_autofree uint32_t *site_of = g_new(uint32_t, count + 1);
    listing->recurrences = g_new0(uint32_t, genes);
    for (size_t i = 0; i < count; i++) {
        const OwPrediction *link = &g_array_index(listing->links, OwPrediction, i);
        listing->recurrences[gene_of[i] = link->gene]++;
        site_of[i] = listing->sites ? listing->sites->of_sample[subject_of(listing, link)] : OW_NONE;
    }
    g_autoptr(OwSparse) genes_of_site =
        ow_sparse_from_pairs(listing->sites ? listing->sites->count : 0, genes,
                             &(OwPairs){.count = count, .row = site_of, .column = gene_of});
    listing->site_counts = ow_sparse_column_counts(genes_of_site);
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
    ow_table_add_text(table, ow_node_name(data, ow_task_layer(listing->subjects.task), subject));
    ow_table_add_number(table, (double)rank);
    ow_table_add_text(table, ow_node_name(data, OW_GENE, link->gene));
    ow_table_add_number(table, link->score);
    ow_table_add_number(table, listing->recurrences[link->gene]);
    if (listing->sites) {
        uint32_t site = listing->sites->of_sample[subject];
        ow_table_add_number(table, listing->site_counts[link->gene]);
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
    count_recurrences(listing);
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
            query->seeds = NULL;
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

static bool run_predict(OwCall *call, GError **error)
{
    g_auto(Listing) listing = {0};
    OwSubjects *subjects = &listing.subjects;
    unsigned scope = 0;
    if (!ow_call_choice(call, "scope", &scope, error))
        return false;
    listing.together = scope == 1;
    size_t top = listing.together ? TOP_OF_COHORT : TOP_OF_EACH;
    if (!ow_call_top(call, &top, error) || !ow_call_subjects(call, subjects, error) ||
        !drop_what_cannot_spread(subjects, error))
        return false;
    size_t count = subjects->queries->len;
    size_t genes = ow_subjects_genes(subjects)->count;
    size_t rows = listing.together ? MIN(top, count * genes) : count * MIN(top, genes);
    if (rows > OW_MAX_LISTED_LINKS)
        return ow_fail(
            error,
            "%zu links are past the limit of %d for a table; lower top=, or write every score with matrix",
            rows, OW_MAX_LISTED_LINKS);
    listing.links =
        ow_predict(&subjects->run, ow_subjects_queries(subjects), count, top, listing.together, error);
    if (listing.links && listing.links->len == 0)
        ow_job_note(call->job, "with these settings no gene is reached but the seeds");
    if (listing.links)
        call->table = tabulate(&listing);
    return listing.links != NULL;
}

static const OwOption predict_options[] = {
    {"top", "N|all", "how many (default 5 of each, or 100 of the cohort)", OW_A_CHOICE},
    {"scope", "each|cohort", "the best of each sample or cancer (default), or of all together", OW_A_CHOICE},
    {0},
};

static const OwOption shared_options[] = {
    {"by", "pair|gene", "a row for each pair of sites (default), or for each gene", OW_A_CHOICE},
    {"least", "SHARE", "of a site's samples that must have a gene (default: any one sample)", OW_PLAIN},
    {0},
};

const OwCommand ow_predict_commands[] = {
    {.name = "predict",
     .usage = "",
     .summary = "list the best new links of each sample or cancer, or of all together",
     .details =
         "Known links are left out, and so are genes that nothing reached. recurs counts the gene's rows in "
         "the table, and sites the sites among those rows. cancer_gene says whether it is on a "
         "loaded list of cancer genes, or linked to any cancer.\n"
         "Heat grows with the number of seeds, so the top of scope=cohort belongs to the most altered "
         "samples.",
     .example = "predict top=1 site=GBM; predict scope=cohort top=10 task=cancers",
     .options = predict_options,
     .shared_options = ow_subject_options,
     .run = run_predict},
    {.name = "matrix",
     .usage = "",
     .summary = "write every sample's scores for every gene, for clustering",
     .details = "The file follows \">\". It has a row per sample or cancer and a column per gene, seeds "
                "included, and "
                "is written as it is computed, so it may be larger than memory.",
     .example = "matrix site=GBM > diffused.tsv",
     .options = ow_subject_options,
     .flags = OW_OWN_OUTPUT,
     .run = ow_run_matrix},
    {.name = "shared",
     .usage = "",
     .summary = "count the altered genes that sites share",
     .details =
         "For each pair of sites it gives their numbers of genes, the number in both, and that over the "
         "number in either. by=gene lists the genes of two or more sites, the most widespread first.",
     .example = "shared; shared by=gene least=0.2",
     .options = shared_options,
     .run = ow_run_shared},
    {0},
};
