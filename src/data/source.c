#include "data/source.h"

#include <string.h>

enum { FIRST_CAPACITY = 64, CHUNK_BYTES = 4096, MOST_REASONS = 16 };

static void free_relation(void *data)
{
    OwRelation *relation = data;
    g_free(relation->name);
    if (relation->capacity > 0) {
        g_free(relation->first);
        g_free(relation->second);
        g_free(relation->weight);
    }
    g_free(relation->variants);
    ow_entries_clear(&relation->unassayed);
    g_free(relation);
}

static void free_attribute(void *data)
{
    OwAttribute *attribute = data;
    g_ptr_array_unref(attribute->values);
    g_free(attribute);
}

static void clear_source(void *data)
{
    OwSource *source = data;
    if (source->free_settings)
        source->free_settings(source->settings);
    g_free(source->name);
    g_free(source->path);
    g_free(source->format);
    g_free(source->inferred_option);
    g_clear_pointer(&source->skipped, g_ptr_array_unref);
    g_clear_pointer(&source->other_files, g_ptr_array_unref);
    g_strfreev(source->command);
    g_ptr_array_unref(source->relations);
    g_ptr_array_unref(source->report);
    g_ptr_array_unref(source->names);
    g_ptr_array_unref(source->attributes);
    g_array_unref(source->aliases);
    g_array_unref(source->drops);
    g_clear_pointer(&source->enrolled, g_array_unref);
    g_string_chunk_free(source->texts);
}

OwSource *ow_source_new(const char *name, const char *path)
{
    OwSource *source = ow_refcounted_new(sizeof(OwSource), clear_source);
    *source = (OwSource){
        .name = g_strdup(name),
        .path = g_strdup(path),
        .loaded_at = g_get_real_time(),
        .relations = g_ptr_array_new_with_free_func(free_relation),
        .report = g_ptr_array_new_with_free_func(g_free),
        .names = g_ptr_array_new_with_free_func((GDestroyNotify)ow_names_free),
        .attributes = g_ptr_array_new_with_free_func(free_attribute),
        .aliases = g_array_new(false, false, sizeof(OwAlias)),
        .drops = g_array_new(false, false, sizeof(OwDrop)),
        .texts = g_string_chunk_new(CHUNK_BYTES),
    };
    return source;
}

const OwNames *ow_source_find_names(const OwSource *source, const char *layer)
{
    for (unsigned i = 0; i < source->names->len; i++)
        if (g_ascii_strcasecmp(ow_names_layer(source->names->pdata[i]), layer) == 0)
            return source->names->pdata[i];
    return NULL;
}

OwNames *ow_source_names(OwSource *source, const char *layer)
{
    OwNames *names = (OwNames *)ow_source_find_names(source, layer);
    if (!names) {
        names = ow_names_new(layer, &source->line);
        g_ptr_array_add(source->names, names);
    }
    return names;
}

OwRelation *ow_source_add_relation(OwSource *source, const char *name, const char *from_layer,
                                   const char *to_layer, OwRelationFlags flags)
{
    OwRelation *relation = g_new(OwRelation, 1);
    *relation =
        (OwRelation){.name = g_strdup(name), .source = source, .flags = flags, .unassayed = ow_entries_new()};
    relation->from = ow_source_names(source, from_layer);
    relation->to = ow_source_names(source, to_layer);
    g_ptr_array_add(source->relations, relation);
    return relation;
}

bool ow_source_links(const OwSource *source, const OwNames *names)
{
    for (unsigned i = 0; i < source->relations->len; i++) {
        const OwRelation *relation = source->relations->pdata[i];
        if (relation->from == names || relation->to == names)
            return true;
    }
    return source->enrolled && names == ow_source_find_names(source, "sample");
}

static bool is_between(const OwRelation *relation, const char *layer, const char *other_layer)
{
    const OwNames *one = ow_source_find_names(relation->source, layer);
    const OwNames *other = ow_source_find_names(relation->source, other_layer);
    return (relation->from == one && relation->to == other) ||
           (relation->from == other && relation->to == one);
}

bool ow_source_has_links(const OwSource *source, const char *layer, const char *other_layer)
{
    for (unsigned i = 0; i < source->relations->len; i++)
        if (is_between(source->relations->pdata[i], layer, other_layer))
            return true;
    return false;
}

