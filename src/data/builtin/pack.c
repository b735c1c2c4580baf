#include "data/builtin/pack.h"

#include <isa-l/crc.h>
#include <string.h>

/* Of eight bytes, so that what follows is aligned. It leaves out the release, or else each new one would tell
 * saved scripts that the data have changed. */
static uint64_t checksum_of(const void *bytes, size_t size)
{
    return crc32_gzip_refl(g_str_hash(OW_PACK_TYPE), bytes, size);
}

bool ow_pack_write(const char *path, GVariant *contents, GError **error)
{
    size_t size = g_variant_get_size(contents);
    uint64_t checksum = checksum_of(g_variant_get_data(contents), size);
    g_autoptr(GString) file = g_string_new_len((const char *)&checksum, sizeof checksum);
    g_string_append_len(file, g_variant_get_data(contents), (gssize)size);
    return g_file_set_contents(path, file->str, (gssize)file->len, error);
}

static GVariant *open_pack(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    uint64_t checksum = 0;
    if (!file || g_mapped_file_get_length(file) <= sizeof checksum)
        return NULL;
    memcpy(&checksum, g_mapped_file_get_contents(file), sizeof checksum);
    g_autoptr(GBytes) whole = g_mapped_file_get_bytes(file);
    size_t size = g_bytes_get_size(whole) - sizeof checksum;
    g_autoptr(GBytes) body = g_bytes_new_from_bytes(whole, sizeof checksum, size);
    if (checksum != checksum_of(g_bytes_get_data(body, NULL), size))
        return NULL;
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(OW_PACK_TYPE), body, true));
}

GVariant *ow_pack_of(OwPart part, GError **error)
{
    static GVariant *packs[OW_PART_COUNT];
    static gsize tried[OW_PART_COUNT];
    g_autofree char *path = ow_builtin_path(ow_part_info(part)->name);
    if (g_once_init_enter(&tried[part])) {
        packs[part] = open_pack(path);
        g_once_init_leave(&tried[part], 1);
    }
    return packs[part] ? packs[part]
                       : ow_fail_null(error, "%s is missing or damaged (%s); install oncowalk again",
                                      ow_part_info(part)->name, path);
}

static bool has_links(const GPtrArray *sources, const char *from, const char *to)
{
    for (unsigned s = 0; sources && s < sources->len; s++)
        if (ow_source_has_links(sources->pdata[s], from, to))
            return true;
    return false;
}

static bool has_attribute(const GPtrArray *sources, const char *layer, const char *key)
{
    for (unsigned s = 0; sources && s < sources->len; s++)
        if (ow_source_find_attribute(sources->pdata[s], layer, key))
            return true;
    return false;
}

static void unpack_names(OwSource *source, GVariant *entry)
{
    const char *layer = NULL;
    g_autoptr(GVariant) texts = NULL;
    g_variant_get(entry, "(&s@ay)", &layer, &texts);
    OwNames *names = ow_source_names(source, layer);
    const char *text = g_variant_get_data(texts);
    for (size_t at = 0, end = g_variant_get_size(texts), length = 0; at < end; at += length + 1) {
        length = strlen(text + at);
        ow_names_add(names, text + at, length);
    }
}

static void unpack_relation(OwSource *source, GVariant *entry, const GPtrArray *own)
{
    const char *name = NULL;
    const char *from = NULL;
    const char *to = NULL;
    g_autoptr(GVariant) first = NULL;
    g_autoptr(GVariant) second = NULL;
    g_autoptr(GVariant) weights = NULL;
    g_variant_get(entry, "(&s&s&s@au@au@au)", &name, &from, &to, &first, &second, &weights);
    if (has_links(own, from, to))
        return;
    OwRelation *relation = ow_source_add_relation(source, name, from, to, 0);
    relation->count = g_variant_n_children(first);
    relation->first = (uint32_t *)g_variant_get_data(first);
    relation->second = (uint32_t *)g_variant_get_data(second);
    relation->weight = g_variant_get_size(weights) > 0 ? (float *)g_variant_get_data(weights) : NULL;
}

static void unpack_attribute(OwSource *source, GVariant *entry, const GPtrArray *own)
{
    const char *layer = NULL;
    const char *key = NULL;
    g_autoptr(GVariant) texts = NULL;
    g_variant_get(entry, "(&s&s@ay)", &layer, &key, &texts);
    /* A loaded list of drivers only marks genes: the compendium stays the prior. */
    bool is_prior = source->part == OW_PART_DRIVERS && !g_str_equal(key, "known");
    if (!is_prior && has_attribute(own, layer, key))
        return;
    GPtrArray *values = ow_source_attribute(source, ow_source_names(source, layer), key)->values;
    const char *text = g_variant_get_data(texts);
    for (size_t at = 0, end = g_variant_get_size(texts); at < end; at += strlen(text + at) + 1)
        g_ptr_array_add(values, text[at] ? (char *)text + at : NULL);
}

OwSource *ow_part_source(OwPart part, const GPtrArray *own, GError **error)
{
    GVariant *pack = ow_pack_of(part, error);
    if (!pack)
        return NULL;
    const OwPartInfo *info = ow_part_info(part);
    g_autofree char *path = ow_builtin_path(info->name);
    OwSource *source = ow_source_new(info->name, path);
    source->part = part;
    source->names_genes = part == OW_PART_GENES;
    source->format = g_strdup(info->credit);
    for (unsigned section = OW_PACK_NAMES; section < OW_PACK_ALIASES; section++) {
        g_autoptr(GVariant) entries = g_variant_get_child_value(pack, section);
        for (size_t i = 0; i < g_variant_n_children(entries); i++) {
            g_autoptr(GVariant) entry = g_variant_get_child_value(entries, i);
            if (section == OW_PACK_NAMES)
                unpack_names(source, entry);
            else if (section == OW_PACK_RELATIONS)
                unpack_relation(source, entry, own);
            else
                unpack_attribute(source, entry, own);
        }
    }
    return source;
}
