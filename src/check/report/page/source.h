/* The shaders whose lines a finding names. */
#ifndef CHECK_REPORT_PAGE_SOURCE_H
#define CHECK_REPORT_PAGE_SOURCE_H

#include "check/finding.h"

/* A figure for each such file, with those lines marked. */
void add_named_sources(const finding *found, const scene *world, text *out);

#endif
