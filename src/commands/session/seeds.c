/* Seeds from a list of genes or a table of scores, and changes to the present seeds. */
#include <string.h>

#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "commands/cohort/subnetworks_command.h"
#include "data/builtin/parts.h"
#include "data/names/naming.h"
#include "data/network/project.h"

static const double LIGHTEST_SEED = 1e-15, HEAVIEST_SEED = 1e15;
static const double USUAL_Q = 0.05;
enum { NAMED_IN_A_NOTE = 8 };
/* From hundreds of seeds, heat gathers on the network's hubs whatever the seeds are. Weights without a test
 * are more often the user's own choice of genes, so it takes more of them to make a table long. */
enum { SEEDS_OF_A_LONG_TABLE = 50, MOST_WITHOUT_A_TEST = 200 };

typedef enum { BOTH_SIGNS, UP, DOWN } Sign;

typedef struct {
    const OwScene *scene;
    unsigned sign;
    bool skips_unknown;
    GPtrArray *names;   /* the dataset's own strings */
    GArray *weights;    /* with their signs */
    GHashTable *places; /* a name's place, plus 1 */
    size_t left_out;
    GPtrArray *unknown; /* names that nothing loaded has */
    GPtrArray *absent;  /* genes with no edge and no link */
} List;

static void clear_list(List *list)
{
    g_ptr_array_unref(list->names);
    g_array_unref(list->weights);
    g_hash_table_unref(list->places);
    g_ptr_array_unref(list->unknown);
    g_ptr_array_unref(list->absent);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(List, clear_list)

static void add_seed(List *list, OwSeed seed, double weight)
{
    char *name = (char *)ow_node_name(list->scene->data, seed.layer, seed.node);
    unsigned place = GPOINTER_TO_UINT(g_hash_table_lookup(list->places, name));
    if (place > 0) {
        double *earlier = &g_array_index(list->weights, double, place - 1);
        if (fabs(weight) > fabs(*earlier) || (fabs(weight) == fabs(*earlier) && weight > 0))
            *earlier = weight;
        return;
    }
    g_ptr_array_add(list->names, name);
    g_array_append_val(list->weights, weight);
    g_hash_table_insert(list->places, name, GUINT_TO_POINTER(list->names->len));
}

/* Every built-in gene is a node, also one that has no edge and no link in the user's data. */
static bool is_in_the_data(const OwScene *scene, OwSeed seed)
{
    if (seed.layer != OW_GENE || ow_scene_members(scene, OW_TUMORS, OW_GENE)->place[seed.node] != OW_NONE)
        return true;
    const OwSource *cancers = ow_dataset_part(scene->data, OW_PART_CANCERS);
    return !(cancers && cancers->unasked) &&
           ow_scene_members(scene, OW_CANCERS, OW_GENE)->place[seed.node] != OW_NONE;
}

static bool add_named(List *list, const char *name, double weight, GError **error)
{
    OwSeed seed = {0};
    if (!ow_find_seed(list->scene->data, name, &seed, list->skips_unknown ? NULL : error)) {
        g_auto(OwResolved) resolved = ow_naming_resolve(ow_layer(list->scene->data, OW_GENE)->naming, name);
        g_ptr_array_add(resolved.listed ? list->absent : list->unknown, g_strdup(name));
        return list->skips_unknown;
    }
    if (list->skips_unknown && !is_in_the_data(list->scene, seed)) {
        g_ptr_array_add(list->absent, g_strdup(name));
        return true;
    }
    if (fabs(weight) > HEAVIEST_SEED)
        return ow_fail(error, "the weight of %s is past the limit of 1e15; scale the weights down", name);
    if (weight == 0 || (list->sign == UP && weight < 0) || (list->sign == DOWN && weight > 0))
        list->left_out++;
    else
        add_seed(list, seed, weight);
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
    if (ow_find_seed(list->scene->data, word, &seed, NULL))
        return add_named(list, word, 1, error);
    if (!strchr(word, ',') || (has_weight && ow_find_seed(list->scene->data, name, &seed, NULL)))
        return has_weight ? add_named(list, name, weight, error)
                          : ow_fail(error, "%s: the weight is not a number", word);
    g_auto(GStrv) parts = g_strsplit(word, ",", -1);
    for (char **part = parts; *part; part++)
        if (*g_strstrip(*part) && !add_word(list, *part, error))
            return false;
    return true;
}

static bool keep_significant(OwGeneList *table, const OwCall *call, GError **error)
{
    const char *file = ow_call_text(call, "file");
    double q = USUAL_Q;
    if (!ow_call_number(call, "q", 0, 1, &q, error))
        return false;
    if (!table->has_q && ow_call_text(call, "q"))
        return ow_fail(error,
                       "%s has no column of p or q, so q= cannot choose among its genes; use top=", file);
    unsigned rows = table->genes->len;
    ow_gene_list_keep_significant(table, q);
    if (table->has_q && table->genes->len == 0)
        return ow_fail(error,
                       "none of the %u genes of %s has q <= %g; raise q=, or take the best with q=1 top=50",
                       rows, file, q);
    if (table->has_q)
        ow_job_note(call->job, "%s: %u of %u genes have q <= %g; %s", file, table->genes->len, rows, q,
                    table->columns);
    else if (table->weighted)
        ow_job_note(call->job, "%s: %s", file, table->columns);
    return true;
}

static bool add_file(List *list, const OwCall *call, GError **error)
{
    g_autoptr(OwGeneList) table = ow_call_gene_file(call, error);
    if (!table || !keep_significant(table, call, error))
        return false;
    bool is_long = table->weighted && (table->has_q || table->genes->len > MOST_WITHOUT_A_TEST);
    size_t top = is_long ? SEEDS_OF_A_LONG_TABLE : SIZE_MAX;
    if (!ow_call_top(call, &top, error))
        return false;
    unsigned row = 0;
    /* A plain list may be a ranking, so its top is its first rows. */
    for (unsigned before = list->names->len; row < table->genes->len && list->names->len - before < top;
         row++) {
        const OwListedGene *gene = &g_array_index(table->genes, OwListedGene, row);
        if (!add_named(list, gene->name, gene->weight, error))
            return false;
    }
    if (row < table->genes->len && !ow_call_text(call, "top"))
        ow_job_note(call->job,
                    "the seeds are the %zu heaviest of these %u genes, since more would rank the network's "
                    "hubs; top=N or top=all takes more",
                    top, table->genes->len);
    return true;
}

static bool add_given(List *list, const OwCall *call, GError **error)
{
    const char *added = ow_call_text(call, "add");
    if (added && !add_word(list, added, error))
        return false;
    for (char **word = call->args; *word; word++)
        if (!add_word(list, *word, error))
            return false;
    if (!ow_call_text(call, "subnetwork"))
        return !ow_call_text(call, "file") || add_file(list, call, error);
    g_autofree char *genes = ow_call_subnetwork_genes(call, error);
    return genes && add_word(list, genes, error);
}

static bool add_present_seeds(List *list, const OwCall *call, GError **error)
{
    const char *drop = ow_call_text(call, "drop");
    g_auto(OwQuery) query = {0};
    OwSeed dropped = {.node = OW_NONE};
    if ((call->state->pick.kind && !ow_state_query(call->state, call->job, &query, error)) ||
        (drop && !ow_find_seed(list->scene->data, drop, &dropped, error)))
        return false;
    g_autofree int8_t *signs = ow_state_seed_signs(call->state, OW_GENE);
    for (const OwSeed *seed = query.seeds; seed && seed < query.seeds + query.seed_count; seed++) {
        bool negative = signs && seed->layer == OW_GENE && signs[seed->node] < 0;
        if (seed->layer != dropped.layer || seed->node != dropped.node)
            add_seed(list, *seed, negative ? -seed->weight : seed->weight);
    }
    const char *refusal =
        call->state->pick.kind == OW_FROM_CANCER ? "not among the cancer's genes" : "not a seed";
    return !drop || list->names->len < query.seed_count || ow_fail(error, "%s is %s", drop, refusal);
}

/* The seeds from `first` on that no network in use joins to another gene. */
static GPtrArray *seeds_without_edges(const List *list, unsigned first)
{
    const OwScene *scene = list->scene;
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = first; scene->network_count > 0 && i < list->names->len; i++) {
        OwSeed seed = {0};
        if (ow_find_seed(scene->data, list->names->pdata[i], &seed, NULL) && seed.layer == OW_GENE &&
            !ow_dataset_project(scene->data) && ow_sparse_degree(ow_scene_merged(scene), seed.node) == 0)
            g_ptr_array_add(names, list->names->pdata[i]);
    }
    return names;
}

