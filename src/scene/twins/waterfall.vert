#version 330 core
// Vertices slide down the surface in a sawtooth; the facets are lit flat. Blended and two-sided.
#include <tidemark/vertex.glsl>

uniform sampler2D tide_biasTable; // which way the mesh leans, at each of 16 heights
uniform vec2 tide_biasRange;      // the world Y that the table spans

uniform vec3 gravity;                  // the flow's direction before the bias, in object space
uniform float bias_direction_strength; // 0 follows gravity, 1 the table
uniform bool force_messy;              // keeps the bias within the surface
uniform float flow_speed;              // cycles a second
uniform float flow_scale;              // cycles a metre
uniform float global_time_offset;
uniform float duty_cycle; // the phase at which the ramp would be full
uniform float amplitude;  // metres along the flow at a full ramp
uniform float thickness;  // metres against the normal

// The phase magnifies any error in a direction several hundred times, so this is more exact than
// normalize() need be.
vec3 unit(vec3 v) {
    return v / max(length(v), 1e-30);
}

vec2 signs(vec2 v) {
    return vec2(v.x < 0.0 ? -1.0 : 1.0, v.y < 0.0 ? -1.0 : 1.0);
}

// Godot keeps a normal as a point on an octahedron, in two 16-bit numbers, and the effect shows the
// loss. Define NORMALS_ARE_ROUNDED for a mesh that has been through that already.
vec3 as_godot_stores(vec3 n) {
#ifdef NORMALS_ARE_ROUNDED
    return n;
#else
    vec2 p = n.xy / (abs(n.x) + abs(n.y) + abs(n.z));
    p = n.z < 0.0 ? (1.0 - abs(p.yx)) * signs(p) : p;
    p = floor(clamp((p * 0.5 + 0.5) * 65535.0, 0.0, 65535.0)) / 65535.0 * 2.0 - 1.0;
    float z = 1.0 - abs(p.x) - abs(p.y);
    return vec3(p - max(-z, 0.0) * signs(p), z);
#endif
}

// A GPU's filter has 8-bit weights, which move whole facets. FILTERS_TABLE_ITSELF avoids that.
vec3 table_at(float u) {
#ifdef FILTERS_TABLE_ITSELF
    float x = u * 16.0 - 0.5;
    int i = int(floor(x));
    return mix(texelFetch(tide_biasTable, ivec2(i & 15, 0), 0).rgb,
               texelFetch(tide_biasTable, ivec2((i + 1) & 15, 0), 0).rgb, fract(x));
#else
    return textureLod(tide_biasTable, vec2(u, 0.5), 0.0).rgb;
#endif
}

vec3 bias_at(float y) {
    float span = tide_biasRange.y - tide_biasRange.x;
    if (span == 0.0) {
        return vec3(0.0, 1.0, 0.0);
    }
    vec3 bias = 2.0 * table_at(sat((y - tide_biasRange.x) / span)) - 1.0;
    return length(bias) > 0.001 ? unit(bias) : vec3(0.0, 1.0, 0.0);
}

vec3 along(vec3 v, vec3 N) {
    return v - dot(v, N) * N;
}

vec3 downhill(vec3 N) {
    vec3 g = along(unit(gravity), N);
    if (length(g) <= 1e-5) {
        g = cross(N, vec3(0.0, 1.0, 0.0));
    }
    if (length(g) <= 1e-5) {
        g = cross(N, vec3(1.0, 0.0, 0.0));
    }
    return unit(g);
}

void main() {
    vec3 N = unit(as_godot_stores(normal));
    vec3 flow = downhill(N);
    vec3 bias = bias_at(to_world(position).y);
    if (length(along(bias, N)) > 1e-5) {
        flow = unit(mix(flow, force_messy ? unit(along(bias, N)) : bias, bias_direction_strength));
    }
    float cycles = fract((time + global_time_offset) * flow_speed);
    float phase = fract(dot(position, flow) * flow_scale - cycles);
    float ramp = phase < duty_cycle && duty_cycle > 0.0001 ? phase / duty_cycle : 0.0;
    emit_vertex(to_world(position + flow * (ramp * amplitude) - N * (ramp * thickness)));
}
