/* A format is a description: how it is recognised, its columns and its filters. format.c does the reading. */
#pragma once

#include "data/source.h"
#include "io/text/sheet.h"

enum { OW_MAX_COLUMNS = 10, OW_MAX_FILTERS = 4 };

/* The usual headings of these columns. */
#define OW_GENE_HEADINGS "gene|gene symbol|hugo symbol|symbol|gene name|genes|gene id"
#define OW_SAMPLE_HEADINGS "sample|sample id|tumor sample barcode|sample name|barcode"
#define OW_PATIENT_HEADINGS "patient|patient id|bcr patient barcode"
#define OW_SITE_HEADINGS "site|cancer type|primary site|tumor type|tumour type|project id|cohort|cancer"
#define OW_SIGNED_HEADINGS                                                                                   \
    "weight|log2foldchange|log2fc|logfc|avg log2fc|avg logfc|fold change|lfc|score|stat|z|zscore|value"

/* Variants that count, in the words of MAF and of the Sequence Ontology. */
#define OW_NONSILENT                                                                                         \
    "missense*|nonsense*|frame shift*|in frame*|splice site*|nonstop*|translation start site|start codon*|"  \
    "stop codon*|de novo start*|stop gain*|stop los*|start los*|splice acceptor*|splice donor*|"             \
    "disruptive inframe*|protein altering*|initiator codon*"

typedef struct OwFormat OwFormat;

/* How a file came to be read. */
typedef struct {
    const char *path;    /* the source's */
    GHashTable *options; /* of `load`; may be NULL */
    bool alone;          /* the user named this very file, not a folder that holds it */
    bool may_start_over; /* a format may take a short cut, and fail with OW_START_OVER if that proves wrong */
} OwRequest;

/* One file being read. */
typedef struct {
    const OwFormat *format;
    OwSource *source;
    const OwRequest *request;
    char *file; /* its base name, in lower case */
    bool alone; /* neither in a folder nor in an archive */
    char **as;  /* the words of as=; none if it was not given */
    OwSheet sheet;
    size_t places[OW_MAX_COLUMNS]; /* of the format's columns */
    const char *from, *to;         /* the layers of `relation`; `recognise` may set them */
    OwRelation *relation;
    OwNames *samples; /* if the file tells of samples */
    size_t site_place, patient_place;
    const OwAttribute *sites, *patients;
    double least; /* min= */
    size_t rows, rows_dropped, unlisted_drops, below_least;
    uint32_t last_first; /* files are mostly sorted, so the first name of a row tends to repeat */
    GString *item;       /* scratch space */
    size_t mirror_rows;  /* STRING's; `balance` is 0 if each has its match */
    uint64_t balance;
    void *state; /* the format's own */
    GDestroyNotify free_state;
} OwReading;

/* Drops a row by the value in one column (see ow_text_is), if the file has that column. */
typedef struct {
    const char *reason; /* NULL ends the list */
    unsigned column;
    const char *keep, *drop; /* one of the two */
    const char *option;      /* optional: the key of `load` that keeps "all", or other values */
    const char *usual;       /* optional: what that option calls the default */
} OwFilter;

#define OW_HUMAN "9606|9606.0|human|homo sapiens*|hsa"
#define OW_SPECIES_FILTER(index)                                                                             \
    {                                                                                                        \
        "another species", index, .keep = OW_HUMAN, .option = "species"                                      \
    }

/* Formats are tried in this order, the surest evidence first. */
typedef enum {
    OW_BY_HEADER,
    OW_BY_PATTERN,      /* of the first row, in a file that has no header */
    OW_BY_LOOSE_HEADER, /* one telling column, which a title or a row of data could mimic */
    OW_BY_SHAPE,
} OwRecognition;

