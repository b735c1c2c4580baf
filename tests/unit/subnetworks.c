/* Significantly altered subnetworks: what is found, how often by chance, and what becomes of it. */
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "analysis/subnetworks/beliefs.h"
#include "analysis/subnetworks/subnetworks.h"
#include "base/parallel.h"
#include "base/random.h"
#include "graph/graphml.h"
#include "tests/support/panel_study.h"

/* Genes are G0 and so on, of which the first are hubs. A0... and B0... are two complexes that share one edge.
 */
enum { GENES = 1200, EDGES_PER_GENE = 3, COMPLEX = 7 };

static double normal(OwRandom *random)
{
    return gsl_cdf_ugaussian_Qinv(1e-12 + ow_random_real(random) * (1 - 2e-12));
}

static char *network_text(void)
{
    OwRandom random = ow_random_stream(1, 0);
    GString *text = g_string_new("gene1\tgene2\tweight\nA0\tB0\t1\n");
    for (unsigned gene = 1; gene < GENES; gene++)
        for (unsigned i = 0; i < EDGES_PER_GENE; i++)
            g_string_append_printf(text, "G%u\tG%u\t0.%u\n", gene,
                                   (unsigned)(gene * pow(ow_random_real(&random), 2)), 5 + gene % 5);
    for (unsigned a = 0; a < COMPLEX; a++) {
        g_string_append_printf(text, "A%u\tG%u\t1\nB%u\tG%u\t1\n", a, 500 + a, a, 600 + a);
        for (unsigned b = 0; b < a; b++)
            g_string_append_printf(text, "A%u\tA%u\t1\nB%u\tB%u\t1\n", a, b, a, b);
    }
    return g_string_free(text, false);
}

static OwWorkspace *with_network(void)
{
    g_autofree char *text = network_text();
    write_file("net.tsv", text);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load net.tsv"));
    return workspace;
}

static bool touches_complex(unsigned gene)
{
    return gene % 100 < COMPLEX && (gene / 100 == 5 || gene / 100 == 6);
}

/* Noise, with the complexes at these values and their neighbours at a plain one; all is then multiplied by
 * `scale`. */
static void write_scores(const char *heading, double a, double b, double scale)
{
    OwRandom random = ow_random_stream(2, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "gene\t%s\nNOWHERE\t0\n", heading);
    for (unsigned gene = 0; gene < GENES; gene++)
        g_string_append_printf(text, "G%u\t%g\n", gene,
                               touches_complex(gene) ? -0.3 * scale : scale * normal(&random));
    for (unsigned i = 0; i < COMPLEX; i++)
        g_string_append_printf(text, "A%u\t%g\nB%u\t%g\n", i, scale * (a - i * 0.01), i,
                               scale * (b - i * 0.01));
    write_file("scores.tsv", text->str);
}

static const char *text_at(const OwTable *table, size_t row, const char *column)
{
    return ow_table_text(table, row, ow_table_find_column(table, column), NULL);
}

static void touching_complexes_are_found_split_and_named(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace = with_network();
    write_scores("z", 4, 3, 1);
    write_file("sets.gmt", "cohesin\t\tA0\tA1\tA2\tA3\tA4\tG900\nvague\t\tB1\tB2\tG901\n");
    g_autoptr(OwTable) table = run_commands(workspace, "load sets.gmt; subnetworks file=scores.tsv n=199");
    assert_contains(last_notes(), "left out 1 row");
    assert_contains(last_notes(), "high values count");
    assert_string_equal(text_at(table, 0, "genes"), "A0,A1,A2,A3,A4,A5,A6");
    assert_string_equal(text_at(table, 0, "name"), "cohesin");
    assert_string_equal(text_at(table, 1, "genes"), "B0,B1,B2,B3,B4,B5,B6");
    assert_string_equal(text_at(table, 1, "name"), "");
    for (size_t row = 0; row < ow_table_rows(table); row++)
        assert_string_equal(text_at(table, row, "status"), row < 2 ? "significant" : "candidate");
    assert_near(cell_of(table, "cohesin", "p"), 1.0 / 200, 1e-9);
}

