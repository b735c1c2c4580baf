#include "base/text.h"
#include "commands/cohort/cohort_options.h"
#include "commands/cohort/driver_tables.h"
#include "data/cohort/grouping.h"
#include "io/formats/load_files.h"

enum { DEFAULT_TOP = 20, LEADERS = 20, RARE_PERCENT = 2, FEW_TUMORS = 30, MOST_NOTED = 10 };

typedef struct {
    size_t top;
    bool rare;
    uint32_t why;    /* a gene, or OW_NONE */
    uint32_t sample; /* or OW_NONE */
    GArray *list;    /* uint32_t: a new tumor's genes, or NULL */
} Question;

static void clear_question(Question *question)
{
    g_clear_pointer(&question->list, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Question, clear_question)

/* What sample= names, or else the picked sample or list, unless the call names a group. */
static bool find_tumor(const OwCall *call, Question *question, GError **error)
{
    const OwPick *pick = &call->state->pick;
    const char *sample = ow_call_text(call, "sample");
    if (sample && ow_call_names_group(call))
        return ow_fail(error, "give site= or sample=, not both; like= names the group to judge a sample by");
    if (ow_call_names_group(call))
        return true;
    if (!sample && pick->kind == OW_FROM_SAMPLE)
        sample = pick->names[0];
    if (sample) {
        question->sample = ow_dataset_find(call->state->scene->data, OW_SAMPLE, sample, error);
        return question->sample != OW_NONE;
    }
    if (pick->kind != OW_FROM_LIST)
        return true;
    g_auto(OwQuery) query = {0};
    if (!ow_state_query(call->state, call->job, &query, error))
        return false;
    question->list = g_array_new(false, false, sizeof(uint32_t));
    for (const OwSeed *seed = query.seeds; seed < query.seeds + query.seed_count; seed++)
        if (seed->layer == OW_GENE)
            g_array_append_val(question->list, seed->node);
    return true;
}

static bool is_about_a_tumor(const Question *question)
{
    return question->sample != OW_NONE || question->list;
}

static bool read_question(const OwCall *call, Question *question, GError **error)
{
    const char *why = ow_call_text(call, "why");
    if (!ow_task_ready(call->state->scene, OW_TUMORS, error) || !ow_call_top(call, &question->top, error) ||
        !ow_call_flag(call, "rare", &question->rare, error) || !find_tumor(call, question, error))
        return false;
    if (ow_call_text(call, "like") && !is_about_a_tumor(question))
        return ow_fail(error, "like= names the site of one tumor; give sample=ID, or its genes with seeds");
    if (question->rare && is_about_a_tumor(question))
        return ow_fail(error, "rare=yes needs a group of tumors; give site=NAME or site=all");
    if (why)
        question->why = ow_dataset_find(call->state->scene->data, OW_GENE, why, error);
    return !why || question->why != OW_NONE;
}

static OwGroup *group_of(const OwCall *call, const Question *question, GError **error)
{
    const OwCohort *cohort = call->state->scene->data->cohort;
    if (ow_call_text(call, "like"))
        return ow_group_new(cohort, ow_call_text(call, "like"), error);
    if (question->sample == OW_NONE)
        return ow_call_group(call, error);
    return ow_judging_group(cohort, question->sample);
}

static void note_lengths(OwJob *job, const OwDrivers *drivers)
{
    uint32_t by_origin[OW_LENGTH_LOADED + 1] = {0};
    for (uint32_t gene = 0; gene < drivers->gene_count; gene++)
        by_origin[drivers->passengers->coding[gene].origin] += drivers->genes[gene].mutated > 0;
    uint32_t loaded = by_origin[OW_LENGTH_LOADED];
    uint32_t estimated = by_origin[OW_LENGTH_FROM_RESIDUES];
    uint32_t unknown = by_origin[OW_LENGTH_UNKNOWN];
    if (estimated + unknown > 0)
        ow_job_note(job,
                    "%u of the %u mutated genes have no protein length, or one that their variants run past; "
                    "it is estimated from %s",
                    estimated + unknown, loaded + estimated + unknown,
                    estimated > unknown ? "the protein changes" : "the most mutated tumors");
}

static void note_other_kinds(OwJob *job, const OwDataset *data, const OwDrivers *drivers)
{
    g_autoptr(GArray) leading = ow_drivers_leading(drivers, 0, UINT32_MAX);
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0, noted = 0; i < leading->len && noted < MOST_NOTED; i++) {
        uint32_t gene = g_array_index(leading, uint32_t, i);
        if (drivers->genes[gene].recurs)
            g_string_append_printf(names, "%s%s", noted++ ? ", " : "", ow_node_name(data, OW_GENE, gene));
    }
    if (names->len > 0)
        ow_job_note(job, "only mutations are tested; other alterations recur most in %s", names->str);
}

