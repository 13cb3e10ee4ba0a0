// The vertex half: the mesh as Godot stores it, vertex(), and the way to clip space.

uniform bool tide_isInstanced;
uniform mat4 tide_mainInverseViewMatrix;

in vec3 tide_position, tide_normal;
in vec2 tide_uv, tide_uv1;
in vec4 tide_color;
in mat4 tide_instanceMatrix;
in vec4 tide_instanceColor, tide_instanceCustom;
#ifdef GD_TANGENTS
in vec4 tide_tangent;
#endif

// A direction is stored as a point of an unfolded octahedron, in two 16-bit fractions.
vec2 gd_unfold(vec3 direction) {
    vec3 on = direction / (abs(direction.x) + abs(direction.y) + abs(direction.z));
    vec2 side = vec2(on.x >= 0.0 ? 1.0 : -1.0, on.y >= 0.0 ? 1.0 : -1.0);
    return (on.z >= 0.0 ? on.xy : (1.0 - abs(on.yx)) * side) * 0.5 + 0.5;
}

vec2 gd_in_16_bits(vec2 fractions) {
    return floor(fractions * 65535.0) / 65535.0;
}

vec3 gd_fold(vec2 fractions) {
    vec2 at = fractions * 2.0 - 1.0;
    float z = 1.0 - abs(at.x) - abs(at.y);
    return normalize(vec3(at - sign(at) * max(-z, 0.0), z));
}

// The half of its range in which the second fraction lies is the handedness.
vec3 gd_stored_tangent(vec4 tangent) {
    vec2 at = gd_unfold(tangent.xyz);
    float upper = max(at.y, 1.0 / 32767.0) * 0.5 + 0.5;
    at = gd_in_16_bits(vec2(at.x, tangent.w >= 0.0 ? upper : 1.0 - upper));
    return gd_fold(vec2(at.x, abs(at.y * 2.0 - 1.0)));
}

// Godot cuts the exact product with 255 down to a byte. A float's product may have rounded up.
vec4 gd_stored_color(vec4 color) {
    vec4 bytes = floor(color * 255.0);
    return clamp(bytes - vec4(lessThan(color * 256.0 - bytes, color)), 0.0, 255.0) / 255.0;
}

vec3 VERTEX = tide_position;
vec3 NORMAL = gd_fold(gd_in_16_bits(gd_unfold(tide_normal)));
#ifdef GD_TANGENTS
vec3 TANGENT = gd_stored_tangent(tide_tangent);
vec3 BINORMAL = normalize(cross(NORMAL, TANGENT)) * (tide_tangent.w >= 0.0 ? 1.0 : -1.0);
#else
vec3 TANGENT = vec3(0.0), BINORMAL = vec3(0.0);
#endif
vec2 UV = tide_uv, UV2 = tide_uv1;
vec4 COLOR = gd_stored_color(tide_color);
vec4 POSITION = vec4(1.0);
vec4 INSTANCE_CUSTOM = vec4(0.0);
#define VERTEX_ID gl_VertexID
#define INSTANCE_ID gl_InstanceID
mat4 MAIN_CAM_INV_VIEW_MATRIX = tide_mainInverseViewMatrix;
mat4 MODELVIEW_MATRIX;
mat3 MODELVIEW_NORMAL_MATRIX;

// A scene's meshes have none of these.
const uvec4 BONE_INDICES = uvec4(0u);
const vec4 BONE_WEIGHTS = vec4(0.0);
const vec4 CUSTOM0 = vec4(0.0), CUSTOM1 = vec4(0.0), CUSTOM2 = vec4(0.0), CUSTOM3 = vec4(0.0);

void gd_move(mat4 points, mat3 directions) {
    VERTEX = (points * vec4(VERTEX, 1.0)).xyz;
    NORMAL = directions * NORMAL;
    TANGENT = directions * TANGENT;
    BINORMAL = directions * BINORMAL;
}

#ifdef GD_MODE_vertex_lighting
// Lambert and Blinn, with the normal as long as the matrices have made it.
void gd_light_vertex() {
    float facing = gd_saturate(dot(NORMAL, LIGHT));
    vec3 sun = tide_hasSun ? LIGHT_COLOR : vec3(0.0);
#ifdef GD_MODE_diffuse_lambert_wrap
    gd_diffuse = sun * gd_wrapped_diffuse(facing);
#else
    gd_diffuse = sun * facing * (1.0 / PI);
#endif
#ifdef GD_MODE_specular_disabled
    gd_specular = vec3(0.0);
#else
    float shininess = gd_fifth_power(1.2 - ROUGHNESS) * 2000.0;
    float peak = gd_saturate(dot(NORMAL, normalize(LIGHT - normalize(VERTEX))));
    gd_specular = sun * (pow(peak, shininess) * (shininess + 2.0) * (0.125 / PI) * facing);
#endif
}
#endif

#ifdef GD_HAS_vertex
void vertex();
#endif

void main() {
    if (tide_isInstanced) {
        MODEL_MATRIX *= tide_instanceMatrix;
        MODEL_NORMAL_MATRIX *= mat3(tide_instanceMatrix);
        COLOR *= tide_instanceColor;
        INSTANCE_CUSTOM = tide_instanceCustom;
    }
    MODELVIEW_MATRIX = VIEW_MATRIX * MODEL_MATRIX;
    MODELVIEW_NORMAL_MATRIX = mat3(VIEW_MATRIX) * MODEL_NORMAL_MATRIX;
#if defined(GD_MODE_world_vertex_coords) && !defined(GD_MODE_skip_vertex_transform)
    gd_move(MODEL_MATRIX, MODEL_NORMAL_MATRIX);
#endif

#ifdef GD_HAS_vertex
    vertex();
#endif

#if defined(GD_MODE_skip_vertex_transform)
#elif defined(GD_MODE_world_vertex_coords)
    gd_move(VIEW_MATRIX, mat3(VIEW_MATRIX));
#else
    gd_move(MODELVIEW_MATRIX, MODELVIEW_NORMAL_MATRIX);
#endif
#ifdef GD_USES_POSITION
    gl_Position = POSITION;
#else
    gl_Position = PROJECTION_MATRIX * vec4(VERTEX, 1.0);
#endif
    gd_position = VERTEX;
    gd_normal = normalize(NORMAL);
    gd_uv = UV;
    gd_uv2 = UV2;
    gd_color = COLOR;
#ifdef GD_TANGENTS
    gd_tangent = normalize(TANGENT);
    gd_binormal = normalize(BINORMAL);
#endif
#ifdef GD_MODE_vertex_lighting
    gd_light_vertex();
#endif
}
