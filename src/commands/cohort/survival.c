#include "shell/command.h"

const OwCommand ow_survival_commands[] = {
    {0},
};
