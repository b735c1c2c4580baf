/* drivers and pathways, on simulated bare pairs with planted drivers. */
#include "base/random.h"
#include "tests/support/support.h"

enum { GENES = 400, SET_SIZE = 10, PER_SITE = 100, LONGEST = 20000 };

static unsigned length_of(unsigned gene)
{
    return gene == 0 ? LONGEST : 200 + 100 * (gene % 7);
}

static void add_tumor(GString *rows, OwRandom *random, unsigned tumor, bool planted)
{
    const char *site = tumor < PER_SITE ? "A" : (tumor < 2 * PER_SITE ? "B" : "TINY");
    double rate = tumor % 25 == 0 ? 1e-3 : (*site == 'A' ? 4e-5 : 1e-4);
    for (unsigned gene = 0; gene < GENES; gene++) {
        double driven = 0;
        if (gene == 1 || gene == 2)
            driven = *site == "AB"[gene - 1] ? 0.4 : 0;
        else if (gene / SET_SIZE == 5 && *site == 'A')
            driven = 0.06;
        if (ow_random_real(random) >= exp(-rate * length_of(gene)) * (1 - planted * driven))
            g_string_append_printf(rows, "T%u\tG%u\t%s\n", tumor, gene, site);
    }
}

/* G0 is long, G1 drives A, G2 drives B, and each gene of set 5 drives a few tumors of A. */
static OwWorkspace *with_cohort(const char *file, uint64_t seed, bool planted)
{
    OwRandom random = ow_random_stream(seed, 0);
    g_autoptr(GString) rows = g_string_new("sample\tgene\tsite\n");
    g_autoptr(GString) clinical = g_string_new("sample\tarm\n");
    for (unsigned tumor = 0; tumor < 2 * PER_SITE + 3; tumor++) {
        add_tumor(rows, &random, tumor, planted);
        bool mostly_left = (tumor < PER_SITE) == (ow_random_real(&random) < 0.85);
        g_string_append_printf(clinical, "T%u\t%s\n", tumor, mostly_left ? "left" : "right");
    }
    g_autoptr(GString) lengths = g_string_new("gene\tlength\n");
    g_autoptr(GString) edges = g_string_new("gene1\tgene2\nG1\tG50\n");
    g_autoptr(GString) sets = g_string_new("copy of 5\t-\tG50\tG51\tG52\tG53");
    for (unsigned gene = 0; gene < GENES; gene++) {
        g_string_append_printf(lengths, "G%u\t%u\n", gene, length_of(gene));
        g_string_append_printf(edges, "G%u\tG%u\n", gene, (gene + 37) % GENES);
        if (gene % SET_SIZE == 0)
            g_string_append_printf(sets, "\nset %u\t-", gene / SET_SIZE);
        g_string_append_printf(sets, "\tG%u", gene);
    }
    write_file(file, rows->str);
    write_file("clinical.tsv", clinical->str);
    write_file("lengths.tsv", lengths->str);
    write_file("net.tsv", edges->str);
    write_file("sets.gmt", sets->str);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load %s clinical.tsv lengths.tsv net.tsv sets.gmt", file));
    return workspace;
}

static void assert_same(OwWorkspace *workspace, const char *first, const char *second)
{
    g_autoptr(OwTable) a = run_commands(workspace, "%s", first);
    g_autoptr(OwTable) b = run_commands(workspace, "%s", second);
    g_autofree char *a_text = table_text(a);
    g_autofree char *b_text = table_text(b);
    assert_string_equal(a_text, b_text);
}

static bool finds_any(OwWorkspace *workspace, const char *command)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s", command);
    return ow_table_rows(table) > 0 &&
           ow_table_number(table, 0, (size_t)ow_table_find_column(table, "q")) < 0.05;
}

static void drivers_beat_long_genes(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort("cohort.tsv", 1, true);
    g_autoptr(OwTable) table = run_commands(workspace, "drivers site=A top=all");
    assert_near(cell_of(table, "G1", "rank"), 1, 0);
    assert_true(cell_of(table, "G0", "tumors") > cell_of(table, "G1", "tumors"));
    assert_true(cell_of(table, "G0", "rank") > cell_of(table, "G50", "rank"));
    assert_near(cell_of(table, "G0", "expected") / cell_of(table, "G0", "tumors"), 1, 0.25);
    assert_true(isnan(cell_of(table, "G1", "p")) && isnan(cell_of(table, "G1", "q")));
    assert_contains(last_notes(), "p and q are empty: without the classes");
    g_autoptr(OwTable) why = run_commands(workspace, "drivers site=A why=G1");
    g_autofree char *words = table_text(why);
    assert_contains(words, "among them G50");
    g_autoptr(OwTable) blind = run_commands(workspace, "unload lengths; drivers site=A");
    assert_contains(last_notes(), "have no protein length");
    assert_true(cell_of(blind, "G1", "rank") <= 2);
}

static void length_applies_to_mutations_only(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort("methylation.tsv", 1, true);
    assert_null(run_commands(workspace, "unload methylation; load methylation.tsv kind=methylation"));
    assert_same(workspace, "drivers", "unload lengths; drivers");
    assert_null(strstr(last_notes(), "protein length"));
}