bool ow_relation_is_cohort(const OwRelation *relation)
{
    return is_between(relation, "sample", "gene");
}

OwKinds ow_relation_kinds(const OwRelation *relation)
{
    return relation->variants ? relation->variant_kinds : OW_KIND(relation->kind);
}

bool ow_source_is_as_given(const OwSource *source)
{
    for (unsigned i = 0; i < source->relations->len; i++)
        if (((const OwRelation *)source->relations->pdata[i])->flags & OW_AS_GIVEN)
            return true;
    return false;
}

static void grow(OwRelation *relation)
{
    relation->capacity = MAX(FIRST_CAPACITY, 2 * relation->capacity);
    relation->first = g_renew(uint32_t, relation->first, relation->capacity);
    relation->second = g_renew(uint32_t, relation->second, relation->capacity);
    if (relation->weight)
        relation->weight = g_renew(float, relation->weight, relation->capacity);
    if (relation->variants)
        relation->variants = g_renew(OwVariant, relation->variants, relation->capacity);
}

static void start_weights(OwRelation *relation)
{
    relation->weight = g_new(float, relation->capacity);
    for (size_t i = 0; i < relation->count; i++)
        relation->weight[i] = 1;
}

void ow_relation_add(OwRelation *relation, uint32_t first, uint32_t second, float weight)
{
    if (first == second && relation->from == relation->to) {
        ow_source_drop(relation->source, relation->source->line, "self-pair",
                       ow_names_text(relation->from, first));
        return;
    }
    if (relation->count == relation->capacity)
        grow(relation);
    if (!relation->weight && weight != 1)
        start_weights(relation);
    if (relation->weight)
        relation->weight[relation->count] = weight;
    if (relation->variants)
        relation->variants[relation->count] = *ow_bare_variant(relation->kind);
    relation->first[relation->count] = first;
    relation->second[relation->count++] = second;
}

static void start_variants(OwRelation *relation)
{
    relation->variants = g_new(OwVariant, relation->capacity);
    for (size_t i = 0; i < relation->count; i++)
        relation->variants[i] = *ow_bare_variant(relation->kind);
    if (relation->count > 1)
        relation->variant_kinds = OW_KIND(relation->kind);
}

void ow_relation_add_variant(OwRelation *relation, uint32_t sample, uint32_t gene, const OwVariant *variant)
{
    /* A weight of 0 keeps it out of the source's edge set. */
    ow_relation_add(relation, sample, gene, variant->counts);
    if (!relation->variants)
        start_variants(relation);
    OwVariant *kept = &relation->variants[relation->count - 1];
    *kept = *variant;
    if (variant->change)
        kept->change = g_string_chunk_insert(relation->source->texts, variant->change);
    relation->variant_kinds |= OW_KIND(ow_class_kind(variant->class));
}

void ow_source_enrol(OwSource *source, uint32_t sample, OwKinds kinds)
{
    if (!source->enrolled)
        source->enrolled = g_array_new(false, true, sizeof(uint8_t));
    if (sample >= source->enrolled->len)
        g_array_set_size(source->enrolled, sample + 1);
    g_array_index(source->enrolled, uint8_t, sample) |= kinds;
}

static OwAttribute *find_attribute(const OwSource *source, const OwNames *names, const char *key)
{
    for (unsigned i = 0; i < source->attributes->len; i++) {
        OwAttribute *attribute = source->attributes->pdata[i];
        if (attribute->names == names && ow_same_name(attribute->key, key))
            return attribute;
    }
    return NULL;
}

const OwAttribute *ow_source_find_attribute(const OwSource *source, const char *layer, const char *key)
{
    return find_attribute(source, ow_source_find_names(source, layer), key);
}

OwAttribute *ow_source_attribute(OwSource *source, const OwNames *names, const char *key)
{
    OwAttribute *attribute = find_attribute(source, names, key);
    if (attribute)
        return attribute;
    attribute = g_new(OwAttribute, 1);
    *attribute = (OwAttribute){names, g_string_chunk_insert(source->texts, key), g_ptr_array_new(), 0};
    g_ptr_array_add(source->attributes, attribute);
    return attribute;
}

