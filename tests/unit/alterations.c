/* Tables of alterations and whole studies: which rows count, and what is kept of each. */
#include "data/cohort/cohort.h"
#include "io/formats/cohorts/classes.h"
#include "tests/support/reading.h"

static void one_vocabulary_serves_every_annotator(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *words;
        unsigned meaning;
    } WORDS[] = {{"Missense_Mutation", OW_MISSENSE},
                 {"nonsynonymous SNV", OW_MISSENSE},
                 {"Substitution - Missense", OW_MISSENSE},
                 {"NON_SYNONYMOUS_CODING", OW_MISSENSE},
                 {"Substitution - coding silent", OW_SILENT},
                 {"stop_retained_variant", OW_SILENT},
                 {"nonframeshift deletion", OW_IN_FRAME},
                 {"frameshift deletion", OW_FRAMESHIFT},
                 {"Deletion - Frameshift", OW_FRAMESHIFT},
                 {"splice_region_variant&stop_gained", OW_NONSENSE},
                 {"splice_donor_region_variant;intron_variant", OW_NONCODING},
                 {"splice_donor_variant,intron_variant", OW_SPLICE},
                 {"Splice_Region", OW_NONCODING},
                 {"ncRNA_splicing", OW_NONCODING},
                 {"exonic;splicing", OW_SPLICE},
                 {"ITD", OW_IN_FRAME},
                 {"HOMDEL", OW_DELETION},
                 {"synonymous_variant;novel", OW_WORD_UNKNOWN},
                 {"", OW_WORD_UNKNOWN}};
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        assert_int_equal(ow_class_of_words(WORDS[i].words), WORDS[i].meaning);
}

#define MAF "Hugo_Symbol\tVariant_Classification\tTumor_Sample_Barcode"
#define TWO_VARIANTS "#version 2.4\n" MAF "\nA\tMissense_Mutation\tS1\nB\tSilent\tS1\n"

static void variants_keep_their_details(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"m", NULL,
         MAF
         "\tHGVSp_Short\tChromosome\tStart_Position\tReference_Allele\tTumor_Seq_Allele1\tTumor_Seq_Allele2\n"
         "A\tMissense_Mutation\tS1\tp.R175H\tchr17\t75\tC\tC\tT\nB\tNonsense_Mutation\tS1\tp.Gln3Ter\tX\t1e+"
         "05\tG\tA\tG\nC\tFrame_Shift_Del\tS1\tp.?\t2\t9\tA\tA\t-\n",
         "m sample-gene: S1>A:missense:R175H@175:17:75:C>T S1>B:nonsense:Q3*@3:23:100000:G>A "
         "S1>C:frameshift:2:9"},
        {"m", NULL, TWO_VARIANTS, "m sample-gene: S1>A:missense S1>B~silent"},
        {"m", "variants=all", TWO_VARIANTS, "m sample-gene: S1>A:missense S1>B:silent"},
        {"m", "variants=intron,silent", TWO_VARIANTS, "m sample-gene: S1>A~missense S1>B:silent"},
        {"m", "variants=missens", TWO_VARIANTS, "refused: m: no variant is of a class that variants= names"},
        {"m", NULL, MAF "\nTERT\t5'Flank\tS1\nA\t5'Flank\tS1\n",
         "m sample-gene: S1>TERT:promoter S1>A~non-coding"},
        {"m", NULL, TWO_VARIANTS "C\tOdd\tS1\n",
         "m sample-gene: S1>A:missense S1>B~silent; line 5: an unknown class"},
        {"m", "variants=nonsilent,odd", TWO_VARIANTS "C\tOdd\tS1\n",
         "m sample-gene: S1>A:missense S1>B~silent S1>C:mutation"},
        {"m", NULL, MAF "\nC\tOdd\tS1\n", "refused: m: most rows have no class that is known: Odd;"});
}

#define CALLS                                                                                                \
    MAF "\tMutation_Status\tValidation_"                                                                     \
        "Status\tFILTER\nA\tITD\tS1\tSomatic\tValid\twga\nB\tITD\tS1\tGermline\t\tPASS\nC\tITD\tS1\t\tRedac" \
        "ted\t.\nD\tITD\tS1\t\t\twga,oxog\n"

