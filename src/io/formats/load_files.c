#include "io/formats/load_files.h"

#include <sys/stat.h>

#include "base/parallel.h"
#include "io/formats/advice.h"
#include "io/formats/cohorts/study.h"
#include "io/formats/networks/multixrank.h"
#include "io/formats/read.h"
#include "io/write/output.h"

enum { MOST_FILES = 20000, MOST_SKIPS_NOTED = 8 };

/* One file on disk. */
typedef struct {
    char *path;
    unsigned given; /* the index of the path that led to it */
    GHashTable *only;
    OwRequest request;
    OwJob *job;
    atomic_uint *files_read; /* by all tasks, with the members of archives */
    GPtrArray *sources;
    GPtrArray *skipped; /* GError */
    bool has_profiles;  /* an archive has been searched for meta files */
    GError *error;
} Task;

bool ow_check_file_count(size_t count, GError **error)
{
    return count <= MOST_FILES ||
           ow_fail(error,
                   "over %d files would be loaded, which is the limit; "
                   "pick some with member=, or join those that have the same header with cat",
                   MOST_FILES);
}

static void free_task(void *data)
{
    Task *task = data;
    g_free(task->path);
    g_ptr_array_unref(task->sources);
    g_ptr_array_unref(task->skipped);
    g_clear_pointer(&task->request.profiles, g_hash_table_unref);
    g_clear_error(&task->error);
    g_free(task);
}

static Task *add_task(GPtrArray *tasks, const char *path, const Task *model)
{
    Task *task = g_memdup2(model, sizeof *model);
    task->path = g_strdup(path);
    task->sources = g_ptr_array_new_with_free_func(ow_unref);
    task->skipped = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    if (task->request.profiles)
        g_hash_table_ref(task->request.profiles);
    g_ptr_array_add(tasks, task);

    struct stat status;
    task->request.path = g_str_equal(path, "-") ? NULL : task->path;
    bool found = task->request.path && stat(path, &status) == 0;
    task->request.can_reread = found && S_ISREG(status.st_mode);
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

static bool is_part_of_study(const char *folder)
{
    return g_str_has_suffix(folder, "/case_lists") || g_str_has_suffix(folder, "/gene_panels");
}

static bool add_folder(GPtrArray *tasks, const char *path, const Task *model, GError **error)
{
    const char *pattern = member_pattern(&model->request);
    g_autoptr(GDir) folder = g_dir_open(path, 0, error);
    if (!folder)
        return false;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; (name = g_dir_read_name(folder));)
        if (name[0] != '.')
            g_ptr_array_add(files, g_build_filename(path, name, NULL));
    g_ptr_array_sort(files, compare_paths);
    for (unsigned i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (model->only && !g_hash_table_contains(model->only, file) &&
            !g_file_test(file, G_FILE_TEST_IS_DIR))
            continue;
        /* One that cannot be read fails later, as any file does. */
        if (ow_may_be_meta_file(file) && g_file_test(file, G_FILE_TEST_IS_REGULAR))
            ow_stream_file(file, ow_read_meta_file, model->request.profiles, NULL, NULL);
        if ((pattern || is_part_of_study(file)) && g_file_test(file, G_FILE_TEST_IS_DIR) &&
            !g_file_test(file, G_FILE_TEST_IS_SYMLINK)) {
            if (!add_folder(tasks, file, model, error))
                return false;
        } else if (is_wanted(&model->request, file)) {
            add_task(tasks, file, model);
        }
        if (!ow_check_file_count(tasks->len, error))
            return false;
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
    return ow_text_is(base, "readme*|license*|licence*|copying*");
}

/* A meta file may follow its data file, so a study's archive is read twice. */
static void find_profiles(Task *task, const OwStream *member)
{
    g_autofree char *base = g_path_get_basename(member->name);
    if (task->has_profiles || !task->request.can_reread || !strstr(base, "data_"))
        return;
    task->has_profiles = true;
    g_clear_pointer(&task->request.profiles, g_hash_table_unref);
    task->request.profiles = ow_profiles_new();
    g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    ow_unpack(task->path, ow_read_meta_file, task->request.profiles, skipped, member->job, NULL);
}

static bool read_source(OwStream *stream, void *context, GError **error)
{
    Task *task = context;
    if (stream->in_archive && !is_wanted(&task->request, stream->name))
        return true;
    if ((stream->in_archive || !task->request.alone) && is_prose(stream->name)) {
        g_set_error(error, OW_UNUSABLE, OW_NEEDLESS, "%s: not data", stream->name);
        return false;
    }
    if (stream->in_archive)
        find_profiles(task, stream);
    OwSource *source = ow_read_source(stream, &task->request, error);
    if (source)
        g_ptr_array_add(task->sources, source);
    return source && ow_check_file_count(++*task->files_read, error);
}

static void run_task(size_t index, unsigned worker G_GNUC_UNUSED, void *tasks)
{
    Task *task = ((Task **)tasks)[index];
    if (task->request.alone && (ow_path_ends_in(task->path, ".yml") || ow_path_ends_in(task->path, ".yaml")))
        ow_read_multixrank(task->path, task->sources, task->job, &task->error);
    else if (!task->error)
        ow_unpack(task->path, read_source, task, task->skipped, task->job, &task->error);
    /* GDC has an empty MAF for a sample with no variant. */
    if (task->error && task->error->domain == OW_UNUSABLE &&
        (!task->request.alone || (task->request.one_of_many && task->error->code != OW_NOT_UNDERSTOOD &&
                                  task->error->code != OW_UNKNOWN_LAYERS)))
        g_ptr_array_add(task->skipped, g_steal_pointer(&task->error));
}

/* What the other files name may settle a file with no header. */
static void retry_with_known_names(GPtrArray *tasks, const GPtrArray *loaded)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    if (loaded)
        g_ptr_array_extend(known, (GPtrArray *)loaded, NULL, NULL);
    for (unsigned i = 0; i < tasks->len; i++)
        g_ptr_array_extend(known, ((Task *)tasks->pdata[i])->sources, NULL, NULL);
    for (unsigned i = 0; i < tasks->len && known->len > 0; i++) {
        Task *task = tasks->pdata[i];
        if (!g_error_matches(task->error, OW_UNUSABLE, OW_UNKNOWN_LAYERS) || !task->request.can_reread)
            continue;
        g_clear_error(&task->error);
        task->request.known = known;
        run_task(0, 0, &task);
        task->request.known = NULL;
        if (task->error)
            return;
    }
}

