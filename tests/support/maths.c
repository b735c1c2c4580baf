#include "tests/support/maths.h"

#include <string.h>

const char *name_of(char prefix, unsigned number)
{
    static char names[4][8];
    static unsigned next;
    char *name = names[next++ % G_N_ELEMENTS(names)];
    g_snprintf(name, sizeof names[0], "%c%03u", prefix, number);
    return name;
}

void write_random_edges(const char *path, const char *header, const char *prefixes, const unsigned sizes[2],
                        double density, bool weighted, OwRandom *random, Dense *weights)
{
    bool within = prefixes[0] == prefixes[1];
    g_autoptr(GString) text = g_string_new(header);
    g_string_append(text, weighted ? "\tweight\n" : "\n");
    memset(weights, 0, sizeof *weights);
    for (unsigned i = 0; i < sizes[0]; i++) {
        for (unsigned j = within ? i + 1 : 0; j < sizes[1]; j++) {
            if (ow_random_real(random) >= density)
                continue;
            unsigned sixteenths = weighted ? 1 + ow_random_below(random, 16) : 16;
            weights->at[i][j] = sixteenths / 16.0;
            if (within)
                weights->at[j][i] = weights->at[i][j];
            g_string_append_printf(text, "%s\t%s", name_of(prefixes[0], i), name_of(prefixes[1], j));
            if (weighted)
                g_string_append_printf(text, "\t%ue-4", sixteenths * 625);
            g_string_append_c(text, '\n');
        }
    }
    write_file(path, text->str);
}

void on_every_path(void (*check)(void))
{
    for (OwIsa isa = 0; isa < OW_ISA_COUNT && ow_set_isa(isa); isa++) {
        for (unsigned threads = 1; threads <= 2; threads++) {
            ow_set_threads(threads);
            check();
        }
    }
}

double distance_from(const OwTable *ranking, char prefix, const double *expected, unsigned count)
{
    double scores[MOST_NODES] = {0};
    for (size_t row = 0; row < ow_table_rows(ranking); row++) {
        const char *name = ow_table_text(ranking, row, 1, NULL);
        assert_int_equal(name[0], prefix);
        scores[g_ascii_strtoull(name + 1, NULL, 10)] = ow_table_number(ranking, row, 2);
    }
    double distance = 0;
    double sum = 0;
    for (unsigned i = 0; i < count; i++) {
        distance += fabs(scores[i] - expected[i]);
        sum += expected[i];
    }
    return sum > 0 ? distance / sum : distance;
}

double dense_walk(const Dense *moves, unsigned nodes, const double *seeds, double restart, double *visits)
{
    double step[MOST_NODES];
    memcpy(step, seeds, nodes * sizeof *step);
    memset(visits, 0, nodes * sizeof *visits);
    double total = 0;
    for (double moving = 1; moving > 1e-12;) {
        double next[MOST_NODES] = {0};
        moving = 0;
        for (unsigned i = 0; i < nodes; i++) {
            visits[i] += step[i];
            moving += step[i];
            for (unsigned j = 0; j < nodes; j++)
                next[j] += (1 - restart) * moves->at[i][j] * step[i];
        }
        total += moving;
        memcpy(step, next, sizeof step);
    }
    for (unsigned i = 0; total > 0 && i < nodes; i++)
        visits[i] /= total;
    return total;
}
