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

/* A file as one source found it. */
typedef struct {
    bool regular;
    struct stat status;
    char *checksum; /* NULL until it is asked for */
} Loaded;

struct OwInputs {
    GMutex lock;
    GHashTable *paths;
    GHashTable *loaded; /* by key_of */
    GStrvBuilder *changed;
};

static void free_loaded(void *data)
{
    Loaded *loaded = data;
    g_free(loaded->checksum);
    g_free(loaded);
}

OwInputs *ow_inputs_new(void)
{
    OwInputs *inputs = g_atomic_rc_box_new0(OwInputs);
    g_mutex_init(&inputs->lock);
    inputs->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    inputs->loaded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_loaded);
    inputs->changed = g_strv_builder_new();
    return inputs;
}

OwInputs *ow_inputs_ref(OwInputs *inputs)
{
    return g_atomic_rc_box_acquire(inputs);
}

static void clear_inputs(void *data)
{
    OwInputs *inputs = data;
    g_mutex_clear(&inputs->lock);
    g_hash_table_unref(inputs->paths);
    g_hash_table_unref(inputs->loaded);
    g_strv_builder_unref(inputs->changed);
}

void ow_inputs_unref(OwInputs *inputs)
{
    g_atomic_rc_box_release_full(inputs, clear_inputs);
}

void ow_inputs_add(OwInputs *inputs, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return;
    g_mutex_lock(&inputs->lock);
    g_hash_table_add(inputs->paths, g_strdup(path));
    g_mutex_unlock(&inputs->lock);
}

void ow_inputs_add_changed(OwInputs *inputs, const char *path)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&inputs->lock);
    g_strv_builder_add(inputs->changed, path);
}

GStrv ow_inputs_take_changed(OwInputs *inputs)
{
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&inputs->lock);
    return g_strv_builder_end(inputs->changed);
}

bool ow_inputs_have(OwInputs *inputs, const char *path)
{
    bool found = false;
    g_mutex_lock(&inputs->lock);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, inputs->paths);
    for (void *input = NULL; !found && g_hash_table_iter_next(&iterator, &input, NULL);)
        found = ow_same_file(path, input);
    g_mutex_unlock(&inputs->lock);
    return found;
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

/* Undo can bring back an earlier load of the same path. */
static char *key_of(const OwSource *source, const char *path)
{
    return g_strdup_printf("%" G_GINT64_FORMAT " %s", source->loaded_at, path);
}

static void add_loaded(OwInputs *inputs, const OwSource *source, const char *path)
{
    g_autofree char *key = key_of(source, path);
    if (g_hash_table_contains(inputs->loaded, key))
        return;
    Loaded *loaded = g_new0(Loaded, 1);
    /* These names lead to another file in another process. */
    bool is_descriptor = g_str_has_prefix(path, "/dev/fd/") || g_str_has_prefix(path, "/proc/") ||
                         g_str_equal(path, "/dev/stdin");
    loaded->regular = !is_descriptor && stat(path, &loaded->status) == 0 && S_ISREG(loaded->status.st_mode);
    g_hash_table_insert(inputs->loaded, g_steal_pointer(&key), loaded);
    g_hash_table_add(inputs->paths, g_strdup(path));
}

void ow_inputs_add_sources(OwInputs *inputs, const GPtrArray *sources)
{
    g_mutex_lock(&inputs->lock);
    for (unsigned i = 0; i < sources->len; i++) {
        g_autoptr(GPtrArray) files = ow_source_files(sources->pdata[i]);
        for (unsigned j = 0; j < files->len; j++)
            add_loaded(inputs, sources->pdata[i], files->pdata[j]);
    }
    g_mutex_unlock(&inputs->lock);
}

/* Entries are never removed, so the result outlasts the lock. */
static Loaded *find_loaded(OwInputs *inputs, const OwSource *source, const char *path)
{
    g_autofree char *key = key_of(source, path);
    g_mutex_lock(&inputs->lock);
    add_loaded(inputs, source, path);
    Loaded *loaded = g_hash_table_lookup(inputs->loaded, key);
    g_mutex_unlock(&inputs->lock);
    return loaded;
}

OwFileStatus ow_inputs_status(OwInputs *inputs, const OwSource *source, const char *path)
{
    const Loaded *loaded = find_loaded(inputs, source, path);
    const struct stat *then = &loaded->status;
    struct stat now;
    if (!loaded->regular)
        return OW_FILE_A_STREAM;
    if (stat(path, &now) != 0)
        return OW_FILE_GONE;
    bool same = now.st_size == then->st_size && ow_modified_at(&now) == ow_modified_at(then);
    return same ? OW_FILE_AS_LOADED : OW_FILE_CHANGED;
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

char *ow_inputs_checksum(OwInputs *inputs, const OwSource *source, const char *path, OwJob *job,
                         GError **error)
{
    Loaded *loaded = find_loaded(inputs, source, path);
    if (!g_atomic_pointer_get(&loaded->checksum)) {
        char *checksum = ow_file_checksum(path, job, error);
        if (!checksum)
            return NULL;
        if (!g_atomic_pointer_compare_and_exchange(&loaded->checksum, NULL, checksum))
            g_free(checksum);
    }
    return g_strdup(g_atomic_pointer_get(&loaded->checksum));
}
