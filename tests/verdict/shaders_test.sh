#!/usr/bin/env bash
# The tolerance of a user's shader: what is determined, what is not, and which line makes it so.
# shellcheck source=tests/support/harness.sh
source tests/support/harness.sh

# write_scene NAME EXPRESSION: a floor whose red is the expression, on line 4 of NAME.frag.
write_scene() {
    cat >floor.vert <<'END'
in vec3 position; out vec2 p;
uniform mat4 projectionMatrix, modelViewMatrix;
void main() { p = position.xz; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }
END
    cat >"$1.frag" <<END
in vec2 p; out vec4 color; uniform float time;
void main() {
    float green = 0.5 + 0.4 * sin(p.x);
    float red = $2;
    color = vec4(red, green, 0.3, 1.0);
}
END
    jq -n --arg fragment "$1.frag" '{size: [128, 96], time: 2,
        camera: {position: [0, 6, 5], target: [0, 0, 0]},
        objects: [{name: "floor", shader: {vertex: "floor.vert", fragment: $fragment},
                   mesh: {plane: {size: [12, 12]}}}]}' >"$1.json"
    "$TIDEMARK" render "$1.json" -o "$1.png" --threads 1
}

# A sine hash, and as another GPU has it: with a sine that is off by less than it may be.
readonly hash='fract(sin(dot(floor(p * 2.0), vec2(12.9898, 78.233))) * 43758.5453)'
readonly other_hash='fract((sin(dot(floor(p * 2.0), vec2(12.9898, 78.233))) + 0.00001) * 43758.5453)'

judged() {
    expect_exit "$1" "$TIDEMARK" check "$2.json" "$3.png" --threads 1 --no-diagnosis --json out.json
}

test_a_plain_shader_is_judged_strictly() {
    cd "$scratch" || exit
    write_scene plain '0.5 + 0.4 * cos(p.y)'
    write_scene biased '0.5 + 0.4 * (cos(p.y) + 0.0004)'
    write_scene wrong '0.5 + 0.42 * cos(p.y)'
    judged 0 plain biased
    [[ $(jq .undetermined out.json) == 0 ]]
    judged 1 plain wrong
    expect_exit 0 "$TIDEMARK" lint plain.json
}

test_a_hash_everywhere_cannot_be_judged() {
    cd "$scratch" || exit
    write_scene hash "$hash"
    write_scene other "$other_hash"
    judged 2 hash other
    expect_text stderr 'hash.frag:4'
    expect_exit 1 "$TIDEMARK" lint hash.json --json out.json
    expect_text stdout 'hash.frag:4: warning: magnifies the error that sin()'
    [[ $(jq -c '[.findings[] | .line]' out.json) == '[4]' ]]
}

test_undetermined_pixels_hide_no_fault() {
    cd "$scratch" || exit
    write_scene spot "length(p) < 1.2 ? 0.3 + 0.1 * $hash : 0.5"
    write_scene other "length(p) < 1.2 ? 0.3 + 0.1 * $other_hash : 0.5"
    write_scene around "length(p) < 1.2 ? 0.3 + 0.1 * $other_hash : 0.52"
    write_scene within "length(p) < 1.2 ? 0.9 + 0.1 * $other_hash : 0.5"
    judged 0 spot other
    [[ $(jq '.undetermined > 100 and .lines[0].line == 4' out.json) == true ]]
    judged 1 spot around
    judged 1 spot within
}

# Each pixel is in the range that the hash can give it.
test_a_hash_must_have_its_distribution() {
    cd "$scratch" || exit
    local fine=${hash/2.0/20.0} other=${other_hash/2.0/20.0}
    write_scene hash "0.2 + 0.6 * $fine"
    write_scene other "0.2 + 0.6 * $other"
    write_scene darker "0.2 + 0.6 * $other * $other"
    write_scene calmer "0.4 + 0.2 * $other"
    judged 2 hash other
    judged 1 hash darker
    judged 1 hash calmer
}

test_one_value_of_a_hash_may_be_any() {
    cd "$scratch" || exit
    local seed
    write_scene one 'fract(sin(time * 12.9898) * 43758.5453)'
    for seed in 0.02 0.5 0.98; do
        write_scene other "$seed"
        judged 2 one other
    done
}

# A sine's legal error moves it by 12 levels.
test_a_magnified_sine_passes_from_a_gpu_that_does_not_err() {
    cd "$scratch" || exit
    write_scene steep '0.5 + 0.4 * cos(250.0 * sin(0.02 * p.y))'
    write_scene biased '0.5 + 0.4 * cos(250.0 * (sin(0.02 * p.y) + 0.00045))'
    judged 0 steep steep
    [[ $(jq '.undetermined > 3000' out.json) == true ]]
    judged 2 steep biased
    expect_text stderr 'steep.frag:4'
}

