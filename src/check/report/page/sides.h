/* What was compared. Each function adds one group of a description list. */
#ifndef CHECK_REPORT_PAGE_SIDES_H
#define CHECK_REPORT_PAGE_SIDES_H

#include "check/diff.h"

/* `world` may be null. */
void side_of_scene(const char *path, const scene *world, text *out);
void side_of_capture(const char *title, const tide_capture *capture, text *out);
void side_of_limits(const diff_limits *limits, const finding *found, text *out);

#endif
