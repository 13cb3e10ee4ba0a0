#!/usr/bin/env bash
# The commands, on objects with shaders of their own.
source tests/support/harness.sh

small=(--size 96x54 --threads 1)

# draw SCENE NAME [OPTION...]
draw() {
    expect_exit 0 "$TIDEMARK" render "$1" -o "$scratch/$2.png" "${small[@]}" "${@:3}"
}

expect_export_draws_the_same() {
    draw "$1" before
    expect_exit 0 "$TIDEMARK" export "$1" "$scratch/out" "${small[@]}"
    mv "$scratch/out" "$scratch/moved"
    rm -rf "$scratch/in"
    draw "$scratch/moved/scene.json" after
    cmp "$scratch/before.png" "$scratch/after.png"
}

test_the_example_draws_and_follows_its_uniforms() {
    draw examples/pond.json plain
    [[ ! -s $scratch/stderr ]] || fail "$(cat "$scratch/stderr")"
    draw examples/pond.json taller --set pond.height=0.4
    ! cmp -s "$scratch/plain.png" "$scratch/taller.png" || fail "the height does nothing"
    expect_exit 0 "$TIDEMARK" stages examples/pond.json
    grep -qE '^  deep +\[0, 0, 0, 1\] +vec3 +a colour' "$scratch/stdout"
    grep -qE "^  time +the renderer's +float +time" "$scratch/stdout"
}

test_an_export_of_glsl_draws_the_same() {
    cp -r tests/scene/shaders "$scratch/in"
    expect_export_draws_the_same "$scratch/in/everything.json"
    jq -e '.objects[0] | .params.tint == [0, 1, 0] and .params["lights[1].power"] == 0.5 and
        (.params | has("time") | not) and .params["maps[1]"].srgb and .shader.blend == "alpha" and
        .shader.inputs.clock == "time" and .cull == "none"' "$scratch/moved/uniforms.json"
}

test_an_export_keeps_layers_mips_samples_and_tone() {
    expect_export_draws_the_same tests/data/every-key/shaders.json
    jq -e '.samples == 4 and .tone.white == 3 and
        (.objects[0].params | .pages.layers == 2 and (.picture.mips | length) == 1)' \
        "$scratch/moved/uniforms.json"
}

test_an_export_of_a_gdshader_draws_the_same() {
    cp -r tests/scene/shaders "$scratch/in"
    expect_export_draws_the_same "$scratch/in/material.json"
}

test_hlsl_draws_as_the_same_shader_in_glsl_does() {
    cp -r tests/scene/shaders "$scratch/in"
    cd "$scratch/in"
    glslangValidator -D -V -S vert -e vertex_main ripple.hlsl -o ripple.vert.spv
    glslangValidator -D -V -S frag -e pixel_main ripple.hlsl -o ripple.frag.spv
    sed 's/\.spv//g; s/direct3d/opengl/' ripple.json >glsl.json
    draw glsl.json glsl
    cd /
    expect_export_draws_the_same "$scratch/in/ripple.json"
    expect_exit 0 "$TIDEMARK" diff "$scratch/glsl.png" "$scratch/after.png" --tolerance 1
}

test_an_export_refuses_one_name_for_two_files() {
    cp -r tests/scene/shaders "$scratch/in"
    echo '// another' >"$scratch/in/scale.glsl"
    echo '#include "scale.glsl"' >>"$scratch/in/everything.frag"
    expect_refusal 'means different files' "$TIDEMARK" export "$scratch/in/everything.json" "$scratch/out"
    [[ -z $(ls -A "$scratch/out") ]]
}

test_no_output_replaces_a_shader_or_its_includes() {
    cp -r tests/scene/shaders "$scratch/in"
    ln "$scratch/in/lib/scale.glsl" "$scratch/scale.png"
    expect_exit 2 "$TIDEMARK" render "$scratch/in/everything.json" -o "$scratch/scale.png" "${small[@]}"
    cmp tests/scene/shaders/lib/scale.glsl "$scratch/scale.png"
}

test_an_object_with_a_shader_floats() {
    cp examples/pond.* "$scratch"
    local sea='{"name": "sea", "stage": "gerstner_ocean", "mesh": {"plane": {"size": [1, 1]}},
        "params": {"waves": [{"direction": [1, 0], "steepness": 0.5, "wavelength": 30}]}}'
    jq ".objects[0] = $sea | .objects[1].float.on = \"sea\"" examples/pond.json >"$scratch/pond.json"
    expect_exit 0 "$TIDEMARK" export "$scratch/pond.json" "$scratch/out" --no-displaced
    expect_exit 0 "$TIDEMARK" height "$scratch/pond.json" 0 0
    jq -e "(.objects[1].model[13] - $(awk '{print $1; exit}' "$scratch/stdout") | fabs) < 1e-4" \
        "$scratch/out/uniforms.json"
}

test_init_writes_an_effect_as_text_that_draws_it() {
    cd "$scratch"
    expect_exit 0 "$TIDEMARK" init gerstner-ocean -o native.json
    expect_exit 0 "$TIDEMARK" init gerstner-ocean --shader -o sea.json
    draw sea.json text
    [[ ! -s stderr ]] || fail "$(cat stderr)"
    expect_exit 0 "$TIDEMARK" check native.json text.png "${small[@]}"
    echo 'not GLSL' >>sea.frag
    expect_refusal "sea.frag:$(wc -l <sea.frag):" "$TIDEMARK" render sea.json -o text.png
}

test_init_writes_all_of_its_files_or_none() {
    mkdir "$scratch/here"
    echo mine >"$scratch/here/lawn.frag"
    expect_refusal 'lawn.frag: the file exists' "$TIDEMARK" init grass --shader -o "$scratch/here/lawn.json"
    [[ $(ls -A "$scratch/here") == lawn.frag && $(cat "$scratch/here/lawn.frag") == mine ]]
    expect_refusal 'name the scene with -o' "$TIDEMARK" init grass --shader
}

test_init_finds_a_gdshader_from_the_scenes_folder() {
    mkdir "$scratch/scenes"
    cp -r tests/scene/shaders "$scratch/in"
    expect_exit 0 "$TIDEMARK" init "$scratch/in/material.gdshader" -o "$scratch/scenes/a.json"
    expect_text "$scratch/scenes/a.json" '"../in/material.gdshader"'
    draw "$scratch/scenes/a.json" shown
}

run_tests
