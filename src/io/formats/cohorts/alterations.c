/* Cohorts with a row for each alteration: MAFs, the exports of COSMIC, ICGC, DepMap and ANNOVAR, cBioPortal's
 * long files, and plain pairs of a sample and a gene. */
#include "data/builtin/human_genes.h"
#include "data/names/spelling.h"
#include "io/formats/cohorts/alteration_columns.h"
#include "io/formats/cohorts/classes.h"
#include "io/formats/cohorts/values.h"
#include "io/formats/cohorts/variant_cells.h"
#include "io/formats/cohorts/variant_repeats.h"
#include "io/formats/columns.h"
#include "io/formats/doubts.h"

#define NOT_ALTERED "marked as not altered"

typedef struct {
    OwRowClasses classes;
    OwValues *values;
    bool is_maf, is_cosmic;
    size_t background, unknown;
} Alterations;

static void clear_alterations(void *state)
{
    Alterations *table = state;
    ow_row_classes_clear(&table->classes);
    g_clear_pointer(&table->values, ow_values_free);
}

static bool has_column(const OwReading *reading, OwAlterationColumn column)
{
    return reading->places[column] != OW_ABSENT;
}

static bool has_heading(const OwReading *reading, OwAlterationColumn column, const char *headings)
{
    return ow_text_is(ow_sheet_heading(&reading->sheet, reading->places[column]), headings);
}

/* A MAF may start with "#sequenced_samples: A B C", which includes those that have no variant. */
static void enrol_sequenced_samples(OwReading *reading)
{
    static const char MARK[] = "#sequenced_samples:";
    for (unsigned i = 0; i < reading->sheet.body; i++) {
        const OwRow *row = ow_sheet_head(&reading->sheet, i);
        if (!g_str_has_prefix(ow_row_cell(row, 0).text, MARK))
            continue;
        for (size_t place = 0; place < row->count; place++)
            for (OwCell list = ow_cell_of(row->cells[place].text + (place ? 0 : strlen(MARK)));
                 ow_cell_next_item(&list, " ,", reading->item);)
                ow_names_add_text(reading->samples, reading->item->str);
    }
}

static OwRowEvidence evidence_in_rows(const OwReading *reading)
{
    if (has_column(reading, OW_CLASS_COLUMN) || reading->kind == OW_FUSION)
        return OW_ROWS_HAVE_CLASSES;
    bool has_calls = has_column(reading, OW_VALUE_COLUMN) ||
                     has_heading(reading, OW_CALL_COLUMN, "regulation") ||
                     has_column(reading, OW_CHANGE_COLUMN) || has_column(reading, OW_REFERENCE_COLUMN);
    return has_calls ? OW_ROWS_ARE_LINKS : OW_ROWS_MAY_BE_UNALTERED;
}

static const char *name_of_layout(const OwReading *reading)
{
    const Alterations *table = reading->state;
    if (table->is_maf)
        return "MAF";
    if (table->is_cosmic)
        return "COSMIC table";
    if (reading->kind == OW_FUSION)
        return "table of fusions";
    if (has_column(reading, OW_CLASS_COLUMN))
        return "table of alterations";
    return table->values ? "table" : "table of samples and genes";
}

static void report_column(OwReading *reading, OwAlterationColumn column, const char *role, const char *usual)
{
    if (!has_column(reading, column) || (*usual && has_heading(reading, column, usual)))
        return;
    g_autofree char *name = ow_column_name(&reading->sheet, reading->places[column]);
    ow_source_report(reading->source, "%s column %s", role, name);
}

