/* The ensemble's two halves. Each fits its weights when first asked, and remembers them with the scene. */
#pragma once

#include "models/ensemble/logistic.h"

/* A query's evidence, with the weights for it. */
typedef struct {
    const OwFeatures *features;
    const OwLogistic *weights;
    /* Optional: other weights for the genes whose value in `is_known` is above 0. */
    const OwLogistic *known_weights;
    const float *is_known;
} OwEnsemblePrediction;

/* Called as an OwScoreSink is. */
typedef void (*OwEnsemblePredictionSink)(size_t query, const OwEnsemblePrediction *prediction,
                                         unsigned worker, void *context);

typedef struct {
    const OwRun *run;
    unsigned left_out; /* a bit for each kind of evidence that gets no weight */
    const OwQuery *queries;
    size_t count;
    OwEnsemblePredictionSink sink;
    void *context;
} OwScoringRequest;

bool ow_ensemble_predict_tumors(const OwScoringRequest *request, GError **error);
bool ow_ensemble_predict_cancers(const OwScoringRequest *request, GError **error);
