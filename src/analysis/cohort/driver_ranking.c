#include "analysis/cohort/driver_ranking.h"

#include "analysis/explain/specificity.h"
#include "base/order.h"
#include "base/text.h"
#include "data/names/names.h"

enum { LEADERS = 20, RARE_PERCENT = 2, FEW_TUMORS = 30, SUPPORT_NAMED = 4 };
enum { RECURRENCE, OTHER_SITES, NETWORK, FACTORS };
/* These were chosen on half of TCGA's sites; docs/drivers.md has the figures on the other half. */
static const double SHARPNESS = 3, PRIOR_TUMORS = 5, DEGREE_POWER = 0.2, HEAT_POWER = 0.25;

struct OwDriverRanking {
    const OwScene *scene;
    OwDriverQuestion question;
    OwBackground *background;
    OwTumors here, elsewhere;
    float *scores; /* per gene; 0 for one that is not ranked */
    uint32_t *ranked, count;
    uint32_t leaders[LEADERS], leader_count; /* the best genes, before any turn to the rare ones */
    OwRanking *heat;                         /* from the leaders, for rare genes */
};

static double expected_weight(const OwDriverRanking *drivers, const OwTumors *tumors, uint32_t gene)
{
    return tumors->load * drivers->background->share[gene];
}

/* A z with a soft floor at 0: genes with no excess keep an order, which a single tumor's list needs. */
static double recurrence_of(const OwDriverRanking *drivers, uint32_t gene)
{
    double expected = expected_weight(drivers, &drivers->here, gene);
    double sharp = SHARPNESS * (drivers->here.weighted[gene] - expected) / sqrt(expected + 1);
    return (MAX(sharp, 0) + log1p(exp(-fabs(sharp)))) / SHARPNESS;
}

static double factor_of(const OwDriverRanking *drivers, unsigned factor, uint32_t gene)
{
    if (factor == RECURRENCE)
        return recurrence_of(drivers, gene);
    if (factor == OTHER_SITES)
        return sqrt(fmax(1, (drivers->elsewhere.weighted[gene] + PRIOR_TUMORS) /
                                (expected_weight(drivers, &drivers->elsewhere, gene) + PRIOR_TUMORS)));
    if (drivers->heat)
        return pow(ow_ranking_score(drivers->heat, OW_GENE, gene), HEAT_POWER);
    uint32_t degree = ow_sparse_degree(ow_scene_merged(drivers->scene), gene);
    return drivers->question.uses_network ? pow(1 + degree, DEGREE_POWER) : 1;
}

static double score_of(const OwDriverRanking *drivers, uint32_t gene)
{
    double score = 1;
    for (unsigned factor = 0; factor < FACTORS; factor++)
        score *= factor_of(drivers, factor, gene);
    return score;
}

static void consider(OwDriverRanking *drivers, uint32_t gene)
{
    drivers->scores[gene] = fmaxf((float)score_of(drivers, gene), FLT_MIN);
    drivers->ranked[drivers->count++] = gene;
}

static void rank_altered(OwDriverRanking *drivers)
{
    const OwQuery *tumor = drivers->question.tumor;
    for (uint32_t i = 0; tumor && i < tumor->seed_count; i++)
        if (tumor->seeds[i].layer == OW_GENE)
            consider(drivers, tumor->seeds[i].node);
    for (uint32_t gene = 0; !tumor && gene < drivers->scene->links[OW_TUMORS]->columns; gene++)
        if (drivers->here.hits[gene] > 0)
            consider(drivers, gene);
    ow_order_best(drivers->scores, drivers->ranked, drivers->count, drivers->count);
    drivers->leader_count = MIN(drivers->count, LEADERS);
    memcpy(drivers->leaders, drivers->ranked, drivers->leader_count * sizeof(uint32_t));
}

