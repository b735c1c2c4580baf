/* The test behind `drivers`, on simulated MAFs. */
#include <math.h>

#include "analysis/drivers/drivers.h"
#include "base/parallel.h"
#include "base/random.h"
#include "base/statistics.h"
#include "tests/support/support.h"

#define MAF_HEADER "Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification"
#define PLACE_HEADER "\tHGVSp_Short\tChromosome\tStart_Position\n"

enum { MAF_GENES = 3000, MAF_TUMORS = 120, ONCOGENE = 1, SUPPRESSOR = 2, HOTSPOT = 132, LONG_GENE = 3 };

typedef struct {
    uint64_t seed;
    bool has_drivers;
    bool no_silent, no_positions, no_lengths, wrong_lengths;
    unsigned panel;  /* only the first so many genes are sequenced; 0 for all */
    unsigned tumors; /* 0 for MAF_TUMORS */
    bool leaks;      /* of germline variants, half of them silent */
    bool unstable;   /* one tumor in five, with frameshifts at microsatellites */
} Study;

static unsigned length_of(unsigned gene)
{
    return gene == LONG_GENE ? 20000 : 200 + 130 * (gene % 7);
}

static void add_maf_row(GString *rows, const Study *study, unsigned tumor, unsigned gene, const char *class,
                        unsigned residue)
{
    if (study->no_silent && g_str_equal(class, "Silent"))
        return;
    g_string_append_printf(rows, "G%u\tT%u\t%s", gene, tumor, class);
    if (!study->no_positions)
        g_string_append_printf(rows, "\tp.%c%uH\t%u\t%u", "ACRDEFGHIKLMRNPQSTVY"[residue % 20], residue,
                               1 + gene % 20, gene / 20 * 200000 + 3 * residue);
    g_string_append_c(rows, '\n');
}

static void add_maf_tumor(GString *rows, const Study *study, OwRandom *random, unsigned tumor)
{
    static const char *const CLASSES[] = {"Silent", "Silent", "Silent", "Nonsense_Mutation",
                                          "Frame_Shift_Del"};
    double rate = (tumor % 40 == 39 ? 6e-4 : 3e-5) * (study->panel ? 5 : 1);
    for (unsigned gene = 0; gene < (study->panel ? study->panel : MAF_GENES); gene++) {
        /* Genes differ in ways that no file tells. */
        double mean = rate * length_of(gene) * (0.6 + 0.2 * (gene % 5));
        double left = ow_random_real(random);
        while (left > exp(-mean)) {
            unsigned draw = ow_random_below(random, 14);
            add_maf_row(rows, study, tumor, gene,
                        draw < G_N_ELEMENTS(CLASSES) ? CLASSES[draw] : "Missense_Mutation",
                        1 + ow_random_below(random, length_of(gene)));
            left *= ow_random_real(random);
        }
    }
    for (unsigned site = 0; study->leaks && site < 40; site++)
        if (ow_random_below(random, 400) <= site)
            add_maf_row(rows, study, tumor, 10 + 7 * site, site % 2 ? "Silent" : "Missense_Mutation", 50);
    for (unsigned site = 0; study->unstable && tumor % 5 == 0 && site < 200; site++)
        if (ow_random_below(random, 10 + site) < 6)
            add_maf_row(rows, study, tumor, 10 + site, "Frame_Shift_Del", 70);
    if (study->has_drivers && tumor % 4 == 0)
        add_maf_row(rows, study, tumor, ONCOGENE, "Missense_Mutation", HOTSPOT);
    if (study->has_drivers && tumor % 5 == 1)
        add_maf_row(rows, study, tumor, SUPPRESSOR, "Nonsense_Mutation", 1 + 3 * tumor % 400);
}

/* Writes study.maf and lengths.tsv, and loads them. */
static OwWorkspace *with_study(Study study)
{
    OwRandom random = ow_random_stream(study.seed, 0);
    g_autoptr(GString) rows = g_string_new(MAF_HEADER);
    g_string_append(rows, study.no_positions ? "\n" : PLACE_HEADER);
    for (unsigned tumor = 0; tumor < (study.tumors ? study.tumors : MAF_TUMORS); tumor++)
        add_maf_tumor(rows, &study, &random, tumor);
    g_autoptr(GString) lengths = g_string_new("gene\tlength\n");
    for (unsigned gene = 0; gene < MAF_GENES; gene++)
        g_string_append_printf(lengths, "G%u\t%u\n", gene,
                               study.wrong_lengths && gene % 100 == LONG_GENE ? 131 : length_of(gene));
    write_file("study.maf", rows->str);
    write_file("lengths.tsv", lengths->str);
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load study.maf %s", study.no_lengths ? "" : "lengths.tsv"));
    return workspace;
}

