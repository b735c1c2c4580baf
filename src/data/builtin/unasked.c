#include "data/builtin/unasked.h"

#include <string.h>

#include "data/builtin/human_genes.h"
#include "data/builtin/pack.h"
#include "data/names/spelling.h"

/* About so many names tell a file's species as well as all of them do. */
enum { SAMPLED = 200 };
/* Genome-wide files name clones that HGNC lacks. Nodes that are merely numbered hit many Entrez ids. */
static const double HUMAN_SHARE = 0.6;
static const double HUMAN_SHARE_OF_NUMBERS = 0.95;

/* A name's hash decides whether it is tried, so that the order of rows does not. */
static double share_that(const OwNames *names, bool (*test)(const char *name))
{
    uint32_t count = ow_names_count(names);
    uint32_t tried = 0;
    uint32_t passed = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (g_str_hash(ow_names_text(names, i)) % (count / SAMPLED + 1) != 0)
            continue;
        tried++;
        passed += test(ow_names_text(names, i));
    }
    return tried > 0 ? (double)passed / tried : 0;
}

static bool is_capitalised(const char *name)
{
    return g_ascii_isupper(name[0]) && g_ascii_islower(name[1 + strspn(name + 1, "0123456789")]) &&
           !strstr(name, "orf");
}

static bool is_number(const char *name)
{
    return name[strspn(name, "0123456789")] == '\0';
}

static bool is_human(const char *name)
{
    if (ow_is_human_gene(name))
        return true;
    g_autofree char *bare = ow_undecorated_symbol(name);
    if (!bare)
        bare = ow_unversioned_id(name);
    return bare && ow_is_human_gene(bare);
}

bool ow_names_look_rodent(const OwNames *names)
{
    return share_that(names, is_capitalised) > HUMAN_SHARE;
}

typedef enum { NO_GENES, OTHER_GENES, HUMAN_GENES, RODENT_GENES } Species;

/* One human file is enough, since the others may go by ids that only the user's tables know. */
static Species species_of(const GPtrArray *sources)
{
    Species species = NO_GENES;
    for (unsigned s = 0; s < sources->len; s++) {
        const OwSource *source = sources->pdata[s];
        if (ow_source_is_as_given(source))
            return OTHER_GENES;
        const OwNames *names = ow_source_find_names(source, "gene");
        if (!names || ow_names_count(names) == 0)
            continue;
        if (ow_names_look_rodent(names))
            return RODENT_GENES;
        if (species == HUMAN_GENES)
            continue;
        double least = share_that(names, is_number) > HUMAN_SHARE ? HUMAN_SHARE_OF_NUMBERS : HUMAN_SHARE;
        species = share_that(names, is_human) >= least ? HUMAN_GENES : OTHER_GENES;
    }
    return species;
}

typedef struct {
    OwParts named; /* loaded by name */
    bool network, id_table, cancers;
} Own;

static Own own_data(const GPtrArray *sources)
{
    Own own = {0};
    for (unsigned s = 0; s < sources->len; s++) {
        const OwSource *source = sources->pdata[s];
        own.named |= OW_PART_BIT(source->part);
        own.network |= ow_source_has_links(source, "gene", "gene");
        own.cancers |= ow_source_find_names(source, "cancer") || ow_source_find_names(source, "disease");
        for (unsigned i = 0; i < source->aliases->len && !own.id_table; i++) {
            const OwAlias *alias = &g_array_index(source->aliases, OwAlias, i);
            own.id_table = alias->rank == OW_ALIAS_APPROVED && g_str_equal(alias->layer, "gene");
        }
    }
    return own;
}

static void drop_complexes(OwSource *source)
{
    const OwNames *complexes = ow_source_find_names(source, "complex");
    for (unsigned i = source->relations->len; i-- > 0;)
        if (((const OwRelation *)source->relations->pdata[i])->from == complexes)
            g_ptr_array_remove_index(source->relations, i);
}

void ow_add_unasked_parts(GPtrArray *sources, OwParts wanted, bool as_loaded, OwJob *job)
{
    Species species = species_of(sources);
    if (species == RODENT_GENES || (species == NO_GENES && !wanted))
        return;
    g_autoptr(GError) damage = NULL;
    if (!ow_pack_of(OW_PART_GENES, &damage))
        ow_job_note(job, "%s", damage->message);
    if (damage || species == OTHER_GENES)
        return;

    Own own = own_data(sources);
    as_loaded &= own.network;
    wanted = (wanted | OW_PART_BIT(OW_PART_GENES)) & ~own.named;
    wanted &= ~((own.network ? OW_PART_BIT(OW_PART_NETWORK) : 0) |
                (own.cancers ? OW_PART_BIT(OW_PART_CANCERS) : 0));
    g_autoptr(GPtrArray) unasked = g_ptr_array_new();
    for (OwPart part = OW_PART_GENES; part < OW_PART_TCGA; part++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(OwSource) source =
            wanted & OW_PART_BIT(part) ? ow_part_source(part, sources, &error) : NULL;
        if (error)
            ow_job_note(job, "%s", error->message);
        if (!source)
            continue;
        source->unasked = true;
        source->names_genes &= !own.id_table && !as_loaded;
        if (as_loaded)
            drop_complexes(source);
        if (source->names_genes || source->relations->len > 0 || source->attributes->len > 0)
            g_ptr_array_add(unasked, g_steal_pointer(&source));
    }
    g_ptr_array_extend(sources, unasked, NULL, NULL);
}
