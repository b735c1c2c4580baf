/* Finds the text in a file, as a stream of bytes: gz, bz2, xz, zst, zip and tar are known by their start. */
#pragma once

#include <sys/types.h>

#include "base/job.h"

enum { OW_PEEK_SIZE = 512 };

/* The error domain of a file that is sound but of no use as it is: in a folder or archive it is skipped. */
#define OW_UNUSABLE g_quark_from_static_string("oncowalk-unusable")
typedef enum {
    OW_NOT_UNDERSTOOD,
    OW_NEEDLESS,       /* it is understood, and holds nothing of use: prose, or a study's expression */
    OW_META_FILE,      /* it describes another file */
    OW_NO_ROWS,        /* only a header */
    OW_UNKNOWN_LAYERS, /* the names that other files have may yet settle it */
} OwUnusableCode;
#define ow_unusable(error, ...) (g_set_error(error, OW_UNUSABLE, OW_NOT_UNDERSTOOD, __VA_ARGS__), ow_false())

typedef struct OwStream OwStream;
struct OwStream {
    /* The number of bytes read: 0 at the end, -1 on failure. */
    ssize_t (*read)(OwStream *stream, char *buffer, size_t size, GError **error);
    const char *name; /* for messages: the path, or ARCHIVE/MEMBER */
    bool in_archive;
    OwJob *job;
    _Atomic uint64_t *unpacked; /* optional: adds up the bytes that one file unpacks to, for its limit */
    char peeked[OW_PEEK_SIZE];
    size_t peeked_size, peeked_used;
};

/* The stream lasts as long as the call. */
typedef bool (*OwStreamVisitor)(OwStream *stream, void *context, GError **error);

/* Visits the file's text, or that of each member of an archive. A member that proves OW_UNUSABLE adds its
 * GError to `skipped`; if that is NULL, it fails the whole. "-" is standard input. */
bool ow_unpack(const char *path, OwStreamVisitor visit, void *context, GPtrArray *skipped, OwJob *job,
               GError **error);
/* Visits the file as it is, packed or not. */
bool ow_stream_file(const char *path, OwStreamVisitor visit, void *context, OwJob *job, GError **error);

/* Fills `peeked`; only before the first read. */
bool ow_stream_peek(OwStream *stream, GError **error);
ssize_t ow_stream_read(OwStream *stream, char *buffer, size_t size, GError **error);
/* Appends all that is left, up to 1 GB. */
bool ow_stream_read_all(OwStream *stream, GString *text, GError **error);
