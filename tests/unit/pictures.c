/* Plots and the report. */
#include <signal.h>
#include <sys/resource.h>
#include <utime.h>

#include "base/random.h"
#include "commands/pictures/plot_type.h"
#include "present/axis.h"
#include "present/network/labels.h"
#include "tests/support/support.h"

static OwWorkspace *with_demo(void)
{
    OwWorkspace *workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load demo; cancer breast"));
    return workspace;
}

static void assert_file_starts(const char *path, const char *start)
{
    g_autofree char *text = read_file(path);
    assert_true(g_str_has_prefix(text, start));
}

static bool apart(OwBox a, OwBox b)
{
    return a.x >= b.x + b.width || b.x >= a.x + a.width || a.y >= b.y + b.height || b.y >= a.y + a.height;
}

static void labels_never_overprint(G_GNUC_UNUSED void **state)
{
    enum { NODES = 150 };
    OwRandom random = ow_random_stream(OW_DEFAULT_SEED, 0);
    OwLabelled nodes[NODES];
    for (unsigned i = 0; i < NODES; i++)
        nodes[i] = (OwLabelled){.at = {300 * ow_random_real(&random), 200 * ow_random_real(&random)},
                                .radius = 3,
                                .size = {15 + 30 * ow_random_real(&random), 8}};
    g_auto(OwGraph) graph = ow_graph_empty(NODES, false);
    ow_place_labels(nodes, &graph, (OwBox){0, 0, 300, 200});
    unsigned placed = 0;
    for (unsigned a = 0; a < NODES; a++) {
        if (!nodes[a].placed)
            continue;
        OwBox box = nodes[a].box;
        placed++;
        assert_true(box.x >= 0 && box.y >= 0 && box.x + box.width <= 300 && box.y + box.height <= 200);
        for (unsigned b = 0; b < NODES; b++) {
            OwBox marker = {nodes[b].at.x - 3, nodes[b].at.y - 3, 6, 6};
            assert_true(a == b || (apart(box, marker) && (!nodes[b].placed || apart(box, nodes[b].box))));
        }
    }
    assert_in_range(placed, NODES / 5, NODES - 1);
}

static void axes_end_on_round_numbers(G_GNUC_UNUSED void **state)
{
    static const double cases[][5] = {
        {0, 1, 0, 1, 0.2}, {0.8713, 0.8841, 0.87, 0.885, 0.005}, {0.5, 0.5, 0.494, 0.506, 0.002}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        OwAxis axis = ow_axis_over(cases[i][0], cases[i][1]);
        assert_near(axis.low, cases[i][2], 1e-12);
        assert_near(axis.high, cases[i][3], 1e-12);
        assert_near(axis.step, cases[i][4], 1e-12);
    }
}

static void the_ending_picks_the_format(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    assert_null(
        run_commands(workspace, "plot subnet top=5 > a.SVG; plot pr > a.pdf; plot roc title=none > a.png"));
    assert_file_starts("a.SVG", "<?xml");
    assert_file_starts("a.pdf", "%PDF");
    assert_null(run_commands(workspace, "plot subnet top=5 > a.tsv"));
    assert_file_starts("a.tsv", "name\tkind\trole");
    assert_file_starts("a.png", "\x89PNG");
}

static void an_svg_keeps_its_text_and_the_size_asked_for(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    static const char *const plots[] = {"survival by=stage", "lollipop gene=TP53", "oncoplot", "pairs",
                                        "sweep alpha=0,0.5 hold=link"};
    for (size_t i = 0; i < G_N_ELEMENTS(plots); i++) {
        assert_null(run_commands(workspace, "plot %s size=127x50.8 title='<肺> & co' > a.svg", plots[i]));
        g_autofree char *svg = read_file("a.svg");
        assert_contains(svg, "width=\"360pt\" height=\"144pt\"");
        assert_contains(svg, ">&lt;肺&gt; &amp; co</text>");
        assert_null(strstr(svg, "glyph"));
    }
    /* Where there is room, the text is not scaled. */
    assert_null(run_commands(workspace, "plot lollipop gene=TP53 size=85 > a.svg"));
    g_autofree char *narrow = read_file("a.svg");
    assert_contains(narrow, "<text transform=\"matrix(1 0 0 1 ");
    assert_refused(workspace, "plot pairs size=8.5 > a.svg", "in millimetres");
    assert_refused(workspace, "plot pairs size=85x > a.svg", "in millimetres");
}

