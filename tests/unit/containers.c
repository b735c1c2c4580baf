/* Packed files, whole and damaged. */
#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/random.h"
#include "tests/support/reading.h"

#define TEXT "gene1\tgene2\nA\tB\n"

enum { MOST_BYTES = 1 << 21 };

/* `members` alternates names and texts. */
static GBytes *pack(int format, int filter, const char *const *members)
{
    char *bytes = g_malloc(MOST_BYTES);
    size_t size = 0;
    struct archive *archive = archive_write_new();
    archive_write_set_format(archive, format);
    archive_write_add_filter(archive, filter);
    archive_write_set_bytes_in_last_block(archive, 1);
    assert_int_equal(archive_write_open_memory(archive, bytes, MOST_BYTES, &size), ARCHIVE_OK);
    for (; *members; members += 2) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, members[0]);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)strlen(members[1]));
        archive_write_header(archive, entry);
        archive_write_data(archive, members[1], strlen(members[1]));
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    return g_bytes_new_take(bytes, size);
}

static void check_bytes(const void *bytes, size_t size, const char *option, const char *expected)
{
    unlink("n");
    assert_true(g_file_set_contents_full("n", bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    check_read("n", option, expected);
}

static const int kinds[][2] = {
    {ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP},       {ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_BZIP2},
    {ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_XZ},         {ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_ZSTD},
    {ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE},       {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_NONE},
    {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_GZIP}, {ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_XZ},
};

/* Long enough to pass through every buffer several times. */
static char *long_text(void)
{
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, 0);
    GString *text = g_string_new("gene1\tgene2\n");
    for (unsigned i = 0; i < 20000; i++)
        g_string_append_printf(text, "A%u\tB%u\n", ow_random_below(&random, 1U << 30),
                               ow_random_below(&random, 999));
    return g_string_free(text, false);
}

static void each_container_gives_the_text_or_a_refusal(void **state G_GNUC_UNUSED)
{
    g_autofree char *text = long_text();
    write_file("n", text);
    g_autofree char *expected = read_as("n", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        size_t size = 0;
        g_autofree char *bytes = g_bytes_unref_to_data(
            pack(kinds[i][0], kinds[i][1], (const char *[]){"dir/n.tsv", text, NULL}), &size);
        bool has_checksum =
            kinds[i][1] != ARCHIVE_FILTER_ZSTD && (kinds[i][1] || kinds[i][0] == ARCHIVE_FORMAT_ZIP);
        for (unsigned threads = 1; threads <= 2; threads++) {
            ow_set_threads(threads);
            check_bytes(bytes, size, NULL, expected);
            check_bytes(bytes, size / 2, NULL, "refused: n");
        }
        bytes[size / 2] ^= 4;
        if (has_checksum)
            check_bytes(bytes, size, NULL, "refused: n");
    }
}

static void gzip_is_checked_to_its_last_byte(void **state G_GNUC_UNUSED)
{
    g_autoptr(GByteArray) both = g_bytes_unref_to_array(
        pack(ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP, (const char *[]){"n", TEXT, NULL}));
    for (unsigned size = 2; size < both->len; size++)
        check_bytes(both->data, size, NULL, "refused: n: the gzip data is truncated");

    g_autoptr(GBytes) more =
        pack(ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP, (const char *[]){"n", "C\tD\n", NULL});
    g_byte_array_append(both, g_bytes_get_data(more, NULL), (unsigned)g_bytes_get_size(more));
    check_bytes(both->data, both->len, NULL, "n gene-gene: A>B C>D");
    both->data[both->len - 6] ^= 1;
    check_bytes(both->data, both->len, NULL, "refused: n: the gzip data is corrupt");
}

/* Some of so many headers span two reads. */
static void gzip_members_may_have_header_checksums(void **state G_GNUC_UNUSED)
{
    static const uint8_t empty_member[] = {0x1f, 0x8b, 8, 0xa, 0, 0, 0, 0, 0, 0, 0x61, 0x62, 0,
                                           0x3d, 0x27, 3, 0,   0, 0, 0, 0, 0, 0, 0,    0};
    g_autoptr(GByteArray) all = g_bytes_unref_to_array(
        pack(ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_GZIP, (const char *[]){"n", TEXT, NULL}));
    for (unsigned i = 0; i < 50000; i++)
        g_byte_array_append(all, empty_member, sizeof empty_member);
    check_bytes(all->data, all->len, NULL, "n gene-gene: A>B");
}

static void a_tar_that_ends_between_members_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) tar =
        pack(ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_NONE, (const char *[]){"a", TEXT, "b", TEXT, NULL});
    check_bytes(g_bytes_get_data(tar, NULL), 1024, NULL, "refused: n: the archive is truncated");
}

