/* Fuzzes the files that are no tables of `load`: a project's config, shards, folds and lists of seeds. */
#include <string.h>

#include "tests/fuzz/harness.h"

static void write_input(const char *name, const char *text, size_t size)
{
    g_autofree char *path = scratch_path(name);
    g_file_set_contents_full(path, text, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
}

/* A config names its files itself, so only one that has no way to spell a folder may be loaded. */
static bool stays_in_its_folder(const char *text, size_t size)
{
    return !memchr(text, '/', size) && !memchr(text, '\\', size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const char edges[] = "A\tB\t1\nB\tC\t2\nC\tD\t1\n";
    static const char cohort[] = "sample\tgene\nS\tA\nS\tB\nT\tC\nT\tD\n";
    const char *text = (const char *)bytes;
    g_autoptr(OwWorkspace) workspace = fresh_workspace();
    write_input("edges", edges, strlen(edges));
    write_input("cohort", cohort, strlen(cohort));
    write_input("seeds", "S\n", 2);
    write_input("input.yml", text, size);
    if (stays_in_its_folder(text, size) && run_unseen(workspace, "load input.yml"))
        run_unseen(workspace, "rank; subnet; unload");
    write_input("input", text, size);
    run_unseen(workspace, "merge input");
    run_unseen(workspace, "load edges as=gene-gene; load cohort; eval folds=input");
    run_unseen(workspace, "seeds file=input; rank");
    return 0;
}
