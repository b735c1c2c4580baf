#include "data/network/similarity.h"

#include <math.h>

#include "base/parallel.h"
#include "data/network/ontology.h"

static const double WANG_IS_A = 0.7;
/* Sums that are equal but for rounding must tie. */
static const double DECIMALS = 1e9;

bool ow_similarity_places(const OwSimilarity *similarity, uint32_t disease)
{
    return !isnan(similarity->between[(size_t)disease * similarity->count + disease]);
}

double *ow_phenotype_information(const OwSparse *parents, const OwSparse *annotations)
{
    g_autoptr(OwSparse) up = ow_ontology_ancestors(parents, annotations);
    g_autofree uint32_t *counts = g_new0(uint32_t, parents->rows + 1);
    g_autofree uint32_t *counted_for = g_new0(uint32_t, parents->rows + 1);
    uint32_t annotated = 0;
    for (uint32_t disease = 0; disease < annotations->rows; disease++) {
        bool placed = false;
        for (uint32_t own = annotations->start[disease]; own < annotations->start[disease + 1]; own++) {
            uint32_t term = annotations->column[own];
            for (uint32_t entry = up->start[term]; entry < up->start[term + 1]; entry++) {
                counts[up->column[entry]] += counted_for[up->column[entry]] != disease + 1;
                counted_for[up->column[entry]] = disease + 1;
                placed = true;
            }
        }
        annotated += placed;
    }
    double *information = g_new(double, parents->rows + 1);
    for (uint32_t term = 0; term < parents->rows; term++)
        information[term] = counts[term] > 0 ? log((double)annotated / counts[term]) : 0;
    return information;
}

typedef struct {
    const OwSparse *terms, *ancestors;
    const double *values; /* each term's information; for Wang, what each entry of `ancestors` contributes */
    double *between;
} Measure;

/* Fills row b with the mean score from every disease towards b. */
static void score_towards(size_t b, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Measure *measure = context;
    const OwSparse *terms = measure->terms;
    const OwSparse *up = measure->ancestors;
    g_autofree double *shared = g_new0(double, (size_t)up->rows + 1);
    for (uint32_t own = terms->start[b]; own < terms->start[b + 1]; own++)
        for (uint32_t entry = up->start[terms->column[own]]; entry < up->start[terms->column[own] + 1];
             entry++)
            shared[up->column[entry]] = measure->values[up->column[entry]];
    g_autofree double *best = g_new0(double, (size_t)up->rows + 1);
    for (uint32_t term = 0; term < up->rows; term++)
        for (uint32_t entry = up->start[term]; entry < up->start[term + 1]; entry++)
            best[term] = MAX(best[term], shared[up->column[entry]]);
    for (uint32_t a = 0; a < terms->rows; a++) {
        double sum = 0;
        uint32_t count = 0;
        for (uint32_t own = terms->start[a]; own < terms->start[a + 1]; own++) {
            sum += best[terms->column[own]];
            count += ow_sparse_degree(up, terms->column[own]) > 0;
        }
        measure->between[b * terms->rows + a] = count > 0 ? sum / count : NAN;
    }
}

static OwSimilarity *measure_all(Measure measure, OwLoopBody fill_row, OwJob *job, GError **error)
{
    size_t count = measure.terms->rows;
    g_autofree OwSimilarity *result = g_malloc(sizeof *result + count * count * sizeof(double));
    result->count = (uint32_t)count;
    double *between = measure.between = result->between;
    if (!ow_parallel_for(count, fill_row, &measure, "comparing diseases", job, error))
        return NULL;
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < a; b++)
            between[a * count + b] = between[b * count + a] =
                (between[a * count + b] + between[b * count + a]) / 2;
    return g_steal_pointer(&result);
}

OwSimilarity *ow_similarity_by_phenotypes(const OwSparse *parents, const double *information,
                                          const OwSparse *terms, OwJob *job, GError **error)
{
    g_autoptr(OwSparse) ancestors = ow_ontology_ancestors(parents, terms);
    return measure_all((Measure){terms, ancestors, .values = information}, score_towards, job, error);
}

typedef struct {
    uint32_t begin, end;
} Span;

/* The entries of `ancestors` for the first of the disease's terms that has any. */
static Span ancestry_of(const Measure *measure, size_t disease)
{
    const OwSparse *terms = measure->terms;
    Span span = {0, 0};
    for (uint32_t own = terms->start[disease]; own < terms->start[disease + 1] && span.begin == span.end;
         own++)
        span = (Span){measure->ancestors->start[terms->column[own]],
                      measure->ancestors->start[terms->column[own] + 1]};
    return span;
}