static void check_zip(const char *const *members, const char *option, const char *expected)
{
    g_autoptr(GBytes) zip = pack(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, members);
    check_bytes(g_bytes_get_data(zip, NULL), g_bytes_get_size(zip), option, expected);
}

static void members_are_read_like_the_files_of_a_folder(void **state G_GNUC_UNUSED)
{
    const char *members[] = {"a.tsv",   TEXT, "run.ow", "quit\n", "notes", "x y\n",
                             "._a.tsv", TEXT, "b.tsv",  TEXT,     NULL};
    check_zip(members, NULL, "a gene-gene: A>B; b gene-gene: A>B");
    check_zip(members, "member=b*", "b gene-gene: A>B");
    check_zip((const char *[]){"a.tsv", TEXT, "b.tsv", (TEXT "C\n"), NULL}, NULL,
              "refused: n/b.tsv:3: 1 cell");
    check_zip((const char *[]){"[Content_Types].xml", "<Types/>", NULL}, NULL, "refused: n: a workbook");
}

static void a_damaged_member_is_not_skipped_as_unknown(void **state G_GNUC_UNUSED)
{
    g_autofree char *text = g_strnfill(300000, 'x'); /* more than libarchive inflates at once */
    size_t size = 0;
    g_autofree char *bytes = g_bytes_unref_to_data(
        pack(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, (const char *[]){"README", text, "a", TEXT, NULL}),
        &size);
    ((char *)memmem(bytes, size, "PK\7\10", 4))[4] ^= 1; /* the first member's checksum */
    ow_set_threads(2);
    for (unsigned race = 0; race < 50; race++)
        check_bytes(bytes, size, NULL, "refused: n/README: the archive is truncated or corrupt");
}

/* The first half of a zip is a sound stream of members, but not the whole archive. */
static void a_zip_that_ends_between_members_is_refused(void **state G_GNUC_UNUSED)
{
    g_autoptr(GBytes) zip =
        pack(ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE, (const char *[]){"a", TEXT, "b", TEXT, NULL});
    const char *bytes = g_bytes_get_data(zip, NULL);
    const char *second = memmem(bytes + 1, g_bytes_get_size(zip) - 1, "PK\3\4", 4);
    check_bytes(bytes, (size_t)(second - bytes), NULL, "refused: n");
}

static void utf16_is_text_and_other_bytes_are_not(void **state G_GNUC_UNUSED)
{
    size_t size = 0;
    g_autofree char *wide = g_convert(TEXT, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    check_bytes(wide, size, NULL, "n gene-gene: A>B");
    check_bytes("\x89PNG\0\0\0", 7, NULL, "refused: n: not text");
}

static void a_dash_is_standard_input(void **state G_GNUC_UNUSED)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], TEXT, strlen(TEXT)), strlen(TEXT));
    close(ends[1]);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    check_read("-", NULL, "stdin gene-gene: A>B");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_container_gives_the_text_or_a_refusal),
        cmocka_unit_test(gzip_is_checked_to_its_last_byte),
        cmocka_unit_test(gzip_members_may_have_header_checksums),
        cmocka_unit_test(a_tar_that_ends_between_members_is_refused),
        cmocka_unit_test(members_are_read_like_the_files_of_a_folder),
        cmocka_unit_test(a_damaged_member_is_not_skipped_as_unknown),
        cmocka_unit_test(a_zip_that_ends_between_members_is_refused),
        cmocka_unit_test(utf16_is_text_and_other_bytes_are_not),
        cmocka_unit_test(a_dash_is_standard_input),
    };
    return RUN_TESTS(tests);
}