/* In a note, and in the call's table if it has one. */
static void report_names(const OwCall *call, const GPtrArray *names, const char *verb, const char *noun,
                         const char *reason, const char *fate)
{
    g_autofree char *text = ow_list_names((const char *const *)names->pdata, names->len, NAMED_IN_A_NOTE);
    if (names->len > 0)
        ow_job_note(call->job, "%s %u %s%s %s: %s", verb, names->len, noun, ow_plural(names->len), reason,
                    text);
    for (unsigned i = 0; call->table && i < names->len; i++) {
        ow_table_add_text(call->table, names->pdata[i]);
        ow_table_add_text(call->table, fate);
    }
}

static void report_list(const List *list, unsigned first_new, OwCall *call)
{
    OwJob *job = call->job;
    g_autoptr(GPtrArray) edgeless = seeds_without_edges(list, first_new);
    const OwNaming *naming = ow_layer(list->scene->data, OW_GENE)->naming;
    bool has_symbols = naming->by_human_genes || ow_aliases_have_approved(naming->aliases);
    if (call->output)
        call->table = OW_TABLE({"name", OW_TEXT}, {"fate", OW_TEXT});
    report_names(call, list->unknown, "left out", "name",
                 has_symbols ? "that the table of symbols does not know"
                             : "not in the loaded data (an HGNC table would tell misspelt names from genes "
                               "that the network lacks)",
                 "unknown");
    report_names(call, list->absent, "left out", "known gene", "that the network lacks",
                 "not in the network; left out");
    report_names(call, edgeless, "kept", "known gene", "that the network lacks", "not in the network; kept");
    if (!call->output && MAX(MAX(list->unknown->len, list->absent->len), edgeless->len) > NAMED_IN_A_NOTE)
        ow_job_note(job, "to list all of these names, add \"> FILE\" to the command");
    if (list->left_out > 0)
        ow_job_note(job, "left out %zu gene%s with a weight of 0%s", list->left_out,
                    ow_plural(list->left_out), list->sign == BOTH_SIGNS ? "" : " or of the other sign");
    size_t negative = 0;
    for (unsigned i = first_new; i < list->weights->len; i++)
        negative += g_array_index(list->weights, double, i) < 0;
    if (negative > 0 && list->sign == BOTH_SIGNS)
        ow_job_note(job,
                    "%zu negative weight%s taken by absolute value, since signs would cancel; sign=up or "
                    "sign=down keeps one side",
                    negative, ow_plural(negative));
}

