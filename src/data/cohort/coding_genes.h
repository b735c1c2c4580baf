/* Moved to analysis/drivers/coding_genes.h. */
#pragma once

#include "analysis/drivers/coding_genes.h"
