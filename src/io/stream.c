#include "io/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/parallel.h"

enum {
    PACKED_CHUNK = 1 << 16,
    AHEAD_CHUNK = 1 << 17,
    AHEAD_CHUNKS = 8,
    LARGE_FILE = 1 << 23,
    MOST_HELD = 1 << 30,
    POLL_MILLISECONDS = 100,
};

G_DEFINE_QUARK(oncowalk_unusable, ow_unusable)

OwStream ow_stream_over(const OwStream *inner, ssize_t (*read)(OwStream *, char *, size_t, GError **))
{
    return (OwStream){.read = read, .name = inner->name, .in_archive = inner->in_archive, .job = inner->job};
}

bool ow_stream_peek(OwStream *stream, GError **error)
{
    while (stream->peeked_size < OW_PEEK_SIZE) {
        size_t held = stream->peeked_size;
        ssize_t size = stream->read(stream, stream->peeked + held, OW_PEEK_SIZE - held, error);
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
        return stream->read(stream, buffer, size, error);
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
        g_string_append_len(text, chunk, size);
    }
    return ow_fail(error, "%s: over 1 GB, the limit for GraphML and for UTF-16 text", stream->name);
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
    ssize_t got = TEMP_FAILURE_RETRY(read(file->descriptor, buffer, size));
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
    z_stream state;
    bool between_members;
    char chunk[PACKED_CHUNK];
} Gzip;

static ssize_t read_gzip(OwStream *stream, char *buffer, size_t size, GError **error)
{
    Gzip *gzip = (Gzip *)stream;
    z_stream *state = &gzip->state;
    state->next_out = (Bytef *)buffer;
    state->avail_out = (uInt)size;
    while (state->avail_out == size) {
        if (state->avail_in == 0) {
            ssize_t got = ow_stream_read(gzip->packed, gzip->chunk, sizeof gzip->chunk, error);
            if (got < 0 || (got == 0 && gzip->between_members))
                return got;
            state->next_in = (const Bytef *)gzip->chunk;
            state->avail_in = (uInt)got;
        }
        if (gzip->between_members && *state->next_in == 0) { /* tar pads its output with zeros */
            state->next_in++;
            state->avail_in--;
            continue;
        }
        int status = inflate(state, Z_NO_FLUSH);
        gzip->between_members = status == Z_STREAM_END;
        if (gzip->between_members) {
            inflateReset(state);
        } else if (status != Z_OK) {
            ow_error_set(error, "%s: the gzip data is %s; fetch or copy the file again", stream->name,
                         status == Z_BUF_ERROR ? "truncated" : "corrupt");
            return -1;
        }
    }
    return (ssize_t)(size - state->avail_out);
}

bool ow_stream_gunzip(OwStream *packed, OwStreamVisitor visit, void *context, GError **error)
{
    g_autofree Gzip *gzip = g_new0(Gzip, 1);
    gzip->stream = ow_stream_over(packed, read_gzip);
    gzip->packed = packed;
    if (inflateInit2(&gzip->state, MAX_WBITS + 16) != Z_OK)
        return ow_fail(error, "%s: out of memory", packed->name);
    bool done = visit(&gzip->stream, context, error);
    inflateEnd(&gzip->state);
    return done;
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

typedef struct {
    ssize_t size; /* as `read` returns it */
    size_t used;
    char bytes[AHEAD_CHUNK];
} Chunk;

typedef struct {
    OwStream stream;
    OwStream *slow;
    GAsyncQueue *empty, *full;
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
    Chunk *chunk = ahead->current;
    if (chunk->size > 0 && chunk->used == (size_t)chunk->size) {
        g_async_queue_push(ahead->empty, chunk);
        chunk = ahead->current = g_async_queue_pop(ahead->full);
    }
    if (chunk->size < 0)
        g_propagate_error(error, g_error_copy(ahead->error));
    if (chunk->size <= 0)
        return chunk->size;
    size = MIN(size, (size_t)chunk->size - chunk->used);
    memcpy(buffer, chunk->bytes + chunk->used, size);
    chunk->used += size;
    return (ssize_t)size;
}

bool ow_stream_ahead(OwStream *slow, OwStreamVisitor visit, void *context, GError **error)
{
    if (ow_threads() == 1)
        return visit(slow, context, error);
    g_autofree Chunk *chunks = g_new(Chunk, AHEAD_CHUNKS);
    g_autoptr(GAsyncQueue) empty = g_async_queue_new();
    g_autoptr(GAsyncQueue) full = g_async_queue_new();
    for (unsigned i = 0; i < AHEAD_CHUNKS; i++)
        g_async_queue_push(empty, &chunks[i]);
    Ahead ahead = {.stream = ow_stream_over(slow, read_ahead), .slow = slow, .empty = empty, .full = full};
    GThread *thread = g_thread_try_new("unpack", fill_chunks, &ahead, NULL);
    if (!thread)
        return visit(slow, context, error);

    ahead.current = g_async_queue_pop(full);
    bool done = visit(&ahead.stream, context, error);
    ahead.stop = true;
    g_async_queue_push(empty, ahead.current);
    g_thread_join(thread);
    g_clear_error(&ahead.error);
    return done;
}
