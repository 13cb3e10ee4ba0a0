#!/usr/bin/env bash
# Other compilers, flags and CPUs draw the bits that the default build draws. `make test-same-bits`
# makes the builds.
source tests/support/harness.sh

scenes=(tests/data/g*/*/scene.json scenes/*.json scenes/godot/*.json examples/pond.json tests/builds/multisampled.json)
width=331
height=187

isas=()
for isa in avx512 avx2 sse2 neon; do
    if "$TIDEMARK" render tests/data/godot/solid/scene.json --isa "$isa" --size 1x1 -o /dev/null 2>/dev/null; then
        isas+=("$isa")
    fi
done

# load BUILD SCENE
load() {
    "$1/snapshot" save "$2" "$width" "$height" >"$scratch/loaded"
}

# expect_default_bits WHAT COMMAND...: the command draws what was last loaded.
expect_default_bits() {
    "${@:2}" <"$scratch/loaded" >"$scratch/actual"
    cat "$scratch/color.raw" "$scratch/depth.raw" | cmp - "$scratch/actual" || fail "$1 differs"
}

test_clang_and_no_optimisation_and_neon() {
    local scene isa
    ((${#isas[@]} > 0))
    for scene in "${scenes[@]}"; do
        "$TIDEMARK" render "$scene" --size "${width}x$height" -o "$scratch/color.raw" --depth "$scratch/depth.raw"
        load "$BUILD/unoptimised" "$scene"
        expect_default_bits "$scene at -O0" "$BUILD/unoptimised/snapshot" draw auto
        load "$BUILD/clang" "$scene"
        for isa in "${isas[@]}"; do
            expect_default_bits "$scene from clang, on $isa," "$BUILD/clang/snapshot" draw "$isa"
        done
        expect_default_bits "$scene on NEON" \
            qemu-aarch64 -L /usr/aarch64-linux-gnu "$BUILD/neon/snapshot" draw neon
    done
}

test_neon_lane_operations() {
    qemu-aarch64 -L /usr/aarch64-linux-gnu "$BUILD/neon/tests/simd/lanes_test"
}

run_tests