static bool begin_alterations(OwReading *reading, GError **error)
{
    /* Two are a tumor and its normal. */
    if (!has_column(reading, OW_SAMPLE_COLUMN) && ow_count_genotype_columns(&reading->sheet) > 2)
        return ow_refuse(reading, error,
                         "a column of genotypes for each sample; "
                         "give each sample's variants rows of their own, as vcf2maf does");
    if (!has_column(reading, OW_SAMPLE_COLUMN) && !ow_reading_names(reading, "sample"))
        return ow_refuse_as(OW_UNKNOWN_LAYERS, reading, error, OW_NO_SAMPLES);
    Alterations *table = ow_reading_new_state(reading, sizeof *table, clear_alterations);
    *table = (Alterations){
        .values = has_column(reading, OW_VALUE_COLUMN) ? ow_values_new(reading) : NULL,
        .is_maf = has_heading(reading, OW_CLASS_COLUMN, "variant classification"),
        .is_cosmic = has_heading(reading, OW_CLASS_COLUMN, "methylation|mutation description") ||
                     has_column(reading, OW_SAMPLE_ID_COLUMN) ||
                     has_column(reading, OW_CLASSIFICATION_COLUMN),
    };
    ow_row_classes_init(&table->classes, reading, has_heading(reading, OW_CLASS_COLUMN, "methylation"),
                        table->is_cosmic);
    ow_reading_name_format(reading, g_strdup(name_of_layout(reading)));
    if (reading->patient_place == reading->places[OW_SAMPLE_COLUMN])
        reading->patient_place = OW_ABSENT;
    if (reading->kind != OW_KINDS && !has_column(reading, OW_CLASS_COLUMN))
        reading->relation->kind = reading->kind;
    report_column(reading, OW_CLASS_COLUMN, "the class is", "variant classification");
    if (has_column(reading, OW_CLASS_COLUMN))
        report_column(reading, OW_SECOND_CLASS_COLUMN, "where it leaves the class open, that is", "");
    report_column(reading, OW_FILTER_COLUMN, "the caller's filter is", "filter");
    report_column(reading, OW_GENOTYPE_COLUMN, "the genotype is", "");
    if (has_column(reading, OW_CLASSIFICATION_COLUMN) && reading->site_place == OW_ABSENT)
        ow_source_report(reading->source, "its sites are in COSMIC's Classification file");
    if (has_column(reading, OW_CLASS_COLUMN) && !reading->profile && reading->kind != OW_KINDS &&
        reading->kind != OW_MUTATION)
        ow_source_report(reading->source, "its classes give the kind, so kind= is not used");
    enrol_sequenced_samples(reading);
    bool is_known = table->is_maf || (table->is_cosmic && has_column(reading, OW_CLASS_COLUMN));
    return is_known || reading->profile ||
           ow_attend_to_unused_columns(reading, reading->places, OW_ALTERATION_COLUMNS,
                                       evidence_in_rows(reading), error);
}

/* Whether the row breaks off in its sample's name, and leaves the start of an earlier one. */
static bool has_cut_name(const OwReading *reading, const OwRow *row, OwCell name)
{
    if (row->width != reading->places[OW_SAMPLE_COLUMN] + 1 ||
        (row->width >= reading->width && !reading->sheet.lines.is_unended) ||
        ow_names_find(reading->samples, name.text, name.length) != OW_NONE)
        return false;
    bool starts_another = false;
    for (uint32_t sample = 0; sample < ow_names_count(reading->samples); sample++) {
        const char *other = ow_names_text(reading->samples, sample);
        if (strlen(other) <= name.length)
            return false;
        starts_another |= g_str_has_prefix(other, name.text);
    }
    return starts_another;
}

/* Any row shows that its sample was sequenced, even one that is then left out. */
static void enrol_sample(OwReading *reading, const OwRow *row)
{
    OwCell name = has_column(reading, OW_SAMPLE_COLUMN) ? ow_row_column(row, OW_SAMPLE_COLUMN)
                                                        : ow_cell_of(OW_PLACEHOLDER_SAMPLE);
    if (ow_cell_is_missing(name)) {
        name = ow_row_column(row, OW_SECOND_SAMPLE_COLUMN);
        reading->last_first = OW_NONE;
        if (ow_cell_is_missing(name))
            return;
    }
    if (has_cut_name(reading, row, name))
        ow_row_fail(row, &reading->sheet.lines.error,
                    "the row ends in the middle of a sample's name, \"%.60s\"; copy or fetch the file again",
                    name.text);
    if (has_column(reading, OW_SAMPLE_ID_COLUMN))
        name = ow_name_with_id(name, ow_row_column(row, OW_SAMPLE_ID_COLUMN), reading->item);
    uint32_t sample = ow_reading_first(reading, name);
    ow_reading_describe_sample(reading, row, sample);
    if (has_column(reading, OW_CLASSIFICATION_COLUMN))
        ow_reading_describe(reading, reading->samples, sample, "classification",
                            ow_row_column(row, OW_CLASSIFICATION_COLUMN));
}

