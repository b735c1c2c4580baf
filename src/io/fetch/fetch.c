#include "io/fetch/fetch.h"

#ifdef HAVE_LIBCURL

#include <curl/curl.h>
#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { ATTEMPTS = 3, MOST_REDIRECTS = 10, CONNECT_SECONDS = 30, STALL_SECONDS = 60, MOST_GIGABYTES = 20 };
enum { LONGEST_PAUSE_SECONDS = 60, PAUSE_STEPS_PER_SECOND = 20 };
enum { HTTP_OK = 200, HTTP_PART = 206, HTTP_BAD_RANGE = 416, BLOCK_BYTES = 65536 };

typedef struct {
    const char *url, *md5;
    const char *part;    /* what has arrived */
    const char *version; /* holds the server's name for the version that the part is of */
    const char *activity;
    OwJob *job;
    FILE *stream;
    /* Of the present attempt. */
    CURL *curl;
    curl_off_t offset;
    bool started;
    const char *problem;
    bool again;       /* another attempt may get further */
    curl_off_t pause; /* the seconds to wait before it */
} Download;

static const char *header(const Download *download, const char *name)
{
    struct curl_header *found = NULL;
    return curl_easy_header(download->curl, name, 0, CURLH_HEADER, -1, &found) == CURLHE_OK ? found->value
                                                                                            : NULL;
}

static long number_of(const Download *download, CURLINFO what)
{
    long number = 0;
    curl_easy_getinfo(download->curl, what, &number);
    return number;
}

static bool start_over(Download *download)
{
    download->offset = 0;
    g_unlink(download->version);
    return fflush(download->stream) == 0 && ftruncate(fileno(download->stream), 0) == 0 &&
           fseeko(download->stream, 0, SEEK_END) == 0;
}

/* A range is of use only if it runs from our last byte to the file's. */
static bool completes_part(const Download *download)
{
    const char *range = header(download, "Content-Range");
    if (!range || !g_str_has_prefix(range, "bytes "))
        return false;
    char *rest = NULL;
    gint64 first = g_ascii_strtoll(range + strlen("bytes "), &rest, 10);
    gint64 last = *rest == '-' ? g_ascii_strtoll(rest + 1, &rest, 10) : 0;
    return first == download->offset && *rest == '/' && g_ascii_strtoll(rest + 1, NULL, 10) - 1 == last;
}

static const char *accept_response(Download *download)
{
    if (!download->md5 && !header(download, "Content-Length") && !header(download, "Transfer-Encoding") &&
        number_of(download, CURLINFO_HTTP_VERSION) < CURL_HTTP_VERSION_2)
        return "the server does not say where the file ends, so a broken download would pass for a whole one";
    long status = number_of(download, CURLINFO_RESPONSE_CODE);
    if (status == HTTP_PART && completes_part(download))
        return NULL;
    if (!start_over(download))
        return g_strerror(errno);
    if (status != HTTP_OK)
        return "the server sent something other than the file";
    const char *tag = header(download, "ETag");
    const char *version = tag && !g_str_has_prefix(tag, "W/") ? tag : header(download, "Last-Modified");
    if (version)
        g_file_set_contents(download->version, version, -1, NULL);
    return NULL;
}

/* Servers answer a missing file, a login or a failure with a page, and often with status 200. Data may be
 * sent as text/html too, so only the content tells. */
static bool starts_as_web_page(const char *bytes, size_t size)
{
    g_autofree char *start = g_strndup(bytes, size);
    return g_regex_match_simple(
        "\\A(\\xEF\\xBB\\xBF)?\\s*(<[?!][^>]*>\\s*)*<(!doctype html|html|head|body)\\b", start,
        G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static size_t on_data(char *bytes, size_t size, size_t count, void *context)
{
    Download *download = context;
    if (!download->started)
        download->problem = accept_response(download);
    download->started = true;
    if (!download->problem && fwrite(bytes, size, count, download->stream) != count)
        download->problem = g_strerror(errno);
    return download->problem ? 0 : size * count;
}

static int on_progress(void *context, curl_off_t total, curl_off_t done, G_GNUC_UNUSED curl_off_t upload,
                       G_GNUC_UNUSED curl_off_t uploaded)
{
    Download *download = context;
    if (MAX(total, done) > (curl_off_t)MOST_GIGABYTES << 30)
        download->problem = "the file is larger than the limit of 20 GB";
    ow_job_progress(download->job, download->activity,
                    total > 0 ? (double)(download->offset + done) / (double)(download->offset + total) : -1);
    return download->problem || ow_job_cancelled(download->job);
}

static void set_options(Download *download)
{
    CURL *curl = download->curl;
    curl_easy_setopt(curl, CURLOPT_URL, download->url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR,
                     g_str_has_prefix(download->url, "https:") ? "https" : "http,https");
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, PACKAGE "/" VERSION);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, download);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, download);
}

/* Only if the server or the checksum will notice that the file has changed in the meantime. */
static struct curl_slist *ask_for_the_rest(Download *download)
{
    g_autofree char *version = NULL;
    g_file_get_contents(download->version, &version, NULL, NULL);
    download->offset = version || download->md5 ? ftello(download->stream) : 0;
    if (download->offset <= 0)
        return NULL;
    g_autofree char *size = g_format_size((guint64)download->offset);
    ow_job_note(download->job, "%s: resuming after %s", download->activity, size);
    g_autofree char *range = g_strdup_printf("%" CURL_FORMAT_CURL_OFF_T "-", download->offset);
    curl_easy_setopt(download->curl, CURLOPT_RANGE, range);
    g_autofree char *condition = version ? g_strconcat("If-Range: ", version, NULL) : NULL;
    return condition ? curl_slist_append(NULL, condition) : NULL;
}

