/* A list of genes, a name a row: plain, weighted, or the results of a test such as DESeq2's or MutSig's. */
#pragma once

#include "io/formats/format.h"

typedef struct {
    char *name;
    double p, q; /* NAN where the table has none */
    /* The size of the evidence, with the sign of the effect: the score as read, or the z that has this
     * two-sided p (or q, if that is all there is). 1 in a plain list. */
    double weight;
} OwListedGene;

typedef struct {
    GArray *genes; /* OwListedGene, in the file's order; a name may repeat */
    bool has_p;    /* else p is NAN throughout */
    bool has_q;    /* as read, or Benjamini and Hochberg's from the table's p */
    bool by_score; /* the weights are a column as read, and not the z of p */
    bool weighted; /* false for a plain list */
    char *columns; /* for a note, as in "names from gene, q from padj, weights from pvalue (as z)" */
} OwGeneList;

/* `column` (optional) is the heading or number of the column to weigh by, or the part of a heading before a
 * bar, such as MAGeCK's neg, or one contrast, as in cluster=3. Rows that lack a name or a value are left out,
 * and counted in a note. */
OwGeneList *ow_gene_list_read(const char *path, const char *column, OwJob *job, GError **error);
void ow_gene_list_free(OwGeneList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwGeneList, ow_gene_list_free)

/* Keeps the genes with a q of at most `q`, if there is one, and puts the heaviest first. A plain list keeps
 * its order. */
void ow_gene_list_keep_significant(OwGeneList *list, double q);
