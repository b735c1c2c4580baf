/* The parts of a report that let others repeat it: its methods and its inputs. */
#include <stdio.h>

#include "base/system.h"
#include "base/text.h"
#include "commands/report/report.h"
#include "data/builtin/parts.h"
#include "models/adjustments.h"

static const char IGRAPH_PAPER[] =
    "Csárdi G, Nepusz T. The igraph software package for complex network research. "
    "InterJournal, Complex Systems 1695, 2006.";
static const char LOUVAIN_PAPER[] =
    "Blondel VD, Guillaume JL, Lambiotte R, Lefebvre E. Fast unfolding of communities in "
    "large networks. J Stat Mech P10008, 2008.";

/* Such as "α = 1, M = 6"; empty for a model without parameters. */
static char *settings_of(const OwRun *run)
{
    GString *text = g_string_new(NULL);
    for (const OwParam *param = run->model->params; param && param->name; param++) {
        g_autofree char *value = ow_param_text(param, &run->params);
        g_string_append_printf(text, "%s%s = %s", text->len ? ", " : "",
                               param->greek ? param->greek : param->name, value);
    }
    return g_string_free(text, false);
}

static const char *network_name(const OwEdgeSet *set)
{
    return set->source->part ? ow_part_info(set->source->part)->brief : set->name;
}

static void describe_builtin_data(GString *text, const OwDataset *data, const OwRanking *ranking)
{
    unsigned named = 0;
    for (OwPart part = OW_PART_GENES; part < OW_PART_COUNT; part++) {
        const OwPartInfo *info = ow_part_info(part);
        if (ow_dataset_part(data, part) &&
            (part != OW_PART_CANCERS || (ranking && ranking->task == OW_CANCERS)))
            g_string_append_printf(text, "%s%s from %s", named++ ? "; " : " Its built-in data gave ",
                                   info->holds, info->credit);
    }
    g_string_append(text, named ? "." : "");
}

char *ow_report_subtitle(const OwReport *report)
{
    OwRun run = ow_state_run(report->state, NULL, NULL);
    g_autofree char *settings = settings_of(&run);
    GString *text = g_string_new(NULL);
    if (!report->group)
        g_string_printf(text, "Model %s%s%s · ", run.model->name, *settings ? ": " : "", settings);
    for (unsigned i = 0; i < run.scene->network_count; i++)
        g_string_append_printf(text, "%s%s%s",
                               i ? "" : "Networks: ", network_name(run.scene->network_sets[i]),
                               i + 1 < run.scene->network_count ? ", " : " · ");
    return g_string_free(g_string_append(text, "oncowalk " PACKAGE_VERSION), false);
}

static void describe_model(GString *text, const OwRun *run, const OwQuery *query)
{
    const OwModel *model = run->model;
    if (model->method)
        g_string_printf(text, "Candidates were ranked by %s", model->method);
    else
        g_string_printf(text, "Candidates were ranked by the model %s (%s)", model->name, model->summary);
    g_autofree char *settings = settings_of(run);
    g_string_append_printf(text, "%s%s%s.", model->citation ? " [1]" : "", *settings ? ", with " : "",
                           settings);
    if (ow_uses_evidence(run, query))
        g_string_append(text, " Each gene's propagated score was then multiplied by a factor that grows with "
                              "its own mutations in the cohort, beyond those of passengers.");
}

static void describe_seeds(GString *text, const OwScene *scene, const OwQuery *query)
{
    const char *plural = ow_plural(query->seed_count);
    if (query->kind == OW_FROM_SAMPLE)
        g_string_append_printf(
            text, " The seeds were %u altered gene%s of sample %s%s.", query->seed_count, plural,
            ow_node_label(scene->data, OW_SAMPLE, query->subject),
            query->by_drivers
                ? ", each weighted by its chance of being a driver, estimated without the network"
                : "");
    else if (query->kind == OW_FROM_CANCER)
        g_string_append_printf(text, " The query was %s, with its %u known gene%s.",
                               ow_node_label(scene->data, OW_CANCER, query->subject), query->seed_count,
                               plural);
    else if (query->kind == OW_FROM_SITE)
        g_string_append_printf(
            text, " The seeds were %u gene%s, each weighted by %s.", query->seed_count, plural,
            query->by_drivers ? "the square root of the share of patients that it is expected to drive"
                              : "the share of patients in whom it is altered");
    else
        g_string_append_printf(text, " The seeds were a list of %u node%s.", query->seed_count, plural);
}

