#include "tui/screen/panes/card_tables.h"

#include "analysis/drivers/drivers.h"
#include "base/order.h"
#include "commands/cohort/cohort_options.h"
#include "shell/parser.h"
#include "shell/workspace.h"
#include "tui/screen/core/follow.h"
#include "tui/screen/panes/ranking_columns.h"

OwMergedNode card_node(const Work *work, GError **error)
{
    const OwDataset *data = work->state->scene->data;
    unsigned layer = work->details.layer < data->layers->len ? work->details.layer : OW_GENE;
    return (OwMergedNode){layer, ow_dataset_find(data, layer, work->text, error)};
}

G_GNUC_PRINTF(3, 4) static void add_fact(OwTable *facts, const char *fact, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    ow_table_add_text(facts, fact);
    ow_table_add_text(facts, value);
}

static void add_driver_facts(OwTable *facts, Work *work, uint32_t node)
{
    g_autoptr(OwGroup) group = ow_state_group(work->state, NULL);
    g_autoptr(OwDrivers) drivers = group ? ow_drivers_of(work->state->scene, group, &work->job, NULL) : NULL;
    if (!drivers)
        return;
    const OwDriverGene *gene = &drivers->genes[node];
    if (gene->assayed == 0) {
        add_fact(facts, "patients", "not assayed in this group");
        return;
    }
    add_fact(facts, "patients", "%u of %u (%.0f%%)", gene->patients, gene->assayed,
             100.0 * gene->patients / gene->assayed);
    const char *role = ow_driver_role_name(gene->role);
    if (gene->q < OW_DRIVER_Q)
        add_fact(facts, "q", "%.2g: a driver%s%s", gene->q, role ? "; likely role: " : "", role ? role : "");
    else if (!isnan(gene->q))
        add_fact(facts, "q", "%.2g: not called a driver", gene->q);
}

static void add_driver_evidence(OwTable *facts, Work *work)
{
    g_autofree char *gene = ow_quote(work->text);
    g_autofree char *command = g_strconcat("drivers why=", gene, NULL);
    g_autoptr(OwTable) why = ow_state_ask(work->state, command, &(OwJob){.parent = &work->job}, NULL);
    /* The first row sums up the others, as the q above does. */
    for (size_t row = 1; why && row < ow_table_rows(why); row++)
        if (text_of_cell(why, row, "detail"))
            add_fact(facts, text_of_cell(why, row, "evidence"), "%s", text_of_cell(why, row, "detail"));
}

static void add_ranking_facts(OwTable *facts, Work *work, unsigned layer, uint32_t node,
                              bool with_specificity)
{
    g_autoptr(OwRanking) ranking = ow_state_ranking(work->state, &work->job, NULL);
    if (!ranking || layer >= ranking->layer_count || !ranking->values[layer])
        return;
    g_autofree char *pick = ow_state_describe_pick(work->state);
    add_fact(facts, "score", "%.3g by %s for %s", ow_ranking_score(ranking, layer, node),
             work->state->model->name, pick);
    if (ranking->known[layer][node]) {
        add_fact(facts, "known", "yes: a seed or a known link");
        return;
    }
    g_autoptr(GArray) order = ow_ranking_order(ranking, work->state->scene, layer, false, SIZE_MAX);
    for (unsigned i = 0; i < order->len; i++)
        if (g_array_index(order, uint32_t, i) == node)
            add_fact(facts, "rank", "%u of %u candidates", i + 1, order->len);
    g_autoptr(OwSpecificity) found =
        with_specificity ? specificity_of(work->state, layer, &work->job, NULL) : NULL;
    if (found && !isnan(found->z[node]))
        add_fact(facts, "z", "%.1f against random seeds", found->z[node]);
    if (found && !isnan(found->specificity[node]))
        add_fact(facts, "specificity", "%.1f times its usual score", found->specificity[node]);
    if (found && found->flags[node])
        add_fact(facts, "flags", "%s", ow_flag_text(found->flags[node]));
}

static OwTable *list_gene_facts(Work *work, unsigned layer, uint32_t node, bool with_specificity)
{
    const OwScene *scene = work->state->scene;
    const char *const *listed = ow_listed_cancer_genes(scene->data, layer);
    OwTable *facts = OW_TABLE({"fact", OW_TEXT}, {"value", OW_TEXT});
    bool has_tumors = layer == OW_GENE && ow_scene_has_task(scene, OW_TUMORS);
    if (has_tumors)
        add_driver_facts(facts, work, node);
    add_ranking_facts(facts, work, layer, node, with_specificity);
    if (layer == OW_GENE && scene->network_count > 0)
        add_fact(facts, "degree", "%u neighboring genes", ow_sparse_degree(ow_scene_merged(scene), node));
    if (listed)
        add_fact(facts, "cancer_gene", "%s", listed[node] ? listed[node] : "not in the loaded list");
    if (has_tumors)
        add_driver_evidence(facts, work);
    return facts;
}

