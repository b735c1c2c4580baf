/* The built-in data: when they join, when they step aside, and how scripts name them. */
#include <string.h>

#include "data/builtin/human_genes.h"
#include "tests/support/support.h"

#define MAF                                                                                                  \
    "Hugo_Symbol\tEntrez_Gene_Id\tTumor_Sample_Barcode\tVariant_Classification\n"                            \
    "MLL2\t0\tS1\tNonsense_Mutation\nKMT2D\t8085\tS2\tNonsense_Mutation\n"                                   \
    "TP53\t7157\tS1\tMissense_Mutation\nKRAS\t3845\tS3\tMissense_Mutation\n"
#define NETWORK "gene1\tgene2\nMLL2\tKRAS\nKMT2D\tTP53\nTP53\tMDM2\nKRAS\tBRAF\nBRAF\tRAF1\n"

static char *text_of(OwWorkspace *workspace, const char *commands)
{
    g_autoptr(OwTable) table = run_commands(workspace, "%s", commands);
    return table_text(table);
}

static char *fresh_text_of(const char *commands)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    return text_of(workspace, commands);
}

/* Their first letters: genes, network, pathways, drivers, cancers, tcga. */
static void assert_parts(OwWorkspace *workspace, const char *commands, const char *expected)
{
    OwTable *table = run_commands(workspace, "%s", commands);
    g_clear_pointer(&table, ow_unref);
    g_autoptr(OwState) state = ow_workspace_state(workspace);
    g_autoptr(GString) letters = g_string_new(NULL);
    for (OwPart part = OW_PART_GENES; part < OW_PART_COUNT; part++)
        if (ow_dataset_part(state->scene->data, part))
            g_string_append_c(letters, ow_part_info(part)->name[strlen(OW_BUILTIN)]);
    assert_string_equal(letters->str, expected);
}

static void genes_are_known_by_any_name(G_GNUC_UNUSED void **state)
{
    static const char *const NAMES[] = {"KMT2D", "kmt2d", "MLL2", "8085", "ENSG00000167548", "HGNC:7133"};
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        assert_string_equal(ow_human_gene(NAMES[i]).name, "KMT2D");
        assert_true(ow_is_human_gene(NAMES[i]));
    }
    assert_string_equal(ow_human_gene("HER2").name, "ERBB2");
    assert_false(ow_is_human_gene("intragenic"));
    assert_false(ow_is_human_gene(""));
}

static void seeds_and_cancers_need_no_file(G_GNUC_UNUSED void **state)
{
    g_autofree char *near_ras = fresh_text_of("seeds KRAS NRAS; rank top=10");
    assert_contains(near_ras, "HRAS");
    assert_contains(last_notes(), "built in: HGNC's genes, STRING 11.5");
    assert_string_equal(strchr(last_notes(), '\n'), "\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autoptr(OwTable) cancers = run_commands(workspace, "cancer");
    assert_int_equal(ow_table_rows(cancers), 174);
    g_autofree char *seeds = text_of(workspace, "cancer \"breast cancer\"; seeds");
    assert_contains(seeds, "BRCA1");
}

static void a_part_joins_when_it_is_needed(G_GNUC_UNUSED void **state)
{
    write_file("study.maf", MAF);
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_parts(workspace, "help; layers", "");
    assert_parts(workspace, "load study.maf; layers study", "g");
    assert_contains(last_notes(), "1 name updated, such as MLL2 to KMT2D");
    assert_parts(workspace, "sample S1; rank", "gnpdc");
    /* Joining was no step of its own. */
    assert_parts(workspace, "undo; undo; layers", "");
    assert_refused(workspace, "undo", "nothing to undo");
}

static void results_do_not_depend_on_which_parts_joined_before(G_GNUC_UNUSED void **state)
{
    static const char *const COMMANDS[] = {"drivers top=all", "summary", "pairs", "seeds",
                                           "survival by=NPM1"};
    g_autoptr(OwWorkspace) sparing = ow_workspace_new();
    g_autoptr(OwWorkspace) whole = ow_workspace_new();
    ow_workspace_want(whole, OW_ALL_PARTS);
    assert_null(run_commands(sparing, "load builtin:tcga; site LAML"));
    assert_null(run_commands(whole, "load builtin:tcga; site LAML"));
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        g_autofree char *first = text_of(sparing, COMMANDS[i]);
        g_autofree char *second = text_of(whole, COMMANDS[i]);
        assert_string_equal(first, second);
    }
}

