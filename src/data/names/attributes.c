/* Facts about nodes, gathered from all sources. */
#include <string.h>

#include "base/order.h"
#include "base/text.h"
#include "data/cohort/follow_up_columns.h"
#include "data/join.h"
#include "data/names/spelling.h"

typedef struct {
    const OwSource *source;
    const OwAttribute *attribute;
    size_t coverage;
} Offer;

static size_t nodes_covered(const OwJoin *join, const OwAttribute *attribute)
{
    const uint32_t *nodes = ow_join_nodes_of(join, attribute->names);
    size_t coverage = 0;
    for (uint32_t i = 0; i < attribute->values->len; i++)
        coverage += attribute->values->pdata[i] && nodes[i] != OW_NONE;
    return coverage;
}

static int widest_first(const void *a, const void *b)
{
    size_t first = ((const Offer *)a)->coverage;
    size_t second = ((const Offer *)b)->coverage;
    return (first < second) - (first > second);
}

/* A column that a command computed, such as subtype, must not blend with a loaded one of that name. */
static const char **column_for(const OwJoin *join, OwLayer *layer, const OwSource *source, const char *key)
{
    for (unsigned s = 0; s < join->sources->len && !source->computed; s++) {
        const OwSource *other = join->sources->pdata[s];
        if (other->computed && ow_source_find_attribute(other, layer->name, key)) {
            g_autofree char *renamed = g_strconcat("loaded_", key, NULL);
            return ow_layer_column(layer, g_string_chunk_insert_const(join->data->texts, renamed));
        }
    }
    return ow_layer_column(layer, key);
}

/* What came of putting one attribute into a layer's column. */
typedef struct {
    const char **values;
    OwColumnRole role;
    size_t overruled, updated; /* the nodes that had another value, and kept it or got later news */
    bool has_conflicts;        /* within the attribute itself */
} Filling;

static void fill(Filling *filling, uint32_t node, const char *value)
{
    const char *held = filling->values[node];
    if (held && g_ascii_strcasecmp(held, value) == 0)
        return;
    const char *later = held ? ow_later_value(filling->role, held, value) : value;
    filling->overruled += !later;
    filling->updated += held && later && filling->role != OW_OTHER_COLUMN;
    filling->values[node] = later ? later : held;
}

static void note_filling(OwJoin *join, const OwSource *source, const char *key, const Filling *filling)
{
    if (filling->has_conflicts)
        ow_join_note(join, "%s: some samples have several values of %s; each keeps the first in the alphabet",
                     source->name, key);
    if (filling->overruled > 0)
        ow_join_note(join, "%s: %zu sample%s keep the %s that another file gives", source->name,
                     filling->overruled, ow_plural(filling->overruled), key);
    if (filling->updated > 0)
        ow_join_note(join, "%s: for %zu sample%s another file gives another %s; the latest follow-up counts",
                     source->name, filling->updated, ow_plural(filling->updated), key);
}

/* One value for each of the places that the attribute's names lead to, whatever the order of the names. */
static void values_by_place(const OwAttribute *attribute, const uint32_t *places, const char **values,
                            Filling *filling)
{
    filling->has_conflicts = attribute->conflicts > 0;
    for (uint32_t i = 0; i < attribute->values->len; i++) {
        const char *value = attribute->values->pdata[i];
        if (!value || places[i] == OW_NONE)
            continue;
        const char *held = values[places[i]];
        const char *later = held ? ow_later_value(filling->role, held, value) : value;
        filling->has_conflicts |= !later;
        if (!later)
            later = strcmp(value, held) < 0 ? value : held;
        values[places[i]] = later;
    }
}

/* `offered` is scratch space for a value per node, and is empty before and after. */
static void take_offer(OwJoin *join, unsigned index, const Offer *offer, const char **offered)
{
    const OwAttribute *attribute = offer->attribute;
    const uint32_t *nodes = ow_join_nodes_of(join, attribute->names);
    Filling filling = {.values = column_for(join, ow_join_layer(join, index), offer->source, attribute->key),
                       .role = ow_column_role(attribute->key)};
    values_by_place(attribute, nodes, offered, &filling);
    for (const uint32_t *node = nodes; node < nodes + attribute->values->len; node++)
        if (*node != OW_NONE && offered[*node])
            fill(&filling, *node, g_steal_pointer(&offered[*node]));
    if (index == OW_SAMPLE)
        note_filling(join, offer->source, attribute->key, &filling);
}

