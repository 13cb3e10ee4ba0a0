// Compiled by text_test.c, as docs/shader-maths.md says to.
cbuffer Scene {
    float4x4 modelViewMatrix;
    float2x3 skew;
    float strength;
};
Texture2D ripples;
SamplerState smooth_sampler;

struct Vertex {
    float3 position : POSITION;
    float2 uv : TEXCOORD0;
};
struct Pixel {
    float4 clip : SV_Position;
    float2 place : TEXCOORD0;
};

Pixel vertex(Vertex input) {
    Pixel output;
    output.clip = mul(modelViewMatrix, float4(input.position, 1));
    output.place = mul(skew, float3(input.uv, 1));
    return output;
}

float2 ripple(Texture2D map, float2 place) {
    return map.Sample(smooth_sampler, place).xy;
}

float4 fragment(Pixel input) : SV_Target {
    clip(input.place.y);
    return float4(ripple(ripples, input.place) * strength, fmod(-input.place.x, 2), saturate(input.place.x));
}
