/* What a pane shows, on its way to a file. */
#pragma once

#include "base/table.h"
#include "shell/state.h"

typedef struct {
    char *file; /* the name to offer */
    /* Either a command that draws the same picture, */
    char *command;
    /* or a value that nobody changes any more, which `save` writes off the input thread. */
    void *value;
    GDestroyNotify free_value;
    bool (*save)(void *value, const char *path, OwJob *job, GError **error);
} Export;

Export *export_command(const char *file, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Takes over the reference. */
Export *export_table(const char *file, OwTable *table);
/* A `save` for a table. */
bool export_save_table(void *table, const char *path, OwJob *job, GError **error);
/* `path` is as typed. Refuses a file that the state has loaded. */
bool export_write(const Export *export, const OwState *state, const char *path, OwJob *job, GError **error);
void export_free(Export *export);