void *gene_facts(Work *work, GError **error)
{
    OwMergedNode node = card_node(work, error);
    if (node.node == OW_NONE)
        return NULL;
    work_publish(work, list_gene_facts(work, node.layer, node.node, false));
    g_autoptr(OwTable) facts = list_gene_facts(work, node.layer, node.node, true);
    return ow_job_check(&work->job, error) ? g_steal_pointer(&facts) : NULL;
}

typedef struct {
    const OwVariant *variant;
    uint32_t patients, last_patient;
} VariantCount;

static int by_patients(const void *a, const void *b)
{
    const VariantCount *first = a;
    const VariantCount *second = b;
    if (first->patients != second->patients)
        return first->patients > second->patients ? -1 : 1;
    return ow_variant_compare(first->variant, second->variant);
}

/* Variants that change the protein alike are one, wherever in the codon they lie. */
static void count_variant(GArray *counts, const OwVariant *variant, uint32_t patient)
{
    for (unsigned i = 0; i < counts->len; i++) {
        VariantCount *count = &g_array_index(counts, VariantCount, i);
        if (count->variant->class == variant->class &&
            g_strcmp0(count->variant->change, variant->change) == 0) {
            count->patients += count->last_patient != patient;
            count->last_patient = patient;
            return;
        }
    }
    g_array_append_vals(counts, &(VariantCount){variant, 1, patient}, 1);
}

void *gene_variants(Work *work, GError **error)
{
    uint32_t gene = card_node(work, error).node;
    g_autoptr(OwGroup) group = gene == OW_NONE ? NULL : ow_state_group(work->state, error);
    if (!group)
        return NULL;
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(OwAlteration));
    g_autoptr(GArray) counts = g_array_new(false, false, sizeof(VariantCount));
    for (uint32_t patient = 0; patient < group->patient_count; patient++) {
        ow_group_alterations(group, patient, gene, found);
        for (unsigned i = 0; i < found->len; i++) {
            const OwVariant *variant = ow_variant_of(group->cohort, &g_array_index(found, OwAlteration, i));
            if (variant->counts)
                count_variant(counts, variant, patient);
        }
    }
    g_array_sort(counts, by_patients);
    OwTable *table = OW_TABLE({"change", OW_TEXT}, {"class", OW_TEXT}, {"patients", OW_INTEGER});
    for (unsigned i = 0; i < counts->len; i++) {
        const OwVariant *variant = g_array_index(counts, VariantCount, i).variant;
        /* A narrow pane has no room for the class. */
        ow_table_add_text(table, variant->change ? variant->change : ow_class_name(variant->class));
        ow_table_add_text(table, ow_class_name(variant->class));
        ow_table_add_number(table, g_array_index(counts, VariantCount, i).patients);
    }
    return table;
}

void *gene_carriers(Work *work, GError **error)
{
    uint32_t gene = card_node(work, error).node;
    g_autoptr(OwGroup) group = gene == OW_NONE ? NULL : ow_state_group(work->state, error);
    if (!group)
        return NULL;
    const OwCohort *cohort = group->cohort;
    const char *const *sites = ow_cohort_column(cohort, "site", NULL);
    OwTable *table = OW_TABLE({"patient", OW_TEXT}, {"change", OW_TEXT}, {"class", OW_TEXT},
                              {"site", OW_TEXT}, {"sample", OW_TEXT});
    for (uint32_t entry = 0; entry < ow_sparse_entries(group->samples); entry++) {
        uint32_t sample = group->samples->column[entry];
        uint32_t count = 0;
        const OwAlteration *found = ow_cohort_find(cohort, sample, gene, &count);
        for (uint32_t i = 0; i < count; i++) {
            const OwVariant *variant = ow_variant_of(cohort, &found[i]);
            if (!variant->counts)
                continue;
            ow_table_add_node(table, OW_SAMPLE, cohort->patient_names[cohort->patient_of[sample]]);
            ow_table_add_text(table, variant->change);
            ow_table_add_text(table, ow_class_name(variant->class));
            ow_table_add_text(table, sites ? sites[sample] : NULL);
            ow_table_add_node(table, OW_SAMPLE, ow_node_name(cohort->data, OW_SAMPLE, sample));
        }
    }
    return table;
}