static const char *text_of(const OwTable *table, size_t row, const char *column)
{
    return ow_table_text(table, row, (size_t)ow_table_find_column(table, column), NULL);
}

static const char *text_for(const OwTable *table, const char *key, const char *column)
{
    return text_of(table, (size_t)cell_of(table, key, "rank") - 1, column);
}

static void append_to_study(const char *rows)
{
    g_autofree char *before = read_file("study.maf");
    g_autofree char *after = g_strconcat(before, rows, NULL);
    write_file("study.maf", after);
}

static const Study SHORTFALLS[] = {
    {0},
    {.no_silent = true},
    {.no_positions = true},
    {.no_lengths = true},
    {.wrong_lengths = true},
    {.panel = 300},
    {.panel = 300, .no_silent = true, .no_lengths = true},
    {.tumors = 30},
    {.unstable = true},
    {.leaks = true}, /* last, since a hotspot then needs the prior */
};

static void drivers_are_called_whatever_the_files_lack(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; !SHORTFALLS[i].leaks; i++) {
        Study study = SHORTFALLS[i];
        study.has_drivers = true;
        g_autoptr(OwWorkspace) workspace = with_study(study);
        g_autoptr(OwTable) table = run_commands(workspace, "drivers top=all");
        assert_true(cell_of(table, "G2", "q") < OW_DRIVER_Q);
        assert_true(cell_of(table, "G1", "rank") <= 2);
        assert_true(study.no_positions || cell_of(table, "G1", "q") < OW_DRIVER_Q);
        assert_true(cell_of(table, "G3", "tumors") > cell_of(table, "G1", "tumors"));
        assert_true(cell_of(table, "G3", "q") > OW_DRIVER_Q);
    }
}

static void passengers_are_seldom_called(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(SHORTFALLS); i++) {
        unsigned with_a_call = 0;
        double small_p = 0;
        double genes = 0;
        for (Study study = SHORTFALLS[i]; study.seed < 10; study.seed++) {
            g_autoptr(OwWorkspace) workspace = with_study(study);
            g_autoptr(OwTable) table = run_commands(workspace, "drivers top=all");
            with_a_call += ow_table_number(table, 0, (size_t)ow_table_find_column(table, "q")) < OW_DRIVER_Q;
            for (size_t row = 0; row < ow_table_rows(table); row++)
                small_p += ow_table_number(table, row, (size_t)ow_table_find_column(table, "p")) < 0.01;
            genes += study.panel ? study.panel : MAF_GENES;
        }
        assert_in_range(with_a_call, 0, 1);
        assert_true(small_p / genes < 0.01);
    }
}

static void the_prior_clears_a_known_hotspot_among_leaks(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_study((Study){.has_drivers = true, .leaks = true, .panel = 300});
    write_file("known.tsv", "SYMBOL\tCOHORT\tCANCER_TYPE\tQVALUE_COMBINATION\tROLE\t2D_CLUSTERS\n"
                            "G1\tC\tX\t0\tAct\t132:132\n");
    g_autoptr(OwTable) table = run_commands(workspace, "drivers prior=known.tsv");
    assert_true(cell_of(table, "G1", "q") < cell_of(table, "G1", "p") / 100);
    assert_true(cell_of(table, "G1", "q_no_network") > OW_DRIVER_Q);
    assert_contains(last_notes(), "; 2 genes at q < 0.1");
    g_autoptr(OwTable) reasons = run_commands(workspace, "drivers prior=known.tsv why=G1");
    g_autofree char *text = table_text(reasons);
    assert_contains(text, "the prior rules them out");
}

static double q_of(OwWorkspace *workspace, const char *commands, const char *gene)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s; drivers top=all", commands);
    return cell_of(table, gene, "q");
}

/* NPM1 in AML is the model for the frameshifts. */
static void more_carriers_never_raise_q(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *class;
        unsigned step;
    } KINDS[] = {{"Frame_Shift_Ins", 0}, {"Missense_Mutation", 0}, {"Nonsense_Mutation", 2}};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(KINDS); i++) {
        Study study = {.seed = i, .panel = i % 2 ? 200 : 0, .no_silent = i % 2};
        g_autoptr(OwWorkspace) workspace = with_study(study);
        double before = 1;
        for (unsigned tumor = 0, carriers = 6; carriers <= 96; carriers *= 2) {
            g_autoptr(GString) rows = g_string_new(NULL);
            for (; tumor < carriers; tumor++)
                add_maf_row(rows, &study, tumor, 7, KINDS[i / 2].class, 5 + tumor * KINDS[i / 2].step);
            append_to_study(rows->str);
            double q = q_of(workspace, "unload study; load study.maf", "G7");
            assert_true(q <= before && q > 0);
            assert_true(carriers < 24 || q < OW_DRIVER_Q);
            before = q;
        }
    }
}

