#include "tui/screen/panes/ranking_columns.h"

#include "base/order.h"
#include "tui/screen/core/ranked.h"

enum { LEAST_NAME = 8, SCORE_WIDTH = 9, FIGURE_WIDTH = 6, VIA_WIDTH = 12, WORDS_WIDTH = 13 };
enum { LEAST_BAR = 6, MOST_BAR = 25 };

void listing_clear(Listing *listing)
{
    ranked_set(&listing->ranked, NULL);
    ranked_set(&listing->reference, NULL);
    listing->specificity = NULL;
    listing->via = NULL;
    g_clear_pointer(&listing->order, g_array_unref);
    g_clear_pointer(&listing->rank, g_free);
    g_clear_pointer(&listing->earlier, g_free);
}

/* `order` may number the nodes of other data, such as those pinned before a load. */
static uint32_t *ranks_of(const GArray *order, const OwDataset *from, const OwDataset *to, unsigned layer)
{
    uint32_t *rank = g_new0(uint32_t, ow_layer(to, layer)->count + 1);
    for (unsigned i = 0; i < order->len; i++) {
        uint32_t node = g_array_index(order, uint32_t, i);
        if (from != to)
            node = ow_dataset_find(to, layer, ow_node_name(from, layer, node), NULL);
        if (node != OW_NONE)
            rank[node] = i + 1;
    }
    return rank;
}

bool listing_update(Listing *listing, const Ranked *ranked, const Ranked *reference, unsigned layer,
                    bool with_known)
{
    const OwRanking *other = reference ? reference->ranking : NULL;
    if (listing->ranked.state == ranked->state && listing->reference.ranking == other &&
        listing->layer == layer && listing->with_known == with_known)
        return false;
    listing_clear(listing);
    ranked_set(&listing->ranked, ranked);
    ranked_set(&listing->reference, reference);
    listing->layer = layer;
    listing->with_known = with_known;
    if (!ranked->ranking)
        return true;
    const OwDataset *data = ranked->state->scene->data;
    listing->order = ow_ranking_order(ranked->ranking, ranked->state->scene, layer, with_known, SIZE_MAX);
    listing->rank = ranks_of(listing->order, data, data, layer);
    if (other && layer < other->layer_count && other->values[layer]) {
        const OwScene *scene = reference->state->scene;
        g_autoptr(GArray) order = ow_ranking_order(other, scene, layer, with_known, SIZE_MAX);
        listing->earlier = ranks_of(order, scene->data, data, layer);
    }
    return true;
}

/* Places gained; NAN if the node is not listed in both. */
static double move_of(const Listing *listing, uint32_t node)
{
    bool in_both = listing->earlier && listing->earlier[node] && listing->rank[node];
    return in_both ? (double)listing->earlier[node] - listing->rank[node] : NAN;
}

unsigned listing_overlap(const Listing *listing, unsigned top)
{
    unsigned shared = 0;
    for (unsigned i = 0; i < MIN(top, listing->order->len); i++) {
        uint32_t earlier = listing->earlier[g_array_index(listing->order, uint32_t, i)];
        shared += earlier > 0 && earlier <= top;
    }
    return shared;
}

OwSpecificity *specificity_of(const OwState *state, unsigned layer, OwJob *job, GError **error)
{
    g_auto(OwQuery) query = {0};
    OwRun run = ow_state_run(state, NULL, job);
    return ow_state_query(state, job, &query, error) ? ow_specificity_new(&run, &query, layer, error) : NULL;
}

OwVia *via_of(const OwState *state, unsigned layer, OwJob *job, GError **error)
{
    g_auto(OwQuery) query = {0};
    OwRun run = ow_state_run(state, NULL, job);
    return ow_state_query(state, job, &query, error) ? ow_via_new(&run, &query, layer, error) : NULL;
}

static const OwDataset *data_of(const Listing *listing)
{
    return listing->ranked.state->scene->data;
}

const char *listing_label(const Listing *listing, uint32_t node)
{
    return ow_node_label(data_of(listing), listing->layer, node);
}

