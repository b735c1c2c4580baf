#include "commands/cohort/driver_tables.h"

#include <math.h>

#include "analysis/explain/specificity.h"
#include "base/statistics.h"
#include "base/text.h"

/* NULL if it has no neighbour among the supporters. */
static char *support_of(const OwDriverListing *listing, uint32_t gene)
{
    const OwSparse *network = ow_scene_merged(listing->scene);
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < listing->supporters->len; i++) {
        uint32_t other = g_array_index(listing->supporters, uint32_t, i);
        if (ow_sparse_find(network, gene, other) != OW_NONE)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "",
                                   ow_node_name(listing->scene->data, OW_GENE, other));
    }
    return names->len ? g_strdup(names->str) : NULL;
}

static OwTable *new_ranking(const OwDriverListing *listing)
{
    OwTable *table =
        OW_TABLE({"rank", OW_INTEGER}, {"gene", OW_TEXT}, {"score", OW_SCORE}, {"tumors", OW_INTEGER},
                 {"expected", OW_SCORE}, {"degree", OW_INTEGER}, {"support", OW_TEXT});
    if (ow_listed_cancer_genes(listing->scene->data, OW_GENE))
        ow_table_add_column(table, "cancer_gene", OW_TEXT);
    return table;
}

static void begin_row(OwTable *table, const OwDriverListing *listing, uint32_t gene, double score,
                      uint32_t patients)
{
    const char *const *listed = ow_listed_cancer_genes(listing->scene->data, OW_GENE);
    g_autofree char *support = support_of(listing, gene);
    ow_table_add_number(table, (double)ow_table_rows(table) + 1);
    ow_table_add_node(table, OW_GENE, ow_node_name(listing->scene->data, OW_GENE, gene));
    ow_table_add_number(table, score);
    ow_table_add_number(table, patients);
    ow_table_add_number(table, listing->drivers->genes[gene].expected);
    ow_table_add_number(table, ow_sparse_degree(ow_scene_merged(listing->scene), gene));
    ow_table_add_text(table, support);
    if (listed)
        ow_table_add_text(table, listed[gene]);
}

static char *name_of_residue(char amino_acid, uint32_t residue)
{
    return g_strdup_printf("%.*s%u", amino_acid != 0, &amino_acid, residue);
}

static void add_hotspot(OwTable *table, char amino_acid, uint32_t residue, uint32_t patients)
{
    g_autofree char *name = residue > 0 ? name_of_residue(amino_acid, residue) : NULL;
    ow_table_add_text(table, name);
    ow_table_add_number(table, residue > 0 ? (double)patients : NAN);
}

static bool has_kind(const OwDriverListing *listing, OwKind kind)
{
    return listing->scene->data->cohort->kinds & OW_KIND(kind);
}

static void add_counts(OwTable *table, const OwDriverListing *listing, const OwDriverGene *gene)
{
    bool has_classes = gene->mutated == 0 || gene->missense + gene->in_frame + gene->truncating > 0;
    const uint32_t by_class[] = {gene->missense, gene->in_frame, gene->truncating, gene->silent};
    ow_table_add_number(table, gene->assayed);
    for (size_t i = 0; i < G_N_ELEMENTS(by_class); i++)
        ow_table_add_number(table, has_classes || !listing->drivers->untested ? (double)by_class[i] : NAN);
    if (has_kind(listing, OW_COPY_NUMBER)) {
        ow_table_add_number(table, gene->amplified);
        ow_table_add_number(table, gene->deleted);
    }
    if (has_kind(listing, OW_FUSION))
        ow_table_add_number(table, gene->fused);
}