static void more_tumors_never_lose_a_call(G_GNUC_UNUSED void **state)
{
    for (unsigned tumors = 200; tumors <= 12800; tumors *= 8) {
        Study study = {
            .seed = tumors, .has_drivers = true, .no_silent = true, .panel = 200, .tumors = tumors};
        g_autoptr(OwWorkspace) workspace = with_study(study);
        g_autoptr(OwTable) table = run_commands(workspace, "drivers");
        assert_true(cell_of(table, "G1", "q") < 1e-4 && cell_of(table, "G2", "q") < 1e-4);
        assert_contains(last_notes(), "; 2 genes at q < 0.1");
    }
}

static void dealing_rows_into_files_changes_nothing(G_GNUC_UNUSED void **state)
{
    enum { FILES = 40, TUMORS = 400 };
    Study study = {.has_drivers = true, .panel = 200, .tumors = TUMORS};
    g_autoptr(OwWorkspace) workspace = with_study(study);
    g_autoptr(OwTable) whole = run_commands(workspace, "drivers top=all");
    OwRandom random = ow_random_stream(study.seed, 0);
    for (unsigned file = 0, tumor = 0; file < FILES; file++) {
        g_autoptr(GString) rows = g_string_new(MAF_HEADER PLACE_HEADER);
        for (; tumor < (file + 1) * TUMORS / FILES; tumor++)
            add_maf_tumor(rows, &study, &random, tumor);
        g_autofree char *path = g_strdup_printf("dealt/part%u.maf", file);
        write_file(path, rows->str);
    }
    g_autoptr(OwTable) dealt = run_commands(workspace, "unload study; load dealt; drivers top=all");
    g_autofree char *whole_text = table_text(whole);
    g_autofree char *dealt_text = table_text(dealt);
    assert_string_equal(whole_text, dealt_text);
}

static void files_of_other_panels_stay_apart(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_study((Study){.panel = 300});
    OwRandom random = ow_random_stream(1, 0);
    g_autoptr(GString) rows = g_string_new(MAF_HEADER PLACE_HEADER);
    for (unsigned tumor = MAF_TUMORS; tumor < 2 * MAF_TUMORS; tumor++)
        add_maf_tumor(rows, &(Study){.panel = 100}, &random, tumor);
    write_file("narrow.maf", rows->str);
    g_autoptr(OwTable) table = run_commands(workspace, "load narrow.maf; drivers top=all");
    assert_near(cell_of(table, "G3", "assayed"), 2 * MAF_TUMORS, 0);
    assert_near(cell_of(table, "G209", "assayed"), MAF_TUMORS, 0);
}

/* Every fourth tumor has the planted hotspot, and every fifth a planted truncation. */
static void chances_add_up_to_the_planted_drivers(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_study((Study){.has_drivers = true});
    double of_planted = 0;
    unsigned false_leads = 0;
    for (unsigned tumor = 0; tumor < MAF_TUMORS; tumor++) {
        g_autoptr(OwTable) table = run_commands(workspace, "drivers sample=T%u top=all", tumor);
        for (size_t row = 0; row < ow_table_rows(table); row++) {
            bool is_planted = (tumor % 4 == 0 && g_str_equal(text_of(table, row, "gene"), "G1")) ||
                              (tumor % 5 == 1 && g_str_equal(text_of(table, row, "gene"), "G2"));
            double chance = ow_table_number(table, row, (size_t)ow_table_find_column(table, "chance"));
            of_planted += is_planted ? chance : 0;
            false_leads += !is_planted && chance > 0.5;
        }
    }
    assert_near(of_planted, MAF_TUMORS / 4.0 + MAF_TUMORS / 5.0, 2);
    assert_in_range(false_leads, 0, of_planted / 10);
}

static void threads_change_nothing(G_GNUC_UNUSED void **state)
{
    g_auto(GStrv) texts = g_new0(char *, 3);
    for (unsigned i = 0; i < 2; i++) {
        g_autoptr(OwWorkspace) workspace = with_study((Study){.has_drivers = true});
        ow_set_threads(1 + 2 * i);
        g_autoptr(OwTable) table = run_commands(workspace, "drivers top=all");
        texts[i] = table_text(table);
    }
    ow_set_threads(0);
    assert_string_equal(texts[0], texts[1]);
}

