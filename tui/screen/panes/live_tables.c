#include "tui/screen/panes/live_tables.h"

#include "analysis/cohort/exclusivity.h"
#include "analysis/drivers/drivers.h"
#include "analysis/subtypes/subtypes.h"
#include "commands/cohort/group_option.h"
#include "data/cohort/grouping.h"
#include "tui/screen/panes/card_tables.h"
#include "tui/screen/panes/seed_list.h"
#include "tui/screen/panes/table_pane.h"

#define USUAL_LEVEL 0.05

enum { FEWEST_GENES = 3, MOST_GENES = 20 };

static void *list_groupings(Work *work, GError **error)
{
    const OwScene *scene = work->state->scene;
    g_autoptr(OwGroup) group = ow_state_group(work->state, error);
    g_autoptr(OwDrivers) drivers = group ? ow_drivers_of(scene, group, &work->job, error) : NULL;
    if (!drivers)
        return NULL;
    OwTable *table = OW_TABLE({"by", OW_TEXT});
    ow_table_add_text(table, "subtype");
    g_autoptr(GArray) genes = ow_drivers_leading(drivers, FEWEST_GENES, MOST_GENES);
    for (unsigned i = 0; i < genes->len; i++)
        ow_table_add_node(table, OW_GENE,
                          ow_node_name(scene->data, OW_GENE, g_array_index(genes, uint32_t, i)));
    ow_table_add_text(table, "burden");
    g_autoptr(GPtrArray) columns = grouping_columns(scene->data);
    for (unsigned i = 0; i < columns->len; i++)
        if (!g_str_equal(columns->pdata[i], "subtype"))
            ow_table_add_text(table, columns->pdata[i]);
    return table;
}

OwTable *subtypes_in_column(const OwDataset *data, const OwGroup *group)
{
    OwTable *sizes = OW_TABLE({"subtype", OW_TEXT}, {"patients", OW_INTEGER});
    g_autoptr(OwGrouping) column = ow_grouping_new(data, "subtype", NULL);
    for (uint32_t index = 0; column && index < column->count; index++) {
        g_autoptr(OwGroup) members = ow_grouping_group(column, index, group);
        if (members->patient_count == 0)
            continue;
        ow_table_add_text(sizes, column->names[index]);
        ow_table_add_number(sizes, members->patient_count);
    }
    return sizes;
}

static bool is_the_column(const OwSubtypes *found, const OwGrouping *column, const OwGroup *group)
{
    for (uint32_t sample = 0; sample < group->cohort->sample_count; sample++) {
        uint32_t patient = found->seen->group->patient_of[sample];
        uint32_t value = group->patient_of[sample] == OW_NONE ? OW_NONE : column->of_sample[sample];
        g_autofree char *name =
            patient == OW_NONE ? NULL : g_strdup_printf("%d", found->subtype_of[patient] + 1);
        if (g_strcmp0(name, value == OW_NONE ? NULL : column->names[value]) != 0)
            return false;
    }
    return true;
}

/* A column subtype that the group has is what survival and `site` go by, so it is what the pane shows: in
 * full if `subtypes k=N` gives just that column, and else by its sizes alone. */
static void *list_subtypes(Work *work, GError **error)
{
    const OwScene *scene = work->state->scene;
    g_autoptr(OwGroup) group = ow_state_group(work->state, error);
    if (!group)
        return NULL;
    g_autoptr(OwTable) sizes = subtypes_in_column(scene->data, group);
    size_t k = ow_table_rows(sizes);
    if (k == 0)
        return table_of_command(work, error);
    g_autoptr(OwGrouping) column = ow_grouping_new(scene->data, "subtype", NULL);
    g_autoptr(OwSubtypes) found = k > 1 && k <= OW_MOST_CLUSTERS
                                      ? ow_subtypes_of(scene, group, k, OW_DEFAULT_SEED, &work->job, NULL)
                                      : NULL;
    if (found && is_the_column(found, column, group)) {
        g_autofree char *command = g_strdup_printf("%s k=%zu", work->text, k);
        return ow_state_ask(work->state, command, &work->job, error);
    }
    ow_job_note(&work->job, "as the column subtype has them; :subtypes divides this group anew");
    return g_steal_pointer(&sizes);
}

static const char about_why[] =
    "The gene's score, split by where it comes from, with the strongest path from each seed.";
static const char about_variants[] =
    "The gene's alterations in the group, the commonest first. Enter lists the patients who have one.";
static const char about_alterations[] = "The tumor's alterations, the likeliest drivers first.";

