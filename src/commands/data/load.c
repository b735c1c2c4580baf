/* The commands load and unload. */
#include "commands/data/data_commands.h"

#include <string.h>

#include "base/memory.h"
#include "base/paths.h"
#include "base/text.h"
#include "commands/data/load_list.h"
#include "data/builtin/pack.h"
#include "io/formats/columns.h"
#include "io/formats/load_files.h"

enum { MOST_REPORTS = 20 };

/* A download from GDC has a file for each sample. */
static void report_all(const GPtrArray *sources, OwJob *job)
{
    size_t dropped = 0;
    for (unsigned i = 0; i < sources->len; i++) {
        const OwSource *source = sources->pdata[i];
        g_autofree char *summary = i < MOST_REPORTS ? ow_source_summary(source) : NULL;
        if (summary)
            ow_job_note(job, "%s: %s", source->name, summary);
        else
            dropped += source->drops->len;
    }
    if (sources->len > MOST_REPORTS)
        ow_job_note(job, "and %u more, which dropped %zu row%s (see `dropped`)", sources->len - MOST_REPORTS,
                    dropped, ow_plural(dropped));
}

static bool set_sources(OwCall *call, GPtrArray *sources, bool demo, GError **error)
{
    OwState *state = ow_call_change(call);
    state->demo = demo;
    return ow_state_join(state, sources, call->job, error);
}

/* After `input` lines, a folder gives only the files that they named. */
static GHashTable *listed_files(const OwCall *call)
{
    return call->listed && g_hash_table_size(call->listed) > 0 ? call->listed : NULL;
}

/* As ow_load gives them. */
static GPtrArray *read_part(OwPart part, const char *path, const OwCall *call, GError **error)
{
    if (!ow_part_info(part)->files) {
        GPtrArray *groups =
            ow_load((const char *[]){path, NULL}, (OwLoadSettings){.only = listed_files(call)},
                    &(OwJob){.parent = call->job}, error);
        if (!groups && !ow_job_cancelled(call->job) && !(error && (*error)->domain == OW_MEMORY_ERROR))
            g_prefix_error(error,
                           "%s is missing or damaged, so install oncowalk again: ", ow_part_info(part)->name);
        return groups;
    }
    OwSource *source = ow_part_source(part, NULL, error);
    if (!source)
        return NULL;
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_add(groups, g_ptr_array_new_with_free_func(ow_unref));
    g_ptr_array_add(groups->pdata[0], source);
    return groups;
}

static bool load_part(OwCall *call, const char *name, GError **error)
{
    OwPart part = ow_part_named(name);
    if (!part || strchr(name, '/'))
        return ow_fail(error, "no part %s; `builtin` lists them, and ./%s is a file of that name", name,
                       name);
    g_autofree char *path = ow_call_path(call, name);
    g_autoptr(GPtrArray) groups = read_part(part, path, call, error);
    if (!groups)
        return false;
    const GPtrArray *added = groups->pdata[0];
    for (unsigned i = 0; i < added->len; i++)
        ((OwSource *)added->pdata[i])->part = part;
    const OwState *state = ow_call_change(call);
    g_autoptr(GPtrArray) sources = ow_sources_with(state->demo ? NULL : state->scene->data->sources, groups,
                                                   (const char *[]){path}, NULL, call->job);
    return set_sources(call, sources, false, error);
}

static bool load_demo(OwCall *call, GError **error)
{
    g_autofree char *folder = ow_data_path("demo", error);
    OwJob quiet = {.parent = call->job};
    g_autoptr(GPtrArray) groups =
        folder ? ow_load((const char *[]){folder, NULL}, (OwLoadSettings){0}, &quiet, error) : NULL;
    if (!groups)
        return false;
    if (!call->state->demo && call->state->scene->data->sources->len > 0)
        ow_job_note(call->job, "the demo replaces your data; `undo` brings it back");
    ow_job_note(call->job, "demo: a model-labelled teaching set with simulated tumors, not for research");
    g_autofree char *namesake = ow_call_path(call, "demo");
    if (g_file_test(namesake, G_FILE_TEST_EXISTS))
        ow_job_note(call->job, "this is the built-in demo; say ./demo for the file or folder of that name");
    g_autoptr(GPtrArray) sources = ow_sources_with(NULL, groups, (const char *[]){"demo"}, NULL, call->job);
    return set_sources(call, sources, true, error);
}

