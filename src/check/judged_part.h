/* One picture of a capture, with or without its depth, from the file to the verdict. */
#ifndef CHECK_JUDGED_PART_H
#define CHECK_JUDGED_PART_H

#include "check/capture.h"
#include "check/verdict/verdict.h"

/* It points into itself, so it must not be moved once it is open. */
typedef struct {
    variant what;
    picture file;    /* zeroed for depth alone */
    picture refused; /* a file that was read, and found unfit */
    captured_frame capture;
    comparison compared;
    uint8_t *marks;
    wrong_pixels wrong;
} judged_part;

typedef struct {
    renderer *drawer;
    file_run *files;
    const scene *world;
    const tide_capture *source;
    failure *error;
} part_origin;

/* `part` is TIDE_CAPTURE_DEPTH for depth alone. Close the part even after a failure. */
bool part_read(judged_part *judged, const part_origin *from, tide_capture_part part,
               bool with_depth, finding *found);
/* Draws the reference, in whichever form fits the file. */
bool part_draw_reference(judged_part *judged, const part_origin *from, finding *found);
/* Says why not, if the part is blank or its depth too coarse. */
bool part_can_be_judged(const judged_part *judged, const part_origin *from, text *reason);
bool part_judge(judged_part *judged);
/* Judges it again, as from a GPU that computes hashes just as the reference does, or as from any.
 * That holds for later verdicts too. */
bool part_judge_with_same_hashes(judged_part *judged, bool are_same);
/* For a part whose depth has passed alone. */
void part_excuse_depth(judged_part *judged);
void part_close(judged_part *judged);

#endif
