#include "io/write/encoded_counts.h"

#include <jansson.h>
#include <zlib.h>

#include "io/text/rows.h"
#include "io/write/output.h"

enum { ROW_BYTES = 3 * 1024, MOST_BYTES = 1 << 30 };

void ow_encoded_counts_add(OwTable *table, const void *bytes, size_t size)
{
    uLongf packed_size = compressBound(size);
    g_autofree Bytef *packed = g_malloc(packed_size);
    if (compress2(packed, &packed_size, bytes, size, Z_BEST_SPEED) != Z_OK)
        g_error("out of memory");
    g_autofree char *size_text = g_strdup_printf("%zu", size);
    ow_table_add_text(table, "bytes");
    ow_table_add_text(table, size_text);
    for (size_t done = 0; done < packed_size; done += ROW_BYTES) {
        g_autofree char *text = g_base64_encode(packed + done, MIN(ROW_BYTES, packed_size - done));
        ow_table_add_text(table, "data");
        ow_table_add_text(table, text);
    }
}

typedef struct {
    guint64 size;
    GByteArray *packed;
} Encoded;

static void take_pair(Encoded *encoded, const char *key, const char *value)
{
    if (g_strcmp0(key, "bytes") == 0 && value)
        g_ascii_string_to_unsigned(value, 10, 1, MOST_BYTES, &encoded->size, NULL);
    if (g_strcmp0(key, "data") != 0 || !value || encoded->packed->len > MOST_BYTES)
        return;
    /* The decoder skips the apostrophe that keeps a leading "+" from being a formula. */
    gsize size = 0;
    g_autofree guchar *bytes = g_base64_decode(value, &size);
    g_byte_array_append(encoded->packed, bytes, (unsigned)size);
}

static bool take_row(const OwRow *row, void *context, G_GNUC_UNUSED GError **error)
{
    take_pair(context, ow_row_text(row, 0), ow_row_text(row, 1));
    return true;
}

static bool read_json(const char *path, Encoded *encoded, GError **error)
{
    json_error_t problem;
    json_t *rows = json_load_file(path, 0, &problem);
    if (!rows)
        return ow_fail(error, "%s: %s", path, problem.text);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        take_pair(encoded, json_string_value(json_object_get(row, "key")),
                  json_string_value(json_object_get(row, "value")));
    }
    json_decref(rows);
    return true;
}

GBytes *ow_encoded_counts_read(const char *path, const char *noun, OwJob *job, GError **error)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    Encoded encoded = {0, packed};
    if (ow_path_ends_in(path, ".json") ? !read_json(path, &encoded, error)
                                       : !ow_read_columns(path, (const char *[]){"key", "value", NULL},
                                                          take_row, &encoded, job, error)) {
        g_prefix_error(error, "cannot read a %s: ", noun);
        return NULL;
    }
    if (encoded.size == 0 && packed->len == 0)
        return ow_fail_null(error, "%s is no %s", path, noun);
    uLongf size = encoded.size;
    g_autofree Bytef *bytes = g_malloc(size + 1);
    if (uncompress(bytes, &size, packed->data, packed->len) != Z_OK || size != encoded.size)
        return ow_fail_null(error, "%s is cut short or damaged; make this %s again", path, noun);
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}
