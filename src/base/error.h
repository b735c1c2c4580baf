/* Errors are GErrors whose message names the place, the cause and the way out. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define OW_ERROR g_quark_from_static_string("oncowalk")
typedef enum { OW_ERROR_FAILED, OW_ERROR_CANCELLED } OwErrorCode;

void ow_error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool ow_false(void)
{
    return false;
}

/* `return ow_fail(...)` in a function that returns bool, `return ow_fail_null(...)` for a pointer. */
#define ow_fail(...) (ow_error_set(__VA_ARGS__), ow_false())
#define ow_fail_null(...) (ow_error_set(__VA_ARGS__), NULL)
