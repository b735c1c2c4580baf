#include "analysis/cohort/gene_variants.h"

#include "base/text.h"

enum { MOST_LABELLED_CHANGES = 3 };

typedef struct {
    const OwVariant *variant;
    uint32_t patient;
} Hit;

static int compare_hits(const void *first, const void *second)
{
    const OwVariant *a = ((const Hit *)first)->variant;
    const OwVariant *b = ((const Hit *)second)->variant;
    if (a->residue != b->residue)
        return a->residue < b->residue ? -1 : 1;
    return a->class != b->class ? a->class - b->class : g_strcmp0(a->change, b->change);
}

static int commonest_first_at_each_residue(const void *first, const void *second)
{
    const OwProteinChange *a = first;
    const OwProteinChange *b = second;
    if (a->residue != b->residue)
        return a->residue < b->residue ? -1 : 1;
    return (a->patients < b->patients) - (a->patients > b->patients);
}

/* In the order of the patients. */
static GArray *placed_hits(const OwGroup *group, OwGeneVariants *variants)
{
    GArray *hits = g_array_new(false, false, sizeof(Hit));
    g_autoptr(GArray) alterations = g_array_new(false, false, sizeof(OwAlteration));
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        ow_group_alterations(group, patient, variants->gene, alterations);
        bool mutated = false;
        for (unsigned i = 0; i < alterations->len; i++) {
            Hit hit = {ow_variant_of(group->cohort, &g_array_index(alterations, OwAlteration, i)), patient};
            if (!hit.variant->counts || ow_class_kind(hit.variant->class) != OW_MUTATION)
                continue;
            mutated = true;
            if (hit.variant->residue)
                g_array_append_val(hits, hit);
            else
                variants->unplaced++;
        }
        variants->mutated += mutated;
        variants->assayed += ow_group_assayed(group, patient, variants->gene, OW_KIND(OW_MUTATION));
    }
    return hits;
}

/* A patient may have two changes of one residue, or one change by two substitutions, and counts once. */
static void count_hits(const GArray *sorted, uint32_t patient_count, OwGeneVariants *variants)
{
    g_autofree uint32_t *last_residue = g_new0(uint32_t, patient_count + 1);
    const Hit *hits = (const Hit *)sorted->data;
    for (unsigned i = 0; i < sorted->len; i++) {
        const OwVariant *variant = hits[i].variant;
        bool is_new_change = i == 0 || compare_hits(&hits[i - 1], &hits[i]) != 0;
        if (i == 0 || hits[i - 1].variant->residue != variant->residue)
            g_array_append_vals(variants->residues, &(OwResidue){.residue = variant->residue}, 1);
        if (is_new_change)
            g_array_append_vals(variants->changes,
                                &(OwProteinChange){variant->change, variant->residue, variant->class, 0}, 1);
        OwResidue *residue = &g_array_index(variants->residues, OwResidue, variants->residues->len - 1);
        residue->change_count += is_new_change;
        residue->patients += last_residue[hits[i].patient] != variant->residue;
        last_residue[hits[i].patient] = variant->residue;
        g_array_index(variants->changes, OwProteinChange, variants->changes->len - 1).patients +=
            is_new_change || hits[i - 1].patient != hits[i].patient;
    }
}

OwGeneVariants *ow_gene_variants_new(const OwGroup *group, uint32_t gene)
{
    OwGeneVariants *variants = g_new(OwGeneVariants, 1);
    *variants = (OwGeneVariants){.gene = gene,
                                 .changes = g_array_new(false, false, sizeof(OwProteinChange)),
                                 .residues = g_array_new(false, false, sizeof(OwResidue)),
                                 .domains = g_array_new(false, false, sizeof(OwDomain)),
                                 .domain_names = ow_names_new(NULL, NULL)};
    g_autoptr(GArray) hits = placed_hits(group, variants);
    g_array_sort(hits, compare_hits);
    count_hits(hits, group->patient_count, variants);
    g_array_sort(variants->changes, commonest_first_at_each_residue);
    for (unsigned i = 0, first_change = 0; i < variants->residues->len; i++) {
        OwResidue *residue = &g_array_index(variants->residues, OwResidue, i);
        residue->changes = &g_array_index(variants->changes, OwProteinChange, first_change);
        first_change += residue->change_count;
        variants->length = residue->residue;
    }
    const char *const *lengths = ow_dataset_attribute(group->cohort->data, OW_GENE, "length");
    double length = 0;
    /* The stop codon is one past the protein's end. */
    variants->length_known = lengths && lengths[gene] && ow_parse_number(lengths[gene], &length) &&
                             length + 1 >= MAX(variants->length, 2) && length < UINT32_MAX;
    if (variants->length_known)
        variants->length = (uint32_t)length;
    return variants;
}

void ow_gene_variants_add_domains(OwGeneVariants *variants, const OwDataset *data)
{
    const char *const *lists = ow_dataset_attribute(data, OW_GENE, "domains");
    if (!lists || !lists[variants->gene] || !variants->length_known)
        return;
    g_auto(GStrv) lines = g_strsplit(lists[variants->gene], "\n", -1);
    for (char **line = lines; *line; line++) {
        OwDomain domain = {0};
        char *rest = *line;
        bool agrees = strtoul(rest, &rest, 10) == variants->length;
        domain.start = strtoul(rest, &rest, 10);
        domain.end = strtoul(rest, &rest, 10);
        if (!agrees)
            continue;
        g_strchug(rest);
        domain.name = ow_names_add(variants->domain_names, rest, strlen(rest));
        g_array_append_val(variants->domains, domain);
    }
}

void ow_gene_variants_free(OwGeneVariants *variants)
{
    g_array_unref(variants->domains);
    ow_names_free(variants->domain_names);
    g_array_unref(variants->changes);
    g_array_unref(variants->residues);
    g_free(variants);
}

/* What follows the residue's number. */
static const char *new_amino_acids(const char *change)
{
    change += strcspn(change, "0123456789");
    return change + strspn(change, "0123456789");
}

char *ow_residue_label(const OwResidue *residue)
{
    const char *first = residue->changes[0].change;
    GString *label = g_string_new(first);
    for (uint32_t i = 1; i < residue->change_count; i++) {
        const char *other = new_amino_acids(residue->changes[i].change);
        if (i == MOST_LABELLED_CHANGES || strlen(other) != 1 || strlen(new_amino_acids(first)) != 1) {
            g_string_append(label, "/…");
            break;
        }
        g_string_append_printf(label, "/%s", other);
    }
    return g_string_free(label, false);
}
