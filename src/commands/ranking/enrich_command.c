#include "shell/command.h"

const OwCommand ow_enrich_commands[] = {
    {0},
};
