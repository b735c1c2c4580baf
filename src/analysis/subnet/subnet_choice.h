/* Private to the subnetwork: which nodes of the web it shows. */
#pragma once

#include "analysis/subnet/subnet.h"

typedef struct {
    const OwScene *scene;
    const OwRanking *ranking;
    OwMergedGraph *web;
    GArray *seeds;       /* OwSeed, shown or not */
    bool *is_seed;       /* per web node */
    uint32_t *place;     /* per web node: its index in `members`, or OW_NONE */
    GArray *members;     /* web nodes: the candidates by rank, then the others */
    OwGraph steps;       /* the edges of the paths that brought members in */
    uint32_t candidates; /* the first members */
    uint32_t settled;    /* members past this are there only for the selection's sake */
} OwSubnetChoice;

/* Clear the choice even if this fails. */
bool ow_subnet_choose(OwSubnetChoice *choice, const OwScene *scene, const OwQuery *query,
                      const OwRanking *ranking, const OwSubnetRequest *request, GError **error);
void ow_subnet_choice_clear(OwSubnetChoice *choice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwSubnetChoice, ow_subnet_choice_clear)

/* A directed graph of every edge between members, weighted by its chance in the web. */
OwGraph ow_subnet_choice_edges(const OwSubnetChoice *choice);

static inline uint32_t ow_subnet_member(const OwSubnetChoice *choice, uint32_t place)
{
    return g_array_index(choice->members, uint32_t, place);
}
