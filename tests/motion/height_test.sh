#!/usr/bin/env bash
# shellcheck source=tests/support/harness.sh
source tests/support/harness.sh

readonly noise=tests/data/godot/ocean/scene.json gerstner=tests/data/gpu/gerstner-ocean/scene.json

# Godot's own answers, as rows of x, z, time and height.
godot_rows() {
    awk -F '[:,]' '/"time"/ { t = $2 } /"x"/ { x = $2 } /"z"/ { z = $2 }
        /"height"/ { print x "," z "," t "," $2 }' tests/data/godot/ocean/wave-heights.json
}

test_original_matches_godot() {
    godot_rows >"$scratch/rows.csv"
    expect_exit 0 "$TIDEMARK" height $noise --original --check "$scratch/rows.csv" --tolerance 1e-6
    expect_text "$scratch/stdout" "0 of 40 rows"
    expect_text "$scratch/stderr" "at 8 of 40 points the original script reads out of bounds"
}

test_the_original_is_not_the_surface() {
    expect_exit 0 "$TIDEMARK" height $noise -20.13 14.27 --original
    [[ $(<"$scratch/stdout") == 0.0000000 ]]
    expect_text "$scratch/stderr" "out of bounds"
    expect_exit 0 "$TIDEMARK" height $noise -20.13 14.27 --object sea
    [[ $(<"$scratch/stdout") != 0.0000000 && ! -s $scratch/stderr ]]
    godot_rows >"$scratch/rows.csv"
    expect_exit 1 "$TIDEMARK" height $noise --check "$scratch/rows.csv"
}

one_wave() {
    "$TIDEMARK" height $gerstner --time 0 "${@:2}" \
        --set "sea.waves=[{\"direction\": [1, 0], \"steepness\": $1, \"wavelength\": 10}]"
}

test_height_normal_and_period() {
    [[ $(one_wave 0.5 2.5 -1 --normal) == "0.7957747 0.0000000 1.0000000 0.0000000" ]]
    [[ $(one_wave 0.5 --period) == 2.53207692* ]]
    [[ $("$TIDEMARK" height $gerstner --period) == never ]]
    expect_exit 0 one_wave 1.5 2.5 0
    expect_text "$scratch/stderr" "ambiguous"
}

test_a_spreadsheet_is_judged() {
    printf '\xEF\xBB\xBFX;Z;Time;Height\r\n2,5;0;0;0,7958\r\n-2,5;7;0;-0,75\r\n;;;\r\n' >"$scratch/a b.csv"
    expect_exit 1 one_wave 0.5 --check "$scratch/a b.csv" --json "$scratch/report.json"
    expect_text "$scratch/stdout" "fail: the worst error is 0.045775 m"
    for part in '"verdict": "fail"' '"worst_error_m": 0.04577' '"mean_error_m": 0.0229' \
        '"tolerance_m": 0.01' '"rows": 2' '"failed_rows": 1' '"ambiguous_rows": 0' '"worst"' \
        '"line": 3' '"x": -2.5' '"z": 7' '"time": 0' '"height": -0.75' '"expected": -0.7957'; do
        expect_text "$scratch/report.json" "$part"
    done
    expect_exit 0 one_wave 0.5 --check "$scratch/a b.csv" --tolerance 0.05
    expect_exit 2 one_wave 0.5 --check "$scratch/a b.csv" --json "$scratch/a b.csv"
}

# Rows of the one wave's heights: at the rest point if $1 is 0, with time $2 s late and gravity $3.
port_rows() {
    awk -v inverts="$1" -v late="$2" -v gravity="$3" 'BEGIN {
        k = 2 * 3.14159265358979 / 10
        for (i = 0; i < 20; i++) {
            x = rest = i * 0.7 - 5
            phase = -k * sqrt(gravity / k) * (i / 4 + late)
            for (step = 0; step < 50 * inverts; step++) rest = x - 0.5 / k * cos(k * rest + phase)
            printf "%f,%d,%f,%f\n", x, i % 3, i / 4, 0.5 / k * sin(k * rest + phase)
        }
    }' >"$scratch/rows.csv"
}

