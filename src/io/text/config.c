#include "io/text/config.h"

#include <string.h>

#include "base/text.h"
#include "io/text/small_text.h"

/* libyaml's time grows with the square of the nesting, so the size is what bounds it. */
enum { LONGEST_CONFIG = 64 << 10 };

static bool parse(OwConfig *config, const unsigned char *text, size_t length, GError **error)
{
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, text, length);
    bool parsed = yaml_parser_load(&parser, &config->document) ||
                  ow_fail(error, "%s:%zu: %s", config->path, parser.problem_mark.line + 1,
                          parser.problem ? parser.problem : "not YAML");
    yaml_parser_delete(&parser);
    return parsed;
}

bool ow_config_read(OwConfig *config, const char *path, GError **error)
{
    *config = (OwConfig){.path = path};
    g_autofree char *text = ow_read_small_text(path, LONGEST_CONFIG, "config", error);
    if (!text || !parse(config, (const unsigned char *)text, strlen(text), error))
        return false;
    const yaml_node_t *root = yaml_document_get_root_node(&config->document);
    return (root && root->type == YAML_MAPPING_NODE) ||
           ow_fail(error, "%s:1: expected keys such as multiplex and seed", path);
}

void ow_config_clear(OwConfig *config)
{
    yaml_document_delete(&config->document);
}

bool ow_config_fail(const OwConfig *config, const yaml_node_t *node, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return ow_fail(error, "%s:%zu: %s", config->path, node ? node->start_mark.line + 1 : 1, cause);
}

static bool is_a(const yaml_node_t *node, yaml_node_type_t type)
{
    return node && node->type == type;
}

size_t ow_config_length(const yaml_node_t *node)
{
    if (is_a(node, YAML_MAPPING_NODE))
        return (size_t)(node->data.mapping.pairs.top - node->data.mapping.pairs.start);
    if (is_a(node, YAML_SEQUENCE_NODE))
        return (size_t)(node->data.sequence.items.top - node->data.sequence.items.start);
    return is_a(node, YAML_SCALAR_NODE) && node->data.scalar.length > 0;
}

const char *ow_config_text(const yaml_node_t *node)
{
    return is_a(node, YAML_SCALAR_NODE) && node->data.scalar.value[0] ? (const char *)node->data.scalar.value
                                                                      : NULL;
}

const yaml_node_t *ow_config_item(OwConfig *config, const yaml_node_t *list, size_t index)
{
    if (index >= ow_config_length(list))
        return NULL;
    if (is_a(list, YAML_MAPPING_NODE))
        return yaml_document_get_node(&config->document, list->data.mapping.pairs.start[index].value);
    return is_a(list, YAML_SCALAR_NODE)
               ? list
               : yaml_document_get_node(&config->document, list->data.sequence.items.start[index]);
}

const char *ow_config_key(OwConfig *config, const yaml_node_t *mapping, size_t index)
{
    if (!is_a(mapping, YAML_MAPPING_NODE) || index >= ow_config_length(mapping))
        return NULL;
    return ow_config_text(
        yaml_document_get_node(&config->document, mapping->data.mapping.pairs.start[index].key));
}

const yaml_node_t *ow_config_get(OwConfig *config, const yaml_node_t *mapping, const char *key)
{
    for (size_t i = 0; ow_config_key(config, mapping, i); i++)
        if (g_ascii_strcasecmp(ow_config_key(config, mapping, i), key) == 0)
            return ow_config_item(config, mapping, i);
    return NULL;
}

bool ow_config_check_keys(OwConfig *config, const yaml_node_t *mapping, const char *const *keys,
                          GError **error)
{
    g_autofree char *listed = g_strjoinv(", ", (GStrv)keys);
    for (size_t i = 0; i < MAX(ow_config_length(mapping), 1); i++) {
        if (!ow_config_key(config, mapping, i))
            return ow_config_fail(config, mapping, error, "expected keys such as %s", listed);
        g_autofree char *key = g_ascii_strdown(ow_config_key(config, mapping, i), -1);
        const yaml_node_t *value = ow_config_item(config, mapping, i);
        if (!g_strv_contains(keys, key))
            return ow_config_fail(config, value, error, "unknown key \"%s\"; here the keys are %s", key,
                                  listed);
        if (ow_config_get(config, mapping, key) != value)
            return ow_config_fail(config, value, error, "%s is given twice", key);
    }
    return true;
}

static bool parse_share(const char *text, double *share)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "", "/", 2);
    double divisor = 1;
    if (!parts[0] || !ow_parse_number(g_strstrip(parts[0]), share) ||
        (parts[1] && !ow_parse_number(g_strstrip(parts[1]), &divisor)))
        return false;
    *share /= divisor;
    return *share >= 0 && *share <= 1;
}

bool ow_config_shares(OwConfig *config, const yaml_node_t *node, const char *name, double *shares,
                      size_t count, GError **error)
{
    bool valid = !node || ow_config_length(node) == count;
    for (size_t i = 0; valid && node && i < count; i++)
        valid = parse_share(ow_config_text(ow_config_item(config, node, i)), &shares[i]);
    return valid || ow_config_fail(config, node, error, "%s needs %zu number%s from 0 to 1", name, count,
                                   ow_plural(count));
}
