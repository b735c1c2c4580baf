/* Saved scripts, resume and redo, and that no output replaces an input. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "shell/resume.h"
#include "tests/support/support.h"

static const char NETWORK[] = "gene1\tgene2\nA\tB\nB\tC\nC\tD\nD\tE\nB\tE\n";

static char *text_of(OwWorkspace *workspace, const char *commands)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s", commands);
    return table_text(table);
}

/* Twelve patients, which is enough for today's defaults to weigh seeds as drivers. */
static void write_study(void)
{
    write_file("old/net.tsv", NETWORK);
    write_file("old/links.tsv", "cancer\tgene\nX\tA\nX\tC\nY\tE\n");
    g_autoptr(GString) cohort = g_string_new("sample\tgene\tsite\n");
    for (unsigned i = 0; i < 12; i++)
        g_string_append_printf(cohort, "s%u\tA\tlung\ns%u\t%c\tlung\n", i, i, i % 3 ? 'C' : 'D');
    write_file("old/cohort.tsv", cohort->str);
}

/* The scripts and the scores are those that oncowalk 0.1.0 gave. */
static void format_1_keeps_its_scores(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *settings, *then;
        double score;
    } cases[] = {
        {"sample s1\nmodel heat\nset alpha=1 M=6 gamma=0.85 matrix=degree\n", "", 0.7189526},
        {"site lung\nmodel heat\nset alpha=1 M=6 gamma=0.85 matrix=degree\n", "", 0.6740019},
        {"cancer X\nmodel trwr\nset alpha=0.9 gamma=0.6 delta=0.5 sigma=0.6 eta=0.25,0.25,0.25,0.25\n", "",
         0.05859391},
        /* A model that was not in use was not written, if it had the defaults of the time. */
        {"site lung\nmodel heat\nset alpha=1 M=6 gamma=0.85 matrix=degree\n", "cancer X;", 0.05859391},
    };
    write_study();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *script =
            g_strconcat("# oncowalk script, format 1\nreset all\nload .\n", cases[i].settings, NULL);
        write_file("old/run.ow", script);
        g_autoptr(OwWorkspace) workspace = ow_workspace_new();
        g_autoptr(OwTable) old = run_commands(workspace, "source old/run.ow; %s rank", cases[i].then);
        assert_near(cell_of(old, "B", "score"), cases[i].score, 1e-6);
        g_autoptr(OwTable) saved_again = run_commands(workspace, "save old/run.ow; source old/run.ow; rank");
        assert_near(cell_of(saved_again, "B", "score"), cases[i].score, 1e-6);
    }
}

