/* The seeds: lists, tables of scores, drivers, and the defaults that go with them. */
#include <string.h>

#include "base/random.h"
#include "tests/support/support.h"

static void assert_seeds(OwWorkspace *workspace, const char *commands, const char *expected)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s; seeds", commands);
    g_autofree char *text = table_text(table);
    assert_string_equal(strchr(text, '\n') + 1, expected);
}

static char *text_of(OwWorkspace *workspace, const char *commands)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s", commands);
    return table_text(table);
}

static void assert_same_table(OwWorkspace *workspace, const char *first, const char *second)
{
    g_autofree char *a = text_of(workspace, first);
    g_autofree char *b = text_of(workspace, second);
    assert_string_equal(a, b);
}

static OwWorkspace *with_demo(void)
{
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load demo"));
    return workspace;
}

static void lists_keep_their_weights_and_signs(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    assert_seeds(workspace, "seeds tp53, ATM=2,KRAS TP53=3", "TP53\t3\nATM\t2\nKRAS\t1\n");
    assert_seeds(workspace, "seeds drop=kras add=MYC", "TP53\t3\nATM\t2\nMYC\t1\n");
    write_file("changes.csv", "gene,log2FoldChange\nTP53,-2\nNOBODY,1\nMYC,0.5\n");
    assert_seeds(workspace, "seeds file=changes.csv", "TP53\t2\tdown\nMYC\t0.5\tup\n");
    assert_contains(last_notes(), "NOBODY");
    assert_seeds(workspace, "seeds > signed.tsv; seeds KRAS; seeds file=signed.tsv",
                 "TP53\t2\tdown\nMYC\t0.5\tup\n");
    assert_seeds(workspace, "seeds add=ATM; save signed.ow; seeds KRAS; source signed.ow",
                 "TP53\t2\tdown\nATM\t1\tup\nMYC\t0.5\tup\n");
    g_autofree char *ranking = text_of(workspace, "rank known=yes top=1");
    assert_contains(ranking, "\tyes\tdown");
    assert_seeds(workspace, "seeds file=changes.csv sign=down", "TP53\t2\tdown\n");
    assert_refused(workspace, "seeds drop=TP53", "no seed would be left");
}

static void check_file(OwWorkspace *workspace, const char *text, const char *options, const char *expected)
{
    write_file("list", text);
    g_autoptr(OwTable) table = run_commands(workspace, "seeds file=list %s; seeds", options);
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        bool down = ow_table_columns(table) > 2 && g_str_equal(ow_table_text(table, row, 2, NULL), "down");
        g_string_append_printf(found, "%s%s=%s%.2f", row ? " " : "", ow_table_text(table, row, 0, NULL),
                               down ? "-" : "", ow_table_number(table, row, 1));
    }
    assert_string_equal(found->str, expected);
}

static void plain_lists_are_read_in_any_layout(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    check_file(workspace, "TP53\nKRAS\n", "top=1", "TP53=1.00");
    check_file(workspace, "My genes\nSymbol\nTP53\nKRAS\nMYC\n", "", "KRAS=1.00 MYC=1.00 TP53=1.00");
    check_file(workspace, "TP53 -2\nKRAS 0.5\n", "", "TP53=-2.00 KRAS=0.50");
    check_file(workspace, "effect;gene\n-2;TP53\n0,5;KRAS\n", "", "TP53=-2.00 KRAS=0.50");
    check_file(workspace, "Unnamed: 0,gene\n0,TP53\n1,KRAS\n", "", "KRAS=1.00 TP53=1.00");
    check_file(workspace, "\"\",baseMean,log2FoldChange\nTP53,90,-2\nMYC,0,NA\n", "", "TP53=-2.00");
    assert_contains(last_notes(), "left out 1 row");
    check_file(workspace, "baseMean\tlogFC\nTP53\t90\t-2\n", "", "TP53=-2.00");
    write_file("list", "TP53\t1\nKRAS\thigh\nMYC\t2\n");
    assert_refused(workspace, "seeds file=list", "list:2: \"high\" is not a finite number");
}

