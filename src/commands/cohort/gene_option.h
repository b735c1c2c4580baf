/* How the commands on a few genes, pairs and the oncoplot, learn which. */
#pragma once

#include "data/cohort/group.h"
#include "shell/command.h"

/* Distinct genes (uint32_t), at least one: those of genes= or subnetwork=, or as many of the group's leading
 * genes as the option `count_key` says, or else its drivers, topped up to `least`. */
GArray *ow_call_genes(const OwCall *call, const OwGroup *group, const char *count_key, uint32_t least,
                      GError **error);
