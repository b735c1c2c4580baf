/* What keys, clicks and pastes do. Nothing here draws or computes. */
#pragma once

#include "tui/screen/core/explorer.h"

void screen_handle(Screen *screen, const Event *event);
