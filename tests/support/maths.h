/* For checking the models against dense algebra in double precision, on small random data. */
#pragma once

#include "base/random.h"
#include "tests/support/support.h"

enum { MOST_NODES = 128 };

typedef struct {
    double at[MOST_NODES][MOST_NODES];
} Dense;

/* Names sort as their numbers do. The text lasts for the next few calls. */
const char *name_of(char prefix, unsigned number);
/* Fills a block of `weights` at random and writes it as a tidy table. Within one layer it is symmetric. */
void write_random_edges(const char *path, const char *header, const char *prefixes, const unsigned sizes[2],
                        double density, bool weighted, OwRandom *random, Dense *weights);
/* Runs `check` on every instruction set that the machine has, with 1 and 2 threads. */
void on_every_path(void (*check)(void));
/* The L1 distance of a `rank known=yes top=all` table from the expected scores, relative to their sum. */
double distance_from(const OwTable *ranking, char prefix, const double *expected, unsigned count);
/* p = (1 - restart) moves' p + restart seeds, scaled to sum 1. */
double dense_walk(const Dense *moves, unsigned nodes, const double *seeds, double restart, double *visits);
