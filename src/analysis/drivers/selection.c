#include "analysis/drivers/selection.h"

#include <math.h>

#include "base/statistics.h"

enum { STEPS_PER_UNIT = 20 };
/* Tumors with fewer mutations than this part of the median are more often impure than quiet. */
static const double LEAST_BURDEN = 0.25;
/* A weight is the log likelihood ratio of a mutation, if a driver multiplies the rate of its class by 1 + the
 * boost in a median tumor. The boost falls with the burden, to this power. */
static const double BURDEN_POWER = -0.75;
static const double BOOSTS[OW_FRAMESHIFT + 1][OW_ARMS] = {
    [OW_UNCLASSIFIED] = {3, 3},  [OW_PROMOTER] = {0.2, 3},  [OW_MISSENSE] = {0.2, 3},
    [OW_IN_FRAME] = {0.2, 3},    [OW_NONSENSE] = {40, 0.3}, [OW_SPLICE] = {15, 0.3},
    [OW_FRAMESHIFT] = {15, 0.3},
};
/* The mutations of one class at one locus weigh as much as so many, or if missense as the root of their
 * number. Hotspots have their own arm, and piles of truncations are mostly artefacts and microsatellites. */
static const float MOST_AT_LOCUS = 1.5F;
/* The part of a mutation that is taken off a sum, since the approximation is continuous. */
static const double CONTINUITY = 0.3;
/* An outlier's mutations cluster too, so its evidence of clustering counts only to this power, though
 * it never loses more than OUTLIER_REACH in the log of p. */
static const double OUTLIER_CLUSTERING = 0.3, OUTLIER_REACH = 15;
/* Genes differ in their exons and in their codons that can become stops. This tells only in very long ones.
 */
static const double TRUNCATION_VARIANCE = 0.04;
/* Above this log of p, the chance of being an outlier changes nothing that matters. */
static const double UNREMARKABLE = -2;

static void weigh_classes(OwSelectionTest *test)
{
    const OwMutations *mutations = test->passengers->mutations;
    uint32_t count = mutations->patient_count;
    g_autofree float *indels = g_new0(float, count + 1);
    for (uint32_t patient = 0; patient < count; patient++)
        if (mutations->patients[patient].burden > 0)
            indels[patient] = (float)mutations->patients[patient].indels + 2;
    double usual_pace = test->passengers->usual_pace;

    double usual_indels = ow_median_of_positive(indels, count);
    for (uint32_t patient = 0; patient < count; patient++) {
        double burden = fmax(test->passengers->pace[patient] / usual_pace, LEAST_BURDEN);
        double for_any = pow(burden, BURDEN_POWER);
        double for_indels = fmin(for_any, pow(indels[patient] / usual_indels, BURDEN_POWER));
        for (OwClass class = OW_UNCLASSIFIED; class <= OW_FRAMESHIFT; class ++) {
            double rarity = class == OW_IN_FRAME || class == OW_FRAMESHIFT ? for_indels : for_any;
            for (OwTestArm arm = 0; arm < OW_ARMS && mutations->by_class[class] > 0; arm++)
                test->weights[patient][arm][class] = (uint8_t)MIN(
                    OW_WEIGHT_STEPS - 1, lround(STEPS_PER_UNIT * log1p(BOOSTS[class][arm] * rarity)));
        }
    }
}

typedef struct {
    uint32_t count;
    uint32_t sums[OW_ARMS];
} Weighing;

static float part_at_locus(OwClass class, unsigned count)
{
    if (count == 1)
        return 1;
    float worth = class == OW_MISSENSE || class == OW_PROMOTER ? MAX(MOST_AT_LOCUS, sqrtf((float)count))
                                                               : MOST_AT_LOCUS;
    return worth / (float)count;
}

/* Adds `share` to `frequencies` (optional) for each weight. */
static Weighing weigh_gene(const OwSelectionTest *test, const GArray *mutations,
                           double (*frequencies)[OW_WEIGHT_STEPS], double share)
{
    Weighing weighing = {0};
    const OwMutation *all = (const OwMutation *)mutations->data;
    for (unsigned first = 0, past = 0; first < mutations->len; first = past) {
        while (past < mutations->len && all[past].locus == all[first].locus &&
               all[past].class == all[first].class)
            past++;
        if (all[first].class == OW_SILENT)
            continue;
        float part = all[first].locus == 0 ? 1 : part_at_locus(all[first].class, past - first);
        for (const OwMutation *mutation = all + first; mutation < all + past; mutation++) {
            for (OwTestArm arm = 0; arm < OW_ARMS; arm++) {
                unsigned weight = test->weights[mutation->patient][arm][mutation->class];
                if (part < 1)
                    weight = (unsigned)lroundf((float)weight * part);
                weighing.sums[arm] += weight;
                if (frequencies)
                    frequencies[arm][weight] += share;
            }
        }
        weighing.count += past - first;
    }
    return weighing;
}

