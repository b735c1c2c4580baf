/* Picking the seeds. */
#include <string.h>

#include "base/text.h"
#include "data/cohort/grouping.h"
#include "data/names/names.h"
#include "io/formats/gene_list.h"
#include "shell/command.h"

static const double LIGHTEST_SEED = 1e-15, HEAVIEST_SEED = 1e15;

static void pick_one(OwCall *call, OwSeedKind kind, const char *name)
{
    ow_state_set_pick(ow_call_change(call), kind, (const char *const[]){name, NULL}, NULL, call->job);
}

static OwTable *list_subjects(const OwScene *scene, OwTask task)
{
    unsigned layer = ow_task_layer(task);
    const char *const *details =
        ow_dataset_attribute(scene->data, layer, task == OW_TUMORS ? "site" : "name");
    OwTable *table = OW_TABLE({ow_layer(scene->data, layer)->name, OW_TEXT},
                              {task == OW_TUMORS ? "site" : "name", OW_TEXT}, {"genes", OW_INTEGER});
    for (uint32_t subject = 0; subject < scene->links[task]->rows; subject++) {
        ow_table_add_text(table, ow_node_name(scene->data, layer, subject));
        ow_table_add_text(table, details ? details[subject] : NULL);
        ow_table_add_number(table, ow_sparse_degree(scene->links[task], subject));
    }
    return table;
}

static bool pick_subject(OwCall *call, OwTask task, GError **error)
{
    const OwScene *scene = call->state->scene;
    if (!ow_task_ready(scene, task, error))
        return false;
    if (call->arg_count == 0) {
        call->table = list_subjects(scene, task);
        return true;
    }
    g_autofree char *name = g_strjoinv(" ", call->args);
    unsigned layer = ow_task_layer(task);
    uint32_t subject = ow_dataset_find(scene->data, layer, name, error);
    if (subject == OW_NONE)
        return false;
    if (task == OW_CANCERS && ow_scene_members(scene, task, layer)->place[subject] == OW_NONE)
        return ow_fail(error, "%s has no link in any layer, so no walk can start from it", name);
    pick_one(call, task == OW_TUMORS ? OW_FROM_SAMPLE : OW_FROM_CANCER,
             ow_node_name(scene->data, layer, subject));
    return true;
}

static bool run_sample(OwCall *call, GError **error)
{
    return pick_subject(call, OW_TUMORS, error);
}

static bool run_cancer(OwCall *call, GError **error)
{
    return pick_subject(call, OW_CANCERS, error);
}

static OwTable *list_sites(const OwDataset *data)
{
    OwTable *table = OW_TABLE({"site", OW_TEXT}, {"samples", OW_INTEGER}, {"patients", OW_INTEGER});
    g_autoptr(OwGrouping) sites = ow_grouping_new(data, "site", NULL);
    for (uint32_t site = 0; sites && site < sites->count; site++) {
        ow_table_add_text(table, sites->names[site]);
        ow_table_add_number(table, sites->sizes[site]);
        ow_table_add_number(table, sites->patients[site]);
    }
    if (!sites) {
        ow_table_add_text(table, "all");
        ow_table_add_number(table, data->cohort->sample_count);
        ow_table_add_number(table, data->cohort->patient_count);
    }
    return table;
}

static bool run_site(OwCall *call, GError **error)
{
    const OwScene *scene = call->state->scene;
    if (!ow_task_ready(scene, OW_TUMORS, error))
        return false;
    if (call->arg_count == 0) {
        call->table = list_sites(scene->data);
        return true;
    }
    g_autofree char *name = g_strjoinv(" ", call->args);
    g_autoptr(OwGroup) group = ow_group_new(scene->data->cohort, name, error);
    if (group)
        pick_one(call, OW_FROM_SITE, group->name);
    return group != NULL;
}

typedef enum { BOTH_SIGNS, UP, DOWN } Sign;

typedef struct {
    const OwDataset *data;
    unsigned sign;
    bool skips_unknown;
    GPtrArray *names; /* the dataset's own strings */
    GArray *weights;
    GHashTable *places; /* a name's place, plus 1 */
    size_t negative, left_out;
    GPtrArray *unknown;
} List;

static void clear_list(List *list)
{
    g_ptr_array_unref(list->names);
    g_array_unref(list->weights);
    g_hash_table_unref(list->places);
    g_ptr_array_unref(list->unknown);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(List, clear_list)

static void add_seed(List *list, OwSeed seed, double weight)
{
    char *name = (char *)ow_node_name(list->data, seed.layer, seed.node);
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(list->places, name));
    if (place > 0) {
        double *earlier = &g_array_index(list->weights, double, place - 1);
        *earlier = MAX(*earlier, weight);
        return;
    }
    g_ptr_array_add(list->names, name);
    g_array_append_val(list->weights, weight);
    g_hash_table_insert(list->places, name, GUINT_TO_POINTER(list->names->len));
}

