/* The subnetwork of the present ranking or of a gene, as commands and the explorer ask for it. */
#pragma once

#include "analysis/excerpt/excerpt.h"
#include "shell/command.h"

enum { OW_EXCERPT_TOP = 20 };

/* Neither is laid out. Seeds from a signed list get their signs. */
OwExcerpt *ow_state_excerpt(const OwState *state, const OwExcerptRequest *request, OwJob *job,
                            GError **error);
/* With or without seeds; it fails only if cancelled. See ow_excerpt_around. */
OwExcerpt *ow_state_neighborhood(const OwState *state, OwMergedNode centre, size_t most, OwJob *job,
                                 GError **error);
/* `top` is the number of candidates unless top= says otherwise; seeds=, layer= and gene= are read too. */
OwExcerpt *ow_call_excerpt(const OwCall *call, size_t top, GError **error);

/* Lays it out and writes it to the call's output, with a note. See ow_save_excerpt. */
bool ow_call_save_graph(const OwCall *call, OwExcerpt *excerpt, const OwTable *nodes, GError **error);
