/* Which diseases are cancers, and the links that the cancers have through them. */
#include <string.h>

#include "data/join.h"
#include "data/names/spelling.h"
#include "data/network/ontology.h"

static const char CANCER_BRANCH[] = "DOID:162";

static uint32_t find_in(const OwJoin *join, unsigned layer, const char *name)
{
    return layer != OW_NONE && name ? ow_naming_find(ow_layer(join->data, layer)->naming, name) : OW_NONE;
}

uint32_t ow_join_own_term(const OwJoin *join, uint32_t disease)
{
    return find_in(join, join->doid, ow_node_name(join->data, join->disease, disease));
}

/* By its "doid" attribute, else by being a term, else by the terms that refer to it. */
static OwSparse *place_diseases(const OwJoin *join)
{
    const char *const *stated = ow_dataset_attribute(join->data, join->disease, "doid");
    const OwSparse *references = ow_dataset_links(join->data, join->disease, join->doid);
    uint32_t count = ow_layer(join->data, join->disease)->count;
    g_auto(OwEntries) entries = ow_entries_new();
    for (uint32_t disease = 0; disease < count; disease++) {
        uint32_t term = find_in(join, join->doid, stated ? stated[disease] : NULL);
        term = term == OW_NONE ? ow_join_own_term(join, disease) : term;
        if (term != OW_NONE)
            ow_entries_add(&entries, disease, term, 1);
        else if (references)
            ow_entries_add_row(&entries, disease, references, disease);
    }
    return ow_entries_matrix(&entries, count, ow_layer(join->data, join->doid)->count);
}

/* The layer was empty, and the chosen nodes of the other layer are in order already. */
static void adopt_cancers(OwJoin *join, unsigned from, const bool *chosen)
{
    const OwLayer *origin = ow_layer(join->data, from);
    OwLayer *cancers = ow_join_layer(join, OW_CANCER);
    cancers->names = g_renew(const char *, cancers->names, origin->count + 1);
    for (uint32_t node = 0; node < origin->count; node++) {
        if (!chosen[node])
            continue;
        ow_names_add_folded(cancers->naming->keys, origin->names[node]);
        cancers->names[cancers->count++] = origin->names[node];
    }
    cancers->names[cancers->count] = NULL;
    g_free(cancers->naming->node_of_key);
    cancers->naming->node_of_key = ow_names_ranks(cancers->naming->keys);
}

static bool adopt_marked_diseases(OwJoin *join)
{
    const char *const *marks = ow_dataset_attribute(join->data, join->disease, "is_cancer");
    uint32_t count = ow_layer(join->data, join->disease)->count;
    g_autofree bool *chosen = g_new0(bool, count + 1);
    for (uint32_t disease = 0; marks && disease < count; disease++)
        chosen[disease] = marks[disease] && strchr("1yYtT", marks[disease][0]);
    adopt_cancers(join, join->disease, chosen);
    return ow_layer(join->data, OW_CANCER)->count > 0;
}

static bool *linked_diseases(const OwJoin *join)
{
    bool *linked = g_new0(bool, ow_layer(join->data, join->disease)->count + 1);
    for (unsigned layer = OW_GENE; layer < OW_CANCER; layer++) {
        const OwSparse *links = ow_dataset_links(join->data, join->disease, layer);
        for (uint32_t disease = 0; links && disease < links->rows; disease++)
            linked[disease] = linked[disease] || ow_sparse_degree(links, disease) > 0;
    }
    return linked;
}

static bool adopt_cancer_branch(OwJoin *join, const bool *linked)
{
    uint32_t branch = find_in(join, join->doid, CANCER_BRANCH);
    const OwSparse *parents = ow_dataset_links(join->data, join->doid, join->doid);
    if (branch == OW_NONE || !parents)
        return false;
    const OwSparse *terms = join->terms;
    g_autoptr(OwSparse) ancestors = ow_ontology_ancestors(parents, terms);
    g_autofree bool *chosen = g_new0(bool, parents->rows + 1);
    for (uint32_t disease = 0; disease < terms->rows; disease++)
        for (uint32_t entry = terms->start[disease]; linked[disease] && entry < terms->start[disease + 1];
             entry++)
            chosen[terms->column[entry]] = ow_sparse_find(ancestors, terms->column[entry], branch) != OW_NONE;
    adopt_cancers(join, join->doid, chosen);
    return true;
}

static void choose_default_cancers(OwJoin *join, const bool *linked)
{
    const OwLayer *cancers = ow_layer(join->data, OW_CANCER);
    bool has_links = memchr(linked, true, ow_layer(join->data, join->disease)->count);
    if (adopt_marked_diseases(join))
        ow_join_note(
            join, "the cancers are the %u diseases marked is_cancer; load a `cancer name` table for others",
            cancers->count);
    else if (has_links && adopt_cancer_branch(join, linked))
        ow_join_note(join,
                     "the cancers are the %u terms with links in Disease Ontology's cancer branch; load a "
                     "`cancer name` table for others",
                     cancers->count);
    else if (has_links)
        ow_join_note(join,
                     "no disease counts as a cancer yet; load Disease Ontology, or a `cancer name` table");
}

typedef struct {
    uint32_t disease, term;
} Identity;

static Identity identify(const OwJoin *join, const char *name)
{
    g_auto(OwResolved) resolved = ow_naming_resolve(ow_layer(join->data, join->disease)->naming, name);
    return (Identity){find_in(join, join->disease, name), find_in(join, join->doid, resolved.key)};
}

