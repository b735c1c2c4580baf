#include "eval/auc/accumulator.h"

#include "base/order.h"

static void order_rows(OwAucAccumulator *tally, const uint32_t *group_of_sample)
{
    const OwSparse *links = tally->split->links;
    tally->sample_of = g_new(uint32_t, links->rows + 1);
    tally->group_of = g_new(uint32_t, links->rows + 1);
    g_autofree uint32_t *burdens = g_new(uint32_t, links->rows + 1);
    for (uint32_t sample = 0; sample < links->rows; sample++) {
        burdens[tally->rows] = ow_sparse_degree(links, sample);
        if (burdens[tally->rows] > 0 && (!group_of_sample || group_of_sample[sample] != OW_NONE))
            tally->sample_of[tally->rows++] = sample;
    }
    ow_sort_keys(burdens, tally->sample_of, tally->rows);
    for (uint32_t row = 0; row < tally->rows; row++)
        tally->group_of[row] = group_of_sample ? group_of_sample[tally->sample_of[row]] : 0;
    ow_sort_keys(tally->group_of, tally->sample_of, tally->rows);
}

static size_t cell_of(const OwAucAccumulator *tally, unsigned fold, uint32_t row)
{
    return (size_t)row * tally->folds + fold;
}

static uint32_t positive_count(const OwAucAccumulator *tally)
{
    return tally->cell_start[cell_of(tally, 0, tally->rows)];
}

static void place_positives(OwAucAccumulator *tally)
{
    const OwSparse *links = tally->split->links;
    const uint8_t *fold_of = tally->split->fold_of;
    size_t cells = cell_of(tally, 0, tally->rows);
    tally->cell_start = g_new0(uint32_t, cells + 2);
    uint32_t *next = tally->cell_start + 1;
    for (uint32_t row = 0; row < tally->rows; row++)
        for (uint32_t entry = links->start[tally->sample_of[row]];
             entry < links->start[tally->sample_of[row] + 1]; entry++)
            if (fold_of[entry] < tally->folds)
                next[cell_of(tally, fold_of[entry], row) + 1]++;
    for (size_t cell = 0; cell < cells; cell++)
        next[cell + 1] += next[cell];

    size_t bytes = ((size_t)ow_sparse_entries(links) + 1) * sizeof(uint32_t);
    tally->place_of = memset(g_malloc(bytes), UINT8_MAX, bytes);
    for (uint32_t row = 0; row < tally->rows; row++)
        for (uint32_t entry = links->start[tally->sample_of[row]];
             entry < links->start[tally->sample_of[row] + 1]; entry++)
            if (fold_of[entry] < tally->folds)
                tally->place_of[entry] = next[cell_of(tally, fold_of[entry], row)]++;
}

OwAucAccumulator *ow_accumulator_new(const OwSplit *split, unsigned folds, uint32_t candidates,
                                     const uint32_t *group_of_sample, uint32_t groups)
{
    OwAucAccumulator *tally = g_new0(OwAucAccumulator, 1);
    tally->split = split;
    tally->folds = folds;
    tally->candidates = candidates;
    tally->groups = group_of_sample ? groups : 1;
    order_rows(tally, group_of_sample);
    place_positives(tally);
    tally->positives = g_new0(float, positive_count(tally) + 1);
    tally->gaps = g_new0(OwIntervals, (size_t)folds * tally->groups + 1);
    return tally;
}

void ow_accumulator_free(OwAucAccumulator *tally)
{
    size_t pools = (size_t)tally->folds * tally->groups;
    for (unsigned worker = 0; worker < OW_MAX_THREADS; worker++) {
        for (size_t pool = 0; tally->pooled[worker] && pool < pools; pool++)
            ow_bins_clear(&tally->pooled[worker][pool]);
        g_free(tally->pooled[worker]);
        g_free(tally->standings[worker]);
    }
    for (size_t pool = 0; pool < pools; pool++)
        ow_intervals_clear(&tally->gaps[pool]);
    g_free(tally->gaps);
    g_free(tally->positives);
    g_free(tally->cell_start);
    g_free(tally->place_of);
    g_free(tally->group_of);
    g_free(tally->sample_of);
    g_free(tally);
}

static uint32_t end_of_group(const OwAucAccumulator *tally, uint32_t row)
{
    uint32_t end = row;
    while (end < tally->rows && tally->group_of[end] == tally->group_of[row])
        end++;
    return end;
}

static size_t pool_of(const OwAucAccumulator *tally, unsigned fold, uint32_t row)
{
    return (size_t)tally->group_of[row] * tally->folds + fold;
}

void ow_accumulator_seal(OwAucAccumulator *tally, unsigned fold)
{
    for (uint32_t first = 0; first < tally->rows; first = end_of_group(tally, first)) {
        g_autoptr(GArray) scores = g_array_new(false, false, sizeof(float));
        for (uint32_t row = first, end = end_of_group(tally, first); row < end; row++) {
            const uint32_t *cell = &tally->cell_start[cell_of(tally, fold, row)];
            g_array_append_vals(scores, tally->positives + cell[0], cell[1] - cell[0]);
        }
        ow_intervals_init(&tally->gaps[pool_of(tally, fold, first)], (float *)scores->data, scores->len);
    }
}

