/* Telling the caller how far a long task has come. */
#ifndef CHECK_PROGRESS_H
#define CHECK_PROGRESS_H

#include "tidemark.h"

/* A null `report` drops the news. */
typedef struct {
    tide_progress_callback *report;
    void *user;
} progress_sink;

static inline void report_progress(const progress_sink *sink, const char *task, int done,
                                   int total) {
    if (sink->report) {
        sink->report(sink->user, task, done, total);
    }
}

#endif
