/* The last resort when memory runs out where no command can fail cleanly: one line, and exit status 1. */
#pragma once

/* Call it once, before any thread starts. */
void ow_prepare_for_little_memory(void);
/* `restore` (NULL for none) runs before that line and at any crash. It may only do what a signal handler may.
 */
void ow_before_last_resort(void (*restore)(void));
