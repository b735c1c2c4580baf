/* The subnetwork of the present ranking, as `subnet`, `modules`, `plot` and `report` ask for it. */
#pragma once

#include "analysis/subnet/subnet.h"
#include "shell/command.h"

/* `top` is the number of candidates unless top= says otherwise; seeds= and layer= are read too. */
OwSubnet *ow_call_subnet(const OwCall *call, size_t top, GError **error);

enum { OW_SUBNET_TOP = 20 };
