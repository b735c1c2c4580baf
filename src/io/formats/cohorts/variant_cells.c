#include "io/formats/cohorts/variant_cells.h"

enum { CODE_LENGTH = 3 };

/* The letter of an amino acid's three-letter code, or 0. */
static char letter_of(const char *code)
{
    static const char CODES[] = "AlaArgAsnAspCysGlnGluGlyHisIleLeuLysMetPheProSerThrTrpTyrValSecTer";
    static const char LETTERS[] = "ARNDCQEGHILKMFPSTWYVU*";
    if (!g_ascii_isupper(code[0]) || !g_ascii_islower(code[1]))
        return 0;
    for (size_t i = 0; LETTERS[i]; i++)
        if (strncmp(code, CODES + CODE_LENGTH * i, CODE_LENGTH) == 0)
            return LETTERS[i];
    return 0;
}

/* 0 if the text starts with no digit, or the number is too large. */
static uint32_t leading_number(const char *text, const char **end)
{
    uint64_t number = 0;
    for (; *text >= '0' && *text <= '9' && number <= UINT32_MAX; text++)
        number = 10 * number + (uint64_t)(*text - '0');
    *end = text;
    return number <= UINT32_MAX ? (uint32_t)number : 0;
}

void ow_parse_protein_change(OwCell cell, GString *scratch, OwVariant *variant)
{
    const char *start = cell.text;
    if (start[0] == 'p' && start[1] == '.')
        start += strlen("p.");
    else if (strstr(start, ":p."))
        start = strstr(start, ":p.") + strlen(":p.");
    else if (strpbrk(start, ".:"))
        return;
    if (scratch->allocated_len <= cell.length)
        g_string_set_size(scratch, cell.length);
    char *change = scratch->str;
    for (const char *at = start; *at && *at != ',' && *at != ';'; at++) {
        char letter = letter_of(at);
        if (letter) {
            *change++ = letter;
            at += CODE_LENGTH - 1;
        } else if (*at != '(' && *at != ')') {
            *change++ = *at;
        }
    }
    *change = '\0';
    const char *digits = scratch->str;
    while (*digits && !g_ascii_isdigit(*digits))
        digits++;
    uint32_t residue = leading_number(digits, &digits);
    /* Such as e4, e6+2 and IVS3-1 count exons and introns. */
    bool is_offset = *digits == '+' || *digits == '-' || (!*digits && g_ascii_islower(scratch->str[0]));
    if (residue > 0 && !is_offset) {
        variant->residue = residue;
        variant->change = scratch->str;
    }
}

OwClass ow_class_of_change(OwCell cell, const char *change)
{
    /* VEP writes the sign as it would in a web address. */
    if (strchr(cell.text, '=') || strstr(cell.text, "%3D"))
        return OW_SILENT;
    if (!change)
        return OW_UNCLASSIFIED;
    const char *after = change + 1 + strspn(change + 1, "0123456789");
    bool is_substitution = (g_ascii_isalpha(after[0]) || after[0] == '*') && !after[1];
    if (is_substitution && after[0] == change[0])
        return OW_SILENT;
    if (strstr(after, "fs"))
        return OW_FRAMESHIFT;
    if (strstr(after, "splice") || (g_str_has_prefix(change, "M1") && after == change + 2))
        return OW_SPLICE;
    if (g_str_has_suffix(after, "*") || g_str_equal(after, "X"))
        return change[0] == '*' ? OW_MISSENSE : OW_NONSENSE;
    if (strstr(after, "del") || strstr(after, "ins") || strstr(after, "dup"))
        return OW_IN_FRAME;
    return is_substitution ? OW_MISSENSE : OW_UNCLASSIFIED;
}

OwClass ow_class_of_indel(OwCell reference, OwCell alternative)
{
    size_t before = strspn(reference.text, "ACGT");
    size_t after = strspn(alternative.text, "ACGT");
    if (before == after || (before < reference.length && reference.text[0] != '-') ||
        (after < alternative.length && alternative.text[0] != '-'))
        return OW_UNCLASSIFIED;
    return before % CODE_LENGTH == after % CODE_LENGTH ? OW_IN_FRAME : OW_FRAMESHIFT;
}

static uint8_t chromosome_of(const char *text)
{
    if (!g_ascii_isdigit(text[0]) && g_ascii_strncasecmp(text, "chr", strlen("chr")) == 0)
        text += strlen("chr");
    const char *end = NULL;
    uint32_t number = leading_number(text, &end);
    if (!*end)
        return number <= OW_CHROMOSOME_M ? (uint8_t)number : 0;
    if (ow_text_is(text, "x"))
        return OW_CHROMOSOME_X;
    if (ow_text_is(text, "y"))
        return OW_CHROMOSOME_Y;
    return ow_text_is(text, "m|mt") ? OW_CHROMOSOME_M : 0;
}

void ow_parse_locus(OwCell chromosome, OwCell position, OwVariant *variant)
{
    variant->chromosome = chromosome_of(chromosome.text);
    const char *end = NULL;
    variant->position = leading_number(position.text, &end);
    const char *colon = *end ? strchr(position.text, ':') : NULL;
    if (colon) {
        /* Such as 17:7577120-7577120. */
        g_autofree char *name = g_strndup(position.text, (size_t)(colon - position.text));
        variant->chromosome = chromosome_of(name);
        variant->position = leading_number(colon + 1, &end);
    } else if (*end) {
        /* R writes 100000 as 1e+05. */
        double number = g_ascii_strtod(position.text, NULL);
        variant->position = number >= 1 && number <= UINT32_MAX ? (uint32_t)number : 0;
    }
}

static char base_of(OwCell cell)
{
    char base = (char)(cell.text[0] & ~' ');
    if (cell.length == 1 && (base == 'A' || base == 'C' || base == 'G' || base == 'T'))
        return base;
    return 0;
}

void ow_parse_bases(OwCell reference, OwCell alternative, OwVariant *variant)
{
    char from = base_of(reference);
    char to = base_of(alternative);
    if (from && to && from != to) {
        variant->reference = from;
        variant->alternative = to;
    }
}