/* A two-sided p of 0.05, 0.01 and 0.001 has a z of 1.96, 2.58 and 3.29. */
static void tests_give_their_significant_genes(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    const char *deseq = ",baseMean,log2FoldChange,lfcSE,stat,pvalue,padj\nTP53,9,-1,1,-3,0.001,0.01\n"
                        "MYC,9,4,1,2,0.01,0.04\nKRAS,9,9,1,1,0.05,0.2\nATM,1,1,1,1,0.001,NA\n";
    check_file(workspace, deseq, "", "TP53=-3.29 MYC=2.58");
    assert_contains(last_notes(), "q from padj, weights as the z of pvalue, signs from log2FoldChange");
    check_file(workspace, deseq, "q=0.2", "TP53=-3.29 MYC=2.58 KRAS=1.96");
    check_file(workspace, deseq, "column=log2foldchange top=1", "MYC=4.00");
    assert_refused(workspace, "seeds file=list column=padjj", "did you mean padj");
    assert_refused(workspace, "seeds file=list q=0.001", "none of the 4 genes");
    check_file(workspace,
               "logFC\tAveExpr\tt\tP.Value\tadj.P.Val\tB\nTP53\t-1\t5\t-3\t0.01\t0.02\t1\n"
               "MYC\t1\t5\t1\t0.5\t0.5\t-4\n",
               "", "TP53=-2.58");
    check_file(workspace, "genes,logFC,logCPM,F,PValue,FDR\nTP53,Inf,5,9,0,0\nMYC,1,5,1,0.5,0.5\n", "",
               "TP53=37.07");
    check_file(workspace, "rank\tgene\tnpat\tp\tq\n1\tTP53\t40\t0.001\t0.01\n2\tKRAS\t1\t0.9\t1\n", "",
               "TP53=3.29");
    check_file(workspace, "gene\tp\nTP53\t0.01\nKRAS\t0.04\nMYC\t0.9\n", "", "TP53=2.58");
    check_file(workspace, "TP53\t0.001\nKRAS\t0.9\n", "", "TP53=3.29");
    assert_contains(last_notes(), "looks like p-values");
    check_file(workspace, "TP53\t0.001\nKRAS\t0.9\n", "column=2", "KRAS=0.90 TP53=0.00");
    assert_refused(workspace, "seeds file=list column=2 q=0.1", "no column of p or q");
    assert_refused(workspace, "seeds TP53 top=1", "name one with file=");
}

static void screens_keep_both_sides(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    const char *rra =
        "id\tnum\tneg|score\tneg|p-value\tneg|fdr\tneg|lfc\tpos|score\tpos|p-value\tpos|fdr\tpos|lfc\n"
        "Myc\t4\t1e-5\t0.0005\t0.01\t-3\t1\t1\t1\t-3\nTp53\t4\t1\t1\t1\t2\t1e-4\t0.005\t0.03\t2\n"
        "Kras\t4\t0.4\t0.5\t0.9\t0\t0.4\t0.5\t0.9\t0\n";
    check_file(workspace, rra, "", "MYC=-3.29 TP53=2.58");
    check_file(workspace, rra, "column=pos", "TP53=2.81");
    const char *mle = "Gene\tsgRNA\ta|beta\ta|p-value\ta|fdr\tb|beta\tb|p-value\tb|fdr\n"
                      "MYC\t4\t-1\t0.01\t0.02\t0\t1\t1\nTP53\t4\t0\t1\t1\t1\t0.001\t0.01\n";
    check_file(workspace, mle, "column=a", "MYC=-2.58");
    assert_refused(workspace, "seeds file=list", "column=a or column=b");
}

static void unknown_names_stand_apart_from_genes_without_edges(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", "gene1\tgene2\nTP53\tMDM2\n");
    write_file("few.tsv", "sample\tgene\ns1\tTTN\ns1\tTP53\n");
    write_file("hgnc.tsv", "hgnc_id\tsymbol\tstatus\talias_symbol\tprev_symbol\nHGNC:"
                           "1\tTP53\tApproved\t\t\nHGNC:2\tTET2\tApproved\t\t\n");
    write_file("genes.txt", "TP53\nTTN\nTET2\nTYPO\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_seeds(workspace, "load net.tsv few.tsv hgnc.tsv; seeds file=genes.txt > fates.tsv",
                 "TP53\t1\nTTN\t1\n");
    g_autofree char *fates = read_file("fates.tsv");
    assert_string_equal(
        fates,
        "name\tfate\nTYPO\tunknown\nTET2\tnot in the network; left out\nTTN\tnot in the network; kept\n");
}