/* One OMIM entry never takes the links of another that shares its term: those are different syndromes. */
static void add_members(const OwJoin *join, const OwSparse *at_term, uint32_t cancer, Identity identity,
                        OwEntries *members)
{
    ow_entries_add(members, cancer, identity.disease, 1);
    if (identity.term != OW_NONE) {
        ow_entries_add_row(members, cancer, at_term, identity.term);
        return;
    }
    if (identity.disease == OW_NONE || !at_term)
        return;
    const OwSparse *terms = join->terms;
    for (uint32_t place = terms->start[identity.disease]; place < terms->start[identity.disease + 1];
         place++) {
        uint32_t term = terms->column[place];
        for (uint32_t entry = at_term->start[term]; entry < at_term->start[term + 1]; entry++)
            if (g_ascii_strncasecmp(ow_node_name(join->data, join->disease, at_term->column[entry]),
                                    "OMIM:", 5) != 0)
                ow_entries_add(members, cancer, at_term->column[entry], 1);
    }
}

static const char *label_of(const OwJoin *join, unsigned layer, uint32_t node)
{
    const char *const *labels = node == OW_NONE ? NULL : ow_dataset_attribute(join->data, layer, "name");
    return labels ? labels[node] : NULL;
}

static OwSparse *find_members(OwJoin *join)
{
    OwLayer *cancers = ow_join_layer(join, OW_CANCER);
    const char **labels = ow_layer_column(cancers, "name");
    g_autoptr(OwSparse) at_term = join->terms ? ow_sparse_transpose(join->terms) : NULL;
    g_auto(OwEntries) members = ow_entries_new();
    for (uint32_t cancer = 0; cancer < cancers->count; cancer++) {
        const char *name = cancers->names[cancer];
        Identity identity = identify(join, name);
        if (identity.disease == OW_NONE && identity.term == OW_NONE && labels[cancer])
            identity = identify(join, labels[cancer]);
        add_members(join, at_term, cancer, identity, &members);
        if (!labels[cancer] && ow_is_prefixed_id(name))
            labels[cancer] = identity.term != OW_NONE ? label_of(join, join->doid, identity.term)
                                                      : label_of(join, join->disease, identity.disease);
    }
    return ow_entries_matrix(&members, cancers->count, ow_layer(join->data, join->disease)->count);
}

/* With `from` as rows, or NULL if the set is between other layers. A new reference. */
static OwSparse *links_between(const OwEdgeSet *set, unsigned from, unsigned to)
{
    if (set->from == from && set->to == to)
        return ow_ref(set->matrix);
    return set->from == to && set->to == from ? ow_sparse_transpose(set->matrix) : NULL;
}

static void add_cancer_links(OwJoin *join)
{
    static const char *const NAMES[OW_CANCER] = {"cancer-gene", "cancer-mirna", "cancer-lncrna"};
    for (unsigned i = 0, count = join->data->edge_sets->len; i < count; i++) {
        const OwEdgeSet *set = join->data->edge_sets->pdata[i];
        for (unsigned layer = OW_GENE; layer < OW_CANCER && !(set->flags & OW_AS_GIVEN); layer++) {
            g_autoptr(OwSparse) links = links_between(set, join->disease, layer);
            g_autoptr(OwSparse) inherited = links ? ow_sparse_follow(join->cancers, links) : NULL;
            if (inherited && ow_sparse_entries(inherited) > 0)
                ow_join_add_edge_set(join, (OwEdgeSet){NAMES[layer], set->source, OW_CANCER, layer,
                                                       .matrix = g_steal_pointer(&inherited)});
        }
    }
}

static void list_unmatched_names(OwJoin *join, const bool *linked)
{
    g_autofree uint32_t *cancers_of = ow_sparse_column_counts(join->cancers);
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwSource *source = join->sources->pdata[s];
        const OwNames *names = ow_source_find_names(source, "disease");
        for (uint32_t i = 0; names && i < ow_names_count(names); i++) {
            uint32_t disease = ow_join_nodes_of(join, names)[i];
            if (linked[disease] && cancers_of[disease] == 0 && ow_sparse_degree(join->terms, disease) == 0 &&
                !ow_is_prefixed_id(ow_node_name(join->data, join->disease, disease)))
                ow_join_unmatched(join, source,
                                  (OwDrop){ow_names_line(names, i),
                                           "disease name that matches no id; a mapping table can give one",
                                           ow_names_text(names, i), false});
        }
    }
}

/* A project's layer of that name is the project's own affair. */
static bool has_diseases(const OwJoin *join)
{
    for (unsigned s = 0; s < join->sources->len; s++)
        if (ow_source_find_names(join->sources->pdata[s], "disease") &&
            !ow_source_is_as_given(join->sources->pdata[s]))
            return true;
    return false;
}

void ow_join_cancers(OwJoin *join)
{
    if (!has_diseases(join))
        return;
    if (join->doid != OW_NONE)
        join->terms = place_diseases(join);
    g_autofree bool *linked = linked_diseases(join);
    if (ow_layer(join->data, OW_CANCER)->count == 0)
        choose_default_cancers(join, linked);
    join->cancers = find_members(join);
    add_cancer_links(join);
    if (join->terms)
        list_unmatched_names(join, linked);
}
