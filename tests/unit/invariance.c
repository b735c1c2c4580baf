/* Neither the order of a file's rows nor the names of its genes change a result. */
#include "base/order.h"
#include "tests/support/maths.h"

enum { GENES = 80, SUBJECTS = 8, TRIALS = 5 };

/* The same rows for the same trial, in the order that `shuffle` draws, with gene g called names[g]. */
static void write_pairs(const char *path, const char *header, char prefix, unsigned rows, uint64_t trial,
                        OwRandom *shuffle, const uint32_t *names)
{
    g_autofree uint32_t *order = ow_sequence(rows);
    ow_random_shuffle(shuffle, order, rows);
    g_autoptr(GString) text = g_string_new(header);
    for (unsigned i = 0; i < rows; i++) {
        OwRandom row = ow_random_stream(trial * 256 + (uint64_t)prefix, order[i]);
        uint32_t first = prefix == 'G' ? names[ow_random_below(&row, GENES)] : order[i] % SUBJECTS;
        const char *ends[] = {name_of(prefix, first), name_of('G', names[ow_random_below(&row, GENES)])};
        bool swapped = prefix == 'G' && ow_random_below(shuffle, 2);
        g_string_append_printf(text, "\n%s\t%s", ends[swapped], ends[!swapped]);
        if (prefix == 'G')
            g_string_append_printf(text, "\t%u", 1 + ow_random_below(&row, 50));
    }
    write_file(path, text->str);
}

static OwTable *result_of(const char *commands, uint64_t trial, uint64_t order, const uint32_t *names)
{
    OwRandom shuffle = ow_random_stream(trial, order);
    write_pairs("data/net.tsv", "gene1\tgene2\tweight", 'G', 400, trial, &shuffle, names);
    write_pairs("data/cohort.tsv", "sample\tgene", 'S', 90, trial, &shuffle, names);
    write_pairs("data/known.tsv", "cancer\tgene", 'C', 24, trial, &shuffle, names);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    return run_commands(workspace, "load data; %s", commands);
}

static const char *const commands[] = {"sample S001; rank top=all known=yes",
                                       "cancer C001; rank top=all known=yes", "eval task=tumors",
                                       "eval task=cancers"};

static void test_row_order_changes_no_byte(G_GNUC_UNUSED void **state)
{
    g_autofree uint32_t *names = ow_sequence(GENES);
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
            g_autoptr(OwTable) first = result_of(commands[i], trial, 0, names);
            g_autoptr(OwTable) second = result_of(commands[i], trial, 1, names);
            g_autofree char *first_text = table_text(first);
            g_autofree char *second_text = table_text(second);
            assert_string_equal(first_text, second_text);
        }
    }
}

/* Names set the order of additions, so scores agree to rounding. */
static void test_renaming_moves_the_scores_with_the_genes(G_GNUC_UNUSED void **state)
{
    g_autofree uint32_t *names = ow_sequence(GENES);
    g_autofree uint32_t *renamed = ow_sequence(GENES);
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        OwRandom random = ow_random_stream(trial, 2);
        ow_random_shuffle(&random, renamed, GENES);
        for (size_t i = 0; i < 2; i++) {
            g_autoptr(OwTable) before = result_of(commands[i], trial, 0, names);
            g_autoptr(OwTable) after = result_of(commands[i], trial, 0, renamed);
            double expected[GENES];
            for (unsigned gene = 0; gene < GENES; gene++)
                expected[renamed[gene]] = cell_of(before, name_of('G', gene), "score");
            assert_near(distance_from(after, 'G', expected, GENES), 0, 1e-6);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_row_order_changes_no_byte),
        cmocka_unit_test(test_renaming_moves_the_scores_with_the_genes),
    };
    return RUN_TESTS(tests);
}
