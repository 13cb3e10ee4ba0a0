// What Godot 4.4's Forward+ renderer does around a spatial shader. This part is in both halves.
//
// The translator defines GD_MODE_name for each render mode, GD_USES_NAME for each built-in that the
// text mentions, GD_HAS_name for vertex(), fragment() and light(), and GD_TRANSPARENT or
// GD_STOCK_PREPASS for the passes that modes.c has chosen. The built-ins are global variables. The
// user's lines come last, so that their names hide nothing here.

uniform float tide_time;
uniform int tide_pass, tide_samples;
const int GD_COLOR_PASS = 0, GD_DEPTH_PREPASS = 1, GD_SHADOW_PASS = 2;
uniform vec2 tide_resolution;
uniform mat4 tide_modelMatrix, tide_viewMatrix, tide_projectionMatrix;
uniform mat4 tide_inverseViewMatrix, tide_inverseProjectionMatrix;
uniform mat3 tide_modelNormalMatrix;
uniform bool tide_hasSun;
uniform vec3 tide_towardSun, tide_sunColor;

// Godot works these out only for a shader that needs them. Otherwise they are zero.
#if defined(GD_USES_NORMAL_MAP) || defined(GD_USES_NORMAL_MAP_DEPTH)
#define GD_NORMAL_MAP
#endif
#if defined(GD_USES_ANISOTROPY) || defined(GD_USES_ANISOTROPY_FLOW)
#define GD_ANISOTROPY
#endif
#if defined(GD_USES_TANGENT) || defined(GD_USES_BINORMAL) || defined(GD_NORMAL_MAP) || \
    defined(GD_ANISOTROPY)
#define GD_TANGENTS
#endif

// Positions and directions are in view space.
GD_VARYING vec3 gd_position, gd_normal;
GD_VARYING vec2 gd_uv, gd_uv2;
GD_VARYING vec4 gd_color;
#ifdef GD_TANGENTS
GD_VARYING vec3 gd_tangent, gd_binormal;
#endif
#ifdef GD_MODE_vertex_lighting
GD_VARYING vec3 gd_diffuse, gd_specular;
#endif

const float PI = 3.14159265358979323846;
const float TAU = 6.28318530717958647692;
const float E = 2.71828182845904523536;
const float EXPOSURE = 1.0;
const bool OUTPUT_IS_SRGB = false;
const float CLIP_SPACE_FAR = 0.0;
const uint CAMERA_VISIBLE_LAYERS = 0xfffffu;
const int VIEW_INDEX = 0, VIEW_MONO_LEFT = 0, VIEW_RIGHT = 1;
const vec3 EYE_OFFSET = vec3(0.0);

float TIME = tide_time;
vec2 VIEWPORT_SIZE = tide_resolution;
mat4 MODEL_MATRIX = tide_modelMatrix;
mat3 MODEL_NORMAL_MATRIX = tide_modelNormalMatrix;
mat4 VIEW_MATRIX = tide_viewMatrix;
mat4 INV_VIEW_MATRIX = tide_inverseViewMatrix;
mat4 PROJECTION_MATRIX = tide_projectionMatrix;
mat4 INV_PROJECTION_MATRIX = tide_inverseProjectionMatrix;
vec3 CAMERA_POSITION_WORLD = tide_inverseViewMatrix[3].xyz;
vec3 CAMERA_DIRECTION_WORLD = tide_inverseViewMatrix[2].xyz;
#define NODE_POSITION_WORLD (MODEL_MATRIX[3].xyz)
#define NODE_POSITION_VIEW ((VIEW_MATRIX * MODEL_MATRIX[3]).xyz)
float ROUGHNESS = 1.0;

vec3 LIGHT = normalize(mat3(tide_viewMatrix) * tide_towardSun);
vec3 LIGHT_COLOR = tide_sunColor * PI;

float gd_saturate(float x) {
    return clamp(x, 0.0, 1.0);
}

float gd_fifth_power(float x) {
    float square = x * x;
    return square * square * x;
}

float gd_wrapped_diffuse(float facing) {
    float reach = 1.0 + ROUGHNESS;
    return max((facing + ROUGHNESS) / (reach * reach), 0.0) * (1.0 / PI);
}
