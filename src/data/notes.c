/* What joining has to tell the user. */
#include "base/text.h"
#include "data/join.h"

enum { EXAMPLES = 3, MOST_TOLD = 40 };

void ow_join_note(OwJoin *join, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(join->data->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void ow_join_unmatched(OwJoin *join, OwUnmatched entry)
{
    g_array_append_val(join->data->unmatched, entry);
}

void ow_join_note_unmatched(OwJoin *join)
{
    const GArray *all = join->data->unmatched;
    g_autofree bool *noted = g_new0(bool, all->len + 1);
    for (unsigned first = 0; first < all->len; first++) {
        const OwUnmatched *leader = &g_array_index(all, OwUnmatched, first);
        if (noted[first] || leader->quiet)
            continue;
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (unsigned i = first; i < all->len; i++) {
            const OwUnmatched *entry = &g_array_index(all, OwUnmatched, i);
            if (entry->source == leader->source && entry->reason == leader->reason) {
                noted[i] = true;
                g_ptr_array_add(names, (char *)entry->name);
            }
        }
        g_autofree char *list = ow_list_names((const char *const *)names->pdata, names->len, EXAMPLES);
        ow_join_note(join, "%s: %s: %s%s", leader->source->name, leader->reason, list,
                     names->len > EXAMPLES ? " (see `dropped`)" : "");
    }
}

void ow_dataset_tell(const OwDataset *data, const OwDataset *earlier, OwJob *job)
{
    size_t fresh = 0;
    size_t left_out = 0;
    for (unsigned i = 0; i < data->notes->len; i++) {
        const char *note = data->notes->pdata[i];
        bool told = earlier && g_ptr_array_find_with_equal_func(earlier->notes, note, g_str_equal, NULL);
        /* The last notes are those about the data as a whole. */
        if (!told && (fresh++ < MOST_TOLD || i + MOST_TOLD / 4 >= data->notes->len))
            ow_job_note(job, "%s", note);
        else
            left_out += !told;
    }
    if (left_out > 0)
        ow_job_note(job, "%zu more such note%s left out; `dropped` lists every dropped row", left_out,
                    ow_plural(left_out));
}
