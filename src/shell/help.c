#include "shell/help.h"

#include "shell/key_bindings.h"
#include <string.h>

#include "base/text.h"

enum { LINE_WIDTH = 76, TERM_WIDTH = 20 };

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
    writer->item(writer, term, text);
}

static void write_sentence(OwHelpWriter *writer, const char *summary)
{
    g_autofree char *sentence = g_strconcat(summary, g_str_has_suffix(summary, ".") ? "" : ".", NULL);
    sentence[0] = g_ascii_toupper(sentence[0]);
    writer->paragraph(writer, sentence);
}

void ow_describe_model(OwHelpWriter *writer, const OwModel *model)
{
    writer->heading(writer, model->name);
    write_sentence(writer, model->summary);
    for (const OwParam *param = model->params; param && param->name; param++) {
        g_autofree char *term = g_strjoin(", ", param->name, param->greek, NULL);
        describe_parameter(writer, param, model, term);
    }
}

void ow_describe_command(OwHelpWriter *writer, const OwCommand *command)
{
    g_autofree char *synopsis = g_strjoin(" ", command->name, command->usage, NULL);
    writer->heading(writer, g_strchomp(synopsis));
    write_sentence(writer, command->summary);
    g_auto(GStrv) paragraphs = g_strsplit(command->details ? command->details : "", "\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        if (**paragraph)
            writer->paragraph(writer, *paragraph);
    for (unsigned i = 0; ow_command_option(command, i); i++) {
        const OwOption *option = ow_command_option(command, i);
        g_autofree char *term = g_strjoin("=", option->name, option->usage, NULL);
        writer->item(writer, term, option->help);
    }
    if (command->example)
        writer->example(writer, command->example);
}

void ow_describe_language(OwHelpWriter *writer)
{
    writer->paragraph(writer,
                      "One language serves the explorer's prompt, the REPL, scripts and the start-up file. "
                      "A command that fails changes nothing.");
    writer->item(writer, "KEY=VALUE", "an option; quote a name that holds an equals sign");
    writer->item(writer, "\"two words\"",
                 "one word, in which \\\" is a quote, \\\\ a backslash and \\xHH a byte");
    writer->item(writer, "'two words'", "one word, taken as it stands");
    writer->item(writer, "A; B", "two commands, as on two lines");
    writer->item(writer, "# note", "a comment, to the end of the line");
    writer->item(writer, "> FILE",
                 "writes the result to a file whose ending picks the format: .tsv, .csv or .json for a "
                 "table. It never replaces a file that was read");
    writer->paragraph(writer, "Paths in a script are relative to the script, and ~ is the home folder.");
    writer->example(writer, "cancer \"Breast cancer\"; rank top=all > breast.csv");
}

static void list_commands(OwHelpWriter *writer)
{
    for (unsigned i = 0; i < ow_command_count(); i++)
        writer->item(writer, ow_command_at(i)->name, ow_command_at(i)->summary);
    writer->paragraph(writer, "For more, type help and a command, a model or a parameter, or one of: models, "
                              "parameters, language, keys, demo.");
}

static void list_models(OwHelpWriter *writer)
{
    for (unsigned i = 0; i < ow_model_count(); i++)
        writer->item(writer, ow_model_at(i)->name, ow_model_at(i)->summary);
}

static void list_parameters(OwHelpWriter *writer)
{
    for (unsigned i = 0; i < ow_model_count(); i++)
        if (ow_model_at(i)->params && ow_model_at(i)->params->name)
            ow_describe_model(writer, ow_model_at(i));
}

static void describe_demo(OwHelpWriter *writer)
{
    writer->paragraph(writer,
                      "The demo is a model-labelled teaching set with simulated tumors, not for research. "
                      "It has a few hundred genes in textbook pathways, with well-known miRNAs, lncRNAs "
                      "and cancers. Loading a file replaces it.");
    writer->example(writer, "load demo; sample BRCA-001; rank top=10");
}

void ow_describe_keys(OwHelpWriter *writer)
{
    for (const OwKeyBinding *key = ow_keys; key->keys; key++) {
        if (key == ow_keys || key->scope != key[-1].scope)
            writer->heading(writer, ow_key_scope_name(key->scope));
        writer->item(writer, key->keys, key->help);
    }
}

static const struct {
    const char *name;
    void (*describe)(OwHelpWriter *writer);
} pages[] = {
    {"commands", list_commands},        {"models", list_models}, {"parameters", list_parameters},
    {"language", ow_describe_language}, {"demo", describe_demo}, {"keys", ow_describe_keys},
};

GPtrArray *ow_help_topics(void)
{
    GPtrArray *topics = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        g_ptr_array_add(topics, (char *)pages[i].name);
    for (unsigned i = 0; i < ow_command_count(); i++)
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
    bool found = false;
    for (unsigned i = 0; i < ow_model_count(); i++) {
        const OwModel *model = ow_model_at(i);
        const OwParam *param = ow_param_find(model->params, name);
        if (!param)
            continue;
        if (!found)
            writer->heading(writer, param->name);
        found = true;
        describe_parameter(writer, param, model, model->name);
    }
}

/* A word may be several things, such as a command and a model. */
static void describe(OwHelpWriter *writer, const char *topic)
{
    const OwCommand *command = ow_command_find(topic, NULL);
    const OwModel *model = ow_model_find(topic, NULL);
    if (command)
        ow_describe_command(writer, command);
    for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
        if (g_ascii_strcasecmp(pages[i].name, topic) == 0)
            pages[i].describe(writer);
    if (model)
        ow_describe_model(writer, model);
    describe_parameter_everywhere(writer, topic);
}

/* Writes help as the lines of a table. */
typedef struct {
    OwHelpWriter writer;
    OwTable *lines;
    bool in_list;
} LineWriter;

static OwTable *start_block(OwHelpWriter *writer, bool is_item)
{
    LineWriter *self = (LineWriter *)writer;
    if (ow_table_rows(self->lines) > 0 && !(is_item && self->in_list))
        ow_table_add_text(self->lines, "");
    self->in_list = is_item;
    return self->lines;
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

static void add_paragraph(OwHelpWriter *writer, const char *text)
{
    add_wrapped(start_block(writer, false), "", 0, text);
}

static void add_item(OwHelpWriter *writer, const char *term, const char *text)
{
    g_autofree char *lead = g_strconcat("  ", term, NULL);
    add_wrapped(start_block(writer, true), lead, TERM_WIDTH, text);
}

static void add_example(OwHelpWriter *writer, const char *commands)
{
    OwTable *lines = start_block(writer, false);
    ow_table_add_text(lines, "Example:");
    g_auto(GStrv) parts = g_strsplit(commands, "\n", -1);
    for (char **part = parts; *part; part++) {
        g_autofree char *line = g_strconcat("  ", *part, NULL);
        ow_table_add_text(lines, line);
    }
}

static bool run_help(OwCall *call, GError **error)
{
    const char *topic = call->arg_count > 0 ? call->args[0] : "commands";
    call->table = OW_TABLE({"help", OW_TEXT});
    LineWriter lines = {{add_paragraph, add_paragraph, add_item, add_example}, call->table, false};
    describe(&lines.writer, topic);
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
