/* The tables about one gene or one patient. Each is a WorkFunction, and asks about the state's group. */
#pragma once

#include "tui/screen/core/work.h"

/* The node that the work names. Its `node` is OW_NONE, with an error, if the data have no such node. */
OwMergedNode card_node(const Work *work, GError **error);

/* Its column `before` is for the parameters in the details. */
void *gene_why(Work *work, GError **error);
void *gene_facts(Work *work, GError **error);
void *gene_variants(Work *work, GError **error);
void *gene_carriers(Work *work, GError **error);
void *gene_sets(Work *work, GError **error);
/* The name is a patient's or a sample's. */
void *patient_facts(Work *work, GError **error);
void *patient_alterations(Work *work, GError **error);
