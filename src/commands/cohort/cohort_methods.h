/* The methods of pairs, subtypes and survival, as a paper would state them. */
#pragma once

extern const char ow_pairs_method[], ow_subtypes_method[], ow_survival_method[];
