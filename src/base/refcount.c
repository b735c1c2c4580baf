#include "base/refcount.h"

#include <string.h>

/* `clear` is stored after the value. */
void *ow_refcounted_new(size_t size, GDestroyNotify clear)
{
    char *value = g_atomic_rc_box_alloc0(size + sizeof clear);
    memcpy(value + size, (const void *)&clear, sizeof clear);
    return value;
}

void *ow_ref(const void *value)
{
    return g_atomic_rc_box_acquire((void *)value);
}

void ow_unref(void *value)
{
    GDestroyNotify clear = NULL;
    memcpy((void *)&clear, (char *)value + g_atomic_rc_box_get_size(value) - sizeof clear, sizeof clear);
    g_atomic_rc_box_release_full(value, clear);
}
