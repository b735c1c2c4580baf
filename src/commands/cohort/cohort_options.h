/* How a command learns which tumors, and which genes, it is about. */
#pragma once

#include "data/cohort/group.h"
#include "io/formats/genes/gene_list.h"
#include "shell/command.h"

/* Rows for a command's options. */
#define OW_GROUP_OPTIONS                                                                                     \
    {"site", "NAME", "the tumors of one site, or all (default: what is picked, else all)", OW_A_SITE},       \
    {                                                                                                        \
        "group", "GROUP", "any group, such as stage=late, KRAS or \"LUAD & not TP53\"; see help site",       \
            OW_A_SITE                                                                                        \
    }

bool ow_call_names_group(const OwCall *call);
/* The tumors that site= and group= name together. With neither, it is the state's group. */
OwGroup *ow_call_group(const OwCall *call, GError **error);
/* The picked group, the group that judges the picked sample, or else the whole cohort. */
OwGroup *ow_state_group(const OwState *state, GError **error);

/* Distinct genes (uint32_t), at least one: those of genes= or subnetwork=, or as many of the group's leading
 * genes as the option `count_key` says, or else its drivers, topped up to `least`. */
GArray *ow_call_genes(const OwCall *call, const OwGroup *group, const char *count_key, uint32_t least,
                      GError **error);
/* What file= and column= name. Refuses a mouse's genes if the only network is the built-in, human one. */
OwGeneList *ow_call_gene_file(const OwCall *call, GError **error);
