#include "tui/screen/core/terminal.h"

#include <curses.h>
#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wctype.h>

#include "base/text.h"
#include "tui/out_of_memory.h"
#include "tui/screen/widgets/draw.h"

enum { ESCAPE = 27, ESCAPE_MS = 25, PASTE_PAUSE_MS = 500 };
enum {
    KEY_PASTE_START = KEY_MAX + 1000,
    KEY_PASTE_END,
    KEY_WORD_LEFT,
    KEY_WORD_RIGHT,
    KEY_POINTER,
    KEY_OLD_POINTER
};

/* Bracketed paste, the mouse with its drags in decimal, and the window's title kept on the terminal's stack.
 */
static const char modes_on[] = "\033[?2004h\033[?1002h\033[?1006h\033[22;2t";
static const char modes_off[] = "\033[?2004l\033[?1006l\033[?1002l\033[23;2t";

static const int handled_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};

static const struct {
    int code;
    const char *name, *bytes;
    const char *sequence; /* what terminals send although their description says otherwise */
} special_keys[] = {
    {KEY_UP, "Up", "\033[A", "\033[A"},
    {KEY_DOWN, "Down", "\033[B", "\033[B"},
    {KEY_RIGHT, "Right", "\033[C", "\033[C"},
    {KEY_LEFT, "Left", "\033[D", "\033[D"},
    {KEY_HOME, "Home", "\033[H", "\033[1~"},
    {KEY_END, "End", "\033[F", "\033[4~"},
    {KEY_WORD_LEFT, "Ctrl-Left", "\033b", "\033[1;5D"},
    {KEY_WORD_RIGHT, "Ctrl-Right", "\033f", "\033[1;5C"},
    {KEY_PASTE_START, "", "", "\033[200~"},
    {KEY_PASTE_END, "", "", "\033[201~"},
    {KEY_POINTER, "", "", "\033[<"},
    {KEY_OLD_POINTER, "", "", "\033[M"},
    {KEY_PPAGE, "PgUp", "", NULL},
    {KEY_NPAGE, "PgDn", "", NULL},
    {KEY_DC, "Delete", "\033[3~", NULL},
    {KEY_BACKSPACE, "Backspace", "\177", NULL},
    {KEY_BTAB, "Shift-Tab", "", NULL},
    {KEY_ENTER, "Enter", "\r", NULL},
    {KEY_F(1), "F1", "", NULL},
};

static struct {
    SCREEN *curses;
    FILE *keys;
    WINDOW *input;  /* a pad, since reading from a window would send a frame that is half done */
    int wake_up[2]; /* a pipe */
    atomic_uint signals;
    struct sigaction earlier[G_N_ELEMENTS(handled_signals)];
    GString *paste;
    char *title;
} terminal;

void terminal_wake(void)
{
    /* It fails only when the pipe is full, and that wakes the reader as well. */
    G_GNUC_UNUSED ssize_t written = write(terminal.wake_up[1], "", 1);
}

static void note_signal(int number)
{
    int saved = errno;
    terminal.signals |= 1U << number;
    terminal_wake();
    errno = saved;
}

static bool understands_xterm(void)
{
    return tigetstr("kmous") && !g_str_has_prefix(termname(), "linux");
}

static void send_sequence(const char *sequence)
{
    if (understands_xterm() && fputs(sequence, stdout) >= 0)
        (void)fflush(stdout);
}

static void give_back(void)
{
    endwin();
    send_sequence(modes_off);
    g_clear_pointer(&terminal.title, g_free);
}