/* Where sources disagree, the one that covers most nodes wins, so that a column keeps one vocabulary. */
void ow_join_attributes(OwJoin *join, unsigned index)
{
    OwLayer *layer = join->data->layers->pdata[index];
    g_autoptr(GArray) offers = g_array_new(false, false, sizeof(Offer));
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwSource *source = join->sources->pdata[s];
        const OwNames *names = ow_source_find_names(source, layer->name);
        for (unsigned i = 0; i < source->attributes->len; i++) {
            Offer offer = {source, source->attributes->pdata[i], 0};
            offer.coverage = offer.attribute->names == names ? nodes_covered(join, offer.attribute) : 0;
            if (offer.coverage > 0)
                g_array_append_val(offers, offer);
        }
    }
    g_array_sort(offers, widest_first);
    g_autofree const char **offered = g_new0(const char *, layer->count + 1);
    for (unsigned i = 0; i < offers->len; i++)
        take_offer(join, index, &g_array_index(offers, Offer, i), offered);
}

/* Samples whose barcodes name one patient are one patient's, whatever a column calls some of them. */
static void name_barcode_patients(OwJoin *join, OwLayer *samples)
{
    g_autoptr(OwNames) barcodes = ow_names_new(NULL, NULL);
    g_autofree uint32_t *barcode_of = g_new(uint32_t, samples->count + 1);
    for (uint32_t sample = 0; sample < samples->count; sample++) {
        g_autofree char *patient = ow_patient_of_sample(samples->names[sample]);
        barcode_of[sample] = patient ? ow_names_add(barcodes, patient, strlen(patient)) : OW_NONE;
    }
    if (ow_names_count(barcodes) == 0)
        return;
    const char **patients = ow_layer_column(samples, "patient");
    g_autofree const char **given = g_new0(const char *, ow_names_count(barcodes));
    for (uint32_t sample = samples->count; sample-- > 0;)
        if (barcode_of[sample] != OW_NONE && patients[sample])
            given[barcode_of[sample]] = patients[sample];
    for (uint32_t sample = 0; sample < samples->count; sample++) {
        uint32_t barcode = barcode_of[sample];
        if (barcode != OW_NONE)
            patients[sample] =
                given[barcode] ? given[barcode]
                               : g_string_chunk_insert(join->data->texts, ow_names_text(barcodes, barcode));
    }
}

/* The samples by their value in a column, or else by their own name. */
typedef struct {
    const OwNaming *naming;
    OwNames *keys;
    uint32_t *key_of;     /* each sample */
    OwSparse *samples;    /* of each key */
    const char **offered; /* scratch space for a value per sample or key; empty between uses */
} Referrers;

static void clear_referrers(Referrers *referrers)
{
    g_clear_pointer(&referrers->keys, ow_names_free);
    g_clear_pointer(&referrers->samples, ow_unref);
    g_free(referrers->key_of);
    g_free(referrers->offered);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Referrers, clear_referrers)

static Referrers referrers_by(const OwJoin *join, const char *column)
{
    const OwLayer *samples = ow_layer(join->data, OW_SAMPLE);
    const char *const *values = ow_dataset_attribute(join->data, OW_SAMPLE, column);
    OwNames *keys = ow_names_new(NULL, NULL);
    uint32_t *key_of = g_new(uint32_t, samples->count + 1);
    for (uint32_t sample = 0; sample < samples->count; sample++)
        key_of[sample] =
            ow_names_add_folded(keys, values && values[sample] ? values[sample] : samples->names[sample]);
    g_autofree uint32_t *all = ow_sequence(samples->count);
    OwPairs pairs = {.count = samples->count, .row = key_of, .column = all};
    return (Referrers){samples->naming, keys, key_of,
                       ow_sparse_from_pairs(ow_names_count(keys), samples->count, &pairs),
                       g_new0(const char *, samples->count + 1)};
}

/* With `by_sample`, a sample's name leads to its patient too. A barcode without a tissue always does. */
static uint32_t find_key(const Referrers *referrers, const char *name, bool by_sample)
{
    uint32_t key = ow_names_find_folded(referrers->keys, name);
    OwBarcode barcode;
    if (key != OW_NONE ||
        !(by_sample || (ow_parse_barcode(name, &barcode) && barcode.tissue == OW_NO_TISSUE)))
        return key;
    uint32_t sample = ow_naming_find(referrers->naming, name);
    return sample == OW_NONE ? OW_NONE : referrers->key_of[sample];
}

