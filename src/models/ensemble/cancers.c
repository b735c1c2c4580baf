/* Learns from the known links, each held out in turn as an evaluation would, so that a training gene looks
 * like a new one. A query that holds a gene out gets weights learnt without that gene's whole fold. */
#include "base/random.h"
#include "base/text.h"
#include "models/ensemble/cancer_evidence.h"
#include "models/ensemble/learners.h"

enum {
    FOLDS = 10,
    NO_FOLD = FOLDS,
    LEAST_GENES = 10,
    NEGATIVES = 192, /* about, from one lesson */
};
static const unsigned MOST_LESSONS[] = {[OW_HOLD_GENE] = 512, [OW_HOLD_LINK] = 128};
#define NEGATIVE_WEIGHT 5
#define PENALTY 10

typedef struct {
    OwLogistic new_genes, known_genes;
} Fit;

static void fit_unref(Fit *fit)
{
    g_atomic_rc_box_release(fit);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, fit_unref)

/* By name alone: which genes have links must not decide it. */
static unsigned fold_of(uint32_t gene)
{
    return gene % FOLDS;
}

static OwScene *scene_without(const OwScene *scene, unsigned fold)
{
    const OwSparse *links = scene->links[OW_CANCERS];
    g_autofree bool *keep = g_new(bool, ow_sparse_entries(links));
    for (uint32_t entry = 0; entry < ow_sparse_entries(links); entry++)
        keep[entry] = fold_of(links->column[entry]) != fold;
    g_autoptr(OwSparse) kept = ow_sparse_filter(links, keep);
    return ow_scene_with_links(scene, OW_CANCERS, kept);
}

/* A gene with no other edge is among the genes only because it has a cancer, which must not be learnt. */
static bool has_other_edge(const OwScene *scene, uint32_t gene)
{
    for (unsigned layer = OW_GENE; layer < OW_CANCER; layer++) {
        const OwSparse *links = ow_scene_links(scene, OW_GENE, layer);
        if (links && ow_sparse_degree(links, gene) > 0)
            return true;
    }
    return false;
}

/* One of the two regressions. With OW_HOLD_GENE it tells a cancer's new gene from the genes of no cancer.
 * With OW_HOLD_LINK it tells which of the other cancers' genes the cancer has too. */
typedef struct {
    OwHold hold;
    GArray *pool;          /* uint32_t: the genes that may be examples, with or without a cancer */
    uint32_t genes, links; /* that could be lessons */
    GArray *lessons, *examples;
} Course;

static void clear_course(Course *course)
{
    g_array_unref(course->pool);
    g_array_unref(course->lessons);
    g_array_unref(course->examples);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Course, clear_course)

static Course plan_course(const OwScene *scene, unsigned fold, OwHold hold)
{
    Course course = {hold, g_array_new(false, false, sizeof(uint32_t)), .lessons = ow_queries_new()};
    const OwSparse *cancers = ow_scene_links(scene, OW_GENE, OW_CANCER);
    g_autoptr(GArray) taught = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t gene = 0; cancers && gene < cancers->rows; gene++) {
        if (fold_of(gene) == fold || !has_other_edge(scene, gene))
            continue;
        uint32_t count = ow_sparse_degree(cancers, gene);
        if ((count > 0) == (hold == OW_HOLD_LINK))
            g_array_append_val(course.pool, gene);
        if (count > (hold == OW_HOLD_LINK)) {
            g_array_append_val(taught, gene);
            course.links += count;
        }
    }
    course.genes = taught->len;
    for (uint64_t i = 0, due = 0; i < taught->len; i++) {
        uint32_t gene = g_array_index(taught, uint32_t, i);
        for (uint32_t entry = cancers->start[gene]; entry < cancers->start[gene + 1]; entry++) {
            due += MOST_LESSONS[hold];
            if (due < course.links)
                continue;
            due -= course.links;
            OwQuery lesson = ow_query_holding(scene, cancers->column[entry], gene, hold);
            g_array_append_val(course.lessons, lesson);
        }
    }
    course.examples = ow_examples_new(course.lessons->len);
    return course;
}

typedef struct {
    const OwSparse *links;
    const Course *course;
} Teaching;

static void take_examples(size_t index, OwFeatures *features, void *context, G_GNUC_UNUSED unsigned worker)
{
    const Teaching *teaching = context;
    const Course *course = teaching->course;
    const OwQuery *lesson = &g_array_index(course->lessons, OwQuery, index);
    OwExamples *examples = &g_array_index(course->examples, OwExamples, index);
    ow_examples_add(examples, features, lesson->held_gene, true, 1);
    uint32_t count = MIN(NEGATIVES, course->pool->len);
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, index);
    for (uint32_t i = 0; i < count; i++) {
        size_t place = (size_t)((i + ow_random_real(&random)) * course->pool->len / count);
        uint32_t gene = g_array_index(course->pool, uint32_t, MIN(place, course->pool->len - 1));
        if (ow_sparse_find(teaching->links, lesson->subject, gene) == OW_NONE)
            ow_examples_add(examples, features, gene, false, NEGATIVE_WEIGHT / count);
    }
}

