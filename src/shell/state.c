#include "shell/state.h"

#include <string.h>

#include "analysis/cohort/driver_seeds.h"
#include "base/memory.h"
#include "data/builtin/unasked.h"
#include "data/network/project.h"

enum { CACHE_BYTES = 384 << 20 };

static bool plain_query(const OwState *state, OwQuery *query, GError **error);

static void clear_pick(OwPick *pick)
{
    g_strfreev(pick->names);
    g_free(pick->weights);
    *pick = (OwPick){0};
}

static void clear_state(void *data)
{
    OwState *state = data;
    ow_unref(state->scene);
    ow_unref(state->inputs);
    g_strfreev(state->in_use);
    clear_pick(&state->pick);
}

OwState *ow_state_new(const OwState *earlier)
{
    g_autoptr(GPtrArray) no_sources = g_ptr_array_new();
    g_autoptr(OwDataset) data = ow_dataset_new(no_sources, NULL, NULL);
    g_autoptr(OwCache) cache = ow_cache_new(MIN(CACHE_BYTES, ow_memory_left() / 4));
    OwState *state = ow_refcounted_new(sizeof(OwState), clear_state);
    state->scene = ow_scene_new(data, NULL, cache);
    state->inputs = earlier ? ow_ref(earlier->inputs) : ow_inputs_new();
    state->builtin_off = earlier && earlier->builtin_off;
    state->wanted = earlier ? earlier->wanted : 0;
    state->model = ow_model_for_task(OW_TUMORS);
    for (unsigned i = 0; i < ow_model_count(); i++)
        state->params[i] = ow_params_standard(ow_model_at(i)->params);
    return state;
}

static OwPick pick_new(OwSeedKind kind, const char *const *names, const double *weights, bool by_drivers)
{
    size_t count = names ? g_strv_length((GStrv)names) : 0;
    OwPick pick = {kind, g_strdupv((GStrv)names), g_new(double, count), by_drivers};
    for (size_t i = 0; i < count; i++)
        pick.weights[i] = weights ? weights[i] : 1;
    return pick;
}

bool ow_pick_equal(const OwPick *a, const OwPick *b)
{
    if (a->kind != b->kind || a->kind == OW_NO_SEEDS)
        return a->kind == b->kind;
    return a->by_drivers == b->by_drivers &&
           g_strv_equal((const char *const *)a->names, (const char *const *)b->names) &&
           memcmp(a->weights, b->weights, g_strv_length(a->names) * sizeof(double)) == 0;
}

OwState *ow_state_copy(const OwState *state)
{
    OwState *copy = ow_refcounted_new(sizeof *copy, clear_state);
    *copy = *state;
    copy->scene = ow_ref(state->scene);
    copy->inputs = ow_ref(state->inputs);
    copy->in_use = g_strdupv(state->in_use);
    const OwPick *pick = &state->pick;
    copy->pick = pick_new(pick->kind, (const char *const *)pick->names, pick->weights, pick->by_drivers);
    return copy;
}

/* Drops the chosen networks that are gone. With none left, the default is back. */
static void forget_lost_networks(OwState *state, const OwDataset *data)
{
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *set = data->edge_sets->pdata[i];
        if (g_strv_contains((const char *const *)state->in_use, set->name))
            g_strv_builder_add(kept, set->name);
    }
    g_strfreev(state->in_use);
    state->in_use = g_strv_builder_end(kept);
    if (!state->in_use[0])
        g_clear_pointer(&state->in_use, g_strfreev);
}

static void note_unused_networks(const OwState *state, const OwDataset *earlier, OwJob *job)
{
    const GPtrArray *sets = state->scene->data->edge_sets;
    for (unsigned i = 0; state->in_use && i < sets->len; i++) {
        const OwEdgeSet *set = sets->pdata[i];
        if (ow_is_gene_network(set) && !ow_dataset_has_edges_from(earlier, set->source) &&
            !g_strv_contains((const char *const *)state->in_use, set->name))
            ow_job_note(job, "%s is not in use, since `use` chose other networks", set->name);
    }
}

/* Cancers that came unasked say nothing of what the user is working on. */
static const OwModel *model_for_data(const OwScene *scene)
{
    const OwSource *builtin = ow_dataset_part(scene->data, OW_PART_CANCERS);
    bool only_cancers = ow_scene_has_task(scene, OW_CANCERS) && !(builtin && builtin->unasked) &&
                        !ow_scene_has_task(scene, OW_TUMORS);
    return ow_model_for_task(only_cancers ? OW_CANCERS : OW_TUMORS);
}