static void the_roc_curve_encloses_the_auc_of_eval(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    g_autoptr(OwTable) figures =
        run_commands(workspace, "plot roc hold=link baselines=no > roc.tsv; eval hold=link");
    g_autofree char *text = read_file("roc.tsv");
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    OwPoint last = {0};
    double area = 0;
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", -1);
        OwPoint point = {g_ascii_strtod(cells[2], NULL), g_ascii_strtod(cells[3], NULL)};
        area += (point.x - last.x) * (point.y + last.y) / 2;
        last = point;
    }
    assert_near(area, cell_of(figures, "trwr", "auc"), 0.003);
}

static void other_commands_get_the_plot_s_words(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    assert_null(run_commands(
        workspace, "plot sweep α=0,0.5 hold=link > plotted.tsv; sweep alpha=0,0.5 hold=link > swept.tsv"));
    g_autofree char *plotted = read_file("plotted.tsv");
    g_autofree char *swept = read_file("swept.tsv");
    assert_string_equal(plotted, swept);
    assert_null(run_commands(workspace, "plot compare models=rwr figure=top5 > compared.csv"));
    g_autofree char *compared = read_file("compared.csv");
    assert_true(
        g_regex_match_simple("^model,top5,sd,baseline\\s+rwr,\\d+,,no\\s+degree,\\d+,,yes", compared, 0, 0));
}

static void every_kind_of_chart_is_drawn(G_GNUC_UNUSED void **state)
{
    static const char *const plots[] = {"sweep M=1,exact",
                                        "sweep alpha=1,2 M=2,3",
                                        "sweep alpha=1,2 M=2,3 as=curve",
                                        "sweep alpha=1,2 as=histogram",
                                        "compare by=network",
                                        "roc models=all"};
    g_autoptr(OwWorkspace) workspace = with_demo();
    for (size_t i = 0; i < G_N_ELEMENTS(plots); i++) {
        assert_null(run_commands(workspace, "plot %s task=tumors split=0.2 > chart.svg", plots[i]));
        g_autofree char *svg = read_file("chart.svg");
        assert_contains(svg, "</svg>");
        assert_contains(svg, "</text>");
        assert_true(strlen(svg) > 4000);
    }
}

static void shards_give_the_histogram_of_the_whole_run(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    assert_null(run_commands(
        workspace, "permute null=seeds n=20 shard=1/2 > one.tsv; permute null=seeds n=20 shard=2/2 > two.tsv;"
                   "plot pvalues one.tsv two.tsv title=none > parts.svg; plot pvalues null=seeds n=20 "
                   "title=none > whole.svg"));
    g_autofree char *parts = read_file("parts.svg");
    g_autofree char *whole = read_file("whole.svg");
    assert_true(g_str_equal(parts, whole));
    assert_refused(workspace, "plot pvalues null=seeds n=20 shard=1/2 > a.svg", "no p-values");
    assert_refused(workspace, "plot pvalues one.tsv two.tsv > two.tsv", "was read as input");
    assert_refused(workspace, "plot pvalues one.tsv two.tsv top=3 > a.svg", "only title=");
}

static void assert_caption(OwWorkspace *workspace, const char *words, const char *caption)
{
    g_autoptr(OwState) now = ow_workspace_state(workspace);
    g_auto(OwPlot) plot = {0};
    assert_true(ow_call_plot(&(OwCall){.state = now}, words, &plot, NULL));
    assert_contains(plot.subtitle, caption);
}

static void a_histogram_of_the_top_rows_says_so(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    assert_caption(workspace, "pvalues n=2 site=GBM", "The 100 best-scoring");
    assert_caption(workspace, "pvalues n=2 scope=ranking", "All ");
}

static void wrong_requests_are_refused(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"plot roc", "needs a file"},
        {"plot rok > a.svg", "did you mean roc"},
        {"plot roc > a.jpg", ".svg, .png or .pdf"},
        {"plot roc top=3 > a.svg", "takes no top="},
        {"plot subnet alpha=1 > a.svg", "takes no alpha="},
        {"plot roc pooled=yes > a.svg", "for tumors"},
        {"plot roc models=heat > a.svg", "no model for cancers"},
        {"plot roc > nowhere/a.svg", "no folder"},
        {"plot sweep alpha=1 > a.svg", "several values"},
        {"plot sweep alpha=0,1 as=map > a.svg", "the sweep has 1"},
        {"plot compare models=rwr figure=ap > a.svg", "figures are auc"},
        {"report", "needs an HTML file"},
        {"report hold=nothing > a.html", "expected gene or link"},
        {"report contrast=COAD > a.html", "site NAME"},
    };
    g_autoptr(OwWorkspace) workspace = with_demo();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(workspace, cases[i][0], cases[i][1]);
}

