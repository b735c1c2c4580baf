/* Fuzzes `load` with any bytes, and then what is done with a file that it accepts. */
#include "tests/fuzz/harness.h"

/* A file's name and the options are part of how it is read, so the input's size picks among these. */
static const char *const loads[][2] = {
    {"input", ""},
    {"input.gmt", ""},
    {"input.csv", "as=gene-gene min=0.5"},
    {"input.txt", "as=sample-gene"},
    {"input.tsv", "species=all type=all variants=all support=all threshold=0.3"},
    {"input.tsv", "sample=1 gene=2 class=3 where=\"2!=x&1>0\""},
    {"input.tsv", "from=2 to=1 weight=3"},
    {"input.tsv", "sample=file kind=fusion"},
};

static void load_as(const char *const *load, const uint8_t *bytes, size_t size)
{
    g_autoptr(OwWorkspace) workspace = fresh_workspace();
    g_autofree char *path = scratch_path(load[0]);
    g_file_set_contents_full(path, (const char *)bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    g_autofree char *command = g_strjoin(" ", "load", load[0], load[1], NULL);
    if (!run_unseen(workspace, command))
        return;
    run_unseen(workspace, "layers; dropped; save state.ow; derive");
    run_unseen(workspace, "eval folds=2");
    run_unseen(workspace, "summary; drivers; pairs");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    load_as(loads[0], bytes, size);
    load_as(loads[1 + size % (G_N_ELEMENTS(loads) - 1)], bytes, size);
    return 0;
}