/* Scores are floats, in which a list that is light throughout would reach nothing. */
static bool check_weights(const List *list, GError **error)
{
    for (unsigned i = 0; i < list->weights->len; i++)
        if (fabs(g_array_index(list->weights, double, i)) >= LIGHTEST_SEED)
            return true;
    return ow_fail(error, "every weight is below 1e-15; scale the weights up, or for p-values take -log10");
}

static bool show_seeds(OwCall *call, GError **error)
{
    const OwScene *scene = call->state->scene;
    g_auto(OwQuery) query = {0};
    if (!ow_state_query(call->state, call->job, &query, error))
        return false;
    g_autoptr(GArray) seeds = ow_query_all_seeds(scene, &query);
    g_autofree int8_t *signs = ow_state_seed_signs(call->state, OW_GENE);
    bool has_kinds = seeds->len > query.seed_count;
    if (call->state->pick.kind != OW_FROM_CANCER)
        g_array_sort(seeds, ow_compare_seed_weights);
    call->table = OW_TABLE({"gene", OW_TEXT}, {"weight", OW_SCORE});
    if (signs)
        ow_table_add_column(call->table, "sign", OW_TEXT);
    if (has_kinds)
        ow_table_add_column(call->table, "kind", OW_TEXT);
    for (unsigned i = 0; i < seeds->len; i++) {
        const OwSeed *seed = &g_array_index(seeds, OwSeed, i);
        ow_table_add_node(call->table, seed->layer, ow_node_name(scene->data, seed->layer, seed->node));
        ow_table_add_number(call->table, seed->weight);
        if (signs)
            ow_table_add_text(call->table, seed->layer == OW_GENE ? ow_sign_text(signs[seed->node]) : NULL);
        if (has_kinds)
            ow_table_add_text(call->table, ow_layer(scene->data, seed->layer)->name);
    }
    return true;
}

