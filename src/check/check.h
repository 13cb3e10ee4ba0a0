/* Judging a capture against its scene, alone or in a suite. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "check/capture.h"
#include "check/listing.h"
#include "check/progress.h"

/* What a check borrows from its caller. */
typedef struct {
    renderer *drawer;
    file_run *files;
    const warning_sink *warnings;
    progress_sink progress;
    failure *error;
} check_tools;

/* Both add to the report. */
bool check_capture(const check_tools *tools, const scene *world, const tide_capture *capture,
                   tide_report *report);
bool check_suite(const check_tools *tools, const char *path, int shard, int shard_count,
                 tide_report *report);

/* The captures that a suite expects, with the time, size and camera of each. */
bool list_suite(const check_tools *tools, const char *path, tide_listing *listing);

#endif
