/* How well the model finds what is hidden from it: each of the present seeds, and the links of the whole
 * cohort. Beside it stand the baselines, which propagate nothing. */
#include "base/text.h"
#include "tui/screen/core/assessment.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/panes/panes.h"
#include "tui/screen/widgets/chart.h"

enum { SEEDS_WIDTH = 11, ALL_WIDTH = 12, TABLE_WIDTH = 34, LEAST_CURVE_WIDTH = 12, LEAST_CURVE_HEIGHT = 5 };

typedef enum { SEEDS_ROC, ROC, PRECISION, POOLED_ROC, CURVES } Curve;

typedef struct {
    Pane pane;
    Curve curve;
} EvaluationPane;

/* What there is to show; any may be NULL. */
typedef struct {
    const Assessment *own[SCOPES], *baseline[SCOPES];
    const Assessment *reference[SCOPES]; /* see ranked_reference */
    bool stale[SCOPES], exact[SCOPES];
    const char *no_seeds_figure; /* why there is none */
} Figures;

static Figures ask(Screen *screen)
{
    const OwState *state = screen->state;
    const OwState *then = ranked_reference(screen) ? ranked_reference(screen)->state : NULL;
    Figures figures = {0};
    for (Scope scope = 0; scope < SCOPES; scope++) {
        figures.own[scope] = assessment_ask(screen, scope);
        figures.baseline[scope] = assessment_ask_baseline(screen, scope);
        figures.stale[scope] = screen->evaluations[scope]->stale;
        figures.exact[scope] = figures.own[scope] && !figures.own[scope]->estimate && !figures.stale[scope];
        if (then && ow_state_task(then) == ow_state_task(state) && states_agree(then, state, ON_SEEDS))
            figures.reference[scope] =
                question_fresh_answer(screen->references[scope], then, "", figures.exact[scope]);
    }
    figures.no_seeds_figure = screen->evaluations[SCOPE_SEEDS]->error;
    return figures;
}

static const char *name_of_all(const Pane *pane)
{
    return ow_state_task(pane->screen->state) == OW_TUMORS ? "all tumors" : "all cancers";
}

/* NULL if there is nothing to point out. */
static char *conclusion(const Pane *pane, const Figures *figures)
{
    GString *text = g_string_new(NULL);
    if (figures->no_seeds_figure)
        g_string_append_printf(text, "%s\n", figures->no_seeds_figure);
    for (Scope scope = 0; scope < SCOPES; scope++) {
        const Assessment *own = figures->own[scope];
        const Assessment *baseline = figures->baseline[scope];
        if (!figures->exact[scope] || !baseline || own->model->baseline ||
            baseline->metrics.auc < own->metrics.auc)
            continue;
        bool clear = auc_beyond_noise(baseline->metrics.auc - own->metrics.auc, own->metrics.auc_error);
        g_string_append_printf(text, "%s: %s %s %s\n",
                               scope == SCOPE_SEEDS ? "these seeds" : name_of_all(pane),
                               baseline->model->name, clear ? "beats" : "matches", own->model->name);
    }
    g_strchomp(text->str);
    return g_string_free(text, text->len == 0);
}

static void draw_auc(Rect cell, Style style, const Assessment *result)
{
    char text[OW_CELL_SIZE];
    if (result->estimate)
        draw_right(cell, STYLE_FAINT, "≈%.2f", result->metrics.auc);
    else
        draw_right(cell, style, "%s", auc_text(result->metrics.auc, result->metrics.auc_error, text));
}

/* Cuts a row off the table, draws its name, and gives the cell of each scope. */
static void start_row(Rect *area, Style style, const char *name, Rect cells[SCOPES])
{
    Rect line = cut_top(area, 1);
    line.width = MIN(line.width, TABLE_WIDTH);
    cells[SCOPE_ALL] = cut_right(&line, ALL_WIDTH);
    draw_left(cut_left(&cells[SCOPE_ALL], 1), STYLE_FAINT, "│");
    draw_left(line, style, name);
    cells[SCOPE_SEEDS] = cut_right(&line, SEEDS_WIDTH);
}