/* The cancer stays picked, with its miRNAs, lncRNAs and model. The pick holds how its genes differ. */
static void change_cancer(OwCall *call, const List *list)
{
    const OwScene *scene = call->state->scene;
    const char *cancer = call->state->pick.names[0];
    g_auto(OwQuery) own =
        ow_query_for_subject(scene, OW_CANCERS, ow_dataset_find(scene->data, OW_CANCER, cancer, NULL));
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, NULL, true);
    g_autoptr(GArray) weights = g_array_new(false, false, sizeof(double));
    g_autoptr(GHashTable) own_names = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(names, (char *)cancer);
    g_array_append_vals(weights, &(double){1}, 1);
    for (uint32_t i = 0; i < own.seed_count; i++) {
        char *name = (char *)ow_node_name(scene->data, OW_GENE, own.seeds[i].node);
        g_hash_table_add(own_names, name);
        if (!g_hash_table_contains(list->places, name)) {
            g_ptr_array_add(names, name);
            g_array_append_vals(weights, &(double){0}, 1);
        }
    }
    for (unsigned i = 0; i < list->names->len; i++) {
        char *name = list->names->pdata[i];
        double weight = g_array_index(list->weights, double, i);
        if (weight != 1 || !g_hash_table_contains(own_names, name)) {
            g_ptr_array_add(names, name);
            g_array_append_val(weights, weight);
        }
    }
    ow_state_set_pick(ow_call_change(call), OW_FROM_CANCER, (const char *const *)names->pdata,
                      (const double *)weights->data, call->job);
}

static bool check_options(const OwCall *call, GError **error)
{
    static const char *const of_a_file[] = {"column", "q", "top"};
    for (size_t i = 0; i < G_N_ELEMENTS(of_a_file); i++)
        if (ow_call_text(call, of_a_file[i]) && !ow_call_text(call, "file"))
            return ow_fail(error, "%s= is for a table of scores; name one with file=", of_a_file[i]);
    if (ow_call_text(call, "subnetwork") && (ow_call_text(call, "q") || ow_call_text(call, "top")))
        return ow_fail(error, "a subnetwork is taken whole; leave out q= and top=");
    return true;
}

static bool run_seeds(OwCall *call, GError **error)
{
    if (call->arg_count == 0 && g_hash_table_size(call->options) == 0)
        return show_seeds(call, error);
    bool keeps_present = ow_call_text(call, "add") || ow_call_text(call, "drop");
    g_auto(List) list = {.scene = call->state->scene,
                         .skips_unknown = ow_call_text(call, "file"),
                         .names = g_ptr_array_new_null_terminated(1, NULL, true),
                         .weights = g_array_new(false, false, sizeof(double)),
                         .places = g_hash_table_new(NULL, NULL),
                         .unknown = g_ptr_array_new_with_free_func(g_free),
                         .absent = g_ptr_array_new_with_free_func(g_free)};
    if (!check_options(call, error) || !ow_call_choice(call, "sign", &list.sign, error) ||
        !ow_call_flag(call, "skip", &list.skips_unknown, error) ||
        (keeps_present && !add_present_seeds(&list, call, error)))
        return false;
    unsigned first_new = list.names->len;
    if (!add_given(&list, call, error))
        return false;
    report_list(&list, first_new, call);
    if (keeps_present && call->state->pick.kind == OW_FROM_CANCER) {
        change_cancer(call, &list);
        return true;
    }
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
    {.name = "seeds",
     .usage = "[GENE[=WEIGHT]...]",
     .summary = "start from a list of genes, or from a table of scores",
     .details = "Genes are parted by spaces or commas. A gene that is named twice keeps its larger weight. "
                "Signed weights, such as fold changes, spread by absolute value, since signs would cancel; "
                "tables and pictures show the sign. Alone, it lists the present seeds, heaviest first.\n"
                "file= reads a list, or the results of DESeq2, limma, edgeR, MAGeCK or MutSig as they are. "
                "From a table with p or q it takes the significant genes, and weighs each by the z that has "
                "its p. Where there is no q, it is Benjamini and Hochberg's. A note names the columns that "
                "were used. With \"> FILE\" it writes the names that are unknown or that the network lacks.\n"
                "add= and drop= keep a cancer picked, with its miRNAs and lncRNAs. A tumor's or a site's "
                "seeds become a list.",
     .example = "seeds TP53 BRCA1=2 ATM; rank top=5",
     .most_args = OW_MANY,
     .noun = OW_A_GENE,
     .options =
         (const OwOption[]){
             {"file", "FILE", "read a list, or a table of scores", OW_A_PATH},
             {"column", "COL", "the file's column to weigh by; for MAGeCK also neg or pos", OW_PLAIN},
             {"q", "Q", "the largest q of a seed (default 0.05; 1 takes every gene)", OW_PLAIN},
             {"top", "N|all", "only so many of the file's genes, the heaviest (default 50 of a long table)",
              OW_A_CHOICE},
             OW_SUBNETWORK_OPTION,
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
