#include "data/names/names.h"

#include "base/order.h"
#include "base/text.h"

enum { FIRST_BITS = 6, WORD = sizeof(uint64_t), LENGTH_SHIFT = 56, CHUNK_BYTES = 16384, SHORT_NAME = 64 };
static const uint64_t GOLDEN = 0x9e3779b97f4a7c15U;

/* A name shorter than a word is its own key, so most gene symbols are found without touching their text.
 * The top byte of every key is the name's length. */
typedef struct {
    uint64_t key;
    const char *text;
} Entry;

struct OwNames {
    uint32_t *slots; /* open addressing; an index plus one, or 0 */
    unsigned bits;
    uint32_t count;
    Entry *entries;
    uint32_t *lines;
    const size_t *line;
    GStringChunk *texts;
    char *layer;
};

static inline uint64_t load(const char *bytes, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return GUINT64_FROM_LE(word);
}

static inline uint64_t key_of(const char *name, size_t length)
{
    if (length >= WORD) {
        uint64_t hash = length;
        for (size_t at = 0; at + WORD < length; at += WORD) {
            hash = (hash ^ load(name + at, WORD)) * GOLDEN;
            hash ^= hash >> 32;
        }
        hash = (hash ^ load(name + length - WORD, WORD)) * GOLDEN;
        return hash >> (64 - LENGTH_SHIFT) | (uint64_t)MIN(length, UINT8_MAX) << LENGTH_SHIFT;
    }
    uint64_t key = (uint64_t)length << LENGTH_SHIFT;
    if (length >= 4)
        return key | load(name, 4) | load(name + length - 4, 4) << (length - 4) * 8;
    for (size_t at = 0; at < length; at++)
        key |= load(name + at, 1) << at * 8;
    return key;
}

static inline size_t first_slot(const OwNames *names, uint64_t key)
{
    return ((key ^ key >> 29) * GOLDEN) >> (64 - names->bits);
}

static inline size_t next_slot(const OwNames *names, size_t slot)
{
    return (slot + 1) & (((size_t)1 << names->bits) - 1);
}

/* For a name of the same length. strcmp would stall on the terminator that a reader has just written. */
static inline bool has_text(const Entry *entry, const char *name, size_t length)
{
    if (length > (size_t)2 * WORD)
        return strncmp(entry->text, name, length) == 0 && entry->text[length] == '\0';
    return length < WORD || (load(entry->text, WORD) == load(name, WORD) &&
                             load(entry->text + length - WORD, WORD) == load(name + length - WORD, WORD));
}

static inline uint32_t look_up(const OwNames *names, uint64_t key, const char *name, size_t length)
{
    for (size_t slot = first_slot(names, key); names->slots[slot]; slot = next_slot(names, slot)) {
        const Entry *entry = &names->entries[names->slots[slot] - 1];
        if (entry->key == key && has_text(entry, name, length))
            return names->slots[slot] - 1;
    }
    return OW_NONE;
}

static void place(OwNames *names, uint32_t index)
{
    size_t slot = first_slot(names, names->entries[index].key);
    while (names->slots[slot])
        slot = next_slot(names, slot);
    names->slots[slot] = index + 1;
}

/* At most a quarter of the slots are taken: each further probe is a mispredicted branch. */
static size_t capacity(const OwNames *names)
{
    return (size_t)1 << (names->bits - 2);
}

static void resize(OwNames *names, unsigned bits)
{
    names->bits = bits;
    g_free(names->slots);
    names->slots = g_new0(uint32_t, (size_t)1 << bits);
    names->entries = g_renew(Entry, names->entries, capacity(names));
    if (names->line)
        names->lines = g_renew(uint32_t, names->lines, capacity(names));
    for (uint32_t index = 0; index < names->count; index++)
        place(names, index);
}

OwNames *ow_names_new(const char *layer, const size_t *line)
{
    OwNames *names = g_new(OwNames, 1);
    *names = (OwNames){.line = line, .texts = g_string_chunk_new(CHUNK_BYTES), .layer = g_strdup(layer)};
    resize(names, FIRST_BITS);
    return names;
}

void ow_names_respell(OwNames *names, const char *const *texts)
{
    for (uint32_t index = 0; index < names->count; index++)
        names->entries[index] = (Entry){key_of(texts[index], strlen(texts[index])),
                                        g_string_chunk_insert(names->texts, texts[index])};
    resize(names, names->bits);
}

void ow_names_free(OwNames *names)
{
    g_free(names->slots);
    g_free(names->entries);
    g_free(names->lines);
    g_string_chunk_free(names->texts);
    g_free(names->layer);
    g_free(names);
}