static void describe_layers(GString *text, const OwScene *scene, const OwRanking *ranking)
{
    for (unsigned i = 0; i < scene->network_count; i++) {
        const OwEdgeSet *set = scene->network_sets[i];
        const char *joint = i + 1 == scene->network_count ? " and " : ", ";
        const char *start = scene->network_count == 1 ? " The gene network was " : " The gene networks were ";
        g_string_append_printf(text, "%s%s (%u genes, %zu edges)%s", i ? joint : start, network_name(set),
                               ow_edge_set_nodes(set), ow_edge_set_edges(set),
                               i + 1 == scene->network_count ? "." : "");
    }
    unsigned named = 0;
    for (unsigned layer = OW_GENE + 1; layer < ranking->layer_count; layer++) {
        uint32_t count = ranking->values[layer] ? ow_scene_members(scene, ranking->task, layer)->count : 0;
        if (count)
            g_string_append_printf(text, "%s%s (%u node%s)",
                                   named++ ? ", " : " The model crossed the layers ",
                                   ow_layer_noun(scene->data, layer), count, ow_plural(count));
    }
    g_string_append(text, named ? "." : "");
}

void ow_report_methods(OwReport *report, const char *findings)
{
    OwRun run = ow_state_run(report->state, NULL, NULL);
    g_autoptr(GString) text = g_string_new("The analysis was made with oncowalk " PACKAGE_VERSION ".");
    describe_builtin_data(text, run.scene->data, report->ranking);
    ow_page_section(report->page, "Methods");
    ow_page_paragraph(report->page, g_string_append(text, findings)->str);
    if (!report->ranking)
        return;
    describe_model(text, &run, &report->query);
    describe_seeds(text, run.scene, &report->query);
    describe_layers(text, run.scene, report->ranking);
    g_string_append(text, report->methods->str);
    unsigned cited = run.model->citation != NULL;
    g_string_append_printf(
        text, " Paths and layouts were found with igraph [%u], and modules by its Louvain method [%u].",
        cited + 1, cited + 2);
    ow_page_paragraph(report->page, text->str);
    const char *references[] = {run.model->citation, IGRAPH_PAPER, LOUVAIN_PAPER, NULL};
    ow_page_list(report->page, cited ? references : references + 1);
}

/* NULL if the file cannot be read to its end. */
static char *sha256_of(const char *path, const OwJob *job)
{
    enum { CHUNK = 1 << 20 };
    FILE *file = fopen(path, "rbe");
    if (!file)
        return NULL;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree guchar *chunk = g_malloc(CHUNK);
    while (!feof(file) && !ferror(file) && !ow_job_cancelled(job))
        g_checksum_update(sum, chunk, (gssize)fread(chunk, 1, CHUNK, file));
    bool whole = feof(file);
    (void)fclose(file);
    return whole ? g_strdup(g_checksum_get_string(sum)) : NULL;
}

static void add_input(OwTable *table, const OwSource *source, const OwJob *job)
{
    struct stat file;
    bool regular = source->path && stat(source->path, &file) == 0 && S_ISREG(file.st_mode);
    int64_t written = regular ? ow_modified_at(&file) : 0;
    bool changed = written > source->loaded_at && written <= g_get_real_time();
    g_autofree char *sum = regular && !changed ? sha256_of(source->path, job) : NULL;
    const char *reason =
        changed ? "none: the file changed after it was loaded" : "none: it cannot be read again";
    g_autofree char *name = source->path ? g_path_get_basename(source->path) : g_strdup(source->name);
    ow_table_add_text(table, name);
    ow_table_add_text(table, source->format);
    ow_table_add_number(table, sum ? (double)file.st_size : NAN);
    ow_table_add_text(table, sum ? sum : reason);
}

OwTable *ow_inputs_table(const OwDataset *data, const OwJob *job)
{
    OwTable *table =
        OW_TABLE({"file", OW_TEXT}, {"format", OW_TEXT}, {"bytes", OW_INTEGER}, {"sha256", OW_TEXT});
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < data->sources->len; i++) {
        const OwSource *source = data->sources->pdata[i];
        /* A nameless source stands for one that was unloaded. */
        if (!source->derives && *source->name && (!source->path || g_hash_table_add(seen, source->path)))
            add_input(table, source, job);
    }
    for (unsigned i = 0; i < data->unasked->len; i++) {
        const OwSource *part = data->unasked->pdata[i];
        ow_table_add_text(table, part->name);
        ow_table_add_text(table, part->format);
        ow_table_add_number(table, NAN);
        ow_table_add_text(table, "see the script");
    }
    return table;
}
