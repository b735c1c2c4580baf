/* permute and merge. */
#include <glob.h>

#include "commands/ranking/permute.h"
#include "commands/ranking/predict.h"

/* A word that names no file is a pattern, since no shell expands it inside a script or at the prompt. */
static void add_paths(GStrvBuilder *paths, const char *path)
{
    glob_t found = {0};
    if (g_file_test(path, G_FILE_TEST_EXISTS) || glob(path, 0, NULL, &found) != 0)
        g_strv_builder_add(paths, path);
    for (size_t i = 0; i < found.gl_pathc; i++)
        g_strv_builder_add(paths, found.gl_pathv[i]);
    globfree(&found);
}

OwShard *ow_call_merge(const OwCall *call, char **words, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **word = words; *word; word++) {
        g_autofree char *path = ow_call_path(call, *word);
        add_paths(builder, path);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    for (char **path = paths; *path; path++)
        if (ow_same_file(*path, call->output))
            return ow_fail_null(error, "%s is among the files to merge; write to another file", *path);
    return ow_shards_merge((const char *const *)paths, call->job, error);
}

static bool run_merge(OwCall *call, GError **error)
{
    g_autoptr(OwShard) whole = ow_call_merge(call, call->args, error);
    if (whole)
        call->table = ow_shard_results(whole, call->job);
    return whole != NULL;
}

static const OwOption permute_options[] = {
    {"null", "network|links|seeds", "what is drawn at random (default network)", OW_A_CHOICE},
    {"n", "N", "how many draws (default 1000, at most 1000000)", OW_PLAIN},
    {"scope", "ranking|cohort|heldout",
     "the current ranking (default), every new link of every sample or cancer, or the links that split= "
     "holds out",
     OW_A_CHOICE},
    {"split", "SHARE", "test the held-out links of one split, as the heat paper does with 0.25", OW_PLAIN},
    {"test", "scores|known", "each score (default), or the number of known cancer genes at the top",
     OW_A_CHOICE},
    {"top", "N|all",
     "how many rows are listed (default all, or 100 of a cohort); for test=known, how many links count",
     OW_A_CHOICE},
    {"layer", "NAME", "the layer of the ranking (default gene)", OW_A_LAYER},
    {"shard", "I/N", "do only part I of N, for merge", OW_PLAIN},
    {"seed", "N", "of all that is drawn at random (default 1)", OW_PLAIN},
    {0},
};

const OwCommand ow_significance_commands[] = {
    {.name = "permute",
     .usage = "",
     .summary = "test scores against a null model",
     .details =
         "null=network rewires each gene network, keeping every degree: does the wiring matter? null=links "
         "rewires the sample-gene or cancer-gene links, keeping both sides' degrees: do these seeds matter? "
         "null=seeds redraws the seeds among genes of like degree: is the gene just a hub?\n"
         "p is (b + 1) / (n + 1), where b draws score at least as high. Rows are ordered by score. q "
         "(Benjamini-Hochberg) and bonferroni correct over all that were tested, listed or not. Read q, not "
         "p, for a link that you picked for its score.\n"
         "test=known counts the distinct known cancer genes in the 100 best new links of the cohort, or of "
         "scope=ranking, and gives their mean number in the draws and p.",
     .example = "cancer \"Breast cancer\"; permute null=seeds n=200 top=10",
     .options = permute_options,
     .shared_options = ow_subject_options,
     .run = ow_run_permute},
    {.name = "merge",
     .usage = "FILE...",
     .summary = "join the shards of a permute",
     .details =
         "The table is the single run's, byte for byte, and no data need be loaded. A shard that is missing, "
         "repeated, damaged or of another run is refused. Shards may be TSV, CSV or JSON, and a name may "
         "hold the wildcards * and ?.",
     .example = "site GBM; permute n=40 top=5 shard=1/2 > part1.tsv; permute n=40 top=5 shard=2/2 > "
                "part2.tsv; merge part*.tsv",
     .least_args = 1,
     .most_args = OW_MANY,
     .noun = OW_A_PATH,
     .run = run_merge},
    {0},
};
