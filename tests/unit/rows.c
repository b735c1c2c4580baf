/* Tables as people save them. */
#include "io/text/rows.h"
#include "base/random.h"
#include "io/text/lines.h"
#include "tests/support/reading.h"

#define CLEAN "n gene-gene: TP53>MDM2*0.5 KRAS>RAF1*0.25"

static void every_dialect_reads_as_the_clean_file(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {
        "gene1\tgene2\tweight\nTP53\tMDM2\t0.5\nKRAS\tRAF1\t0.25\n",
        "\xef\xbb\xbfgene1\tgene2\tweight\r\nTP53\tMDM2\t0.5\r\nKRAS\tRAF1\t0.25",
        "gene1\tgene2\tweight\rTP53\tMDM2\t0.5\rKRAS\tRAF1\t0.25\r",
        "gene1,gene2,weight\nTP53,MDM2,.5\nKRAS,RAF1,2.5E-1\n",
        "gene1;gene2;weight\nTP53;MDM2;0,5\nKRAS;RAF1;0,25\n",
        "gene1|gene2|weight\nTP53|MDM2|0.5\nKRAS|RAF1|0.25\n",
        "gene1  gene2 weight\n TP53   MDM2 0.5 \nKRAS RAF1 0.25\n",
        "\"gene1\",\"gene2\",\"weight\"\n\"TP53\", \"MDM2\" ,\"0,5\"\n\"KRAS\",\"RAF1\",0.25\n",
        "\n# made today\n#gene1\tgene2\tweight\n\t\t\nTP53\tMDM2\t0.5\n\nKRAS\tRAF1\t0.25\n\n",
        "GENE 1\tGene_2\tWEIGHT\n TP53 \tMDM2\xc2\xa0\t 0.5\nKRAS\tRAF1\t0.25\t\t\n",
        "weight\tgene2\tfold\tgene1\n0.5\tMDM2\t1\tTP53\n0.25\tRAF1\t2\tKRAS\n",
        "gene1 gene2 weight\n\"1\" TP53 MDM2 0.5\n\"2\" KRAS RAF1 0.25\n",
        ",gene1,gene2,score\n0,TP53,MDM2,0.5\n1,KRAS,RAF1,0.25\n",
        "source,target,weight,note\nTP53,MDM2,0.5,\"two\nlines, \"\"quoted\"\"\"\nKRAS,RAF1,0.25,\n",
        "gene1\tgene2\tnote\tweight\nTP53\tMDM2\t\"two\nlines\"\t0.5\nKRAS\tRAF1\t\t0.25\n",
        "gene1\tgene2\tweight\tnote\nTP53\tMDM2\t0.5\t\"stray\nKRAS\tRAF1\t0.25\tstray\"\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        CHECK_SAMPLES({"n.txt", NULL, texts[i], CLEAN});
}

static void what_is_passed_over_is_recorded(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"n.csv", NULL, "Table S1, final, 2024\n\ngene1,gene2,weight\nTP53,MDM2,0.5\nKRAS,RAF1,0.25\n",
         CLEAN "; line 1: a title"},
        {"n.tsv", NULL, "gene1\tgene2\nA\tB\ngene1\tgene2\n# note\nA\tA\n-\tB\n#N/A\tB\nC\t\n",
         "n gene-gene: A>B; line 3: the header again; line 4: a comment or total; line 5: self-pair; line 6: "
         "a "
         "missing name; line 7: a missing name; line 8: a missing name"},
        {"n.tsv", NULL, "gene1\tgene2\tweight\nA\tB\t1\nA\tC\t0\nA\tD\tNA\n",
         "n gene-gene: A>B; line 3: a weight that is 0 or missing; line 4: a weight that is 0 or missing"},
        {"n.tsv", NULL, "gene1\tgene2\n'=A\t'B\n", "n gene-gene: =A>'B"});
}

