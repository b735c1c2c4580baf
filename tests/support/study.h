/* A simulated study with all that confounds a test: two sites, two panels, burdens that span a factor of 10,
 * and copy number changes that take neighbouring genes along. */
#pragma once

#include <math.h>

#include "base/random.h"
#include "tests/support/support.h"

/* G0 to G4 are drivers, and the longest passenger is G5. The narrow panel has the first half of the genes. */
enum { STUDY_GENES = 120, STUDY_DRIVERS = 5, STUDY_SEGMENT = 4 };

/* The column "arm" has the values "left" and "right". The left arm is mostly of the site "lung" and on the
 * wide panel, and lung has more of the drivers. */
typedef struct {
    uint64_t seed;
    unsigned tumors;
    double left_burden; /* times the right arm's, in mutations and in copy number */
    double left_excess; /* added to the left arm's chance of G1 */
    bool exclusive;     /* G3 is never altered beside G2 */
} Study;

static inline double study_chance(const Study *study, unsigned gene, bool left, bool lung, double burden)
{
    if (gene >= STUDY_DRIVERS)
        return -expm1(-burden * 0.4 / gene);
    return (lung ? 0.45 : 0.2) - 0.03 * gene + (left && gene == 1 ? study->left_excess : 0);
}

static inline void add_study_tumor(const Study *study, unsigned tumor, GString *tables[3])
{
    OwRandom random = ow_random_stream(study->seed, tumor);
    bool left = tumor % 2;
    bool lung = ow_random_real(&random) < (left ? 0.75 : 0.25);
    bool wide = ow_random_real(&random) < (left ? 0.75 : 0.25);
    double burden = pow(10, ow_random_real(&random)) * (left ? study->left_burden : 1);
    unsigned genes = wide ? STUDY_GENES : STUDY_GENES / 2;
    g_string_append_printf(tables[0], "T%u\tT%u\t%s\t%s\t%s\n", tumor, tumor, lung ? "lung" : "skin",
                           left ? "left" : "right", wide ? "wide" : "narrow");
    bool has_last = false;
    for (unsigned gene = 0; gene < genes; gene++) {
        double chance = study_chance(study, gene, left, lung, burden);
        has_last = ow_random_real(&random) < chance && !(study->exclusive && gene == 3 && has_last);
        /* Drivers have a hotspot. */
        unsigned residue = gene < STUDY_DRIVERS ? 12 : 1 + ow_random_below(&random, 30000 / gene);
        if (has_last)
            g_string_append_printf(tables[1], "G%u\tT%u\tMissense_Mutation\tp.A%uV\n", gene, tumor, residue);
    }
    g_string_append_printf(tables[2], "\nT%u", tumor);
    bool is_lost = false;
    for (unsigned gene = 0; gene < STUDY_GENES; gene++) {
        if (gene % STUDY_SEGMENT == 0)
            is_lost = gene >= 2 * STUDY_SEGMENT && ow_random_real(&random) < 0.005 * burden;
        const char *copies = is_lost ? "\t-2" : "\t0";
        g_string_append(tables[2], gene < genes ? copies : "\tNA");
    }
}

static inline OwWorkspace *load_study(Study study)
{
    GString *tables[] = {
        g_string_new("SAMPLE_ID\tPATIENT_ID\tsite\tarm\tGENE_PANEL\n"),
        g_string_new("Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\tHGVSp_Short\n"),
        g_string_new("sample")};
    g_autoptr(GString) panel = g_string_new(NULL);
    g_autofree char *narrow = NULL;
    for (unsigned gene = 0; gene < STUDY_GENES; gene++) {
        if (gene == STUDY_GENES / 2)
            narrow = g_strconcat("stable_id: narrow\ngene_list:", panel->str, "\n", NULL);
        g_string_append_printf(panel, "\tG%u", gene);
    }
    g_string_append(tables[2], panel->str);
    write_file("study/data_gene_panel_narrow.txt", narrow);
    write_file("study/data_gene_panel_wide.txt", g_string_prepend(panel, "stable_id: wide\ngene_list:")->str);
    for (unsigned tumor = 0; tumor < study.tumors; tumor++)
        add_study_tumor(&study, tumor, tables);
    static const char *const paths[] = {"study/data_clinical_sample.txt", "study/data_mutations.txt",
                                        "study/data_cna.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *text = g_string_free(tables[i], false);
        write_file(paths[i], text);
    }
    OwWorkspace *workspace = ow_workspace_new();
    run_commands(workspace, "builtin off; load study");
    return workspace;
}

/* The rows of a table in which a column is below the level. */
static inline unsigned count_below(const OwTable *table, const char *column, double level)
{
    unsigned count = 0;
    for (size_t row = 0; row < ow_table_rows(table); row++)
        count += ow_table_number(table, row, ow_table_find_column(table, column)) < level;
    return count;
}
