/* Writes seeded, made-up data to standard output, for benchmarks. Degrees and burdens are heavy-tailed.
 *
 *     generate network GENES EDGES [SEED]     generate hub GENES       generate islands GENES
 *     generate cohort GENES SAMPLES LINKS     generate string PROTEINS PAIRS
 *     generate proteins PROTEINS              generate dense EDGES < NAMES
 *     generate links A COUNT B COUNT LINKS    generate sets GENES SETS LARGEST
 */
#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"

enum { SITES = 20, ISLAND = 8, MOST_NUMBERS = 5 };

static OwRandom generator;

/* Number k is drawn about 1 / sqrt(k) times as often as the first. */
static uint32_t popular(uint32_t count)
{
    double draw = ow_random_real(&generator);
    return (uint32_t)(draw * draw * count);
}

/* Names are scrambled, so that their order says nothing of their degree. */
static uint32_t scrambled(uint32_t number)
{
    return (uint32_t)((uint64_t)number * 7368787 % 9999991);
}

static void write_network(const uint32_t *numbers, G_GNUC_UNUSED char **words)
{
    generator = ow_random_stream(numbers[2], 1);
    puts("gene1\tgene2\tweight");
    for (uint32_t edge = 0; edge < numbers[1]; edge++) {
        uint32_t from = popular(numbers[0]);
        uint32_t to = (from + 1 + popular(numbers[0] - 1)) % numbers[0];
        to = edge % 2 ? popular(numbers[0]) : to;
        printf("gene%u\tgene%u\t0.%u\n", scrambled(from), scrambled(to),
               150 + ow_random_below(&generator, 850));
    }
}

static void write_hub(const uint32_t *numbers, G_GNUC_UNUSED char **words)
{
    puts("gene1\tgene2");
    for (uint32_t gene = 1; gene < numbers[0]; gene++)
        printf("gene0\tgene%u\ngene%u\tgene%u\n", scrambled(gene), scrambled(gene), scrambled(popular(gene)));
}

static void write_islands(const uint32_t *numbers, G_GNUC_UNUSED char **words)
{
    puts("gene1\tgene2");
    for (uint32_t gene = 0; gene < numbers[0]; gene++)
        for (uint32_t other = gene - gene % ISLAND; other < gene; other++)
            printf("gene%u\tgene%u\n", scrambled(gene), scrambled(other));
}

static void write_cohort(const uint32_t *numbers, G_GNUC_UNUSED char **words)
{
    puts("sample\tgene\tsite\tfold");
    g_autofree uint32_t *last_sample = g_new0(uint32_t, numbers[0]);
    for (uint32_t sample = 1; sample <= numbers[1]; sample++) {
        double burden = 0.4 * numbers[2] / numbers[1] / pow(1 - ow_random_real(&generator), 0.6);
        for (uint32_t link = 0; link < MIN(burden, numbers[0] / 2.0); link++) {
            uint32_t gene = (popular(numbers[0]) + (link % 4 ? 0 : sample % SITES * 50)) % numbers[0];
            if (last_sample[gene] != sample)
                printf("sample%u\tgene%u\tsite%u\t%u\n", sample, scrambled(gene), sample % SITES,
                       1 + ow_random_below(&generator, 10));
            last_sample[gene] = sample;
        }
    }
}

static void write_links(const uint32_t *numbers, char **words)
{
    bool within = g_str_equal(words[0], words[2]);
    printf("%s%s\t%s%s\n", words[0], within ? "1" : "", words[2], within ? "2" : "");
    for (uint32_t link = 0; link < numbers[4]; link++) {
        uint32_t from = link < numbers[1] ? link : popular(numbers[1]);
        printf("%s%u\t%s%u\n", words[0], scrambled(from), words[2], scrambled(popular(numbers[3])));
    }
}

