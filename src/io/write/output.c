#include "io/write/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/system.h"

static bool fail_to_write(const char *path, GError **error)
{
    return ow_fail(error, "cannot write %s: %s", path, g_strerror(errno ? errno : EIO));
}

static bool fill(FILE *stream, const char *path, OwWriter writer, void *context, GError **error)
{
    errno = 0;
    if (!writer(stream, context, error))
        return false;
    return (fflush(stream) == 0 && !ferror(stream)) || fail_to_write(path, error);
}

static bool write_in_place(const char *path, OwWriter writer, void *context, GError **error)
{
    FILE *stream = fopen(path, "ae");
    if (!stream)
        return fail_to_write(path, error);
    bool filled = fill(stream, path, writer, context, error);
    return (fclose(stream) == 0 || !filled || fail_to_write(path, error)) && filled;
}

bool ow_write_file(const char *path, OwWriter writer, void *context, GError **error)
{
    struct stat earlier;
    bool exists = stat(path, &earlier) == 0;
    bool is_descriptor = g_str_has_prefix(path, "/dev/std") || g_str_has_prefix(path, "/dev/fd/");
    if (exists && (is_descriptor || !S_ISREG(earlier.st_mode)))
        return write_in_place(path, writer, context, error);
    if (exists && access(path, W_OK) != 0)
        return fail_to_write(path, error);

    g_autofree char *target = exists ? realpath(path, NULL) : g_strdup(path);
    if (!target)
        return fail_to_write(path, error);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *draft = g_strdup_printf("%s/.oncowalk-%d-%08x", folder, (int)getpid(), g_random_int());
    int descriptor = ow_open_nameless_file(folder);
    bool named = descriptor < 0;
    if (named)
        descriptor = open(draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!stream)
        return fail_to_write(path, error);

    /* Best effort: some file systems have no permissions to keep. */
    if (exists)
        (void)fchmod(descriptor, earlier.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    bool filled = fill(stream, path, writer, context, error);
    bool stored = filled && fsync(descriptor) == 0 && (named || ow_name_file(descriptor, draft));
    stored = fclose(stream) == 0 && stored && rename(draft, target) == 0;
    if (filled && !stored)
        (void)fail_to_write(path, error);
    if (!stored)
        g_unlink(draft);
    return stored;
}

static bool put_text(FILE *stream, void *text, G_GNUC_UNUSED GError **error)
{
    fputs(text, stream);
    return true;
}

bool ow_write_text(const char *path, const char *text, GError **error)
{
    return ow_write_file(path, put_text, (char *)text, error);
}

bool ow_path_ends_in(const char *path, const char *ending)
{
    size_t length = strlen(path);
    return length >= strlen(ending) && g_ascii_strcasecmp(path + length - strlen(ending), ending) == 0;
}
