#include "io/formats/advice.h"

#include "io/formats/cohorts/alteration_columns.h"
#include "io/formats/columns.h"
#include "io/formats/doubts.h"
#include "io/formats/read.h"

/* A trial reads only the top of a file, so that a refusal stays quick. */
enum { MOST_TRIALS = 6, ROWS_TRIED = 20000, MOST_COLUMNS = 300 };

#define SAMPLE_PATTERN                                                                                       \
    "(sample|patient|tumou?r|case|donor|subject|line|specimen|barcode).?(id|name|no|code)?$"
#define VARIANT_PATTERN "chr|loc|pos|var|gene|transcript|feature"

typedef struct {
    const OwRequest *request;
    OwJob *job;
    unsigned trials;
    GString *working; /* the options that load the file, each with what it gives */
    char *doubt;      /* the first that a trial ended in */
} Advice;

typedef struct {
    OwRequest request;
    GString *outcome;
} Trial;

/* Says what the load would give, so that the user can tell which is meant. */
static bool try_load(OwStream *stream, void *context, GError **error)
{
    Trial *trial = context;
    g_autoptr(OwSource) source = ow_read_source(stream, &trial->request, error);
    const OwRelation *links = source && source->relations->len > 0 ? source->relations->pdata[0] : NULL;
    if (source && g_strcmp0(g_hash_table_lookup(trial->request.options, "sample"), "file") == 0)
        g_string_assign(trial->outcome, "if all are of one sample");
    else if (links && links->count > 0)
        g_string_printf(trial->outcome, "%s %s, %s %s", ow_names_layer(links->from),
                        ow_names_text(links->from, links->first[0]), ow_names_layer(links->to),
                        ow_names_text(links->to, links->second[0]));
    else if (source)
        g_string_assign(trial->outcome, source->format);
    return source != NULL;
}

/* A proposal takes the place of the options that said what the table is. */
static void keep_option(void *key, void *value, void *options)
{
    if (!ow_text_is(key, "as|sample|gene|from|to"))
        g_hash_table_insert(options, key, value);
}

/* `words` are keys and values in turn, up to the first NULL. */
static void propose(Advice *advice, const char *const *words)
{
    if (advice->trials++ >= MOST_TRIALS)
        return;
    g_autoptr(GHashTable) options = g_hash_table_new(g_str_hash, g_str_equal);
    if (advice->request->options)
        g_hash_table_foreach(advice->request->options, keep_option, options);
    g_autoptr(GString) typed = g_string_new(NULL);
    for (; words[0] && words[1]; words += 2) {
        g_hash_table_insert(options, (char *)words[0], (char *)words[1]);
        g_autofree char *option = ow_option_text(words[0], words[1]);
        g_string_append_printf(typed, " %s", option);
    }
    g_autoptr(GString) outcome = g_string_new(NULL);
    Trial trial = {*advice->request, outcome};
    trial.request.options = options;
    trial.request.most_rows = ROWS_TRIED;
    g_autoptr(GError) error = NULL;
    GString *working = advice->working;
    if (ow_unpack(trial.request.path, try_load, &trial, NULL, advice->job, &error) &&
        !strstr(working->str, outcome->str))
        g_string_append_printf(working, "%s%s (%.100s)", working->len ? ", or with" : "it loads with",
                               typed->str, outcome->str);
    else if (!advice->doubt && g_error_matches(error, OW_UNUSABLE, OW_NOT_UNDERSTOOD))
        advice->doubt = g_strdup_printf("with%s, a doubt remains: %s", typed->str, error->message);
}

/* For a column whose names show no layer, as those of miRNAs and phenotypes always do. */
static bool may_hold(const OwSheet *sheet, size_t place, const char *layer)
{
    if (ow_text_is(layer, "gene|lncrna"))
        return ow_sheet_share(sheet, place, ow_may_be_gene) > 0.5;
    return ow_text_is(layer, "sample|disease") && ow_sheet_share(sheet, place, ow_names_a_gene) < 0.5;
}

