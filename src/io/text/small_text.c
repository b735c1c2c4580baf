#include "io/text/small_text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

char *ow_read_small_text(const char *path, size_t most, const char *noun, GError **error)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return ow_fail_null(error, "cannot read %s: %s", path, g_strerror(errno));
    g_autofree char *text = g_malloc(most + 1);
    size_t length = fread(text, 1, most + 1, stream);
    int fault = ferror(stream) ? errno : 0;
    fclose(stream);
    if (fault)
        return ow_fail_null(error, "cannot read %s: %s", path, g_strerror(fault));
    if (memchr(text, '\0', length))
        return ow_fail_null(error, "%s is not a %s: it is not UTF-8 text", path, noun);
    if (length > most)
        return ow_fail_null(error, "%s is past the limit of %zu kB for a %s", path, most >> 10, noun);
    return g_strndup(text, length);
}