static void each_kind_steps_aside_for_the_users_own(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", NETWORK);
    write_file("sets.gmt", "mine\thttp://example.org\tTP53\tMDM2\n");
    write_file("links.tsv", "cancer\tgene\nmine\tTP53\n");
    write_file("lengths.tsv", "gene\tlength\nTP53\t100\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autofree char *layers =
        text_of(workspace, "load net.tsv sets.gmt links.tsv lengths.tsv; builtin; layers");
    assert_null(strstr(layers, "builtin:network"));
    assert_null(strstr(layers, "builtin:pathways"));
    assert_null(strstr(layers, "builtin:cancers"));
    assert_contains(layers, "builtin:complexes");
    g_autoptr(OwState) loaded = ow_workspace_state(workspace);
    const OwDataset *data = loaded->scene->data;
    const char *const *lengths = ow_dataset_attribute(data, OW_GENE, "length");
    assert_string_equal(lengths[ow_dataset_find(data, OW_GENE, "TP53", NULL)], "100");
    assert_null(lengths[ow_dataset_find(data, OW_GENE, "KRAS", NULL)]);

    g_autofree char *both = text_of(workspace, "load builtin:network; layers");
    assert_contains(both, "builtin:network");
    assert_contains(both, "net\tgene-gene");
    assert_parts(workspace, "builtin off", "n");
    assert_parts(workspace, "unload builtin:network", "");
    assert_refused(workspace, "load builtin:nothing", "no part builtin:nothing");
}

static void the_papers_models_see_just_the_users_files(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", NETWORK);
    write_file("links.tsv", "cancer\tgene\nc\tKRAS\nd\tBRAF\n");
    static const char *const PICKS[] = {"seeds KRAS", "cancer c"};
    for (size_t i = 0; i < G_N_ELEMENTS(PICKS); i++) {
        g_autoptr(OwWorkspace) with = ow_workspace_new();
        g_autoptr(OwWorkspace) without = ow_workspace_new();
        g_autoptr(OwTable) first =
            run_commands(with, "load net.tsv links.tsv; reset paper; %s; rank", PICKS[i]);
        g_autoptr(OwTable) second =
            run_commands(without, "builtin off; load net.tsv links.tsv; reset paper; %s; rank", PICKS[i]);
        assert_int_equal(ow_table_rows(first), ow_table_rows(second));
        assert_near(cell_of(first, "MLL2", "score"), cell_of(second, "MLL2", "score"), 0);
        assert_near(cell_of(first, "RAF1", "score"), cell_of(second, "RAF1", "score"), 0);
        g_autofree char *updated = text_of(with, "reset defaults; layers net");
        assert_null(strstr(updated, "MLL2"));
    }
}

static void other_species_and_other_things_get_nothing(G_GNUC_UNUSED void **state)
{
    write_file("mouse.tsv", "sample\tgene\ns\tTrp53\ns\tKras\nt\tCd274\nt\tPten\n");
    write_file("numbered.tsv", "gene1\tgene2\n1\t2\n2\t3\n3\t4\n4\t5\n5\t6\n");
    write_file("lower.tsv", "sample\tgene\ns\ttp53\ns\tkras\n");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_parts(workspace, "load mouse.tsv; builtin", "");
    assert_parts(workspace, "unload; load numbered.tsv", "");
    assert_parts(workspace, "load demo; builtin", "");
    assert_parts(workspace, "load lower.tsv", "gnpdc");
}

static void the_order_of_rows_does_not_decide_the_species(G_GNUC_UNUSED void **state)
{
    for (unsigned human = 0; human < 2; human++) {
        g_autoptr(GString) rows = g_string_new("sample\tgene\n");
        for (unsigned row = 0; row < 400; row++)
            g_string_append_printf(rows, "s\t%s%u\n", row % 2 == human ? "ZNF" : "CLONE", 500 + row / 2);
        write_file("half.tsv", rows->str);
        g_autoptr(OwWorkspace) workspace = ow_workspace_new();
        assert_parts(workspace, "load half.tsv", "");
    }
}

static void an_alias_captures_no_name_among_current_symbols(G_GNUC_UNUSED void **state)
{
    write_file("flu.gmt",
               "flu\thttp://example.org\tPB1\tTP53\tKRAS\tNRAS\tBRAF\tEGFR\tMYC\tPTEN\tAKT1\tRB1\tATM\n");
    write_file("few.gmt", "few\thttp://example.org\tHER2\tTP53\tKRAS\n");
    write_file("hgnc.tsv", "hgnc_id\tsymbol\talias_symbol\n1\tPBRM1\tPB1\n2\tTP53\t\n3\tKRAS\t\n4\tNRAS\t\n"
                           "5\tBRAF\t\n6\tEGFR\t\n7\tMYC\t\n8\tPTEN\t\n9\tAKT1\t\n10\tRB1\t\n11\tATM\t\n");
    g_autofree char *built_in = fresh_text_of("load flu.gmt; layers flu");
    assert_null(strstr(built_in, "PBRM1"));
    g_autofree char *loaded = fresh_text_of("load flu.gmt hgnc.tsv; layers flu");
    assert_null(strstr(loaded, "PBRM1"));
    assert_contains(last_notes(), "alias among current symbols, not joined: PB1");
    g_autofree char *few = fresh_text_of("load few.gmt; layers few");
    assert_contains(few, "ERBB2");
}

static void a_script_names_its_parts(G_GNUC_UNUSED void **state)
{
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    g_autofree char *before =
        text_of(workspace, "load builtin:tcga; unload LGG; site LAML; save aml.ow; rank");
    g_autofree char *script = read_file("aml.ow");
    assert_contains(script, "format 3\n");
    assert_contains(script, "\ninput builtin:network checksum=crc32:");
    assert_contains(script, "\nload builtin:tcga\n");
    assert_null(strstr(script, " /"));
    g_autofree char *after = fresh_text_of("builtin off; source aml.ow; rank");
    assert_string_equal(before, after);

    g_autoptr(GString) other = g_string_new(script);
    g_string_replace(other, "builtin:network checksum=crc32:", "builtin:network checksum=crc32:0", 1);
    write_file("other.ow", other->str);
    assert_null(run_commands(workspace, "source other.ow"));
    assert_contains(last_notes(), "builtin:network has changed since the script was saved");
}

static void scripts_of_earlier_formats_get_no_part(G_GNUC_UNUSED void **state)
{
    write_file("net.tsv", NETWORK);
    for (unsigned format = 1; format <= 2; format++) {
        g_autofree char *script =
            g_strdup_printf("# oncowalk script, format %u\nreset all\nload ./net.tsv\nseeds MLL2\n", format);
        write_file("old.ow", script);
        g_autoptr(OwWorkspace) workspace = ow_workspace_new();
        assert_parts(workspace, "builtin; source old.ow; rank", "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(genes_are_known_by_any_name),
        cmocka_unit_test(seeds_and_cancers_need_no_file),
        cmocka_unit_test(a_part_joins_when_it_is_needed),
        cmocka_unit_test(results_do_not_depend_on_which_parts_joined_before),
        cmocka_unit_test(each_kind_steps_aside_for_the_users_own),
        cmocka_unit_test(the_papers_models_see_just_the_users_files),
        cmocka_unit_test(other_species_and_other_things_get_nothing),
        cmocka_unit_test(the_order_of_rows_does_not_decide_the_species),
        cmocka_unit_test(an_alias_captures_no_name_among_current_symbols),
        cmocka_unit_test(a_script_names_its_parts),
        cmocka_unit_test(scripts_of_earlier_formats_get_no_part),
    };
    return RUN_TESTS(tests);
}
