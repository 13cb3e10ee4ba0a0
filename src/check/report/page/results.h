/* How each result of a pixel is shown. */
#ifndef CHECK_REPORT_PAGE_RESULTS_H
#define CHECK_REPORT_PAGE_RESULTS_H

#include "check/report/page/judged_layer.h"

/* 0xRRGGBB */
unsigned result_color(int result);
/* The table, as a <template> for script/results.js. */
void add_result_table(text *out);

#endif