/* At this z, one complex is too weak to stand alone. */
#define WEAK 1.6

static void parts_never_borrow_a_p(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace = with_network();
    write_scores("z", WEAK, WEAK, 1);
    g_autoptr(OwTable) pooled = run_commands(workspace, "subnetworks file=scores.tsv");
    assert_near(cell_of(pooled, "significant", "size"), 2 * COMPLEX, 0);
    assert_contains(text_at(pooled, 0, "parts"), "A0, A1, A2 and 4 more");
    assert_contains(text_at(pooled, 0, "parts"), "B0, B1, B2 and 4 more");
    g_autoptr(OwTable) genes = run_commands(workspace, "subnetworks file=scores.tsv rows=genes");
    assert_near(cell_of(genes, "A3", "part") + cell_of(genes, "B3", "part"), 3, 0);
    g_autoptr(OwTable) rough = run_commands(workspace, "subnetworks file=scores.tsv n=5 seed=7");
    assert_string_equal(text_at(rough, 0, "genes"), text_at(pooled, 0, "genes"));
    assert_null(run_commands(workspace, "plot subnetworks file=scores.tsv > s.svg"));

    write_scores("z", 5, WEAK, 1);
    g_autoptr(OwTable) apart = run_commands(workspace, "subnetworks file=scores.tsv");
    assert_string_equal(text_at(apart, 0, "genes"), "A0,A1,A2,A3,A4,A5,A6");
    assert_string_equal(text_at(apart, 0, "status"), "significant");
    assert_true(cell_of(apart, "B0,B1,B2,B3,B4,B5,B6", "p") > OW_SUBNETWORK_P);
}

static void each_tail_and_any_scale_serve(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace = with_network();
    write_scores("z", 4.5, -4, 1);
    g_autoptr(OwTable) both = run_commands(workspace, "subnetworks file=scores.tsv n=99");
    assert_near(cell_of(both, "A0,A1,A2,A3,A4,A5,A6", "up"), COMPLEX, 0);
    assert_near(cell_of(both, "B6,B5,B4,B3,B2,B1,B0", "down"), COMPLEX, 0);
    g_autoptr(OwTable) down = run_commands(workspace, "subnetworks file=scores.tsv n=99 sign=down");
    assert_contains(text_at(down, 0, "genes"), "B6,B5,B4,B3,B2,B1,B0");
    assert_null(strchr(text_at(down, 0, "genes"), 'A'));

    write_scores("score", 4, -0.5, -100);
    g_autoptr(OwTable) scaled = run_commands(workspace, "subnetworks file=scores.tsv n=99");
    assert_contains(last_notes(), "low values count");
    assert_contains(last_notes(), "only their order counts");
    assert_contains(text_at(scaled, 0, "genes"), "A0,A1,A2,A3,A4,A5");
    assert_string_equal(text_at(scaled, 0, "status"), "significant");

    write_file("hits.txt", "A0\nA1\nA2\nA3\nA4\nG700\nG800\n");
    g_autoptr(OwTable) hits = run_commands(workspace, "subnetworks file=hits.txt n=99");
    assert_contains(last_notes(), "lists hits only");
    assert_near(cell_of(hits, "A0,A1,A2,A3,A4", "p"), 0.01, 1e-9);
}

static void dense_signal_goes_by_rank(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace = with_network();
    OwRandom random = ow_random_stream(3, 0);
    g_autoptr(GString) text = g_string_new("gene\tpvalue\n");
    for (unsigned gene = 0; gene < GENES; gene++)
        g_string_append_printf(text, "G%u\t%g\n", gene, pow(ow_random_real(&random), 12));
    for (unsigned i = 0; i < COMPLEX; i++)
        g_string_append_printf(text, "A%u\t1e-%u\n", i, 90 - i);
    write_file("scores.tsv", text->str);
    g_autoptr(OwTable) table = run_commands(workspace, "subnetworks file=scores.tsv n=99");
    assert_contains(last_notes(), "so many genes stand out");
    assert_contains(text_at(table, 0, "genes"), "A0,A1,A2,A3,A4,A5,A6");
    assert_in_range(cell_of(table, "significant", "size"), COMPLEX, 2 * COMPLEX);
}

