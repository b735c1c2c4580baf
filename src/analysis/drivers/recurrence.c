#include "analysis/drivers/recurrence.h"

#include <math.h>

#include "base/order.h"

/* A gene's claim to a peak grows with its carriers to this power: the target lies near the summit. */
static const double SHARPNESS = 8;
/* These two only bound the work: the genes that are sorted into peaks, and their least chance. */
enum { MOST_PEAK_GENES = 2000 };
static const double LEAST_PEAK_CHANCE = 0.1;

/* A gene's strongest kind. */
typedef struct {
    float excess;   /* from 0 to 1: the part of its carriers that chance leaves unexplained */
    float chance;   /* that it, or a gene that is altered along with it, is a driver */
    float carriers; /* weighted by how focal their alterations are */
    uint32_t peak;  /* the gene that it is altered along with, which may be itself */
} Recurrence;

/* Per gene, with each patient weighing at most the median number of altered genes over their own. */
static float *weigh_carriers(const OwSparse *links)
{
    g_autofree uint32_t *altered = g_new0(uint32_t, links->rows + 1);
    uint32_t count = 0;
    for (uint32_t patient = 0; patient < links->rows; patient++)
        if (ow_sparse_degree(links, patient) > 0)
            altered[count++] = ow_sparse_degree(links, patient);
    ow_sort_keys(altered, NULL, count);
    uint32_t median = altered[count / 2];
    float *carriers = g_new0(float, links->columns + 1);
    for (uint32_t patient = 0; patient < links->rows; patient++)
        for (uint32_t entry = links->start[patient]; entry < links->start[patient + 1]; entry++)
            carriers[links->column[entry]] += MIN(1, (float)median / (float)ow_sparse_degree(links, patient));
    return carriers;
}

/* The strongest gene takes those whose carriers are mostly its own, then the next strongest, and so on. */
static void find_peaks(Recurrence *recurrence, const OwSparse *links, uint32_t *genes, uint32_t count)
{
    g_autoptr(OwSparse) carriers = ow_sparse_transpose(links);
    g_autofree uint32_t *peak_of_patient = g_new0(uint32_t, links->rows + 1);
    for (uint32_t first = 0; first < count; first++) {
        uint32_t peak = genes[first];
        for (uint32_t entry = carriers->start[peak]; entry < carriers->start[peak + 1]; entry++)
            peak_of_patient[carriers->column[entry]] = first + 1;
        double needed = (1 + ow_sparse_degree(carriers, peak) / (double)links->rows) / 2;
        uint32_t left = first + 1;
        for (uint32_t i = first + 1; i < count; i++) {
            uint32_t shared = 0;
            for (uint32_t entry = carriers->start[genes[i]]; entry < carriers->start[genes[i] + 1]; entry++)
                shared += peak_of_patient[carriers->column[entry]] == first + 1;
            if (shared >= needed * ow_sparse_degree(carriers, genes[i]))
                recurrence[genes[i]].peak = peak;
            else
                genes[left++] = genes[i];
        }
        count = left;
    }
}

/* Among passengers, a gene's carriers are taken to be geometric: their rates differ widely. */
static void add_kind(Recurrence *recurrence, OwDriverGene *genes, const OwScene *scene, const OwGroup *group,
                     OwKind kind)
{
    g_autoptr(OwSparse) links = ow_visible_links(scene, group, kind);
    g_autofree uint32_t *assayed = ow_group_assayed_counts(group, OW_KIND(kind));
    g_autofree float *carriers = weigh_carriers(links);
    double all_assays = 0;
    double all_carriers = 0;
    uint32_t assayed_genes = 0;
    for (uint32_t gene = 0; gene < links->columns; gene++) {
        all_assays += assayed[gene];
        all_carriers += carriers[gene];
        assayed_genes += assayed[gene] > 0;
    }
    g_autofree uint32_t *recurrent = g_new(uint32_t, links->columns + 1);
    uint32_t count = 0;
    for (uint32_t gene = 0; gene < links->columns && all_carriers > 0; gene++) {
        Recurrence *known = &recurrence[gene];
        double share = assayed[gene] / all_assays;
        genes[gene].expected += (float)(share * ow_sparse_entries(links));
        if (carriers[gene] == 0)
            continue;
        double expected = share * all_carriers;
        double log_p = -MAX(0, carriers[gene] - 1) * log1p(1 / expected);
        float chance = (float)ow_driver_chance(log_p, 1, assayed_genes);
        float excess = (float)(carriers[gene] / (carriers[gene] + expected + 1));
        if (chance * excess <= known->chance * known->excess)
            continue;
        *known = (Recurrence){excess, chance, carriers[gene], gene};
        if (chance > LEAST_PEAK_CHANCE)
            recurrent[count++] = gene;
    }
    /* A fusion's partners are both part of it, whereas a segment's other genes are bystanders. */
    if (kind != OW_FUSION)
        find_peaks(recurrence, links, recurrent,
                   (uint32_t)ow_order_best(carriers, recurrent, count, MOST_PEAK_GENES));
}

/* Divides each peak among its genes, by their carriers and by the chance that their mutations give them. */
static void divide_peaks(const Recurrence *recurrence, OwDriverGene *genes, uint32_t count, float ceiling)
{
    g_autofree double *claims = g_new0(double, count + 1);
    g_autofree double *totals = g_new0(double, count + 1);
    g_autofree uint32_t *leaders = g_new0(uint32_t, count + 1);
    for (uint32_t gene = 0; gene < count; gene++) {
        uint32_t peak = recurrence[gene].peak;
        if (recurrence[gene].carriers == 0)
            continue;
        claims[gene] = pow(recurrence[gene].carriers, SHARPNESS) * genes[gene].chance;
        if (totals[peak] == 0 || claims[gene] > claims[leaders[peak]])
            leaders[peak] = gene;
        totals[peak] += claims[gene];
    }
    for (uint32_t i = 0; i < count; i++) {
        const Recurrence *found = &recurrence[i];
        if (claims[i] == 0)
            continue;
        float share = (float)(claims[i] / totals[found->peak]);
        bool leads = leaders[found->peak] == i;
        genes[i].score = fmaxf(genes[i].score, ceiling * found->chance * found->excess * (leads ? 1 : share));
        genes[i].recurs = leads && found->chance > 0.5;
        genes[i].other_chance = share * found->chance;
        genes[i].chance = fmaxf(genes[i].chance, genes[i].other_chance);
    }
}

void ow_add_recurrence(OwDriverGene *genes, const OwScene *scene, const OwGroup *group, float ceiling)
{
    const OwCohort *cohort = group->cohort;
    g_autofree Recurrence *recurrence = g_new0(Recurrence, cohort->gene_count + 1);
    for (OwKind kind = OW_MUTATION + 1; kind < OW_KINDS; kind++)
        if (cohort->kinds & OW_KIND(kind))
            add_kind(recurrence, genes, scene, group, kind);
    divide_peaks(recurrence, genes, cohort->gene_count, ceiling);
}
