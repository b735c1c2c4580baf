/* `fetch`, against a small server on the loopback interface. */
#include <arpa/inet.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "io/fetch/catalogue.h"
#include "tests/support/support.h"

static const char NETWORK[] = "gene1\tgene2\nA\tB\nB\tC\nC\tD\n";
static const char NEWER[] = "gene1\tgene2\nW\tX\nX\tY\nY\tZ\nZ\tW\n";
static const char COHORT[] = "sample\tgene\ns\tA\n";

typedef struct {
    int listener;
    GThread *thread;
    OwWorkspace *workspace;
    atomic_uint requests, ranges;
    atomic_uint busy_answers; /* that it gives before it serves anything */
    atomic_uint most_bytes;   /* after which it hangs up; 0 for no limit */
    atomic_bool changed, ignores_ranges, hides_length;
} Server;

static char *file_response(Server *server, const char *request, const char *body)
{
    const char *tag = server->changed ? "\"two\"" : "\"one\"";
    const char *range = strstr(request, "\nRange: bytes=");
    size_t size = strlen(body);
    bool partial = range && strstr(request, tag) && !server->ignores_ranges;
    size_t first = partial ? g_ascii_strtoull(strchr(range, '=') + 1, NULL, 10) : 0;
    server->ranges += partial;
    GString *response = g_string_new(partial ? "HTTP/1.1 206 Partial\r\n" : "HTTP/1.1 200 OK\r\n");
    if (partial)
        g_string_append_printf(response, "Content-Range: bytes %zu-%zu/%zu\r\n", first, size - 1, size);
    if (!server->hides_length)
        g_string_append_printf(response, "Content-Length: %zu\r\n", size - first);
    g_string_append_printf(response, "ETag: %s\r\nConnection: close\r\n\r\n%.*s", tag,
                           (int)(server->most_bytes ? server->most_bytes : size), body + first);
    return g_string_free(response, false);
}

static char *response_to(Server *server, const char *request)
{
    server->requests++;
    if (server->busy_answers > 0) {
        server->busy_answers--;
        return g_strdup("HTTP/1.1 503 Busy\r\nRetry-After: 0\r\nContent-Length: 4\r\n\r\nbusy");
    }
    if (g_str_has_prefix(request, "GET /page.tsv "))
        return file_response(server, request, "\n<!DOCTYPE html>\n<html><body>Please log in</body></html>");
    if (g_str_has_prefix(request, "GET /net.tsv "))
        return file_response(server, request, server->changed ? NEWER : NETWORK);
    if (g_str_has_prefix(request, "GET /lung.tsv "))
        return file_response(server, request, COHORT);
    if (g_str_has_prefix(request, "GET /moved.tsv "))
        return g_strdup(
            "HTTP/1.1 302 Found\r\nLocation: /net.tsv\r\nConnection: close\r\nContent-Length: 2\r\n\r\nno");
    return g_strdup("HTTP/1.1 404 Not Found\r\nContent-Length: 4\r\n\r\ngone");
}

static void *serve(void *data)
{
    Server *server = data;
    for (int client = 0; (client = accept(server->listener, NULL, NULL)) >= 0; close(client)) {
        char request[2048] = "";
        size_t length = 0;
        ssize_t got = 0;
        while (!strstr(request, "\r\n\r\n") &&
               (got = read(client, request + length, sizeof request - 1 - length)) > 0)
            length += (size_t)got;
        g_autofree char *response = response_to(server, request);
        send(client, response, strlen(response), MSG_NOSIGNAL);
    }
    return NULL;
}

static void write_catalogue(unsigned port)
{
    static unsigned tests;
    g_autofree char *md5 = g_compute_checksum_for_string(G_CHECKSUM_MD5, NETWORK, -1);
    g_autoptr(GString) text =
        g_string_new("[net]\nterms=CC0\nurls=@/net.tsv\n[moved]\nurls=@/moved.tsv\n"
                     "[gone]\nurls=@/gone.tsv\n[portal:STUDY]\nurls=@/STUDY.tsv\nload=name=tumors\n"
                     "[starter]\nneeds=net\noptional=gone;portal:lung\nderive=true\n"
                     "[broken]\nneeds=net;gone\n");
    g_string_append_printf(text, "[summed]\nurls=@/net.tsv\nmd5=%s\n", md5);
    g_autofree char *host = g_strdup_printf("http://127.0.0.1:%u", port);
    g_string_replace(text, "@", host, 0);
    /* The cache goes by address, and a port may come round again. */
    g_autofree char *ending = g_strdup_printf(".tsv#%u", ++tests);
    g_string_replace(text, ".tsv", ending, 0);
    write_file("catalogue.ini", text->str);
}