static void draw_aucs(Rect *area, Style style, const char *name, const Assessment *of_seeds,
                      const Assessment *of_all)
{
    const Assessment *results[SCOPES] = {of_seeds, of_all};
    Rect cells[SCOPES];
    if (!of_seeds && !of_all)
        return;
    start_row(area, style, name, cells);
    for (Scope scope = 0; scope < SCOPES; scope++)
        if (results[scope])
            draw_auc(cells[scope], style, results[scope]);
}

static void draw_own(const Pane *pane, const Figures *figures, Rect *area)
{
    Rect headings[SCOPES];
    Rect cells[SCOPES];
    start_row(area, STYLE_FAINT, "AUC", headings);
    draw_right(headings[SCOPE_SEEDS], STYLE_PLAIN, "the seeds");
    draw_right(headings[SCOPE_ALL], STYLE_FAINT, "%s", name_of_all(pane));
    start_row(area, STYLE_HEADING, pane->screen->state->model->name, cells);
    for (Scope scope = 0; scope < SCOPES; scope++) {
        const Assessment *own = figures->own[scope];
        Style style = scope == SCOPE_SEEDS ? STYLE_HEADING : STYLE_ACCENT;
        if (own)
            draw_auc(cells[scope], figures->stale[scope] ? STYLE_FAINT : style, own);
        else if (assessment_waits_for_focus(pane->screen, scope))
            draw_right(cells[scope], STYLE_FAINT, "Tab to test");
        else
            draw_right(cells[scope], STYLE_FAINT, pane->screen->evaluations[scope]->error ? "–" : "…");
    }
}

static void draw_details(const Figures *figures, Rect *area)
{
    const Assessment *all = figures->own[SCOPE_ALL];
    Rect cells[SCOPES];
    if (figures->exact[SCOPE_ALL] && !isnan(all->paper_auc)) {
        start_row(area, STYLE_ACCENT, "as the paper tests", cells);
        draw_right(cells[SCOPE_ALL], STYLE_ACCENT, "%.*f", auc_decimals(all->metrics.auc_error),
                   all->paper_auc);
    }
    bool has_ranks[SCOPES] = {figures->exact[SCOPE_SEEDS],
                              figures->exact[SCOPE_ALL] && all->task == OW_CANCERS};
    if (!has_ranks[SCOPE_SEEDS] && !has_ranks[SCOPE_ALL])
        return;
    start_row(area, STYLE_ACCENT, "in top 1%", cells);
    for (Scope scope = 0; scope < SCOPES; scope++)
        if (has_ranks[scope])
            draw_right(cells[scope], STYLE_ACCENT, "%zu of %zu", figures->own[scope]->metrics.top1,
                       figures->own[scope]->metrics.cases);
}

static void draw_table(const Pane *pane, const Figures *figures, Rect area)
{
    draw_own(pane, figures, &area);
    draw_aucs(&area, STYLE_MARK, pane->screen->pinned.ranking ? "pinned" : "before",
              figures->reference[SCOPE_SEEDS], figures->reference[SCOPE_ALL]);
    const Assessment *of_seeds = figures->baseline[SCOPE_SEEDS];
    const Assessment *of_all = figures->baseline[SCOPE_ALL];
    bool one_row = of_seeds && of_all && of_seeds->model == of_all->model;
    if (of_seeds)
        draw_aucs(&area, STYLE_SEED, of_seeds->model->name, of_seeds, one_row ? of_all : NULL);
    if (of_all && !one_row)
        draw_aucs(&area, STYLE_SEED, of_all->model->name, NULL, of_all);
    draw_details(figures, &area);
}

static const double *curve_of(const Assessment *result, Curve curve)
{
    const double *curves[CURVES] = {result->curves.roc, result->curves.roc, result->curves.precision,
                                    result->curves.roc_pooled};
    return curves[curve];
}

