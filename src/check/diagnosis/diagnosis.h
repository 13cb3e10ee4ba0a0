/* What went wrong in a capture that failed. All take the comparison as the verdict left it. */
#ifndef CHECK_DIAGNOSIS_DIAGNOSIS_H
#define CHECK_DIAGNOSIS_DIAGNOSIS_H

#include "check/progress.h"
#include "check/verdict/verdict.h"

/* Says which objects hold the wrong pixels, and whether their shape is wrong or only their shading.
 */
bool locate_fault(const comparison *compared, const scene *world, const uint8_t *marks,
                  finding *found);

/* Settles shape or shading for good, once it is known what the port drew in place of the scene. */
bool locate_known_fault(const comparison *compared, const scene *world, const variant *drawn,
                        finding *found);

/* Names a cause only if the scene, drawn with that mistake, passes or very nearly. It uses up the
 * comparison's drawings and may rearrange the capture. */
bool diagnose(comparison *compared, captured_frame *capture, const scene *world,
              const progress_sink *progress, finding *found);

#endif
