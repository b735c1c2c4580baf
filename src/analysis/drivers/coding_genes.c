#include "analysis/drivers/coding_genes.h"

#include <math.h>

#include "analysis/drivers/mutations.h"
#include "base/order.h"
#include "base/statistics.h"
#include "base/text.h"

enum { LONGEST_PROTEIN = 100000 };
/* A tumor with so many times the median burden shows where passengers fall. */
static const double HEAVY_BURDEN = 3;
/* Another isoform may run a little past the length on file. Much further, and that length is wrong. */
static const double OTHER_ISOFORM = 1.2;
/* Hypermutation spreads more evenly than other passengers, so a gene's excess there is raised to this power.
 */
static const double UNFLATTENING = 1.3;

typedef struct {
    uint32_t highest; /* of the residues that variants name */
    uint64_t named;   /* a bit for each, modulo 64: enough to tell a few from many */
} Residues;

static void add_residue(Residues *residues, uint32_t residue)
{
    residues->highest = MAX(residues->highest, residue);
    residues->named |= UINT64_C(1) << residue % 64;
}

static void read_residues(const OwScene *scene, Residues *residues)
{
    const OwCohort *cohort = scene->data->cohort;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        for (uint32_t i = cohort->start[sample]; i < cohort->start[sample + 1]; i++) {
            const OwAlteration *alteration = &cohort->alterations[i];
            const OwVariant *variant = ow_variant_of(cohort, alteration);
            if (variant->residue > 0 && variant->residue <= LONGEST_PROTEIN &&
                variant->class != OW_NONCODING && variant->class <= OW_FRAMESHIFT &&
                !ow_scene_hides(scene, sample, alteration))
                add_residue(&residues[alteration->gene], variant->residue);
        }
    }
}

/* The protein goes on past the highest residue by about the mean gap between those that are named. */
static void settle_length(OwCodingGene *gene, const char *text, const Residues *residues)
{
    double loaded = 0;
    if (!text || !ow_parse_number(text, &loaded) || loaded < 1)
        loaded = 0;
    if (loaded > 0 && residues->highest <= OTHER_ISOFORM * loaded) {
        gene->length = (float)CLAMP(loaded, residues->highest, LONGEST_PROTEIN);
        gene->origin = OW_LENGTH_LOADED;
    } else if (residues->highest > 0) {
        float gaps = (float)__builtin_popcountll(residues->named);
        gene->length = (float)residues->highest + (float)MAX(residues->highest, OW_TYPICAL_LENGTH) / gaps;
        gene->origin = OW_LENGTH_FROM_RESIDUES;
    } else {
        gene->length = OW_TYPICAL_LENGTH;
    }
}

static bool is_exome(const OwCohort *cohort, uint32_t sample)
{
    return cohort->panels[OW_MUTATION][sample] && !cohort->panels[OW_MUTATION][sample]->has;
}

/* Nearly all the mutations of the cohort's most mutated exomes are passengers, so their number in a gene
 * tells its length where nothing else does. These exomes are far above the median, and hold up to a third of
 * the links. */
static void guess_lengths(const OwScene *scene, OwCodingGenes *genes)
{
    const OwCohort *cohort = scene->data->cohort;
    g_autoptr(OwSparse) links = cohort->kinds == OW_KIND(OW_MUTATION)
                                    ? ow_sparse_ref(scene->links[OW_TUMORS])
                                    : ow_cohort_links_of(cohort, OW_KIND(OW_MUTATION));
    g_autofree float *burdens = g_new(float, links->rows + 1);
    for (uint32_t sample = 0; sample < links->rows; sample++)
        burdens[sample] = is_exome(cohort, sample) ? (float)ow_sparse_degree(links, sample) : 0;
    g_autofree uint32_t *order = ow_sequence(links->rows);
    ow_order_best(burdens, order, links->rows, links->rows);
    double least = HEAVY_BURDEN * ow_median_of_positive(burdens, links->rows);
    g_autofree uint32_t *hits = g_new0(uint32_t, genes->count + 1);
    double held = 0;
    uint32_t count = 0;
    for (; count < links->rows && burdens[order[count]] > least && 3 * held < ow_sparse_entries(links);
         count++) {
        held += burdens[order[count]];
        for (uint32_t entry = links->start[order[count]]; entry < links->start[order[count] + 1]; entry++)
            hits[links->column[entry]] +=
                links == scene->links[OW_TUMORS] ||
                ow_sparse_find(scene->links[OW_TUMORS], order[count], links->column[entry]) != OW_NONE;
    }
    for (uint32_t gene = 0; gene < genes->count; gene++) {
        if (genes->of[gene].origin != OW_LENGTH_UNKNOWN)
            continue;
        double mutations = -log1p(-(double)hits[gene] / (count + 1)) * (count + 1);
        double ratio = (mutations + 2) / (held / OW_HUMAN_GENES + 2);
        genes->of[gene].length *= (float)(ratio > 1 ? pow(ratio, UNFLATTENING) : ratio);
    }
}

OwCodingGenes *ow_coding_genes_of(const OwScene *scene)
{
    OwCacheKey key = ow_cache_key("coding genes");
    OwCodingGenes *genes = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (genes)
        return genes;
    uint32_t count = scene->data->cohort->gene_count;
    genes = g_atomic_rc_box_new(OwCodingGenes);
    *genes = (OwCodingGenes){.of = g_new0(OwCodingGene, count + 1), .count = count};
    g_autofree Residues *residues = g_new0(Residues, count + 1);
    read_residues(scene, residues);
    const char *const *lengths = ow_dataset_attribute(scene->data, OW_GENE, "length");
    for (uint32_t gene = 0; gene < count; gene++)
        settle_length(&genes->of[gene], lengths ? lengths[gene] : NULL, &residues[gene]);
    guess_lengths(scene, genes);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, genes, (GDestroyNotify)ow_coding_genes_unref,
                       count * sizeof(OwCodingGene));
    return genes;
}

static void clear_genes(void *data)
{
    OwCodingGenes *genes = data;
    g_free(genes->of);
}

void ow_coding_genes_unref(OwCodingGenes *genes)
{
    g_atomic_rc_box_release_full(genes, clear_genes);
}
