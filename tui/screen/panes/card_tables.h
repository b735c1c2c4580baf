/* The tables about one gene or one patient. Each is a WorkFunction, and asks about the state's group. */
#pragma once

#include "analysis/excerpt/merged_graph.h"
#include "base/table.h"
#include "tui/screen/core/work.h"

/* The details of their work, whose text is the name. */
typedef struct {
    OwParams before; /* the sliders that Why compares with, if `compares` */
    unsigned compares;
    unsigned layer;
    unsigned top; /* the nodes that a neighborhood has room for */
} CardDetails;

/* Its `node` is OW_NONE, with an error, if the data have no such node. */
OwMergedNode card_node(const Work *work, GError **error);

void *gene_why(Work *work, GError **error);
void *gene_facts(Work *work, GError **error);
void *gene_variants(Work *work, GError **error);
void *gene_carriers(Work *work, GError **error);
void *gene_sets(Work *work, GError **error);
/* The name is a patient's or a sample's. */
void *patient_facts(Work *work, GError **error);
void *patient_alterations(Work *work, GError **error);
