/* One self-contained HTML page. All text that goes in is escaped, and the page loads and runs nothing. */
#pragma once

#include "present/plot.h"

typedef struct OwPage OwPage;

OwPage *ow_page_new(const char *title, const char *subtitle);
void ow_page_free(OwPage *page);

/* Paths under this absolute folder will start with "./" instead. */
void ow_page_hide_folder(OwPage *page, const char *folder);

/* A section is listed at the top of the page; a heading within it is not. */
void ow_page_section(OwPage *page, const char *heading);
void ow_page_heading(OwPage *page, const char *heading);
/* What the present section found. The findings open the page. */
void ow_page_finding(OwPage *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
void ow_page_paragraph(OwPage *page, const char *text);
/* Set apart, as "LEAD: text." */
void ow_page_remark(OwPage *page, const char *lead, const char *text);
void ow_page_code(OwPage *page, const char *text);
/* Numbered; `items` is NULL-terminated. */
void ow_page_list(OwPage *page, const char *const *items);
/* Empty columns are left out, and so are lists of `samples`, which a shared page should not name.
 * `command` (optional) is shown as the table's origin, and `names` (optional) has the columns to keep,
 * between bars. */
void ow_page_table(OwPage *page, const OwTable *table, const char *command, const char *names);
bool ow_page_plot(OwPage *page, const OwPlot *plot, GError **error);

char *ow_page_html(const OwPage *page);
