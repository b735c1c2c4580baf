/* The survival of a group's patients, divided into arms by a clinical column or by genes. */
#pragma once

#include "analysis/cohort/follow_up.h"
#include "analysis/cohort/time_to_event.h"
#include "data/cohort/grouping.h"

enum { OW_MOST_ARMS = 50 };

/* Only `by` is needed. */
typedef struct {
    const char *by;           /* a column, "burden", or genes between commas */
    const char *time, *event; /* see ow_follow_up_read */
    const char *reference;    /* the arm that comes first, and that hazards are relative to */
    const double *cut; /* where to divide numbers; by default at their median, if they take many values */
    const OwGrouping *grouping; /* stands in for the column that `by` names */
} OwSurvivalQuestion;

typedef struct {
    char *name;
    uint32_t patients, events;
    double median;
    GArray *steps; /* OwSurvivalStep */
    OwHazardRatio hazard, given_burden;
} OwArm;

/* Why patients are left out. Each counts under the first reason that applies. */
typedef enum { OW_NO_FOLLOW_UP, OW_NEGATIVE_TIME, OW_NO_ARM, OW_SEVERAL_ARMS, OW_OMISSIONS } OwOmission;

/* It borrows from the group's dataset. */
typedef struct {
    OwFollowUp follow_up;
    double cut;    /* NAN unless numbers were divided */
    bool by_genes; /* the arms are the wild type and the altered */
    uint32_t arm_count;
    OwArm *arms;
    uint32_t patients, omitted[OW_OMISSIONS];
    uint32_t without_burden; /* of `patients`: they are left out of given_burden only */
    OwLogRank log_rank;
    uint32_t site_count;
    OwLogRank within_sites; /* if there are several */
    bool converged, converged_given_burden;
} OwSurvival;

/* Fails if there are no events, or fewer than two arms. */
OwSurvival *ow_survival_new(const OwGroup *group, const OwSurvivalQuestion *question, GError **error);
void ow_survival_free(OwSurvival *survival);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSurvival, ow_survival_free)
