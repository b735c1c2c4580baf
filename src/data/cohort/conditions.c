#include "data/cohort/conditions.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

enum { MOST_LISTED = 40 };

/* What a condition says of a sample. For a gene it is the sample's status. */
enum { UNKNOWN = OW_UNKNOWN_STATUS, FAILS = OW_WILD_TYPE, HOLDS = OW_CARRIER };

static bool is_assayed_anywhere(const OwCohort *cohort, uint32_t gene)
{
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        if (ow_cohort_assayed(cohort, sample, gene, OW_ANY_KIND))
            return true;
    return false;
}

uint8_t *ow_carrier_status(const OwCohort *cohort, const char *genes, GError **error)
{
    g_auto(GStrv) names = g_strsplit(genes, ",", -1);
    g_autofree bool *carries = g_new0(bool, cohort->patient_count + 1);
    g_autofree bool *has_gap = g_new0(bool, cohort->patient_count + 1);
    bool any_assayed = false;
    for (char **name = names; *name; name++) {
        uint32_t gene = ow_dataset_find(cohort->data, OW_GENE, g_strstrip(*name), error);
        if (gene == OW_NONE)
            return NULL;
        if (!is_assayed_anywhere(cohort, gene))
            continue;
        any_assayed = true;
        g_autofree bool *assayed = g_new0(bool, cohort->patient_count + 1);
        for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
            carries[cohort->patient_of[sample]] |= ow_sparse_find(cohort->links, sample, gene) != OW_NONE;
            assayed[cohort->patient_of[sample]] |= ow_cohort_assayed(cohort, sample, gene, OW_ANY_KIND);
        }
        for (uint32_t patient = 0; patient < cohort->patient_count; patient++)
            has_gap[patient] |= !assayed[patient];
    }
    if (!any_assayed)
        return ow_fail_null(error, "%.200s was assayed in no sample", genes);
    uint8_t *status = g_new0(uint8_t, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        if (carries[cohort->patient_of[sample]])
            status[sample] = OW_CARRIER;
        else if (!has_gap[cohort->patient_of[sample]])
            status[sample] = OW_WILD_TYPE;
    }
    return status;
}

/* The value as the column spells it, or NULL. */
static const char *find_value(const OwCohort *cohort, const char *const *values, const char *wanted)
{
    const char *found = NULL;
    for (uint32_t sample = 0; values && sample < cohort->sample_count; sample++)
        if (values[sample] && (!found || strcmp(values[sample], found) < 0) &&
            ow_same_name(values[sample], wanted))
            found = values[sample];
    return found;
}

static char *list_values(const OwCohort *cohort, const char *const *values)
{
    g_autoptr(OwNames) seen = ow_names_new(NULL, NULL);
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        if (values[sample] && ow_names_add_folded(seen, values[sample]) == distinct->len)
            g_ptr_array_add(distinct, (char *)values[sample]);
    g_autofree uint32_t *ranks = ow_names_ranks(seen);
    g_autofree const char **sorted = g_new(const char *, distinct->len + 1);
    for (unsigned i = 0; i < distinct->len; i++)
        sorted[ranks[i]] = distinct->pdata[i];
    return ow_list_names(sorted, distinct->len, MOST_LISTED);
}

/* `wanted` is one value or, failing that, several between commas. */
static uint8_t *match_values(const OwCohort *cohort, const char *column, const char *wanted, GError **error)
{
    const char *const *values = ow_cohort_column(cohort, column, error);
    if (!values)
        return NULL;
    g_auto(GStrv) choices = g_strsplit(wanted, ",", find_value(cohort, values, wanted) ? 1 : -1);
    g_autofree uint8_t *answers = g_new0(uint8_t, cohort->sample_count + 1);
    for (char **choice = choices; *choice; choice++) {
        if (!find_value(cohort, values, g_strstrip(*choice))) {
            g_autofree char *list = list_values(cohort, values);
            return ow_fail_null(error, "no sample has the %s \"%.200s\"; there are %s", column, *choice,
                                list);
        }
        for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
            if (values[sample] && answers[sample] != HOLDS)
                answers[sample] = ow_same_name(values[sample], *choice) ? HOLDS : FAILS;
    }
    return g_steal_pointer(&answers);
}

