#include "shell/command.h"

const OwCommand ow_summary_commands[] = {
    {0},
};
