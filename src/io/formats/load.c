#include "io/formats/load.h"

#include <string.h>
#include <sys/stat.h>

#include "base/parallel.h"
#include "io/formats/format.h"
#include "io/formats/multixrank.h"
#include "io/text/unpack.h"
#include "io/write/output.h"

enum { MOST_FILES = 100000, MOST_SKIPS_NOTED = 12 };

/* One file on disk. */
typedef struct {
    char *path;
    unsigned given; /* the index of the path that led to it */
    OwRequest request;
    off_t size;
    GPtrArray *sources;
    GPtrArray *skipped; /* messages */
    GError *error;
} Task;

typedef struct {
    Task **queue;
    OwJob *job;
} Work;

static void free_task(void *data)
{
    Task *task = data;
    g_free(task->path);
    g_ptr_array_unref(task->sources);
    g_ptr_array_unref(task->skipped);
    g_clear_error(&task->error);
    g_free(task);
}

static Task *add_task(GPtrArray *tasks, const char *path, const Task *model)
{
    Task *task = g_memdup2(model, sizeof *model);
    task->path = g_strdup(path);
    task->sources = g_ptr_array_new_with_free_func((GDestroyNotify)ow_source_unref);
    task->skipped = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(tasks, task);

    struct stat status;
    task->request.path = g_str_equal(path, "-") ? NULL : task->path;
    bool found = task->request.path && stat(path, &status) == 0;
    task->request.may_start_over = found && S_ISREG(status.st_mode);
    task->size = found ? status.st_size : 0;
    if (!task->request.alone && found && !S_ISREG(status.st_mode))
        g_set_error(&task->error, OW_UNUSABLE, 0, "%s: %s", path,
                    S_ISDIR(status.st_mode) ? "a folder; load it by name, or add member=*"
                                            : "not a plain file");
    return task;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static const char *member_pattern(const OwRequest *request)
{
    return request->options ? g_hash_table_lookup(request->options, "member") : NULL;
}

static bool is_wanted(const OwRequest *request, const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    return !member_pattern(request) || g_pattern_match_simple(member_pattern(request), base);
}

static bool add_folder(GPtrArray *tasks, const char *path, const Task *model, GError **error)
{
    const char *pattern = member_pattern(&model->request);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return false;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; (name = g_dir_read_name(folder));) {
        if (tasks->len + files->len >= MOST_FILES)
            return ow_fail(error, "%s: over %d files, which is the limit", path, MOST_FILES);
        if (name[0] != '.')
            g_ptr_array_add(files, g_build_filename(path, name, NULL));
    }
    g_ptr_array_sort(files, compare_paths);
    for (unsigned i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (pattern && g_file_test(file, G_FILE_TEST_IS_DIR) && !g_file_test(file, G_FILE_TEST_IS_SYMLINK)) {
            if (!add_folder(tasks, file, model, error))
                return false;
        } else if (is_wanted(&model->request, file)) {
            add_task(tasks, file, model);
        }
    }
    return true;
}

