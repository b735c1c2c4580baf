#include "tests/fuzz/harness.h"

#include <curl/curl.h>
#include <glib/gstdio.h>

#include "base/parallel.h"
#include "base/text.h"
#include "io/write/table_writer.h"

enum { PATIENCE_US = 300000 };

static char *scratch;
static FILE *nowhere;

char *__wrap_ow_call_path(const OwCall *call, const char *path);
char *__real_ow_call_output_path(const OwCall *call, const char *path, GError **error);
char *__wrap_ow_call_output_path(const OwCall *call, const char *path, GError **error);
CURLcode __wrap_curl_easy_perform(CURL *handle);

char *scratch_path(const char *name)
{
    g_autofree char *flat = g_strdelimit(g_strconcat("file-", name, NULL), "/", '_');
    return g_build_filename(scratch, flat, NULL);
}

char *__wrap_ow_call_path(const OwCall *call G_GNUC_UNUSED, const char *path)
{
    return scratch_path(path);
}

char *__wrap_ow_call_output_path(const OwCall *call, const char *path, GError **error)
{
    g_autofree char *inside = scratch_path(path);
    return __real_ow_call_output_path(call, inside, error);
}

CURLcode __wrap_curl_easy_perform(CURL *handle G_GNUC_UNUSED)
{
    return CURLE_COULDNT_CONNECT;
}

static void set_up(void)
{
    scratch = g_dir_make_tmp("oncowalk-fuzz-XXXXXX", NULL);
    nowhere = fopen("/dev/null", "we");
    g_assert(scratch && nowhere && freopen("/dev/null", "r", stdin));
    g_autofree char *catalogue = scratch_path("catalogue");
    g_setenv("ONCOWALK_CATALOGUE", catalogue, true);
    g_setenv("XDG_CACHE_HOME", scratch, true);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    ow_set_threads(1);
}

OwWorkspace *fresh_workspace(void)
{
    if (!scratch)
        set_up();
    g_autoptr(GDir) listing = g_dir_open(scratch, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(scratch, name, NULL);
        g_remove(path);
    }
    return ow_workspace_new();
}

static bool show_table(const OwCommand *command G_GNUC_UNUSED, OwTable *table, void *context G_GNUC_UNUSED,
                       GError **error G_GNUC_UNUSED)
{
    for (OwTableFormat format = 0; format < OW_TABLE_FORMATS; format++)
        ow_write_table(nowhere, table, format);
    return true;
}

static void show_note(const char *line, void *context G_GNUC_UNUSED)
{
    g_free(ow_printable(line));
}

typedef struct {
    OwJob job;
    gint64 deadline;
} Watch;

static void watch_progress(const char *activity G_GNUC_UNUSED, double fraction G_GNUC_UNUSED, void *context)
{
    Watch *watch = context;
    if (g_get_monotonic_time() > watch->deadline)
        watch->job.cancelled = true;
}

bool run_unseen(OwWorkspace *workspace, const char *commands)
{
    Watch watch = {{.on_note = show_note, .on_progress = watch_progress, .context = &watch},
                   g_get_monotonic_time() + PATIENCE_US};
    g_autoptr(GError) error = NULL;
    bool done =
        ow_workspace_run(workspace, commands, NULL, &(OwViewer){show_table, NULL}, &watch.job, &error);
    g_assert(done == (error == NULL));
    if (error)
        show_note(error->message, NULL);
    return done;
}
