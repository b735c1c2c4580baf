#include "commands/evaluation/protocol.h"

#include "analysis/cohort/driver_seeds.h"
#include "base/random.h"
#include "base/text.h"
#include "eval/leave_one_out.h"
#include "io/formats/cohorts/folds.h"

const OwOption ow_protocol_options[] = {
    {"task", "tumors|cancers", "which links to hold out (default: the current model's)", OW_A_CHOICE},
    {"folds", "N|FILE",
     "tumors: 2 to 100 folds (default 10), or a table with the columns sample, gene and fold", OW_A_PATH},
    {"split", "SHARE",
     "tumors: one split instead of folds, such as 0.25, 75/25 or 60/20/20; the last part is held out",
     OW_PLAIN},
    {"hold", "gene|link",
     "cancers: hold out all of the gene's cancer links (default), or just the one, as the paper does",
     OW_A_CHOICE},
    {"weights", "drivers|equal", "tumors: of a sample's genes (default: as for rank)", OW_A_CHOICE},
    {"seed", "N", "of all that is drawn at random (default 1)", OW_PLAIN},
    {0},
};

void ow_protocol_clear(OwProtocol *protocol)
{
    if (protocol->split)
        ow_unref((OwSplit *)protocol->split);
    protocol->split = NULL;
    ow_query_clear(&protocol->seeds);
}

static const uint32_t *patients_of(const OwScene *scene)
{
    return scene->data->cohort->patient_of;
}

static OwSplit *folds_from_file(const OwCall *call, GError **error)
{
    const OwScene *scene = call->state->scene;
    g_autofree char *path = ow_call_path(call, ow_call_text(call, "folds"));
    unsigned folds = 0;
    g_autofree uint8_t *given = ow_read_folds(path, scene->data, scene->links[OW_TUMORS], OW_MAX_FOLDS,
                                              OW_NEVER_HELD, &folds, call->job, error);
    return given ? ow_split_given(scene->links[OW_TUMORS], patients_of(scene), folds, given, error) : NULL;
}

static bool parse_split(const char *text, double *held, double *validation, GError **error)
{
    g_auto(GStrv) words = g_strsplit(text, "/", 3);
    unsigned count = g_strv_length(words);
    double parts[3] = {0};
    bool valid = true;
    for (unsigned i = 0; i < count; i++)
        valid = valid && ow_parse_number(words[i], &parts[i]) && parts[i] > 0;
    double whole = count == 1 ? 1 : parts[0] + parts[1] + parts[2];
    *held = parts[MAX(count, 1) - 1] / whole;
    *validation = count == 3 ? parts[1] / whole : 0;
    return (valid && *held > 0 && *held < 1) ||
           ow_fail(
               error,
               "split=%s: expected the share to hold out, such as 0.25, or parts such as 75/25 or 60/20/20",
               text);
}

static OwSplit *split_of(const OwCall *call, double *validation, GError **error)
{
    const OwScene *scene = call->state->scene;
    const char *folds = ow_call_text(call, "folds");
    const char *split = ow_call_text(call, "split");
    uint64_t seed = 0;
    double number = 0;
    if (!ow_call_seed(call, &seed, error))
        return NULL;
    if (folds && split)
        return ow_fail_null(error, "give folds= or split=, not both");
    if (split)
        return parse_split(split, &number, validation, error)
                   ? ow_split_once(scene->links[OW_TUMORS], patients_of(scene), number, seed, error)
                   : NULL;
    if (folds && !ow_parse_number(folds, &number))
        return folds_from_file(call, error);
    size_t count = OW_DEFAULT_FOLDS;
    return ow_call_count(call, "folds", 2, OW_MAX_FOLDS, &count, error)
               ? ow_split_folds(scene->links[OW_TUMORS], patients_of(scene), (unsigned)count, seed, error)
               : NULL;
}

bool ow_state_weighs_tumors(const OwState *state)
{
    return state->pick.kind == OW_FROM_SAMPLE ? state->pick.by_drivers : !state->paper;
}

static OwProtocol protocol_for(const OwState *state, OwTask task)
{
    bool can_weigh = ow_can_weigh_by_drivers(state->scene);
    return (OwProtocol){.task = task,
                        .weigh = can_weigh ? ow_weigh_queries : NULL,
                        .by_drivers = ow_state_weighs_tumors(state)};
}

