/* The tables about one gene or one patient. Each is a WorkFunction, and asks about the state's group. */
#pragma once

#include "base/table.h"
#include "tui/screen/core/work.h"

/* The details of their work, whose text is the name. */
typedef struct {
    OwParams before; /* the sliders that Why compares with, if `compares` */
    unsigned compares;
    unsigned layer;
} CardDetails;

/* OW_NONE, with an error, if the data have no such node. */
uint32_t card_node(const Work *work, unsigned *layer, GError **error);

void *gene_why(Work *work, GError **error);
void *gene_facts(Work *work, GError **error);
void *gene_variants(Work *work, GError **error);
void *gene_carriers(Work *work, GError **error);
void *gene_sets(Work *work, GError **error);
/* The name is a patient's or a sample's. */
void *patient_facts(Work *work, GError **error);
void *patient_alterations(Work *work, GError **error);
