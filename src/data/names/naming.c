#include "data/names/naming.h"

#include <string.h>

#include "data/builtin/human_genes.h"
#include "data/names/spelling.h"

enum { TISSUES = 100 };

/* Offers each "name" attribute of a layer as an alias of the id that has it. */
static void claim_labels(OwNaming *naming, const GPtrArray *sources, const char *layer, OwAliasRank claim)
{
    for (unsigned s = 0; s < sources->len; s++) {
        const OwAttribute *labels = ow_source_find_attribute(sources->pdata[s], layer, "name");
        for (uint32_t i = 0; labels && i < labels->values->len; i++) {
            const char *id = ow_names_text(labels->names, i);
            const char *label = ow_attribute_value(labels, i);
            if (!label || (naming->by_words && !ow_is_prefixed_id(id)))
                continue;
            /* An id is never taken for another's label, though a mapping table may redirect it. */
            ow_aliases_claim(naming->aliases, id, id, OW_ALIAS_PREVIOUS);
            ow_aliases_claim(naming->aliases, label, id, claim);
            g_autofree char *words = naming->by_words ? ow_disease_words(label) : NULL;
            if (words)
                ow_aliases_claim(naming->by_words, words, id, claim);
        }
    }
}

static void claim_disease_names(OwNaming *naming, const GPtrArray *sources)
{
    naming->by_words = ow_aliases_new();
    claim_labels(naming, sources, "doid", OW_ALIAS_PREVIOUS);
    claim_labels(naming, sources, "disease", OW_ALIAS_LABEL);
    for (unsigned s = 0; s < sources->len; s++) {
        const GArray *aliases = ((const OwSource *)sources->pdata[s])->aliases;
        for (unsigned i = 0; i < aliases->len; i++) {
            const OwAlias *alias = &g_array_index(aliases, OwAlias, i);
            if (strcmp(alias->layer, "disease") == 0 && !ow_same_name(alias->alias, alias->name))
                ow_aliases_claim(naming->aliases, alias->alias, alias->name, OW_ALIAS_APPROVED);
            if (strcmp(alias->layer, "doid") != 0)
                continue;
            bool synonym = alias->rank == OW_ALIAS_SYNONYM;
            ow_aliases_claim(naming->aliases, alias->alias, alias->name,
                             synonym ? OW_ALIAS_WEAK_SYNONYM : OW_ALIAS_ID);
            g_autofree char *words = synonym ? ow_disease_words(alias->alias) : NULL;
            if (words)
                ow_aliases_claim(naming->by_words, words, alias->name, OW_ALIAS_WEAK_SYNONYM);
        }
    }
    ow_aliases_settle(naming->by_words);
}

/* A patient's first tumor has the lowest code. Clinical tables decide only where no cohort does. */
static void find_main_tissues(OwNaming *naming, const GPtrArray *sources)
{
    naming->patients = ow_names_new(NULL, NULL);
    naming->main_tissues = g_array_new(false, false, sizeof(unsigned));
    for (unsigned s = 0; s < sources->len; s++) {
        const OwNames *names = ow_source_find_names(sources->pdata[s], "sample");
        unsigned handicap = names && ow_source_links(sources->pdata[s], names) ? 0 : TISSUES;
        for (uint32_t i = 0; names && i < ow_names_count(names); i++) {
            OwBarcode barcode;
            if (!ow_parse_barcode(ow_names_text(names, i), &barcode) || barcode.tissue == OW_NO_TISSUE ||
                ow_is_normal_tissue(&barcode))
                continue;
            unsigned tissue = barcode.tissue + handicap;
            uint32_t patient = ow_names_add(naming->patients, barcode.patient, OW_PATIENT_LENGTH);
            if (patient == naming->main_tissues->len)
                g_array_append_val(naming->main_tissues, tissue);
            unsigned *lowest = &g_array_index(naming->main_tissues, unsigned, patient);
            *lowest = MIN(*lowest, tissue);
        }
    }
}