/* The smallest first, since they say most. */
void *gene_sets(Work *work, GError **error)
{
    const OwDataset *data = work->state->scene->data;
    uint32_t gene = card_node(work, error).node;
    const OwSparse *sets = ow_dataset_links(data, OW_GENE_SET, OW_GENE);
    if (gene == OW_NONE)
        return NULL;
    uint32_t set_count = sets ? sets->rows : 0;
    g_autofree uint32_t *holders = g_new(uint32_t, set_count);
    g_autofree uint32_t *sizes = g_new(uint32_t, set_count);
    size_t count = 0;
    for (uint32_t set = 0; set < set_count; set++) {
        holders[count] = set;
        sizes[count] = ow_sparse_degree(sets, set);
        count += ow_sparse_find(sets, set, gene) != OW_NONE;
    }
    ow_sort_keys(sizes, holders, count);
    OwTable *table = OW_TABLE({"set", OW_TEXT}, {"size", OW_INTEGER});
    for (size_t i = 0; i < count; i++) {
        ow_table_add_node(table, OW_GENE_SET, ow_node_label(data, OW_GENE_SET, holders[i]));
        ow_table_add_number(table, sizes[i]);
    }
    return table;
}

/* A patient's samples, or else the one of that name (uint32_t). */
static GArray *asked_samples(const Work *work, GError **error)
{
    const OwCohort *cohort = work->state->scene->data->cohort;
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        if (g_str_equal(cohort->patient_names[cohort->patient_of[sample]], work->text))
            g_array_append_val(samples, sample);
    if (samples->len == 0) {
        uint32_t sample = card_node(work, error).node;
        if (sample == OW_NONE)
            return NULL;
        g_array_append_val(samples, sample);
    }
    return g_steal_pointer(&samples);
}

void *patient_facts(Work *work, GError **error)
{
    const OwDataset *data = work->state->scene->data;
    g_autoptr(GArray) samples = asked_samples(work, error);
    if (!samples)
        return NULL;
    g_autoptr(GPtrArray) keys = ow_dataset_attribute_keys(data, OW_SAMPLE);
    OwTable *facts = OW_TABLE({"fact", OW_TEXT}, {"value", OW_TEXT});
    for (unsigned i = 0; i < samples->len; i++) {
        uint32_t sample = g_array_index(samples, uint32_t, i);
        add_fact(facts, "sample", "%s", ow_node_name(data, OW_SAMPLE, sample));
        add_fact(facts, "altered genes", "%u", ow_sparse_degree(data->cohort->links, sample));
        for (unsigned key = 0; key < keys->len; key++) {
            const char *const *values = ow_dataset_attribute(data, OW_SAMPLE, keys->pdata[key]);
            const char *first = i > 0 ? values[g_array_index(samples, uint32_t, 0)] : NULL;
            if (values[sample] && g_strcmp0(values[sample], first) != 0)
                add_fact(facts, keys->pdata[key], "%s", values[sample]);
        }
    }
    return facts;
}

void *patient_alterations(Work *work, GError **error)
{
    const OwScene *scene = work->state->scene;
    g_autoptr(GArray) samples = asked_samples(work, error);
    g_autoptr(OwGroup) group = samples ? ow_state_group(work->state, error) : NULL;
    g_autoptr(OwDrivers) drivers = group ? ow_drivers_of(scene, group, &work->job, error) : NULL;
    if (!drivers)
        return NULL;
    OwTable *table = OW_TABLE({"gene", OW_TEXT}, {"change", OW_TEXT}, {"class", OW_TEXT},
                              {"chance", OW_FIGURE}, {"others", OW_INTEGER}, {"sample", OW_TEXT});
    for (unsigned i = 0; i < samples->len; i++) {
        uint32_t sample = g_array_index(samples, uint32_t, i);
        g_autoptr(GArray) found = ow_drivers_in_sample(drivers, scene, sample);
        for (unsigned j = 0; j < found->len; j++) {
            const OwDriverAlteration *alteration = &g_array_index(found, OwDriverAlteration, j);
            ow_table_add_node(table, OW_GENE, ow_node_name(scene->data, OW_GENE, alteration->gene));
            ow_table_add_text(table, alteration->variant->change);
            ow_table_add_text(table, ow_class_name(alteration->variant->class));
            ow_table_add_number(table, alteration->chance);
            ow_table_add_number(table, alteration->patients);
            ow_table_add_text(table, samples->len > 1 ? ow_node_name(scene->data, OW_SAMPLE, sample) : NULL);
        }
    }
    return table;
}