static bool names_no_gene(OwCell gene)
{
    bool may_be_word = gene.length >= strlen("unknown") && strchr("UuIi", gene.text[0]);
    return ow_cell_is_missing(gene) ||
           (may_be_word && ow_text_is(gene.text, "unknown|intragenic*|intergenic*"));
}

/* The symbol, or without one the Entrez id, or else nothing. */
static OwCell symbol_or_id(OwCell symbol, OwCell id)
{
    if (!names_no_gene(symbol))
        return symbol;
    return g_ascii_strtod(id.text, NULL) > 0 ? id : ow_cell_of("");
}

/* It alters both genes, and each has the other as its partner. */
static bool read_fusion(OwReading *reading, const OwRow *row, OwCell gene, OwCell partner)
{
    OwCell genes[] = {gene, partner};
    /* Arriba lists the neighbors of a breakpoint between genes, as in A(1200),B(300). */
    for (unsigned end = 0; end < G_N_ELEMENTS(genes); end++)
        genes[end] = symbol_or_id(strstr(genes[end].text, "),") ? ow_cell_of("") : genes[end],
                                  ow_row_column(row, OW_GENE_ID_COLUMN + end));
    bool named[] = {genes[0].length > 0, genes[1].length > 0 && !g_str_equal(genes[0].text, genes[1].text)};
    for (size_t end = 0; end < G_N_ELEMENTS(genes); end++) {
        OwVariant fusion = {.class = OW_REARRANGEMENT, .counts = true};
        fusion.change = named[!end] ? genes[!end].text : NULL;
        if (named[end])
            ow_relation_add_variant(reading->relation, reading->last_first,
                                    ow_names_add_cell(reading->relation->to, genes[end]), &fusion);
    }
    return named[0] || named[1] || ow_reading_drop(reading, row, "a missing name");
}

/* Remarks may follow, as in "EML4-ALK fusion". */
static char *first_word(const char *text, size_t most)
{
    size_t start = MIN(strspn(text, " -:"), most);
    return g_strndup(text + start, MIN(strcspn(text + start, " "), most - start));
}

/* Symbols have dashes of their own, as NKX2-1 does. */
static const char *dash_between_genes(const char *name)
{
    for (const char *dash = strchr(name, '-'); dash; dash = strchr(dash + 1, '-')) {
        g_autofree char *left = first_word(name, (size_t)(dash - name));
        g_autofree char *right = first_word(dash, SIZE_MAX);
        if (ow_is_human_gene(left) && (ow_is_human_gene(right) || names_no_gene(ow_cell_of(right))))
            return dash;
    }
    return NULL;
}

/* Such as EML4--ALK, BCR::ABL1, TMPRSS2-ERG and EGFR-intragenic. */
static bool read_fusion_name(OwReading *reading, const OwRow *row, OwCell name, GError **error)
{
    bool names_pairs = has_heading(reading, OW_GENE_COLUMN, "fusion*");
    const char *joint = strstr(name.text, "--") ? strstr(name.text, "--") : strchr(name.text, ':');
    if (!joint && (names_pairs || !ow_is_human_gene(name.text)))
        joint = dash_between_genes(name.text);
    if (!joint && names_pairs && !ow_is_human_gene(name.text)) {
        joint = strchr(name.text, '-');
        if (joint != strrchr(name.text, '-'))
            return ow_row_fail(row, error, "which two genes does \"%.60s\" join? Write it as A::B",
                               name.text);
    }
    if (!joint)
        return read_fusion(reading, row, name, ow_cell_of(""));
    g_autofree char *gene = first_word(name.text, (size_t)(joint - name.text));
    g_autofree char *partner = first_word(joint, SIZE_MAX);
    return read_fusion(reading, row, ow_cell_of(gene), ow_cell_of(partner));
}

