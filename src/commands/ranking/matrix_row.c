#include "commands/ranking/predict.h"

const OwCommand ow_matrix_commands[] = {
    {.name = "matrix",
     .usage = "",
     .summary = "write every sample's scores for every gene, for clustering",
     .details = "The file follows \">\". It has a row per sample or cancer and a column per gene, seeds "
                "included, and "
                "is written as it is computed, so it may be larger than memory.",
     .example = "matrix site=GBM > diffused.tsv",
     .options = ow_subject_options,
     .flags = OW_OWN_OUTPUT,
     .run = ow_run_matrix},
    {0},
};
