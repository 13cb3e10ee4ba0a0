// The built-ins of fragment() and light(), as they start.

vec3 VERTEX = gd_position, LIGHT_VERTEX = gd_position;
vec3 VIEW = -normalize(gd_position);
#define FRAGCOORD gl_FragCoord
// For a mirrored object Godot culls the other side, but still calls the same winding the front.
bool FRONT_FACING = gl_FrontFacing != (determinant(mat3(tide_modelMatrix)) < 0.0);
vec2 SCREEN_UV = gl_FragCoord.xy * (1.0 / tide_resolution);
float DEPTH = gl_FragCoord.z;
vec2 UV = gd_uv, UV2 = gd_uv2;
vec4 COLOR = gd_color;

#if defined(GD_MODE_cull_disabled) || defined(GD_MODE_cull_front)
vec3 NORMAL = FRONT_FACING ? gd_normal : -gd_normal;
#else
vec3 NORMAL = gd_normal;
#endif
#ifdef GD_TANGENTS
vec3 TANGENT = gd_tangent, BINORMAL = gd_binormal;
#endif
vec3 NORMAL_MAP = vec3(0.5);
float NORMAL_MAP_DEPTH = 1.0;

vec3 ALBEDO = vec3(1.0), EMISSION = vec3(0.0), BACKLIGHT = vec3(0.0);
float METALLIC = 0.0, SPECULAR = 0.5;
float AO = 1.0, AO_LIGHT_AFFECT = 0.0;
float RIM = 0.0, RIM_TINT = 0.0;
float CLEARCOAT = 0.0, CLEARCOAT_ROUGHNESS = 0.0;
float ANISOTROPY = 0.0;
vec2 ANISOTROPY_FLOW = vec2(1.0, 0.0);
vec4 FOG = vec4(0.0), RADIANCE = vec4(0.0), IRRADIANCE = vec4(0.0);

float ALPHA = 1.0, PREMUL_ALPHA_FACTOR = 1.0;
float ALPHA_SCISSOR_THRESHOLD = 1.0, ALPHA_HASH_SCALE = 1.0, ALPHA_ANTIALIASING_EDGE = 0.0;
vec2 ALPHA_TEXTURE_COORDINATE = vec2(0.0);

// Nothing reads these, and a shader that mentions them is warned.
float SSS_STRENGTH = 0.0, SSS_TRANSMITTANCE_DEPTH = 0.0, SSS_TRANSMITTANCE_BOOST = 0.0;
vec4 SSS_TRANSMITTANCE_COLOR = vec4(0.0, 0.0, 0.0, 1.0);

const bool LIGHT_IS_DIRECTIONAL = true;
const float SPECULAR_AMOUNT = 1.0;
float ATTENUATION = 1.0;
vec3 DIFFUSE_LIGHT = vec3(0.0), SPECULAR_LIGHT = vec3(0.0);
