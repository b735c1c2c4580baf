#include "io/text/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parallel.h"

enum { CHUNK = 1 << 16, LARGE_FILE = 1 << 23, POLL_MILLISECONDS = 100, TAR_MAGIC_OFFSET = 257 };
enum { AHEAD_CHUNK = 1 << 17, AHEAD_CHUNKS = 8 };
enum { MOST_HELD = 1 << 30, MOST_UNPACKED_GB = 64, MOST_WRAPPINGS = 4, MOST_MEMBERS = 100000 };

/* A stream that is made from another, and inherits its name and job. */
static OwStream stream_over(const OwStream *inner, ssize_t (*read)(OwStream *, char *, size_t, GError **))
{
    return (OwStream){.read = read, .name = inner->name, .in_archive = inner->in_archive, .job = inner->job};
}

static ssize_t read_counted(OwStream *stream, char *buffer, size_t size, GError **error)
{
    ssize_t got = stream->read(stream, buffer, size, error);
    if (got <= 0 || !stream->unpacked)
        return got;
    *stream->unpacked += (uint64_t)got;
    if (*stream->unpacked >> 30 < MOST_UNPACKED_GB)
        return got;
    ow_error_set(error, "%s: unpacks to over %d GB, which is the limit", stream->name, MOST_UNPACKED_GB);
    return -1;
}

bool ow_stream_peek(OwStream *stream, GError **error)
{
    while (stream->peeked_size < OW_PEEK_SIZE) {
        size_t held = stream->peeked_size;
        ssize_t size = read_counted(stream, stream->peeked + held, OW_PEEK_SIZE - held, error);
        if (size <= 0)
            return size == 0;
        stream->peeked_size += (size_t)size;
    }
    return true;
}

ssize_t ow_stream_read(OwStream *stream, char *buffer, size_t size, GError **error)
{
    if (!ow_job_check(stream->job, error))
        return -1;
    if (stream->peeked_used == stream->peeked_size)
        return read_counted(stream, buffer, size, error);
    size = MIN(size, stream->peeked_size - stream->peeked_used);
    memcpy(buffer, stream->peeked + stream->peeked_used, size);
    stream->peeked_used += size;
    return (ssize_t)size;
}

bool ow_stream_read_all(OwStream *stream, GString *text, GError **error)
{
    char chunk[CHUNK];
    while (text->len <= MOST_HELD) {
        ssize_t size = ow_stream_read(stream, chunk, sizeof chunk, error);
        if (size <= 0)
            return size == 0;
        if (text->len + (size_t)size >= text->allocated_len &&
            !ow_memory_check(2 * text->allocated_len, stream->name, error))
            return false;
        g_string_append_len(text, chunk, size);
    }
    return ow_fail(error, "%s: over 1 GB, the limit for GraphML, CX and UTF-16 text", stream->name);
}

typedef struct {
    OwStream stream;
    int descriptor;
    off_t size, done;
    bool ended;
} File;

static ssize_t read_file(OwStream *stream, char *buffer, size_t size, GError **error)
{
    File *file = (File *)stream;
    if (file->ended)
        return 0;
    /* A pipe may stay silent for ever, and the wait must be open to cancelling. */
    struct pollfd input = {.fd = file->descriptor, .events = POLLIN};
    while (file->size == 0 && poll(&input, 1, POLL_MILLISECONDS) <= 0)
        if (!ow_job_check(stream->job, error))
            return -1;
    ssize_t got = 0;
    do
        got = read(file->descriptor, buffer, size);
    while (got < 0 && errno == EINTR);
    if (got < 0) {
        ow_error_set(error, "%s: %s", stream->name, g_strerror(errno));
        return -1;
    }
    file->ended = got == 0;
    file->done += got;
    if (file->size > LARGE_FILE)
        ow_job_progress(stream->job, "loading", (double)file->done / (double)file->size);
    return got;
}

bool ow_stream_file(const char *path, OwStreamVisitor visit, void *context, OwJob *job, GError **error)
{
    bool piped = g_str_equal(path, "-");
    File file = {.stream = {.read = read_file, .name = piped ? "stdin" : path, .job = job}};
    file.descriptor = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file.descriptor < 0)
        return ow_fail(error, "%s: %s", path, g_strerror(errno));
    struct stat status;
    if (fstat(file.descriptor, &status) == 0 && S_ISREG(status.st_mode))
        file.size = status.st_size;
    bool done = visit(&file.stream, context, error);
    close(file.descriptor);
    return done;
}

typedef struct {
    OwStreamVisitor visit;
    void *context;
    GPtrArray *skipped;
    unsigned wrappings, members;
    _Atomic uint64_t unpacked;
} Unpacking;

static bool unwrap(OwStream *stream, void *context, GError **error);

