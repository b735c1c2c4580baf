/* A model that learns from the known links how to weigh the evidence that is loaded. */
#include "models/ensemble/learners.h"

enum { WITHOUT, PREDICTS };
enum { BY_SEEDS, ALTERATIONS };

static const char *const evidence_names[OW_EVIDENCE_KINDS + 1] = {
    [OW_NO_EVIDENCE] = "nothing",
    [OW_BY_LINKS] = "burden",
    [OW_BY_FREQUENCY] = "frequency",
    [OW_BY_SITE] = "site",
    [OW_BY_PARTNERS] = "partners",
    [OW_BY_LENGTH] = "length",
    [OW_BY_DEGREE] = "degree",
    [OW_BY_OWN_GENES] = "own-genes",
    [OW_BY_ALL_GENES] = "all-genes",
    [OW_BY_COHORT] = "cohort",
    [OW_BY_OTHER_CANCERS] = "other-cancers",
    [OW_BY_NEIGHBORS] = "neighbors",
};

static const char *const evidence_labels[OW_EVIDENCE_KINDS] = {
    [OW_NO_EVIDENCE] = "base rate",
    [OW_BY_LINKS] = "tumor's burden",
    [OW_BY_FREQUENCY] = "gene's frequency",
    [OW_BY_SITE] = "frequency at the site",
    [OW_BY_PARTNERS] = "co-alteration",
    [OW_BY_LENGTH] = "gene's length",
    [OW_BY_DEGREE] = "gene's degree",
    [OW_BY_OWN_GENES] = "near the seeds",
    [OW_BY_ALL_GENES] = "near all cancer genes",
    [OW_BY_COHORT] = "altered in tumors",
    [OW_BY_OTHER_CANCERS] = "gene of other cancers",
    [OW_BY_NEIGHBORS] = "edges to the seeds",
};

/* NULL if the scene lacks what it learns from. */
static const OwLearner *learner_for(const OwRun *run, const OwQuery *query, GError **error)
{
    if (query->kind == OW_FROM_CANCER)
        return ow_task_ready(run->scene, OW_CANCERS, error) ? &ow_cancer_gene_learner : NULL;
    if (query->kind == OW_FROM_SAMPLE || run->params.value[PREDICTS] == ALTERATIONS)
        return ow_task_ready(run->scene, OW_TUMORS, error) ? &ow_tumor_learner : NULL;
    return ow_networks_ready(run, error) ? &ow_cancer_gene_learner : NULL;
}

static bool score_ensemble(const OwRun *run, const OwQuery *queries, size_t count, OwScoreSink sink,
                           void *context, GError **error)
{
    if (count == 0)
        return true;
    const OwLearner *learner = learner_for(run, queries, error);
    return learner && learner->score(run, queries, count, sink, context, error);
}

static char *remark_on_ensemble(const OwRun *run)
{
    if (!ow_scene_has_task(run->scene, OW_TUMORS) || !ow_cohort_is_too_small(run->scene))
        return NULL;
    return g_strdup("the cohort's patients share too few genes to fit the ensemble, so a tumor's genes go by "
                    "their frequency");
}

/* The way from the base rate to the score is shared out in proportion to the terms of the log-odds. */
static bool explain_ensemble(const OwRun *run, const OwQuery *query, G_GNUC_UNUSED unsigned layer,
                             uint32_t node, GArray *shares, GError **error)
{
    const OwLearner *learner = learner_for(run, query, error);
    OwTerms found;
    if (!learner || !learner->find_terms(run, query, node, &found, error))
        return false;
    const double *terms = found.of_kind;
    double evidence = 0;
    for (OwEvidence kind = OW_NO_EVIDENCE + 1; kind < OW_EVIDENCE_KINDS; kind++)
        evidence += terms[kind];
    evidence = fabs(evidence) < 1e-6 ? 1e-6 : evidence;
    double base = ow_logistic_chance(terms[OW_NO_EVIDENCE], found.sharp);
    double slope = (ow_logistic_chance(terms[OW_NO_EVIDENCE] + evidence, found.sharp) - base) / evidence;
    for (OwEvidence kind = 0; kind < OW_EVIDENCE_KINDS; kind++) {
        OwShare share = {OW_GENE, OW_NONE, evidence_labels[kind],
                         kind == OW_NO_EVIDENCE ? base : slope * terms[kind]};
        if (share.amount != 0)
            g_array_append_val(shares, share);
    }
    return true;
}

static const OwParam ensemble_params[] = {
    {.name = "without", .meaning = "evidence left out", .choices = evidence_names},
    {.name = "predicts",
     .meaning = "for a site or a list",
     .slot = PREDICTS,
     .choices = (const char *const[]){"cancer-genes", "alterations", NULL}},
    {0},
};

const OwModel ow_ensemble_models[] = {
    {.name = "ensemble",
     .summary = "learns from the known links how to weigh the evidence that is loaded",
     .method = "a ridge logistic regression on the loaded evidence, fitted to the known links",
     .tasks = {[OW_TUMORS] = true, [OW_CANCERS] = true},
     .takes = OW_FROM_TUMORS | OW_FROM_CANCER,
     .params = ensemble_params,
     .score = score_ensemble,
     .explain = explain_ensemble,
     .remark = remark_on_ensemble},
    {0},
};