bool terminal_open(GError **error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return ow_fail(error, "the explorer needs a terminal; run commands with -c or -f instead");
    /* Keys come through a descriptor of their own, so that `load -` finds nothing instead of taking them. */
    terminal.keys = fdopen(dup(STDIN_FILENO), "r");
    if (!terminal.keys || !freopen("/dev/null", "r", stdin))
        return ow_fail(error, "cannot read the terminal: %s", g_strerror(errno));
    if (!g_unix_open_pipe(terminal.wake_up, FD_CLOEXEC, error) ||
        !g_unix_set_fd_nonblocking(terminal.wake_up[0], true, error) ||
        !g_unix_set_fd_nonblocking(terminal.wake_up[1], true, error))
        return false;
    terminal.curses = newterm(NULL, stdout, terminal.keys);
    if (!terminal.curses || !tigetstr("cup")) {
        if (terminal.curses)
            endwin();
        return ow_fail(error, "this terminal cannot show the explorer; check TERM, or use --repl");
    }
    terminal.paste = g_string_new(NULL);
    struct sigaction noting = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++)
        sigaction(handled_signals[i], &noting, &terminal.earlier[i]);
    ow_before_last_resort(give_back);
    raw(); /* so that Ctrl-C keeps its place among the other keys */
    noecho();
    nonl();
    terminal.input = newpad(1, 1);
    keypad(terminal.input, true);
    typeahead(-1);
    set_escdelay(ESCAPE_MS);
    /* The mouse is read here: ncurses blocks after an event that it drops, and reorders a quick run of them.
     */
    define_key(NULL, KEY_MOUSE);
    for (size_t i = 0; i < G_N_ELEMENTS(special_keys); i++)
        if (special_keys[i].sequence)
            define_key(special_keys[i].sequence, special_keys[i].code);
    draw_start();
    send_sequence(modes_on);
    return true;
}

void terminal_close(void)
{
    ow_before_last_resort(NULL);
    give_back();
    for (size_t i = 0; i < G_N_ELEMENTS(handled_signals); i++)
        sigaction(handled_signals[i], &terminal.earlier[i], NULL);
}

static void fit_window(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    terminal_repaint();
}

void terminal_suspend(void)
{
    give_back();
    struct sigaction mine;
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = SIG_DFL}, &mine);
    kill(0, SIGTSTP);
    sigaction(SIGTSTP, &mine, NULL);
    refresh();
    send_sequence(modes_on);
    fit_window();
}

