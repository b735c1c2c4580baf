#include "data/names/aliases.h"

#include <string.h>

/* Such as a protein's alias, its id, an outdated symbol and the approved one. Longer chains are circles. */
enum { LONGEST_CHAIN = 8 };

typedef struct {
    uint32_t alias, name;
    OwAliasRank claim;
} Claim;

typedef struct {
    const char *spelling; /* NULL if it was only ever an alias */
    bool approved;
    uint8_t surest; /* OwAliasRank */
    uint32_t meaning;
    uint32_t rival, other_rival; /* where its claims lead; the first is OW_NONE if they agree */
} Word;

struct OwAliases {
    OwNames *keys;
    GArray *words;  /* Word, one per key */
    GArray *claims; /* Claim */
    bool have_approved;
};

OwAliases *ow_aliases_new(void)
{
    OwAliases *aliases = g_new(OwAliases, 1);
    *aliases = (OwAliases){ow_names_new(NULL, NULL), g_array_new(false, false, sizeof(Word)),
                           g_array_new(false, false, sizeof(Claim)), false};
    return aliases;
}

void ow_aliases_free(OwAliases *aliases)
{
    ow_names_free(aliases->keys);
    g_array_unref(aliases->words);
    g_array_unref(aliases->claims);
    g_free(aliases);
}

static Word *word_at(const OwAliases *aliases, uint32_t key)
{
    return &g_array_index(aliases->words, Word, key);
}

static uint32_t add_word(OwAliases *aliases, const char *text)
{
    uint32_t key = ow_names_add_folded(aliases->keys, text);
    Word word = {.surest = OW_ALIAS_NONE, .meaning = key, .rival = OW_NONE};
    if (key == aliases->words->len)
        g_array_append_val(aliases->words, word);
    return key;
}

void ow_aliases_claim(OwAliases *aliases, const char *alias, const char *name, OwAliasRank claim)
{
    Claim entry = {.alias = add_word(aliases, alias), .claim = claim};
    entry.name = add_word(aliases, name);
    g_array_append_val(aliases->claims, entry);

    Word *word = word_at(aliases, entry.name);
    bool approves = claim == OW_ALIAS_APPROVED;
    if (!word->spelling || (approves == word->approved ? strcmp(name, word->spelling) < 0 : approves))
        word->spelling = name;
    word->approved = word->approved || approves;
    aliases->have_approved = aliases->have_approved || approves;
    if (claim == OW_ALIAS_ID)
        word->surest = OW_ALIAS_NAMED;
}

void ow_aliases_gather(OwAliases *aliases, const GPtrArray *sources, const char *layer)
{
    for (unsigned s = 0; s < sources->len; s++) {
        const OwSource *source = sources->pdata[s];
        for (unsigned i = 0; i < source->aliases->len; i++) {
            const OwAlias *alias = &g_array_index(source->aliases, OwAlias, i);
            if (strcmp(alias->layer, layer) == 0)
                ow_aliases_claim(aliases, alias->alias, alias->name, alias->rank);
        }
    }
}

/* NCBI lists B-raf for SNRPE, but whoever writes it may well mean BRAF. */
static void contest_hyphenated_synonyms(OwAliases *aliases)
{
    g_autoptr(GString) plain = g_string_new(NULL);
    for (unsigned i = 0, count = aliases->have_approved ? aliases->claims->len : 0; i < count; i++) {
        Claim claim = g_array_index(aliases->claims, Claim, i);
        if (claim.claim != OW_ALIAS_SYNONYM ||
            g_string_replace(g_string_assign(plain, ow_names_text(aliases->keys, claim.alias)), "-", "", 0) ==
                0)
            continue;
        claim.name = ow_names_find(aliases->keys, plain->str, plain->len);
        if (claim.name != OW_NONE && word_at(aliases, claim.name)->approved)
            g_array_append_val(aliases->claims, claim);
    }
}

static void keep_surest_claims(OwAliases *aliases)
{
    Claim *claims = (Claim *)(void *)aliases->claims->data;
    for (unsigned i = 0; i < aliases->claims->len; i++) {
        if (claims[i].claim == OW_ALIAS_SYNONYM && !word_at(aliases, claims[i].name)->approved)
            claims[i].claim = OW_ALIAS_WEAK_SYNONYM;
        Word *word = word_at(aliases, claims[i].alias);
        word->surest = MIN(word->surest, claims[i].claim);
    }
    unsigned kept = 0;
    for (unsigned i = 0; i < aliases->claims->len; i++)
        if (claims[i].claim == word_at(aliases, claims[i].alias)->surest)
            claims[kept++] = claims[i];
    g_array_set_size(aliases->claims, kept);
}

/* Moves every alias one step along its chain, unless its claims lead to different names. */
static bool advance(OwAliases *aliases, uint32_t *next)
{
    for (uint32_t key = 0; key < aliases->words->len; key++) {
        next[key] = OW_NONE;
        word_at(aliases, key)->rival = OW_NONE;
    }
    for (unsigned i = 0; i < aliases->claims->len; i++) {
        const Claim *claim = &g_array_index(aliases->claims, Claim, i);
        uint32_t meaning = word_at(aliases, claim->name)->meaning;
        if (next[claim->alias] == OW_NONE)
            next[claim->alias] = meaning;
        else if (next[claim->alias] != meaning)
            word_at(aliases, claim->alias)->rival = meaning;
    }
    bool moved = false;
    for (uint32_t key = 0; key < aliases->words->len; key++) {
        Word *word = word_at(aliases, key);
        uint32_t meaning = next[key] == OW_NONE || word->rival != OW_NONE ? key : next[key];
        moved = moved || meaning != word->meaning;
        word->meaning = meaning;
        word->other_rival = next[key];
    }
    return moved;
}

void ow_aliases_settle(OwAliases *aliases)
{
    contest_hyphenated_synonyms(aliases);
    keep_surest_claims(aliases);
    g_autofree uint32_t *next = g_new(uint32_t, aliases->words->len + 1);
    unsigned steps = 0;
    while (steps < LONGEST_CHAIN && advance(aliases, next))
        steps++;
    if (steps < LONGEST_CHAIN)
        return;
    /* What still moves runs in a circle, and stays itself. */
    g_autoptr(GArray) before = g_array_copy(aliases->words);
    advance(aliases, next);
    for (uint32_t key = 0; key < aliases->words->len; key++)
        if (word_at(aliases, key)->meaning != g_array_index(before, Word, key).meaning)
            word_at(aliases, key)->meaning = key;
}

OwMeaning ow_aliases_meaning(const OwAliases *aliases, const char *alias)
{
    uint32_t key = aliases->words->len > 0 ? ow_names_find_folded(aliases->keys, alias) : OW_NONE;
    if (key == OW_NONE)
        return (OwMeaning){0};
    const Word *word = word_at(aliases, word_at(aliases, key)->meaning);
    OwMeaning meaning = {.name = word->spelling ? word->spelling : alias,
                         .claim = word_at(aliases, key)->surest};
    if (word->rival != OW_NONE) {
        const char *first = word_at(aliases, word->rival)->spelling;
        const char *second = word_at(aliases, word->other_rival)->spelling;
        bool ordered = strcmp(first, second) < 0;
        meaning.rivals[!ordered] = first;
        meaning.rivals[ordered] = second;
    }
    return meaning;
}

bool ow_aliases_have_approved(const OwAliases *aliases)
{
    return aliases->have_approved;
}

bool ow_aliases_are_empty(const OwAliases *aliases)
{
    return aliases->words->len == 0;
}
