/* Reading a suite file: its entries, each multiplied out over its lists into checks. */
#ifndef CHECK_SUITE_FILE_H
#define CHECK_SUITE_FILE_H

#include "check/capture.h"

#include <jansson.h>

/* One check. Its strings and JSON last only as long as the call that is given it. */
typedef struct {
    size_t index, count;    /* among all of the suite's checks; the count is 0 until all are read */
    const char *scene_file; /* as written */
    const char *main_file;  /* the same, of the capture */
    const char *scene_path;
    const tide_capture *capture;
    double time;            /* NaN: the scene's own */
    int size[2];            /* 0: the scene's own */
    json_t *edits;          /* by key, as for --set */
    const failure *trouble; /* not null: one of its paths is not an ordinary file, and is null */
} suite_check;

typedef bool suite_visitor(void *user, const suite_check *check);

/* Reads the whole file, so that a mistake in its last entry shows at once, and protects the files
 * that it names. Only then visits each check. */
bool suite_visit(file_run *files, const char *path, suite_visitor *visit, void *user,
                 failure *error);

#endif