static void doubtful_calls_are_out_unless_asked_for(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"m", "keep=germline,redacted", CALLS,
         "m sample-gene: S1>A:in-frame S1>B:in-frame S1>C:in-frame; line 5: failed the caller's filter, "
         "unless keep=failed"},
        {"m", "keep=failed", CALLS,
         "m sample-gene: S1>A:in-frame S1>D:in-frame; line 3: germline, unless keep=germline; line 4: "
         "redacted or invalid, unless keep=redacted"},
        {"m", "keep=all", CALLS, "m sample-gene: S1>A:in-frame S1>B:in-frame S1>C:in-frame S1>D:in-frame"});
}

#define VEP                                                                                                  \
    "## "                                                                                                    \
    "VEP\n#Uploaded_variation\tLocation\tGene\tConsequence\tSYMBOL\tHGNC_ID\nv1\t17:75\tENSG1\tintron_"      \
    "variant\tA\t1\nv1\t17:75\tENSG1\tstop_gained\tA\t1\n"
#define ARRIBA                                                                                               \
    "#gene1\tgene2\tbreakpoint1\tbreakpoint2\tconfidence\nA\tB\t1:5\t2:6\thigh\nC\tD(90),E(20)\t1:7\t2:"     \
    "8\tlow\n"

static void other_tools_tables(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"v", NULL, VEP, "refused: v: alterations with no column of samples"},
        {"v", "sample=file", VEP, "v sample-gene: TUMOR>A:nonsense:17:75"},
        {"f", NULL, ARRIBA, "refused: f: alterations with no column of samples"},
        {"f", "sample=file", ARRIBA, "f sample-gene: TUMOR>A:fusion:B TUMOR>B:fusion:A TUMOR>C:fusion"},
        {"f", NULL, "sample,gene1,gene2\nS1,A,B\n", "refused: f: pairs of genes with a column of samples"},
        {"f", "kind=fusion", "sample,gene1,gene2\nS1,A,B\n", "f sample-gene: S1>A:fusion:B S1>B:fusion:A"},
        {"f", NULL, "Hugo_Symbol\tTumor_Sample_Barcode\tFusion\tFrame\nA\tS1\tA-B fusion\tin-frame\n",
         "f sample-gene: S1>A"},
        {"d", NULL,
         "Chrom,Pos,Ref,Alt,VariantType,VariantInfo,ProteinChange,HugoSymbol,Hotspot,ModelID\nchr1,5,G,A,SNV,"
         "missense_variant,p.R1H,A,True,ACH-1\nchr1,9,GT,G,deletion,frameshift_variant,,B,False,ACH-1\n",
         "d sample-gene: ACH-1>A:missense:R1H@1:1:5:G>A ACH-1>B:frameshift:1:9"},
        {"a", NULL,
         "Func.refGene,Gene.refGene,ExonicFunc.refGene,AAChange.refGene,sample\nsplicing,A;B,.,.,S1\nexonic,"
         "C,stopgain,\"C:NM_1:exon2:c.C7T:p.Q3X,C:NM_2:exon1:c.C4T:p.Q2X\",S1\n",
         "a sample-gene: S1>A:splice S1>B:splice S1>C:nonsense:Q3X@3"},
        {"t", NULL, "sample,gene,type\nS1,A,AMP\nS1,B,SNV\n",
         "t sample-gene: S1>A:amplification S1>B:mutation"},
        {"t", NULL, "sample,gene,assay\nS1,A,RNA\nS1,B,DNA\n", "t sample-gene: S1>A S1>B"},
        {"t", NULL, "sample_id,mutations\nS1,TP53;KRAS\n", "S1.mutations=TP53;KRAS"},
        {"t", "sample=file", "gene,length\nA,120\n", "A.length=120"},
        {"t", NULL, "sample,gene,type\nS1,A,DEL\nS1,B,SNP\n", "t sample-gene: S1>A S1>B"},
        {"t", "as=sample-gene", "S1\tA\tSilent\nS1\tB\tMissense\n",
         "t sample-gene: S1>A~silent S1>B:missense"},
        {"t", "as=sample-gene", "S0\nS1\tA(A)\tB(D)\n", "t sample-gene: S1>A:amplification S1>B:deletion"});
}

