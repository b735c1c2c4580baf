#include "commands/data/data_commands.h"
#include "commands/data/load.h"
#include "io/fetch/catalogue.h"
#include "io/fetch/fetch.h"
#include "io/fetch/terms.h"

typedef struct {
    OwCatalogueEntry *entry;
    bool optional;
} Step;

typedef struct {
    OwCall *call;
    GKeyFile *catalogue;
    GArray *steps; /* Step */
    bool refresh, load, derive;
} Plan;

static void clear_step(void *data)
{
    ow_catalogue_entry_free(((Step *)data)->entry);
}

static bool is_cached(const OwCatalogueEntry *entry)
{
    for (char **path = entry->paths; *path; path++)
        if (!g_file_test(*path, G_FILE_TEST_IS_REGULAR))
            return false;
    return true;
}

static bool list_catalogue(OwCall *call, GKeyFile *catalogue, GError **error)
{
    g_autoptr(OwTable) table =
        OW_TABLE({"name", OW_TEXT}, {"cached", OW_TEXT}, {"terms", OW_TEXT}, {"about", OW_TEXT});
    g_auto(GStrv) names = g_key_file_get_groups(catalogue, NULL);
    for (char **name = names; *name; name++) {
        g_autoptr(OwCatalogueEntry) entry = ow_catalogue_entry(catalogue, *name, error);
        if (!entry)
            return false;
        const char *cached = is_cached(entry) ? "yes" : "no";
        ow_table_add_text(table, entry->name);
        ow_table_add_text(table, *entry->paths ? cached : NULL);
        ow_table_add_text(table, entry->terms);
        ow_table_add_text(table, entry->about);
    }
    call->table = g_steal_pointer(&table);
    return true;
}

static bool plan_parts(Plan *plan, char *const *names, bool optional, GError **error)
{
    for (; *names; names++) {
        Step step = {ow_catalogue_entry(plan->catalogue, *names, error), optional};
        if (!step.entry)
            return false;
        g_array_append_val(plan->steps, step);
        if (!*step.entry->urls)
            return ow_fail(error, "the catalogue has the bundle %s inside another", *names);
    }
    return true;
}

static bool plan_entry(Plan *plan, char *name, GError **error)
{
    g_autoptr(OwCatalogueEntry) entry = ow_catalogue_entry(plan->catalogue, name, error);
    if (!entry)
        return false;
    plan->derive = plan->derive || entry->derive;
    if (*entry->urls)
        return plan_parts(plan, (char *[]){name, NULL}, false, error);
    return plan_parts(plan, entry->needs, false, error) && plan_parts(plan, entry->optional, true, error);
}

static bool fetch_entry(const Plan *plan, const OwCatalogueEntry *entry, GError **error)
{
    OwJob *job = plan->call->job;
    ow_job_note(job, "%s: %s. Terms: %s", entry->name, entry->about ? entry->about : entry->urls[0],
                entry->terms ? entry->terms : "none stated");
    for (unsigned i = 0; entry->urls[i]; i++) {
        bool cached = !plan->refresh && g_file_test(entry->paths[i], G_FILE_TEST_IS_REGULAR);
        if (!cached && !ow_fetch(entry->urls[i], entry->paths[i], entry->md5, job, error))
            return false;
        ow_job_note(job, "%s %s", cached ? "already have" : "saved", entry->paths[i]);
        g_autofree char *terms = entry->has_own_terms ? ow_stated_terms(entry->paths[i], job) : NULL;
        if (terms)
            ow_job_note(job, "%s states its own terms, in %s", entry->name, terms);
    }
    if (!plan->load || ow_call_load(plan->call, (const char *const *)entry->paths, entry->options, error))
        return true;
    if (!ow_job_cancelled(job))
        ow_job_note(job, "`fetch %s refresh=yes` downloads it again", entry->name);
    return false;
}

static bool follow_plan(const Plan *plan, GError **error)
{
    OwJob *job = plan->call->job;
    g_autoptr(GString) missing = g_string_new(NULL);
    for (unsigned i = 0; i < plan->steps->len; i++) {
        const Step *step = &g_array_index(plan->steps, Step, i);
        g_autoptr(GError) failure = NULL;
        if (fetch_entry(plan, step->entry, &failure))
            continue;
        if (!ow_job_check(job, error))
            return false;
        if (!step->optional)
            return ow_fail(error, "%s: %s; what has arrived is kept for the next try", step->entry->name,
                           failure->message);
        ow_job_note(job, "going on without %s: %s", step->entry->name, failure->message);
        g_string_append_printf(missing, " %s", step->entry->name);
    }
    g_autoptr(GError) failure = NULL;
    if (plan->derive && plan->load && !ow_run_derive(plan->call, &failure))
        ow_job_note(job, "going on without similarity layers: %s", failure->message);
    if (missing->len > 0)
        ow_job_note(job, "some optional sources are missing; `fetch%s` tries them again", missing->str);
    return ow_job_check(job, error);
}

bool ow_run_fetch(OwCall *call, GError **error)
{
    const char *given = ow_call_text(call, "catalogue");
    g_autofree char *path = given ? ow_call_path(call, given) : NULL;
    g_autoptr(GKeyFile) catalogue = ow_catalogue_read(path, error);
    if (!catalogue)
        return false;
    if (call->arg_count == 0)
        return list_catalogue(call, catalogue, error);
    if (call->output)
        return ow_fail(
            error, "downloads go to the cache, so \"> FILE\" is only for the list that `fetch` alone gives");

    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
    g_array_set_clear_func(steps, clear_step);
    Plan plan = {call, catalogue, steps, .load = true};
    if (!ow_call_flag(call, "refresh", &plan.refresh, error) ||
        !ow_call_flag(call, "load", &plan.load, error))
        return false;
    for (unsigned i = 0; i < call->arg_count; i++)
        if (!plan_entry(&plan, call->args[i], error))
            return false;
    return follow_plan(&plan, error);
}