static bool is_listed(const Listing *listing, uint32_t node)
{
    const char *const *listed = ow_listed_cancer_genes(data_of(listing), listing->layer);
    return listed && listed[node];
}

static OwNodeFlag flag_of(const Listing *listing, uint32_t node)
{
    return listing->specificity ? listing->specificity->flags[node] : OW_NO_FLAG;
}

/* The highest comes first, so names and ranks count down. */
static double value_of(const Listing *listing, Column column, uint32_t node)
{
    const OwSpecificity *specificity = listing->specificity;
    if (column == COLUMN_MOVE)
        return move_of(listing, node);
    if (column == COLUMN_NAME || column == COLUMN_SCORE)
        return -(double)(column == COLUMN_NAME ? node : listing->rank[node]);
    if (column == COLUMN_VIA)
        return listing->via ? listing->via->share[node] : NAN;
    if (!specificity)
        return NAN;
    return column == COLUMN_Z ? specificity->z[node] : specificity->specificity[node];
}

static const char *via_name(const Listing *listing, uint32_t node)
{
    return listing->via ? listing->via->name[node] : NULL;
}

static void sort_nodes(const Listing *listing, uint32_t *nodes, size_t count)
{
    g_autofree float *values = g_new(float, ow_layer(data_of(listing), listing->layer)->count);
    for (size_t row = 0; row < count; row++) {
        double value = value_of(listing, listing->sort, nodes[row]) * (listing->reversed ? -1 : 1);
        values[nodes[row]] = isnan(value) ? -INFINITY : (float)value + 0.0F;
    }
    ow_order_best(values, nodes, count, count);
}

static void add_row(OwTable *table, const Listing *listing, uint32_t node)
{
    const OwRanking *ranking = listing->ranked.ranking;
    const char *const *listed = ow_listed_cancer_genes(data_of(listing), listing->layer);
    ow_table_add_number(table, listing->rank[node]);
    ow_table_add_text(table, listing_label(listing, node));
    ow_table_add_number(table, ow_ranking_score(ranking, listing->layer, node));
    ow_table_add_text(table, ranking->known[listing->layer][node] ? "yes" : "no");
    ow_table_add_number(table, value_of(listing, COLUMN_Z, node));
    ow_table_add_number(table, value_of(listing, COLUMN_SPECIFICITY, node));
    ow_table_add_text(table, ow_flag_text(flag_of(listing, node)));
    ow_table_add_number(table, move_of(listing, node));
    ow_table_add_text(table, via_name(listing, node));
    ow_table_add_number(table, value_of(listing, COLUMN_VIA, node));
    if (listed)
        ow_table_add_text(table, listed[node]);
}

OwTable *listing_table(const Listing *listing, const uint32_t *nodes, size_t count)
{
    unsigned layer = listing->layer;
    OwTable *table =
        OW_TABLE({"rank", OW_INTEGER}, {ow_layer(data_of(listing), layer)->name, OW_TEXT},
                 {"score", OW_SCORE}, {"known", OW_TEXT}, {"z", OW_SCORE}, {"specificity", OW_SCORE},
                 {"flags", OW_TEXT}, {"move", OW_INTEGER}, {"via", OW_TEXT}, {"via_share", OW_FIGURE});
    if (ow_listed_cancer_genes(data_of(listing), layer))
        ow_table_add_column(table, "cancer_gene", OW_TEXT);
    for (size_t row = 0; row < count; row++)
        add_row(table, listing, nodes[row]);
    return table;
}

GArray *listing_nodes(const Listing *listing, const char *filter, char **problem)
{
    GArray *order = listing->order;
    if (!order)
        return g_array_sized_new(false, false, sizeof(uint32_t), 1);
    g_autoptr(OwTable) table =
        filter ? listing_table(listing, (const uint32_t *)order->data, order->len) : NULL;
    GArray *nodes = filter ? filter_rows(table, filter, problem) : g_array_copy(order);
    for (unsigned row = 0; filter && row < nodes->len; row++)
        g_array_index(nodes, uint32_t, row) =
            g_array_index(order, uint32_t, g_array_index(nodes, uint32_t, row));
    if (nodes->len > 0 && (listing->sort != COLUMN_SCORE || listing->reversed))
        sort_nodes(listing, (uint32_t *)nodes->data, nodes->len);
    return nodes;
}

