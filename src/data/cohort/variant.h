/* What is known of one alteration, apart from its sample and its gene. */
#pragma once

#include "base/error.h"

typedef enum { OW_MUTATION, OW_COPY_NUMBER, OW_FUSION, OW_METHYLATION, OW_KINDS } OwKind;

/* A set of kinds. */
typedef unsigned OwKinds;
#define OW_KIND(kind) (1U << (kind))
#define OW_ANY_KIND (OW_KIND(OW_KINDS) - 1)

/* The classes of mutations rise in severity. Those of copy number and methylation tell the direction. */
typedef enum {
    OW_NONCODING,
    OW_SILENT,
    OW_UNCLASSIFIED, /* a mutation whose file does not say what it does */
    OW_PROMOTER,
    OW_MISSENSE, /* with a lost stop */
    OW_IN_FRAME, /* with internal tandem duplications */
    OW_NONSENSE,
    OW_SPLICE, /* with a lost start */
    OW_FRAMESHIFT,
    OW_COPY_CHANGE, /* in an unknown direction */
    OW_AMPLIFICATION,
    OW_DELETION,
    OW_REARRANGEMENT,
    OW_METHYLATION_CHANGE, /* in an unknown direction */
    OW_HYPERMETHYLATION,
    OW_HYPOMETHYLATION,
    OW_CLASSES
} OwClass;

enum { OW_CHROMOSOME_X = 23, OW_CHROMOSOME_Y, OW_CHROMOSOME_M };

/* Whatever is unknown is 0 or NULL. */
typedef struct {
    const char *change; /* of the protein, as in "R132H"; for a fusion, the partner gene */
    uint32_t residue;
    uint32_t position;
    uint8_t chromosome;
    uint8_t class;               /* OwClass */
    char reference, alternative; /* the bases of a single substitution: A, C, G or T */
    bool counts;                 /* it makes its gene altered; silent variants are only background */
} OwVariant;

OwKind ow_class_kind(OwClass class);
/* In lower case, as tables show them: "missense", "copy number". */
const char *ow_class_name(OwClass class);
const char *ow_kind_name(OwKind kind);
/* The sample attribute that names the panel for a kind, such as "mutation_panel". */
const char *ow_kind_panel_column(OwKind kind);

/* An alteration of which only the kind is known. */
const OwVariant *ow_bare_variant(OwKind kind);
/* The more severe first, and 0 only for the same variant. */
int ow_variant_compare(const OwVariant *a, const OwVariant *b);

static inline bool ow_class_truncates(OwClass class)
{
    return class == OW_NONSENSE || class == OW_SPLICE || class == OW_FRAMESHIFT;
}

static inline bool ow_variant_is_of(const OwVariant *variant, OwKinds kinds)
{
    return kinds == OW_ANY_KIND || kinds & OW_KIND(ow_class_kind(variant->class));
}
