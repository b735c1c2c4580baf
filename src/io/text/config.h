/* Values from a YAML file, with errors that name the line. All scalars are text, so 00 keeps both digits. */
#pragma once

#include <yaml.h>

#include "base/error.h"

typedef struct {
    const char *path;
    yaml_document_t document;
} OwConfig;

/* Its root is a mapping. */
bool ow_config_read(OwConfig *config, const char *path, GError **error);
void ow_config_clear(OwConfig *config);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwConfig, ow_config_clear)

bool ow_config_fail(const OwConfig *config, const yaml_node_t *node, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Each takes NULL or a node of another kind, and then gives 0 or NULL. A scalar is a list of one. */
size_t ow_config_length(const yaml_node_t *node);
const char *ow_config_text(const yaml_node_t *node);
const yaml_node_t *ow_config_item(OwConfig *config, const yaml_node_t *list, size_t index);
const char *ow_config_key(OwConfig *config, const yaml_node_t *mapping, size_t index);
const yaml_node_t *ow_config_get(OwConfig *config, const yaml_node_t *mapping, const char *key);

/* Fails unless it is a mapping with only the keys listed (NULL-terminated), each at most once. */
bool ow_config_check_keys(OwConfig *config, const yaml_node_t *mapping, const char *const *keys,
                          GError **error);
/* `count` numbers from 0 to 1, each like 0.5 or 1/3. If `node` is NULL, `shares` stay as they are. */
bool ow_config_shares(OwConfig *config, const yaml_node_t *node, const char *name, double *shares,
                      size_t count, GError **error);