static bool run_tasks(GPtrArray *tasks, const GPtrArray *loaded, OwJob *job, GError **error)
{
    if (!ow_parallel_for(tasks->len, run_task, tasks->pdata, NULL, job, error))
        return false;
    retry_with_known_names(tasks, loaded);
    for (unsigned i = 0; i < tasks->len; i++) {
        Task *task = tasks->pdata[i];
        if (g_error_matches(task->error, OW_UNUSABLE, OW_UNKNOWN_LAYERS)) {
            g_autofree char *advice = ow_advise(&task->request, job);
            return ow_unusable(error, "%s; %s", task->error->message, advice);
        }
        if (task->error) {
            g_propagate_error(error, g_steal_pointer(&task->error));
            return false;
        }
    }
    return true;
}

static void free_skipped(void *data)
{
    OwSkipped *skipped = data;
    g_free(skipped->path);
    g_free(skipped->cause);
    g_free(skipped);
}

/* The message is "PATH: cause" or "PATH:LINE: cause", and starts with `given`. */
static OwSkipped *skipped_file(const char *message, const char *given)
{
    size_t length = g_str_has_prefix(message, given) ? strlen(given) : 0;
    length += strcspn(message + length, ":");
    const char *cause = strstr(message + length, ": ");
    OwSkipped skipped = {g_strndup(message, length), g_strdup(cause ? cause + strlen(": ") : "")};
    return g_memdup2(&skipped, sizeof skipped);
}

/* Without the folder, which every message of the list would repeat. */
static const char *shortened(const char *message, const char *path)
{
    size_t length = strlen(path);
    return strncmp(message, path, length) == 0 && message[length] == '/' ? message + length + 1 : message;
}

