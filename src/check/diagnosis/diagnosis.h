/* What went wrong in a part of a capture that failed. All take it as the verdict left it. */
#ifndef CHECK_DIAGNOSIS_DIAGNOSIS_H
#define CHECK_DIAGNOSIS_DIAGNOSIS_H

#include "check/diagnosis/clues.h"
#include "check/judged_part.h"
#include "check/progress.h"

/* Says which objects hold the wrong pixels, and whether their shape is wrong or only their shading.
 */
bool locate_fault(const judged_part *part, finding *found);

/* Settles shape or shading for good, once it is known what the port drew in place of `right`. */
bool locate_known_fault(const judged_part *part, const scene *right, const variant *drawn,
                        finding *found);

/* But for a stray pixel or two of the colour. */
static inline bool is_only_depth_wrong(const judged_part *part) {
    return part->capture.has_color && part->wrong.color.pixels * 100 < part->wrong.depth.pixels;
}

/* Names a cause only if the scene, drawn with that mistake, passes or very nearly. It uses up the
 * part's drawings and may rearrange its capture. `clues` are filled if they are still empty. */
bool diagnose(judged_part *part, const progress_sink *progress, finding *found, clue_list *clues);

/* Whether a GPU's own hash could draw what a mistake does. */
typedef enum { NO_HASH_MIMICS, FEW_HASHES_MAY_MIMIC, ANY_HASH_MAY_MIMIC } mimicry;

/* A shorter search, for one mistake that leaves nothing unexplained. `doubts` names the lines of
 * the hashes. */
bool diagnose_exactly(judged_part *part, const progress_sink *progress, const finding *doubts,
                      finding *proof, mimicry *by_hash);

#endif