static void read_locus(const OwRow *row, OwVariant *variant)
{
    OwCell reference = ow_row_column(row, OW_REFERENCE_COLUMN);
    ow_parse_locus(ow_row_column(row, OW_CHROMOSOME_COLUMN), ow_row_column(row, OW_POSITION_COLUMN), variant);
    /* Either of a MAF's two alleles may be the one that differs. */
    ow_parse_bases(reference, ow_row_column(row, OW_ALTERNATIVE_COLUMN), variant);
    if (!variant->reference)
        ow_parse_bases(reference, ow_row_column(row, OW_FIRST_ALLELE_COLUMN), variant);
}

/* `gene` is OW_NONE if the name has not been looked up. */
static bool read_effect(OwReading *reading, const OwRow *row, const OwCell *cells, uint32_t gene,
                        GError **error)
{
    Alterations *table = reading->state;
    OwVariant variant = {0};
    ow_parse_protein_change(cells[OW_CHANGE_CELL], reading->item, &variant);
    unsigned meaning = ow_meaning_of_row(&table->classes, row, cells, variant.change);
    if (meaning == OW_WORD_UNALTERED)
        return ow_reading_drop(reading, row, NOT_ALTERED);
    if (meaning == OW_WORD_SHALLOW)
        return ow_reading_drop(reading, row, "one copy gained or lost, unless threshold=1");
    if ((meaning & ~OW_COUNTS) == OW_WORD_UNKNOWN && !ow_sheet_check_not_header(&reading->sheet, row, error))
        return false;
    if (meaning == OW_WORD_UNKNOWN) {
        table->unknown++;
        return ow_reading_drop(reading, row,
                               ow_cell_is_missing(cells[OW_CLASS_CELL]) ? "no class, unless variants=all"
                                                                        : "an unknown class");
    }
    unsigned class = meaning & ~OW_COUNTS;
    if (class == OW_REARRANGEMENT && strpbrk(cells[OW_GENE_CELL].text, "-:"))
        return read_fusion_name(reading, row, cells[OW_GENE_CELL], error);
    if (gene == OW_NONE)
        gene = ow_names_add_cell(reading->relation->to, cells[OW_GENE_CELL]);
    if (class == OW_WORD_UPSTREAM) {
        class = ow_class_upstream_of(ow_names_text(reading->relation->to, gene));
        meaning |= class == OW_PROMOTER ? ow_meaning_of_class(&table->classes, class) & OW_COUNTS : 0;
    }
    variant.class = class == OW_WORD_UNKNOWN ? OW_UNCLASSIFIED : (uint8_t) class;
    if (ow_class_kind(variant.class) == OW_MUTATION)
        read_locus(row, &variant);
    else
        variant = (OwVariant){.class = variant.class};
    variant.counts = meaning & OW_COUNTS;
    table->background += !variant.counts;
    ow_relation_add_variant(reading->relation, reading->last_first, gene, &variant);
    return true;
}

/* A list of effects goes with the list of genes, place by place, if it is as long; otherwise with each. */
static bool read_listed_effects(OwReading *reading, const OwRow *row, const OwCell *cells, GError **error)
{
    const char separator[] = {*strpbrk(cells[OW_GENE_CELL].text, ";,"), '\0'};
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (unsigned cell = 0; cell < OW_EFFECT_CELLS; cell++)
        g_ptr_array_add(lists, g_strsplit_set(cells[cell].text, cell == OW_GENE_CELL ? ";," : separator, -1));
    unsigned count = g_strv_length(lists->pdata[OW_GENE_CELL]);
    OwCell items[OW_EFFECT_CELLS];
    bool is_paired[OW_EFFECT_CELLS];
    for (unsigned cell = 0; cell < OW_EFFECT_CELLS; cell++)
        is_paired[cell] = g_strv_length(lists->pdata[cell]) == count;
    for (unsigned i = 0; i < count; i++) {
        for (unsigned cell = 0; cell < OW_EFFECT_CELLS; cell++)
            items[cell] =
                is_paired[cell] ? ow_cell_of(g_strstrip(((GStrv)lists->pdata[cell])[i])) : cells[cell];
        if (!names_no_gene(items[OW_GENE_CELL]) && !read_effect(reading, row, items, OW_NONE, error))
            return false;
    }
    return true;
}

