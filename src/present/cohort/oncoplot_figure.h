/* An oncoplot on paper: burden above, shares at the side, and clinical tracks and the legend below. */
#pragma once

#include "present/cohort/patient_strips.h"

/* The data of ow_oncoplot_painter. It owns all of these. */
typedef struct {
    OwOncoplot *oncoplot;
    GPtrArray *set_names; /* by the rows' `set`; empty if the rows are not grouped */
    GPtrArray *tracks;    /* OwTrack */
    OwGrouping *blocks;   /* optional */
    bool names_patients;
} OwOncoplotFigure;

/* More names than this would overprint. */
enum { OW_MOST_NAMED_PATIENTS = 80 };

extern const OwPainter ow_oncoplot_painter;
