#include "present/page.h"

#include "base/statistics.h"
#include "base/text.h"

/* Shorter cells, such as names, are not broken across lines. */
enum { LONGEST_UNBROKEN = 24 };
/* A longer list shows only its start until it is opened. */
enum { LONGEST_LIST = 150, LIST_START = 70 };

enum { WIDEST_HALF_FIGURE = 430, HALF_PAGE_PIXELS = 520 };
static const double PIXELS_PER_POINT = 1.8;

struct OwPage {
    GString *head; /* up to the list of sections, which grows at its end */
    GString *findings, *body;
    char *heading;       /* of the present section */
    GHashTable *folders; /* to hide */
    unsigned sections;
};

static const char STYLE[] =
    "body{font:15px/1.5 system-ui,Helvetica,Arial,sans-serif;color:#1a1a1a;background:#fff;"
    "max-width:66rem;margin:2.5rem auto;padding:0 1.2rem}\n"
    "h1{font-size:1.8rem;line-height:1.2;margin:0;overflow-wrap:anywhere}\n"
    "h2{font-size:1.25rem;margin:2.6rem 0 .6rem;padding-bottom:.25rem;border-bottom:1px solid #ddd}\n"
    "h3{font-size:1rem;margin:1.5rem 0 .3rem}\n"
    "h2,h3{break-after:avoid}\n"
    "p,li{max-width:48rem;overflow-wrap:anywhere}\n"
    "header p{color:#555;margin:.4rem 0 1rem;max-width:none}\n"
    "nav a{color:#0072b2;text-decoration:none;margin-right:.9rem;white-space:nowrap}\n"
    ".remark{border-left:3px solid #e69f00;padding:.1rem .7rem;margin:.5rem 0;color:#444;font-size:.9rem}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:.4rem 1.2rem;background:#f3f7fa;"
    "padding:1rem 1.2rem;margin:1.4rem 0}\n"
    "dt a{color:#0072b2;font-weight:600;text-decoration:none}\n"
    "dd{margin:0;overflow-wrap:anywhere}\n"
    ".table{overflow-x:auto;margin:.6rem 0}\n"
    "table{border-collapse:collapse;font-size:.87rem;font-variant-numeric:tabular-nums}\n"
    "caption{caption-side:bottom;text-align:left;color:#6b6b6b;padding:.3rem .6rem;font:.75rem monospace}\n"
    "th,td{padding:.2rem .6rem;text-align:left;vertical-align:top;white-space:nowrap}\n"
    "th{border-bottom:1.5px solid #1a1a1a}\n"
    "td{border-bottom:1px solid #e6e6e6}\n"
    ".number{text-align:right}\n"
    ".long{white-space:normal;overflow-wrap:anywhere;min-width:11rem}\n"
    ".sum{font:.78rem/1.7 monospace}\n"
    "summary{cursor:pointer}\n"
    ".bar{display:inline-block;height:.6rem;background:#0072b2;print-color-adjust:exact}\n"
    ".negative{background:#d55e00}\n"
    "img{max-width:100%;margin:.8rem 0;vertical-align:top}\n"
    "pre{background:#f5f5f5;padding:.8rem 1rem;font-size:.83rem;"
    "white-space:pre-wrap;overflow-wrap:anywhere}\n"
    "@media print{nav{display:none}body{margin:0}}\n";

static void append_element(GString *html, const char *open, const char *text, const char *close)
{
    g_autofree char *printable = ow_printable(text);
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append_printf(html, "%s%s%s", open, escaped, close);
}

