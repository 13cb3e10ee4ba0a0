// What three.js declares for the fragment half of a ShaderMaterial.
#define varying in
#define gl_FragDepthEXT gl_FragDepth
#define texture2D texture
#define texture2DProj textureProj
#define texture2DLodEXT textureLod
#define texture2DProjLodEXT textureProjLod
#define texture2DGradEXT textureGrad
#define texture2DProjGradEXT textureProjGrad
#define textureCube texture
#define textureCubeLodEXT textureLod
#define textureCubeGradEXT textureGrad

uniform mat4 viewMatrix;
uniform vec3 cameraPosition;
uniform bool isOrthographic;
