#include "analysis/drivers/hotspots.h"

#include <math.h>

#include "base/statistics.h"

/* Percentages of the human proteome, from A to Z. */
static const double PROTEOME[OW_LETTERS] = {7,   0, 2.3, 4.7, 7.1, 3.6, 6.6, 2.6, 4.3, 0,   5.7, 10,  2.1,
                                            3.6, 0, 6.3, 4.8, 5.6, 8.3, 5.4, 0,   6,   1.2, 0,   2.7, 0};

/* Passengers too favour some stretches of a protein. The lower the shape, the more they may. */
typedef struct {
    uint32_t width;
    double shape;
} Window;

static const Window WINDOWS[] = {{1, 0.5}, {10, 10.0 / 3}};
/* What a repeat of the same in-frame indel counts for: most are slips in a repeated sequence. */
static const double REPEATED_INDEL = 0.2;

typedef struct {
    double amino_acids[OW_LETTERS], named;
    double piles[3]; /* the loci with at least one, two and three controls */
} Census;

static void count_gene(Census *census, const GArray *mutations, bool silent_controls)
{
    uint32_t locus = 0;
    unsigned height = 0;
    for (unsigned i = 0; i < mutations->len; i++) {
        const OwMutation *mutation = &g_array_index(mutations, OwMutation, i);
        bool keeps_protein = ow_class_keeps_protein(mutation->class);
        if (keeps_protein && mutation->amino_acid) {
            census->amino_acids[mutation->amino_acid - 'A']++;
            census->named++;
        }
        if (mutation->locus == 0 || !(silent_controls ? mutation->class == OW_SILENT : keeps_protein))
            continue;
        height = mutation->locus == locus ? height + 1 : 0;
        locus = mutation->locus;
        if (height < G_N_ELEMENTS(census->piles))
            census->piles[height]++;
    }
}

OwPiling ow_piling_of(const OwPassengers *passengers)
{
    Census census = {0};
    g_autoptr(GArray) mutations = g_array_new(false, false, sizeof(OwMutation));
    for (uint32_t gene = 0; passengers->mutations->details && gene < passengers->genes->count; gene++) {
        ow_mutations_of_gene(passengers->mutations, gene, OW_NONE, mutations);
        /* With no silent rows the passengers stand in, so the hotspots of drivers must stay out. */
        if (passengers->silent_controls || mutations->len <= ow_most_plausible(passengers->baseline[gene]))
            count_gene(&census, mutations, passengers->silent_controls);
    }
    /* The constants are what a clean exome gives, which a small cohort leans on. */
    OwPiling piling = {.log_second = log((census.piles[1] + 1) / (census.piles[0] + 1000)),
                       .log_further = log((census.piles[2] + 0.5) / (census.piles[1] + 50))};
    for (unsigned letter = 0; letter < OW_LETTERS; letter++) {
        double percent = 100 * (census.amino_acids[letter] + PROTEOME[letter]) / (census.named + 100);
        piling.mutability[letter] = PROTEOME[letter] > 0 ? fmax(1, percent / PROTEOME[letter]) : 1;
    }
    return piling;
}

typedef struct {
    const OwPiling *piling;
    const OwMutation *end;
    double count, log_count; /* of the mutations that can be part of a cluster */
    double length;
} Protein;

static bool can_cluster(const OwMutation *mutation)
{
    return mutation->locus > 0 && ow_class_keeps_protein(mutation->class);
}

/* The mutations in the window that one opens, apart from itself. */
static double count_joined(const Protein *protein, Window window, const OwMutation *opener)
{
    double joined = 0;
    const OwMutation *last = opener;
    for (const OwMutation *next = opener + 1;
         next < protein->end && next->locus < opener->locus + window.width; next++) {
        if (!can_cluster(next))
            continue;
        bool repeats =
            next->class == OW_IN_FRAME && next->locus == last->locus && next->allele == last->allele;
        joined += repeats ? REPEATED_INDEL : 1;
        last = next;
    }
    return joined;
}

/* The lesser of `best` and the window's log of p. */
static double try_window(const Protein *protein, Window window, const OwMutation *opener, double best)
{
    const OwPiling *piling = protein->piling;
    double joined = count_joined(protein, window, opener);
    /* Artefacts and germline variants pile up at will, so a file in which controls do needs taller hotspots.
     */
    double as_artefact = protein->log_count + piling->log_second + (joined - 1) * piling->log_further;
    if (joined == 0 || as_artefact >= best)
        return best;
    double mutability = opener->amino_acid ? piling->mutability[opener->amino_acid - 'A'] : 1;
    double share = fmin((mutability + window.width - 1) / protein->length, 0.99);
    double total_shape = window.shape * protein->length / window.width;
    double log_p = ow_beta_binomial_log_p(joined, protein->count - 1, share * total_shape + 1,
                                          (1 - share) * total_shape);
    /* Any of the gene's mutations could have opened the window, but those at one residue open the same. */
    double windows = window.width == 1 ? 2 * protein->count / (joined + 1) : protein->count;
    return fmin(best, fmax(log_p + log(windows), as_artefact));
}

double ow_clustering_log_p(const OwPiling *piling, const GArray *mutations, double length)
{
    const OwMutation *first = (const OwMutation *)mutations->data;
    Protein protein = {piling, first + mutations->len, .length = length};
    for (const OwMutation *mutation = first; mutation < protein.end; mutation++)
        protein.count += can_cluster(mutation);
    protein.log_count = log(protein.count);
    double best = 0;
    uint32_t last_opened = 0;
    for (const OwMutation *opener = first; opener < protein.end; opener++) {
        if (!can_cluster(opener) || opener->locus == last_opened)
            continue;
        last_opened = opener->locus;
        for (size_t i = 0; i < G_N_ELEMENTS(WINDOWS); i++)
            best = try_window(&protein, WINDOWS[i], opener, best);
    }
    return best;
}

OwHotspot ow_top_hotspot(const GArray *mutations)
{
    OwHotspot best = {0};
    OwHotspot here = {0};
    const OwMutation *all = (const OwMutation *)mutations->data;
    for (unsigned i = 0, first = 0; i < mutations->len && all[i].locus < OW_GENOMIC_LOCI; i++) {
        if (!can_cluster(&all[i]))
            continue;
        if (all[i].locus != here.residue) {
            here = (OwHotspot){all[i].locus, 0, all[i].amino_acid};
            first = i;
        }
        bool is_new = true;
        for (unsigned earlier = first; earlier < i && is_new; earlier++)
            is_new = all[earlier].patient != all[i].patient;
        here.patients += is_new;
        if (here.patients > MAX(1, best.patients))
            best = here;
    }
    return best;
}
