/* The prose of pairs and survival that pictures and the report use. */
#pragma once

#include "data/cohort/group.h"

/* As a paper would state them. */
extern const char ow_pairs_method[], ow_survival_method[];

#define ow_title_in_group ow_group_title