const Live lives[PANE_COUNT] = {
    [PANE_WHY] = {"Why", NULL, about_why, NULL, gene_why, OF_SELECTION, .inputs = ON_EVERYTHING,
                  .priority = PRIORITY_SOON, .quick = true},

    [PANE_TUMOR] = {"Tumor", NULL, about_alterations, NULL, patient_alterations, OF_TUMOR, .inputs = ON_SEEDS,
                    .quick = true, .leading = "gene change chance"},
    [PANE_DRIVERS] = {"Drivers", NULL,
                      "The group's genes, those first whose alterations are too many, or too much alike, to "
                      "be passengers. Rows in gray miss significance.",
                      "drivers top=all", .of_group = true, .inputs = ON_NETWORKS, .quick = true, .loud = true,
                      .level = OW_DRIVER_Q, .leading = "gene tumors q role hotspot"},
    [PANE_VARIANTS] = {"Variants", NULL, about_variants, NULL, gene_variants, OF_DRIVER, .inputs = ON_SEEDS,
                       .quick = true, .leading = "change patients"},
    [PANE_PAIRS] = {"Pairs", NULL,
                    "Drivers that are altered together less often (exclusive) or more often than their "
                    "patients' burdens would give. Rows in gray miss significance.",
                    "pairs", .of_group = true, .inputs = ON_NETWORKS, .priority = PRIORITY_SOON,
                    .quick = true, .level = OW_PAIR_Q, .leading = "gene1 gene2 relation q"},

    [PANE_SUBNETWORKS] = {"Subnetworks", NULL,
                          "Connected sets of genes that are altered more than chance would give. Rows in "
                          "gray miss significance. Space makes one the seeds, and T its carriers the group.",
                          "subnetworks", .of_group = true, .inputs = ON_NETWORKS, .priority = PRIORITY_SOON,
                          .level = USUAL_LEVEL, .leading = "p genes patients name"},
    [PANE_PATHWAYS] =
        {"Pathways", NULL,
         "Gene sets that are altered in more of the group's patients than their burdens would give.",
         "pathways", .level = USUAL_LEVEL, .of_group = true, .inputs = ON_NETWORKS,
         .priority = PRIORITY_LATER},
    [PANE_ENRICHMENT] =
        {"Enrichment", "gene sets at the top of the ranking",
         "Gene sets that hold more of the best-ranked candidates than they do for random seeds.", "enrich",
         .level = USUAL_LEVEL, .inputs = ON_EVERYTHING, .priority = PRIORITY_SOON, .loud = true},
    [PANE_MODULES] = {"Modules", "communities of the subnetwork",
                      "The parts into which the ranking's subnetwork falls. They are not tested.", "modules",
                      .inputs = ON_EVERYTHING, .priority = PRIORITY_SOON, .quick = true, .loud = true},

    [PANE_SUBTYPES] = {"Subtypes", NULL,
                       "The group's tumors, clustered by their drivers and burden, or as the column subtype "
                       "has them. T makes a subtype the group.",
                       "subtypes rows=subtypes keep=no", list_subtypes,
                       .leading = "subtype patients stability genes", .of_group = true, .inputs = ON_NETWORKS,
                       .priority = PRIORITY_SOON, .loud = true},
    [PANE_GROUPINGS] = {"Split by", NULL,
                        "What the survival curves compare: the subtypes, a driver's carriers with the "
                        "others, or a clinical column.",
                        "", list_groupings, .of_group = true, .inputs = ON_NETWORKS},
    [PANE_SURVIVAL] = {"Survival", NULL,
                       "Kaplan-Meier curves: the part of each group that is still free of the event. p tests "
                       "each group against the first.",
                       "survival by=", NULL, OF_GROUPING, .of_group = true, .inputs = ON_NETWORKS,
                       .priority = PRIORITY_SOON,
                       .leading = "group patients p hazard_ratio low high median p_all"},

    [PANE_COMPARISON] = {"Comparison", "all on the same folds",
                         "Every model, looking for the same hidden links of the whole cohort.", "compare",
                         .inputs = ON_NETWORKS | ON_MODEL, .priority = PRIORITY_LATER, .loud = true},

    [PANE_GENE] = {"Facts", NULL, "What the group and the ranking say of it.", NULL, gene_facts, OF_CARD,
                   .inputs = ON_EVERYTHING, .priority = PRIORITY_SOON, .of_facts = true},
    [PANE_GENE_WHY] = {"Why", NULL, about_why, NULL, gene_why, OF_CARD, .inputs = ON_EVERYTHING,
                       .priority = PRIORITY_SOON, .quick = true},
    [PANE_NEIGHBORS] = {"Neighbors", NULL, "All its neighbors in the networks in use, the best-ranked first.",
                        "neighbors ", NULL, OF_CARD, .inputs = ON_EVERYTHING, .priority = PRIORITY_SOON,
                        .leading = "neighbor score known"},
    [PANE_GENE_VARIANTS] = {"Variants", NULL, about_variants, NULL, gene_variants, OF_CARD,
                            .inputs = ON_SEEDS, .leading = "change patients"},
    [PANE_CARRIERS] = {"Carriers", NULL,
                       "The group's patients in whom the gene is altered, a row for each alteration.", NULL,
                       gene_carriers, OF_CARD, .inputs = ON_SEEDS},
    [PANE_GENE_SETS] = {"Gene sets", NULL, "The loaded gene sets that hold the gene, the smallest first.",
                        NULL, gene_sets, .subject = OF_CARD},
    [PANE_PATIENT] = {"Clinical", NULL, "What the loaded files say of the patient's samples.", NULL,
                      patient_facts, OF_CARD, .of_facts = true},
    [PANE_ALTERATIONS] = {"Alterations", NULL, about_alterations, NULL, patient_alterations, OF_CARD,
                          .inputs = ON_SEEDS},
};
