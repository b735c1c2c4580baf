#include "shell/command.h"

const OwCommand ow_driver_commands[] = {
    {0},
};
