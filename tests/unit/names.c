/* How names join: letter case, id tables, barcodes, miRNAs, and what is reported about them. */
#include <string.h>

#include "base/random.h"
#include "data/cohort/grouping.h"
#include "data/names/spelling.h"
#include "tests/support/support.h"

static uint32_t add_name(OwNames *names, const char *name)
{
    return ow_names_add(names, name, strlen(name));
}

/* `pairs` is "A B, C D", each optionally with a weight. */
static OwSource *links(const char *name, const char *from, const char *to, const char *pairs)
{
    OwSource *source = ow_source_new(name, NULL);
    OwRelation *relation = ow_source_add_relation(source, name, from, to, 0);
    g_auto(GStrv) rows = g_strsplit(pairs, ", ", -1);
    for (char **row = rows; *row; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, " ", -1);
        source->line++;
        uint32_t first = add_name(relation->from, cells[0]);
        ow_relation_add(relation, first, add_name(relation->to, cells[1]),
                        cells[2] ? (float)g_ascii_strtod(cells[2], NULL) : 1);
    }
    return source;
}

static OwSource *id_table(void)
{
    static const struct {
        const char *alias, *name;
        OwAliasRank rank;
    } CLAIMS[] = {{"TP53", "TP53", OW_ALIAS_APPROVED},
                  {"KMT2D", "KMT2D", OW_ALIAS_APPROVED},
                  {"KMT2B", "KMT2B", OW_ALIAS_APPROVED},
                  {"C9orf72", "C9orf72", OW_ALIAS_APPROVED},
                  {"UNUSED", "UNUSED", OW_ALIAS_APPROVED},
                  {"7157", "TP53", OW_ALIAS_ID},
                  {"ENSG00000141510", "TP53", OW_ALIAS_ID},
                  {"p53", "TP53", OW_ALIAS_SYNONYM},
                  {"TP-53", "KMT2B", OW_ALIAS_SYNONYM},
                  {"KMT2B", "KMT2D", OW_ALIAS_SYNONYM},
                  {"MLL2", "KMT2D", OW_ALIAS_PREVIOUS},
                  {"MLL2", "KMT2B", OW_ALIAS_SYNONYM},
                  {"MLL4", "KMT2D", OW_ALIAS_SYNONYM},
                  {"MLL4", "KMT2B", OW_ALIAS_SYNONYM},
                  {"9606.ENSP1", "MLL2", OW_ALIAS_ID},
                  {"HERE", "THERE", OW_ALIAS_ID},
                  {"THERE", "HERE", OW_ALIAS_ID}};
    OwSource *source = ow_source_new("ids", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CLAIMS); i++)
        ow_source_add_alias(source, "gene", CLAIMS[i].alias, CLAIMS[i].name, CLAIMS[i].rank);
    return source;
}

/* Takes over the sources. */
static OwDataset *join_all(OwSource *const *list)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(ow_unref);
    for (; *list; list++)
        g_ptr_array_add(sources, *list);
    OwDataset *data = ow_dataset_new(sources, NULL, NULL);
    assert_non_null(data);
    return data;
}
#define JOIN(...) join_all((OwSource *[]){__VA_ARGS__, NULL})

static void assert_nodes(const OwDataset *data, unsigned layer, const char *expected)
{
    g_autofree char *names =
        ow_list_names(ow_layer(data, layer)->names, ow_layer(data, layer)->count, SIZE_MAX);
    assert_string_equal(names, expected);
}

static char *notes_of(const OwDataset *data)
{
    return ow_list_names((const char *const *)data->notes->pdata, data->notes->len, SIZE_MAX);
}

static void assert_noted(const OwDataset *data, const char *part)
{
    g_autofree char *notes = notes_of(data);
    assert_contains(notes, part);
}

static void assert_missed(const OwDataset *data, unsigned layer, const char *name, const char *message)
{
    g_autoptr(GError) error = NULL;
    assert_int_equal(ow_dataset_find(data, layer, name, &error), OW_NONE);
    assert_contains(error->message, message);
}

