/* The words of Godot 4.4's spatial shaders. */
#include "godot/translation.h"

#include "base/maths.h"

static const struct {
    unsigned traits;
    const char *words;
} kinds[] = {
    {IS_TYPE, "void bool bvec2 bvec3 bvec4 int ivec2 ivec3 ivec4 uint uvec2 uvec3 uvec4 float vec2 "
              "vec3 vec4 mat2 mat3 mat4 sampler2D isampler2D usampler2D sampler2DArray "
              "isampler2DArray usampler2DArray sampler3D isampler3D usampler3D samplerCube "
              "samplerCubeArray "},
    {IS_KEYWORD, "true false flat smooth lowp mediump highp uniform group_uniforms varying const "
                 "struct shader_type render_mode instance global if else for while do switch case "
                 "default break continue return discard in out inout "},
    {IS_BUILT_IN_FUNCTION,
     "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 "
     "log2 sqrt inversesqrt floor trunc round roundEven ceil fract mod modf step smoothstep length "
     "distance dot cross normalize reflect refract faceforward matrixCompMult outerProduct "
     "transpose determinant inverse fma "},
    {IS_BUILT_IN_FUNCTION | GIVES_ITS_OWN,
     "abs sign min max clamp mix ldexp frexp texture textureProj textureLod texelFetch "
     "textureProjLod textureGrad textureProjGrad textureGather "},
    {IS_BUILT_IN_FUNCTION | GIVES_INTEGERS,
     "floatBitsToInt floatBitsToUint textureSize textureQueryLevels packHalf2x16 packUnorm2x16 "
     "packSnorm2x16 packUnorm4x8 packSnorm4x8 bitfieldExtract bitfieldInsert bitfieldReverse "
     "bitCount findLSB findMSB uaddCarry usubBorrow "},
    {IS_BUILT_IN_FUNCTION | GIVES_ANY,
     "isnan isinf intBitsToFloat uintBitsToFloat lessThan greaterThan lessThanEqual "
     "greaterThanEqual equal notEqual any all not unpackHalf2x16 unpackUnorm2x16 unpackSnorm2x16 "
     "unpackUnorm4x8 unpackSnorm4x8 umulExtended imulExtended "},
    {GIVES_INTEGERS, "INSTANCE_ID VERTEX_ID BONE_INDICES CAMERA_VISIBLE_LAYERS VIEW_INDEX "
                     "VIEW_MONO_LEFT VIEW_RIGHT "},
    {GIVES_ANY, "OUTPUT_IS_SRGB FRONT_FACING LIGHT_IS_DIRECTIONAL "},
    {IS_BUILT_IN_FUNCTION | IS_FRAGMENT_ONLY,
     "dFdx dFdxCoarse dFdxFine dFdy dFdyCoarse dFdyFine fwidth fwidthCoarse fwidthFine "},
    {IS_BUILT_IN_FUNCTION | IS_FRAGMENT_ONLY | GIVES_ANY, "textureQueryLod "},
    {IS_FRAGMENT_ONLY, "discard "},
    {IS_RESERVED,
     "main attribute buffer shared coherent volatile restrict readonly writeonly atomic_uint "
     "layout centroid noperspective patch sample invariant precise subroutine precision double "
     "dvec2 dvec3 dvec4 dmat2 dmat3 dmat4 mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 "
     "mat4x4 common partition active asm class union enum typedef template this resource goto "
     "inline noinline public static extern external interface long short half fixed unsigned "
     "superp input output hvec2 hvec3 hvec4 fvec2 fvec3 fvec4 filter sizeof cast namespace using "
     "packed demote nonprivate defined sampler sampler1D sampler2DRect sampler2DShadow "
     "samplerBuffer image1D image2D image3D imageCube imageBuffer texture1D texture2D texture3D "
     "textureCube texture2DArray textureBuffer textureOffset noise1 noise2 noise3 noise4 "
     "ftransform barrier VULKAN "}};

enum { IN_HALVES = IN_VERTEX | IN_FRAGMENT, IN_STAGES = IN_HALVES | IN_LIGHT };

