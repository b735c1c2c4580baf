#pragma once

#include "tui/screen/screen.h"
