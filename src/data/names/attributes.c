/* Facts about nodes, gathered from all sources. */
#include <string.h>

#include "base/order.h"
#include "base/text.h"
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

/* Fills the gaps in the layer's column. Returns how often it had another value already.
 * `offered` is scratch space for a value per node, and is empty before and after. */
static size_t take_offer(const OwJoin *join, OwLayer *layer, const Offer *offer, const char **offered)
{
    const OwAttribute *attribute = offer->attribute;
    const uint32_t *nodes = ow_join_nodes_of(join, attribute->names);
    for (uint32_t i = 0; i < attribute->values->len; i++) {
        const char *value = attribute->values->pdata[i];
        if (value && nodes[i] != OW_NONE && (!offered[nodes[i]] || strcmp(value, offered[nodes[i]]) < 0))
            offered[nodes[i]] = value;
    }
    const char **values = column_for(join, layer, offer->source, attribute->key);
    size_t overruled = 0;
    for (const uint32_t *node = nodes; node < nodes + attribute->values->len; node++) {
        if (*node == OW_NONE || !offered[*node])
            continue;
        overruled += values[*node] && g_ascii_strcasecmp(values[*node], offered[*node]) != 0;
        values[*node] = values[*node] ? values[*node] : offered[*node];
        offered[*node] = NULL;
    }
    return overruled;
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
    for (unsigned i = 0; i < offers->len; i++) {
        const Offer *offer = &g_array_index(offers, Offer, i);
        size_t overruled = take_offer(join, layer, offer, offered);
        if (index == OW_SAMPLE && overruled > 0)
            ow_join_note(join, "%s: %zu sample%s keep the %s that a file with more samples gives",
                         offer->source->name, overruled, ow_plural(overruled), offer->attribute->key);
        if (index == OW_SAMPLE && offer->attribute->conflicts > 0)
            ow_join_note(join,
                         "%s: some samples have several values of %s; each keeps the first in the alphabet",
                         offer->source->name, offer->attribute->key);
    }
}

static void name_barcode_patients(OwJoin *join, OwLayer *samples)
{
    const char **patients = NULL;
    for (uint32_t sample = 0; sample < samples->count; sample++) {
        g_autofree char *patient = ow_patient_of_sample(samples->names[sample]);
        if (!patient)
            continue;
        if (!patients)
            patients = ow_layer_column(samples, "patient");
        if (!patients[sample])
            patients[sample] = g_string_chunk_insert(join->data->texts, patient);
    }
}

/* The samples by their value in a column, or else by their own name. */
typedef struct {
    OwNames *keys;
    OwSparse *samples; /* of each key */
} Referrers;

static Referrers referrers_by(const OwJoin *join, const char *column)
{
    const OwLayer *samples = ow_layer(join->data, OW_SAMPLE);
    const char *const *values = ow_dataset_attribute(join->data, OW_SAMPLE, column);
    OwNames *keys = ow_names_new(NULL, NULL);
    g_autofree uint32_t *key_of = g_new(uint32_t, samples->count + 1);
    for (uint32_t sample = 0; sample < samples->count; sample++)
        key_of[sample] =
            ow_names_add_folded(keys, values && values[sample] ? values[sample] : samples->names[sample]);
    g_autofree uint32_t *all = ow_sequence(samples->count);
    OwPairs pairs = {.count = samples->count, .row = key_of, .column = all};
    return (Referrers){keys, ow_sparse_from_pairs(ow_names_count(keys), samples->count, &pairs)};
}

/* A row describes every sample that refers to it, and so counts as matched. It only fills gaps. */
static void share_rows(OwJoin *join, const OwSource *source, const OwNames *names, const Referrers *referrers)
{
    uint32_t *nodes = ow_join_nodes_of(join, names);
    g_autofree uint32_t *key_of = g_new(uint32_t, ow_names_count(names) + 1);
    const OwSparse *samples = referrers->samples;
    for (uint32_t row = 0; row < ow_names_count(names); row++) {
        key_of[row] = ow_names_find_folded(referrers->keys, ow_names_text(names, row));
        if (key_of[row] != OW_NONE && nodes[row] == OW_NONE)
            nodes[row] = samples->column[samples->start[key_of[row]]];
    }
    for (unsigned i = 0; i < source->attributes->len; i++) {
        const OwAttribute *attribute = source->attributes->pdata[i];
        const char **values = NULL;
        for (uint32_t row = attribute->names == names ? attribute->values->len : 0; row-- > 0;) {
            const char *value = attribute->values->pdata[row];
            if (!value || key_of[row] == OW_NONE)
                continue;
            values =
                values ? values : column_for(join, ow_join_layer(join, OW_SAMPLE), source, attribute->key);
            for (uint32_t entry = samples->start[key_of[row]]; entry < samples->start[key_of[row] + 1];
                 entry++)
                if (!values[samples->column[entry]])
                    values[samples->column[entry]] = value;
        }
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
        Referrers referrers = {0};
        for (unsigned s = 0; s < join->sources->len; s++) {
            const OwSource *source = join->sources->pdata[s];
            const OwNames *names = ow_source_find_names(source, TABLES[i].layer);
            if (!names || source->attributes->len == 0)
                continue;
            if (!referrers.keys)
                referrers = referrers_by(join, TABLES[i].column);
            share_rows(join, source, names, &referrers);
        }
        g_clear_pointer(&referrers.keys, ow_names_free);
        g_clear_pointer(&referrers.samples, ow_sparse_unref);
    }
}