static void open_project(OwState *state, const OwProject *project, OwJob *job)
{
    state->model = ow_multiplex_models;
    state->model_chosen = true;
    state->params[ow_model_index(state->model)] = ow_state_starting_params(state, state->model);
    if (project->seeds && project->seeds[0])
        ow_state_set_pick(state, OW_FROM_LIST, (const char *const *)project->seeds, NULL, job);
}

static bool takes_parts(const OwState *state)
{
    return !state->builtin_off && !state->demo;
}

bool ow_state_join(OwState *state, const GPtrArray *sources, OwJob *job, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(ow_unref);
    for (unsigned i = 0; i < sources->len; i++)
        g_ptr_array_add(all, ow_ref(sources->pdata[i]));
    if (takes_parts(state))
        ow_add_unasked_parts(all, state->wanted, state->paper, job);
    g_autoptr(OwDataset) data = ow_dataset_new(all, job, error);
    if (!data)
        return false;

    state->offered = state->wanted;
    if (state->in_use)
        forget_lost_networks(state, data);
    g_autoptr(OwScene) earlier = state->scene;
    state->scene = ow_scene_on(earlier, data, (const char *const *)state->in_use);
    ow_inputs_add_sources(state->inputs, data->sources);
    ow_dataset_tell(data, earlier->data, job);
    note_unused_networks(state, earlier->data, job);
    const OwProject *project = ow_dataset_project(data);
    if (project && project != ow_dataset_project(earlier->data))
        open_project(state, project, job);

    g_auto(OwQuery) query = {0};
    g_autoptr(GError) lost = NULL;
    if (state->pick.kind && !plain_query(state, &query, &lost)) {
        ow_job_note(job, "the seeds are no longer picked: %s", lost->message);
        clear_pick(&state->pick);
    }
    if (!state->model_chosen && !state->pick.kind)
        state->model = model_for_data(state->scene);
    return true;
}

OwState *ow_state_with_parts(const OwState *state, OwParts parts, OwJob *job, GError **error)
{
    if (!takes_parts(state) || !(parts & ~state->offered))
        return ow_ref(state);
    g_autoptr(OwState) copy = ow_state_copy(state);
    copy->wanted |= parts;
    return ow_state_join(copy, state->scene->data->sources, job, error) ? g_steal_pointer(&copy) : NULL;
}

void ow_state_set_networks(OwState *state, const char *const *in_use)
{
    G_GNUC_UNUSED g_auto(GStrv) earlier_names = state->in_use;
    g_autoptr(OwScene) earlier = state->scene;
    state->in_use = g_strdupv((GStrv)in_use);
    state->scene = ow_scene_on(earlier, earlier->data, in_use);
}

void ow_state_set_pick(OwState *state, OwSeedKind kind, const char *const *names, const double *weights,
                       OwJob *job)
{
    OwPick pick = pick_new(kind, names, weights, !state->paper);
    clear_pick(&state->pick);
    state->pick = pick;
    if (kind == OW_NO_SEEDS || (state->model->takes & kind))
        return;
    const OwModel *model = ow_model_for_task(kind == OW_FROM_CANCER ? OW_CANCERS : OW_TUMORS);
    if (state->model_chosen)
        ow_job_note(job, "%s cannot take these seeds, so the model is now %s", state->model->name,
                    model->name);
    state->model = model;
    state->model_chosen = false;
}

OwParams ow_state_starting_params(const OwState *state, const OwModel *model)
{
    OwParams params = state->paper ? ow_params_paper(model->params) : ow_params_standard(model->params);
    const OwProject *project = ow_dataset_project(state->scene->data);
    if (project && model->walks_projects)
        params.value[ow_param_find(model->params, "gamma")->slot] = project->restart;
    return params;
}

void ow_state_unchoose_model(OwState *state)
{
    state->model_chosen = ow_dataset_project(state->scene->data) != NULL;
    if (state->model_chosen)
        state->model = ow_multiplex_models;
    else if (state->pick.kind)
        state->model = ow_model_for_task(state->pick.kind == OW_FROM_CANCER ? OW_CANCERS : OW_TUMORS);
    else
        state->model = model_for_data(state->scene);
}

static bool has_own_network(const GPtrArray *sources)
{
    for (unsigned i = 0; i < sources->len; i++)
        if (ow_source_has_links(sources->pdata[i], "gene", "gene"))
            return true;
    return false;
}

