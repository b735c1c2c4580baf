/* Numbers the nodes of a layer and chooses how they are spelled. */
#include <string.h>

#include "base/text.h"
#include "data/join.h"
#include "data/names/spelling.h"

typedef struct {
    const char *text;
    bool listed; /* by a table */
    bool mixed;  /* its names differ by more than letter case */
} Spelling;

typedef struct {
    OwJoin *join;
    OwLayer *layer;
    GArray *spellings; /* Spelling, one per key */
    bool respelled;    /* some node is not shown as its key */
    unsigned placeholders;
} Numbering;

/* A file that has this share of approved symbols is up to date. */
static const double CURRENT_SHARE = 0.9;

/* Id tables and clinical tables describe genes and samples, but add none. The built-in genes are all there,
 * so that the set of genes does not depend on which other parts have joined. */
static bool makes_nodes(const OwSource *source, const OwNames *names, unsigned layer)
{
    return ow_source_links(source, names) || (source->part && layer == OW_GENE) ||
           (layer != OW_GENE && layer != OW_SAMPLE && strcmp(ow_names_layer(names), "patient") != 0);
}

static bool spells_better(Spelling offer, Spelling held)
{
    if (offer.listed != held.listed)
        return offer.listed;
    size_t length = strlen(offer.text);
    size_t held_length = strlen(held.text);
    return length != held_length ? length < held_length : strcmp(offer.text, held.text) < 0;
}

static uint32_t add_key(Numbering *numbering, const char *name, const OwResolved *resolved)
{
    bool by_table = resolved->listed || (resolved->rivals[0] && !resolved->owned);
    Spelling offer = {by_table ? resolved->key : name, resolved->listed, false};
    if (resolved->undecorated && !resolved->listed)
        offer.text = g_string_chunk_insert(numbering->join->data->texts, resolved->owned);
    numbering->respelled = numbering->respelled || offer.text != resolved->key;
    uint32_t key = ow_names_add_folded(numbering->layer->naming->keys, resolved->key);
    if (key == numbering->spellings->len) {
        g_array_append_val(numbering->spellings, offer);
        return key;
    }
    Spelling *held = &g_array_index(numbering->spellings, Spelling, key);
    if (strcmp(offer.text, held->text) == 0 && offer.listed == held->listed)
        return key;
    offer.mixed = held->mixed = held->mixed || g_ascii_strcasecmp(offer.text, held->text) != 0;
    if (spells_better(offer, *held))
        *held = offer;
    return key;
}

static const char *trouble_with(const OwLayer *layer, const char *name, const OwResolved *resolved)
{
    if (!resolved->key)
        return "left out as normal tissue";
    if (resolved->rivals[0])
        return "ambiguous alias, not joined";
    if (resolved->loosely)
        return "joined by its words, not exactly; a mapping table overrules this";
    if (layer->naming->rule != OW_BY_SYMBOL || resolved->listed)
        return NULL;
    if (ow_is_date(name))
        return "a date, which a spreadsheet made of a gene symbol such as SEPT2 or MARCH1";
    if (strcmp(layer->name, "gene") != 0)
        return NULL;
    if (g_ascii_isdigit(*name) && ow_gene_shape(name) == OW_STRING_ID)
        return "STRING protein that no protein.info file names";
    return ow_aliases_have_approved(layer->naming->aliases) ? "gene in no id table, kept as it is" : NULL;
}

static void record_trouble(Numbering *numbering, const OwSource *source, const OwNames *names, uint32_t index,
                           const OwResolved *resolved)
{
    const char *name = ow_names_text(names, index);
    const char *reason = trouble_with(numbering->layer, name, resolved);
    if (!reason)
        return;
    g_autofree char *explained = NULL;
    if (resolved->rivals[0])
        explained = g_strdup_printf("%s (%s or %s)", name, resolved->rivals[0], resolved->rivals[1]);
    else if (resolved->loosely)
        explained = g_strdup_printf("%s (%s)", name, resolved->key);
    if (explained)
        name = g_string_chunk_insert(numbering->join->data->texts, explained);
    bool quiet = resolved->rivals[0] && numbering->layer->naming->by_human_genes;
    ow_join_unmatched(numbering->join, source, (OwDrop){ow_names_line(names, index), reason, name, quiet});
}

