#include "shell/help.h"

#include "base/text.h"
#include "shell/key_bindings.h"

enum { LINE_WIDTH = 76, TERM_WIDTH = 20 };

static void put(OwHelpWriter *writer, OwHelpBlock block, const char *term, const char *text)
{
    writer->write(writer, block, term, text);
    writer->last = block;
}

static void describe_parameter(OwHelpWriter *writer, const OwParam *param, const OwModel *model,
                               const char *term)
{
    OwParams standard = ow_params_standard(model->params);
    g_autofree char *range = ow_param_range(param);
    g_autofree char *value = ow_param_text(param, &standard);
    OwParams paper = ow_params_paper(model->params);
    g_autofree char *paper_value = param->paper ? ow_param_text(param, &paper) : NULL;
    g_autofree char *text =
        g_strdup_printf("%s (%s; default %s%s%s)", param->meaning, range, value,
                        paper_value ? "; in the paper " : "", paper_value ? paper_value : "");
    put(writer, OW_HELP_ITEM, term, text);
}

static void write_sentence(OwHelpWriter *writer, const char *summary)
{
    g_autofree char *sentence = g_strconcat(summary, g_str_has_suffix(summary, ".") ? "" : ".", NULL);
    sentence[0] = g_ascii_toupper(sentence[0]);
    put(writer, OW_HELP_TEXT, NULL, sentence);
}

static void describe_model(OwHelpWriter *writer, const OwModel *model)
{
    put(writer, OW_HELP_HEADING, NULL, model->name);
    write_sentence(writer, model->summary);
    for (const OwParam *param = model->params; param && param->name; param++) {
        g_autofree char *term = g_strjoin(", ", param->name, param->greek, NULL);
        describe_parameter(writer, param, model, term);
    }
}

static void describe_command(OwHelpWriter *writer, const OwCommand *command)
{
    g_autofree char *synopsis = g_strjoin(" ", command->name, command->usage, NULL);
    put(writer, OW_HELP_HEADING, NULL, g_strchomp(synopsis));
    write_sentence(writer, command->summary);
    g_auto(GStrv) paragraphs = g_strsplit(command->details ? command->details : "", "\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        if (**paragraph)
            put(writer, OW_HELP_TEXT, NULL, *paragraph);
    for (unsigned i = 0; ow_command_option(command, i); i++) {
        const OwOption *option = ow_command_option(command, i);
        g_autofree char *term = g_strjoin("=", option->name, option->usage, NULL);
        put(writer, OW_HELP_ITEM, term, option->help);
    }
    if (command->example)
        put(writer, OW_HELP_EXAMPLE, NULL, command->example);
}

static void describe_language(OwHelpWriter *writer)
{
    put(writer, OW_HELP_TEXT, NULL,
        "One language serves the explorer's prompt, the REPL, scripts and the start-up file. "
        "A command that fails changes nothing.");
    put(writer, OW_HELP_ITEM, "KEY=VALUE", "an option; quote a name that holds an equals sign");
    put(writer, OW_HELP_ITEM, "\"two words\"",
        "one word, in which \\\" is a quote, \\\\ a backslash and \\xHH a byte");
    put(writer, OW_HELP_ITEM, "'two words'", "one word, taken as it stands");
    put(writer, OW_HELP_ITEM, "A; B", "two commands, as on two lines");
    put(writer, OW_HELP_ITEM, "# note", "a comment, to the end of the line");
    put(writer, OW_HELP_ITEM, "> FILE",
        "writes the result to a file whose ending picks the format: .tsv, .csv or .json for a "
        "table. It never replaces a file that was read");
    put(writer, OW_HELP_TEXT, NULL,
        "Paths in a script are relative to the script, and ~ is the home folder.");
    put(writer, OW_HELP_EXAMPLE, NULL, "cancer \"Breast cancer\"; rank top=all > breast.csv");
}

static void list_commands(OwHelpWriter *writer)
{
    for (unsigned i = 0; ow_command_at(i); i++)
        put(writer, OW_HELP_ITEM, ow_command_at(i)->name, ow_command_at(i)->summary);
    put(writer, OW_HELP_TEXT, NULL,
        "For more, type help and a command, a model or a parameter, or one of: models, "
        "parameters, language, keys, demo.");
}

static void list_models(OwHelpWriter *writer)
{
    for (unsigned i = 0; i < ow_model_count(); i++)
        put(writer, OW_HELP_ITEM, ow_model_at(i)->name, ow_model_at(i)->summary);
}

static void list_parameters(OwHelpWriter *writer)
{
    for (unsigned i = 0; i < ow_model_count(); i++)
        if (ow_model_at(i)->params && ow_model_at(i)->params->name)
            describe_model(writer, ow_model_at(i));
}

static void describe_demo(OwHelpWriter *writer)
{
    put(writer, OW_HELP_TEXT, NULL,
        "The demo is a model-labelled teaching set with simulated tumors, not for research. "
        "It has a few hundred genes in textbook pathways, with well-known miRNAs, lncRNAs "
        "and cancers. Loading a file replaces it.");
    put(writer, OW_HELP_EXAMPLE, NULL, "load demo; sample BRCA-001; rank top=10");
}

static void describe_keys(OwHelpWriter *writer)
{
    for (const OwKeyBinding *key = ow_keys; key->keys; key++) {
        if (key == ow_keys || key->scope != key[-1].scope)
            put(writer, OW_HELP_HEADING, NULL, ow_key_scope_name(key->scope));
        put(writer, OW_HELP_ITEM, key->keys, key->help);
    }
}

void ow_write_manual(OwHelpWriter *writer)
{
    put(writer, OW_HELP_SECTION, NULL, "DESCRIPTION");
    describe_language(writer);
    put(writer, OW_HELP_TEXT, NULL, "Each example on this page runs after \"load demo\".");
    put(writer, OW_HELP_SECTION, NULL, "COMMANDS");
    for (unsigned i = 0; ow_command_at(i); i++)
        describe_command(writer, ow_command_at(i));
    put(writer, OW_HELP_SECTION, NULL, "MODELS AND PARAMETERS");
    for (unsigned i = 0; i < ow_model_count(); i++)
        describe_model(writer, ow_model_at(i));
    put(writer, OW_HELP_SECTION, NULL, "KEYS OF THE EXPLORER");
    describe_keys(writer);
    put(writer, OW_HELP_SECTION, NULL, "SEE ALSO");
}

static const struct {
    const char *name;
    void (*describe)(OwHelpWriter *writer);
} pages[] = {
    {"commands", list_commands},     {"models", list_models}, {"parameters", list_parameters},
    {"language", describe_language}, {"demo", describe_demo}, {"keys", describe_keys},
};

GPtrArray *ow_help_topics(void)
{
    GPtrArray *topics = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        g_ptr_array_add(topics, (char *)pages[i].name);
    for (unsigned i = 0; ow_command_at(i); i++)
        g_ptr_array_add(topics, (char *)ow_command_at(i)->name);
    for (unsigned i = 0; i < ow_model_count(); i++) {
        g_ptr_array_add(topics, (char *)ow_model_at(i)->name);
        for (const OwParam *param = ow_model_at(i)->params; param && param->name; param++)
            if (!g_ptr_array_find_with_equal_func(topics, param->name, g_str_equal, NULL))
                g_ptr_array_add(topics, (char *)param->name);
    }
    return topics;
}

/* What it means in each model that has it. */
static void describe_parameter_everywhere(OwHelpWriter *writer, const char *name)
{
    for (unsigned i = 0, found = 0; i < ow_model_count(); i++) {
        const OwModel *model = ow_model_at(i);
        const OwParam *param = ow_param_find(model->params, name);
        if (param && found++ == 0)
            put(writer, OW_HELP_HEADING, NULL, param->name);
        if (param)
            describe_parameter(writer, param, model, model->name);
    }
}

/* A word may be several things, such as a command and a model. */
static void describe(OwHelpWriter *writer, const char *topic)
{
    const OwCommand *command = ow_command_find(topic, NULL);
    const OwModel *model = ow_model_find(topic, NULL);
    if (command)
        describe_command(writer, command);
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        if (g_ascii_strcasecmp(pages[i].name, topic) == 0)
            pages[i].describe(writer);
    if (model)
        describe_model(writer, model);
    describe_parameter_everywhere(writer, topic);
}

/* The first line starts with `lead`, and the text stands `indent` columns in. */
static void add_wrapped(OwTable *lines, const char *lead, size_t indent, const char *text)
{
    g_autoptr(GString) line = g_string_new(lead);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        size_t width = (size_t)g_utf8_strlen(line->str, -1);
        bool full =
            word == words ? width >= indent : width + 1 + (size_t)g_utf8_strlen(*word, -1) > LINE_WIDTH;
        if (full && width > 0) {
            ow_table_add_text(lines, line->str);
            g_string_truncate(line, 0);
            width = 0;
        }
        int gap = width > indent ? 1 : (int)(indent - width);
        g_string_append_printf(line, "%*s%s", gap, "", *word);
    }
    ow_table_add_text(lines, line->str);
}

