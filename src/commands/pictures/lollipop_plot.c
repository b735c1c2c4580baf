/* plot lollipop. */
#include "analysis/cohort/gene_variants.h"
#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "commands/pictures/plot_type.h"

enum { LONGEST_PROTEIN = 1000000 };

static OwTable *table_of(const OwGeneVariants *variants)
{
    OwTable *table =
        OW_TABLE({"residue", OW_INTEGER}, {"change", OW_TEXT}, {"class", OW_TEXT}, {"patients", OW_INTEGER});
    for (unsigned i = 0; i < variants->changes->len; i++) {
        const OwProteinChange *change = &g_array_index(variants->changes, OwProteinChange, i);
        ow_table_add_number(table, change->residue);
        ow_table_add_text(table, change->change);
        ow_table_add_text(table, ow_class_name(change->class));
        ow_table_add_number(table, change->patients);
    }
    return table;
}

static char *caption_of(const OwGeneVariants *variants)
{
    GString *caption = g_string_new(NULL);
    g_string_printf(caption, "Mutated in %u of %u patient%s (%.0f%%).", variants->mutated, variants->assayed,
                    ow_plural(variants->assayed), 100.0 * variants->mutated / variants->assayed);
    if (!variants->length_known)
        g_string_append(caption, " The protein is drawn up to its last mutation.");
    if (variants->unplaced)
        g_string_append_printf(caption, " Not drawn: %u mutation%s with no residue.", variants->unplaced,
                               ow_plural(variants->unplaced));
    return g_string_free(caption, false);
}

static bool take_length(const OwCall *call, OwGeneVariants *variants, GError **error)
{
    uint32_t last = g_array_index(variants->residues, OwResidue, variants->residues->len - 1).residue;
    size_t length = variants->length;
    if (!ow_call_count(call, "length", last, MAX(last, LONGEST_PROTEIN), &length, error))
        return false;
    variants->length = (uint32_t)length;
    variants->length_known |= ow_call_text(call, "length") != NULL;
    return true;
}

bool ow_plot_lollipop(const OwCall *call, OwPlot *plot, GError **error)
{
    const OwDataset *data = call->state->scene->data;
    if (!ow_call_text(call, "gene"))
        return ow_fail(error, "plot lollipop needs a gene, as in gene=TP53");
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    uint32_t gene = group ? ow_dataset_find(data, OW_GENE, ow_call_text(call, "gene"), error) : OW_NONE;
    if (gene == OW_NONE)
        return false;
    const char *name = ow_node_name(data, OW_GENE, gene);
    OwGeneVariants *variants = ow_gene_variants_new(group, gene);
    *plot = (OwPlot){.painter = &ow_lollipop_painter,
                     .data = variants,
                     .free_data = (GDestroyNotify)ow_gene_variants_free};
    if (variants->mutated == 0)
        return ow_fail(error, "%s is not mutated in %s", name, group->name);
    if (variants->residues->len == 0)
        return ow_fail(
            error, "no mutation of %s has a protein change; load a MAF with the column HGVSp_Short", name);
    if (!take_length(call, variants, error))
        return false;
    ow_gene_variants_add_domains(variants, data);
    plot->title = ow_group_title(name, group);
    plot->subtitle = caption_of(variants);
    plot->table = table_of(variants);
    return true;
}
