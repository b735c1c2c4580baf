/* A long command that is cancelled in mid-run changes nothing, and leaves no half-made result in the cache.
 */
#include "base/parallel.h"
#include "tests/support/support.h"

typedef struct {
    OwJob job;
    atomic_int reports_left;
} Impatience;

static void count_down(G_GNUC_UNUSED const char *activity, G_GNUC_UNUSED double fraction, void *context)
{
    Impatience *impatience = context;
    if (--impatience->reports_left == 0)
        impatience->job.cancelled = true;
}

/* False if the command ended before it had reported its progress so many times; it is then undone. */
static bool cancel_at(OwWorkspace *workspace, const char *command, int report)
{
    g_autoptr(OwState) before = ow_workspace_state(workspace);
    Impatience impatience = {.job = {.on_progress = count_down, .context = &impatience},
                             .reports_left = report};
    g_autoptr(GError) error = NULL;
    bool finished = ow_workspace_run(workspace, command, NULL, NULL, &impatience.job, &error);
    g_autoptr(OwState) after = ow_workspace_state(workspace);
    if (finished && after != before)
        assert_null(run_commands(workspace, "undo"));
    if (finished)
        return false;
    if (!g_error_matches(error, OW_ERROR, OW_ERROR_CANCELLED))
        fail_msg("%s: %s", command, error->message);
    assert_ptr_equal(before, after);
    return true;
}

static OwWorkspace *demo_with(const char *pick)
{
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load demo; %s", pick));
    return workspace;
}

/* All cells but the times. */
static char *result_of(OwWorkspace *workspace, const char *command)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s", command);
    GString *text = g_string_new(NULL);
    char buffer[OW_CELL_SIZE];
    for (size_t row = 0; row < ow_table_rows(table); row++)
        for (size_t column = 0; column < ow_table_columns(table); column++)
            if (!g_str_equal(ow_table_column(table, column)->name, "seconds"))
                g_string_append_printf(text, "%s ", ow_table_text(table, row, column, buffer));
    return g_string_free(text, false);
}

static void a_cancelled_command_gives_the_same_result_later(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"sample BRCA-001", "eval"},
        {"sample BRCA-001", "compare"},
        {"sample BRCA-001", "sweep alpha=0.3,1,3"},
        {"sample BRCA-001", "tune alpha=0.3,3"},
        {"sample BRCA-001", "predict"},
        {"sample BRCA-001", "permute n=40"},
        {"sample BRCA-001", "permute null=links n=40"},
        {"sample BRCA-001", "permute null=seeds n=400"},
        {"sample BRCA-001; model ensemble", "eval"},
        {"site all", "eval scope=seeds"},
        {"site all", "enrich"},
        {"site all", "contrast COAD BRCA"},
        {"site all", "subnetworks"},
        {"site all", "subtypes"},
        {"cancer \"Breast cancer\"", "eval"},
        {"cancer \"Breast cancer\"", "compare"},
        {"cancer \"Breast cancer\"", "tune alpha=0.2,0.8"},
        {"cancer \"Breast cancer\"", "predict"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(OwWorkspace) undisturbed = demo_with(cases[i][0]);
        g_autofree char *expected = result_of(undisturbed, cases[i][1]);

        g_autoptr(OwWorkspace) workspace = demo_with(cases[i][0]);
        if (!cancel_at(workspace, cases[i][1], 1))
            fail_msg("%s reports no progress, or cannot be cancelled", cases[i][1]);
        for (int report = 2; cancel_at(workspace, cases[i][1], report);)
            report *= 3;
        g_autofree char *later = result_of(workspace, cases[i][1]);
        assert_string_equal(later, expected);
    }
}

static void a_cancelled_command_writes_no_file(G_GNUC_UNUSED void **state)
{
    static const char *const commands[] = {"report > out.html", "plot roc > out.svg", "eval > out.tsv"};
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autoptr(OwWorkspace) workspace = demo_with("site COAD");
        assert_true(cancel_at(workspace, commands[i], 2));
        assert_false(g_file_test(strstr(commands[i], "out."), G_FILE_TEST_EXISTS));
    }
}

int main(void)
{
    /* Only the first worker reports progress, and with one it is sure to get some of the work. */
    ow_set_threads(1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cancelled_command_gives_the_same_result_later),
        cmocka_unit_test(a_cancelled_command_writes_no_file),
    };
    return RUN_TESTS(tests);
}
