/* The prose of pairs and survival that pictures and the report use. */
#pragma once

/* As a paper would state them. */
extern const char ow_pairs_method[], ow_survival_method[];
