/* How every cohort command learns which tumors it is about. */
#pragma once

#include "data/cohort/group.h"
#include "shell/command.h"

/* Rows for a command's options. */
#define OW_GROUP_OPTIONS                                                                                     \
    {"site", "NAME", "the tumors of one site, or all (default: what is picked, else all)", OW_A_SITE},       \
    {                                                                                                        \
        "group", "GROUP", "any group, such as stage=late, KRAS or \"LUAD & not TP53\"; see help site",       \
            OW_A_SITE                                                                                        \
    }

/* The tumors that site= and group= name together. With neither, it is the state's group. */
OwGroup *ow_call_group(const OwCall *call, GError **error);
/* The picked group, the group that judges the picked sample, or else the whole cohort. */
OwGroup *ow_state_group(const OwState *state, GError **error);