static bool read_effects(OwReading *reading, const OwRow *row, OwCell name, GError **error)
{
    OwCell cells[] = {name, ow_row_column(row, OW_CLASS_COLUMN), ow_row_column(row, OW_SECOND_CLASS_COLUMN),
                      ow_row_column(row, OW_CHANGE_COLUMN)};
    /* Only a new name is searched for separators. */
    uint32_t gene = ow_names_find(reading->relation->to, name.text, name.length);
    bool is_list = gene == OW_NONE && strpbrk(name.text, ";,");
    if (!has_column(reading, OW_CLASS_COLUMN)) {
        if (!is_list && !has_column(reading, OW_CHANGE_COLUMN) && !has_column(reading, OW_POSITION_COLUMN)) {
            gene = gene != OW_NONE ? gene : ow_names_add_cell(reading->relation->to, name);
            ow_relation_add(reading->relation, reading->last_first, gene, 1);
            return true;
        }
        bool is_unaltered = ow_text_is(cells[OW_CHANGE_CELL].text, "wt|wild type");
        cells[OW_CLASS_CELL] = ow_cell_of(is_unaltered ? "wt" : ow_kind_name(reading->relation->kind));
    }
    return is_list ? read_listed_effects(reading, row, cells, error)
                   : read_effect(reading, row, cells, gene, error);
}

static bool read_value(OwReading *reading, const OwRow *row, OwCell name, GError **error)
{
    OwValues *values = ((Alterations *)reading->state)->values;
    uint32_t gene = ow_names_add_cell(reading->relation->to, name);
    OwCell value = ow_row_column(row, OW_VALUE_COLUMN);
    if (!ow_cell_is_missing(value))
        return ow_values_add(values, row, reading->last_first, gene, value, error) &&
               ow_values_check(values, error);
    ow_entries_add(&reading->relation->unassayed, reading->last_first, gene, 1);
    return ow_reading_drop(reading, row, "a missing value");
}

static bool read_alteration(OwReading *reading, const OwRow *row, GError **error)
{
    Alterations *table = reading->state;
    OwCell gene = ow_row_column(row, OW_GENE_COLUMN);
    if (reading->last_first != OW_NONE && has_column(reading, OW_PARTNER_COLUMN))
        return read_fusion(reading, row, gene, ow_row_column(row, OW_PARTNER_COLUMN));
    gene = symbol_or_id(gene, ow_row_column(row, OW_GENE_ID_COLUMN));
    if (reading->last_first == OW_NONE || gene.length == 0)
        return ow_reading_drop(reading, row, "a missing name");
    /* COSMIC calls a gene's other transcripts GENE_ENST00000123456. */
    const char *transcript = table->is_cosmic ? strstr(gene.text, "_ENST") : NULL;
    if (transcript)
        gene.length = (size_t)(transcript - gene.text);
    if (has_column(reading, OW_CLASS_COLUMN))
        return read_effects(reading, row, gene, error);
    if (row->count > reading->width)
        return ow_reading_fail_wide_row(reading, row, error);
    if (table->values)
        return read_value(reading, row, gene, error);
    /* A matrix that was made long has a row, with no call, for each gene that is not altered. */
    if (has_column(reading, OW_CALL_COLUMN) && !has_column(reading, OW_POSITION_COLUMN) &&
        reading->places[OW_CALL_COLUMN] != reading->places[OW_STATUS_COLUMN] &&
        ow_cell_is_missing(ow_row_column(row, OW_CALL_COLUMN)))
        return ow_reading_drop(reading, row, "a missing call");
    if (reading->kind == OW_FUSION && strpbrk(gene.text, "-:"))
        return read_fusion_name(reading, row, gene, error);
    return read_effects(reading, row, gene, error);
}

static bool report_classes(OwReading *reading, GError **error)
{
    const Alterations *table = reading->state;
    size_t kept = reading->relation->count;
    g_autofree char *unknown = ow_list_unknown_classes(&table->classes);
    bool chosen = ow_reading_option(reading, "variants");
    if (table->unknown > kept && !chosen)
        return ow_refuse(reading, error,
                         "most rows have no class that is known%s%s; name those that count with "
                         "variants=nonsilent,WORD, count all with variants=all, or pick another class=",
                         unknown ? ": " : "", unknown ? unknown : "");
    if (chosen && kept > 0 && kept == table->background && reading->alone && !reading->request->one_of_many)
        return ow_refuse(reading, error, "no variant is of a class that variants= names");
    if (unknown && table->unknown > 0)
        ow_source_report(reading->source, "unknown classes, which variants=nonsilent,WORD would count: %s",
                         unknown);
    if (table->background > 0)
        ow_source_report(reading->source, "%zu %s variant%s kept only as background", table->background,
                         chosen ? "other" : "silent or non-coding", ow_plural(table->background));
    return true;
}