/* Any one of the files may have the column that site= names. */
static bool check_site(const GPtrArray *sources, const char *column, GError **error)
{
    OwSuggester suggester = {.typed = column};
    for (unsigned i = 0; i < sources->len; i++) {
        const GPtrArray *attributes = ((const OwSource *)sources->pdata[i])->attributes;
        for (unsigned j = 0; j < attributes->len; j++) {
            const char *key = ((const OwAttribute *)attributes->pdata[j])->key;
            if (g_str_equal(key, "site"))
                return true;
            ow_suggester_offer(&suggester, key);
        }
    }
    return ow_suggester_fail(&suggester, "column",
                             "site= takes a heading of the cohort or its clinical table", error);
}

/* In a folder or archive, any one of the files may have the columns that the options name. */
static bool check_named_columns(const GPtrArray *sources, const char *path, GHashTable *options,
                                GError **error)
{
    for (unsigned i = 0; i < sources->len; i++)
        if (((const OwSource *)sources->pdata[i])->has_named_columns)
            return true;
    return sources->len == 0 || !ow_options_name_columns(options) ||
           ow_fail(error, "%s: holds no table with all the columns that the options name", path);
}

/* How the commands' own tables and graphs begin, with commas for tabs. */
static const char RESULT_PATTERN[] =
    "^(\\[\\n\\{\"|rank,[^,]+,score\\b|from,to,weight,network,directed,|(name|neighbor),kind,|seed,share,"
    "|module,name,|set,(overlap|tumors),|gene,sites,names\\n|sample,site,genes\\n|cancer,name,genes\\n"
    "|file,line,reason,|patient,burden,|sample,subtype,stability,burden,"
    "|.*,(score,recurs|q,bonferroni|auc,cases|auc_pooled,ap)\\b"
    "|<\\?xml(?s).*(id=\"v_role\".*id=\"v_module\"|id=\"v_subnetwork\".*id=\"v_status\"))";

/* Results are often written beside the data, where predictions would come back as known links. */
static bool skip_results(GPtrArray *sources, const char *path, OwJob *job, GError **error)
{
    if (!g_path_is_absolute(path) || !g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    g_autoptr(GRegex) pattern = g_regex_new(RESULT_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = sources->len; i-- > 0;) {
        const OwSource *source = sources->pdata[i];
        g_autofree char *start = ow_file_start(source->path);
        if (g_regex_match(pattern, g_strdelimit(start, "\t", ','), 0, NULL)) {
            g_ptr_array_insert(names, 0, g_path_get_basename(source->path));
            g_ptr_array_remove_index(sources, i);
        }
    }
    g_autofree char *list = ow_list_names((const char *const *)names->pdata, names->len, MOST_REPORTS);
    if (names->len > 0)
        ow_job_note(job, "skipped results of oncowalk, which load only by name: %s", list);
    return sources->len > 0 || ow_fail(error, "%s holds results but no data", path);
}

bool ow_call_load(OwCall *call, const char *const *paths, GHashTable *options, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; paths[i]; i++) {
        g_autofree char *path = ow_call_path(call, paths[i]);
        g_strv_builder_add(builder, g_str_equal(paths[i], "-") ? "-" : path);
    }
    g_auto(GStrv) absolute = g_strv_builder_end(builder);
    OwState *state = ow_call_change(call);
    const GPtrArray *loaded = state->demo || state->example ? NULL : state->scene->data->sources;
    g_autoptr(GPtrArray) groups =
        ow_load((const char *const *)absolute, (OwLoadSettings){options, loaded, listed_files(call)},
                call->job, error);
    if (!groups)
        return false;

    g_autoptr(GPtrArray) fresh = g_ptr_array_new();
    for (unsigned i = 0; i < groups->len; i++) {
        if (!skip_results(groups->pdata[i], absolute[i], call->job, error) ||
            !check_named_columns(groups->pdata[i], absolute[i], options, error))
            return false;
        g_ptr_array_extend(fresh, groups->pdata[i], NULL, NULL);
    }
    const char *site = options ? g_hash_table_lookup(options, "site") : NULL;
    if (site && !check_site(fresh, site, error))
        return false;

    if (!loaded)
        ow_job_note(call->job, "your data replaces the %s", state->demo ? "demo" : "built-in tumors");
    state->example = false;
    g_autoptr(GPtrArray) sources =
        ow_sources_with(loaded, groups, (const char *const *)absolute, options, call->job);
    if (!ow_check_file_count(sources->len, error))
        return false;
    report_all(fresh, call->job);
    return set_sources(call, sources, false, error);
}

