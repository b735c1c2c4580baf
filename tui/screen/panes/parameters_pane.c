/* A slider for each of the model's parameters, and the AUC over the range of the selected one. */
#include "models/adjustments.h"
#include "tui/screen/core/assessment.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/prompt.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/widgets/chart.h"
#include "tui/screen/widgets/slider.h"

enum { KEYS_WIDTH = 3, VALUE_WIDTH = 6, LEAST_TRACK = 7, MOST_TRACK = 41 };
enum { CURVE_POINTS = 11, LEAST_CURVE_HEIGHT = 3 };

typedef struct {
    Pane pane;
    Rect track; /* of the last slider drawn; all have the same columns */
    bool dragging;
    double dragged_to;
} ParametersPane;

typedef struct {
    Point points[CURVE_POINTS];
    double values[CURVE_POINTS], errors[CURVE_POINTS];
    unsigned count;
    bool without_evidence;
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

/* Of the parameter that the text names. */
static void *trace_profile(Work *work, GError **error)
{
    /* From coarse to fine, so that the shape shows early. */
    static const unsigned turns[CURVE_POINTS] = {0, 10, 5, 2, 8, 4, 6, 1, 9, 3, 7};
    const OwParam *param = slider_find(work->state->model, work->text);
    Profile profile = blank_profile(param);
    OwJob quiet = {.parent = &work->job};
    OwRun run = ow_state_run(work->state, NULL, &quiet);
    for (const unsigned *turn = turns; turn < turns + CURVE_POINTS; turn++) {
        if (*turn >= profile.count)
            continue;
        run.params.value[param->slot] = profile.values[*turn];
        g_autofree Assessment *result = assess(work->state, &run, work->details.scope, TEST_EXACT, NULL);
        /* A value that the model refuses leaves a gap. */
        profile.points[*turn].y = result ? result->metrics.auc : NAN;
        profile.errors[*turn] = result ? result->metrics.auc_error : 0;
        profile.without_evidence |= result && result->without_evidence;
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
    draw_fill(track, STYLE_FAINT, "─");
    draw_fill((Rect){track.x, track.y, knob, 1}, STYLE_ACCENT, "━");
    draw_left((Rect){track.x + mark, track.y, 1, 1}, STYLE_SEED, "┃");
    draw_left((Rect){track.x + knob, track.y, 1, 1}, STYLE_HEADING, "●");
}

/* Only tumors give evidence, and a list of genes takes none. */
static bool is_idle(const Screen *screen, const OwParam *param)
{
    return param->slot == OW_EVIDENCE &&
           (!screen_has_cohort(screen) || screen->state->pick.kind == OW_FROM_LIST);
}

/* A letter needs its meaning beside it. A choice reads as a phrase with its meaning and its value. */
static char *label_of(const OwParam *param)
{
    const char *symbol = slider_symbol(param);
    if (param->choices)
        return g_strdup(param->meaning);
    return text_width(symbol) > 1 ? g_strdup(symbol) : g_strconcat(symbol, " ", param->meaning, NULL);
}

static int widest_slider_label(const Pane *pane)
{
    int width = 0;
    for (const OwParam *param = pane->screen->state->model->params; param->name; param++) {
        g_autofree char *label = label_of(param);
        if (param->width <= 1 && !param->choices)
            width = MAX(width, text_width(label));
    }
    return width;
}

static void draw_row(Pane *pane, size_t row, Rect line)
{
    ParametersPane *self = (ParametersPane *)pane;
    const OwParam *param = param_at(pane, row);
    const OwParams *values = slider_values(pane->screen->state);
    g_autoptr(GArray) stops = ow_param_stops(param);
    g_autofree char *label = label_of(param);
    g_autofree char *value = ow_param_text(param, values);
    Rect whole = line;
    Rect keys = cut_left(&line, KEYS_WIDTH);
    if (param->key)
        draw_format(&keys, STYLE_HEADING, "%c%c", param->key, g_ascii_toupper(param->key));
    if (stops->len < 2 || param->choices) {
        /* A list's first number goes with the first word of its meaning; the curve's place has them all. */
        const char *comma = param->choices ? NULL : strchr(value, ',');
        g_autofree char *brief =
            comma ? g_strdup_printf("%.*s…", (int)(comma - value), value) : g_strdup(value);
        draw_right(cut_right(&line, text_width(brief) + 1), STYLE_STRONG, "%s", brief);
        draw_left(line, STYLE_PLAIN, label);
        return;
    }
    draw_right(cut_right(&line, VALUE_WIDTH), STYLE_STRONG, "%s", value);
    int label_width = widest_slider_label(pane);
    draw_left(cut_left(&line, MIN(label_width, line.width - LEAST_TRACK - 1)), STYLE_PLAIN, label);
    self->track = cut_right(&line, MIN(line.width - 1, MOST_TRACK));
    draw_track(self->track, stops, values->value[param->slot],
               ow_params_paper(pane->screen->state->model->params).value[param->slot]);
    if (is_idle(pane->screen, param))
        draw_restyle(whole, STYLE_FAINT);
}

static bool is_near_best(const Profile *profile, unsigned point, unsigned best, double error)
{
    return !auc_beyond_noise(profile->points[best].y - fmax(profile->points[point].y, 0), error);
}

/* A best value is named only if it beats the present one by more than the noise. */
static char *judge_profile(const Profile *profile, const OwParam *param, const OwMetrics *present)
{
    unsigned best = 0;
    for (unsigned i = 0; i < profile->count; i++)
        if (profile->points[i].y > fmax(profile->points[best].y, 0))
            best = i;
    double error = fmax(present->auc_error, profile->errors[best]);
    if (profile->without_evidence && param->slot == OW_EVIDENCE)
        return g_strdup("this test leaves evidence out");
    if (isnan(error))
        return g_strdup("too few cases to tell");
    if (!auc_beyond_noise(profile->points[best].y - 0.5, error))
        return g_strdup("no value clearly beats guessing");
    if (auc_beyond_noise(profile->points[best].y - present->auc, error))
        return g_strdup_printf("best at %s=%g", slider_symbol(param), profile->values[best]);
    unsigned first = best;
    unsigned last = best;
    while (first > 0 && is_near_best(profile, first - 1, best, error))
        first--;
    while (last + 1 < profile->count && is_near_best(profile, last + 1, best, error))
        last++;
    if (first == last)
        return g_strdup("no other value does better");
    if (last - first + 1 == profile->count)
        return g_strdup_printf("%s hardly matters here", slider_symbol(param));
    return g_strdup_printf("hardly matters from %g to %g", profile->values[first], profile->values[last]);
}

static void draw_profile(Pane *pane, const OwParam *param, Rect area)
{
    Screen *screen = pane->screen;
    const OwState *state = screen->state;
    g_autoptr(GArray) stops = ow_param_stops(param);
    if (stops->len < 2 || param->choices || is_idle(screen, param)) {
        g_autofree char *value = param->choices ? g_strjoinv(", ", (char **)param->choices)
                                                : ow_param_text(param, slider_values(state));
        g_autofree char *text = g_strdup_printf("%s:\n%s", param->meaning, value);
        draw_notice(area, STYLE_FAINT,
                    is_idle(screen, param) ? "evidence acts only with a cohort, and not on a list of genes"
                                           : text);
        return;
    }
    assessment_ask(screen, SCOPE_SEEDS);
    Scope scope = screen->evaluations[SCOPE_SEEDS]->error ? SCOPE_ALL : SCOPE_SEEDS;
    if (scope == SCOPE_ALL && assessment_is_costly(state, scope)) {
        draw_notice(area, STYLE_FAINT, "these seeds have no AUC to draw");
        return;
    }
    const Assessment *own = assessment_ask(screen, scope);
    const Assessment *baseline = assessment_ask_baseline(screen, scope);
    if (!own || own->model != state->model)
        return;
    Details *details = &pane->question->details;
    *details = (Details){.scope = scope, .model = state->model, .params = *slider_values(state)};
    details->params.value[param->slot] = 0; /* the curve is the same wherever its own slider stands */
    bool settled = question_settled(screen->evaluations[scope]);
    const Profile *profile =
        question_fresh_answer(pane->question, state, param->name, settled && screen_is_calm(screen));
    bool judges = profile && pane->question->complete && settled;
    g_autofree char *verdict = judges ? judge_profile(profile, param, &own->metrics) : NULL;
    draw_left(cut_top(&area, 1), STYLE_STRONG, verdict ? verdict : "…");
    if (!profile || area.height < LEAST_CURVE_HEIGHT)
        return;
    g_autofree char *low = slider_value_text(param, profile->values[0]);
    g_autofree char *high = slider_value_text(param, profile->values[profile->count - 1]);
    g_autofree char *title =
        g_strconcat(scope == SCOPE_SEEDS ? "seeds' " : "", "AUC by ", slider_symbol(param), NULL);
    AucCurve curve = {.points = profile->points,
                      .errors = profile->errors,
                      .count = profile->count,
                      .x = {low, title, high},
                      .present = {slider_position(stops, slider_values(state)->value[param->slot]),
                                  settled ? own->metrics.auc : NAN},
                      .paper =
                          slider_position(stops, ow_params_paper(state->model->params).value[param->slot]),
                      .baseline = baseline ? baseline->metrics.auc : NAN,
                      .baseline_name = baseline ? baseline->model->name : NULL};
    chart_auc(area, &curve);
}

/* Such as "paper's 0.6". A model with no values from a paper has its defaults marked. */
static char *describe_mark(const OwModel *model, const OwParam *param)
{
    OwParams marks = ow_params_paper(model->params);
    g_autofree char *value = ow_param_text(param, &marks);
    bool has_paper = false;
    for (const OwParam *other = model->params; other->name; other++)
        has_paper |= other->paper != NULL;
    return g_strdup_printf("%s %s", has_paper ? "paper's" : "default", value);
}

static void describe(Pane *pane, const OwParam *param)
{
    g_autofree char *mark = describe_mark(pane->screen->state->model, param);
    if (param->choices)
        g_string_printf(pane->footer, "←→ change it · %s", mark);
    else if (param->width > 1)
        g_string_printf(pane->footer, "Enter types it · %s", mark);
    else if (text_width(slider_symbol(param)) > 1)
        g_string_printf(pane->footer, "┃ %s · %s", mark, param->meaning);
    else
        g_string_printf(pane->footer, "┃ %s", mark);
}

static void explain(Pane *pane, Pane *help)
{
    const OwModel *model = pane->screen->state->model;
    const OwParam *param = param_at(pane, pane->cursor);
    if (param) {
        g_autofree char *term = g_strconcat(model->name, " ", param->name, NULL);
        g_autofree char *value = ow_param_text(param, slider_values(pane->screen->state));
        g_autofree char *mark = describe_mark(model, param);
        g_autofree char *both = g_strdup_printf("%s = %s (%s): %s", param->name, value, mark, param->meaning);
        glossary_add(help, slider_symbol(param), both,
                     glossary_meaning(glossary_meaning(term) ? term : param->name));
    }
    glossary_add(help, model->name, model->summary, NULL);
}

static void draw(Pane *pane, Rect inside)
{
    const OwModel *model = pane->screen->state->model;
    pane->count = slider_count(model);
    g_string_assign(pane->subtitle, model->name);
    if (pane->count == 0) {
        draw_notice(inside, STYLE_FAINT, "it has none; c chooses another model");
        return;
    }
    pane_draw_rows(pane, cut_top(&inside, (int)pane->count), draw_row);
    describe(pane, param_at(pane, pane->cursor));
    cut_top(&inside, inside.height > 3 * LEAST_CURVE_HEIGHT);
    if (inside.height > 0)
        draw_profile(pane, param_at(pane, pane->cursor), inside);
}

static void offer_sweep(const OwParam *param, const Screen *screen)
{
    const char *scope = screen->evaluations[SCOPE_SEEDS]->value ? " scope=seeds" : "";
    g_autofree char *command = g_strdup_printf("sweep%s %s ", scope, param->name);
    prompt_open(command);
}

static void offer_value(const OwParam *param, const OwState *state)
{
    g_autofree char *value = param->width > 1 ? ow_param_text(param, slider_values(state)) : NULL;
    g_autofree char *command = g_strconcat("set ", param->name, "=", value, NULL);
    prompt_open(command);
}

static void act(Pane *pane, OwAction action)
{
    const OwParam *param = param_at(pane, pane->cursor);
    if (param && (action == OW_DO_LEFT || action == OW_DO_RIGHT))
        runner_slide(pane->screen->runner, param->name, action == OW_DO_RIGHT ? 1 : -1);
    else if (param && action == OW_DO_ENTER)
        offer_value(param, pane->screen->state);
    else if (param && action == OW_DO_SWEEP)
        offer_sweep(param, pane->screen);
}

void parameters_pane_drag(Pane *pane, const Event *event)
{
    ParametersPane *self = (ParametersPane *)pane;
    const OwParam *param = self->dragging ? param_at(pane, pane->cursor) : NULL;
    g_autoptr(GArray) stops = param ? ow_param_stops(param) : NULL;
    if (!stops || stops->len < 2 || self->track.width < 2)
        return;
    double place = CLAMP((double)(event->x - self->track.x) / (self->track.width - 1), 0, 1);
    double value = g_array_index(stops, double, lround(place * (stops->len - 1)));
    g_autofree char *command = slider_set_command(param, value);
    if (value != self->dragged_to)
        runner_add(pane->screen->runner, ORDER_DRAG, command);
    self->dragged_to = value;
    self->dragging = event->kind != EVENT_RELEASE;
    pane->screen->last_key_at = g_get_monotonic_time();
    if (!self->dragging)
        runner_add(pane->screen->runner, ORDER_KEEP, NULL);
}

static bool point(Pane *pane, const Event *event)
{
    ParametersPane *self = (ParametersPane *)pane;
    size_t row = pane->top + (size_t)(event->y - pane->list.y);
    const OwParam *param = rect_holds(pane->list, event->x, event->y) ? param_at(pane, row) : NULL;
    if (!param)
        return false;
    pane->cursor = row;
    if (event->kind == EVENT_WHEEL) {
        runner_slide(pane->screen->runner, param->name, -event->turn);
    } else if (!param->choices && rect_holds(self->track, event->x, self->track.y)) {
        self->dragging = true;
        self->dragged_to = slider_values(pane->screen->state)->value[param->slot];
        parameters_pane_drag(pane, event);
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

void add_parameters_pane(Screen *screen)
{
    static const PaneOps ops = {
        .scope = OW_KEYS_PARAMETERS, .draw = draw, .act = act, .point = point, .explain = explain};
    QuestionKind kind = {trace_profile, g_free, ON_NETWORKS | ON_SEEDS, .priority = PRIORITY_IDLE};
    Pane *pane =
        pane_new(screen, PANE_PARAMETERS, sizeof(ParametersPane), &ops, "Parameters",
                 "The model's settings. On a slider and on its curve, ● is the present value and ┃ the "
                 "paper's: r goes back to the defaults, and :reset paper to the papers' values. The dots "
                 "around the curve are its standard error, and the dashes a baseline. A best value is chosen "
                 "on the cases that measure it, so it flatters; t tunes honestly.");
    pane->question = question_new(&screen->questions, kind);
}