test_undefined_maths_passes_only_with_the_references_result() {
    cd "$scratch" || exit
    write_scene unit '0.3 + 0.4 * normalize(max(p.x, 0.0))'
    write_scene other '0.3 + 0.4 * (p.x > 0.0 ? 1.0 : 0.7)'
    judged 0 unit unit
    [[ $(jq '.undetermined > 1000 and .lines[0].line == 4' out.json) == true ]]
    judged 2 unit other
    expect_text stderr 'unit.frag:4 normalizes a zero'
}

test_lint_names_undefined_maths_and_late_times() {
    cd "$scratch" || exit
    write_scene power '0.3 + 0.1 * pow(p.x, 1.5)'
    expect_exit 1 "$TIDEMARK" lint power.json
    expect_text stdout 'power.frag:4: warning: takes a power'
    write_scene slope 'normalize(max(p.x, 0.0) * (1.0 + abs(dFdx(p.y))))'
    expect_exit 1 "$TIDEMARK" lint slope.json
    expect_text stdout 'slope.frag:4: warning: normalizes a zero'
    write_scene angle '0.1 * acos(p.x)'
    expect_exit 1 "$TIDEMARK" lint angle.json
    expect_text stdout 'angle.frag:4: warning: takes asin() or acos()'
    write_scene clock 'fract(time * 3.7 + p.y * 0.1)'
    expect_exit 0 "$TIDEMARK" lint clock.json
    expect_exit 1 "$TIDEMARK" lint clock.json --time 900000.3
    expect_text stdout 'clock.frag:4: warning: loses precision in 32-bit floats because the time is so late'
}

# write_textured NAME EXPRESSION: the same, with `noise` at hand.
write_textured() {
    write_scene "$1" 0.5
    sed -i "1s/\$/ uniform sampler2D noise;/; 3s/0.4/0.0/; 4s|0.5|$2|" "$1.frag"
    jq '.color_space = "gamma" | .objects[0].params.noise.noise = {width: 64, height: 64, frequency: 0.05}' \
        "$1.json" >edited.json
    mv edited.json "$1.json"
    "$TIDEMARK" render "$1.json" -o "$1.png" --threads 1
}

test_lint_names_a_lookup_far_from_the_origin() {
    cd "$scratch" || exit
    write_textured near 'texture(noise, p).r'
    expect_exit 0 "$TIDEMARK" lint near.json --threads 1
    sed -i 's/p = position.xz/p = position.xz + 524288.0/' floor.vert
    expect_exit 1 "$TIDEMARK" lint near.json --threads 1
    expect_text stdout 'near.frag:4: warning: loses precision'
}

# The right side magnifies a lookup's legal error to 12 levels.
test_a_coarse_lookup_must_show_on_both_sides() {
    cd "$scratch" || exit
    local value='texture(noise, 0.1 * p).r' faint='0.11 / 255.0'
    local pattern="p.x < 0.0 ? LEFT : 0.5 + 0.4 * sin(250.0 * (RIGHT))"
    local coarse_right=${pattern/RIGHT/$value + $faint}
    pattern=${pattern/RIGHT/$value}
    write_textured exact "${pattern/LEFT/$value}"
    write_textured coarse "${coarse_right/LEFT/$value + $faint}"
    write_textured wrong "${coarse_right/LEFT/$value}"
    judged 0 exact coarse
    judged 1 exact wrong
}

test_surfaces_that_fight_cannot_be_judged() {
    cd "$scratch" || exit
    write_scene floor 0.5
    local turn
    for turn in 0.005,0,0 0,0,0.005; do
        jq ".objects += [{name: \"rug\", stage: \"solid\", mesh: {plane: {size: [4, 4]}},
                         transform: {position: [0, 0, 0], rotation: [$turn]}}]" floor.json >"rug$turn.json"
        "$TIDEMARK" render "rug$turn.json" -o "rug$turn.png" --threads 1
    done
    judged 0 rug0.005,0,0 rug0.005,0,0
    judged 2 rug0.005,0,0 rug0,0,0.005
    expect_text stderr 'can hardly tell two surfaces apart'
}

test_a_probe_says_that_a_pixel_is_undetermined() {
    cd "$scratch" || exit
    write_scene hash "$hash"
    expect_exit 0 "$TIDEMARK" probe hash.json 64 48 --threads 1
    expect_text stdout undetermined
}

test_hashed_alpha_is_blamed_on_the_users_line() {
    cd "$scratch" || exit
    printf '%s\n' 'shader_type spatial;' 'void fragment() {' 'ALPHA = 0.5; // ALPHA_HASH_SCALE is next' 'ALPHA_HASH_SCALE = 1.0;' '}' >leaf.gdshader
    write_scene plain 0.5
    jq '.background = "#ffffff" | .objects[0].shader = "leaf.gdshader"' plain.json >leaf.json
    "$TIDEMARK" render leaf.json -o leaf.png --threads 1
    judged 2 leaf leaf
    expect_text stderr "leaf.gdshader:4 turns on Godot's hashed alpha"
}

run_tests
