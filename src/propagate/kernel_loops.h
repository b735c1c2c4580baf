/* The kernel's loops, for blocks of any width. The including file defines Block, a
 * structure of floats called `lane`. Every width and instruction set adds in the same order. */
#pragma once

#include <string.h>

#include "base/vector.h"
#include "propagate/kernel.h"

/* Long sums are taken in pieces: a float that has grown large drops most of each small term. */
enum { PIECE = 1024, TOTALS_PIECE = 64 };
enum { CHAINS = 4, BLOCK_LANES = OW_PARTS * OW_WIDTH };

typedef struct {
    OwVector part[OW_PARTS];
} Sum;

/* The entries of a matrix or of a strip. Callers give it constants, so that each use is compiled apart. */
typedef struct {
    const void *column;
    const float *weight;
    bool narrow, weighted;
} Entries;

OW_INLINE void add_entry(Sum *sum, Entries entries, size_t entry, const Block *x)
{
    const Block *source = entries.narrow ? &x[((const uint16_t *)entries.column)[entry]]
                                         : &x[((const uint32_t *)entries.column)[entry]];
    OW_EACH_PART (p)
        sum->part[p] += (entries.weighted ? entries.weight[entry] : 1) * OW_PART(*source, p);
}

OW_INLINE Sum sum_piece(Entries entries, size_t entry, size_t end, const Block *x)
{
    Sum chains[CHAINS] = {0};
    for (; entry + CHAINS <= end; entry += CHAINS) {
#pragma GCC unroll 4
        for (unsigned chain = 0; chain < CHAINS; chain++)
            add_entry(&chains[chain], entries, entry + chain, x);
    }
    for (; entry < end; entry++)
        add_entry(&chains[0], entries, entry, x);
#pragma GCC unroll 4
    for (unsigned chain = 1; chain < CHAINS; chain++)
        OW_EACH_PART (p)
            chains[0].part[p] += chains[chain].part[p];
    return chains[0];
}

/* Of the entries from start[0] to before start[1]. */
OW_INLINE Sum sum_entries(const uint32_t *start, const void *column, const float *weight, bool narrow,
                          const Block *x)
{
    size_t entry = start[0];
    size_t end = start[1];
    Sum sum = {0};
    do {
        size_t stop = MIN(end, entry + PIECE);
        Sum piece = weight ? sum_piece((Entries){column, weight, narrow, true}, entry, stop, x)
                           : sum_piece((Entries){column, NULL, narrow, false}, entry, stop, x);
        OW_EACH_PART (p)
            sum.part[p] += piece.part[p];
        entry = stop;
    } while (entry < end);
    return sum;
}

OW_INLINE Sum sum_row(const OwSparse *matrix, uint32_t row, const Block *x)
{
    return sum_entries(&matrix->start[row], matrix->column, matrix->weight, false, x);
}

static void product(const OwSparse *matrix, const void *x, void *result)
{
    Block *y = result;
    const OwSparse local = *matrix;
    for (uint32_t row = 0; row < local.rows; row++) {
        Sum sum = sum_row(&local, row, x);
        OW_EACH_PART (p)
            OW_PART(y[row], p) = sum.part[p];
    }
}

OW_INLINE bool is_zero(const Block *block)
{
    bool zero = true;
    for (unsigned lane = 0; lane < BLOCK_LANES; lane++)
        zero &= block->lane[lane] == 0;
    return zero;
}

/* A row that is 0 in some lane adds exactly nothing there, so lanes still never mix. */
static void push_sources(const OwStep *step)
{
    const OwSparse matrix = *step->matrix;
    Block *sums = memset(step->next, 0, matrix.rows * sizeof(Block));
    for (uint32_t row = 0; row < matrix.rows; row++) {
        const Block source = ((const Block *)step->x)[row];
        if (is_zero(&source))
            continue;
        for (uint32_t entry = matrix.start[row], end = matrix.start[row + 1]; entry < end; entry++) {
            Block *sum = &sums[matrix.column[entry]];
            float weight = ow_sparse_weight(&matrix, entry);
            OW_EACH_PART (p)
                OW_PART(*sum, p) += weight * OW_PART(source, p);
        }
    }
}