static const struct {
    unsigned readable, writable;
    const char *words;
} built_ins[] = {
    {IN_STAGES | IN_HELPERS, 0, "TIME EXPOSURE PI TAU E OUTPUT_IS_SRGB CLIP_SPACE_FAR "},
    {IN_STAGES, 0, "MODEL_MATRIX VIEW_MATRIX INV_VIEW_MATRIX INV_PROJECTION_MATRIX VIEWPORT_SIZE "},
    {IN_STAGES, IN_VERTEX, "PROJECTION_MATRIX UV UV2 "},
    {IN_STAGES, IN_HALVES, "NORMAL ROUGHNESS "},
    {IN_HALVES, 0,
     "MODEL_NORMAL_MATRIX NODE_POSITION_WORLD NODE_POSITION_VIEW CAMERA_POSITION_WORLD "
     "CAMERA_DIRECTION_WORLD CAMERA_VISIBLE_LAYERS VIEW_INDEX VIEW_MONO_LEFT VIEW_RIGHT "
     "EYE_OFFSET "},
    {IN_HALVES, IN_VERTEX, "VERTEX COLOR "},
    {IN_HALVES, IN_HALVES, "TANGENT BINORMAL "},
    {IN_VERTEX, 0,
     "INSTANCE_ID INSTANCE_CUSTOM VERTEX_ID MAIN_CAM_INV_VIEW_MATRIX BONE_INDICES BONE_WEIGHTS "
     "CUSTOM0 CUSTOM1 CUSTOM2 CUSTOM3 "},
    {IN_VERTEX, IN_VERTEX, "POSITION POINT_SIZE MODELVIEW_MATRIX MODELVIEW_NORMAL_MATRIX "},
    {IN_FRAGMENT, 0, "FRONT_FACING POINT_COORD "},
    {IN_FRAGMENT, IN_FRAGMENT,
     "LIGHT_VERTEX NORMAL_MAP NORMAL_MAP_DEPTH PREMUL_ALPHA_FACTOR SPECULAR RIM RIM_TINT CLEARCOAT "
     "CLEARCOAT_ROUGHNESS ANISOTROPY ANISOTROPY_FLOW SSS_STRENGTH SSS_TRANSMITTANCE_COLOR "
     "SSS_TRANSMITTANCE_DEPTH SSS_TRANSMITTANCE_BOOST AO AO_LIGHT_AFFECT EMISSION DEPTH FOG "
     "RADIANCE IRRADIANCE ALPHA_SCISSOR_THRESHOLD ALPHA_HASH_SCALE ALPHA_ANTIALIASING_EDGE "
     "ALPHA_TEXTURE_COORDINATE "},
    {IN_FRAGMENT | IN_LIGHT, 0, "FRAGCOORD VIEW SCREEN_UV "},
    {IN_FRAGMENT | IN_LIGHT, IN_FRAGMENT, "ALBEDO BACKLIGHT METALLIC "},
    {IN_FRAGMENT | IN_LIGHT, IN_FRAGMENT | IN_LIGHT, "ALPHA "},
    {IN_LIGHT, 0, "LIGHT LIGHT_COLOR LIGHT_IS_DIRECTIONAL ATTENUATION SPECULAR_AMOUNT "},
    {IN_LIGHT, IN_LIGHT, "DIFFUSE_LIGHT SPECULAR_LIGHT "}};

static bool learn(translation *work, const char *words, unsigned traits, unsigned readable,
                  unsigned writable) {
    for (const char *at = words; *at; at = strchr(at, ' ') + 1) {
        symbol *word = symbol_for(work, at, strcspn(at, " "));
        if (!word) {
            return false;
        }
        word->traits |= traits;
        word->readable = readable;
        word->writable = writable;
    }
    return true;
}

bool vocabulary_learn(translation *work) {
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        ok = ok && learn(work, kinds[i].words, kinds[i].traits, 0, 0);
    }
    for (size_t i = 0; i < COUNT_OF(built_ins); i++) {
        ok = ok && learn(work, built_ins[i].words, 0, built_ins[i].readable, built_ins[i].writable);
    }
    return ok;
}

const char *version_note(const char *name, char note[MESSAGE_CAPACITY]) {
    static const struct {
        const char *old, *now;
    } changes[] = {{"hint_color hint_albedo ", "source_color"},
                   {"hint_black ", "hint_default_black"},
                   {"hint_black_albedo ", "source_color, hint_default_black"},
                   {"hint_white ", "hint_default_white"},
                   {"hint_aniso ", "hint_anisotropy"},
                   {"depth_draw_alpha_prepass ", "depth_prepass_alpha"},
                   {"depth_test_disable ", "depth_test_disabled"},
                   {"specular_blinn specular_phong ", "specular_schlick_ggx"},
                   {"diffuse_oren_nayar ", "diffuse_burley"},
                   {"async_visible async_hidden ", "nothing"},
                   {"WORLD_MATRIX ", "MODEL_MATRIX"},
                   {"WORLD_NORMAL_MATRIX ", "MODEL_NORMAL_MATRIX"},
                   {"CAMERA_MATRIX ", "INV_VIEW_MATRIX"},
                   {"INV_CAMERA_MATRIX ", "VIEW_MATRIX"},
                   {"NORMALMAP ", "NORMAL_MAP"},
                   {"NORMALMAP_DEPTH ", "NORMAL_MAP_DEPTH"},
                   {"TRANSMISSION ", "BACKLIGHT"},
                   {"ALPHA_SCISSOR ", "ALPHA_SCISSOR_THRESHOLD"},
                   {"CLEARCOAT_GLOSS ", "CLEARCOAT_ROUGHNESS"},
                   {"SCREEN_TEXTURE ", "a uniform sampler2D with hint_screen_texture"},
                   {"DEPTH_TEXTURE ", "a uniform sampler2D with hint_depth_texture"}};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        if (is_among(name, changes[i].old)) {
            message_set(note, " This is a Godot 3 shader; in its place, Godot 4 has %s.",
                        changes[i].now);
            return note;
        }
    }
    return is_among(name, "stencil_mode depth_test_default depth_test_inverted BENT_NORMAL_MAP "
                          "specular_occlusion_disabled Z_CLIP_SCALE IN_SHADOW_PASS "
                          "color_conversion_disabled ")
               ? " It came after Godot 4.4, which is the version that tidemark follows."
               : "";
}
