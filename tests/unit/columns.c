/* Tables that leave a doubt are refused, and the options that the refusal shows settle it. */
#include "io/formats/preview.h"
#include "tests/support/reading.h"

#define SCREEN "sample,gene,tissue\nS1,A,tumor\nS1,B,normal\n"

static void a_column_that_may_qualify_the_rows(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES({"t", NULL, SCREEN,
                   "refused: t: column tissue says \"normal\" in some rows, which may mean that they do not "
                   "count; add where=tissue!=normal"},
                  {"t", "where=tissue!=normal", SCREEN, "t sample-gene: S1>A"},
                  {"t", "where=all", SCREEN, "t sample-gene: S1>A S1>B"},
                  {"t", "where=tissue=blood", SCREEN, "refused: t: no row meets where=tissue=blood"},
                  {"t", "where=tisue=x", SCREEN, "refused: t: no column \"tisue\"; did you mean tissue?"},
                  {"t", "where=tissue", SCREEN, "refused: where=tissue: write COLUMN=VALUE"},
                  {"t", "where=vaf>=0.2&3<1", "sample,gene,vaf\nS1,A,0.2\nS1,B,0.1\nS1,C,NA\nS1,D,1\n",
                   "t sample-gene: S1>A"},
                  {"t", NULL, "gene1,gene2,label\nA,B,1\nA,C,0\n", "refused: t: column label says \"0\""},
                  {"t", NULL, "sample,gene,ratio\nS1,A,-1.2\nS1,B,0.1\n",
                   "refused: t: does column ratio tell which rows"},
                  {"t", "weight=ratio; kind=copy-number; threshold=1",
                   "sample,gene,ratio\nS1,A,-1.2\nS1,B,0.1\n", "t sample-gene: S1>A:deletion"},
                  {"t", NULL, "sample,gene,fold\nS1,A,0\nS1,B,1\n", "t sample-gene: S1>A S1>B"});

    g_autoptr(GString) sorted = g_string_new("sample,gene,seen\n");
    for (unsigned row = 0; row < 100; row++)
        g_string_append_printf(sorted, "S%u,A,%c\n", row, row < 99 ? 'y' : 'n');
    CHECK_SAMPLES({"t", NULL, sorted->str, "refused: t: column seen says \"n\""});
}

#define PAPERS "gene1,gene2,papers\nA,B,12\n"

static void numbers_are_weights_only_by_their_meaning(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"t", NULL, PAPERS, "refused: t: is column papers the strength of an edge? Add weight=papers"},
        {"t", "weight=papers", PAPERS, "t gene-gene: A>B*12"},
        {"t", "weight=none", PAPERS, "t gene-gene: A>B"},
        {"t", NULL, ",gene1,gene2,PubMed,p_value\n0,A,B,123456,0.01\n", "t gene-gene: A>B"},
        {"t", "as=gene-gene", ",left,right\n0,A,B\n", "t gene-gene: A>B"},
        {"t", "as=gene-gene", "A B 12081471\n", "refused: t: is column 3 the strength"},
        {"t", "weight=3", "mirna,target gene,support type\nm,A,Functional MTI\n",
         "refused: t: read as miRTarBase, it has no use for weight="});
}

static void any_table_loads_once_its_columns_are_named(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"t", NULL, "who,n,what,how\nS1,1,A,stopgain\n", "refused: t:1: unknown layout"},
        {"t", "sample=who; gene=what", "who,n,what,how\nS1,1,A,stopgain\n", "t sample-gene: S1>A:nonsense"},
        {"t", "sample=who; gene=what; class=none; patient=n", "who,n,what,how\nS1,1,A,stopgain\n",
         "t sample-gene: S1>A; S1.patient=1"},
        {"t", "sample=1; gene=2; class=cn", "who,what,cn\nS1,A,-2\nS1,B,1\n", "t sample-gene: S1>A:deletion"},
        {"t", "from=2; to=4; weight=5", "A_HUMAN\t216\tB_HUMAN\t217\t0.76\tpmids:1\n",
         "t gene-gene: 216>217*0.76"},
        {"t", "from=y; to=x; as=mirna-disease", "x,y\nGlioma,mir-1\n", "t mirna-disease: mir-1>Glioma"},
        {"t", "gene=hit", "hit,note\nA,good\n", "t geneset-gene: t>A"},
        {"t", "sample=who", "who,stage\nS1,II\n", "S1.stage=II"},
        {"t", NULL, "gene,n,q\nA,9,0.01\nB,1,1\n", "refused: t: scores of all the genes that were tested"},
        {"t", "where=q<0.05", "gene,n,q\nA,9,0.01\nB,1,1\n", "t geneset-gene: t>A"});
}

static void names_of_the_wrong_kind(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"t", "as=sample-gene", "A\tTCGA-AB-0001\n", "refused: t: its genes would be sample barcodes"},
        {"t", "as=gene-gene", "hsa-mir-15a;Glioma\n", "refused: t: its genes would be miRNAs"},
        {"t", "as=sample-gene", "ENSG00000000005 ENSG00000061656\n",
         "refused: t: its samples would be genes"},
        {"t", NULL, "sample,gene\nS1,A\nS2,B\ngene,sample\nC,S3\n", "refused: t:4: the header changes here"},
        {"t", NULL,
         "sample,gene,Variant_Classification,a,b,c,d\nS1,A,ITD,,,,\nsample,gene,Variant_Classification,a,b,c,"
         "FILTER\n",
         "refused: t:3: the header changes here"},
        {"t", NULL, "sample\tgene\nS1\tA\tMissense\nS2\tB\tSilent\n",
         "refused: t:2: 3 cells, but the header has 2"});
}

