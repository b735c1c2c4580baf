/* Works out which genes were assayed in each sample, so that "not sequenced" is never taken for
 * "not mutated". The surest evidence wins: a panel's list of genes, then a panel's name, then the genes
 * that a matrix names, and last how the variants of a file spread over the genes. */
#include <math.h>

#include "base/order.h"
#include "base/text.h"
#include "data/cohort/cohort.h"
#include "data/join.h"

enum {
    FEW_SAMPLES = 5,    /* a file with fewer is judged together with all such files */
    FEW_VARIANTS = 40,  /* too few to tell a panel from an exome */
    LARGE_PANEL = 2000, /* clinical panels have up to 1,500 genes */
    SMALL_EXOME = 12000,
    MOST_NAMED = 6,
    MOST_PANELS = 2000, /* each has a flag for every gene */
};

typedef enum {
    NAMED,         /* by a panel matrix or a clinical column */
    MATRIX,        /* its file has a row or a column for every gene that was assayed */
    ONLY_VARIANTS, /* its file lists what was found and nothing else */
} Origin;

/* A panel whose genes are still being gathered. */
typedef struct Draft {
    OwPanel panel; /* first, so that the samples can point at it */
    Origin origin;
    uint32_t *carriers;    /* per gene: the samples with a variant in it; NULL if the genes are known */
    struct Draft *same_as; /* the draft of another file, which has taken this one's carriers */
    bool is_inferred, has_more_files, is_in_use;
} Draft;

static const Draft EXOME = {0};

typedef struct {
    OwJoin *join;
    OwCohort *cohort;
    GHashTable *named;    /* a folded name -> OwPanel */
    GHashTable *matrices; /* the flags of a matrix's genes, as GBytes -> OwPanel */
    Draft *of_small_files;
} Survey;

static Draft *draft_of(const OwPanel *panel)
{
    return (Draft *)panel;
}

static void free_draft(void *data)
{
    Draft *draft = data;
    g_free(draft->panel.has);
    g_free(draft->carriers);
    g_free(draft);
}

/* Takes over `has`. Without it, the genes are inferred later from the variants. */
static Draft *add_draft(OwCohort *cohort, Origin origin, const char *name, bool *has)
{
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){.panel = {.name = name, .has = has}, .origin = origin};
    if (!has)
        draft->carriers = g_new0(uint32_t, cohort->gene_count + 1);
    g_ptr_array_add(cohort->all_panels, draft);
    return draft;
}

/* A flag for each gene: a copy of the panel's, or none set if it is NULL. */
static bool *genes_of(const OwCohort *cohort, const OwPanel *panel)
{
    size_t size = (cohort->gene_count + 1) * sizeof(bool);
    return panel ? g_memdup2(panel->has, size) : g_malloc0(size);
}

static const OwPanel *new_named_panel(const Survey *survey, const char *name)
{
    const OwDataset *data = survey->join->data;
    unsigned layer = ow_dataset_find_layer(data, "panel");
    const OwSparse *lists = ow_dataset_links(data, layer, OW_GENE);
    uint32_t row = lists ? ow_naming_find(ow_layer(data, layer)->naming, name) : OW_NONE;
    if (row != OW_NONE) {
        bool *has = genes_of(survey->cohort, NULL);
        for (uint32_t entry = lists->start[row]; entry < lists->start[row + 1]; entry++)
            has[lists->column[entry]] = true;
        return &add_draft(survey->cohort, NAMED, name, has)->panel;
    }
    if (g_regex_match_simple("^w[egx]s([/_ ]w[egx]s)?$|exome|genome", name, G_REGEX_CASELESS, 0))
        return &EXOME.panel;
    return &add_draft(survey->cohort, NAMED, name, NULL)->panel;
}

static const OwPanel *panel_named(const Survey *survey, const char *name)
{
    g_autofree char *key = ow_fold(name);
    if (!g_hash_table_contains(survey->named, key))
        g_hash_table_insert(survey->named, g_strdup(key), (void *)new_named_panel(survey, name));
    return g_hash_table_lookup(survey->named, key);
}

