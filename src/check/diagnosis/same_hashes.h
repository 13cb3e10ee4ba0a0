/* Where GPUs may draw a hash each in its own way, few mistakes can fail a frame. But if one mistake
 * draws the capture with the reference's own hashes, pixel for pixel, that is no chance. */
#ifndef CHECK_DIAGNOSIS_SAME_HASHES_H
#define CHECK_DIAGNOSIS_SAME_HASHES_H

#include "check/diagnosis/diagnosis.h"

/* For a finding that fails or cannot be judged. Where such a mistake is proved, `proof` gets its
 * cause, and the part is left judged as from a GPU with those hashes. Where it may be only another
 * GPU's hash, the finding gets it as a hint. */
bool look_for_proof(judged_part *part, const progress_sink *progress, finding *found,
                    finding *proof);

/* Gives the finding that cause, in place of its doubts. */
void adopt_proof(finding *proof, finding *found);

#endif