static void a_weak_edge_passes_little_heat(G_GNUC_UNUSED void **unused)
{
    for (unsigned strong = 0; strong < 2; strong++) {
        g_autofree char *rest = network_text();
        g_autofree char *text = g_strdup_printf("%sX\tA1\t%s\nX\tG605\t1\n", rest, strong ? "1" : "0.01");
        write_file("net.tsv", text);
        write_scores("z", 4, 0, 1);
        g_autofree char *scores = read_file("scores.tsv");
        g_autofree char *more = g_strconcat(scores, "X\t3\n", NULL);
        write_file("scores.tsv", more);
        g_autoptr(OwWorkspace) workspace = ow_workspace_new();
        g_autoptr(OwTable) table = run_commands(workspace, "load net.tsv; subnetworks file=scores.tsv n=19");
        assert_int_equal(strchr(text_at(table, 0, "genes"), 'X') != NULL, strong);
    }
}

static void only_the_strongest_edges_of_a_dense_network_count(G_GNUC_UNUSED void **unused)
{
    enum { CROWD = 1420 };
    g_autofree char *sparse = network_text();
    g_autoptr(GString) text = g_string_new(sparse);
    for (unsigned a = 0; a < CROWD; a++)
        for (unsigned b = 0; b < a; b++)
            g_string_append_printf(text, "G%u\tG%u\t0.2\n", a, b);
    write_file("dense.tsv", text->str);
    write_scores("z", 4, 0, 1);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) table = run_commands(workspace, "load dense.tsv; subnetworks file=scores.tsv n=99");
    assert_contains(last_notes(), "edges of weight 0.201 or more");
    assert_contains(text_at(table, 0, "genes"), "A0,A1,A2,A3,A4,A5,A6");
    assert_string_equal(text_at(table, 0, "status"), "significant");
}

typedef enum { NOISE, SCATTERED, HUBS, TREND, NULLS } Null;

static OwGeneScores *null_scores(const OwSparse *network, Null kind, OwRandom *random)
{
    OwGeneScores *scores = ow_gene_scores_new(network->rows);
    double mean_degree = (double)ow_sparse_entries(network) / network->rows;
    for (uint32_t gene = 0; gene < network->rows; gene++) {
        double degree = ow_sparse_degree(network, gene) / mean_degree;
        double shift = kind == TREND ? 0.3 * log(degree) : 0;
        if ((kind == SCATTERED || kind == HUBS) &&
            ow_random_real(random) < 0.02 * (kind == HUBS ? degree : 1))
            shift = 3;
        scores->z[gene] = (float)(normal(random) + shift);
    }
    return scores;
}

static void few_null_runs_have_a_call(G_GNUC_UNUSED void **unused)
{
    enum { RUNS = 60 };
    g_autoptr(OwWorkspace) workspace = with_network();
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    unsigned calls = 0;
    for (Null kind = 0; kind < NULLS; kind++) {
        OwRandom random = ow_random_stream(4, kind);
        for (unsigned run = 0; run < RUNS; run++) {
            OwGeneScores *scores = null_scores(ow_scene_merged(state->scene), kind, &random);
            g_autoptr(OwSubnetworks) found = ow_subnetworks_of(
                state->scene, scores, NULL, OW_SUBNETWORK_SHUFFLES, OW_DEFAULT_SEED, NULL, NULL);
            calls += found->significant_count > 0;
        }
    }
    assert_in_range(calls, 1, NULLS * RUNS * 7 / 100);
}

