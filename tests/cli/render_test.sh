#!/usr/bin/env bash
source tests/cli/rendering.sh

lake=tests/data/gpu/planar-water/scene.json

test_every_layer_is_written() {
    local layer options=()
    for layer in output:4 depth:4 linear:16 unlit:16 normal:16 position:16 ids:16 \
        water-distance:4 water-refraction:4 water-reflection:4; do
        options+=("--${layer%:*}" "$scratch/$layer.raw")
    done
    expect_exit 0 "$TIDEMARK" render "$lake" --size 64x36 "${options[@]}"
    [[ ! -s $scratch/stdout && ! -s $scratch/stderr ]]
    for layer in "$scratch"/*.raw; do
        [[ $layer =~ :([0-9]+)\.raw$ ]]
        (($(stat -c %s "$layer") == 64 * 36 * BASH_REMATCH[1]))
    done
    (($(sha256sum "$scratch"/*.raw | cut -c 1-64 | sort -u | wc -l) == 10))
}

test_a_still_frame_on_the_standard_output_is_a_png() {
    render -o "$scratch/frame.png"
    render -o - | cmp - "$scratch/frame.png"
}

test_percent_signs_stay_text() {
    mkdir "$scratch/out"
    render -o "$scratch/out/%n%s%d.png"
    render -o "$scratch/out/%n%s-%02d%.png" --frames 1
    expect_only %n%s%d.png %n%s-00%.png
}

test_overrides_change_the_frame() {
    local change
    render -o "$scratch/plain.raw"
    for change in --time=9 --set=camera.fov_y=30 --set=background=#000000; do
        render -o "$scratch/changed.raw" "$change"
        expect_exit 1 cmp "$scratch/plain.raw" "$scratch/changed.raw"
    done
    render --depth "$scratch/plain.raw"
    render --depth "$scratch/changed.raw" --depth-convention reversed
    expect_exit 1 cmp "$scratch/plain.raw" "$scratch/changed.raw"
}

test_a_failure_leaves_every_earlier_file() {
    mkdir "$scratch/out"
    local frame=$scratch/out/frame.png
    echo earlier >"$frame"
    expect_refusal 'No such file' render -o "$frame" --depth "$scratch/absent/depth.exr"
    expect_refusal 'No space left' render -o "$frame" --depth /dev/full
    expect_refusal 'planar' render -o "$frame" --water-reflection "$scratch/out/mirror.png"
    expect_refusal 'two outputs' render -o "$frame" --normal "$frame"
    (
        ulimit -f 4
        expect_refusal 'too large' render -o "$frame" --depth "$scratch/out/depth.pfm"
    )
    expect_text "$frame" earlier
    expect_only frame.png
}

# The depth is more than a pipe holds, so the render stalls with its new frame not yet in place.
test_a_kill_leaves_the_earlier_file() {
    echo earlier >"$scratch/frame.png"
    mkfifo "$scratch/pipe.raw"
    "$TIDEMARK" render "$lake" --size 640x480 -o "$scratch/frame.png" --depth "$scratch/pipe.raw" &
    exec 3<"$scratch/pipe.raw"
    kill -KILL $!
    expect_exit 137 wait $!
    expect_text "$scratch/frame.png" earlier
}

test_no_input_is_overwritten() {
    cp -r tests/data/godot/solid "$scratch/in"
    ln -s in/scene.json "$scratch/link.png"
    expect_refusal 'is an input' "$TIDEMARK" render "$scratch/in/scene.json" -o "$scratch/in/checker.png"
    expect_refusal 'is an input' "$TIDEMARK" render "$scratch/in/scene.json" -o "$scratch/link.png"
    expect_refusal 'is an input' "$TIDEMARK" bench "$scratch/in/scene.json" --frames 1 --json "$scratch/in/ball.glb"
    diff -r tests/data/godot/solid "$scratch/in"
}

test_bad_usage_says_what_is_wrong() {
    local out=$scratch/out.png
    expect_refusal 'needs a file to write' render
    expect_refusal 'one of .png, .raw' render -o "$scratch/out.jpg"
    expect_refusal 'need a number' render -o "$out" --frames 2
    expect_refusal 'need --frames' render -o "$out" --fps 30
    expect_refusal 'above 0' render -o - --frames 2 --fps 0
    expect_refusal 'I from 1 to N' render -o - --frames 2 --shard 3/2
    expect_refusal 'minus-one-to-one or logarithmic' render -o "$out" --depth-convention linear
    expect_refusal 'such as 2.5' render -o "$out" --time 2,5
    expect_refusal 'such as 2.5' render -o "$out" --time nan
    expect_refusal 'such as 1920x1080' render -o "$out" --size 0x5
    expect_refusal '16384' render -o "$out" --size 16385x1
    expect_refusal 'KEY=VALUE' render -o "$out" --set gravity
    expect_refusal 'from 0 to 1024' render -o "$out" --threads -1
    expect_refusal 'mmx' render -o "$out" --isa mmx
    [[ ! -e $out ]]
}

run_tests
