#include "models/transitions.h"

#include "base/vector.h"
#include "models/adjustments.h"

OW_INLINE void share_out_slot(OwWalker *walker, uint32_t slot, unsigned p, float restart, float jump,
                              float blank_links)
{
    const OwWalkGraph *graph = walker->graph;
    uint32_t first = graph->first_outlet[slot];
    uint32_t end = graph->first_outlet[slot + 1];
    const OwVector one = ow_broadcast(1);
    OwVector into[OW_WALK_LAYERS] = {0};
    OwVector networks = {0};
    OwVector row_sum = one; /* the mean of the networks' rows, plus the feedback on each neighbour */
    for (uint32_t outlet = first; outlet < end; outlet++) {
        OwWalkRole role = graph->role_of[outlet];
        OwVector open_weight = OW_PART(walker->open_weight[outlet], p);
        if (role.kind == OW_WITHIN_LAYER)
            networks += ow_where(open_weight > 0, one);
        else if (role.kind == OW_FEEDBACK)
            row_sum += open_weight * OW_PART(walker->share[outlet], p);
        else
            into[role.to] += open_weight;
    }
    OwVector exits = {0};
    for (unsigned layer = 0; layer < OW_WALK_LAYERS; layer++)
        exits += ow_where(into[layer] > 0, one);
    OwVector leaves =
        ow_where(networks > 0, ow_broadcast(jump)) + ow_where(networks == 0, ow_divide(one, exits));
    OwVector stays = one - exits * leaves;
    stays = ow_where(stays > 0, (1 - restart) * stays / row_sum);
    OwVector returns = ow_where(networks + exits == 0, one);
    returns += ow_where(into[OW_GENE] > 0, leaves * blank_links / (into[OW_GENE] + blank_links));
    into[OW_GENE] += blank_links;

    for (uint32_t outlet = first; outlet < end; outlet++) {
        OwWalkRole role = graph->role_of[outlet];
        OwVector open_weight = OW_PART(walker->open_weight[outlet], p);
        OwVector *share = &OW_PART(walker->share[outlet], p);
        if (role.kind == OW_WITHIN_LAYER)
            *share = ow_divide(stays, networks * open_weight);
        else if (role.kind == OW_FEEDBACK)
            *share *= stays;
        else
            *share = ow_where(open_weight > 0, (1 - restart) * leaves / into[role.to]);
    }
    OW_PART(walker->leak[slot], p) *= restart + (1 - restart) * returns;
}

void OW_SIMD_NAME(ow_share_out)(const OwLayerWalk *walk, const OwSparse *network, OwWalker *walker,
                                OwWalkRates rates)
{
    for (uint32_t slot = 0; slot < walker->graph->nodes; slot++) {
        uint32_t node = walker->graph->node_of[slot];
        bool is_gene = node < walk->offset[OW_GENE + 1];
        float passed = is_gene ? ow_passed_share(ow_sparse_degree(network, node), rates.damping_degree) : 1;
        /* What a gene does not pass on returns to the seeds. */
        float restart = rates.restart + (1 - passed) * (1 - rates.restart);
        for (unsigned p = 0; p < OW_PARTS; p++)
            share_out_slot(walker, slot, p, restart, rates.jump, is_gene ? 0 : rates.blank_links);
    }
}