static void note_prior(OwJob *job, const OwDataset *data, const OwDrivers *drivers)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const uint32_t *gene = drivers->order; gene < drivers->order + drivers->called_count; gene++)
        if (drivers->genes[*gene].q_no_prior >= OW_DRIVER_Q)
            g_ptr_array_add(names, (void *)ow_node_name(data, OW_GENE, *gene));
    if (names->len == 0)
        return;
    g_autofree char *list = ow_list_names((const char *const *)names->pdata, names->len, MOST_NOTED);
    ow_job_note(job, "called only with the prior of known drivers (prior=none does without): %s", list);
}

static void note_group(const OwCall *call, const Question *question, const OwGroup *group,
                       const OwDrivers *drivers)
{
    const OwCohort *cohort = group->cohort;
    bool leaves_out = false;
    for (uint32_t sample = 0; question->sample != OW_NONE && sample < cohort->sample_count; sample++)
        leaves_out |= group->patient_of[sample] != OW_NONE &&
                      cohort->patient_of[sample] == cohort->patient_of[question->sample];
    uint32_t count = group->patient_count - leaves_out;
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "counted in %u %stumor%s of %s", count, leaves_out ? "other " : "",
                    ow_plural(count), ow_group_label(group));
    if (group->sample_count > group->patient_count)
        g_string_append(line, ", one for each patient");
    if (!is_about_a_tumor(question) && !drivers->untested)
        g_string_append_printf(line, "; %u gene%s at q < %g", drivers->called_count,
                               ow_plural(drivers->called_count), OW_DRIVER_Q);
    else if (count < FEW_TUMORS)
        g_string_append(line, "; with so few, trust only the genes that several of them share");
    ow_job_note(call->job, "%s", line->str);
    if (!is_about_a_tumor(question) && drivers->untested)
        ow_job_note(call->job, "%s", drivers->untested);
    if (!is_about_a_tumor(question)) {
        note_prior(call->job, cohort->data, drivers);
        note_other_kinds(call->job, cohort->data, drivers);
    }
    note_lengths(call->job, drivers);
}

static OwTable *list_tumor(const OwScene *scene, const OwDrivers *drivers, const Question *question,
                           GError **error)
{
    g_autoptr(GArray) alterations =
        question->list
            ? ow_drivers_in_list(drivers, (const uint32_t *)question->list->data, question->list->len)
            : ow_drivers_in_sample(drivers, scene, question->sample);
    if (alterations->len == 0)
        return ow_fail_null(error, "this tumor has no altered gene to rank");
    g_autoptr(GArray) genes = g_array_new(false, false, sizeof(uint32_t));
    g_autofree bool *altered = g_new0(bool, drivers->gene_count);
    for (unsigned i = 0; i < alterations->len; i++) {
        uint32_t gene = g_array_index(alterations, OwDriverAlteration, i).gene;
        if (!altered[gene] && genes->len < LEADERS)
            g_array_append_val(genes, gene);
        altered[gene] = true;
    }
    OwDriverListing listing = {scene, drivers, genes};
    if (question->why == OW_NONE)
        return ow_driver_alteration_table(&listing, alterations, question->top);
    if (!altered[question->why])
        return ow_fail_null(error, "%s is not among the altered genes here, so it is not ranked",
                            ow_node_name(scene->data, OW_GENE, question->why));
    return ow_driver_reason_table(&listing, question->why, alterations);
}

static OwTable *list_group(const OwCall *call, const OwDrivers *drivers, const Question *question,
                           GError **error)
{
    g_autoptr(GArray) leaders = g_array_new(false, false, sizeof(uint32_t));
    g_array_append_vals(leaders, drivers->order, MIN(LEADERS, drivers->altered_count));
    g_autoptr(GArray) genes = g_array_new(false, false, sizeof(uint32_t));
    uint32_t most = MAX(1, drivers->patient_count * RARE_PERCENT / 100);
    bool is_ranked = false;
    for (uint32_t i = 0; i < drivers->altered_count; i++) {
        if (question->rare && (i < leaders->len || drivers->genes[drivers->order[i]].patients > most))
            continue;
        g_array_append_val(genes, drivers->order[i]);
        is_ranked |= drivers->order[i] == question->why;
    }
    if (question->rare)
        ow_job_note(call->job, "genes altered in at most %u tumor%s, past the %u best", most, ow_plural(most),
                    leaders->len);
    OwDriverListing listing = {call->state->scene, drivers, leaders};
    if (question->why == OW_NONE)
        return ow_driver_gene_table(&listing, genes, question->top);
    if (!is_ranked)
        return ow_fail_null(error, "%s is not among the %saltered genes here, so it is not ranked",
                            ow_node_name(listing.scene->data, OW_GENE, question->why),
                            question->rare ? "rarely " : "");
    return ow_driver_reason_table(&listing, question->why, NULL);
}

