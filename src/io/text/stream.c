#include "io/text/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

enum { PACKED_CHUNK = 1 << 16, LARGE_FILE = 1 << 23, POLL_MILLISECONDS = 100 };
enum { MOST_HELD = 1 << 30, MOST_UNPACKED_GB = 64 };

OwStream ow_stream_over(const OwStream *inner, ssize_t (*read)(OwStream *, char *, size_t, GError **))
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
    char chunk[PACKED_CHUNK];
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
    OwStream stream;
    OwStream *packed;
    struct inflate_state state;
    struct isal_gzip_header header;
    bool in_header;
    bool drained; /* `packed` has no more */
    uint8_t chunk[PACKED_CHUNK];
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
bool ow_stream_gunzip(OwStream *packed, OwStreamVisitor visit, void *context, GError **error)
{
    g_autofree Gzip *gzip = g_new0(Gzip, 1);
    gzip->stream = ow_stream_over(packed, read_gzip);
    gzip->packed = packed;
    isal_inflate_init(&gzip->state);
    begin_member(gzip);
    return visit(&gzip->stream, context, error);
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

bool ow_stream_from_utf16(OwStream *wide, OwStreamVisitor visit, void *context, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    if (!ow_stream_read_all(wide, bytes, error))
        return false;
    size_t size = 0;
    g_autofree char *text = g_convert(bytes->str, (gssize)bytes->len, "UTF-8", "UTF-16", NULL, &size, NULL);
    if (!text)
        return ow_unusable(error, "%s: not valid UTF-16; save it as UTF-8", wide->name);
    Memory memory = {ow_stream_over(wide, read_memory), text, size};
    return visit(&memory.stream, context, error);
}
