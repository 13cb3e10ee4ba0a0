/* The constants are those of three.js r188 and Godot 4.4, which round the published ones in their
 * own ways. */
#include "scene/tone.h"

#include "base/maths.h"

#include <math.h>
#include <stddef.h>

const char *const tone_curve_names[] = {
    "linear",         "reinhard",     "cineon",     "aces",      "agx", "neutral",
    "godot_reinhard", "godot_filmic", "godot_aces", "godot_agx", NULL};

const dvec3 srgb_to_rec2020[3] = {
    {0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0113}, {0.0164, 0.0880, 0.8956}};

static dvec3 each_channel(double (*curve)(double), dvec3 light) {
    return (dvec3){curve(light.x), curve(light.y), curve(light.z)};
}

static double reinhard(double x) {
    return x / (1 + x);
}

static dvec3 reinhard_to_white(dvec3 light, double white) {
    const dvec3 plain = each_channel(reinhard, light);
    const dvec3 lift = {plain.x * light.x, plain.y * light.y, plain.z * light.z};
    return dvec3_add(plain, dvec3_scale(lift, 1 / (white * white)));
}

/* Hejl and Burgess-Dawson's fit, which has an encoding built in. */
static double cineon(double light) {
    const double x = fmax(light - 0.004, 0);
    return portable_pow(x * (6.2 * x + 0.5) / (x * (6.2 * x + 1.7) + 0.06), 2.2);
}

/* Hable's curve, at twice the exposure. */
static double filmic(double x) {
    return (x * (0.88 * x + 0.06) + 0.002) / (x * (0.88 * x + 0.6) + 0.06) - 1.0 / 30;
}

/* Hill's fit to the ACES transforms. */
static double aces_curve(double x) {
    return (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081);
}

static dvec3 aces(dvec3 light) {
    static const dvec3 in[3] = {
        {0.59719, 0.35458, 0.04823}, {0.07600, 0.90834, 0.01566}, {0.02840, 0.13383, 0.83777}};
    static const dvec3 out[3] = {{1.60475, -0.53108, -0.07367},
                                 {-0.10208, 1.10813, -0.00605},
                                 {-0.00327, -0.07276, 1.07602}};
    return mix_channels(out, each_channel(aces_curve, mix_channels(in, light)));
}

/* From 10 stops under middle grey to 6.5 over it, as 0 to 1. */
static double agx_stops(double light) {
    return clamp_double((portable_log2(fmax(light, 1e-10)) + 12.47393) / 16.5, 0, 1);
}

static double agx_curve(double light) {
    const double x = agx_stops(light);
    return ((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x * x + 0.1191 * x -
           0.00232;
}

static double power_2_2(double x) {
    return portable_pow(x, 2.2);
}

static dvec3 agx(dvec3 light) {
    static const dvec3 inset[3] = {{0.85662715, 0.09512124, 0.04825161},
                                   {0.13731897, 0.76124199, 0.10143904},
                                   {0.11189821, 0.07679942, 0.81130237}};
    static const dvec3 outset[3] = {{1.12710058, -0.11060664, -0.01649394},
                                    {-0.14132976, 1.15782370, -0.01649394},
                                    {-0.14132976, -0.11060664, 1.25193641}};
    static const dvec3 to_srgb[3] = {
        {1.6605, -0.5876, -0.0728}, {-0.1246, 1.1329, -0.0083}, {-0.0182, -0.1006, 1.1187}};
    const dvec3 curved =
        each_channel(agx_curve, mix_channels(inset, mix_channels(srgb_to_rec2020, light)));
    return mix_channels(to_srgb, each_channel(power_2_2, mix_channels(outset, curved)));
}

static double godot_agx_curve(double light) {
    const double x = agx_stops(light);
    return portable_pow(
        (((((27.069 * x - 74.778) * x + 70.359) * x - 25.682) * x + 4.0111) * x + 0.021) * x, 2.4);
}

static dvec3 godot_agx(dvec3 light) {
    static const dvec3 in[3] = {{0.54490814, 0.37377946, 0.08138498},
                                {0.14044006, 0.75410960, 0.10543359},
                                {0.08882741, 0.17887712, 0.73225000}};
    static const dvec3 out[3] = {{1.96455096, -0.85585845, -0.10886711},
                                 {-0.29932243, 1.32645107, -0.02708402},
                                 {-0.16436834, -0.23822464, 1.40266535}};
    return mix_channels(out, each_channel(godot_agx_curve, mix_channels(in, light)));
}

/* Khronos's PBR Neutral. */
static dvec3 neutral(dvec3 light) {
    const double knee = 0.76;
    const double least = fmin(light.x, fmin(light.y, light.z));
    const double toe = least < 0.08 ? least - 6.25 * least * least : 0.04;
    light = dvec3_sub(light, (dvec3){toe, toe, toe});
    const double peak = fmax(light.x, fmax(light.y, light.z));
    if (peak < knee) {
        return light;
    }
    const double top = 1 - (1 - knee) * (1 - knee) / (peak + 1 - 2 * knee);
    const double kept = 1 / (0.15 * (peak - top) + 1);
    const double grey = top * (1 - kept);
    return dvec3_add(dvec3_scale(light, kept * top / peak), (dvec3){grey, grey, grey});
}

dvec3 tone_map(const scene_tone *tone, dvec3 light) {
    light = dvec3_scale(light, tone->exposure);
    switch (tone->curve) {
    case TONE_REINHARD:
        return each_channel(reinhard, light);
    case TONE_CINEON:
        return each_channel(cineon, light);
    case TONE_ACES:
        return aces(dvec3_scale(light, 1 / 0.6));
    case TONE_AGX:
        return agx(light);
    case TONE_NEUTRAL:
        return neutral(light);
    case TONE_GODOT_REINHARD:
        return reinhard_to_white(light, tone->white);
    case TONE_GODOT_FILMIC:
        return dvec3_scale(each_channel(filmic, light), 1 / filmic(tone->white));
    case TONE_GODOT_ACES:
        return dvec3_scale(aces(dvec3_scale(light, 1.8)), 1 / aces_curve(1.8 * tone->white));
    case TONE_GODOT_AGX:
        return godot_agx(light);
    default:
        return light;
    }
}
