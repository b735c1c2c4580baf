/* The three similarity layers, from whatever is loaded. */
#include "base/entries.h"
#include "base/order.h"
#include "base/text.h"
#include "data/join.h"
#include "data/names/spelling.h"
#include "data/network/similarity.h"

/* Tables of doubles, diseases by diseases and diseases by nodes: 800 MB each at this limit. */
enum { MOST_CELLS = 100000000 };

typedef struct {
    const char *name;
    unsigned layer;
    unsigned neighbours;
    bool by_phenotypes;
    const char *needs;
} Recipe;

static const Recipe RECIPES[] = {
    {"cancer-cancer", OW_CANCER, 3, true, "cancers, disease-phenotype annotations and hp.obo"},
    {"mirna-mirna", OW_MIRNA, 10, true, "disease-mirna links, disease-phenotype annotations and hp.obo"},
    {"lncrna-lncrna", OW_LNCRNA, 10, false, "disease-lncrna links and doid.obo"},
};

typedef struct {
    OwJoin *join;
    const OwSource *source;
    const OwSparse *annotations; /* disease x phenotype; NULL without HPO */
    const OwSparse *hpo, *doid;  /* from each term to its parents */
    const double *information;   /* of HPO's terms */
} Derivation;

/* What is compared: the diseases that the layer's nodes have. */
typedef struct {
    OwSparse *diseases; /* node x compared disease */
    OwSparse *terms;    /* compared disease x term */
} Subjects;

