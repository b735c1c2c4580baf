/* Evaluating a grid of settings, and picking one of them. */
#include <string.h>

#include "base/text.h"
#include "commands/evaluation/protocol.h"
#include "eval/tuning.h"
#include "models/adjustments.h"
#include "models/linear.h"

/* The mean of the same cases can differ by this much with their order. */
static const double ROUNDING = 1e-12;
static const char UNSEEN_EVIDENCE[] = "the cohort's evidence chose these seeds, so their test leaves it out";

typedef struct {
    OwCall *call;
    OwProtocol protocol;
    OwRun run;
    OwGrid grid;
    GPtrArray *models; /* the run's, then the baselines */
} Search;

static void clear_search(Search *search)
{
    ow_protocol_clear(&search->protocol);
    ow_grid_clear(&search->grid);
    g_clear_pointer(&search->models, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, clear_search)

/* A slider's stops are the same for all networks, and Katz's series diverges at some of them. */
static void drop_unfit_stops(const Search *search, OwGridAxis *axis)
{
    unsigned kept = 0;
    OwParams *values = (OwParams *)axis->values->data;
    g_autoptr(GError) reason = NULL;
    for (unsigned i = 0; i < axis->values->len; i++) {
        OwRun run = search->run;
        run.params.value[axis->param->slot] = values[i].value[axis->param->slot];
        g_autoptr(OwDiffusion) diffusion = ow_run_diffusion(&run, reason ? NULL : &reason);
        if (diffusion)
            values[kept++] = values[i];
    }
    if (!reason || kept == 0)
        return;
    ow_job_note(search->call->job, "left out %u of the usual values, since %s", axis->values->len - kept,
                reason->message);
    g_array_set_size(axis->values, kept);
}

static bool add_axes(Search *search, const char *const *words, GError **error)
{
    OwGrid *grid = &search->grid;
    for (; *words; words++) {
        if (!ow_grid_add(grid, search->run.model, *words, error))
            return false;
        if (search->run.model->diffusion && !strchr(*words, '='))
            drop_unfit_stops(search, &grid->axes[grid->axis_count - 1]);
    }
    return true;
}

static bool begin(Search *search, OwCall *call, GError **error)
{
    search->call = call;
    if (!ow_call_protocol(call, &search->protocol, error))
        return false;
    search->models = ow_call_models_for(call, &search->protocol, false, error);
    if (!search->models)
        return false;
    search->run = ow_state_run(call->state, search->models->pdata[0], call->job);
    return add_axes(search, (const char *const *)call->args, error);
}

static bool varies_unseen_evidence(const Search *search)
{
    for (unsigned i = 0; ow_evidence_chose_seeds(&search->protocol) && i < search->grid.axis_count; i++)
        if (search->grid.axes[i].param->slot == OW_EVIDENCE)
            return true;
    return false;
}

static bool holds_only_numbers(const OwGridAxis *axis, const OwParams *also)
{
    const OwParam *param = axis->param;
    bool numbers =
        !param->choices && param->width <= 1 && !(also && also->value[param->slot] == OW_PARAM_WORD);
    for (unsigned i = 0; numbers && i < axis->values->len; i++)
        numbers = g_array_index(axis->values, OwParams, i).value[param->slot] != OW_PARAM_WORD;
    return numbers;
}

/* `also` (optional) is a setting outside the grid that the table is going to hold. */
static void add_setting_columns(OwTable *table, const OwGrid *grid, const OwParams *also)
{
    for (const OwGridAxis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++)
        ow_table_add_column(table, axis->param->name, holds_only_numbers(axis, also) ? OW_SCORE : OW_TEXT);
}

/* With no `params` the cells stay empty. */
static void add_setting(OwTable *table, const OwGrid *grid, const OwParams *params)
{
    for (const OwGridAxis *axis = grid->axes; axis < grid->axes + grid->axis_count; axis++) {
        g_autofree char *text = params ? ow_param_text(axis->param, params) : NULL;
        if (ow_table_column(table, ow_table_find_column(table, axis->param->name))->type == OW_TEXT)
            ow_table_add_text(table, text);
        else
            ow_table_add_number(table, params ? params->value[axis->param->slot] : NAN);
    }
}

static char *setting_text(const Search *search, size_t index)
{
    OwParams params = ow_grid_setting(&search->grid, index, &search->run.params);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < search->grid.axis_count; i++) {
        const OwParam *param = search->grid.axes[i].param;
        g_autofree char *value = ow_param_text(param, &params);
        g_string_append_printf(text, "%s%s=%s", i ? " " : "", param->name, value);
    }
    return g_string_free(text, false);
}

static OwEvaluation *evaluate_baseline(const Search *search, unsigned model, GError **error)
{
    OwJob quiet = {.parent = search->call->job};
    OwRun run = ow_state_run(search->call->state, search->models->pdata[model], &quiet);
    OwEvaluation *result = ow_evaluate(&run, &search->protocol, error);
    if (result && model == 1)
        ow_note_unjudged(search->call, result);
    return result;
}

