#include "models/ensemble/features.h"

#include "base/text.h"

void ow_features_clear(OwFeatures *features)
{
    for (unsigned i = 0; i < OW_MOST_FEATURES; i++)
        g_clear_pointer(&features->storage[i], g_aligned_free);
}

float *ow_features_add(OwFeatures *features, OwEvidence kind)
{
    g_assert(features->count < OW_MOST_FEATURES);
    OwLanes **storage = &features->storage[features->count];
    if (!*storage)
        *storage = ow_lanes_new(ow_blocks_for(features->genes));
    features->kind[features->count] = kind;
    features->column[features->count++] = (float *)*storage;
    return (float *)*storage;
}

void ow_features_log(const OwFeatures *features, float *column)
{
    OW_SIMD(ow_take_logs)((OwLanes *)column, ow_blocks_for(features->genes));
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

float *ow_features_add_length(OwFeatures *features, const OwDataset *data)
{
    const char *const *lengths = ow_dataset_attribute(data, OW_GENE, "length");
    if (!lengths)
        return NULL;
    float *column = ow_features_add(features, OW_BY_LENGTH);
    for (uint32_t gene = 0; gene < features->genes; gene++) {
        double length = 0;
        if (lengths[gene] && ow_parse_number(lengths[gene], &length) && length > 0)
            column[gene] = (float)log1p(length);
    }
    ow_features_fill_gaps(features, column);
    return column;
}