bool ow_state_reset(OwState *state, bool paper, OwJob *job, GError **error)
{
    /* Under the papers' settings, the built-in parts leave a network of the user's own as it is. */
    const OwDataset *data = state->scene->data;
    bool joins_again = paper != state->paper && data->unasked->len > 0 && has_own_network(data->sources);
    state->paper = paper;
    state->pick.by_drivers = !paper;
    for (unsigned i = 0; i < ow_model_count(); i++)
        state->params[i] = ow_state_starting_params(state, ow_model_at(i));
    const OwModel *earlier = state->model;
    /* Until there are seeds, a chosen model is all that tells the task. */
    if (state->model_chosen && !state->pick.kind && !ow_dataset_project(state->scene->data))
        state->model = ow_model_for_task(ow_state_task(state));
    else
        ow_state_unchoose_model(state);
    if (state->model != earlier)
        ow_job_note(job, "the model is now %s", state->model->name);
    return !joins_again || ow_state_join(state, data->sources, job, error);
}

OwRun ow_state_run(const OwState *state, const OwModel *model, OwJob *job)
{
    model = model ? model : state->model;
    return (OwRun){state->scene, model, state->params[ow_model_index(model)], job};
}

OwTask ow_state_task(const OwState *state)
{
    const bool *tasks = state->model->tasks;
    if (tasks[OW_TUMORS] != tasks[OW_CANCERS])
        return tasks[OW_CANCERS] ? OW_CANCERS : OW_TUMORS;
    if (state->pick.kind & (OW_FROM_CANCER | OW_FROM_SAMPLE | OW_FROM_SITE))
        return state->pick.kind == OW_FROM_CANCER ? OW_CANCERS : OW_TUMORS;
    return model_for_data(state->scene)->tasks[OW_CANCERS] ? OW_CANCERS : OW_TUMORS;
}

static int compare_seeds(const void *first, const void *second)
{
    const OwSeed *a = first;
    const OwSeed *b = second;
    if (a->layer != b->layer)
        return a->layer < b->layer ? -1 : 1;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    return (a->weight < b->weight) - (a->weight > b->weight);
}

/* In node order, so that a list's order changes nothing. Two names of one gene keep the larger weight. */
static bool query_for_list(const OwState *state, OwQuery *query, GError **error)
{
    uint32_t count = g_strv_length(state->pick.names);
    g_autofree OwSeed *seeds = g_new(OwSeed, count);
    for (uint32_t i = 0; i < count; i++) {
        seeds[i].weight = (float)fabs(state->pick.weights[i]);
        if (!ow_find_seed(state->scene->data, state->pick.names[i], &seeds[i], error))
            return false;
    }
    qsort(seeds, count, sizeof *seeds, compare_seeds);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (kept == 0 || seeds[i].layer != seeds[kept - 1].layer || seeds[i].node != seeds[kept - 1].node)
            seeds[kept++] = seeds[i];
    *query = (OwQuery){
        .kind = OW_FROM_LIST, .subject = OW_NONE, .seeds = g_steal_pointer(&seeds), .seed_count = kept};
    return true;
}

/* Gives a cancer's query the genes that were added, and takes out those that were dropped. */
static bool change_genes(const OwState *state, OwQuery *query, GError **error)
{
    const OwPick *pick = &state->pick;
    const OwDataset *data = state->scene->data;
    uint32_t genes = ow_layer(data, OW_GENE)->count;
    g_autofree float *weights = g_new0(float, genes + 1);
    for (uint32_t i = 0; i < query->seed_count; i++)
        weights[query->seeds[i].node] = query->seeds[i].weight;
    for (size_t i = 1; pick->names[i]; i++) {
        uint32_t gene = ow_dataset_find(data, OW_GENE, pick->names[i], error);
        if (gene == OW_NONE)
            return false;
        weights[gene] = (float)fabs(pick->weights[i]);
    }
    query->seeds = g_renew(OwSeed, query->seeds, query->seed_count + g_strv_length(pick->names));
    query->seed_count = 0;
    for (uint32_t gene = 0; gene < genes; gene++)
        if (weights[gene] > 0)
            query->seeds[query->seed_count++] = (OwSeed){OW_GENE, gene, weights[gene]};
    return true;
}