/* After the name, the columns that are sorted by and under the cursor come first. */
static void share_width(const Listing *listing, int room, int *widths)
{
    Column move = listing->earlier ? COLUMN_MOVE : COLUMN_SCORE;
    const Column turns[] = {listing->sort, listing->cursor, COLUMN_SCORE,      move, COLUMN_VIA, COLUMN_BAR,
                            COLUMN_Z,      COLUMN_FLAG,     COLUMN_SPECIFICITY};
    static const int wanted[COLUMNS] = {
        [COLUMN_SCORE] = SCORE_WIDTH,      [COLUMN_MOVE] = FIGURE_WIDTH, [COLUMN_VIA] = VIA_WIDTH,
        [COLUMN_BAR] = LEAST_BAR,          [COLUMN_Z] = FIGURE_WIDTH,    [COLUMN_FLAG] = WORDS_WIDTH,
        [COLUMN_SPECIFICITY] = WORDS_WIDTH};
    room -= widths[COLUMN_RANK];
    widths[COLUMN_NAME] =
        MIN(widths[COLUMN_NAME], room - MAX(wanted[listing->sort], SCORE_WIDTH) - FIGURE_WIDTH);
    room -= widths[COLUMN_NAME];
    for (size_t i = 0; i < G_N_ELEMENTS(turns); i++) {
        int width = wanted[turns[i]];
        if (widths[turns[i]] == 0 && width <= room) {
            widths[turns[i]] = width;
            room -= width;
        }
    }
    int extra = widths[COLUMN_BAR] ? MIN(room, MOST_BAR - LEAST_BAR) : 0;
    widths[COLUMN_BAR] += extra;
    widths[COLUMN_NAME] += room - extra;
}

void listing_draw_headings(Listing *listing, const uint32_t *nodes, size_t count, bool focused, Rect line)
{
    static const Column order[COLUMNS] = {COLUMN_RANK, COLUMN_NAME,        COLUMN_SCORE,
                                          COLUMN_BAR,  COLUMN_MOVE,        COLUMN_VIA,
                                          COLUMN_Z,    COLUMN_SPECIFICITY, COLUMN_FLAG};
    const char *layer = ow_layer(data_of(listing), listing->layer)->name;
    const char *names[COLUMNS] = {"#", layer, "score", "move", "via", "z", "specificity", "", "flags"};
    int widths[COLUMNS] = {[COLUMN_RANK] = 3, [COLUMN_NAME] = LEAST_NAME + 2};
    for (const uint32_t *node = nodes; node < nodes + count; node++) {
        int name = text_width(listing_label(listing, *node)) + is_listed(listing, *node) + 2;
        widths[COLUMN_RANK] = MAX(widths[COLUMN_RANK], (int)log10(listing->rank[*node]) + 1);
        widths[COLUMN_NAME] = MAX(widths[COLUMN_NAME], name);
    }
    share_width(listing, line.width, widths);
    for (const Column *column = order; column < order + COLUMNS; column++) {
        Rect cell = listing->headings[*column] = cut_left(&line, widths[*column]);
        Style style = *column == listing->sort ? STYLE_HEADING : STYLE_FAINT;
        const char *arrow = *column != listing->sort ? "" : (listing->reversed ? "↑" : "↓");
        if (focused && *column == listing->cursor)
            style = STYLE_COLUMN;
        int indent = *column == COLUMN_NAME ? 2 : *column == COLUMN_FLAG || *column == COLUMN_VIA;
        cut_left(&cell, indent);
        if (indent > 0)
            draw_format(&cell, style, "%s%s", names[*column], arrow);
        else
            draw_right(cell, style, "%s%s", names[*column], arrow);
    }
}

