/* The files of a cBioPortal study that hold no alterations: meta files, case lists and gene panels. */
#include "io/formats/cohorts/study.h"

enum { MOST_FIELDS = 200 };

#define FIELD_PATTERN                                                                                        \
    "(^|[\r\n])[^\\w#]*(cancer_study_identifier|stable_id|genetic_alteration_type|datatype|data_filename|"   \
    "type_of_cancer|case_list_(name|ids|category)|gene_list)[ \t]*:"

static bool starts_with_field(const OwStream *stream)
{
    g_autofree char *start = g_strndup(stream->peeked, stream->peeked_size);
    return g_regex_match_simple(FIELD_PATTERN, start, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* Lines of the form "key: value". */
static GHashTable *read_fields(OwStream *stream, GError **error)
{
    g_autoptr(GHashTable) fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(OwLines) lines = {.stream = stream};
    size_t length = 0;
    for (char *line = NULL; lines.number < MOST_FIELDS && (line = ow_lines_next(&lines, &length));) {
        char *colon = strchr(line, ':');
        if (colon)
            g_hash_table_insert(fields, g_strstrip(g_ascii_strdown(line, colon - line)),
                                g_strstrip(g_strdup(colon + 1)));
    }
    return ow_lines_check(&lines, error) ? g_steal_pointer(&fields) : NULL;
}

static const char *field(GHashTable *fields, const char *key)
{
    const char *value = g_hash_table_lookup(fields, key);
    return value ? value : "";
}

static void free_profile(void *data)
{
    OwProfile *profile = data;
    g_free(profile->panel);
    g_free(profile->useless);
    g_free(profile->meta_file);
    g_free(profile);
}

GHashTable *ow_profiles_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_profile);
}

bool ow_may_be_meta_file(const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    return strcasestr(base, "meta") != NULL;
}

static OwProfile profile_of(GHashTable *fields)
{
    const char *type = field(fields, "genetic_alteration_type");
    const char *layout = field(fields, "datatype");
    OwProfile profile = {.kind = OW_KINDS, .is_panel_matrix = ow_text_is(layout, "gene panel matrix")};
    if (ow_text_is(type, "mutation extended"))
        profile.kind = OW_MUTATION;
    else if (ow_text_is(type, "copy number alteration") && ow_text_is(layout, "discrete|discrete long"))
        profile.kind = OW_COPY_NUMBER;
    else if (ow_text_is(type, "structural variant|fusion"))
        profile.kind = OW_FUSION;
    else if (ow_text_is(type, "methylation*") ||
             ow_text_is(field(fields, "generic_assay_type"), "methylation"))
        profile.kind = OW_METHYLATION;
    else if (!ow_text_is(layout, "sample attributes|patient attributes|clinical|gene panel matrix"))
        profile.useless = g_strdup_printf("%s %s", type, layout);
    if (*field(fields, "gene_panel"))
        profile.panel = g_strdup(field(fields, "gene_panel"));
    return profile;
}

static void add_profile(GHashTable *profiles, const char *meta_file, const char *data_file, OwProfile profile)
{
    g_autofree char *folder = g_path_get_dirname(meta_file);
    profile.meta_file = g_strdup(meta_file);
    g_hash_table_insert(profiles, g_canonicalize_filename(data_file, folder),
                        g_memdup2(&profile, sizeof profile));
}

bool ow_read_meta_file(OwStream *stream, void *profiles, GError **error)
{
    if (!ow_may_be_meta_file(stream->name))
        return true;
    if (!ow_stream_peek(stream, error))
        return false;
    if (!starts_with_field(stream))
        return true;
    g_autoptr(GHashTable) fields = read_fields(stream, error);
    if (!fields)
        return false;
    g_autofree char *path = g_canonicalize_filename(stream->name, NULL);
    if (*field(fields, "data_filename") && *field(fields, "genetic_alteration_type"))
        add_profile(profiles, path, field(fields, "data_filename"), profile_of(fields));
    if (*field(fields, "pd_annotations_filename"))
        add_profile(profiles, path, field(fields, "pd_annotations_filename"),
                    (OwProfile){.kind = OW_KINDS, .useless = g_strdup("driver annotations")});
    return true;
}

/* A study that was put together by hand may lack a meta file, so data_WORD* stays if none names the like. */
bool ow_is_outside_study(GHashTable *profiles, const char *file)
{
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, profiles);
    for (void *named = NULL, *profile = NULL; g_hash_table_iter_next(&each, &named, &profile);) {
        const char *meta_file = ((const OwProfile *)profile)->meta_file;
        size_t folder = (size_t)(strrchr(meta_file, '/') + 1 - meta_file);
        if (strncmp(path, meta_file, folder) != 0)
            continue;
        size_t word = folder + strlen("data_");
        if (!g_str_has_prefix(path + folder, "data_") ||
            g_ascii_strncasecmp(path, named, word + strcspn(path + word, "_.")) == 0)
            return true;
    }
    return false;
}

static OwKind kind_of_case_list(GHashTable *fields)
{
    static const struct {
        const char *ending, *category;
    } LISTS[] = {[OW_MUTATION] = {"_sequenced", "all_cases_with_mutation_data"},
                 [OW_COPY_NUMBER] = {"_cna", "all_cases_with_cna_data"},
                 [OW_FUSION] = {"_sv", "all_cases_with_sv_data"}};
    const char *id = field(fields, "stable_id");
    const char *study = field(fields, "cancer_study_identifier");
    /* STUDY_log2_cna and STUDY_with_sv are other lists. */
    const char *ending = *study && g_str_has_prefix(id, study) ? id + strlen(study) : strrchr(id, '_');
    for (OwKind kind = 0; kind < G_N_ELEMENTS(LISTS); kind++)
        if (g_strcmp0(ending, LISTS[kind].ending) == 0 ||
            g_str_equal(field(fields, "case_list_category"), LISTS[kind].category))
            return kind;
    return OW_KINDS;
}

