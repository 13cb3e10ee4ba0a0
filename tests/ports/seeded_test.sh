#!/usr/bin/env bash
# The benchmarks that make their own cases: what they draw, and how they count.
source tests/support/harness.sh

write_scene() {
    mkdir -p "$scratch/scenes/ramp"
    cat >"$scratch/scenes/ramp.gdshader" <<'END'
shader_type spatial;
render_mode unshaded;
// A comment, with 0.5 + 0.5 in it.
void fragment() {
    ALBEDO = vec3(UV * 0.6, 0.3 + 0.2 * sin(4.0 * TIME));
}
END
    echo '{"version": 1, "size": [48, 32], "time": 1, "camera": {"position": [0, 3, 2], "target": [0, 0, 0]},
        "objects": [{"shader": "../ramp.gdshader", "mesh": {"plane": {"size": [3, 3], "vertices": [2, 2]}}}]}' \
        >"$scratch/scenes/ramp/scene.json"
}

test_mistakes_are_planted_in_copies_of_the_code_and_fail() {
    write_scene
    cp -r "$scratch/scenes" "$scratch/before"
    expect_exit 0 bench/planted/run.sh "$scratch/scenes" --count 2 --family expression --parts verdicts \
        --frames "$scratch/frames"
    diff -r "$scratch/before" "$scratch/scenes"
    jq -se 'map([.line, .report.verdict]) == [[0, "fail"], [5, "fail"], [5, "fail"]]' \
        "$scratch/frames/results.jsonl"
}

test_only_the_planted_line_counts_as_right() {
    jq -nr 'def at($line): {file: "/any/a.gdshader", $line};
        ({cause: "shader"} + (at(5), at(6), at(6) + {lines: [at(5)]}), {cause: "parameter"}, {cause: "unknown"})
        | {name: "a", kind: "sign", file: "a.gdshader", line: 5, moved_by_2: 9, moved_by_8: 9,
           diagnosed: true, report: (. + {verdict: "fail", seconds: 1})}' |
        jq -rs -L bench/seeded -f bench/planted/summary.jq >"$scratch/summary"
    expect_text "$scratch/summary" \
        'all 5 edits: another cause 1 (20%), right 1 (20%), right, listed after another 1 (20%), unknown 1 (20%), wrong line 1 (20%)'
}

test_a_random_scene_passes_and_a_failed_frame_is_listed() {
    local run=(bench/unseen/run.sh --count 1 --frames "$scratch/frames")
    expect_exit 0 "${run[@]}"
    expect_text "$scratch/stdout" 'all: 1 frames; pass 1'
    "$TIDEMARK" render "$scratch/frames/1.json" --set ambient.energy=2 -o "$scratch/frames/1.llvmpipe.png"
    expect_exit 0 "${run[@]}" --parts check
    expect_text "$scratch/stdout" 'fail: scene 1 on llvmpipe'
}

# Thin triangles cross the frame's sides there, where SwiftShader cuts them and snaps the cut.
test_a_gpu_without_a_guard_band_passes() {
    expect_exit 0 bench/unseen/run.sh --seed plover --count 158 --only '^158$' --drivers swiftshader \
        --frames "$scratch/frames"
    jq -e '.report | .verdict == "pass" and .excuses.sliver == 0 and (.gpu | test("before clipping"))' \
        "$scratch/frames/results.jsonl"
}

# In the first only some lookups decode after filtering. In the second a level edge runs through samples.
test_a_choice_in_part_of_a_frame_and_the_other_fill_rule_pass() {
    expect_exit 0 bench/unseen/run.sh --seed kestrel --count 281 --only '^281?$' \
        --drivers llvmpipe,llvmpipe,swiftshader
    expect_text "$scratch/stdout" 'all: 2 frames; pass 2'
}

test_the_order_of_samples_shows_on_the_outline_of_a_hash() {
    expect_exit 0 bench/unseen/run.sh --seed avocet --count 660 --only '^660$' --drivers swiftshader
    expect_text "$scratch/stdout" 'no pixel is wrong, but 100% of ground is undetermined'
}

# A level edge through pixels' centres, and a vertex that snaps the other way as it would a moment later.
test_ties_on_a_coarse_grid_pass() {
    expect_exit 0 bench/unseen/run.sh --seed curlew --count 895 --only '^(499|895)$' --drivers swiftshader
    expect_text "$scratch/stdout" 'all: 2 frames; pass 2'
}

run_tests