/* Each tumor has passengers in any gene, and `driven` tumors one of A0 to A4 as well. */
static void write_cohort(const char *path, uint64_t seed, unsigned driven)
{
    enum { TUMORS = 100 };
    OwRandom random = ow_random_stream(5, seed);
    g_autoptr(GString) text = g_string_new("sample\tgene\n");
    for (unsigned tumor = 0; tumor < TUMORS; tumor++) {
        for (unsigned left = 5 + ow_random_below(&random, 30); left > 0; left--)
            g_string_append_printf(text, "T%u\tG%u\n", tumor, ow_random_below(&random, GENES));
        if (tumor < driven)
            g_string_append_printf(text, "T%u\tA%u\n", tumor, tumor % 5);
    }
    write_file(path, text->str);
}

static void few_passenger_cohorts_have_a_call(G_GNUC_UNUSED void **unused)
{
    enum { RUNS = 100 };
    g_autoptr(OwWorkspace) workspace = with_network();
    unsigned calls = 0;
    for (unsigned run = 0; run < RUNS; run++) {
        write_cohort("tumors.tsv", run, 0);
        g_autoptr(OwTable) table = run_commands(workspace, "load tumors.tsv; subnetworks; unload tumors");
        calls += ow_table_rows(table) > 0 && g_str_equal(text_at(table, 0, "status"), "significant");
    }
    assert_in_range(calls, 0, RUNS * 7 / 100);
}

/* The drivers are neighbours in one set of runs, so that they are tested for exclusivity, and scattered in
 * the other. They are always independent. */
static void panels_and_copy_number_give_few_calls(G_GNUC_UNUSED void **unused)
{
    enum { RUNS = 40 };
    g_autoptr(OwWorkspace) workspace = with_network();
    g_mkdir_with_parents("study", 0700);
    unsigned calls[2] = {0};
    for (unsigned run = 0; run < 2 * RUNS; run++) {
        bool as_complex = run % 2;
        OwRandom random = ow_random_stream(6, run);
        g_autoptr(GPtrArray) genes = g_ptr_array_new_with_free_func(g_free);
        for (unsigned gene = 0; gene < STUDY_GENES; gene++) {
            unsigned place = ow_random_below(&random, gene + 1);
            g_ptr_array_insert(genes, (int)place, g_strdup_printf("G%u", gene));
        }
        for (unsigned gene = 0; as_complex && gene < COMPLEX; gene++)
            g_ptr_array_insert(genes, 0, g_strdup_printf("A%u", gene));
        write_panel_study((char **)genes->pdata, run);
        g_autoptr(OwTable) table = run_commands(workspace, "load study; subnetworks; undo");
        assert_true(!as_complex || ow_table_rows(table) > 0);
        bool called = false;
        for (size_t row = 0; row < ow_table_rows(table); row++)
            called |= as_complex ? g_str_equal(text_at(table, row, "exclusive"), "yes")
                                 : g_str_equal(text_at(table, row, "status"), "significant");
        calls[as_complex] += called;
    }
    assert_in_range(calls[false], 0, RUNS / 10);
    assert_in_range(calls[true], 0, 1);
}

/* Two drivers that share an edge are no surprise among many drivers, unless they exclude each other. */
static void exclusivity_is_evidence(G_GNUC_UNUSED void **unused)
{
    enum { TUMORS = 200, DRIVERS = 40 };
    for (unsigned exclusive = 0; exclusive < 2; exclusive++) {
        OwRandom random = ow_random_stream(7, 0);
        g_autoptr(GString) text = g_string_new("sample\tgene\n");
        for (unsigned tumor = 0; tumor < TUMORS; tumor++) {
            for (unsigned i = 0; i < 10; i++)
                g_string_append_printf(text, "T%u\tG%u\n", tumor, ow_random_below(&random, GENES));
            for (unsigned i = 0; i < 4; i++)
                g_string_append_printf(text, "T%u\tG%u\n", tumor, 3 * ow_random_below(&random, DRIVERS));
            if (tumor % 2)
                g_string_append_printf(text, "T%u\tA1\n", tumor);
            if (exclusive ? tumor % 4 == 0 : tumor % 8 < 2)
                g_string_append_printf(text, "T%u\tA2\n", tumor);
        }
        write_file("tumors.tsv", text->str);
        g_autoptr(OwWorkspace) workspace = with_network();
        g_autoptr(OwTable) table = run_commands(workspace, "load tumors.tsv; subnetworks");
        assert_true(cell_of(table, "A1,A2", "p_network") > OW_SUBNETWORK_P);
        assert_int_equal(cell_of(table, "A1,A2", "p") <= OW_SUBNETWORK_P, exclusive);
        ow_unref(run_commands(workspace, "subnetworks n=10"));
        if (exclusive)
            assert_contains(last_notes(), "significant (family-wise");
    }
}

