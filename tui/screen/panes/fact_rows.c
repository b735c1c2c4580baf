#include "tui/screen/panes/fact_rows.h"

#include "tui/screen/core/glossary.h"

enum { NAME, VALUE, GAP = 2 };

void facts_draw(Pane *pane, const OwTable *facts, Rect inside)
{
    int margin = 0;
    for (size_t row = 0; row < ow_table_rows(facts); row++) {
        int width = text_width(ow_table_text(facts, row, NAME, NULL)) + GAP;
        margin = CLAMP(width, margin, inside.width * 2 / 5);
    }
    pane->scrolls_only = true;
    pane->list = inside;
    pane->top = pane->cursor;
    pane->count = 0;
    for (size_t row = 0; row < ow_table_rows(facts); row++) {
        g_autoptr(GPtrArray) lines = text_wrap(ow_table_text(facts, row, VALUE, NULL), inside.width - margin);
        for (unsigned i = 0; i < lines->len; i++) {
            if (pane->count++ < pane->top)
                continue;
            Rect line = cut_top(&inside, 1);
            Rect name = cut_left(&line, margin);
            cut_right(&name, 1);
            draw_left(name, STYLE_FAINT, i == 0 ? ow_table_text(facts, row, NAME, NULL) : "");
            draw_left(line, STYLE_PLAIN, lines->pdata[i]);
        }
    }
    /* A wider pane has fewer lines. */
    size_t height = (size_t)pane->list.height;
    pane->cursor = pane->top = MIN(pane->top, pane->count - MIN(pane->count, height));
}

void facts_explain(const OwTable *facts, OwTable *terms)
{
    for (size_t row = 0; row < ow_table_rows(facts); row++)
        glossary_add(terms, ow_table_text(facts, row, NAME, NULL), ow_table_text(facts, row, VALUE, NULL),
                     NULL);
}