static void the_set_of_names_agrees_with_a_hash_table(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwNames) names = ow_names_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    OwRandom random = {1};
    for (unsigned i = 0; i < 20000; i++) {
        char text[24] = "";
        size_t length = ow_random_below(&random, sizeof text);
        for (size_t at = 0; at < length; at++)
            text[at] = "a\xe9"[ow_random_below(&random, 2)];
        const uint32_t *known = g_hash_table_lookup(seen, text);
        uint32_t expected = known ? *known : g_hash_table_size(seen);
        assert_int_equal(ow_names_find(names, text, length), known ? expected : OW_NONE);
        assert_int_equal(ow_names_add(names, text, length), expected);
        g_hash_table_insert(seen, g_strdup(text), g_memdup2(&expected, sizeof expected));
    }
    g_autofree uint32_t *ranks = ow_names_ranks(names);
    for (uint32_t i = 1; i < ow_names_count(names); i++)
        assert_int_equal(ranks[i - 1] < ranks[i],
                         strcmp(ow_names_text(names, i - 1), ow_names_text(names, i)) < 0);
}

static void repeats_merge_and_weights_are_scaled(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwDataset) data =
        JOIN(links("net", "gene", "gene", "b a 2, A B 4, c C 9, a c 8, a d 0, d d 20"),
             links("cohort", "gene", "sample", "a s 5"));
    assert_nodes(data, OW_GENE, "A, B, C, d");
    const OwSparse *net = ow_dataset_links(data, OW_GENE, OW_GENE);
    assert_int_equal(ow_sparse_entries(net), 4);
    assert_near(ow_sparse_weight(net, ow_sparse_find(net, 1, 0)), 0.5, 0);
    assert_near(ow_sparse_weight(net, ow_sparse_find(net, 0, 2)), 1, 0);
    assert_null(ow_dataset_links(data, OW_SAMPLE, OW_GENE)->weight);
    assert_null(ow_dataset_links(data, OW_MIRNA, OW_GENE));
    assert_noted(data, "net: merged 1 repeated pair");
    assert_noted(data, "net: dropped 1 pair of two names");
}

static void matrices_agree_with_a_dense_table(G_GNUC_UNUSED void **state)
{
    enum { SIZE = 70 };
    OwRandom random = {3};
    for (unsigned round = 0; round < 40; round++) {
        OwSource *source = ow_source_new("net", NULL);
        OwRelation *relation = ow_source_add_relation(source, "net", "gene", "gene", 0);
        for (unsigned i = 0; i < SIZE; i++) {
            g_autofree char *name = g_strdup_printf("G%02u", i);
            add_name(relation->from, name);
        }
        float dense[SIZE][SIZE] = {0};
        for (unsigned i = 0; i < round * round; i++) {
            uint32_t a = ow_random_below(&random, SIZE);
            uint32_t b = ow_random_below(&random, SIZE);
            float weight = (float)ow_random_below(&random, 5) / 4;
            ow_relation_add(relation, a, b, weight);
            /* One way only, both ways, and both ways with unequal weights. */
            if (round % 3 > 0)
                ow_relation_add(relation, b, a, round % 3 == 1 ? weight : weight / 2);
            dense[a][b] = dense[b][a] = a == b ? 0 : MAX(dense[a][b], weight);
        }
        g_autoptr(OwDataset) data = JOIN(source);
        const OwSparse *matrix = ow_dataset_links(data, OW_GENE, OW_GENE);
        for (uint32_t cell = 0; cell < SIZE * SIZE; cell++) {
            uint32_t entry = matrix ? ow_sparse_find(matrix, cell / SIZE, cell % SIZE) : OW_NONE;
            assert_near(entry == OW_NONE ? 0 : ow_sparse_weight(matrix, entry),
                        dense[cell / SIZE][cell % SIZE], 0);
        }
    }
}

static void ids_and_aliases_join_in_any_order(G_GNUC_UNUSED void **state)
{
    const char *pairs = "7157.0 mll2, ENSG00000141510.17 KMT2B, P53 c9ORF72, 9606.ENSP1 MLL4, HERE THERE";
    g_autoptr(OwDataset) first = JOIN(id_table(), links("net", "gene", "gene", pairs));
    g_autoptr(OwDataset) second = JOIN(links("net", "gene", "gene", pairs), id_table());
    assert_nodes(first, OW_GENE, "C9orf72, HERE, KMT2B, KMT2D, MLL4, THERE, TP53");
    assert_nodes(second, OW_GENE, "C9orf72, HERE, KMT2B, KMT2D, MLL4, THERE, TP53");
    assert_int_equal(ow_dataset_find(first, OW_GENE, "7157", NULL), 6);
    assert_noted(first, "ambiguous alias, not joined: MLL4 (KMT2B or KMT2D)");

    g_autoptr(OwDataset) without = JOIN(id_table(), links("net", "gene", "gene", "TP53 KMT2D"));
    assert_missed(without, OW_GENE, "mll4", "ambiguous: it may be KMT2B or KMT2D");
    assert_missed(without, OW_GENE, "tp-53", "it may be KMT2B or TP53");
    assert_missed(without, OW_GENE, "TP35", "did you mean TP53");
    assert_missed(without, OW_GENE, "2-Sep", "spreadsheet");
}

