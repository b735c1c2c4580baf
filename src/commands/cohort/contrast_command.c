#include <math.h>
#include <string.h>

#include "analysis/cohort/contrast.h"
#include "base/text.h"
#include "commands/cohort/group_option.h"
#include "data/cohort/grouping.h"
#include "data/names/names.h"

enum { DEFAULT_TOP = 20, USUAL_PERMUTATIONS = 1000, MOST_PERMUTATIONS = 1000000 };

typedef struct {
    OwGroup *within; /* what site= and group= leave */
    OwGroup *sides[2];
    bool are_sites;
} Groups;

static void clear_groups(Groups *groups)
{
    g_clear_pointer(&groups->within, ow_group_free);
    g_clear_pointer(&groups->sides[0], ow_group_free);
    g_clear_pointer(&groups->sides[1], ow_group_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, clear_groups)

static unsigned groups_in(const OwCall *call, const char *column)
{
    g_autoptr(OwGrouping) values = ow_grouping_new(call->state->scene->data, column, NULL);
    unsigned count = 0;
    for (unsigned i = 0; values && i < call->arg_count; i++)
        count += ow_grouping_find(values, call->args[i], NULL) != OW_NONE;
    return count;
}

/* The column that has most of the named groups; the site where it is as good as any. */
static const char *column_of_groups(const OwCall *call, GError **error)
{
    unsigned most = groups_in(call, "site");
    if (most == call->arg_count)
        return "site";
    const char *best = "site";
    const char *rival = NULL;
    g_autoptr(GPtrArray) columns = ow_dataset_attribute_keys(call->state->scene->data, OW_SAMPLE);
    for (unsigned i = 0; i < columns->len; i++) {
        unsigned count = groups_in(call, columns->pdata[i]);
        if (count > most)
            best = columns->pdata[i];
        else if (count == call->arg_count)
            rival = columns->pdata[i];
        most = MAX(most, count);
    }
    return rival ? ow_fail_null(error, "both %s and %s have these values; choose with by=COLUMN", best, rival)
                 : best;
}

/* Takes `chosen`, which has a flag for each sample. */
static OwGroup *narrowed(const Groups *groups, bool *chosen, const char *name)
{
    const OwCohort *cohort = groups->within->cohort;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        chosen[sample] &= groups->within->patient_of[sample] != OW_NONE;
    OwGroup *group = ow_group_of_samples(cohort, chosen, name);
    g_free(chosen);
    return group;
}

static bool take_values(const OwCall *call, const char *column, Groups *groups, GError **error)
{
    g_autoptr(OwGrouping) values = ow_grouping_new(call->state->scene->data, column, error);
    uint32_t found[2] = {OW_NONE, OW_NONE};
    for (unsigned side = 0; side < call->arg_count; side++) {
        found[side] = values ? ow_grouping_find(values, call->args[side], error) : OW_NONE;
        if (found[side] == OW_NONE)
            return false;
    }
    if (found[0] == found[1])
        return ow_fail(error, "both groups are %s; name two, or one to set it against the rest",
                       values->names[found[0]]);
    groups->are_sites = ow_same_name(column, "site");
    for (unsigned side = 0; side < 2; side++) {
        bool *chosen = g_new(bool, values->cohort->sample_count + 1);
        for (uint32_t sample = 0; sample < values->cohort->sample_count; sample++) {
            uint32_t value = values->of_sample[sample];
            chosen[sample] =
                value != OW_NONE && (found[side] == OW_NONE ? value != found[0] : value == found[side]);
        }
        groups->sides[side] =
            narrowed(groups, chosen, found[side] == OW_NONE ? "the rest" : values->names[found[side]]);
    }
    return true;
}

/* Groups such as KRAS or "age<50". One condition alone is set against those who fail it. */
static bool take_conditions(const OwCall *call, Groups *groups)
{
    const OwCohort *cohort = groups->within->cohort;
    for (unsigned side = 0; side < 2; side++) {
        bool is_rest = side >= call->arg_count;
        g_autoptr(OwCondition) condition = ow_condition_parse(cohort, call->args[is_rest ? 0 : side], NULL);
        if (!condition)
            return false;
        g_autofree uint8_t *verdicts = ow_condition_test(condition, cohort, NULL);
        bool *chosen = g_new(bool, cohort->sample_count + 1);
        for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
            chosen[sample] = verdicts[sample] == (is_rest ? OW_FAILS : OW_HOLDS);
        g_autofree char *name = ow_condition_text(condition);
        groups->sides[side] = narrowed(groups, chosen, is_rest ? "the rest" : name);
    }
    return true;
}

/* A picked site does not narrow the groups, which are often sites themselves. */
static bool find_groups(const OwCall *call, Groups *groups, GError **error)
{
    if (ow_call_text(call, "site") || ow_call_text(call, "group"))
        groups->within = ow_call_group(call, error);
    else
        groups->within = ow_group_everyone(call->state->scene->data->cohort);
    if (!groups->within)
        return false;
    if (ow_call_text(call, "by"))
        return take_values(call, ow_call_text(call, "by"), groups, error);
    const char *column = column_of_groups(call, error);
    if (column && groups_in(call, column) < call->arg_count && take_conditions(call, groups))
        return true;
    return column && take_values(call, column, groups, error);
}

static void note_contrast(const OwCall *call, const Groups *groups, const OwContrast *contrast,
                          size_t permutations)
{
    ow_job_note(call->job, "%s (a, %u tumors) against %s (b, %u tumors)", groups->sides[0]->name,
                contrast->patients[0], groups->sides[1]->name, contrast->patients[1]);
    if (contrast->in_both > 0)
        ow_job_note(call->job, "left out %u patient%s with samples in both groups", contrast->in_both,
                    ow_plural(contrast->in_both));
    if (contrast->sites == OW_WITHIN_SITES)
        ow_job_note(call->job, "labels are shuffled within each site");
    if (contrast->sites == OW_DIFFERENT_SITES && !groups->are_sites)
        ow_job_note(call->job, "no site has both groups, so what sets them apart may be their sites");
    if (call->state->scene->network_count == 0)
        ow_job_note(call->job, "no gene network is in use, so the difference is not diffused");
    if (contrast->untested_count > 0)
        ow_job_note(call->job, "not tested: %u gene%s that one of the groups was not assayed for",
                    contrast->untested_count, ow_plural(contrast->untested_count));
    size_t found = 0;
    for (unsigned i = 0; i < contrast->order->len; i++)
        found += contrast->genes[g_array_index(contrast->order, uint32_t, i)].q < 0.05;
    ow_job_note(call->job, "%zu of %u genes have q < 0.05 over %zu permutations", found,
                contrast->order->len - contrast->untested_count, permutations);
}

static OwTable *table_of(const OwDataset *data, const Groups *groups, const OwContrast *contrast, size_t top)
{
    OwTable *table =
        OW_TABLE({"rank", OW_INTEGER}, {"gene", OW_TEXT}, {"score", OW_SCORE}, {"z", OW_SCORE},
                 {"q", OW_SCORE}, {"group", OW_TEXT}, {"tumors_a", OW_INTEGER}, {"tumors_b", OW_INTEGER});
    for (unsigned i = 0; i < MIN(contrast->order->len, top); i++) {
        uint32_t node = g_array_index(contrast->order, uint32_t, i);
        const OwContrastGene *gene = &contrast->genes[node];
        ow_table_add_number(table, i + 1);
        ow_table_add_text(table, ow_node_name(data, OW_GENE, node));
        ow_table_add_number(table, gene->score);
        ow_table_add_number(table, gene->z);
        ow_table_add_number(table, gene->q);
        ow_table_add_text(table, fabs(gene->z) > 0 ? groups->sides[gene->z < 0]->name : NULL);
        ow_table_add_number(table, gene->patients[0]);
        ow_table_add_number(table, gene->patients[1]);
    }
    return table;
}

static bool run_contrast(OwCall *call, GError **error)
{
    size_t top = DEFAULT_TOP;
    size_t permutations = USUAL_PERMUTATIONS;
    uint64_t seed = 0;
    g_auto(Groups) groups = {0};
    if (!ow_call_top(call, &top, error) || !ow_call_seed(call, &seed, error) ||
        !ow_call_count(call, "n", 1, MOST_PERMUTATIONS, &permutations, error) ||
        !find_groups(call, &groups, error))
        return false;
    OwRun run = ow_state_run(call->state, ow_heat_models, call->job);
    g_autoptr(OwContrast) contrast =
        ow_contrast_new(&run, groups.sides[0], groups.sides[1], permutations, seed, error);
    if (!contrast)
        return false;
    note_contrast(call, &groups, contrast, permutations);
    call->table = table_of(run.scene->data, &groups, contrast, top);
    return true;
}

static const OwOption options[] = {
    {"by", "COLUMN", "the column (default: the one with these values)", OW_A_COLUMN},
    {"site", "NAME", "only the tumors of this site", OW_A_SITE},
    {"group", "GROUP", "only the tumors of this group; see help site", OW_A_SITE},
    {"top", "N|all", "how many (default 20)", OW_A_CHOICE},
    {"n", "N", "permutations (default 1000)", OW_PLAIN},
    {"seed", "N", "of the random numbers (default 1)", OW_PLAIN},
    {0},
};

const OwCommand ow_contrast_commands[] = {
    {.name = "contrast",
     .usage = "A [B]",
     .summary = "the genes that set two groups of tumors apart",
     .details =
         "The groups are sites, values of a clinical column, or any groups as the site command takes them; "
         "without B it is all the rest. The score is the gene's share of A's alterations minus its share of "
         "B's, beyond what burdens and panels explain, diffused with heat's present settings. z and q come "
         "from shuffling the patients' labels, within each site where sites have both groups.",
     .example = "contrast COAD BRCA top=5; contrast early late by=stage top=3",
     .least_args = 1,
     .most_args = 2,
     .noun = OW_A_SITE,
     .options = options,
     .run = run_contrast},
    {0},
};