static bool check_options(const OwCall *call, GError **error)
{
    const char *as = ow_call_text(call, "as");
    if (as && !g_regex_match_simple("^([a-z]\\w*-[a-z]\\w*|complexes|genesets)$", as, G_REGEX_CASELESS, 0))
        return ow_fail(error,
                       "as=%s: name two layers, such as gene-gene or sample-gene, or say complexes or "
                       "genesets",
                       as);
    const char *name = ow_call_text(call, "name");
    if (name && strchr(name, '/'))
        return ow_fail(error, "name= needs a name, without \"/\"");
    if (name && call->arg_count > 1)
        return ow_fail(error, "name= is for one path; load the paths one at a time");
    const char *keep = ow_call_text(call, "keep");
    if (keep &&
        !g_regex_match_simple("^((germline|uncalled|redacted|failed|all)(,|$))+$", keep, G_REGEX_CASELESS, 0))
        return ow_fail(error, "keep=%s: list some of germline, uncalled, redacted and failed, or say all",
                       keep);
    if (!ow_call_text(call, "from") != !ow_call_text(call, "to"))
        return ow_fail(error, "from= and to= go together: they name the columns at the two ends of an edge");
    double number = 0;
    unsigned choice = 0;
    return ow_call_number(call, "min", 0, G_MAXFLOAT, &number, error) &&
           ow_call_number(call, "threshold", 0, G_MAXFLOAT, &number, error) &&
           ow_call_choice(call, "kind", &choice, error) && ow_call_choice(call, "type", &choice, error) &&
           ow_call_choice(call, "support", &choice, error);
}

static bool run_load(OwCall *call, GError **error)
{
    if (!check_options(call, error))
        return false;
    if (g_strv_contains((const char *const *)call->args, "demo")) {
        if (call->arg_count > 1 || g_hash_table_size(call->options) > 0)
            return ow_fail(error, "the demo does not mix with other data or options; say just `load demo`");
        return load_demo(call, error);
    }
    g_autoptr(GPtrArray) files = g_ptr_array_new_null_terminated(1, NULL, true);
    for (char **word = call->args; *word; word++)
        if (!g_str_has_prefix(*word, OW_BUILTIN))
            g_ptr_array_add(files, *word);
    if (files->len == 0 && g_hash_table_size(call->options) > 0)
        return ow_fail(error, "built-in parts take no options");
    if (files->len > 0 && !ow_call_load(call, (const char *const *)files->pdata, call->options, error))
        return false;
    for (char **word = call->args; *word; word++)
        if (g_str_has_prefix(*word, OW_BUILTIN) && !load_part(call, *word, error))
            return false;
    return true;
}

static bool run_unload(OwCall *call, GError **error)
{
    g_autoptr(GPtrArray) sources =
        call->arg_count > 0 ? g_ptr_array_ref(call->state->scene->data->sources) : g_ptr_array_new();
    for (char **word = call->args; *word; word++) {
        g_autofree char *path = ow_call_path(call, *word);
        g_autoptr(GPtrArray) before = sources;
        sources = ow_sources_without(before, *word, path, call->job, error);
        if (!sources)
            return false;
    }
    if (call->arg_count == 0)
        ow_job_note(call->job, "unloaded everything");
    return set_sources(call, sources, call->state->demo && sources->len > 0, error);
}

