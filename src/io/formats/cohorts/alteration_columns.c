#include "io/formats/cohorts/alteration_columns.h"

#include "io/formats/cohorts/classes.h"
#include "io/formats/cohorts/values.h"
#include "io/formats/columns.h"
#include "io/formats/doubts.h"

enum { MOST_COLUMNS_SEARCHED = 300, MOST_UNKNOWN_WORDS = 4 };

/* Under these headings a column holds classes whatever its first cells are. */
#define CLASS_HEADINGS                                                                                       \
    "variant classification|exonicfunc*|mutation description|consequence|consequence type|"                  \
    "variant info|molecular consequence"
#define VARIANT_TYPES "snp|snv|ins|insertion|dnp|inversion"
#define FIRST_PARTNER_HEADINGS "site1 hugo symbol|site1 gene|left gene|5 gene|gene 5*|five prime gene*"

static const char *const HEADINGS[OW_ALTERATION_COLUMNS] = {
    [OW_SAMPLE_COLUMN] = ("tumor sample barcode|" OW_SAMPLE_HEADINGS "|" OW_PATIENT_HEADINGS),
    [OW_GENE_COLUMN] =
        (FIRST_PARTNER_HEADINGS
         "|" OW_GENE_HEADINGS "|entrez gene id|site1 entrez gene id|site2 hugo symbol|site2 entrez gene id"),
    [OW_CLASS_COLUMN] = (CLASS_HEADINGS),
    [OW_STATUS_COLUMN] = "mutation status|sv status|fusion status|mutation somatic status|somatic status|ms",
    [OW_VALIDATION_COLUMN] = "validation status|verification status",
    [OW_FILTER_COLUMN] = "filter|judgement|i judgement",
    [OW_GENOTYPE_COLUMN] = "tumor gt|tumor genotype|gt|genotype|zygosity",
    [OW_DEFAULT_ENTRY_COLUMN] = "is default entry for model",
    [OW_CALL_COLUMN] =
        "positive screen|mutated|altered|mutation|alteration|mutation status|regulation|weight|count",
    [OW_VALUE_COLUMN] = "value|alteration|cna|cnv|gistic|call",
    [OW_PARTNER_COLUMN] =
        "site2 hugo symbol|site2 gene|right gene|3 gene|gene 3*|three prime gene*|site2 entrez gene id",
    [OW_SECOND_CLASS_COLUMN] = "func refgene*|func ensgene|func knowngene",
    [OW_CHANGE_COLUMN] =
        "hgvsp short|protein change|amino acid change|aachange*|mutation aa|aa mutation|hgvsp",
    [OW_CHROMOSOME_COLUMN] = "chromosome|chrom|chr",
    [OW_POSITION_COLUMN] =
        "start position|start|pos|position|chromosome start|genome start|mutation genome position|location",
    [OW_REFERENCE_COLUMN] = ("reference allele|ref|reference|ref allele|mutated from allele|"
                             "genomic wt allele|wt"),
    [OW_ALTERNATIVE_COLUMN] = ("tumor seq allele2|alt|alt allele|alternate allele|variant allele|"
                               "mutated to allele|genomic mut allele|newbase|mut|mt"),
    [OW_FIRST_ALLELE_COLUMN] = "tumor seq allele1",
    [OW_SAMPLE_ID_COLUMN] = "cosmic sample id|id sample",
    [OW_CLASSIFICATION_COLUMN] = "cosmic phenotype id",
    [OW_GENE_ID_COLUMN] = "site1 entrez gene id|entrez gene id|entrez id",
    [OW_PARTNER_ID_COLUMN] = "site2 entrez gene id",
    [OW_SECOND_SAMPLE_COLUMN] = "sample|sample id",
};

/* 0 if the column does not hold classes. A column of SNP, INS and DEL holds types of variants, unless it
 * also has amplifications or fusions. */
