#include "analysis/explain/why.h"

#include "analysis/subnet/paths.h"
#include "base/text.h"
#include "data/network/project.h"

static int by_falling_size(const void *a, const void *b)
{
    double first = fabs(((const OwShare *)a)->amount);
    double second = fabs(((const OwShare *)b)->amount);
    return (first < second) - (first > second);
}

static void refuse_model(const OwRun *run, const OwQuery *query, GError **error)
{
    const OwModel *other = ow_model_for_task(query->kind == OW_FROM_CANCER ? OW_CANCERS : OW_TUMORS);
    if (ow_dataset_project(run->scene->data) && run->model == ow_multiplex_models)
        ow_error_set(error,
                     "rwrmh cannot split a score among the seeds; path SEED NODE shows what joins them");
    else
        ow_error_set(error, "%s cannot split a score among the seeds; model %s can", run->model->name,
                     other->name);
}

/* The terms (OwShare) of the score, the largest in size first. */
static GArray *terms_of(const OwRun *run, const OwQuery *query, unsigned layer, uint32_t node, GError **error)
{
    if (!run->model->explain) {
        refuse_model(run, query, error);
        return NULL;
    }
    g_autoptr(GArray) terms = g_array_new(false, false, sizeof(OwShare));
    if (!run->model->explain(run, query, layer, node, terms, error))
        return NULL;
    g_array_sort(terms, by_falling_size);
    return g_steal_pointer(&terms);
}

/* The seeds of one round that have no row of their own. */
typedef struct {
    const char *round;
    bool of_other_cancers;
    size_t count;
    double amount;
} Rest;

typedef struct {
    const OwDataset *data;
    const OwRanking *ranking;
    double total;
    bool has_rounds, has_kinds;
    GArray *shown;  /* OwShare */
    GArray *starts; /* OwMergedNode, for each of those that has a seed */
    GArray *rests;
} Account;

static void clear_account(Account *account)
{
    g_array_unref(account->shown);
    g_array_unref(account->starts);
    g_array_unref(account->rests);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Account, clear_account)

/* Round one of trwr starts from all cancers and what is linked to them, not only from the seeds. */
static bool is_of_other_cancers(const Account *account, const OwShare *term)
{
    const bool *known = account->ranking->known[term->layer];
    return term->node != OW_NONE && known && !known[term->node];
}

static void add_to_rest(Account *account, const OwShare *term)
{
    GArray *rests = account->rests;
    unsigned i = 0;
    while (i < rests->len && g_strcmp0(g_array_index(rests, Rest, i).round, term->label) != 0)
        i++;
    g_array_set_size(rests, MAX(rests->len, i + 1));
    Rest *rest = &g_array_index(rests, Rest, i);
    rest->round = term->label;
    rest->of_other_cancers |= is_of_other_cancers(account, term);
    rest->count += term->layer != OW_CANCER; /* a cancer is not counted among its own seeds */
    rest->amount += term->amount;
}

static Account account_of(const OwDataset *data, const OwRanking *ranking, const GArray *terms, size_t top)
{
    Account account = {.data = data,
                       .ranking = ranking,
                       .shown = g_array_new(false, false, sizeof(OwShare)),
                       .starts = g_array_new(false, false, sizeof(OwMergedNode)),
                       .rests = g_array_new(false, true, sizeof(Rest))};
    for (unsigned i = 0; i < terms->len; i++) {
        const OwShare *term = &g_array_index(terms, OwShare, i);
        bool seeded = term->node != OW_NONE;
        account.total += term->amount;
        account.has_rounds |= seeded && term->label;
        account.has_kinds |= seeded && term->layer != OW_GENE;
        if (seeded && account.starts->len >= top) {
            add_to_rest(&account, term);
            continue;
        }
        g_array_append_vals(account.shown, term, 1);
        if (seeded)
            g_array_append_vals(account.starts, &(OwMergedNode){term->layer, term->node}, 1);
    }
    return account;
}

static void add_row(OwTable *table, const Account *account, const char *seed, const char *round,
                    const char *kind, double amount, const OwPath *path)
{
    ow_table_add_text(table, seed);
    ow_table_add_number(table, account->total != 0 ? amount / account->total : NAN);
    if (account->has_rounds)
        ow_table_add_text(table, round);
    if (account->has_kinds)
        ow_table_add_text(table, kind);
    ow_table_add_number(table, amount);
    g_autofree char *text = path && path->steps ? ow_path_text(account->data, path) : NULL;
    ow_table_add_text(table, path && !text ? "itself" : text);
}

static void add_term(OwTable *table, const Account *account, const OwShare *term, const OwPath *path)
{
    const char *name = ow_node_label(account->data, term->layer, term->node);
    const char *kind = ow_layer(account->data, term->layer)->name;
    if (!is_of_other_cancers(account, term)) {
        add_row(table, account, name, term->label, kind, term->amount, path);
    } else if (path && !path->steps) {
        add_row(table, account, "known for other cancers", term->label, NULL, term->amount, NULL);
    } else {
        g_autofree char *marked = g_strdup_printf("%s (other cancers)", name);
        add_row(table, account, marked, term->label, kind, term->amount, path);
    }
}

static OwTable *table_of(const Account *account, const GPtrArray *paths)
{
    OwTable *table = OW_TABLE({"seed", OW_TEXT}, {"share", OW_SCORE});
    if (account->has_rounds)
        ow_table_add_column(table, "round", OW_TEXT);
    if (account->has_kinds)
        ow_table_add_column(table, "kind", OW_TEXT);
    ow_table_add_column(table, "amount", OW_SCORE);
    ow_table_add_column(table, "path", OW_TEXT);
    for (unsigned i = 0, path = 0; i < account->shown->len; i++) {
        const OwShare *term = &g_array_index(account->shown, OwShare, i);
        if (term->node == OW_NONE)
            add_row(table, account, term->label, NULL, NULL, term->amount, NULL);
        else
            add_term(table, account, term, paths->pdata[path++]);
    }
    for (unsigned i = 0; i < account->rests->len; i++) {
        const Rest *rest = &g_array_index(account->rests, Rest, i);
        g_autofree char *name = g_strdup_printf("%zu other seed%s", rest->count, ow_plural(rest->count));
        add_row(table, account, rest->of_other_cancers ? "the rest, from all cancers" : name, rest->round,
                NULL, rest->amount, NULL);
    }
    return table;
}

OwTable *ow_why_table(const OwRun *run, const OwQuery *query, const OwRanking *ranking, unsigned layer,
                      uint32_t node, size_t top, GError **error)
{
    g_autoptr(GArray) terms = terms_of(run, query, layer, node, error);
    if (!terms)
        return NULL;
    g_auto(Account) account = account_of(run->scene->data, ranking, terms, top);

    g_autofree bool *layers = ow_scored_layers(ranking);
    g_autoptr(OwMergedGraph) graph = ow_merged_graph_new(run->scene, layers);
    g_autoptr(GPtrArray) paths = ow_paths_to(run->scene, graph, (const OwMergedNode *)account.starts->data,
                                             account.starts->len, (OwMergedNode){layer, node}, error);
    return paths ? table_of(&account, paths) : NULL;
}