static int start_server(void **state)
{
    g_autofree char *cache = g_canonicalize_filename("cache", NULL);
    g_setenv("XDG_CACHE_HOME", cache, true);
    Server *server = *state = g_new0(Server, 1);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    server->listener = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(server->listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(server->listener, 4), 0);
    assert_int_equal(getsockname(server->listener, (struct sockaddr *)&address, &size), 0);
    write_catalogue(ntohs(address.sin_port));
    server->thread = g_thread_new("server", serve, server);
    server->workspace = ow_workspace_new();
    return 0;
}

static int stop_server(void **state)
{
    Server *server = *state;
    shutdown(server->listener, SHUT_RDWR);
    g_thread_join(server->thread);
    close(server->listener);
    ow_workspace_free(server->workspace);
    g_free(server);
    return 0;
}

static char *cached_path(const char *name)
{
    g_autoptr(GKeyFile) catalogue = ow_catalogue_read(NULL, NULL);
    g_autoptr(OwCatalogueEntry) entry = ow_catalogue_entry(catalogue, name, NULL);
    assert_non_null(entry);
    return g_strdup(entry->paths[0]);
}

#ifndef HAVE_LIBCURL
static void a_build_without_libcurl_says_what_to_download(void **state)
{
    Server *server = *state;
    assert_refused(server->workspace, "fetch net", "built without libcurl; download http://127.0.0.1");
}
#else
/* NULL for no file at all. */
static void assert_cached(const char *name, const char *expected)
{
    g_autofree char *path = cached_path(name);
    g_autofree char *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    assert_string_equal(text ? text : "(none)", expected ? expected : "(none)");
}

static void a_source_is_downloaded_once_and_loaded(void **state)
{
    Server *server = *state;
    g_autoptr(OwTable) layers = run_commands(server->workspace, "fetch net; fetch NET; layers");
    assert_contains(last_notes(), "Terms: CC0");
    assert_near(cell_of(layers, "net", "edges"), 3, 0);
    assert_int_equal(server->requests, 1);
    server->changed = true;
    g_autoptr(OwTable) newer =
        run_commands(server->workspace, "fetch net refresh=yes; fetch moved load=no; layers");
    assert_int_equal(ow_table_rows(newer), 1);
    assert_near(cell_of(newer, "net", "edges"), 4, 0);
    assert_cached("moved", NEWER);
}

static void a_broken_download_is_resumed_and_never_whole(void **state)
{
    Server *server = *state;
    server->most_bytes = 4;
    assert_refused(server->workspace, "fetch net", "kept for the next try");
    assert_cached("net", NULL);
    server->most_bytes = 0;
    assert_null(run_commands(server->workspace, "fetch net"));
    assert_contains(last_notes(), "resuming after 12");
    assert_int_equal(server->ranges, 3);
    assert_cached("net", NETWORK);
}

static void a_file_that_changed_starts_over(void **state)
{
    Server *server = *state;
    server->most_bytes = 5;
    assert_refused(server->workspace, "fetch net", "net.tsv");
    server->most_bytes = 0;
    server->changed = true;
    assert_null(run_commands(server->workspace, "fetch net"));
    assert_cached("net", NEWER);
}

static void a_server_without_ranges_starts_over(void **state)
{
    Server *server = *state;
    server->ignores_ranges = true;
    server->most_bytes = 5;
    assert_refused(server->workspace, "fetch net", "net.tsv");
    server->most_bytes = 0;
    assert_null(run_commands(server->workspace, "fetch net"));
    assert_cached("net", NETWORK);
}

static void only_a_checksum_vouches_for_a_file_of_unknown_length(void **state)
{
    Server *server = *state;
    server->hides_length = true;
    server->most_bytes = 16;
    assert_refused(server->workspace, "fetch net", "where the file ends");
    assert_refused(server->workspace, "fetch summed", "checksum");
    assert_cached("summed", NULL);
    server->most_bytes = 0;
    assert_null(run_commands(server->workspace, "fetch summed"));
    assert_cached("summed", NETWORK);
}

