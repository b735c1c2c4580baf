/* The command language, the state, scripts, and the writing of tables. */
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/order.h"
#include "io/write/output.h"
#include "shell/parser.h"
#include "shell/saved_script.h"
#include "tests/support/maths.h"

static void assert_parses(const char *text, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) statements = ow_parse(text, NULL, &error);
    g_autoptr(GString) shown = g_string_new(error ? error->message : "");
    for (unsigned i = 0; statements && i < statements->len; i++) {
        const OwStatement *statement = statements->pdata[i];
        for (unsigned j = 0; j < statement->words->len; j++)
            g_string_append_printf(shown, "[%s]", g_array_index(statement->words, OwWord, j).text);
        g_string_append_printf(shown, "%s;", statement->output ? statement->output : "");
    }
    assert_string_equal(shown->str, expected);
}

static void test_words_quotes_and_comments(G_GNUC_UNUSED void **state)
{
    assert_parses("a b;; c # d; e\r\nf>g", "[a][b];[c];[f]g;");
    assert_parses("seeds 5'UTR x#1 'a b' k='c;d' \"e\\\"\\x09\" ''",
                  "[seeds][5'UTR][x#1][a b][k=c;d][e\"\t][];");
    assert_parses("load my\\ file C:\\data", "[load][my file][C:\\data];");
    assert_parses("rank \"open", "a quote is not closed");
    assert_parses("rank >> a", "a command takes one \">\", and it replaces the file");
    assert_parses("rank > a b", "\"> FILE\" goes at the end of a command, with one file name");
    assert_parses("> a", "\"> FILE\" goes at the end of a command, with one file name");
}

static void test_any_text_survives_quoting(G_GNUC_UNUSED void **state)
{
    static const char alphabet[] = "ax0 \t\n\r;>#='\"\\\x1b\xc2\x9b\xa9\xff";
    OwRandom random = ow_random_stream(5, 0);
    for (unsigned trial = 0; trial < 3000; trial++) {
        char word[8] = {0};
        for (uint32_t length = ow_random_below(&random, sizeof word); length-- > 0;)
            word[length] = alphabet[ow_random_below(&random, sizeof alphabet - 1)];
        g_autofree char *quoted = ow_quote(word);
        g_autofree char *expected = g_strdup_printf("[%s];", word);
        assert_parses(quoted, expected);
        assert_null(strpbrk(quoted, "\n\x1b"));
    }
}

static void test_bad_commands_change_nothing(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_refused(workspace, "rank", "no seeds are picked");
    assert_refused(workspace, "undo", "nothing to undo");
    assert_null(run_commands(workspace, "builtin off"));
    assert_refused(workspace, "rank", "nothing is loaded");
    assert_null(run_commands(workspace, "load demo"));
    assert_refused(workspace, "rank", "no seeds are picked");
    assert_refused(workspace, "rnak", "did you mean rank");
    assert_refused(workspace, "rank tpo=3", "did you mean top");
    assert_refused(workspace, "rank top=0", "top=0");
    assert_refused(workspace, "load ''", "the file name is empty");
    assert_refused(workspace, "site weights=frequency", "needs a group");
    assert_refused(workspace, "sample weights=equal", "needs a sample");
    assert_refused(workspace, "rank top=1 top=2", "twice");
    assert_refused(workspace, "seeds TP53 BRAC1", "did you mean BRCA1");
    assert_refused(workspace, "seeds TP53=much", "not a number");
    assert_refused(workspace, "set alpha=2 gamma=1.5", "0 to 1");
    assert_refused(workspace, "set alpha=nan", "out of range");
    assert_refused(workspace, "set M=2.5", "whole numbers");
    assert_refused(workspace, "set delta=0.1", "heat has no parameter");
    assert_refused(workspace, "set alpha=2 > out.tsv", "no table");
    assert_refused(workspace, "site COAD > out.tsv", "only when it has no arguments");
    write_file("taken.tsv/inside", "");
    assert_refused(workspace, "rank > taken.tsv", "it is a folder");
    assert_refused(workspace, "seeds TP53=1e-60", "scale the weights up");
    assert_refused(workspace, "params > out.xlsx", ".tsv, .csv or .json");
    assert_refused(workspace, "params > nowhere/out.tsv", "no folder");
    write_file("half.ow", "set alpha=3\nsample nobody\n");
    assert_refused(workspace, "source half.ow", "half.ow:2: no sample");
    write_file("loop.ow", "source loop.ow");
    assert_refused(workspace, "source loop.ow", "source itself");
}

static void test_an_option_in_capitals_gets_the_parts_that_it_needs(G_GNUC_UNUSED void **state)
{
    assert_int_equal(ow_parts_needed("site Subnetwork=1"), OW_ALL_PARTS);
}

