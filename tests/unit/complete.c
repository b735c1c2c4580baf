#include "shell/complete.h"
#include "shell/command.h"
#include "tests/support/support.h"

static int load_data(void **state)
{
    write_file("my data/net.tsv", "gene1\tgene2\nTP53\tTP63\nTP53\tBRCA1\n");
    write_file("my data/cohort.tsv",
               "sample\tgene\tsite\nS 1\tTP53\tLUAD\nS 2\tTP63\tLUAD\nT1\tTP53\tLUSC\n");
    write_file("my data/links.tsv", "cancer\tgene\nC1\tTP53\nC2\tTP53\nC3\tBRCA1\n");
    write_file("my data/names.tsv", "cancer\tname\nC1\tLung cancer\nC2\tLung sarcoma\nC3\tBreast cancer\n");
    write_file("my data/clinical.tsv", "sample\tstage\tx;quit\nS 1\tearly\ta\nS 2\tlate\tb\nT1\tlate\tb\n");
    write_file("plain/.hidden", "");
    write_file("plain/notes.txt", "");
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    run_commands(workspace, "builtin off; load \"my data\"; model heat");
    *state = ow_workspace_state(workspace);
    return 0;
}

/* The line after Tab, or the choices between bars if Tab adds nothing. */
static void assert_completes(void **state, const char *typed, const char *expected)
{
    g_autoptr(OwCompletion) completion = ow_complete(*state, typed);
    g_autoptr(GString) found = g_string_new(NULL);
    if (completion->replacement)
        g_string_printf(found, "%.*s%s", (int)completion->start, typed, completion->replacement);
    for (unsigned i = 0; !completion->replacement && i < completion->choices->len; i++)
        g_string_append_printf(found, "|%s", (char *)completion->choices->pdata[i]);
    assert_string_equal(found->str, expected);
}

static void commands_and_options(void **state)
{
    assert_completes(state, "unlo", "unload ");
    assert_completes(state, "layers; RAN", "layers; rank ");
    assert_completes(state, "rank to", "rank top=");
    assert_completes(state, "rank top=", "rank top=all ");
    assert_completes(state, "eval hold=", "|gene|link");
    assert_completes(state, "rank layer=ge", "rank layer=gene ");
    assert_completes(state, "help langu", "help language ");
    assert_completes(state, "nonsense ", "");
    assert_completes(state, "# ran", "");
}

static void models_and_parameters(void **state)
{
    assert_completes(state, "model trw", "model trwr ");
    assert_completes(state, "set al", "set alpha=");
    assert_completes(state, "set alpha=2 M=e", "set alpha=2 M=exact ");
    assert_completes(state, "set matrix=", "|degree|laplacian");
}

static void names_in_the_data(void **state)
{
    assert_completes(state, "seeds TP53 brc", "seeds TP53 BRCA1 ");
    assert_completes(state, "seeds TP", "|TP53|TP63");
    assert_completes(state, "site l", "site LU");
    assert_completes(state, "site LU", "|LUAD|LUSC");
    assert_completes(state, "use n", "use net ");
    assert_completes(state, "cancer C", "|C1|C2|C3");
    assert_completes(state, "cancer sarc", "cancer \"Lung sarcoma\" ");
}

static void groups(void **state)
{
    assert_completes(state, "site a", "site all ");
    assert_completes(state, "site LUAD & not TP5", "site LUAD & not TP53 ");
    assert_completes(state, "site stag", "site stage=");
    assert_completes(state, "site x", "site \"x;quit=");
    assert_completes(state, "site stage=", "|early|late");
    assert_completes(state, "site stage=early,l", "site \"stage=early,late\" ");
    assert_completes(state, "predict site=\"LUAD & not TP5", "predict site=\"LUAD & not TP53\" ");
    assert_completes(state, "predict site=stage=l", "predict site=\"stage=late\" ");
}

static void spaces_are_quoted(void **state)
{
    assert_completes(state, "cancer br", "cancer \"Breast cancer\" ");
    assert_completes(state, "cancer lu", "cancer \"Lung ");
    assert_completes(state, "cancer \"Lung s", "cancer \"Lung sarcoma\" ");
    assert_completes(state, "sample \"S ", "|S 1|S 2");
}

static void files(void **state)
{
    assert_completes(state, "load pl", "load plain/");
    assert_completes(state, "load plain/", "load plain/notes.txt ");
    assert_completes(state, "load plain/.", "load plain/.hidden ");
    assert_completes(state, "load my", "load \"my data/");
    assert_completes(state, "load \"my data/co", "load \"my data/cohort.tsv\" ");
    assert_completes(state, "rank >pl", "rank >plain/");
    assert_completes(state, "eval folds=plain/n", "eval folds=plain/notes.txt ");
    assert_completes(state, "load absent/", "");
}

static void every_topic_has_help(void **state)
{
    g_autoptr(OwCompletion) topics = ow_complete(*state, "help ");
    assert_true(topics->choices->len > 0 && !ow_command_at(topics->choices->len - 1));
    for (unsigned i = 0; i < topics->choices->len; i++) {
        g_autofree char *command = g_strconcat("help ", topics->choices->pdata[i], NULL);
        g_autoptr(OwTable) lines = ow_state_ask(*state, command, NULL, NULL);
        assert_non_null(lines);
    }
    g_autoptr(OwWorkspace) workspace = ow_workspace_new();
    assert_refused(workspace, "help gama", "did you mean gamma");
    g_autoptr(OwTable) lines = ow_state_ask(*state, "help γ", NULL, NULL);
    g_autofree char *text = table_text(lines);
    assert_contains(text, "default 0.85");
}

static int release_data(void **state)
{
    ow_unref(*state);
    return 0;
}

#define ON_DATA(test) cmocka_unit_test_setup_teardown(test, load_data, release_data)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_DATA(commands_and_options), ON_DATA(models_and_parameters),
        ON_DATA(names_in_the_data),    ON_DATA(groups),
        ON_DATA(spaces_are_quoted),    ON_DATA(files),
        ON_DATA(every_topic_has_help),
    };
    return RUN_TESTS(tests);
}
