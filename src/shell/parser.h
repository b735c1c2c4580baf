/* The command language: words, quotes, ";", "#" comments and "> FILE". */
#pragma once

#include "base/error.h"

typedef struct {
    char *text;
    int equals;    /* where its first unquoted "=" is, or -1 */
    size_t offset; /* of its first byte in the parsed text */
} OwWord;

typedef struct {
    GArray *words; /* OwWord; the first is the command */
    char *output;  /* after ">", or NULL */
    unsigned line;
} OwStatement;

/* The statements (OwStatement) of a text. `origin` (optional) is named in errors, with the line. */
GPtrArray *ow_parse(const char *text, const char *origin, GError **error);

/* For completion: the last statement of a line that is still being typed. Its last word is the one under
 * the cursor, which may be empty or inside an open quote. `output` is "" if that word follows ">".
 * NULL inside a comment. */
OwStatement *ow_parse_partial(const char *text);
void ow_statement_free(OwStatement *statement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwStatement, ow_statement_free)

/* Text that parses back to exactly this one word, and is never taken for KEY=VALUE. */
char *ow_quote(const char *word);
/* Appends `before` as it is, and then the word, so quoted. */
void ow_append_word(GString *text, const char *before, const char *word);