/* `share` is the chance that a cancer's missing gene is of this course's kind. */
static bool teach(OwLogistic *weights, const Course *course, double share, const OwRun *run,
                  const OwChannels *channels, unsigned left_out, GError **error)
{
    Teaching teaching = {run->scene->links[OW_CANCERS], course};
    if (!ow_describe_cancers(run, channels, (OwQuery *)course->lessons->data, course->lessons->len,
                             take_examples, &teaching, error) ||
        !ow_logistic_fit(weights, (OwExamples *)course->examples->data, course->examples->len, left_out,
                         PENALTY, run->job, error))
        return false;
    weights->base += log(share * NEGATIVE_WEIGHT / course->pool->len);
    return true;
}

static bool learn(Fit *fit, const OwHearing *hearing, const OwChannels *channels, unsigned fold,
                  GError **error)
{
    g_autoptr(OwScene) scene = scene_without(hearing->run->scene, fold);
    OwJob quiet = {.parent = hearing->run->job};
    OwRun run = {scene, hearing->run->model, hearing->run->params, &quiet};
    g_auto(Course) new_genes = plan_course(scene, fold, OW_HOLD_GENE);
    g_auto(Course) known_genes = plan_course(scene, fold, OW_HOLD_LINK);
    if (new_genes.genes < LEAST_GENES || new_genes.pool->len == 0)
        return ow_fail(
            error,
            "too few links to fit the ensemble: it has %u cancer gene%s with an edge to learn from, "
            "and needs %d and some genes of no cancer; load more links or a network, or use model trwr",
            new_genes.genes, ow_plural(new_genes.genes), LEAST_GENES);
    bool recurs = known_genes.genes >= LEAST_GENES / 2 && !(hearing->left_out & 1U << OW_BY_OTHER_CANCERS);
    double share = recurs ? known_genes.links / (new_genes.links + 1.0) : 0;
    return teach(&fit->new_genes, &new_genes, 1 - share, &run, channels, hearing->left_out, error) &&
           (!recurs ||
            teach(&fit->known_genes, &known_genes, share, &run, channels, hearing->left_out, error));
}

static Fit *fit_of(const OwHearing *hearing, const OwChannels *channels, unsigned fold, GError **error)
{
    const OwRun *run = hearing->run;
    g_autofree char *detail = g_strdup_printf("cancers %u", fold);
    g_autofree char *key = ow_run_key(run, "fit", detail);
    g_autoptr(Fit) fit = ow_scene_recall(run->scene, OW_FROM_SCENE, key);
    if (fit)
        return g_steal_pointer(&fit);
    ow_job_progress(run->job, "fitting the ensemble", fold == NO_FOLD ? -1 : (double)fold / FOLDS);
    fit = g_atomic_rc_box_new0(Fit);
    if (!learn(fit, hearing, channels, fold, error))
        return NULL;
    ow_scene_remember(run->scene, OW_FROM_SCENE, key, fit, (GDestroyNotify)fit_unref, sizeof *fit);
    return g_steal_pointer(&fit);
}

static unsigned fold_of_query(const OwQuery *query)
{
    return query->hold ? fold_of(query->held_gene) : NO_FOLD;
}

typedef struct {
    const OwHearing *hearing;
    Fit fits[FOLDS + 1];
} Judging;

static void judge(size_t query, OwFeatures *features, void *context, unsigned worker)
{
    const Judging *judging = context;
    const Fit *fit = &judging->fits[fold_of_query(&judging->hearing->queries[query])];
    OwVerdict verdict = {features, &fit->new_genes, fit->known_genes.fitted ? &fit->known_genes : NULL,
                         features->column[features->count - 1]};
    judging->hearing->sink(query, &verdict, worker, judging->hearing->context);
}

bool ow_judge_cancers(const OwHearing *hearing, GError **error)
{
    g_autoptr(OwChannels) channels = ow_channels_of(hearing->run->scene);
    bool needed[FOLDS + 1] = {0};
    for (size_t query = 0; query < hearing->count; query++)
        needed[fold_of_query(&hearing->queries[query])] = true;
    Judging judging = {.hearing = hearing};
    for (unsigned fold = 0; fold <= FOLDS; fold++) {
        if (!needed[fold])
            continue;
        g_autoptr(Fit) fit = fit_of(hearing, channels, fold, error);
        if (!fit)
            return false;
        judging.fits[fold] = *fit;
    }
    return ow_describe_cancers(hearing->run, channels, hearing->queries, hearing->count, judge, &judging,
                               error);
}
