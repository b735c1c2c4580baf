#include "io/formats/doubts.h"

#include "data/builtin/human_genes.h"
#include "data/names/spelling.h"
#include "io/formats/columns.h"

enum { FEW_VALUES = 5, LONGEST_VALUE = 32, MOST_WATCHED = 200, FEWEST_MATCHES = 2 };
enum { NAMES_TO_JUDGE_BY = 40, MOST_NAMED = 8 };

/* The share of a column's names that tells what they all are. */
static const double MOST = 0.8;

#define CLINICAL_WORDS                                                                                       \
    "age*|sex|gender|race|stage|grade|status|event|os|pfs|dfs|smoker|smoking*|purity|tmb|msi"
#define MEASURE_HEADINGS                                                                                     \
    "cn|tcn|total cn|copy number*|copies|log*|expr*|tpm|fpkm|z|zscore|beta*|methylation*|seg mean"
#define DENIALS "n|no|false|0|00"
#define DISQUALIFIERS                                                                                        \
    "normal|matched normal|adjacent normal|blood normal|normal blood|normal tissue|blood derived normal|"    \
    "solid tissue normal|neg|negative|germline*|likely germline|fail*|reject*|"                              \
    "artifact|artefact|wt|wild type|not detected|absent|false positive|non interacting|decoy"
#define QUALIFYING_HEADINGS                                                                                  \
    "pass*|valid*|somatic|is somatic|call|called|keep|detected|confirmed|present|"                           \
    "status|mutation status|filter"
/* Under these headings it is a yes that speaks against a row. */
#define INVERTED_HEADINGS                                                                                    \
    "germline|silent|synonymous|artifact|artefact|failed|filtered|exclude*|blacklist*|false positive|decoy"

typedef struct {
    size_t place;
    const char *denials; /* optional: what denies a row in this column, besides the disqualifiers */
    unsigned count;
    char values[FEW_VALUES][LONGEST_VALUE];
} Watched;

static const char *denials_under(const char *heading, bool plain_words)
{
    const char *flag = g_ascii_strncasecmp(heading, "is", 2) == 0 ? heading + 2 : heading;
    if (ow_text_is(flag, INVERTED_HEADINGS))
        return "y|yes|t|true|1|10";
    if (ow_text_is(heading, QUALIFYING_HEADINGS))
        return DENIALS "|f";
    if (!plain_words)
        return NULL;
    return ow_text_is(heading, "impact") ? "low|modifier" : DENIALS;
}

/* With `plain_words`, any column of yes and no is suspect; without, it needs a heading such as "somatic". */
static void watch_column(OwReading *reading, size_t place, const char *heading, bool plain_words)
{
    if (ow_reading_names(reading, "where") || ow_text_is(heading, "fold") ||
        ow_sheet_is_index(&reading->sheet, place))
        return;
    if (!reading->watched)
        reading->watched = g_array_new(false, false, sizeof(Watched));
    Watched watched = {.place = place, .denials = denials_under(heading, plain_words)};
    if (reading->watched->len < MOST_WATCHED)
        g_array_append_val(reading->watched, watched);
}

/* False once the column has too many values to be a flag. */
static bool take_value(Watched *watched, OwCell cell)
{
    for (unsigned i = 0; i < watched->count; i++)
        if (g_str_equal(cell.text, watched->values[i]))
            return true;
    if (watched->count == FEW_VALUES || cell.length >= LONGEST_VALUE)
        return false;
    memcpy(watched->values[watched->count++], cell.text, cell.length + 1);
    return true;
}

void ow_watch_row(OwReading *reading, const OwRow *row)
{
    for (unsigned i = reading->watched->len; i-- > 0;) {
        Watched *watched = &g_array_index(reading->watched, Watched, i);
        if (!take_value(watched, ow_row_cell(row, watched->place)))
            g_array_remove_index(reading->watched, i);
    }
}

/* The values that seem to say that a row does not hold, between commas; NULL if none or all do. */
static char *denying_values(const Watched *watched)
{
    g_autoptr(GString) denying = g_string_new(NULL);
    unsigned others = 0;
    for (unsigned i = 0; i < watched->count; i++) {
        const char *value = watched->values[i];
        double number = 0;
        if (ow_parse_number(value, &number) && number != 0 && number != 1)
            return NULL;
        if (ow_text_is(value, DISQUALIFIERS) || (watched->denials && ow_text_is(value, watched->denials)))
            g_string_append_printf(denying, "%s%s", denying->len ? "," : "", value);
        else
            others++;
    }
    return denying->len > 0 && others > 0 ? g_strdup(denying->str) : NULL;
}

