#include "propagate/walk.h"

#include <math.h>
#include <string.h>

/* With fewer sweeps, distant nodes would tie at 0 when the restart is high. */
enum { LEAST_SWEEPS = 8, MOST_SWEEPS = 5000, FARTHEST_TRACE = 64 };
static const double TOLERANCE = 1e-6;

OwWalker *ow_walker_new(const OwWalkGraph *graph)
{
    size_t outlets = graph->departures->rows;
    OwWalker *walker = g_new(OwWalker, 1);
    walker->graph = graph;
    walker->reach = ow_lanes_unset(2 * outlets + 3 * (size_t)graph->nodes);
    walker->share = walker->reach + outlets;
    walker->leak = walker->share + outlets;
    walker->restart = walker->leak + graph->nodes;
    walker->visits = walker->restart + graph->nodes;
    return walker;
}

void ow_walker_free(OwWalker *walker)
{
    g_aligned_free(walker->reach);
    g_free(walker);
}

void ow_walker_open(OwWalker *walker)
{
    for (uint32_t slot = 0; slot < walker->graph->nodes; slot++)
        ow_lanes_fill(&walker->leak[slot], 1);
    memset(walker->restart, 0, walker->graph->nodes * sizeof(OwLanes));
}

void ow_walker_find_reach(OwWalker *walker, bool any_closed)
{
    const OwWalkGraph *graph = walker->graph;
    if (any_closed) {
        OW_SIMD(ow_kernel_product)
        (graph->departures, 0, graph->departures->rows, walker->leak, walker->reach);
        return;
    }
    for (uint32_t outlet = 0; outlet < graph->departures->rows; outlet++)
        ow_lanes_fill(&walker->reach[outlet], graph->total[outlet]);
}

static void cut_one_way(OwWalker *walker, unsigned lane, uint32_t from, uint32_t to)
{
    const OwWalkGraph *graph = walker->graph;
    for (uint32_t outlet = graph->first_outlet[from]; outlet < graph->first_outlet[from + 1]; outlet++)
        if (ow_sparse_degree(graph->departures, outlet) == 1 &&
            graph->departures->column[graph->departures->start[outlet]] == to)
            walker->reach[outlet].lane[lane] = 0;
}

void ow_walker_cut(OwWalker *walker, unsigned lane, uint32_t a, uint32_t b)
{
    const uint32_t *slot_of = walker->graph->slot_of;
    cut_one_way(walker, lane, slot_of[a], slot_of[b]);
    cut_one_way(walker, lane, slot_of[b], slot_of[a]);
}

static void copy_out(const OwWalker *walker, const OwSweep *sweep, unsigned chosen, float *const *results)
{
    OwLanes factors;
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        factors.lane[lane] = sweep->mass[lane] > 0 ? (float)(1 / sweep->mass[lane]) : 0;
    ow_lanes_unpack(walker->visits, walker->graph->slot_of, walker->graph->nodes, chosen, &factors, results);
}

void ow_walker_solve(OwWalker *walker, double restart, float *const *results, unsigned lanes,
                     const OwJob *job)
{
    const OwWalkGraph *graph = walker->graph;
    OwSweep sweep = {.arrivals = graph->arrivals,
                     .first_outlet = graph->first_outlet,
                     .stage_start = graph->stage_start,
                     .stages = graph->stages,
                     .share = walker->share,
                     .leak = walker->leak,
                     .restart = walker->restart,
                     .flow = memset(walker->reach, 0, graph->departures->rows * sizeof(OwLanes)),
                     .visits = memset(walker->visits, 0, graph->nodes * sizeof(OwLanes))};
    ow_lanes_fill(&sweep.returning, 1);
    double moved_before[OW_LANES] = {0};
    /* Each lane is copied out at the sweep where it settles, so its neighbours cannot change its result. */
    unsigned unsettled = (1U << lanes) - 1;
    for (unsigned sweeps = 1; unsettled && !ow_job_cancelled(job); sweeps++) {
        OW_SIMD(ow_kernel_sweep)(&sweep);
        unsigned settled = 0;
        for (unsigned lane = 0; lane < lanes; lane++) {
            double moved = sweep.mass[lane] > 0 ? sweep.moved[lane] / sweep.mass[lane] : 0;
            bool within_bound = moved * (1 - restart) <= TOLERANCE * restart;
            bool only_rounding = moved < TOLERANCE && moved >= moved_before[lane];
            if ((sweeps >= LEAST_SWEEPS && (within_bound || only_rounding)) || sweeps == MOST_SWEEPS)
                settled |= unsettled & 1U << lane;
            moved_before[lane] = moved;
            /* Returning what leaked, not a fixed amount, spares the sweeps that would only build up the mass.
             */
            sweep.returning.lane[lane] = (float)sweep.leaked[lane];
        }
        if (settled)
            copy_out(walker, &sweep, settled, results);
        unsettled &= ~settled;
    }
}

/* One step backwards: each slot's chance of being, a move later, where `visits` was. Returns the largest. */
static double step_back(OwWalker *walker)
{
    const OwWalkGraph *graph = walker->graph;
    OW_SIMD(ow_kernel_product)(graph->departures, 0, graph->departures->rows, walker->visits, walker->reach);
    float largest = 0;
    for (uint32_t slot = 0; slot < graph->nodes; slot++) {
        float chance = 0;
        for (uint32_t outlet = graph->first_outlet[slot]; outlet < graph->first_outlet[slot + 1]; outlet++)
            chance += walker->share[outlet].lane[0] * walker->reach[outlet].lane[0];
        walker->visits[slot].lane[0] = chance = walker->leak[slot].lane[0] > 0 ? chance : 0;
        largest = MAX(largest, chance);
    }
    return largest;
}

double *ow_walker_trace(OwWalker *walker, double restart, uint32_t target, const OwJob *job)
{
    const OwWalkGraph *graph = walker->graph;
    double *shares = g_new0(double, graph->nodes);
    g_autofree uint32_t *seeds = g_new(uint32_t, graph->nodes);
    uint32_t seed_count = 0;
    for (uint32_t slot = 0; slot < graph->nodes; slot++)
        if (walker->restart[slot].lane[0] > 0)
            seeds[seed_count++] = slot;
    memset(walker->visits, 0, graph->nodes * sizeof(OwLanes));
    walker->visits[graph->slot_of[target]].lane[0] = walker->leak[graph->slot_of[target]].lane[0] > 0;

    double total = 0;
    for (unsigned steps = 0; steps < MOST_SWEEPS && !ow_job_cancelled(job); steps++) {
        for (uint32_t i = 0; i < seed_count; i++) {
            double arrived = (double)walker->restart[seeds[i]].lane[0] * walker->visits[seeds[i]].lane[0];
            shares[graph->node_of[seeds[i]]] += arrived;
            total += arrived;
        }
        double most_to_come = step_back(walker) / restart;
        if (most_to_come <= TOLERANCE * total || (total == 0 && steps == FARTHEST_TRACE))
            break;
    }
    for (uint32_t i = 0; total > 0 && i < seed_count; i++)
        shares[graph->node_of[seeds[i]]] /= total;
    return shares;
}
