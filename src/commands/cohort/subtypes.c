#include "commands/cohort/subtypes.h"

#include <math.h>

#include "commands/cohort/cohort_methods.h"
#include "commands/cohort/group_option.h"

const char ow_subtypes_method[] =
    "Each tumor was described by the 40 genes most in excess of passengers and by its burden. Its profile is "
    "the mean of 32 latent class models with 3 to 10 classes, which allow for passengers in proportion to "
    "burden, and the profiles were clustered by k-means. Stability is a subtype's mean Jaccard index (Hennig "
    "2007) over 12 resamples of 80% of the patients, and k is the largest number up to 8 at which all "
    "subtypes differ by more than burden, unless they are hypermutated, and reach 0.75, with at most 0.1 "
    "lost against a smaller k. No subtypes are "
    "reported unless some pair of the 15 leading genes "
    "is related beyond burden (q < 0.05).";

/* `pairs` are SAMPLE=VALUE. They are also the words that a saved script repeats, so it holds the values
 * themselves. They take the place of earlier ones for the column. */
static bool set_column(OwState *state, const char *column, char *const *pairs, OwJob *job, GError **error)
{
    const OwDataset *present = state->scene->data;
    g_autoptr(OwSource) source = ow_source_new(column, NULL);
    source->format = g_strdup("clinical column");
    source->computed = true;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "label", column, NULL);
    g_strv_builder_addv(words, (const char **)pairs);
    source->command = g_strv_builder_end(words);
    OwNames *names = ow_source_names(source, "sample");
    for (char *const *pair = pairs; *pair; pair++) {
        const char *sign = strrchr(*pair, '=');
        if (!sign || sign == *pair || !sign[1])
            return ow_fail(error, "\"%.200s\" is not SAMPLE=VALUE", *pair);
        uint32_t sample = ow_names_add(names, *pair, (size_t)(sign - *pair));
        ow_source_set_attribute(source, names, sample, column, sign + 1);
    }
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    for (unsigned i = 0; i < present->sources->len; i++) {
        const OwSource *other = present->sources->pdata[i];
        if (!other->command || !g_str_equal(other->command[0], "label") ||
            !ow_same_name(other->command[1], column))
            g_ptr_array_add(sources, present->sources->pdata[i]);
    }
    if (sources->len == present->sources->len && ow_cohort_column(present->cohort, column, NULL))
        ow_job_note(job, "the column %s that was loaded is now called loaded_%s", column, column);
    g_ptr_array_add(sources, source);
    g_autoptr(OwDataset) data = ow_state_dataset(state, sources, job, error);
    if (!data)
        return false;

    ow_state_set_data(state, data, job);
    return true;
}

static bool run_label(OwCall *call, GError **error)
{
    const char *column = call->args[0];
    if (!*column || strchr(column, '='))
        return ow_fail(error, "name the column first, as in: label response S1=good S2=poor");
    return set_column(ow_call_change(call), column, call->args + 1, call->job, error);
}

static bool set_subtypes(OwState *state, const OwSubtypes *found, OwJob *job, GError **error)
{
    const OwGroup *group = found->profiles->group;
    g_autoptr(GPtrArray) pairs = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t sample = 0; sample < group->cohort->sample_count; sample++)
        if (group->patient_of[sample] != OW_NONE)
            g_ptr_array_add(pairs,
                            g_strdup_printf("%s=%d", ow_node_name(group->cohort->data, OW_SAMPLE, sample),
                                            found->subtype_of[group->patient_of[sample]] + 1));
    g_ptr_array_add(pairs, NULL);
    return set_column(state, "subtype", (char **)pairs->pdata, job, error);
}

static const char *why_unstable(const OwSubtypes *found)
{
    if (!found->genes_related)
        return "no two of the leading genes go together or exclude each other more than burden explains";
    return found->count > 1 ? "some of these dissolve when the patients are resampled"
                            : "every division into distinct groups dissolves when the patients are resampled";
}

OwSubtypes *ow_call_stable_subtypes(const OwCall *call, const OwGroup *group, GError **error)
{
    g_autoptr(OwSubtypes) found =
        ow_subtypes_of(call->state->scene, group, 0, OW_DEFAULT_SEED, call->job, error);
    if (found && !found->stable)
        return ow_fail_null(error, "no stable subtypes in %s: %s", group->name, why_unstable(found));
    return g_steal_pointer(&found);
}

OwState *ow_call_state_with_subtypes(const OwCall *call, GError **error)
{
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    g_autoptr(OwSubtypes) found = group ? ow_call_stable_subtypes(call, group, error) : NULL;
    if (!found)
        return NULL;

    g_autoptr(OwState) state = ow_state_copy(call->state);
    return set_subtypes(state, found, call->job, error) ? g_steal_pointer(&state) : NULL;
}

static char *list_genes(const OwDataset *data, const GArray *genes)
{
    GString *list = g_string_new(NULL);
    for (unsigned i = 0; i < genes->len; i++)
        g_string_append_printf(list, "%s%s", i ? "," : "",
                               ow_node_name(data, OW_GENE, g_array_index(genes, uint32_t, i)));
    return g_string_free(list, false);
}