static bool finish_alterations(OwReading *reading, GError **error)
{
    const Alterations *table = reading->state;
    if (has_column(reading, OW_SAMPLE_ID_COLUMN))
        ow_drop_needless_ids(reading->samples);
    /* Without zeros, a table of values lists only what was found. */
    if (table->values && table->values->zeros)
        reading->relation->flags |= OW_NAMES_ASSAYED_GENES;
    if (table->values)
        return ow_values_finish(table->values, error);
    bool has_classes = has_column(reading, OW_CLASS_COLUMN);
    if (!has_classes)
        ow_reading_assume_kind(reading);
    if (!report_classes(reading, error))
        return false;
    size_t repeats = table->is_maf || !has_classes ? 0 : ow_keep_worst_effects(reading->relation);
    if (repeats > 0)
        ow_source_report(reading->source, "merged %zu row%s for other transcripts of a variant", repeats,
                         ow_plural(repeats));
    return true;
}

/* MC3 flags the samples whose DNA was amplified, as all of its AML's were; that is no failure. */
static bool has_failed(const char *flags)
{
    g_autoptr(GString) flag = g_string_new(NULL);
    for (OwCell list = ow_cell_of(flags); ow_cell_next_item(&list, ";,", flag);)
        if (!ow_text_is(flag->str, "pass|passed|keep|unknown|wga|native wga mix"))
            return true;
    return false;
}

static bool denies_alteration(const char *call)
{
    return ow_text_is(call, "0|00|n|f|false|no|neg|negative|absent|not detected") ||
           ow_class_of_words(call) == OW_WORD_UNALTERED;
}

/* Such as 0/0, ./. and 0|0:35,0. A lone dot is all that some callers write. */
static bool lacks_variant(const char *genotype)
{
    size_t length = strspn(genotype, "0./|");
    return (length > (genotype[0] == '.') && strchr(":", genotype[length])) ||
           ow_text_is(genotype, "ref|reference|hom ref|homozygous ref*|wt|wild type");
}

static bool recognise_alterations(OwReading *reading)
{
    OwKind kind = reading->kind;
    if (!ow_reading_names(reading, "from") && ow_find_alteration_columns(reading, OW_ABSENT, OW_ABSENT))
        return true;
    reading->kind = kind;
    return false;
}

const OwFormat ow_alteration_formats[] = {
    {"table of alterations", .from = "sample", .to = "gene", .takes_columns = true,
     .own_columns = OW_ALTERATION_COLUMNS,
     .filters = {{"germline, unless keep=germline", OW_STATUS_COLUMN,
                  .drop = "germline*|confirmed germline*|likely germline*", .kept_by = "germline"},
                 {NOT_ALTERED, OW_CALL_COLUMN, .drops = denies_alteration},
                 {"no carrier, unless keep=uncalled", OW_GENOTYPE_COLUMN, .drops = lacks_variant,
                  .kept_by = "uncalled"},
                 {"not the default entry of its model", OW_DEFAULT_ENTRY_COLUMN, .drop = "no|false"},
                 {"not called, unless keep=uncalled", OW_STATUS_COLUMN,
                  .drop = "loh|none|wildtype|reference|uncalled", .kept_by = "uncalled"},
                 {"redacted or invalid, unless keep=redacted", OW_VALIDATION_COLUMN,
                  .drop = "redacted|invalid|wildtype|tested and verified to be false", .kept_by = "redacted"},
                 {"failed the caller's filter, unless keep=failed", OW_FILTER_COLUMN, .drops = has_failed,
                  .kept_by = "failed"}},
     .recognise = recognise_alterations, .begin = begin_alterations, .see_row = enrol_sample,
     .read_row = read_alteration, .finish = finish_alterations},
    {0},
};
