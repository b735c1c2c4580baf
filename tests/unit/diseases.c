/* Disease names, the cancers among them, and the similarity layers. */
#include <math.h>
#include <string.h>

#include "base/entries.h"
#include "base/order.h"
#include "base/random.h"
#include "data/network/similarity.h"
#include "tests/support/support.h"

/* `pairs` is "10 21": row 1 has column 0, row 2 has column 1. */
static OwSparse *matrix_of(uint32_t rows, uint32_t columns, const char *pairs)
{
    g_auto(OwEntries) entries = ow_entries_new();
    for (size_t at = 0; at < strlen(pairs); at += 3)
        ow_entries_add(&entries, (uint32_t)(pairs[at] - '0'), (uint32_t)(pairs[at + 1] - '0'), 1);
    return ow_entries_matrix(&entries, rows, columns);
}

/* 0 is the root; 1 and 2 are below it; 3 is below 1; 4 is below 1 and the root; 5 is in no ontology. */
static const char PARENTS[] = "10 20 31 41 40";

static void phenotype_similarity_matches_a_worked_example(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwSparse) parents = matrix_of(6, 6, PARENTS);
    g_autoptr(OwSparse) terms = matrix_of(5, 6, "03 02 05 14 22 32 45");
    g_autofree double *information = ow_phenotype_information(parents, terms);
    g_autofree OwSimilarity *similarity =
        ow_similarity_by_phenotypes(parents, information, terms, NULL, NULL);
    assert_near(similarity->between[1], (log(2) / 2 + log(2)) / 2, 1e-12);
    assert_near(similarity->between[2], (log(4.0 / 3) / 2 + log(4.0 / 3)) / 2, 1e-12);
    assert_near(similarity->between[1 * 5 + 2], 0, 0);
    assert_false(ow_similarity_places(similarity, 4));
}

static void wang_similarity_takes_the_fewest_steps(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwSparse) parents = matrix_of(6, 6, PARENTS);
    g_autoptr(OwSparse) terms = matrix_of(3, 6, "03 14 25");
    g_autofree OwSimilarity *similarity = ow_similarity_by_ontology(parents, terms, NULL, NULL);
    assert_near(similarity->between[0], 1, 1e-12);
    assert_near(similarity->between[1], (0.7 + 0.7 + 0.49 + 0.7) / (2.19 + 2.4), 1e-12);
    assert_false(ow_similarity_places(similarity, 2));
}

static double sum_of_best(const OwSparse *diseases, const OwSimilarity *similarity, uint32_t a, uint32_t b)
{
    double sum = 0;
    for (uint32_t i = diseases->start[a]; i < diseases->start[a + 1]; i++) {
        double best = 0;
        for (uint32_t j = diseases->start[b]; j < diseases->start[b + 1]; j++)
            best = fmax(best,
                        similarity->between[diseases->column[i] * similarity->count + diseases->column[j]]);
        sum += best;
    }
    return sum;
}

static void neighbours_match_a_plain_search(G_GNUC_UNUSED void **state)
{
    enum { NODES = 40, DISEASES = 9, K = 3 };
    OwRandom random = {7};
    g_autofree OwSimilarity *similarity = g_malloc(sizeof *similarity + sizeof(double[DISEASES][DISEASES]));
    similarity->count = DISEASES;
    double *between = similarity->between;
    for (size_t a = 0; a < DISEASES; a++)
        for (size_t b = 0; b <= a; b++)
            between[a * DISEASES + b] = between[b * DISEASES + a] = ow_random_below(&random, 3) / 2.0;
    g_auto(OwEntries) links = ow_entries_new();
    for (unsigned i = 0; i < 2 * NODES; i++) {
        uint32_t node = ow_random_below(&random, NODES);
        ow_entries_add(&links, node, ow_random_below(&random, DISEASES), 1);
    }
    g_autoptr(OwSparse) diseases = ow_entries_matrix(&links, NODES, DISEASES);

    g_auto(OwEntries) edges = ow_entries_new();
    for (uint32_t a = 0; a < NODES; a++) {
        float scores[NODES];
        for (uint32_t b = 0; b < NODES; b++)
            scores[b] = a == b
                            ? 0
                            : (float)((sum_of_best(diseases, similarity, a, b) +
                                       sum_of_best(diseases, similarity, b, a)) /
                                      MAX(1, ow_sparse_degree(diseases, a) + ow_sparse_degree(diseases, b)));
        g_autofree uint32_t *order = ow_sequence(NODES);
        for (size_t i = 0, top = ow_order_best(scores, order, NODES, K); i < top; i++) {
            ow_entries_add(&edges, a, order[i], scores[order[i]]);
            ow_entries_add(&edges, order[i], a, scores[order[i]]);
        }
    }
    g_autoptr(OwSparse) expected = ow_entries_matrix(&edges, NODES, NODES);
    g_autoptr(OwSparse) found = ow_nearest_neighbours(diseases, similarity, K, NULL, NULL);
    assert_true(ow_sparse_entries(expected) > NODES);
    assert_memory_equal(found->start, expected->start, (NODES + 1) * sizeof(uint32_t));
    assert_memory_equal(found->column, expected->column, ow_sparse_entries(expected) * sizeof(uint32_t));
}

