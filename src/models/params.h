/* A model's parameters. One description feeds parsing, validation, help, sliders and the manual. */
#pragma once

#include <math.h>

#include "base/error.h"

enum { OW_PARAM_SLOTS = 12, OW_MOST_REUSE = 2 };
/* The value of a parameter that is set to its `word`. */
#define OW_PARAM_WORD INFINITY

typedef struct {
    const char *name; /* NULL ends a list */
    const char *greek;
    const char *meaning;
    unsigned slot;  /* in OwParams */
    unsigned width; /* slots taken by a comma-separated list; 0 means 1 */
    double low, high;
    double standard;             /* the default */
    const double *standard_list; /* optional: a default for each slot of a list */
    const double *paper;         /* the paper's value for each slot, where the default differs from it */
    unsigned reuse;              /* how many of the model's cached stages outlast a change of it */
    /* A slider moves by `step`, or along `stops` (ascending, ended by NAN) where the range is wide. */
    double step;
    const double *stops;
    const char *tuned; /* optional: the values that tune tries by default, as sweep takes them */
    char key;          /* lowers it on the screen, and its capital raises it; 0 for none */
    bool whole;
    const char *word;           /* a value beyond the numbers, such as "exact" */
    const char *const *choices; /* NULL-terminated; the value is an index */
} OwParam;

/* That of every walk of one round, in the first slot. */
#define OW_RESTART_PARAM(standard_)                                                                          \
    .name = "gamma", .greek = "γ", .meaning = "restart", .low = 0.01, .high = 1, .standard = (standard_),    \
    .step = 0.05, .tuned = "0.1:0.9:0.2", .key = 'g'

typedef struct {
    double value[OW_PARAM_SLOTS];
} OwParams;

OwParams ow_params_standard(const OwParam *list);
/* The papers' values; the defaults for a model without a paper. */
OwParams ow_params_paper(const OwParam *list);
bool ow_params_equal(const OwParams *a, const OwParams *b);
/* By name or Greek letter, in any letter case. NULL if the list has none such. */
const OwParam *ow_param_find(const OwParam *list, const char *name);
bool ow_param_parse(const OwParam *param, const char *text, OwParams *params, GError **error);
/* Text that parses back to the same value. */
char *ow_param_text(const OwParam *param, const OwParams *params);
/* Such as "0 to 1" or "degree or laplacian". */
char *ow_param_range(const OwParam *param);
/* The values that a slider stops at, ascending (double); empty for a list. */
GArray *ow_param_stops(const OwParam *param);