test_the_usual_mistakes_are_named() {
    port_rows 1 0 9.8
    expect_exit 0 one_wave 0.5 --check "$scratch/rows.csv"
    port_rows 0 0 9.8
    expect_exit 1 one_wave 0.5 --check "$scratch/rows.csv" --json "$scratch/report.json"
    expect_text "$scratch/stdout" "cause sideways: the heights match if the sideways motion is not undone"
    expect_text "$scratch/report.json" '"cause": "sideways"'
    port_rows 1 0.1 9.8
    expect_exit 1 one_wave 0.5 --check "$scratch/rows.csv"
    expect_text "$scratch/stdout" "cause time: the heights match if the time is 0.1 s later"
    port_rows 1 0 12
    expect_exit 1 one_wave 0.5 --check "$scratch/rows.csv"
    expect_text "$scratch/stdout" "gravity is 12, not 9.8"
    port_rows 0 0.3 12
    expect_exit 1 one_wave 0.5 --check "$scratch/rows.csv"
    expect_text "$scratch/stdout" "cause unknown"
}

# The twin is the same ocean as a user's text, and has only its vertex half to go by.
test_a_shader_has_the_heights_of_its_formula() {
    expect_exit 0 "$TIDEMARK" init gerstner_ocean --shader -o "$scratch/text.json"
    expect_exit 0 "$TIDEMARK" init gerstner_ocean -o "$scratch/built-in.json"
    local i point
    for i in {1..8}; do
        point=$((i * 7 - 30)),$((20 - i * 3)),$((i / 3))
        IFS=, read -r x z time <<<"$point"
        echo "$point,$("$TIDEMARK" height "$scratch/built-in.json" "$x" "$z" --time "$time")"
    done >"$scratch/rows.csv"
    expect_exit 0 "$TIDEMARK" height "$scratch/text.json" --check "$scratch/rows.csv" --tolerance 2e-4
    expect_text "$scratch/stdout" "0 under loops"
    paste <("$TIDEMARK" height "$scratch/text.json" 3 4 --normal | tr ' ' '\n') \
        <("$TIDEMARK" height "$scratch/built-in.json" 3 4 --normal | tr ' ' '\n') |
        awk '{ same += ($1 - $2) ^ 2 < 1e-6 } END { exit same != 4 }'
    awk -F , -v OFS=, '{ $3 -= 0.25; print }' "$scratch/rows.csv" >"$scratch/late.csv"
    expect_exit 1 "$TIDEMARK" height "$scratch/text.json" --check "$scratch/late.csv"
    expect_text "$scratch/stdout" "the time is 0.25 s later"
    expect_refusal "has a shader" "$TIDEMARK" height "$scratch/text.json" --period
}

# port_of_one_wave STEPS DELAY STEEPNESS: rows of a port that undoes the sideways motion in STEPS.
port_of_one_wave() {
    awk -v steps="$1" -v delay="$2" -v steepness="$3" -v OFS=, 'BEGIN {
        for (row = 0; row < 12; row++) {
            rest = x = row * 0.7 - 4
            lag = 2 * (row / 5 + delay)
            for (i = 0; i < steps; i++) rest = x - steepness * cos(rest - lag)
            print x, 1, row / 5, steepness * sin(rest - lag)
        } }' >"$scratch/rows.csv"
}

