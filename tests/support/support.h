/* What the unit tests share: cmocka, scratch files, and running commands. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

/* cmocka 2 renames assertions, and Debian's 1.1 lacks the new names. The misspelling is cmocka's. */
#define CMOCKA_DISABLE_DEPRECTATION_WARNINGS
#include <cmocka.h>

#include "shell/workspace.h"

/* Runs the tests inside a new empty folder, which is removed afterwards. */
#define RUN_TESTS(tests)                                                                                     \
    (enter_scratch_folder(), leave_scratch_folder(cmocka_run_group_tests(tests, NULL, NULL)))
void enter_scratch_folder(void);
int leave_scratch_folder(int result);

/* Creates the file's folders too. */
void write_file(const char *path, const char *text);
char *read_file(const char *path);

/* The last table that the commands gave, or NULL. The test fails if they do. */
OwTable *run_commands(OwWorkspace *workspace, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* The notes of the last commands that were run, a line each. */
const char *last_notes(void);
/* The commands must fail with a message that contains `expected`, and leave the state as it was. */
void assert_refused(OwWorkspace *workspace, const char *commands, const char *expected);
/* As TSV. */
char *table_text(const OwTable *table);
/* The number in the first row that has `key` in a text column. */
double cell_of(const OwTable *table, const char *key, const char *column);

#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, __FILE__, __LINE__)
void check_near(double value, double expected, double tolerance, const char *file, int line);
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, const char *file, int line);