typedef struct {
    ssize_t size; /* as `read` returns it */
    size_t used;
    char bytes[AHEAD_CHUNK];
} Chunk;

typedef struct {
    OwStream stream;
    OwStream *slow;
    GAsyncQueue *empty, *full; /* Chunk */
    Chunk *current;
    GError *error;
    atomic_bool stop;
} Ahead;

static void *fill_chunks(void *data)
{
    Ahead *ahead = data;
    for (bool more = true; more;) {
        Chunk *chunk = g_async_queue_pop(ahead->empty);
        chunk->used = 0;
        chunk->size = ahead->stop ? 0 : ow_stream_read(ahead->slow, chunk->bytes, AHEAD_CHUNK, &ahead->error);
        more = chunk->size > 0;
        g_async_queue_push(ahead->full, chunk);
    }
    return NULL;
}

static ssize_t read_ahead(OwStream *stream, char *buffer, size_t size, GError **error)
{
    Ahead *ahead = (Ahead *)stream;
    if (ahead->current->size > 0 && ahead->current->used == (size_t)ahead->current->size) {
        g_async_queue_push(ahead->empty, ahead->current);
        ahead->current = g_async_queue_pop(ahead->full);
    }
    Chunk *chunk = ahead->current;
    if (chunk->size < 0)
        g_propagate_error(error, g_error_copy(ahead->error));
    if (chunk->size <= 0)
        return chunk->size;
    size = MIN(size, (size_t)chunk->size - chunk->used);
    memcpy(buffer, chunk->bytes + chunk->used, size);
    chunk->used += size;
    return (ssize_t)size;
}

/* A second thread unpacks while this one parses. For zip and xz each is about half of the work. */
static bool unwrap_ahead(OwStream *slow, Unpacking *unpacking, GError **error)
{
    g_autofree Chunk *chunks = g_new(Chunk, AHEAD_CHUNKS);
    g_autoptr(GAsyncQueue) empty = g_async_queue_new();
    g_autoptr(GAsyncQueue) full = g_async_queue_new();
    for (size_t i = 0; i < AHEAD_CHUNKS; i++)
        g_async_queue_push(empty, &chunks[i]);
    Ahead ahead = {.stream = stream_over(slow, read_ahead), .slow = slow, .empty = empty, .full = full};
    pthread_t thread;
    if (pthread_create(&thread, NULL, fill_chunks, &ahead) != 0)
        return unwrap(slow, unpacking, error);
    ahead.current = g_async_queue_pop(full);
    bool done = unwrap(&ahead.stream, unpacking, error);
    ahead.stop = true;
    g_async_queue_push(empty, ahead.current);
    pthread_join(thread, NULL);
    g_clear_error(&ahead.error);
    return done;
}

static bool unwrap_unpacked(OwStream *stream, Unpacking *unpacking, GError **error)
{
    stream->unpacked = &unpacking->unpacked;
    if (unpacking->wrappings == MOST_WRAPPINGS)
        return ow_unusable(error, "%s: packed more than %d times over; unpack it first", stream->name,
                           MOST_WRAPPINGS);
    bool is_outermost = unpacking->wrappings++ == 0;
    bool done = is_outermost && ow_threads() > 1 ? unwrap_ahead(stream, unpacking, error)
                                                 : unwrap(stream, unpacking, error);
    unpacking->wrappings--;
    return done;
}

typedef struct {
    OwStream stream;
    OwStream *packed;
    struct inflate_state state;
    struct isal_gzip_header header;
    bool in_header;
    bool drained; /* `packed` has no more */
    uint8_t chunk[CHUNK];
} Gzip;

static void begin_member(Gzip *gzip)
{
    isal_inflate_reset(&gzip->state);
    gzip->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    gzip->header = (struct isal_gzip_header){0};
    gzip->in_header = true;
}

/* Left to itself, isal_inflate forgets a header that spans two chunks. False if the data is corrupt. */
static bool inflate_some(Gzip *gzip)
{
    if (!gzip->in_header)
        return isal_inflate(&gzip->state) == ISAL_DECOMP_OK;
    int status = isal_read_gzip_header(&gzip->state, &gzip->header);
    gzip->in_header = status != ISAL_DECOMP_OK;
    return status == ISAL_DECOMP_OK || status == ISAL_END_INPUT;
}

