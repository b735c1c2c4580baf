#include "shell/command.h"

const OwCommand ow_pair_commands[] = {
    {0},
};
