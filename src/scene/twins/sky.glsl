// The scene's gradient sky, or its plain background.

uniform bool tide_hasSky;
uniform vec3 tide_skyZenith;
uniform vec3 tide_skyHorizon;
uniform vec3 tide_skyGround;
uniform float tide_skyFalloff;

vec3 sky(vec3 ray) {
    if (!tide_hasSky) {
        return tide_skyHorizon;
    }
    float haze = pow(max(1.0 - abs(ray.y), 1e-30), tide_skyFalloff);
    return mix(ray.y >= 0.0 ? tide_skyZenith : tide_skyGround, tide_skyHorizon, haze);
}