/* Any where= ends all doubts, so the advice answers them all. */
bool ow_check_watched_columns(const OwReading *reading, GError **error)
{
    g_autoptr(GString) findings = g_string_new(NULL);
    g_autoptr(GString) conditions = g_string_new(NULL);
    for (unsigned i = 0; reading->watched && i < reading->watched->len; i++) {
        const Watched *watched = &g_array_index(reading->watched, Watched, i);
        g_autofree char *denying = denying_values(watched);
        if (!denying)
            continue;
        g_autofree char *column = ow_column_name(&reading->sheet, watched->place);
        g_string_append_printf(findings, "%scolumn %s says \"%s\"", findings->len ? " and " : "", column,
                               denying);
        g_string_append_printf(conditions, "%s%s!=%s", conditions->len ? "&" : "", column, denying);
    }
    if (conditions->len == 0)
        return true;
    g_autofree char *option = ow_option_text("where", conditions->str);
    return ow_refuse(reading, error,
                     "%s in some rows, which may mean that they do not count; "
                     "add %s to leave them out, or where=all to keep them",
                     findings->str, option);
}

static bool is_not_negative(OwCell cell)
{
    return !(ow_cell_number(cell) < 0);
}

static bool check_not_measurement(const OwReading *reading, size_t place, const char *heading, GError **error)
{
    const OwSheet *sheet = &reading->sheet;
    if (ow_reading_names(reading, "where") || ow_reading_names(reading, "weight") ||
        !ow_sheet_is_numeric(sheet, place) || ow_text_is(heading, "strand") ||
        (!ow_text_is(heading, MEASURE_HEADINGS) && ow_sheet_all(sheet, place, is_not_negative)))
        return true;
    g_autofree char *column = ow_column_name(sheet, place);
    g_autofree char *option = ow_option_text("weight", column);
    return ow_refuse(
        reading, error,
        "does column %s tell which rows are alterations? Add %s if so, or where=all if all rows are", column,
        option);
}

bool ow_attend_to_unused_columns(OwReading *reading, const size_t *used, size_t used_count,
                                 OwRowEvidence evidence, GError **error)
{
    const OwSheet *sheet = &reading->sheet;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t place = 0; place < reading->width; place++) {
        bool is_used = place == reading->places[0] || place == reading->places[1] ||
                       place == reading->site_place || place == reading->patient_place;
        for (size_t i = 0; i < used_count; i++)
            is_used = is_used || used[i] == place;
        const char *heading = ow_sheet_heading(sheet, place);
        if (is_used)
            continue;
        watch_column(reading, place, heading, evidence != OW_ROWS_HAVE_CLASSES);
        if (evidence == OW_ROWS_MAY_BE_UNALTERED && !check_not_measurement(reading, place, heading, error))
            return false;
        if (!sheet->header && !ow_sheet_all(sheet, place, ow_cell_is_missing))
            g_ptr_array_add(names, ow_column_name(sheet, place));
        else if (!ow_text_is(heading, "|fold"))
            g_ptr_array_add(names, g_strdup(heading));
    }
    g_autofree char *list = ow_list_names((const char *const *)names->pdata, names->len, MOST_NAMED);
    if (names->len > 0 && evidence != OW_ROWS_HAVE_CLASSES)
        ow_source_report(reading->source, "columns not used: %s", list);
    return true;
}

bool ow_names_a_gene(const char *name)
{
    OwShape shape = ow_gene_shape(name);
    g_autofree char *undecorated = ow_undecorated_symbol(name);
    return shape == OW_ENSEMBL_ID || shape == OW_STRING_ID || undecorated ||
           (shape != OW_ENTREZ_ID && strlen(name) > 2 && ow_is_human_gene(name));
}

bool ow_may_be_symbol(const char *name)
{
    bool is_word = !strpbrk(name, "0123456789") && *name && g_ascii_islower(name[1]);
    return ow_names_a_gene(name) || !(is_word || strpbrk(name, "_ ") || ow_cell_is_number(ow_cell_of(name)) ||
                                      ow_text_is(name, CLINICAL_WORDS));
}

bool ow_may_be_gene(const char *name)
{
    return ow_gene_shape(name) == OW_ENTREZ_ID || ow_may_be_symbol(name);
}

typedef enum { PLAIN, FLAG, DECIMAL, PROSE, BARCODE, MIRNA, GENE, PHENOTYPE_ID, DISEASE_ID, FORMS } Form;

