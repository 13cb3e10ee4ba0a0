// What three.js declares for the vertex half of a ShaderMaterial.
#define attribute in
#define varying out
#define texture2D texture

uniform mat4 modelMatrix, viewMatrix, projectionMatrix, modelViewMatrix;
uniform mat3 normalMatrix;
uniform vec3 cameraPosition;
uniform bool isOrthographic;

in vec3 position, normal;
in vec2 uv;
#ifdef USE_UV1
in vec2 uv1;
#endif
#ifdef USE_TANGENT
in vec4 tangent;
#endif
#ifdef USE_COLOR_ALPHA
in vec4 color;
#elif defined USE_COLOR
in vec3 color;
#endif
#ifdef USE_INSTANCING
in mat4 instanceMatrix;
#endif
#ifdef USE_INSTANCING_COLOR
in vec3 instanceColor;
#endif
