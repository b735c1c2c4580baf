#include "io/formats/cohorts/row_classes.h"

#include "base/text.h"
#include "io/formats/cohorts/alteration_columns.h"
#include "io/formats/cohorts/variant_cells.h"
#include "io/formats/columns.h"

enum { MOST_WORDS_NAMED = 5 };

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

static uint8_t read_class(const char *word, const void *context)
{
    const OwRowClasses *classes = context;
    const char *wanted = classes->wanted;
    unsigned meaning = meaning_in_table(classes, word);
    if (meaning == OW_WORD_SHALLOW || meaning == OW_WORD_UNALTERED || meaning == OW_WORD_INDEL)
        return (uint8_t)meaning;
    bool is_class = meaning < OW_CLASSES;
    bool counts =
        ow_text_is("all", wanted) || (*word && ow_text_is(word, wanted)) ||
        (is_class && (ow_class_kind(meaning) != OW_MUTATION || ow_text_is(ow_class_name(meaning), wanted))) ||
        (ow_class_counts(meaning) && ow_text_is("nonsilent", wanted));
    return (uint8_t)(meaning | (counts ? OW_COUNTS : 0));
}

void ow_row_classes_init(OwRowClasses *classes, OwReading *reading, bool of_methylation, bool is_cosmic)
{
    const char *wanted = ow_reading_option(reading, "variants");
    *classes = (OwRowClasses){
        .words = {.read = read_class, .context = classes},
        .wanted = g_strdelimit(g_strdup(wanted ? wanted : "nonsilent"), ",", '|'),
        .of_methylation = of_methylation,
        /* COSMIC lists only high gains and deep losses. */
        .shallow_counts = is_cosmic || g_strcmp0(ow_reading_option(reading, "threshold"), "1") == 0,
        .has_insertions = ow_sheet_share(&reading->sheet, reading->places[OW_CLASS_COLUMN], is_insertion) > 0,
    };
}

void ow_row_classes_clear(OwRowClasses *classes)
{
    ow_word_cache_clear(&classes->words);
    g_free(classes->wanted);
}

static bool leaves_class_open(uint8_t meaning)
{
    return meaning == OW_WORD_UNKNOWN || meaning == OW_WORD_INDEL ||
           (meaning & ~OW_COUNTS) == OW_UNCLASSIFIED;
}

uint8_t ow_meaning_of_class(OwRowClasses *classes, OwClass class)
{
    return ow_word_meaning(&classes->words,
                           ow_cell_of(class == OW_DELETION ? "homdel" : ow_class_name(class)));
}

uint8_t ow_meaning_of_row(OwRowClasses *classes, const OwRow *row, const OwCell *cells, const char *change)
{
    uint8_t meaning = ow_word_meaning(&classes->words, cells[OW_CLASS_CELL]);
    if (!leaves_class_open(meaning))
        return meaning;
    uint8_t second = ow_word_meaning(&classes->words, cells[OW_SECOND_CLASS_CELL]);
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
        if (cache->meanings->data[i] == OW_WORD_UNKNOWN && !ow_cell_is_missing(ow_cell_of(word)))
            g_ptr_array_add(words, (char *)word);
    }
    return words->len ? ow_list_names((const char *const *)words->pdata, words->len, MOST_WORDS_NAMED) : NULL;
}