static const struct {
    const char *layer, *noun;
} FORM_MEANINGS[FORMS] = {
    [FLAG] = {NULL, "yes or no"},
    [DECIMAL] = {NULL, "decimal numbers"},
    [PROSE] = {NULL, "phrases"},
    [BARCODE] = {"sample", "sample barcodes"},
    [MIRNA] = {"mirna", "miRNAs"},
    [GENE] = {"gene", "genes"},
    [PHENOTYPE_ID] = {"phenotype", "phenotypes"},
    [DISEASE_ID] = {"disease", "diseases"},
};

static Form form_of(const char *name)
{
    g_autofree char *patient = ow_patient_of_sample(name);
    if (patient || g_str_has_prefix(name, "ACH-0"))
        return BARCODE;
    if (ow_text_is(name, "0|1|true|false|yes|no"))
        return FLAG;
    if (ow_gene_shape(name) != OW_ENTREZ_ID && ow_cell_is_number(ow_cell_of(name)))
        return DECIMAL;
    if (ow_text_is(name, "hsa mir*|hsa let*"))
        return MIRNA;
    if (ow_names_a_gene(name))
        return GENE;
    if (g_str_has_prefix(name, "HP:"))
        return PHENOTYPE_ID;
    if (ow_is_prefixed_id(name) && ow_text_is(name, "omim*|doid*|orpha*|mondo*"))
        return DISEASE_ID;
    return strchr(name, ' ') ? PROSE : PLAIN;
}

/* The form that over this share of the names have, or PLAIN. */
static Form usual_form(const OwNames *names, double share, const char **example)
{
    uint32_t count = ow_names_count(names);
    unsigned counts[FORMS] = {0};
    const char *examples[FORMS] = {0};
    unsigned judged = 0;
    for (uint32_t i = 0; i < count; i += 1 + count / NAMES_TO_JUDGE_BY, judged++) {
        Form form = form_of(ow_names_text(names, i));
        if (counts[form]++ == 0)
            examples[form] = ow_names_text(names, i);
    }
    for (Form form = FLAG; form < FORMS; form++) {
        *example = examples[form];
        if (counts[form] > share * judged)
            return form;
    }
    return PLAIN;
}

/* A heading such as "gene" vouches for the names below it, which may be numbers or a fly's words. */
static bool check_column_of_genes(const OwReading *reading, size_t place, GError **error)
{
    const OwSheet *sheet = &reading->sheet;
    const char *heading = ow_sheet_heading(sheet, place);
    if (!*heading || reading->kind == OW_FUSION || ow_reading_option(reading, "species") ||
        ow_heading_matches(heading, "gene|symbol|hugo|entrez|locus|id$") ||
        ow_sheet_all(sheet, place, ow_cell_is_missing) || ow_sheet_share(sheet, place, ow_may_be_symbol) > 0)
        return true;
    return ow_refuse_as(OW_UNKNOWN_LAYERS, reading, error, "column %.60s holds no human gene", heading);
}

static bool check_layer(const OwReading *reading, const OwNames *names, GError **error)
{
    const char *layer = ow_names_layer(names);
    const char *example = NULL;
    /* In a network both columns are one layer, so one wrong column gives half of the names. */
    Form form =
        usual_form(names, reading->relation->from == reading->relation->to ? MOST / 2 : MOST, &example);
    const char *seeming = FORM_MEANINGS[form].layer;
    bool are_few = ow_names_count(names) < NAMES_TO_JUDGE_BY / 2;
    bool are_wrong = form != PLAIN && g_strcmp0(seeming, layer) != 0;
    if (g_str_equal(layer, "gene"))
        are_wrong &= !(form == PROSE && are_few);
    else
        are_wrong &= g_str_equal(layer, "sample") && (seeming || (form == FLAG && reading->rows > 1));
    return !are_wrong ||
           ow_refuse_as(OW_UNKNOWN_LAYERS, reading, error, "its %ss would be %s, such as \"%.60s\"", layer,
                        FORM_MEANINGS[form].noun, example);
}

bool ow_check_names(const OwReading *reading, GError **error)
{
    const OwFormat *format = reading->format;
    /* A database's own layout leaves no doubt. */
    if (!reading->relation || (!format->takes_columns && format->evidence < OW_BY_LOOSE_HEADER))
        return true;
    return check_layer(reading, reading->relation->from, error) &&
           check_layer(reading, reading->relation->to, error) &&
           (!format->own_columns ||
            check_column_of_genes(reading, reading->places[reading->samples != NULL], error));
}

