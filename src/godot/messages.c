/* Failures and warnings, at the user's own line. */
#include "godot/translation.h"

#include "base/maths.h"
#include "base/system.h"

void failure_at_line(failure *error, const shader_file *file, int line, const char *reason) {
    const char *at = file->bytes;
    size_t left = file->size;
    for (int passed = 1; left > 0 && (passed < line || strchr(" \t\xef\xbb\xbf", *at)); left--) {
        passed += ends_line(at++, left);
    }
    int length = 0;
    while ((size_t)length < left && !strchr("\r\n", at[length]) &&
           (length < 200 || (length < 204 && (at[length] & 0xc0) == 0x80))) {
        length++;
    }
    failure_set(error, TIDE_ERROR_INPUT, "%s:%d: %s%s%.*s", file->name, line, reason,
                length ? "\n    " : "", length, length ? at : "");
}

void refuse_at(translation *work, const token *at, const char *format, ...) {
    char reason[MESSAGE_CAPACITY];
    va_list values;
    va_start(values, format);
    (void)system_format(reason, sizeof reason, format, values);
    va_end(values);
    failure_at_line(work->error, at->file, at->line, reason);
}

bool feature_is_drawn(translation *work, const token *name) {
    static const struct {
        const char *names, *instead;
    } lacking[] = {
        {"SSS_STRENGTH SSS_TRANSMITTANCE_COLOR SSS_TRANSMITTANCE_DEPTH SSS_TRANSMITTANCE_BOOST "
         "sss_mode_skin ",
         "does nothing, since tidemark draws no subsurface scattering"},
        {"BONE_INDICES BONE_WEIGHTS ", "is zero, since a scene's meshes have no bones"},
        {"CUSTOM0 CUSTOM1 CUSTOM2 CUSTOM3 ",
         "is zero, since a scene's meshes have no custom arrays"},
        {"hint_normal_roughness_texture ", "has the normals, but its roughness is 1 everywhere"},
        {"particle_trails ", "does nothing, since a scene has no particles"},
        {"debug_shadow_splits ", "does nothing, since the sun has one shadow map"}};
    const char *text = name->word->text;
    for (size_t i = 0; i < COUNT_OF(lacking); i++) {
        if (is_among(text, lacking[i].names)) {
            warn_user(work->warnings, "%s:%d: %s %s", name->file->name, name->line, text,
                      lacking[i].instead);
        }
    }
    return !is_among(text, "wireframe POINT_SIZE POINT_COORD ") ||
           REFUSE(work, name, "%s is not supported: tidemark draws triangles, not lines or points.",
                  text);
}
