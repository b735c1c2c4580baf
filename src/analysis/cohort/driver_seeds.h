/* Seeds that weigh by their chance of being drivers. The evidence is the cohort's alone and never a
 * network's, so a ranking that spreads these seeds over a network uses that network once. */
#pragma once

#include "models/model.h"

/* With fewer patients than this, recurrence tells nothing. */
enum { OW_LEAST_PATIENTS_TO_WEIGH = 10 };

bool ow_can_weigh_by_drivers(const OwScene *scene);

/* Reweighs the queries of ow_query_for_subject and ow_query_for_site in place, if the cohort allows.
 * A tumor keeps its genes, each with the chance that it drives this tumor, as the other patients of its site
 * tell it. A site keeps only its drivers, each with the share of its tumors that the gene is expected to
 * drive. Other queries stay as they are. Fails only if cancelled. */
bool ow_weigh_by_drivers(const OwScene *scene, OwQuery *queries, size_t count, OwJob *job, GError **error);
