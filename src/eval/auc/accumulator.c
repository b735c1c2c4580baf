#include "eval/auc/accumulator.h"

#include "base/order.h"

static void order_rows(OwAucAccumulator *accumulator, const uint32_t *group_of_sample)
{
    const OwSparse *links = accumulator->split->links;
    accumulator->sample_of = g_new(uint32_t, links->rows + 1);
    accumulator->group_of = g_new(uint32_t, links->rows + 1);
    g_autofree uint32_t *burdens = g_new(uint32_t, links->rows + 1);
    for (uint32_t sample = 0; sample < links->rows; sample++) {
        burdens[accumulator->rows] = ow_sparse_degree(links, sample);
        if (burdens[accumulator->rows] > 0 && (!group_of_sample || group_of_sample[sample] != OW_NONE))
            accumulator->sample_of[accumulator->rows++] = sample;
    }
    ow_sort_keys(burdens, accumulator->sample_of, accumulator->rows);
    for (uint32_t row = 0; row < accumulator->rows; row++)
        accumulator->group_of[row] = group_of_sample ? group_of_sample[accumulator->sample_of[row]] : 0;
    ow_sort_keys(accumulator->group_of, accumulator->sample_of, accumulator->rows);
}

static size_t cell_of(const OwAucAccumulator *accumulator, unsigned fold, uint32_t row)
{
    return (size_t)row * accumulator->folds + fold;
}

static uint32_t positive_count(const OwAucAccumulator *accumulator)
{
    return accumulator->cell_start[cell_of(accumulator, 0, accumulator->rows)];
}

static void place_positives(OwAucAccumulator *accumulator)
{
    const OwSparse *links = accumulator->split->links;
    size_t cells = cell_of(accumulator, 0, accumulator->rows);
    accumulator->cell_start = g_new0(uint32_t, cells + 1);
    size_t bytes = ((size_t)ow_sparse_entries(links) + 1) * sizeof(uint32_t);
    accumulator->place_of = memset(g_malloc(bytes), UINT8_MAX, bytes);
    uint32_t places = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        uint32_t sample = accumulator->sample_of[cell / accumulator->folds];
        unsigned fold = cell % accumulator->folds;
        for (uint32_t entry = links->start[sample], end = links->start[sample + 1]; entry < end; entry++) {
            if (accumulator->split->fold_of[entry] != fold)
                continue;
            accumulator->held++;
            if (ow_is_judged(accumulator->candidates, fold, sample, links->column[entry]))
                accumulator->place_of[entry] = places++;
        }
        accumulator->cell_start[cell + 1] = places;
    }
}

OwAucAccumulator *ow_accumulator_new(const OwCandidates *candidates, unsigned folds,
                                     const uint32_t *group_of_sample, uint32_t groups)
{
    OwAucAccumulator *accumulator = g_new(OwAucAccumulator, 1);
    *accumulator = (OwAucAccumulator){candidates->split, folds, candidates, .pools = true, .groups = groups};
    order_rows(accumulator, group_of_sample);
    place_positives(accumulator);
    accumulator->positives = g_new0(float, positive_count(accumulator) + 1);
    accumulator->intervals = g_new0(OwIntervals, (size_t)folds * accumulator->groups + 1);
    return accumulator;
}

void ow_accumulator_free(OwAucAccumulator *accumulator)
{
    size_t pools = (size_t)accumulator->folds * accumulator->groups;
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++) {
        for (size_t pool = 0; accumulator->pooled[worker] && pool < pools; pool++)
            ow_pool_clear(&accumulator->pooled[worker][pool]);
        g_free(accumulator->pooled[worker]);
        g_free(accumulator->ranks[worker]);
    }
    for (size_t pool = 0; pool < pools; pool++)
        ow_intervals_clear(&accumulator->intervals[pool]);
    g_free(accumulator->intervals);
    g_free(accumulator->positives);
    g_free(accumulator->cell_start);
    g_free(accumulator->place_of);
    g_free(accumulator->group_of);
    g_free(accumulator->sample_of);
    g_free(accumulator);
}

static uint32_t end_of_group(const OwAucAccumulator *accumulator, uint32_t row)
{
    uint32_t end = row;
    while (end < accumulator->rows && accumulator->group_of[end] == accumulator->group_of[row])
        end++;
    return end;
}

static size_t pool_of(const OwAucAccumulator *accumulator, unsigned fold, uint32_t row)
{
    return (size_t)accumulator->group_of[row] * accumulator->folds + fold;
}

void ow_accumulator_seal(OwAucAccumulator *accumulator, unsigned fold)
{
    for (uint32_t first = 0; accumulator->pools && first < accumulator->rows;
         first = end_of_group(accumulator, first)) {
        g_autoptr(GArray) scores = g_array_new(false, false, sizeof(float));
        for (uint32_t row = first, end = end_of_group(accumulator, first); row < end; row++) {
            const uint32_t *cell = &accumulator->cell_start[cell_of(accumulator, fold, row)];
            g_array_append_vals(scores, accumulator->positives + cell[0], cell[1] - cell[0]);
        }
        ow_intervals_init(&accumulator->intervals[pool_of(accumulator, fold, first)], (float *)scores->data,
                          scores->len);
    }
}

