#include "shell/inputs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/system.h"

char *ow_resolve_path(const char *folder, const char *path)
{
    if (g_str_equal(path, "~") || g_str_has_prefix(path, "~/"))
        return g_build_filename(g_get_home_dir(), path + 1, NULL);
    /* ".." behind a symbolic link is the kernel's to resolve. */
    if (!strstr(path, ".."))
        return g_canonicalize_filename(path, folder);
    return g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);
}

bool ow_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return a && b && g_path_is_absolute(a) && g_path_is_absolute(b) && stat(a, &first) == 0 &&
           stat(b, &second) == 0 && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

char *ow_file_start(const char *path)
{
    char start[1024];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    size_t length = file ? fread(start, 1, sizeof start, file) : 0;
    g_clear_pointer(&file, fclose);
    return g_strndup(start, length);
}

/* A file as one source found it. */
typedef struct {
    bool regular;
    struct stat status;
    char *checksum; /* NULL until it is asked for */
} Loaded;

struct OwInputs {
    GHashTable *paths;
    GHashTable *loaded; /* by the source's time and the path */
    GStrvBuilder *changed;
};

/* A checksum takes long, so it has a lock of its own, for which the explorer's keys never wait. */
static GMutex tables_lock, checksum_lock;

static void free_loaded(void *data)
{
    Loaded *loaded = data;
    g_free(loaded->checksum);
    g_free(loaded);
}

static void clear_inputs(void *data)
{
    OwInputs *inputs = data;
    g_hash_table_unref(inputs->paths);
    g_hash_table_unref(inputs->loaded);
    g_strv_builder_unref(inputs->changed);
}

OwInputs *ow_inputs_new(void)
{
    OwInputs *inputs = ow_refcounted_new(sizeof(OwInputs), clear_inputs);
    inputs->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    inputs->loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_loaded);
    inputs->changed = g_strv_builder_new();
    return inputs;
}

void ow_inputs_add(OwInputs *inputs, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    g_mutex_lock(&tables_lock);
    g_hash_table_add(inputs->paths, g_strdup(path));
    g_mutex_unlock(&tables_lock);
}

void ow_inputs_add_changed(OwInputs *inputs, const char *path)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&tables_lock);
    g_strv_builder_add(inputs->changed, path);
}

GStrv ow_inputs_take_changed(OwInputs *inputs)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&tables_lock);
    return g_strv_builder_end(inputs->changed);
}

static gboolean leads_to(void *input, G_GNUC_UNUSED void *value, void *path)
{
    return ow_same_file(input, path);
}

bool ow_inputs_have(OwInputs *inputs, const char *path)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&tables_lock);
    return g_hash_table_find(inputs->paths, leads_to, (char *)path) != NULL;
}

GPtrArray *ow_source_files(const OwSource *source)
{
    GPtrArray *files = g_ptr_array_new();
    if (source->path)
        g_ptr_array_add(files, source->path);
    if (source->other_files)
        g_ptr_array_extend(files, source->other_files, NULL, NULL);
    return files;
}

/* The first call records how the file looks. Entries are never removed, so the result outlasts the lock. */
static Loaded *loaded_file(OwInputs *inputs, const OwSource *source, const char *path)
{
    /* Undo can bring back an earlier load of the same path. */
    g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT " %s", source->loaded_at, path);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&tables_lock);
    Loaded *loaded = g_hash_table_lookup(inputs->loaded, key);
    if (loaded)
        return loaded;
    loaded = g_new0(Loaded, 1);
    /* These names lead to another file in another process. */
    bool is_descriptor = g_str_has_prefix(path, "/dev/fd/") || g_str_has_prefix(path, "/proc/") ||
                         g_str_equal(path, "/dev/stdin");
    loaded->regular = !is_descriptor && stat(path, &loaded->status) == 0 && S_ISREG(loaded->status.st_mode);
    g_hash_table_insert(inputs->loaded, g_steal_pointer(&key), loaded);
    g_hash_table_add(inputs->paths, g_strdup(path));
    return loaded;
}

void ow_inputs_add_sources(OwInputs *inputs, const GPtrArray *sources)
{
    for (unsigned i = 0; i < sources->len; i++) {
        g_autoptr(GPtrArray) files = ow_source_files(sources->pdata[i]);
        for (unsigned j = 0; j < files->len; j++)
            loaded_file(inputs, sources->pdata[i], files->pdata[j]);
    }
}

char *ow_file_checksum(const char *path, OwJob *job, GError **error)
{
    enum { BLOCK = 1 << 16 };
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return ow_fail_null(error, "%s is missing, or is no plain file", path);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return ow_fail_null(error, "cannot read %s: %s", path, g_strerror(errno));
    g_autofree Bytef *block = g_malloc(BLOCK);
    uLong sum = 0;
    uint64_t size = 0;
    while (!feof(file) && !ferror(file) && !ow_job_cancelled(job)) {
        size_t count = fread(block, 1, BLOCK, file);
        sum = crc32_z(sum, block, count);
        size += count;
    }
    bool whole = feof(file);
    (void)fclose(file);
    if (!ow_job_check(job, error))
        return NULL;
    if (!whole)
        return ow_fail_null(error, "cannot read %s to its end", path);
    return g_strdup_printf("crc32:%08lx:%" G_GUINT64_FORMAT, sum, size);
}

const char *ow_inputs_checksum(OwInputs *inputs, const OwSource *source, const char *path, bool may_differ,
                               GError **error)
{
    Loaded *loaded = loaded_file(inputs, source, path);
    if (!loaded->regular)
        return ow_fail_null(error, "%s came from a pipe, which no script can read again; load a file", path);
    struct stat now;
    if (stat(path, &now) != 0)
        return ow_fail_null(error, "%s is gone, so no script can load it; put it back, or unload it", path);
    if (now.st_size != loaded->status.st_size || ow_modified_at(&now) != ow_modified_at(&loaded->status))
        return may_differ
                   ? "changed"
                   : ow_fail_null(error, "%s has changed since it was loaded; load it again first", path);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&checksum_lock);
    if (!loaded->checksum)
        loaded->checksum = ow_file_checksum(path, NULL, error);
    return loaded->checksum;
}
