/* The Human Phenotype Ontology and the Disease Ontology, in OBO format. */
#include "io/formats/format.h"

typedef struct {
    OwReading *reading;
    const char *layer; /* known from the first term */
    OwRelation *references;
    GString *tags; /* the lines of the present term, each terminated */
    size_t line;   /* where it began; 0 outside a term */
} Ontology;

/* The value of a line like "tag: value", or NULL if it has another tag. */
static char *value_of(char *line, const char *tag)
{
    size_t length = strlen(tag);
    if (line[0] != tag[0] || strncmp(line, tag, length) != 0 || line[length] != ':')
        return NULL;
    return line + length + 1 + strspn(line + length + 1, " \t");
}

static char *first_word(char *value)
{
    return g_strndup(value, strcspn(value, " \t!"));
}

static char *find_word(const GString *tags, const char *tag)
{
    for (char *line = tags->str; line < tags->str + tags->len; line += strlen(line) + 1)
        if (value_of(line, tag))
            return first_word(value_of(line, tag));
    return NULL;
}

/* The value is like `"a \"quoted\" text" EXACT []`. */
static void add_exact_synonym(const Ontology *ontology, const char *value, const char *id)
{
    GString *text = g_string_truncate(ontology->reading->item, 0);
    const char *at = value + (*value == '"');
    for (; *at && *at != '"'; at++) {
        at += at[0] == '\\' && at[1];
        g_string_append_c(text, *at);
    }
    if (g_str_has_prefix(at, "\" EXACT"))
        ow_source_add_alias(ontology->reading->source, ontology->layer, g_strstrip(text->str), id,
                            OW_ALIAS_SYNONYM);
}

static void add_reference(const Ontology *ontology, char *value, uint32_t term)
{
    static const char *const prefixes[][2] = {
        {"OMIM:", "OMIM:"}, {"MIM:", "OMIM:"}, {"MESH:", "MESH:"}, {"MSH:", "MESH:"}};
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        if (!g_str_has_prefix(value, prefixes[i][0]))
            continue;
        g_autofree char *number = first_word(value + strlen(prefixes[i][0]));
        g_autofree char *disease = g_strconcat(prefixes[i][1], number, NULL);
        ow_relation_add(ontology->references, term, ow_names_add_text(ontology->references->to, disease), 1);
    }
}

static void add_tag(const Ontology *ontology, char *line, const char *id, uint32_t term)
{
    OwSource *source = ontology->reading->source;
    OwRelation *parents = ontology->reading->relation;
    if (value_of(line, "name")) {
        ow_source_set_attribute(source, parents->from, term, "name", value_of(line, "name"));
    } else if (value_of(line, "is_a")) {
        g_autofree char *parent = first_word(value_of(line, "is_a"));
        ow_relation_add(parents, term, ow_names_add_text(parents->to, parent), 1);
    } else if (value_of(line, "alt_id")) {
        g_autofree char *alias = first_word(value_of(line, "alt_id"));
        ow_source_add_alias(source, ontology->layer, alias, id, OW_ALIAS_ID);
    } else if (value_of(line, "synonym")) {
        add_exact_synonym(ontology, value_of(line, "synonym"), id);
    } else if (ontology->references && value_of(line, "xref")) {
        add_reference(ontology, value_of(line, "xref"), term);
    }
}

static void begin_ontology(Ontology *ontology, const char *layer)
{
    OwSource *source = ontology->reading->source;
    ontology->layer = layer;
    ontology->reading->relation = ow_source_add_relation(source, source->name, layer, layer, OW_DIRECTED);
    if (g_str_equal(layer, "doid"))
        ontology->references = ow_source_add_relation(source, "xref", "doid", "disease", 0);
}

static const char *layer_of(const char *id)
{
    if (g_str_has_prefix(id, "HP:"))
        return "phenotype";
    return g_str_has_prefix(id, "DOID:") ? "doid" : NULL;
}

static bool end_term(Ontology *ontology, GError **error)
{
    OwReading *reading = ontology->reading;
    const GString *tags = ontology->tags;
    g_autofree char *id = find_word(tags, "id");
    g_autofree char *obsolete = find_word(tags, "is_obsolete");
    if (!id || !*id)
        return ow_fail(error, "%s:%zu: a term without an id", reading->path, ontology->line);
    if (!ontology->layer && layer_of(id))
        begin_ontology(ontology, layer_of(id));
    reading->rows++;
    reading->source->line = ontology->line;
    if (!ontology->layer || g_strcmp0(layer_of(id), ontology->layer) != 0) {
        ow_source_drop(reading->source, ontology->line, "a term of another ontology", id);
    } else if (g_strcmp0(obsolete, "true") == 0) {
        ow_source_drop(reading->source, ontology->line, "an obsolete term", id);
    } else {
        uint32_t term = ow_names_add_text(reading->relation->from, id);
        /* Releases exist in which a live term is also another's alt_id. */
        ow_source_add_alias(reading->source, ontology->layer, id, id, OW_ALIAS_APPROVED);
        for (char *line = tags->str; line < tags->str + tags->len; line += strlen(line) + 1)
            add_tag(ontology, line, id, term);
    }
    return ow_source_check_size(reading->source, error);
}

static bool read_obo(OwReading *reading, OwStream *stream, GError **error)
{
    g_auto(OwLines) lines = {.stream = stream};
    g_autoptr(GString) tags = g_string_new(NULL);
    Ontology ontology = {.reading = reading, .tags = tags};
    size_t length = 0;
    for (char *line = NULL; (line = ow_lines_next(&lines, &length));) {
        g_strstrip(line);
        if (line[0] == '[') {
            if (ontology.line && !end_term(&ontology, error))
                return false;
            ontology.line = g_str_equal(line, "[Term]") ? lines.number : 0;
            g_string_truncate(tags, 0);
        } else if (ontology.line && line[0] && !value_of(line, "def")) {
            g_string_append_len(tags, line, (gssize)strlen(line) + 1);
        }
        if (tags->len > (size_t)OW_MAX_LINE_MB << 20)
            return ow_fail(error, "%s:%zu: a term of over %d MB, which is the limit", stream->name,
                           ontology.line, OW_MAX_LINE_MB);
    }
    if (!ow_lines_check(&lines, error) || (ontology.line && !end_term(&ontology, error)))
        return false;
    return ontology.layer ||
           ow_refuse(reading, error, "an ontology, but neither HPO nor the Disease Ontology");
}

static bool is_obo(const OwStream *stream)
{
    static const char MARK[] = "format-version:";
    return memmem(stream->peeked, stream->peeked_size, MARK, strlen(MARK)) && stream->peeked[0] != '#';
}

const OwFormat ow_ontology_formats[] = {
    {"OBO ontology", .ending = ".obo", .is_text = is_obo, .unit = "term", .read_text = read_obo},
    {0},
};
