/* Finds files whose names barely meet, and says why. */
#include <gsl/gsl_statistics_uint.h>
#include <string.h>

#include "base/order.h"
#include "data/join.h"
#include "data/names/spelling.h"

enum { MOST_ALTERED = 10, FEWEST_TO_JUDGE = 10, MOST_EXPLAINED = 100 };
static const double LITTLE_SHARE = 0.1;

/* Some nodes of a layer, and what their names look like. */
typedef struct {
    uint32_t count;
    uint32_t shapes[OW_SHAPES];
    const char *examples[OW_SHAPES];
} NameSet;

static void add_member(NameSet *set, const char *name)
{
    OwShape shape = ow_gene_shape(name);
    set->count++;
    set->shapes[shape]++;
    /* Dates and the like sort first, and make poor examples. */
    const char *example = set->examples[shape];
    if (!example || (shape == OW_SYMBOL && !g_ascii_isalpha(*example)))
        set->examples[shape] = name;
}

static OwShape usual_shape(const NameSet *set)
{
    return (OwShape)gsl_stats_uint_max_index(set->shapes, 1, OW_SHAPES);
}

static const char *advice_for(unsigned layer, OwShape own, OwShape other)
{
    if (layer == OW_SAMPLE)
        return "they count as different samples";
    if (layer == OW_MIRNA || layer == OW_CANCER)
        return "name them the same way in all files";
    if (own != other && (own == OW_STRING_ID || other == OW_STRING_ID))
        return "load protein.info too";
    if (own != other)
        return "load an HGNC or NCBI gene table to join them";
    return "are they of one species? An HGNC table joins outdated symbols";
}

/* The nodes of one layer that have an edge in one source. */
typedef struct {
    const OwSource *source;
    GArray *nodes;
    bool offers; /* them to the other sources: for genes only a network does, and else any source */
} Linked;

static void clear_linked(void *linked)
{
    g_array_unref(((Linked *)linked)->nodes);
}

typedef struct {
    OwJoin *join;
    unsigned layer;
    uint32_t *offers; /* for each node, how many sources offer it */
    uint32_t offered; /* the nodes that some source offers */
    unsigned explained;
} Overlap;

/* One for each source. It goes through the sources' names rather than the layer's nodes, since a cohort may
 * come as thousands of files. */
static GArray *list_linked(const OwJoin *join, unsigned layer)
{
    GArray *all = g_array_new(false, false, sizeof(Linked));
    g_array_set_clear_func(all, clear_linked);
    const GPtrArray *sets = join->data->edge_sets;
    g_autofree bool *marks = g_new0(bool, ow_layer(join->data, layer)->count + 1);
    /* The edge sets that were read come first, in the order of the sources. */
    for (unsigned s = 0, next = 0; s < join->sources->len; s++) {
        const OwSource *source = join->sources->pdata[s];
        const OwNames *names = ow_source_find_names(source, ow_layer(join->data, layer)->name);
        bool is_compared = names && !source->part && !ow_source_is_as_given(source);
        for (; next < sets->len && ((const OwEdgeSet *)sets->pdata[next])->source == source; next++)
            if (is_compared)
                ow_edge_set_mark(sets->pdata[next], layer, marks);
        if (!is_compared)
            continue;
        Linked linked = {source, g_array_new(false, false, sizeof(uint32_t)),
                         layer != OW_GENE || ow_source_has_links(source, "gene", "gene")};
        const uint32_t *nodes = ow_join_nodes_of(join, names);
        for (uint32_t i = 0; i < ow_names_count(names); i++) {
            if (nodes[i] != OW_NONE && marks[nodes[i]]) {
                g_array_append_val(linked.nodes, nodes[i]);
                marks[nodes[i]] = false;
            }
        }
        g_array_append_val(all, linked);
    }
    return all;
}

/* Names of one kind miss each other for good reasons: small sets by chance, and cohorts by adding up. */
static bool is_suspicious(unsigned layer, const NameSet *mine, const NameSet *others, uint32_t shared)
{
    OwShape shape = usual_shape(mine);
    if (shape != usual_shape(others))
        return true;
    if (layer == OW_SAMPLE)
        return shared == 0 && strlen(mine->examples[shape]) != strlen(others->examples[shape]) &&
               MIN(mine->count, others->count) >= FEWEST_TO_JUDGE;
    uint32_t fewer = MIN(mine->count, others->count) + shared;
    return fewer >= FEWEST_TO_JUDGE && shared < fewer * LITTLE_SHARE;
}

static void mark_misfit(OwDataset *data)
{
    if (!data->misfit)
        data->misfit = data->notes->pdata[data->notes->len - 1];
}

/* `own` marks the nodes of `linked`. */
static void explain(const Overlap *overlap, const Linked *linked, const bool *own, uint32_t shared)
{
    const OwLayer *layer = ow_layer(overlap->join->data, overlap->layer);
    NameSet mine = {0};
    NameSet others = {0};
    for (uint32_t node = 0; node < layer->count; node++)
        if (own[node] != (overlap->offers[node] > (own[node] && linked->offers)))
            add_member(own[node] ? &mine : &others, layer->names[node]);
    if (!is_suspicious(overlap->layer, &mine, &others, shared))
        return;
    OwShape shape = usual_shape(&mine);
    OwShape other_shape = usual_shape(&others);
    g_autofree char *part = shared > 0 ? g_strdup_printf("only %u", shared) : g_strdup("none");
    ow_join_note(overlap->join, "%s: %s of its %u %ss (such as %s) %s in %s, whose names look like %s; %s",
                 linked->source->name, part, mine.count + shared, layer->name, mine.examples[shape],
                 shared > 1 ? "are" : "is", overlap->layer == OW_GENE ? "the network" : "the other files",
                 others.examples[other_shape], advice_for(overlap->layer, shape, other_shape));
    mark_misfit(overlap->join->data);
}