static unsigned class_evidence(const OwSheet *sheet, size_t place)
{
    unsigned known = 0;
    unsigned unknown = 0;
    unsigned effects = 0;
    bool has_types = false;
    bool has_other_kinds = false;
    bool has_alterations = false;
    const OwRow *row = NULL;
    for (unsigned i = 0; (row = ow_sheet_sample(sheet, i)) && unknown <= known + MOST_UNKNOWN_WORDS; i++) {
        OwCell cell = ow_row_cell(row, place);
        if (ow_cell_is_missing(cell))
            continue;
        if (ow_cell_is_number(cell))
            return 0;
        unsigned meaning = ow_class_of_words(cell.text);
        known += meaning != OW_WORD_UNKNOWN;
        unknown += meaning == OW_WORD_UNKNOWN;
        effects += meaning == OW_SILENT || (meaning >= OW_MISSENSE && meaning <= OW_FRAMESHIFT);
        has_types |= ow_text_is(cell.text, VARIANT_TYPES);
        has_other_kinds |= meaning == OW_AMPLIFICATION || ow_text_is(cell.text, "fusion|homdel");
        has_alterations |=
            meaning != OW_WORD_UNKNOWN && meaning != OW_WORD_UNALTERED && !ow_text_is(cell.text, "rna");
    }
    if (!has_alterations || known < unknown || (has_types && !has_other_kinds && effects == 0))
        return 0;
    return 2 * effects + known;
}

size_t ow_find_class_column(const OwSheet *sheet, const size_t *taken, size_t taken_count)
{
    size_t best = OW_ABSENT;
    unsigned most = 0;
    for (size_t place = 0; place < MIN(ow_sheet_top(sheet)->count, MOST_COLUMNS_SEARCHED); place++) {
        /* These are a curator's remarks, in free text. */
        bool is_free = !ow_text_is(ow_sheet_heading(sheet, place), "cbp driver*");
        for (size_t i = 0; i < taken_count; i++)
            is_free = is_free && taken[i] != place;
        unsigned evidence = is_free ? class_evidence(sheet, place) : 0;
        if (evidence > most) {
            best = place;
            most = evidence;
        }
    }
    return best;
}

static bool holds_values(const OwSheet *sheet, size_t place)
{
    const OwRow *first = ow_sheet_sample(sheet, 0);
    return ow_sheet_is_numeric(sheet, place) || (first && ow_cell_is_value(ow_row_cell(first, place)));
}

static void find_by_headings(OwReading *reading)
{
    const OwRow *header = reading->sheet.header;
    size_t *places = reading->places;
    for (OwAlterationColumn column = 0; column < OW_ALTERATION_COLUMNS; column++)
        places[column] = header ? ow_header_find(header, HEADINGS[column]) : OW_ABSENT;
    if (!header)
        return;
    if (places[OW_GENE_COLUMN] == OW_ABSENT && reading->kind == OW_FUSION && reading->alone)
        places[OW_GENE_COLUMN] = ow_header_find(header, "fusion|fusion name|fusion gene*");
    if (places[OW_SAMPLE_COLUMN] == OW_ABSENT && places[OW_GENE_COLUMN] != OW_ABSENT &&
        ow_rows_are_named_by_samples(reading))
        places[OW_SAMPLE_COLUMN] = 0;
    /* Elsewhere these two head a network. */
    size_t partners[2];
    if ((reading->kind == OW_FUSION || ow_header_find(header, "breakpoint*") != OW_ABSENT) &&
        ow_header_match(header, (const char *const[]){"gene1|gene a", "gene2|gene b", NULL}, partners)) {
        places[OW_GENE_COLUMN] = partners[0];
        places[OW_PARTNER_COLUMN] = partners[1];
    }
    if (places[OW_PARTNER_COLUMN] == OW_ABSENT &&
        ow_header_find(header, "site1 hugo symbol|site1 entrez gene id") != OW_ABSENT)
        places[OW_PARTNER_COLUMN] = places[OW_GENE_COLUMN];
    /* COSMIC and some callers head a column of calls "methylation". */
    if (places[OW_CLASS_COLUMN] == OW_ABSENT && places[OW_SAMPLE_COLUMN] != OW_ABSENT &&
        !ow_sheet_is_numeric(&reading->sheet, ow_header_find(header, "methylation")))
        places[OW_CLASS_COLUMN] = ow_header_find(header, "methylation");
    if (places[OW_PARTNER_COLUMN] != OW_ABSENT ||
        (places[OW_CLASS_COLUMN] == OW_ABSENT && ow_header_find(header, "fusion") != OW_ABSENT))
        reading->kind = OW_FUSION;
}

