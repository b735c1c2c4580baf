/* A slider for each of the model's parameters, and the AUC over the range of the selected one. */
#include "tui/screen/core/assessment.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/prompt.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/widgets/chart.h"
#include "tui/screen/widgets/slider.h"

enum { VALUE_WIDTH = 6, LEAST_TRACK = 6, MOST_TRACK = 41, CURVE_POINTS = 11, LEAST_CURVE_HEIGHT = 4 };

/* Past this for one exact figure, the curve is made of estimates. */
static const double SLOW_SECONDS = 4;

typedef struct {
    Pane pane;
    Question *profile;
    bool slow;
    int name_width, meaning_width;
    Rect track; /* of the last slider drawn; all have the same columns */
} ParametersPane;

typedef struct {
    Point points[CURVE_POINTS];
    double values[CURVE_POINTS];
    unsigned count;
} Profile;

static Profile blank_profile(const OwParam *param)
{
    g_autoptr(GArray) stops = ow_param_stops(param);
    Profile profile = {.count = MIN(stops->len, CURVE_POINTS)};
    for (unsigned i = 0; i < profile.count; i++) {
        long stop = lround((double)i * (stops->len - 1) / (profile.count - 1));
        profile.values[i] = g_array_index(stops, double, stop);
        profile.points[i] = (Point){slider_position(stops, profile.values[i]), NAN};
    }
    return profile;
}

/* The text is the scope, whether estimates will do, and the parameter's name. */
static void *trace_profile(Work *work, GError **error)
{
    /* From coarse to fine, so that the shape shows early. */
    static const unsigned turns[CURVE_POINTS] = {0, 10, 5, 2, 8, 4, 6, 1, 9, 3, 7};
    g_auto(GStrv) words = g_strsplit(work->text, " ", 4);
    Scope scope = g_str_equal(words[0], "seeds") ? SCOPE_SEEDS : SCOPE_ALL;
    bool estimate = g_str_equal(words[1], "estimate");
    const OwParam *param = slider_find(work->state->model, words[2]);
    Profile profile = blank_profile(param);
    OwJob quiet = {.parent = &work->job};
    OwRun run = ow_state_run(work->state, NULL, &quiet);
    for (const unsigned *turn = turns; turn < turns + CURVE_POINTS; turn++) {
        if (*turn >= profile.count)
            continue;
        Assessment result;
        run.params.value[param->slot] = profile.values[*turn];
        /* A value that the model refuses leaves a gap. */
        if (assess(work->state, &run, scope, estimate, &result, NULL))
            profile.points[*turn].y = result.metrics.auc;
        if (!ow_job_check(&work->job, error))
            return NULL;
        work_publish(work, g_memdup2(&profile, sizeof profile));
    }
    return g_memdup2(&profile, sizeof profile);
}

static const OwParam *param_at(const Pane *pane, size_t row)
{
    const OwModel *model = pane->screen->state->model;
    return row < slider_count(model) ? &model->params[row] : NULL;
}

static void draw_track(Rect track, const GArray *stops, double value, double paper)
{
    int knob = (int)lround(slider_position(stops, value) * (track.width - 1));
    int mark = (int)lround(slider_position(stops, paper) * (track.width - 1));
    draw_fill(track, STYLE_FRAME, "─");
    draw_fill((Rect){track.x, track.y, knob, 1}, STYLE_ACCENT, "━");
    draw_left((Rect){track.x + mark, track.y, 1, 1}, STYLE_SEED, "┃");
    draw_left((Rect){track.x + knob, track.y, 1, 1}, value == paper ? STYLE_SEED : STYLE_HEADING,
              value == paper ? "◆" : "●");
}

/* A choice, whose name and value read as a phrase, or a list of numbers. */
static void draw_setting(const OwParam *param, const char *value, Rect line)
{
    g_autoptr(GString) brief = g_string_new(" ");
    g_strdelimit(g_string_append(brief, value)->str, ",", ' ');
    g_string_replace(brief, " 0.", " .", 0);
    draw_format(&line, STYLE_STRONG, "%s ", slider_symbol(param));
    draw_right(cut_right(&line, text_width(brief->str)), STYLE_STRONG, "%s", brief->str);
    g_auto(GStrv) meaning = g_strsplit(param->meaning, " of ", 2);
    if (!param->choices)
        draw_left(line, STYLE_PLAIN, text_width(param->meaning) <= line.width ? param->meaning : meaning[0]);
}

