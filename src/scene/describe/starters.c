/* The files in starters/, built into the library. */
#include "scene/describe/describe.h"

#include "base/maths.h"
#include "base/system.h"
#include "scene/suggest.h"

#include <string.h>

#define FOR_EACH_STARTER(X) \
    X(noise_ocean) X(gerstner_ocean) X(planar_water) X(waterfall) X(grass) X(solid)

#define EMBED(name) EMBED_TEXT(name##_starter, "src/scene/describe/starters/" #name ".json");
FOR_EACH_STARTER(EMBED)

#define ROW(name) {#name, name##_starter},
static const struct { const char *stage, *text; } starters[] = {FOR_EACH_STARTER(ROW)};

char *describe_starter(const char *stage, failure *error) {
    suggestion hint = {.written = stage};
    for (size_t i = 0; i < COUNT_OF(starters); i++) {
        suggestion_offer(&hint, starters[i].stage);
        /* No distance allows for case and dashes, as in the name of scenes/noise-ocean.json. */
        if (hint.nearest && hint.distance == 0) {
            char *text = strdup(starters[i].text);
            if (!text) {
                (void)FAIL_MEMORY(error);
            }
            return text;
        }
    }
    failure_set(error, TIDE_ERROR_ARGUMENT, "there is no effect \"%.100s\"; %s", stage,
                suggestion_advice(&hint));
    return NULL;
}
