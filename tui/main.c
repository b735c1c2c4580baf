/* Reads the command line, and starts the explorer, the REPL or batch. */
#include <getopt.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

#include "base/parallel.h"
#include "base/paths.h"
#include "io/write/output.h"
#include "shell/parser.h"
#include "tui/console.h"
#include "tui/out_of_memory.h"
#include "tui/screen/screen.h"

enum { EXIT_USAGE = 2 };
enum { OPTION_REPL = 256, OPTION_RESUME, OPTION_NO_BUILTIN, OPTION_THREADS, OPTION_FORMAT, OPTION_VERSION };

static const char usage[] =
    "Usage: oncowalk [OPTION...] [PATH...]\n"
    "Explore network propagation in cancer genomics on those files or folders,\n"
    "or with none on built-in tumors. A PATH that ends in .ow is a saved script.\n"
    "\n"
    "  -c COMMANDS      run commands in batch; \";\" separates them\n"
    "  -f SCRIPT        run a script in batch; \"-\" is standard input\n"
    "  --repl           a plain prompt instead of the explorer\n"
    "  --resume         start from the state that the explorer or the REPL last had\n"
    "  --no-builtin     do without the built-in genes, network, pathways and cancers\n"
    "  --format FORMAT  print tables as tsv (the default in a file or pipe), csv or json\n"
    "  --threads N      use N threads; the default is one for each processor\n"
    "  --version        print the version\n"
    "  -h, --help       print this help\n"
    "\n"
    "Commands that are piped in run in batch too. Batch loads no tumors unasked:\n"
    "  oncowalk -c 'load builtin:tcga; site LGG; rank top=10'\n"
    "\n"
    "List the commands with `oncowalk -c help`. The manual is `man oncowalk`.\n";

static const struct option long_options[] = {
    {"repl", no_argument, NULL, OPTION_REPL},
    {"resume", no_argument, NULL, OPTION_RESUME},
    {"no-builtin", no_argument, NULL, OPTION_NO_BUILTIN},
    {"format", required_argument, NULL, OPTION_FORMAT},
    {"threads", required_argument, NULL, OPTION_THREADS},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"help", no_argument, NULL, 'h'},
    {0},
};

typedef struct {
    GPtrArray *commands; /* NULL-terminated */
    const char *reply;   /* to --help or --version */
    bool batch, repl, resumes, no_builtin, reads_input, format_given, opens_example;
    OwTableFormat format;
} Request;

static char *command_on(const char *command, char *const *paths, unsigned count)
{
    GString *text = g_string_new(command);
    for (unsigned i = 0; i < count; i++)
        ow_append_word(text, " ", paths[i]);
    return g_string_free(text, false);
}

static bool set_threads(const char *text, GError **error)
{
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 1, OW_MAX_THREADS, &count, NULL))
        return ow_fail(error, "--threads takes a number from 1 to %d, not \"%s\"", OW_MAX_THREADS, text);
    ow_set_threads((unsigned)count);
    return true;
}

/* `word` is the last argument that getopt finished with. */
static bool take_option(Request *request, int option, const char *word, GError **error)
{
    switch (option) {
    case 'c':
        request->batch = true;
        g_ptr_array_add(request->commands, g_strdup(optarg));
        return true;
    case 'f':
        request->batch = true;
        if (g_str_equal(optarg, "-"))
            request->reads_input = true;
        else
            g_ptr_array_add(request->commands, command_on("source", &optarg, 1));
        return true;
    case OPTION_REPL:
        request->repl = true;
        return true;
    case OPTION_RESUME:
        request->resumes = true;
        return true;
    case OPTION_NO_BUILTIN:
        request->no_builtin = true;
        return true;
    case OPTION_FORMAT:
        request->format_given = true;
        return ow_table_format_named(optarg, &request->format) ||
               ow_fail(error, "--format takes tsv, csv or json, not \"%s\"", optarg);
    case OPTION_THREADS:
        return set_threads(optarg, error);
    case OPTION_VERSION:
    case 'h':
        request->reply = option == 'h' ? usage : PACKAGE_STRING "\n";
        return true;
    case ':':
        return ow_fail(error, "%s needs a value; see oncowalk --help", word);
    default:
        if (optopt > 0 && optopt < OPTION_REPL)
            return ow_fail(error, "no option -%c; see oncowalk --help", optopt);
        return ow_fail(error, "no option %s; see oncowalk --help", word);
    }
}

