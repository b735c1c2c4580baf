#include "propagate/walk.h"

#include <string.h>

/* With fewer sweeps, distant nodes would tie at 0 when the restart is high. */
enum { LEAST_SWEEPS = 8, MOST_SWEEPS = 5000, PATIENCE = 8, FARTHEST_TRACE = 64 };
static const double TOLERANCE = 1e-6;

OwWalker *ow_walker_new(const OwWalkGraph *graph)
{
    size_t outlets = graph->departures->rows;
    OwWalker *walker = g_new(OwWalker, 1);
    walker->graph = graph;
    walker->open_weight = ow_lanes_unset(2 * outlets + 3 * (size_t)graph->nodes);
    walker->share = walker->open_weight + outlets;
    walker->leak = walker->share + outlets;
    walker->restart = walker->leak + graph->nodes;
    walker->visits = walker->restart + graph->nodes;
    return walker;
}

void ow_walker_free(OwWalker *walker)
{
    g_aligned_free(walker->open_weight);
    g_free(walker);
}

void ow_walker_open(OwWalker *walker)
{
    for (uint32_t slot = 0; slot < walker->graph->nodes; slot++)
        ow_lanes_fill(&walker->leak[slot], 1);
    memset(walker->restart, 0, walker->graph->nodes * sizeof(OwLanes));
}

void ow_walker_weigh_outlets(OwWalker *walker, bool any_closed)
{
    const OwWalkGraph *graph = walker->graph;
    if (any_closed) {
        ow_multiply(graph->departures, walker->leak, walker->open_weight);
        return;
    }
    for (uint32_t outlet = 0; outlet < graph->departures->rows; outlet++)
        ow_lanes_fill(&walker->open_weight[outlet], graph->total[outlet]);
}

static void cut_one_way(OwWalker *walker, unsigned lane, uint32_t from, uint32_t to)
{
    const OwWalkGraph *graph = walker->graph;
    for (uint32_t outlet = graph->first_outlet[from]; outlet < graph->first_outlet[from + 1]; outlet++)
        if (ow_sparse_degree(graph->departures, outlet) == 1 &&
            graph->departures->column[graph->departures->start[outlet]] == to)
            walker->open_weight[outlet].lane[lane] = 0;
}

void ow_walker_cut(OwWalker *walker, unsigned lane, uint32_t a, uint32_t b)
{
    const uint32_t *slot_of = walker->graph->slot_of;
    cut_one_way(walker, lane, slot_of[a], slot_of[b]);
    cut_one_way(walker, lane, slot_of[b], slot_of[a]);
}

static void narrow(OwLanes *block, size_t rows)
{
    float *values = (float *)block;
    for (size_t row = 0; row < rows; row++)
        values[row] = values[row * OW_LANES];
}

/* With one lane in use, the walker's blocks are packed to one float a row. */
static OwSweep begin_sweeps(OwWalker *walker, const OwKernel *kernel)
{
    const OwWalkGraph *graph = walker->graph;
    size_t outlets = graph->departures->rows;
    if (kernel->width == 1) {
        narrow(walker->share, outlets);
        narrow(walker->leak, graph->nodes);
        narrow(walker->restart, graph->nodes);
    }
    size_t row_size = kernel->width * sizeof(float);
    OwSweep sweep = {.arrivals = graph->arrivals,
                     .first_outlet = graph->first_outlet,
                     .stage_start = graph->stage_start,
                     .stages = graph->stages,
                     .share = walker->share,
                     .leak = walker->leak,
                     .restart = walker->restart,
                     .flow = memset(walker->open_weight, 0, outlets * row_size),
                     .visits = memset(walker->visits, 0, graph->nodes * row_size)};
    ow_lanes_fill(&sweep.returning, 1);
    return sweep;
}

typedef struct {
    double least_moved;
    unsigned least_at;
} Progress;

