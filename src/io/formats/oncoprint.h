/* An oncoprint is a matrix whose cells list a gene's alterations in a sample, in words. */
#pragma once

typedef enum { OW_UNKNOWN_WORDS, OW_UNALTERED, OW_ALTERED } OwOncoprintCell;

OwOncoprintCell ow_oncoprint_cell(const char *text);