/* A name as R writes it stands for the name in another file that it was made of. */
static void claim_names_from_r(OwNaming *naming, const GPtrArray *sources)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    for (unsigned s = 0; s < sources->len; s++) {
        const OwNames *names = ow_source_find_names(sources->pdata[s], "sample");
        names = names ? names : ow_source_find_names(sources->pdata[s], "patient");
        if (names)
            g_ptr_array_add(lists, (void *)names);
    }
    g_autoptr(OwNames) suspects = ow_names_new(NULL, NULL);
    for (unsigned list = 0; list < lists->len; list++) {
        for (uint32_t i = 0; i < ow_names_count(lists->pdata[list]); i++) {
            const char *name = ow_names_text(lists->pdata[list], i);
            if ((name[0] == 'X' || strchr(name, '.')) && !ow_parse_barcode(name, &(OwBarcode){0}))
                ow_names_add_folded(suspects, name);
        }
    }
    for (unsigned list = 0; list < lists->len && ow_names_count(suspects) > 0; list++) {
        const OwNames *names = lists->pdata[list];
        for (uint32_t i = 0; i < ow_names_count(names); i++) {
            g_autofree char *in_r = ow_name_in_r(ow_names_text(names, i));
            if (ow_names_find_folded(suspects, in_r) != OW_NONE &&
                ow_names_find(names, in_r, strlen(in_r)) == OW_NONE)
                ow_aliases_claim(naming->aliases, in_r, ow_names_text(names, i), OW_ALIAS_SYNONYM);
        }
    }
}

static OwRule rule_for(const char *layer)
{
    static const struct {
        const char *layer;
        OwRule rule;
    } RULES[] = {{"gene", OW_BY_SYMBOL},
                 {"lncrna", OW_BY_SYMBOL},
                 {"mirna", OW_BY_MIRNA_STEM},
                 {"sample", OW_BY_BARCODE},
                 {"disease", OW_BY_DISEASE_NAME}};
    for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
        if (strcmp(RULES[i].layer, layer) == 0)
            return RULES[i].rule;
    return OW_BY_ALIAS;
}

OwNaming *ow_naming_new(const GPtrArray *sources, const char *layer, const OwNaming *gene)
{
    OwNaming *naming = g_new(OwNaming, 1);
    *naming = (OwNaming){.rule = rule_for(layer), .keys = ow_names_new(NULL, NULL)};
    for (unsigned s = 0; s < sources->len && naming->rule == OW_BY_SYMBOL; s++)
        naming->by_human_genes |= ((const OwSource *)sources->pdata[s])->names_genes;
    if (naming->rule == OW_BY_SYMBOL && gene) {
        naming->aliases = gene->aliases;
        naming->borrows_aliases = true;
        return naming;
    }
    naming->aliases = ow_aliases_new();
    if (naming->rule == OW_BY_DISEASE_NAME)
        claim_disease_names(naming, sources);
    else
        ow_aliases_gather(naming->aliases, sources, layer);
    if (strcmp(layer, "cancer") == 0)
        claim_labels(naming, sources, layer, OW_ALIAS_LABEL);
    if (naming->rule == OW_BY_BARCODE) {
        find_main_tissues(naming, sources);
        claim_names_from_r(naming, sources);
    }
    ow_aliases_settle(naming->aliases);
    return naming;
}

void ow_naming_free(OwNaming *naming)
{
    if (!naming->borrows_aliases)
        ow_aliases_free(naming->aliases);
    g_clear_pointer(&naming->by_words, ow_aliases_free);
    g_clear_pointer(&naming->labels, ow_aliases_free);
    g_clear_pointer(&naming->patients, ow_names_free);
    g_clear_pointer(&naming->main_tissues, g_array_unref);
    ow_names_free(naming->keys);
    g_free(naming->node_of_key);
    g_free(naming);
}

