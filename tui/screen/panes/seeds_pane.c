/* The seed picker: moving the cursor previews a seed, Enter keeps it and Esc takes it back. */
#include "analysis/cohort/follow_up.h"
#include "base/text.h"
#include "data/cohort/grouping.h"
#include "shell/parser.h"
#include "tui/screen/core/glossary.h"
#include "tui/screen/core/prompt.h"
#include "tui/screen/core/ranked.h"
#include "tui/screen/core/views.h"
#include "tui/screen/panes/panes.h"

typedef enum { LIST_CANCERS, LIST_SITES, LIST_SAMPLES, LIST_GENES, LIST_KINDS } ListKind;

/* The strings are the dataset's or interned. */
typedef struct {
    ListKind kind;
    const char *name, *label; /* a heading, above the values of a clinical column, has no name */
    const char *site;         /* of a sample; the column of a group; the layer of a project's node; or NULL */
    uint32_t size;            /* genes of a cancer or a sample, patients of a group, neighbors of a gene */
} Seed;

typedef struct {
    GArray *seeds; /* by kind, and then by label */
    unsigned start[LIST_KINDS + 1];
} SeedList;

/* A clinical column with more values is a measurement or a name. */
enum { MOST_VALUES = 12 };

static const struct {
    const char *command, *heading, *noun, *unit;
    OwSeedKind pick;
} list_words[LIST_KINDS] = {
    {"cancer ", "cancers", "cancer", "known gene", OW_FROM_CANCER},
    {"site ", "groups", "group", "patient", OW_FROM_SITE},
    {"sample ", "tumors", "tumor", "altered gene", OW_FROM_SAMPLE},
    {"seeds ", "genes", "gene", "neighbor", OW_FROM_LIST},
};

static void add_nodes(GArray *seeds, const OwDataset *data, ListKind kind, unsigned layer,
                      const OwSparse *links)
{
    const char *const *sites = kind == LIST_SAMPLES ? ow_dataset_attribute(data, layer, "site") : NULL;
    const char *group = layer >= OW_FIXED_LAYERS ? ow_layer(data, layer)->name : NULL;
    for (uint32_t node = 0; links && node < links->rows; node++) {
        const char *name = ow_node_name(data, layer, node);
        Seed seed = {kind, name, kind == LIST_CANCERS ? ow_node_label(data, layer, node) : name,
                     sites ? sites[node] : group, ow_sparse_degree(links, node)};
        if (seed.size > 0 || kind == LIST_GENES || kind == LIST_CANCERS)
            g_array_append_val(seeds, seed);
    }
}

GPtrArray *grouping_columns(const OwDataset *data)
{
    GPtrArray *columns = g_ptr_array_new();
    g_autoptr(GPtrArray) keys = ow_dataset_attribute_keys(data, OW_SAMPLE);
    g_autoptr(OwGrouping) sites = ow_grouping_new(data, "site", NULL);
    OwFollowUp follow_up = {0};
    ow_follow_up_read(&follow_up, data->cohort, NULL, NULL, NULL);
    for (unsigned i = 0; i < keys->len; i++) {
        char *key = keys->pdata[i];
        if (g_str_equal(key, "patient") || g_str_has_suffix(key, "_panel") ||
            g_strcmp0(key, follow_up.event_column) == 0)
            continue;
        bool is_site = g_str_equal(key, "site");
        g_autoptr(OwGrouping) values = ow_grouping_new(data, key, NULL);
        if (values && !is_site && sites && values->count == sites->count &&
            memcmp(values->of_sample, sites->of_sample,
                   data->cohort->sample_count * sizeof *sites->of_sample) == 0)
            continue;
        if (values && values->count > 1 && (is_site || values->count <= MOST_VALUES))
            g_ptr_array_insert(columns, is_site ? 0 : -1, key);
    }
    ow_follow_up_clear(&follow_up);
    return columns;
}

