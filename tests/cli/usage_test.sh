#!/usr/bin/env bash
source tests/support/harness.sh

scene=tests/data/gpu/planar-water/scene.json

test_help_and_version() {
    expect_exit 0 "$TIDEMARK" --version
    grep -qxE 'tidemark [0-9]+\.[0-9]+\.[0-9]+' "$scratch/stdout"
    expect_exit 0 "$TIDEMARK" --help
    expect_text "$scratch/stdout" 'Exit status'
    cmp <("$TIDEMARK" help render) <("$TIDEMARK" render -h)
}

test_a_wrong_command_line_exits_with_2() {
    expect_refusal 'usage: tidemark' "$TIDEMARK"
    expect_refusal 'no command "%n"' "$TIDEMARK" %n
    expect_refusal 'no option --dept' "$TIDEMARK" render "$scene" --dept x
    expect_refusal 'too few' "$TIDEMARK" render
    expect_refusal 'too many' "$TIDEMARK" render "$scene" "$scene"
    expect_refusal '--output needs a value' "$TIDEMARK" render "$scene" -o
    expect_refusal '--output needs a value' "$TIDEMARK" render "$scene" -o --depth d.exr
    expect_refusal 'takes no value' "$TIDEMARK" render --help=yes
    expect_refusal '-absent.json: cannot open' "$TIDEMARK" render -o /dev/null -- -absent.json
}

test_options_have_the_usual_spellings() {
    "$TIDEMARK" render "$scene" --size 9x9 --time -1.5 -o "$scratch/a.png"
    "$TIDEMARK" render --size=1x1 --size=9X9 --time=-1.5 "-o$scratch/b.png" "$scene"
    cmp "$scratch/a.png" "$scratch/b.png"
}

test_a_full_standard_output_is_an_error() {
    local status=0
    "$TIDEMARK" --help >/dev/full 2>/dev/null || status=$?
    ((status == 2))
}

test_bench_reports_its_keys() {
    expect_exit 0 "$TIDEMARK" bench "$scene" --size 64x36 --frames 3 --threads 2 --json "$scratch/bench.json"
    expect_text "$scratch/stdout" median
    expect_text "$scratch/stdout" reflection
    jq -e '
        keys_unsorted == ["width", "height", "isa", "threads", "frames", "median_ms", "min_ms",
            "max_ms", "serial_share", "peak_memory_mb", "frame", "passes", "lines"]
        and ([.frame, .passes[]] | all(keys_unsorted == ["name", "wall_ms", "vertex_ms",
            "binning_ms", "setup_ms", "raster_ms", "shade_ms", "resolve_ms", "triangles_in",
            "triangles_culled", "triangles_clipped", "triangles_non_finite", "triangles_drawn",
            "vertices_shaded", "vertex_lane_use", "pixels_shaded", "pixel_lane_use"]))
        and [.width, .height, .threads, .frames] == [64, 36, 2, 3]
        and 0 < .min_ms and .min_ms <= .median_ms and .median_ms <= .max_ms
        and .frame.triangles_in == ([.passes[].triangles_in] | add)
        and 0 < .frame.pixel_lane_use and .frame.pixel_lane_use <= 1' "$scratch/bench.json"
    "$TIDEMARK" bench "$scene" --size 8x8 --frames 1 --json - | jq -e .median_ms
    expect_refusal 'from 1 to' "$TIDEMARK" bench "$scene" --frames 0
}

run_tests