static void a_row_may_say_that_nothing_is_altered(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"t", NULL, "sample,gene,cnv\nS1,A,Deletion\nS2,A,Baseline\n",
         "t sample-gene: S1>A:deletion; line 3: marked as not altered"},
        {"t", NULL, "sample,gene,x\nS1,A,0|1:9\nS2,A,./.\nS3,A,.\n",
         "t sample-gene: S1>A S3>A; line 3: no carrier, unless keep=uncalled"},
        {"t", NULL, "sample,gene,hgvsp\nS1,A,p.Gly2%3D\nS1,B,p.(=)\n",
         "t sample-gene: S1>A~silent:G2%3D@2 S1>B~silent"},
        {"t", "kind=copy-number", "sample,gene,start\nS1,A,5\n", "t sample-gene: S1>A:copy number"});
}

static void a_file_that_breaks_off_gains_no_patient(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"m", NULL, MAF "\tx\nA\tITD\tS10\t1\nB\tITD\tS1",
         "refused: m:3: the file ends in the middle of a row"},
        {"m", NULL, MAF "\nA\tITD\tS10\nB\tITD\tS1",
         "refused: m:3: the row ends in the middle of a sample's name"},
        {"m", NULL, MAF "\nA\tITD\tS10\nB\tITD\tS11", "m sample-gene: S10>A:in-frame S11>B:in-frame"});
}

static void downloads_from_cbioportal(void **state G_GNUC_UNUSED)
{
    CHECK_SAMPLES(
        {"d", NULL,
         "Study ID,Sample ID,Altered,TP53,ERG,TP53: MUT,ERG: FUSION\n"
         "x,S1,1,\"Q5*, HOMDEL (driver)\",no alteration,Q5*,no alteration\n"
         "x,S2,1,not profiled,TMPRSS2-ERG fusion,not profiled,TMPRSS2-ERG fusion\n",
         "d sample-gene: S1>TP53:nonsense:Q5*@5 S1>TP53:deletion S2>ERG:fusion"},
        {"d", NULL, "STUDY_ID,SAMPLE_ID,TP53,KRAS\nx,S1,R7H R8Q,WT\nx,S2,NP,NP\n",
         "d sample-gene: S1>TP53:missense:R7H@7 S1>TP53:missense:R8Q@8"},
        {"d", NULL, "STUDY_ID,SAMPLE_ID,TP53,KRAS\nx,S1,NP,NP\nx,S2,-2,1\n",
         "d sample-gene: S2>TP53:deletion"},
        {"d", NULL, "GENE_ID,COMMON,S1,S2\n7157,TP53,R7H,NaN\n", "d sample-gene: S1>7157:missense:R7H@7"},
        {"d", NULL, "studyID:sampleId,Altered,TP53\nx:S1,1,1\nx:S2,0,0\n", "d sample-gene: S1>TP53"});
}

#define META(type, layout, file)                                                                             \
    "cancer_study_identifier: x\ngenetic_alteration_type: " type "\ndatatype: " layout                       \
    "\ndata_filename: " file "\n"