static char *sample_key(const OwNaming *naming, const OwBarcode *barcode)
{
    uint32_t patient = ow_names_find(naming->patients, barcode->patient, OW_PATIENT_LENGTH);
    bool is_main = barcode->tissue == OW_NO_TISSUE || patient == OW_NONE ||
                   barcode->tissue == g_array_index(naming->main_tissues, unsigned, patient) % TISSUES;
    return is_main ? g_strdup(barcode->patient)
                   : g_strdup_printf("%s-%02u", barcode->patient, barcode->tissue);
}

/* Disease Ontology's "breast cancer" is what it cross-refers to MeSH's "Breast Neoplasms". */
static const char *id_by_words(const OwNaming *naming, const char *name)
{
    g_autofree char *words = ow_disease_words(name);
    OwMeaning meaning = ow_aliases_meaning(naming->by_words, words);
    g_autoptr(GString) reworded = g_string_new(words);
    if (!meaning.name && g_string_replace(reworded, "NEOPLASM", "CANCER", 1) > 0) {
        g_autofree char *other_words = ow_disease_words(reworded->str);
        meaning = ow_aliases_meaning(naming->by_words, other_words);
    }
    return meaning.name && !meaning.rivals[0] ? ow_aliases_meaning(naming->aliases, meaning.name).name : NULL;
}

static OwMeaning meaning_of(const OwNaming *naming, const char *name)
{
    OwMeaning own = ow_aliases_meaning(naming->aliases, name);
    if (!naming->by_human_genes || own.rivals[0])
        return own;
    OwMeaning human = ow_human_gene(own.name ? own.name : name);
    if (!own.name)
        return human;
    own.name = human.name && !human.rivals[0] ? human.name : own.name;
    return own;
}

OwResolved ow_naming_resolve(const OwNaming *naming, const char *name)
{
    OwResolved resolved = {0};
    OwMeaning meaning = meaning_of(naming, name);
    OwBarcode barcode;
    if (naming->rule == OW_BY_SYMBOL && !meaning.name) {
        resolved.owned = ow_undecorated_symbol(name);
        resolved.undecorated = resolved.owned != NULL;
        if (!resolved.owned)
            resolved.owned = ow_unversioned_id(name);
        meaning = resolved.owned ? meaning_of(naming, resolved.owned) : meaning;
    } else if (naming->rule == OW_BY_MIRNA_STEM && !meaning.name) {
        resolved.owned = ow_mirna_stem(name);
    } else if (naming->rule == OW_BY_BARCODE && ow_parse_barcode(name, &barcode)) {
        if (ow_is_normal_tissue(&barcode))
            return resolved;
        resolved.owned = sample_key(naming, &barcode);
    } else if (naming->rule == OW_BY_DISEASE_NAME && (!meaning.name || meaning.rivals[0]) &&
               !ow_is_prefixed_id(name)) {
        const char *id = id_by_words(naming, name);
        resolved.loosely = id != NULL;
        meaning = id ? (OwMeaning){.name = id} : meaning;
    }
    resolved.listed = meaning.name && !meaning.rivals[0];
    resolved.claim = meaning.claim;
    resolved.key = resolved.owned ? resolved.owned : name;
    resolved.key = meaning.name ? meaning.name : resolved.key;
    memcpy(resolved.rivals, meaning.rivals, sizeof resolved.rivals);
    return resolved;
}

void ow_resolved_clear(OwResolved *resolved)
{
    g_free(resolved->owned);
}

uint32_t ow_naming_find(const OwNaming *naming, const char *name)
{
    g_auto(OwResolved) resolved = ow_naming_resolve(naming, name);
    uint32_t key = resolved.key ? ow_names_find_folded(naming->keys, resolved.key) : OW_NONE;
    /* A project's names were taken as given. */
    if (key == OW_NONE && resolved.key != name)
        key = ow_names_find_folded(naming->keys, name);
    return key == OW_NONE ? OW_NONE : naming->node_of_key[key];
}