static void pull_strips(const OwStep *step)
{
    const OwStrips strips = *step->strips;
    Block *sums = step->next;
    memset(&sums[step->first_row], 0, (step->end_row - step->first_row) * sizeof(Block));
    for (size_t strip = 0; strip < strips.count; strip++) {
        const Block *x = (const Block *)step->x + strip * OW_STRIP_WIDTH;
        const uint32_t *start = strips.start + strip * strips.rows;
        for (uint32_t row = step->first_row, end = step->end_row; row < end; row++) {
            Sum sum = sum_entries(&start[row], strips.column, strips.weight, true, x);
            OW_EACH_PART (p)
                OW_PART(sums[row], p) += sum.part[p];
        }
    }
}

static void take_step(const OwStep *step)
{
    const OwStep s = *step;
    const OwSparse matrix = *s.matrix;
    const Block *x = s.x;
    Block *next = s.next;
    Block *changes = s.change;
    Block *sums = s.sum;
    if (s.pushes)
        push_sources(step);
    else if (s.strips)
        pull_strips(step);
    for (uint32_t row = s.first_row; row < s.end_row; row++) {
        Sum sum;
        if (s.pushes || s.strips)
            OW_EACH_PART (p)
                sum.part[p] = OW_PART(next[row], p);
        else
            sum = sum_row(&matrix, row, x);
        float gain = s.factor * s.gain[row];
        float loss = s.loss[row];
        OW_EACH_PART (p) {
            OwVector value = OW_PART(x[row], p);
            OwVector change = gain * (sum.part[p] - loss * value);
            if (changes)
                change = OW_PART(changes[row], p) += change;
            value += change;
            OW_PART(next[row], p) = value;
            if (sums)
                OW_PART(sums[row], p) += s.coefficient * value;
        }
    }
}

OW_INLINE void add_lanes(double *totals, const Sum *sum)
{
    Block lanes;
    OW_EACH_PART (p)
        OW_PART(lanes, p) = sum->part[p];
    for (unsigned lane = 0; lane < BLOCK_LANES; lane++)
        totals[lane] += lanes.lane[lane];
}

OW_INLINE void visit_slots(OwSweep *sweep, uint32_t first, uint32_t end)
{
    const OwSparse arrivals = *sweep->arrivals;
    const Block *flow = sweep->flow;
    const Block *leaks = sweep->leak;
    const Block *restart = sweep->restart;
    Block *visits = sweep->visits;
    Sum mass = {0};
    Sum leaked = {0};
    Sum moved = {0};
    for (uint32_t slot = first; slot < end; slot++) {
        Sum arrived = sum_row(&arrivals, slot, flow);
        OW_EACH_PART (p) {
            OwVector leak = OW_PART(leaks[slot], p);
            OwVector now = arrived.part[p] + OW_PART(sweep->returning, p) * OW_PART(restart[slot], p);
            now = ow_where(leak > 0, now);
            moved.part[p] += ow_magnitude(now - OW_PART(visits[slot], p));
            mass.part[p] += now;
            leaked.part[p] += now * leak;
            OW_PART(visits[slot], p) = now;
        }
    }
    add_lanes(sweep->mass, &mass);
    add_lanes(sweep->leaked, &leaked);
    add_lanes(sweep->moved, &moved);
}

static void sweep_once(OwSweep *sweep)
{
    for (unsigned lane = 0; lane < BLOCK_LANES; lane++)
        sweep->mass[lane] = sweep->leaked[lane] = sweep->moved[lane] = 0;
    const uint32_t *first_outlet = sweep->first_outlet;
    const Block *share = sweep->share;
    const Block *visits = sweep->visits;
    Block *flow = sweep->flow;
    for (uint32_t stage = 0; stage < sweep->stages; stage++) {
        uint32_t first = sweep->stage_start[stage];
        uint32_t end = sweep->stage_start[stage + 1];
        for (uint32_t slot = first; slot < end; slot += TOTALS_PIECE)
            visit_slots(sweep, slot, MIN(end, slot + TOTALS_PIECE));
        for (uint32_t slot = first; slot < end; slot++)
            for (uint32_t outlet = first_outlet[slot], last = first_outlet[slot + 1]; outlet < last; outlet++)
                OW_EACH_PART (p)
                    OW_PART(flow[outlet], p) = OW_PART(share[outlet], p) * OW_PART(visits[slot], p);
    }
}