static void the_evidence_is_shown(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_study((Study){.has_drivers = true});
    g_autoptr(OwTable) table = run_commands(workspace, "drivers");
    assert_string_equal(text_for(table, "G1", "role"), "oncogene");
    assert_string_equal(text_for(table, "G1", "hotspot"), "R132");
    assert_near(cell_of(table, "G1", "hotspot_tumors"), 30, 0);
    assert_string_equal(text_for(table, "G2", "role"), "tumor suppressor");
    assert_in_range(cell_of(table, "G2", "truncating"), 24, 26);
    g_autoptr(OwTable) why = run_commands(workspace, "drivers why=G1");
    g_autofree char *words = table_text(why);
    assert_contains(words, "R132 is changed in 30 tumors");
    assert_near(cell_of(why, "in all", "p"), cell_of(table, "G1", "p"), 0);
}

static void a_network_changes_no_figure(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_study((Study){.has_drivers = true});
    g_autoptr(GString) edges = g_string_new("gene1\tgene2\n");
    for (unsigned gene = 10; gene < MAF_GENES; gene++)
        g_string_append_printf(edges, "G%u\tG%u\nG%u\tG1\n", gene, 4 + gene % 6, gene);
    write_file("net.tsv", edges->str);
    g_autoptr(OwTable) alone = run_commands(workspace, "drivers");
    g_autoptr(OwTable) table = run_commands(workspace, "load net.tsv; drivers");
    assert_true(cell_of(table, "G1", "degree") > 1000);
    assert_near(cell_of(table, "G2", "q"), cell_of(alone, "G2", "q"), 0);
    assert_near(cell_of(table, "G1", "score"), cell_of(alone, "G1", "score"), 0);
}

static void a_hotspot_outranks_another_change_of_its_gene(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_study((Study){.has_drivers = true});
    append_to_study("G1\tT0\tMissense_Mutation\tp.R222C\t2\t666\n");
    g_autoptr(OwTable) table =
        run_commands(workspace, "unload study; load study.maf; drivers sample=T0 top=all");
    assert_string_equal(text_of(table, 0, "change"), "R132H");
    assert_string_equal(text_of(table, 0, "class"), "missense");
    assert_near(cell_of(table, "R132H", "hotspot_tumors"), 29, 0);
    assert_true(cell_of(table, "R132H", "chance") > 0.95);
    assert_true(cell_of(table, "R222C", "chance") < 0.5);
    assert_true(ow_table_number(table, 2, (size_t)ow_table_find_column(table, "chance")) < 0.2);
}

static void a_patient_counts_once_and_never_for_themselves(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_study((Study){0});
    g_autoptr(GString) rows = g_string_new(NULL);
    g_autoptr(GString) patients = g_string_new("SAMPLE_ID\tPATIENT_ID\n");
    for (unsigned sample = 0; sample < 12; sample++) {
        g_string_append_printf(rows, "NEW\tS%u\tNonsense_Mutation\tp.R%u*\t21\t%u\n", sample, 9 + sample,
                               100 + 50 * sample);
        g_string_append_printf(patients, "S%u\tP\n", sample);
    }
    append_to_study(rows->str);
    write_file("patients.tsv", patients->str);
    g_autoptr(OwTable) apart = run_commands(workspace, "unload study; load study.maf; drivers");
    assert_true(cell_of(apart, "NEW", "q") < OW_DRIVER_Q);
    g_autoptr(OwTable) by_others = run_commands(workspace, "drivers sample=S0");
    assert_true(cell_of(by_others, "NEW", "chance") > 0.99);
    g_autoptr(OwTable) together = run_commands(workspace, "load patients.tsv; drivers top=all");
    assert_near(cell_of(together, "NEW", "tumors"), 1, 0);
    assert_true(cell_of(together, "NEW", "q") > OW_DRIVER_Q);
    g_autoptr(OwTable) own = run_commands(workspace, "drivers sample=S0");
    assert_near(cell_of(own, "NEW", "tumors"), 0, 0);
    assert_true(cell_of(own, "NEW", "chance") < 0.5);
}

