#include "eval/candidates.h"

#include <string.h>

#include "base/order.h"

/* While looking: no link has been met yet. */
enum { UNMET = OW_NEVER_HELD - 1 };
G_STATIC_ASSERT((int)OW_MAX_FOLDS < (int)UNMET);

static void meet(uint8_t *only_fold, uint8_t fold)
{
    *only_fold = *only_fold == UNMET || *only_fold == fold ? fold : OW_NEVER_HELD;
}

static void find_absent(OwCandidates *candidates)
{
    const OwSplit *split = candidates->split;
    const OwSparse *links = split->links;
    candidates->gene_absent_in = memset(g_malloc(links->columns + 1), UNMET, links->columns);
    candidates->sample_absent_in = memset(g_malloc(links->rows + 1), UNMET, links->rows);
    for (uint32_t sample = 0; sample < links->rows; sample++) {
        for (uint32_t entry = links->start[sample]; entry < links->start[sample + 1]; entry++) {
            meet(&candidates->sample_absent_in[sample], split->fold_of[entry]);
            meet(&candidates->gene_absent_in[links->column[entry]], split->fold_of[entry]);
        }
    }
    g_autofree uint32_t *genes = ow_sequence(links->columns);
    g_autofree uint32_t *folds = g_new(uint32_t, links->columns + 1);
    for (uint32_t gene = 0; gene < links->columns; gene++)
        folds[gene] = candidates->gene_absent_in[gene] < UNMET ? candidates->gene_absent_in[gene] : OW_NONE;
    OwPairs pairs = {.count = links->columns, .row = folds, .column = genes};
    candidates->absent_genes = ow_sparse_from_pairs(split->folds, links->columns, &pairs);
}

static void clear_assay(void *data)
{
    g_free(((OwMembers *)data)->nodes);
    g_free(((OwMembers *)data)->place);
}

/* `panels` has one for each kind; NULL stands for an exome. */
static void add_assay(OwCandidates *candidates, const OwPanel *const *panels)
{
    uint32_t genes = candidates->split->links->columns;
    OwMembers assay = {0, g_new(uint32_t, genes + 1), g_new(uint32_t, genes + 1)};
    for (uint32_t gene = 0; gene < genes; gene++) {
        bool covered = !panels;
        for (OwKind kind = 0; !covered && kind < OW_KINDS; kind++)
            covered = ow_panel_has(panels[kind], gene);
        assay.place[gene] = OW_NONE;
        if (covered && candidates->gene_absent_in[gene] != UNMET) {
            assay.place[gene] = assay.count;
            assay.nodes[assay.count++] = gene;
        }
    }
    g_array_append_val(candidates->assays, assay);
}

static void find_assays(OwCandidates *candidates, const OwCohort *cohort)
{
    candidates->assays = g_array_new(false, false, sizeof(OwMembers));
    g_array_set_clear_func(candidates->assays, clear_assay);
    add_assay(candidates, NULL);
    candidates->assay_of = g_new0(uint32_t, cohort->sample_count + 1);
    g_autoptr(GHashTable) numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        const OwPanel *panels[OW_KINDS];
        bool has_all = false;
        for (OwKind kind = 0; kind < OW_KINDS; kind++) {
            panels[kind] = cohort->panels[kind][sample];
            has_all = has_all || (panels[kind] && !panels[kind]->has);
        }
        if (has_all)
            continue;
        g_autoptr(GBytes) key = g_bytes_new(panels, sizeof panels);
        if (!g_hash_table_contains(numbers, key)) {
            g_hash_table_insert(numbers, g_bytes_ref(key), GUINT_TO_POINTER(candidates->assays->len));
            add_assay(candidates, panels);
        }
        candidates->assay_of[sample] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    }
}

OwCandidates ow_candidates_of(const OwSplit *split, const OwCohort *cohort)
{
    OwCandidates candidates = {.split = split};
    find_absent(&candidates);
    find_assays(&candidates, cohort);
    return candidates;
}

void ow_candidates_clear(OwCandidates *candidates)
{
    g_free(candidates->gene_absent_in);
    g_free(candidates->sample_absent_in);
    ow_unref(candidates->absent_genes);
    g_free(candidates->assay_of);
    g_array_unref(candidates->assays);
}

/* Adds `step` to the count of each fold in which one of the genes is a candidate of the assay. */
static void count_genes(const OwCandidates *candidates, const OwMembers *assay, const bool *among,
                        const uint32_t *genes, uint32_t count, int step, uint32_t *per_fold)
{
    uint32_t all = 0;
    for (const uint32_t *gene = genes; gene < genes + count; gene++) {
        if (assay->place[*gene] == OW_NONE || (among && !among[*gene]))
            continue;
        all += step;
        if (candidates->gene_absent_in[*gene] != OW_NEVER_HELD)
            per_fold[candidates->gene_absent_in[*gene]] -= step;
    }
    for (unsigned fold = 0; fold < candidates->split->folds; fold++)
        per_fold[fold] += all;
}

uint32_t *ow_negative_counts(const OwCandidates *candidates, const bool *among)
{
    const OwSparse *links = candidates->split->links;
    size_t folds = candidates->split->folds;
    g_autofree uint32_t *of_assay = g_new0(uint32_t, candidates->assays->len * folds);
    for (uint32_t i = 0; i < candidates->assays->len; i++) {
        const OwMembers *assay = ow_assay(candidates, i);
        count_genes(candidates, assay, among, assay->nodes, assay->count, 1, of_assay + i * folds);
    }
    uint32_t *counts = g_new0(uint32_t, links->rows * folds + 1);
    for (uint32_t sample = 0; sample < links->rows; sample++) {
        if (candidates->sample_absent_in[sample] == UNMET)
            continue;
        uint32_t assay = candidates->assay_of[sample];
        uint32_t *own = memcpy(counts + sample * folds, of_assay + assay * folds, folds * sizeof *own);
        count_genes(candidates, ow_assay(candidates, assay), among, links->column + links->start[sample],
                    ow_sparse_degree(links, sample), -1, own);
        if (candidates->sample_absent_in[sample] != OW_NEVER_HELD)
            own[candidates->sample_absent_in[sample]] = 0;
    }
    return counts;
}
