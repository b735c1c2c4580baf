#include "analysis/cohort/alterations.h"

#include "base/order.h"
#include "base/text.h"
#include "models/model.h"

/* Genes whose shares are within a factor of 2^(1/8) are fitted as one class. */
enum { CLASSES_PER_DOUBLING = 8, CLASSES = 256, NEWTON_STEPS = 50 };

/* A tidy table does not say what it holds, but its name may. */
static double mutated_part(const OwDataset *data)
{
    static const char others[] = "methyl|copy.?number|(^|[^a-z])(cna|cnv|gistic)([^a-z]|$)";
    double links[2] = {0};
    for (unsigned i = 0; i < data->edge_sets->len; i++) {
        const OwEdgeSet *set = data->edge_sets->pdata[i];
        if (MIN(set->from, set->to) != OW_GENE || MAX(set->from, set->to) != OW_SAMPLE)
            continue;
        g_autofree char *words = g_strjoin(" ", set->source->name, set->source->format, NULL);
        links[g_regex_match_simple(others, words, G_REGEX_CASELESS, 0)] += ow_sparse_entries(set->matrix);
    }
    return links[0] / (links[0] + links[1]);
}

static void read_lengths(OwBackground *background, const OwDataset *data, const uint32_t *hits)
{
    const char *const *texts = ow_dataset_attribute(data, OW_GENE, "length");
    for (uint32_t gene = 0; gene < ow_layer(data, OW_GENE)->count; gene++) {
        double length = 0;
        bool known = texts && texts[gene] && ow_parse_number(texts[gene], &length) && length >= 1;
        background->length[gene] = known ? MIN(length, 1e9) : NAN;
        background->genes += hits[gene] > 0;
        background->measured += hits[gene] > 0 && known;
    }
}

/* A gene with no length gets the one that its count suggests, but not past the longest hundredth,
 * or a driver under an outdated name would explain itself away. Others than the cohort's genes get 0. */
static double *filled_lengths(const OwBackground *background, const uint32_t *hits, uint32_t genes)
{
    g_autofree uint32_t *sorted = g_new(uint32_t, background->measured);
    double total_length = 0;
    double total_hits = 0;
    for (uint32_t gene = 0, count = 0; gene < genes; gene++) {
        if (hits[gene] == 0 || isnan(background->length[gene]))
            continue;
        sorted[count++] = (uint32_t)background->length[gene];
        total_length += background->length[gene];
        total_hits += hits[gene] + 1;
    }
    ow_sort_keys(sorted, NULL, background->measured);
    uint32_t longest = sorted[background->measured - 1 - background->measured / 100];
    double *lengths = g_new0(double, genes);
    for (uint32_t gene = 0; gene < genes; gene++) {
        double guess = MIN(longest, (hits[gene] + 1) * total_length / total_hits);
        if (hits[gene] > 0)
            lengths[gene] = isnan(background->length[gene]) ? guess : background->length[gene];
    }
    return lengths;
}

/* The cohort's genes are those with a hit, so in a small cohort even the shortest has one. These are the
 * expected hits given that, at the rate per unit of length that makes them add up to the links. */
static void share_by_length(double *share, const double *lengths, uint32_t genes, double links)
{
    double total_length = 0;
    for (uint32_t gene = 0; gene < genes; gene++)
        total_length += lengths[gene];
    double rate = links / total_length;
    double total = 2 * links;
    for (unsigned step = 0; step < NEWTON_STEPS && total > links * 1.001; step++) {
        total = 0;
        for (uint32_t gene = 0; gene < genes; gene++)
            total += share[gene] =
                lengths[gene] > 0 ? rate * lengths[gene] / -expm1(-rate * lengths[gene]) : 0;
        rate *= links / total * links / total;
    }
    for (uint32_t gene = 0; gene < genes; gene++)
        share[gene] /= total;
}