/* For a table whose own names are not the cohort's: the column that holds most of those, or NULL. */
static const OwAttribute *find_id_column(const OwSource *source, const OwNames *names,
                                         const Referrers *referrers)
{
    for (uint32_t row = 0; row < ow_names_count(names); row++)
        if (find_key(referrers, ow_names_text(names, row), true) != OW_NONE)
            return NULL;
    const OwAttribute *best = NULL;
    size_t most = 0;
    for (unsigned i = 0; i < source->attributes->len; i++) {
        const OwAttribute *column = source->attributes->pdata[i];
        g_autofree char *heading = ow_fold(column->key);
        /* Ages and grades would match numbered samples by chance. */
        bool takes_numbers = g_str_has_suffix(heading, "ID");
        size_t matches = 0;
        for (uint32_t row = 0; column->names == names && row < column->values->len; row++) {
            const char *value = column->values->pdata[row];
            matches += value && (takes_numbers || !ow_parse_number(value, &(double){0})) &&
                       find_key(referrers, value, true) != OW_NONE;
        }
        if (matches > most) {
            best = column;
            most = matches;
        }
    }
    return best;
}

/* Each row's key, or OW_NONE; free with g_free. A row that samples refer to counts as matched. */
static uint32_t *match_rows(OwJoin *join, const OwSource *source, const OwNames *names,
                            const Referrers *referrers)
{
    bool of_samples = g_str_equal(ow_names_layer(names), "sample");
    bool of_patients = g_str_equal(ow_names_layer(names), "patient");
    bool is_table = !ow_source_links(source, names) && (of_samples || of_patients);
    const OwAttribute *ids = is_table ? find_id_column(source, names, referrers) : NULL;
    uint32_t *nodes = ow_join_nodes_of(join, names);
    uint32_t *keys = g_new(uint32_t, ow_names_count(names) + 1);
    for (uint32_t row = 0; row < ow_names_count(names); row++) {
        const char *name = ids ? ow_attribute_value(ids, row) : ow_names_text(names, row);
        keys[row] = name ? find_key(referrers, name, of_patients) : OW_NONE;
        if (name && ids && of_samples)
            nodes[row] = ow_naming_find(referrers->naming, name);
        if (keys[row] != OW_NONE && nodes[row] == OW_NONE)
            nodes[row] = referrers->samples->column[referrers->samples->start[keys[row]]];
    }
    if (!ids)
        return keys;
    ow_join_note(join, "%s: its column %s has the cohort's names, so rows are matched by that", source->name,
                 ids->key);
    for (unsigned i = 0; of_samples && i < source->attributes->len; i++)
        take_offer(join, OW_SAMPLE, &(Offer){source, source->attributes->pdata[i], 0}, referrers->offered);
    return keys;
}

/* A row describes every sample that refers to it. */
static void share_rows(OwJoin *join, const OwSource *source, const OwNames *names, const Referrers *referrers)
{
    g_autofree uint32_t *keys = match_rows(join, source, names, referrers);
    const OwSparse *samples = referrers->samples;
    const char **offered = referrers->offered;
    /* Of a table of samples, the rows have had their say on the samples that they name. */
    bool only_gaps = g_str_equal(ow_names_layer(names), "sample");
    for (unsigned i = 0; i < source->attributes->len; i++) {
        const OwAttribute *attribute = source->attributes->pdata[i];
        if (attribute->names != names)
            continue;
        Filling filling = {.role = ow_column_role(attribute->key)};
        values_by_place(attribute, keys, offered, &filling);
        for (const uint32_t *key = keys; key < keys + attribute->values->len; key++) {
            if (*key == OW_NONE || !offered[*key])
                continue;
            if (!filling.values)
                filling.values = column_for(join, ow_join_layer(join, OW_SAMPLE), source, attribute->key);
            for (uint32_t entry = samples->start[*key]; entry < samples->start[*key + 1]; entry++)
                if (!only_gaps || !filling.values[samples->column[entry]])
                    fill(&filling, samples->column[entry], offered[*key]);
            offered[*key] = NULL;
        }
        if (!only_gaps)
            note_filling(join, source, attribute->key, &filling);
    }
}

void ow_join_patients(OwJoin *join)
{
    /* A table of samples may name whole patients too. COSMIC gives sites by classification. */
    static const struct {
        const char *layer, *column;
    } TABLES[] = {{"sample", "patient"}, {"patient", "patient"}, {"classification", "classification"}};
    name_barcode_patients(join, ow_join_layer(join, OW_SAMPLE));
    for (size_t i = 0; i < G_N_ELEMENTS(TABLES); i++) {
        g_auto(Referrers) referrers = {0};
        for (unsigned s = 0; s < join->sources->len; s++) {
            const OwSource *source = join->sources->pdata[s];
            const OwNames *names = ow_source_find_names(source, TABLES[i].layer);
            if (!names || source->attributes->len == 0)
                continue;
            if (!referrers.keys)
                referrers = referrers_by(join, TABLES[i].column);
            share_rows(join, source, names, &referrers);
        }
    }
}