OwTable *ow_driver_gene_table(const OwDriverListing *listing, const GArray *genes, size_t top)
{
    OwTable *table = new_ranking(listing);
    ow_table_add_column(table, "p", OW_SCORE);
    ow_table_add_column(table, "q", OW_SCORE);
    ow_table_add_column(table, "q_no_network", OW_SCORE);
    ow_table_add_column(table, "role", OW_TEXT);
    ow_table_add_column(table, "hotspot", OW_TEXT);
    ow_table_add_column(table, "hotspot_tumors", OW_INTEGER);
    ow_table_add_column(table, "assayed", OW_INTEGER);
    ow_table_add_column(table, "missense", OW_INTEGER);
    ow_table_add_column(table, "in_frame", OW_INTEGER);
    ow_table_add_column(table, "truncating", OW_INTEGER);
    ow_table_add_column(table, "silent", OW_INTEGER);
    if (has_kind(listing, OW_COPY_NUMBER)) {
        ow_table_add_column(table, "amplified", OW_INTEGER);
        ow_table_add_column(table, "deleted", OW_INTEGER);
    }
    if (has_kind(listing, OW_FUSION))
        ow_table_add_column(table, "fused", OW_INTEGER);
    for (unsigned i = 0; i < MIN(genes->len, top); i++) {
        const OwDriverGene *gene = &listing->drivers->genes[g_array_index(genes, uint32_t, i)];
        begin_row(table, listing, g_array_index(genes, uint32_t, i), gene->score, gene->patients);
        ow_table_add_number(table, gene->p);
        ow_table_add_number(table, gene->q);
        ow_table_add_number(table, gene->q_no_prior);
        ow_table_add_text(table, ow_driver_role_name(gene->role));
        add_hotspot(table, gene->hotspot_amino_acid, gene->hotspot, gene->hotspot_patients);
        add_counts(table, listing, gene);
    }
    return table;
}

OwTable *ow_driver_alteration_table(const OwDriverListing *listing, const GArray *alterations, size_t top)
{
    OwTable *table = new_ranking(listing);
    ow_table_add_column(table, "change", OW_TEXT);
    ow_table_add_column(table, "class", OW_TEXT);
    ow_table_add_column(table, "chance", OW_SCORE);
    ow_table_add_column(table, "role", OW_TEXT);
    ow_table_add_column(table, "hotspot", OW_TEXT);
    ow_table_add_column(table, "hotspot_tumors", OW_INTEGER);
    for (unsigned i = 0; i < MIN(alterations->len, top); i++) {
        const OwDriverAlteration *alteration = &g_array_index(alterations, OwDriverAlteration, i);
        OwMutation mutation = ow_mutation_from(alteration->variant, 0);
        begin_row(table, listing, alteration->gene, alteration->chance, alteration->patients);
        ow_table_add_text(table, alteration->variant->change);
        ow_table_add_text(table, ow_class_name(alteration->variant->class));
        ow_table_add_number(table, alteration->chance);
        ow_table_add_text(table, ow_driver_role_name(listing->drivers->genes[alteration->gene].role));
        add_hotspot(table, ow_mutation_amino_acid(&mutation),
                    alteration->hotspot_patients > 1 ? alteration->variant->residue : 0,
                    alteration->hotspot_patients);
    }
    return table;
}

/* Takes `detail`. */
static void add_reason(OwTable *table, const char *evidence, double factor, double p, char *detail)
{
    ow_table_add_text(table, evidence);
    ow_table_add_number(table, factor);
    ow_table_add_text(table, detail);
    ow_table_add_number(table, p);
    g_free(detail);
}

static char *describe_alteration(const OwDriverAlteration *alteration)
{
    const OwVariant *variant = alteration->variant;
    GString *text = g_string_new(ow_class_name(variant->class));
    if (variant->change)
        g_string_append_printf(text, " %s", variant->change);
    g_string_append_printf(text, " drives it with a chance of %.2g; %u other patient%s with the gene altered",
                           alteration->chance, alteration->patients, ow_plural(alteration->patients));
    if (alteration->hotspot_patients > 0)
        g_string_append_printf(text, ", %u at the same place", alteration->hotspot_patients);
    return g_string_free(text, false);
}

static char *describe_verdict(const OwDrivers *drivers, const OwDriverGene *gene)
{
    GString *text = g_string_new(NULL);
    if (isnan(gene->q))
        g_string_assign(text,
                        drivers->untested ? drivers->untested : "not tested, since it was not sequenced");
    else
        g_string_printf(text, "%s, at q = %.2g (%.2g without the prior)",
                        gene->q < OW_DRIVER_Q ? "a driver" : "not called", gene->q, gene->q_no_prior);
    if (gene->q < gene->p)
        g_string_append(text, "; p allows for leaked germline variants, and the prior rules them out here");
    if (gene->role != OW_UNKNOWN_ROLE)
        g_string_append_printf(text, "; it looks like %s %s", gene->role == OW_ONCOGENE ? "an" : "a",
                               ow_driver_role_name(gene->role));
    return g_string_free(text, false);
}