static void find_shares(OwBackground *background, const OwSparse *cohort, const uint32_t *hits)
{
    double by_length = background->measured > 0 ? background->mutated : 0;
    if (by_length > 0) {
        g_autofree double *lengths = filled_lengths(background, hits, cohort->columns);
        share_by_length(background->share, lengths, cohort->columns, ow_sparse_entries(cohort));
    }
    for (uint32_t gene = 0; gene < cohort->columns; gene++)
        if (hits[gene] > 0)
            background->share[gene] =
                by_length * background->share[gene] + (1 - by_length) / background->genes;
}

typedef struct {
    double genes, share;
} Class;

/* The rate at which `burden` distinct genes are expected to be hit. Newton's steps rise to it from below. */
static double rate_for(const Class *classes, double burden)
{
    double rate = burden;
    for (unsigned step = 0; step < NEWTON_STEPS; step++) {
        double missing = burden;
        double slope = 0;
        for (const Class *class = classes; class < classes + CLASSES; class ++) {
            double hit = class->genes > 0 ? -expm1(-rate * class->share / class->genes) : 0;
            missing -= class->genes * hit;
            slope += class->share * (1 - hit);
        }
        if (missing < 1e-4 * burden)
            break;
        rate += missing / slope;
    }
    return rate;
}

static void find_rates(OwBackground *background, const OwSparse *cohort)
{
    Class classes[CLASSES] = {{0}};
    for (uint32_t gene = 0; gene < cohort->columns; gene++) {
        double share = background->share[gene];
        if (share == 0)
            continue;
        Class *class = &classes[(int)CLAMP(-log2(share) * CLASSES_PER_DOUBLING, 0, CLASSES - 1)];
        *class = (Class){class->genes + 1, class->share + share};
    }
    g_autofree double *by_burden = g_new0(double, cohort->columns + 1);
    for (uint32_t sample = 0; sample < cohort->rows; sample++) {
        uint32_t burden = ow_sparse_degree(cohort, sample);
        if (burden > 0 && by_burden[burden] == 0)
            by_burden[burden] = rate_for(classes, burden);
        background->rate[sample] = by_burden[burden];
    }
}

OwBackground *ow_background_new(const OwScene *scene, GError **error)
{
    if (!ow_task_ready(scene, OW_TUMORS, error))
        return NULL;
    OwBackground *background = ow_scene_cache_get(scene, OW_FROM_SCENE, "background");
    if (background)
        return background;
    const OwSparse *cohort = scene->links[OW_TUMORS];
    background = g_atomic_rc_box_new(OwBackground);
    *background = (OwBackground){.share = g_new0(double, cohort->columns),
                                 .length = g_new0(double, cohort->columns),
                                 .rate = g_new(double, cohort->rows),
                                 .mutated = mutated_part(scene->data)};
    g_autofree uint32_t *hits = ow_sparse_column_counts(cohort);
    read_lengths(background, scene->data, hits);
    find_shares(background, cohort, hits);
    find_rates(background, cohort);
    ow_scene_cache_put(scene, OW_FROM_SCENE, "background", background, (GDestroyNotify)ow_background_unref,
                       (2 * (size_t)cohort->columns + cohort->rows) * sizeof(double));
    return background;
}

static void clear_background(void *data)
{
    OwBackground *background = data;
    g_free(background->share);
    g_free(background->length);
    g_free(background->rate);
}

void ow_background_unref(OwBackground *background)
{
    g_atomic_rc_box_release_full(background, clear_background);
}

void ow_background_tell(const OwBackground *background, OwJob *job)
{
    uint32_t missing = background->genes - background->measured;
    if (background->mutated == 0 || missing == 0)
        return;
    if (background->measured == 0)
        ow_job_note(job, "no protein lengths are loaded, so long genes such as TTN stand out by chance; load "
                         "STRING's protein.info (fetch string), or a table with the columns gene and length");
    else
        ow_job_note(job, "%u of the %u altered genes have no length; it is guessed from their counts",
                    missing, background->genes);
}