static bool uses_current_symbols(const OwNaming *naming, const OwNames *names)
{
    uint32_t current = 0;
    for (uint32_t i = 0; i < ow_names_count(names); i++) {
        g_auto(OwResolved) resolved = ow_naming_resolve(naming, ow_names_text(names, i));
        current += resolved.listed && resolved.claim == OW_ALIAS_APPROVED;
    }
    return current >= CURRENT_SHARE * ow_names_count(names);
}

static bool is_in_a_cohort(const OwJoin *join, const char *name)
{
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwSource *source = join->sources->pdata[s];
        if (ow_source_has_links(source, "sample", "gene") &&
            ow_names_find(ow_source_find_names(source, "gene"), name, strlen(name)) != OW_NONE)
            return true;
    }
    return false;
}

/* Among current symbols, a synonym is likelier another species' gene, as influenza's PB1 is in Reactome. So
 * is a previous symbol beside its successor. A tumor's genes are all human. */
static bool is_namesake(const OwJoin *join, const OwNames *names, const char *name,
                        const OwResolved *resolved)
{
    if (!resolved->listed || resolved->claim < OW_ALIAS_PREVIOUS || ow_same_name(name, resolved->key))
        return false;
    bool has_successor = ow_names_find(names, resolved->key, strlen(resolved->key)) != OW_NONE;
    return (resolved->claim > OW_ALIAS_PREVIOUS || has_successor) && !is_in_a_cohort(join, name);
}

/* Enters the key of each name in join->nodes, for want of node numbers so far. */
static void add_keys(Numbering *numbering, const OwSource *source, const OwNames *names)
{
    uint32_t *keys = ow_join_nodes_of(numbering->join, names);
    const OwNaming *naming = numbering->layer->naming;
    /* A built-in part's genes have their present symbols already. */
    bool is_packed = source->part && source->part != OW_PART_TCGA && ow_aliases_are_empty(naming->aliases);
    bool as_given = is_packed || ow_source_is_as_given(source);
    bool is_current = !as_given && naming->rule == OW_BY_SYMBOL &&
                      !ow_source_has_links(source, "sample", "gene") && uses_current_symbols(naming, names);
    for (uint32_t i = 0; i < ow_names_count(names); i++) {
        const char *name = ow_names_text(names, i);
        if (naming->rule == OW_BY_BARCODE && ow_is_placeholder_sample(name)) {
            keys[i] = add_key(numbering, source->name, &(OwResolved){.key = source->name});
            numbering->placeholders++;
            continue;
        }
        g_auto(OwResolved) resolved = as_given ? (OwResolved){.key = name} : ow_naming_resolve(naming, name);
        if (is_current && is_namesake(numbering->join, names, name, &resolved)) {
            keys[i] = add_key(numbering, name, &(OwResolved){.key = name});
            ow_join_unmatched(numbering->join, source,
                              (OwDrop){ow_names_line(names, i), "alias among current symbols, not joined",
                                       name, naming->by_human_genes});
            continue;
        }
        keys[i] = resolved.key ? add_key(numbering, name, &resolved) : OW_NONE;
        if (!as_given)
            record_trouble(numbering, source, names, i, &resolved);
    }
}

/* No one of hsa-miR-16-5p and hsa-miR-16-3p stands for both. */
static const char *shown_name(const Numbering *numbering, uint32_t key)
{
    const Spelling *spelling = &g_array_index(numbering->spellings, Spelling, key);
    bool by_stem = spelling->mixed && numbering->layer->naming->rule == OW_BY_MIRNA_STEM;
    g_autofree char *stem = by_stem ? ow_mirna_stem(spelling->text) : NULL;
    return stem ? g_string_chunk_insert(numbering->join->data->texts, stem) : spelling->text;
}

