/* A format is a description: how it is recognised, its columns and its filters. read.c does the reading. */
#pragma once

#include "data/source.h"
#include "io/formats/headings.h"
#include "io/text/sheet.h"

enum { OW_MAX_COLUMNS = 24, OW_MAX_FILTERS = 7 };

typedef struct OwProfile OwProfile;
typedef struct OwFormat OwFormat;

/* How a file came to be read. */
typedef struct {
    const char *path;       /* the source's */
    GHashTable *options;    /* of `load`; may be NULL */
    bool alone;             /* the user named this very file, not a folder that holds it */
    bool can_reread;        /* it is no pipe */
    bool one_of_many;       /* several paths were named at once */
    size_t most_rows;       /* 0 for all */
    GHashTable *profiles;   /* optional: see study.h */
    const GPtrArray *known; /* optional: sources whose names may show the layers of a file with no header */
} OwRequest;

/* One file being read. */
typedef struct {
    const OwFormat *format;
    OwSource *source;
    const OwRequest *request;
    const char *path;         /* for messages: see OwStream's name */
    char *file;               /* its base name, in lower case */
    bool alone;               /* neither in a folder nor in an archive */
    char **as;                /* the words of as=; none if it was not given */
    OwKind kind;              /* as kind=, a meta file or the columns give it; OW_KINDS if none does */
    const OwProfile *profile; /* optional */
    OwSheet sheet;
    size_t width;          /* of the header, or else the first row */
    unsigned used_options; /* see columns.h */
    bool has_named_header;
    GArray *conditions;            /* of where=; or NULL */
    GArray *watched;               /* see doubts.h; or NULL */
    size_t places[OW_MAX_COLUMNS]; /* of the format's columns */
    const char *from, *to;         /* the layers of `relation`; `recognise` may set them */
    OwRelation *relation;
    OwNames *samples; /* if the file tells of samples */
    size_t site_place, patient_place;
    const OwAttribute *sites, *patients;
    double least, threshold; /* min=, or 0; threshold=, or infinity */
    bool unweighted;         /* weight=none */
    size_t rows, rows_dropped, unlisted_drops, below_least, unwanted;
    const char *unit;    /* what `rows` counts */
    bool has_ended;      /* what follows is another table */
    uint32_t last_first; /* files are mostly sorted, so the first name of a row tends to repeat */
    GString *item;       /* scratch space */
    void *state;         /* the format's own */
    GDestroyNotify free_state;
} OwReading;

/* Drops a row by the value in one column (see ow_text_is), if the file has that column. */
typedef struct {
    const char *reason; /* NULL ends the list */
    unsigned column;
    const char *keep, *drop; /* one of these two, or `drops` */
    bool (*drops)(const char *value);
    const char *kept_by; /* optional: the word of keep= that turns it off */
    const char *option;  /* optional: the key of `load` that keeps "all", or other values */
    const char *usual;   /* optional: what that option calls the default */
} OwFilter;

#define OW_HUMAN "9606|9606.0|taxid 9606*|human|homo sapiens*|hsa"
#define OW_SPECIES_FILTER(index)                                                                             \
    {                                                                                                        \
        "another species", index, .keep = OW_HUMAN, .option = "species"                                      \
    }

/* Formats are tried in this order, the surest evidence first. */
typedef enum {
    OW_BY_HEADER,
    OW_BY_PATTERN,      /* every format that has a pattern is tried so */
    OW_BY_LOOSE_HEADER, /* one telling column, which a title or a row of data could mimic */
    OW_BY_SHAPE,
} OwRecognition;

struct OwFormat {
    const char *name;        /* NULL ends a list */
    const char *source_name; /* optional: for files whose own names say little */
    OwRecognition evidence;
    const char *ending; /* optional: a file so named is of this format */
    /* Optional: a regular expression for the first row's cells, joined by tabs, in a file with no header. */
    const char *pattern;
    /* Headings, as for ow_header_match; without a header they only name the cells at `places`.
     * "*" matches any heading, and leaves the place to `recognise`. */
    const char *columns[OW_MAX_COLUMNS + 1];
    size_t places[OW_MAX_COLUMNS];
    OwFilter filters[OW_MAX_FILTERS + 1];
    const char *from, *to; /* optional: the layers of the file's relation */
    const char *layer;     /* optional: the layer that its rows describe */
    double full_score;     /* optional: the weight that stands for 1 */
    bool any_layers;       /* as= overrides `from` and `to` */
    bool takes_columns;    /* it is tried when options name the columns, and then even without a header */
    unsigned own_columns;  /* instead of `columns`: the number of places that `recognise` sets */
    bool whole_rows;       /* it reads more cells than `columns` */

