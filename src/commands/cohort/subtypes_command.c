#include "commands/cohort/subtypes_command.h"

#include "commands/cohort/cohort_options.h"
#include "data/cohort/grouping.h"
#include "shell/computed_columns.h"

static const char COLUMN[] = "subtype";

/* A description names this many of the genes that a subtype has, and of those that it lacks. */
enum { DESCRIBED_GENES = 3 };

static bool run_label(OwCall *call, GError **error)
{
    const char *column = call->args[0];
    if (!*column || strchr(column, '='))
        return ow_fail(error, "name the column first, as in: label response S1=good S2=poor");
    g_autoptr(OwSource) source = ow_column_source_new(column, g_strsplit("label", " ", -1), NULL);
    OwNames *names = ow_source_names(source, "sample");
    for (char *const *pair = call->args + 1; *pair; pair++) {
        const char *sign = strrchr(*pair, '=');
        if (!sign || sign == *pair || !sign[1])
            return ow_fail(error, "\"%.200s\" is not SAMPLE=VALUE", *pair);
        uint32_t sample = ow_names_add(names, *pair, (size_t)(sign - *pair));
        ow_source_set_attribute(source, names, sample, column, sign + 1);
    }
    return ow_state_set_column(ow_call_change(call), column, source, call->job, error);
}

static void append_shares(GString *text, const char *lead, const OwDataset *data, const GArray *genes)
{
    if (genes->len > 0)
        g_string_append_printf(text, "%s%s", text->len ? "; " : "", lead);
    for (unsigned i = 0; i < MIN(genes->len, DESCRIBED_GENES); i++) {
        const OwSubtypeGene *gene = &g_array_index(genes, OwSubtypeGene, i);
        g_string_append_printf(text, "%s%s (%.0f%%)", i ? ", " : "", ow_node_name(data, OW_GENE, gene->gene),
                               100.0 * gene->share);
    }
}

static char *description_of(const OwSubtypes *found, const OwSubtype *subtype)
{
    const OwDataset *data = found->seen->group->cohort->data;
    GString *text = g_string_new(subtype->median_burden >= OW_HYPERMUTATED ? "high burden" : "");
    if (!subtype->marked && text->len == 0)
        g_string_append(text, "no marker gene");
    append_shares(text, subtype->marked ? "" : "some have ", data, subtype->genes);
    append_shares(text, "seldom ", data, subtype->lacks);
    return g_string_free(text, false);
}

static void add_genes(OwTable *table, const OwDataset *data, const GArray *genes, unsigned count, bool own)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++)
        g_string_append_printf(list, "%s%s", i ? "," : "",
                               ow_node_name(data, OW_GENE, g_array_index(genes, OwSubtypeGene, i).gene));
    ow_table_add_text(table, list->str);
    for (unsigned i = 0; own && i < count; i++)
        ow_table_mention_node(table, OW_GENE,
                              ow_node_name(data, OW_GENE, g_array_index(genes, OwSubtypeGene, i).gene));
}

static OwTable *table_of_subtypes(const OwSubtypes *found)
{
    const OwDataset *data = found->seen->group->cohort->data;
    OwTable *table = OW_TABLE({"subtype", OW_INTEGER}, {"patients", OW_INTEGER}, {"stability", OW_FIGURE},
                              {"burden", OW_SCORE}, {"burden_only", OW_FIGURE}, {"genes", OW_TEXT},
                              {"lacks", OW_TEXT}, {"description", OW_TEXT});
    for (unsigned index = 0; index < found->count; index++) {
        const OwSubtype *subtype = &found->subtypes[index];
        g_autofree char *description = found->count > 1 ? description_of(found, subtype) : NULL;
        ow_table_add_number(table, index + 1);
        ow_table_add_number(table, subtype->patients);
        ow_table_add_number(table, subtype->stability);
        ow_table_add_number(table, subtype->median_burden);
        ow_table_add_number(table, subtype->burden_only);
        add_genes(table, data, subtype->genes, subtype->marked ? subtype->genes->len : 0, true);
        add_genes(table, data, subtype->lacks, subtype->lacks->len, false);
        ow_table_add_text(table, description);
    }
    return table;
}

static OwTable *table_of_samples(const OwSubtypes *found)
{
    const OwObservations *seen = found->seen;
    const OwGroup *group = seen->group;
    OwTable *table = OW_TABLE({"sample", OW_TEXT}, {"subtype", OW_INTEGER}, {"stability", OW_FIGURE},
                              {"burden", OW_SCORE}, {"patient", OW_TEXT});
    for (uint32_t sample = 0; sample < group->cohort->sample_count; sample++) {
        uint32_t patient = group->patient_of[sample];
        if (patient == OW_NONE)
            continue;
        ow_table_add_node(table, OW_SAMPLE, ow_node_name(group->cohort->data, OW_SAMPLE, sample));
        ow_table_add_number(table, found->subtype_of[patient] + 1);
        ow_table_add_number(table, found->stability_of[patient]);
        ow_table_add_number(table, seen->tumors[seen->tumor_of[patient]].burden);
        ow_table_add_text(table, ow_group_patient_name(group, patient));
    }
    return table;
}

