/* What joining has to tell the user. */
#include <string.h>

#include "base/text.h"
#include "data/builtin/parts.h"
#include "data/join.h"

enum { EXAMPLES = 3, MOST_OF_ONE_CAUSE = 5 };

void ow_join_note(OwJoin *join, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(join->data->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void ow_join_unmatched(OwJoin *join, const OwSource *source, OwDrop entry)
{
    GHashTable *lists = join->data->unmatched;
    if (source->part)
        return;
    if (!g_hash_table_contains(lists, source))
        g_hash_table_insert(lists, (void *)source, g_array_new(false, false, sizeof(OwDrop)));
    g_array_append_val(g_hash_table_lookup(lists, source), entry);
}

void ow_join_note_parts(OwJoin *join)
{
    g_autoptr(GString) line = g_string_new(NULL);
    for (OwPart part = OW_PART_GENES; part < OW_PART_COUNT; part++) {
        if (!ow_dataset_part(join->data, part))
            continue;
        g_string_append_printf(line, "%s%s", line->len > 0 ? ", " : "", ow_part_info(part)->brief);
        if (part == OW_PART_GENES && join->renamed > 0)
            g_string_append_printf(line, " (%zu name%s updated, such as %s to %s)", join->renamed,
                                   ow_plural(join->renamed), join->old_name, join->new_name);
    }
    if (line->len > 0)
        ow_join_note(join, "built in: %s; see `builtin`", line->str);
}

static int compare_reasons(const void *a, const void *b)
{
    return strcmp(((const OwDrop *)a)->reason, ((const OwDrop *)b)->reason);
}

void ow_join_note_unmatched(OwJoin *join, const OwSource *source)
{
    GArray *unmatched = g_hash_table_lookup(join->data->unmatched, source);
    if (!unmatched)
        return;
    g_autoptr(GArray) all = g_array_copy(unmatched);
    g_array_sort(all, compare_reasons);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = 0; i < all->len; i++) {
        const OwDrop *entry = &g_array_index(all, OwDrop, i);
        if (entry->quiet)
            continue;
        g_ptr_array_add(names, (char *)entry->detail);
        if (i + 1 < all->len && compare_reasons(entry, entry + 1) == 0)
            continue;
        g_autofree char *list = ow_list_names((const char *const *)names->pdata, names->len, EXAMPLES);
        ow_join_note(join, "%s: %s: %s%s", source->name, entry->reason, list,
                     names->len > EXAMPLES ? " (see `dropped`)" : "");
        g_ptr_array_set_size(names, 0);
    }
}

/* The note without its file, numbers, plurals and examples: the same for all notes of one cause. */
static char *cause_of(const char *note)
{
    const char *start = strstr(note, ": ");
    GString *cause = g_string_new(NULL);
    for (const char *at = start ? start + strlen(": ") : note; *at && *at != ':' && *at != ',' && *at != '(';
         at++)
        if (!g_ascii_isdigit(*at) && *at != 's')
            g_string_append_c(cause, *at);
    return g_string_free(cause, false);
}

void ow_dataset_tell(const OwDataset *data, const OwDataset *earlier, OwJob *job)
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; earlier && i < earlier->notes->len; i++)
        g_hash_table_add(told, earlier->notes->pdata[i]);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t left_out = 0;
    for (unsigned i = 0; i < data->notes->len; i++) {
        const char *note = data->notes->pdata[i];
        if (g_hash_table_contains(told, note))
            continue;
        char *cause = cause_of(note);
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(uses, cause)) + 1;
        g_hash_table_insert(uses, cause, GUINT_TO_POINTER(count));
        if (count <= MOST_OF_ONE_CAUSE)
            ow_job_note(job, "%s", note);
        else
            left_out++;
    }
    if (left_out > 0)
        ow_job_note(job, "%zu more such note%s left out; `dropped` lists every dropped row", left_out,
                    ow_plural(left_out));
}