static bool has_settled(Progress *progress, unsigned sweeps, double moved, double restart)
{
    if (sweeps == 1 || moved < progress->least_moved)
        *progress = (Progress){moved, sweeps};
    bool within_bound = moved * (1 - restart) <= TOLERANCE * restart;
    bool only_rounding = moved < TOLERANCE && sweeps >= progress->least_at + PATIENCE;
    return (sweeps >= LEAST_SWEEPS && (within_bound || only_rounding)) || sweeps == MOST_SWEEPS;
}

void ow_walker_solve(OwWalker *walker, double restart, float *const *results, unsigned lanes,
                     const OwJob *job)
{
    const OwKernel *kernel = ow_kernel_for(lanes);
    OwSweep sweep = begin_sweeps(walker, kernel);
    Progress progress[OW_LANES] = {0};
    /* Each lane is copied out at the sweep where it settles, so its neighbours cannot change its result. */
    unsigned unsettled = (1U << lanes) - 1;
    for (unsigned sweeps = 1; unsettled && !ow_job_cancelled(job); sweeps++) {
        kernel->sweep(&sweep);
        unsigned settled = 0;
        OwLanes factors = {0};
        for (unsigned lane = 0; lane < lanes; lane++) {
            double per_mass = sweep.mass[lane] > 0 ? 1 / sweep.mass[lane] : 0;
            if (has_settled(&progress[lane], sweeps, sweep.moved[lane] * per_mass, restart))
                settled |= unsettled & 1U << lane;
            if (settled & 1U << lane)
                walker->restart_rate[lane] = (float)(sweep.leaked[lane] * per_mass);
            factors.lane[lane] = (float)per_mass;
            /* Returning what leaked, not a fixed amount, spares the sweeps that would only build up the mass.
             */
            sweep.returning.lane[lane] = (float)sweep.leaked[lane];
        }
        if (settled)
            ow_lanes_unpack(sweep.visits, kernel->width, walker->graph->slot_of, walker->graph->nodes,
                            settled, &factors, results);
        unsettled &= ~settled;
    }
}

/* One step backwards: each slot's chance of being, a move later, where the visits were. Returns the largest.
 */
static double step_back(const OwWalkGraph *graph, const OwSweep *sweep)
{
    ow_kernel_for(1)->product(graph->departures, sweep->visits, sweep->flow);
    const float *share = sweep->share;
    const float *ahead = sweep->flow;
    const float *leak = sweep->leak;
    float *chances = sweep->visits;
    float largest = 0;
    for (uint32_t slot = 0; slot < graph->nodes; slot++) {
        float chance = 0;
        for (uint32_t outlet = graph->first_outlet[slot]; outlet < graph->first_outlet[slot + 1]; outlet++)
            chance += share[outlet] * ahead[outlet];
        chances[slot] = leak[slot] > 0 ? chance : 0;
        largest = MAX(largest, chances[slot]);
    }
    return largest;
}

double *ow_walker_trace(OwWalker *walker, double restart, uint32_t target, const OwJob *job)
{
    const OwWalkGraph *graph = walker->graph;
    OwSweep sweep = begin_sweeps(walker, ow_kernel_for(1));
    const float *seeds = sweep.restart;
    float *chances = sweep.visits;
    chances[graph->slot_of[target]] = ((const float *)sweep.leak)[graph->slot_of[target]] > 0;
    double *shares = g_new0(double, graph->nodes);
    double total = 0;
    for (unsigned steps = 0; steps < MOST_SWEEPS && !ow_job_cancelled(job); steps++) {
        for (uint32_t slot = 0; slot < graph->nodes; slot++) {
            if (seeds[slot] == 0)
                continue;
            shares[graph->node_of[slot]] += (double)seeds[slot] * chances[slot];
            total += (double)seeds[slot] * chances[slot];
        }
        double most_to_come = step_back(graph, &sweep) / restart;
        if (most_to_come <= TOLERANCE * total || (total == 0 && steps == FARTHEST_TRACE))
            break;
    }
    for (uint32_t node = 0; total > 0 && node < graph->nodes; node++)
        shares[node] /= total;
    return shares;
}