static void write_sources(void)
{
    write_file(
        "raw/doid.obo",
        "format-version: 1.2\nontology: doid\n\n[Term]\nid: DOID:4\nname: disease\n\n"
        "[Term]\nid: DOID:162\nname: cancer\nis_a: DOID:4\n\n"
        "[Term]\nid: DOID:1\nname: breast cancer\nalt_id: DOID:91\nsynonym: \"breast neoplasm\" EXACT []\n"
        "xref: OMIM:100001\nxref: OMIM:100002\nis_a: DOID:162\n\n"
        "[Term]\nid: DOID:2\nname: lung cancer\nxref: OMIM:100003\nis_a: DOID:162\n\n"
        "[Term]\nid: DOID:3\nname: asthma\nxref: OMIM:100004\nis_a: DOID:4\n");
    write_file("raw/hp.obo",
               "format-version: 1.2\nontology: hp\n\n[Term]\nid: HP:1\nname: all\n\n"
               "[Term]\nid: HP:2\nname: tumor\nis_a: HP:1\n\n[Term]\nid: HP:3\nname: cough\nis_a: HP:1\n");
    write_file("raw/phenotypes.tsv",
               "disease\tphenotype\nOMIM:100001\tHP:2\nOMIM:100003\tHP:2\nOMIM:100004\tHP:3\n");
    write_file(
        "raw/genes.tsv",
        "disease\tgene\nOMIM:100001\tBRCA1\nOMIM:100002\tBRCA2\nOMIM:100003\tEGFR\nOMIM:100004\tIL13\n");
    write_file(
        "raw/mirnas.tsv",
        "mirna\tdisease\nmir-1\tNeoplasms, Breast\nmir-2\tLUNG NEOPLASMS\nmir-3\tasthma\nmir-4\tWheeze\n");
    write_file("raw/lncrnas.tsv", "lncrna\tdisease\nH19\tDOID:91\nXIST\tDOID:2\n");
}

static void assert_edges(OwWorkspace *workspace, const char *layer, const char *expected)
{
    g_autoptr(OwTable) table = run_commands(workspace, "layers %s", layer);
    g_autofree char *text = table_text(table);
    assert_string_equal(strchr(text, '\n') + 1, expected);
}

static void the_cancers_are_the_ontologys_branch(G_GNUC_UNUSED void **state)
{
    write_sources();
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load raw"));
    assert_contains(last_notes(), "matches no id; a mapping table can give one: Wheeze");
    assert_edges(workspace, "cancer-gene", "DOID:1\tBRCA1\nDOID:1\tBRCA2\nDOID:2\tEGFR\n");
    assert_edges(workspace, "cancer-mirna", "DOID:1\tmir-1\nDOID:2\tmir-2\n");
    assert_edges(workspace, "cancer-lncrna", "DOID:1\tH19\nDOID:2\tXIST\n");

    g_autoptr(OwState) now = ow_workspace_state(workspace);
    assert_string_equal(ow_node_label(now->scene->data, OW_CANCER, 1), "lung cancer");
    assert_int_equal(ow_dataset_find(now->scene->data, OW_CANCER, "Lung Cancer", NULL), 1);
    assert_int_equal(ow_dataset_find(now->scene->data, OW_CANCER, "omim:100002", NULL), 0);
    assert_int_equal(ow_dataset_find(now->scene->data, OW_CANCER, "breast neoplasm", NULL), 0);
    assert_int_equal(ow_dataset_find(now->scene->data, OW_CANCER, "asthma", NULL), OW_NONE);
}

static void a_list_and_a_mapping_table_decide_instead(G_GNUC_UNUSED void **state)
{
    write_sources();
    write_file("list.tsv", "cancer\tname\nOMIM:100001\tFamilial breast\nLUAD\tlung cancer\n");
    write_file("mapping.tsv", "source_name\tdisease\nwheeze\tDOID:2\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load list.tsv raw mapping.tsv"));
    assert_edges(workspace, "cancer-gene", "LUAD\tEGFR\nOMIM:100001\tBRCA1\n");
    assert_edges(workspace, "cancer-mirna", "LUAD\tmir-2\nLUAD\tmir-4\nOMIM:100001\tmir-1\n");
}

static void derived_layers_follow_what_is_loaded(G_GNUC_UNUSED void **state)
{
    write_sources();
    write_file("more.tsv", "mirna\tdisease\nmir-5\tOMIM:100004\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_refused(workspace, "derive", "nothing to derive from");
    assert_null(run_commands(workspace, "load raw; derive; derive"));
    assert_contains(last_notes(), "left out 1 of 4 diseases");
    assert_edges(workspace, "cancer-cancer", "DOID:1\tDOID:2\n");
    assert_edges(workspace, "mirna-mirna", "mir-1\tmir-2\n");
    assert_edges(workspace, "lncrna-lncrna", "H19\tXIST\n");

    assert_null(run_commands(workspace, "load more.tsv; unload lncrnas; save state.ow"));
    assert_refused(workspace, "layers lncrna-lncrna", "no layer");
    g_autoptr(OwWorkspace) replay = ow_workspace_new();
    assert_null(run_commands(replay, "source state.ow"));
    assert_edges(replay, "mirna-mirna", "mir-1\tmir-2\nmir-3\tmir-5\n");
    assert_null(run_commands(replay, "unload derive"));
    assert_refused(replay, "layers mirna-mirna", "no layer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phenotype_similarity_matches_a_worked_example),
        cmocka_unit_test(wang_similarity_takes_the_fewest_steps),
        cmocka_unit_test(neighbours_match_a_plain_search),
        cmocka_unit_test(the_cancers_are_the_ontologys_branch),
        cmocka_unit_test(a_list_and_a_mapping_table_decide_instead),
        cmocka_unit_test(derived_layers_follow_what_is_loaded),
    };
    return RUN_TESTS(tests);
}
