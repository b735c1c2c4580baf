/* A model that learns how to weigh propagation with everything else that is loaded. */
#include "models/ensemble/learners.h"

enum { WITHOUT };

static const char *const evidence_names[OW_EVIDENCE_KINDS + 1] = {
    [OW_NO_EVIDENCE] = "nothing",
    [OW_BY_BURDEN] = "burden",
    [OW_BY_FREQUENCY] = "frequency",
    [OW_BY_SITE] = "site",
    [OW_BY_SIMILAR_TUMORS] = "similar",
    [OW_BY_SPECTRUM] = "spectrum",
    [OW_BY_PARTNERS] = "partners",
    [OW_BY_SITE_PARTNERS] = "site-partners",
    [OW_BY_HEAT] = "heat",
    [OW_BY_LENGTH] = "length",
    [OW_BY_DEGREE] = "degree",
    [OW_BY_OWN_GENES] = "own-genes",
    [OW_BY_ALL_GENES] = "all-genes",
    [OW_BY_COMPLEXES] = "complexes",
    [OW_BY_LAYERS] = "layers",
    [OW_BY_COHORT] = "cohort",
    [OW_BY_OTHER_CANCERS] = "other-cancers",
};

static const char *const evidence_labels[OW_EVIDENCE_KINDS] = {
    [OW_NO_EVIDENCE] = "base rate",
    [OW_BY_BURDEN] = "tumor's burden",
    [OW_BY_FREQUENCY] = "gene's frequency",
    [OW_BY_SITE] = "frequency at the site",
    [OW_BY_SIMILAR_TUMORS] = "similar tumors",
    [OW_BY_SPECTRUM] = "tumor's spectrum",
    [OW_BY_PARTNERS] = "co-alteration",
    [OW_BY_SITE_PARTNERS] = "co-alteration at the site",
    [OW_BY_HEAT] = "heat",
    [OW_BY_LENGTH] = "gene's length",
    [OW_BY_DEGREE] = "gene's degree",
    [OW_BY_OWN_GENES] = "near this cancer's genes",
    [OW_BY_ALL_GENES] = "near all cancer genes",
    [OW_BY_COMPLEXES] = "complexes",
    [OW_BY_LAYERS] = "walk over all layers",
    [OW_BY_COHORT] = "altered in tumors",
    [OW_BY_OTHER_CANCERS] = "gene of other cancers",
};

static bool predict(const OwRun *run, const OwQuery *queries, size_t count, OwEnsemblePredictionSink sink,
                    void *context, GError **error)
{
    if (count == 0)
        return true;
    OwTask task = ow_run_task(run, queries);
    OwScoringRequest request = {run,    1U << (unsigned)run->params.value[WITHOUT], queries, count, sink,
                                context};
    return ow_task_ready(run->scene, task, error) &&
           (task == OW_TUMORS ? ow_ensemble_predict_tumors : ow_ensemble_predict_cancers)(&request, error);
}

typedef struct {
    const OwScene *scene;
    OwScoreSink sink;
    void *context;
} Scoring;

static void give_scores(size_t query, const OwEnsemblePrediction *prediction, unsigned worker, void *context)
{
    const Scoring *scoring = context;
    size_t blocks = ow_blocks_for(prediction->features->genes);
    g_autoptr(OwLanes) storage = ow_lanes_unset(2 * blocks);
    float *chances = (float *)storage;
    ow_logistic_predict(prediction->weights, prediction->features, storage);
    if (prediction->known_weights) {
        ow_logistic_predict(prediction->known_weights, prediction->features, storage + blocks);
        for (uint32_t gene = 0; gene < prediction->features->genes; gene++)
            if (prediction->is_known[gene] > 0)
                chances[gene] = chances[blocks * OW_LANES + gene];
    }
    ow_give_gene_scores(scoring->scene, chances, 1, query, worker, scoring->sink, scoring->context);
}

static bool score_ensemble(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                           void *context, GError **error)
{
    return predict(run, queries, count, give_scores, &(Scoring){run->scene, sink, context}, error);
}

typedef struct {
    uint32_t gene;
    double terms[OW_EVIDENCE_KINDS], sharpness;
} Explaining;

static void take_terms(G_GNUC_UNUSED size_t query, const OwEnsemblePrediction *prediction,
                       G_GNUC_UNUSED unsigned worker, void *context)
{
    Explaining *explaining = context;
    bool known = prediction->known_weights && prediction->is_known[explaining->gene] > 0;
    const OwLogistic *weights = known ? prediction->known_weights : prediction->weights;
    explaining->sharpness = weights->sharpness;
    ow_logistic_terms(weights, prediction->features, explaining->gene, explaining->terms);
}

/* The way from the base rate to the score is shared out in proportion to the terms of the log-odds. */
static bool explain_ensemble(const OwRun *run, const OwQuery *query, unsigned layer, uint32_t node,
                             GArray *shares, GError **error)
{
    if (layer != OW_GENE)
        return ow_fail(error, "the ensemble scores only genes");
    Explaining explaining = {.gene = node};
    if (!predict(run, query, 1, take_terms, &explaining, error))
        return false;
    const double *terms = explaining.terms;
    double evidence = 0;
    for (OwEvidence kind = OW_NO_EVIDENCE + 1; kind < OW_EVIDENCE_KINDS; kind++)
        evidence += terms[kind];
    evidence = fabs(evidence) < 1e-6 ? 1e-6 : evidence;
    double base = ow_logistic_chance(terms[OW_NO_EVIDENCE], explaining.sharpness);
    double slope =
        (ow_logistic_chance(terms[OW_NO_EVIDENCE] + evidence, explaining.sharpness) - base) / evidence;
    for (OwEvidence kind = 0; kind < OW_EVIDENCE_KINDS; kind++) {
        OwShare share = {OW_GENE, OW_NONE, evidence_labels[kind],
                         kind == OW_NO_EVIDENCE ? base : slope * terms[kind]};
        if (share.amount != 0)
            g_array_append_val(shares, share);
    }
    return true;
}

static const OwParam ensemble_params[] = {
    {.name = "without", .meaning = "evidence left out", .slot = WITHOUT, .choices = evidence_names},
    {0},
};

const OwModel ow_ensemble_models[] = {
    {.name = "ensemble",
     .summary = "learns from the known links how to weigh propagation with all else that is loaded",
     .tasks = {[OW_TUMORS] = true, [OW_CANCERS] = true},
     .takes = OW_FROM_TUMORS | OW_FROM_CANCER,
     .params = ensemble_params,
     .score = score_ensemble,
     .explain = explain_ensemble},
    {0},
};