static void write_sets(const uint32_t *numbers, G_GNUC_UNUSED char **words)
{
    for (uint32_t set = 0; set < numbers[1]; set++) {
        printf("set%u of %u\t", set, numbers[2]);
        for (uint32_t size = 2 + popular(1 + popular(numbers[2])); size > 0; size--)
            printf("\tgene%u", scrambled(popular(numbers[0])));
        putchar('\n');
    }
}

/* Like STRING's own file, it is sorted by the first protein and lists each pair both ways. */
static void write_string(const uint32_t *numbers, G_GNUC_UNUSED char **words)
{
    static const uint32_t filled[] = {5, 1, 3, 45, 40, 6, 85}; /* per cent of the rows, per channel */
    puts("protein1 protein2 neighborhood fusion cooccurence coexpression experimental database textmining "
         "combined_score");
    double density = 2.0 * numbers[1] / numbers[0] / numbers[0];
    for (uint64_t a = 0; a < numbers[0]; a++) {
        for (uint64_t b = 0; b < numbers[0]; b++) {
            OwRandom pair = ow_random_stream(MIN(a, b), MAX(a, b));
            if (a == b || ow_random_real(&pair) >= density * (double)(a + b) / numbers[0])
                continue;
            printf("9606.ENSP%011u 9606.ENSP%011u", scrambled((uint32_t)a), scrambled((uint32_t)b));
            for (size_t channel = 0; channel < G_N_ELEMENTS(filled); channel++)
                printf(" %u",
                       ow_random_below(&pair, 100) < filled[channel] ? 42 + ow_random_below(&pair, 400) : 0);
            printf(" %u\n", 150 + ow_random_below(&pair, 850));
        }
    }
}

/* A network over the names on standard input, of which the first get the most edges. Most weights are low,
 * as STRING's are. */
static void write_dense(const uint32_t *numbers, G_GNUC_UNUSED char **words)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (char name[256]; fgets(name, sizeof name, stdin);)
        g_ptr_array_add(names, g_strdup(g_strchomp(name)));
    g_autofree double *pull = g_new(double, names->len);
    double total = 0;
    for (unsigned gene = 0; gene < names->len; gene++)
        total += pull[gene] = 1 / sqrt(gene + 100) - 0.9 / sqrt(names->len + 100);
    puts("gene1\tgene2\tweight");
    for (unsigned a = 0; a < names->len; a++)
        for (unsigned b = 0; b < a; b++)
            if (ow_random_real(&generator) < 2.0 * numbers[0] * pull[a] * pull[b] / (total * total))
                printf("%s\t%s\t0.%u\n", (char *)names->pdata[a], (char *)names->pdata[b],
                       150 + popular(1 + popular(850)));
}

static void write_proteins(const uint32_t *numbers, G_GNUC_UNUSED char **words)
{
    puts("#string_protein_id\tpreferred_name\tprotein_size\tannotation");
    for (uint32_t protein = 0; protein < numbers[0]; protein++)
        printf("9606.ENSP%011u\tgene%u\t%u\t-\n", scrambled(protein), scrambled(protein), 80 + popular(3000));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int least_words;
        void (*write)(const uint32_t *numbers, char **words);
    } kinds[] = {
        {"network", 2, write_network}, {"hub", 1, write_hub},           {"islands", 1, write_islands},
        {"cohort", 3, write_cohort},   {"links", 5, write_links},       {"sets", 3, write_sets},
        {"string", 2, write_string},   {"proteins", 1, write_proteins}, {"dense", 1, write_dense}};
    uint32_t numbers[MOST_NUMBERS] = {0};
    for (int i = 0; i < MIN(argc - 2, MOST_NUMBERS); i++)
        numbers[i] = (uint32_t)g_ascii_strtoull(argv[i + 2], NULL, 10);
    generator = ow_random_stream(numbers[1], numbers[4]);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (argc >= 2 + kinds[i].least_words && g_str_equal(argv[1], kinds[i].name)) {
            kinds[i].write(numbers, argv + 2);
            return fflush(stdout) != 0;
        }
    }
    fputs("usage: see the top of generate.c\n", stderr);
    return 2;
}