static void test_each_model_keeps_its_parameters(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) walk =
        run_commands(workspace, "load demo; site BRCA; set Α=7; cancer breast cancer; params");
    g_autofree char *walk_text = table_text(walk);
    assert_contains(walk_text, "alpha\t0.1\t");
    g_autoptr(OwTable) heat = run_commands(workspace, "seeds TP53; params");
    g_autofree char *heat_text = table_text(heat);
    assert_contains(heat_text, "alpha\t7\t");
}

static char *describe(OwWorkspace *workspace)
{
    g_autoptr(OwTable) ranking = run_commands(workspace, "rank top=all known=yes");
    g_autofree char *text = table_text(ranking);
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    g_autofree char *script = ow_state_script(state, NULL, OW_TO_SAVE, NULL);
    return g_strconcat(script, text, NULL);
}

static void test_save_and_undo_restore_any_state(G_GNUC_UNUSED void **state)
{
    static const char *const steps[] = {"cancer breast cancer", "site COAD",     "sample BRCA-001",
                                        "seeds TP53=0.1 EGFR",  "seeds add=ATM", "use ppi",
                                        "use ppi pathway",      "use default",   "set gamma=0.3333333333",
                                        "set alpha=0.7",        "reset"};
    OwRandom random = ow_random_stream(6, 0);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwWorkspace) other = ow_workspace_new();
    assert_null(run_commands(workspace, "load demo; site BRCA"));
    g_autoptr(GPtrArray) history = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < 25; i++) {
        g_ptr_array_add(history, describe(workspace));
        assert_null(run_commands(workspace, "save state.ow; %s",
                                 steps[ow_random_below(&random, G_N_ELEMENTS(steps))]));
        assert_null(run_commands(other, "source state.ow"));
        g_autofree char *restored = describe(other);
        assert_string_equal(restored, history->pdata[i]);
    }
    for (unsigned i = history->len; i-- > 0;) {
        assert_null(run_commands(workspace, "undo"));
        g_autofree char *restored = describe(workspace);
        assert_string_equal(restored, history->pdata[i]);
    }
}

static void test_odd_names_stay_text_and_a_saved_folder_can_move(G_GNUC_UNUSED void **state)
{
    write_file("my study/a;b #1.tsv",
               "gene1\tgene2\n=SUM(A1)\tx; quit\nx; quit\t<b>&\"x\"\n<b>&\"x\"\tE\x1b[2J\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(
        workspace, "load 'my study/a;b #1.tsv'; seeds 'x; quit' '=SUM(A1)'; save 'my study/run.ow'"));
    assert_refused(workspace, "save 'my study/a;b #1.tsv'", "loaded as input");
    assert_refused(workspace, "rank > 'my study/../my study/a;b #1.tsv'", "loaded as input");
    assert_int_equal(g_rename("my study", "moved"), 0);
    assert_null(
        run_commands(workspace, "source moved/run.ow; rank known=yes > r.csv; rank known=yes > r.json"));
    g_autofree char *csv = read_file("r.csv");
    g_autofree char *json = read_file("r.json");
    assert_contains(csv, ",'=SUM(A1),");
    assert_contains(csv, ",\"<b>&\"\"x\"\"\",");
    assert_contains(csv, ",E?[2J,");
    assert_contains(json, "\"gene\": \"E\\u001B[2J\"");
}

static void test_a_folder_with_results_in_it_still_loads(G_GNUC_UNUSED void **state)
{
    write_file("mixed/sites.tsv", "site\tsamples\nBRCA\t20\nCOAD\t30\n");
    write_file("mixed/net.tsv", "gene1\tgene2\nA\tB\nB\tC\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load mixed; seeds A; params > mixed/params.tsv; "
                                        "permute n=4 shard=1/2 > mixed/shard.tsv"));
    g_autoptr(OwTable) layers = run_commands(workspace, "load mixed; layers");
    assert_int_equal(ow_table_rows(layers), 1);
    assert_contains(last_notes(), "shard.tsv");
}

static void test_a_later_network_is_said_not_to_be_in_use(G_GNUC_UNUSED void **state)
{
    write_file("first.tsv", "gene1\tgene2\nA\tB\n");
    write_file("later.tsv", "gene1\tgene2\nB\tC\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load first.tsv; use first; load later.tsv"));
    assert_contains(last_notes(), "later is not in use");
}

static void test_a_full_disk_leaves_the_earlier_file(G_GNUC_UNUSED void **state)
{
    write_file("full/ranking.tsv", "earlier");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load demo; site BRCA"));
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    g_autoptr(GError) error = NULL;
    bool written = ow_workspace_run(workspace, "rank top=all > full/ranking.tsv", NULL, NULL, NULL, &error);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_contains(error->message, "cannot write");
    g_autofree char *kept = read_file("full/ranking.tsv");
    assert_string_equal(kept, "earlier");
    assert_int_equal(g_unlink("full/ranking.tsv"), 0);
    assert_int_equal(g_rmdir("full"), 0);
}