G_NO_INLINE static uint32_t append(OwNames *names, uint64_t key, const char *name, size_t length)
{
    if (names->count == capacity(names))
        resize(names, names->bits + 1);
    names->entries[names->count] =
        (Entry){key, g_string_chunk_insert_len(names->texts, name, (gssize)length)};
    if (names->line)
        names->lines[names->count] = (uint32_t)*names->line;
    place(names, names->count);
    return names->count++;
}

uint32_t ow_names_add(OwNames *names, const char *name, size_t length)
{
    uint64_t key = key_of(name, length);
    uint32_t index = look_up(names, key, name, length);
    return index != OW_NONE ? index : append(names, key, name, length);
}

uint32_t ow_names_find(const OwNames *names, const char *name, size_t length)
{
    return look_up(names, key_of(name, length), name, length);
}

bool ow_names_has_at(const OwNames *names, uint32_t index, const char *name, size_t length)
{
    const Entry *entry = &names->entries[index];
    if (length < WORD)
        return entry->key == key_of(name, length);
    return entry->key >> LENGTH_SHIFT == MIN(length, UINT8_MAX) && has_text(entry, name, length);
}

/* ow_fold without the allocation. The length, or SHORT_NAME if the name is too long or not ASCII. */
static size_t fold_short(const char *name, char *folded)
{
    size_t length = 0;
    for (; name[length] && length < SHORT_NAME; length++) {
        unsigned char byte = (unsigned char)name[length];
        if (byte >= 0x80)
            return SHORT_NAME;
        folded[length] = (char)(byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : byte);
    }
    return length;
}

uint32_t ow_names_add_folded(OwNames *names, const char *name)
{
    char buffer[SHORT_NAME] = "";
    size_t length = fold_short(name, buffer);
    if (length < SHORT_NAME)
        return ow_names_add(names, buffer, length);
    g_autofree char *folded = ow_fold(name);
    return ow_names_add(names, folded, strlen(folded));
}

uint32_t ow_names_find_folded(const OwNames *names, const char *name)
{
    char buffer[SHORT_NAME] = "";
    size_t length = fold_short(name, buffer);
    if (length < SHORT_NAME)
        return ow_names_find(names, buffer, length);
    g_autofree char *folded = ow_fold(name);
    return ow_names_find(names, folded, strlen(folded));
}

uint32_t ow_names_count(const OwNames *names)
{
    return names->count;
}

const char *ow_names_text(const OwNames *names, uint32_t index)
{
    return names->entries[index].text;
}

size_t ow_names_line(const OwNames *names, uint32_t index)
{
    return names->lines ? names->lines[index] : 0;
}

const char *ow_names_layer(const OwNames *names)
{
    return names->layer;
}

static int compare_texts(const void *a, const void *b, void *names)
{
    return strcmp(ow_names_text(names, *(const uint32_t *)a), ow_names_text(names, *(const uint32_t *)b));
}

/* A radix sort on the first four bytes leaves little to compare. */
uint32_t *ow_names_ranks(const OwNames *names)
{
    g_autofree uint32_t *order = ow_sequence(names->count);
    g_autofree uint32_t *heads = g_new0(uint32_t, (size_t)names->count + 1);
    for (uint32_t index = 0; index < names->count; index++) {
        const char *text = names->entries[index].text;
        for (unsigned at = 0; at < 4 && text[at]; at++)
            heads[index] |= (uint32_t)(unsigned char)text[at] << (24 - 8 * at);
    }
    ow_sort_keys(heads, order, names->count);
    for (uint32_t begin = 0, end = 0; begin < names->count; begin = end) {
        while (end < names->count && heads[end] == heads[begin])
            end++;
        if (end - begin > 1)
            g_qsort_with_data(order + begin, (int)(end - begin), sizeof *order, compare_texts, (void *)names);
    }
    uint32_t *ranks = g_new(uint32_t, (size_t)names->count + 1);
    for (uint32_t rank = 0; rank < names->count; rank++)
        ranks[order[rank]] = rank;
    return ranks;
}

bool ow_same_name(const char *a, const char *b)
{
    /* Columns of 100,000 values are compared, and nearly all are told apart within their ASCII start. */
    for (size_t i = 0; (unsigned char)(a[i] | b[i]) <= SCHAR_MAX; i++) {
        if (a[i] != b[i] && g_ascii_tolower(a[i]) != g_ascii_tolower(b[i]))
            return false;
        if (a[i] == '\0')
            return true;
    }
    g_autofree char *first = ow_fold(a);
    g_autofree char *second = ow_fold(b);
    return strcmp(first, second) == 0;
}

char *ow_list_names(const char *const *names, size_t count, size_t most)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(count, most); i++)
        g_string_append_printf(list, "%s%.200s", i > 0 ? ", " : "", names[i]);
    if (count > most)
        g_string_append_printf(list, " and %zu more", count - most);
    return g_string_free(list, false);
}