static ssize_t read_gzip(OwStream *stream, char *buffer, size_t size, GError **error)
{
    Gzip *gzip = (Gzip *)stream;
    struct inflate_state *state = &gzip->state;
    state->next_out = (uint8_t *)buffer;
    state->avail_out = (uint32_t)size;
    while (state->avail_out == size) {
        if (state->avail_in == 0 && !gzip->drained) {
            ssize_t got = ow_stream_read(gzip->packed, (char *)gzip->chunk, sizeof gzip->chunk, error);
            if (got < 0)
                return got;
            state->next_in = gzip->chunk;
            state->avail_in = (uint32_t)got;
            gzip->drained = got == 0;
        }
        if (state->block_state == ISAL_BLOCK_FINISH && gzip->drained)
            return 0;
        if (state->block_state == ISAL_BLOCK_FINISH) {
            /* A file may hold several members, and tar pads its output with zeros. */
            for (; state->avail_in > 0 && *state->next_in == 0; state->avail_in--)
                state->next_in++;
            if (state->avail_in > 0)
                begin_member(gzip);
            continue;
        }
        bool corrupt = !inflate_some(gzip);
        if (corrupt ||
            (gzip->drained && state->avail_out == size && state->block_state != ISAL_BLOCK_FINISH)) {
            ow_error_set(error, "%s: the gzip data is %s; fetch or copy the file again", stream->name,
                         corrupt ? "corrupt" : "truncated");
            return -1;
        }
    }
    return (ssize_t)(size - state->avail_out);
}

/* ISA-L checks the CRC, as libarchive does not, and is over twice as fast as zlib. */
static bool open_gzip(OwStream *packed, Unpacking *unpacking, GError **error)
{
    g_autofree Gzip *gzip = g_new0(Gzip, 1);
    gzip->stream = stream_over(packed, read_gzip);
    gzip->packed = packed;
    isal_inflate_init(&gzip->state);
    begin_member(gzip);
    return unwrap_unpacked(&gzip->stream, unpacking, error);
}

typedef struct {
    OwStream stream;
    const char *text;
    size_t left;
} Memory;

static ssize_t read_memory(OwStream *stream, char *buffer, size_t size, GError **error G_GNUC_UNUSED)
{
    Memory *memory = (Memory *)stream;
    size = MIN(size, memory->left);
    memcpy(buffer, memory->text, size);
    memory->text += size;
    memory->left -= size;
    return (ssize_t)size;
}

static bool open_utf16(OwStream *wide, Unpacking *unpacking, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    if (!ow_stream_read_all(wide, bytes, error))
        return false;
    size_t size = 0;
    g_autofree char *text = g_convert(bytes->str, (gssize)bytes->len, "UTF-8", "UTF-16", NULL, &size, NULL);
    if (!text)
        return ow_unusable(error, "%s: not valid UTF-16; save it as UTF-8", wide->name);
    Memory memory = {stream_over(wide, read_memory), text, size};
    return unpacking->visit(&memory.stream, unpacking->context, error);
}

typedef struct {
    OwStream member;
    OwStream *packed;
    struct archive *archive;
    GError *error; /* the first failure; one of `packed` says more than libarchive can */
    char chunk[CHUNK];
} Archive;

/* Checksums stand at the end of packed data. */
static bool read_to_end(OwStream *stream, GError **error)
{
    g_autofree char *chunk = g_malloc(CHUNK);
    ssize_t got = 1;
    while (got > 0)
        got = ow_stream_read(stream, chunk, CHUNK, error);
    return got == 0;
}

static la_ssize_t feed_archive(struct archive *handle G_GNUC_UNUSED, void *data, const void **bytes)
{
    Archive *archive = data;
    *bytes = archive->chunk;
    return archive->error ? -1 : ow_stream_read(archive->packed, archive->chunk, CHUNK, &archive->error);
}

static bool fail_archive(Archive *archive, const char *name, GError **error)
{
    const char *cause = archive_error_string(archive->archive);
    if (!archive->error)
        ow_error_set(&archive->error, "%s: the archive is truncated or corrupt (%s); fetch or copy it again",
                     name, cause ? cause : "unexpected end");
    g_propagate_error(error, g_error_copy(archive->error));
    return false;
}

/* libarchive tells of a bad checksum only once, and the thread that reads ahead may have been the one to
 * hear. */
static ssize_t read_member(OwStream *stream, char *buffer, size_t size, GError **error)
{
    Archive *archive = (Archive *)stream;
    la_ssize_t got = archive->error ? -1 : archive_read_data(archive->archive, buffer, size);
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
    archive->member = stream_over(archive->packed, read_member);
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
    archive->member = stream_over(packed, read_member);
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

#define HAS_MAGIC(stream, offset, magic)                                                                     \
    ((stream)->peeked_size >= (offset) + sizeof(magic) - 1 &&                                                \
     memcmp((stream)->peeked + (offset), magic, sizeof(magic) - 1) == 0)

static bool unwrap(OwStream *stream, void *context, GError **error)
{
    Unpacking *unpacking = context;
    if (!ow_stream_peek(stream, error))
        return false;
    if (HAS_MAGIC(stream, 0, "\x1f\x8b"))
        return open_gzip(stream, unpacking, error);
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
        return open_utf16(stream, unpacking, error);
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