static const OwPanel *panel_of_list(Survey *survey, const OwSource *source, OwKind kind, bool is_small)
{
    if (kind != OW_MUTATION)
        return &EXOME.panel;
    if (!is_small)
        return &add_draft(survey->cohort, ONLY_VARIANTS, source->name, NULL)->panel;
    if (!survey->of_small_files)
        survey->of_small_files = add_draft(survey->cohort, ONLY_VARIANTS, source->name, NULL);
    return &survey->of_small_files->panel;
}

/* What decides a sample's panel in a matrix. */
typedef struct {
    const OwPanel *earlier;  /* from other files, or NULL */
    const uint32_t *missing; /* ascending, among the source's own genes */
    uint32_t missing_count;
} Coverage;

/* The genes of the source that are not missing, and the earlier ones. */
static OwPanel *panel_of_matrix(const Survey *survey, const OwSource *source, Coverage coverage)
{
    const OwNames *genes = ow_source_find_names(source, "gene");
    const uint32_t *nodes = ow_join_nodes_of(survey->join, genes);
    g_autofree bool *has = genes_of(survey->cohort, coverage.earlier);
    for (uint32_t i = 0, count = ow_names_count(genes), next = 0; i < count; i++) {
        if (next < coverage.missing_count && coverage.missing[next] == i)
            next++;
        else
            has[nodes[i]] = true;
    }
    g_autoptr(GBytes) key = g_bytes_new_static(has, survey->cohort->gene_count * sizeof *has);
    if (!g_hash_table_contains(survey->matrices, key))
        g_hash_table_insert(survey->matrices, g_bytes_ref(key),
                            add_draft(survey->cohort, MATRIX, source->name, g_steal_pointer(&has)));
    return g_hash_table_lookup(survey->matrices, key);
}

/* The same, made once for the samples that are alike. NULL if they differ in too many ways. */
static const OwPanel *panel_of_sample(const Survey *survey, const OwSource *source, Coverage coverage,
                                      GHashTable *known)
{
    GString *bytes = g_string_new_len((const char *)&coverage.earlier, sizeof(const OwPanel *));
    g_string_append_len(bytes, (const char *)coverage.missing,
                        (gssize)(coverage.missing_count * sizeof(uint32_t)));
    g_autoptr(GBytes) key = g_string_free_to_bytes(bytes);
    if (!g_hash_table_contains(known, key) &&
        (coverage.missing_count == 0 || g_hash_table_size(known) < MOST_PANELS))
        g_hash_table_insert(known, g_bytes_ref(key), panel_of_matrix(survey, source, coverage));
    return g_hash_table_lookup(known, key);
}

static GHashTable *new_table_of_bytes(void)
{
    return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
}

/* The file with the most genes gives a sample its panel. If that is a matrix, the others add their genes. */
static void enrol_samples_of(Survey *survey, const OwRelation *relation, OwKind kind)
{
    const OwSource *source = relation->source;
    const OwNames *samples = ow_source_find_names(source, "sample");
    const uint32_t *nodes = ow_join_nodes_of(survey->join, samples);
    uint32_t count = ow_names_count(samples);
    bool is_matrix = relation->flags & OW_NAMES_ASSAYED_GENES;
    const OwPanel *listed = is_matrix ? NULL : panel_of_list(survey, source, kind, count < FEW_SAMPLES);
    g_autoptr(OwSparse) missing =
        ow_entries_matrix(&relation->unassayed, count, ow_names_count(relation->to));
    g_autoptr(GHashTable) by_coverage = new_table_of_bytes();
    uint32_t unheeded = 0;
    /* By name, so that the order of the file does not decide which patterns are past the limit. */
    g_autofree uint32_t *order = ow_sequence(count);
    g_autofree uint32_t *keys = g_memdup2(nodes, count * sizeof *nodes);
    ow_sort_keys(keys, order, count);
    for (uint32_t rank = 0; rank < count && keys[rank] != OW_NONE; rank++) {
        uint32_t i = order[rank];
        const OwPanel **panel = &survey->cohort->panels[kind][nodes[i]];
        if (!*panel && listed)
            *panel = listed;
        if (*panel && (draft_of(*panel)->origin != MATRIX || (listed && count < FEW_SAMPLES)))
            continue;
        Coverage coverage = {*panel, missing->column + missing->start[i],
                             is_matrix ? ow_sparse_degree(missing, i) : 0};
        const OwPanel *own = panel_of_sample(survey, source, coverage, by_coverage);
        unheeded += !own;
        *panel = own ? own : panel_of_sample(survey, source, (Coverage){.earlier = *panel}, by_coverage);
    }
    if (unheeded > 0)
        ow_join_note(
            survey->join,
            "%s: its missing values fall in over %d patterns, so in %u samples they count as unaltered",
            source->name, MOST_PANELS, unheeded);
}