static void write_study(void)
{
    write_file("study/data_mutations.txt", MAF "\nA\tMissense_Mutation\tS1\n");
    write_file("study/meta_m.txt", META("MUTATION_EXTENDED", "MAF", "data_mutations.txt"));
    write_file("study/data_mutations_old.txt", MAF "\nA\tMissense_Mutation\tS7\n");
    write_file("study/archive/data_sv.txt", "Sample_Id\tSite1_Hugo_Symbol\nS6\tC\n");
    write_file("study/data_a.txt", "Hugo_Symbol\tS1\tS2\nA\t1\t0\nB\t0\t2\n");
    write_file("study/meta_a.txt",
               META("COPY_NUMBER_ALTERATION", "DISCRETE", "data_a.txt") "gene_panel: P\n");
    write_file("study/data_b.txt", "Hugo_Symbol\tS1\tS9\nA\t1\t0\n");
    write_file("study/meta_b.txt", META("MRNA_EXPRESSION", "DISCRETE", "data_b.txt"));
    write_file(
        "study/data_sv.txt",
        "Sample_Id\tSV_Status\tSite1_Hugo_Symbol\tSite2_Hugo_Symbol\nS1\tSOMATIC\tC\tD\nS1\tGERMLINE\tE\t\n");
    write_file("study/gene_panels/p.txt", "stable_id: P\ngene_list: A\tB\tC\n");
    write_file("study/case_lists/a.txt", "stable_id: x_sequenced\ncase_list_ids: S1\tS2\tS3\n");
    write_file("study/case_lists/b.txt", "stable_id: x_sv\ncase_list_ids: S1\n");
    write_file("study/case_lists/c.txt", "stable_id: x_all\ncase_list_ids: S1\tS8\n");
}

static void check_study(const char *path)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load %s", path));
    g_autoptr(OwState) loaded = ow_workspace_state(workspace);
    const OwCohort *cohort = loaded->scene->data->cohort;
    assert_int_equal(cohort->sample_count, 3);
    assert_int_equal(ow_sparse_entries(cohort->links), 4);
    assert_int_equal(cohort->start[2] - cohort->start[1], 1);
    assert_int_equal(ow_variant_of(cohort, &cohort->alterations[cohort->start[1]])->class, OW_AMPLIFICATION);
    assert_string_equal(cohort->panels[OW_COPY_NUMBER][1]->name, "P");
    assert_int_equal(cohort->panels[OW_COPY_NUMBER][1]->gene_count, 3);
    assert_null(cohort->panels[OW_COPY_NUMBER][2]);
    assert_non_null(cohort->panels[OW_MUTATION][2]);
    assert_non_null(cohort->panels[OW_FUSION][2]);
    g_autoptr(OwTable) dropped = run_commands(workspace, "dropped");
    g_autofree char *text = table_text(dropped);
    assert_contains(text, "data_b.txt\t\tthe whole file\tits meta file says MRNA_EXPRESSION");
}

static void a_study_loads_whole_whatever_its_files_are_called(void **state G_GNUC_UNUSED)
{
    write_study();
    check_study("study");
    /* Each meta file stands after its data file. */
    const char *tar[] = {"tar", "--sort=name", "-czf", "study.tar.gz", "study", NULL};
    assert_true(
        g_spawn_sync(NULL, (char **)tar, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
    check_study("study.tar.gz");
}

static void any_row_puts_its_sample_on_the_roster(void **state G_GNUC_UNUSED)
{
    write_file(
        "cnv_filtered.maf",
        MAF "\tMutation_Status\nA\tSilent\tS1\t\nUnknown\tIGR\tS2\t\nA\tITD\tS3\tGermline\nA\tITD\tS4\t\n");
    write_file("empty.maf", MAF "\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load cnv_filtered.maf empty.maf"));
    assert_contains(last_notes(), "a header, but no rows");
    g_autoptr(OwState) loaded = ow_workspace_state(workspace);
    assert_int_equal(loaded->scene->data->cohort->sample_count, 4);
    assert_int_equal(loaded->scene->data->cohort->kinds, OW_KIND(OW_MUTATION));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_vocabulary_serves_every_annotator),
        cmocka_unit_test(variants_keep_their_details),
        cmocka_unit_test(doubtful_calls_are_out_unless_asked_for),
        cmocka_unit_test(other_tools_tables),
        cmocka_unit_test(a_row_may_say_that_nothing_is_altered),
        cmocka_unit_test(a_file_that_breaks_off_gains_no_patient),
        cmocka_unit_test(downloads_from_cbioportal),
        cmocka_unit_test(a_study_loads_whole_whatever_its_files_are_called),
        cmocka_unit_test(any_row_puts_its_sample_on_the_roster),
    };
    return RUN_TESTS(tests);
}
