#include "analysis/explain/modules.h"

#include "analysis/explain/enrich.h"

uint32_t *ow_subnet_modules(const OwSubnet *subnet, GError **error)
{
    g_auto(OwGraph) graph = ow_subnet_graph(subnet, subnet->edge_count);
    return ow_graph_communities(&graph, error);
}

static void add_members(OwTable *table, const OwSubnet *subnet, const uint32_t *modules, uint32_t module)
{
    g_autoptr(GString) members = g_string_new(NULL);
    uint32_t counts[2] = {0};
    for (uint32_t i = 0; i < subnet->node_count; i++) {
        if (modules[i] != module)
            continue;
        g_string_append_printf(members, "%s%s", members->len ? ", " : "", subnet->nodes[i].label);
        counts[subnet->nodes[i].role == OW_ROLE_SEED]++;
    }
    ow_table_add_number(table, counts[0] + counts[1]);
    ow_table_add_number(table, counts[1]);
    ow_table_add_text(table, members->str);
}

static void add_name(OwTable *table, const OwScene *scene, OwTask task, const OwSubnet *subnet,
                     const uint32_t *modules, uint32_t module)
{
    g_autofree uint32_t *genes = g_new0(uint32_t, subnet->node_count);
    size_t count = 0;
    for (uint32_t i = 0; i < subnet->node_count; i++)
        if (modules[i] == module && subnet->nodes[i].layer == OW_GENE)
            genes[count++] = subnet->nodes[i].node;
    OwSetHit best = ow_best_gene_set(scene, task, genes, count);
    ow_table_add_text(table, best.set == OW_NONE ? NULL : ow_node_label(scene->data, OW_GENE_SET, best.set));
    ow_table_add_number(table, best.set == OW_NONE ? NAN : (double)best.overlap);
}

OwTable *ow_module_table(const OwScene *scene, const OwSubnet *subnet, OwTask task, OwJob *job,
                         GError **error)
{
    g_autofree uint32_t *modules = ow_subnet_modules(subnet, error);
    if (!modules)
        return NULL;
    g_autofree uint32_t *sizes = g_new0(uint32_t, subnet->node_count + 1);
    for (uint32_t i = 0; i < subnet->node_count; i++)
        sizes[modules[i]]++;
    OwTable *table = OW_TABLE({"module", OW_INTEGER}, {"name", OW_TEXT}, {"overlap", OW_INTEGER},
                              {"nodes", OW_INTEGER}, {"seeds", OW_INTEGER}, {"members", OW_TEXT});
    uint32_t alone = subnet->node_count;
    for (uint32_t module = 0; sizes[module] > 1; module++) {
        ow_table_add_number(table, module + 1);
        add_name(table, scene, task, subnet, modules, module);
        add_members(table, subnet, modules, module);
        alone -= sizes[module];
    }
    if (alone)
        ow_job_note(job, "%u %s no edge in the subnetwork, and so no module", alone,
                    alone == 1 ? "node has" : "nodes have");
    if (ow_layer(scene->data, OW_GENE_SET)->count == 0)
        ow_job_note(job, "load gene sets (a .gmt file) to have the modules named");
    return table;
}