static bool add_named(List *list, const char *name, double weight, GError **error)
{
    OwSeed seed = {0};
    if (!ow_find_seed(list->data, name, &seed, list->skips_unknown ? NULL : error)) {
        g_ptr_array_add(list->unknown, g_strdup(name));
        return list->skips_unknown;
    }
    if (fabs(weight) > HEAVIEST_SEED)
        return ow_fail(error, "the weight of %s is past the limit of 1e15; scale the weights down", name);
    if (weight == 0 || (list->sign == UP && weight < 0) || (list->sign == DOWN && weight > 0)) {
        list->left_out++;
        return true;
    }
    list->negative += weight < 0;
    add_seed(list, seed, fabs(weight));
    return true;
}

/* GENE, GENE=WEIGHT, or several of those between commas, as a pasted list may have them. */
static bool add_word(List *list, const char *word, GError **error)
{
    const char *equals = strrchr(word, '=');
    g_autofree char *name = equals ? g_strndup(word, (size_t)(equals - word)) : g_strdup(word);
    double weight = 1;
    bool has_weight = !equals || ow_parse_number(equals + 1, &weight);
    OwSeed seed = {0};
    if (ow_find_seed(list->data, word, &seed, NULL))
        return add_named(list, word, 1, error);
    if (!strchr(word, ',') || (has_weight && ow_find_seed(list->data, name, &seed, NULL)))
        return has_weight ? add_named(list, name, weight, error)
                          : ow_fail(error, "%s: the weight is not a number", word);
    g_auto(GStrv) parts = g_strsplit(word, ",", -1);
    for (char **part = parts; *part; part++)
        if (*g_strstrip(*part) && !add_word(list, *part, error))
            return false;
    return true;
}

static bool add_file(List *list, const OwCall *call, GError **error)
{
    g_autofree char *path = ow_call_path(call, ow_call_text(call, "file"));
    g_autoptr(GArray) genes = ow_read_gene_list(path, call->job, error);
    for (unsigned i = 0; genes && i < genes->len; i++) {
        const OwListedGene *gene = &g_array_index(genes, OwListedGene, i);
        if (!add_named(list, gene->name, gene->weight, error))
            return false;
    }
    return genes != NULL;
}

static bool add_present_seeds(List *list, const OwCall *call, GError **error)
{
    const char *drop = ow_call_text(call, "drop");
    g_auto(OwQuery) query = {0};
    OwSeed dropped = {.node = OW_NONE};
    if ((call->state->pick.kind && !ow_state_query(call->state, &query, error)) ||
        (drop && !ow_find_seed(list->data, drop, &dropped, error)))
        return false;
    for (uint32_t i = 0; i < query.seed_count; i++)
        if (query.seeds[i].layer != dropped.layer || query.seeds[i].node != dropped.node)
            add_seed(list, query.seeds[i], query.seeds[i].weight);
    return !drop || list->names->len < query.seed_count || ow_fail(error, "%s is not a seed", drop);
}

static void report_list(const List *list, OwJob *job)
{
    if (list->unknown->len > 0) {
        g_autofree char *names =
            ow_list_names((const char *const *)list->unknown->pdata, list->unknown->len, SIZE_MAX);
        ow_job_note(job, "left out %u name%s not in the loaded data: %s", list->unknown->len,
                    ow_plural(list->unknown->len), names);
    }
    if (list->left_out > 0)
        ow_job_note(job, "left out %zu gene%s with a weight of 0%s", list->left_out,
                    ow_plural(list->left_out), list->sign == BOTH_SIGNS ? "" : " or of the other sign");
    if (list->negative > 0 && list->sign == BOTH_SIGNS)
        ow_job_note(job,
                    "%zu negative weight%s taken by absolute value, since signs would cancel; sign=up or "
                    "sign=down keeps one side",
                    list->negative, ow_plural(list->negative));
}

/* Scores are floats, in which a list that is light throughout would reach nothing. */
static bool check_weights(const List *list, GError **error)
{
    for (unsigned i = 0; i < list->weights->len; i++)
        if (g_array_index(list->weights, double, i) >= LIGHTEST_SEED)
            return true;
    return ow_fail(error, "every weight is below 1e-15; scale the weights up, or for p-values take -log10");
}

