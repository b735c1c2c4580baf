#include "commands/evaluation/experiments.h"

static const OwOption compare_options[] = {
    {"by", "model|network", "a row for each model (default), or for each gene network", OW_A_CHOICE},
    {"models", "NAME,...|all", "the models, the first being the one to test against (default all)",
     OW_A_MODEL},
    OW_SCOPE_OPTION,
    OW_BASELINES_OPTION,
    {0},
};

static const OwOption sweep_options[] = {OW_SCOPE_OPTION, OW_BASELINES_OPTION, {0}};

static const OwOption tune_options[] = {
    {"figure", "auc|auc_pooled|ap", "what to maximise (default auc)", OW_A_CHOICE},
    OW_SCOPE_OPTION,
    OW_BASELINES_OPTION,
    {0},
};

const OwCommand ow_experiment_commands[] = {
    {.name = "compare",
     .usage = "",
     .summary = "evaluate all models, or all networks, on the same folds",
     .details =
         "The figures are those of eval. auc_sd is the standard deviation over folds (tumors) or genes "
         "(cancers), and p is the two-sided paired t-test of auc against the first row, which is the "
         "current model. Tumors have the same for auc_pooled and ap. Folds share their training links, "
         "so read p beside the size of the difference.\n"
         "Each model runs with its own present parameters. One that cannot run on the data is skipped, "
         "with the reason. by=network runs one model on the networks in use, and then on each loaded "
         "network alone.",
     .example = "compare models=heat,pagerank,jaccard; compare by=network task=cancers",
     .options = compare_options,
     .shared_options = ow_protocol_options,
     .run = ow_run_compare},
    {.name = "sweep",
     .usage = "KEY=FROM:TO:STEP|KEY=A,B,...|KEY...",
     .summary = "evaluate the model at every combination of some parameter values",
     .details =
         "Ranges and single values mix, as in M=1:10:1,exact. KEY alone takes the stops of its slider, and "
         "the values of eta are separated by \"/\". The limit is 10000 settings. plot sweep draws the "
         "table as a curve, a heat map or a histogram.\n"
         "The best row of a sweep flatters the model, as it was picked on the held-out links. tune gives "
         "the figure to report.",
     .example = "sweep alpha=0.5:2:0.5 matrix=degree,laplacian",
     .least_args = 1,
     .most_args = OW_MANY,
     .noun = OW_A_PARAMETER,
     .options = sweep_options,
     .shared_options = ow_protocol_options,
     .flags = OW_TAKES_PAIRS,
     .run = ow_run_sweep},
    {.name = "tune",
     .usage = "[KEY=VALUES...]",
     .summary = "pick parameters inside the training data, set them, and give the held-out figure",
     .details =
         "The grid is written as for sweep; without one, a small default grid is searched. Each fold picks "
         "a setting from its own training links and is scored with that. Tumors validate on a fifth of "
         "those links, or on the middle part of split=60/20/20. Cancer genes, or with scope=seeds the seeds, "
         "are dealt into five folds, "
         "and each picks by leave-one-out with its genes' links removed.\n"
         "The row \"tuned\" has the held-out figures of that procedure, and the parameters now set: what the "
         "same search picks on all links, or with split= on the training links. \"before\" has the "
         "earlier parameters on the same folds. A later eval is no longer independent of the pick.",
     .example = "tune alpha=0.3,1,3 split=60/20/20; params",
     .most_args = OW_MANY,
     .noun = OW_A_PARAMETER,
     .options = tune_options,
     .shared_options = ow_protocol_options,
     .flags = OW_CHANGES | OW_TAKES_PAIRS,
     .run = ow_run_tune},
    {0},
};