static void add_values(SeedList *list, const OwDataset *data, const char *column)
{
    g_autoptr(OwGrouping) values = ow_grouping_new(data, column, NULL);
    bool is_site = g_str_equal(column, "site");
    if (values && !is_site)
        g_array_append_vals(list->seeds, &(Seed){.kind = LIST_SITES, .label = column}, 1);
    /* The only site is all tumors over again. */
    for (uint32_t i = 0; values && values->count > 1 && i < values->count; i++) {
        g_autoptr(OwCondition) condition = ow_condition_value(column, values->names[i]);
        g_autofree char *text = ow_condition_text(condition);
        Seed seed = {LIST_SITES, is_site ? values->names[i] : g_intern_string(text), values->names[i],
                     is_site ? NULL : column, values->patients[i]};
        g_array_append_val(list->seeds, seed);
    }
}

static void add_groups(SeedList *list, const OwDataset *data)
{
    Seed all = {LIST_SITES, "all", "All tumors", NULL, data->cohort->patient_count};
    g_array_append_val(list->seeds, all);
    add_values(list, data, "site");
    g_autoptr(GPtrArray) columns = grouping_columns(data);
    for (unsigned i = 0; i < columns->len; i++)
        if (!g_str_equal(columns->pdata[i], "site"))
            add_values(list, data, columns->pdata[i]);
}

static int by_label(const void *a, const void *b)
{
    return g_ascii_strcasecmp(((const Seed *)a)->label, ((const Seed *)b)->label);
}

static void *seed_list_make(Work *work, GError **error G_GNUC_UNUSED)
{
    const OwScene *scene = work->state->scene;
    SeedList *list = g_new0(SeedList, 1);
    GArray *seeds = list->seeds = g_array_new(false, false, sizeof(Seed));
    if (ow_scene_has_task(scene, OW_CANCERS))
        add_nodes(seeds, scene->data, LIST_CANCERS, OW_CANCER, scene->links[OW_CANCERS]);
    g_array_sort(seeds, by_label);
    list->start[LIST_SITES] = seeds->len;
    if (ow_scene_has_task(scene, OW_TUMORS))
        add_groups(list, scene->data);
    list->start[LIST_SAMPLES] = seeds->len;
    add_nodes(seeds, scene->data, LIST_SAMPLES, OW_SAMPLE, scene->links[OW_TUMORS]);
    list->start[LIST_GENES] = seeds->len;
    add_nodes(seeds, scene->data, LIST_GENES, OW_GENE, ow_scene_merged(scene));
    for (unsigned layer = OW_FIXED_LAYERS; layer < scene->data->layers->len; layer++)
        add_nodes(seeds, scene->data, LIST_GENES, layer, ow_dataset_links(scene->data, layer, layer));
    list->start[LIST_KINDS] = seeds->len;
    return list;
}

static void seed_list_free(void *list)
{
    g_array_unref(((SeedList *)list)->seeds);
    g_free(list);
}

typedef struct {
    Pane pane;
    ListKind kind;
    GPtrArray *rows;   /* Seed */
    OwState *followed; /* the state whose pick the cursor was last put on */
    bool building;     /* the user has a list of genes, which the cursor must not replace */
    size_t last_row;   /* where the cursor came from */
} SeedsPane;

static const Seed *seed_at(const Pane *pane, size_t row)
{
    return row < pane->count ? ((const SeedsPane *)pane)->rows->pdata[row] : NULL;
}

static bool is_picked(const OwState *state, const Seed *seed)
{
    return seed->name && state->pick.kind == list_words[seed->kind].pick &&
           g_strv_contains((const char *const *)state->pick.names, seed->name);
}

static Match match_seed(const Seed *seed, const char *folded)
{
    if (!seed->name)
        return MATCH_NONE;
    Match match = match_text(seed->label, folded);
    if (seed->label != seed->name)
        match = MIN(match, match_text(seed->name, folded));
    /* "breast" is the whole name of "breast cancer". */
    if (match == MATCH_START && seed->kind == LIST_CANCERS &&
        g_ascii_strcasecmp(seed->label + MIN(strlen(folded), strlen(seed->label)), " cancer") == 0)
        match = MATCH_WHOLE;
    if (seed->site && match_text(seed->site, folded) == MATCH_WHOLE)
        match = MIN(match, MATCH_INSIDE);
    return match;
}

static Match match_place(Pane *pane, size_t row, const char *folded)
{
    return match_seed(seed_at(pane, row), folded);
}

