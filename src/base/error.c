#include "base/error.h"

void ow_error_set(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(OW_ERROR, OW_ERROR_FAILED, format, arguments));
    va_end(arguments);
}