static void draw_curve(const Figures *figures, Curve curve, Rect area)
{
    static const char *const titles[CURVES] = {"ROC, seeds", "ROC, all", "precision, all", "pooled ROC, all"};
    static const char *const short_titles[CURVES] = {"ROC", "ROC, all", "PR", "pooled"};
    static const Style styles[] = {STYLE_SEED, STYLE_MARK, STYLE_ACCENT};
    static const Stroke strokes[] = {STROKE_DOTTED, STROKE_DASHED, STROKE_SOLID};
    Scope scope = curve == SEEDS_ROC ? SCOPE_SEEDS : SCOPE_ALL;
    const Assessment *drawn[] = {figures->baseline[scope], figures->reference[scope], figures->own[scope]};
    /* Precision is far below 1 where positives are rare. */
    double top = curve == PRECISION ? 1e-3 : 1;
    for (size_t line = 0; line < G_N_ELEMENTS(drawn); line++)
        for (int i = 1; drawn[line] && i < OW_CURVE_POINTS; i++)
            top = fmax(top, curve_of(drawn[line], curve)[i]);
    g_autofree char *high = g_strdup_printf("%.2g", top);
    bool fits = text_width(titles[curve]) + text_width(high) + 4 <= area.width;
    g_auto(Canvas) canvas = canvas_new(chart_axes(
        area, (AxisText){"", fits ? titles[curve] : short_titles[curve], "1"}, (AxisText){"0", "", high}));
    if (curve != PRECISION)
        canvas_curve(&canvas, (Point[]){{0, 0}, {1, 1}}, 2, STROKE_SPARSE, STYLE_FAINT);
    for (size_t line = 0; line < G_N_ELEMENTS(drawn); line++) {
        Point points[OW_CURVE_POINTS];
        for (int i = 0; drawn[line] && i < OW_CURVE_POINTS; i++)
            points[i] = (Point){(double)i / (OW_CURVE_POINTS - 1), curve_of(drawn[line], curve)[i] / top};
        canvas_curve(&canvas, points, drawn[line] ? OW_CURVE_POINTS : 0, strokes[line], styles[line]);
    }
    canvas_show(&canvas);
}

/* With too few seeds, the whole cohort's ROC stands in for theirs. */
static Curve shown_curve(const EvaluationPane *self)
{
    const Screen *screen = self->pane.screen;
    bool missing = (self->curve == SEEDS_ROC && screen->evaluations[SCOPE_SEEDS]->error) ||
                   (self->curve == POOLED_ROC && ow_state_task(screen->state) != OW_TUMORS);
    return missing ? ROC : self->curve;
}

static void describe(Pane *pane, const Figures *figures)
{
    const Screen *screen = pane->screen;
    bool awaits_all =
        question_settled(screen->evaluations[SCOPE_SEEDS]) && !assessment_waits_for_focus(screen, SCOPE_ALL);
    pane->pending = screen->evaluations[awaits_all ? SCOPE_ALL : SCOPE_SEEDS];
    pane->stays_lit = true;
    Scope lead = figures->no_seeds_figure ? SCOPE_ALL : SCOPE_SEEDS;
    const Assessment *own = figures->own[lead];
    const Assessment *then = figures->reference[lead];
    if (figures->exact[lead])
        g_string_printf(pane->subtitle, "%zu case%s", own->metrics.cases, ow_plural(own->metrics.cases));
    if (own && own->without_evidence)
        g_string_assign(pane->footer, "this test leaves evidence out");
    if (figures->exact[lead] && then && !then->estimate) {
        g_autofree char *reference = ranked_describe_reference(screen);
        double gain = own->metrics.auc - then->metrics.auc;
        double error = fmax(own->metrics.auc_error, then->metrics.auc_error);
        g_string_printf(pane->subtitle, "against %s", reference);
        double unit = pow(10, -auc_decimals(error));
        if (gain != 0 || !own->without_evidence)
            g_string_printf(pane->footer, "%+.*f, %s the noise", auc_decimals(error),
                            unit * round(gain / unit) + 0.0,
                            auc_beyond_noise(fabs(gain), error) ? "beyond" : "within");
    }
}

