#include "base/paths.h"

#include "base/system.h"
#include "directories.h"

/* A program that was copied out of its build tree counts too, as long as nothing is installed. */
static bool uses_source_tree(void)
{
    g_autofree char *program = ow_program_path();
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
    const char *chosen = g_getenv("ONCOWALK_BUILTIN");
    if (chosen && *chosen)
        return g_canonicalize_filename(chosen, NULL);
    return (void *)(uses_source_tree() ? OW_BUILD_DIR "/builtin" : OW_DATA_DIR "/builtin");
}

const char *ow_builtin_folder(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, find_builtin_folder, NULL);
}

/* The XDG specification says to ignore a relative folder, which GLib does not. */
static char *user_path(const char *folder, const char *usual, const char *name)
{
    return g_path_is_absolute(folder) ? g_build_filename(folder, PACKAGE, name, NULL)
                                      : g_build_filename(g_get_home_dir(), usual, PACKAGE, name, NULL);
}

char *ow_startup_path(void)
{
    return user_path(g_get_user_config_dir(), ".config", "startup.ow");
}

char *ow_state_path(const char *name)
{
    return user_path(g_get_user_state_dir(), ".local/state", name);
}

char *ow_cache_path(const char *name)
{
    return user_path(g_get_user_cache_dir(), ".cache", name);
}
