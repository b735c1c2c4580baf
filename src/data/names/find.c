/* From what a user types to a node. */
#include "base/text.h"
#include "data/join.h"
#include "data/names/spelling.h"

static void claim_member_diseases(const OwJoin *join, OwAliases *labels)
{
    const OwSparse *members = join->cancers;
    for (uint32_t cancer = 0; cancer < members->rows; cancer++)
        for (uint32_t entry = members->start[cancer]; entry < members->start[cancer + 1]; entry++)
            ow_aliases_claim(labels, ow_node_name(join->data, join->disease, members->column[entry]),
                             ow_node_name(join->data, OW_CANCER, cancer), OW_ALIAS_WEAK_SYNONYM);
}

void ow_join_labels(OwJoin *join, unsigned index)
{
    OwLayer *layer = ow_join_layer(join, index);
    layer->labels = ow_dataset_attribute(join->data, index, "name");
    OwAliases *labels = layer->naming->labels = ow_aliases_new();
    for (uint32_t node = 0; layer->labels && node < layer->count; node++) {
        if (!layer->labels[node])
            continue;
        ow_aliases_claim(labels, layer->names[node], layer->names[node], OW_ALIAS_APPROVED);
        ow_aliases_claim(labels, layer->labels[node], layer->names[node], OW_ALIAS_LABEL);
    }
    if (index == OW_CANCER && join->cancers)
        claim_member_diseases(join, labels);
    ow_aliases_settle(labels);
}

/* A cancer also answers to every name of its diseases. */
static OwMeaning meaning_of_label(const OwDataset *data, unsigned layer, const char *name)
{
    const OwNaming *naming = ow_layer(data, layer)->naming;
    OwMeaning meaning = ow_aliases_meaning(naming->labels, name);
    unsigned diseases =
        layer == OW_CANCER && !meaning.name ? ow_dataset_find_layer(data, "disease") : OW_NONE;
    if (diseases == OW_NONE)
        return meaning;
    g_auto(OwResolved) disease = ow_naming_resolve(ow_layer(data, diseases)->naming, name);
    return disease.listed ? ow_aliases_meaning(naming->labels, disease.key) : meaning;
}

static bool explain_miss(const OwLayer *layer, const char *name, OwMeaning label, GError **error)
{
    g_auto(OwResolved) resolved = ow_naming_resolve(layer->naming, name);
    const char *const *rivals = label.rivals[0] ? label.rivals : resolved.rivals;
    if (rivals[0])
        return ow_fail(error, "\"%.200s\" is ambiguous: it may be %s or %s", name, rivals[0], rivals[1]);
    if (!resolved.key)
        return ow_fail(error, "%.200s is normal tissue, which is left out of the cohort", name);
    if (layer->naming->rule == OW_BY_SYMBOL && ow_is_date(name))
        return ow_fail(error, "no %s \"%s\"; it is a date, which a spreadsheet made of a gene symbol",
                       layer->name, name);
    OwSuggester suggester = {.typed = name};
    for (uint32_t node = 0; node < layer->count; node++) {
        ow_suggester_offer(&suggester, layer->names[node]);
        if (layer->labels && layer->labels[node])
            ow_suggester_offer(&suggester, layer->labels[node]);
    }
    return ow_suggester_fail(&suggester, layer->name, layer->count == 0 ? "none is loaded" : NULL, error);
}

uint32_t ow_dataset_find(const OwDataset *data, unsigned layer, const char *name, GError **error)
{
    const OwNaming *naming = ow_layer(data, layer)->naming;
    uint32_t node = ow_naming_find(naming, name);
    if (node != OW_NONE)
        return node;
    OwMeaning label = meaning_of_label(data, layer, name);
    if (label.name && !label.rivals[0])
        node = ow_naming_find(naming, label.name);
    if (node == OW_NONE && error)
        explain_miss(ow_layer(data, layer), name, label, error);
    return node;
}