/* Gives the causes of the first few, and only names the rest. */
static void note_skipped(const GPtrArray *failures, const GPtrArray *skipped, const char *path, OwJob *job)
{
    g_autoptr(GPtrArray) others = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0, noted = 0; i < failures->len; i++) {
        const GError *failure = failures->pdata[i];
        if (failure->code != OW_NEEDLESS && noted++ < MOST_SKIPS_NOTED)
            ow_job_note(job, "skipped %s", shortened(failure->message, path));
        else
            g_ptr_array_add(others, g_path_get_basename(((const OwSkipped *)skipped->pdata[i])->path));
    }
    g_autofree char *list = ow_list_names((const char *const *)others->pdata, others->len, MOST_SKIPS_NOTED);
    if (others->len > 0)
        ow_job_note(job, "skipped %s (see `dropped`)", list);
}

/* Takes the tasks of one path, which stand together. */
static GPtrArray *gather(Task **tasks, unsigned count, const char *path, OwJob *job, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(ow_unref);
    g_autoptr(GPtrArray) failures = g_ptr_array_new();
    g_autoptr(GPtrArray) skipped = g_ptr_array_new_with_free_func(free_skipped);
    for (unsigned i = 0; i < count; i++) {
        for (unsigned j = 0; j < tasks[i]->sources->len; j++)
            g_ptr_array_add(sources, ow_ref(tasks[i]->sources->pdata[j]));
        for (unsigned j = 0; j < tasks[i]->skipped->len; j++) {
            GError *failure = tasks[i]->skipped->pdata[j];
            if (failure->code == OW_META_FILE)
                continue;
            g_ptr_array_add(failures, failure);
            g_ptr_array_add(skipped, skipped_file(failure->message, tasks[i]->path));
        }
    }
    bool may_be_empty = count == 1 && tasks[0]->request.alone && tasks[0]->request.one_of_many &&
                        tasks[0]->skipped->len == 1 &&
                        ((const GError *)tasks[0]->skipped->pdata[0])->code != OW_NOT_UNDERSTOOD;
    if (sources->len == 0 && failures->len == 1 && !may_be_empty)
        return ow_fail_null(error, "%s", ((const GError *)failures->pdata[0])->message);
    note_skipped(failures, skipped, path, job);
    if (sources->len == 0 && !may_be_empty)
        return ow_fail_null(error, "%s: %s", path,
                            skipped->len ? "holds no file that could be loaded"
                                         : "is empty, or nothing in it matches member=");
    for (unsigned i = 0; i < sources->len && skipped->len > 0; i++)
        ((OwSource *)sources->pdata[i])->skipped = g_ptr_array_ref(skipped);
    return g_steal_pointer(&sources);
}

static bool add_path(GPtrArray *tasks, const char *path, Task model, GError **error)
{
    model.request.alone = !g_file_test(path, G_FILE_TEST_IS_DIR);
    if (model.request.alone)
        return add_task(tasks, path, &model);
    g_autoptr(GHashTable) profiles = ow_profiles_new();
    model.request.profiles = profiles;
    return add_folder(tasks, path, &model, error);
}

GPtrArray *ow_load(const char *const *paths, OwLoadSettings settings, OwJob *job, GError **error)
{
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_full(1, free_task);
    atomic_uint files_read = 0;
    Task model = {.only = settings.only, .job = job, .files_read = &files_read};
    model.request = (OwRequest){.options = settings.options, .one_of_many = paths[1]};
    for (; paths[model.given]; model.given++)
        if (!add_path(tasks, paths[model.given], model, error))
            return NULL;
    if (!run_tasks(tasks, settings.loaded, job, error))
        return NULL;

    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (unsigned i = 0, start = 0, end = 0; paths[i]; i++, start = end) {
        while (end < tasks->len && ((const Task *)tasks->pdata[end])->given == i)
            end++;
        GPtrArray *sources = gather((Task **)tasks->pdata + start, end - start, paths[i], job, error);
        if (!sources)
            return NULL;
        g_ptr_array_add(groups, sources);
    }
    return g_steal_pointer(&groups);
}