static void mirna_spellings_join(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwDataset) data = JOIN(links("targets", "mirna", "gene",
                                           "hsa-miR-16-5p A, hsa-mir-16-1 A, MIR16-2 A, miR-16* A, "
                                           "hsa-miR-16-1-3p A, MIRLET7A1 A, hsa-let-7a-3p A, "
                                           "mmu-mir-16 A, hsa-mir-160 A, MIR17HG A, hsa-miR-21-5p A"));
    assert_nodes(data, OW_MIRNA, "hsa-let-7a, hsa-mir-16, hsa-mir-160, hsa-miR-21-5p, MIR17HG, mmu-mir-16");
    assert_int_equal(ow_dataset_find(data, OW_MIRNA, "miR-21", NULL), 3);
}

static void barcodes_join_and_normal_tissue_is_left_out(G_GNUC_UNUSED void **state)
{
    OwSource *clinical = ow_source_new("clinical", NULL);
    OwNames *patients = ow_source_names(clinical, "patient");
    ow_source_set_attribute(clinical, patients, add_name(patients, "tcga-aa-0001"), "Stage", "II");
    ow_source_set_attribute(clinical, patients, add_name(patients, "TCGA-AA-0009"), "Stage", "I");
    g_autoptr(OwDataset) data =
        JOIN(clinical, links("short", "sample", "gene", "TCGA-AA-0001 A, TCGA-AA-0002 A"),
             links("long", "sample", "gene",
                   "TCGA-AA-0001-01A-11D-A10Y-09 B, TCGA.AA.0001.01 C, TCGA-AA-0001-06 D, TCGA-AA-0001-11A "
                   "E, TCGA-AA-0002-06 B"));
    assert_nodes(data, OW_SAMPLE, "TCGA-AA-0001, TCGA-AA-0001-06, TCGA-AA-0002");
    const OwSparse *cohort = ow_dataset_links(data, OW_SAMPLE, OW_GENE);
    assert_int_equal(ow_sparse_degree(cohort, 0), 3);
    assert_int_equal(ow_sparse_entries(cohort), 6);
    assert_string_equal(ow_dataset_attribute(data, OW_SAMPLE, "patient")[1], "TCGA-AA-0001");
    assert_noted(data, "long: joined 3 of 5 sample barcodes");
    assert_noted(data, "normal tissue: TCGA-AA-0001-11A");
    assert_noted(data, "the cohort lacks 1 of its 2 patients");
    assert_missed(data, OW_SAMPLE, "TCGA-AA-0001-11", "normal tissue");

    g_autoptr(OwGrouping) stages = ow_grouping_new(data, "STAGE", NULL);
    assert_int_equal(stages->count, 1);
    assert_int_equal(stages->sizes[ow_grouping_find(stages, "ii")], 2);
    assert_int_equal(stages->of_sample[2], OW_NONE);
}