struct OwFormat {
    const char *name;        /* NULL ends a list */
    const char *source_name; /* optional: for files whose own names say little */
    OwRecognition evidence;
    const char *ending;  /* optional: a file so named is of this format */
    const char *pattern; /* a regular expression for the cells, joined by tabs */
    /* Headings, as for ow_header_match; without a header they only name the cells at `places`.
     * "*" matches any heading, and leaves the place to `recognise`. */
    const char *columns[OW_MAX_COLUMNS + 1];
    size_t places[OW_MAX_COLUMNS];
    OwFilter filters[OW_MAX_FILTERS + 1];
    const char *from, *to; /* optional: the layers of the file's relation */
    double full_score;     /* optional: the weight that stands for 1 */
    bool any_layers;       /* as= overrides `from` and `to` */
    bool whole_rows;       /* it reads more cells than `columns` */

    /* All are optional. By default, each row links its first two columns. */
    bool (*recognise)(OwReading *reading);
    bool (*begin)(OwReading *reading, GError **error);
    bool (*read_row)(OwReading *reading, const OwRow *row, GError **error);
    bool (*finish)(OwReading *reading, GError **error);

    /* For the few formats that are no tables. `magic` stands among their first bytes. */
    const char *magic;
    const char *unit; /* what it has instead of rows */
    bool (*read_text)(OwReading *reading, OwStream *stream, GError **error);
};

extern const OwFormat ow_network_formats[], ow_cohort_formats[], ow_matrix_formats[], ow_clinical_formats[],
    ow_disease_formats[], ow_ontology_formats[], ow_rna_formats[], ow_identifier_formats[],
    ow_gene_set_formats[], ow_tidy_formats[];

/* Fails with OW_UNUSABLE if the layout is unknown or nothing is left of it. */
OwSource *ow_read_source(OwStream *stream, const OwRequest *request, GError **error);
/* Sets the reading's format, header and places. */
bool ow_recognise_table(OwReading *reading, GError **error);
/* NULL if the stream is none of the formats that are no tables. */
const OwFormat *ow_recognise_text(const OwReading *reading, const OwStream *stream);

/* What formats call. */
const char *ow_reading_option(const OwReading *reading, const char *key);
/* The zeroed `state`. `clear` (optional) releases what it holds. */
void *ow_reading_new_state(OwReading *reading, size_t size, GDestroyNotify clear);
bool ow_reading_has_ending(const OwReading *reading, const char *ending);
/* For `recognise`: a table of variants may have the columns of a table of genes. */
bool ow_reading_has_no_samples(OwReading *reading);
/* Also renames the relation that is called after the source. Only before the source is shared. */
void ow_source_rename(OwSource *source, const char *name);
/* Returns true, so that a reader of rows can end with it. */
bool ow_reading_drop(OwReading *reading, const OwRow *row, const char *reason);
/* The two ends of a row in `reading->relation`. False, and the row is dropped, if one is missing
 * or they are the same. */
bool ow_reading_ends(OwReading *reading, const OwRow *row, OwCell from, OwCell to, uint32_t ends[2]);
bool ow_reading_link(OwReading *reading, const OwRow *row, OwCell from, OwCell to);
/* The same in a file that links several pairs of layers. */
bool ow_reading_link_layers(OwReading *reading, const OwRow *row, const char *from_layer, OwCell from,
                            const char *to_layer, OwCell to);
/* Sets an attribute, unless the cell is missing. */
void ow_reading_describe(OwReading *reading, OwNames *names, uint32_t node, const char *key, OwCell cell);
/* Finds the columns that give a site and a patient, for ow_reading_describe_sample. */
void ow_reading_expect_samples(OwReading *reading, const char *layer);
void ow_reading_describe_sample(OwReading *reading, const OwRow *row, uint32_t sample);

static inline bool ow_reading_names_layers(const OwReading *reading)
{
    return reading->as[0] && reading->as[1];
}

static inline bool ow_reading_names_samples(const OwReading *reading)
{
    return g_strv_contains((const char *const *)reading->as, "sample");
}

static inline uint32_t ow_names_add_cell(OwNames *names, OwCell cell)
{
    return ow_names_add(names, cell.text, cell.length);
}