static void number_nodes(const Numbering *numbering)
{
    OwLayer *layer = numbering->layer;
    OwNaming *naming = layer->naming;
    uint32_t count = numbering->spellings->len;
    g_autofree const char **shown = g_new(const char *, count + 1);
    g_autofree uint32_t *places = g_new(uint32_t, count + 1);
    g_autoptr(OwNames) respelled = numbering->respelled ? ow_names_new(NULL, NULL) : NULL;
    for (uint32_t key = 0; key < count; key++) {
        shown[key] = shown_name(numbering, key);
        places[key] = respelled ? ow_names_add_folded(respelled, shown[key]) : key;
    }
    const OwNames *sorted = respelled ? respelled : naming->keys;
    g_autofree uint32_t *ranks = ow_names_ranks(sorted);
    layer->count = ow_names_count(sorted);
    layer->names = g_new0(const char *, layer->count + 1);
    naming->node_of_key = g_new(uint32_t, count + 1);
    for (uint32_t key = 0; key < count; key++) {
        naming->node_of_key[key] = ranks[places[key]];
        layer->names[naming->node_of_key[key]] = shown[key];
    }
}

static void note_joins(OwJoin *join, const OwLayer *layer, const OwSource *source, const OwNames *names)
{
    const uint32_t *nodes = ow_join_nodes_of(join, names);
    size_t renamed = 0;
    uint32_t example = 0;
    for (uint32_t i = 0; i < ow_names_count(names); i++) {
        const char *name = ow_names_text(names, i);
        if (nodes[i] == OW_NONE || name == layer->names[nodes[i]] ||
            ow_same_name(name, layer->names[nodes[i]]) || ow_is_placeholder_sample(name))
            continue;
        if (renamed++ == 0 || strcmp(name, ow_names_text(names, example)) < 0)
            example = i;
    }
    bool barcodes = layer->naming->rule == OW_BY_BARCODE;
    if (renamed > 0 && layer->naming->by_human_genes && ow_aliases_are_empty(layer->naming->aliases)) {
        join->renamed += renamed;
        if (!join->old_name || strcmp(ow_names_text(names, example), join->old_name) < 0) {
            join->old_name = ow_names_text(names, example);
            join->new_name = layer->names[nodes[example]];
        }
    } else if (renamed > 0)
        ow_join_note(join, "%s: joined %zu of %u %s %s, such as %s to %s", source->name, renamed,
                     ow_names_count(names), layer->name,
                     barcodes ? "barcodes to shorter ones" : "names to others", ow_names_text(names, example),
                     layer->names[nodes[example]]);
}

void ow_join_nodes(OwJoin *join, unsigned index)
{
    OwLayer *layer = ow_join_layer(join, index);
    layer->naming = ow_naming_new(join->sources, layer->name, ow_layer(join->data, OW_GENE)->naming);
    g_autoptr(GArray) spellings = g_array_new(false, false, sizeof(Spelling));
    Numbering numbering = {.join = join, .layer = layer, .spellings = spellings};
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwSource *source = join->sources->pdata[s];
        const OwNames *names = ow_source_find_names(source, layer->name);
        if (names)
            g_hash_table_insert(join->nodes, (void *)names, g_new(uint32_t, ow_names_count(names) + 1));
        if (names && makes_nodes(source, names, index))
            add_keys(&numbering, source, names);
    }
    number_nodes(&numbering);
    if (numbering.placeholders > 0)
        ow_join_note(join,
                     "%u sample%s with a placeholder for a barcode, such as TUMOR, took the name of the file",
                     numbering.placeholders, ow_plural(numbering.placeholders));
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwSource *source = join->sources->pdata[s];
        const OwNames *names = ow_source_find_names(source, layer->name);
        if (!names)
            continue;
        uint32_t *nodes = ow_join_nodes_of(join, names);
        bool has_keys = makes_nodes(source, names, index);
        for (uint32_t i = 0; i < ow_names_count(names); i++) {
            if (!has_keys)
                nodes[i] = ow_naming_find(layer->naming, ow_names_text(names, i));
            else if (nodes[i] != OW_NONE)
                nodes[i] = layer->naming->node_of_key[nodes[i]];
        }
        if (has_keys && !source->part && index != join->doid && index != join->phenotype)
            note_joins(join, layer, source, names);
    }
}
