#include "analysis/significance/shards.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <zlib.h>

#include "base/statistics.h"
#include "base/text.h"
#include "io/text/rows.h"
#include "io/write/output.h"

#define LAYOUT "(sssuuuuut@au@au@ad@ay)"
#define LAYOUT_TYPE "(sssuuuuutauauaday)"
static const char FORMAT[] = "oncowalk shard 2";
enum { ROW_BYTES = 3 * 1024, MOST_BYTES = 1 << 30 };

OwShard *ow_shard_new(void)
{
    OwShard *shard = g_new0(OwShard, 1);
    shard->reached = g_array_new(false, true, sizeof(uint32_t));
    shard->listed = g_array_new(false, false, sizeof(uint32_t));
    shard->scores = g_array_new(false, false, sizeof(double));
    shard->labels = g_array_new(false, false, sizeof(char));
    return shard;
}

void ow_shard_free(OwShard *shard)
{
    g_free(shard->about);
    g_free(shard->digest);
    g_array_unref(shard->reached);
    g_array_unref(shard->listed);
    g_array_unref(shard->scores);
    g_array_unref(shard->labels);
    g_free(shard);
}

void ow_shard_add_label(OwShard *shard, const char *text)
{
    g_array_append_vals(shard->labels, text, (unsigned)strlen(text) + 1);
}

static GVariant *pack_array(GArray *array, const char *type)
{
    return g_variant_new_from_data(G_VARIANT_TYPE(type), array->data,
                                   (size_t)array->len * g_array_get_element_size(array), true, NULL, NULL);
}

static void unpack_array(GVariant *packed, GArray *array)
{
    gsize count = 0;
    const void *items = g_variant_get_fixed_array(packed, &count, g_array_get_element_size(array));
    g_array_append_vals(array, items, (unsigned)count);
    g_variant_unref(packed);
}

/* Compressed bytes come back exactly from TSV, CSV or JSON, and have a checksum. The rows before them are for
 * people to read. */
OwTable *ow_shard_pack(const OwShard *shard)
{
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new(
        LAYOUT, FORMAT, shard->about, shard->digest, shard->draws, shard->shard, shard->shards,
        shard->label_columns, shard->top, shard->total, pack_array(shard->reached, "au"),
        pack_array(shard->listed, "au"), pack_array(shard->scores, "ad"), pack_array(shard->labels, "ay")));
    uLongf size = compressBound(g_variant_get_size(packed));
    g_autofree Bytef *bytes = g_malloc(size);
    if (compress2(bytes, &size, g_variant_get_data(packed), g_variant_get_size(packed), Z_BEST_SPEED) != Z_OK)
        g_error("out of memory");

    g_autofree char *number = g_strdup_printf("%u of %u", shard->shard, shard->shards);
    g_autofree char *whole_size = g_strdup_printf("%zu", g_variant_get_size(packed));
    const char *cells[] = {"format", FORMAT, "test", shard->about, "shard", number, "bytes", whole_size};
    OwTable *table = OW_TABLE({"key", OW_TEXT}, {"value", OW_TEXT});
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        ow_table_add_text(table, cells[i]);
    for (size_t done = 0; done < size; done += ROW_BYTES) {
        g_autofree char *text = g_base64_encode(bytes + done, MIN(ROW_BYTES, size - done));
        ow_table_add_text(table, "data");
        ow_table_add_text(table, text);
    }
    return table;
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

static GBytes *read_bytes(const char *path, OwJob *job, GError **error)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    Encoded encoded = {0, packed};
    if (ow_path_ends_in(path, ".json") ? !read_json(path, &encoded, error)
                                       : !ow_read_columns(path, (const char *[]){"key", "value", NULL},
                                                          take_row, &encoded, job, error)) {
        g_prefix_error(error, "cannot read a shard: ");
        return NULL;
    }
    if (encoded.size == 0 && packed->len == 0)
        return ow_fail_null(error, "%s is no shard", path);
    uLongf size = encoded.size;
    g_autofree Bytef *bytes = g_malloc(size + 1);
    if (uncompress(bytes, &size, packed->data, packed->len) != Z_OK || size != encoded.size)
        return ow_fail_null(error, "%s is cut short or damaged; make this shard again", path);
    return g_bytes_new_take(g_steal_pointer(&bytes), size);
}

static bool is_sound(const OwShard *shard)
{
    if (shard->shard < 1 || shard->shard > shard->shards || shard->shards > OW_MAX_SHARDS ||
        shard->draws < shard->shards || shard->draws > OW_MAX_DRAWS ||
        shard->listed->len != shard->scores->len || shard->listed->len == 0)
        return false;
    size_t draws = ow_shard_start(shard, shard->shard + 1) - ow_shard_start(shard, shard->shard);
    size_t faults = 0;
    size_t labels = 0;
    for (unsigned i = 0; i < shard->reached->len; i++)
        faults += g_array_index(shard->reached, uint32_t, i) > draws;
    for (unsigned i = 0; i < shard->listed->len; i++)
        faults += g_array_index(shard->listed, uint32_t, i) >= shard->reached->len;
    for (unsigned i = 0; i < shard->labels->len; i++)
        labels += shard->labels->data[i] == '\0';
    return faults == 0 && labels == (size_t)shard->label_columns * (shard->listed->len + 1);
}

