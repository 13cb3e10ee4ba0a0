#!/usr/bin/env bash
# `init FILE.gdshader` writes a scene that shows the shader.
source tests/support/harness.sh

# start NAME TEXT: the shader becomes $scratch/NAME.gdshader, and its scene $scratch/scene.json.
start() {
    printf 'shader_type spatial;\n%s\n' "$2" >"$scratch/$1.gdshader"
    rm -f "$scratch/scene.json"
    expect_exit 0 "$TIDEMARK" init "$scratch/$1.gdshader" -o "$scratch/scene.json"
}

frame() {
    "$TIDEMARK" render "$scratch/scene.json" --set size=64,36 -o - --frames 1 "$@" | sha256sum
}

test_every_uniform_is_listed_at_its_default() {
    start thing 'uniform float gain = 0.1; uniform ivec2 cells = ivec2(2, -3); uniform bool on;
        uniform vec3 tint : source_color = vec3(0.2); uniform vec4 glow : source_color; uniform float list[2]; uniform sampler2D bumps : hint_normal;
        uniform sampler2D screen : hint_screen_texture;'
    jq -e '.objects[-1].params | .bumps.noise.as_normal_map and del(.bumps) ==
        {gain: 0.1, cells: [2, -3], on: false, tint: [0.2, 0.2, 0.2], glow: "#d8a050", list: [0, 0]}' \
        "$scratch/scene.json" >/dev/null
}

test_the_shader_shows_in_each_setting() {
    local case name object code
    for case in 'sea_water water' 'lawn_grass grass' 'leaves plants ALPHA = texture(albedo, UV).a;' \
        'sea water' 'seam_of_snowflakes ball' 'surface water float gerstnerPhase = 1.0;' \
        'field grass float windSpeed = 1.0;' 'window ball' \
        'blur screen } void vertex() { POSITION = vec4(VERTEX.xy, 1.0, 1.0);'; do
        read -r name object code <<<"$case"
        start "$name" "uniform sampler2D albedo; uniform float red = 1.0;
            void fragment() { ALBEDO = vec3(red, 0.0, 0.0); $code }"
        [[ $(frame) != "$(frame --set "$object.red=0")" ]] || fail "$name is not seen"
    done
}

test_a_faulty_shader_leaves_no_scene() {
    echo 'shader_type sky;' >"$scratch/sky.gdshader"
    expect_refusal 'sky.gdshader:1: This is a sky shader' \
        "$TIDEMARK" init "$scratch/sky.gdshader" -o "$scratch/scene.json"
    [[ ! -e $scratch/scene.json ]]
}

run_tests
