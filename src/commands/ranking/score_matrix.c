/* The tumors' profiles, or every subject's scores. Those are written a batch at a time, and since formatting
 * the numbers costs more than computing them, that is done in parallel too. */
#include <stdlib.h>

#include "analysis/subtypes/profiles.h"
#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "commands/cohort/subtypes_command.h"
#include "commands/ranking/subjects.h"
#include "io/write/output.h"
#include "io/write/table_writer.h"

enum { PART_ROWS = OW_LANES, PARTS_PER_THREAD = 4 };

typedef struct {
    char *text;
    size_t size;
} Part;

typedef struct {
    const OwSubjects *subjects;
    const OwMembers *genes;
    OwTableFormat format;
    size_t first, rows; /* the batch */
    double *scores;
    Part *parts;
} Export;

static void keep_row(size_t row, const OwScores *scores, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Export *export = context;
    double *kept = export->scores + row * export->genes->count;
    for (uint32_t i = 0; i < export->genes->count; i++)
        kept[i] = scores->scale * scores->values[OW_GENE][export->genes->nodes[i]];
}

static void format_part(size_t part, G_GNUC_UNUSED unsigned worker, void *context)
{
    const Export *export = context;
    const OwDataset *data = export->subjects->run.scene->data;
    unsigned layer = ow_task_layer(export->subjects->task);
    uint32_t genes = export->genes->count;
    g_autoptr(OwTable) table = OW_TABLE({ow_layer(data, layer)->name, OW_TEXT});
    for (uint32_t i = 0; i < genes; i++)
        ow_table_add_column(table, ow_node_name(data, OW_GENE, export->genes->nodes[i]), OW_SCORE);
    size_t end = MIN((part + 1) * PART_ROWS, export->rows);
    for (size_t row = part * PART_ROWS; row < end; row++) {
        ow_table_add_text(
            table,
            ow_node_name(data, layer, ow_subjects_queries(export->subjects)[export->first + row].subject));
        for (uint32_t i = 0; i < genes; i++)
            ow_table_add_number(table, export->scores[row * genes + i]);
    }
    FILE *memory = open_memstream(&export->parts[part].text, &export->parts[part].size);
    if (memory)
        ow_write_table_part(memory, table, export->format, export->first + part == 0,
                            export->first + end == export->subjects->queries->len);
    if (!memory || ferror(memory) || fclose(memory) != 0)
        g_error("out of memory");
}

static bool write_batch(Export *export, FILE *stream, GError **error)
{
    OwRun run = export->subjects->run;
    run.job = &(OwJob){.parent = export->subjects->run.job};
    size_t count = (export->rows + PART_ROWS - 1) / PART_ROWS;
    g_autofree Part *parts = export->parts = g_new0(Part, count);
    bool made = run.model->score(&run, ow_subjects_queries(export->subjects) + export->first, export->rows,
                                 keep_row, export, error) &&
                ow_parallel_for(count, format_part, export, NULL, run.job, error);
    for (size_t i = 0; i < count; i++) {
        if (made)
            fwrite(parts[i].text, 1, parts[i].size, stream);
        free(parts[i].text);
    }
    return made;
}

static bool write_matrix(FILE *stream, void *context, GError **error)
{
    Export *export = context;
    size_t total = export->subjects->queries->len;
    size_t batch = MIN(total, (size_t)PART_ROWS * PARTS_PER_THREAD * ow_threads());
    g_autofree double *scores = g_new(double, batch *export->genes->count);
    export->scores = scores;
    /* Whoever closes the file reports a failed write. */
    for (; export->first < total && !ferror(stream); export->first += batch) {
        ow_job_progress(export->subjects->run.job, "writing", (double)export->first / (double)total);
        export->rows = MIN(batch, total - export->first);
        if (!write_batch(export, stream, error))
            return false;
    }
    return true;
}