static unsigned count_known(const GPtrArray *sources, const char *layer, const OwNames *names)
{
    unsigned known = 0;
    for (uint32_t i = 0; i < ow_names_count(names); i++) {
        OwCell name = ow_cell_of(ow_names_text(names, i));
        bool found = false;
        /* Numbers match by chance. */
        for (unsigned s = 0; s < sources->len && !found && !ow_cell_is_number(name); s++) {
            const OwNames *loaded = ow_source_find_names(sources->pdata[s], layer);
            found = loaded && ow_names_find(loaded, name.text, name.length) != OW_NONE;
        }
        known += found;
    }
    return known;
}

const char *ow_layer_of_column(const OwReading *reading, size_t place)
{
    static const char *const LAYERS[] = {"gene", "sample", "mirna", "lncrna", "cancer", "disease"};
    g_autoptr(OwNames) names = ow_names_new(NULL, NULL);
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(&reading->sheet, i)); i++)
        if (!ow_cell_is_missing(ow_row_cell(row, place)))
            ow_names_add_cell(names, ow_row_cell(row, place));
    const char *example = NULL;
    const char *layer = FORM_MEANINGS[usual_form(names, MOST, &example)].layer;
    /* In a folder, symbols may head any table about genes. Beside miRNAs, they may be those of lncRNAs. */
    if (g_strcmp0(layer, "gene") == 0 && ow_gene_shape(example) == OW_SYMBOL &&
        (!reading->alone || form_of(ow_row_cell(ow_sheet_sample(&reading->sheet, 0), !place).text) == MIRNA))
        layer = NULL;
    if (layer || !reading->request->known || !reading->alone)
        return layer;
    for (size_t i = 0; i < G_N_ELEMENTS(LAYERS); i++) {
        unsigned known = count_known(reading->request->known, LAYERS[i], names);
        if (known < FEWEST_MATCHES || 2 * known <= ow_names_count(names))
            continue;
        if (layer)
            return NULL;
        layer = LAYERS[i];
    }
    return layer;
}

bool ow_rows_are_named_by_samples(OwReading *reading)
{
    if (!ow_text_is(reading->sheet.header->cells[0].text, OW_INDEX_HEADINGS "|id") ||
        g_strcmp0(ow_layer_of_column(reading, 0), "sample") != 0)
        return false;
    if (!reading->source->inferred_option)
        reading->source->inferred_option = g_strdup("sample=1");
    return true;
}

bool ow_rows_are_named_as_columns(const OwSheet *sheet)
{
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)); i++) {
        bool found = false;
        for (size_t place = 1; place < sheet->header->count && !found; place++)
            found = g_ascii_strcasecmp(sheet->header->cells[place].text, row->cells[0].text) == 0;
        if (!found)
            return false;
    }
    return ow_sheet_sample(sheet, 1);
}

bool ow_first_row_is_header(OwSheet *sheet)
{
    ow_sheet_set_headerless(sheet);
    if (!ow_sheet_sample(sheet, 0))
        return false;
    ow_sheet_set_header(sheet, sheet->body);
    const OwRow *first = sheet->header;
    /* A title of two cells over rows of three would pass for a header over row names. */
    if (first == &sheet->padded && first->count <= 3 && !ow_sheet_is_index(sheet, 0)) {
        ow_sheet_set_headerless(sheet);
        return false;
    }
    /* R and spreadsheets make up V1, V2 and the like. */
    bool is_header =
        first->cells[0].length == 0 || (ow_text_is(first->cells[0].text, "v1|x1|var1|col1|column1") &&
                                        ow_text_is(ow_row_cell(first, 1).text, "v2|x2|var2|col2|column2"));
    for (size_t place = 0; place < MIN(first->count, MOST_WATCHED) && !is_header; place++) {
        const char *text = first->cells[place].text;
        bool is_name = !ow_cell_is_missing(first->cells[place]) && !ow_cell_is_number(first->cells[place]);
        bool is_word = is_name && !ow_may_be_symbol(text);
        bool is_in_capitals = is_name && !strpbrk(text, "0123456789") && !ow_human_gene(text).name;
        is_header = ow_text_is(text, OW_GENE_HEADINGS "|" OW_SAMPLE_HEADINGS "|" OW_PATIENT_HEADINGS
                                                      "|name|id|chr|chrom|chromosome") ||
                    ((place > 1 ? is_name : is_word) && ow_sheet_is_numeric(sheet, place)) ||
                    ((is_word || is_in_capitals) && ow_sheet_share(sheet, place, ow_names_a_gene) > MOST);
    }
    if (!is_header)
        ow_sheet_set_headerless(sheet);
    return is_header;
}