static OwCacheKey key_of(const OwGroup *group)
{
    OwCacheKey key = ow_cache_key(COLUMN);
    ow_key_add_group(&key, group);
    return key;
}

/* A script repeats the command that made the column, and so names no sample. */
static bool set_subtypes(OwState *state, const OwSubtypes *found, const OwGroup *group, OwJob *job,
                         GError **error)
{
    char *words[] = {g_strdup("subtypes"),
                     g_strdup_printf("k=%u", found->k),
                     g_strdup_printf("seed=%" G_GUINT64_FORMAT, found->seed),
                     g_strconcat("group=", group->name, NULL),
                     g_strdup("rows=none"),
                     NULL};
    OwColumnOrigin origin = {.group = key_of(group), .summary = table_of_subtypes(found)};
    g_autoptr(OwSource) source =
        ow_column_source_new(COLUMN, g_memdup2(words, sizeof words), g_memdup2(&origin, sizeof origin));
    OwNames *names = ow_source_names(source, "sample");
    for (uint32_t sample = 0; sample < group->cohort->sample_count; sample++) {
        uint32_t patient = found->seen->group->patient_of[sample];
        if (patient == OW_NONE)
            continue;
        const char *name = ow_node_name(group->cohort->data, OW_SAMPLE, sample);
        char value[OW_CELL_SIZE];
        ow_source_set_attribute(source, names, ow_names_add(names, name, strlen(name)), COLUMN,
                                ow_format_number(found->subtype_of[patient] + 1, OW_INTEGER, value));
    }
    return ow_state_set_column(state, COLUMN, source, job, error);
}

OwTable *ow_subtype_column_table(const OwState *state, const OwGroup *group)
{
    const OwSource *source = ow_computed_column(state, COLUMN);
    const OwColumnOrigin *origin = source ? source->settings : NULL;
    OwCacheKey key = key_of(group);
    if (origin && memcmp(&key, &origin->group, sizeof key) == 0)
        return ow_ref(origin->summary);
    g_autoptr(OwTable) sizes = OW_TABLE({"subtype", OW_TEXT}, {"patients", OW_INTEGER});
    g_autoptr(OwGrouping) column = ow_grouping_new(state->scene->data, COLUMN, NULL);
    for (uint32_t index = 0; column && index < column->count; index++) {
        g_autoptr(OwGroup) members = ow_grouping_group(column, index, group);
        if (members->patient_count == 0)
            continue;
        ow_table_add_text(sizes, column->names[index]);
        ow_table_add_number(sizes, members->patient_count);
    }
    return ow_table_rows(sizes) > 0 ? g_steal_pointer(&sizes) : NULL;
}

static const char *why_unstable(const OwSubtypes *found)
{
    if (!found->genes_related)
        return "no two of the leading genes go together or exclude each other more than burden explains";
    return found->count > 1 ? "some of these dissolve when the patients are resampled"
                            : "every division into distinct groups dissolves when the patients are resampled";
}

OwState *ow_call_state_with_subtypes(const OwCall *call, GError **error)
{
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    g_autoptr(OwSubtypes) found =
        group ? ow_subtypes_of(call->state->scene, group, 0, OW_DEFAULT_SEED, call->job, error) : NULL;
    if (!found)
        return NULL;
    if (!found->stable)
        return ow_fail_null(error, "no stable subtypes in %s: %s", ow_group_label(group),
                            why_unstable(found));
    g_autoptr(OwState) state = ow_state_copy(call->state);
    return set_subtypes(state, found, group, call->job, error) ? g_steal_pointer(&state) : NULL;
}

void ow_note_unprofiled(OwJob *job, const OwGroup *group, const OwObservations *seen)
{
    uint32_t count = group->patient_count - seen->count;
    if (count > 0)
        ow_job_note(job, "%u of %u patients are left out, since they were not sequenced", count,
                    group->patient_count);
}

static void note_each_subtype(OwJob *job, const OwSubtypes *found)
{
    for (unsigned index = 0; index < found->count; index++) {
        const OwSubtype *subtype = &found->subtypes[index];
        g_autofree char *description = description_of(found, subtype);
        ow_job_note(job, "subtype %u: %u patients, stability %.2f, median burden %.0f; %s", index + 1,
                    subtype->patients, subtype->stability, subtype->median_burden, description);
    }
}

