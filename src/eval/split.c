#include "eval/split.h"

#include <math.h>

#include "base/order.h"
#include "base/random.h"
#include "base/text.h"

static void clear_split(void *data)
{
    OwSplit *split = data;
    ow_unref(split->links);
    g_free(split->fold_of);
}

/* For each link, the first link of the same patient and gene: itself, unless a sibling sample has it. */
static uint32_t *find_leaders(const OwSparse *links, const uint32_t *patients)
{
    uint32_t *leaders = ow_sequence(ow_sparse_entries(links));
    if (!patients)
        return leaders;
    g_autofree uint32_t *patient_of = g_memdup2(patients, links->rows * sizeof *patients);
    g_autofree uint32_t *samples = ow_sequence(links->rows);
    ow_sort_keys(patient_of, samples, links->rows);
    g_autofree uint32_t *seen_for = g_new0(uint32_t, links->columns + 1);
    g_autofree uint32_t *leader_of = g_new(uint32_t, links->columns + 1);
    for (uint32_t i = 0; i < links->rows; i++) {
        for (uint32_t entry = links->start[samples[i]]; entry < links->start[samples[i] + 1]; entry++) {
            uint32_t gene = links->column[entry];
            if (seen_for[gene] != patient_of[i] + 1)
                leader_of[gene] = entry;
            seen_for[gene] = patient_of[i] + 1;
            leaders[entry] = leader_of[gene];
        }
    }
    return leaders;
}

/* Gives each link its leader's fold, and takes over `fold_of`. */
static OwSplit *finish(const OwSparse *links, const uint32_t *leaders, unsigned folds, uint8_t *fold_of,
                       GError **error)
{
    g_autoptr(OwSplit) split = ow_refcounted_new(sizeof(OwSplit), clear_split);
    *split = (OwSplit){ow_ref(links), folds, fold_of, ow_cache_key("split")};
    uint32_t entries = ow_sparse_entries(links);
    size_t sizes[OW_NEVER_HELD + 1] = {0};
    for (uint32_t entry = 0; entry < entries; entry++)
        sizes[fold_of[entry] = fold_of[leaders[entry]]]++;
    OW_KEY_ADD_ARRAY(&split->key, fold_of, entries);
    for (unsigned fold = 0; fold < folds; fold++) {
        if (sizes[fold] == 0)
            return ow_fail_null(error,
                                "too few links: with the cohort's %u, fold %u of %u would hold none out",
                                entries, fold + 1, folds);
        if (sizes[fold] == entries)
            return ow_fail_null(error, "a fold would hold out all %u link%s, leaving nothing to start from",
                                entries, ow_plural(entries));
    }
    return g_steal_pointer(&split);
}

/* With `share` 0 the links are dealt out to the folds in turn; else that share of them is the one fold. */
static OwSplit *draw(const OwSparse *links, const uint32_t *patients, unsigned folds, double share,
                     uint64_t seed, GError **error)
{
    uint32_t entries = ow_sparse_entries(links);
    g_autofree uint32_t *leaders = find_leaders(links, patients);
    g_autofree uint32_t *order = g_new(uint32_t, entries + 1);
    uint32_t count = 0;
    for (uint32_t entry = 0; entry < entries; entry++)
        if (leaders[entry] == entry)
            order[count++] = entry;
    OwRandom random = ow_random_stream(seed, 0);
    ow_random_shuffle(&random, order, count);
    uint32_t held = share > 0 ? (uint32_t)lround(share * count) : count;
    uint8_t *fold_of = g_new0(uint8_t, entries + 1);
    for (uint32_t i = 0; i < count; i++)
        fold_of[order[i]] = i < held ? (uint8_t)(i % folds) : OW_NEVER_HELD;
    return finish(links, leaders, folds, fold_of, error);
}

OwSplit *ow_split_folds(const OwSparse *links, const uint32_t *patients, unsigned folds, uint64_t seed,
                        GError **error)
{
    return draw(links, patients, folds, 0, seed, error);
}

OwSplit *ow_split_once(const OwSparse *links, const uint32_t *patients, double share, uint64_t seed,
                       GError **error)
{
    return draw(links, patients, 1, MAX(share, DBL_MIN), seed, error);
}

OwSplit *ow_split_given(const OwSparse *links, const uint32_t *patients, unsigned folds, const uint8_t *given,
                        GError **error)
{
    uint32_t entries = ow_sparse_entries(links);
    g_autofree uint32_t *leaders = find_leaders(links, patients);
    uint8_t *fold_of = g_memdup2(given, entries);
    for (uint32_t entry = 0; entry < entries; entry++)
        fold_of[leaders[entry]] = MIN(fold_of[leaders[entry]], given[entry]);
    return finish(links, leaders, folds, fold_of, error);
}

OwSparse *ow_split_training(const OwSplit *split, unsigned fold)
{
    uint32_t entries = ow_sparse_entries(split->links);
    g_autofree bool *keep = g_new(bool, entries + 1);
    for (uint32_t entry = 0; entry < entries; entry++)
        keep[entry] = split->fold_of[entry] != fold;
    return ow_sparse_filter(split->links, keep);
}
