/* Help, made from the tables of commands and models. `help` and the manual are two writers of it. */
#pragma once

#include "shell/command.h"

typedef struct OwHelpWriter OwHelpWriter;
struct OwHelpWriter {
    void (*heading)(OwHelpWriter *writer, const char *text);
    void (*paragraph)(OwHelpWriter *writer, const char *text);
    /* Items that follow each other are one list. */
    void (*item)(OwHelpWriter *writer, const char *term, const char *text);
    void (*example)(OwHelpWriter *writer, const char *commands);
};

void ow_describe_command(OwHelpWriter *writer, const OwCommand *command);
void ow_describe_model(OwHelpWriter *writer, const OwModel *model);
void ow_describe_language(OwHelpWriter *writer);
void ow_describe_keys(OwHelpWriter *writer);

/* Every word that `help` takes. The array is the caller's and the strings are static. */
GPtrArray *ow_help_topics(void);