static void list_genes_outside(const Overlap *overlap, const OwSource *source, const bool *own)
{
    const OwNames *names = ow_source_find_names(source, "gene");
    const uint32_t *nodes = ow_join_nodes_of(overlap->join, names);
    for (uint32_t i = 0; i < ow_names_count(names); i++)
        if (own[nodes[i]] && overlap->offers[nodes[i]] == 0)
            ow_join_unmatched(overlap->join, source,
                              (OwDrop){ow_names_line(names, i), "gene in no network, kept without edges",
                                       ow_names_text(names, i), true});
}

static void compare_source(Overlap *overlap, const Linked *linked)
{
    uint32_t count = linked->nodes->len;
    g_autofree bool *own = g_new0(bool, ow_layer(overlap->join->data, overlap->layer)->count + 1);
    uint32_t shared = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t node = g_array_index(linked->nodes, uint32_t, i);
        own[node] = true;
        shared += overlap->offers[node] > linked->offers;
    }
    uint32_t others = overlap->offered - (linked->offers ? count - shared : 0);
    if (shared < MIN(count, others) / 2.0 && overlap->explained++ < MOST_EXPLAINED)
        explain(overlap, linked, own, shared);
    if (overlap->layer == OW_GENE && count > 0 && others > 0)
        list_genes_outside(overlap, linked->source, own);
}

static void note_cohort_genes(const Overlap *overlap)
{
    const OwLayer *genes = ow_layer(overlap->join->data, OW_GENE);
    const OwSparse *cohort = ow_dataset_links(overlap->join->data, OW_SAMPLE, OW_GENE);
    if (!cohort)
        return;
    g_autofree uint32_t *samples = ow_sparse_column_counts(cohort);
    g_autofree float *scores = g_new(float, genes->count);
    g_autofree uint32_t *lacking = g_new(uint32_t, genes->count);
    uint32_t count = 0;
    uint32_t altered = 0;
    for (uint32_t gene = 0; gene < genes->count; gene++) {
        scores[gene] = (float)samples[gene];
        altered += samples[gene] > 0;
        if (samples[gene] > 0 && overlap->offers[gene] == 0)
            lacking[count++] = gene;
    }
    if (count == 0 || count == altered)
        return;
    g_autoptr(GString) list = g_string_new(NULL);
    size_t top = ow_order_best(scores, lacking, count, MOST_ALTERED);
    for (size_t i = 0; i < top; i++)
        g_string_append_printf(list, "%s%s (%u)", i > 0 ? ", " : "", genes->names[lacking[i]],
                               samples[lacking[i]]);
    ow_join_note(overlap->join,
                 "the network lacks %u of the cohort's %u genes; most often altered (samples): %s", count,
                 altered, list->str);
}

static void compare_sources(OwJoin *join, unsigned layer)
{
    g_autoptr(GArray) all = list_linked(join, layer);
    g_autofree uint32_t *offers = g_new0(uint32_t, ow_layer(join->data, layer)->count + 1);
    Overlap overlap = {.join = join, .layer = layer, .offers = offers};
    for (unsigned s = 0; s < all->len; s++) {
        const Linked *linked = &g_array_index(all, Linked, s);
        for (unsigned i = 0; linked->offers && i < linked->nodes->len; i++)
            overlap.offered += offers[g_array_index(linked->nodes, uint32_t, i)]++ == 0;
    }
    for (unsigned s = 0; s < all->len; s++) {
        const Linked *linked = &g_array_index(all, Linked, s);
        /* One name says little, and a cohort may come as thousands of such files. */
        if (layer != OW_SAMPLE || ow_names_count(ow_source_find_names(linked->source, "sample")) > 1)
            compare_source(&overlap, linked);
    }
    if (layer == OW_GENE)
        note_cohort_genes(&overlap);
}

static void list_clinical_strangers(OwJoin *join, const OwSource *source, const char *layer)
{
    const OwLayer *samples = ow_layer(join->data, OW_SAMPLE);
    const OwNames *names = ow_source_find_names(source, layer);
    if (!names || source->part || ow_source_links(source, names) || samples->count == 0)
        return;
    uint32_t count = ow_names_count(names);
    uint32_t strangers = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (ow_join_nodes_of(join, names)[i] != OW_NONE)
            continue;
        strangers++;
        ow_join_unmatched(
            join, source,
            (OwDrop){ow_names_line(names, i), "not in the cohort", ow_names_text(names, i), true});
    }
    if (strangers > 0 && strangers == count) {
        ow_join_note(join, "%s: none of its %u %ss (such as %s) is in the cohort, whose names look like %s",
                     source->name, count, layer, ow_names_text(names, 0), samples->names[0]);
        mark_misfit(join->data);
    } else if (strangers > 0) {
        ow_join_note(join, "%s: the cohort lacks %u of its %u %ss", source->name, strangers, count, layer);
    }
}

void ow_join_overlaps(OwJoin *join)
{
    for (unsigned layer = OW_GENE; layer <= OW_SAMPLE; layer++)
        compare_sources(join, layer);
    for (unsigned s = 0; s < join->sources->len; s++) {
        list_clinical_strangers(join, join->sources->pdata[s], "sample");
        list_clinical_strangers(join, join->sources->pdata[s], "patient");
    }
}
