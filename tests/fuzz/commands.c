/* Fuzzes the command language: quoting, completion, and running on a small data set. */
#include "shell/complete.h"
#include "shell/parser.h"
#include "tests/fuzz/harness.h"

/* Far smaller than the demo, for speed, but with some of its names, so that the examples run. */
static const char *const files[][2] = {
    {"ppi",
     "gene1 gene2 weight\nTP53 ATM 1\nATM BRCA1 .5\nBRCA1 BRCA2 1\nTP53 MDM2 .2\nKRAS MDM2 1\nAPC MYC 1\n"},
    {"tumors",
     "sample gene site\nBRCA-001 TP53 BRCA\nBRCA-001 BRCA1 BRCA\nBRCA-002 TP53 BRCA\nBRCA-002 ATM BRCA\n"
     "BRCA-003 BRCA2 BRCA\nCOAD-001 APC COAD\nCOAD-001 KRAS COAD\nCOAD-001 TP53 COAD\n"
     "COAD-002 APC COAD\nCOAD-002 TTN COAD\nCOAD-003 KRAS COAD\nCOAD-003 MYC COAD\n"},
    {"links", "cancer,gene\nBreast cancer,BRCA1\nBreast cancer,ATM\nColon cancer,APC\nColon cancer,KRAS\n"},
    {"targets", "mirna gene\nhsa-mir-34a MYC\nhsa-mir-34a TP53\n"},
    {"sets", "repair\tset\tATM\tBRCA1\tBRCA2\ngrowth\tset\tKRAS\tMYC\tAPC\n"},
};

static void load_small_data(OwWorkspace *workspace)
{
    g_autoptr(GString) load = g_string_new("load");
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *name =
            g_strconcat(files[i][0], g_str_equal(files[i][0], "sets") ? ".gmt" : ".txt", NULL);
        g_autofree char *path = scratch_path(name);
        g_file_set_contents_full(path, files[i][1], -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);
        g_string_append_printf(load, " %s", name);
    }
    if (!run_unseen(workspace, load->str))
        g_error("the fuzzer's own data did not load");
}

static void check_quoting(const char *text)
{
    g_autofree char *quoted = ow_quote(text);
    g_autofree char *line = g_strconcat("command ", quoted, NULL);
    g_autoptr(GPtrArray) statements = ow_parse(line, NULL, NULL);
    g_assert(statements && statements->len == 1);
    const GArray *words = ((OwStatement *)statements->pdata[0])->words;
    g_assert(words->len == 2 && g_array_index(words, OwWord, 1).equals < 0);
    g_assert(g_str_equal(g_array_index(words, OwWord, 1).text, text));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)bytes : "", size);
    check_quoting(text);
    g_autoptr(OwWorkspace) workspace = fresh_workspace();
    load_small_data(workspace);
    run_unseen(workspace, text);
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    ow_completion_free(ow_complete(state, text));
    return 0;
}
