#include "commands/pictures/oncoplot_rows.h"

#include <math.h>

#include "analysis/cohort/gene_sets.h"
#include "base/statistics.h"
#include "commands/cohort/gene_option.h"
#include "commands/cohort/subnetworks_command.h"

enum { LEAST_LEADING = 5, MOST_SETS = 8, LARGEST_PATHWAY = 200, MOST_SUBNETWORK_GENES = 8 };

void ow_oncoplot_rows_clear(OwOncoplotRows *rows)
{
    g_clear_pointer(&rows->genes, g_array_unref);
    g_clear_pointer(&rows->sets, g_array_unref);
    g_clear_pointer(&rows->set_names, g_ptr_array_unref);
}

static uint32_t place_of(const GArray *genes, uint32_t gene)
{
    for (unsigned i = 0; i < genes->len; i++)
        if (g_array_index(genes, uint32_t, i) == gene)
            return i;
    return OW_NONE;
}

/* Puts the gene under the next heading. */
static void file_gene(OwOncoplotRows *rows, uint32_t gene)
{
    if (place_of(rows->genes, gene) == OW_NONE) {
        g_array_append_val(rows->genes, gene);
        g_array_set_size(rows->sets, rows->genes->len);
    }
    g_array_index(rows->sets, uint32_t, place_of(rows->genes, gene)) = rows->set_names->len;
}

static char *subnetwork_heading(const OwSubnetwork *subnetwork, uint32_t index, uint32_t shown)
{
    GString *heading = g_string_new(NULL);
    g_string_printf(heading, "Subnetwork %u", index + 1);
    if (shown < subnetwork->size)
        g_string_append_printf(heading, " (%u of %u genes)", shown, subnetwork->size);
    if (subnetwork->name.text)
        g_string_append_printf(heading, ": %s", subnetwork->name.text);
    return g_string_free(heading, false);
}

/* Unless the user chose the genes, a subnetwork brings in its best ones: that they are rare is the finding.
 */
static bool group_by_subnetwork(const OwCall *call, OwOncoplotRows *rows, GError **error)
{
    g_autoptr(OwSubnetworks) subnetworks = ow_call_subnetworks(call, error);
    if (!subnetworks)
        return false;
    if (subnetworks->significant_count == 0)
        return ow_fail(error, "no subnetwork is significant; subnetwork=N draws a candidate");
    bool chosen =
        ow_call_text(call, "genes") || ow_call_text(call, "subnetwork") || ow_call_text(call, "top");
    for (uint32_t index = 0; index < subnetworks->significant_count && rows->set_names->len < MOST_SETS;
         index++) {
        const OwSubnetwork *subnetwork = subnetworks->rows->pdata[index];
        uint32_t shown = 0;
        for (uint32_t i = 0; i < subnetwork->size; i++) {
            if (place_of(rows->genes, subnetwork->genes[i]) != OW_NONE ||
                (!chosen && i < MOST_SUBNETWORK_GENES)) {
                file_gene(rows, subnetwork->genes[i]);
                shown++;
            }
        }
        if (shown > 0)
            g_ptr_array_add(rows->set_names, subnetwork_heading(subnetwork, index, shown));
    }
    return true;
}

/* OW_NONE if no set holds more of the genes than chance would put in one of so many sets. A large set, such
 * as "Disease", would explain nothing. */
static uint32_t best_pathway(const OwSparse *members, const bool *is_list, const GArray *genes)
{
    uint32_t best = OW_NONE;
    double least_log_p = -log(members->rows);
    for (uint32_t set = 0; set < members->rows; set++) {
        uint32_t size = ow_sparse_degree(members, set);
        uint32_t overlap = 0;
        for (unsigned i = 0; i < genes->len && size <= LARGEST_PATHWAY && !is_list[set]; i++)
            overlap += ow_sparse_find(members, set, g_array_index(genes, uint32_t, i)) != OW_NONE;
        double log_p = overlap < 2 ? 0 : ow_hypergeometric_log_p(overlap, genes->len, size, members->columns);
        if (log_p < least_log_p) {
            best = set;
            least_log_p = log_p;
        }
    }
    return best;
}

/* The set that fits the genes best takes its own, and so on with the rest. */
static bool group_by_pathway(const OwScene *scene, OwOncoplotRows *rows, GError **error)
{
    const OwSparse *members = ow_gene_sets(scene->data, error);
    if (!members)
        return false;
    g_autofree bool *is_list = ow_known_gene_lists(scene->data);
    g_autoptr(GArray) rest = g_array_copy(rows->genes);
    while (rows->set_names->len < MOST_SETS) {
        uint32_t set = best_pathway(members, is_list, rest);
        if (set == OW_NONE)
            break;
        for (unsigned i = rest->len; i-- > 0;) {
            if (ow_sparse_find(members, set, g_array_index(rest, uint32_t, i)) != OW_NONE) {
                file_gene(rows, g_array_index(rest, uint32_t, i));
                g_array_remove_index(rest, i);
            }
        }
        g_ptr_array_add(rows->set_names, g_strdup(ow_node_label(scene->data, OW_GENE_SET, set)));
    }
    return rows->set_names->len > 0 ||
           ow_fail(error, "no gene set holds more of these genes than chance would; leave out rows=");
}

bool ow_call_oncoplot_rows(const OwCall *call, const OwGroup *group, OwOncoplotRows *rows, GError **error)
{
    enum { PLAIN, SUBNETWORKS, PATHWAYS };
    unsigned grouping = PLAIN;
    *rows = (OwOncoplotRows){NULL, g_array_new(false, false, sizeof(uint32_t)),
                             g_ptr_array_new_with_free_func(g_free)};
    if (!ow_call_choice(call, "rows", &grouping, error))
        return false;
    rows->genes = ow_call_genes(call, group, "top", LEAST_LEADING, error);
    if (!rows->genes)
        return false;
    for (unsigned i = 0; i < rows->genes->len; i++)
        g_array_append_vals(rows->sets, &(uint32_t){grouping == PLAIN ? 0 : OW_NONE}, 1);
    if (grouping == PLAIN)
        return true;
    if (!(grouping == SUBNETWORKS ? group_by_subnetwork(call, rows, error)
                                  : group_by_pathway(call->state->scene, rows, error)))
        return false;
    for (unsigned i = 0; i < rows->genes->len; i++)
        if (g_array_index(rows->sets, uint32_t, i) == OW_NONE)
            file_gene(rows, g_array_index(rows->genes, uint32_t, i));
    g_ptr_array_add(rows->set_names, g_strdup("Other genes"));
    return true;
}
