#include "base/system.h"

#include <fcntl.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

int64_t ow_modified_at(const struct stat *status)
{
#ifdef HAVE_STRUCT_STAT_ST_MTIMESPEC
    struct timespec time = status->st_mtimespec;
#else
    struct timespec time = status->st_mtim;
#endif
    return (int64_t)time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

/* These three read Linux's /proc, and find nothing elsewhere. */
char *ow_program_path(void)
{
    return g_file_read_link("/proc/self/exe", NULL);
}

bool ow_memory_use(OwMemoryUse *use)
{
    enum { ADDRESSES = 0, RESIDENT = 1, DATA = 5, FIGURES };
    g_autofree char *text = NULL;
    if (!g_file_get_contents("/proc/self/statm", &text, NULL, NULL))
        return false;
    size_t bytes[FIGURES];
    char *next = text;
    for (unsigned figure = 0; figure < FIGURES; figure++)
        bytes[figure] = g_ascii_strtoull(next, &next, 10) * (size_t)sysconf(_SC_PAGESIZE);
    *use = (OwMemoryUse){bytes[ADDRESSES], bytes[RESIDENT], bytes[DATA]};
    return true;
}

/* A scheduler caps a job's control group, which may lie some levels above the process's own. */
size_t ow_resident_cap(void)
{
    g_autofree char *groups = NULL;
    const char *line =
        g_file_get_contents("/proc/self/cgroup", &groups, NULL, NULL) ? strstr(groups, "0::/") : NULL;
    if (!line)
        return SIZE_MAX;
    g_autofree char *group = g_strndup(line + strlen("0::"), strcspn(line + strlen("0::"), "\n"));
    size_t least = SIZE_MAX;
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        *end = '\0';
        g_autofree char *path = g_strconcat("/sys/fs/cgroup", group, "/memory.max", NULL);
        g_autofree char *text = NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && g_ascii_isdigit(*text))
            least = MIN(least, g_ascii_strtoull(text, NULL, 10));
    }
    return least;
}

#ifdef HAVE_LINUX

#include <malloc.h>
#include <sys/syscall.h>

static cpu_set_t granted;
static bool narrowed;

/* igraph links the system's BLAS, which we never call. If that is OpenBLAS, it starts a spinning thread with
 * a large buffer for each processor that it may run on, before main could set OPENBLAS_NUM_THREADS. So the
 * libraries start on one processor, and the program gets the others back afterwards. */
static void keep_to_one_processor(void)
{
    int current = sched_getcpu();
    if (current < 0 || sched_getaffinity(0, sizeof granted, &granted) != 0)
        return;
    cpu_set_t one = {0};
    CPU_SET(current, &one);
    narrowed = sched_setaffinity(0, sizeof one, &one) == 0;
}

/* The loader runs this array before the constructors of shared libraries, and ours after them. */
__attribute__((used,
               section(".preinit_array"))) static void (*before_libraries)(void) = keep_to_one_processor;

__attribute__((constructor)) static void use_all_processors(void)
{
    if (narrowed)
        sched_setaffinity(0, sizeof granted, &granted);
}

unsigned ow_usable_processors(void)
{
    return narrowed ? (unsigned)CPU_COUNT(&granted) : g_get_num_processors();
}

void ow_lower_thread_priority(int steps)
{
    id_t thread = (id_t)syscall(SYS_gettid);
    setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + steps);
}

void ow_return_freed_memory(void)
{
    malloc_trim(0);
}

void ow_use_one_heap(void)
{
    mallopt(M_ARENA_MAX, 1);
}

void ow_prefer_huge_pages(void *start, size_t bytes)
{
    madvise(start, bytes, MADV_HUGEPAGE);
}

/* Not every file system has them. */
int ow_open_nameless_file(const char *folder)
{
    return access("/proc/self/fd", X_OK) == 0 ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
}

bool ow_name_file(int descriptor, const char *path)
{
    g_autofree char *handle = g_strdup_printf("/proc/self/fd/%d", descriptor);
    return linkat(AT_FDCWD, handle, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

#else

unsigned ow_usable_processors(void)
{
    return g_get_num_processors();
}

void ow_lower_thread_priority(G_GNUC_UNUSED int steps)
{
}

void ow_return_freed_memory(void)
{
}

void ow_use_one_heap(void)
{
}

void ow_prefer_huge_pages(G_GNUC_UNUSED void *start, G_GNUC_UNUSED size_t bytes)
{
}

int ow_open_nameless_file(G_GNUC_UNUSED const char *folder)
{
    return -1;
}

bool ow_name_file(G_GNUC_UNUSED int descriptor, G_GNUC_UNUSED const char *path)
{
    return false;
}

#endif