static bool die_halfway(FILE *stream, G_GNUC_UNUSED void *context, G_GNUC_UNUSED GError **error)
{
    fputs("half", stream);
    fflush(stream);
    return raise(SIGKILL) == 0;
}

static void test_a_kill_while_writing_leaves_the_earlier_file(G_GNUC_UNUSED void **state)
{
    write_file("ranking.tsv", "earlier");
    pid_t child = fork();
    if (child == 0)
        _exit(ow_write_file("ranking.tsv", die_halfway, NULL, NULL));
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    g_autofree char *kept = read_file("ranking.tsv");
    assert_string_equal(kept, "earlier");
}

static void test_the_best_are_ordered_with_ties_by_name(G_GNUC_UNUSED void **state)
{
    enum { COUNT = 300 };
    OwRandom random = ow_random_stream(7, 0);
    float scores[COUNT];
    for (unsigned i = 0; i < COUNT; i++)
        scores[i] = ldexpf((float)ow_random_below(&random, 9) - 3, (int)ow_random_below(&random, 5) * 9);
    for (size_t top = 1; top < COUNT + 20; top += 13) {
        g_autofree uint32_t *nodes = ow_sequence(COUNT);
        assert_int_equal(ow_order_best(scores, nodes, COUNT, top), MIN(top, COUNT));
        for (size_t place = 0; place < MIN(top, COUNT); place++) {
            size_t ahead = 0;
            for (uint32_t other = 0; other < COUNT; other++)
                ahead += scores[other] > scores[nodes[place]] ||
                         (scores[other] == scores[nodes[place]] && other < nodes[place]);
            assert_int_equal(ahead, place);
        }
    }
}

static void test_save_replaces_only_scripts(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    write_file("precious.tsv", "sample\tgene\n");
    assert_refused(workspace, "save precious.tsv", "no saved script");
    g_autofree char *kept = read_file("precious.tsv");
    assert_string_equal(kept, "sample\tgene\n");
    write_file("mine.ow", "help\n");
    assert_null(run_commands(workspace, "save mine.ow; save notes.txt; set alpha=2; save notes.txt"));
    g_autofree char *saved = read_file("notes.txt");
    assert_contains(saved, "alpha=2");
}

static void test_results_beside_the_data_do_not_come_back_as_data(G_GNUC_UNUSED void **state)
{
    static const char *const commands[] = {"rank",
                                           "predict",
                                           "predict task=cancers",
                                           "permute n=2 scope=cohort",
                                           "subnet",
                                           "subnet rows=nodes",
                                           "drivers",
                                           "pathways",
                                           "contrast GBM",
                                           "why TP53",
                                           "enrich n=1",
                                           "modules",
                                           "neighbors TP53",
                                           "sample",
                                           "cancer",
                                           "shared by=gene",
                                           "eval by=cancer",
                                           "eval by=site folds=2",
                                           "plot oncoplot",
                                           "subtypes",
                                           "layers"};
    write_file("study/net.tsv", "gene1\tgene2\nA\tB\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(
        workspace, "load demo; sample BRCA-001; subnet > study/subnet.graphml; rank > study/rank.json"));
    assert_null(run_commands(workspace, "subnetworks > study/subnetworks.graphml"));
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        assert_null(run_commands(workspace, "%s > study/%zu.%s", commands[i], i, i % 2 ? "csv" : "tsv"));
    g_autoptr(OwTable) layers = run_commands(workspace, "builtin off; load study; layers");
    assert_int_equal(ow_table_rows(layers), 1);
    assert_contains(last_notes(), "skipped results of oncowalk");
    g_autoptr(OwTable) named = run_commands(workspace, "load study/subnet.graphml; layers");
    assert_int_equal(ow_table_rows(named), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_words_quotes_and_comments),
        cmocka_unit_test(test_any_text_survives_quoting),
        cmocka_unit_test(test_bad_commands_change_nothing),
        cmocka_unit_test(test_an_option_in_capitals_gets_the_parts_that_it_needs),
        cmocka_unit_test(test_each_model_keeps_its_parameters),
        cmocka_unit_test(test_save_and_undo_restore_any_state),
        cmocka_unit_test(test_odd_names_stay_text_and_a_saved_folder_can_move),
        cmocka_unit_test(test_a_folder_with_results_in_it_still_loads),
        cmocka_unit_test(test_a_later_network_is_said_not_to_be_in_use),
        cmocka_unit_test(test_a_full_disk_leaves_the_earlier_file),
        cmocka_unit_test(test_a_kill_while_writing_leaves_the_earlier_file),
        cmocka_unit_test(test_the_best_are_ordered_with_ties_by_name),
        cmocka_unit_test(test_save_replaces_only_scripts),
        cmocka_unit_test(test_results_beside_the_data_do_not_come_back_as_data),
    };
    return RUN_TESTS(tests);
}