static bool plain_query(const OwState *state, OwQuery *query, GError **error)
{
    const OwPick *pick = &state->pick;
    if (state->scene->data->sources->len + state->scene->data->unasked->len == 0)
        return ow_fail(error, "nothing is loaded; use load PATH, or load builtin:tcga");
    if (pick->kind == OW_NO_SEEDS)
        return ow_fail(error, "no seeds are picked; use sample, site, cancer or seeds first");
    if (pick->kind == OW_FROM_LIST)
        return query_for_list(state, query, error);
    OwTask task = pick->kind == OW_FROM_CANCER ? OW_CANCERS : OW_TUMORS;
    if (!ow_task_ready(state->scene, task, error))
        return false;
    if (pick->kind == OW_FROM_SITE)
        return ow_query_for_site(state->scene, pick->names[0], query, error);
    uint32_t subject = ow_dataset_find(state->scene->data, ow_task_layer(task), pick->names[0], error);
    if (subject == OW_NONE)
        return false;
    if (task == OW_CANCERS && ow_scene_members(state->scene, task, OW_CANCER)->place[subject] == OW_NONE)
        return ow_fail(error, "%s has no link in any layer, so no walk can start from it",
                       ow_node_label(state->scene->data, OW_CANCER, subject));
    *query = ow_query_for_subject(state->scene, task, subject);
    return !pick->names[1] || change_genes(state, query, error);
}

bool ow_state_query(const OwState *state, OwJob *job, OwQuery *query, GError **error)
{
    OwRun run = ow_state_run(state, NULL, job);
    return plain_query(state, query, error) &&
           ow_weigh_queries(&run, state->pick.by_drivers, query, 1, error);
}

bool ow_state_shows_seeds(const OwState *state)
{
    return state->pick.kind == OW_FROM_SITE && state->pick.by_drivers &&
           ow_can_weigh_by_drivers(state->scene);
}

bool ow_state_model_is_settled(const OwState *state)
{
    OwParams starting = ow_state_starting_params(state, state->model);
    return state->model_chosen || state->paper ||
           !ow_params_equal(&state->params[ow_model_index(state->model)], &starting);
}

const char *ow_sign_text(int sign)
{
    if (sign == 0)
        return NULL;
    return sign > 0 ? "up" : "down";
}

int8_t *ow_state_seed_signs(const OwState *state, unsigned layer)
{
    const OwPick *pick = &state->pick;
    bool has_signs = false;
    for (size_t i = 0; pick->kind == OW_FROM_LIST && pick->names[i]; i++)
        has_signs |= pick->weights[i] < 0;
    if (!has_signs)
        return NULL;
    int8_t *signs = g_new0(int8_t, ow_layer(state->scene->data, layer)->count + 1);
    for (size_t i = 0; pick->names[i]; i++) {
        OwSeed seed = {0};
        if (ow_find_seed(state->scene->data, pick->names[i], &seed, NULL) && seed.layer == layer)
            signs[seed.node] = pick->weights[i] < 0 ? -1 : 1;
    }
    return signs;
}

OwRanking *ow_state_ranking(const OwState *state, OwJob *job, GError **error)
{
    g_auto(OwQuery) query = {0};
    OwRun run = ow_state_run(state, NULL, job);
    return ow_state_query(state, job, &query, error) ? ow_ranking_new(&run, &query, error) : NULL;
}

char *ow_run_words(const OwRun *run)
{
    GString *words = g_string_new(NULL);
    for (const OwParam *param = run->model->params; param && param->name; param++) {
        g_autofree char *value = ow_param_text(param, &run->params);
        g_string_append_printf(words, " %s=%s", param->name, value);
    }
    return g_string_free(words, false);
}

static char *describe_cancer(const OwDataset *data, const OwPick *pick)
{
    enum { NAMED_CHANGES = 2 };
    GString *text = g_string_new("cancer: ");
    g_string_append(text,
                    ow_node_label(data, OW_CANCER, ow_dataset_find(data, OW_CANCER, pick->names[0], NULL)));
    unsigned changes = g_strv_length(pick->names) - 1;
    if (changes > NAMED_CHANGES)
        g_string_append_printf(text, ", %u genes changed", changes);
    for (unsigned i = 1; changes <= NAMED_CHANGES && i <= changes; i++)
        g_string_append_printf(text, " %c%s", pick->weights[i] == 0 ? '-' : '+', pick->names[i]);
    return g_string_free(text, false);
}

char *ow_state_describe_pick(const OwState *state)
{
    const OwPick *pick = &state->pick;
    const OwDataset *data = state->scene->data;
    switch (pick->kind) {
    case OW_FROM_SAMPLE:
        return g_strconcat("sample: ", pick->names[0], NULL);
    case OW_FROM_SITE:
        return g_strconcat("site: ", pick->names[0], NULL);
    case OW_FROM_CANCER:
        return describe_cancer(data, pick);
    case OW_FROM_LIST:
        if (!pick->names[1])
            return g_strconcat("seed: ", pick->names[0], NULL);
        return g_strdup_printf("%u seeds", g_strv_length(pick->names));
    default:
        return g_strdup("no seeds");
    }
}
