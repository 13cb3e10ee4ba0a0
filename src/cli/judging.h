/* What check and diff share: describing a capture, and writing reports. */
#ifndef CLI_JUDGING_H
#define CLI_JUDGING_H

#include "cli/cli.h"

/* clang-format off */
#define JUDGING_OPTIONS \
    {"json", "FILE", "write every figure as JSON", 0}, \
    {"junit", "FILE", "write JUnit XML", 0}, \
    {"report", "FILE.html", "write a self-contained page with the pictures", 0}, \
    {"diff", "FILE.png", "write a picture of the differences", 0}, \
    {"no-diagnosis", NULL, "on a fail, do not look for the cause", 0}, \
    {"mask", "FILE", "ignore the pixels that are white in this picture", 0}, \
    {"ignore", "X,Y,W,H", "ignore a rectangle; repeatable", 0}, \
    {"raw", "FORMAT", "a raw dump: rgba8, bgra8, rgb8, r8, rgba16, r16, rgba16f, r16f, rgba32f, r32f", 0}, \
    {"pitch", "BYTES", "the raw dump's distance from row to row", 0}, \
    {"bottom-up", NULL, "the capture holds its bottom row first", 0}
/* clang-format on */

/* The options that say how one part of a capture is stored. */
typedef struct {
    const char *raw, *pitch, *bottom_up;
} storage_options;

extern const storage_options color_storage;

/* A size of 0 is that of the scene or the other picture. Like the next two, it has called cli_fail
 * if it fails. */
bool cli_describe_part(cli_call *call, tide_capture *capture, tide_capture_part part,
                       const char *path, const storage_options *names, int width, int height);

/* The colour part, the mask and the ignored rectangles. */
bool cli_describe_capture(cli_call *call, tide_capture *capture, const char *path, int width,
                          int height);

tide_report *cli_create_report(cli_call *call);

/* Writes the reports that were asked for, prints the summary, and returns the exit status. */
int cli_deliver_report(cli_call *call, tide_report *report);

#endif