static bool note_baselines(const Search *search, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (unsigned i = 1; i < search->models->len; i++) {
        g_autoptr(OwEvaluation) baseline = evaluate_baseline(search, i, error);
        if (!baseline)
            return false;
        char auc[OW_CELL_SIZE];
        g_string_append_printf(line, "%s%s %s", i > 1 ? ", " : "",
                               ((const OwModel *)search->models->pdata[i])->name,
                               ow_format_number(baseline->metrics.auc, OW_FIGURE, auc));
    }
    if (line->len > 0)
        ow_job_note(search->call->job, "auc of the baselines: %s", line->str);
    return true;
}

/* The remark on the first setting that has one stands for them all. */
static void note_remarks(const Search *search)
{
    size_t count = 0;
    g_autofree char *first = NULL;
    for (size_t i = 0; search->run.model->remark && i < ow_grid_size(&search->grid); i++) {
        OwRun run = search->run;
        run.params = ow_grid_setting(&search->grid, i, &run.params);
        g_autofree char *remark = run.model->remark(&run);
        if (!remark || count++ > 0)
            continue;
        g_autofree char *setting = setting_text(search, i);
        first = g_strdup_printf("%s: %s", setting, remark);
    }
    if (count == 1)
        ow_job_note(search->call->job, "%s", first);
    else if (count > 1)
        ow_job_note(search->call->job, "%zu settings, such as %s", count, first);
}

static bool run_sweep(OwCall *call, GError **error)
{
    g_auto(Search) search = {0};
    if (!begin(&search, call, error))
        return false;
    g_autofree OwMetrics *metrics = ow_grid_evaluate(&search.grid, &search.run, &search.protocol, error);
    if (!metrics)
        return false;
    call->table = ow_table_new(NULL, 0);
    add_setting_columns(call->table, &search.grid, NULL);
    ow_add_metric_columns(call->table, &search.protocol);
    for (size_t i = 0; i < ow_grid_size(&search.grid); i++) {
        OwParams params = ow_grid_setting(&search.grid, i, &search.run.params);
        add_setting(call->table, &search.grid, &params);
        ow_add_metrics(call->table, &search.protocol, &metrics[i]);
    }
    if (varies_unseen_evidence(&search))
        ow_job_note(call->job, "%s; sweep evidence without scope=seeds", UNSEEN_EVIDENCE);
    note_remarks(&search);
    return note_baselines(&search, error);
}

static bool add_default_axes(Search *search, GError **error)
{
    const OwModel *model = search->run.model;
    for (const OwParam *param = model->params; param && param->name; param++) {
        g_autofree char *word = param->tuned ? g_strconcat(param->name, "=", param->tuned, NULL) : NULL;
        if (word && !ow_grid_add(&search->grid, model, word, error))
            return false;
    }
    if (search->grid.axis_count == 0)
        return model->params ? ow_fail(error, "%s has no default grid; give one, as in tune %s=A,B,C",
                                       model->name, model->params->name)
                             : ow_fail(error, "%s has no parameter to tune", model->name);
    return true;
}

static void note_picks(const Search *search, const OwTuning *tuning)
{
    const size_t *picks = tuning->picks;
    unsigned folds = tuning->folds;
    g_autofree unsigned *times = g_new0(unsigned, ow_grid_size(&search->grid));
    for (unsigned fold = 0; fold < folds; fold++)
        times[picks[fold]]++;
    for (unsigned fold = 0; folds > 1 && fold < folds; fold++) {
        g_autofree char *setting = setting_text(search, picks[fold]);
        if (times[picks[fold]] > 0)
            ow_job_note(search->call->job, "%u of %u folds picked %s", times[picks[fold]], folds, setting);
        times[picks[fold]] = 0;
    }
}

/* A search can pick what is worse on links that it has not seen. */
static void apply_unless_worse(const Search *search, const OwTuning *tuning, OwMeasure measure,
                               const OwParams *chosen)
{
    OwJob *job = search->call->job;
    g_autofree char *setting = setting_text(search, tuning->chosen);
    double tuned = ow_measure_of(&tuning->held_out, measure);
    double before = ow_measure_of(&tuning->before, measure);
    if (tuned < before - ROUNDING) {
        ow_job_note(job,
                    "kept the present parameters: the search picks %s, but its held-out figure is %.4f "
                    "against their %.4f",
                    setting, tuned, before);
        return;
    }
    ow_call_change(search->call)->params[ow_model_index(search->run.model)] = *chosen;
    ow_job_note(job, "set %s for %s, the pick of %zu setting%s on %s %s", setting, search->run.model->name,
                ow_grid_size(&search->grid), ow_plural(ow_grid_size(&search->grid)),
                tuning->folds > 1 ? "all" : "the training",
                ow_holds_seeds(&search->protocol) ? "seeds" : "links");
}

