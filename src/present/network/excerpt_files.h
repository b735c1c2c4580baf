/* A subnetwork as tables, and as files for other tools. */
#pragma once

#include "analysis/excerpt/excerpt.h"
#include "base/table.h"

/* `name kind role rank score degree module`. A name that two layers share is followed by the layer's. */
OwTable *ow_excerpt_node_table(const OwExcerpt *excerpt);
/* `from to weight network directed from_role to_role` */
OwTable *ow_excerpt_edge_table(const OwExcerpt *excerpt);

/* True for .graphml, .sif and .cyjs. */
bool ow_is_graph_file(const char *path);
/* Passes NULL too. */
bool ow_check_graph_or_table_name(const char *path, GError **error);
/* The subnet has been laid out. `nodes` has a row for each, which starts with its name. */
bool ow_save_excerpt(const char *path, const OwExcerpt *excerpt, const OwTable *nodes, GError **error);