bool ow_default_protocol(const OwState *state, OwProtocol *protocol, GError **error)
{
    *protocol = protocol_for(state, ow_state_task(state));
    if (!ow_task_ready(state->scene, protocol->task, error))
        return false;
    if (protocol->task == OW_CANCERS)
        protocol->hold = OW_HOLD_GENE;
    else
        protocol->split = ow_split_folds(state->scene->links[OW_TUMORS], patients_of(state->scene),
                                         OW_DEFAULT_FOLDS, OW_DEFAULT_SEED, error);
    return protocol->hold || protocol->split;
}

bool ow_seeds_protocol(const OwState *state, OwProtocol *protocol, GError **error)
{
    *protocol = protocol_for(state, OW_TUMORS);
    protocol->hold = OW_HOLD_GENE;
    if (!ow_state_query(state, NULL, &protocol->seeds, error))
        return false;
    /* Each setting that is tested asks for the evidence itself. */
    g_clear_pointer(&protocol->seeds.evidence, ow_unref);
    OwRun run = ow_state_run(state, NULL, NULL);
    protocol->task = ow_run_task(&run, &protocol->seeds);
    g_autoptr(GArray) weighty = ow_heaviest_seeds(&protocol->seeds, OW_LEAST_SEEDS);
    return weighty->len == OW_LEAST_SEEDS ||
           ow_fail(error, "too few seeds: there is %s, and %d are needed to find one from the others",
                   weighty->len ? "one seed gene" : "no seed gene", OW_LEAST_SEEDS);
}

static bool seeds_protocol_of(const OwCall *call, OwProtocol *protocol, GError **error)
{
    static const char *const unfit[] = {"task", "folds", "split", "weights"};
    for (size_t i = 0; i < G_N_ELEMENTS(unfit); i++)
        if (ow_call_text(call, unfit[i]))
            return ow_fail(error,
                           "scope=seeds holds out the present seeds one by one; leave out %s=", unfit[i]);
    unsigned hold = 0;
    if (!ow_call_choice(call, "hold", &hold, error) || !ow_seeds_protocol(call->state, protocol, error))
        return false;
    if (ow_call_text(call, "hold") && protocol->seeds.kind != OW_FROM_CANCER)
        return ow_fail(error, "hold= is for a cancer's seeds; leave it out");
    protocol->hold = OW_HOLD_GENE + hold;
    return true;
}

/* By the word, since each command has choices of its own for by= and scope=. */
static bool says(const OwCall *call, const char *key, const char *word)
{
    return ow_call_text(call, key) && g_ascii_strcasecmp(ow_call_text(call, key), word) == 0;
}

static bool task_of(const OwCall *call, OwTask *task, GError **error)
{
    bool for_tumors = ow_call_text(call, "folds") || ow_call_text(call, "split");
    bool for_cancers = ow_call_text(call, "hold");
    unsigned chosen = ow_state_task(call->state);
    if (for_cancers || says(call, "by", "cancer"))
        chosen = OW_CANCERS;
    else if (for_tumors || says(call, "by", "site"))
        chosen = OW_TUMORS;
    if (!ow_call_choice(call, "task", &chosen, error))
        return false;
    *task = chosen;
    if (chosen == OW_CANCERS && for_tumors)
        return ow_fail(error, "folds= and split= are for tumors; a cancer's links are held out one by one");
    if (chosen == OW_TUMORS && for_cancers)
        return ow_fail(error, "hold= is for cancers; tumors take folds= or split=");
    return ow_task_ready(call->state->scene, chosen, error);
}

bool ow_call_protocol(const OwCall *call, OwProtocol *protocol, GError **error)
{
    *protocol = protocol_for(call->state, OW_TUMORS);
    if (!ow_call_choice(call, "scope", &(unsigned){0}, error))
        return false;
    if (says(call, "scope", "seeds"))
        return seeds_protocol_of(call, protocol, error);
    unsigned hold = 0;
    if (!task_of(call, &protocol->task, error) || !ow_call_choice(call, "hold", &hold, error) ||
        !ow_call_weights(call, &protocol->by_drivers, error))
        return false;
    if (protocol->task == OW_CANCERS)
        protocol->hold = OW_HOLD_GENE + hold;
    else
        protocol->split = split_of(call, &protocol->validation, error);
    return protocol->hold || protocol->split;
}

const OwModel *ow_state_model_for(const OwState *state, OwTask task)
{
    return state->model->tasks[task] ? state->model : ow_model_for_task(task);
}

