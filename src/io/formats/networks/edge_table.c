#include "io/formats/networks/edge_table.h"

#include <math.h>

#include "io/formats/columns.h"
#include "io/formats/doubts.h"

enum { FROM, TO, MOST_NETWORKS = OW_MOST_NAMED, LEAST_IDENTIFIER = 100000 };

#define STRING_CHANNELS                                                                                      \
    "neighborhood*|fusion|cooccurence|cooccurrence|homology|coexpression*|experiment*|database*|textmining*"

typedef struct {
    size_t count;
    size_t places[MOST_NETWORKS];
    OwRelation *relations[MOST_NETWORKS];
    double full_score;
    size_t leading; /* the one that min= looks at; OW_ABSENT for the largest */
} Weights;

/* What a column's heading and first cells allow it to be. */
typedef enum { NO_WEIGHT, WEIGHT, CHANNEL, BLANK, FLAG, DOUBTFUL } Use;

static bool has_other_meaning(const char *heading)
{
    return ow_text_is(heading, OW_P_HEADINGS "|" OW_Q_HEADINGS "||unnamed*|index|fold|row|id|rank") ||
           ow_heading_matches(
               heading, "pmid|pubmed|[pq].?val|fdr|entrez|tax|year|distance|[^a-z]id([^a-z]|$)|id.?[ab12]$");
}

static Use use_of(const OwReading *reading, size_t place)
{
    const OwSheet *sheet = &reading->sheet;
    const char *heading = sheet->header->cells[place].text;
    if (place == reading->places[FROM] || place == reading->places[TO] || ow_sheet_is_index(sheet, place) ||
        has_other_meaning(heading))
        return NO_WEIGHT;
    if (!ow_sheet_is_numeric(sheet, place) && !ow_sheet_all(sheet, place, ow_cell_is_missing))
        return NO_WEIGHT;
    if (ow_text_is(heading, OW_WEIGHT_HEADINGS))
        return WEIGHT;
    if (ow_text_is(heading, STRING_CHANNELS) && ow_sheet_is_numeric(sheet, place))
        return CHANNEL;
    Use use = BLANK;
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)); i++) {
        double value = 0;
        ow_cell_parse(row, ow_row_cell(row, place), &value, NULL);
        if (value < 0 || value > 1)
            return DOUBTFUL;
        if (value > 0 && use != CHANNEL)
            use = value < 1 ? CHANNEL : FLAG;
    }
    bool describes_edge =
        ow_text_is(heading, "label|class|is *|directed|interacts|positive|valid*|significant");
    return use == FLAG && describes_edge ? NO_WEIGHT : use;
}

static bool refuse_doubtful(const OwReading *reading, size_t place, GError **error)
{
    g_autofree char *column = ow_column_name(&reading->sheet, place);
    g_autofree char *option = ow_option_text("weight", column);
    return ow_refuse(reading, error,
                     "is column %s the strength of an edge? Add %s if so, or else weight=none", column,
                     option);
}

/* In a network, each column of fractions is a channel. Beside others, a sparse one may start with nothing. */
static bool find_channels(const OwReading *reading, Weights *weights, GError **error)
{
    size_t count = reading->sheet.header->count;
    g_autofree Use *uses = g_new(Use, count + 1);
    bool seen[DOUBTFUL + 1] = {0};
    for (size_t place = 0; place < count; place++) {
        uses[place] = use_of(reading, place);
        seen[uses[place]] = true;
    }
    for (size_t place = 0; place < count; place++) {
        Use use = uses[place];
        if (use == DOUBTFUL && !seen[WEIGHT])
            return refuse_doubtful(reading, place, error);
        if (use != WEIGHT && use != CHANNEL && !(seen[CHANNEL] && (use == BLANK || use == FLAG)))
            continue;
        if (weights->count == MOST_NETWORKS)
            return ow_fail(error, "%s: over %d columns of weights, which is the limit",
                           reading->sheet.row.file, MOST_NETWORKS);
        weights->places[weights->count++] = place;
    }
    return true;
}

/* Such as PubMed's. */
static bool may_be_identifier(OwCell cell)
{
    double value = ow_cell_number(cell);
    return value == floor(value) && (value <= 0 || value >= LEAST_IDENTIFIER);
}

static bool find_weights(OwReading *reading, Weights *weights, GError **error)
{
    const OwSheet *sheet = &reading->sheet;
    if (ow_reading_names(reading, "weight") || reading->samples) {
        weights->count = ow_named_columns(reading, "weight", weights->places);
        return sheet->header || weights->count <= 1 ||
               ow_fail(error, "%s: several weights need a header to name them", sheet->row.file);
    }
    bool network = reading->relation->from == reading->relation->to;
    size_t place = OW_ABSENT;
    if (sheet->header)
        place = ow_header_find(sheet->header, network ? "weight" : OW_WEIGHT_HEADINGS);
    else if (MAX(reading->places[FROM], reading->places[TO]) == 1 && ow_sheet_is_numeric(sheet, 2))
        place = 2;
    if (!sheet->header && place != OW_ABSENT && ow_sheet_all(sheet, place, may_be_identifier) &&
        ow_cell_number(ow_row_cell(ow_sheet_sample(sheet, 0), place)) > 0)
        return refuse_doubtful(reading, place, error);
    if (place != OW_ABSENT)
        weights->places[weights->count++] = place;
    return place != OW_ABSENT || !sheet->header || !network || find_channels(reading, weights, error);
}

static void name_networks(OwReading *reading, Weights *weights)
{
    for (size_t i = 0; i < weights->count; i++) {
        const char *heading = ow_row_cell(reading->sheet.header, weights->places[i]).text;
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
    if (header && reading->relation->from == reading->relation->to && !reading->samples &&
        !ow_reading_is_described(reading) && !ow_reading_has_no_samples(reading))
        return ow_refuse(reading, error,
                         "pairs of genes with a column of samples; add kind=fusion if they are fusions, or "
                         "from= and to= if they are a network");
    Weights *weights = ow_reading_new_state(reading, sizeof *weights, NULL);
    weights->leading = OW_ABSENT;
    weights->full_score = MAX(reading->format->full_score, 1);
    if (reading->least > 1)
        reading->least /= weights->full_score;
    weights->relations[0] = reading->relation;
    if (!find_weights(reading, weights, error))
        return false;
    bool is_only_weight = weights->count == 1 && header &&
                          (ow_reading_names(reading, "weight") ||
                           ow_text_is(header->cells[weights->places[0]].text, OW_WEIGHT_HEADINGS));
    if (header && !is_only_weight)
        name_networks(reading, weights);
    if (header && !is_only_weight && weights->count > 0 && weights->leading == OW_ABSENT &&
        !ow_reading_names(reading, "weight"))
        ow_source_report(reading->source, "each column of weights is a network (weight= picks)");
    if (reading->format->columns[0][0] == '*')
        ow_attend_to_unused_columns(reading, weights->places, weights->count, OW_ROWS_ARE_LINKS, NULL);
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
    if (row->count > reading->width)
        return ow_reading_fail_wide_row(reading, row, error);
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