static void known_genes_settle_the_layout(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"t", NULL, "TP53 MDM2\nKRAS BRAF\n", "t gene-gene: TP53>MDM2 KRAS>BRAF"},
        {"t", NULL, "sample,S1,S2\nTP53,0,1\nKRAS,1,0\n", "t sample-gene: S2>TP53 S1>KRAS"},
        {"t", NULL, "sample_id,7157,3845\nS1,1,0\n", "t sample-gene: S1>7157"},
        {"t", NULL, ",Trp53,Kras,Apc\nm1,1,0,1\n", "t sample-gene: m1>Trp53 m1>Apc"},
        {"t", "as=sample-gene", "WHO,TARGETED\nS1,TP53\n", "t sample-gene: S1>TP53"},
        {"t", "as=sample-gene", "sample,Age,TP53_mut\nS1,61,1\n",
         "t sample-gene: S1>TP53; line 1: a column that is no gene"},
        {"t", "as=sample-gene", "IDH1,TP53,ATRX\n0,1,0\n1,0,1\n",
         "refused: t: its samples would be yes or no"},
        {"t", "sample=1; gene=2", "sample,age\nS1,61\n", "refused: t: column age holds no human gene"},
        {"t", "sample=1; gene=2; species=fly", "sample,hit\nS1,sgg\n", "t sample-gene: S1>sgg"},
        {"t", NULL, "sample,gene\nS1,sgg\n", "t sample-gene: S1>sgg"});
}

static void check_advice(const char *text, const char *expected)
{
    write_file("t", text);
    g_autofree char *message = read_as("t", NULL);
    assert_non_null(strstr(message, "; "));
    assert_true(g_str_has_prefix(strstr(message, "; ") + strlen("; "), expected));
}

static void advice_has_been_tried(void **state G_GNUC_UNUSED)
{
    check_advice("n,hit,Case,effect\n1,TP53,S1,missense\n",
                 "it loads with sample=Case gene=hit (sample S1, gene TP53)");
    check_advice("id,left,right,note\nx,TP53,MDM2,seen\n",
                 "it loads with from=left to=right (gene TP53, gene MDM2)");
    check_advice("TP53,S1\nKRAS,S2\n", "it loads with as=gene-sample (sample S1, gene TP53)");
    check_advice("hsa-mir-21,Glioma\n", "it loads with as=mirna-disease");
    check_advice("hsa-mir-21,MALAT1\n",
                 "it loads with as=mirna-gene (mirna hsa-mir-21, gene MALAT1), or with as=mirna-lncrna");
    check_advice("PID,age,sex\nS1,61,F\n", "it loads with sample=PID (clinical table)");
    check_advice("case,hit,somatic\nS1,TP53,yes\nS1,KRAS,no\n",
                 "with sample=case gene=hit, a doubt remains: t: column somatic");
    check_advice("chr,start,end,depth\n1,5,9,30\n", "if it has genes or samples");
}

static void loaded_names_settle_a_file_with_no_header(void **state G_GNUC_UNUSED)
{
    write_file("net.tsv", "gene1\tgene2\nA\tB\nB\tC\n");
    write_file("more.txt", "A C\nC B\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_refused(workspace, "load more.txt", "as=gene-gene");
    assert_null(run_commands(workspace, "load more.txt net.tsv; unload net; save s.ow"));
    g_autoptr(OwWorkspace) fresh = ow_workspace_new();
    g_autoptr(OwTable) edges = run_commands(fresh, "source s.ow; layers more");
    assert_int_equal(ow_table_rows(edges), 2);
}

static void a_folder_needs_one_file_with_the_named_columns(void **state G_GNUC_UNUSED)
{
    write_file("set/net.tsv", "gene1\tgene2\nA\tB\n");
    write_file("set/calls.csv", SCREEN);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_refused(workspace, "load set where=organ=lung", "no table with all the columns");
    g_autoptr(OwTable) layers = run_commands(workspace, "load set where=tissue=tumor; layers");
    assert_int_equal(ow_table_rows(layers), 2);
}

static void a_preview_names_each_column_as_load_takes_it(void **state G_GNUC_UNUSED)
{
    write_file("t", "gene\tscore\n1\tA\t5\n3\tB\t6\n");
    g_autoptr(OwPreview) preview = ow_preview("t", NULL, NULL);
    assert_true(g_strv_equal((const char *const *)preview->headings,
                             (const char *const[]){"1", "gene", "score", NULL}));
    assert_string_equal(((GStrv)preview->rows->pdata[1])[1], "B");
    g_autofree char *path = g_canonicalize_filename("t", NULL);
    g_autofree char *message = g_strconcat("load: ", path, ":1: unknown layout", NULL);
    g_autofree char *refused = ow_refused_path(message);
    assert_string_equal(refused, path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_that_may_qualify_the_rows),
        cmocka_unit_test(numbers_are_weights_only_by_their_meaning),
        cmocka_unit_test(any_table_loads_once_its_columns_are_named),
        cmocka_unit_test(names_of_the_wrong_kind),
        cmocka_unit_test(known_genes_settle_the_layout),
        cmocka_unit_test(advice_has_been_tried),
        cmocka_unit_test(loaded_names_settle_a_file_with_no_header),
        cmocka_unit_test(a_folder_needs_one_file_with_the_named_columns),
        cmocka_unit_test(a_preview_names_each_column_as_load_takes_it),
    };
    return RUN_TESTS(tests);
}
