#!/usr/bin/env bash
# Checks of ports as they ship: without colour, with a tone curve or samples, and in suites of lists.
# shellcheck source=tests/support/harness.sh
source tests/support/harness.sh

readonly scene=$PWD/tests/reports/scene.json

draw() {
    "$TIDEMARK" render "$scene" --threads 1 "$@"
}

# judged STATUS TEXT ARGUMENT...
judged() {
    local status=$1 text=$2
    shift 2
    expect_exit "$status" "$TIDEMARK" check "$scene" --threads 1 "$@"
    cat stdout stderr >said
    expect_text said "$text"
}

test_depth_alone_is_judged_and_fitted() {
    cd "$scratch" || exit
    draw -o lit.png --depth right.exr --set sun.energy=0.5
    judged 0 'judged   depth; not the lighting or any colour' --depth right.exr
    draw -o lit.png --depth wrong.exr --set sea.gravity=10
    judged 1 'parameter: sea.gravity is 10,' --depth wrong.exr
}

test_normals_and_base_colour_are_judged_without_the_light() {
    cd "$scratch" || exit
    local type
    for type in png exr; do
        draw -o lit.png --normal "normal.$type" --unlit "unlit.$type" --set sun.energy=0.5
        judged 0 'normals, base colour; not the lighting' --normal "normal.$type" --unlit "unlit.$type"
    done
    draw -o lit.png --unlit unlit.png --set 'rock.albedo=#a88060'
    judged 1 'rock.albedo is #a88060' --unlit unlit.png
    draw -o lit.png --normal normal.png --time 2.1
    judged 1 'time is 2.1' --normal normal.png
}

test_logarithmic_depth_is_read_and_recognised() {
    cd "$scratch" || exit
    draw -o lit.png --depth log.exr --depth-convention logarithmic
    judged 0 PASS --depth log.exr --depth-convention logarithmic
    judged 1 'convention is logarithmic' --depth log.exr --depth-convention zero-to-one
}

test_every_tone_curve_is_named_and_can_be_declared() {
    cd "$scratch" || exit
    local curve tone
    for curve in reinhard cineon aces agx neutral godot_filmic godot_aces godot_agx; do
        tone="{\"curve\": \"$curve\", \"exposure\": 1.5}"
        draw -o toned.png --set "tone=$tone"
        judged 1 "\"tone\": $tone" toned.png
        judged 0 PASS toned.png --set "tone=$tone"
    done
}

test_undeclared_samples_are_counted() {
    cd "$scratch" || exit
    local samples
    for samples in 2 4 8; do
        draw -o smooth.png --set samples=$samples
        judged 1 "set the scene's samples to $samples" smooth.png
        judged 0 PASS smooth.png --set samples=$samples
    done
    draw -o late.png --set samples=4 --time 2.0167
    judged 1 FAIL late.png --set samples=4 --no-diagnosis
}

test_lights_without_pi_are_named() {
    cd "$scratch" || exit
    draw -o dim.png --set sun.energy=0.31831 --set ambient.energy=0.159155
    judged 1 'light: the sun and the ambient light are pi times too dim' dim.png
}

test_the_pitch_that_fits_is_suggested() {
    cd "$scratch" || exit
    head -c $((768 * 90)) /dev/zero >padded.raw
    judged 2 'a pitch of 768 fits' padded.raw --raw rgba8
}

test_a_missing_decal_does_not_pass() {
    cd "$scratch" || exit
    jq '.camera = {position: [0, 60, 200], target: [0, 0, 0]} | .size = [320, 180] | .objects = [
        {name: "ground", stage: "solid", mesh: {plane: {size: [600, 600]}}},
        {name: "road", stage: "solid", mesh: {plane: {size: [80, 120]}},
         transform: {position: [0, 0.01, 0]}, params: {albedo: "#f0482c"}}]' "$scene" >road.json
    "$TIDEMARK" render road.json -o bare.png --set road.transform.position=0,-1,0
    if "$TIDEMARK" check road.json bare.png --no-diagnosis >said 2>&1; then
        fail "it passed"
    fi
    expect_text said road
}

test_a_suite_multiplies_its_lists_out() {
    cd "$scratch" || exit
    jq -n --arg scene "$scene" '{checks: [{scene: $scene, depth: "{camera}-{setting}-{time}.exr",
        times: [1, 2.5], cameras: {high: {position: [0, 12, 9]}, usual: {}},
        settings: {light: {"sea.gravity": 5}}}]}' >suite.json
    "$TIDEMARK" check --suite suite.json --list >list.json
    [[ $(jq -r '[.checks[].depth] | join(" ")' list.json) == \
        'high-light-1.exr high-light-2.5.exr usual-light-1.exr usual-light-2.5.exr' ]]
    local file time position
    while read -r file time position; do
        draw -o lit.png --depth "$file" --time "$time" --set "camera.position=$position" \
            --set sea.gravity=5
    done < <(jq -r '.checks[] | "\(.depth) \(.time) \(.camera.position | join(","))"' list.json)
    expect_exit 0 "$TIDEMARK" check --suite suite.json
    expect_text stdout '4 checks: 4 passed'
    jq '.checks[0].depth = "{camera}.exr"' suite.json >clash.json
    expect_refusal 'put {time} in' "$TIDEMARK" check --suite clash.json
}

run_tests
