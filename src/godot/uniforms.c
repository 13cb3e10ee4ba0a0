/* A uniform's hints, and which uniforms Godot allows. */
#include "godot/translation.h"

#include "base/maths.h"

static const struct {
    const char *hints;
    godot_texture texture;
} textures[] = {{"hint_default_white hint_roughness_r hint_roughness_g hint_roughness_b "
                 "hint_roughness_a hint_roughness_gray ",
                 GODOT_WHITE},
                {"hint_default_black ", GODOT_BLACK},
                {"hint_default_transparent ", GODOT_TRANSPARENT},
                {"hint_normal hint_roughness_normal ", GODOT_FLAT_NORMAL},
                {"hint_anisotropy ", GODOT_ANISOTROPY},
                {"hint_screen_texture ", GODOT_SCREEN},
                {"hint_normal_roughness_texture ", GODOT_NORMALS},
                {"hint_depth_texture ", GODOT_DEPTH}};

static bool take_sampler_hint(const char *hint, godot_sampler *sampler) {
    for (size_t i = 0; i < COUNT_OF(textures); i++) {
        if (is_among(hint, textures[i].hints)) {
            sampler->texture = textures[i].texture;
            return true;
        }
    }
    if (is_among(hint, "repeat_enable repeat_disable ")) {
        sampler->repeats = strstr(hint, "enable");
        return true;
    }
    if (is_among(hint, "filter_nearest filter_nearest_mipmap filter_nearest_mipmap_anisotropic "
                       "filter_linear filter_linear_mipmap filter_linear_mipmap_anisotropic ")) {
        sampler->is_nearest = strstr(hint, "nearest");
        sampler->has_mips = strstr(hint, "mipmap");
        sampler->is_anisotropic = strstr(hint, "anisotropic");
        return true;
    }
    return false;
}

static bool read_signed(translation *work, token **at, double *value) {
    const double sign = token_take(at, "-") ? -1 : 1;
    if (!token_number(work, *at, value)) {
        return false;
    }
    ++*at;
    *value *= sign;
    return true;
}

static bool read_range(translation *work, token **at, godot_uniform *uniform) {
    double step = 0;
    uniform->has_range = true;
    return token_expect(work, at, "(") && read_signed(work, at, &uniform->minimum) &&
           token_expect(work, at, ",") && read_signed(work, at, &uniform->maximum) &&
           (!token_take(at, ",") || read_signed(work, at, &step)) && token_expect(work, at, ")");
}

static bool suits(translation *work, const token *hint, bool is_suited, const char *types) {
    return is_suited || REFUSE(work, hint, "'%s' is for %s only.", hint->word->text, types);
}

static bool read_hint(translation *work, token **at, declaration *item) {
    const token *hint = *at;
    const char *type = item->type->word->text;
    *at += hint->kind != TOKEN_END;
    if (token_is(hint, "source_color")) {
        item->uniform.is_color = true;
        return suits(work, hint, is_sampler(item->type) || is_among(type, "vec3 vec4 "),
                     "'vec3', 'vec4' and sampler types");
    }
    if (token_is(hint, "hint_range")) {
        return suits(work, hint, is_among(type, "float int "), "'float' and 'int'") &&
               read_range(work, at, &item->uniform);
    }
    if (is_among(hint->word->text, "hint_enum instance_index ")) { /* for the editor's use */
        return token_expect(work, at, "(") && tokens_skip_to(work, at, ") ") &&
               token_expect(work, at, ")");
    }
    if (!take_sampler_hint(hint->word->text, &item->uniform.sampler)) {
        char note[MESSAGE_CAPACITY];
        return REFUSE(work, hint, "Expected valid type hint after ':', found '%s'.%s",
                      hint->word->text, version_note(hint->word->text, note));
    }
    return suits(work, hint, is_sampler(item->type), "sampler types") &&
           feature_is_drawn(work, hint);
}

bool hints_read(translation *work, token **at, declaration *item) {
    godot_sampler *sampler = &item->uniform.sampler;
    *sampler = (godot_sampler){.has_mips = true, .repeats = true};
    bool ok = !token_take(at, ":") || read_hint(work, at, item);
    while (ok && *at != item->text.end && token_take(at, ",")) {
        ok = read_hint(work, at, item);
    }
    /* Only flat textures have the whole choice of stand-ins. A black cube has no alpha. */
    const char *type = item->type->word->text;
    if (!is_among(type, "sampler2D isampler2D usampler2D ")) {
        const bool is_black =
            token_is(item->type, "samplerCubeArray") ||
            (token_is(item->type, "samplerCube") && sampler->texture == GODOT_BLACK);
        sampler->texture = is_black ? GODOT_TRANSPARENT : GODOT_WHITE;
    }
    return ok;
}

bool uniform_is_allowed(translation *work, const declaration *item) {
    if (item->uniform.scope == GODOT_INSTANCE &&
        (is_array(item) || is_sampler(item->type) ||
         is_among(item->type->word->text, "mat2 mat3 mat4 "))) {
        return REFUSE(
            work, item->name,
            "The 'instance' qualifier is not supported for samplers, matrices or arrays.");
    }
    return !item->value.first || !(is_array(item) || is_sampler(item->type)) ||
           REFUSE(work, item->name, "Setting default values to uniform %s is not supported.",
                  is_array(item) ? "arrays" : "samplers");
}
