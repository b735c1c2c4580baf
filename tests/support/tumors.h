/* Simulated cohorts for the tests of pairs and subtypes. */
#pragma once

#include <math.h>

#include "base/random.h"
#include "tests/support/support.h"

enum { TUMORS = 300, PASSENGER_GENES = 400, DRIVER_GENES = 12 };

/* The chance that a tumor has a driver altered. */
typedef double (*DriverRate)(unsigned tumor, unsigned driver);

/* Loads tumors T0, T1... with drivers D0, D1... and passengers P0, P1..., of which the first are the longest.
 * Burdens span a factor of 20. With `two_sites`, odd and even tumors have a site each. `rate` may be NULL. */
static inline OwWorkspace *load_tumors(DriverRate rate, bool two_sites, uint64_t seed)
{
    OwRandom random = ow_random_stream(seed, 0);
    g_autoptr(GString) text = g_string_new("sample\tgene\tsite\n");
    for (unsigned tumor = 0; tumor < TUMORS; tumor++) {
        const char *site = two_sites && tumor % 2 ? "skin" : "lung";
        double pace = pow(20, ow_random_real(&random));
        for (unsigned gene = 0; gene < PASSENGER_GENES; gene++)
            if (ow_random_real(&random) > exp(-pace / (gene + 15)))
                g_string_append_printf(text, "T%u\tP%u\t%s\n", tumor, gene, site);
        for (unsigned driver = 0; rate && driver < DRIVER_GENES; driver++)
            if (ow_random_real(&random) < rate(tumor, driver))
                g_string_append_printf(text, "T%u\tD%u\t%s\n", tumor, driver, site);
    }
    write_file("tumors.tsv", text->str);
    OwWorkspace *workspace = ow_workspace_new();
    run_commands(workspace, "load tumors.tsv");
    return workspace;
}

static inline double independent_drivers(G_GNUC_UNUSED unsigned tumor, unsigned driver)
{
    return 0.6 / (1 + 0.5 * driver);
}
