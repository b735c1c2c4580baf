/* How well the model finds held-out links, beside the baselines that propagate nothing. */
#include "tui/screen/core/assessment.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/widgets/chart.h"

enum { FIGURE_WIDTH = 8, LEAST_CURVE_WIDTH = 12, LEAST_CURVE_HEIGHT = 5, TABLE_WIDTH = 29 };

/* A gain in AUC that is worth a sentence; an estimate needs more. */
static const double CLEAR_GAIN = 0.02, CLEAR_ESTIMATED_GAIN = 0.05;
/* Nobody asked for the ensemble's figure, so past this many links one fit has to do, not ten. */
static const uint32_t MOST_LINKS_FOR_EXACT = 20000;

typedef enum { ROC, PRECISION, POOLED_ROC, CURVES } Curve;

typedef struct {
    Pane pane;
    Question *baselines, *pinned, *ensemble;
    Curve curve;
    double last_auc, earlier_auc; /* exact figures, for the change since the last step */
    OwState *last_state;
} EvaluationPane;

/* What there is to show; any but `own` may be NULL. */
typedef struct {
    const Assessment *own, *pinned, *ensemble, *best_baseline;
    const GArray *baselines;
    bool exact;
} Figures;

static void *assess_baselines(Work *work, GError **error)
{
    g_autoptr(GArray) results = g_array_new(false, false, sizeof(Assessment));
    for (unsigned i = 0; i < ow_model_count(); i++) {
        OwRun run = ow_state_run(work->state, ow_model_at(i), &work->job);
        Assessment result;
        if (!run.model->baseline || !run.model->tasks[ow_state_task(work->state)])
            continue;
        if (!assess(work->state, &run, false, &result, error))
            return NULL;
        g_array_append_val(results, result);
    }
    return g_steal_pointer(&results);
}

static void *assess_ensemble(Work *work, GError **error)
{
    OwRun run = ow_state_run(work->state, ow_ensemble_models, &work->job);
    Assessment result;
    bool estimate = ow_sparse_entries(run.scene->links[ow_state_task(work->state)]) > MOST_LINKS_FOR_EXACT;
    return assess(work->state, &run, estimate, &result, error) ? g_memdup2(&result, sizeof result) : NULL;
}

static void note_change(EvaluationPane *self, const Assessment *own)
{
    const OwState *state = self->pane.screen->state;
    if (self->last_state && states_agree(self->last_state, state, ON_NETWORKS | ON_MODEL) &&
        ow_state_task(self->last_state) == own->task)
        return;
    bool comparable = self->last_state && states_agree(self->last_state, state, ON_DATA) &&
                      ow_state_task(self->last_state) == own->task;
    self->earlier_auc = comparable ? self->last_auc : NAN;
    self->last_auc = own->figures.auc;
    g_clear_pointer(&self->last_state, ow_state_unref);
    self->last_state = ow_state_ref(state);
}

static const void *fresh_value(const Question *question)
{
    return question->stale ? NULL : question->value;
}

static Figures ask(EvaluationPane *self)
{
    Screen *screen = self->pane.screen;
    const OwState *pinned = screen->pinned.state;
    const char *task = ow_task_name(ow_state_task(screen->state));
    Figures figures = {.own = assessment_ask(screen)};
    figures.exact = figures.own && !figures.own->estimate && !screen->evaluation->stale;
    if (figures.exact)
        note_change(self, figures.own);
    question_ask_if(self->baselines, screen->state, task,
                    figures.exact || (figures.own && question_is_late(screen->evaluation)));
    figures.baselines = fresh_value(self->baselines);
    if (pinned && ow_state_task(pinned) == ow_state_task(screen->state)) {
        question_ask_if(self->pinned, pinned, task, figures.exact);
        figures.pinned = fresh_value(self->pinned);
    }
    if (figures.own && screen->state->model != ow_ensemble_models) {
        question_ask_if(self->ensemble, screen->state, task,
                        figures.baselines && question_settled(screen->evaluation));
        figures.ensemble = fresh_value(self->ensemble);
    }
    for (unsigned i = 0; figures.baselines && i < figures.baselines->len; i++) {
        const Assessment *baseline = &g_array_index(figures.baselines, Assessment, i);
        if (!figures.best_baseline || baseline->figures.auc > figures.best_baseline->figures.auc)
            figures.best_baseline = baseline;
    }
    return figures;
}

