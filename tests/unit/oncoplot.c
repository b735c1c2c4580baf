/* summary, the oncoplot and the lollipop, on a cohort small enough to count by hand. */
#include "commands/pictures/plot_type.h"
#include "present/cohort/oncoplot_figure.h"
#include "tests/support/support.h"

/* P1 has two samples that share a variant. P5 has only a silent one. */
static const char MAF[] = "Hugo_Symbol\tTumor_Sample_Barcode\tpatient\tVariant_Classification\tHGVSp_"
                          "Short\tReference_Allele\tTumor_Seq_Allele2\n"
                          "KRAS\tS1a\tP1\tMissense_Mutation\tp.G12D\tG\tA\n"
                          "KRAS\tS1b\tP1\tMissense_Mutation\tp.G12D\tG\tA\n"
                          "KRAS\tS1b\tP1\tMissense_Mutation\tp.G12V\tG\tT\n"
                          "TP53\tS2\tP2\tNonsense_Mutation\tp.R213*\tC\tT\n"
                          "KRAS\tS3\tP3\tMissense_Mutation\tp.G12D\tG\tA\n"
                          "TP53\tS3\tP3\tSplice_Site\t\tT\tG\n"
                          "TP53\tS4\tP4\tFrame_Shift_Del\tp.P72fs\tC\t-\n"
                          "KRAS\tS5\tP5\tSilent\tp.G13=\tC\tT\n";

static OwWorkspace *with_cohort(void)
{
    write_file("cohort.maf", MAF);
    write_file("clinical.tsv", "sample\tarm\nS1a\tb\nS1b\tb\nS2\ta\nS3\tb\nS5\ta\n");
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load cohort.maf clinical.tsv"));
    return workspace;
}

static char *written_by(OwWorkspace *workspace, const char *command)
{
    assert_null(run_commands(workspace, "%s > out.tsv", command));
    return read_file("out.tsv");
}

static void the_summary_counts_by_patient(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort();
    g_autofree char *text = written_by(workspace, "summary");
    static const char *const rows[] = {"patients\tall\t5\t",
                                       "samples\tall\t6\t",
                                       "with no alteration\t1\t0.2",
                                       "median\t1\t",
                                       "most\t2\t",
                                       "alterations\tall\t6\t",
                                       "missense\t3\t0.5",
                                       "background variants\tall\t1\t",
                                       "C>T\t4\t",
                                       "C>A\t1\t",
                                       "T>G\t1\t"};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_contains(text, rows[i]);
}

static void patients_fall_as_a_waterfall_within_their_blocks(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort();
    g_autofree char *plain = written_by(workspace, "plot oncoplot genes=KRAS,TP53");
    assert_string_equal(plain, "patient\tburden\tTP53\tKRAS\n"
                               "P3\t2\tsplice\tmissense\n"
                               "P4\t1\tframeshift\twild type\n"
                               "P2\t1\tnonsense\twild type\n"
                               "P1\t2\twild type\tmissense\n"
                               "P5\t0\twild type\twild type\n");
    g_autofree char *blocks = written_by(workspace, "plot oncoplot genes=TP53 by=arm");
    assert_string_equal(blocks, "patient\tburden\tarm\tTP53\n"
                                "P2\t1\ta\tnonsense\n"
                                "P5\t0\ta\twild type\n"
                                "P3\t2\tb\tsplice\n"
                                "P1\t2\tb\twild type\n"
                                "P4\t1\t\tframeshift\n");
}

static void what_was_not_assayed_is_not_wild_type(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort();
    write_file("copies.tsv", "Hugo_Symbol\tS2\tS6\nKRAS\t2\t0\nMYC\t2\t-2\n");
    assert_null(run_commands(workspace, "load copies.tsv kind=copy-number"));
    g_autofree char *text = written_by(workspace, "plot oncoplot genes=KRAS,TP53,MYC");
    assert_contains(text, "patient\tburden\tTP53\tKRAS\tMYC\n");
    assert_contains(text, "P2\t1\tnonsense\tamplification\tamplification\n");
    assert_contains(text, "P4\t1\tframeshift\twild type\tpartly assayed\n");
    assert_contains(text, "S6\t\tnot assayed\tpartly assayed\tdeletion\n");
}

