/* Advice for a table whose columns are unknown. Each option is tried on the file before it is offered. */
#pragma once

#include "io/formats/format.h"

/* Such as "it loads with sample=case gene=hit (sample S1, gene TP53)". */
char *ow_advise(const OwRequest *request, OwJob *job);
