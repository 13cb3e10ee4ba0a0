#!/usr/bin/env bash
# A mistake under a hash is proved only by a capture that has the reference's own hashes.
# shellcheck source=tests/support/harness.sh
source tests/support/harness.sh

# write_scene NAME SEED ERROR SHADE: SEED is hashed on line 3, by a sine that is off by ERROR, and
# line 5 has SHADE.
write_scene() {
    cat >floor.vert <<'END'
in vec3 position; out vec2 p;
uniform mat4 projectionMatrix, modelViewMatrix;
void main() { p = position.xz; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }
END
    cat >"$1.frag" <<END
in vec2 p; out vec4 color; uniform float time;
void main() {
    float seed = fract((sin(dot($2, vec2(12.9898, 78.233)))$3) * 43758.5453);
    vec2 at = p;
    color = vec4($4, 0.5, 0.3, 1.0);
}
END
    jq -n --arg fragment "$1.frag" '{size: [64, 48], time: 2,
        camera: {position: [0, 6, 5], target: [0, 0, 0]},
        objects: [{name: "floor", shader: {vertex: "floor.vert", fragment: $fragment},
                   mesh: {plane: {size: [12, 12]}}}]}' >"$1.json"
    "$TIDEMARK" render "$1.json" -o "$1.png" --threads 1
}

checked() {
    expect_exit "$1" "$TIDEMARK" check right.json "$2.png" --threads 1 --json out.json "${@:3}"
}

readonly wave='0.5 + 0.4 * sin(seed * 6.3 + at.x)'

test_an_edit_under_many_hashes_fails_with_its_line() {
    cd "$scratch" || exit
    write_scene right 'floor(p)' '' "$wave"
    write_scene wrong 'floor(p)' '' "${wave/at.x/at.y}"
    write_scene other 'floor(p)' ' + 0.00001' "$wave"
    checked 2 wrong --no-diagnosis
    checked 1 wrong
    [[ $(jq -c '[.cause, .line, .wrong > 1000]' out.json) == '["shader",5,true]' ]]
    checked 2 other
}

test_one_hash_is_no_excuse_for_what_no_value_of_it_draws() {
    cd "$scratch" || exit
    write_scene right 'vec2(time)' '' "$wave"
    write_scene wrong 'vec2(time)' '' "${wave/at.x/at.y}"
    checked 1 wrong
    [[ $(jq 'any(.lines[]; .line == 5)' out.json) == true ]]
}

test_an_edit_that_another_hash_could_mimic_is_only_a_hint() {
    cd "$scratch" || exit
    write_scene right 'vec2(time)' '' "$wave"
    write_scene wrong 'vec2(time)' '' "${wave/sin/cos}"
    write_scene other 'vec2(time)' ' + 0.00001' "$wave"
    checked 2 wrong
    expect_text stderr 'right.frag:5: the capture matches if'
    checked 2 other
}

run_tests
