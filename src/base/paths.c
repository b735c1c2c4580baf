#include "base/paths.h"

#include "directories.h"

/* A program that was copied out of its build tree counts too, as long as nothing is installed. */
static bool uses_source_tree(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    bool in_build_tree = program && g_str_has_prefix(program, OW_BUILD_DIR "/");
    return (in_build_tree || !g_file_test(OW_DATA_DIR, G_FILE_TEST_IS_DIR)) &&
           g_file_test(OW_SOURCE_DATA_DIR, G_FILE_TEST_IS_DIR);
}

char *ow_data_path(const char *name, GError **error)
{
    g_autofree char *path =
        g_build_filename(uses_source_tree() ? OW_SOURCE_DATA_DIR : OW_DATA_DIR, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return ow_fail_null(error, "%s is missing; install oncowalk again", path);
    return g_steal_pointer(&path);
}

static void *find_builtin_folder(G_GNUC_UNUSED void *nothing)
{
    return (void *)(uses_source_tree() ? OW_BUILD_DIR "/builtin" : OW_DATA_DIR "/builtin");
}

const char *ow_builtin_folder(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_builtin_folder, NULL);
}

char *ow_startup_path(void)
{
    return g_build_filename(g_get_user_config_dir(), PACKAGE, "startup.ow", NULL);
}

char *ow_history_path(void)
{
    return g_build_filename(g_get_user_state_dir(), PACKAGE, "history", NULL);
}
