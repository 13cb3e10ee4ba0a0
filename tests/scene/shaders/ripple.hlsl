cbuffer Frame {
    float4x4 WorldViewProjection;
    float Time;
    float3 Tint;
};
Texture2D Picture;
SamplerState PictureSampler;

struct Corner {
    float4 Position : POSITION;
    float2 Place : TEXCOORD0;
};
struct Pixel {
    float4 Position : SV_Position;
    float2 Place : TEXCOORD0;
};

Pixel vertex_main(Corner input) {
    Pixel output;
    input.Position.y += 0.2 * sin(3 * input.Position.x + Time);
    output.Position = mul(WorldViewProjection, input.Position);
    output.Place = input.Place;
    return output;
}

float4 pixel_main(Pixel input) : SV_Target {
    return float4(Tint * Picture.Sample(PictureSampler, input.Place).rgb, 1);
}