/* Prose and scripts can pass for a list of names or of pairs. */
static bool is_prose(const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    static const char *const endings[] = {".md", ".ow", ".sh", ".py", ".r", ".html", ".log", ".yml", ".yaml"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (ow_path_ends_in(base, endings[i]))
            return true;
    return ow_text_is(base, "readme*|license*|licence*|copying*") || g_str_has_prefix(base, "meta_") ||
           g_str_has_prefix(base, "cases_");
}

static bool read_source(OwStream *stream, void *context, GError **error)
{
    Task *task = context;
    if (stream->in_archive && !is_wanted(&task->request, stream->name))
        return true;
    if ((stream->in_archive || !task->request.alone) && is_prose(stream->name))
        return ow_unusable(error, "%s: not data", stream->name);
    OwSource *source = ow_read_source(stream, &task->request, error);
    if (source)
        g_ptr_array_add(task->sources, source);
    return source != NULL;
}

static void run_task(size_t index, unsigned worker G_GNUC_UNUSED, void *context)
{
    const Work *work = context;
    Task *task = work->queue[index];
    if (task->request.alone && (ow_path_ends_in(task->path, ".yml") || ow_path_ends_in(task->path, ".yaml")))
        ow_read_multixrank(task->path, task->sources, work->job, &task->error);
    else if (!task->error)
        ow_unpack(task->path, read_source, task, task->skipped, work->job, &task->error);
    if (task->error && task->error->domain == OW_START_OVER) {
        g_clear_error(&task->error);
        g_ptr_array_set_size(task->sources, 0);
        g_ptr_array_set_size(task->skipped, 0);
        task->request.may_start_over = false;
        ow_unpack(task->path, read_source, task, task->skipped, work->job, &task->error);
    }
    if (task->error && task->error->domain == OW_UNUSABLE && !task->request.alone) {
        g_ptr_array_add(task->skipped, g_strdup(task->error->message));
        g_clear_error(&task->error);
    }
}

static int larger_first(const void *a, const void *b)
{
    off_t first = (*(Task *const *)a)->size;
    off_t second = (*(Task *const *)b)->size;
    return (first < second) - (first > second);
}

static bool run_tasks(GPtrArray *tasks, OwJob *job, GError **error)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_extend(queue, tasks, NULL, NULL);
    g_ptr_array_sort(queue, larger_first);
    if (!ow_parallel_for(queue->len, run_task, &(Work){(Task **)queue->pdata, job}, NULL, job, error))
        return false;
    for (unsigned i = 0; i < tasks->len; i++) {
        Task *task = tasks->pdata[i];
        if (task->error) {
            g_propagate_error(error, g_steal_pointer(&task->error));
            return false;
        }
    }
    return true;
}

/* Without the folder, which every message of the list would repeat. */
static const char *shortened(const char *message, const char *path)
{
    size_t length = strlen(path);
    return strncmp(message, path, length) == 0 && message[length] == '/' ? message + length + 1 : message;
}

static void note_skipped(const GPtrArray *skipped, const char *path, OwJob *job)
{
    g_autoptr(GString) others = g_string_new(NULL);
    for (unsigned i = 0; i < skipped->len; i++) {
        const char *message = shortened(skipped->pdata[i], path);
        if (i < MOST_SKIPS_NOTED && !g_str_has_suffix(message, ": not data"))
            ow_job_note(job, "skipped %s", message);
        else
            g_string_append_printf(others, "%s%.*s", others->len ? ", " : "", (int)strcspn(message, ":"),
                                   message);
    }
    if (others->len > 0)
        ow_job_note(job, "skipped %s", others->str);
}

static GPtrArray *gather(GPtrArray *tasks, unsigned given, const char *path, OwJob *job, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)ow_source_unref);
    g_autoptr(GPtrArray) skipped = g_ptr_array_new();
    for (unsigned i = 0; i < tasks->len; i++) {
        Task *task = tasks->pdata[i];
        if (task->given != given)
            continue;
        for (unsigned j = 0; j < task->sources->len; j++)
            g_ptr_array_add(sources, ow_source_ref(task->sources->pdata[j]));
        g_ptr_array_extend(skipped, task->skipped, NULL, NULL);
    }
    if (sources->len == 0 && skipped->len == 1)
        return ow_fail_null(error, "%s", (const char *)skipped->pdata[0]);
    note_skipped(skipped, path, job);
    if (sources->len == 0)
        return ow_fail_null(error, "%s: %s", path,
                            skipped->len ? "holds no file that could be loaded"
                                         : "is empty, or nothing in it matches member=");
    return g_steal_pointer(&sources);
}

GPtrArray *ow_load(const char *const *paths, GHashTable *options, OwJob *job, GError **error)
{
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(free_task);
    for (unsigned i = 0; paths[i]; i++) {
        bool folder = g_file_test(paths[i], G_FILE_TEST_IS_DIR);
        Task model = {.given = i, .request = {.options = options, .alone = !folder}};
        if (!folder)
            add_task(tasks, paths[i], &model);
        else if (!add_folder(tasks, paths[i], &model, error))
            return NULL;
    }
    if (!run_tasks(tasks, job, error))
        return NULL;

    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0; paths[i]; i++) {
        GPtrArray *sources = gather(tasks, i, paths[i], job, error);
        if (!sources)
            return NULL;
        g_ptr_array_add(groups, sources);
    }
    return g_steal_pointer(&groups);
}
