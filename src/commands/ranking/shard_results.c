/* From shards to the table of a permutation test. */
#include <glob.h>
#include <string.h>

#include "base/statistics.h"
#include "base/text.h"
#include "commands/ranking/permute.h"

static const double LEVEL = 0.05;

/* A word that names no file is a pattern, since no shell expands it inside a script or at the prompt. */
static void add_paths(GStrvBuilder *paths, const char *path)
{
    glob_t found = {0};
    if (g_file_test(path, G_FILE_TEST_EXISTS) || glob(path, 0, NULL, &found) != 0)
        g_strv_builder_add(paths, path);
    for (size_t i = 0; i < found.gl_pathc; i++)
        g_strv_builder_add(paths, found.gl_pathv[i]);
    globfree(&found);
}

OwShard *ow_call_merge(const OwCall *call, char **words, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **word = words; *word; word++) {
        g_autofree char *path = ow_call_path(call, *word);
        add_paths(builder, path);
    }
    g_auto(GStrv) paths = g_strv_builder_end(builder);
    for (char **path = paths; *path; path++) {
        if (ow_same_file(*path, call->output))
            return ow_fail_null(error, "%s is among the files to merge; write to another file", *path);
        ow_inputs_add(call->state->inputs, *path);
    }
    return ow_shards_merge((const char *const *)paths, call->job, error);
}

static OwTable *score_results(const OwShard *whole, const double *q)
{
    OwTable *table = ow_table_new(NULL, 0);
    const char *label = whole->labels->data;
    for (uint32_t column = 0; column < whole->label_columns; column++, label += strlen(label) + 1)
        ow_table_add_column(table, label, OW_TEXT);
    static const char *const figures[] = {"score", "p", "q", "bonferroni"};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        ow_table_add_column(table, figures[i], OW_SCORE);
    for (unsigned row = 0; row < whole->listed->len; row++) {
        for (uint32_t column = 0; column < whole->label_columns; column++, label += strlen(label) + 1)
            ow_table_add_text(table, label);
        uint32_t reached =
            g_array_index(whole->reached, uint32_t, g_array_index(whole->listed, uint32_t, row));
        double p = ow_permutation_p(reached, whole->draws);
        ow_table_add_number(table, g_array_index(whole->scores, double, row));
        ow_table_add_number(table, p);
        ow_table_add_number(table, q[reached]);
        ow_table_add_number(table, fmin(1, p * whole->reached->len));
    }
    return table;
}

static OwTable *known_results(const OwShard *whole)
{
    OwTable *table =
        OW_TABLE({"top", OW_INTEGER}, {"known", OW_INTEGER}, {"expected", OW_SCORE}, {"p", OW_SCORE});
    ow_table_add_number(table, whole->top);
    ow_table_add_number(table, g_array_index(whole->scores, double, 0));
    ow_table_add_number(table, (double)whole->total / whole->draws);
    ow_table_add_number(table, ow_permutation_p(g_array_index(whole->reached, uint32_t, 0), whole->draws));
    return table;
}

OwTable *ow_shard_results(const OwShard *whole, OwJob *job)
{
    double least_p = ow_permutation_p(0, whole->draws);
    ow_job_note(job, "%s; the smallest p that %u draw%s can give is %.3g", whole->about, whole->draws,
                ow_plural(whole->draws), least_p);
    if (whole->top > 0)
        return known_results(whole);
    size_t discoveries = 0;
    g_autofree double *q = ow_shard_q_by_count(whole, LEVEL, &discoveries);
    unsigned tested = whole->reached->len;
    g_autofree char *caveat =
        least_p * tested < LEVEL
            ? g_strdup("")
            : g_strdup_printf("; none can pass Bonferroni with fewer than %.0f draws", tested / LEVEL);
    ow_job_note(job, "%zu of the %u tested have q < %g%s", discoveries, tested, LEVEL, caveat);
    return score_results(whole, q);
}
