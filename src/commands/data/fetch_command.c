/* The command fetch. */
#include "commands/data/data_commands.h"
#include "io/fetch/catalogue.h"
#include "io/fetch/fetch.h"

typedef struct {
    OwCall *call;
    GKeyFile *catalogue;
    GPtrArray *entries; /* OwCatalogueEntry */
    bool refresh, load, derive;
} Plan;

/* Whether the user named an entry, or a bundle did. */
typedef enum { NAMED, NEEDED, OPTIONAL } Role;

static bool is_cached(const OwCatalogueEntry *entry)
{
    for (char **path = entry->paths; *path; path++)
        if (!g_file_test(*path, G_FILE_TEST_IS_REGULAR))
            return false;
    return true;
}

static bool list_catalogue(OwCall *call, GKeyFile *catalogue, GError **error)
{
    call->table = OW_TABLE({"name", OW_TEXT}, {"cached", OW_TEXT}, {"terms", OW_TEXT}, {"about", OW_TEXT});
    g_auto(GStrv) names = g_key_file_get_groups(catalogue, NULL);
    for (char **name = names; *name; name++) {
        g_autoptr(OwCatalogueEntry) entry = ow_catalogue_entry(catalogue, *name, error);
        if (!entry)
            return false;
        const char *cached = is_cached(entry) ? "yes" : "no";
        ow_table_add_text(call->table, entry->name);
        ow_table_add_text(call->table, *entry->paths ? cached : NULL);
        ow_table_add_text(call->table, entry->terms);
        ow_table_add_text(call->table, entry->about);
    }
    return true;
}

static bool add_to_plan(Plan *plan, char *const *names, Role role, GError **error)
{
    for (; *names; names++) {
        g_autoptr(OwCatalogueEntry) entry = ow_catalogue_entry(plan->catalogue, *names, error);
        if (!entry)
            return false;
        plan->derive |= entry->derive;
        entry->may_fail = role == OPTIONAL;
        if (*entry->urls)
            g_ptr_array_add(plan->entries, g_steal_pointer(&entry));
        else if (role != NAMED)
            return ow_fail(error, "the catalogue has the bundle %s inside another", *names);
        else if (!add_to_plan(plan, entry->needs, NEEDED, error) ||
                 !add_to_plan(plan, entry->optional, OPTIONAL, error))
            return false;
    }
    return true;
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
        /* The terms of a portal's studies differ from one to the next. */
        g_autofree char *terms = strchr(entry->name, ':') ? ow_stated_terms(entry->paths[i], job) : NULL;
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
    for (unsigned i = 0; i < plan->entries->len; i++) {
        const OwCatalogueEntry *entry = plan->entries->pdata[i];
        g_autoptr(GError) failure = NULL;
        if (fetch_entry(plan, entry, &failure))
            continue;
        if (!ow_job_check(job, error))
            return false;
        if (!entry->may_fail)
            return ow_fail(error, "%s: %s; what has arrived is kept for the next try", entry->name,
                           failure->message);
        ow_job_note(job, "going on without %s: %s", entry->name, failure->message);
        g_string_append_printf(missing, " %s", entry->name);
    }
    g_autoptr(GError) failure = NULL;
    if (plan->derive && plan->load && !ow_run_derive(plan->call, &failure))
        ow_job_note(job, "going on without similarity layers: %s", failure->message);
    if (missing->len > 0)
        ow_job_note(job, "some optional sources are missing; `fetch%s` tries them again", missing->str);
    return ow_job_check(job, error);
}

static bool run_fetch(OwCall *call, GError **error)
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

    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func((GDestroyNotify)ow_catalogue_entry_free);
    Plan plan = {call, catalogue, entries, .load = true};
    return ow_call_flag(call, "refresh", &plan.refresh, error) &&
           ow_call_flag(call, "load", &plan.load, error) && add_to_plan(&plan, call->args, NAMED, error) &&
           follow_plan(&plan, error);
}

static const OwOption fetch_options[] = {
    {"refresh", "yes|no", "download again what is in the cache", OW_A_CHOICE},
    {"load", "yes|no", "with no, only download", OW_A_CHOICE},
    {"catalogue", "FILE", "another catalogue, such as a mirror's; ONCOWALK_CATALOGUE does the same",
     OW_A_PATH},
    {0},
};

const OwCommand ow_fetch_commands[] = {
    {.name = "fetch",
     .usage = "[NAME...]",
     .summary = "download public sources into the cache and load them",
     .details = "With no name it lists the catalogue. `fetch starter` loads real data for both models, and "
                "goes on if an optional part fails. Each source's terms are shown. A download that broke off "
                "is resumed, and a file that is in the cache is not downloaded again.\n"
                "This is the only command that uses the network. The catalogue's addresses come from the "
                "sources' documentation and have not been tried.",
     .example = "fetch",
     .most_args = OW_MANY,
     .options = fetch_options,
     .flags = OW_CHANGES,
     .needs = OW_NEEDS_NOTHING,
     .run = run_fetch},
    {0},
};