void ow_attribute_replace(OwSource *source, const OwAttribute *attribute, uint32_t index, const char *value)
{
    while (index >= attribute->values->len)
        g_ptr_array_add(attribute->values, NULL);
    attribute->values->pdata[index] = g_string_chunk_insert(source->texts, value);
}

void ow_source_set_attribute(OwSource *source, OwNames *names, uint32_t index, const char *key,
                             const char *value)
{
    if (!value || !*value)
        return;
    OwAttribute *attribute = ow_source_attribute(source, names, key);
    const char *held = ow_attribute_value(attribute, index);
    int order = held ? strcmp(value, held) : -1;
    if (held && order != 0 && g_ascii_strcasecmp(value, held) != 0)
        attribute->conflicts++;
    if (order < 0)
        ow_attribute_replace(source, attribute, index, value);
}

void ow_source_add_alias(OwSource *source, const char *layer, const char *alias, const char *name,
                         OwAliasRank rank)
{
    if (!*alias || !*name)
        return;
    OwAlias entry = {ow_names_layer(ow_source_names(source, layer)),
                     g_string_chunk_insert(source->texts, alias), g_string_chunk_insert(source->texts, name),
                     rank};
    g_array_append_val(source->aliases, entry);
}

void ow_source_drop(OwSource *source, size_t line, const char *reason, const char *detail)
{
    const GArray *drops = source->drops;
    const char *last = drops->len > 0 ? g_array_index(drops, OwDrop, drops->len - 1).reason : NULL;
    OwDrop drop = {
        .line = line,
        .reason = g_strcmp0(last, reason) == 0 ? last : g_string_chunk_insert_const(source->texts, reason),
        .detail = detail ? g_string_chunk_insert(source->texts, detail) : NULL};
    g_array_append_val(source->drops, drop);
}

void ow_source_report(OwSource *source, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(source->report, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void append_drops(GString *line, const GArray *drops)
{
    const char *reasons[MOST_REASONS];
    size_t counts[MOST_REASONS] = {0};
    unsigned kinds = 0;
    for (unsigned i = 0; i < drops->len; i++) {
        const char *reason = g_array_index(drops, OwDrop, i).reason;
        unsigned kind = 0;
        while (kind < kinds && reasons[kind] != reason)
            kind++;
        if (kind == kinds && kinds < MOST_REASONS)
            reasons[kinds++] = reason;
        if (kind < kinds)
            counts[kind]++;
    }
    for (unsigned kind = 0; kind < kinds; kind++)
        g_string_append_printf(line, "%s %zu (%s)", kind ? "," : "; dropped", counts[kind], reasons[kind]);
}

char *ow_source_summary(const OwSource *source)
{
    GString *line = g_string_new(source->report->len ? (char *)source->report->pdata[0] : source->format);
    append_drops(line, source->drops);
    for (unsigned i = 1; i < source->report->len; i++)
        g_string_append_printf(line, "; %s", (const char *)source->report->pdata[i]);
    return g_string_free(line, false);
}

void ow_source_rename(OwSource *source, const char *name)
{
    for (unsigned i = 0; i < source->relations->len; i++) {
        OwRelation *relation = source->relations->pdata[i];
        if (g_str_equal(relation->name, source->name)) {
            g_free(relation->name);
            relation->name = g_strdup(name);
        }
    }
    g_free(source->name);
    source->name = g_strdup(name);
}

bool ow_source_check_size(const OwSource *source, GError **error)
{
    for (unsigned i = 0; i < source->names->len; i++)
        if (ow_names_count(source->names->pdata[i]) > OW_MAX_NAMES)
            return ow_fail(error, "%s: more than %d %s names, which is the limit; are the columns right?",
                           source->name, OW_MAX_NAMES, ow_names_layer(source->names->pdata[i]));
    size_t pairs = 0;
    for (unsigned i = 0; i < source->relations->len; i++)
        pairs += ((const OwRelation *)source->relations->pdata[i])->count;
    if (pairs > OW_MAX_PAIRS)
        return ow_fail(error, "%s: more than %d edges, which is the limit; keep the stronger ones with min=",
                       source->name, OW_MAX_PAIRS);
    return true;
}
