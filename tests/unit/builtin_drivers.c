/* What drivers and pathways find in the built-in cohorts, so that it cannot get worse unseen. */
#include "analysis/drivers/drivers.h"
#include "tests/support/support.h"

static OwWorkspace *with_tcga(void)
{
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load builtin:tcga"));
    return workspace;
}

static const char *text_of(const OwTable *table, size_t row, const char *column)
{
    return ow_table_text(table, row, (size_t)ow_table_find_column(table, column), NULL);
}

static double number_of(const OwTable *table, size_t row, const char *column)
{
    return ow_table_number(table, row, (size_t)ow_table_find_column(table, column));
}

/* The genes are called, and at most so many others. */
static void assert_calls(OwWorkspace *workspace, const char *options, const char *genes, size_t most_others)
{
    g_autoptr(OwTable) table = run_commands(workspace, "drivers %s top=100", options);
    g_auto(GStrv) names = g_strsplit(genes, " ", 0);
    for (char **name = names; *name; name++)
        if (!(cell_of(table, *name, "q") < OW_DRIVER_Q))
            fail_msg("%s is not called with %s", *name, options);
    assert_true(number_of(table, g_strv_length(names) + most_others, "q") >= OW_DRIVER_Q);
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        assert_true(number_of(table, row, "p") > 0);
        assert_true(number_of(table, row, "q") >= (row > 0 ? number_of(table, row - 1, "q") : 1e-300));
    }
}

static void the_known_drivers_are_called(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_tcga();
    assert_calls(workspace, "site=LAML",
                 "FLT3 DNMT3A NPM1 TET2 IDH1 IDH2 NRAS TP53 RUNX1 CEBPA WT1 STAG2 U2AF1 ASXL1 KIT KRAS RAD21 "
                 "PTPN11 PHF6 EZH2",
                 8);
    assert_calls(
        workspace, "site=LGG",
        "IDH1 ATRX TP53 CIC FUBP1 NF1 IDH2 PIK3CA NOTCH1 NIPBL TCF12 ARID1A PTEN EGFR SMARCA4 PIK3R1 "
        "ARID2 RB1 NRAS MAX PTPN11 ZBTB20",
        12);
    assert_calls(workspace, "site=LAML prior=none",
                 "FLT3 DNMT3A NPM1 TET2 IDH1 IDH2 NRAS TP53 RUNX1 CEBPA WT1", 10);
    assert_calls(workspace, "site=LGG prior=none",
                 "IDH1 ATRX TP53 CIC FUBP1 NF1 IDH2 PIK3CA NOTCH1 PTEN EGFR", 14);
    assert_null(run_commands(workspace, "site LGG"));
    ow_unref(run_commands(workspace, "drivers"));
    assert_contains(last_notes(), "called only with the prior");
}

static void roles_follow_the_mutations(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *site, *gene, *role;
    } CASES[] = {{"LGG", "TP53", "tumor suppressor"},
                 {"LAML", "TP53", "tumor suppressor"},
                 {"LAML", "ETV6", "tumor suppressor"}, /* IntOGen has it as an oncogene */
                 {"LGG", "IDH1", "oncogene"},
                 {"LAML", "FLT3", "oncogene"}};
    g_autoptr(OwWorkspace) workspace = with_tcga();
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(OwTable) table = run_commands(workspace, "drivers site=%s top=50", CASES[i].site);
        assert_string_equal(text_of(table, (size_t)cell_of(table, CASES[i].gene, "rank") - 1, "role"),
                            CASES[i].role);
    }
}

/* As in MSK-IMPACT's lung tumors: MET loses its exon 14, and CDKN2A's variants stand under three names. */
static void a_skipped_exon_and_isoform_names_read_as_meant(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) maf = g_string_new("Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\n");
    static const char *const NAMES[] = {"CDKN2A", "CDKN2Ap16INK4A", "CDKN2Ap14ARF"};
    for (unsigned tumor = 0; tumor < 30; tumor++)
        g_string_append_printf(maf, "MET\tN%u\tSplice_Site\n%s\tN%u\tNonsense_Mutation\n", tumor,
                               NAMES[tumor % G_N_ELEMENTS(NAMES)], tumor);
    for (unsigned passenger = 0; passenger < 300; passenger++)
        g_string_append_printf(maf, "ZNF%u\tN%u\tMissense_Mutation\n", 400 + passenger, passenger % 30);
    write_file("lung.maf", maf->str);
    g_autoptr(OwWorkspace) workspace = with_tcga();
    g_autoptr(OwTable) table = run_commands(workspace, "load lung.maf; drivers site=all top=50");
    assert_string_equal(text_of(table, (size_t)cell_of(table, "MET", "rank") - 1, "role"), "oncogene");
    assert_true(cell_of(table, "CDKN2A", "truncating") >= 30);
}

/* No other tumor of the cohort has BRAF V600E, or VHL truncated. */
static void a_known_hotspot_or_lost_suppressor_leads_a_tumor(G_GNUC_UNUSED void **state)
{
    write_file("new.maf", "Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\tHGVSp_Short\n"
                          "FGF3\tNEW\tMissense_Mutation\tp.T136M\nTTN\tNEW\tNonsense_Mutation\tp.R100*\n"
                          "UBC\tNEW\tMissense_Mutation\tp.A46V\nBRAF\tNEW\tMissense_Mutation\tp.V600E\n"
                          "VHL\tNEW\tNonsense_Mutation\tp.R113*\nEP300\tNEW\tMissense_Mutation\tp.A2000V\n");
    g_autoptr(OwWorkspace) workspace = with_tcga();
    g_autoptr(OwTable) table = run_commands(workspace, "load new.maf; drivers sample=NEW like=LAML");
    assert_true(cell_of(table, "BRAF", "chance") > 0.9 && cell_of(table, "VHL", "chance") > 0.5);
    assert_true(number_of(table, 2, "chance") < 0.2);
}

static void pathways_fit_their_drivers(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_tcga();
    g_autoptr(OwTable) drivers = run_commands(workspace, "drivers site=LAML");
    g_autoptr(OwTable) table = run_commands(workspace, "pathways site=LAML top=30");
    assert_near(cell_of(table, "NPM1", "q") / cell_of(drivers, "NPM1", "q"), 1, 1e-9);
    assert_true(cell_of(table, "Cohesin Loading onto Chromatin", "q") < 1e-6);
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        assert_string_not_equal(text_of(table, row, "set"), "Disease");
        assert_null(strstr(text_of(table, row, "set"), "Antiviral")); /* it holds NPM1 and TP53 */
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_known_drivers_are_called),
        cmocka_unit_test(roles_follow_the_mutations),
        cmocka_unit_test(a_skipped_exon_and_isoform_names_read_as_meant),
        cmocka_unit_test(a_known_hotspot_or_lost_suppressor_leads_a_tumor),
        cmocka_unit_test(pathways_fit_their_drivers),
    };
    return RUN_TESTS(tests);
}