static void draw_row(Pane *pane, size_t row, Rect line)
{
    ParametersPane *self = (ParametersPane *)pane;
    const OwParam *param = param_at(pane, row);
    const OwParams *values = slider_values(pane->screen->state);
    g_autoptr(GArray) stops = ow_param_stops(param);
    g_autofree char *text = ow_param_text(param, values);
    if (stops->len < 2 || param->choices) {
        draw_setting(param, text, line);
        return;
    }
    draw_left(cut_left(&line, self->name_width + 1), STYLE_STRONG, slider_symbol(param));
    draw_right(cut_right(&line, VALUE_WIDTH), STYLE_STRONG, "%s", text);
    draw_left(cut_left(&line, MIN(self->meaning_width, line.width - LEAST_TRACK - 1)), STYLE_PLAIN,
              param->meaning);
    self->track = cut_right(&line, MIN(line.width - 1, MOST_TRACK));
    draw_track(self->track, stops, values->value[param->slot],
               ow_params_paper(pane->screen->state->model->params).value[param->slot]);
}

static void size_columns(ParametersPane *self)
{
    self->name_width = self->meaning_width = 0;
    for (size_t row = 0; row < self->pane.count; row++) {
        const OwParam *param = param_at(&self->pane, row);
        if (param->width > 1 || param->choices)
            continue;
        self->name_width = MAX(self->name_width, text_width(slider_symbol(param)));
        self->meaning_width = MAX(self->meaning_width, text_width(param->meaning));
    }
}

static void draw_best(const Profile *profile, const OwParam *param, Rect line)
{
    unsigned best = 0;
    for (unsigned i = 1; i < profile->count; i++)
        best = profile->points[i].y > profile->points[best].y || isnan(profile->points[best].y) ? i : best;
    g_autofree char *value = slider_value_text(param, profile->values[best]);
    draw_right(line, STYLE_FAINT, "best %s", value);
}

static void draw_profile(ParametersPane *self, const OwParam *param, Rect area)
{
    Screen *screen = self->pane.screen;
    g_autoptr(GArray) stops = ow_param_stops(param);
    const Assessment *own = assessment_ask(screen, SCOPE_SEEDS);
    bool of_seeds = !screen->seeds_evaluation->error;
    if (!of_seeds)
        own = assessment_ask(screen, SCOPE_ALL);
    /* Each point of the ensemble's curve would be ten more fits. */
    if (stops->len < 2 || screen->state->model == ow_ensemble_models) {
        draw_notice(area, STYLE_FAINT, param->meaning);
        return;
    }
    if (!own || own->model != screen->state->model)
        return;
    if (!own->estimate)
        self->slow = own->seconds > SLOW_SECONDS * (self->slow ? 0.25 : 1);
    g_autofree char *others = slider_settings(screen->state, param);
    g_autofree char *text = g_strdup_printf("%s %s %s %s", of_seeds ? "seeds" : "all",
                                            self->slow ? "estimate" : "exact", param->name, others);
    question_ask_if(self->profile, screen->state, text,
                    question_settled(of_seeds ? screen->seeds_evaluation : screen->evaluation) &&
                        screen_is_calm(screen));
    const Profile *profile = self->profile->stale ? NULL : self->profile->value;
    Rect heading = cut_top(&area, 1);
    draw_format(&heading, STYLE_FAINT, "%s%sAUC over %s", self->slow ? "≈" : "", of_seeds ? "seeds' " : "",
                slider_symbol(param));
    if (!question_settled(self->profile))
        draw_right(heading, STYLE_FAINT, "…");
    if (!profile)
        return;
    if (self->profile->complete && !self->slow)
        draw_best(profile, param, heading);
    g_autofree char *low = slider_value_text(param, profile->values[0]);
    g_autofree char *high = slider_value_text(param, profile->values[profile->count - 1]);
    double mark = slider_position(stops, slider_values(screen->state)->value[param->slot]);
    chart_curve(area, profile->points, profile->count, (AxisText){low, NULL, high}, mark, STYLE_ACCENT);
}

/* Such as "paper's 0.6". The mark of a model that has no paper is its default. */
static char *describe_mark(const OwModel *model, const OwParam *param)
{
    OwParams marks = ow_params_paper(model->params);
    g_autofree char *value = ow_param_text(param, &marks);
    bool has_paper = model == ow_model_for_task(OW_TUMORS) || model == ow_model_for_task(OW_CANCERS);
    return g_strdup_printf("%s %s", has_paper ? "paper's" : "default", value);
}

static void describe(Pane *pane, const OwParam *param)
{
    g_autofree char *mark = describe_mark(pane->screen->state->model, param);
    if (param->key)
        g_string_printf(pane->footer, "keys %c %c · ", param->key, g_ascii_toupper(param->key));
    if (param->choices)
        g_string_append_printf(pane->footer, "←→ %s · %s", param->meaning, mark);
    else if (param->width > 1)
        g_string_append_printf(pane->footer, "Enter types it · %s", mark);
    else
        g_string_append_printf(pane->footer, "┃ %s", mark);
}