static void a_prior_costs_an_unlisted_gene_at_most_half(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_study((Study){.has_drivers = true});
    write_file("known.txt", "G1\nG3\nUNHEARD\n");
    g_autoptr(OwTable) even = run_commands(workspace, "drivers top=all");
    g_autoptr(OwTable) table = run_commands(workspace, "drivers prior=known.txt top=all");
    assert_contains(last_notes(), "the prior is 2 of the 3 genes of known.txt");
    assert_true(cell_of(table, "G1", "q") < cell_of(even, "G1", "q") / 100);
    assert_near(cell_of(table, "G2", "q") / cell_of(even, "G2", "q"), 2, 1e-3);
    assert_near(cell_of(table, "G1", "p"), cell_of(even, "G1", "p"), 0);
    assert_near(cell_of(table, "G1", "q_no_network"), cell_of(even, "G1", "q"), 0);
    size_t q = (size_t)ow_table_find_column(table, "q");
    for (size_t row = 1; row < ow_table_rows(table); row++)
        assert_true(ow_table_number(table, row, q) >= ow_table_number(table, row - 1, q));
    g_autoptr(OwTable) why = run_commands(workspace, "drivers prior=known.txt why=G2");
    assert_near(cell_of(why, "prior", "factor"), 0.5, 1e-6);
    write_file("strangers.txt", "UNHEARD\nUNSEEN\n");
    assert_refused(workspace, "drivers prior=strangers.txt", "none of its names");
    assert_refused(workspace, "drivers prior=study.maf", "takes one list of genes");
}

static void copy_number_leads_but_is_not_tested(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_study((Study){0});
    g_autoptr(GString) rows = g_string_new("sample\tgene\n");
    for (unsigned tumor = 0; tumor < MAF_TUMORS; tumor++) {
        g_string_append_printf(rows, "T%u\tG%u\n", tumor, 1000 + tumor);
        if (tumor % 4 == 0)
            g_string_append_printf(rows, "T%u\tG50\nT%u\tG%u\n", tumor, tumor, tumor % 20 ? 51 : 900 + tumor);
    }
    write_file("gains.tsv", rows->str);
    g_autoptr(OwTable) table = run_commands(workspace, "load gains.tsv kind=copy-number; drivers");
    assert_contains(last_notes(), "recur most in G50\n");
    assert_true(cell_of(table, "G50", "rank") <= 2);
    assert_false(cell_of(table, "G50", "q") < OW_DRIVER_Q);
}

static void a_fold_hides_its_links(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_study((Study){.has_drivers = true});
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    const OwSparse *links = now->scene->links[OW_TUMORS];
    uint32_t gene = ow_dataset_find(now->scene->data, OW_GENE, "G1", NULL);
    g_autofree bool *kept = g_new(bool, ow_sparse_entries(links));
    for (uint32_t entry = 0; entry < ow_sparse_entries(links); entry++)
        kept[entry] = links->column[entry] != gene;
    g_autoptr(OwSparse) fewer = ow_sparse_filter(links, kept);
    g_autoptr(OwScene) fold = ow_scene_with_links(now->scene, OW_TUMORS, fewer);
    g_autoptr(OwGroup) group = ow_group_everyone(fold->data->cohort);
    g_autoptr(OwDrivers) whole = ow_drivers_of(now->scene, group, NULL, NULL);
    g_autoptr(OwDrivers) blind = ow_drivers_of(fold, group, NULL, NULL);
    assert_true(whole->genes[gene].chance > 0.99);
    assert_int_equal(blind->genes[gene].patients, 0);
    assert_true(blind->genes[gene].chance < 0.01);
}

/* With a shape of 1 the count is geometric, whose tail is known. */
static void the_tail_is_exact_far_out(G_GNUC_UNUSED void **state)
{
    for (unsigned count = 1; count <= 100000; count *= 10)
        assert_near(ow_negative_binomial_log_p(count, 2, 1) / (count * log(2.0 / 3)), 1, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drivers_are_called_whatever_the_files_lack),
        cmocka_unit_test(passengers_are_seldom_called),
        cmocka_unit_test(the_prior_clears_a_known_hotspot_among_leaks),
        cmocka_unit_test(more_carriers_never_raise_q),
        cmocka_unit_test(more_tumors_never_lose_a_call),
        cmocka_unit_test(dealing_rows_into_files_changes_nothing),
        cmocka_unit_test(files_of_other_panels_stay_apart),
        cmocka_unit_test(chances_add_up_to_the_planted_drivers),
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(the_evidence_is_shown),
        cmocka_unit_test(a_network_changes_no_figure),
        cmocka_unit_test(a_hotspot_outranks_another_change_of_its_gene),
        cmocka_unit_test(a_patient_counts_once_and_never_for_themselves),
        cmocka_unit_test(a_prior_costs_an_unlisted_gene_at_most_half),
        cmocka_unit_test(copy_number_leads_but_is_not_tested),
        cmocka_unit_test(a_fold_hides_its_links),
        cmocka_unit_test(the_tail_is_exact_far_out),
    };
    return RUN_TESTS(tests);
}
