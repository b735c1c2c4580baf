/* What the tests of the readers share: everything that a file was read as, in one line of text. */
#pragma once

#include <string.h>

#include "io/formats/load_files.h"
#include "tests/support/support.h"

/* Such as ":missense:R175H@175:17:7578406:C>T", with a "~" for the first ":" if it does not count. */
static inline void describe_variant(GString *text, const OwVariant *variant)
{
    g_string_append_printf(text, "%c%s", variant->counts ? ':' : '~', ow_class_name(variant->class));
    if (variant->change)
        g_string_append_printf(text, ":%s", variant->change);
    if (variant->residue)
        g_string_append_printf(text, "@%u", variant->residue);
    if (variant->position)
        g_string_append_printf(text, ":%u:%u", variant->chromosome, variant->position);
    if (variant->reference)
        g_string_append_printf(text, ":%c>%c", variant->reference, variant->alternative);
}

static inline void describe_relations(GString *text, const OwSource *source)
{
    for (unsigned i = 0; i < source->relations->len; i++) {
        const OwRelation *relation = source->relations->pdata[i];
        g_string_append_printf(text, "%s %s-%s%s:", relation->name, ow_names_layer(relation->from),
                               ow_names_layer(relation->to),
                               relation->flags & OW_COMBINED ? " combined" : "");
        for (size_t pair = 0; pair < relation->count; pair++) {
            g_string_append_printf(text, " %s>%s", ow_names_text(relation->from, relation->first[pair]),
                                   ow_names_text(relation->to, relation->second[pair]));
            if (relation->variants)
                describe_variant(text, &relation->variants[pair]);
            else if (relation->weight)
                g_string_append_printf(text, "*%g", relation->weight[pair]);
        }
        g_string_append(text, "; ");
    }
}

static inline void describe_facts(GString *text, const OwSource *source)
{
    static const char *const ranks[OW_ALIAS_NONE] = {[OW_ALIAS_APPROVED] = "approved",
                                                     [OW_ALIAS_ID] = "id",
                                                     [OW_ALIAS_PREVIOUS] = "previous",
                                                     [OW_ALIAS_SYNONYM] = "synonym"};
    for (unsigned i = 0; i < source->attributes->len; i++) {
        const OwAttribute *attribute = source->attributes->pdata[i];
        for (uint32_t node = 0; node < attribute->values->len; node++)
            if (ow_attribute_value(attribute, node))
                g_string_append_printf(text, "%s.%s=%s; ", ow_names_text(attribute->names, node),
                                       attribute->key, ow_attribute_value(attribute, node));
    }
    for (unsigned i = 0; i < source->aliases->len; i++) {
        OwAlias alias = g_array_index(source->aliases, OwAlias, i);
        g_string_append_printf(text, "%s %s>%s; ", ranks[alias.rank], alias.alias, alias.name);
    }
    for (unsigned i = 0; i < source->drops->len; i++) {
        OwDrop drop = g_array_index(source->drops, OwDrop, i);
        g_string_append_printf(text, "line %zu: %s; ", drop.line, drop.reason);
    }
}

/* `option` is "KEY=VALUE; KEY=VALUE" or NULL. A failure gives its message. */
static inline char *read_as(const char *path, const char *option)
{
    g_auto(GStrv) words = g_strsplit(option ? option : "", "; ", -1);
    g_autoptr(GHashTable) options = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **word = words; *word; word++) {
        char *equals = strchr(*word, '=');
        *equals = '\0';
        g_hash_table_insert(options, *word, equals + 1);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) groups =
        ow_load((const char *[]){path, NULL}, (OwLoadSettings){.options = options}, NULL, &error);
    if (!groups)
        return g_strconcat("refused: ", error->message, NULL);
    GString *text = g_string_new(NULL);
    const GPtrArray *sources = groups->pdata[0];
    for (unsigned i = 0; i < sources->len; i++) {
        describe_relations(text, sources->pdata[i]);
        describe_facts(text, sources->pdata[i]);
    }
    return g_string_free(g_string_truncate(text, text->len - MIN(text->len, 2)), false);
}

/* A refusal need only start with what is expected. */
static inline void check_read(const char *path, const char *option, const char *expected)
{
    g_autofree char *found = read_as(path, option);
    if (!g_str_has_prefix(expected, "refused: ") || !g_str_has_prefix(found, expected))
        assert_string_equal(found, expected);
}

typedef struct {
    const char *file, *option, *text, *expected;
} Sample;

static inline void check_samples(const Sample *samples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        write_file(samples[i].file, samples[i].text);
        check_read(samples[i].file, samples[i].option, samples[i].expected);
    }
}

#define CHECK_SAMPLES(...)                                                                                   \
    check_samples((Sample[]){__VA_ARGS__}, sizeof((Sample[]){__VA_ARGS__}) / sizeof(Sample))
