/* Completion of commands, options, choices, files, parameters and the names in a state. */
#pragma once

#include "shell/state.h"

typedef struct {
    size_t start; /* of the word under the cursor */
    /* What to put in place of the text from `start` on, quoted as needed; NULL if nothing can be added. */
    char *replacement;
    GPtrArray *choices; /* the names that fit, sorted and not quoted */
} OwCompletion;

/* `typed` is the line up to the cursor. */
OwCompletion *ow_complete(const OwState *state, const char *typed);
void ow_completion_free(OwCompletion *completion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwCompletion, ow_completion_free)
