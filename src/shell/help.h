/* Help, made from the tables of commands, models and keys. `help` and the manual are two writers of it. */
#pragma once

#include "shell/command.h"

/* Only an item has a term, and items that follow each other are one list. Only the manual has sections. */
typedef enum { OW_HELP_SECTION, OW_HELP_HEADING, OW_HELP_TEXT, OW_HELP_ITEM, OW_HELP_EXAMPLE } OwHelpBlock;

typedef struct OwHelpWriter {
    void (*write)(const struct OwHelpWriter *writer, OwHelpBlock block, const char *term, const char *text);
    void *context;
    OwHelpBlock last; /* that it wrote */
} OwHelpWriter;

void ow_write_manual(OwHelpWriter *writer);
/* Every word that `help` takes. The array is the caller's and the strings are static. */
GPtrArray *ow_help_topics(void);
