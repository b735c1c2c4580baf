/* contrast, and its forest plot. */
#include <math.h>
#include <string.h>

#include "analysis/cohort/contrast.h"
#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "commands/cohort/subtypes_command.h"
#include "commands/pictures/plot_type.h"
#include "shell/computed_columns.h"

enum { DEFAULT_TOP = 20, MOST_DRAWN = 200 };

typedef struct {
    OwGroup *within; /* what site= and group= leave */
    OwGroup *sides[2];
    GStrv names;
    bool are_sites;
} Groups;

static void clear_groups(Groups *groups)
{
    g_clear_pointer(&groups->within, ow_group_free);
    g_clear_pointer(&groups->sides[0], ow_group_free);
    g_clear_pointer(&groups->sides[1], ow_group_free);
    g_strfreev(groups->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, clear_groups)

static unsigned groups_in(const OwCall *call, const char *column)
{
    unsigned count = 0;
    for (unsigned i = 0; i < call->arg_count; i++)
        count += ow_cohort_value(call->state->scene->data->cohort, column, call->args[i]) != NULL;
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

static OwGroup *those_failing(const OwGroup *within, const OwCondition *condition)
{
    const OwCohort *cohort = within->cohort;
    g_autofree uint8_t *verdicts = ow_condition_test(condition, cohort, NULL);
    g_autofree bool *chosen = g_new(bool, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        chosen[sample] = verdicts[sample] == OW_FAILS && within->patient_of[sample] != OW_NONE;
    return ow_group_of_samples(cohort, chosen, "the rest");
}

/* The argument is a value of the column, or else any condition. */
static OwCondition *read_side(const OwCall *call, const char *column, unsigned side, Groups *groups,
                              GError **error)
{
    const OwCohort *cohort = groups->within->cohort;
    const char *text = call->args[side];
    const char *value = ow_cohort_value(cohort, column, text);
    if (!value && !ow_call_text(call, "by")) {
        /* Beside a value of the column, a word that means nothing was most likely meant as another. */
        bool may_be_value = groups_in(call, column) > 0 && !strpbrk(text, "=<>&");
        OwCondition *condition = ow_condition_parse(cohort, text, may_be_value ? NULL : error);
        groups->are_sites = false;
        groups->names[side] = condition ? ow_condition_text(condition) : NULL;
        if (condition || !may_be_value)
            return condition;
    }
    groups->names[side] = g_strdup(value);
    return ow_condition_value(column, value ? value : text);
}

/* A picked site does not narrow the groups, which are often sites themselves. */
static bool find_groups(const OwCall *call, Groups *groups, GError **error)
{
    const OwDataset *data = call->state->scene->data;
    if (!ow_task_ready(call->state->scene, OW_TUMORS, error))
        return false;
    bool narrows = ow_call_names_group(call);
    groups->within = narrows ? ow_call_group(call, error) : ow_group_everyone(data->cohort);
    const char *by = ow_call_text(call, "by");
    if (!groups->within)
        return false;
    const char *column = by ? by : column_of_groups(call, error);
    if (!column)
        return false;
    groups->are_sites = ow_same_name(column, "site") || ow_same_name(column, "file");
    groups->names = g_new0(char *, 3);
    for (unsigned side = 0; side < call->arg_count; side++) {
        g_autoptr(OwCondition) condition = read_side(call, column, side, groups, error);
        groups->sides[side] = condition ? ow_group_narrow(groups->within, condition, error) : NULL;
        if (!groups->sides[side])
            return false;
        if (call->arg_count == 1) {
            groups->sides[1] = those_failing(groups->within, condition);
            groups->names[1] = g_strdup(groups->sides[1]->name);
        }
    }
    return !g_str_equal(groups->names[0], groups->names[1]) ||
           ow_fail(error, "both groups are %s; name two, or one to set it against the rest",
                   groups->names[0]);
}

static void note_contrast(OwJob *job, const Groups *groups, const OwContrast *contrast)
{
    ow_job_note(job, "%s (a, %u tumors) against %s (b, %u tumors)", groups->names[0], contrast->patients[0],
                groups->names[1], contrast->patients[1]);
    if (contrast->in_both > 0)
        ow_job_note(job, "left out %u patient%s with samples in both groups", contrast->in_both,
                    ow_plural(contrast->in_both));
    if (contrast->sites == OW_WITHIN_SITES)
        ow_job_note(job, "patients are compared within sites, and the shares are averaged over them");
    if (contrast->unmatched > 0)
        ow_job_note(job, "left out %u patient%s of sites that have only one of the groups",
                    contrast->unmatched, ow_plural(contrast->unmatched));
    if (contrast->sites == OW_DIFFERENT_SITES && !groups->are_sites)
        ow_job_note(job, "no site has both groups, so what sets them apart may be their sites");
    if (contrast->untested > 0)
        ow_job_note(job, "not tested: %u gene%s that one of the groups was not assayed for",
                    contrast->untested, ow_plural(contrast->untested));
    ow_job_note(
        job, "%u of %u genes have q < %g; p and q allow for the groups' burdens, and the odds ratios do not",
        contrast->called, contrast->genes->len - contrast->untested, OW_CONTRAST_Q);
}

static OwTable *table_of(const Groups *groups, const OwContrast *contrast, size_t top)
{
    OwTable *table = OW_TABLE({"rank", OW_INTEGER}, {"gene", OW_TEXT}, {"group", OW_TEXT},
                              {"tumors_a", OW_INTEGER}, {"tumors_b", OW_INTEGER}, {"share_a", OW_FIGURE},
                              {"share_b", OW_FIGURE}, {"odds_ratio", OW_SCORE}, {"low", OW_SCORE},
                              {"high", OW_SCORE}, {"p", OW_SCORE}, {"q", OW_SCORE});
    for (unsigned i = 0; i < MIN(contrast->genes->len, top); i++) {
        const OwContrastGene *gene = &g_array_index(contrast->genes, OwContrastGene, i);
        double gap = gene->shares[0] - gene->shares[1];
        ow_table_add_number(table, i + 1);
        ow_table_add_node(table, OW_GENE, ow_node_name(groups->within->cohort->data, OW_GENE, gene->gene));
        ow_table_add_text(table, fabs(gap) > 1e-9 ? groups->names[gap < 0] : NULL);
        const double numbers[] = {gene->carriers[0], gene->carriers[1], gene->shares[0],
                                  gene->shares[1],   gene->odds_ratio,  gene->low,
                                  gene->high,        gene->p,           gene->q};
        for (size_t column = 0; column < G_N_ELEMENTS(numbers); column++)
            ow_table_add_number(table, numbers[column]);
    }
    return table;
}

static OwContrast *contrast_of(const OwCall *call, Groups *groups, size_t *top, GError **error)
{
    if (!ow_call_top(call, top, error) || !find_groups(call, groups, error))
        return NULL;
    OwContrast *contrast =
        ow_contrast_new(call->state->scene, groups->sides[0], groups->sides[1], call->job, error);
    if (contrast)
        note_contrast(call->job, groups, contrast);
    const OwSource *subtypes = ow_computed_column(call->state, "subtype");
    if (contrast && subtypes && subtypes->settings && ow_group_names_subtype(groups->sides[0]) &&
        !ow_group_names_subtype(groups->within))
        ow_job_note(call->job, "the subtypes were made from these alterations, so p and q are too small");
    return contrast;
}

static bool run_contrast(OwCall *call, GError **error)
{
    size_t top = DEFAULT_TOP;
    g_auto(Groups) groups = {0};
    g_autoptr(OwContrast) contrast = contrast_of(call, &groups, &top, error);
    if (contrast)
        call->table = table_of(&groups, contrast, top);
    return contrast != NULL;
}

bool ow_plot_forest(const OwCall *call, OwPlot *plot, GError **error)
{
    if (call->arg_count == 0)
        return ow_fail(error, "name the groups, as in: plot contrast LUAD LUSC > forest.pdf");
    size_t top = DEFAULT_TOP;
    g_auto(Groups) groups = {0};
    g_autoptr(OwContrast) contrast = contrast_of(call, &groups, &top, error);
    if (!contrast)
        return false;
    unsigned tested = contrast->genes->len - contrast->untested;
    if (tested == 0)
        return ow_fail(error, "no altered gene was assayed in both groups, so there is nothing to draw");
    if (MIN(top, tested) > MOST_DRAWN)
        return ow_fail(error, "a forest plot has room for %d genes; lower top=", MOST_DRAWN);
    g_autofree char *subject = g_strdup_printf("%s against %s", groups.names[0], groups.names[1]);
    plot->title = ow_group_title(subject, groups.within);
    plot->subtitle = g_strdup_printf(
        "%u and %u patients%s. Filled: q < %g given their burdens, in %u of %u genes.", contrast->patients[0],
        contrast->patients[1], contrast->sites == OW_WITHIN_SITES ? ", within sites" : "", OW_CONTRAST_Q,
        contrast->called, tested);
    plot->table = table_of(&groups, contrast, MIN(top, tested));
    plot->painter = &ow_forest_painter;
    plot->data = g_steal_pointer(&groups.names);
    plot->free_data = (GDestroyNotify)g_strfreev;
    return true;
}

static const OwOption options[] = {
    {"by", "COLUMN", "the column (default: the one with these values)", OW_A_COLUMN},
    {"site", "NAME", "only the tumors of this site", OW_A_SITE},
    {"group", "GROUP", "only the tumors of this group; see help site", OW_A_SITE},
    {"top", "N|all", "how many (default 20)", OW_A_CHOICE},
    {0},
};

const OwCommand ow_contrast_commands[] = {
    {.name = "contrast",
     .usage = "A [B]",
     .summary = "the genes that are altered more often in one group of tumors than in another",
     .details =
         "The groups are sites, values of a clinical column, or any groups as the site command takes them. "
         "Without B, it is all the rest. Each gene's carriers are compared by patient and within sites, "
         "among those who were assayed for it. group is the one with the larger share, and the odds ratio "
         "is of A to B. p and q allow for the passengers that a higher burden brings. plot contrast draws "
         "a forest plot.",
     .example = "contrast COAD BRCA top=5; contrast early late by=stage top=3",
     .least_args = 1,
     .most_args = 2,
     .noun = OW_A_SITE,
     .shared_options = options,
     .flags = OW_TAKES_PAIRS,
     .needs = OW_NEEDS_DRIVERS,
     .run = run_contrast},
    {0},
};
