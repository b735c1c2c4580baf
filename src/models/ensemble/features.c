#include "models/ensemble/features.h"

#include <string.h>

#include "base/text.h"

void ow_features_clear(OwFeatures *features)
{
    for (unsigned i = 0; i < OW_MOST_FEATURES; i++)
        g_clear_pointer(&features->storage[i], g_aligned_free);
}

void ow_features_restart(OwFeatures *features, uint32_t genes)
{
    if (genes > features->capacity) {
        ow_features_clear(features);
        features->capacity = genes;
    }
    features->genes = genes;
    features->count = 0;
}

static void append(OwFeatures *features, OwEvidence kind, const float *column)
{
    features->kind[features->count] = kind;
    features->column[features->count++] = column;
}

float *ow_features_add(OwFeatures *features, OwEvidence kind)
{
    g_assert(features->count < OW_MOST_FEATURES);
    OwLanes **storage = &features->storage[features->count];
    if (!*storage)
        *storage = ow_lanes_new(ow_blocks_for(MAX(features->genes, features->capacity)));
    append(features, kind, (float *)*storage);
    return (float *)*storage;
}

float *ow_features_add_constant(OwFeatures *features, OwEvidence kind, float value)
{
    float *column = ow_features_add(features, kind);
    for (size_t block = 0; block < ow_blocks_for(features->genes); block++)
        ow_lanes_fill((OwLanes *)column + block, value);
    return column;
}

void ow_features_borrow(OwFeatures *features, const OwFeatures *shared)
{
    g_assert(features->count + shared->count <= OW_MOST_FEATURES);
    for (unsigned i = 0; i < shared->count; i++)
        append(features, shared->kind[i], shared->column[i]);
}

void ow_features_log(const OwFeatures *features, float *column)
{
    OW_SIMD(ow_take_logs)((OwLanes *)column, ow_blocks_for(features->genes));
}

void ow_features_compress(const OwFeatures *features, float *column)
{
    OwLanes sums = {0};
    size_t blocks = ow_blocks_for(features->genes);
    memset(column + features->genes, 0, (blocks * OW_LANES - features->genes) * sizeof *column);
    for (size_t block = 0; block < blocks; block++)
        for (unsigned lane = 0; lane < OW_LANES; lane++)
            sums.lane[lane] += column[block * OW_LANES + lane];
    double sum = 0;
    for (unsigned lane = 0; lane < OW_LANES; lane++)
        sum += sums.lane[lane];
    float scale = sum > 1e-20 ? (float)(features->genes / sum) : 0;
    for (size_t gene = 0; gene < blocks * OW_LANES; gene++)
        column[gene] = 1 + scale * column[gene];
    ow_features_log(features, column);
}

void ow_features_fill_gaps(const OwFeatures *features, float *column)
{
    double sum = 0;
    uint32_t known = 0;
    for (uint32_t gene = 0; gene < features->genes; gene++) {
        sum += column[gene];
        known += column[gene] != 0;
    }
    for (uint32_t gene = 0; known > 0 && gene < features->genes; gene++)
        if (column[gene] == 0)
            column[gene] = (float)(sum / known);
}

void ow_features_add_degree(OwFeatures *features, const OwSparse *links)
{
    if (!links)
        return;
    float *column = ow_features_add(features, OW_BY_DEGREE);
    for (uint32_t gene = 0; gene < links->rows; gene++)
        column[gene] = 1 + (float)ow_sparse_degree(links, gene);
    ow_features_log(features, column);
}

float *ow_features_add_length(OwFeatures *features, const OwDataset *data)
{
    const char *const *lengths = ow_dataset_attribute(data, OW_GENE, "length");
    if (!lengths)
        return NULL;
    float *column = ow_features_add_constant(features, OW_BY_LENGTH, 0);
    for (uint32_t gene = 0; gene < features->genes; gene++) {
        double length = 0;
        if (lengths[gene] && ow_parse_number(lengths[gene], &length) && length > 0)
            column[gene] = (float)log1p(length);
    }
    ow_features_fill_gaps(features, column);
    return column;
}
