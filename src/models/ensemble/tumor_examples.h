/* Training examples: a sample shows nine tenths of its links, and the tenth that it hides is told from a draw
 * of the genes that it lacks. */
#pragma once

#include "models/ensemble/tumor_evidence.h"

/* An array of OwExamples. With `by_site` they are of the samples that have a site's pool. NULL if cancelled.
 */
GArray *ow_tumor_examples(const OwPools *pools, const OwScene *scene, bool by_site, OwJob *job,
                          GError **error);
