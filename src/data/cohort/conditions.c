#include "data/cohort/conditions.h"

#include <math.h>
#include <string.h>

#include "base/criterion.h"

enum { MOST_LISTED = 40 };
/* A value such as "Head & Neck" may hold the sign that joins terms. The limit keeps parsing linear. */
enum { MOST_PARTS_OF_A_TERM = 4 };

typedef enum { EVERYONE, HAS_VALUE, IN_RANGE, CARRIES } TermKind;

typedef struct {
    TermKind kind;
    bool negated;
    char *text;
    OwCriterion criterion; /* of a range; a value has only its column */
    GStrv names;           /* the values or the genes, of which any will do */
} Term;

struct OwCondition {
    GPtrArray *terms; /* Term, shared between conditions */
};

static void clear_term(void *box)
{
    Term *term = box;
    g_free(term->text);
    ow_criterion_clear(&term->criterion);
    g_strfreev(term->names);
}

OwCondition *ow_condition_everyone(void)
{
    OwCondition *condition = g_new(OwCondition, 1);
    condition->terms = g_ptr_array_new_with_free_func(ow_unref);
    return condition;
}

/* Takes over what the term points to. */
static OwCondition *with_term(OwCondition *condition, Term term)
{
    if (term.kind == EVERYONE && !term.negated) {
        clear_term(&term);
        return condition;
    }
    Term *kept = ow_refcounted_new(sizeof *kept, clear_term);
    *kept = term;
    g_ptr_array_add(condition->terms, kept);
    return condition;
}

static OwCondition *with_terms_of(OwCondition *condition, const OwCondition *other)
{
    for (unsigned i = 0; i < other->terms->len; i++)
        g_ptr_array_add(condition->terms, ow_ref(other->terms->pdata[i]));
    return condition;
}

OwCondition *ow_condition_copy(const OwCondition *condition)
{
    return with_terms_of(ow_condition_everyone(), condition);
}

OwCondition *ow_condition_and(const OwCondition *first, const OwCondition *second)
{
    return with_terms_of(ow_condition_copy(first), second);
}

void ow_condition_free(OwCondition *condition)
{
    g_ptr_array_unref(condition->terms);
    g_free(condition);
}

bool ow_condition_is_everyone(const OwCondition *condition)
{
    return condition->terms->len == 0;
}

bool ow_condition_names_gene(const OwCondition *condition, const OwCohort *cohort, uint32_t gene)
{
    for (unsigned i = 0; i < condition->terms->len; i++) {
        const Term *term = condition->terms->pdata[i];
        for (char **name = term->names; term->kind == CARRIES && *name; name++)
            if (ow_dataset_find(cohort->data, OW_GENE, *name, NULL) == gene)
                return true;
    }
    return false;
}

char *ow_condition_text(const OwCondition *condition)
{
    GString *text = g_string_new(ow_condition_is_everyone(condition) ? "all" : NULL);
    for (unsigned i = 0; i < condition->terms->len; i++)
        g_string_append_printf(text, "%s%s", i ? " & " : "", ((Term *)condition->terms->pdata[i])->text);
    return g_string_free(text, false);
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

static GStrv split_names(const char *text, int most)
{
    GStrv names = g_strsplit(text, ",", most);
    for (char **name = names; *name; name++)
        g_strstrip(*name);
    return names;
}

static Term value_term(const char *column, const char *value)
{
    bool stands_alone = ow_same_name(column, "site") && !g_str_equal(value, "all");
    return (Term){.kind = HAS_VALUE,
                  .text = stands_alone ? g_strdup(value) : g_strconcat(column, "=", value, NULL),
                  .criterion.column = g_strdup(column),
                  .names = g_strdupv((char *[]){(char *)value, NULL})};
}

OwCondition *ow_condition_value(const char *column, const char *value)
{
    return with_term(ow_condition_everyone(), value_term(column, value));
}

OwCondition *ow_condition_carriers(const OwCohort *cohort, const char *const *genes)
{
    g_autofree char *list = g_strjoinv(",", (char **)genes);
    Term term = {.kind = CARRIES,
                 .text = g_strconcat(genes[0] && ow_cohort_value(cohort, "site", genes[0]) ? "altered=" : "",
                                     list, NULL),
                 .names = g_strdupv((char **)genes)};
    return with_term(ow_condition_everyone(), term);
}

static bool is_assayed_anywhere(const OwCohort *cohort, uint32_t gene)
{
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++)
        if (ow_cohort_assayed(cohort, sample, gene, OW_ANY_KIND))
            return true;
    return false;
}

