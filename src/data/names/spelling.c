#include "data/names/spelling.h"

#include <string.h>

#include "base/text.h"

enum { FIRST_NORMAL_TISSUE = 10, LAST_NORMAL_TISSUE = 29, SHORTEST_PLURAL = 5 };

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (g_ascii_isdigit(text[count]))
        count++;
    return count;
}

static size_t count_letters(const char *text)
{
    size_t count = 0;
    while (g_ascii_isalpha(text[count]))
        count++;
    return count;
}

/* Moves past the prefix, in any letter case, if it is there. */
static bool skip(const char **text, const char *prefix)
{
    bool there = g_ascii_strncasecmp(*text, prefix, strlen(prefix)) == 0;
    *text += there ? strlen(prefix) : 0;
    return there;
}

static bool skip_number(const char **text, char before)
{
    size_t digits = **text == before ? count_digits(*text + 1) : 0;
    *text += digits > 0 ? digits + 1 : 0;
    return digits > 0;
}

/* The copy in the genome, the arm of the hairpin, the minor strand's star and an isoform. */
static bool is_mirna_ending(const char *ending)
{
    if (!skip(&ending, "-5p") && !skip(&ending, "-3p")) {
        if (!skip_number(&ending, '-'))
            ending += count_digits(ending);
        if (!skip(&ending, "-5p"))
            skip(&ending, "-3p");
    }
    skip(&ending, "*");
    skip_number(&ending, '.');
    return *ending == '\0';
}

char *ow_mirna_stem(const char *name)
{
    g_autofree char *lower = g_strdelimit(g_ascii_strdown(name, -1), "_ ", '-');
    const char *at = lower;
    bool has_species = count_letters(at) == 3 && at[3] == '-' && !g_str_has_prefix(at, "mir") &&
                       !g_str_has_prefix(at, "let");
    at += has_species ? 4 : 0;
    bool mir = skip(&at, "microrna") || skip(&at, "mirna") || skip(&at, "mir");
    skip(&at, "-");
    bool let = skip(&at, "let");
    skip(&at, "-");
    size_t digits = count_digits(at);
    size_t length = digits + count_letters(at + digits);
    /* MIR17HG is the gene that hosts a cluster. */
    if ((!mir && !let) || digits == 0 || length > digits + 2 || g_str_has_prefix(at + digits, "hg") ||
        !is_mirna_ending(at + length))
        return NULL;
    char *stem = g_malloc0(sizeof "hsa-mir-" + length);
    memcpy(stpcpy(stem, let ? "hsa-let-" : "hsa-mir-"), at, length);
    return has_species ? memcpy(stem, lower, 3) : stem;
}

static bool is_dash(char character)
{
    return character == '-' || character == '.' || character == '_';
}

/* In the form, "#" stands for a letter or a digit. */
static bool starts_with_form(const char *name, const char *form)
{
    for (; *form; form++, name++) {
        char character = is_dash(*name) ? '-' : g_ascii_toupper(*name);
        if (*form == '#' ? !g_ascii_isalnum(character) : character != *form)
            return false;
    }
    return true;
}

bool ow_parse_barcode(const char *name, OwBarcode *barcode)
{
    if (!starts_with_form(name, "TCGA-##-####"))
        return false;
    for (size_t i = 0; i < OW_PATIENT_LENGTH; i++)
        barcode->patient[i] = is_dash(name[i]) ? '-' : g_ascii_toupper(name[i]);
    barcode->patient[OW_PATIENT_LENGTH] = '\0';
    const char *rest = name + OW_PATIENT_LENGTH;
    bool has_tissue = is_dash(*rest) && count_digits(rest + 1) == 2;
    barcode->tissue = has_tissue ? (unsigned)((rest[1] - '0') * 10 + rest[2] - '0') : OW_NO_TISSUE;
    return has_tissue || *rest == '\0';
}

bool ow_is_normal_tissue(const OwBarcode *barcode)
{
    return barcode->tissue >= FIRST_NORMAL_TISSUE && barcode->tissue <= LAST_NORMAL_TISSUE;
}

char *ow_patient_of_sample(const char *name)
{
    OwBarcode barcode;
    if (ow_parse_barcode(name, &barcode))
        return g_strdup(barcode.patient);
    /* P-0000004-T01-IM3, also after "GENIE-MSK-", and TARGET-20-PANLIZ-09A. */
    static const struct {
        const char *form;
        size_t patient_length;
    } FORMS[] = {{"P-#######-T##", 9}, {"GENIE-MSK-P-#######-T##", 19}, {"TARGET-##-######-##", 16}};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMS); i++)
        if (starts_with_form(name, FORMS[i].form))
            return g_strdelimit(g_strndup(name, FORMS[i].patient_length), "._", '-');
    return NULL;
}

