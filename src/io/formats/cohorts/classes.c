#include "io/formats/cohorts/classes.h"

#include "io/text/cells.h"

/* The first match wins. */
static const struct {
    unsigned meaning;
    const char *words;
} VOCABULARY[] = {
    {OW_WORD_UPSTREAM, "5'flank|five prime flank|upstream*|2kb upstream*"},
    {OW_NONCODING,
     "intron*|igr|intergenic*|3'flank|downstream*|3'utr|5'utr|utr*|3 prime utr*|5 prime utr*|rna|lincrna|"
     "ncrna*|non coding*|nc transcript*|mature mirna*|splice region*|splice donor region*|"
     "splice donor 5th*|splice polypyrimidine*|regulatory region*|tf binding site*|tfbs*|nmd transcript*|"
     "splice site region|three prime flank|three prime utr|five prime utr|start gained|"
     "targeted region|intragenic*|exon variant|transcript variant|flank|enhancer|sequence feature"},
    {OW_SILENT, "silent*|synonymous*|syn|stop retained*|start retained*|substitution coding silent|"
                "coding silent|coding synonymous"},
    {OW_PROMOTER, "promoter*|tert promoter*"},
    {OW_MISSENSE, "missense*|nonsynonymous*|substitution missense|nonstop*|stop los*|readthrough|"
                  "rare amino acid*"},
    {OW_IN_FRAME, "in frame*|nonframeshift*|disruptive inframe*|conservative inframe*|protein altering*|"
                  "itd|flt3 itd|internal tandem duplication|deletion in frame|insertion in frame|"
                  "complex deletion inframe|complex insertion inframe|codon insertion|codon deletion|"
                  "codon change*|de novo start in frame|stop codon*"},
    {OW_NONSENSE, "nonsense*|stop gain*|substitution nonsense|trunc|truncating*|truncation"},
    {OW_SPLICE, "splice|splice rec|splice site*|splice acceptor*|splice donor*|splicing|essential splice*|"
                "splice mutation|exon loss*|translation start site|start codon*|start los*|"
                "initiator codon*"},
    {OW_FRAMESHIFT, "frame shift*|deletion frameshift|insertion frameshift|complex frameshift|"
                    "de novo start out of frame|transcript ablation"},
    {OW_UNCLASSIFIED, "mut|mutant|mutated|mutation|other mutation|other rec|altered|multi hit|nonsilent|"
                      "snv|snp|indel|no snv|exonic|coding sequence variant|complex compound substitution|"
                      "incomplete terminal codon*"},
    {OW_COPY_CHANGE, "copy number"},
    {OW_METHYLATION_CHANGE, "methylation"},
    {OW_AMPLIFICATION, "amp|amp rec|amplification|amplified|high level amp*|transcript amplification"},
    {OW_WORD_INDEL, "del|deletion|ins|insertion"},
    {OW_DELETION, "deleted|homdel|homdel rec|deep del*|homozygous del*|whole gene deletion"},
    {OW_WORD_SHALLOW,
     "gain|gain rec|shallow amp*|loss|hetloss*|shallow del*|heterozygous del*|hemizygous del*"},
    {OW_REARRANGEMENT, "fusion|gene fusion|bidirectional gene fusion|rearrangement|translocation|sv|sv rec|"
                       "structural variant"},
    {OW_HYPERMETHYLATION, "hypermethylat*"},
    {OW_HYPOMETHYLATION, "hypomethylat*"},
    {OW_WORD_UNALTERED, "wt|wild type|diploid|neutral|copy neutral|normal|baseline|unaltered|not altered|"
                        "no alteration*|not mutated|unmutated|no mutation*|unchanged|no change"},
};

bool ow_class_counts(unsigned meaning)
{
    return meaning > OW_SILENT && meaning < OW_CLASSES;
}

OwClass ow_class_upstream_of(const char *gene)
{
    return g_ascii_strcasecmp(gene, "TERT") == 0 ? OW_PROMOTER : OW_NONCODING;
}

OwClass ow_class_of_shallow(const char *word)
{
    return ow_text_is(word, "gain*|shallow amp*") ? OW_AMPLIFICATION : OW_DELETION;
}

static unsigned meaning_of(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(VOCABULARY); i++)
        if (ow_text_is(word, VOCABULARY[i].words))
            return VOCABULARY[i].meaning;
    return OW_WORD_UNKNOWN;
}

/* An unknown word may be anything, so only one that counts outranks it. */
static unsigned severity(unsigned meaning)
{
    static const unsigned RISING[] = {OW_WORD_UNALTERED, OW_WORD_SHALLOW, OW_NONCODING, OW_WORD_UPSTREAM,
                                      OW_SILENT,         OW_WORD_UNKNOWN, OW_WORD_INDEL};
    for (unsigned i = 0; i < G_N_ELEMENTS(RISING); i++)
        if (RISING[i] == meaning)
            return i;
    return G_N_ELEMENTS(RISING) + meaning;
}

unsigned ow_class_of_words(const char *text)
{
    g_autoptr(GString) word = g_string_new(NULL);
    OwCell list = ow_cell_of(text);
    unsigned worst = OW_WORD_UNKNOWN;
    for (bool first = true; ow_cell_next_item(&list, ";,&|+", word); first = false) {
        unsigned meaning = meaning_of(word->str);
        if (first || severity(meaning) > severity(worst))
            worst = meaning;
    }
    return worst;
}