int terminal_wait(int milliseconds)
{
    struct pollfd sources[] = {{fileno(terminal.keys), POLLIN, 0}, {terminal.wake_up[0], POLLIN, 0}};
    poll(sources, G_N_ELEMENTS(sources), milliseconds);
    char wake_ups[PIPE_BUF];
    G_GNUC_UNUSED ssize_t taken = read(terminal.wake_up[0], wake_ups, sizeof wake_ups);
    unsigned signals = atomic_exchange(&terminal.signals, 0);
    if (sources[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        return SIGHUP;
    if (signals & 1U << SIGTSTP)
        terminal_suspend();
    if (signals & 1U << SIGWINCH)
        fit_window();
    signals &= ~(1U << SIGTSTP | 1U << SIGWINCH);
    return signals ? g_bit_nth_lsf(signals, -1) : 0;
}

static int next_key(wint_t *key, int milliseconds)
{
    wtimeout(terminal.input, milliseconds);
    return wget_wch(terminal.input, key);
}

static bool read_paste(Event *event)
{
    g_string_truncate(terminal.paste, 0);
    wint_t key = 0;
    for (int kind = 0; (kind = next_key(&key, PASTE_PAUSE_MS)) != ERR;) {
        if (kind == KEY_CODE_YES && key == KEY_PASTE_END)
            break;
        if (kind == OK && key)
            g_string_append_unichar(terminal.paste, key == '\r' ? '\n' : key);
    }
    event->kind = EVENT_PASTE;
    event->paste = terminal.paste->str;
    return true;
}

/* xterm's report is the button, the column and the row: as "0;12;3M", with "m" for a release, or from an
 * older terminal as three bytes. */
static bool read_mouse(Event *event, bool is_old)
{
    enum { BUTTON = 3, NO_BUTTON = 3, MOVED = 32, WHEEL = 64, BYTE_OFFSET = 32, FIELDS = 3 };
    int fields[FIELDS] = {0};
    int last = 0;
    wtimeout(terminal.input, PASTE_PAUSE_MS);
    for (int *field = fields; field < fields + FIELDS; field++) {
        if (is_old)
            *field = wgetch(terminal.input) - BYTE_OFFSET;
        while (!is_old && (last = wgetch(terminal.input)) >= '0' && last <= '9')
            *field = MIN(10 * *field + last - '0', SHRT_MAX);
    }
    int button = fields[0] & BUTTON;
    *event = (Event){.kind = EVENT_CLICK, .x = fields[1] - 1, .y = fields[2] - 1, .turn = button ? 1 : -1};
    if (fields[0] & WHEEL)
        event->kind = EVENT_WHEEL;
    else if (last == 'm' || button == NO_BUTTON)
        event->kind = EVENT_RELEASE;
    else if (fields[0] & MOVED)
        event->kind = EVENT_DRAG;
    return event->kind == EVENT_RELEASE || button <= (event->kind == EVENT_WHEEL);
}

static bool name_special(Event *event, wint_t key)
{
    if (key == KEY_PASTE_START)
        return read_paste(event);
    if (key == KEY_POINTER || key == KEY_OLD_POINTER)
        return read_mouse(event, key == KEY_OLD_POINTER);
    for (size_t i = 0; i < G_N_ELEMENTS(special_keys); i++) {
        if (special_keys[i].code == (int)key) {
            g_strlcpy(event->name, special_keys[i].name, sizeof event->name);
            g_strlcpy(event->bytes, special_keys[i].bytes, sizeof event->bytes);
            return true;
        }
    }
    return false;
}

static bool name_character(Event *event, wint_t key)
{
    static const char *const names[] = {
        ['\b'] = "Backspace", ['\t'] = "Tab",  ['\n'] = "Enter",   ['\r'] = "Enter",
        [ESCAPE] = "Esc",     [' '] = "Space", [127] = "Backspace"};
    g_unichar_to_utf8(key, event->bytes);
    event->printable = !iswcntrl(key);
    if (key < G_N_ELEMENTS(names) && names[key])
        g_strlcpy(event->name, names[key], sizeof event->name);
    else if (key < ' ')
        g_snprintf(event->name, sizeof event->name, "Ctrl-%c", (char)('@' + key));
    else
        g_strlcpy(event->name, event->bytes, sizeof event->name);
    return true;
}

/* The letters of a sequence that ncurses does not know must not act as keys. */
static bool read_escape(Event *event, bool meta)
{
    wint_t key = 0;
    int kind = next_key(&key, 0);
    if (kind == OK && key == '[') {
        while (next_key(&key, 0) == OK && key < '@')
            continue;
        return false;
    }
    if (meta && kind == KEY_CODE_YES && key == KEY_BACKSPACE)
        return g_strlcpy(event->bytes, "\033\177", sizeof event->bytes) > 0;
    if (meta && kind == OK && key <= SCHAR_MAX && key != ESCAPE)
        return g_snprintf(event->bytes, sizeof event->bytes, "\033%c", (char)key) > 0;
    if (kind == OK)
        unget_wch((wchar_t)key);
    else if (kind == KEY_CODE_YES)
        ungetch((int)key);
    return name_character(event, ESCAPE);
}

bool terminal_read(Event *event, bool meta)
{
    wint_t key = 0;
    for (int kind = 0; (kind = next_key(&key, 0)) != ERR;) {
        *event = (Event){.kind = EVENT_KEY};
        if (kind == KEY_CODE_YES ? name_special(event, key)
            : key == ESCAPE      ? read_escape(event, meta)
                                 : name_character(event, key))
            return true;
    }
    return false;
}

void terminal_show(int x, int y, const char *title)
{
    leaveok(stdscr, x < 0);
    move(MAX(y, 0), MAX(x, 0));
    refresh();
    curs_set(x >= 0);
    if (g_strcmp0(title, terminal.title) == 0)
        return;
    g_free(terminal.title);
    terminal.title = g_strdup(title);
    g_autofree char *printable = ow_printable(title);
    g_autofree char *ascii = g_str_to_ascii(printable, "C");
    g_autofree char *sequence = g_strdup_printf("\033]2;%s\a", ascii);
    send_sequence(sequence);
}

void terminal_repaint(void)
{
    clearok(curscr, true);
}
