#include "shell/command.h"

const OwCommand ow_subnetwork_commands[] = {
    {0},
};
