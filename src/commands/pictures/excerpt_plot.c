/* The picture of a ranking's subnetwork, from `plot` or from the screen. */
#include "base/text.h"
#include "commands/pictures/plot_type.h"
#include "commands/ranking/excerpt_call.h"
#include "io/write/table_writer.h"
#include "present/network/excerpt_files.h"

char *ow_pick_title(const OwState *state)
{
    char *title = ow_state_describe_pick(state);
    *title = g_ascii_toupper(*title);
    return title;
}

static OwPlot plot_of(const OwState *state, const OwExcerpt *excerpt)
{
    OwPlot plot = {.painter = &ow_network_painter, .data = ow_ref(excerpt), .free_data = ow_unref};
    g_autofree char *omissions = ow_excerpt_omissions(excerpt);
    if (excerpt->kind == OW_EXCERPT_AROUND_NODE) {
        plot.title = g_strdup_printf("Neighbours of %s", excerpt->nodes[0].label);
        plot.subtitle = *omissions ? g_strdup_printf("Shown are %s", omissions) : NULL;
        return plot;
    }
    size_t candidates = 0;
    for (uint32_t i = 0; i < excerpt->node_count; i++)
        candidates += excerpt->nodes[i].rank > 0;
    plot.title = ow_pick_title(state);
    plot.subtitle =
        g_strdup_printf("Subnetwork of the top %zu candidate%s by %s%s%s", candidates, ow_plural(candidates),
                        state->model->name, *omissions ? "; shown are " : "", omissions);
    return plot;
}

bool ow_plot_excerpt(const OwCall *call, OwPlot *plot, GError **error)
{
    g_autoptr(OwExcerpt) excerpt = ow_call_excerpt(call, OW_EXCERPT_TOP, error);
    if (!excerpt)
        return false;
    ow_excerpt_arrange(excerpt, NULL);
    *plot = plot_of(call->state, excerpt);
    if (call->output && ow_table_format_of(call->output, &(OwTableFormat){0}, NULL))
        plot->table = ow_excerpt_node_table(excerpt);
    return true;
}

bool ow_save_shown_excerpt(const OwState *state, const OwExcerpt *excerpt, const char *path, GError **error)
{
    g_autoptr(OwTable) nodes = ow_excerpt_node_table(excerpt);
    if (ow_is_graph_file(path))
        return ow_save_excerpt(path, excerpt, nodes, error);
    if (ow_table_format_of(path, &(OwTableFormat){0}, NULL))
        return ow_save_table(path, nodes, error);
    g_auto(OwPlot) plot = plot_of(state, excerpt);
    return ow_save_plot(path, &plot, error);
}
