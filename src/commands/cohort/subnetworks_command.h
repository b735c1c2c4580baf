/* The altered subnetworks, as other commands ask for them. */
#pragma once

#include "analysis/subnetworks/subnetworks.h"
#include "shell/command.h"

/* A row for the options of a command that takes genes. */
#define OW_SUBNETWORK_OPTION                                                                                 \
    {                                                                                                        \
        "subnetwork", "N", "the genes of that row of `subnetworks`", OW_PLAIN                                \
    }

/* Those of the table that file= names, or else of the call's group (see ow_call_group). Of the options of
 * `subnetworks`, it reads those that the call has. */
OwSubnetworks *ow_call_subnetworks(const OwCall *call, GError **error);
/* The genes of subnetwork=N, between commas and the most altered first; free with g_free. */
char *ow_call_subnetwork_genes(const OwCall *call, GError **error);