static bool rank_rare(OwDriverRanking *drivers, OwJob *job, GError **error)
{
    OwSeed seeds[LEADERS] = {{0}};
    for (uint32_t i = 0; i < drivers->leader_count; i++)
        seeds[i] = (OwSeed){OW_GENE, drivers->leaders[i], 1};
    OwQuery query = {
        .kind = OW_FROM_LIST, .subject = OW_NONE, .seeds = seeds, .seed_count = drivers->leader_count};
    OwRun run = {drivers->scene, ow_heat_models, ow_params_standard(ow_heat_models->params), job};
    drivers->heat = ow_ranking_new(&run, &query, error);
    if (!drivers->heat)
        return false;
    uint32_t most = MAX(1, drivers->here.count * RARE_PERCENT / 100);
    drivers->count = 0;
    for (uint32_t gene = 0; gene < drivers->scene->links[OW_TUMORS]->columns; gene++) {
        bool rare = drivers->scores[gene] > 0 && drivers->here.hits[gene] <= most;
        drivers->scores[gene] = 0;
        if (rare && !drivers->heat->known[OW_GENE][gene])
            consider(drivers, gene);
    }
    ow_order_best(drivers->scores, drivers->ranked, drivers->count, drivers->count);
    ow_job_note(job, "genes altered in at most %u tumor%s, by the heat from the %u best drivers", most,
                ow_plural(most), drivers->leader_count);
    return true;
}

static bool count_tumors(OwDriverRanking *drivers, OwJob *job, GError **error)
{
    const OwDriverQuestion *question = &drivers->question;
    g_autofree bool *chosen = ow_samples_at(drivers->scene, question->site, error);
    if (!chosen)
        return false;
    uint32_t samples = drivers->scene->links[OW_TUMORS]->rows;
    uint32_t own =
        question->tumor && question->tumor->kind == OW_FROM_SAMPLE ? question->tumor->subject : OW_NONE;
    g_autofree bool *others = g_new(bool, samples + 1);
    for (uint32_t sample = 0; sample < samples; sample++) {
        others[sample] = !chosen[sample] && sample != own;
        chosen[sample] = chosen[sample] && sample != own;
    }
    drivers->here = ow_tumors_of(drivers->scene, chosen);
    drivers->elsewhere = ow_tumors_of(drivers->scene, others);
    uint32_t count = drivers->here.count;
    if (!ow_enough_tumors(count, question->site, error))
        return false;
    ow_job_note(job, "counted in %u %stumors of %s%s", count, own == OW_NONE ? "" : "other ",
                question->site ? question->site : "the cohort",
                count < FEW_TUMORS ? "; with so few, trust only the genes that several of them share" : "");
    return true;
}

OwDriverRanking *ow_driver_ranking_new(const OwScene *scene, const OwDriverQuestion *question, OwJob *job,
                                       GError **error)
{
    uint32_t genes = ow_layer(scene->data, OW_GENE)->count;
    g_autoptr(OwDriverRanking) drivers = g_new0(OwDriverRanking, 1);
    drivers->scene = scene;
    drivers->question = *question;
    drivers->background = ow_background_new(scene, error);
    drivers->scores = g_new0(float, genes);
    drivers->ranked = g_new(uint32_t, genes);
    if (!drivers->background || !count_tumors(drivers, job, error))
        return NULL;
    ow_background_tell(drivers->background, job);
    rank_altered(drivers);
    if (drivers->count == 0)
        return ow_fail_null(error, "this tumor has no altered gene to rank");
    return !question->rare || rank_rare(drivers, job, error) ? g_steal_pointer(&drivers) : NULL;
}

void ow_driver_ranking_free(OwDriverRanking *drivers)
{
    g_clear_pointer(&drivers->background, ow_background_unref);
    g_clear_pointer(&drivers->heat, ow_ranking_unref);
    ow_tumors_clear(&drivers->here);
    ow_tumors_clear(&drivers->elsewhere);
    g_free(drivers->scores);
    g_free(drivers->ranked);
    g_free(drivers);
}

/* Its neighbours among the leaders, or among all of a tumor's alterations; NULL if there is none. */
static char *support_of(const OwDriverRanking *drivers, uint32_t gene, size_t most)
{
    bool among_all = drivers->question.tumor && !drivers->heat;
    const uint32_t *others = among_all ? drivers->ranked : drivers->leaders;
    const OwSparse *network = ow_scene_merged(drivers->scene);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (uint32_t i = 0; i < (among_all ? drivers->count : drivers->leader_count); i++)
        if (ow_sparse_find(network, gene, others[i]) != OW_NONE)
            g_ptr_array_add(names, (char *)ow_node_name(drivers->scene->data, OW_GENE, others[i]));
    return names->len ? ow_list_names((const char *const *)names->pdata, names->len, most) : NULL;
}