/* The context is the table of lines. */
static void write_lines(const OwHelpWriter *writer, OwHelpBlock block, const char *term, const char *text)
{
    OwTable *lines = writer->context;
    if (ow_table_rows(lines) > 0 && !(block == OW_HELP_ITEM && writer->last == OW_HELP_ITEM))
        ow_table_add_text(lines, "");
    g_autofree char *indented = g_strconcat("  ", term ? term : text, NULL);
    if (block == OW_HELP_ITEM) {
        add_wrapped(lines, indented, TERM_WIDTH, text);
    } else if (block == OW_HELP_EXAMPLE) {
        ow_table_add_text(lines, "Example:");
        ow_table_add_text(lines, indented);
    } else {
        add_wrapped(lines, "", 0, text);
    }
}

static bool run_help(OwCall *call, GError **error)
{
    const char *topic = call->arg_count > 0 ? call->args[0] : "commands";
    call->table = OW_TABLE({"help", OW_TEXT});
    describe(&(OwHelpWriter){.write = write_lines, .context = call->table}, topic);
    if (ow_table_rows(call->table) > 0)
        return true;
    g_autoptr(GPtrArray) topics = ow_help_topics();
    OwSuggester suggester = {.typed = topic};
    for (unsigned i = 0; i < topics->len; i++)
        ow_suggester_offer(&suggester, topics->pdata[i]);
    return ow_suggester_fail(&suggester, "help on", "help alone lists the topics", error);
}

const OwCommand ow_help_commands[] = {
    {
        .name = "help",
        .usage = "[TOPIC]",
        .summary = "list the commands, or explain one",
        .details = "A topic is a command, a model, a parameter, or one of models, parameters, language, keys "
                   "and demo.",
        .example = "help rank",
        .most_args = 1,
        .noun = OW_A_TOPIC,
        .flags = OW_PROSE,
        .needs = OW_NEEDS_NOTHING,
        .run = run_help,
    },
    {0},
};
