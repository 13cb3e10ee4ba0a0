/* The verdict on a port's own water heights. */
#ifndef WATER_HEIGHT_CHECK_H
#define WATER_HEIGHT_CHECK_H

#include "water/height_mistakes.h"

struct tide_water_report {
    size_t rows, ambiguous, failed;
    double tolerance, mean_error, worst_error;
    height_row worst;
    double expected; /* at the worst row */
    height_mistake mistake;
    char summary[MESSAGE_CAPACITY];
    char json[4 * MESSAGE_CAPACITY];
};

bool check_heights(water_surface *water, const height_table *table, double tolerance,
                   const warning_sink *warnings, tide_water_report *report, failure *error);

#endif
