/* Seeds that weigh by their chance of being drivers. The evidence is the cohort's alone and never a
 * network's, so a ranking that spreads these seeds over a network uses that network once. */
#pragma once

#include "models/model.h"

bool ow_can_weigh_by_drivers(const OwScene *scene);

/* Gives plain queries, all of one kind, what the cohort's test of drivers tells, if the cohort allows.
 *
 * With `by_drivers`, a tumor keeps its genes, each with the chance that it drives this tumor, as the other
 * patients of its site tell it. A site keeps only its drivers, each with the root of the share of its tumors
 * that the gene is expected to drive. If the run uses evidence, a site gets its own, a tumor its site's, and
 * a cancer that of all tumors. A list stays as it is. Fails only if cancelled or short of memory. */
bool ow_weigh_queries(const OwRun *run, bool by_drivers, OwQuery *queries, size_t count, GError **error);
