/* The tables about one gene or one patient. Each is a WorkFunction, and asks about the state's group. */
#pragma once

#include "tui/screen/core/work.h"

/* The text of their work. The group is in it so that a pane asks again when that changes. */
char *card_question(unsigned layer, const char *name, const char *group);

void *gene_facts(Work *work, GError **error);
void *gene_variants(Work *work, GError **error);
void *gene_carriers(Work *work, GError **error);
void *gene_sets(Work *work, GError **error);
/* The name is a patient's or a sample's. */
void *patient_facts(Work *work, GError **error);
void *patient_alterations(Work *work, GError **error);