static void dates_are_told_from_symbols(G_GNUC_UNUSED void **state)
{
    static const char *const DATES[] = {"2-Sep",    "01-MAR", "Mar-01",  "2021-09-02",
                                        "9/2/2021", "1. Mrz", "2-Sep-21"};
    static const char *const SYMBOLS[] = {"SEPT2", "DEC1",    "OCT-4",  "7SK", "7157",
                                          "5-HT",  "14-3-3B", "7157.0", ""};
    for (size_t i = 0; i < G_N_ELEMENTS(DATES); i++)
        assert_true(ow_is_date(DATES[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(SYMBOLS); i++)
        assert_false(ow_is_date(SYMBOLS[i]));
}

static void little_overlap_is_explained(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwDataset) proteins = JOIN(links("net", "gene", "gene", "9606.ENSP1 9606.ENSP2"),
                                         links("cohort", "sample", "gene", "s TP53, s KRAS"));
    assert_noted(proteins, "whose names look like 9606.ENSP1; load protein.info too");
    g_autoptr(OwDataset) numbers =
        JOIN(links("net", "gene", "gene", "TP53 KRAS"), links("cohort", "sample", "gene", "s 7157"));
    assert_noted(numbers, "load an HGNC or NCBI gene table");
    g_autoptr(OwDataset) gaps = JOIN(links("net", "gene", "gene", "TP53 KRAS"),
                                     links("cohort", "sample", "gene", "s TP53, s ALK, s TET2, t TET2"));
    assert_noted(gaps, "lacks 2 of the cohort's 3 genes; most often altered (samples): TET2 (2), ALK (1)");
}

static void a_project_is_taken_as_given(G_GNUC_UNUSED void **state)
{
    OwSource *source = links("arrows", "mirna", "mirna", "miR-1-5p miR-1-3p 7, alone alone");
    ((OwRelation *)source->relations->pdata[0])->flags = OW_DIRECTED | OW_AS_GIVEN;
    ow_source_add_relation(source, "empty", "mirna", "drug", OW_AS_GIVEN);
    g_autoptr(OwDataset) data = JOIN(source);
    assert_nodes(data, OW_MIRNA, "alone, miR-1-3p, miR-1-5p");
    assert_int_equal(data->edge_sets->len, 2);
    const OwSparse *arrows = ow_dataset_links(data, OW_MIRNA, OW_MIRNA);
    assert_int_equal(ow_sparse_entries(arrows), 1);
    assert_near(ow_sparse_weight(arrows, ow_sparse_find(arrows, 2, 1)), 7, 0);
    assert_int_equal(ow_dataset_find(data, OW_MIRNA, "MIR-1-5P", NULL), 2);
}

static void layers_use_and_dropped(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", "gene1\tgene2\tx\ty\nA\tB\t1\t0\nB\tB\t1\t1\nB\tC\t1\t0.5\nC\t2-Sep\t1\t0\n");
    write_file("cohort.tsv", "sample\tgene\ns\tA\ns\tZ\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) layers = run_commands(workspace, "load net.tsv cohort.tsv; use Y; layers");
    assert_contains(last_notes(), "a date, which a spreadsheet made");
    g_autofree char *listed = table_text(layers);
    assert_string_equal(listed, "name\tkind\tnodes\tedges\tin_use\ncohort\tsample-gene\t3\t2\tyes\n"
                                "x\tgene-gene\t4\t3\tno\ny\tgene-gene\t2\t1\tyes\n");
    g_autoptr(OwTable) edges = run_commands(workspace, "layers y");
    assert_near(cell_of(edges, "B", "weight"), 0.5, 0);
    g_autoptr(OwTable) whole = run_commands(workspace, "use net; layers");
    assert_string_equal(ow_table_text(whole, 1, 4, NULL), "yes");
    assert_refused(workspace, "use cohort", "the networks are x, y");

    g_autoptr(OwTable) dropped = run_commands(workspace, "dropped");
    assert_int_equal(ow_table_rows(dropped), 3);
    assert_near(cell_of(dropped, "self-pair", "line"), 3, 0);
    assert_near(cell_of(dropped, "2-Sep", "line"), 5, 0);
    assert_near(cell_of(dropped, "Z", "line"), 3, 0);
    assert_refused(workspace, "dropped nett", "did you mean net");

    write_file("more.tsv", "mirna\tgene\nmir-1\tA\n");
    assert_null(run_commands(workspace, "load more.tsv"));
    assert_null(strstr(last_notes(), "spreadsheet"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_set_of_names_agrees_with_a_hash_table),
        cmocka_unit_test(repeats_merge_and_weights_are_scaled),
        cmocka_unit_test(matrices_agree_with_a_dense_table),
        cmocka_unit_test(ids_and_aliases_join_in_any_order),
        cmocka_unit_test(mirna_spellings_join),
        cmocka_unit_test(barcodes_join_and_normal_tissue_is_left_out),
        cmocka_unit_test(dates_are_told_from_symbols),
        cmocka_unit_test(little_overlap_is_explained),
        cmocka_unit_test(a_project_is_taken_as_given),
        cmocka_unit_test(layers_use_and_dropped),
    };
    return RUN_TESTS(tests);
}
