#include "analysis/drivers/coding_genes.h"

#include <math.h>

#include "analysis/cohort/confounders.h"
#include "analysis/drivers/mutations.h"
#include "base/order.h"
#include "base/statistics.h"
#include "base/text.h"

enum { LONGEST_PROTEIN = 100000 };
/* Tumors with so many times the median number of mutated genes show where passengers fall. Drivers blur that
 * least in the most mutated, so those that hold this share of all links are enough. */
static const double HEAVILY_MUTATED = 3;
static const double HEAVY_SHARE = 0.2;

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
    if (loaded > 0 && residues->highest <= loaded) {
        gene->length = (float)MIN(loaded, LONGEST_PROTEIN);
        gene->origin = OW_LENGTH_LOADED;
    } else if (residues->highest > 0) { /* another isoform, or the length on file is wrong */
        float gaps = (float)__builtin_popcountll(residues->named);
        gene->length = (float)residues->highest + (float)MAX(residues->highest, OW_TYPICAL_LENGTH) / gaps;
        gene->origin = OW_LENGTH_FROM_RESIDUES;
    } else {
        gene->length = OW_TYPICAL_LENGTH;
    }
}

/* Nearly all the mutations of the most mutated exomes are passengers, so their number in a gene tells its
 * length where nothing else does. */
static void guess_lengths(const OwScene *scene, OwCodingGene *genes)
{
    const OwCohort *cohort = scene->data->cohort;
    g_autoptr(OwGroup) everyone = ow_group_everyone(cohort);
    g_autoptr(OwSparse) links = ow_visible_links(scene, everyone, OW_MUTATION);
    g_autofree float *mutated = g_new0(float, links->rows + 1);
    for (uint32_t patient = 0; patient < links->rows; patient++) {
        const OwPanel *panel = ow_group_panel(everyone, patient, OW_MUTATION);
        if (panel && !panel->has)
            mutated[patient] = (float)ow_sparse_degree(links, patient);
    }
    double least = HEAVILY_MUTATED * ow_median_of_positive(mutated, links->rows);
    g_autofree uint32_t *order = ow_sequence(links->rows);
    ow_order_best(mutated, order, links->rows, links->rows);
    g_autofree uint32_t *hits = g_new0(uint32_t, cohort->gene_count + 1);
    double all_hits = 0;
    double patients = 1;
    for (uint32_t i = 0; i < links->rows && mutated[order[i]] > least; i++) {
        uint32_t patient = order[i];
        if (all_hits > HEAVY_SHARE * ow_sparse_entries(links) && mutated[patient] < mutated[order[i - 1]])
            break;
        patients++;
        all_hits += mutated[patient];
        for (uint32_t entry = links->start[patient]; entry < links->start[patient + 1]; entry++)
            hits[links->column[entry]]++;
    }
    double typical = all_hits / OW_HUMAN_GENES;
    double spare = typical / 2 + 1; /* a gene that few of them hit by chance must not seem short */
    for (uint32_t gene = 0; gene < cohort->gene_count; gene++) {
        double mutations = -log1p(-(hits[gene] / patients)) * patients;
        if (genes[gene].origin == OW_LENGTH_UNKNOWN)
            genes[gene].length *= (float)((mutations + spare) / (typical + spare));
    }
}

OwCodingGene *ow_coding_genes_of(const OwScene *scene)
{
    OwCacheKey key = ow_cache_key("coding genes");
    OwCodingGene *genes = ow_scene_cache_get(scene, OW_FROM_SCENE, key);
    if (genes)
        return genes;
    uint32_t count = scene->data->cohort->gene_count;
    size_t bytes = (count + 1) * sizeof *genes;
    genes = g_atomic_rc_box_alloc0(bytes);
    g_autofree Residues *residues = g_new0(Residues, count + 1);
    read_residues(scene, residues);
    const char *const *lengths = ow_dataset_attribute(scene->data, OW_GENE, "length");
    for (uint32_t gene = 0; gene < count; gene++)
        settle_length(&genes[gene], lengths ? lengths[gene] : NULL, &residues[gene]);
    guess_lengths(scene, genes);
    ow_scene_cache_put(scene, OW_FROM_SCENE, key, genes, g_atomic_rc_box_release, bytes);
    return genes;
}