static bool is_passing_failure(long status)
{
    enum { TIMEOUT = 408, TOO_MANY_REQUESTS = 429, FIRST_SERVER_ERROR = 500, LAST_SERVER_ERROR = 504 };
    return status == TIMEOUT || status == TOO_MANY_REQUESTS ||
           (status >= FIRST_SERVER_ERROR && status <= LAST_SERVER_ERROR);
}

static bool attempt(Download *download, GError **error)
{
    char message[CURL_ERROR_SIZE] = "";
    download->curl = curl_easy_init();
    download->started = false;
    set_options(download);
    struct curl_slist *headers = ask_for_the_rest(download);
    curl_easy_setopt(download->curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(download->curl, CURLOPT_ERRORBUFFER, message);
    CURLcode code = curl_easy_perform(download->curl);
    long status = number_of(download, CURLINFO_RESPONSE_CODE);
    download->pause = is_passing_failure(status) ? 2 * MAX(download->pause, 1) : 0;
    if (header(download, "Retry-After"))
        curl_easy_getinfo(download->curl, CURLINFO_RETRY_AFTER, &download->pause);
    curl_easy_cleanup(download->curl);
    curl_slist_free_all(headers);

    if (status == HTTP_BAD_RANGE)
        download->again = start_over(download);
    else if (is_passing_failure(status))
        download->again = download->pause <= LONGEST_PAUSE_SECONDS;
    else
        download->again = download->started && !download->problem;
    if (!ow_job_check(download->job, error))
        return false;
    if (download->problem)
        return ow_fail(error, "%s: %s", download->url, download->problem);
    if (code != CURLE_OK)
        return ow_fail(error, "%s: %s", download->url, *message ? message : curl_easy_strerror(code));
    return download->started || ow_fail(error, "%s: the server sent nothing", download->url);
}

/* Throws away a part that is not the file. */
static bool check_part(Download *download, GError **error)
{
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    fseeko(download->stream, 0, SEEK_SET);
    size_t size = fread(block, 1, BLOCK_BYTES, download->stream);
    bool is_page = starts_as_web_page(block, MIN(size, BUFSIZ));
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    for (; download->md5 && size > 0; size = fread(block, 1, BLOCK_BYTES, download->stream)) {
        if (!ow_job_check(download->job, error))
            return false;
        g_checksum_update(sum, (guchar *)block, (gssize)size);
    }
    if (!is_page && (!download->md5 || g_ascii_strcasecmp(g_checksum_get_string(sum), download->md5) == 0))
        return true;
    start_over(download);
    return ow_fail(error, "%s: %s", download->url,
                   is_page ? "the server sent a web page instead of the file; the address may have changed"
                           : "its checksum is not the catalogue's, so it was thrown away");
}

static void wait_for_server(const Download *download, const char *cause)
{
    if (download->pause > 0)
        ow_job_note(download->job, "%s; trying again in %d s", cause, (int)download->pause);
    for (curl_off_t step = 0;
         step < download->pause * PAUSE_STEPS_PER_SECOND && !ow_job_cancelled(download->job); step++)
        g_usleep(G_USEC_PER_SEC / PAUSE_STEPS_PER_SECOND);
}

static bool transfer(Download *download, GError **error)
{
    g_autoptr(GError) failure = NULL;
    for (unsigned attempts = 1; !attempt(download, &failure); attempts++) {
        if (!download->again || attempts == ATTEMPTS || ow_job_cancelled(download->job)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        wait_for_server(download, failure->message);
        g_clear_error(&failure);
    }
    return true;
}

/* Completes the part, which is open, and renames it. */
static bool download_to(Download *download, const char *path, GError **error)
{
    /* The holder of the lock may have renamed the part before letting go. */
    if ((flock(fileno(download->stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
        !g_file_test(download->part, G_FILE_TEST_EXISTS))
        return ow_fail(error, "%s: another process is downloading it; try again when that is done",
                       download->url);
    fseeko(download->stream, 0, SEEK_END);
    if (!transfer(download, error)) {
        if (ftello(download->stream) == 0)
            g_unlink(download->part);
        return false;
    }
    if (fflush(download->stream) != 0 || fsync(fileno(download->stream)) != 0)
        return ow_fail(error, "%s: %s", download->part, g_strerror(errno));
    if (!check_part(download, error))
        return false;
    g_unlink(download->version);
    return g_rename(download->part, path) == 0 || ow_fail(error, "%s: %s", path, g_strerror(errno));
}

bool ow_fetch(const char *url, const char *path, const char *md5, OwJob *job, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *part = g_strconcat(path, ".part", NULL);
    g_autofree char *version = g_strconcat(path, ".version", NULL);
    g_autofree char *activity = g_strconcat("downloading ", strrchr(path, '/') + 1, NULL);
    FILE *stream = g_mkdir_with_parents(folder, 0700) == 0 ? fopen(part, "a+e") : NULL;
    if (!stream)
        return ow_fail(error, "%s: %s", part, g_strerror(errno));
    Download download = {url, md5, part, version, activity, job, .stream = stream};
    curl_global_init(CURL_GLOBAL_DEFAULT);
    bool arrived = download_to(&download, path, error);
    curl_global_cleanup();
    fclose(stream);
    return arrived;
}

#else

bool ow_fetch(const char *url, const char *path, G_GNUC_UNUSED const char *md5, G_GNUC_UNUSED OwJob *job,
              GError **error)
{
    return ow_fail(error, "this oncowalk was built without libcurl; download %s to %s, and fetch again", url,
                   path);
}

#endif