static void format_1_opens_what_is_now_refused(G_GNUC_UNUSED void **state)
{
    write_file("flagged.tsv", "gene1\tgene2\tvalidated\nA\tB\tyes\nB\tC\tno\n");
    write_file("flagged.ow", "# oncowalk script, format 1\nload ./flagged.tsv\nseeds A\nmodel ensemble\n"
                             "set without=spectrum\nmodel trwr\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_refused(workspace, "load flagged.tsv", "where=");
    g_autoptr(OwTable) params = run_commands(workspace, "source flagged.ow; params");
    assert_string_equal(ow_table_text(params, 0, 1, NULL), "0.9");
    g_autoptr(OwTable) ranking = run_commands(workspace, "model heat; rank");
    assert_int_equal(ow_table_rows(ranking), 2);
}

static void format_2_opens_and_a_later_one_is_refused(G_GNUC_UNUSED void **state)
{
    write_file("two/net.tsv", "gene1\tgene2\nA\tB\nC\tD\n");
    write_file("two/run.ow",
               "# oncowalk script, format 2\nreset all\ninput ./net.tsv checksum=crc32:ad07f2b5:20\n"
               "load ./net.tsv\nuse net\nseeds A B C=-1\nmodel heat\nset alpha=1 M=exact gamma=1 "
               "matrix=laplacian\nmodel ensemble\nset without=axes\nmodel default\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table = run_commands(workspace, "source two/run.ow; rank");
    assert_near(cell_of(table, "D", "score"), 0.432332, 1e-6);
    assert_null(strstr(last_notes(), "changed"));
    write_file("later.ow", "# oncowalk script, format 4\nreset all\n");
    assert_refused(workspace, "source later.ow", "use a later release");
}

static void format_2_says_that_drivers_weigh_otherwise(G_GNUC_UNUSED void **state)
{
    write_study();
    write_file("old/run.ow", "# oncowalk script, format 2\nreset all\nload .\nsite lung weights=drivers\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "source old/run.ow"));
    assert_contains(last_notes(), "the test of drivers has changed");
    assert_null(run_commands(workspace, "save old/run.ow; source old/run.ow"));
    assert_null(strstr(last_notes(), "the test of drivers has changed"));
}

static void a_script_from_notepad_is_migrated_too(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", NETWORK);
    write_file("notepad.ow", "\xEF\xBB\xBF# oncowalk script, format 2\r\nreset all\r\nload ./net.tsv\r\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autofree char *params = text_of(workspace, "source notepad.ow; params");
    assert_contains(params, "damping\t0\t");
}

static void a_seed_may_have_the_name_of_an_option(G_GNUC_UNUSED void **state)
{
    write_file("keys.tsv", "gene1\tgene2\nA\tQ\nQ\tSKIP\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autofree char *seeds =
        text_of(workspace, "load keys.tsv; seeds 'Q=3' A=2 SKIP; save keys.ow; source keys.ow; seeds");
    assert_string_equal(seeds, "gene\tweight\nQ\t3\nA\t2\nSKIP\t1\n");
}

static void a_script_names_what_has_changed(G_GNUC_UNUSED void **state)
{
    write_file("edited/net.tsv", NETWORK);
    write_file("edited/other.tsv", "gene1\tgene2\nA\tF\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load edited; seeds A; save edited.ow"));
    write_file("edited/other.tsv", "gene1\tgene2\nA\tG\n");
    assert_null(run_commands(workspace, "source edited.ow"));
    assert_contains(last_notes(), "other.tsv has changed");
    assert_null(strstr(last_notes(), "net.tsv has changed"));
    write_file("edited/other.tsv", "gene1\tgene2\nA\tG\nA\tH\n");
    assert_refused(workspace, "save edited.ow", "has changed since it was loaded");
    g_remove("edited/other.tsv");
    assert_refused(workspace, "save edited.ow", "other.tsv is gone");
    assert_refused(workspace, "source edited.ow", "other.tsv is missing");
    assert_null(run_commands(workspace, "unload other; save edited.ow; source edited.ow"));
}

static void later_files_of_a_folder_stay_out(G_GNUC_UNUSED void **state)
{
    write_file("grown/net.tsv", NETWORK);
    write_file("grown/unwanted.tsv", "gene1\tgene2\nA\tF\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autofree char *before =
        text_of(workspace, "load grown; unload unwanted; seeds A; save grown/run.ow; rank");
    write_file("grown/more.sif", "A\tpp\tZ\n");
    g_autofree char *after = text_of(workspace, "source grown/run.ow; rank");
    assert_string_equal(before, after);
    g_autofree char *whole = text_of(workspace, "load grown; rank");
    assert_contains(whole, "\tZ\t");
}

static void a_saved_script_runs(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", NETWORK);
    write_file("links.tsv", "cancer\tgene\nX\tA\n");
    write_file("alike.tsv", "cancer1\tcancer2\nX\tY\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv links.tsv alike.tsv; cancer X; unload links"));
    assert_contains(last_notes(), "no longer picked");
    assert_null(run_commands(workspace, "save unloaded.ow; source unloaded.ow"));

    write_file("cohort.tsv", "sample\tgene\ns1\tA\n");
    write_file("clinical.tsv", "sample\torgan\tstage\ns1\tlung\tI\n");
    assert_null(run_commands(
        workspace, "load cohort.tsv clinical.tsv site=organ; site lung; save both.ow; source both.ow"));
    /* Spoilt in a way that only reading it shows. */
    struct stat status;
    assert_int_equal(stat("cohort.tsv", &status), 0);
    write_file("cohort.tsv", "<html>gene\ts1 </p>");
    assert_int_equal(truncate("cohort.tsv", status.st_size), 0);
    assert_int_equal(
        utimensat(AT_FDCWD, "cohort.tsv", (struct timespec[]){status.st_atim, status.st_mtim}, 0), 0);
    assert_refused(workspace, "save both.ow", "the script would fail");

    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], NETWORK, strlen(NETWORK)), strlen(NETWORK));
    close(ends[1]);
    assert_null(run_commands(workspace, "reset all; load /dev/fd/%d", ends[0]));
    assert_refused(workspace, "save piped.ow", "came from a pipe");
    assert_false(g_file_test("piped.ow", G_FILE_TEST_EXISTS));
    close(ends[0]);
}

static void a_script_keeps_the_weights_and_the_choice_of_model(G_GNUC_UNUSED void **state)
{
    static const char *const setups[] = {"sample BRCA-001", "sample BRCA-001 weights=equal; model heat",
                                         "reset paper; site COAD weights=drivers",
                                         "site COAD & not KRAS weights=frequency",
                                         "cancer breast cancer; seeds drop=BRCA1; seeds add=BRCA1=0.5 VHL"};
    for (size_t i = 0; i < G_N_ELEMENTS(setups); i++) {
        g_autoptr(OwWorkspace) workspace = ow_workspace_new();
        g_autoptr(OwWorkspace) other = ow_workspace_new();
        assert_null(run_commands(workspace, "load demo; %s; save kept.ow", setups[i]));
        assert_null(run_commands(other, "source kept.ow"));
        for (const char *const *command = (const char *const[]){"rank", "predict top=1", NULL}; *command;
             command++) {
            g_autofree char *first = text_of(workspace, *command);
            g_autofree char *second = text_of(other, *command);
            assert_string_equal(first, second);
        }
    }
}

static void no_output_replaces_an_input(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", NETWORK);
    write_file("genes.txt", "A\n");
    write_file("steps.txt", "set alpha=2\n");
    write_file("steps.ow", "set alpha=2\n");
    assert_int_equal(symlink("genes.txt", "link.txt"), 0);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv"));
    assert_refused(workspace, "seeds file=genes.txt > genes.txt", "write to another file");
    assert_null(run_commands(workspace, "seeds file=genes.txt; source steps.txt; source steps.ow"));
    static const char *const slips[] = {"rank > genes.txt", "rank > link.txt", "save genes.txt",
                                        "rank > steps.txt", "save steps.ow"};
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++)
        assert_refused(workspace, slips[i], "was read as input");
    assert_null(run_commands(workspace, "rank > ranking.tsv; rank > ranking.tsv; reset all"));
    assert_refused(workspace, "params > net.tsv", "was read as input");
    g_autofree char *list = read_file("genes.txt");
    assert_string_equal(list, "A\n");
}

