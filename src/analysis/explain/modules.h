/* The communities of a subnetwork. */
#pragma once

#include "analysis/subnet/subnet.h"
#include "base/table.h"

/* Each node's module, numbered from 0 by falling size; free with g_free. */
uint32_t *ow_subnet_modules(const OwSubnet *subnet, GError **error);

/* `module name overlap nodes seeds members`, a row for each module of two or more nodes. The name is that of
 * the gene set that its genes are least likely to overlap so much by chance, and empty if there is none. */
OwTable *ow_module_table(const OwScene *scene, const OwSubnet *subnet, OwTask task, OwJob *job,
                         GError **error);