static OwDrivers *find_with_file(const OwCall *call, const OwGroup *group, const char *file, GError **error)
{
    g_autofree char *path = ow_call_path(call, file);
    OwJob quiet = {.parent = call->job};
    g_autoptr(GPtrArray) loaded = ow_load((const char *[]){path, NULL}, (OwLoadSettings){0}, &quiet, error);
    if (!loaded)
        return NULL;
    const GPtrArray *sources = loaded->pdata[0];
    if (sources->len != 1 || !ow_source_has_links(sources->pdata[0], "geneset", "gene"))
        return ow_fail_null(error, "%s: prior= takes one list of genes, or a file such as IntOGen's", file);
    g_autoptr(OwDrivers) drivers =
        ow_drivers_with_prior(call->state->scene, group, sources->pdata[0], call->job, error);
    if (!drivers)
        return NULL;
    uint32_t matched = 0;
    for (uint32_t gene = 0; gene < drivers->gene_count; gene++)
        matched += drivers->prior.of[gene].types > 0;
    if (matched == 0)
        return ow_fail_null(error, "%s: none of its names is a gene here", file);
    ow_job_note(call->job, "the prior is %u of the %u genes of %s", matched,
                ow_names_count(ow_source_find_names(sources->pdata[0], "gene")), file);
    return g_steal_pointer(&drivers);
}

static OwDrivers *find_drivers(const OwCall *call, const OwGroup *group, GError **error)
{
    const char *prior = ow_call_text(call, "prior");
    if (g_strcmp0(prior, "none") == 0)
        return ow_drivers_with_prior(call->state->scene, group, NULL, call->job, error);
    return prior ? find_with_file(call, group, prior, error)
                 : ow_drivers_of(call->state->scene, group, call->job, error);
}

static bool run_drivers(OwCall *call, GError **error)
{
    const OwScene *scene = call->state->scene;
    g_auto(Question) question = {.top = DEFAULT_TOP, .why = OW_NONE, .sample = OW_NONE};
    g_autoptr(OwGroup) group =
        read_question(call, &question, error) ? group_of(call, &question, error) : NULL;
    if (!group)
        return false;
    g_autoptr(OwDrivers) drivers = find_drivers(call, group, error);
    if (!drivers)
        return false;
    note_group(call, &question, group, drivers);
    if (is_about_a_tumor(&question))
        call->table = list_tumor(scene, drivers, &question, error);
    else
        call->table = list_group(call, drivers, &question, error);
    return call->table != NULL;
}

static const OwOption options[] = {
    OW_GROUP_OPTIONS,
    {"sample", "ID", "list one tumor's alterations", OW_A_SAMPLE},
    {"like", "SITE", "the site or group to judge a sample or a gene list by", OW_A_SITE},
    {"rare", "yes|no", "only the genes past the 20 best that at most 2% of the tumors have (default no)",
     OW_A_CHOICE},
    {"prior", "FILE|none", "the known drivers that weigh q (default: IntOGen's compendium, built in)",
     OW_A_PATH},
    {"why", "GENE", "the evidence for one gene, in words", OW_A_GENE},
    {"top", "N|all", "how many (default 20)", OW_A_CHOICE},
    {0},
};

const OwCommand ow_driver_commands[] = {
    {.name = "drivers",
     .usage = "",
     .summary = "the genes that drive a group of tumors, or the alterations that drive one",
     .details =
         "p tests a gene's mutations against the passengers that its length, its silent mutations and the "
         "tumors' mutation rates predict: too many in all, too many that truncate it, or a hotspot. q also "
         "weighs each gene by the types of cancer that it is known to drive, and a gene is called below 0.1. "
         "q_no_network has no prior. Copy number and fusions are counted but not tested.\n"
         "A sample's alterations are judged by the other patients of its site. For a new tumor, pick its "
         "genes with seeds and name its site with like=.",
     .example = "drivers site=BRCA top=5; drivers site=BRCA why=TP53; seeds TP53 TTN KRAS; drivers like=LUAD",
     .options = options,
     .run = run_drivers},
    {0},
};