static void propose_layers(Advice *advice, const OwReading *reading)
{
    static const char *const PAIRS[][2] = {
        {"sample", "gene"},  {"gene", "sample"},   {"gene", "gene"},     {"disease", "gene"},
        {"gene", "disease"}, {"mirna", "gene"},    {"mirna", "disease"}, {"mirna", "lncrna"},
        {"gene", "mirna"},   {"disease", "mirna"}, {"lncrna", "mirna"},  {"disease", "phenotype"}};
    const char *shown[] = {ow_layer_of_column(reading, 0), ow_layer_of_column(reading, 1)};
    for (size_t i = 0; i < G_N_ELEMENTS(PAIRS); i++) {
        bool fits = true;
        for (unsigned end = 0; end < 2; end++)
            fits &= shown[end] ? g_str_equal(shown[end], PAIRS[i][end])
                               : may_hold(&reading->sheet, end, PAIRS[i][end]);
        g_autofree char *layers = g_strjoin("-", PAIRS[i][0], PAIRS[i][1], NULL);
        /* Genes beside other names are no network, and diseases are guessed only beside a known layer. */
        if (fits && (!shown[0] == !shown[1] || !g_str_equal(layers, "gene-gene")) &&
            (shown[0] || shown[1] || !strstr(layers, "disease")))
            propose(advice, (const char *[]){"as", layers, NULL});
    }
}

static void propose_columns(Advice *advice, const OwReading *reading)
{
    const OwSheet *sheet = &reading->sheet;
    g_autoptr(GPtrArray) genes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func(g_free);
    size_t class = ow_find_class_column(sheet, NULL, 0);
    for (size_t place = 0; place < MIN(ow_sheet_top(sheet)->count, MOST_COLUMNS); place++) {
        const char *heading = ow_sheet_heading(sheet, place);
        const char *layer = ow_layer_of_column(reading, place);
        if (g_strcmp0(layer, "gene") == 0 || ow_text_is(heading, OW_GENE_HEADINGS))
            g_ptr_array_add(genes, ow_column_name(sheet, place));
        else if (g_strcmp0(layer, "sample") == 0 || ow_heading_matches(heading, SAMPLE_PATTERN))
            g_ptr_array_insert(samples, layer ? 0 : -1, ow_column_name(sheet, place));
    }
    bool may_be_set = samples->len == 0 && class == OW_ABSENT;
    if (samples->len == 0 && genes->len <= 1 && class != 0 && !ow_sheet_is_numeric(sheet, 0) &&
        !ow_heading_matches(ow_sheet_heading(sheet, 0), VARIANT_PATTERN))
        g_ptr_array_add(samples, ow_column_name(sheet, 0));
    char *gene = genes->len > 0 ? genes->pdata[0] : NULL;
    for (unsigned i = 0; i < MIN(samples->len, 2); i++)
        propose(advice, (const char *[]){"sample", samples->pdata[i], "gene", gene, NULL});
    if (gene && class != OW_ABSENT && samples->len == 0)
        propose(advice, (const char *[]){"sample", "file", "gene", gene, NULL});
    else if (genes->len > 1 && class == OW_ABSENT)
        propose(advice, (const char *[]){"from", gene, "to", genes->pdata[1], NULL});
    else if (gene && may_be_set)
        propose(advice, (const char *[]){"gene", gene, NULL});
}

static bool read_top(OwStream *stream, void *context, GError **error)
{
    Advice *advice = context;
    OwReading reading = {.request = advice->request, .alone = true};
    bool opened = ow_sheet_open(&reading.sheet, stream, '\0', error);
    bool has_header = opened && ow_first_row_is_header(&reading.sheet);
    const OwRow *first = opened ? ow_sheet_sample(&reading.sheet, 0) : NULL;
    if (first && !has_header && first->count <= 3)
        propose_layers(advice, &reading);
    else if (has_header && ow_rows_are_named_as_columns(&reading.sheet))
        propose(advice, (const char *[]){"as", "gene-gene", NULL});
    else if (first)
        propose_columns(advice, &reading);
    ow_sheet_clear(&reading.sheet);
    return opened;
}

char *ow_advise(const OwRequest *request, OwJob *job)
{
    g_autoptr(GString) working = g_string_new(NULL);
    Advice advice = {.request = request, .job = job, .working = working};
    if (request->can_reread)
        ow_unpack(request->path, read_top, &advice, NULL, job, NULL);
    g_autofree char *doubt = advice.doubt;
    if (working->len > 0 || doubt)
        return g_strdup(working->len > 0 ? working->str : doubt);
    return g_strdup("if it has genes or samples, name their columns with gene=, sample=, or from= and to=");
}
