/* Why a node scores, made short enough for a pane, and beside it the same before the sliders moved. */
#include "analysis/explain/why.h"
#include "base/table.h"
#include "tui/screen/panes/card_tables.h"

enum { MOST_SEEDS = 20 };
/* A smaller share would read 0.0%. */
static const double LEAST_SHARE = 0.0005;

typedef struct {
    const OwShare *share; /* NULL for the rest of a round's seeds */
    const OwPath *path;
    const char *round;
    bool of_other_cancers;
    double part, before;
} Source;

static int by_part(const void *a, const void *b)
{
    double first = fabs(((const Source *)a)->part);
    double second = fabs(((const Source *)b)->part);
    return (first < second) - (first > second);
}

/* The rest takes its place among the seeds, since a hub owes most of its score to it. */
static GArray *sources_of(const OwWhy *why)
{
    GArray *sources = g_array_new(false, false, sizeof(Source));
    for (unsigned i = 0; why && i < why->terms->len; i++) {
        const OwWhyTerm *term = &g_array_index(why->terms, OwWhyTerm, i);
        Source source = {&term->share,
                         term->path,
                         term->share.node == OW_NONE ? NULL : term->share.label,
                         term->of_other_cancers,
                         term->share.amount / why->total,
                         NAN};
        g_array_append_val(sources, source);
    }
    for (unsigned i = 0; why && i < why->rests->len; i++) {
        const OwWhyRest *rest = &g_array_index(why->rests, OwWhyRest, i);
        Source source = {NULL, NULL, rest->round, rest->of_other_cancers, rest->amount / why->total, NAN};
        g_array_append_val(sources, source);
    }
    g_array_sort(sources, by_part);
    return sources;
}

static bool are_same(const Source *a, const Source *b)
{
    if (!a->share || !b->share)
        return a->share == b->share && a->round == b->round;
    return a->share->layer == b->share->layer && a->share->node == b->share->node &&
           a->share->label == b->share->label;
}

/* A path starts with its seed, so one cell does for both. */
static char *tell_source(const OwScene *scene, const Source *source)
{
    if (!source->share)
        return g_strdup(source->of_other_cancers ? "the rest, from all cancers" : "all other seeds");
    if (source->share->node == OW_NONE)
        return g_strdup(source->share->label);
    const OwPath *path = source->path;
    if (path && path->steps == 0 && source->of_other_cancers)
        return g_strdup("known for other cancers");
    GString *text = g_string_new(ow_node_label(scene->data, source->share->layer, source->share->node));
    g_string_append(text, source->of_other_cancers ? " (other cancers)" : "");
    g_string_append(text, path && path->steps == 0 ? " itself" : "");
    for (unsigned step = 0; path && step < path->steps; step++) {
        OwMergedNode next = path->nodes[step + 1];
        if (scene->network_count > 1)
            g_string_append_printf(text, " ─%s─ ", path->sources[step]);
        else
            g_string_append(text, " ─ ");
        g_string_append(text, ow_node_label(scene->data, next.layer, next.node));
    }
    return g_string_free(text, false);
}

static void add_source(OwTable *table, const OwScene *scene, const Source *source)
{
    g_autofree char *text = tell_source(scene, source);
    ow_table_add_number(table, source->part);
    ow_table_add_number(table, source->before);
    ow_table_add_text(table, text);
    if (source->share && source->share->node != OW_NONE)
        ow_table_mention_node(table, source->share->layer,
                              ow_node_name(scene->data, source->share->layer, source->share->node));
    ow_table_add_text(table, source->round);
}

static OwWhy *explain(const OwRun *run, const OwQuery *query, OwMergedNode node, GError **error)
{
    g_autoptr(OwRanking) ranking = ow_ranking_new(run, query, error);
    if (ranking && (node.layer >= ranking->layer_count || !ranking->values[node.layer]))
        return ow_fail_null(error, "%s does not rank this layer", run->model->name);
    return ranking ? ow_why_new(run, query, ranking, node, MOST_SEEDS, error) : NULL;
}

void *gene_why(Work *work, GError **error)
{
    OwMergedNode node = card_node(work, error);
    g_auto(OwQuery) query = {0};
    if (node.node == OW_NONE || !ow_state_query(work->state, &work->job, &query, error))
        return NULL;
    OwRun run = ow_state_run(work->state, NULL, &work->job);
    g_autoptr(OwWhy) why = explain(&run, &query, node, error);
    if (!why)
        return NULL;
    run.params = work->details.params;
    g_autoptr(OwWhy) earlier = work->details.model ? explain(&run, &query, node, NULL) : NULL;
    g_autoptr(GArray) sources = sources_of(why);
    g_autoptr(GArray) before = sources_of(earlier);
    OwTable *table =
        OW_TABLE({"share", OW_SCORE}, {"before", OW_SCORE}, {"source", OW_TEXT}, {"round", OW_TEXT});
    if (why->evidence != 1) {
        g_autofree char *label =
            g_strdup_printf("× %.*f for its own mutations", why->evidence < 10, why->evidence);
        add_source(table, run.scene,
                   &(Source){&(OwShare){.node = OW_NONE, .label = label}, .part = NAN, .before = NAN});
    }
    for (unsigned i = 0; i < sources->len; i++) {
        Source *source = &g_array_index(sources, Source, i);
        for (unsigned j = 0; j < before->len; j++)
            if (are_same(source, &g_array_index(before, Source, j)))
                source->before = g_array_index(before, Source, j).part;
        if (fabs(source->part) >= LEAST_SHARE || fabs(source->before) >= LEAST_SHARE)
            add_source(table, run.scene, source);
    }
    if (ow_table_rows(table) == 0)
        ow_job_note(&work->job, "the seeds do not reach it, so its score is 0");
    return table;
}
