#include "shell/command.h"

const OwCommand ow_subtype_commands[] = {
    {0},
};