/* NULL if there is nothing to point out. */
static char *conclusion(const Figures *figures)
{
    if (!figures->exact)
        return NULL;
    const char *name = figures->own->model->name;
    double auc = figures->own->figures.auc;
    const Assessment *baseline = figures->best_baseline;
    GString *text = g_string_new(NULL);
    if (baseline && baseline->model != figures->own->model && baseline->figures.auc >= auc)
        g_string_printf(text, "%s does not beat the %s baseline.", name, baseline->model->name);
    const Assessment *ensemble = figures->ensemble;
    if (ensemble && ensemble->figures.auc >= auc + (ensemble->estimate ? CLEAR_ESTIMATED_GAIN : CLEAR_GAIN))
        g_string_append_printf(text, "%sensemble is better: press e", text->len ? "\n" : "");
    return g_string_free(text, text->len == 0);
}

static void draw_figure(Rect *line, Style style, const Assessment *result, double figure)
{
    Rect cell = cut_left(line, FIGURE_WIDTH);
    if (isnan(figure))
        draw_right(cell, STYLE_FAINT, "…");
    else if (result->estimate)
        draw_right(cell, STYLE_FAINT, "≈%.*f", result->anchored ? 3 : 2, figure);
    else
        draw_right(cell, style, "%.4f", figure);
}

static int name_width(Rect line)
{
    return MIN(line.width, TABLE_WIDTH) - 2 * FIGURE_WIDTH;
}

static void draw_assessment(Rect *area, const char *name, const Assessment *result, Style style)
{
    Rect line = cut_top(area, 1);
    draw_left(cut_left(&line, name_width(line)), style, name);
    draw_figure(&line, style, result, result->figures.auc);
    /* The pooled AUC hangs on a few hypermutated tumors, which a part of the cases may well miss. */
    if (result->task == OW_TUMORS && (!result->estimate || result->anchored))
        draw_figure(&line, style, result, result->paper_auc);
    else if (!result->estimate)
        draw_right(cut_left(&line, FIGURE_WIDTH), style, "%zu", result->figures.top1);
}

static void draw_table(const Figures *figures, Rect area, bool stale)
{
    const Assessment *own = figures->own;
    int rows = 1 + (own->task == OW_CANCERS) + (figures->pinned != NULL) + (figures->best_baseline != NULL);
    if (area.height > rows) {
        Rect line = cut_top(&area, 1);
        cut_left(&line, name_width(line));
        draw_right(cut_left(&line, FIGURE_WIDTH), STYLE_FAINT, "AUC");
        draw_right(cut_left(&line, FIGURE_WIDTH), STYLE_FAINT,
                   own->task == OW_TUMORS ? "paper's" : "top 1%%");
    }
    draw_assessment(&area, own->model->name, own, stale ? STYLE_FAINT : STYLE_HEADING);
    Rect paper = cut_top(&area, own->task == OW_CANCERS && area.height >= rows - 1);
    draw_left(cut_left(&paper, name_width(paper)), STYLE_FAINT, "paper's way");
    draw_figure(&paper, STYLE_FAINT, own, own->paper_auc);
    if (figures->pinned)
        draw_assessment(&area, "pinned", figures->pinned, STYLE_MARK);
    if (figures->best_baseline)
        draw_assessment(&area, figures->best_baseline->model->name, figures->best_baseline, STYLE_SEED);
    for (unsigned i = 0; figures->baselines && i < figures->baselines->len; i++) {
        const Assessment *baseline = &g_array_index(figures->baselines, Assessment, i);
        if (baseline != figures->best_baseline)
            draw_assessment(&area, baseline->model->name, baseline, STYLE_PLAIN);
    }
    if (figures->ensemble)
        draw_assessment(&area, figures->ensemble->model->name, figures->ensemble, STYLE_GOOD);
}

static const double *curve_of(const Assessment *result, Curve curve)
{
    const double *curves[CURVES] = {result->curves.roc, result->curves.precision, result->curves.roc_pooled};
    return curves[curve];
}

static void draw_curve(const Figures *figures, Curve curve, Rect area)
{
    static const char *const titles[CURVES] = {"ROC", "precision", "pooled ROC"};
    static const char *const short_titles[CURVES] = {"ROC", "PR", "pooled"};
    static const Style styles[] = {STYLE_SEED, STYLE_MARK, STYLE_ACCENT};
    static const Stroke strokes[] = {STROKE_DOTTED, STROKE_DASHED, STROKE_SOLID};
    const Assessment *drawn[] = {figures->best_baseline, figures->pinned, figures->own};
    /* Precision is far below 1 where positives are rare. */
    double top = curve == PRECISION ? 1e-3 : 1;
    for (size_t line = 0; line < G_N_ELEMENTS(drawn); line++)
        for (int i = 1; drawn[line] && i < OW_CURVE_POINTS; i++)
            top = fmax(top, curve_of(drawn[line], curve)[i]);
    g_autofree char *high = g_strdup_printf("%.2g", top);
    bool fits = text_width(titles[curve]) + text_width(high) + 4 <= area.width;
    g_auto(Canvas) canvas =
        canvas_new(chart_axes(area, (AxisText){NULL, fits ? titles[curve] : short_titles[curve], "1"},
                              (AxisText){"0", NULL, high}));
    if (curve != PRECISION)
        canvas_curve(&canvas, (Point[]){{0, 0}, {1, 1}}, 2, STROKE_SPARSE, STYLE_FRAME);
    for (size_t line = 0; line < G_N_ELEMENTS(drawn); line++) {
        Point points[OW_CURVE_POINTS];
        for (int i = 0; drawn[line] && i < OW_CURVE_POINTS; i++)
            points[i] = (Point){(double)i / (OW_CURVE_POINTS - 1), curve_of(drawn[line], curve)[i] / top};
        canvas_curve(&canvas, points, drawn[line] ? OW_CURVE_POINTS : 0, strokes[line], styles[line]);
    }
    canvas_show(&canvas);
}

