#include "data/builtin/parts.h"

#include <string.h>

#include "base/paths.h"

#define FILES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* data/builtin/NOTICE says the same at length. */
static const OwPartInfo PARTS[OW_PART_COUNT] = {
    [OW_PART_GENES] = {OW_BUILTIN "genes", "gene names, protein lengths and domains", "HGNC's genes",
                       "HGNC (June 2026), MANE Select (March 2024) and Pfam 37.0",
                       "CC0; MANE has no restriction", FILES("mane.tsv.gz", "pfam.tsv.gz")},
    [OW_PART_NETWORK] = {OW_BUILTIN "network", "the gene network", "STRING 11.5",
                         "STRING 11.5 (combined scores above 0.7)", "CC BY 4.0", FILES("string.tsv.gz")},
    [OW_PART_PATHWAYS] = {OW_BUILTIN "pathways", "pathways and protein complexes", "Reactome, Complex Portal",
                          "Reactome (September 2025) and Complex Portal (2022-07-11)", "CC0",
                          FILES("reactome.gmt.gz", "complexes.gmt.gz")},
    [OW_PART_DRIVERS] = {OW_BUILTIN "drivers", "known driver genes", "IntOGen",
                         "IntOGen's compendium (2020-02-02)", "CC0", FILES("intogen-2020.tsv.gz")},
    [OW_PART_CANCERS] = {OW_BUILTIN "cancers", "cancers, their genes and their similarity", "CancerMine",
                         "CancerMine v47 and Disease Ontology (2024-01-31)", "CC0",
                         FILES("cancers.tsv.gz", "cancer-gene.tsv.gz", "cancer-cancer.tsv.gz")},
    [OW_PART_TCGA] = {OW_BUILTIN "tcga", "gliomas and AML, with survival", "TCGA's gliomas and AML",
                      "TCGA (MC3's lower-grade gliomas, and the AML study of 2013)", "open access", NULL},
};

const OwPartInfo *ow_part_info(OwPart part)
{
    return &PARTS[part];
}

char *ow_builtin_path(const char *name)
{
    if (!g_str_has_prefix(name, OW_BUILTIN))
        return NULL;
    return g_build_filename(ow_builtin_folder(), name + strlen(OW_BUILTIN), NULL);
}

char *ow_builtin_name(const char *path)
{
    size_t length = strlen(ow_builtin_folder());
    if (!g_str_has_prefix(path, ow_builtin_folder()) || path[length] != '/')
        return NULL;
    return g_strconcat(OW_BUILTIN, path + length + 1, NULL);
}

OwPart ow_part_named(const char *name)
{
    size_t length = strcspn(name, "/");
    for (OwPart part = OW_PART_GENES; part < OW_PART_COUNT; part++)
        if (strlen(PARTS[part].name) == length && g_str_has_prefix(name, PARTS[part].name))
            return part;
    return OW_NO_PART;
}

const OwSource *ow_dataset_part(const OwDataset *data, OwPart part)
{
    const GPtrArray *lists[] = {data->unasked, data->sources};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (unsigned i = 0; i < lists[list]->len; i++)
            if (((const OwSource *)lists[list]->pdata[i])->part == part)
                return lists[list]->pdata[i];
    return NULL;
}
