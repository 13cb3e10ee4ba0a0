#!/usr/bin/env bash
# Programs of many kinds and versions of GLSL, drawn from the same text here and by llvmpipe.
source tests/support/harness.sh

# Otherwise llvmpipe filters in 8 bits, and measures a footprint roughly.
export GALLIVM_PERF=no_aos_sampling,no_rho_approx
# It runs the text of 4.60, though it may claim only 4.50.
export MESA_GLSL_VERSION_OVERRIDE=460

test_each_is_within_a_level_of_llvmpipe() {
    local scene levels
    for scene in tests/ports/users/*.json; do
        # llvmpipe chooses a mip by a logarithm that is straight between powers of two.
        levels=$([[ $scene == */mips.json ]] && echo 3 || echo 1)
        "$BUILD/gl-port" "$scene" --software -o "$scratch/port.png"
        "$TIDEMARK" render "$scene" -o "$scratch/ours.png"
        "$TIDEMARK" diff "$scratch/ours.png" "$scratch/port.png" --tolerance "$levels" \
            --max-percent 0.2 --no-diagnosis || fail "$scene"
    done
}

run_tests
