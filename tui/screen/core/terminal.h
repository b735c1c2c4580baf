/* The terminal: taking it and giving it back, signals, and input as named events. */
#pragma once

#include "base/error.h"

/* Those from EVENT_CLICK on are the mouse's. */
typedef enum { EVENT_KEY, EVENT_PASTE, EVENT_CLICK, EVENT_DRAG, EVENT_RELEASE, EVENT_WHEEL } EventKind;

typedef struct {
    EventKind kind;
    char name[16];     /* of a key, as the table of keys has it: "j", "Enter", "Ctrl-C" */
    char bytes[16];    /* what readline expects for that key */
    bool printable;    /* then `bytes` is the character */
    const char *paste; /* valid until the next event */
    int x, y;
    int turn; /* of the wheel: -1 is up */
} Event;

bool terminal_open(GError **error);
void terminal_close(void);

/* Sleeps until there is input, a signal or a wake-up, or for `milliseconds` unless that is negative.
 * Returns 0, or the signal that asks the program to end. */
int terminal_wait(int milliseconds);
/* From any thread. */
void terminal_wake(void);
/* False when no more input is waiting. With `meta`, Esc and a key that follows at once are one event. */
bool terminal_read(Event *event, bool meta);

/* Sends the frame that was drawn, and then the window's title. The cursor is hidden if `x` is negative. */
void terminal_show(int x, int y, const char *title);
void terminal_repaint(void);
/* Stops the program as Ctrl-Z does in a shell, and returns once it is resumed. */
void terminal_suspend(void);