static const OwOption load_options[] = {
    {"as", "gene-gene|sample-gene|cancer-gene|mirna-disease|A-B|complexes|genesets",
     "the layers of the first two columns, for a file with no header; or what a GMT file holds", OW_PLAIN},
    {"kind", "mutation|copy-number|fusion|methylation",
     "what a cohort's alterations are, if the file does not say", OW_A_CHOICE},
    {"sample", "COLUMN|file", "the column of samples, by heading or number; or the file is one sample",
     OW_PLAIN},
    {"gene", "COLUMN", "the column of genes; two for fusions; alone, it makes a gene set", OW_PLAIN},
    {"class", "COLUMN|none", "the column that says what each alteration is, such as missense", OW_PLAIN},
    {"patient", "COLUMN|none", "the column that holds each sample's patient", OW_PLAIN},
    {"from", "COLUMN", "one end of each edge", OW_PLAIN},
    {"to", "COLUMN", "the other end of each edge", OW_PLAIN},
    {"weight", "COLUMN,...|none", "the weights of edges, or the values of a cohort", OW_PLAIN},
    {"where", "COLUMN=VALUE|all", "read only these rows; also with != < or >, and several joined by &",
     OW_PLAIN},
    {"keep", "germline|uncalled|redacted|failed|all", "calls that are otherwise left out", OW_PLAIN},
    {"name", "NAME", "what to call the file; for a folder or archive, a prefix", OW_PLAIN},
    {"member", "PATTERN",
     "read the files whose names match, such as *.maf.gz, in an archive or at any depth of a folder",
     OW_PLAIN},
    {"min", "SCORE", "leave out weaker edges; for STRING, 0.7 and 700 mean the same", OW_PLAIN},
    {"species", "human|all|NAME", "by name or taxonomy id; the default is human", OW_PLAIN},
    {"type", "physical|genetic|all", "BioGRID's interactions; the default is physical", OW_A_CHOICE},
    {"variants", "nonsilent|all|CLASS,...", "the classes of mutations that count; the default is nonsilent",
     OW_PLAIN},
    {"support", "functional|all", "all keeps miRTarBase's non-functional rows and NPInter's predicted ones",
     OW_A_CHOICE},
    {"threshold", "VALUE", "the size from which a value is an alteration; 1 counts single copies", OW_PLAIN},
    {"site", "COLUMN", "the column that holds each sample's site", OW_PLAIN},
    {0},
};

const OwCommand ow_load_commands[] = {
    {.name = "load",
     .usage = "PATH...",
     .summary = "read files, folders or archives",
     .details = "The format is known from the content: tidy tables, MAFs, whole cBioPortal studies, edge "
                "lists, GMT, and the downloads of STRING, BioGRID, NDEx, COSMIC, DepMap, OMIM, HPO, HGNC and "
                "others, plain or packed. oncowalk-formats(5) lists them. \"-\" is standard input, and "
                "builtin:tcga is TCGA's gliomas and AML. \"demo\" is a made-up teaching set, which never "
                "mixes with other data.\n"
                "A table that leaves a doubt is refused, and the message shows the options that settle it. "
                "Any table loads once its columns are named, by heading or number: sample= and gene= for a "
                "cohort, from= and to= for a network.\n"
                "In a folder or archive, files that are not understood are skipped and listed; in a folder, "
                "so are the results of commands. A file that is already loaded is replaced. If any file is "
                "malformed, nothing is loaded.",
     .example = "load demo",
     .least_args = 1,
     .most_args = OW_MANY,
     .noun = OW_A_PATH,
     .options = load_options,
     .flags = OW_CHANGES | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = run_load},
    {.name = "unload",
     .usage = "[NAME...]",
     .summary = "forget loaded files",
     .details = "Takes the name of a loaded file, or the path of a file, folder or archive. With no argument "
                "it forgets everything.",
     .example = "unload complexes",
     .most_args = OW_MANY,
     .noun = OW_A_SOURCE,
     .flags = OW_CHANGES | OW_NO_TABLE,
     .needs = OW_NEEDS_NOTHING,
     .run = run_unload},
    {0},
};
