#include "io/formats/oncoprint.h"

#include "io/formats/format.h"

#define ALTERED "mut|mutant|mutated|amp|amplification|del|homdel|deep deletion|fusion|multi hit|" OW_NONSILENT

OwOncoprintCell ow_oncoprint_cell(const char *text)
{
    if (ow_text_is(text, "wt|wild type|wildtype"))
        return OW_UNALTERED;
    g_auto(GStrv) words = g_strsplit_set(text, ";,", -1);
    for (char **word = words; *word; word++)
        if (ow_text_is(g_strstrip(*word), ALTERED))
            return OW_ALTERED;
    return OW_UNKNOWN_WORDS;
}