static int most_genes_first(const void *a, const void *b)
{
    uint32_t first = ow_names_count(ow_source_find_names((*(OwRelation *const *)a)->source, "gene"));
    uint32_t second = ow_names_count(ow_source_find_names((*(OwRelation *const *)b)->source, "gene"));
    return (first < second) - (first > second);
}

static void enrol_from_alterations(Survey *survey, GPtrArray *relations)
{
    g_ptr_array_sort(relations, most_genes_first);
    for (unsigned i = 0; i < relations->len; i++)
        for (OwKind kind = 0; kind < OW_KINDS; kind++)
            if (ow_relation_kinds(relations->pdata[i]) & OW_KIND(kind))
                enrol_samples_of(survey, relations->pdata[i], kind);
}

/* The panel that most samples have for a kind; NULL if none was assayed for it. */
static const OwPanel *usual_panel(const OwCohort *cohort, OwKind kind)
{
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    const OwPanel *usual = NULL;
    unsigned most = 0;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        const OwPanel *panel = cohort->panels[kind][sample];
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, panel)) + 1;
        g_hash_table_insert(uses, (void *)panel, GUINT_TO_POINTER(count));
        if (panel && count > most) {
            usual = panel;
            most = count;
        }
    }
    return usual;
}

/* Case lists add the samples in which nothing was found. Returns the kinds for which they add any. */
static OwKinds enrol_from_lists(const Survey *survey)
{
    OwCohort *cohort = survey->cohort;
    const OwPanel *usual[OW_KINDS];
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        usual[kind] = usual_panel(cohort, kind);
    OwKinds listed = 0;
    for (unsigned s = 0; s < survey->join->sources->len; s++) {
        const OwSource *source = survey->join->sources->pdata[s];
        const uint32_t *nodes = ow_join_nodes_of(survey->join, ow_source_find_names(source, "sample"));
        for (unsigned i = 0; source->enrolled && i < source->enrolled->len; i++) {
            OwKinds kinds = g_array_index(source->enrolled, uint8_t, i);
            for (OwKind kind = 0; kind < OW_KINDS && nodes[i] != OW_NONE; kind++) {
                if (kinds & OW_KIND(kind) && !cohort->panels[kind][nodes[i]]) {
                    cohort->panels[kind][nodes[i]] = usual[kind];
                    listed |= OW_KIND(kind);
                }
            }
        }
    }
    return listed;
}

/* A file of fusions names only the samples that have one, and so do GENIE's case list and panel matrix. */
static void assume_all_assayed_for_fusions(const Survey *survey)
{
    const OwCohort *cohort = survey->cohort;
    uint32_t added = 0;
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        if (!cohort->panels[OW_FUSION][sample]) {
            cohort->panels[OW_FUSION][sample] = &EXOME.panel;
            added++;
        }
    }
    if (added > 0)
        ow_join_note(
            survey->join,
            "no case list names a sample without a fusion, so all are taken to have been assayed for them");
}

static void apply_panel_names(const Survey *survey, OwKind kind)
{
    static const char *const GENERAL_COLUMNS[] = {"gene_panel", "seq_assay_id", "panel"};
    const OwDataset *data = survey->join->data;
    const char *const *names = ow_dataset_attribute(data, OW_SAMPLE, ow_kind_panel_column(kind));
    for (size_t i = 0; !names && kind != OW_METHYLATION && i < G_N_ELEMENTS(GENERAL_COLUMNS); i++)
        names = ow_dataset_attribute(data, OW_SAMPLE, GENERAL_COLUMNS[i]);
    for (uint32_t sample = 0; names && sample < survey->cohort->sample_count; sample++)
        if (names[sample] && survey->cohort->panels[kind][sample])
            survey->cohort->panels[kind][sample] = panel_named(survey, names[sample]);
}

