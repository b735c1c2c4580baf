/* Users' text: comparing, parsing, suggesting and showing it. */
#pragma once

#include "base/error.h"

enum { OW_SUGGESTIONS = 3 };

/* The form in which names are compared: the same for every letter case. */
char *ow_fold(const char *name);

/* Whether the text is one of `choices`, which bars separate. Only letters and digits count, in any case.
 * A choice that ends in "*" is a prefix. */
bool ow_text_is(const char *text, const char *choices);
/* The same for the first of them alone. */
bool ow_text_is_choice(const char *text, const char *choice);

/* Valid UTF-8 with a visible stand-in for each control character, safe to send to a terminal. */
char *ow_printable(const char *text);

/* A finite decimal number that fills the whole text, in any locale. */
bool ow_parse_number(const char *text, double *number);

/* The same, or an age that hides the oldest or youngest patients: >89, 90+ or <18. */
bool ow_parse_clinical_number(const char *value, double *number);

/* As strcmp, but in any letter case and with numbers by their size: 6, 7, 10, T2, T10. */
int ow_natural_order(const char *a, const char *b);

/* The shortest text that parses back to the same number. */
char *ow_number_text(double number);

/* Collects the names nearest to a mistyped one. Start it as `{.typed = name}` and offer every name. */
typedef struct {
    const char *typed;
    const char *names[OW_SUGGESTIONS];
    unsigned count;
    unsigned distance;
} OwSuggester;

void ow_suggester_offer(OwSuggester *suggester, const char *name);
/* Fails with `no NOUN "typed"; did you mean A or B?`, or with `otherwise` (optional) if none is near. */
bool ow_suggester_fail(const OwSuggester *suggester, const char *noun, const char *otherwise, GError **error);

/* The "s" of a plural. */
static inline const char *ow_plural(size_t count)
{
    return count == 1 ? "" : "s";
}
