#include "scene/params.h"

#include <string.h>

int param_number_count(const param_spec *param) {
    static const int counts[PARAM_SINE_WAVES + 1] = {[PARAM_NUMBER] = 1,
                                                     [PARAM_BOOL] = 1,
                                                     [PARAM_VEC2] = 2,
                                                     [PARAM_VEC3] = 3,
                                                     [PARAM_COLOR] = 4};
    return counts[param->type] * (param->length ? param->length : 1);
}

const double *param_initial(const param_spec *param) {
    return param->initial_list ? param->initial_list : param->initial;
}

int stage_find_param(const stage_schema *stage, const char *name) {
    for (int i = 0; i < stage->param_count; i++) {
        if (strcmp(stage->params[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}
