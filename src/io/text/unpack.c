#include "io/text/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

enum { CHUNK = 1 << 16, MOST_WRAPPINGS = 4, MOST_MEMBERS = 100000, TAR_MAGIC_OFFSET = 257 };

typedef struct {
    OwStreamVisitor visit;
    void *context;
    GPtrArray *skipped;
    unsigned wrappings, members;
    uint64_t unpacked;
} Unpacking;

typedef struct {
    OwStream member;
    OwStream *packed;
    struct archive *archive;
    GError *error; /* of `packed`; it says more than libarchive can */
    char chunk[CHUNK];
} Archive;

static bool unwrap(OwStream *stream, void *context, GError **error);

#define HAS_MAGIC(stream, offset, magic)                                                                     \
    ((stream)->peeked_size >= (offset) + sizeof(magic) - 1 &&                                                \
     memcmp((stream)->peeked + (offset), magic, sizeof(magic) - 1) == 0)

/* Checksums stand at the end of packed data. */
static bool read_to_end(OwStream *stream, GError **error)
{
    g_autofree char *chunk = g_malloc(CHUNK);
    ssize_t got = 1;
    while (got > 0)
        got = ow_stream_read(stream, chunk, CHUNK, error);
    return got == 0;
}

static bool unwrap_unpacked(OwStream *stream, void *context, GError **error)
{
    Unpacking *unpacking = context;
    stream->unpacked = &unpacking->unpacked;
    if (unpacking->wrappings == MOST_WRAPPINGS)
        return ow_unusable(error, "%s: packed more than %d times over; unpack it first", stream->name,
                           MOST_WRAPPINGS);
    unpacking->wrappings++;
    bool done = unwrap(stream, unpacking, error);
    unpacking->wrappings--;
    return done;
}

static la_ssize_t feed_archive(struct archive *handle G_GNUC_UNUSED, void *data, const void **bytes)
{
    Archive *archive = data;
    *bytes = archive->chunk;
    return archive->error ? -1 : ow_stream_read(archive->packed, archive->chunk, CHUNK, &archive->error);
}

static bool fail_archive(Archive *archive, const char *name, GError **error)
{
    if (archive->error) {
        g_propagate_error(error, g_error_copy(archive->error));
        return false;
    }
    const char *cause = archive_error_string(archive->archive);
    return ow_fail(error, "%s: the archive is truncated or corrupt (%s); fetch or copy it again", name,
                   cause ? cause : "unexpected end");
}

static ssize_t read_member(OwStream *stream, char *buffer, size_t size, GError **error)
{
    Archive *archive = (Archive *)stream;
    la_ssize_t got = archive_read_data(archive->archive, buffer, size);
    if (got < 0)
        fail_archive(archive, stream->name, error);
    return MAX(got, -1);
}

static bool is_workbook_part(const char *member)
{
    return g_str_equal(member, "[Content_Types].xml") || g_str_has_prefix(member, "xl/") ||
           g_str_equal(member, "mimetype");
}

static bool fail_workbook(const OwStream *stream, GError **error)
{
    return ow_unusable(error, "%s: a workbook or other office file; save its table as CSV", stream->name);
}

static bool visit_member(Archive *archive, struct archive_entry *entry, Unpacking *unpacking, GError **error)
{
    const char *path = archive_entry_pathname(entry);
    path = path ? path : "unnamed";
    if (is_workbook_part(path))
        return fail_workbook(archive->packed, error);
    if (++unpacking->members > MOST_MEMBERS)
        return ow_fail(error, "%s: over %d members, which is the limit", archive->packed->name, MOST_MEMBERS);
    g_autofree char *base = g_path_get_basename(path);
    if (archive_entry_filetype(entry) != AE_IFREG || base[0] == '.')
        return true;
    if (archive_entry_is_encrypted(entry))
        return ow_unusable(error, "%s: the archive is encrypted; unpack it with its password first",
                           archive->packed->name);

    g_autofree char *name = g_build_filename(archive->packed->name, path, NULL);
    archive->member = ow_stream_over(archive->packed, read_member);
    archive->member.name = name;
    archive->member.in_archive = true;
    g_autoptr(GError) failure = NULL;
    if (unwrap_unpacked(&archive->member, unpacking, &failure))
        return true;
    if (failure->domain != OW_UNUSABLE || !unpacking->skipped) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    g_ptr_array_add(unpacking->skipped, g_steal_pointer(&failure));
    /* Damage can make a member look like an unknown file. */
    return read_to_end(&archive->member, error);
}