static void list_matches(SeedsPane *self, const SeedList *list)
{
    g_autofree char *folded = ow_fold(self->pane.filter);
    g_autofree Match *matches = g_new(Match, list->seeds->len);
    const Seed *seeds = (const Seed *)list->seeds->data;
    for (unsigned i = 0; i < list->seeds->len; i++)
        matches[i] = match_seed(&seeds[i], folded);
    /* Of equal matches, a cancer with no known gene comes last. */
    for (Match match = MATCH_WHOLE; match < MATCH_NONE; match++)
        for (int empty = 0; empty <= 1; empty++)
            for (unsigned i = 0; i < list->seeds->len; i++)
                if (matches[i] == match && (seeds[i].kind == LIST_CANCERS && seeds[i].size == 0) == empty)
                    g_ptr_array_add(self->rows, (void *)&seeds[i]);
}

static bool has_kind(const SeedList *list, ListKind kind)
{
    return list->start[kind + 1] > list->start[kind];
}

static void list_rows(SeedsPane *self)
{
    const SeedList *list = self->pane.question->value;
    g_ptr_array_set_size(self->rows, 0);
    for (unsigned tried = 0; list && tried < LIST_KINDS && !has_kind(list, self->kind); tried++)
        self->kind = (self->kind + 1) % LIST_KINDS;
    if (list && self->pane.filter)
        list_matches(self, list);
    else if (list)
        for (unsigned i = list->start[self->kind]; i < list->start[self->kind + 1]; i++)
            g_ptr_array_add(self->rows, &g_array_index(list->seeds, Seed, i));
    self->pane.count = self->rows->len;
}

static void go_to_pick(SeedsPane *self)
{
    const OwPick *pick = &self->pane.screen->state->pick;
    self->pane.cursor = 0;
    for (size_t row = 0; row < self->pane.count && pick->kind == list_words[self->kind].pick; row++)
        if (g_strcmp0(seed_at(&self->pane, row)->name, pick->names[0]) == 0)
            self->pane.cursor = row;
    self->last_row = self->pane.cursor;
}

/* Seeds also change by undo, by the prompt and from other panes. */
static void follow_pick(SeedsPane *self)
{
    const Screen *screen = self->pane.screen;
    if (runner_is_changing(screen->runner) || self->pane.question->stale ||
        (screen->search.open && pane_has_focus(&self->pane)))
        return;
    self->building = screen->state->pick.kind == OW_FROM_LIST && !runner_is_previewing(screen->runner);
    if (self->followed && states_agree(self->followed, screen->state, ON_SEEDS))
        return;
    const Seed *seed = seed_at(&self->pane, self->pane.cursor);
    bool stays = self->followed && seed &&
                 (is_picked(screen->state, seed) || (seed->kind == LIST_GENES && self->building));
    g_clear_pointer(&self->followed, ow_unref);
    self->followed = ow_ref(screen->state);
    if (stays)
        return;
    for (ListKind kind = 0; kind < LIST_KINDS; kind++)
        self->kind = list_words[kind].pick == screen->state->pick.kind ? kind : self->kind;
    g_clear_pointer(&self->pane.filter, g_free);
    list_rows(self);
    go_to_pick(self);
}

static void preview(Pane *pane)
{
    SeedsPane *self = (SeedsPane *)pane;
    /* A heading is never the first row or the last. */
    if (pane->cursor < pane->count && !seed_at(pane, pane->cursor)->name)
        pane->cursor += pane->cursor + 1 == self->last_row ? -1 : 1;
    self->last_row = pane->cursor;
    const Seed *seed = seed_at(pane, pane->cursor);
    if (!seed || (seed->kind == LIST_GENES && self->building)) {
        if (runner_is_previewing(pane->screen->runner))
            runner_add(pane->screen->runner, ORDER_TAKE_BACK, NULL);
        return;
    }
    screen_order(pane->screen, ORDER_PREVIEW, list_words[seed->kind].command, seed->name);
}

static void filter(Pane *pane)
{
    SeedsPane *self = (SeedsPane *)pane;
    list_rows(self);
    pane->cursor = 0;
    if (pane->filter)
        preview(pane);
    else
        g_clear_pointer(&self->followed, ow_unref);
}