/* Fusions are left out: their partners lie outside the panel. */
static void count_carriers(const OwCohort *cohort)
{
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        const uint32_t *counted = NULL;
        for (uint32_t i = cohort->start[sample]; i < cohort->start[sample + 1]; i++) {
            OwKind kind = ow_class_kind(ow_variant_of(cohort, &cohort->alterations[i])->class);
            const Draft *draft = draft_of(cohort->panels[kind][sample]);
            if (kind == OW_FUSION || !draft || !draft->carriers)
                continue;
            uint32_t *carriers = &draft->carriers[cohort->alterations[i].gene];
            *carriers += carriers != counted;
            counted = carriers;
        }
    }
}

/* Whether too many of the other's variants lie in genes that this one lacks. By Good and Turing, chance
 * leaves out the share that its own genes with one variant have. */
static bool is_narrower(const Draft *draft, const Draft *other, uint32_t gene_count)
{
    const double leeway = 4; /* on the odds, since other cancers mutate other genes */
    double alone = 0;
    double repeated = 0;
    double outside = 0;
    double inside = 0;
    for (uint32_t gene = 0; gene < gene_count; gene++) {
        uint32_t own = draft->carriers[gene];
        *(own == 1 ? &alone : &repeated) += own;
        *(own == 0 ? &outside : &inside) += other->carriers[gene];
    }
    return (outside - 2) / (inside + 1) > leeway * (alone + 2) / (repeated + 1);
}

/* One study is often dealt into many files, each too small to show the whole panel. */
static void pool_files_of_one_assay(OwCohort *cohort)
{
    g_autoptr(GPtrArray) assays = g_ptr_array_new();
    for (unsigned i = 0; i < cohort->all_panels->len; i++) {
        Draft *draft = cohort->all_panels->pdata[i];
        if (draft->origin != ONLY_VARIANTS)
            continue;
        for (unsigned a = 0; a < assays->len && !draft->same_as; a++)
            if (!is_narrower(draft, assays->pdata[a], cohort->gene_count) &&
                !is_narrower(assays->pdata[a], draft, cohort->gene_count))
                draft->same_as = assays->pdata[a];
        if (!draft->same_as) {
            g_ptr_array_add(assays, draft);
            continue;
        }
        draft->same_as->has_more_files = true;
        for (uint32_t gene = 0; gene < cohort->gene_count; gene++)
            draft->same_as->carriers[gene] += draft->carriers[gene];
    }
}

/* Variants keep landing on new genes in an exome, and run out of new genes in a panel. Chao's estimator
 * (1984) gives the unseen genes from those seen once and twice; here it errs on the high side. */
static bool looks_like_panel(const Draft *draft, uint32_t gene_count)
{
    double seen = 0;
    double once = 0;
    double twice = 0;
    double variants = 0;
    for (uint32_t gene = 0; gene < gene_count; gene++) {
        seen += draft->carriers[gene] > 0;
        once += draft->carriers[gene] == 1;
        twice += draft->carriers[gene] == 2;
        variants += draft->carriers[gene];
    }
    if (draft->origin == NAMED)
        return seen < LARGE_PANEL || once < seen / 10;
    double unseen = once * once / (2 * MAX(twice - 2 * sqrt(twice), 0.25));
    if (variants < FEW_VARIANTS || seen > SMALL_EXOME)
        return false;
    return seen + unseen < LARGE_PANEL || unseen < seen / 50;
}

static void settle_genes(const OwCohort *cohort, Draft *draft)
{
    OwPanel *panel = &draft->panel;
    draft->is_inferred = draft->carriers && !draft->same_as && looks_like_panel(draft, cohort->gene_count);
    if (draft->is_inferred)
        panel->has = genes_of(cohort, NULL);
    for (uint32_t gene = 0; panel->has && gene < cohort->gene_count; gene++) {
        if (draft->is_inferred)
            panel->has[gene] = draft->carriers[gene] > 0;
        panel->gene_count += panel->has[gene];
    }
    g_clear_pointer(&draft->carriers, g_free);
}