char *ow_name_in_r(const char *name)
{
    char *made = g_strconcat(g_ascii_isalpha(name[0]) ? "" : "X", name, NULL);
    for (char *at = made; *at; at++)
        if ((g_ascii_ispunct(*at) && *at != '_') || *at == ' ')
            *at = '.';
    return made;
}

bool ow_is_placeholder_sample(const char *name)
{
    static const char *const PLACEHOLDERS[] = {OW_PLACEHOLDER_SAMPLE, "TUMOUR", "__UNKNOWN__", "UNKNOWN",
                                               "SAMPLE"};
    for (size_t i = 0; i < G_N_ELEMENTS(PLACEHOLDERS); i++)
        if (g_ascii_strcasecmp(name, PLACEHOLDERS[i]) == 0)
            return true;
    return false;
}

/* The months that gene symbols resemble, and two of them in German. */
#define MONTH "(feb|mar|apr|sept?|oct|nov|dec|mrz|dez)"

bool ow_is_date(const char *name)
{
    static const char FORMS[] =
        "^" MONTH "-\\d\\d$|^\\d{1,4}([-/. ])(\\d+\\2\\d+( |$)| ?" MONTH "(\\2\\d+)?$)";
    static GRegex *date;
    if (!strpbrk(name, "-/. "))
        return false;
    if (g_once_init_enter(&date))
        g_once_init_leave(&date, g_regex_new(FORMS, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL));
    return g_regex_match(date, name, 0, NULL);
}

bool ow_is_prefixed_id(const char *name)
{
    size_t letters = count_letters(name);
    return letters > 0 && name[letters] == ':' && name[letters + 1] != '\0' && !strchr(name, ' ');
}

static bool is_uniprot_id(const char *name)
{
    return strlen(name) == 6 && strchr("OPQopq", name[0]) && g_ascii_isdigit(name[1]) &&
           g_ascii_isdigit(name[5]);
}

OwShape ow_gene_shape(const char *name)
{
    size_t digits = count_digits(name);
    if (digits > 0 && (name[digits] == '\0' || strcmp(name + digits, ".0") == 0))
        return OW_ENTREZ_ID;
    if (digits >= 4 && name[digits] == '.' && g_ascii_isalpha(name[digits + 1]))
        return OW_STRING_ID;
    if (g_ascii_strncasecmp(name, "ENS", 3) == 0 && count_digits(name + count_letters(name)) >= 6)
        return OW_ENSEMBL_ID;
    return ow_is_prefixed_id(name) || is_uniprot_id(name) ? OW_OTHER_ID : OW_SYMBOL;
}

char *ow_unversioned_id(const char *name)
{
    const char *dot = strchr(name, '.');
    OwShape shape = dot ? ow_gene_shape(name) : OW_SYMBOL;
    return shape == OW_ENSEMBL_ID || shape == OW_ENTREZ_ID ? g_strndup(name, (size_t)(dot - name)) : NULL;
}

char *ow_undecorated_symbol(const char *name)
{
    static const char *const BRACKETS[][2] = {
        {" (", ")"}, {"\u00a0(", ")"}, {"|", ""}, {"^", ""}, {"..", "."}};
    /* MSK-IMPACT repeats a variant of this gene under the names of its two proteins. */
    if (g_ascii_strcasecmp(name, "CDKN2Ap16INK4A") == 0 || g_ascii_strcasecmp(name, "CDKN2Ap14ARF") == 0)
        return g_strdup("CDKN2A");
    size_t length = strcspn(name, " |^.\xc2");
    for (size_t i = 0; i < G_N_ELEMENTS(BRACKETS) && name[length] && g_ascii_isalpha(name[0]); i++) {
        const char *at = name + length;
        if (!skip(&at, BRACKETS[i][0]))
            continue;
        skip(&at, "ENSG");
        size_t digits = count_digits(at);
        at += digits;
        skip_number(&at, '.');
        if (digits > 0 && strcmp(at, BRACKETS[i][1]) == 0)
            return g_strndup(name, length);
    }
    return NULL;
}

static int compare_words(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

char *ow_disease_words(const char *name)
{
    g_autofree char *folded = ow_fold(name);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    char *rest = NULL;
    for (char *word = strtok_r(folded, " ,-()", &rest); word; word = strtok_r(NULL, " ,-()", &rest)) {
        size_t length = strlen(word);
        if (g_str_has_suffix(word, "'S"))
            word[length - 2] = '\0';
        else if (length >= SHORTEST_PLURAL && word[length - 1] == 'S')
            word[length - 1] = '\0';
        g_ptr_array_add(words, word);
    }
    g_ptr_array_sort(words, compare_words);
    g_ptr_array_add(words, NULL);
    return g_strjoinv(" ", (char **)words->pdata);
}
