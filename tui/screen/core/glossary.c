#include "tui/screen/core/glossary.h"

static const char *const glossary[][2] = {
    {"score", "what the order follows; it compares rows of one table, and is no probability"},
    {"z", "how many standard deviations the score stands above what chance gives; in a ranking, chance is "
          "random seeds with as many neighbors"},
    {"specificity", "how many times higher the score is than for other cancers, groups or tumors"},
    {"flags", "\"hub\" ranks high for any seeds; \"other cancer\" is a known gene of other cancers, but not "
              "of this one"},
    {"move",
     "places gained against the state before the last change or run of slider keys, or against the pin"},
    {"before", "the share before the sliders moved, or in the pinned state"},
    {"via", "the seed that gives the gene most of its score"},
    {"via_share", "that seed's part of the score: near 1, the gene stands or falls with one seed"},
    {"known", "whether it is a seed, or already linked to the picked cancer or tumor (◆)"},
    {"cancer_gene", "the list of known cancer genes that has it (*)"},
    {"p", "the chance of a result this strong if there were nothing to find"},
    {"q", "the share of false findings to expect among the rows at least this strong"},
    {"patients", "each patient counts once, however many samples they gave"},
    {"tumors", "the patients with an alteration; each counts once, however many samples they gave"},
    {"assayed", "the patients in whom an alteration would have been seen"},
    {"expected", "how many there would be by chance"},
    {"chance", "the probability that this alteration drives the tumor, judged from the other patients"},
    {"others", "other patients of the group with this gene altered"},
    {"hotspot", "the residue of the protein that is changed most often"},
    {"q_no_network", "the same from this cohort alone, with no weight from a list of known drivers"},
    {"hotspot_tumors", "the patients with that residue changed"},
    {"support",
     "its neighbors in the network among the best genes; they explain, and add nothing to the score"},
    {"role", "what the kinds of mutation suggest: an oncogene has hotspots, a tumor suppressor is truncated"},
    {"change", "in the protein: R132H is arginine 132 replaced by histidine; for a fusion, the partner"},
    {"class", "what the alteration does to the gene or its protein"},
    {"both", "the patients with both genes altered"},
    {"relation",
     "exclusive genes are altered together less often than expected, co-occurring ones more often"},
    {"status", "a candidate misses significance, so it may well be chance"},
    {"degree", "the number of neighbors in the networks in use"},
    {"weight", "the strength of the edge, from 0 to 1"},
    {"share", "its part of the whole"},
    {"source", "where this part of the score comes from, and the strongest path from there"},
    {"round", "trwr walks twice: round one starts from the genes of all cancers, and round two from this "
              "cancer's seeds, among the genes that round one ranks best"},
    {"path", "the strongest way through the network"},
    {"overlap", "how many of the genes are in the gene set"},
    {"stability", "how often the same tumors stay together when the cohort is resampled"},
    {"burden", "a patient's mutations that count; in a cohort with none, their other alterations"},
    {"burden_only", "the share of belonging to the subtype that burden explains: near 1, it is nothing more"},
    {"lacks", "the genes that are altered less often here than in the other subtypes"},
    {"events", "the patients who died, or had the event, while they were followed"},
    {"median", "the time by which half of the group had the event"},
    {"hazard_ratio", "the rate of events against the first group's: above 1 is worse"},
    {"p_all", "the p of all groups together; each row's p is against the first group"},
    {"p_proportional", "a small one says that the hazard ratio changes with time"},
    {"odds_ratio", "the odds of carrying it in the first group, over those in the second"},
    {"low", "the lower end of the 95% confidence interval"},
    {"high", "the upper end of the 95% confidence interval"},
    {"auc", "the chance that a hidden true gene outranks another gene: 0.5 is guessing and 1 is perfect"},
    {"auc_pooled", "the AUC with all tumors thrown together, as in the paper; it also rewards knowing which "
                   "tumors have many mutations"},
    {"auc_se", "the standard error of the AUC; a difference of less than twice that may well be noise"},
    {"ap", "average precision: the share of true genes among those ranked above a true gene"},
    {"cases", "how many genes or links were hidden and then looked for"},
    {"top1", "the cases that were found in the top 1% of their ranking"},
    {"top5", "the cases that were found in the top 5% of their ranking"},
    {"top10", "the cases that were found in the top 10% of their ranking"},
    {"hold", "what is hidden: all of a gene's links to cancers, or one link"},

    {"heat",
     "heat spreads from the seeds along the network's edges, and a gene's score is the heat that reaches it"},
    {"heat alpha", "how far the heat spreads: at 0 it stays on the seeds, and high values favor hubs"},
    {"heat M", "the number of steps in which it spreads, and so the longest path from a seed"},
    {"heat gamma",
     "the part of the heat that follows edges; the rest, called teleport, goes to all genes alike"},
    {"trwr", "two random walks over genes, miRNAs, lncRNAs and cancers: one from what is known of all "
             "cancers, and one from this cancer's seeds"},
    {"trwr alpha", "the weight of round one, which is alike for all cancers; round two, from this cancer's "
                   "seeds, has the rest"},
    {"trwr sigma", "the part of the genes, the best of round one, that round two walks on"},
    {"trwr eta", "how the walk's starts are shared among the cancer's genes, its miRNAs, its lncRNAs and the "
                 "cancer itself"},
    {"gamma",
     "the chance, at each step, that the walk starts again at a seed: high values stay near the seeds"},
    {"delta", "the chance that a step goes to another layer, such as from a gene to a miRNA"},
    {"damping", "how much less a gene with few edges passes on, so that a seed's only neighbor does not lead "
                "the ranking; 0 is the paper's model"},
    {"evidence", "how much a gene's own mutations in the cohort multiply its score; 0 is the paper's model"},
    {"matrix", "degree: a gene shares its heat among its edges; laplacian: every edge carries as much, so "
               "hubs cool fast"},
    {"ensemble", "a model fitted to the loaded data, which weighs several kinds of evidence"},
};

const char *glossary_meaning(const char *term)
{
    for (size_t i = 0; i < G_N_ELEMENTS(glossary); i++)
        if (g_str_equal(glossary[i][0], term))
            return glossary[i][1];
    return NULL;
}

void glossary_add(Pane *help, const char *term, const char *value, const char *meaning)
{
    bool has_value = value && *value;
    meaning = meaning ? meaning : glossary_meaning(term);
    if (has_value)
        prose_add(help, STYLE_HEADING, term, TERM_MARGIN, STYLE_STRONG, value);
    if (meaning)
        prose_add(help, STYLE_HEADING, has_value ? "" : term, TERM_MARGIN, STYLE_PLAIN, meaning);
}

void glossary_add_row(Pane *help, const OwTable *table, size_t row)
{
    for (size_t column = 0; column < ow_table_columns(table); column++) {
        char buffer[OW_CELL_SIZE];
        glossary_add(help, ow_table_column(table, column)->name, ow_table_text(table, row, column, buffer),
                     NULL);
    }
}