static bool write_scores(OwCall *call, GError **error)
{
    if (!call->output)
        return ow_fail(
            error, "a matrix of scores needs a file: matrix values=scores > scores.tsv, or .csv or .json");
    g_auto(OwSubjects) subjects = {0};
    Export export = {.subjects = &subjects};
    if (!ow_table_format_of(call->output, &export.format, error) || !ow_call_subjects(call, &subjects, error))
        return false;
    export.genes = ow_subjects_genes(&subjects);
    if (!ow_write_file(call->output, write_matrix, &export, error))
        return false;
    ow_job_note(call->job, "wrote %u row%s of %u genes to %s", subjects.queries->len,
                ow_plural(subjects.queries->len), export.genes->count, call->output);
    return true;
}

static bool give_profiles(OwCall *call, GError **error)
{
    g_autoptr(OwGroup) group = ow_call_group(call, error);
    g_autoptr(OwObservations) seen =
        group ? ow_observations_new(call->state->scene, group, call->job, error) : NULL;
    g_autoptr(OwProfiler) profiler = seen ? ow_profiler_new(seen, OW_DEFAULT_SEED, call->job, error) : NULL;
    if (!profiler)
        return false;
    ow_note_unprofiled(call->job, group, seen);
    const OwDataset *data = group->cohort->data;
    OwTable *table = call->table = OW_TABLE({"sample", OW_TEXT});
    for (uint32_t place = 0; place < seen->gene_count; place++)
        ow_table_add_column(table, ow_node_name(data, OW_GENE, seen->genes[place]), OW_SCORE);
    ow_table_add_column(table, "burden", OW_SCORE);
    for (uint32_t sample = 0; sample < group->cohort->sample_count; sample++) {
        uint32_t patient = seen->group->patient_of[sample];
        if (patient == OW_NONE)
            continue;
        if (!ow_job_check(call->job, error))
            return false;
        OwTumorProfile profile = ow_profile_of(profiler, &seen->tumors[seen->tumor_of[patient]]);
        ow_table_add_node(table, OW_SAMPLE, ow_node_name(data, OW_SAMPLE, sample));
        for (uint32_t place = 0; place < seen->gene_count; place++)
            ow_table_add_number(table, profile.at[place]);
        ow_table_add_number(table, profile.at[OW_PROFILE_BURDEN]);
    }
    return true;
}

static bool run_matrix(OwCall *call, GError **error)
{
    enum { PROFILES, SCORES };
    unsigned task = ow_call_text(call, "site") ? OW_TUMORS : ow_state_task(call->state);
    if (!ow_call_choice(call, "task", &task, error))
        return false;
    bool only_for_scores = task == OW_CANCERS || ow_call_text(call, "weights");
    unsigned values = only_for_scores || call->state->paper ? SCORES : PROFILES;
    if (!ow_call_choice(call, "values", &values, error))
        return false;
    if (values == SCORES)
        return write_scores(call, error);
    if (ow_call_text(call, "weights") || (task == OW_CANCERS && ow_call_text(call, "task")))
        return ow_fail(error, "weights= and task=cancers go with values=scores");
    return give_profiles(call, error);
}

const OwCommand ow_matrix_commands[] = {
    {.name = "matrix",
     .usage = "",
     .summary = "the tumors' profiles that subtypes clusters, or every sample's scores",
     .details =
         "A profile has a column for each of the group's 40 leading genes and one for burden, scaled for "
         "clustering by Euclidean distance.\n"
         "values=scores writes the present model's scores to the file after \">\": a row per sample or "
         "cancer and a column per gene, seeds included. That file is written as it is computed, so it "
         "may be larger than memory.",
     .example = "matrix site=all > profiles.tsv; matrix values=scores site=GBM > diffused.tsv",
     .options =
         (const OwOption[]){{"values", "profiles|scores",
                             "default: profiles, but scores for cancers and after reset paper", OW_A_CHOICE},
                            {0}},
     .shared_options = ow_subject_options,
     .flags = OW_OWN_OUTPUT,
     .run = run_matrix},
    {0},
};