/* Points the samples past the drafts that were pooled or turned out to be exomes. */
static void settle_samples(OwCohort *cohort, OwKind kind)
{
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        Draft *draft = draft_of(cohort->panels[kind][sample]);
        if (!draft)
            continue;
        draft = draft->same_as ? draft->same_as : draft;
        if (draft->panel.has)
            draft->is_in_use = true;
        cohort->panels[kind][sample] = draft->panel.has ? &draft->panel : &EXOME.panel;
        cohort->kinds |= OW_KIND(kind);
    }
}

/* A panel finds the fusions of its own genes, whatever their partners are. So a gene counts as assayed for
 * fusions if it is on the panel, or was seen in a fusion there. */
static void widen_panels_for_fusions(OwCohort *cohort)
{
    g_autoptr(GHashTable) widened = g_hash_table_new(NULL, NULL);
    for (uint32_t sample = 0; sample < cohort->sample_count; sample++) {
        const OwPanel *base = cohort->panels[OW_FUSION][sample];
        if (base == &EXOME.panel)
            base = cohort->panels[OW_MUTATION][sample];
        if (!base || !base->has)
            continue;
        Draft *draft = g_hash_table_lookup(widened, base);
        if (!draft) {
            draft = add_draft(cohort, MATRIX, base->name, genes_of(cohort, base));
            draft->panel.gene_count = base->gene_count;
            g_hash_table_insert(widened, (void *)base, draft);
        }
        cohort->panels[OW_FUSION][sample] = &draft->panel;
        for (uint32_t i = cohort->start[sample]; i < cohort->start[sample + 1]; i++) {
            const OwAlteration *alteration = &cohort->alterations[i];
            if (ow_variant_of(cohort, alteration)->class != OW_REARRANGEMENT)
                continue;
            draft->panel.gene_count += !draft->panel.has[alteration->gene];
            draft->panel.has[alteration->gene] = true;
        }
    }
}

static void note_assumptions(const Survey *survey)
{
    g_autoptr(GPtrArray) unlisted = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < survey->cohort->all_panels->len; i++) {
        const Draft *draft = survey->cohort->all_panels->pdata[i];
        if (!draft->is_inferred || !draft->is_in_use)
            continue;
        if (draft->origin == NAMED)
            g_ptr_array_add(unlisted,
                            g_strdup_printf("%s (%u genes)", draft->panel.name, draft->panel.gene_count));
        else
            ow_join_note(survey->join,
                         "%s%s: taken for a gene panel, since its variants keep to %u genes; "
                         "other genes count as not assayed",
                         draft->panel.name, draft->has_more_files ? " and the files like it" : "",
                         draft->panel.gene_count);
    }
    if (unlisted->len == 0)
        return;
    g_autofree char *list = ow_list_names((const char *const *)unlisted->pdata, unlisted->len, MOST_NAMED);
    ow_join_note(survey->join,
                 "no file lists the genes of these panels, so each is taken to hold the genes that are "
                 "altered in its samples: %s",
                 list);
}

void ow_join_panels(OwJoin *join, GPtrArray *relations)
{
    OwCohort *cohort = join->data->cohort;
    cohort->all_panels = g_ptr_array_new_with_free_func(free_draft);
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        cohort->panels[kind] = g_new0(const OwPanel *, cohort->sample_count + 1);
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) matrices = new_table_of_bytes();
    Survey survey = {.join = join, .cohort = cohort, .named = named, .matrices = matrices};

    enrol_from_alterations(&survey, relations);
    OwKinds listed = enrol_from_lists(&survey);
    if (!(listed & OW_KIND(OW_FUSION)) && usual_panel(cohort, OW_FUSION))
        assume_all_assayed_for_fusions(&survey);
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        apply_panel_names(&survey, kind);

    count_carriers(cohort);
    pool_files_of_one_assay(cohort);
    for (unsigned i = 0; i < cohort->all_panels->len; i++)
        settle_genes(cohort, cohort->all_panels->pdata[i]);
    for (OwKind kind = 0; kind < OW_KINDS; kind++)
        settle_samples(cohort, kind);
    note_assumptions(&survey);
    widen_panels_for_fusions(cohort);
}
