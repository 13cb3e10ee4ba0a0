#include "base/system.h"
#include "scene/shaders/compiled_text.h"
#include "scene/twins/files.h"

#include <string.h>

#define EMBED(stem, extension) \
    EMBED_TEXT(twin_##stem##_##extension, "src/scene/twins/" #stem "." #extension);
TWIN_FILES(EMBED)

#define ROW(stem, extension) {"tidemark/" #stem "." #extension, twin_##stem##_##extension},
static const struct { const char *name, *text; } files[] = {TWIN_FILES(ROW){NULL, NULL}};

const char *built_in_text(const char *name) {
    size_t i = 0;
    while (files[i].name && strcmp(files[i].name, name) != 0) {
        i++;
    }
    return files[i].text;
}
