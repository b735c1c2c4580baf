/* The survival of a group's patients, divided into arms by a clinical column or by genes. */
#pragma once

#include "analysis/cohort/follow_up.h"
#include "analysis/cohort/time_to_event.h"
#include "data/cohort/group.h"

/* The usual least for each term of a Cox model. With fewer in an arm, Wald's test calls too much. */
enum { OW_EVENTS_PER_TERM = 10 };

/* Only `by` is needed. */
typedef struct {
    const char *by;            /* a column, "burden", or genes between commas */
    const char *const *adjust; /* up to NULL: columns, "burden", "site" or genes */
    const char *time, *event;  /* see ow_follow_up_read */
    const char *reference;     /* the arm that comes first, and that hazards are relative to */
    const double *cut; /* where to divide numbers; by default at their median, if they take many values */
} OwSurvivalQuestion;

typedef struct {
    char *name;
    double grade; /* from 0 for the lowest of ordered values, such as stages, to 1; else NAN */
    uint32_t patients, events;
    double median;
    GArray *steps;                    /* OwSurvivalStep */
    OwHazardRatio hazard, unadjusted; /* equal if nothing is adjusted for */
    double p;                         /* against the first arm; it holds for arms of any size */
    bool is_small;                    /* so that p is no less than the exact test's */
} OwArm;

/* Why patients are left out. Each counts under the first reason that applies. */
typedef enum {
    OW_NO_FOLLOW_UP,
    OW_NEGATIVE_TIME,
    OW_NO_ARM,
    OW_SEVERAL_ARMS,
    OW_NO_COVARIATE,
    OW_OMISSIONS
} OwOmission;

typedef struct {
    OwDataset *data; /* which the follow-up borrows from */
    OwFollowUp follow_up;
    double cut;    /* NAN unless numbers were divided */
    bool by_genes; /* the arms are the wild type and the altered */
    bool by_site;
    uint32_t arm_count;
    OwArm *arms;
    uint32_t patients, events, omitted[OW_OMISSIONS];
    uint32_t site_count;
    bool is_adjusted, within_sites;
    uint32_t covariates; /* a column of text gives one for each of its values but the commonest */
    double p_all;        /* that all arms have one hazard */
} OwSurvival;

/* Fails if there are no events, or fewer than two arms. */
OwSurvival *ow_survival_new(const OwGroup *group, const OwSurvivalQuestion *question, OwJob *job,
                            GError **error);
void ow_survival_free(OwSurvival *survival);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwSurvival, ow_survival_free)
