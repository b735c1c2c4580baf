#include "base/criterion.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

bool ow_criterion_parse(const char *text, OwCriterion *criterion)
{
    const char *sign = text + strcspn(text, "=!<>");
    if (!*sign || (sign[0] == '!' && sign[1] != '='))
        return false;
    /* In age=<50 the value is "<50", as tables often write a range. */
    bool is_long = sign[1] == '=';
    *criterion = (OwCriterion){.column = g_strstrip(g_strndup(text, (size_t)(sign - text))),
                               .value = g_strstrip(g_strdup(sign + 1 + is_long)),
                               .below = sign[0] == '<' || sign[0] == '!',
                               .equal = sign[0] == '=' || (is_long && sign[0] != '!'),
                               .above = sign[0] == '>' || sign[0] == '!'};
    if (!ow_parse_number(criterion->value, &criterion->bound))
        criterion->bound = NAN;
    return true;
}

void ow_criterion_clear(OwCriterion *criterion)
{
    g_clear_pointer(&criterion->column, g_free);
    g_clear_pointer(&criterion->value, g_free);
}