OwCounting ow_accumulator_counting(OwAucAccumulator *accumulator, unsigned first, unsigned folds,
                                   uint32_t row, unsigned worker)
{
    if (!accumulator->pooled[worker]) {
        accumulator->pooled[worker] = g_new0(OwPool, (size_t)accumulator->folds * accumulator->groups);
        accumulator->ranks[worker] = g_new0(OwRankCount, positive_count(accumulator) + 1);
    }
    size_t pool = pool_of(accumulator, first, row);
    OwPool *pooled = accumulator->pools ? &accumulator->pooled[worker][pool] : NULL;
    for (unsigned i = 0; pooled && i < folds; i++)
        if (!pooled[i].intervals)
            ow_pool_init(&pooled[i], &accumulator->intervals[pool + i]);
    return (OwCounting){folds, pooled, &accumulator->cell_start[cell_of(accumulator, first, row)],
                        accumulator->positives, accumulator->ranks[worker]};
}

void ow_count_equal_negatives(const OwCounting *counting, float score, uint32_t size)
{
    OW_SIMD(ow_count_tied_negatives)(counting, &score, &size, 1);
    if (counting->pools)
        ow_pool_add_tied(counting->pools, ow_score_key(score), size);
}

typedef struct {
    const OwAucAccumulator *accumulator;
    const uint32_t *negatives; /* see ow_negative_counts */
    unsigned workers;
    OwRoc within, pooled;
    double *precision;
} Summary;

static uint32_t negatives_of(const Summary *summary, unsigned fold, uint32_t row)
{
    const OwAucAccumulator *accumulator = summary->accumulator;
    return summary->negatives[(size_t)accumulator->sample_of[row] * accumulator->split->folds + fold];
}

static double sample_auc(Summary *summary, unsigned fold, uint32_t row)
{
    const OwAucAccumulator *accumulator = summary->accumulator;
    const uint32_t *cell = &accumulator->cell_start[cell_of(accumulator, fold, row)];
    double per_negative = 1.0 / negatives_of(summary, fold, row);
    double weight = 1.0 / (cell[1] - cell[0]);
    double lost = 0;
    for (uint32_t place = cell[0]; place < cell[1]; place++) {
        OwRankCount rank = {0};
        for (unsigned worker = 0; worker < summary->workers; worker++) {
            rank.above += accumulator->ranks[worker] ? accumulator->ranks[worker][place].above : 0;
            rank.not_below += accumulator->ranks[worker] ? accumulator->ranks[worker][place].not_below : 0;
        }
        lost += (double)rank.above + rank.not_below;
        ow_roc_add(&summary->within, rank.above * per_negative, MIN(rank.not_below * per_negative, 1),
                   weight);
    }
    return 1 - lost * per_negative * weight / 2;
}

static void finish_pool(size_t pool, G_GNUC_UNUSED unsigned finisher, void *context)
{
    const OwAucAccumulator *accumulator = context;
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++)
        if (accumulator->pooled[worker] && accumulator->pooled[worker][pool].intervals)
            ow_pool_finish(&accumulator->pooled[worker][pool]);
}

static void pool_metrics(Summary *summary, size_t pool, double negatives, OwMetrics *metrics)
{
    const OwIntervals *intervals = &summary->accumulator->intervals[pool];
    double positives = (double)metrics->cases;
    double found = 0;
    unsigned next_point = 0;
    for (size_t i = intervals->count; i-- > 0;) {
        double above = intervals->above[2 * i + 1];
        double wrong = intervals->above[2 * i];
        found += intervals->positives[i];
        double weight = intervals->positives[i] / positives;
        double precision = found / (found + wrong);
        metrics->auc_pooled += weight * (1 - (above + wrong) / (2 * negatives));
        metrics->ap += weight * precision;
        ow_roc_add(&summary->pooled, above / negatives, wrong / negatives, weight);
        ow_precision_add(summary->precision, &next_point, found / positives, precision);
    }
}

static OwMetrics group_metrics(Summary *summary, unsigned fold, uint32_t first_row)
{
    const OwAucAccumulator *accumulator = summary->accumulator;
    OwMetrics metrics = {0};
    double negatives = 0;
    size_t measured = 0;
    for (uint32_t row = first_row, end = end_of_group(accumulator, row); row < end; row++) {
        const uint32_t *cell = &accumulator->cell_start[cell_of(accumulator, fold, row)];
        metrics.cases += cell[1] - cell[0];
        negatives += negatives_of(summary, fold, row);
        if (cell[1] > cell[0] && negatives_of(summary, fold, row) > 0) {
            metrics.auc += sample_auc(summary, fold, row);
            measured++;
        }
    }
    if (measured == 0)
        return (OwMetrics){0};
    metrics.auc /= (double)measured;
    pool_metrics(summary, pool_of(accumulator, fold, first_row), negatives, &metrics);
    return metrics;
}

void ow_accumulator_finish(OwAucAccumulator *accumulator, OwMetrics *metrics, OwCurves *curves)
{
    *curves = (OwCurves){0};
    ow_parallel_for((size_t)accumulator->folds * accumulator->groups, finish_pool, accumulator, NULL, NULL,
                    NULL);
    g_autofree uint32_t *negatives = ow_negative_counts(accumulator->candidates, NULL);
    Summary summary = {accumulator, negatives, ow_threads(), .precision = curves->precision};
    size_t measured = 0;
    for (unsigned fold = 0; fold < accumulator->folds; fold++) {
        for (uint32_t row = 0; row < accumulator->rows; row = end_of_group(accumulator, row)) {
            OwMetrics *own = &metrics[(size_t)fold * accumulator->groups + accumulator->group_of[row]];
            *own = group_metrics(&summary, fold, row);
            measured += own->cases > 0;
        }
    }
    ow_roc_finish(&summary.within, curves->roc);
    ow_roc_finish(&summary.pooled, curves->roc_pooled);
    for (unsigned point = 0; measured > 0 && point < OW_CURVE_POINTS; point++)
        curves->precision[point] /= (double)measured;
}
