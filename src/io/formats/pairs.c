#include "io/formats/pairs.h"

enum { FROM, TO, MOST_NETWORKS = 64 };

#define WEIGHT_HEADINGS "weight|score|confidence|combined score"
#define NOT_WEIGHTS                                                                                          \
    "|fold|id|index|row|unnamed*|pmid*|pubmed*|year|p|pval*|qval*|padj|adj p*|fdr|entrez*|gene id*|tax*"
#define VERDICT_HEADINGS "mutated|altered|mutation|alteration|mutation status|value|weight|count"

typedef struct {
    size_t count, width;
    size_t places[MOST_NETWORKS + 1];
    OwRelation *relations[MOST_NETWORKS];
    double full_score;
    size_t leading; /* the one that min= looks at; OW_ABSENT for the largest */
    size_t verdict; /* in a cohort that also lists unaltered pairs, the column that tells; or OW_ABSENT */
} Weights;

static bool is_spoken_for(const OwReading *reading, size_t place)
{
    return place == reading->places[FROM] || place == reading->places[TO] || place == reading->site_place ||
           place == reading->patient_place || place == ((const Weights *)reading->state)->verdict;
}

/* Beside other channels, a sparse one may have nothing in the first rows. */
static bool is_channel(const OwReading *reading, size_t place, bool may_be_blank)
{
    const OwSheet *sheet = &reading->sheet;
    const char *heading = sheet->header->cells[place].text;
    if (is_spoken_for(reading, place) || ow_text_is(heading, NOT_WEIGHTS))
        return false;
    return ow_text_is(heading, WEIGHT_HEADINGS) || ow_sheet_is_numeric(sheet, place) ||
           (may_be_blank && ow_sheet_is_blank(sheet, place));
}

/* `weight` alone if there is one; otherwise, in a network, each column of numbers. */
static void find_weights(const OwReading *reading, Weights *weights)
{
    const OwSheet *sheet = &reading->sheet;
    bool network = reading->relation->from == reading->relation->to;
    size_t named = sheet->header ? ow_header_find(sheet->header, network ? "weight" : WEIGHT_HEADINGS) : 2;
    if (reading->samples || (!sheet->header && !ow_sheet_is_numeric(sheet, named)))
        return;
    if (named != OW_ABSENT) {
        weights->places[weights->count++] = named;
        return;
    }
    bool channels = false;
    for (size_t place = 0; network && place < sheet->header->count; place++)
        channels |= is_channel(reading, place, false) &&
                    !ow_text_is(sheet->header->cells[place].text, WEIGHT_HEADINGS);
    for (size_t place = 0; network && place < sheet->header->count && weights->count <= MOST_NETWORKS;
         place++)
        if (is_channel(reading, place, channels))
            weights->places[weights->count++] = place;
}

/* Without a header, a third column of other numbers may be folds or positions. */
static size_t find_verdict(const OwSheet *sheet)
{
    if (sheet->header)
        return ow_header_find(sheet->header, VERDICT_HEADINGS);
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)); i++)
        if (!ow_text_is(ow_row_cell(row, 2).text, "0|1|false|true"))
            return OW_ABSENT;
    return 2;
}

static void report_unused_columns(OwReading *reading, const Weights *weights)
{
    const OwRow *header = reading->sheet.header;
    g_autoptr(GString) unused = g_string_new(NULL);
    for (size_t place = 0, next = 0; header && place < header->count; place++) {
        const char *heading = header->cells[place].text;
        if (next < weights->count && weights->places[next] == place)
            next++;
        else if (!is_spoken_for(reading, place) && !ow_text_is(heading, "|fold") && unused->len < 100)
            g_string_append_printf(unused, "%s%s", unused->len ? ", " : "", heading);
    }
    if (unused->len > 0)
        ow_source_report(reading->source, "columns not used: %s", unused->str);
    if (!header && weights->width > 2 + weights->count)
        ow_source_report(reading->source, "only the first %zu columns are used", 2 + weights->count);
}

static void name_networks(OwReading *reading, Weights *weights)
{
    for (size_t i = 0; i < weights->count; i++) {
        const char *heading = reading->sheet.header->cells[weights->places[i]].text;
        bool combined = ow_text_is(heading, "combined score|combined");
        OwRelation *relation = reading->relation;
        if (i > 0)
            relation = ow_source_add_relation(reading->source, "", reading->from, reading->to, 0);
        g_free(relation->name);
        relation->name = g_strdup(heading);
        relation->flags = combined ? OW_COMBINED : 0;
        weights->relations[i] = relation;
        weights->leading = combined ? i : weights->leading;
    }
}

bool ow_pairs_begin(OwReading *reading, GError **error)
{
    const OwRow *header = reading->sheet.header;
    Weights *weights = ow_reading_new_state(reading, sizeof *weights, NULL);
    weights->width = header ? header->width : ow_sheet_sample(&reading->sheet, 0)->width;
    weights->leading = OW_ABSENT;
    weights->verdict = reading->samples ? find_verdict(&reading->sheet) : OW_ABSENT;
    weights->full_score = MAX(reading->format->full_score, 1);
    if (reading->least > 1)
        reading->least /= weights->full_score;
    weights->relations[0] = reading->relation;
    find_weights(reading, weights);
    if (weights->count > MOST_NETWORKS)
        return ow_fail(error, "%s: over %d columns of weights, which is the limit", reading->sheet.row.file,
                       MOST_NETWORKS);
    if (header &&
        (weights->count != 1 || !ow_text_is(header->cells[weights->places[0]].text, WEIGHT_HEADINGS)))
        name_networks(reading, weights);
    if (reading->format->columns[0][0] == '*')
        report_unused_columns(reading, weights);
    if (weights->count == 0 && reading->least > 0)
        ow_source_report(reading->source, "it has no weights for min= to act on");
    return true;
}

bool ow_pairs_read(OwReading *reading, const OwRow *row, GError **error)
{
    const Weights *weights = reading->state;
    if (weights->count > 0 && row->width <= weights->places[0])
        return ow_row_fail(row, error, "%zu cells where %zu are needed; is the row cut short?", row->width,
                           weights->places[0] + 1);
    if (row->count > weights->width)
        return ow_row_fail(row, error, "%zu cells, but %s has %zu; quote a cell that holds the separator",
                           row->count, reading->sheet.header ? "the header" : "the first row",
                           weights->width);
    if (weights->verdict < row->count &&
        ow_text_is(row->cells[weights->verdict].text, "0|0.0|false|no|wt|wild type"))
        return ow_reading_drop(reading, row, "marked as not altered");
    if (weights->count == 0)
        return ow_reading_link(reading, row, ow_row_column(row, FROM), ow_row_column(row, TO));

    double values[MOST_NETWORKS];
    if (!ow_row_weights(row, weights->places, weights->count, values, error))
        return false;
    double largest = 0;
    for (size_t i = 0; i < weights->count; i++) {
        values[i] /= weights->full_score;
        largest = MAX(largest, values[i]);
    }
    if (largest == 0)
        return ow_reading_drop(reading, row, "a weight that is 0 or missing");
    uint32_t ends[2];
    if ((weights->leading < weights->count ? values[weights->leading] : largest) < reading->least)
        reading->below_least++;
    else if (ow_reading_ends(reading, row, ow_row_column(row, FROM), ow_row_column(row, TO), ends))
        for (size_t i = 0; i < weights->count; i++)
            if (values[i] > 0)
                ow_relation_add(weights->relations[i], ends[0], ends[1], MAX((float)values[i], G_MINFLOAT));
    return true;
}
