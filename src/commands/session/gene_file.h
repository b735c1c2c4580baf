/* The list of genes or table of scores that a command's file= and column= name. */
#pragma once

#include "io/formats/genes/gene_list.h"
#include "shell/command.h"

/* Refuses a mouse's genes if the only network is the built-in, human one. */
OwGeneList *ow_call_gene_file(const OwCall *call, GError **error);