static void undo_and_redo_say_what_they_do(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "set alpha=2; set alpha=3"));
    ow_workspace_amend(workspace);
    assert_null(run_commands(workspace, "set alpha=4; undo; undo"));
    assert_string_equal(last_notes(), "undid: set alpha=4\nundid: set alpha=2\n");
    g_autoptr(OwTable) params = run_commands(workspace, "redo; redo; params");
    assert_string_equal(ow_table_text(params, 0, 1, NULL), "4");
    assert_refused(workspace, "redo", "nothing to redo");
    assert_null(run_commands(workspace, "undo; set alpha=5"));
    assert_refused(workspace, "redo", "nothing to redo");
}

static void keep(OwWorkspace *workspace)
{
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    assert_true(ow_resume_keep(state, NULL));
}

static void a_kept_state_is_resumed(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", NETWORK);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwWorkspace) next_day = ow_workspace_new();
    keep(workspace);
    g_autofree char *before = text_of(workspace, "load net.tsv; seeds A; set alpha=2; rank");
    assert_refused(next_day, "resume", "nothing to resume");
    keep(workspace);
    assert_null(run_commands(next_day, "load demo"));
    keep(next_day);
    g_autofree char *after = text_of(next_day, "resume; rank");
    assert_string_equal(before, after);
    assert_contains(last_notes(), "resumed net, seed: A, ");
    g_autofree char *path = ow_resume_path();
    GStatBuf status;
    assert_int_equal(g_stat(path, &status), 0);
    assert_int_equal(status.st_mode & 0077, 0);

    write_file("net.tsv", "gene1\tgene2\nA\tB\n");
    keep(workspace);
    assert_null(run_commands(next_day, "resume"));
    assert_contains(last_notes(), "net.tsv has changed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_keeps_its_scores),
        cmocka_unit_test(format_1_opens_what_is_now_refused),
        cmocka_unit_test(format_2_opens_and_a_later_one_is_refused),
        cmocka_unit_test(format_2_says_that_drivers_weigh_otherwise),
        cmocka_unit_test(a_script_from_notepad_is_migrated_too),
        cmocka_unit_test(a_seed_may_have_the_name_of_an_option),
        cmocka_unit_test(a_script_names_what_has_changed),
        cmocka_unit_test(later_files_of_a_folder_stay_out),
        cmocka_unit_test(a_saved_script_runs),
        cmocka_unit_test(a_script_keeps_the_weights_and_the_choice_of_model),
        cmocka_unit_test(no_output_replaces_an_input),
        cmocka_unit_test(undo_and_redo_say_what_they_do),
        cmocka_unit_test(a_kept_state_is_resumed),
    };
    enter_scratch_folder();
    g_autofree char *state_folder = g_canonicalize_filename("state", NULL);
    g_setenv("XDG_STATE_HOME", state_folder, true);
    return leave_scratch_folder(cmocka_run_group_tests(tests, NULL, NULL));
}
