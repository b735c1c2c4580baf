#include "base/memory.h"

#include <sys/resource.h>

#include "base/system.h"

enum { MARGIN = 24 << 20 };

static size_t limit_of(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : SIZE_MAX;
}

/* Sets `tightest` to the cap that leaves least. */
static size_t left_under(size_t *tightest)
{
    static gsize resident_cap;
    if (g_once_init_enter(&resident_cap))
        g_once_init_leave(&resident_cap, MAX(ow_resident_cap(), 1));
    const size_t caps[] = {limit_of(RLIMIT_AS), resident_cap, limit_of(RLIMIT_DATA)};
    OwMemoryUse use;
    if ((caps[0] & caps[1] & caps[2]) == SIZE_MAX || !ow_memory_use(&use))
        return SIZE_MAX;
    const size_t used[] = {use.addresses, use.resident, use.data};
    size_t left = SIZE_MAX;
    for (size_t i = 0; i < G_N_ELEMENTS(caps); i++) {
        size_t room = caps[i] - MIN(used[i] + MARGIN, caps[i]);
        if (room < left) {
            *tightest = caps[i];
            left = room;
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
    ow_return_freed_memory();
    size_t cap = 0;
    size_t left = left_under(&cap);
    if (bytes <= left)
        return true;
    g_set_error(error, OW_MEMORY_ERROR, 0,
                "not enough memory for %s: it needs %zu MB more, and the cap of %zu MB leaves %zu; "
                "raise the cap, or load less",
                purpose, (bytes >> 20) + 1, cap >> 20, left >> 20);
    return false;
}