/* Two sites whose tumors have 20 of 2000 passengers. In lung, two in three also have DRIVER. */
static OwWorkspace *with_planted_driver(void)
{
    enum { TUMORS = 120, PASSENGERS = 2000, BURDEN = 20 };
    OwRandom random = ow_random_stream(3, 0);
    g_autoptr(GString) cohort = g_string_new("sample\tgene\tsite\n");
    g_autoptr(GString) edges = g_string_new("gene1\tgene2\nDRIVER\tPARTNER\n");
    for (unsigned gene = 0; gene < PASSENGERS; gene++)
        g_string_append_printf(edges, "HUB\tp%u\n", gene);
    for (unsigned tumor = 0; tumor < TUMORS; tumor++) {
        const char *site = tumor < TUMORS / 2 ? "lung" : "skin";
        for (unsigned i = 0; i < BURDEN; i++)
            g_string_append_printf(cohort, "s%u\tp%u\t%s\n", tumor, ow_random_below(&random, PASSENGERS),
                                   site);
        if (tumor < TUMORS / 3)
            g_string_append_printf(cohort, "s%u\tDRIVER\t%s\n", tumor, site);
    }
    write_file("cohort.tsv", cohort->str);
    write_file("net.tsv", edges->str);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv cohort.tsv"));
    return workspace;
}

static void assert_leader(OwWorkspace *workspace, const char *commands, const char *gene)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s", commands);
    assert_string_equal(ow_table_text(table, 0, ow_table_find_column(table, "gene"), NULL), gene);
}

static void a_tumor_starts_from_its_driver(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_planted_driver();
    assert_leader(workspace, "sample s0; rank", "PARTNER");
    assert_leader(workspace, "model heat; predict top=1", "PARTNER");
    assert_leader(workspace, "permute null=seeds n=19", "PARTNER");
    g_autoptr(OwTable) why = run_commands(workspace, "why PARTNER");
    g_autoptr(OwTable) ranking = run_commands(workspace, "rank");
    assert_near(cell_of(why, "DRIVER", "amount") / cell_of(why, "DRIVER", "share"),
                cell_of(ranking, "PARTNER", "score"), 1e-5);
    assert_leader(workspace, "sample s0 weights=equal; rank", "HUB");
    assert_leader(workspace, "predict top=1", "HUB");
    assert_leader(workspace, "sample s0; reset paper; rank", "HUB");
    assert_leader(workspace, "sample s1; rank", "HUB");
    assert_leader(workspace, "reset defaults; rank", "PARTNER");
}

static void a_site_shows_its_drivers_among_the_candidates(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_planted_driver();
    g_autoptr(OwTable) ranking = run_commands(workspace, "site lung; rank z=yes");
    assert_string_equal(ow_table_text(ranking, 0, 1, NULL), "DRIVER");
    assert_string_equal(ow_table_text(ranking, 0, ow_table_find_column(ranking, "seed"), NULL), "driver");
    assert_leader(workspace, "rank known=no", "PARTNER");
    assert_refused(workspace, "site age>=50", "in quotes");
    assert_leader(workspace, "site lung weights=frequency; rank", "HUB");
    g_autoptr(OwTable) seeds = run_commands(workspace, "seeds");
    assert_near(cell_of(seeds, "DRIVER", "weight"), 2.0 / 3, 1e-6);
}

static void weights_do_not_depend_on_the_network(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    assert_same_table(workspace, "use ppi; site BRCA; seeds", "use coexpression; seeds");
    assert_same_table(workspace, "use ppi; sample BRCA-001; seeds", "use coexpression; seeds");
}