static bool read_case_list(OwReading *reading, GHashTable *fields, GError **error)
{
    OwKind kind = kind_of_case_list(fields);
    if (kind == OW_KINDS)
        return ow_refuse_as(OW_NEEDLESS, reading, error,
                            "a case list that does not say which samples were assayed");
    OwSource *source = reading->source;
    OwNames *samples = ow_source_names(source, "sample");
    for (OwCell list = ow_cell_of(field(fields, "case_list_ids"));
         ow_cell_next_item(&list, "\t ", reading->item);)
        ow_source_enrol(source, ow_names_add_text(samples, reading->item->str), OW_KIND(kind));
    reading->rows = ow_names_count(samples);
    reading->unit = "sample";
    ow_reading_name_format(reading, g_strdup_printf("case list for %s", ow_kind_name(kind)));
    return reading->rows > 0 || ow_refuse(reading, error, "a case list with no samples");
}

static bool read_panel(OwReading *reading, GHashTable *fields, GError **error)
{
    if (!*field(fields, "stable_id"))
        return ow_fail(error, "%s: a gene panel without a stable_id; add the name that its samples give",
                       reading->path);
    OwRelation *genes = ow_source_add_relation(reading->source, reading->source->name, "panel", "gene", 0);
    uint32_t panel = ow_names_add_text(genes->from, field(fields, "stable_id"));
    for (OwCell list = ow_cell_of(field(fields, "gene_list"));
         ow_cell_next_item(&list, "\t ,", reading->item);)
        ow_relation_add(genes, panel, ow_names_add_text(genes->to, reading->item->str), 1);
    reading->rows = genes->count;
    reading->unit = "gene";
    return true;
}

static bool read_study_file(OwReading *reading, OwStream *stream, GError **error)
{
    g_autoptr(GHashTable) fields = read_fields(stream, error);
    if (!fields)
        return false;
    if (g_hash_table_contains(fields, "case_list_ids"))
        return read_case_list(reading, fields, error);
    if (*field(fields, "gene_list"))
        return read_panel(reading, fields, error);
    return ow_refuse_as(OW_META_FILE, reading, error, "a study's meta file; load the folder that holds it");
}

/* A sample, and the panel of each kind, in the order of OwKind. */
enum { SAMPLE, FIRST_KIND };

static bool may_name_panel(OwCell cell)
{
    return !ow_cell_is_number(cell) && !strpbrk(cell.text, ",; ") &&
           !ow_text_is(cell.text, "yes|no|y|n|true|false|high|low");
}

/* A column is headed by its profile's stable id, with or without the study's name before it. */
static size_t find_profile(const OwRow *header, const char *ids)
{
    for (size_t place = 0; place < header->count; place++)
        for (const char *rest = header->cells[place].text; (rest = strchr(rest, '_')); rest++)
            if (ow_text_is(rest, ids))
                return place;
    return OW_ABSENT;
}

/* A clinical table may count or list each sample's mutations under the same heading. */
static bool recognise_panel_matrix(OwReading *reading)
{
    size_t kinds = 0;
    for (unsigned column = FIRST_KIND; reading->format->columns[column]; column++) {
        if (reading->places[column] == OW_ABSENT)
            reading->places[column] = find_profile(reading->sheet.header, reading->format->columns[column]);
        if (!ow_sheet_all(&reading->sheet, reading->places[column], may_name_panel))
            return false;
        kinds += reading->places[column] != OW_ABSENT;
    }
    return kinds > 0 && (reading->sheet.header->count == 1 + kinds ||
                         (reading->profile && reading->profile->is_panel_matrix));
}

static bool read_panels_of_sample(OwReading *reading, const OwRow *row, GError **error G_GNUC_UNUSED)
{
    OwNames *samples = ow_source_names(reading->source, "sample");
    if (ow_cell_is_missing(ow_row_column(row, SAMPLE)))
        return ow_reading_drop(reading, row, "a missing name");
    bool has_panel = false;
    for (OwKind kind = 0; reading->format->columns[FIRST_KIND + kind]; kind++) {
        OwCell panel = ow_row_column(row, FIRST_KIND + kind);
        if (ow_cell_is_missing(panel))
            continue;
        uint32_t sample = ow_names_add_cell(samples, ow_row_column(row, SAMPLE));
        ow_source_enrol(reading->source, sample, OW_KIND(kind));
        ow_reading_describe(reading, samples, sample, ow_kind_panel_column(kind), panel);
        has_panel = true;
    }
    return has_panel || ow_reading_drop(reading, row, "on no panel");
}

const OwFormat ow_study_formats[] = {
    {"gene panel", .is_text = starts_with_field, .read_text = read_study_file},
    {"gene panel matrix",
     .columns = {"sample id", "?mutations", "?cna|gistic|cna rae|cna consensus",
                 "?structural variants|sv|fusion"},
     .recognise = recognise_panel_matrix, .read_row = read_panels_of_sample},
    {"regions of gene panels", .columns = {"seq assay id", "hugo symbol", "include in panel"},
     .filters = {{"not part of the panel", 2, .drop = "false"}}, .from = "panel", .to = "gene"},
    {0},
};