static void note_verdict(OwJob *job, const OwSubtypes *found, const OwGroup *group, size_t k)
{
    ow_note_unprofiled(job, group, found->seen);
    if (found->count < k)
        ow_job_note(job, "the tumors have too few different profiles for %zu subtypes", k);
    if (found->count > 1)
        ow_job_note(job, "%s: %u subtypes%s; burden alone explains %.0f%% of who is in which",
                    ow_group_label(group), found->count, k ? "" : ", the most that are stable",
                    100 * found->burden_only);
    if (!found->stable)
        ow_job_note(job, "no stable subtypes%s: %s%s", k ? " at this k" : "", why_unstable(found),
                    k ? "" : "; k=N divides the tumors all the same");
}

bool ow_group_names_subtype(const OwGroup *group)
{
    return g_regex_match_simple("\\bsubtype\\s*[=<>!]", group->name, G_REGEX_CASELESS, 0);
}

static bool keep_subtypes(OwCall *call, const OwSubtypes *found, const OwGroup *group, GError **error)
{
    bool has_earlier = ow_computed_column(call->state, COLUMN) != NULL;
    if (found->count == 1 && !has_earlier)
        return true;
    if (ow_group_names_subtype(group)) {
        ow_job_note(call->job, "the column subtype stays as it was, since it names this group");
        return true;
    }
    if (found->count > 1)
        return set_subtypes(ow_call_change(call), found, group, call->job, error);
    ow_job_note(call->job, "the earlier column subtype is removed; undo brings it back");
    return ow_state_set_column(ow_call_change(call), COLUMN, NULL, call->job, error);
}

static bool run_subtypes(OwCall *call, GError **error)
{
    enum { SAMPLES, SUBTYPES, NONE };
    unsigned rows = SAMPLES;
    size_t k = 0;
    uint64_t seed = 0;
    bool keep = true;
    if (!ow_call_choice(call, "rows", &rows, error) || !ow_call_seed(call, &seed, error) ||
        !ow_call_flag(call, "keep", &keep, error) ||
        !ow_call_count(call, "k", 2, OW_MOST_CLUSTERS, &k, error))
        return false;
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    g_autoptr(OwSubtypes) found =
        group ? ow_subtypes_of(call->state->scene, group, k, seed, call->job, error) : NULL;
    if (!found)
        return false;
    note_verdict(call->job, found, group, k);
    if (rows == SAMPLES && found->count > 1)
        note_each_subtype(call->job, found);
    if (keep && !keep_subtypes(call, found, group, error))
        return false;
    if (rows != NONE)
        call->table = rows == SAMPLES ? table_of_samples(found) : table_of_subtypes(found);
    return true;
}

const OwCommand ow_subtype_commands[] = {
    {.name = "subtypes",
     .usage = "",
     .summary = "divide the tumors into subtypes by their drivers and burden",
     .details =
         "It takes the most subtypes, up to 8, that are all stable when the patients are resampled, and "
         "says so if there are none. subtype is then a clinical column, as in `survival by=subtype` and "
         "`site subtype=2`.\n"
         "A sample's stability is the share of resamples in which it stays in its subtype. rows=subtypes "
         "gives each subtype's stability (0.75 or more is stable), its median burden, the share of it "
         "that burden alone explains, the genes that mark it, those that it lacks, and their shares.",
     .example = "subtypes k=4 rows=subtypes; survival by=subtype",
     .options =
         (const OwOption[]){
             {"k", "N", "how many subtypes, from 2 to 16 (default: the most that are stable)", OW_PLAIN},
             {"rows", "samples|subtypes|none", "what a row is (default samples)", OW_A_CHOICE},
             {"keep", "yes|no", "make subtype a clinical column (default yes)", OW_A_CHOICE},
             {"seed", "N", "of the random numbers (default 1)", OW_PLAIN},
             OW_GROUP_OPTIONS,
             {0}},
     .flags = OW_CHANGES,
     .needs = OW_NEEDS_DRIVERS,
     .run = run_subtypes},
    {.name = "label",
     .usage = "COLUMN SAMPLE=VALUE...",
     .summary = "give samples a clinical column by hand",
     .details = "It replaces what an earlier label gave that column, and `unload COLUMN` takes it away.",
     .example = "label response BRCA-001=good BRCA-002=poor; site response=good",
     .least_args = 2,
     .most_args = OW_MANY,
     .flags = OW_CHANGES | OW_NO_TABLE | OW_TAKES_PAIRS,
     .needs = OW_NEEDS_NOTHING,
     .run = run_label},
    {0},
};