static OwTable *table_of_subtypes(const OwSubtypes *found)
{
    const OwDataset *data = found->profiles->group->cohort->data;
    OwTable *table =
        OW_TABLE({"subtype", OW_INTEGER}, {"patients", OW_INTEGER}, {"stability", OW_FIGURE},
                 {"burden", OW_SCORE}, {"burden_only", OW_FIGURE}, {"genes", OW_TEXT}, {"lacks", OW_TEXT});
    for (unsigned index = 0; index < found->count; index++) {
        const OwSubtype *subtype = &found->subtypes[index];
        g_autofree char *genes = list_genes(data, subtype->genes);
        g_autofree char *lacks = list_genes(data, subtype->lacks);
        ow_table_add_number(table, index + 1);
        ow_table_add_number(table, subtype->patients);
        ow_table_add_number(table, subtype->stability);
        ow_table_add_number(table, subtype->median_burden);
        ow_table_add_number(table, subtype->burden_only);
        ow_table_add_text(table, genes);
        ow_table_add_text(table, lacks);
    }
    return table;
}

static OwTable *table_of_samples(const OwSubtypes *found)
{
    const OwGroup *group = found->profiles->group;
    OwTable *table = OW_TABLE({"sample", OW_TEXT}, {"subtype", OW_INTEGER}, {"stability", OW_FIGURE},
                              {"burden", OW_SCORE}, {"patient", OW_TEXT});
    for (uint32_t sample = 0; sample < group->cohort->sample_count; sample++) {
        uint32_t patient = group->patient_of[sample];
        if (patient == OW_NONE)
            continue;
        ow_table_add_text(table, ow_node_name(group->cohort->data, OW_SAMPLE, sample));
        ow_table_add_number(table, found->subtype_of[patient] + 1);
        ow_table_add_number(table, found->stability_of[patient]);
        ow_table_add_number(table, found->profiles->burdens[patient]);
        ow_table_add_text(table, ow_group_patient_name(group, patient));
    }
    return table;
}

void ow_note_unprofiled(OwJob *job, const OwGroup *group, const OwTumorProfiles *profiles)
{
    uint32_t count = group->patient_count - profiles->group->patient_count;
    if (count > 0)
        ow_job_note(job, "%u of %u patients are left out, since they were not sequenced", count,
                    group->patient_count);
}

static void note_each_subtype(OwJob *job, const OwSubtypes *found)
{
    const OwDataset *data = found->profiles->group->cohort->data;
    for (unsigned index = 0; index < found->count; index++) {
        const OwSubtype *subtype = &found->subtypes[index];
        g_autofree char *genes = list_genes(data, subtype->genes);
        g_autofree char *lacks = list_genes(data, subtype->lacks);
        ow_job_note(job, "subtype %u: %u patients, stability %.2f, median burden %.0f; %s%s%s", index + 1,
                    subtype->patients, subtype->stability, subtype->median_burden,
                    *genes ? genes : "no gene of its own", *lacks ? "; lacks " : "", lacks);
    }
}

static void note_verdict(OwJob *job, const OwSubtypes *found, const OwGroup *group, size_t k)
{
    ow_note_unprofiled(job, group, found->profiles);
    if (found->count < k)
        ow_job_note(job, "the tumors have too few different profiles for %zu subtypes", k);
    if (found->count > 1)
        ow_job_note(job, "%s: %u subtypes%s; burden alone explains %.0f%% of who is in which", group->name,
                    found->count, k ? "" : ", the most that are stable", 100 * found->burden_only);
    if (!found->stable)
        ow_job_note(job, "no stable subtypes%s: %s%s", k ? " at this k" : "", why_unstable(found),
                    k ? "" : "; k=N divides the tumors all the same");
}

static bool keep_subtypes(OwCall *call, const OwSubtypes *found, const OwGroup *group, GError **error)
{
    if (found->count == 1)
        return true;
    if (g_regex_match_simple("\\bsubtype\\s*[=<>]", group->name, G_REGEX_CASELESS, 0)) {
        ow_job_note(call->job, "the column subtype stays as it was, since it names this group");
        return true;
    }
    return set_subtypes(ow_call_change(call), found, call->job, error);
}

static bool run_subtypes(OwCall *call, GError **error)
{
    enum { SAMPLES, SUBTYPES };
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
         "that burden alone explains, the genes that define it and those that it lacks.",
     .example = "subtypes k=4 rows=subtypes; survival by=subtype",
     .options =
         (const OwOption[]){
             {"k", "N", "how many subtypes, from 2 to 16 (default: the most that are stable)", OW_PLAIN},
             {"rows", "samples|subtypes", "what a row is (default samples)", OW_A_CHOICE},
             {"keep", "yes|no", "make subtype a clinical column (default yes)", OW_A_CHOICE},
             {"seed", "N", "of the random numbers (default 1)", OW_PLAIN},
             OW_GROUP_OPTIONS,
             {0}},
     .flags = OW_CHANGES,
     .run = run_subtypes},
    {.name = "label",
     .usage = "COLUMN SAMPLE=VALUE...",
     .summary = "give samples a clinical column by hand",
     .details = "It replaces what an earlier label gave that column, and `unload COLUMN` takes it away. A "
                "saved script holds subtypes in this form.",
     .example = "label response BRCA-001=good BRCA-002=poor; site response=good",
     .least_args = 2,
     .most_args = OW_MANY,
     .flags = OW_CHANGES | OW_NO_TABLE | OW_TAKES_PAIRS,
     .run = run_label},
    {0},
};