static void draw(Pane *pane, Rect inside)
{
    EvaluationPane *self = (EvaluationPane *)pane;
    if (!screen_has_network(pane->screen) && !pane->screen->shown.ranking)
        return;
    Figures figures = ask(pane->screen);
    describe(pane, &figures);
    /* The curve keeps its size when the sentence comes and goes. */
    int beside = MIN(inside.width - TABLE_WIDTH - 2, inside.height * 3);
    if (beside >= LEAST_CURVE_WIDTH && inside.height >= LEAST_CURVE_HEIGHT) {
        draw_curve(&figures, shown_curve(self), cut_left(&inside, beside));
        cut_left(&inside, 2);
    } else if (inside.height >= 3 * LEAST_CURVE_HEIGHT) {
        draw_curve(&figures, shown_curve(self), cut_top(&inside, inside.height - 10));
    }
    g_autofree char *sentence = conclusion(pane, &figures);
    draw_footnote(&inside, inside.height - (figures.no_seeds_figure ? 3 : 4), STYLE_STRONG, sentence);
    draw_table(pane, &figures, inside);
}

static void act(Pane *pane, OwAction action)
{
    EvaluationPane *self = (EvaluationPane *)pane;
    unsigned count = ow_state_task(pane->screen->state) == OW_TUMORS ? CURVES : POOLED_ROC;
    if (action == OW_DO_ENTER)
        screen_run(pane->screen, shown_curve(self) == SEEDS_ROC ? "eval scope=seeds" : "eval", NULL);
    else if (action == OW_DO_LEFT || action == OW_DO_RIGHT)
        self->curve = (shown_curve(self) + (action == OW_DO_RIGHT ? 1 : count - 1)) % count;
}

static Export export(Pane *pane)
{
    static const char *const kinds[CURVES] = {"roc scope=seeds", "roc", "pr", "roc pooled=yes"};
    Curve curve = shown_curve((EvaluationPane *)pane);
    return (Export){curve == PRECISION ? "precision.svg" : "roc.svg",
                    .command = g_strconcat("plot ", kinds[curve], NULL)};
}

static void explain(Pane *pane, Pane *help)
{
    bool of_tumors = ow_state_task(pane->screen->state) == OW_TUMORS;
    glossary_add(help, "AUC", NULL, glossary_meaning("auc"));
    glossary_add(help, "the seeds", NULL,
                 "each seed gene is hidden in turn, and the other seeds have to find it; seeds of unequal "
                 "weight count as fewer cases, and the cohort's evidence, which chose them, is left out");
    glossary_add(help, name_of_all(pane), NULL,
                 of_tumors ? "a tenth of every tumor's altered genes is hidden at a time, and its other "
                             "genes have to find them; the seeds play no part"
                           : "a known gene of some cancer is hidden from all cancers, and the walk has to "
                             "find it; the seeds play no part");
    glossary_add(help, "degree", NULL,
                 "a baseline that ranks genes by their number of neighbors, whatever the seeds");
    if (of_tumors)
        glossary_add(help, "frequency", NULL,
                     "a baseline that ranks genes by how often they are altered; product multiplies that by "
                     "the tumor's burden");
    glossary_add(help, "±", NULL, "the standard error; a difference of less than twice that is called noise");
    glossary_add(help, "≈", NULL, "an estimate from part of the cases, until the exact figure is in");
    glossary_add(help, "as the paper tests", NULL,
                 of_tumors ? glossary_meaning("auc_pooled")
                           : "only the one link is hidden, so the gene's links to other cancers give it "
                             "away; this flatters every model");
    glossary_add(help, "in top 1%", NULL, glossary_meaning("top1"));
    glossary_add(
        help, "curves", NULL,
        "the model's is solid, the best baseline's dotted, and the earlier or pinned state's dashed");
}

void add_evaluation_pane(Screen *screen)
{
    static const PaneOps ops = {
        .scope = OW_KEYS_EVALUATION, .draw = draw, .act = act, .export = export, .explain = explain};
    pane_new(screen, PANE_EVALUATION, sizeof(EvaluationPane), &ops, "Evaluation",
             "How well the model finds genes that are hidden from it. It has earned "
             "its place where it beats the baselines.");
}
