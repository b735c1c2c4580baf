/* Moved to analysis/drivers/drivers.h. */
#pragma once

#include "analysis/drivers/drivers.h"

#define ow_drivers_without_network ow_drivers_of
#define q_no_network q_no_prior
