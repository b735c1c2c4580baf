/* A subnetwork as tables, and as files for other tools. */
#pragma once

#include "analysis/subnet/subnet.h"
#include "base/table.h"

/* `name kind role rank score degree module`. A name that two layers share is followed by the layer's. */
OwTable *ow_subnet_node_table(const OwSubnet *subnet, const uint32_t *modules);
/* `from to weight network directed from_role to_role` */
OwTable *ow_subnet_edge_table(const OwSubnet *subnet);

/* True for .graphml, .sif and .cyjs. */
bool ow_is_graph_file(const char *path);
/* The subnet has been laid out. */
bool ow_save_subnet(const char *path, const OwSubnet *subnet, const uint32_t *modules, GError **error);
