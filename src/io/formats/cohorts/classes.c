#include "io/formats/cohorts/classes.h"

#include "io/formats/cohorts/alteration_columns.h"
#include "io/formats/cohorts/variant_cells.h"

enum { MOST_WORDS_NAMED = 5 };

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

static bool is_insertion(const char *word)
{
    return ow_text_is(word, "ins|insertion");
}

static unsigned meaning_in_table(const OwRowClasses *classes, const char *word)
{
    if (classes->of_methylation && ow_text_is(word, "h|l|hyper|hypo"))
        return ow_text_is(word, "h|hyper") ? OW_HYPERMETHYLATION : OW_HYPOMETHYLATION;
    unsigned meaning = ow_class_of_words(word);
    if (meaning == OW_WORD_SHALLOW && classes->shallow_counts)
        return ow_class_of_shallow(word);
    /* Beside insertions, a deletion may be of a few bases, to any effect. */
    if (meaning == OW_WORD_INDEL && (classes->has_insertions || is_insertion(word)))
        return OW_WORD_UNKNOWN;
    return meaning;
}

static unsigned read_class(const char *word, const void *context)
{
    const OwRowClasses *classes = context;
    const char *wanted = classes->wanted;
    unsigned meaning = meaning_in_table(classes, word);
    if (meaning == OW_WORD_SHALLOW || meaning == OW_WORD_UNALTERED || meaning == OW_WORD_INDEL)
        return meaning;
    bool is_class = meaning < OW_CLASSES;
    bool counts =
        ow_text_is("all", wanted) || (*word && ow_text_is(word, wanted)) ||
        (is_class && (ow_class_kind(meaning) != OW_MUTATION || ow_text_is(ow_class_name(meaning), wanted))) ||
        (ow_class_counts(meaning) && ow_text_is("nonsilent", wanted));
    return meaning | (counts ? OW_COUNTS : 0);
}

void ow_row_classes_init(OwRowClasses *classes, OwReading *reading, bool of_methylation, bool is_cosmic)
{
    const char *wanted = ow_reading_option(reading, "variants");
    *classes = (OwRowClasses){
        .words = {.read = read_class, .context = classes},
        .wanted = g_strdelimit(g_strdup(wanted ? wanted : "nonsilent"), ",", '|'),
        .of_methylation = of_methylation,
        /* COSMIC lists only high gains and deep losses. */
        .shallow_counts = is_cosmic || reading->threshold == 1,
        .has_insertions = ow_sheet_share(&reading->sheet, reading->places[OW_CLASS_COLUMN], is_insertion) > 0,
    };
}

void ow_row_classes_clear(OwRowClasses *classes)
{
    ow_word_cache_clear(&classes->words);
    g_free(classes->wanted);
}

static bool leaves_class_open(unsigned meaning)
{
    return meaning == OW_WORD_UNKNOWN || meaning == OW_WORD_INDEL ||
           (meaning & ~OW_COUNTS) == OW_UNCLASSIFIED;
}

unsigned ow_meaning_of_class(OwRowClasses *classes, OwClass class)
{
    return ow_word_meaning(&classes->words,
                           ow_cell_of(class == OW_DELETION ? "homdel" : ow_class_name(class)));
}

unsigned ow_meaning_of_row(OwRowClasses *classes, const OwRow *row, const OwCell *cells, const char *change)
{
    unsigned meaning = ow_word_meaning(&classes->words, cells[OW_CLASS_CELL]);
    if (!leaves_class_open(meaning))
        return meaning;
    unsigned second = ow_word_meaning(&classes->words, cells[OW_SECOND_CLASS_CELL]);
    bool of_mutation = (second & ~OW_COUNTS) <= OW_FRAMESHIFT;
    if (!leaves_class_open(second) && (of_mutation || ow_cell_is_missing(cells[OW_CLASS_CELL])))
        return second;
    OwCell reference = ow_row_column(row, OW_REFERENCE_COLUMN);
    OwClass class = ow_class_of_change(cells[OW_CHANGE_CELL], change);
    if (class == OW_UNCLASSIFIED && ow_text_is(cells[OW_CLASS_CELL].text, "del|deletion|ins|insertion"))
        class = ow_class_of_indel(reference, ow_row_column(row, OW_ALTERNATIVE_COLUMN));
    if (class != OW_UNCLASSIFIED || meaning != OW_WORD_INDEL)
        return class != OW_UNCLASSIFIED ? ow_meaning_of_class(classes, class) : meaning;
    return ow_meaning_of_class(classes,
                               change || !ow_cell_is_missing(reference) ? OW_UNCLASSIFIED : OW_DELETION);
}

char *ow_list_unknown_classes(const OwRowClasses *classes)
{
    const OwWordCache *cache = &classes->words;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (unsigned i = 0; cache->words && i < cache->meanings->len; i++) {
        const char *word = ow_names_text(cache->words, i);
        if (g_array_index(cache->meanings, uint32_t, i) == OW_WORD_UNKNOWN &&
            !ow_cell_is_missing(ow_cell_of(word)))
            g_ptr_array_add(words, (char *)word);
    }
    return words->len ? ow_list_names((const char *const *)words->pdata, words->len, MOST_WORDS_NAMED) : NULL;
}
