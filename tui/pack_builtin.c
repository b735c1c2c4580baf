/* pack-builtin FROM TO: reads the plain files of the built-in data, gives their genes HGNC's present symbols,
 * and writes a pack for each part. Only `make` runs it. */
#include <stdio.h>
#include <string.h>

#include "data/builtin/human_genes.h"
#include "data/builtin/pack.h"
#include "io/formats/load_files.h"

typedef struct {
    const char *folder;
    OwAliases *aliases;
} Packing;

static OwSource *read_file(const Packing *packing, const char *name, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(name, packing->folder);
    g_autoptr(GPtrArray) groups = ow_load((const char *[]){path, NULL}, (OwLoadSettings){0}, NULL, error);
    return groups ? ow_ref(((GPtrArray *)groups->pdata[0])->pdata[0]) : NULL;
}

/* A file that has a gene under its present symbol means something else by another of its names. */
static uint32_t add_name(const Packing *packing, OwNames *packed, const OwNames *read, uint32_t index)
{
    const char *name = ow_names_text(read, index);
    OwMeaning meaning = ow_aliases_meaning(packing->aliases, name);
    if (g_str_equal(ow_names_layer(read), "gene") && meaning.name && !meaning.rivals[0] &&
        ow_names_find(read, meaning.name, strlen(meaning.name)) == OW_NONE)
        name = meaning.name;
    return ow_names_add(packed, name, strlen(name));
}

static void add_file(const Packing *packing, OwSource *part, const OwSource *file)
{
    for (unsigned i = 0; i < file->relations->len && part->part != OW_PART_DRIVERS; i++) {
        const OwRelation *read = file->relations->pdata[i];
        const char *from = ow_names_layer(read->from);
        const char *name = g_str_equal(from, "complex") ? OW_BUILTIN "complexes" : part->name;
        if (g_str_equal(from, "cancer") && read->from == read->to)
            name = OW_BUILTIN "similar-cancers";
        OwRelation *packed = ow_source_add_relation(part, name, from, ow_names_layer(read->to), 0);
        for (size_t pair = 0; pair < read->count; pair++) {
            uint32_t first = add_name(packing, packed->from, read->from, read->first[pair]);
            uint32_t second = add_name(packing, packed->to, read->to, read->second[pair]);
            ow_relation_add(packed, first, second, read->weight ? read->weight[pair] : 1);
        }
    }
    for (unsigned i = 0; i < file->attributes->len; i++) {
        const OwAttribute *read = file->attributes->pdata[i];
        OwNames *names = ow_source_names(part, ow_names_layer(read->names));
        for (uint32_t name = 0; name < read->values->len; name++)
            if (read->values->pdata[name])
                ow_source_set_attribute(part, names, add_name(packing, names, read->names, name), read->key,
                                        read->values->pdata[name]);
    }
}

static GVariant *words_of(const void *words, size_t count)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, words, words ? count : 0, sizeof(uint32_t));
}

/* Names, and the pairs too, are packed in the order that joining gives them, where it has least to do. */
static GVariant *texts_of(const OwNames *names, const OwAttribute *attribute)
{
    uint32_t count = ow_names_count(names);
    g_autofree uint32_t *ranks = ow_names_ranks(names);
    g_autofree const char **texts = g_new0(const char *, count);
    for (uint32_t i = 0; i < count; i++)
        texts[ranks[i]] = attribute ? ow_attribute_value(attribute, i) : ow_names_text(names, i);
    g_autoptr(GString) all = g_string_new(NULL);
    for (uint32_t i = 0; i < count; i++)
        g_string_append_c(g_string_append(all, texts[i] ? texts[i] : ""), '\0');
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, all->str, all->len, 1);
}

static GVariant *pack_relation(const OwRelation *relation)
{
    g_autofree uint32_t *row_of = ow_names_ranks(relation->from);
    g_autofree uint32_t *column_of = ow_names_ranks(relation->to);
    OwPairs pairs = {relation->count, relation->first, relation->second, relation->weight,
                     relation->from == relation->to};
    g_autoptr(OwSparse) matrix =
        ow_sparse_from_renumbered(ow_names_count(relation->from), ow_names_count(relation->to), &pairs,
                                  &(OwRenumbering){.row_of = row_of, .column_of = column_of});
    uint32_t count = ow_sparse_entries(matrix);
    g_autofree uint32_t *rows = g_new(uint32_t, count);
    for (uint32_t entry = 0; entry < count; entry++)
        rows[entry] = ow_sparse_row_of(matrix, entry);
    return g_variant_new("(sss@au@au@au)", relation->name, ow_names_layer(relation->from),
                         ow_names_layer(relation->to), words_of(rows, count), words_of(matrix->column, count),
                         words_of(matrix->weight, count));
}

static GVariant *pack_source(const OwSource *part, GVariant *aliases)
{
    GVariantBuilder names = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(say)"));
    GVariantBuilder relations = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(sssauauau)"));
    GVariantBuilder attributes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ssay)"));
    for (unsigned i = 0; i < part->names->len; i++)
        g_variant_builder_add(&names, "(s@ay)", ow_names_layer(part->names->pdata[i]),
                              texts_of(part->names->pdata[i], NULL));
    for (unsigned i = 0; i < part->relations->len; i++)
        g_variant_builder_add_value(&relations, pack_relation(part->relations->pdata[i]));
    for (unsigned i = 0; i < part->attributes->len; i++) {
        const OwAttribute *attribute = part->attributes->pdata[i];
        g_variant_builder_add(&attributes, "(ss@ay)", ow_names_layer(attribute->names), attribute->key,
                              texts_of(attribute->names, attribute));
    }
    return g_variant_ref_sink(g_variant_new("(a(say)a(sssauauau)a(ssay)@(auay))", &names, &relations,
                                            &attributes,
                                            aliases ? aliases : g_variant_new("(auay)", NULL, NULL)));
}

static bool pack_part(const Packing *packing, OwPart part, const OwSource *hgnc, const char *to,
                      GError **error)
{
    const OwPartInfo *info = ow_part_info(part);
    g_autoptr(OwSource) source = ow_source_new(info->name, NULL);
    source->part = part;
    for (const char *const *name = info->files; *name; name++) {
        g_autoptr(OwSource) file = read_file(packing, *name, error);
        if (!file)
            return false;
        add_file(packing, source, file);
    }
    g_autoptr(GVariant) pack =
        pack_source(source, part == OW_PART_GENES ? ow_pack_human_genes(hgnc, packing->aliases) : NULL);
    g_autofree char *path = g_build_filename(to, info->name + strlen(OW_BUILTIN), NULL);
    return ow_pack_write(path, pack, error);
}

static bool pack_all(const char *from, const char *to, GError **error)
{
    g_autofree char *folder = g_canonicalize_filename(from, NULL);
    g_autoptr(OwAliases) aliases = ow_aliases_new();
    Packing packing = {folder, aliases};
    g_autoptr(OwSource) hgnc = read_file(&packing, "hgnc.tsv.gz", error);
    if (!hgnc)
        return false;
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    g_ptr_array_add(tables, hgnc);
    ow_aliases_gather(aliases, tables, "gene");
    ow_aliases_settle(aliases);
    for (OwPart part = OW_PART_GENES; part < OW_PART_TCGA; part++)
        if (!pack_part(&packing, part, hgnc, to, error))
            return false;
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    if (argc == 3 && pack_all(argv[1], argv[2], &error))
        return EXIT_SUCCESS;
    (void)fprintf(stderr, "pack-builtin: %s\n", error ? error->message : "usage: pack-builtin FROM TO");
    return EXIT_FAILURE;
}
