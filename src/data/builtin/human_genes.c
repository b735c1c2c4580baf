/* A hash table that works where it is mapped. A bucket is a run of records, and a record is three texts: the
 * folded alias; a byte for its claim, and its gene; and a rival gene, which is empty unless it is ambiguous.
 */
#include "data/builtin/human_genes.h"

#include <string.h>

#include "data/builtin/pack.h"

enum { BUCKETS = 131071, LONGEST_NAME = 63 };

typedef struct {
    const uint32_t *starts; /* of each bucket's records, and their end */
    const char *records;
} Table;

static const char *next_text(const char *text)
{
    return text + strlen(text) + 1;
}

static const Table *table_of_genes(void)
{
    static Table table;
    static gsize opened;
    if (g_once_init_enter(&opened)) {
        GVariant *pack = ow_pack_of(OW_PART_GENES, NULL);
        g_autoptr(GVariant) starts = NULL;
        g_autoptr(GVariant) records = NULL;
        if (pack) {
            g_variant_get_child(pack, OW_PACK_ALIASES, "(@au@ay)", &starts, &records);
            table = (Table){g_variant_get_data(starts), g_variant_get_data(records)};
        }
        g_once_init_leave(&opened, 1);
    }
    return &table;
}

OwMeaning ow_human_gene(const char *name)
{
    const Table *table = table_of_genes();
    char key[LONGEST_NAME + 1] = "";
    size_t length = 0;
    for (; name[length] && length < LONGEST_NAME; length++)
        key[length] =
            (char)(name[length] >= 'a' && name[length] <= 'z' ? name[length] - 'a' + 'A' : name[length]);
    if (!table->starts || name[length])
        return (OwMeaning){0};
    const uint32_t *start = table->starts + g_str_hash(key) % BUCKETS;
    for (const char *alias = table->records + start[0]; alias < table->records + start[1];) {
        const char *gene = next_text(alias) + 1;
        const char *rival = next_text(gene);
        if (strcmp(alias, key) == 0) {
            OwAliasRank claim = (OwAliasRank)gene[-1];
            return *rival ? (OwMeaning){name, {gene, rival}, claim} : (OwMeaning){gene, {NULL}, claim};
        }
        alias = next_text(rival);
    }
    return (OwMeaning){0};
}

bool ow_is_human_gene(const char *name)
{
    OwMeaning meaning = ow_human_gene(name);
    return meaning.name && meaning.claim <= OW_ALIAS_PREVIOUS;
}

static void append_record(GString *bucket, const char *key, OwMeaning meaning)
{
    bool ambiguous = meaning.rivals[0] != NULL;
    g_string_append_printf(bucket, "%s%c%c%s%c%s%c", key, 0, meaning.claim,
                           ambiguous ? meaning.rivals[0] : meaning.name, 0,
                           ambiguous ? meaning.rivals[1] : "", 0);
}

GVariant *ow_pack_human_genes(const OwSource *hgnc, const OwAliases *aliases)
{
    g_autoptr(OwNames) keys = ow_names_new(NULL, NULL);
    for (unsigned i = 0; i < hgnc->aliases->len; i++)
        ow_names_add_folded(keys, g_array_index(hgnc->aliases, OwAlias, i).alias);
    g_auto(OwEntries) entries = ow_entries_new();
    for (uint32_t key = 0; key < ow_names_count(keys); key++)
        ow_entries_add(&entries, g_str_hash(ow_names_text(keys, key)) % BUCKETS, key, 1);
    g_autoptr(OwSparse) buckets = ow_entries_matrix(&entries, BUCKETS, ow_names_count(keys));
    g_autofree uint32_t *starts = g_new0(uint32_t, BUCKETS + 1);
    g_autoptr(GString) records = g_string_new(NULL);
    for (uint32_t bucket = 0; bucket < BUCKETS; bucket++) {
        for (uint32_t entry = buckets->start[bucket]; entry < buckets->start[bucket + 1]; entry++) {
            const char *key = ow_names_text(keys, buckets->column[entry]);
            append_record(records, key, ow_aliases_meaning(aliases, key));
        }
        starts[bucket + 1] = (uint32_t)records->len;
    }
    return g_variant_new(
        "(@au@ay)", g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, starts, BUCKETS + 1, sizeof *starts),
        g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, records->str, records->len, 1));
}