/* A tar ends with empty blocks, but libarchive also accepts one that stops between two members. */
static bool lacks_end_mark(struct archive *archive)
{
    return (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
           archive_filter_bytes(archive, 0) == archive_read_header_position(archive);
}

static bool visit_members(Archive *archive, Unpacking *unpacking, GError **error)
{
    struct archive_entry *entry = NULL;
    for (;;) {
        int status = archive_read_next_header(archive->archive, &entry);
        if (status == ARCHIVE_EOF && !lacks_end_mark(archive->archive))
            return read_to_end(archive->packed, error);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fail_archive(archive, archive->packed->name, error);
        if (archive_format(archive->archive) == ARCHIVE_FORMAT_RAW)
            return unwrap_unpacked(&archive->member, unpacking, error);
        if (!visit_member(archive, entry, unpacking, error))
            return false;
    }
}

/* `support` enables the one format or filter that the first bytes announced. */
static bool open_archive(OwStream *packed, int (*support)(struct archive *), bool has_members,
                         Unpacking *unpacking, GError **error)
{
    g_autofree Archive *archive = g_new0(Archive, 1);
    archive->member = ow_stream_over(packed, read_member);
    archive->packed = packed;
    archive->archive = archive_read_new();
    support(archive->archive);
    if (!has_members)
        archive_read_support_format_raw(archive->archive);
    bool done = archive_read_open(archive->archive, archive, NULL, feed_archive, NULL) == ARCHIVE_OK
                    ? visit_members(archive, unpacking, error)
                    : fail_archive(archive, packed->name, error);
    archive_read_free(archive->archive);
    g_clear_error(&archive->error);
    return done;
}

static bool unwrap(OwStream *stream, void *context, GError **error)
{
    Unpacking *unpacking = context;
    if (!ow_stream_peek(stream, error))
        return false;
    if (HAS_MAGIC(stream, 0, "\x1f\x8b"))
        return ow_stream_gunzip(stream, unwrap_unpacked, unpacking, error);
    if (HAS_MAGIC(stream, 0, "BZh") && HAS_MAGIC(stream, 4, "1AY&SY"))
        return open_archive(stream, archive_read_support_filter_bzip2, false, unpacking, error);
    if (HAS_MAGIC(stream, 0, "\3757zXZ"))
        return open_archive(stream, archive_read_support_filter_xz, false, unpacking, error);
    if (HAS_MAGIC(stream, 0, "\x28\xb5\x2f\xfd"))
        return open_archive(stream, archive_read_support_filter_zstd, false, unpacking, error);
    if (HAS_MAGIC(stream, 0, "PK\3\4"))
        return open_archive(stream, archive_read_support_format_zip_streamable, true, unpacking, error);
    if (HAS_MAGIC(stream, 0, "\xd0\xcf\x11\xe0"))
        return fail_workbook(stream, error);
    if (HAS_MAGIC(stream, 0, "\xff\xfe") || HAS_MAGIC(stream, 0, "\xfe\xff"))
        return ow_stream_from_utf16(stream, unpacking->visit, unpacking->context, error);
    if (!memchr(stream->peeked, 0, stream->peeked_size))
        return unpacking->visit(stream, unpacking->context, error);
    if (HAS_MAGIC(stream, TAR_MAGIC_OFFSET, "ustar"))
        return open_archive(stream, archive_read_support_format_tar, true, unpacking, error);
    return ow_unusable(error, "%s: not text; save it as TSV or CSV in UTF-8", stream->name);
}

bool ow_unpack(const char *path, OwStreamVisitor visit, void *context, GPtrArray *skipped, OwJob *job,
               GError **error)
{
    Unpacking unpacking = {.visit = visit, .context = context, .skipped = skipped};
    return ow_stream_file(path, unwrap, &unpacking, job, error);
}