static void a_full_disk_leaves_the_earlier_file(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {{"plot subnet", "old.png"},
                                           {"subnet", "old.graphml"},
                                           {"subnet", "old.cyjs"},
                                           {"report", "old.html"}};
    g_autoptr(OwWorkspace) workspace = with_demo();
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *command = g_strdup_printf("%s > %s", cases[i][0], cases[i][1]);
        g_autoptr(GError) error = NULL;
        write_file(cases[i][1], "earlier");
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max}), 0);
        bool written = ow_workspace_run(workspace, command, NULL, NULL, NULL, &error);
        assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
        assert_false(written);
        assert_contains(error->message, cases[i][1]);
        assert_file_starts(cases[i][1], "earlier");
    }
}

static void a_report_keeps_names_as_text_and_says_what_it_lacks(G_GNUC_UNUSED void **state)
{
    static const char network[] = "gene1\tgene2\n<i>S\t<b>&\"x\"\n<i>S\t=SUM(A1)\n";
    write_file("<u>.tsv", network);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_null(run_commands(workspace, "load '<u>.tsv'; seeds '<i>S'; report title='<s>' > odd.html"));
    g_autofree char *html = read_file("odd.html");
    assert_contains(html, ">&lt;b&gt;&amp;&quot;x&quot;</td>");
    assert_false(g_regex_match_simple("<[bius]>|(src|href)=\"(?!data:|#)", html, 0, 0));
    assert_contains(strstr(html, "Evaluation</h2>"), "Left out: ");
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, network, -1);
    assert_contains(html, checksum);

    g_usleep(20000); /* past the file system's clock tick */
    assert_int_equal(utime("<u>.tsv", NULL), 0);
    assert_null(run_commands(workspace, "report > odd.html"));
    g_autofree char *later = read_file("odd.html");
    assert_contains(later, "changed after it was loaded");
}

static void a_report_s_script_makes_it_again(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    assert_null(
        run_commands(workspace, "use ppi; sample BRCA-001; set alpha=2; report top=7 folds=3 > again.html"));
    g_autofree char *first = read_file("again.html");
    assert_contains(first, "split into 3 folds");
    assert_contains(first, "<caption>drivers sample=BRCA-001 top=7</caption>");
    assert_null(strstr(first, "Left out"));
    assert_false(g_regex_match_simple("BRCA-(?!001)\\d", first, 0, 0));

    const char *start = strstr(first, "<pre>") + strlen("<pre>");
    g_autoptr(GString) script = g_string_new_len(start, strstr(start, "</pre>") - start);
    g_string_replace(script, "&gt;", ">", 0);
    assert_int_equal(unlink("again.html"), 0);
    g_autoptr(OwWorkspace) fresh = ow_workspace_new();
    assert_null(run_commands(fresh, "%s", script->str));
    g_autofree char *second = read_file("again.html");
    assert_true(g_str_equal(first, second));
}

static void a_report_contrasts_any_groups_and_lists_only_what_is_loaded(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    assert_refused(workspace, "report contrast=early,lat > a.html", "late");
    assert_null(run_commands(workspace, "unload complexes; report contrast=early,late > groups.html"));
    g_autofree char *html = read_file("groups.html");
    assert_contains(html, "<caption>contrast early late top=20</caption>");
    assert_contains(html, "<dd>No gene differs at q &lt; 0.05.</dd>");
    assert_null(run_commands(workspace, "report site=GBM contrast=COAD > sites.html"));
    g_autofree char *sites = read_file("sites.html");
    assert_contains(sites, "More often altered in COAD: APC (");
    assert_contains(html, "pathways.gmt");
    assert_null(strstr(html, "complexes.gmt"));
}

static void a_cohort_s_report_opens_with_its_findings(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    assert_null(run_commands(workspace, "report site=GBM > all.html"));
    g_autofree char *html = read_file("all.html");
    g_autofree char *findings = g_strndup(html, strstr(html, "<h2") - html);
    static const char *const found[] = {
        "50 patients",         "IDH1 (", "1 significant", "the most clearly", "2 subtypes, all stable",
        "Between the subtypes"};
    for (size_t i = 0; i < G_N_ELEMENTS(found); i++)
        assert_contains(findings, found[i]);
    static const char *const methods[] = {"passengers", "shuffles", "Mantel-Haenszel",       "Gene sets",
                                          "k-means",    "Kaplan",   "Each seed was held out"};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        assert_contains(strstr(html, "Methods</h2>"), methods[i]);
    assert_null(strstr(html, "Left out"));
    assert_false(g_regex_match_simple("(BRCA|LUAD|GBM)-\\d{3}", html, 0, 0));
}