static void add_once(GPtrArray *models, const OwModel *model)
{
    if (!g_ptr_array_find(models, model, NULL))
        g_ptr_array_add(models, (void *)model);
}

static void add_suitable(GPtrArray *models, const OwProtocol *protocol, bool baselines)
{
    for (unsigned i = 0; i < ow_model_count(); i++) {
        const OwModel *model = ow_model_at(i);
        bool is_wanted =
            baselines && ow_holds_seeds(protocol) ? model->ignores_seeds : model->baseline == baselines;
        if (is_wanted && ow_protocol_suits(protocol, model, NULL))
            add_once(models, model);
    }
}

static bool add_named(GPtrArray *models, const char *list, const OwProtocol *protocol, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    for (char **name = names; *name; name++) {
        const OwModel *model = ow_model_find(g_strstrip(*name), error);
        if (!model)
            return false;
        if (!ow_protocol_suits(protocol, model, error)) {
            g_prefix_error(error, "models=%s: ", list);
            return false;
        }
        add_once(models, model);
    }
    return true;
}

const char *ow_named_models(const OwCall *call)
{
    const char *list = ow_call_text(call, "models");
    return list && g_ascii_strcasecmp(list, "all") != 0 ? list : NULL;
}

GPtrArray *ow_call_models_for(const OwCall *call, const OwProtocol *protocol, bool all_by_default,
                              GError **error)
{
    g_autoptr(GPtrArray) models = g_ptr_array_new();
    bool baselines = true;
    if (!ow_call_flag(call, "baselines", &baselines, error))
        return NULL;
    if (ow_named_models(call)) {
        if (!add_named(models, ow_named_models(call), protocol, error))
            return NULL;
    } else {
        add_once(models, ow_holds_seeds(protocol) ? call->state->model
                                                  : ow_state_model_for(call->state, protocol->task));
        if (all_by_default || ow_call_text(call, "models"))
            add_suitable(models, protocol, false);
    }
    if (baselines)
        add_suitable(models, protocol, true);
    return g_steal_pointer(&models);
}

void ow_note_unjudged(const OwCall *call, const OwEvaluation *evaluation)
{
    if (evaluation->without_evidence)
        ow_job_note(call->job, "the cohort's evidence chose these seeds, so their test leaves it out and "
                               "measures the network alone");
    if (evaluation->unjudged > 0)
        ow_job_note(call->job,
                    "%zu of %zu held-out links could not be judged, since the fold left their gene or their "
                    "sample with no link",
                    evaluation->unjudged, evaluation->unjudged + evaluation->metrics.cases);
}

void ow_add_metric_columns(OwTable *table, const OwProtocol *protocol)
{
    static const OwColumn of_folds[] = {
        {"auc", OW_FIGURE}, {"auc_pooled", OW_FIGURE}, {"ap", OW_FIGURE}, {"cases", OW_INTEGER}, {0}};
    static const OwColumn of_cases[] = {{"auc", OW_FIGURE},   {"cases", OW_INTEGER}, {"top1", OW_INTEGER},
                                        {"top5", OW_INTEGER}, {"top10", OW_INTEGER}, {0}};
    if (protocol->task == OW_CANCERS && !ow_holds_seeds(protocol))
        ow_table_add_column(table, "hold", OW_TEXT);
    for (const OwColumn *column = ow_has_folds(protocol) ? of_folds : of_cases; column->name; column++)
        ow_table_add_column(table, column->name, column->type);
    ow_table_add_column(table, "auc_se", OW_FIGURE);
}

void ow_add_metrics(OwTable *table, const OwProtocol *protocol, const OwMetrics *metrics)
{
    if (ow_has_folds(protocol)) {
        ow_table_add_number(table, metrics->auc);
        ow_table_add_number(table, metrics->auc_pooled);
        ow_table_add_number(table, metrics->ap);
        ow_table_add_number(table, (double)metrics->cases);
        ow_table_add_number(table, metrics->auc_error);
        return;
    }
    if (!ow_holds_seeds(protocol))
        ow_table_add_text(table, protocol->hold == OW_HOLD_GENE ? "gene" : "link");
    ow_table_add_number(table, metrics->auc);
    size_t counts[] = {metrics->cases, metrics->top1, metrics->top5, metrics->top10};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        ow_table_add_number(table, (double)counts[i]);
    ow_table_add_number(table, metrics->auc_error);
}
