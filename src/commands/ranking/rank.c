/* The ranking as a table. */
#include "analysis/explain/specificity.h"
#include "analysis/explain/via.h"
#include "base/order.h"
#include "models/adjustments.h"
#include "shell/command.h"

enum { DEFAULT_TOP = 20 };
enum { BY_SCORE, BY_Z, BY_SPECIFICITY };

typedef struct {
    const OwScene *scene;
    const OwRanking *ranking;
    const OwSpecificity *specificity; /* optional */
    const OwVia *via;                 /* with specificity */
    const OwCohortEvidence *evidence; /* optional */
    unsigned layer, sort;
    bool with_known;
    bool marks_known, marks_drivers;
    const int8_t *signs; /* optional */
    size_t top;
} Listing;

/* Nodes with no value come last, and equal ones stay in the order of their scores. */
static GArray *order_of(const Listing *listing)
{
    GArray *order = ow_ranking_order(listing->ranking, listing->scene, listing->layer, listing->with_known,
                                     listing->sort == BY_SCORE ? listing->top : SIZE_MAX);
    if (listing->sort == BY_SCORE)
        return order;
    const float *values = listing->sort == BY_Z ? listing->specificity->z : listing->specificity->specificity;
    uint32_t count = ow_layer(listing->scene->data, listing->layer)->count;
    g_autofree float *keys = g_new(float, count);
    for (uint32_t node = 0; node < count; node++)
        keys[node] = fmaxf(values[node], -FLT_MAX);
    size_t kept = ow_order_best(keys, (uint32_t *)order->data, order->len, listing->top);
    return g_array_set_size(order, (unsigned)kept);
}

static OwTable *table_of(const Listing *listing)
{
    const OwDataset *data = listing->scene->data;
    const OwSpecificity *specificity = listing->specificity;
    unsigned layer = listing->layer;
    const char *const *labels = ow_dataset_attribute(data, layer, "name");
    const char *const *listed = ow_listed_cancer_genes(data, layer);
    OwTable *table =
        OW_TABLE({"rank", OW_INTEGER}, {ow_layer(data, layer)->name, OW_TEXT}, {"score", OW_SCORE});
    if (labels)
        ow_table_add_column(table, "name", OW_TEXT);
    if (listing->marks_known)
        ow_table_add_column(table, "known", OW_TEXT);
    if (listing->marks_drivers)
        ow_table_add_column(table, "seed", OW_TEXT);
    if (listing->signs)
        ow_table_add_column(table, "sign", OW_TEXT);
    if (specificity) {
        ow_table_add_column(table, "z", OW_SCORE);
        ow_table_add_column(table, "specificity", OW_SCORE);
        ow_table_add_column(table, "flags", OW_TEXT);
    }
    if (listed)
        ow_table_add_column(table, "cancer_gene", OW_TEXT);
    if (listing->via) {
        ow_table_add_column(table, "via", OW_TEXT);
        ow_table_add_column(table, "via_share", OW_SCORE);
    }
    if (listing->evidence) {
        ow_table_add_column(table, "tumors", OW_INTEGER);
        ow_table_add_column(table, "p", OW_SCORE);
    }
    g_autoptr(GArray) order = order_of(listing);
    for (unsigned i = 0; i < order->len; i++) {
        uint32_t node = g_array_index(order, uint32_t, i);
        ow_table_add_number(table, i + 1);
        ow_table_add_node(table, layer, ow_node_name(data, layer, node));
        ow_table_add_number(table, ow_ranking_score(listing->ranking, layer, node));
        if (labels)
            ow_table_add_text(table, labels[node]);
        bool known = listing->ranking->known[layer][node];
        if (listing->marks_known)
            ow_table_add_text(table, known ? "yes" : "no");
        if (listing->marks_drivers)
            ow_table_add_text(table, known ? "driver" : NULL);
        if (listing->signs)
            ow_table_add_text(table, ow_sign_text(listing->signs[node]));
        if (specificity) {
            ow_table_add_number(table, specificity->z[node]);
            ow_table_add_number(table, specificity->specificity[node]);
            ow_table_add_text(table, ow_flag_text(specificity->flags[node]));
        }
        if (listed)
            ow_table_add_text(table, listed[node]);
        if (listing->via) {
            ow_table_add_text(table, listing->via->name[node]);
            ow_table_add_number(table, listing->via->share[node]);
        }
        if (listing->evidence) {
            ow_table_add_number(table, listing->evidence->of[node].carriers);
            ow_table_add_number(table, listing->evidence->of[node].p);
        }
    }
    return table;
}

