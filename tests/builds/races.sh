#!/usr/bin/env bash
# Runs the parallel loops outside the renderer, for ThreadSanitizer to watch.
source tests/support/harness.sh

test_generating_and_checking() {
    "$TIDEMARK" init planar_water -o "$scratch/lake.json"
    "$TIDEMARK" render "$scratch/lake.json" --size 160x90 --threads 3 --time 9 -o "$scratch/late.png"
    expect_exit 1 "$TIDEMARK" check "$scratch/lake.json" --size 160x90 --threads 3 "$scratch/late.png" --no-diagnosis
    "$TIDEMARK" init grass -o "$scratch/grass.json"
    "$TIDEMARK" render "$scratch/grass.json" --size 32x18 --threads 3 -o /dev/null
}

test_checking_a_shader() {
    local pond=(examples/pond.json --size 160x90 --threads 3)
    "$TIDEMARK" render "${pond[@]}" --time 9 -o "$scratch/late.png"
    expect_exit 1 "$TIDEMARK" check "${pond[@]}" "$scratch/late.png" --no-diagnosis
}

run_tests