static bool test_carriers(const Term *term, const OwCohort *cohort, uint8_t *verdicts, GError **error)
{
    g_autofree bool *carries = g_new0(bool, cohort->patient_count + 1);
    g_autofree bool *has_gap = g_new0(bool, cohort->patient_count + 1);
    bool any_assayed = false;
    for (char **name = term->names; *name; name++) {
        uint32_t gene = ow_dataset_find(cohort->data, OW_GENE, *name, error);
        if (gene == OW_NONE)
            return false;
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
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        if (carries[cohort->patient_of[sample]])
            verdicts[sample] = OW_HOLDS;
        else if (!has_gap[cohort->patient_of[sample]])
            verdicts[sample] = OW_FAILS;
    }
    return any_assayed || ow_fail(error, "%.200s was assayed in no sample", term->text);
}

static bool test_values(const Term *term, const OwCohort *cohort, uint8_t *verdicts, GError **error)
{
    const char *const *values = ow_cohort_column(cohort, term->criterion.column, error);
    for (char **name = term->names; values && *name; name++) {
        bool is_found = false;
        for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
            bool matches = values[sample] && ow_same_name(values[sample], *name);
            is_found |= matches;
            if (matches)
                verdicts[sample] = OW_HOLDS;
            else if (verdicts[sample] == OW_UNDECIDED && values[sample] &&
                     !ow_value_is_unknown(values[sample]))
                verdicts[sample] = OW_FAILS;
        }
        g_autofree char *list = is_found ? NULL : list_values(cohort, values);
        if (!is_found)
            return ow_fail(error, "no sample has the %s \"%.200s\"; there are %s", term->criterion.column,
                           *name, list);
    }
    return values != NULL;
}

static bool test_range(const Term *term, const OwCohort *cohort, uint8_t *verdicts, GError **error)
{
    g_autofree double *numbers = ow_cohort_numbers(cohort, term->criterion.column, error);
    for (uint32_t sample = 0; numbers && sample < cohort->sample_count; sample++)
        if (!isnan(numbers[sample]))
            verdicts[sample] = ow_criterion_holds(&term->criterion, numbers[sample]) ? OW_HOLDS : OW_FAILS;
    return numbers != NULL;
}

/* `verdicts` start as undecided. */
static bool test_term(const Term *term, const OwCohort *cohort, uint8_t *verdicts, GError **error)
{
    switch (term->kind) {
    case HAS_VALUE:
        return test_values(term, cohort, verdicts, error);
    case IN_RANGE:
        return test_range(term, cohort, verdicts, error);
    case CARRIES:
        return test_carriers(term, cohort, verdicts, error);
    default:
        memset(verdicts, OW_HOLDS, cohort->sample_count);
        return true;
    }
}

uint8_t *ow_condition_test(const OwCondition *condition, const OwCohort *cohort, GError **error)
{
    g_autofree uint8_t *verdicts = g_new(uint8_t, cohort->sample_count + 1);
    memset(verdicts, OW_HOLDS, cohort->sample_count);
    for (unsigned i = 0; i < condition->terms->len; i++) {
        const Term *term = condition->terms->pdata[i];
        g_autofree uint8_t *own = g_new0(uint8_t, cohort->sample_count + 1);
        if (!test_term(term, cohort, own, error))
            return NULL;
        for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
            if (own[sample] == (term->negated ? OW_HOLDS : OW_FAILS))
                verdicts[sample] = OW_FAILS;
            else if (own[sample] == OW_UNDECIDED && verdicts[sample] == OW_HOLDS)
                verdicts[sample] = OW_UNDECIDED;
        }
    }
    return g_steal_pointer(&verdicts);
}

/* The clinical columns that have this value. The names of files count only if no other does. */
static GPtrArray *columns_with(const OwCohort *cohort, const char *value)
{
    GPtrArray *columns = ow_dataset_attribute_keys(cohort->data, OW_SAMPLE);
    for (unsigned i = columns->len; i-- > 0;)
        if (g_str_equal(columns->pdata[i], "file") || !ow_cohort_value(cohort, columns->pdata[i], value))
            g_ptr_array_remove_index(columns, i);
    if (columns->len == 0 && ow_cohort_value(cohort, "file", value))
        g_ptr_array_add(columns, (char *)"file");
    return columns;
}

/* A gene's other names yield to clinical values: LumA is a subtype, though it is an alias of TMEM43 too. */
static bool names_genes(const OwCohort *cohort, const char *text, const char *first)
{
    uint32_t gene = ow_dataset_find(cohort->data, OW_GENE, first, NULL);
    if (gene == OW_NONE)
        return false;
    if (ow_same_name(first, ow_node_name(cohort->data, OW_GENE, gene)))
        return true;
    g_autoptr(GPtrArray) columns = columns_with(cohort, text);
    return columns->len == 0;
}

