/* A simulated study on two gene panels, with mutations and copy number, for the null tests of subnetworks and
 * subtypes. */
#pragma once

#include <math.h>

#include "base/random.h"
#include "tests/support/support.h"

enum { STUDY_TUMORS = 240, STUDY_GENES = 150, SMALL_PANEL = 50, STUDY_DRIVERS = 10, SEGMENT = 5 };

static inline unsigned panel_size(unsigned tumor)
{
    return tumor % 3 ? STUDY_GENES : SMALL_PANEL;
}

/* Passengers follow a tumor's burden, and the first genes are drivers that ignore it and each other. */
static inline void write_study_mutations(char *const *genes, OwRandom *random)
{
    g_autoptr(GString) text =
        g_string_new("Hugo_Symbol\tTumor_Sample_Barcode\tVariant_Classification\tHGVSp_Short\n");
    for (unsigned tumor = 0; tumor < STUDY_TUMORS; tumor++) {
        double rate = 0.004 * pow(20, ow_random_real(random));
        for (unsigned gene = 0; gene < panel_size(tumor); gene++) {
            bool drives = gene < STUDY_DRIVERS && ow_random_real(random) < 0.4 / (1 + 0.5 * gene);
            if (drives || ow_random_real(random) < rate)
                g_string_append_printf(text, "%s\tT%u\tMissense_Mutation\tp.R%uH\n", genes[gene], tumor,
                                       drives ? 12 : 1 + ow_random_below(random, 400));
        }
    }
    write_file("study/data_mutations.txt", text->str);
}

/* Runs of genes are gained or lost together, and more often in some tumors than in others. */
static inline void write_study_copies(char *const *genes, OwRandom *random)
{
    g_autoptr(GString) text = g_string_new("Hugo_Symbol");
    double instability[STUDY_TUMORS];
    int copies[STUDY_TUMORS];
    for (unsigned tumor = 0; tumor < STUDY_TUMORS; tumor++) {
        g_string_append_printf(text, "\tT%u", tumor);
        instability[tumor] = 0.01 * pow(10, ow_random_real(random));
    }
    for (unsigned gene = 0; gene < STUDY_GENES; gene++) {
        g_string_append_printf(text, "\n%s", genes[gene]);
        for (unsigned tumor = 0; tumor < STUDY_TUMORS; tumor++) {
            if (gene % SEGMENT == 0)
                copies[tumor] = (ow_random_real(random) < instability[tumor]) * (gene % 2 ? 2 : -2);
            g_string_append_printf(text, "\t%d", gene < panel_size(tumor) ? copies[tumor] : 0);
        }
    }
    write_file("study/data_cna.txt", g_string_append_c(text, '\n')->str);
}

/* Fills the folder "study". `genes` are STUDY_GENES names. */
static inline void write_panel_study(char *const *genes, uint64_t seed)
{
    OwRandom random = ow_random_stream(seed, 0);
    write_study_mutations(genes, &random);
    write_study_copies(genes, &random);
    g_autoptr(GString) text = g_string_new("SAMPLE_ID\tmutations\tcna\n");
    for (unsigned tumor = 0; tumor < STUDY_TUMORS; tumor++)
        g_string_append_printf(text, "T%u\tP%u\tP%u\n", tumor, panel_size(tumor), panel_size(tumor));
    write_file("study/data_gene_panel_matrix.txt", text->str);
    for (unsigned tumor = 0; tumor < 2; tumor++) {
        g_string_printf(text, "stable_id: P%u\ngene_list:", panel_size(tumor));
        for (unsigned gene = 0; gene < panel_size(tumor); gene++)
            g_string_append_printf(text, "\t%s", genes[gene]);
        g_autofree char *path = g_strdup_printf("study/data_gene_panel_%u.txt", panel_size(tumor));
        write_file(path, g_string_append_c(text, '\n')->str);
    }
}
