/* The commands load and unload. */
#include <archive.h>
#include <archive_entry.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/support.h"

#define NETWORK "gene1\tgene2\nA\tB\n"

static void run(OwWorkspace *workspace, const char *commands)
{
    assert_null(run_commands(workspace, "%s", commands));
}

static char *edge_sets_of(OwWorkspace *workspace)
{
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < state->scene->data->edge_sets->len; i++) {
        const OwEdgeSet *set = state->scene->data->edge_sets->pdata[i];
        if (!set->source->unasked)
            g_string_append_printf(text, "%s%s:%u", text->len ? " " : "", set->name,
                                   ow_sparse_entries(set->matrix) / 2);
    }
    return g_string_free(text, false);
}

/* The commands must leave these edge sets, and so must the script that is saved after them. */
static void check_loaded(OwWorkspace *workspace, const char *commands, const char *expected)
{
    run(workspace, commands);
    g_autofree char *loaded = edge_sets_of(workspace);
    assert_string_equal(loaded, expected);

    g_autoptr(OwWorkspace) fresh = ow_workspace_new();
    run(workspace, "save again.ow");
    run(fresh, "source again.ow");
    g_autofree char *rebuilt = edge_sets_of(fresh);
    assert_string_equal(rebuilt, expected);
}

static void a_file_is_loaded_once(void **state G_GNUC_UNUSED)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    write_file("n.tsv", NETWORK);
    check_loaded(workspace, "load n.tsv ./n.tsv", "n:1");
    write_file("n.tsv", NETWORK "A\tC\n");
    check_loaded(workspace, "load n.tsv", "n:2");
    check_loaded(workspace, "load n.tsv name=mine", "mine:2");
    check_loaded(workspace, "unload MINE", "");
}

static void namesakes_in_one_folder_are_numbered(void **state G_GNUC_UNUSED)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    static const char *const files[] = {"all/n-2.tsv", "all/n.a", "all/n.b", "all/n.c"};
    assert_int_equal(g_mkdir_with_parents("all", 0700), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        write_file(files[i], NETWORK);
    check_loaded(workspace, "load all", "n:1 n-2:1 n-3:1 n-4:1");
    check_loaded(workspace, "use n-4; unload n-2", "n:1 n-3:1 n-4:1");
    check_loaded(workspace, "unload n n-3", "n-4:1");
}

static void too_many_files_are_refused_unread(void **state G_GNUC_UNUSED)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    write_file("crowd/0.tsv", NETWORK "cut short\n");
    write_file("crowd/n.csv", "gene1,gene2\nA,B\n");
    for (unsigned i = 1; i < 20000; i++) {
        g_autofree char *path = g_strdup_printf("crowd/%u.tsv", i);
        assert_int_equal(link("crowd/0.tsv", path), 0);
    }
    assert_refused(workspace, "load crowd", "over 20000 files");
    check_loaded(workspace, "load crowd member=*.csv", "n:1");
}

static void a_missing_fold_is_no_fold(void **state G_GNUC_UNUSED)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    write_file("n.tsv", NETWORK);
    write_file("c.tsv", "sample,gene,fold\nS1,A,NA\nS1,B,NaN\n");
    run(workspace, "load n.tsv c.tsv");
    assert_refused(workspace, "eval folds=c.tsv", "gives a fold to no link");
}

static void equal_names_stay_apart(void **state G_GNUC_UNUSED)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    write_file("one/n.tsv", NETWORK);
    write_file("two/n.tsv", NETWORK "A\tC\n");
    write_file("two/n.csv", "gene1,gene2\nA,B\nA,C\nA,D\n");
    check_loaded(workspace, "load one/n.tsv two/n.tsv", "n:1 n-2:2");
    check_loaded(workspace, "unload n", "n-2:2");
    check_loaded(workspace, "unload; load one two", "n:1 two-n:3 two-n-2:2");
    check_loaded(workspace, "unload one", "two-n:3 two-n-2:2");
}

static void one_file_of_a_folder_can_go(void **state G_GNUC_UNUSED)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    write_file("set/a.tsv", NETWORK);
    write_file("set/b.tsv", NETWORK);
    write_file("set/c.tsv", NETWORK);
    check_loaded(workspace, "load set; unload b", "a:1 c:1");
    check_loaded(workspace, "load set/a.tsv", "a:1 c:1");
    check_loaded(workspace, "unload set/a.tsv", "c:1");
    check_loaded(workspace, "load set name=x; unload x-c x-a; use x-b", "x-b:1");
    check_loaded(workspace, "load set", "a:1 b:1 c:1");
    check_loaded(workspace, "unload a b c", "");
    g_autoptr(OwState) empty = ow_workspace_state(workspace);
    assert_int_equal(empty->scene->data->sources->len, 0);
}

static void a_folder_reports_what_it_read_and_skipped(void **state G_GNUC_UNUSED)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    write_file("mixed/n.tsv", NETWORK "A\tA\n");
    write_file("mixed/start.ow", "quit\n");
    write_file("mixed/odd.txt", "x y\n");
    run(workspace, "load mixed");
    assert_contains(last_notes(), "n: tidy table, 2 rows; dropped 1 (self-pair)");
    assert_contains(last_notes(), "skipped odd.txt:1: no header");
    assert_contains(last_notes(), "skipped start.ow");
    assert_false(ow_workspace_has_quit(workspace));

    write_file("mixed/bad.tsv", NETWORK "C\n");
    assert_refused(workspace, "load mixed", "bad.tsv:3: 1 cell");
}

