#!/usr/bin/env bash
# Frames that differ from the reference by an engine's own ways, or by a mobile GPU's.
# shellcheck source=tests/support/harness.sh
source tests/support/harness.sh

readonly data=tests/data/engines
readonly packed_depth=(--depth "$data/sea-stock-depth.png" --depth-packing red-first --depth-convention zero-to-one)

test_another_light_model_is_named_and_its_shape_passes() {
    expect_exit 0 "$TIDEMARK" check $data/sea.json "${packed_depth[@]}"
    expect_exit 1 "$TIDEMARK" check $data/sea.json $data/sea-stock.png "${packed_depth[@]}"
    expect_text "$scratch/stdout" "light_model"
}

test_two_defaults_of_a_loader_are_both_named() {
    expect_exit 1 "$TIDEMARK" check $data/grass.json $data/grass-flipclamp.png
    expect_text "$scratch/stdout" "texture_upside_down"
    expect_text "$scratch/stdout" "also clamped at the edges"
}

test_few_subtexel_bits_pass_only_as_mobile() {
    local frame=("$data/noise-ocean.json" "$data/noise-ocean-subtexel4.png")
    expect_exit 0 "$TIDEMARK" check "${frame[@]}" --gpu mobile
    expect_exit 1 "$TIDEMARK" check "${frame[@]}"
    expect_text "$scratch/stdout" "precision: only a mobile GPU"
}

test_a_mobile_depth_buffer_does_not_pass_a_wrong_distance() {
    local lake=tests/data/gpu/planar-water
    expect_exit 2 "$TIDEMARK" check $lake/scene.json $lake/wrong/planar_depth.png --gpu mobile
}

test_drivers_own_ways_are_found() {
    expect_exit 0 "$TIDEMARK" check $data/odd-mips.json $data/odd-mips-h100.png
    expect_text "$scratch/stdout" "mips shifted by a texel"
    expect_exit 0 "$TIDEMARK" check $data/samples.json $data/samples-swiftshader.png
    expect_text "$scratch/stdout" "depths taken across the pixel"
    expect_exit 0 "$TIDEMARK" check $data/resolve.json $data/resolve-llvmpipe.png
    expect_exit 1 "$TIDEMARK" check $data/resolve.json $data/resolve-llvmpipe.png --time 15.92 --no-diagnosis
}

test_the_original_waterfall_passes_from_a_gpu() {
    expect_exit 0 "$TIDEMARK" check tests/data/godot/waterfall-clean/scene.json $data/waterfall-clean-h200.png
}

run_tests