    /* All are optional. By default, each row links its first two columns. */
    bool (*recognise)(OwReading *reading);
    bool (*begin)(OwReading *reading, GError **error);
    void (*see_row)(OwReading *reading, const OwRow *row); /* before the filters */
    bool (*read_row)(OwReading *reading, const OwRow *row, GError **error);
    bool (*finish)(OwReading *reading, GError **error);

    /* For the few formats that are no tables. `is_text` knows them by the stream's peeked bytes. */
    bool (*is_text)(const OwStream *stream);
    const char *unit; /* what it has instead of rows */
    bool (*read_text)(OwReading *reading, OwStream *stream, GError **error);
};

extern const OwFormat ow_network_formats[], ow_alteration_formats[], ow_study_formats[], ow_cx_formats[],
    ow_adjacency_formats[], ow_gene_table_formats[], ow_matrix_formats[], ow_clinical_formats[],
    ow_disease_formats[], ow_ontology_formats[], ow_rna_formats[], ow_identifier_formats[],
    ow_gene_set_formats[], ow_tidy_formats[];

static inline size_t ow_format_columns(const OwFormat *format)
{
    return format->own_columns ? format->own_columns : g_strv_length((char **)format->columns);
}

/* What formats call. */
const char *ow_reading_option(const OwReading *reading, const char *key);
/* The zeroed `state`. `clear` (optional) releases what it holds. */
void *ow_reading_new_state(OwReading *reading, size_t size, GDestroyNotify clear);
/* For `recognise`: a table of variants may have the columns of a table of genes. */
bool ow_reading_has_no_samples(OwReading *reading);
/* Takes over a more exact name for the report. */
void ow_reading_name_format(OwReading *reading, char *name);
/* For a sheet's `on_skip`. */
void ow_reading_skip(const OwRow *row, const char *reason, void *reading);
/* Fails with "PATH: ..." and OW_UNUSABLE. */
bool ow_refuse_as(OwUnusableCode code, const OwReading *reading, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
#define ow_refuse(...) ow_refuse_as(OW_NOT_UNDERSTOOD, __VA_ARGS__)
bool ow_reading_fail_wide_row(const OwReading *reading, const OwRow *row, GError **error);
/* For a cohort whose content does not show its kind. */
void ow_reading_assume_kind(OwReading *reading);
/* The name's index among the first ends of `reading->relation`; also sets `last_first`. */
uint32_t ow_reading_first(OwReading *reading, OwCell name);
/* Returns true, so that a reader of rows can end with it. */
bool ow_reading_drop(OwReading *reading, const OwRow *row, const char *reason);
/* The two ends of a row in `reading->relation`. False, and the row is dropped, if one is missing
 * or they are the same. */
bool ow_reading_ends(OwReading *reading, const OwRow *row, OwCell from, OwCell to, uint32_t ends[2]);
bool ow_reading_link(OwReading *reading, const OwRow *row, OwCell from, OwCell to);
/* For a format whose edges are not simply cells of a row. Minds min= and weight=none, and fails on a
 * negative weight. */
bool ow_reading_add_edge(OwReading *reading, const char *from, const char *to, double weight, GError **error);
/* Fails if no such edge was kept. */
bool ow_reading_check_edges(OwReading *reading, GError **error);
/* Sets an attribute, unless the cell is missing. */
void ow_reading_describe(OwReading *reading, OwNames *names, uint32_t node, const char *key, OwCell cell);
/* Finds the column that gives a site, for ow_reading_describe_sample. */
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

static inline uint32_t ow_names_add_text(OwNames *names, const char *text)
{
    return ow_names_add(names, text, strlen(text));
}

static inline uint32_t ow_names_add_cell(OwNames *names, OwCell cell)
{
    return ow_names_add(names, cell.text, cell.length);
}