/* Passengers weigh what the group's mutations do, with no gene giving many more of them than it should have.
 */
static void tabulate_arms(OwSelectionTest *test)
{
    const OwPassengers *passengers = test->passengers;
    double frequencies[OW_ARMS][OW_WEIGHT_STEPS] = {{0}};
    const OwMutations *all = passengers->mutations;
    /* A patient's bare pairs all weigh the same, so they are added up before they are weighed. */
    g_autofree double *bare = g_new0(double, all->patient_count + 1);
    g_autoptr(GArray) mutations = g_array_new(false, false, sizeof(OwMutation));
    for (uint32_t gene = 0; gene < passengers->genes->count; gene++) {
        uint32_t count = ow_mutations_changing(all, gene);
        if (count == 0)
            continue;
        double plausible = MIN(1, ow_most_plausible(passengers->baseline[gene]) / count);
        if (all->details) {
            ow_mutations_of_gene(all, gene, OW_NONE, mutations);
            weigh_gene(test, mutations, frequencies, plausible * plausible);
            continue;
        }
        for (uint32_t i = all->start[gene]; i < all->start[gene + 1]; i++)
            bare[ow_mutation_patient(all, i)] += plausible * plausible;
    }
    for (OwTestArm arm = 0; arm < OW_ARMS; arm++) {
        for (uint32_t patient = 0; patient < all->patient_count; patient++)
            frequencies[arm][test->weights[patient][arm][OW_UNCLASSIFIED]] += bare[patient];
        ow_weighted_count_init(&test->arms[arm], frequencies[arm]);
    }
}

OwSelectionTest *ow_selection_test_new(const OwScene *scene, const OwGroup *group)
{
    OwSelectionTest *test = g_new(OwSelectionTest, 1);
    test->passengers = ow_passengers_new(scene, group);
    test->weights = g_malloc0_n(group->patient_count + 1, sizeof *test->weights);
    test->piling = ow_piling_of(test->passengers);
    weigh_classes(test);
    tabulate_arms(test);
    return test;
}

void ow_selection_test_free(OwSelectionTest *test)
{
    ow_passengers_free(test->passengers);
    g_free(test->weights);
    g_free(test);
}

static double log_of_sum(double log_a, double log_b)
{
    return fmax(log_a, log_b) + log1p(exp(-fabs(log_a - log_b)));
}

/* Fisher's method. */
static double joined(double first, double second)
{
    return first + second + log1p(-first - second);
}

/* The harmonic mean of the two p values. */
static double either(double first, double second)
{
    return M_LN2 - log_of_sum(-first, -second);
}

static void test_arms(const OwSelectionTest *test, const Weighing *weighing, OwCount passengers,
                      double *log_p)
{

    const OwCount counts[OW_ARMS] = {
        [OW_LOSS_ARM] = {passengers.mean, 1 / (1 / passengers.size + TRUNCATION_VARIANCE)},
        [OW_GAIN_ARM] = passengers};
    for (OwTestArm arm = 0; arm < OW_ARMS; arm++)
        log_p[arm] = ow_weighted_count_log_p(&test->arms[arm], counts[arm],
                                             weighing->sums[arm] * (1 - CONTINUITY / weighing->count));
}

static double mixed(double ordinary, double as_outlier, double outlier_chance)
{
    return log_of_sum(log1p(-outlier_chance) + ordinary, log(outlier_chance) + as_outlier);
}

OwSelection ow_selection_of(const OwSelectionTest *test, uint32_t gene, const GArray *mutations)
{
    const OwPassengers *passengers = test->passengers;
    OwSelection selection = {0};
    Weighing weighing = weigh_gene(test, mutations, NULL, 0);
    if (weighing.count == 0)
        return selection;
    test_arms(test, &weighing, ow_ordinary_passengers(passengers, gene), selection.arms);
    if (weighing.count > 1)
        selection.clustering =
            ow_clustering_log_p(&test->piling, mutations, passengers->genes->of[gene].length);
    double as_oncogene = joined(selection.arms[OW_GAIN_ARM], selection.clustering);
    selection.if_ordinary = either(selection.arms[OW_LOSS_ARM], as_oncogene);
    if (fmin(as_oncogene, selection.arms[OW_LOSS_ARM]) < UNREMARKABLE) {
        double outlier[OW_ARMS];
        test_arms(test, &weighing, ow_outlier_passengers(passengers, gene), outlier);
        double chance = ow_outlier_chance(passengers, gene);
        as_oncogene = mixed(as_oncogene,
                            joined(outlier[OW_GAIN_ARM], fmin(selection.clustering * OUTLIER_CLUSTERING,
                                                              selection.clustering + OUTLIER_REACH)),
                            chance);
        for (OwTestArm arm = 0; arm < OW_ARMS; arm++)
            selection.arms[arm] = mixed(selection.arms[arm], outlier[arm], chance);
    }
    selection.all = either(selection.arms[OW_LOSS_ARM], as_oncogene);
    return selection;
}
