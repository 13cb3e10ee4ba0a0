// Godot 4.4's light model for one sun and a flat ambient light, in world space. Its factors of pi
// cancel, and are left out. Include it after fragment.glsl.

uniform vec3 tide_ambientColor;
uniform bool tide_hasSun;
uniform vec3 tide_sunColor;
uniform vec3 tide_towardSun;

uniform bool tide_hasShadows;
uniform sampler2DShadow tide_shadowMap;
uniform mat4 tide_shadowMatrix;
uniform vec3 tide_shadowSettings; // bias, normal offset and far
uniform vec3 cameraPosition;

// For the `unlit` and `normal` layers.
layout(location = 1) out vec3 tide_baseColor;
layout(location = 2) out vec3 tide_worldNormal;

const int LAMBERT = 0, TOON = 1, BURLEY = 2;

struct Material {
    int diffuse;
    vec3 albedo;
    float roughness, metallic, specular;
};

// Godot packs roughness and metallic into a byte each before it lights with them.
float to_255ths(float x) {
    return roundEven(x * 255.0) / 255.0;
}

float sun_visibility(vec3 N) {
    vec3 eye = (tide_shadowMatrix * vec4(cameraPosition, 1.0)).xyz;
    vec3 at = eye + mat3(tide_shadowMatrix) * (from_eye + N * tide_shadowSettings.y);
    at.z = min(at.z, tide_shadowSettings.z) - tide_shadowSettings.x;
    return textureLod(tide_shadowMap, at, 0.0);
}

// Here and below, nl is the cosine between N and L, and so on; H is halfway between L and V.
float diffuse_term(int model, float r, float signed_nl, float nv, float lh) {
    float nl = sat(signed_nl);
    if (model == TOON) {
        return smoothstep(-r, max(r, 0.01), signed_nl);
    }
    if (model == BURLEY) {
        float k = 2.0 * r * lh * lh - 0.5;
        return nl * (1.0 + k * pow5(1.0 - nv)) * (1.0 + k * pow5(1.0 - nl));
    }
    return nl;
}

// GGX: nl D G.
float specular_lobe(float r, float nl, float nv, float nh) {
    float a = r * r;
    float spread = mix(1.0 - nh * nh, 1.0, a * a);
    float masking = (2.0 - 2.0 * a) * nl * nv + a * (nl + nv);
    return r > 0.0 ? 0.5 * a * a * nl / (spread * spread * masking) : 0.0;
}

vec3 fresnel(Material material, float lh) {
    vec3 F0 = vec3(0.16 * material.specular * material.specular);
    if (material.metallic > 0.0) {
        F0 = mix(F0, material.albedo, material.metallic);
    }
    float f90 = clamp(16.5 * (F0.r + F0.g + F0.b), to_255ths(material.metallic), 1.0);
    return mix(F0, vec3(f90), pow5(1.0 - lh));
}

// N is the unit normal and V the unit vector to the eye.
vec3 lit(Material material, vec3 N, vec3 V) {
    tide_baseColor = material.albedo;
    tide_worldNormal = N;
    vec3 diffuse_color = material.albedo * (1.0 - to_255ths(material.metallic));
    if (!tide_hasSun) {
        return diffuse_color * tide_ambientColor;
    }
    vec3 halfway = tide_towardSun + V;
    float square = max(dot(halfway, halfway), 1e-7);
    float inverse_length = inversesqrt(square);
    float nl = dot(N, tide_towardSun);
    float nv = max(dot(N, halfway) - nl, 0.0001);
    float nh = sat(dot(N, halfway) * inverse_length);
    float lh = 0.5 * square * inverse_length;

    float r = to_255ths(material.roughness);
    float diffuse = diffuse_term(material.diffuse, r, nl, nv, lh);
    float lobe = specular_lobe(r, sat(nl), nv, nh);
    if (tide_hasShadows) {
        float visibility = sun_visibility(N);
        diffuse *= visibility;
        lobe *= visibility;
    }
    return diffuse_color * (tide_ambientColor + tide_sunColor * diffuse) +
           tide_sunColor * (lobe * fresnel(material, lh));
}
