#include "tests/support/support.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <string.h>

#include "io/write/table_writer.h"

static char *scratch_folder;
static GString *notes;
static GMutex notes_lock;

void enter_scratch_folder(void)
{
    scratch_folder = g_dir_make_tmp("oncowalk-test-XXXXXX", NULL);
    g_assert(scratch_folder && g_chdir(scratch_folder) == 0);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    notes = g_string_new(NULL);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place)
{
    return g_remove(path);
}

int leave_scratch_folder(int result)
{
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return result;
}

void write_file(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    g_unlink(path);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

char *read_file(const char *path)
{
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void keep_note(const char *line, G_GNUC_UNUSED void *context)
{
    g_mutex_lock(&notes_lock);
    g_string_append_printf(notes, "%s\n", line);
    g_mutex_unlock(&notes_lock);
}

static bool keep_table(G_GNUC_UNUSED const OwCommand *command, OwTable *table, void *context,
                       G_GNUC_UNUSED GError **error)
{
    OwTable **last = context;
    g_clear_pointer(last, ow_unref);
    *last = ow_ref(table);
    return true;
}

static bool try_commands(OwWorkspace *workspace, const char *commands, OwTable **table, GError **error)
{
    g_string_truncate(notes, 0);
    OwJob job = {.on_note = keep_note};
    return ow_workspace_run(workspace, commands, NULL, &(OwViewer){keep_table, table}, &job, error);
}

OwTable *run_commands(OwWorkspace *workspace, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *commands = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    OwTable *table = NULL;
    g_autoptr(GError) error = NULL;
    if (!try_commands(workspace, commands, &table, &error))
        fail_msg("%s\nfailed: %s", commands, error->message);
    return table;
}

const char *last_notes(void)
{
    return notes->str;
}

void assert_refused(OwWorkspace *workspace, const char *commands, const char *expected)
{
    g_autoptr(OwState) before = ow_workspace_state(workspace);
    g_autoptr(OwTable) table = NULL;
    g_autoptr(GError) error = NULL;
    if (try_commands(workspace, commands, &table, &error))
        fail_msg("%s\nwas not refused", commands);
    else
        assert_contains(error->message, expected);
    g_autoptr(OwState) after = ow_workspace_state(workspace);
    assert_ptr_equal(before, after);
}

char *table_text(const OwTable *table)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    ow_write_table(stream, table, OW_TSV);
    assert_int_equal(fclose(stream), 0);
    return text;
}

double cell_of(const OwTable *table, const char *key, const char *column)
{
    int wanted = ow_table_find_column(table, column);
    assert_true(wanted >= 0);
    for (size_t i = 0; i < ow_table_columns(table); i++)
        for (size_t row = 0; row < ow_table_rows(table); row++)
            if (ow_table_column(table, i)->type == OW_TEXT &&
                g_str_equal(ow_table_text(table, row, i, NULL), key))
                return ow_table_number(table, row, (size_t)wanted);
    fail_msg("no row has \"%s\"", key);
    return NAN;
}

void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (fabs(value - expected) <= tolerance)
        return;
    print_error("%.10g is not within %g of %.10g\n", value, tolerance, expected);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (strstr(text, part))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text, part);
    _fail(file, line);
}
