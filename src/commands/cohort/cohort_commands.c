/* The questions that people bring to a cohort: drivers, pathways and contrast. */
#include "analysis/cohort/contrast.h"
#include "analysis/cohort/pathways.h"
#include "data/names/names.h"
#include "shell/command.h"

enum { DEFAULT_TOP = 20, USUALLY_NAMED = 5, USUAL_PERMUTATIONS = 1000, MOST_PERMUTATIONS = 1000000 };

static bool has_group(const OwDataset *data, const char *column, const char *name)
{
    g_autoptr(OwGrouping) groups = ow_grouping_new(data, column, NULL);
    return groups && ow_grouping_find(groups, name, NULL) != OW_NONE;
}

/* NULL for "all", the whole cohort. */
static const char *site_named(const OwDataset *data, const char *name)
{
    return name && ow_same_name(name, "all") && !has_group(data, "site", name) ? NULL : name;
}

/* NULL if it has none, or too few others share it. */
static const char *site_of_sample(const OwDataset *data, uint32_t sample)
{
    g_autoptr(OwGrouping) sites = ow_grouping_new(data, "site", NULL);
    uint32_t site = sites ? sites->of_sample[sample] : OW_NONE;
    return site != OW_NONE && sites->sizes[site] > OW_LEAST_TUMORS ? sites->names[site] : NULL;
}

/* What site= and sample= name, or else what is picked. `tumor` stays empty for a site or the cohort. */
static bool find_scope(const OwCall *call, const char **site, OwQuery *tumor, GError **error)
{
    const OwScene *scene = call->state->scene;
    const OwPick *pick = &call->state->pick;
    const char *sample = ow_call_text(call, "sample");
    *site = ow_call_text(call, "site");
    if (!ow_task_ready(scene, OW_TUMORS, error))
        return false;
    if (*site && sample)
        return ow_fail(error, "give site= or sample=, not both");
    if (sample) {
        uint32_t node = ow_dataset_find(scene->data, OW_SAMPLE, sample, error);
        if (node == OW_NONE)
            return false;
        *tumor = ow_query_for_subject(scene, OW_TUMORS, node);
    } else if (*site || pick->kind == OW_FROM_SITE) {
        *site = site_named(scene->data, *site ? *site : pick->names[0]);
    } else if (pick->kind & OW_FROM_TUMORS && !ow_state_query(call->state, tumor, error)) {
        return false;
    }
    if (tumor->kind == OW_FROM_SAMPLE)
        *site = site_of_sample(scene->data, tumor->subject);
    return true;
}

static bool run_pathways(OwCall *call, GError **error)
{
    OwPathwayOptions options = {.folds = true, .top = DEFAULT_TOP, .named = USUALLY_NAMED};
    g_auto(OwQuery) tumor = {0};
    if (!ow_call_count(call, "names", 1, UINT32_MAX, &options.named, error) ||
        !ow_call_top(call, &options.top, error) || !ow_call_flag(call, "fold", &options.folds, error) ||
        !find_scope(call, &options.site, &tumor, error))
        return false;
    call->table = ow_pathways_table(call->state->scene, &options, call->job, error);
    return call->table != NULL;
}

static unsigned groups_in(const OwCall *call, const char *column)
{
    unsigned count = 0;
    for (unsigned i = 0; i < call->arg_count; i++)
        count += has_group(call->state->scene->data, column, call->args[i]);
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

static bool run_contrast(OwCall *call, GError **error)
{
    OwContrastOptions options = {.column = ow_call_text(call, "by"),
                                 .groups = {call->args[0], call->args[1]},
                                 .site = site_named(call->state->scene->data, ow_call_text(call, "site")),
                                 .permutations = USUAL_PERMUTATIONS,
                                 .top = DEFAULT_TOP};
    if (!ow_call_top(call, &options.top, error) || !ow_call_seed(call, &options.seed, error) ||
        !ow_call_count(call, "n", 1, MOST_PERMUTATIONS, &options.permutations, error))
        return false;
    options.column = options.column ? options.column : column_of_groups(call, error);
    OwRun run = ow_state_run(call->state, ow_heat_models, call->job);
    call->table = options.column ? ow_contrast_table(&run, &options, error) : NULL;
    return call->table != NULL;
}

static const OwOption scope_options[] = {
    {"site", "NAME", "a site, or all for the cohort (default: what is picked, else all)", OW_A_SITE},
    {"sample", "ID", "one tumor", OW_A_SAMPLE},
    {"top", "N|all", "how many (default 20)", OW_A_CHOICE},
    {0},
};

const OwCommand ow_cohort_commands[] = {
    {.name = "pathways",
     .usage = "",
     .summary = "the gene sets that more tumors have altered than length and burden explain",
     .details =
         "tumors counts those with any gene of the set altered. p_rest is the p without the set's first "
         "gene: if it is large, the finding is that gene and not the pathway. A set folds under a better "
         "one that holds at least half of its excess. A sample stands for its site.",
     .example = "pathways site=COAD top=5",
     .options =
         (const OwOption[]){
             {"fold", "yes|no", "hide the sets that repeat a better one (default yes)", OW_A_CHOICE},
             {"names", "N", "how many genes and samples to name for each set (default 5)", OW_PLAIN},
             {0}},
     .shared_options = scope_options,
     .run = run_pathways},
    {.name = "contrast",
     .usage = "A [B]",
     .summary = "the genes that set two groups of tumors apart",
     .details =
         "The groups are sites, or values of a clinical column; without B it is all the rest. The score "
         "is the gene's share of A's alterations minus its share of B's, diffused with heat's present "
         "settings. z and q come from shuffling the labels, within each site for a clinical column.",
     .example = "contrast COAD BRCA top=5; contrast early late by=stage top=3",
     .least_args = 1,
     .most_args = 2,
     .noun = OW_A_SITE,
     .options =
         (const OwOption[]){{"by", "COLUMN", "the column (default: the one with these values)", OW_A_COLUMN},
                            {"site", "NAME", "only the tumors of this site", OW_A_SITE},
                            {"top", "N|all", "how many (default 20)", OW_A_CHOICE},
                            {"n", "N", "permutations (default 1000)", OW_PLAIN},
                            {"seed", "N", "of the random numbers (default 1)", OW_PLAIN},
                            {0}},
     .run = run_contrast},
    {0},
};