static void a_pattern_reaches_into_subfolders(void **state G_GNUC_UNUSED)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    write_file("deep/a.tsv", NETWORK);
    write_file("deep/x/b.tsv", NETWORK);
    write_file("deep/x/y/c.txt", NETWORK);
    check_loaded(workspace, "load deep", "a:1");
    check_loaded(workspace, "load deep member=*.tsv", "a:1 b:1");
    assert_refused(workspace, "load deep member=*.csv", "member=");
}

static void as_leaves_the_headers_of_other_files_alone(void **state G_GNUC_UNUSED)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    write_file("edges.txt", "A B\n");
    write_file("cohort.tsv", "sample\tgene\nS1\tA\n");
    write_file("stages.tsv", "sample\tstage\nS1\tII\n");
    write_file("changes.tsv", "gene\tlogFC\nA\t2\n");
    run(workspace, "load edges.txt cohort.tsv stages.tsv changes.tsv as=gene-gene");
    g_autoptr(OwState) loaded = ow_workspace_state(workspace);
    assert_int_equal(ow_layer(loaded->scene->data, OW_GENE)->count, 2);
    assert_int_equal(ow_layer(loaded->scene->data, OW_GENE_SET)->count, 1);
    assert_string_equal(ow_dataset_attribute(loaded->scene->data, OW_SAMPLE, "stage")[0], "II");
}

static void wrong_words_are_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    write_file("network.tsv", NETWORK);
    write_file("clinical.tsv", "sample\torgan\nS1\tlung\n");
    run(workspace, "load network.tsv");
    assert_refused(workspace, "load network.tsv absent.tsv", "absent.tsv: No such file");
    assert_refused(workspace, "load network.tsv as=genes", "name two layers");
    assert_refused(workspace, "load network.tsv min=high", "min");
    assert_refused(workspace, "load clinical.tsv site=orgn", "did you mean organ?");
    assert_refused(workspace, "unload netwrk", "did you mean network?");
}

static void the_demo_never_mixes(void **state G_GNUC_UNUSED)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    write_file("own.tsv", NETWORK);
    run(workspace, "load demo; unload ppi");
    g_autofree char *demo = edge_sets_of(workspace);
    assert_null(strstr(demo, "ppi"));
    check_loaded(workspace, "load own.tsv", "own:1");
    check_loaded(workspace, "load demo; unload ppi", demo);
    assert_refused(workspace, "load demo own.tsv", "does not mix");
}

/* Each file holds only some rows of the cohort, and the last two share a sample. */
static void a_file_for_each_sample_is_one_cohort(void **state G_GNUC_UNUSED)
{
    write_file("s1.tsv", "sample\tgene\nZ\tA\nZ\tB\n");
    write_file("s2.tsv", "sample\tgene\nM\tB\n");
    write_file("s3.tsv", "sample\tgene\nM\tC\nK\tA\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) own = run_commands(workspace, "load s1.tsv s2.tsv s3.tsv; layers s1");
    char buffer[OW_CELL_SIZE];
    assert_int_equal(ow_table_rows(own), 2);
    assert_string_equal(ow_table_text(own, 0, 0, buffer), "Z");
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    const OwSparse *links = ow_dataset_links(now->scene->data, OW_SAMPLE, OW_GENE);
    assert_memory_equal(links->start, ((uint32_t[]){0, 1, 3, 5}), 4 * sizeof(uint32_t));
    assert_memory_equal(links->column, ((uint32_t[]){0, 1, 2, 0, 1}), 5 * sizeof(uint32_t));
    assert_int_equal(((const OwEdgeSet *)now->scene->data->edge_sets->pdata[0])->matrix->rows, 1);
}

static void an_encrypted_zip_is_not_called_corrupt(void **state G_GNUC_UNUSED)
{
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    assert_int_equal(archive_write_set_options(zip, "zip:encryption=traditional"), ARCHIVE_OK);
    archive_write_set_passphrase(zip, "made up");
    assert_int_equal(archive_write_open_filename(zip, "locked.zip"), ARCHIVE_OK);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, "n.tsv");
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_write_header(zip, entry);
    archive_write_data(zip, NETWORK, strlen(NETWORK));
    archive_entry_free(entry);
    archive_write_free(zip);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_refused(workspace, "load locked.zip", "the archive is encrypted");
}

static void many_files_give_a_short_report(void **state G_GNUC_UNUSED)
{
    for (unsigned file = 0; file < 200; file++) {
        g_autofree char *path = g_strdup_printf("many/s%u.tsv", file);
        write_file(path, "sample\tgene\nTUMOR\tA\nTUMOR\tA\n");
    }
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    run(workspace, "load many");
    g_auto(GStrv) lines = g_strsplit(last_notes(), "\n", -1);
    assert_in_range(g_strv_length(lines), 5, 35);
    g_autoptr(OwState) loaded = ow_workspace_state(workspace);
    assert_int_equal(ow_layer(loaded->scene->data, OW_SAMPLE)->count, 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_loaded_once),
        cmocka_unit_test(equal_names_stay_apart),
        cmocka_unit_test(namesakes_in_one_folder_are_numbered),
        cmocka_unit_test(too_many_files_are_refused_unread),
        cmocka_unit_test(a_missing_fold_is_no_fold),
        cmocka_unit_test(one_file_of_a_folder_can_go),
        cmocka_unit_test(a_folder_reports_what_it_read_and_skipped),
        cmocka_unit_test(a_pattern_reaches_into_subfolders),
        cmocka_unit_test(as_leaves_the_headers_of_other_files_alone),
        cmocka_unit_test(wrong_words_are_refused),
        cmocka_unit_test(the_demo_never_mixes),
        cmocka_unit_test(an_encrypted_zip_is_not_called_corrupt),
        cmocka_unit_test(many_files_give_a_short_report),
        cmocka_unit_test(a_file_for_each_sample_is_one_cohort),
    };
    return RUN_TESTS(tests);
}