static char *describe_background(const OwPassengers *passengers, uint32_t gene)
{
    static const char *const ORIGINS[] = {[OW_LENGTH_UNKNOWN] = " (guessed)",
                                          [OW_LENGTH_FROM_RESIDUES] = " (estimated from its variants)",
                                          [OW_LENGTH_LOADED] = ""};
    const OwCodingGene *coding = &passengers->coding[gene];
    const OwGeneRate *rate = &passengers->genes[gene];
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.0f residues%s", coding->length, ORIGINS[coding->origin]);
    if (passengers->has_silent)
        g_string_append_printf(text, "; %.0f silent, where its length would give %.2f",
                               rate->seen.plain[OW_KEEPS], rate->due.plain[OW_KEEPS]);
    return g_string_free(text, false);
}

static char *describe_hotspot(const OwDriverGene *gene)
{
    if (gene->hotspot == 0)
        return g_strdup(
            "no missense or in-frame change recurs; p also counts truncations and nearby changes");
    g_autofree char *residue = name_of_residue(gene->hotspot_amino_acid, gene->hotspot);
    return g_strdup_printf("%s is changed in %u tumors", residue, gene->hotspot_patients);
}

static char *describe_prior(const struct OwKnownGene *known)
{
    if (known->types == 0)
        return g_strdup(known->weight == 1 ? "none is in use" : "it is not among the known drivers");
    if (known->types == 1)
        return g_strdup("it is among the known drivers");
    return g_strdup_printf("it is known to drive %.0f types of cancer", known->types);
}

static char *describe_network(const OwDriverListing *listing, uint32_t gene)
{
    uint32_t degree = ow_sparse_degree(ow_scene_merged(listing->scene), gene);
    g_autofree char *support = support_of(listing, gene);
    if (degree == 0)
        return g_strdup("no network in use has it");
    return g_strdup_printf("no part of the test: %u neighbour%s%s%s", degree, ow_plural(degree),
                           support ? ", among them " : "", support ? support : "");
}

static double shown_p(const OwDriverGene *gene, double log_p)
{
    return isnan(gene->p) ? NAN : fmax(exp(log_p), OW_LEAST_P);
}

OwTable *ow_driver_reason_table(const OwDriverListing *listing, uint32_t gene, const GArray *alterations)
{
    const OwDriverGene *found = &listing->drivers->genes[gene];
    const struct OwKnownGene *known = &listing->drivers->prior.of[gene];
    OwTable *table =
        OW_TABLE({"evidence", OW_TEXT}, {"factor", OW_SCORE}, {"detail", OW_TEXT}, {"p", OW_SCORE});
    for (unsigned i = 0; alterations && i < alterations->len; i++)
        if (g_array_index(alterations, OwDriverAlteration, i).gene == gene)
            add_reason(table, "this tumor", NAN, NAN,
                       describe_alteration(&g_array_index(alterations, OwDriverAlteration, i)));
    add_reason(table, "in all", NAN, found->p, describe_verdict(listing->drivers, found));
    add_reason(table, "recurrence", NAN, shown_p(found, found->selection.recurrence),
               g_strdup_printf("%u of %u tumors have it altered, where passengers would give %.2f",
                               found->patients, found->assayed, found->expected));
    if (found->missense + found->in_frame + found->truncating > 0) {
        add_reason(table, "truncation", NAN, shown_p(found, found->selection.truncation),
                   g_strdup_printf("truncating in %u tumor%s, missense in %u, in-frame in %u",
                                   found->truncating, ow_plural(found->truncating), found->missense,
                                   found->in_frame));
        add_reason(table, "hotspot", NAN, shown_p(found, found->selection.hotspot), describe_hotspot(found));
    }
    if (found->patients > found->mutated)
        add_reason(table, "other kinds", NAN, NAN,
                   g_strdup_printf(
                       "not tested: amplified in %u, deleted in %u and fused in %u; %u tumors have it "
                       "altered but not mutated",
                       found->amplified, found->deleted, found->fused, found->patients - found->mutated));
    add_reason(table, "length", NAN, NAN, describe_background(listing->drivers->passengers, gene));
    add_reason(table, "prior", known->weight, NAN, describe_prior(known));
    add_reason(table, "network", NAN, NAN, describe_network(listing, gene));
    return table;
}
