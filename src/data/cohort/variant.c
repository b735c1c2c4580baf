#include "data/cohort/variant.h"

static const struct {
    const char *name;
    OwKind kind;
} CLASSES[OW_CLASSES] = {
    [OW_NONCODING] = {"non-coding", OW_MUTATION},
    [OW_SILENT] = {"silent", OW_MUTATION},
    [OW_UNCLASSIFIED] = {"mutation", OW_MUTATION},
    [OW_PROMOTER] = {"promoter", OW_MUTATION},
    [OW_MISSENSE] = {"missense", OW_MUTATION},
    [OW_IN_FRAME] = {"in-frame", OW_MUTATION},
    [OW_NONSENSE] = {"nonsense", OW_MUTATION},
    [OW_SPLICE] = {"splice", OW_MUTATION},
    [OW_FRAMESHIFT] = {"frameshift", OW_MUTATION},
    [OW_COPY_CHANGE] = {"copy number", OW_COPY_NUMBER},
    [OW_AMPLIFICATION] = {"amplification", OW_COPY_NUMBER},
    [OW_DELETION] = {"deletion", OW_COPY_NUMBER},
    [OW_REARRANGEMENT] = {"fusion", OW_FUSION},
    [OW_METHYLATION_CHANGE] = {"methylation", OW_METHYLATION},
    [OW_HYPERMETHYLATION] = {"hypermethylation", OW_METHYLATION},
    [OW_HYPOMETHYLATION] = {"hypomethylation", OW_METHYLATION},
};

static const struct {
    const char *panel_column;
    OwVariant bare;
} KINDS[OW_KINDS] = {
    [OW_MUTATION] = {"mutation_panel", {.class = OW_UNCLASSIFIED, .counts = true}},
    [OW_COPY_NUMBER] = {"copy_number_panel", {.class = OW_COPY_CHANGE, .counts = true}},
    [OW_FUSION] = {"fusion_panel", {.class = OW_REARRANGEMENT, .counts = true}},
    [OW_METHYLATION] = {"methylation_panel", {.class = OW_METHYLATION_CHANGE, .counts = true}},
};

OwKind ow_class_kind(OwClass class)
{
    return CLASSES[class].kind;
}

const char *ow_class_name(OwClass class)
{
    return CLASSES[class].name;
}

const char *ow_kind_name(OwKind kind)
{
    return ow_class_name(KINDS[kind].bare.class);
}

const char *ow_kind_panel_column(OwKind kind)
{
    return KINDS[kind].panel_column;
}

const OwVariant *ow_bare_variant(OwKind kind)
{
    return &KINDS[kind].bare;
}

int ow_variant_compare(const OwVariant *a, const OwVariant *b)
{
    const int64_t differences[] = {
        ow_class_kind(a->class) - (int64_t)ow_class_kind(b->class),
        b->class - a->class,
        b->counts - a->counts,
        a->chromosome - b->chromosome,
        (int64_t)a->position - b->position,
        (int64_t)a->residue - b->residue,
        a->reference - b->reference,
        a->alternative - b->alternative,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return g_strcmp0(a->change, b->change);
}
