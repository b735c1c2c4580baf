/* What the tumors of a group have in common. A condition holds names, so it outlasts a dataset. */
#pragma once

#include "data/cohort/cohort.h"

/* Immutable: terms that must all hold. With none it is everyone. */
typedef struct OwCondition OwCondition;

/* A sample with no value, or in which the genes were not assayed, meets neither a term nor its opposite. */
typedef enum { OW_UNDECIDED, OW_FAILS, OW_HOLDS } OwVerdict;

/* `text` is one or more terms joined by "&", each of which may start with "not ":
 *     all      LUAD (a site)      late (a value that one clinical column has)
 *     stage=I,II      stage!=IV      age<50      KRAS (its carriers)      KRAS,NRAS (those of any)
 * A site comes before every other reading, but "all" in lower case is always everyone. */
OwCondition *ow_condition_parse(const OwCohort *cohort, const char *text, GError **error);
OwCondition *ow_condition_everyone(void);
OwCondition *ow_condition_value(const char *column, const char *value);
/* Those with any of the genes altered. The others must have been assayed for all that any sample was. */
OwCondition *ow_condition_carriers(const OwCohort *cohort, const char *const *genes);
OwCondition *ow_condition_and(const OwCondition *first, const OwCondition *second);
OwCondition *ow_condition_copy(const OwCondition *condition);
void ow_condition_free(OwCondition *condition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwCondition, ow_condition_free)

bool ow_condition_is_everyone(const OwCondition *condition);
/* Whether a term asks for the carriers of this gene, or for the others. */
bool ow_condition_names_gene(const OwCondition *condition, const OwCohort *cohort, uint32_t gene);
/* For people and scripts; ow_condition_parse reads it back as the same condition. */
char *ow_condition_text(const OwCondition *condition);
/* An OwVerdict per sample; free with g_free. Fails if the cohort lacks a column, a value or a gene. */
uint8_t *ow_condition_test(const OwCondition *condition, const OwCohort *cohort, GError **error);