/* Where a label would be cut before it differs from one beside it, the words that they share give way. */
static const char *telling_part(const Pane *pane, size_t row, int room)
{
    const char *label = seed_at(pane, row)->label;
    const char *start = label;
    for (size_t other = row - (row > 0); other <= row + 1 && other < pane->count; other++) {
        const char *beside = seed_at(pane, other)->label;
        const char *word = label;
        int shared = 0;
        for (; other != row && label[shared] && label[shared] == beside[shared]; shared++)
            word = strchr(" -_", label[shared]) ? label + shared + 1 : word;
        if (text_width(label) > room && shared + 2 > room)
            start = MAX(start, word);
    }
    return start;
}

static void draw_row(Pane *pane, size_t row, Rect line)
{
    const Seed *seed = seed_at(pane, row);
    if (!seed->name) {
        draw_left(line, STYLE_FAINT, seed->label);
        return;
    }
    bool picked = is_picked(pane->screen->state, seed);
    draw_left(cut_left(&line, 2), STYLE_SEED, picked ? "◆" : "");
    /* Barcodes begin alike, so in a narrow pane they need all the room. */
    if (seed->kind != LIST_SAMPLES || line.width > MIN(text_width(seed->label), 15) + 5)
        draw_right(cut_right(&line, seed->kind == LIST_CANCERS ? 4 : 5), STYLE_FAINT, "%u", seed->size);
    const char *detail = pane->filter && !seed->site ? list_words[seed->kind].noun : seed->site;
    if (detail && (pane->filter || seed->kind != LIST_SITES) &&
        line.width - text_width(seed->label) > MIN(text_width(detail), 4))
        draw_right(cut_right(&line, MIN(text_width(detail), 8) + 1), STYLE_FAINT, "%s", detail);
    const char *label = telling_part(pane, row, line.width);
    draw_text(&line, STYLE_FAINT, label > seed->label ? "…" : "");
    draw_left(line, picked ? STYLE_STRONG : STYLE_PLAIN, label);
}

static int tabs_width(const SeedsPane *self, ListKind first, ListKind last)
{
    int width = 0;
    for (ListKind kind = first; kind <= last; kind++)
        width += has_kind(self->pane.question->value, kind) ? text_width(list_words[kind].heading) + 1 : 0;
    return width;
}

/* In a narrow pane the first ones give way to the one in use. */
static void draw_tabs(SeedsPane *self, Rect line)
{
    int room = line.width + 1;
    for (ListKind kind = 0; kind < LIST_KINDS; kind++) {
        bool gives_way = kind < self->kind && tabs_width(self, kind, self->kind) > room;
        Rect tab = cut_left(&line, gives_way ? 0 : tabs_width(self, kind, kind));
        pane_add_button(&self->pane, tab, kind);
        draw_left(tab, kind == self->kind && !self->pane.filter ? STYLE_HEADING : STYLE_FAINT,
                  list_words[kind].heading);
    }
}

static void update(Pane *pane)
{
    SeedsPane *self = (SeedsPane *)pane;
    if (question_ask(self->pane.question, pane->screen->state, "")) {
        list_rows(self);
        if (pane->filter && pane->screen->search.open)
            preview(pane);
    }
    if (self->pane.question->value)
        follow_pick(self);
}

static void draw(Pane *pane, Rect inside)
{
    SeedsPane *self = (SeedsPane *)pane;
    if (pane_draw_wait(pane, self->pane.question, inside))
        return;
    draw_tabs(self, cut_top(&inside, 1));
    pane_draw_rows(pane, inside, draw_row);
    const Seed *seed = seed_at(pane, pane->cursor);
    const OwPick *pick = &pane->screen->state->pick;
    if (pick->kind == OW_FROM_SITE && !(seed && is_picked(pane->screen->state, seed)) &&
        !runner_is_changing(pane->screen->runner))
        g_string_assign(pane->subtitle, pick->names[0]);
    else if (seed && seed->kind == LIST_SITES && seed->site)
        g_string_assign(pane->subtitle, seed->site);
    if (!seed)
        draw_notice(inside, STYLE_FAINT, pane->filter ? "no match" : "nothing is loaded; o opens files");
    else if (runner_is_previewing(pane->screen->runner) && pane_has_focus(pane))
        g_string_assign(pane->footer, "Enter keeps · Esc goes back");
    else if (seed->kind == LIST_GENES && self->building)
        g_string_assign(pane->footer, "Space adds or drops");
    else
        g_string_printf(pane->footer, "%u %s%s · %zu of %zu", seed->size, list_words[seed->kind].unit,
                        ow_plural(seed->size), pane->cursor + 1, pane->count);
}

