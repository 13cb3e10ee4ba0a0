#!/usr/bin/env bash
# A real port's mistakes: one frame of each cause. `make causes` tries them all.
# shellcheck source=tests/support/harness.sh
source tests/support/harness.sh

# expect_cause SCENE FRAME [WORDS]
expect_cause() {
    local folder=tests/data/gpu/$1
    expect_exit 1 "$TIDEMARK" check "$folder/scene.json" "$folder/wrong/$2.png" --threads 1
    expect_text "$scratch/stdout" \
        "cause    $(jq -r ".[\"$2.png\"]" "$folder/wrong/causes.json"): ${3:-}"
}

test_pictures_and_colours() {
    expect_cause gerstner-ocean frame_upside_down
    expect_cause gerstner-ocean red_blue_swapped
    expect_cause gerstner-ocean not_encoded
    expect_cause gerstner-ocean gamma_2_2
    expect_cause waterfall colors_not_decoded
}

test_fitted_values() {
    expect_cause waterfall half_pixel 'the picture is shifted 0.5 px right and 0.5 px up'
    expect_cause gerstner-ocean one_frame_late 'time is 4.266667, the scene says 4.25'
    expect_cause gerstner-ocean fov_off 'camera.fov_y is 55.11'
    expect_cause gerstner-ocean gravity_9_81 'sea.gravity is 9.81, the scene says 9.8'
}

test_lookups() {
    expect_cause planar-water texture_upside_down
    expect_cause noise-ocean data_texture_decoded 'sea.noise_1 and sea.noise_2 are decoded'
    expect_cause noise-ocean nearest_filter
    expect_cause waterfall clamp_for_repeat 'the bias table is clamped'
    expect_cause grass half_texel
    expect_cause grass red_only_noise 'tidemark/grass.vert:'
}

# In 0.05 s the first noise scrolls by exactly half a texel.
test_a_moment_of_scrolling_is_named_beside_half_a_texel() {
    local scene=tests/data/gpu/noise-ocean/scene.json
    expect_exit 0 "$TIDEMARK" render $scene --time 4.3 -o "$scratch/late.png"
    expect_exit 1 "$TIDEMARK" check $scene "$scratch/late.png" --threads 1
    expect_text "$scratch/stdout" 'time is 4.3, the scene says 4.25'
    expect_text "$scratch/stdout" 'half a texel'
}

test_state() {
    expect_cause grass back_faces_culled
    expect_cause waterfall derivative_sign
    expect_cause planar-water reflection_flipped
}

test_a_wrong_formula_is_found_in_the_twin() {
    expect_cause gerstner-ocean height_only_normal 'tidemark/gerstner_ocean.vert:'
    expect_text "$scratch/stdout" '-sin(angle)) * vec3(0.0, 1.0, 0.0)'
}

test_outlines_tell_shape_from_shading() {
    local grass=tests/data/gpu/grass frame
    for frame in back_face_normal:shading matrix_order:shape; do
        expect_exit 1 "$TIDEMARK" check $grass/scene.json "$grass/wrong/${frame%:*}.png" --no-diagnosis
        expect_text "$scratch/stdout" "fault    in the ${frame#*:}"
    done
}

run_tests