static char *report_of(OwWorkspace *workspace, const char *commands)
{
    assert_null(run_commands(workspace, "%s > page.html", commands));
    return read_file("page.html");
}

static void the_methods_say_what_was_computed(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    g_autofree char *of_tumor = report_of(workspace, "sample BRCA-001; report");
    assert_contains(of_tumor, "multiplied by a factor");
    assert_null(strstr(of_tumor, "q_no_network"));
    assert_contains(of_tumor, "layouts were found with igraph");
    g_autofree char *as_published = report_of(workspace, "set evidence=0; report");
    assert_null(strstr(as_published, "multiplied by a factor"));

    write_file("pairs.tsv", "sample\tgene\nA\tG\nB\tG\nC\tH\n");
    g_autoptr(OwWorkspace) bare = ow_workspace_new();
    g_autofree char *untested = report_of(bare, "load pairs.tsv; report");
    assert_contains(untested, "No gene could be tested");
    assert_contains(untested, "Subtypes</h2>\n<p class=\"remark\">Left out: ");
    assert_false(g_regex_match_simple("negative binomial|k-means|No stable ones", untested, 0, 0));
}

static void genes_that_score_nothing_are_no_finding(G_GNUC_UNUSED void **state)
{
    write_file("apart.tsv", "gene1\tgene2\nS\tNEAR\nA\tB\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autofree char *html = report_of(workspace, "load apart.tsv; seeds S; model pagerank; report");
    assert_contains(html, "no calls: NEAR.");
}

static void a_report_draws_a_contrast_of_conditions(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = with_demo();
    g_autofree char *html =
        report_of(workspace, "report site=GBM contrast='site=GBM & stage=early,site=GBM & stage=late'");
    assert_null(strstr(html, "Left out"));
    assert_null(
        run_commands(workspace, "plot contrast 'site=GBM & stage=early' 'site=GBM & stage=late' > f.svg"));
}

static void a_maf_alone_gives_a_report_without_the_user_s_folders(G_GNUC_UNUSED void **state)
{
    static const char *const folders[] = {"secret one", "sec\"ret"};
    assert_int_equal(g_mkdir_with_parents("out", 0700), 0);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        assert_int_equal(g_mkdir_with_parents(folders[i], 0700), 0);
        g_autofree char *path = g_build_filename(folders[i], "few.maf", NULL);
        write_file(path, "Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\nKRAS\tS1\tMissense_"
                         "Mutation\nTP53\tS2\tSilent\n");
        g_autoptr(OwWorkspace) workspace = ow_workspace_new();
        assert_null(run_commands(workspace, "load '%s'; report > out/few.html", path));
        g_autofree char *html = read_file("out/few.html");
        g_autofree char *here = g_get_current_dir();
        assert_null(strstr(html, here));
        assert_false(g_regex_match_simple("secret one|ret/few", html, 0, 0));
        assert_contains(html, "./few.maf");
        assert_contains(html, "2 patients");
        assert_contains(strstr(html, "Survival</h2>"), "Left out: ");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_never_overprint),
        cmocka_unit_test(axes_end_on_round_numbers),
        cmocka_unit_test(the_ending_picks_the_format),
        cmocka_unit_test(an_svg_keeps_its_text_and_the_size_asked_for),
        cmocka_unit_test(the_roc_curve_encloses_the_auc_of_eval),
        cmocka_unit_test(other_commands_get_the_plot_s_words),
        cmocka_unit_test(every_kind_of_chart_is_drawn),
        cmocka_unit_test(shards_give_the_histogram_of_the_whole_run),
        cmocka_unit_test(a_histogram_of_the_top_rows_says_so),
        cmocka_unit_test(wrong_requests_are_refused),
        cmocka_unit_test(a_full_disk_leaves_the_earlier_file),
        cmocka_unit_test(a_report_keeps_names_as_text_and_says_what_it_lacks),
        cmocka_unit_test(a_report_s_script_makes_it_again),
        cmocka_unit_test(a_cohort_s_report_opens_with_its_findings),
        cmocka_unit_test(the_methods_say_what_was_computed),
        cmocka_unit_test(genes_that_score_nothing_are_no_finding),
        cmocka_unit_test(a_report_draws_a_contrast_of_conditions),
        cmocka_unit_test(a_maf_alone_gives_a_report_without_the_user_s_folders),
        cmocka_unit_test(a_report_contrasts_any_groups_and_lists_only_what_is_loaded),
    };
    return RUN_TESTS(tests);
}
