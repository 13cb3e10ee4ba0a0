#include "check/diagnosis/same_hashes.h"

#include "check/verdict/hash_count.h"

/* With fewer undetermined pixels than one in this many, the usual search sees enough. */
enum { UNDETERMINED_SHARE = 100 };

static bool has_same_bytes(const judged_part *part) {
    const captured_frame *capture = &part->capture;
    const levels *drawn = part->compared.reference.color;
    bool is_same = true;
    for (size_t i = 0; is_same && i < (size_t)capture->width * (size_t)capture->height; i++) {
        is_same = capture->color[i].ignored ||
                  levels_distance(capture->color[i], drawn[i]) <= ROUNDING_GAP;
    }
    return is_same;
}

static bool is_worth_looking(const judged_part *part, const finding *found) {
    const uint64_t pixels = (uint64_t)found->width * (uint64_t)found->height;
    return part->capture.spread && part->capture.has_color && found->verdict != TIDE_PASS &&
           found->undetermined * UNDETERMINED_SHARE > pixels && !has_same_bytes(part);
}

static void add_hint(const finding *proof, finding *found) {
    text_add(&found->explanation, "; unless that is all that differs, %s",
             text_string(&proof->explanation));
    found->explanation.failed |= proof->explanation.failed;
    if (proof->line > 0) {
        text_add(finding_add_first_line(found, text_string(&proof->file), proof->line),
                 "a change here draws the capture, but so may another GPU's hash");
    }
}

bool look_for_proof(judged_part *part, const progress_sink *progress, finding *found,
                    finding *proof) {
    if (!is_worth_looking(part, found)) {
        return true;
    }
    *proof = (finding){.width = found->width, .height = found->height, .judged = found->judged};
    bool succeeded = part_judge_with_same_hashes(part, true);
    mimicry by_hash = NO_HASH_MIMICS;
    if (succeeded && part->compared.wrong > 0) {
        finding_count_marks(proof, part->marks);
        proof->depth = part->wrong.depth;
        succeeded =
            locate_fault(part, proof) && diagnose_exactly(part, progress, found, proof, &by_hash);
    }
    bool are_many = false;
    if (succeeded && by_hash == FEW_HASHES_MAY_MIMIC) {
        succeeded = has_many_hashes(&part->compared, &part->what, &are_many);
    }
    if (by_hash != NO_HASH_MIMICS && !are_many) {
        add_hint(proof, found);
        proof->cause = NULL;
    }
    return succeeded && part_judge_with_same_hashes(part, proof->cause != NULL);
}

static void exchange(text *a, text *b) {
    const text first = *a;
    *a = *b;
    *b = first;
}

void adopt_proof(finding *proof, finding *found) {
    found->cause = proof->cause;
    found->fault = proof->fault;
    found->line = proof->line;
    found->line_count = proof->line_count;
    exchange(&found->explanation, &proof->explanation);
    exchange(&found->file, &proof->file);
    const fitted_value unfitted = found->fit;
    found->fit = proof->fit;
    proof->fit = unfitted;
    for (int i = 0; i < MAX_NAMED_LINES; i++) {
        const named_line doubted = found->lines[i];
        found->lines[i] = proof->lines[i];
        proof->lines[i] = doubted;
    }
}