static void a_lone_tumor_has_equal_weights(G_GNUC_UNUSED void **state)
{
    write_file("one.tsv", "sample\tgene\ns\tA\ns\tB\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_seeds(workspace, "load one.tsv; sample s", "A\t1\nB\t1\n");
    assert_contains(last_notes(), "the seeds weigh the same");
}

static void predict_uses_the_ensemble_for_cancers_unless_told_otherwise(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    g_autofree char *untold = text_of(workspace, "predict task=cancers");
    assert_contains(last_notes(), "predicted with the ensemble");
    assert_same_table(workspace, "predict site=GBM", "model heat; predict site=GBM");
    g_autofree char *ensemble = text_of(workspace, "model ensemble; predict task=cancers");
    assert_string_equal(untold, ensemble);
    assert_same_table(workspace, "reset defaults; cancer breast cancer; set alpha=0.2; predict",
                      "model trwr; predict");
    assert_same_table(workspace, "reset paper; predict task=cancers", "model trwr; predict");
}

static void reset_paper_lasts(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autofree char *paper =
        text_of(workspace, "reset paper; load demo; cancer breast cancer; set alpha=0; reset; params");
    assert_contains(paper, "alpha\t0.9\t0.1\t");
    assert_contains(paper, "eta\t0.25,0.25,0.25,0.25\t0.6,0.1,0.05,0.25\t");
    g_autofree char *usual = text_of(workspace, "reset defaults; params");
    assert_contains(usual, "alpha\t0.1\t");
}

static void a_cancer_outlasts_a_change_of_its_genes(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    g_autoptr(OwTable) own = run_commands(workspace, "cancer breast cancer; seeds");
    g_autofree char *before = text_of(workspace, "rank top=all");
    g_autoptr(OwTable) more = run_commands(workspace, "seeds add=VHL; seeds");
    assert_int_equal(ow_table_rows(more), ow_table_rows(own) + 1);
    g_autofree char *params = text_of(workspace, "params");
    assert_contains(params, "trwr");
    g_autofree char *changed = text_of(workspace, "seeds drop=BRCA1; rank top=all");
    assert_contains(changed, "\tBRCA1\t");
    assert_null(strstr(changed, "\tVHL\t"));
    assert_same_table(workspace, "save changed.ow; rank", "reset all; source changed.ow; rank");
    g_autofree char *after = text_of(workspace, "seeds drop=VHL add=BRCA1; rank top=all");
    assert_string_equal(before, after);
}

static void why_tells_other_cancers_from_the_seeds(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    g_autofree char *why = text_of(workspace, "cancer breast cancer; why VHL top=all");
    assert_contains(why, "known for other cancers");
    assert_null(strstr(why, "itself"));
}

static void a_ranking_of_zeros_is_refused(G_GNUC_UNUSED void **state)
{
    write_file("one.tsv", "gene1\tgene2\nA\tB\n");
    write_file("two.tsv", "gene1\tgene2\nB\tC\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_leader(workspace, "load one.tsv two.tsv; model rwrmh; seeds A; rank", "B");
    assert_null(run_commands(workspace, "set delta=0"));
    assert_refused(workspace, "rank", "with delta=0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_keep_their_weights_and_signs),
        cmocka_unit_test(plain_lists_are_read_in_any_layout),
        cmocka_unit_test(tests_give_their_significant_genes),
        cmocka_unit_test(screens_keep_both_sides),
        cmocka_unit_test(unknown_names_stand_apart_from_genes_without_edges),
        cmocka_unit_test(a_tumor_starts_from_its_driver),
        cmocka_unit_test(a_site_shows_its_drivers_among_the_candidates),
        cmocka_unit_test(weights_do_not_depend_on_the_network),
        cmocka_unit_test(a_lone_tumor_has_equal_weights),
        cmocka_unit_test(predict_uses_the_ensemble_for_cancers_unless_told_otherwise),
        cmocka_unit_test(reset_paper_lasts),
        cmocka_unit_test(a_cancer_outlasts_a_change_of_its_genes),
        cmocka_unit_test(why_tells_other_cancers_from_the_seeds),
        cmocka_unit_test(a_ranking_of_zeros_is_refused),
    };
    return RUN_TESTS(tests);
}