/* A saved state comes first, since it replaces all else. The start-up file comes last, since what it sets
 * depends on the data; batch never reads it, and it does not overrule a saved state. */
static void add_first_commands(Request *request, char *const *paths)
{
    int place = 0;
    if (request->resumes)
        g_ptr_array_insert(request->commands, place++, g_strdup("resume"));
    g_autoptr(GPtrArray) data = g_ptr_array_new();
    for (; *paths; paths++) {
        if (ow_path_ends_in(*paths, ".ow"))
            g_ptr_array_insert(request->commands, place++, command_on("source", paths, 1));
        else
            g_ptr_array_add(data, *paths);
    }
    if (data->len > 0)
        g_ptr_array_insert(request->commands, place, command_on("load", (char **)data->pdata, data->len));
    if (request->batch || place > 0)
        return;
    request->opens_example = data->len == 0;
    if (request->opens_example)
        g_ptr_array_add(request->commands, g_strdup(request->no_builtin ? "load demo" : "load builtin:tcga"));
    g_autofree char *startup = ow_startup_path();
    if (g_file_test(startup, G_FILE_TEST_EXISTS))
        g_ptr_array_add(request->commands, command_on("source", &startup, 1));
}

static bool read_request(int argc, char **argv, Request *request, GError **error)
{
    for (int option; (option = getopt_long(argc, argv, ":c:f:h", long_options, NULL)) != -1;)
        if (!take_option(request, option, argv[optind - 1], error))
            return false;
    if (request->reply)
        return true;
    if (request->batch && request->repl)
        return ow_fail(error, "--repl does not go with -c or -f; use `source FILE` at its prompt");
    if (!request->batch && !request->repl && !isatty(STDIN_FILENO))
        request->batch = request->reads_input = true;
    if (!request->batch && !request->repl && !isatty(STDOUT_FILENO))
        return ow_fail(error, "the explorer needs a terminal; give commands with -c to get tables");
    add_first_commands(request, argv + optind);
    if (request->no_builtin)
        g_ptr_array_insert(request->commands, 0, g_strdup("builtin off"));
    return true;
}

static int print_reply(const char *reply)
{
    if (fputs(reply, stdout) != EOF && fflush(stdout) == 0)
        return EXIT_SUCCESS;
    perror(PACKAGE ": cannot write to standard output");
    return EXIT_FAILURE;
}

static int serve(const Request *request)
{
    /* A write that fails is then an error like any other, and leaves no temporary file. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* By default GSL aborts even when a far tail underflows. */
    gsl_set_error_handler_off();

    /* Never freed: the end of the process does that faster. Static, so that it is no leak. */
    static OwWorkspace *volatile workspace;
    workspace = ow_workspace_new();
    const char *const *commands = (const char *const *)request->commands->pdata;
    bool for_people = request->repl || isatty(STDOUT_FILENO);
    OwStyle style = {.aligned = for_people && !request->format_given, .format = request->format};
    if (request->batch)
        return ow_batch_run(workspace, commands, request->reads_input, style);
    ow_workspace_want(workspace, OW_ALL_PARTS);
    if (request->opens_example)
        ow_workspace_start_with_example(workspace);
    return request->repl ? ow_repl_run(workspace, commands, style) : ow_screen_run(workspace, commands);
}

int main(int argc, char **argv)
{
    /* Only the character set: numbers and order are the same in every locale. */
    setlocale(LC_CTYPE, "");
    ow_prepare_for_little_memory();

    g_autoptr(GPtrArray) commands = g_ptr_array_new_null_terminated(1, g_free, true);
    g_autoptr(GError) error = NULL;
    Request request = {.commands = commands, .format = OW_TSV};
    if (!read_request(argc, argv, &request, &error)) {
        ow_console_finish(error);
        return EXIT_USAGE;
    }
    return request.reply ? print_reply(request.reply) : serve(&request);
}