OwPage *ow_page_new(const char *title, const char *subtitle)
{
    OwPage *page = g_new(OwPage, 1);
    *page = (OwPage){.head = g_string_new(NULL),
                     .findings = g_string_new(NULL),
                     .body = g_string_new(NULL),
                     .folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_string_append(page->head,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" "
                    "content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n");
    append_element(page->head, "<title>", title, "</title>\n");
    g_string_append_printf(page->head, "<style>\n%s</style>\n</head>\n<body>\n<header>\n", STYLE);
    append_element(page->head, "<h1>", title, "</h1>\n");
    append_element(page->head, "<p>", subtitle, "</p>\n</header>\n<nav>\n");
    return page;
}

void ow_page_free(OwPage *page)
{
    g_string_free(page->head, true);
    g_string_free(page->findings, true);
    g_string_free(page->body, true);
    g_hash_table_unref(page->folders);
    g_free(page->heading);
    g_free(page);
}

void ow_page_hide_folder(OwPage *page, const char *folder)
{
    g_hash_table_add(page->folders, g_strconcat(folder, "/", NULL));
}

/* The length of the outermost hidden folder that the text starts with, or 0. */
static size_t hidden_length(const OwPage *page, const char *text)
{
    for (const char *slash = text; *text == '/' && (slash = strchr(slash + 1, '/'));) {
        g_autofree char *folder = g_strndup(text, slash + 1 - text);
        if (g_hash_table_contains(page->folders, folder))
            return strlen(folder);
    }
    return 0;
}

/* For the text that comes from commands: messages, captions and scripts. */
static char *without_folders(const OwPage *page, const char *text)
{
    GString *shown = g_string_new(NULL);
    for (const char *at = text; *at; at++) {
        size_t hidden = at == text || strchr(" \t\n\"=(", at[-1]) ? hidden_length(page, at) : 0;
        if (hidden > 0) {
            g_string_append_c(shown, '.');
            at += hidden - 1;
        }
        g_string_append_c(shown, *at);
    }
    return g_string_free(shown, false);
}

void ow_page_finding(OwPage *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_append_printf(page->findings, "<dt><a href=\"#s%u\"", page->sections);
    append_element(page->findings, ">", page->heading, "</a></dt>");
    append_element(page->findings, "<dd>", text, "</dd>\n");
}

void ow_page_section(OwPage *page, const char *heading)
{
    g_free(page->heading);
    page->heading = g_strdup(heading);
    page->sections++;
    g_string_append_printf(page->head, "<a href=\"#s%u\"", page->sections);
    append_element(page->head, ">", heading, "</a>\n");
    g_string_append_printf(page->body, "<h2 id=\"s%u\"", page->sections);
    append_element(page->body, ">", heading, "</h2>\n");
}

void ow_page_heading(OwPage *page, const char *heading)
{
    append_element(page->body, "<h3>", heading, "</h3>\n");
}

void ow_page_paragraph(OwPage *page, const char *text)
{
    append_element(page->body, "<p>", text, "</p>\n");
}

void ow_page_remark(OwPage *page, const char *lead, const char *text)
{
    append_element(page->body, "<p class=\"remark\">", lead, ": ");
    g_autofree char *shown = without_folders(page, text);
    append_element(page->body, "", shown,
                   g_str_has_suffix(text, ".") || g_str_has_suffix(text, "?") ? "</p>\n" : ".</p>\n");
}

void ow_page_code(OwPage *page, const char *text)
{
    g_autofree char *shown = without_folders(page, text);
    g_auto(GStrv) lines = g_strsplit(shown, "\n", -1);
    g_string_append(page->body, "<pre>");
    for (char **line = lines; *line; line++)
        append_element(page->body, line == lines ? "" : "\n", *line, "");
    g_string_append(page->body, "</pre>\n");
}

void ow_page_list(OwPage *page, const char *const *items)
{
    g_string_append(page->body, "<ol>\n");
    for (; *items; items++)
        append_element(page->body, "<li>", *items, "</li>\n");
    g_string_append(page->body, "</ol>\n");
}

/* A page is read, not parsed, so it has fewer digits than a file. */
static const char *cell_text(const OwTable *table, size_t row, size_t column, char *buffer)
{
    OwColumnType type = ow_table_column(table, column)->type;
    if (type == OW_TEXT || type == OW_INTEGER || isnan(ow_table_number(table, row, column)))
        return ow_table_text(table, row, column, buffer);
    double number = ow_table_number(table, row, column);
    const char *name = ow_table_column(table, column)->name;
    if (number <= OW_LEAST_P && g_regex_match_simple("^[pq](_|$)", name, 0, 0))
        return "<" G_STRINGIFY(OW_LEAST_P);
    const char *format = fabs(number) >= 99.95 && fabs(number) < 1e6 ? "%.0f" : "%#.3g";
    if (number == floor(number) && fabs(number) < 1e9)
        format = "%.0f";
    if (g_str_equal(name, "z"))
        format = "%.1f";
    return g_ascii_formatd(buffer, OW_CELL_SIZE, type == OW_FIGURE ? "%.3f" : format, number);
}

typedef struct {
    bool shown;
    const char *look;
    double longest_bar; /* the value that it stands for; 0 for a column without bars */
} Column;

static Column plan_column(const OwTable *table, size_t column)
{
    const OwColumn *head = ow_table_column(table, column);
    bool barred =
        head->type != OW_TEXT && (g_str_equal(head->name, "score") || g_str_equal(head->name, "share"));
    Column plan = {.look = head->type == OW_TEXT ? "" : " class=\"number\""};
    for (size_t row = 0; row < ow_table_rows(table); row++) {
        char buffer[OW_CELL_SIZE];
        size_t length = strlen(cell_text(table, row, column, buffer));
        plan.shown |= length > 0;
        if (length > LONGEST_UNBROKEN)
            plan.look = g_str_equal(head->name, "sha256") ? " class=\"sum\"" : " class=\"long\"";
        if (barred)
            plan.longest_bar = fmax(plan.longest_bar, fabs(ow_table_number(table, row, column)));
    }
    plan.shown &= head->type != OW_TEXT || !g_str_equal(head->name, "samples");
    return plan;
}

static void append_cell(GString *html, const char *cell, const char *look)
{
    /* A list of genes needs spaces to break at. */
    g_autoptr(GString) spaced = g_string_new(cell);
    if (!strchr(cell, ' '))
        g_string_replace(spaced, ",", ", ", 0);
    const char *text = spaced->str;
    const char *rest = strlen(text) > LONGEST_LIST ? strstr(text + LIST_START, ", ") : NULL;
    g_string_append_printf(html, "<td%s>", look);
    if (rest) {
        g_autofree char *start = g_strndup(text, rest - text);
        append_element(html, "<details><summary>", start, ", …</summary>");
        append_element(html, "", rest + strlen(", "), "</details></td>");
    } else {
        append_element(html, "", text, "</td>");
    }
}

static void append_bar(GString *html, double share)
{
    enum { BAR_PIXELS = 80 };
    g_string_append_printf(html, "<td><span class=\"bar%s\" style=\"width:%ldpx\"></span></td>",
                           share < 0 ? " negative" : "", lround(BAR_PIXELS * fmax(fabs(share), 0)));
}

static void append_row(GString *html, const OwTable *table, size_t row, const Column *columns)
{
    g_string_append(html, "<tr>");
    for (size_t column = 0; column < ow_table_columns(table); column++) {
        if (!columns[column].shown)
            continue;
        char buffer[OW_CELL_SIZE];
        append_cell(html, cell_text(table, row, column, buffer), columns[column].look);
        if (columns[column].longest_bar > 0)
            append_bar(html, ow_table_number(table, row, column) / columns[column].longest_bar);
    }
    g_string_append(html, "</tr>\n");
}

void ow_page_table(OwPage *page, const OwTable *table, const char *command, const char *names)
{
    g_string_append(page->body, "<div class=\"table\"><table>\n");
    g_autofree char *origin = command ? without_folders(page, command) : NULL;
    if (origin)
        append_element(page->body, "<caption>", origin, "</caption>\n");
    g_autofree Column *columns = g_new0(Column, ow_table_columns(table));
    g_string_append(page->body, "<tr>");
    for (size_t column = 0; column < ow_table_columns(table); column++) {
        columns[column] = plan_column(table, column);
        columns[column].shown &= !names || ow_text_is(ow_table_column(table, column)->name, names);
        if (!columns[column].shown)
            continue;
        g_string_append_printf(page->body, "<th%s", columns[column].look);
        append_element(page->body, ">", ow_table_column(table, column)->name,
                       columns[column].longest_bar > 0 ? "</th><th></th>" : "</th>");
    }
    g_string_append(page->body, "</tr>\n");
    for (size_t row = 0; row < ow_table_rows(table); row++)
        append_row(page->body, table, row, columns);
    g_string_append(page->body, "</table></div>\n");
}

/* As an image of its own, which a reader can save. */
bool ow_page_plot(OwPage *page, const OwPlot *plot, GError **error)
{
    OwPoint size;
    g_autoptr(GBytes) svg = ow_plot_render(plot, OW_SVG, &size, error);
    if (!svg)
        return false;
    g_autofree char *encoded = g_base64_encode(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
    append_element(page->body, "<img alt=\"", plot->title ? plot->title : "", "\"");
    /* Print sizes are small on a screen. Narrow figures stand two abreast instead. */
    g_string_append_printf(
        page->body, " width=\"%ld\" src=\"data:image/svg+xml;base64,%s\">\n",
        size.x <= WIDEST_HALF_FIGURE ? HALF_PAGE_PIXELS : lround(PIXELS_PER_POINT * size.x), encoded);
    return true;
}

char *ow_page_html(const OwPage *page)
{
    bool has_findings = page->findings->len > 0;
    return g_strconcat(page->head->str, "</nav>\n<main>\n", has_findings ? "<dl>\n" : "", page->findings->str,
                       has_findings ? "</dl>\n" : "", page->body->str, "</main>\n</body>\n</html>\n", NULL);
}
