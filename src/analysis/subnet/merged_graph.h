#pragma once

#include "analysis/excerpt/merged_graph.h"
