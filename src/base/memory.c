#include "base/memory.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MARGIN = 24 << 20 };

/* The figures of /proc/self/statm that a cap may be set on. */
enum { ADDRESSES = 0, RESIDENT = 1, DATA = 5, FIGURES };

static size_t limit_of(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : SIZE_MAX;
}

/* A scheduler caps a job's control group, which may lie some levels above the process's own. */
static size_t limit_of_control_group(void)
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

static size_t left_under(size_t *cap)
{
    static gsize of_group;
    if (g_once_init_enter(&of_group))
        g_once_init_leave(&of_group, MAX(limit_of_control_group(), 1));
    const size_t caps[FIGURES] = {
        [ADDRESSES] = limit_of(RLIMIT_AS), [RESIDENT] = of_group, [DATA] = limit_of(RLIMIT_DATA)};
    g_autofree char *text = NULL;
    if ((caps[ADDRESSES] & caps[RESIDENT] & caps[DATA]) == SIZE_MAX ||
        !g_file_get_contents("/proc/self/statm", &text, NULL, NULL))
        return SIZE_MAX;
    size_t left = SIZE_MAX;
    char *next = text;
    for (unsigned figure = 0; figure < FIGURES; figure++) {
        size_t used = g_ascii_strtoull(next, &next, 10) * (size_t)getpagesize() + MARGIN;
        if (caps[figure] != 0 && caps[figure] - MIN(used, caps[figure]) < left) {
            *cap = caps[figure];
            left = *cap - MIN(used, *cap);
        }
    }
    return left;
}

size_t ow_memory_left(void)
{
    size_t cap = 0;
    return left_under(&cap);
}

bool ow_memory_check(size_t bytes, const char *purpose, GError **error)
{
    if (bytes <= ow_memory_left())
        return true;
    /* What was freed may still count against the cap. */
    malloc_trim(0);
    size_t cap = 0;
    size_t left = left_under(&cap);
    if (bytes <= left)
        return true;
    return ow_fail(error,
                   "not enough memory for %s: it needs %zu MB more, and the cap of %zu MB leaves %zu; "
                   "raise the cap, or load less",
                   purpose, (bytes >> 20) + 1, cap >> 20, left >> 20);
}
