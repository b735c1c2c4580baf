/* What a clinical column, some genes or the burden say of each patient of a group. */
#pragma once

#include "data/cohort/grouping.h"

/* A column with more distinct numbers than this is a measurement, not a grade. */
enum { OW_MOST_GRADES = 10 };

typedef struct {
    /* Per patient, a number or an index in `levels`. NAN if it is unknown, and infinite if the patient's
     * samples are of different levels. Their numbers are averaged. */
    double *values;
    OwGrouping *levels; /* NULL for numbers */
    bool of_genes;      /* the levels are the wild type and the altered */
    bool of_burden;
} OwPatientVariable;

/* `name` is a column, "burden", or genes between commas. A column is one of numbers if it has `least_numbers`
 * different ones, and hardly anything else. */
bool ow_patient_variable_read(OwPatientVariable *variable, const OwGroup *group, const char *name,
                              uint32_t least_numbers, GError **error);
void ow_patient_variable_clear(OwPatientVariable *variable);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwPatientVariable, ow_patient_variable_clear)

/* Between commas: "site" if the group has several, and the columns of age and of stage if it has them. */
char *ow_usual_adjustment(const OwGroup *group);