static void rows_keep_to_their_pathways(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load demo; site SKCM"));
    g_autofree char *plain = written_by(workspace, "plot oncoplot genes=BRAF,MAP2K1,ARID2");
    g_autofree char *grouped = written_by(workspace, "plot oncoplot genes=BRAF,MAP2K1,ARID2 rows=pathways");
    assert_contains(plain, "\tBRAF\tARID2\tMAP2K1\n");
    assert_contains(grouped, "\tBRAF\tMAP2K1\tARID2\n");
}

static void a_lollipop_counts_each_patient_once_for_a_change(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_cohort();
    g_autofree char *text = written_by(workspace, "plot lollipop gene=KRAS");
    assert_string_equal(text,
                        "residue\tchange\tclass\tpatients\n12\tG12D\tmissense\t2\n12\tG12V\tmissense\t1\n");
    assert_null(run_commands(workspace, "plot lollipop gene=TP53 length=393 > tp53.pdf"));
    assert_refused(workspace, "plot lollipop gene=TP53 length=100 > a.pdf", "from 213");
    assert_refused(workspace, "plot lollipop gene=KRAS group=arm=a > a.pdf", "not mutated");
    assert_refused(workspace, "plot lollipop > a.pdf", "needs a gene");
}

static void a_huge_cohort_makes_a_small_figure(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) links = g_string_new("sample\tgene\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned sample = 0; sample < 10000; sample++)
        for (unsigned hit = 0; hit < 4; hit++)
            g_string_append_printf(links, "S%u\tG%d\n", sample, g_rand_int_range(random, 0, 20));
    write_file("huge.tsv", links->str);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load huge.tsv; plot oncoplot top=20 > huge.svg"));
    g_autofree char *svg = read_file("huge.svg");
    assert_in_range(strlen(svg), 10000, 2000000);
    assert_refused(workspace, "plot oncoplot names=yes > a.svg", "room for 80");
}

static char *picture_of(OwWorkspace *workspace, const char *plot)
{
    assert_null(run_commands(workspace, "plot %s > picture.svg", plot));
    return read_file("picture.svg");
}

/* As AR in prostate cancer: the second hotspot is hemmed in by a taller and a shorter neighbour. */
static void a_lollipop_labels_the_commonest_residues_first(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *change;
        unsigned patients;
    } changes[] = {{"L702H", 30}, {"H875Y", 22}, {"T878A", 12}, {"T878S", 6},
                   {"W742C", 9},  {"F877L", 2},  {"D891H", 17}, {"M896V", 15}};
    g_autoptr(GString) text = g_string_new("Hugo_Symbol\tTumor_Sample_Barcode\tHGVSp_Short\n");
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++)
        for (unsigned patient = 0; patient < changes[i].patients; patient++)
            g_string_append_printf(text, "AR\tP%zu-%u\tp.%s\n", i, patient, changes[i].change);
    write_file("ar.maf", text->str);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    run_commands(workspace, "load ar.maf");
    g_autofree char *picture = picture_of(workspace, "lollipop gene=AR");
    static const char *const labels[] = {">L702H<", ">H875Y<", ">T878A/S<", ">D891H<", ">M896V<"};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        assert_contains(picture, labels[i]);
}