OwCounting ow_accumulator_counting(OwAucAccumulator *tally, unsigned first, unsigned folds, uint32_t row,
                                   unsigned worker)
{
    if (!tally->pooled[worker]) {
        tally->pooled[worker] = g_new0(OwBins, (size_t)tally->folds * tally->groups);
        tally->standings[worker] = g_new0(OwStanding, positive_count(tally) + 1);
    }
    size_t pool = pool_of(tally, first, row);
    OwBins *pooled = &tally->pooled[worker][pool];
    for (unsigned i = 0; i < folds; i++)
        if (!pooled[i].gaps)
            ow_bins_init(&pooled[i], &tally->gaps[pool + i]);
    return (OwCounting){folds, pooled, &tally->cell_start[cell_of(tally, first, row)], tally->positives,
                        tally->standings[worker]};
}

typedef struct {
    const OwAucAccumulator *tally;
    unsigned workers;
    OwRoc within, pooled;
    double *precision;
    uint32_t **above; /* per pool and bound: the negatives above it */
} Summary;

static uint32_t negatives_of(const OwAucAccumulator *tally, uint32_t row)
{
    return tally->candidates - ow_sparse_degree(tally->split->links, tally->sample_of[row]);
}

static double sample_auc(Summary *summary, unsigned fold, uint32_t row)
{
    const OwAucAccumulator *tally = summary->tally;
    const uint32_t *cell = &tally->cell_start[cell_of(tally, fold, row)];
    double per_negative = 1.0 / negatives_of(tally, row);
    double weight = 1.0 / (cell[1] - cell[0]);
    double lost = 0;
    for (uint32_t place = cell[0]; place < cell[1]; place++) {
        OwStanding standing = {0};
        for (unsigned worker = 0; worker < summary->workers; worker++) {
            standing.above += tally->standings[worker] ? tally->standings[worker][place].above : 0;
            standing.not_below += tally->standings[worker] ? tally->standings[worker][place].not_below : 0;
        }
        lost += (double)standing.above + standing.not_below;
        ow_roc_add(&summary->within, standing.above * per_negative, MIN(standing.not_below * per_negative, 1),
                   weight);
    }
    return 1 - lost * per_negative * weight / 2;
}

static void finish_pool(size_t pool, G_GNUC_UNUSED unsigned finisher, void *context)
{
    const Summary *summary = context;
    const OwAucAccumulator *tally = summary->tally;
    summary->above[pool] = g_new0(uint32_t, (size_t)tally->gaps[pool].leaves * OW_LANES);
    for (unsigned worker = 0; worker < summary->workers; worker++)
        if (tally->pooled[worker] && tally->pooled[worker][pool].gaps)
            ow_bins_finish(&tally->pooled[worker][pool], summary->above[pool]);
}

static void pool_figures(Summary *summary, size_t pool, double negatives, OwMetrics *figures)
{
    const OwIntervals *gaps = &summary->tally->gaps[pool];
    double positives = (double)figures->cases;
    double found = 0;
    const uint32_t *above_bound = summary->above[pool];
    unsigned next_point = 0;
    for (size_t i = gaps->count; i-- > 0;) {
        double above = above_bound[2 * i + 1];
        double wrong = above_bound[2 * i];
        found += gaps->positives[i];
        double weight = gaps->positives[i] / positives;
        double precision = found / (found + wrong);
        figures->auc_pooled += weight * (1 - (above + wrong) / (2 * negatives));
        figures->ap += weight * precision;
        ow_roc_add(&summary->pooled, above / negatives, wrong / negatives, weight);
        ow_precision_add(summary->precision, &next_point, found / positives, precision);
    }
}

static OwMetrics group_figures(Summary *summary, unsigned fold, uint32_t first_row)
{
    const OwAucAccumulator *tally = summary->tally;
    OwMetrics figures = {0};
    double negatives = 0;
    size_t measured = 0;
    for (uint32_t row = first_row, end = end_of_group(tally, row); row < end; row++) {
        const uint32_t *cell = &tally->cell_start[cell_of(tally, fold, row)];
        figures.cases += cell[1] - cell[0];
        negatives += negatives_of(tally, row);
        if (cell[1] > cell[0] && negatives_of(tally, row) > 0) {
            figures.auc += sample_auc(summary, fold, row);
            measured++;
        }
    }
    if (measured == 0)
        return (OwMetrics){0};
    figures.auc /= (double)measured;
    pool_figures(summary, pool_of(tally, fold, first_row), negatives, &figures);
    return figures;
}

void ow_accumulator_finish(OwAucAccumulator *tally, OwMetrics *figures, OwCurves *curves)
{
    *curves = (OwCurves){0};
    size_t pools = (size_t)tally->folds * tally->groups;
    g_autoptr(GPtrArray) above = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(above, (int)pools);
    Summary summary = {tally, ow_threads(), .precision = curves->precision,
                       .above = (uint32_t **)above->pdata};
    ow_parallel_for(pools, finish_pool, &summary, NULL, NULL, NULL);
    size_t measured = 0;
    for (unsigned fold = 0; fold < tally->folds; fold++) {
        for (uint32_t row = 0; row < tally->rows; row = end_of_group(tally, row)) {
            OwMetrics *own = &figures[(size_t)fold * tally->groups + tally->group_of[row]];
            *own = group_figures(&summary, fold, row);
            measured += own->cases > 0;
        }
    }
    ow_roc_finish(&summary.within, curves->roc);
    ow_roc_finish(&summary.pooled, curves->roc_pooled);
    for (unsigned point = 0; measured > 0 && point < OW_CURVE_POINTS; point++)
        curves->precision[point] /= (double)measured;
}
