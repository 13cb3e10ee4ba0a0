// What every effect's vertex shader shares: the mesh, the model matrix and the projection.
#include <tidemark/common.glsl>

in vec3 position;
in vec3 normal;
in vec2 uv;
in mat4 instanceMatrix;

uniform bool tide_isInstanced;
uniform mat4 modelMatrix;
uniform mat3 tide_modelNormalMatrix;
uniform mat4 projectionMatrix;
uniform mat4 tide_viewProjectionMatrix;
uniform vec3 cameraPosition;

// The world position less the camera's: small numbers near the camera, wherever that is.
out vec3 from_eye;

vec3 direction_to_world(vec3 v) {
    return mat3(modelMatrix) * (tide_isInstanced ? mat3(instanceMatrix) * v : v);
}

vec3 to_world(vec3 p) {
    p = tide_isInstanced ? (instanceMatrix * vec4(p, 1.0)).xyz : p;
    return (modelMatrix * vec4(p, 1.0)).xyz;
}

// As in Godot, an instance's matrix is never inverted.
vec3 world_normal(vec3 n) {
    return normalize(tide_modelNormalMatrix * (tide_isInstanced ? mat3(instanceMatrix) * n : n));
}

void emit_vertex(vec3 world) {
    from_eye = world - cameraPosition;
    gl_Position = projectionMatrix[3] + mat3x4(tide_viewProjectionMatrix) * from_eye;
}