static void show_kind(Pane *pane, unsigned kind)
{
    SeedsPane *self = (SeedsPane *)pane;
    self->kind = kind;
    g_clear_pointer(&pane->filter, g_free);
    list_rows(self);
    go_to_pick(self);
    if (pane->count > 0 && !is_picked(pane->screen->state, seed_at(pane, pane->cursor)))
        preview(pane);
}

static void turn_kind(SeedsPane *self, unsigned step)
{
    ListKind kind = (self->kind + step) % LIST_KINDS;
    while (kind != self->kind && !has_kind(self->pane.question->value, kind))
        kind = (kind + step) % LIST_KINDS;
    show_kind(&self->pane, kind);
}

static void keep(SeedsPane *self, const Seed *seed)
{
    Screen *screen = self->pane.screen;
    bool adds = seed->kind == LIST_GENES && self->building;
    if (adds && !is_picked(screen->state, seed))
        toggle_seed(screen, seed->name, false);
    else if (!is_picked(screen->state, seed) && !runner_is_previewing(screen->runner))
        preview(&self->pane);
    runner_add(screen->runner, ORDER_KEEP, NULL);
    if (self->pane.filter)
        pane_set_filter(&self->pane, NULL);
    if (seed->kind != LIST_GENES)
        view_leave_seeds(screen);
}

static void offer_contrast(Screen *screen, const Seed *seed)
{
    const char *site = seed->kind == LIST_SITES ? seed->name : seed->site;
    if (!site || seed->kind == LIST_GENES) {
        screen_say(screen, STYLE_PLAIN, "put the cursor on a group to contrast it with another");
        return;
    }
    g_autofree char *quoted = ow_quote(site);
    g_autofree char *command = g_strdup_printf("contrast %s ", quoted);
    prompt_open(command);
}

static void act(Pane *pane, OwAction action)
{
    SeedsPane *self = (SeedsPane *)pane;
    const Seed *seed = seed_at(pane, pane->cursor);
    bool toggles = action == OW_DO_TOGGLE && seed && seed->kind == LIST_GENES && self->building;
    if ((action == OW_DO_LEFT || action == OW_DO_RIGHT) && self->pane.question->value)
        turn_kind(self, action == OW_DO_RIGHT ? 1 : LIST_KINDS - 1);
    else if (toggles)
        toggle_seed(pane->screen, seed->name, is_picked(pane->screen->state, seed));
    else if ((action == OW_DO_ENTER || action == OW_DO_TOGGLE) && seed && seed->name)
        keep(self, seed);
    else if (action == OW_DO_CONTRAST && seed)
        offer_contrast(pane->screen, seed);
}

static void explain(Pane *pane, Pane *help)
{
    static const char *const meanings[LIST_KINDS] = {
        "its known genes, miRNAs and lncRNAs are the seeds, and the ranking proposes more",
        "the cohort's views are about these patients, and their drivers are the seeds of the ranking",
        "its altered genes are the seeds, those that are likely drivers above all",
        "the ranking starts from this gene; Space adds others to it",
    };
    const Seed *seed = seed_at(pane, pane->cursor);
    if (!seed)
        return;
    g_autofree char *value = g_strdup_printf("%s, with %u %s%s", seed->label, seed->size,
                                             list_words[seed->kind].unit, ow_plural(seed->size));
    glossary_add(help, list_words[seed->kind].noun, value, meanings[seed->kind]);
}

void add_seeds_pane(Screen *screen)
{
    static const PaneOps ops = {.scope = OW_KEYS_SEEDS,
                                .draw = draw,
                                .match = match_place,
                                .moved = preview,
                                .filtered = filter,
                                .act = act,
                                .click = show_kind,
                                .explain = explain,
                                .update = update};
    SeedsPane *self =
        pane_new(screen, PANE_SEEDS, sizeof *self, &ops, "Seeds",
                 "What all other panes are about. Seeds are the genes from which a model spreads through the "
                 "network. Moving the cursor tries one, Enter keeps it and Esc takes it back.");
    self->pane.question = question_new(&screen->questions,
                                       (QuestionKind){seed_list_make, seed_list_free, .inputs = ON_NETWORKS});
    self->rows = g_ptr_array_new();
}