static bool show_seeds(OwCall *call, GError **error)
{
    g_auto(OwQuery) query = {0};
    if (!ow_state_query(call->state, &query, error))
        return false;
    call->table = OW_TABLE({"gene", OW_TEXT}, {"weight", OW_SCORE});
    for (uint32_t i = 0; i < query.seed_count; i++) {
        ow_table_add_text(call->table,
                          ow_node_name(call->state->scene->data, query.seeds[i].layer, query.seeds[i].node));
        ow_table_add_number(call->table, query.seeds[i].weight);
    }
    return true;
}

static bool run_seeds(OwCall *call, GError **error)
{
    if (call->arg_count == 0 && g_hash_table_size(call->options) == 0)
        return show_seeds(call, error);
    const char *added = ow_call_text(call, "add");
    g_auto(List) list = {.data = call->state->scene->data,
                         .skips_unknown = ow_call_text(call, "file"),
                         .names = g_ptr_array_new_null_terminated(1, NULL, true),
                         .weights = g_array_new(false, false, sizeof(double)),
                         .places = g_hash_table_new(NULL, NULL),
                         .unknown = g_ptr_array_new_with_free_func(g_free)};
    if (!ow_call_choice(call, "sign", &list.sign, error) ||
        !ow_call_flag(call, "skip", &list.skips_unknown, error) ||
        ((added || ow_call_text(call, "drop")) && !add_present_seeds(&list, call, error)) ||
        (added && !add_word(&list, added, error)) ||
        (ow_call_text(call, "file") && !add_file(&list, call, error)))
        return false;
    for (char **word = call->args; *word; word++)
        if (!add_word(&list, *word, error))
            return false;
    report_list(&list, call->job);
    if (list.names->len == 0)
        return ow_fail(error, "no seed would be left%s",
                       list.unknown->len > 0 ? "; if the names are ids, load an HGNC or NCBI table" : "");
    if (!check_weights(&list, error))
        return false;
    ow_state_set_pick(ow_call_change(call), OW_FROM_LIST, (const char *const *)list.names->pdata,
                      (const double *)list.weights->data, call->job);
    return true;
}

const OwCommand ow_seed_commands[] = {
    {.name = "sample",
     .usage = "[ID]",
     .summary = "start from a tumor's altered genes",
     .details = "Each gene has the weight 1. Without an id, it lists the samples.",
     .example = "sample BRCA-001; rank top=5",
     .most_args = OW_MANY,
     .noun = OW_A_SAMPLE,
     .flags = OW_CHANGES,
     .run = run_sample},
    {.name = "site",
     .usage = "[GROUP]",
     .summary = "start from a site, all tumors, or any other group of them",
     .details = "A gene's weight is the share of the site's samples in which it is altered. Without a name, "
                "it lists the sites.",
     .example = "site COAD; rank top=5",
     .most_args = OW_MANY,
     .noun = OW_A_SITE,
     .flags = OW_CHANGES | OW_TAKES_PAIRS,
     .run = run_site},
    {.name = "cancer",
     .usage = "[ID-OR-NAME]",
     .summary = "start from a cancer and its genes, miRNAs and lncRNAs",
     .details = "Without a name, it lists the cancers. Like sample, site and seeds, it switches to heat or "
                "trwr if the model cannot take its seeds.",
     .example = "cancer \"Breast cancer\"; rank top=5",
     .most_args = OW_MANY,
     .noun = OW_A_CANCER,
     .flags = OW_CHANGES,
     .run = run_cancer},
    {.name = "seeds",
     .usage = "[GENE[=WEIGHT]...]",
     .summary = "start from a list of genes",
     .details = "Genes are parted by spaces or commas. A gene that is named twice keeps its larger weight. "
                "Signed weights, such as "
                "fold changes, count by absolute value, since signs would cancel in a diffusion. Alone, it "
                "lists the present seeds.",
     .example = "seeds TP53 BRCA1=2 ATM; rank top=5",
     .most_args = OW_MANY,
     .noun = OW_A_GENE,
     .options =
         (const OwOption[]){
             {"file", "FILE", "read a plain or weighted list", OW_A_PATH},
             {"add", "GENE", "keep the present seeds and add this one", OW_A_GENE},
             {"drop", "GENE", "keep the present seeds but for this one", OW_A_GENE},
             {"sign", "both|up|down", "which signed weights count (default both)", OW_A_CHOICE},
             {"skip", "yes|no",
              "leave out unknown names and list them, rather than stop (default: only with file=)",
              OW_A_CHOICE},
             {0}},
     .flags = OW_CHANGES | OW_TAKES_PAIRS,
     .run = run_seeds},
    {0},
};
