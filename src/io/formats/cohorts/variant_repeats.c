#include "io/formats/cohorts/variant_repeats.h"

static int compare_places(const OwRelation *relation, uint32_t a, uint32_t b)
{
    const uint32_t keys[][2] = {
        {relation->first[a], relation->first[b]},
        {relation->second[a], relation->second[b]},
        {relation->variants[a].position, relation->variants[b].position},
        {(uint32_t)relation->variants[a].alternative, (uint32_t)relation->variants[b].alternative}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static int by_place_then_severity(const void *first, const void *second, void *context)
{
    const OwRelation *relation = context;
    uint32_t a = *(const uint32_t *)first;
    uint32_t b = *(const uint32_t *)second;
    int order = compare_places(relation, a, b);
    if (order == 0)
        order = relation->variants[b].counts - relation->variants[a].counts;
    return order != 0 ? order : ow_variant_compare(&relation->variants[a], &relation->variants[b]);
}

size_t ow_keep_worst_effects(OwRelation *relation)
{
    if (!relation->variants)
        return 0;
    g_autofree uint32_t *order = g_new(uint32_t, relation->count);
    size_t placed = 0;
    for (uint32_t row = 0; row < relation->count; row++)
        if (relation->variants[row].position > 0)
            order[placed++] = row;
    g_qsort_with_data(order, (int)placed, sizeof *order, by_place_then_severity, relation);
    g_autofree bool *repeats = g_new0(bool, relation->count);
    for (size_t i = 1; i < placed; i++)
        repeats[order[i]] = compare_places(relation, order[i - 1], order[i]) == 0;
    size_t kept = 0;
    for (size_t row = 0; row < relation->count; row++) {
        if (repeats[row])
            continue;
        relation->first[kept] = relation->first[row];
        relation->second[kept] = relation->second[row];
        if (relation->weight)
            relation->weight[kept] = relation->weight[row];
        relation->variants[kept++] = relation->variants[row];
    }
    size_t removed = relation->count - kept;
    relation->count = kept;
    return removed;
}

/* No cell holds one. */
static const char BEFORE_ID = '\n';

OwCell ow_name_with_id(OwCell name, OwCell id, GString *scratch)
{
    g_string_append(g_string_append_c(g_string_assign(scratch, name.text), BEFORE_ID), id.text);
    return (OwCell){scratch->str, scratch->len};
}

void ow_drop_needless_ids(OwNames *names)
{
    uint32_t count = ow_names_count(names);
    g_autoptr(OwNames) plain = ow_names_new(NULL, NULL);
    g_autofree uint32_t *plain_of = g_new(uint32_t, count + 1);
    g_autofree uint32_t *uses = g_new0(uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = ow_names_text(names, i);
        plain_of[i] = ow_names_add(plain, name, strcspn(name, (char[]){BEFORE_ID, 0}));
        uses[plain_of[i]]++;
    }
    g_auto(GStrv) spellings = g_new0(char *, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = ow_names_text(plain, plain_of[i]);
        const char *id = strchr(ow_names_text(names, i), BEFORE_ID);
        spellings[i] = id && uses[plain_of[i]] > 1 ? g_strdup_printf("%s_%s", name, id + 1) : g_strdup(name);
    }
    ow_names_respell(names, (const char *const *)spellings);
}