static void domains_are_drawn_only_on_the_protein_that_they_fit(G_GNUC_UNUSED void **state)
{
    write_file("real.maf", "Hugo_Symbol\tTumor_Sample_Barcode\tHGVSp_Short\n"
                           "TP53\tA\tp.R175H\nCDKN2A\tA\tp.R80*\nEGFR\tB\tp.L1300R\n");
    write_file("own.tsv", "gene\tprotein_length\tstart\tend\tdomain\nTP53\t393\t102\t292\tDNA <binding>\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    run_commands(workspace, "load real.maf");
    g_autofree char *fitting = picture_of(workspace, "lollipop gene=TP53");
    assert_contains(fitting, ">P53_tetramer<");
    g_autofree char *shorter = picture_of(workspace, "lollipop gene=TP53 length=354");
    assert_null(strstr(shorter, "P53_"));
    g_autofree char *overrun = picture_of(workspace, "lollipop gene=EGFR");
    assert_null(strstr(overrun, "Furin"));
    /* Pfam's entry for this gene is ARF's, which is read in another frame than p16. */
    g_autofree char *other_protein = picture_of(workspace, "lollipop gene=CDKN2A");
    assert_null(strstr(other_protein, "Arf"));
    run_commands(workspace, "load own.tsv");
    g_autofree char *own = picture_of(workspace, "lollipop gene=TP53");
    assert_contains(own, ">DNA &lt;binding&gt;<");
    assert_null(strstr(own, "P53_"));
}

static void a_stray_word_leaves_a_track_one_of_numbers(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_new("sample\tgene\nS0\tG\n");
    g_autoptr(GString) ages = g_string_new("sample\tage\nS0\tadult\n");
    for (unsigned i = 1; i <= 50; i++) {
        g_string_append_printf(text, "S%u\tG\n", i);
        g_string_append_printf(ages, "S%u\t%u\n", i, 20 + i);
    }
    write_file("many.tsv", text->str);
    write_file("ages.tsv", ages->str);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    run_commands(workspace, "load many.tsv ages.tsv");
    g_autofree char *picture = picture_of(workspace, "oncoplot genes=G tracks=age");
    assert_contains(picture, ">21 to 30<");
}

static void grades_stand_in_order_and_darken(G_GNUC_UNUSED void **state)
{
    write_file("graded.tsv", "sample\tgene\nA\tG\nB\tG\nC\tG\nD\tG\n");
    write_file("grades.tsv", "sample\tgleason\nA\t10\nB\t6\nC\t7\nD\tUnknown\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    run_commands(workspace, "load graded.tsv grades.tsv");
    g_autoptr(OwState) loaded = ow_workspace_state(workspace);
    g_auto(OwPlot) plot = {0};
    assert_true(ow_call_plot(&(OwCall){.state = loaded}, "oncoplot genes=G tracks=gleason", &plot, NULL));
    const OwTrack *track = ((const OwOncoplotFigure *)plot.data)->tracks->pdata[0];
    const OwKey *swatches = (const OwKey *)track->swatches->data;
    static const char *const labels[] = {"6", "7", "10", "Unknown"};
    assert_int_equal(track->swatches->len, G_N_ELEMENTS(labels));
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        assert_string_equal(swatches[i].label, labels[i]);
    for (size_t i = 1; i < 3; i++)
        assert_true((swatches[i].colour >> 8 & 0xff) < (swatches[i - 1].colour >> 8 & 0xff));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_counts_by_patient),
        cmocka_unit_test(patients_fall_as_a_waterfall_within_their_blocks),
        cmocka_unit_test(what_was_not_assayed_is_not_wild_type),
        cmocka_unit_test(rows_keep_to_their_pathways),
        cmocka_unit_test(a_lollipop_labels_the_commonest_residues_first),
        cmocka_unit_test(domains_are_drawn_only_on_the_protein_that_they_fit),
        cmocka_unit_test(a_stray_word_leaves_a_track_one_of_numbers),
        cmocka_unit_test(grades_stand_in_order_and_darken),
        cmocka_unit_test(a_lollipop_counts_each_patient_once_for_a_change),
        cmocka_unit_test(a_huge_cohort_makes_a_small_figure),
    };
    return RUN_TESTS(tests);
}