static bool run_rank(OwCall *call, GError **error)
{
    Listing listing = {
        .scene = call->state->scene, .with_known = ow_state_shows_seeds(call->state), .top = DEFAULT_TOP};
    bool with_z = false;
    g_auto(OwQuery) query = {0};
    if (!ow_call_top(call, &listing.top, error) || !ow_call_flag(call, "known", &listing.with_known, error) ||
        !ow_call_flag(call, "z", &with_z, error) || !ow_call_choice(call, "sort", &listing.sort, error) ||
        !ow_state_query(call->state, call->job, &query, error))
        return false;
    /* Drivers score highest, and would leave no row to a candidate. */
    if (listing.with_known && ow_state_shows_seeds(call->state) && !ow_call_text(call, "top"))
        listing.top += query.seed_count;
    OwRun run = ow_state_run(call->state, NULL, call->job);
    g_autoptr(OwRanking) ranking = ow_ranking_new(&run, &query, error);
    if (!ranking || !ow_call_layer(call, ranking, &listing.layer, error) ||
        !ow_ranking_check_scores(ranking, &run, listing.layer, listing.with_known, error))
        return false;
    ow_run_note_remark(&run);
    with_z = with_z || listing.sort != BY_SCORE;
    g_autoptr(OwSpecificity) specificity =
        with_z ? ow_specificity_new(&run, &query, listing.layer, error) : NULL;
    g_autoptr(OwVia) via = specificity ? ow_via_new(&run, &query, listing.layer, error) : NULL;
    if (with_z && !via)
        return false;
    g_autofree int8_t *signs = listing.with_known ? ow_state_seed_signs(call->state, listing.layer) : NULL;
    listing.signs = signs;
    listing.marks_known = listing.with_known && ow_call_text(call, "known");
    listing.marks_drivers = listing.with_known && ow_state_shows_seeds(call->state);
    listing.ranking = ranking;
    listing.specificity = specificity;
    listing.via = via;
    if (with_z && listing.layer == OW_GENE && ow_uses_evidence(&run, &query))
        listing.evidence = query.evidence;
    call->table = table_of(&listing);
    return true;
}

const OwCommand ow_rank_commands[] = {
    {.name = "rank",
     .usage = "",
     .summary = "rank the genes, or the nodes of another layer, for the seeds",
     .details =
         "Equal scores are ordered by name. The seeds and the cancer's known links are left out unless asked "
         "for, but a site's drivers stand among the candidates, marked in the column seed. cancer_gene marks "
         "the known drivers: the built-in ones, or those of a list that you load.\n"
         "z is the score against random seeds of like degree. specificity is how many times higher it is "
         "than for other cancers, sites or samples. The flags mark likely hub artefacts and other cancers' "
         "genes. via is the seed that gives a gene most, and via_share its part of the score. These describe "
         "the propagation alone; tumors and p are the evidence that multiplies it. Real drivers are often "
         "hubs, so sorting by z or specificity can lose them.",
     .example = "cancer \"Breast cancer\"; rank top=10 z=yes; rank layer=mirna top=3",
     .options =
         (const OwOption[]){
             {"top", "N|all", "how many (default 20, besides a site's drivers)", OW_A_CHOICE},
             {"layer", "NAME", "the layer to rank (default gene)", OW_A_LAYER},
             {"known", "yes|no", "include the seeds (default: only a site's drivers)", OW_A_CHOICE},
             {"z", "yes|no", "add z, specificity, flags, via and via_share (default no)", OW_A_CHOICE},
             {"sort", "score|z|specificity", "the order (default score)", OW_A_CHOICE},
             {0}},
     .run = run_rank},
    {0},
};