static void explain(Pane *pane, OwTable *terms)
{
    const OwModel *model = pane->screen->state->model;
    const OwParam *param = param_at(pane, pane->cursor);
    if (param) {
        g_autofree char *term = g_strconcat(model->name, " ", param->name, NULL);
        g_autofree char *value = ow_param_text(param, slider_values(pane->screen->state));
        g_autofree char *mark = describe_mark(model, param);
        g_autofree char *both = g_strdup_printf("%s = %s (%s): %s", param->name, value, mark, param->meaning);
        glossary_add(terms, slider_symbol(param), both,
                     glossary_meaning(glossary_meaning(term) ? term : param->name));
    }
    glossary_add(terms, model->name, model->summary, NULL);
}

static void draw(Pane *pane, Rect inside)
{
    ParametersPane *self = (ParametersPane *)pane;
    const OwModel *model = pane->screen->state->model;
    pane->count = slider_count(model);
    g_string_assign(pane->subtitle, model->name);
    if (pane->count == 0) {
        draw_notice(inside, STYLE_FAINT, "it has none; c chooses another model");
        return;
    }
    size_columns(self);
    pane_draw_rows(pane, cut_top(&inside, (int)pane->count), draw_row);
    describe(pane, param_at(pane, pane->cursor));
    cut_top(&inside, inside.height > LEAST_CURVE_HEIGHT + 2);
    if (inside.height >= LEAST_CURVE_HEIGHT)
        draw_profile(self, param_at(pane, pane->cursor), inside);
}

static void offer_sweep(const OwParam *param)
{
    g_autofree char *command = g_strdup_printf("sweep %s ", param->name);
    prompt_open(command);
}

static void offer_value(const OwParam *param, const OwState *state)
{
    g_autofree char *value = param->width > 1 ? ow_param_text(param, slider_values(state)) : NULL;
    g_autofree char *command = g_strconcat("set ", param->name, "=", value, NULL);
    prompt_open(command);
}

static bool act(Pane *pane, OwAction action)
{
    const OwParam *param = param_at(pane, pane->cursor);
    if (param && (action == OW_DO_LEFT || action == OW_DO_RIGHT))
        runner_slide(pane->screen->runner, param->name, action == OW_DO_RIGHT ? 1 : -1);
    else if (param && action == OW_DO_ENTER)
        offer_value(param, pane->screen->state);
    else if (param && action == OW_DO_SWEEP)
        offer_sweep(param);
    else
        return false;
    return true;
}

static bool point(Pane *pane, const Event *event)
{
    Rect track = ((ParametersPane *)pane)->track;
    size_t row = pane->top + (size_t)(event->y - pane->list.y);
    const OwParam *param = rect_holds(pane->list, event->x, event->y) ? param_at(pane, row) : NULL;
    if (!param)
        return false;
    pane->cursor = row;
    g_autoptr(GArray) stops = ow_param_stops(param);
    if (event->kind == EVENT_WHEEL) {
        runner_slide(pane->screen->runner, param->name, -event->turn);
    } else if (stops->len > 1 && track.width > 1 && rect_holds(track, event->x, track.y)) {
        long stop = lround((double)(event->x - track.x) * (stops->len - 1) / (track.width - 1));
        g_autofree char *command = slider_set_command(param, g_array_index(stops, double, stop));
        screen_run(pane->screen, "%s", command);
    }
    return true;
}

bool parameters_pane_follow(Pane *pane, const char *key)
{
    const OwModel *model = pane->screen->state->model;
    const OwParam *param = slider_find(model, key);
    if (param)
        pane->cursor = (size_t)(param - model->params);
    return param != NULL;
}

Pane *parameters_pane_new(Screen *screen)
{
    static const PaneOps ops = {
        .scope = OW_KEYS_PARAMETERS, .draw = draw, .act = act, .point = point, .explain = explain};
    static const QuestionKind kind = {trace_profile, g_free, ON_NETWORKS | ON_SEEDS, PRIORITY_IDLE, false};
    ParametersPane *self =
        pane_new(sizeof *self, &ops, screen, "Parameters",
                 "The model's settings. The mark on a slider is the paper's value, which need not be the "
                 "default: r goes back to the defaults, and :reset paper to the papers' values. The curve's "
                 "best point is chosen on the cases that measure it, so it flatters; t tunes honestly.");
    self->profile = question_new(screen->questions, &kind, NULL);
    return &self->pane;
}