static const char *column_with(const OwCohort *cohort, const char *value, GError **error)
{
    g_autoptr(GPtrArray) found = columns_with(cohort, value);
    const char *const *columns = (const char *const *)found->pdata;
    if (found->len == 1)
        return columns[0];
    if (found->len > 1)
        return ow_fail_null(error, "both %s and %s have the value %s; write it as in \"%s=%s\"", columns[0],
                            columns[1], value, columns[0], value);
    const char *const *files = ow_cohort_column(cohort, "file", NULL);
    const char *const *sites = ow_cohort_column(cohort, "site", NULL);
    if (!sites && !files)
        return ow_fail_null(
            error, "no group \"%.200s\"; name all, a gene, COLUMN=VALUE, or load a clinical table with sites",
            value);
    g_autofree char *list = list_values(cohort, sites ? sites : files);
    return ow_fail_null(error, "no group \"%.200s\"; name all, a gene, COLUMN=VALUE or one of the %s %s",
                        value, sites ? "sites" : "files", list);
}

/* `wanted` is one value or, failing that, several between commas. */
static void take_values(const OwCohort *cohort, const char *wanted, Term *term)
{
    bool is_one = ow_cohort_value(cohort, term->criterion.column, wanted);
    term->kind = HAS_VALUE;
    term->names = split_names(wanted, is_one ? 1 : -1);
}

static bool read_criterion(const OwCohort *cohort, Term *term, GError **error)
{
    const OwCriterion *criterion = &term->criterion;
    if (ow_criterion_orders(criterion)) {
        term->kind = IN_RANGE;
        return !isnan(criterion->bound) ||
               ow_fail(error, "%.200s: \"%.100s\" is not a number", term->text, criterion->value);
    }
    term->negated ^= !criterion->equal;
    take_values(cohort, criterion->value, term);
    if (g_str_equal(criterion->column, "altered") && !ow_cohort_column(cohort, "altered", NULL))
        term->kind = CARRIES;
    return *criterion->value || ow_fail(error, "%.200s lacks a value", term->text);
}

/* Reads `term->text`. */
static bool read_term(const OwCohort *cohort, Term *term, GError **error)
{
    const char *text = term->text;
    term->negated =
        g_ascii_strncasecmp(text, "not ", strlen("not ")) == 0 && !ow_cohort_value(cohort, "site", text);
    if (term->negated)
        text += strlen("not") + strspn(text + strlen("not"), " ");
    if (!*text)
        return ow_fail(error, "the group has no name; give all, a site, a gene or COLUMN=VALUE");
    g_autofree char *first = g_strstrip(g_strndup(text, strcspn(text, ",")));
    bool is_site = !g_str_equal(text, "all") &&
                   (ow_cohort_value(cohort, "site", text) || ow_cohort_value(cohort, "site", first));
    if (!is_site && ow_same_name(text, "all"))
        return true;
    if (!is_site && ow_criterion_parse(text, &term->criterion))
        return read_criterion(cohort, term, error);
    if (!is_site && names_genes(cohort, text, first)) {
        term->kind = CARRIES;
        term->names = split_names(text, -1);
        return true;
    }
    term->criterion.column = g_strdup(is_site ? "site" : column_with(cohort, text, error));
    if (term->criterion.column)
        take_values(cohort, text, term);
    return term->criterion.column != NULL;
}

/* Adds the term that the first `count` parts make, if the cohort has all that it names. */
static bool add_term(OwCondition *condition, const OwCohort *cohort, char **parts, unsigned count,
                     GError **error)
{
    char *own[MOST_PARTS_OF_A_TERM + 1] = {0};
    memcpy(own, parts, count * sizeof *parts);
    Term term = {.text = g_strstrip(g_strjoinv("&", own))};
    const char *site = g_str_equal(term.text, "all") ? NULL : ow_cohort_value(cohort, "site", term.text);
    g_autofree uint8_t *verdicts = g_new0(uint8_t, cohort->sample_count + 1);
    bool is_valid = site || (read_term(cohort, &term, error) && test_term(&term, cohort, verdicts, error));
    if (site || !is_valid)
        clear_term(&term);
    if (is_valid)
        with_term(condition, site ? value_term("site", site) : term);
    return is_valid;
}

OwCondition *ow_condition_parse(const OwCohort *cohort, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(*text ? text : " ", "&", -1);
    g_autoptr(OwCondition) condition = ow_condition_everyone();
    for (unsigned next = 0, all = g_strv_length(parts); next < all;) {
        unsigned count = MIN(all - next, MOST_PARTS_OF_A_TERM);
        while (count > 1 && !add_term(condition, cohort, parts + next, count, NULL))
            count--;
        if (count == 1 && !add_term(condition, cohort, parts + next, 1, error))
            return NULL;
        next += count;
    }
    return g_steal_pointer(&condition);
}