static void take_named_columns(OwReading *reading)
{
    size_t *places = reading->places;
    size_t genes[OW_MOST_NAMED];
    size_t count = ow_named_columns(reading, "gene", genes);
    if (count > 0) {
        places[OW_GENE_COLUMN] = genes[0];
        places[OW_PARTNER_COLUMN] = count > 1 ? genes[1] : OW_ABSENT;
    }
    if (count > 1)
        reading->kind = OW_FUSION;
    places[OW_SAMPLE_COLUMN] = ow_named_column(reading, "sample", places[OW_SAMPLE_COLUMN]);
}

static bool is_genotype(const char *text)
{
    static const char ALLELES[] = ".0123";
    return text[0] && strchr(ALLELES, text[0]) && (text[1] == '/' || text[1] == '|') && text[2] &&
           strchr(ALLELES, text[2]) && strchr(":/|", text[3]);
}

static bool is_carrier(const char *text)
{
    return is_genotype(text) && g_ascii_isdigit(text[strspn(text, "0./|")]);
}

/* Exons are numbered as 1/3, but never from 0. */
static bool has_reference_allele(const char *text)
{
    return is_genotype(text) && (text[0] == '0' || text[0] == '.');
}

size_t ow_count_genotype_columns(const OwSheet *sheet)
{
    size_t count = 0;
    for (size_t place = 0; place < MIN(ow_sheet_top(sheet)->count, MOST_COLUMNS_SEARCHED); place++)
        count += ow_sheet_share(sheet, place, has_reference_allele) > 0;
    return count;
}

static bool is_verdict(const char *text)
{
    return strchr("PpWwCcLl", text[0]) &&
           ow_text_is(text, "pass|weak evidence*|clustered events*|panel of normals*|low evs*|low qual");
}

static bool is_protein_change(const char *text)
{
    return g_str_has_prefix(text, "p.") || strstr(text, ":p.");
}

/* Callers' columns keep their words under any heading, such as ANNOVAR's Otherinfo10. The column that fits
 * best wins, unless it is about the normal sample or a population. */
static void find_by_cells(OwReading *reading, OwAlterationColumn column, bool (*fits)(const char *text))
{
    const OwSheet *sheet = &reading->sheet;
    if (reading->places[column] != OW_ABSENT)
        return;
    double best = 0;
    for (size_t place = 0; place < MIN(ow_sheet_top(sheet)->count, MOST_COLUMNS_SEARCHED); place++) {
        double share = ow_sheet_share(sheet, place, fits);
        if (share <= best ||
            ow_heading_matches(ow_sheet_heading(sheet, place), "norm|^n_|gnomad|exac|1000g|^exon|^intron"))
            continue;
        best = share;
        reading->places[column] = place;
    }
}

static void find_classes(OwReading *reading)
{
    const OwSheet *sheet = &reading->sheet;
    size_t *class = &reading->places[OW_CLASS_COLUMN];
    size_t *second = &reading->places[OW_SECOND_CLASS_COLUMN];
    size_t taken[] = {reading->places[OW_SAMPLE_COLUMN], reading->places[OW_GENE_COLUMN], *second};
    /* Some MAFs have only SNP and DEL for classes. */
    bool is_maf =
        ow_text_is(ow_sheet_heading(sheet, *class), "variant classification") && ow_sheet_sample(sheet, 0) &&
        !ow_text_is(ow_row_cell(ow_sheet_sample(sheet, 0), *class).text, "|" VARIANT_TYPES "|del*|sub*");
    if (*class == OW_ABSENT)
        *class = ow_find_class_column(sheet, taken, G_N_ELEMENTS(taken));
    if (*class == OW_ABSENT) {
        *class = *second;
    } else if (*second == OW_ABSENT && !is_maf && !ow_reading_names(reading, "class")) {
        taken[2] = *class;
        *second = ow_find_class_column(sheet, taken, G_N_ELEMENTS(taken));
    }
}