static bool count_edge(const char *from, const char *to, G_GNUC_UNUSED double weight,
                       G_GNUC_UNUSED bool directed, void *count, G_GNUC_UNUSED GError **error)
{
    *(unsigned *)count += from[0] == 'A' && to[0] == 'A';
    return true;
}

static void a_cohort_s_subnetwork_can_be_used(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace = with_network();
    write_cohort("tumors.tsv", 0, 80);
    g_autoptr(OwTable) table = run_commands(workspace, "load tumors.tsv; subnetworks n=99");
    assert_near(cell_of(table, "significant", "size"), 5, 0);
    assert_near(cell_of(table, "significant", "patients"), 80, 0);
    assert_string_equal(text_at(table, 0, "exclusive"), "yes");
    g_autoptr(OwTable) genes = run_commands(workspace, "subnetworks n=99 rows=genes");
    assert_near(cell_of(genes, "A3", "patients"), 16, 0);
    assert_near(cell_of(genes, "A3", "p"), cell_of(table, "significant", "p"), 0);

    assert_null(run_commands(workspace, "subnetworks n=99 > s.graphml; plot subnetworks n=99 > s.svg"));
    g_autofree char *graphml = read_file("s.graphml");
    unsigned edges = 0;
    assert_true(ow_graphml_read(graphml, strlen(graphml), count_edge, &edges, NULL, NULL));
    assert_int_equal(edges, 10);
    assert_contains(graphml, "attr.name=\"patients\"");
    g_autofree char *picture = read_file("s.svg");
    assert_contains(picture, "</svg>");

    assert_refused(workspace, "seeds subnetwork=99", "there is no subnetwork 99");
    g_autoptr(OwTable) seeds = run_commands(workspace, "seeds subnetwork=1; seeds");
    assert_int_equal(ow_table_rows(seeds), 5);
}

/* Where the communities end depends on igraph's version, so this pins only what any division must give. */
static void leukemias_and_gliomas_have_their_known_modules(G_GNUC_UNUSED void **unused)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) genes = run_commands(workspace, "load builtin:tcga; subnetworks site=LAML rows=genes");
    static const char *const known[] = {"FLT3", "DNMT3A", "NPM1", "TET2", "NRAS", "KIT", "RAD21", "SMC3"};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        assert_true(cell_of(genes, known[i], "p") <= OW_SUBNETWORK_P);
    g_autoptr(OwTable) leukemias = run_commands(workspace, "subnetworks site=LAML");
    g_autofree char *text = table_text(leukemias);
    assert_contains(text, "cohesin");
    assert_null(strstr(text, "TTN"));

    g_autoptr(OwTable) gliomas = run_commands(workspace, "subnetworks site=LGG");
    assert_string_equal(text_at(gliomas, 0, "status"), "significant");
    assert_contains(text_at(gliomas, 0, "genes"), "IDH1");
    assert_contains(text_at(gliomas, 0, "parts"), "NOTCH1");
    assert_string_equal(text_at(gliomas, 1, "status"), "candidate");
}