/* `comparison` is such as "<50" or ">=2.5". */
static uint8_t *compare_numbers(const OwCohort *cohort, const char *column, const char *comparison,
                                GError **error)
{
    bool or_equal = comparison[1] == '=';
    g_autofree char *number = g_strdup(comparison + 1 + or_equal);
    double bound = 0;
    if (!ow_parse_number(g_strstrip(number), &bound))
        return ow_fail_null(error, "%s%s: \"%.100s\" is not a number", column, comparison, number);
    g_autofree double *numbers = ow_cohort_numbers(cohort, column, error);
    if (!numbers)
        return NULL;
    uint8_t *answers = g_new0(uint8_t, cohort->sample_count + 1);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        bool beyond = comparison[0] == '<' ? numbers[sample] < bound : numbers[sample] > bound;
        if (!isnan(numbers[sample]))
            answers[sample] = beyond || (or_equal && numbers[sample] == bound) ? HOLDS : FAILS;
    }
    return answers;
}

static bool starts_with_gene(const OwCohort *cohort, const char *text)
{
    g_autofree char *first = g_strndup(text, strcspn(text, ","));
    return ow_dataset_find(cohort->data, OW_GENE, g_strstrip(first), NULL) != OW_NONE;
}

/* The one clinical column that has this value. */
static const char *column_with(const OwCohort *cohort, const char *value, GError **error)
{
    g_autoptr(GPtrArray) columns = ow_dataset_attribute_keys(cohort->data, OW_SAMPLE);
    const char *found = NULL;
    for (unsigned i = 0; i < columns->len; i++) {
        const char *column = columns->pdata[i];
        if (!find_value(cohort, ow_cohort_column(cohort, column, NULL), value))
            continue;
        if (found)
            return ow_fail_null(error, "both %s and %s have the value %s; write it as in \"%s=%s\"", found,
                                column, value, found, value);
        found = column;
    }
    if (found)
        return found;
    const char *const *sites = ow_cohort_column(cohort, "site", NULL);
    g_autofree char *list = sites ? list_values(cohort, sites) : NULL;
    return ow_fail_null(error, "no group \"%.200s\"; name all, a gene, COLUMN=VALUE%s%s", value,
                        list ? " or one of the sites " : ", or load a clinical table with sites",
                        list ? list : "");
}

static uint8_t *test_condition(const OwCohort *cohort, const char *text, GError **error)
{
    const char *const *sites = ow_cohort_column(cohort, "site", NULL);
    g_autofree char *first = g_strstrip(g_strndup(text, strcspn(text, ",")));
    if (find_value(cohort, sites, text) || find_value(cohort, sites, first))
        return match_values(cohort, "site", text, error);
    if (ow_same_name(text, "all"))
        return memset(g_new(uint8_t, cohort->sample_count + 1), HOLDS, cohort->sample_count);
    const char *sign = text + strcspn(text, "=<>");
    g_autofree char *column = g_strstrip(g_strndup(text, (size_t)(sign - text)));
    if (*sign == '=') {
        g_autofree char *wanted = g_strstrip(g_strdup(sign + 1));
        return match_values(cohort, column, wanted, error);
    }
    if (*sign)
        return compare_numbers(cohort, column, sign, error);
    if (starts_with_gene(cohort, text))
        return ow_carrier_status(cohort, text, error);
    const char *holder = column_with(cohort, text, error);
    return holder ? match_values(cohort, holder, text, error) : NULL;
}

bool *ow_samples_meeting(const OwCohort *cohort, const char *text, char **name, GError **error)
{
    if (!*text)
        return ow_fail_null(error, "the group has no name; give all, a site, a gene or COLUMN=VALUE");
    /* A site may be called "Head & Neck" or "Not otherwise specified". */
    const char *site = find_value(cohort, ow_cohort_column(cohort, "site", NULL), text);
    g_auto(GStrv) conditions = g_strsplit(text, "&", site ? 1 : -1);
    g_autofree bool *chosen = memset(g_new(bool, cohort->sample_count + 1), true, cohort->sample_count);
    for (char **each = conditions; *each; each++) {
        char *condition = g_strstrip(*each);
        bool negated = !site && g_ascii_strncasecmp(condition, "not ", strlen("not ")) == 0;
        if (negated)
            condition = g_strchug(condition + strlen("not "));
        g_autofree uint8_t *answers = test_condition(cohort, condition, error);
        if (!answers)
            return NULL;
        for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
            chosen[sample] &= answers[sample] == (negated ? FAILS : HOLDS);
    }
    if (!site && ow_same_name(text, "all"))
        site = "all";
    *name = g_strdup(site ? site : text);
    return g_steal_pointer(&chosen);
}
