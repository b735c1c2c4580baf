/* The prose of pairs, subtypes and survival that pictures and the report use. */
#pragma once

#include "data/cohort/group.h"

/* As a paper would state them. */
extern const char ow_pairs_method[], ow_subtypes_method[], ow_survival_method[];

static inline char *ow_title_in_group(const char *subject, const OwGroup *group)
{
    if (g_str_equal(group->name, "all"))
        return g_strdup(subject);
    return g_strdup_printf("%s in %s", subject, group->name);
}