static void score_by_wang(size_t b, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Measure *measure = context;
    const uint32_t *ancestors = measure->ancestors->column;
    g_autofree double *from_b = g_new0(double, (size_t)measure->ancestors->rows + 1);
    Span above_b = ancestry_of(measure, b);
    double total_b = 0;
    for (uint32_t entry = above_b.begin; entry < above_b.end; entry++)
        total_b += from_b[ancestors[entry]] = measure->values[entry];
    for (uint32_t a = 0; a < measure->terms->rows; a++) {
        Span above_a = ancestry_of(measure, a);
        double shared = 0;
        double total_a = 0;
        for (uint32_t entry = above_a.begin; entry < above_a.end; entry++) {
            total_a += measure->values[entry];
            if (from_b[ancestors[entry]] > 0)
                shared += measure->values[entry] + from_b[ancestors[entry]];
        }
        measure->between[b * measure->terms->rows + a] =
            total_a > 0 && total_b > 0 ? shared / (total_a + total_b) : NAN;
    }
}

OwSimilarity *ow_similarity_by_ontology(const OwSparse *parents, const OwSparse *terms, OwJob *job,
                                        GError **error)
{
    g_autoptr(OwSparse) ancestors = ow_ontology_ancestors(parents, terms);
    g_autofree double *contributions = g_new(double, (size_t)ow_sparse_entries(ancestors) + 1);
    for (uint32_t entry = 0; entry < ow_sparse_entries(ancestors); entry++)
        contributions[entry] = pow(WANG_IS_A, (double)ow_sparse_weight(ancestors, entry) - 1);
    return measure_all((Measure){terms, ancestors, .values = contributions}, score_by_wang, job, error);
}

typedef struct {
    const OwSparse *diseases;
    const OwSimilarity *similarity;
    double *best; /* for each disease, its best match among each node's diseases */
    unsigned k;
    uint32_t *nearest; /* k for each node */
} Neighbours;

static void match_disease(size_t disease, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Neighbours *search = context;
    const OwSparse *own = search->diseases;
    const double *to = search->similarity->between + disease * search->similarity->count;
    for (uint32_t node = 0; node < own->rows; node++) {
        double best = 0;
        for (uint32_t entry = own->start[node]; entry < own->start[node + 1]; entry++)
            best = MAX(best, to[own->column[entry]]);
        search->best[disease * own->rows + node] = best;
    }
}

/* For each other node, the best matches of this node's diseases in it plus those of its diseases here. */
static double *sum_matches(const Neighbours *search, size_t node)
{
    const OwSparse *own = search->diseases;
    double *sums = g_new0(double, own->rows);
    for (uint32_t entry = own->start[node]; entry < own->start[node + 1]; entry++) {
        const double *best = search->best + (size_t)own->column[entry] * own->rows;
        for (uint32_t other = 0; other < own->rows; other++)
            sums[other] += best[other];
    }
    g_autofree double *here = g_new(double, own->columns + 1);
    for (size_t disease = 0; disease < own->columns; disease++)
        here[disease] = search->best[disease * own->rows + node];
    for (uint32_t other = 0; other < own->rows; other++)
        for (uint32_t entry = own->start[other]; entry < own->start[other + 1]; entry++)
            sums[other] += here[own->column[entry]];
    return sums;
}

static void find_nearest(size_t node, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Neighbours *search = context;
    const OwSparse *own = search->diseases;
    uint32_t size = ow_sparse_degree(own, (uint32_t)node);
    uint32_t *nearest = search->nearest + node * search->k;
    g_autofree double *sums = size > 0 ? sum_matches(search, node) : NULL;
    g_autofree double *scores = g_new0(double, search->k);
    for (uint32_t other = 0; sums && other < own->rows; other++) {
        double score = rint(sums[other] / (size + ow_sparse_degree(own, other)) * DECIMALS);
        unsigned place = search->k - 1;
        if (other == node || score <= scores[place])
            continue;
        for (; place > 0 && score > scores[place - 1]; place--) {
            scores[place] = scores[place - 1];
            nearest[place] = nearest[place - 1];
        }
        scores[place] = score;
        nearest[place] = other;
    }
}

OwSparse *ow_nearest_neighbours(const OwSparse *diseases, const OwSimilarity *similarity, unsigned k,
                                OwJob *job, GError **error)
{
    g_autofree bool *placed = g_new(bool, (size_t)ow_sparse_entries(diseases) + 1);
    for (uint32_t entry = 0; entry < ow_sparse_entries(diseases); entry++)
        placed[entry] = ow_similarity_places(similarity, diseases->column[entry]);
    g_autoptr(OwSparse) own = ow_sparse_filter(diseases, placed);

    size_t count = (size_t)own->rows * k;
    g_autofree double *best = g_new(double, (size_t)own->rows * own->columns + 1);
    g_autofree uint32_t *nodes = g_new(uint32_t, count + 1);
    g_autofree uint32_t *nearest = g_new(uint32_t, count + 1);
    for (size_t i = 0; i < count; i++) {
        nodes[i] = (uint32_t)(i / k);
        nearest[i] = OW_NONE;
    }
    Neighbours search = {own, similarity, best, k, nearest};
    if (!ow_parallel_for(own->columns, match_disease, &search, NULL, job, error) ||
        !ow_parallel_for(own->rows, find_nearest, &search, "finding neighbours", job, error))
        return NULL;
    return ow_sparse_from_pairs(own->rows, own->rows, &(OwPairs){count, nodes, nearest, NULL, true});
}