static void known_lists_change_no_score(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort("cohort.tsv", 1, true);
    write_file("census.tsv", "Gene Symbol\tTier\nG1\t1\nG50\t1\n");
    g_autoptr(OwTable) before = run_commands(workspace, "drivers site=A");
    assert_same(workspace, "pathways site=A", "load census.tsv; pathways site=A");
    g_autoptr(OwTable) after = run_commands(workspace, "drivers site=A");
    assert_near(cell_of(before, "G1", "score"), cell_of(after, "G1", "score"), 0);
    assert_string_equal(ow_table_text(after, 0, (size_t)ow_table_find_column(after, "cancer_gene"), NULL),
                        "tier 1");
}

static void drivers_follow_the_pick(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort("cohort.tsv", 1, true);
    assert_same(workspace, "drivers", "site A; drivers site=all");
    assert_same(workspace, "drivers", "drivers site=a");
    assert_same(workspace, "drivers sample=T7", "sample T7; drivers");
    g_autoptr(OwTable) table = run_commands(workspace, "seeds G0 G1 G2; drivers like=B");
    assert_int_equal(ow_table_rows(table), 3);
    assert_near(cell_of(table, "G2", "rank"), 1, 0);
}

static void a_tumor_is_left_out_of_its_counts(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort("cohort.tsv", 1, true);
    g_autoptr(OwTable) site = run_commands(workspace, "drivers site=A top=all");
    g_autoptr(OwTable) tumor = run_commands(workspace, "drivers sample=T25");
    assert_contains(last_notes(), "99 other tumors of A");
    assert_int_equal(ow_table_rows(tumor), 20);
    for (size_t row = 0; row < ow_table_rows(tumor); row++) {
        const char *gene = ow_table_text(tumor, row, 1, NULL);
        assert_near(cell_of(tumor, gene, "tumors"), cell_of(site, gene, "tumors") - 1, 0);
    }
}

static void rare_genes_are_rare(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort("cohort.tsv", 1, true);
    g_autoptr(OwTable) table = run_commands(workspace, "drivers site=A rare=yes top=all");
    assert_true(ow_table_rows(table) > 0);
    for (size_t row = 0; row < ow_table_rows(table); row++)
        assert_in_range(ow_table_number(table, row, 3), 1, 2);

    assert_refused(workspace, "drivers site=A rare=yes why=G1", "not among the rarely altered");
}

static void a_planted_pathway_is_found_and_its_copy_folded(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort("cohort.tsv", 1, true);
    g_autoptr(OwTable) table = run_commands(workspace, "pathways site=A");
    assert_true(cell_of(table, "set 5", "q") < 1e-4);
    assert_true(cell_of(table, "set 5", "p_rest") < 1e-3);
    assert_near(cell_of(table, "set 5", "folded"), 1, 0);
    assert_true(cell_of(table, "G1", "q") < 1e-4);
    g_autofree char *text = table_text(table);
    assert_null(strstr(text, "set 0"));
    write_file("single.gmt", "one driver\t-\tG1\tUNALTERED\n");
    g_autoptr(OwTable) all = run_commands(workspace, "load single.gmt; pathways site=A fold=no");
    assert_near(cell_of(all, "one driver", "p_rest"), 1, 0);
}

/* The sites differ in burden, and the arms go with the sites. */
static void chance_and_confounding_find_next_to_nothing(G_GNUC_UNUSED void **state)
{
    unsigned found[2] = {0};
    for (uint64_t seed = 1; seed <= 10; seed++) {
        g_autoptr(OwWorkspace) passengers = with_cohort("cohort.tsv", seed, false);
        found[0] += finds_any(passengers, "pathways");
        found[1] += finds_any(passengers, "site B; enrich n=100");
    }
    assert_in_range(found[0], 0, 2);
    assert_in_range(found[1], 0, 2);
}

static void pathways_count_only_what_passengers_are_expected_for(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) maf = g_string_new("Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\n");
    for (unsigned tumor = 0; tumor < 100; tumor++)
        g_string_append_printf(maf, "G%u\tT%u\tMissense_Mutation\nG%u\tT%u\tIntron\n", tumor % 50, tumor,
                               tumor % 2, tumor);
    write_file("introns.maf", maf->str);
    write_file("long.gmt", "long genes\t-\tG0\tG1\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table =
        run_commands(workspace, "load introns.maf variants=all; load long.gmt; pathways fold=no");
    assert_true(ow_table_rows(table) == 0 || cell_of(table, "long genes", "tumors") == 4);
}

static void bad_groups_are_refused(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort("cohort.tsv", 1, true);
    assert_refused(workspace, "drivers site=C", "A, B");

    assert_refused(workspace, "pathways site=TINY", "TINY has 3 tumors, too few");
    assert_refused(workspace, "drivers site=A sample=T1", "not both");
    assert_null(run_commands(workspace, "unload cohort"));
    assert_refused(workspace, "drivers", "no cohort is loaded");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drivers_beat_long_genes),
        cmocka_unit_test(length_applies_to_mutations_only),
        cmocka_unit_test(known_lists_change_no_score),
        cmocka_unit_test(drivers_follow_the_pick),
        cmocka_unit_test(a_tumor_is_left_out_of_its_counts),
        cmocka_unit_test(rare_genes_are_rare),
        cmocka_unit_test(a_planted_pathway_is_found_and_its_copy_folded),
        cmocka_unit_test(chance_and_confounding_find_next_to_nothing),
        cmocka_unit_test(pathways_count_only_what_passengers_are_expected_for),
        cmocka_unit_test(bad_groups_are_refused),
    };
    return RUN_TESTS(tests);
}