static void a_bundle_survives_only_optional_failures(void **state)
{
    Server *server = *state;
    assert_refused(server->workspace, "fetch net strater", "did you mean starter");
    assert_refused(server->workspace, "fetch portal:a/b", "after the colon");
    assert_int_equal(server->requests, 0);
    assert_refused(server->workspace, "fetch broken", "404");
    g_autoptr(OwTable) layers = run_commands(server->workspace, "fetch starter; layers");
    assert_contains(last_notes(), "going on without gone");
    assert_near(cell_of(layers, "net", "edges"), 3, 0);
    assert_near(cell_of(layers, "tumors", "edges"), 1, 0);
    assert_cached("gone", NULL);
}

static void a_web_page_is_not_kept_as_the_data(void **state)
{
    Server *server = *state;
    assert_refused(server->workspace, "fetch portal:page load=no", "web page");
    assert_cached("portal:page", NULL);
}

static void a_busy_server_is_asked_again(void **state)
{
    Server *server = *state;
    server->busy_answers = 3;
    assert_refused(server->workspace, "fetch net", "503");
    assert_cached("net", NULL);
    server->busy_answers = 2;
    assert_null(run_commands(server->workspace, "fetch net"));
    assert_cached("net", NETWORK);
}
#endif

static void a_study_shows_its_own_terms(void **state)
{
    Server *server = *state;
    write_file("study/meta_study.txt", "name: Made up\ndescription: Ten tumors. Shared under the <a "
                                       "href=\"x\">Creative Commons BY-NC-ND 4.0 license</a>.\npmid: 1\n");
    g_autofree char *path = cached_path("portal:study");
    write_file(path, "");
    const char *const tar[] = {"tar", "czf", path, "study", NULL};
    assert_true(
        g_spawn_sync(NULL, (char **)tar, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
    assert_null(run_commands(server->workspace, "fetch portal:study load=no"));
    assert_contains(last_notes(),
                    "meta_study.txt: Shared under the Creative Commons BY-NC-ND 4.0 license.\n");

    g_autofree char *clause = g_strnfill(600, 'x');
    g_autofree char *notice = g_strdup_printf("You may share %s, as long as you attribute it.\n", clause);
    write_file("study/LICENSE", notice);
    assert_true(
        g_spawn_sync(NULL, (char **)tar, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
    assert_null(run_commands(server->workspace, "fetch portal:study load=no"));
    assert_contains(last_notes(), "as long as you attribute it.");
}

/* Reads the catalogue, and downloads nothing. */
static void the_shipped_catalogue_is_complete(G_GNUC_UNUSED void **state)
{
    g_autoptr(GKeyFile) catalogue = ow_catalogue_read("", NULL);
    g_autoptr(OwCatalogueEntry) starter = ow_catalogue_entry(catalogue, "starter", NULL);
    assert_non_null(starter);
    GStrv lists[] = {starter->needs, starter->optional};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        assert_non_null(lists[i][0]);
        for (char **name = lists[i]; *name; name++) {
            g_autoptr(OwCatalogueEntry) entry = ow_catalogue_entry(catalogue, *name, NULL);
            assert_true(entry && entry->terms && entry->about && entry->urls[0]);
        }
    }
}

#define WITH_SERVER(test) cmocka_unit_test_setup_teardown(test, start_server, stop_server)

int main(void)
{
    g_setenv("ONCOWALK_CATALOGUE", "catalogue.ini", true);
    g_setenv("no_proxy", "127.0.0.1", true);
    const struct CMUnitTest tests[] = {
#ifndef HAVE_LIBCURL
        WITH_SERVER(a_build_without_libcurl_says_what_to_download),
#else
        WITH_SERVER(a_source_is_downloaded_once_and_loaded),
        WITH_SERVER(a_broken_download_is_resumed_and_never_whole),
        WITH_SERVER(a_file_that_changed_starts_over),
        WITH_SERVER(a_server_without_ranges_starts_over),
        WITH_SERVER(only_a_checksum_vouches_for_a_file_of_unknown_length),
        WITH_SERVER(a_bundle_survives_only_optional_failures),
        WITH_SERVER(a_web_page_is_not_kept_as_the_data),
        WITH_SERVER(a_busy_server_is_asked_again),
#endif
        WITH_SERVER(a_study_shows_its_own_terms),
        cmocka_unit_test(the_shipped_catalogue_is_complete),
    };
    return RUN_TESTS(tests);
}