OwTumors ow_tumors_of(const OwScene *scene, const bool *chosen)
{
    const OwSparse *cohort = scene->links[OW_TUMORS];
    OwTumors tumors = {.samples = g_new(uint32_t, cohort->rows),
                       .weights = g_new(float, cohort->rows),
                       .hits = g_new0(uint32_t, cohort->columns),
                       .weighted = g_new0(double, cohort->columns)};
    g_autofree uint32_t *burdens = g_new(uint32_t, cohort->rows);
    for (uint32_t sample = 0; sample < cohort->rows; sample++) {
        if (chosen[sample] && ow_sparse_degree(cohort, sample) > 0) {
            burdens[tumors.count] = ow_sparse_degree(cohort, sample);
            tumors.samples[tumors.count++] = sample;
        }
    }
    ow_sort_keys(burdens, tumors.samples, tumors.count);
    for (uint32_t i = 0; i < tumors.count; i++) {
        uint32_t middle = burdens[(tumors.count - 1) / 2] + burdens[tumors.count / 2];
        float weight = tumors.weights[i] = (float)MIN(1, middle / 2.0 / burdens[i]);
        const uint32_t *genes = cohort->column + cohort->start[tumors.samples[i]];
        for (uint32_t entry = 0; entry < burdens[i]; entry++) {
            tumors.hits[genes[entry]]++;
            tumors.weighted[genes[entry]] += weight;
        }
        tumors.load += (double)weight * burdens[i];
    }
    return tumors;
}

void ow_tumors_clear(OwTumors *tumors)
{
    g_free(tumors->samples);
    g_free(tumors->weights);
    g_free(tumors->hits);
    g_free(tumors->weighted);
}

bool *ow_samples_at(const OwScene *scene, const char *site, GError **error)
{
    g_autoptr(OwGrouping) sites = site ? ow_grouping_new(scene->data, "site", error) : NULL;
    uint32_t group = sites ? ow_grouping_find(sites, site, error) : OW_NONE;
    if (site && group == OW_NONE)
        return NULL;
    uint32_t count = scene->links[OW_TUMORS]->rows;
    bool *chosen = g_new(bool, count + 1);
    for (uint32_t sample = 0; sample < count; sample++)
        chosen[sample] = !sites || sites->of_sample[sample] == group;
    return chosen;
}

bool ow_enough_tumors(uint32_t count, const char *name, GError **error)
{
    return count >= OW_LEAST_TUMORS ||
           ow_fail(error, "%s has %u tumor%s, too few to tell anything from chance; it takes at least %d",
                   name ? name : "the cohort", count, ow_plural(count), OW_LEAST_TUMORS);
}

double ow_expected_tumors(const OwBackground *background, const OwTumors *tumors, double share)
{
    double expected = 0;
    double rate = 0;
    double chance = 0;
    for (uint32_t i = 0; i < tumors->count; i++) {
        if (background->rate[tumors->samples[i]] != rate) {
            rate = background->rate[tumors->samples[i]];
            chance = -expm1(-rate * share);
        }
        expected += chance;
    }
    return expected;
}

OwSparse *ow_carriers(const OwScene *scene, const OwTumors *tumors)
{
    const OwSparse *cohort = scene->links[OW_TUMORS];
    size_t links = 0;
    for (uint32_t i = 0; i < tumors->count; i++)
        links += ow_sparse_degree(cohort, tumors->samples[i]);
    g_autoptr(OwSparse) chosen = ow_sparse_new(tumors->count, cohort->columns, links, false);
    for (uint32_t i = 0; i < tumors->count; i++) {
        uint32_t burden = ow_sparse_degree(cohort, tumors->samples[i]);
        memcpy(chosen->column + chosen->start[i], cohort->column + cohort->start[tumors->samples[i]],
               burden * sizeof(uint32_t));
        chosen->start[i + 1] = chosen->start[i] + burden;
    }
    return ow_sparse_transpose(chosen);
}