test_the_mistakes_of_a_port_of_a_godot_shader_are_named() {
    echo 'shader_type spatial; uniform float steepness = 0.4; void vertex() {
        float phase = VERTEX.x - 2.0 * TIME; VERTEX.xy += steepness * vec2(cos(phase), sin(phase)); }' \
        >"$scratch/sea.gdshader"
    echo '{"camera": {"position": [0, 9, 9], "target": [0, 0, 0]}, "objects": [{"shader": "sea.gdshader",
        "mesh": {"plane": {"size": [20, 20]}}}]}' >"$scratch/sea.json"
    local check=("$TIDEMARK" height "$scratch/sea.json" --check "$scratch/rows.csv")
    port_of_one_wave 30 0 0.4
    expect_exit 0 "${check[@]}" --tolerance 1e-4
    port_of_one_wave 0 0 0.4
    expect_exit 1 "${check[@]}"
    expect_text "$scratch/stdout" "cause sideways"
    port_of_one_wave 30 0.2 0.4
    expect_exit 1 "${check[@]}"
    expect_text "$scratch/stdout" "the time is 0.2 s later"
    port_of_one_wave 30 0 0.5
    expect_exit 1 "${check[@]}"
    expect_text "$scratch/stdout" "steepness is 0.5, not 0.4"
    port_of_one_wave 0 0.2 0.4
    expect_exit 1 "${check[@]}"
    expect_text "$scratch/stdout" "0.2 s later, and the sideways motion is not undone either"
}

test_other_axes_levels_and_clocks_are_named() {
    local i x z case sea=(scenes/gerstner-ocean.json --object sea)
    for i in {1..8}; do
        x=$((i * 7 - 30)) z=$((20 - i * i))
        echo "$x,$z,$i,$("$TIDEMARK" height "${sea[@]}" "$x" "$z" --time "$i")"
    done >"$scratch/right.csv"
    # shellcheck disable=SC2016 # these are awk's
    for case in '$2 = -$2|cause axes: the heights match if z is negated' \
        'x = $1; $1 = $2; $2 = x|cause axes: the heights match if x and z are swapped' \
        '$4 -= 1.5|cause level: the heights match if the water lies 1.5 m lower' \
        '$3 -= 17.3|cause time: the heights match if the time is 17.3 s later' \
        '$4 = NR % 3|cause unknown'; do
        awk -F , -v OFS=, "{ ${case%|*}; print }" "$scratch/right.csv" >"$scratch/rows.csv"
        expect_exit 1 "$TIDEMARK" height "${sea[@]}" --check "$scratch/rows.csv"
        expect_text "$scratch/stdout" "${case#*|}"
    done
}

test_rows_under_loops_are_not_judged() {
    echo 2.5,0,0,99 >"$scratch/rows.csv"
    expect_refusal "no row can be judged" one_wave 1.5 --check "$scratch/rows.csv"
    echo 7.5,0,0,-2.387 >>"$scratch/rows.csv"
    expect_exit 0 one_wave 1.5 --check "$scratch/rows.csv"
    expect_text "$scratch/stdout" "1 under loops"
}

test_the_first_of_several_oceans_answers_with_a_warning() {
    expect_exit 0 "$TIDEMARK" height scenes/noise-ocean.json -3 4
    expect_text "$scratch/stderr" 'the first, "sea", and not for "far sea"'
    [[ $(<"$scratch/stdout") == "$("$TIDEMARK" height scenes/noise-ocean.json -3 4 --object sea)" ]]
}

test_bad_questions_are_refused() {
    expect_refusal "exactly one of" "$TIDEMARK" height $gerstner 1
    expect_refusal "exactly one of" "$TIDEMARK" height $gerstner 1 2 --period
    expect_refusal "go with --check" "$TIDEMARK" height $gerstner 1 2 --tolerance 1
    expect_refusal "1e9" "$TIDEMARK" height $gerstner 1e30 2
    expect_refusal "only the noise ocean" "$TIDEMARK" height $gerstner 1 2 --original
    expect_refusal "no normal" "$TIDEMARK" height $noise 1 2 --original --normal
    expect_refusal 'no object named "%n"' "$TIDEMARK" height $gerstner 1 2 --object %n
    expect_refusal "no noise_ocean" "$TIDEMARK" height tests/data/gpu/waterfall/scene.json 1 2
    expect_refusal "none.csv" "$TIDEMARK" height $gerstner --check "$scratch/none.csv"
}

run_tests