static void clear_subjects(Subjects *subjects)
{
    g_clear_pointer(&subjects->diseases, ow_unref);
    g_clear_pointer(&subjects->terms, ow_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subjects, clear_subjects)

static bool *given_by_name(const OwJoin *join)
{
    bool *named = g_new0(bool, ow_layer(join->data, join->disease)->count + 1);
    for (unsigned s = 0; s < join->sources->len; s++) {
        const OwNames *names = ow_source_find_names(join->sources->pdata[s], "disease");
        for (uint32_t i = 0; names && i < ow_names_count(names); i++)
            if (!ow_is_prefixed_id(ow_names_text(names, i)))
                named[ow_join_nodes_of(join, names)[i]] = true;
    }
    return named;
}

/* An id means just that disease. A name leads to Disease Ontology, which HPO does not annotate, so it
 * takes the phenotypes of the diseases that its term refers to. */
static OwSparse *with_inherited(const OwJoin *join, const OwSparse *annotations)
{
    if (!join->terms)
        return ow_ref(annotations);
    g_autoptr(OwSparse) at_term = ow_sparse_transpose(join->terms);
    g_autofree bool *named = given_by_name(join);
    g_auto(OwEntries) donors = ow_entries_new();
    for (uint32_t disease = 0; disease < annotations->rows; disease++) {
        ow_entries_add(&donors, disease, disease, 1);
        uint32_t term = named[disease] ? ow_join_own_term(join, disease) : OW_NONE;
        if (term != OW_NONE && ow_sparse_degree(annotations, disease) == 0)
            ow_entries_add_row(&donors, disease, at_term, term);
    }
    g_autoptr(OwSparse) inherits = ow_entries_matrix(&donors, annotations->rows, annotations->rows);
    return ow_sparse_follow(inherits, annotations);
}

/* A cancer is its own one disease. */
static Subjects cancer_subjects(const Derivation *derivation)
{
    uint32_t count = ow_layer(derivation->join->data, OW_CANCER)->count;
    g_autofree uint32_t *cancers = ow_sequence(count);
    return (Subjects){ow_sparse_from_pairs(count, count, &(OwPairs){count, cancers, cancers, NULL, false}),
                      ow_sparse_follow(derivation->join->cancers, derivation->annotations)};
}

static Subjects linked_subjects(const OwSparse *links, const OwSparse *terms)
{
    g_autoptr(OwSparse) nodes_of = ow_sparse_transpose(links);
    g_auto(OwEntries) own_nodes = ow_entries_new();
    g_auto(OwEntries) own_terms = ow_entries_new();
    uint32_t count = 0;
    for (uint32_t disease = 0; disease < nodes_of->rows; disease++) {
        if (ow_sparse_degree(nodes_of, disease) == 0)
            continue;
        ow_entries_add_row(&own_nodes, count, nodes_of, disease);
        ow_entries_add_row(&own_terms, count++, terms, disease);
    }
    g_autoptr(OwSparse) by_disease = ow_entries_matrix(&own_nodes, count, links->rows);
    return (Subjects){ow_sparse_transpose(by_disease), ow_entries_matrix(&own_terms, count, terms->columns)};
}

static Subjects subjects_of(const Derivation *derivation, const Recipe *recipe)
{
    const OwJoin *join = derivation->join;
    const OwSparse *annotations = recipe->by_phenotypes ? derivation->annotations : NULL;
    if (!join->cancers || (recipe->by_phenotypes ? !annotations : !derivation->doid))
        return (Subjects){0};
    if (recipe->layer == OW_CANCER)
        return cancer_subjects(derivation);
    const OwSparse *links = ow_dataset_links(join->data, recipe->layer, join->disease);
    if (!links)
        return (Subjects){0};
    g_autoptr(OwSparse) terms = annotations ? with_inherited(join, annotations) : ow_ref(join->terms);
    return linked_subjects(links, terms);
}

static void add_layer(const Derivation *derivation, const Recipe *recipe, const OwSimilarity *similarity,
                      OwSparse *matrix)
{
    uint32_t unplaced = 0;
    for (uint32_t disease = 0; disease < similarity->count; disease++)
        unplaced += !ow_similarity_places(similarity, disease);
    uint32_t edges = ow_sparse_entries(matrix) / 2;
    ow_join_note(derivation->join, "derived %s: %u edge%s; left out %u of %u diseases, which have no %s",
                 recipe->name, edges, ow_plural(edges), unplaced, similarity->count,
                 recipe->by_phenotypes ? "phenotype" : "term in Disease Ontology");
    if (edges > 0)
        ow_join_add_edge_set(derivation->join, (OwEdgeSet){recipe->name, derivation->source, recipe->layer,
                                                           recipe->layer, .matrix = ow_ref(matrix)});
}

static bool derive_layer(const Derivation *derivation, const Recipe *recipe, GError **error)
{
    OwJoin *join = derivation->join;
    g_auto(Subjects) subjects = subjects_of(derivation, recipe);
    if (!subjects.diseases || subjects.diseases->rows == 0) {
        ow_join_note(join, "%s is not derived: it needs %s", recipe->name, recipe->needs);
        return true;
    }
    uint32_t count = subjects.terms->rows;
    if ((size_t)count * MAX(count, subjects.diseases->rows) > MOST_CELLS)
        return ow_fail(error,
                       "%s would compare %u nodes over %u diseases, past the limit of %d pairs; load fewer",
                       recipe->name, subjects.diseases->rows, count, MOST_CELLS);
    g_autofree OwSimilarity *similarity =
        recipe->by_phenotypes ? ow_similarity_by_phenotypes(derivation->hpo, derivation->information,
                                                            subjects.terms, join->job, error)
                              : ow_similarity_by_ontology(derivation->doid, subjects.terms, join->job, error);
    if (!similarity)
        return false;
    g_autoptr(OwSparse) matrix =
        ow_nearest_neighbours(subjects.diseases, similarity, recipe->neighbours, join->job, error);
    if (matrix)
        add_layer(derivation, recipe, similarity, matrix);
    return matrix != NULL;
}

bool ow_join_similarities(OwJoin *join, const OwSource *source, GError **error)
{
    const OwSparse *hpo = ow_dataset_links(join->data, join->phenotype, join->phenotype);
    const OwSparse *annotations = hpo ? ow_dataset_links(join->data, join->disease, join->phenotype) : NULL;
    const OwSparse *doid = ow_dataset_links(join->data, join->doid, join->doid);
    g_autofree double *information = annotations ? ow_phenotype_information(hpo, annotations) : NULL;
    Derivation derivation = {join, source, annotations, hpo, doid, information};
    for (size_t i = 0; i < G_N_ELEMENTS(RECIPES); i++)
        if (!derive_layer(&derivation, &RECIPES[i], error))
            return false;
    return true;
}
