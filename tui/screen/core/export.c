#include "tui/screen/core/export.h"

#include "base/text.h"
#include "io/write/table_writer.h"
#include "shell/command.h"

Export *export_command(const char *file, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Export export = {.file = g_strdup(file), .command = g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    return g_memdup2(&export, sizeof export);
}

bool export_save_table(void *table, const char *path, OwJob *job, GError **error)
{
    if (!ow_save_table(path, table, error))
        return false;
    ow_job_note(job, "wrote %zu row%s to %s", ow_table_rows(table), ow_plural(ow_table_rows(table)), path);
    return true;
}

Export *export_table(const char *file, OwTable *table)
{
    Export export = {g_strdup(file), NULL, table, (GDestroyNotify)ow_table_unref, export_save_table};
    return g_memdup2(&export, sizeof export);
}

bool export_write(const Export *export, const OwState *state, const char *path, OwJob *job, GError **error)
{
    static const OwCommand command = {.name = "write"};
    g_autofree char *folder = g_get_current_dir();
    OwCall call = {.command = &command, .state = state, .folder = folder, .job = job};
    g_autofree char *full = ow_call_output_path(&call, path, error);
    return full && export->save(export->value, full, job, error);
}

void export_free(Export *export)
{
    g_clear_pointer(&export->value, export->free_value);
    g_free(export->file);
    g_free(export->command);
    g_free(export);
}