static OwShard *read_shard(const char *path, OwJob *job, GError **error)
{
    g_autoptr(GBytes) bytes = read_bytes(path, job, error);
    if (!bytes)
        return NULL;
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(LAYOUT_TYPE), bytes, false));
    g_autoptr(OwShard) shard = ow_shard_new();
    g_autofree char *format = NULL;
    GArray *arrays[] = {shard->reached, shard->listed, shard->scores, shard->labels};
    GVariant *parts[G_N_ELEMENTS(arrays)];
    g_variant_get(packed, LAYOUT, &format, &shard->about, &shard->digest, &shard->draws, &shard->shard,
                  &shard->shards, &shard->label_columns, &shard->top, &shard->total, &parts[0], &parts[1],
                  &parts[2], &parts[3]);
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        unpack_array(parts[i], arrays[i]);
    if (!g_str_equal(format, FORMAT) || !is_sound(shard))
        return ow_fail_null(error, "%s is no shard that this version of permute wrote", path);
    return g_steal_pointer(&shard);
}

static bool check_match(const OwShard *first, const OwShard *other, GError **error)
{
    if (!g_str_equal(first->about, other->about) || first->draws != other->draws)
        return ow_fail(error, "one is \"%s\", the other \"%s\"", first->about, other->about);
    if (first->shards != other->shards)
        return ow_fail(error, "one is of %u shards, the other of %u", first->shards, other->shards);
    return (g_str_equal(first->digest, other->digest) && first->reached->len == other->reached->len) ||
           ow_fail(error, "they ran on different data, networks or seeds");
}

static void add_counts(OwShard *whole, const OwShard *shard)
{
    for (unsigned i = 0; i < whole->reached->len; i++)
        g_array_index(whole->reached, uint32_t, i) += g_array_index(shard->reached, uint32_t, i);
    whole->total += shard->total;
}

static bool check_complete(const char *const *path_of, uint32_t shards, GError **error)
{
    enum { MOST_NAMED = 10 };
    g_autoptr(GString) numbers = g_string_new(NULL);
    size_t missing = 0;
    for (uint32_t number = 1; number <= shards; number++)
        if (!path_of[number] && missing++ < MOST_NAMED)
            g_string_append_printf(numbers, "%s%u", numbers->len ? ", " : "", number);
    return missing == 0 ||
           ow_fail(error, "missing shard%s %s%s of %u; give merge the files of all of them",
                   ow_plural(missing), numbers->str, missing > MOST_NAMED ? ", ..." : "", shards);
}

OwShard *ow_shards_merge(const char *const *paths, OwJob *job, GError **error)
{
    OwJob quiet = {.parent = job};
    g_autoptr(OwShard) whole = read_shard(paths[0], &quiet, error);
    if (!whole)
        return NULL;
    g_autofree const char **path_of = g_new0(const char *, whole->shards + 1);
    path_of[whole->shard] = paths[0];
    for (size_t i = 1; paths[i]; i++) {
        ow_job_progress(job, "merging", (double)i / whole->shards);
        g_autoptr(OwShard) shard = ow_job_check(job, error) ? read_shard(paths[i], &quiet, error) : NULL;
        if (!shard)
            return NULL;
        if (!check_match(whole, shard, error)) {
            g_prefix_error(error, "%s and %s are shards of different runs: ", paths[0], paths[i]);
            return NULL;
        }
        if (path_of[shard->shard])
            return ow_fail_null(error, "shard %u of %u is repeated: %s and %s", shard->shard, shard->shards,
                                path_of[shard->shard], paths[i]);
        path_of[shard->shard] = paths[i];
        add_counts(whole, shard);
    }
    return check_complete(path_of, whole->shards, error) ? g_steal_pointer(&whole) : NULL;
}

/* A histogram of the counts spares sorting millions of p. */
double *ow_shard_q_by_count(const OwShard *whole, double level, size_t *discoveries)
{
    g_autofree size_t *histogram = g_new0(size_t, whole->draws + 1);
    for (unsigned i = 0; i < whole->reached->len; i++)
        histogram[g_array_index(whole->reached, uint32_t, i)]++;
    double *q = g_new(double, whole->draws + 1);
    double least = 1;
    size_t rank = whole->reached->len;
    for (size_t count = whole->draws + 1; count-- > 0; rank -= histogram[count]) {
        if (histogram[count] > 0)
            least = fmin(least, ow_permutation_p(count, whole->draws) * whole->reached->len / (double)rank);
        q[count] = least;
        *discoveries += least < level ? histogram[count] : 0;
    }
    return q;
}