static void add_tuning_row(const Search *search, unsigned model, const char *kind, const OwParams *params,
                           const OwMetrics *metrics)
{
    OwTable *table = search->call->table;
    ow_table_add_text(table, ((const OwModel *)search->models->pdata[model])->name);
    ow_table_add_text(table, kind);
    add_setting(table, &search->grid, params);
    ow_add_metrics(table, &search->protocol, metrics);
}

static bool tabulate_tuning(const Search *search, const OwParams *chosen, const OwTuning *tuning,
                            GError **error)
{
    OwTable *table = search->call->table = OW_TABLE({"model", OW_TEXT}, {"setting", OW_TEXT});
    add_setting_columns(table, &search->grid, &search->run.params);
    ow_add_metric_columns(table, &search->protocol);
    add_tuning_row(search, 0, "tuned", chosen, &tuning->held_out);
    add_tuning_row(search, 0, "before", &search->run.params, &tuning->before);
    for (unsigned i = 1; i < search->models->len; i++) {
        g_autoptr(OwEvaluation) plain = evaluate_baseline(search, i, error);
        if (!plain)
            return false;
        add_tuning_row(search, i, "baseline", NULL, &plain->metrics);
    }
    return true;
}

static bool run_tune(OwCall *call, GError **error)
{
    g_auto(Search) search = {0};
    unsigned measure = OW_AUC;
    uint64_t seed = 0;
    if (!begin(&search, call, error) || !ow_call_choice(call, "figure", &measure, error) ||
        !ow_call_seed(call, &seed, error) || (call->arg_count == 0 && !add_default_axes(&search, error)))
        return false;
    if (measure != OW_AUC && !ow_has_folds(&search.protocol))
        return ow_fail(error, "figure=%s is for tumors' links; cancers and seeds have auc",
                       ow_call_text(call, "figure"));
    if (varies_unseen_evidence(&search))
        return ow_fail(error, "%s; tune evidence without scope=seeds", UNSEEN_EVIDENCE);
    OwTuning tuning = {0};
    if (!ow_tune(&search.run, &search.protocol, &search.grid, measure, seed, &tuning, error))
        return false;
    OwParams chosen = ow_grid_setting(&search.grid, tuning.chosen, &search.run.params);
    if (!tabulate_tuning(&search, &chosen, &tuning, error))
        return false;
    note_picks(&search, &tuning);
    apply_unless_worse(&search, &tuning, measure, &chosen);
    return true;
}

static const OwOption sweep_options[] = {OW_SCOPE_OPTION, OW_BASELINES_OPTION, {0}};

static const OwOption tune_options[] = {
    {"figure", "auc|auc_pooled|ap", "what to maximise (default auc)", OW_A_CHOICE},
    OW_SCOPE_OPTION,
    OW_BASELINES_OPTION,
    {0},
};

const OwCommand ow_experiment_commands[] = {
    {.name = "sweep",
     .usage = "KEY=FROM:TO:STEP|KEY=A,B,...|KEY...",
     .summary = "evaluate the model at every combination of some parameter values",
     .details =
         "Ranges and single values mix, as in M=1:10:1,exact. KEY alone takes the stops of its slider, and "
         "the values of eta are separated by \"/\". The limit is 10000 settings. plot sweep draws the "
         "table as a curve, a heat map or a histogram.\n"
         "The best row of a sweep flatters the model, as it was picked on the held-out links. tune gives "
         "the figure to report.",
     .example = "sweep alpha=0.5:2:0.5 matrix=degree,laplacian",
     .least_args = 1,
     .most_args = OW_MANY,
     .noun = OW_A_PARAMETER,
     .options = sweep_options,
     .shared_options = ow_protocol_options,
     .flags = OW_TAKES_PAIRS,
     .run = run_sweep},
    {.name = "tune",
     .usage = "[KEY=VALUES...]",
     .summary =
         "pick parameters inside the training data, and set them unless they do worse on held-out links",
     .details =
         "The grid is written as for sweep; without one, a small default grid is searched. Each fold picks "
         "a setting from its own training links and is scored with that. Tumors validate on a fifth of "
         "those links, or on the middle part of split=60/20/20. Cancer genes, or with scope=seeds the seeds, "
         "are dealt into five folds, and each picks by leave-one-out with its genes' links removed.\n"
         "The row \"tuned\" has the held-out figures of that procedure, and the parameters: what the "
         "same search picks on all links, or with split= on the training links. \"before\" has the "
         "earlier parameters on the same folds, and they stay if their figure is higher. A later eval is no "
         "longer independent of the pick.",
     .example = "tune alpha=0.3,1,3 split=60/20/20; params",
     .most_args = OW_MANY,
     .noun = OW_A_PARAMETER,
     .options = tune_options,
     .shared_options = ow_protocol_options,
     .flags = OW_CHANGES | OW_TAKES_PAIRS,
     .run = run_tune},
    {0},
};
