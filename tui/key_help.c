#include "shell/help.h"
#include "tui/screen/core/keys.h"

void ow_describe_keys(OwHelpWriter *writer)
{
    for (const OwKeyBinding *key = ow_keys; key->keys; key++) {
        if (key == ow_keys || key->scope != key[-1].scope)
            writer->heading(writer, ow_key_scope_name(key->scope));
        writer->item(writer, key->keys, key->help);
    }
}
