#include "present/cohort/swatches.h"

OwKey ow_swatch(const char *label, OwColour colour)
{
    if (colour == OW_NO_COLOUR)
        return (OwKey){label, colour, .stroke = OW_DASH};
    return (OwKey){label, colour, .swatch_height = OW_SWATCH_SIDE};
}

OwKey ow_class_swatch(OwClass class)
{
    static const OwKey swatches[OW_CLASSES] = {
        [OW_NONCODING] = {"Non-coding", .colour = 0x8fa3b0},
        [OW_SILENT] = {"Silent", .colour = 0xb5cf8f},
        [OW_UNCLASSIFIED] = {"Mutation", .colour = 0x3d6b5e},
        [OW_PROMOTER] = {"Promoter", .colour = 0xe3d026},
        [OW_MISSENSE] = {"Missense", .colour = 0x009e73},
        [OW_IN_FRAME] = {"In-frame", .colour = 0x8c510a},
        [OW_NONSENSE] = {"Nonsense", .colour = OW_ORANGE},
        [OW_SPLICE] = {"Splice", .colour = 0x56b4e9},
        [OW_FRAMESHIFT] = {"Frameshift", .colour = 0x7b3294},
        [OW_COPY_CHANGE] = {"Copy number", .colour = 0xb07a6b},
        [OW_AMPLIFICATION] = {"Amplification", .colour = 0xc81e2b},
        [OW_DELETION] = {"Deletion", .colour = 0x1f4fa8},
        [OW_REARRANGEMENT] = {"Fusion", .colour = 0xee86c3},
        [OW_METHYLATION_CHANGE] = {"Methylation", .colour = 0x8a8a2e},
        [OW_HYPERMETHYLATION] = {"Hypermethylation", .colour = 0xf4845f},
        [OW_HYPOMETHYLATION] = {"Hypomethylation", .colour = 0x9fa8e8},
    };
    return ow_swatch(swatches[class].label, swatches[class].colour);
}

/* Each further round of the palette is lighter or darker. */
OwColour ow_category_colour(unsigned index)
{
    static const OwColour palette[] = {0x4477aa, 0xee9944, 0x66bbaa, 0xaa3377, 0xccbb44,
                                       0x554488, 0xdd7788, 0x227744, 0x88ccee, 0x885533};
    static const double towards_white[] = {0, 0.55, -0.45, 0.28};
    OwColour base = palette[index % G_N_ELEMENTS(palette)];
    double shift = towards_white[index / G_N_ELEMENTS(palette) % G_N_ELEMENTS(towards_white)];
    return ow_blend(base, shift > 0 ? OW_PAPER : 0, fabs(shift));
}