static void describe(EvaluationPane *self, const Figures *figures)
{
    Pane *pane = &self->pane;
    const Assessment *pinned = figures->pinned;
    g_string_assign(pane->subtitle,
                    figures->own->task == OW_TUMORS ? "10-fold, per tumor" : "new cancer genes");
    double change = figures->own->figures.auc - (pinned ? pinned->figures.auc : self->earlier_auc);
    if (pane->screen->evaluation->stale)
        g_string_assign(pane->footer, "out of date");
    else if (figures->own->estimate)
        g_string_assign(pane->footer, "≈ estimate");
    else if (!isnan(change) && !(pinned && pinned->estimate))
        g_string_printf(pane->footer, "AUC %+.4f %s", change,
                        pinned ? "against the pin" : "since last change");
}

static void draw(Pane *pane, Rect inside)
{
    EvaluationPane *self = (EvaluationPane *)pane;
    Figures figures = ask(self);
    if (pane_draw_wait(pane, pane->screen->evaluation, inside))
        return;
    describe(self, &figures);
    if (self->curve == POOLED_ROC && figures.own->task != OW_TUMORS)
        self->curve = ROC;
    /* The curve keeps its size when the sentence comes and goes. */
    int beside = MIN(inside.width - TABLE_WIDTH, inside.height * 3);
    if (beside >= LEAST_CURVE_WIDTH && inside.height >= LEAST_CURVE_HEIGHT) {
        draw_curve(&figures, self->curve, cut_left(&inside, beside));
        cut_left(&inside, 2);
    } else if (inside.height >= 2 * LEAST_CURVE_HEIGHT + 2) {
        draw_curve(&figures, self->curve, cut_top(&inside, inside.height - 8));
    }
    g_autofree char *sentence = conclusion(&figures);
    Rect below = cut_bottom(
        &inside, sentence ? MIN(paragraph_height(sentence, inside.width), MAX(inside.height - 2, 1)) : 0);
    draw_paragraph(&below, STYLE_STRONG, sentence ? sentence : "");
    draw_table(&figures, inside, pane->screen->evaluation->stale);
}

static bool act(Pane *pane, OwAction action)
{
    EvaluationPane *self = (EvaluationPane *)pane;
    if (action != OW_DO_LEFT && action != OW_DO_RIGHT)
        return false;
    unsigned count = ow_state_task(pane->screen->state) == OW_TUMORS ? CURVES : POOLED_ROC;
    self->curve = (self->curve + (action == OW_DO_RIGHT ? 1 : count - 1)) % count;
    return true;
}

static char *write_command(Pane *pane)
{
    static const char *const commands[CURVES] = {"plot roc > roc.svg", "plot pr > precision.svg",
                                                 "plot roc pooled=yes > roc.svg"};
    return g_strdup(commands[((EvaluationPane *)pane)->curve]);
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((EvaluationPane *)pane)->last_state, ow_state_unref);
}

Pane *evaluation_pane_new(Screen *screen)
{
    static const PaneOps ops = {.scope = OW_KEYS_EVALUATION,
                                .draw = draw,
                                .act = act,
                                .write_command = write_command,
                                .clear = clear};
    static const QuestionKind baselines = {assess_baselines, (GDestroyNotify)g_array_unref, ON_NETWORKS,
                                           PRIORITY_LATER, false};
    static const QuestionKind ensemble = {assess_ensemble, g_free, ON_NETWORKS, PRIORITY_IDLE, false};
    EvaluationPane *self = pane_new(sizeof *self, &ops, screen, "Evaluation");
    self->baselines = question_new(screen->questions, &baselines, NULL);
    self->pinned = assessment_question_new(screen, PRIORITY_LATER);
    self->ensemble = question_new(screen->questions, &ensemble, NULL);
    return &self->pane;
}