OwTable *ow_driver_ranking_table(const OwDriverRanking *drivers, size_t top)
{
    const OwDataset *data = drivers->scene->data;
    const char *const *listed = ow_listed_cancer_genes(data, OW_GENE);
    OwTable *table =
        OW_TABLE({"rank", OW_INTEGER}, {"gene", OW_TEXT}, {"score", OW_SCORE}, {"tumors", OW_INTEGER},
                 {"expected", OW_SCORE}, {"degree", OW_INTEGER}, {"support", OW_TEXT});
    if (listed)
        ow_table_add_column(table, "cancer_gene", OW_TEXT);
    for (uint32_t i = 0; i < MIN(drivers->count, top); i++) {
        uint32_t gene = drivers->ranked[i];
        g_autofree char *support = support_of(drivers, gene, SUPPORT_NAMED);
        ow_table_add_number(table, i + 1);
        ow_table_add_text(table, ow_node_name(data, OW_GENE, gene));
        ow_table_add_number(table, drivers->scores[gene]);
        ow_table_add_number(table, drivers->here.hits[gene]);
        ow_table_add_number(
            table, ow_expected_tumors(drivers->background, &drivers->here, drivers->background->share[gene]));
        ow_table_add_number(table, ow_sparse_degree(ow_scene_merged(drivers->scene), gene));
        ow_table_add_text(table, support);
        if (listed)
            ow_table_add_text(table, listed[gene]);
    }
    return table;
}

static char *describe_counts(const OwDriverRanking *drivers, const OwTumors *tumors, uint32_t gene)
{
    if (tumors->count == 0)
        return g_strdup("there are none");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u of %u tumors; weighted by burden %.1f, against %.1f by chance",
                    tumors->hits[gene], tumors->count, tumors->weighted[gene],
                    expected_weight(drivers, tumors, gene));
    double length = drivers->background->length[gene];
    if (tumors == &drivers->here && drivers->background->mutated > 0 && !isnan(length))
        g_string_append_printf(text, " at length %.0f", length);
    return g_string_free(text, false);
}

static char *describe_network(const OwDriverRanking *drivers, uint32_t gene)
{
    if (!drivers->heat && !drivers->question.uses_network)
        return g_strdup("not used");
    uint32_t degree = ow_sparse_degree(ow_scene_merged(drivers->scene), gene);
    g_autofree char *support = support_of(drivers, gene, LEADERS);
    GString *text = g_string_new(NULL);
    if (drivers->heat)
        g_string_printf(text, "heat %.3g from the best drivers; ",
                        ow_ranking_score(drivers->heat, OW_GENE, gene));
    g_string_append_printf(text, "%u neighbour%s", degree, ow_plural(degree));
    if (support)
        g_string_append_printf(text, ", among them %s", support);
    return g_string_free(text, false);
}

OwTable *ow_driver_ranking_why(const OwDriverRanking *drivers, uint32_t gene, GError **error)
{
    if (drivers->scores[gene] == 0)
        return ow_fail_null(error, "%s is not among the %saltered genes here, so it is not ranked",
                            ow_node_name(drivers->scene->data, OW_GENE, gene),
                            drivers->heat ? "rarely " : "");
    static const char *const names[FACTORS] = {"recurrence", "other sites", "network"};
    OwTable *table = OW_TABLE({"evidence", OW_TEXT}, {"factor", OW_SCORE}, {"detail", OW_TEXT});
    for (unsigned factor = 0; factor < FACTORS; factor++) {
        const OwTumors *tumors = factor == RECURRENCE ? &drivers->here : &drivers->elsewhere;
        g_autofree char *detail =
            factor == NETWORK ? describe_network(drivers, gene) : describe_counts(drivers, tumors, gene);
        ow_table_add_text(table, names[factor]);
        ow_table_add_number(table, factor_of(drivers, factor, gene));
        ow_table_add_text(table, detail);
    }
    return table;
}