static void draw_move(const Listing *listing, uint32_t node, Rect cell)
{
    double move = move_of(listing, node);
    const char *arrow = move > 0 ? "▲" : "▼";
    Style style = move > 0 ? STYLE_GOOD : STYLE_SEED;
    if (listing->earlier && isnan(move))
        draw_right(cell, STYLE_FAINT, "new");
    else if (fabs(move) >= 10000)
        draw_right(cell, style, "%s%.0fk", arrow, fabs(move) / 1000);
    else if (fabs(move) > 0)
        draw_right(cell, style, "%s%.0f", arrow, fabs(move));
}

static void draw_figure(const Listing *listing, Column column, uint32_t node, Rect cell)
{
    double value = value_of(listing, column, node);
    if (!listing->specificity)
        draw_right(cell, STYLE_FAINT, "·");
    else if (!isnan(value))
        draw_right(cell, STYLE_PLAIN, fabs(value) >= 1e4 ? "%.0e" : (fabs(value) >= 100 ? "%.0f" : "%.1f"),
                   round(value * 10) / 10 + 0.0);
}

static void draw_via(const Listing *listing, uint32_t node, Rect cell)
{
    if (!via_name(listing, node))
        return;
    cut_left(&cell, 1);
    draw_right(cut_right(&cell, text_width(" 99%")), STYLE_FAINT, "%.0f%%",
               fmin(100 * listing->via->share[node], 99));
    bool is_itself = listing->layer == OW_GENE && listing->via->seed[node] == node;
    draw_left(cell, is_itself ? STYLE_FAINT : STYLE_PLAIN, is_itself ? "itself" : via_name(listing, node));
}

void listing_draw_row(const Listing *listing, uint32_t node, Rect line)
{
    const OwRanking *ranking = listing->ranked.ranking;
    const float *values = ranking->values[listing->layer];
    bool known = ranking->known[listing->layer][node];
    Rect cells[COLUMNS];
    for (Column column = 0; column < COLUMNS; column++)
        cells[column] = (Rect){listing->headings[column].x, line.y, listing->headings[column].width, 1};
    draw_right(cells[COLUMN_RANK], STYLE_FAINT, "%u", listing->rank[node]);
    draw_format(&cells[COLUMN_NAME], known ? STYLE_SEED : STYLE_PLAIN, " %s%s", known ? "◆" : " ",
                listing_label(listing, node));
    draw_left(cells[COLUMN_NAME], STYLE_MARK, is_listed(listing, node) ? "*" : "");
    double score = ow_ranking_score(ranking, listing->layer, node);
    draw_right(cells[COLUMN_SCORE], STYLE_PLAIN, score >= 99.95 && score < 1e7 ? "%.0f" : "%#.3g", score);
    cut_left(&cells[COLUMN_BAR], 1);
    draw_bar(cells[COLUMN_BAR], known ? STYLE_SEED : STYLE_ACCENT,
             (double)values[node] / values[g_array_index(listing->order, uint32_t, 0)]);
    draw_move(listing, node, cells[COLUMN_MOVE]);
    draw_via(listing, node, cells[COLUMN_VIA]);
    draw_figure(listing, COLUMN_Z, node, cells[COLUMN_Z]);
    draw_figure(listing, COLUMN_SPECIFICITY, node, cells[COLUMN_SPECIFICITY]);
    cut_left(&cells[COLUMN_FLAG], 1);
    OwNodeFlag flag = flag_of(listing, node);
    draw_left(cells[COLUMN_FLAG], flag == OW_FLAG_HUB ? STYLE_WARNING : STYLE_FAINT,
              flag ? ow_flag_text(flag) : "");
}

const char *listing_explain(const Listing *listing, uint32_t node)
{
    if (listing->ranked.ranking->known[listing->layer][node])
        return listing->ranked.state->pick.kind == OW_FROM_SITE ? "◆ a driver, and so a seed"
                                                                : "◆ a seed or known link";
    if (flag_of(listing, node) == OW_FLAG_HUB)
        return "hub: it ranks high for any seeds";
    if (flag_of(listing, node) == OW_FLAG_OTHER_CANCER)
        return "a known gene of other cancers";
    return is_listed(listing, node) ? "* in the list of cancer genes" : NULL;
}