static void bad_rows_are_refused_with_their_place(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"n", NULL, "gene1\tgene2\tweight\nA\tB\t-1\n", "refused: n:2: weight -1 is negative"},
        {"n", NULL, "gene1\tgene2\tweight\nA\tB\tinf\n", "refused: n:2: \"inf\" is not a finite number"},
        {"n", NULL, "gene1\tgene2\tweight\nA\tB\tNaN\n", "refused: n:2: \"NaN\" is not a finite number"},
        {"n", NULL, "gene1\tgene2\tweight\nA\tB\t1e300\n", "refused: n:2: weight 1e+300 is too large"},
        {"n", NULL, "gene1\tgene2\tweight\nA\tB\t1,234\n", "refused: n:2: the comma in 1,234 may mark"},
        {"n", NULL, "gene1\tgene2\nA\tB\nA C\nA\tD\n", "refused: n:3: 1 cell where 2 are needed"},
        {"n", NULL, "gene1\tgene2\tweight\nA\tB\t1\nA\tC\n", "refused: n:3: 2 cells where 3 are needed"},
        {"n", NULL, "gene1,gene2,weight\nA,B,0,5\n", "refused: n:2: 4 cells, but the header has 3"},
        {"n", NULL, "gene1,gene2\nA,\"B\nC,D\n", "refused: n:2: a quote opens here"},
        {"n", NULL, "gene1\tgene2\n", "refused: n: a header, but no rows"},
        {"n", NULL, "", "refused: n: the file has no rows"}, {"n", NULL, "A\tB\n", "refused: n:1: no header"},
        {"n", NULL, "a\tb\tc\td\nw\tx\ty\tz\n", "refused: n:1: unknown layout"},
        {"n", "min=2", "gene1\tgene2\tweight\nA\tB\t1\n", "refused: n: no row reaches min=2"});
    check_read("absent", NULL, "refused: absent: No such file");
}

static void long_lines_are_read_up_to_the_limit(void **state G_GNUC_UNUSED)
{
    g_autofree char *note = g_strnfill(300000, 'x');
    g_autofree char *text = g_strdup_printf("gene1\tgene2\tnote\nA\tB\t%s\nC\tD\t%s\n", note, note);
    g_autofree char *endless = g_strnfill((OW_MAX_LINE_MB << 20) + 1, 'x');
    CHECK_SAMPLES({"n", NULL, text, "n gene-gene: A>B C>D"},
                  {"n", NULL, endless, "refused: n:1: a line of over 16 MB"});
}

static bool compare_number(const OwRow *row, void *count, GError **error)
{
    double number = 0;
    if (!ow_row_number(row, 1, &number, error))
        return false;
    assert_true(number == g_ascii_strtod(ow_row_text(row, 0), NULL));
    ++*(size_t *)count;
    return true;
}

static void numbers_are_exactly_those_of_strtod(void **state G_GNUC_UNUSED)
{
    enum { ROWS = 20000 };
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, 0);
    g_autoptr(GString) text = g_string_new("Number\tother\tText\n");
    for (unsigned i = 0; i < ROWS; i++) {
        int decimals = (int)ow_random_below(&random, 16);
        double number = (ow_random_real(&random) - 0.5) * (1 << ow_random_below(&random, 20));
        g_string_append_printf(text, "%.*f\t\t%.*f\n", decimals, number, decimals, number);
    }
    write_file("numbers.tsv", text->str);
    size_t count = 0;
    assert_true(ow_read_columns("numbers.tsv", (const char *[]){"text", "number", NULL}, compare_number,
                                &count, NULL, NULL));
    assert_int_equal(count, ROWS);

    g_autoptr(GError) error = NULL;
    assert_false(ow_read_columns("numbers.tsv", (const char *[]){"text", "fold", NULL}, compare_number,
                                 &count, NULL, &error));
    assert_string_equal(error->message, "numbers.tsv: no header with the columns text, fold");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_reads_as_the_clean_file),
        cmocka_unit_test(what_is_passed_over_is_recorded),
        cmocka_unit_test(bad_rows_are_refused_with_their_place),
        cmocka_unit_test(long_lines_are_read_up_to_the_limit),
        cmocka_unit_test(numbers_are_exactly_those_of_strtod),
    };
    return RUN_TESTS(tests);
}