static void a_name_must_fit(G_GNUC_UNUSED void **unused)
{
    static const struct {
        const char *genes, *name;
    } cases[] = {{"ARID1A SMARCA4 SMARCB1 ARID2 PBRM1 DNMT3A", "SWI/SNF"},
                 {"KEAP1 NFE2L2 CUL3", "NFE2L2"},
                 {"STAG2 RAD21 SMC3 SMC1A", "cohesin"},
                 {"KEAP1 NFE2L2 APC CUL3 CASP3", NULL},
                 {"SPOP CUL3", NULL},
                 {"TP53 IDH1 BRAF VHL NOTCH1 SF3B1", NULL}};
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load builtin:pathways"));
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) names = g_strsplit(cases[i].genes, " ", -1);
        uint32_t genes[COMPLEX];
        for (size_t j = 0; names[j]; j++)
            genes[j] = ow_dataset_find(state->scene->data, OW_GENE, names[j], NULL);
        g_autofree char *name = ow_name_by_set(state->scene->data, genes, g_strv_length(names)).text;
        if (cases[i].name)
            assert_contains(name, cases[i].name);
        else
            assert_null(name);
    }
}

static char *result_text(void)
{
    g_autoptr(OwWorkspace) workspace = with_network();
    g_autoptr(OwTable) table = run_commands(workspace, "subnetworks file=scores.tsv n=200");
    return table_text(table);
}

static void threads_and_instruction_sets_change_nothing(G_GNUC_UNUSED void **unused)
{
    write_scores("z", 1.7, 1.2, 1);
    OwIsa widest = ow_isa();
    ow_set_threads(3);
    g_autofree char *usual = result_text();
    ow_set_threads(1);
    assert_true(ow_set_isa(OW_ISA_BASELINE));
    g_autofree char *plain = result_text();
    ow_set_isa(widest);
    assert_contains(usual, "A0");
    assert_string_equal(plain, usual);
}

static void what_is_missing_is_named(G_GNUC_UNUSED void **unused)
{
    write_file("few.tsv", "sample\tgene\nT1\tA0\nT2\tA1\n");
    write_file("ids.tsv", "gene\tz\nENSG1\t3\nENSG2\t-1\n");
    write_file("apart.tsv", "gene\tz\nLONE\t3\n");
    write_file("lone.tsv", "sample\tgene\nT1\tLONE\n");
    g_autoptr(OwWorkspace) bare = ow_workspace_new();
    assert_null(run_commands(bare, "load few.tsv"));
    assert_refused(bare, "subnetworks", "need a gene network");
    g_autoptr(OwWorkspace) workspace = with_network();
    assert_refused(workspace, "subnetworks", "load a MAF, or give file=");
    assert_refused(workspace, "subnetworks file=ids.tsv", "none of its 2 names, such as ENSG1");
    assert_null(run_commands(workspace, "load few.tsv lone.tsv"));
    assert_refused(workspace, "subnetworks", "has 2 tumors");
    assert_refused(workspace, "subnetworks file=apart.tsv", "no gene with a score has an edge");
    assert_refused(workspace, "subnetworks file=ids.tsv site=all", "leave out site=");
    assert_refused(workspace, "subnetworks sign=up", "name it with file=");
    assert_refused(workspace, "subnetworks > s.png", ".graphml, .sif or .cyjs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(touching_complexes_are_found_split_and_named),
        cmocka_unit_test(each_tail_and_any_scale_serve),
        cmocka_unit_test(dense_signal_goes_by_rank),
        cmocka_unit_test(a_weak_edge_passes_little_heat),
        cmocka_unit_test(only_the_strongest_edges_of_a_dense_network_count),
        cmocka_unit_test(few_null_runs_have_a_call),
        cmocka_unit_test(few_passenger_cohorts_have_a_call),
        cmocka_unit_test(a_cohort_s_subnetwork_can_be_used),
        cmocka_unit_test(threads_and_instruction_sets_change_nothing),
        cmocka_unit_test(parts_never_borrow_a_p),
        cmocka_unit_test(panels_and_copy_number_give_few_calls),
        cmocka_unit_test(exclusivity_is_evidence),
        cmocka_unit_test(leukemias_and_gliomas_have_their_known_modules),
        cmocka_unit_test(a_name_must_fit),
        cmocka_unit_test(what_is_missing_is_named),
    };
    return RUN_TESTS(tests);
}
