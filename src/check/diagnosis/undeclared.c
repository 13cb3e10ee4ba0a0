#include "check/diagnosis/undeclared.h"

static bool judge_afresh(comparison *compared, const variant *what) {
    return comparison_draw_reference(compared, what) && judge_variant(compared, what);
}

bool judge_as_mobile(comparison *compared, variant what, mobile_verdict *result, text *arithmetic) {
    what.gpu = TIDE_GPU_MOBILE;
    if (!judge_afresh(compared, &what)) {
        return false;
    }
    *result = compared->wrong > 0                  ? MOBILE_FAILS
              : gpu_is_only_mobile(&compared->gpu) ? MOBILE_SHOWS
                                                   : MOBILE_PASSES;
    if (*result == MOBILE_SHOWS) {
        gpu_describe(&compared->gpu, arithmetic);
    } else {
        text_add(arithmetic, "a 16-bit depth buffer");
    }
    return true;
}

bool find_samples(comparison *compared, variant what, int *samples) {
    static const int likeliest_first[] = {1, 4, 8, 2};
    const int declared = max_int(what.world->samples, 1);
    scene edited = *what.world;
    what.world = &edited;
    *samples = 0;
    for (size_t i = 0; i < COUNT_OF(likeliest_first) && *samples == 0; i++) {
        edited.samples = likeliest_first[i];
        if (edited.samples != declared) {
            if (!judge_afresh(compared, &what)) {
                return false;
            }
            *samples = compared->wrong == 0 ? edited.samples : 0;
        }
    }
    return true;
}