static void find_class_or_value(OwReading *reading)
{
    const OwSheet *sheet = &reading->sheet;
    size_t *places = reading->places;
    size_t *class = &places[OW_CLASS_COLUMN];
    size_t *value = &places[OW_VALUE_COLUMN];
    /* Long copy number may start with rows of NA, and have remarks in further columns. */
    bool has_copy_calls = reading->kind == OW_COPY_NUMBER && reading->profile && *value != OW_ABSENT;
    if (reading->kind == OW_FUSION && !ow_reading_names(reading, "class") &&
        (places[OW_PARTNER_COLUMN] != OW_ABSENT || *class == OW_ABSENT))
        *class = *value = OW_ABSENT;
    else if (!has_copy_calls)
        find_classes(reading);
    *class = ow_named_column(reading, "class", *class);
    if (*class != OW_ABSENT && holds_values(sheet, *class)) {
        *value = *class;
        *class = OW_ABSENT;
    } else if (*class != OW_ABSENT || !(has_copy_calls || holds_values(sheet, *value))) {
        *value = OW_ABSENT;
    }
    *value = ow_named_column(reading, "weight", *value);
    /* Without a header, a third column of other numbers may be folds or positions. */
    if (!sheet->header && *value == OW_ABSENT && !ow_reading_is_described(reading) &&
        ow_sheet_all(sheet, 2, ow_cell_is_flag))
        places[OW_CALL_COLUMN] = 2;
    /* Beside a class, a column called "mutation" or "count" describes the variant. */
    size_t *call = &places[OW_CALL_COLUMN];
    if (*value != OW_ABSENT ||
        (*class != OW_ABSENT && *call != OW_ABSENT && sheet->header &&
         !ow_text_is(sheet->header->cells[*call].text, "positive screen|mutated|altered")))
        *call = OW_ABSENT;
    /* A flag may mean either thing here, so it is left to raise a doubt. */
    for (OwAlterationColumn column = OW_STATUS_COLUMN; column <= OW_FILTER_COLUMN; column++)
        if (ow_sheet_all(sheet, places[column], ow_cell_is_flag))
            places[column] = OW_ABSENT;
}

bool ow_find_alteration_columns(OwReading *reading, size_t sample_place, size_t gene_place)
{
    size_t *places = reading->places;
    find_by_headings(reading);
    if (sample_place != OW_ABSENT) {
        places[OW_SAMPLE_COLUMN] = sample_place;
        places[OW_GENE_COLUMN] = gene_place;
    }
    take_named_columns(reading);
    if (places[OW_GENE_COLUMN] == OW_ABSENT || places[OW_GENE_COLUMN] == places[OW_SAMPLE_COLUMN])
        return false;
    bool has_calls = places[OW_CLASS_COLUMN] != OW_ABSENT || places[OW_PARTNER_COLUMN] != OW_ABSENT;
    bool has_samples = places[OW_SAMPLE_COLUMN] != OW_ABSENT;
    if (!has_samples && !ow_reading_names(reading, "sample") &&
        (!has_calls || ow_reading_is_described(reading)))
        return false;
    if (!has_samples || ow_reading_names(reading, "sample"))
        places[OW_SECOND_SAMPLE_COLUMN] = OW_ABSENT;
    find_by_cells(reading, OW_GENOTYPE_COLUMN, is_carrier);
    find_by_cells(reading, OW_FILTER_COLUMN, is_verdict);
    find_by_cells(reading, OW_CHANGE_COLUMN, is_protein_change);
    find_class_or_value(reading);
    /* Callers and annotators write a file for each sample, and do not name it. */
    return has_samples || has_calls || places[OW_CLASS_COLUMN] != OW_ABSENT ||
           ow_reading_is_described(reading);
}
