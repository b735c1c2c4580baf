#include "shell/command.h"

const OwCommand ow_contrast_commands[] = {
    {0},
};
