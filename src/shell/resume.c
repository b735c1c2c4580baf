#include "shell/resume.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <string.h>

#include "base/paths.h"
#include "base/text.h"
#include "shell/saved_script.h"
#include "shell/workspace.h"

#define DESCRIPTION_MARK "\n# state: "
#define EXAMPLE_MARK "\n# of an example"

/* What this process last kept or resumed. Writing it again could only replace another process's newer state,
 * or hide that an input has changed. */
static _Atomic(OwState *) known_state;

static void set_known_state(const OwState *state)
{
    OwState *earlier = atomic_exchange(&known_state, ow_ref(state));
    g_clear_pointer(&earlier, ow_unref);
}

char *ow_resume_path(void)
{
    return ow_state_path("resume.ow");
}

static char *describe_state(const OwState *state)
{
    const GPtrArray *sources = state->scene->data->sources;
    g_autoptr(GString) text = g_string_new(state->demo ? "the demo" : "");
    unsigned named = 0;
    for (unsigned i = 0; !state->demo && i < sources->len; i++) {
        const OwSource *source = sources->pdata[i];
        if (source->path && *source->name && named++ == 0)
            g_string_append(text, source->name);
    }
    if (named > 1)
        g_string_append_printf(text, " and %u more", named - 1);
    g_autofree char *pick = state->pick.kind ? ow_state_describe_pick(state) : NULL;
    if (pick)
        g_string_append_printf(text, ", %s", pick);
    return ow_printable(text->str);
}

static bool has_example(const char *script)
{
    return strstr(script, EXAMPLE_MARK) || strstr(script, "\nload demo\n");
}

static bool write_state(const OwState *state, GError **error)
{
    g_autofree char *commands = ow_state_script(state, NULL, OW_TO_RESUME, error);
    if (!commands)
        return false;
    g_autofree char *description = describe_state(state);
    g_autofree char *script =
        g_strconcat(commands, state->example ? EXAMPLE_MARK : "", DESCRIPTION_MARK, description, "\n", NULL);
    g_autofree char *path = ow_resume_path();
    g_autofree char *kept = NULL;
    if (g_file_get_contents(path, &kept, NULL, NULL) && g_str_equal(kept, script))
        return true;
    /* After a plain start, one key must not cost the user yesterday's work. */
    if (kept && has_example(script) && !has_example(kept))
        return true;
    /* It may name patients, so it is the user's alone. */
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return ow_fail(error, "cannot make %s: %s", folder, g_strerror(errno));
    return g_file_set_contents_full(path, script, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

bool ow_resume_keep(const OwState *state, GError **error)
{
    if (state == known_state || state->scene->data->sources->len == 0)
        return true;
    if (!write_state(state, error))
        return false;
    set_known_state(state);
    return true;
}

char *ow_resume_describe(void)
{
    g_autofree char *path = ow_resume_path();
    g_autofree char *script = NULL;
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !g_file_get_contents(path, &script, NULL, NULL))
        return NULL;
    char *mark = g_strrstr(script, DESCRIPTION_MARK);
    if (!mark)
        return NULL;
    g_autofree char *description = ow_printable(g_strchomp(mark + strlen(DESCRIPTION_MARK)));
    g_autoptr(GDateTime) then = g_date_time_new_from_unix_local(status.st_mtime);
    g_autofree char *time = then ? g_date_time_format(then, "%a %-d %b %R") : NULL;
    return g_strjoin(", ", description, time, NULL);
}

bool ow_run_resume(OwCall *call, GError **error)
{
    g_autofree char *description = ow_resume_describe();
    if (!description)
        return ow_fail(error, "nothing to resume: neither the explorer nor the prompt has kept a state yet");
    g_autofree char *path = ow_resume_path();
    if (!ow_call_source(call, path, error))
        return false;
    g_autofree char *kept = NULL;
    ow_call_change(call)->example = g_file_get_contents(path, &kept, NULL, NULL) && has_example(kept);
    set_known_state(call->next);
    ow_job_note(call->job, "resumed %s", description);
    return true;
}
