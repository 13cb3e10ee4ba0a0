#!/usr/bin/env bash
# Input past a limit is refused with little memory and one second of processor time. Input within
# the limits that memory cannot hold is an error, and not a crash.
# shellcheck source=tests/support/harness.sh
source tests/support/harness.sh

readonly camera='"camera": {"position": [0, 1, 2], "target": [0, 0, 0]}'
readonly big_terrain='{"stage": "solid", "mesh": {"terrain": {"vertices": [8000, 8000]}}}'

# capped MEGABYTES SECONDS ARGUMENT...
capped() (
    ulimit -v $(($1 * 1024)) -t "$2"
    exec "$TIDEMARK" render "$scratch/scene.json" --threads 1 -o "$scratch/frame.png" "${@:3}"
)

write_scene() {
    echo "{$camera, \"objects\": [$1]}" >"$scratch/scene.json"
}

# refused TEXT OBJECTS ARGUMENT...
refused() {
    write_scene "$2"
    expect_refusal "$1" capped 150 1 "${@:3}"
}

solid() {
    echo "{\"stage\": \"solid\", \"mesh\": $1${2:+, $2}}"
}

textured() {
    solid '{"box": {}}' "\"params\": {\"albedo_texture\": $1}"
}

# repeat COUNT TEXT
repeat() {
    awk -v count="$1" -v text="$2" 'BEGIN { while (count-- > 0) printf "%s", text }'
}

test_frames_textures_and_lists() {
    refused '16384' '' --size 16385x16385
    refused 'size: [16385, 1] is not' '' --set size=16385,1
    refused 'sun.shadow.size' '' --set 'sun={"direction": [0, -1, 0], "shadow": {"size": 16385}}'
    refused 'width: 8193 is not' "$(textured '{"noise": {"width": 8193, "height": 8192}}')"
    refused '4097 items are past the limit of 4096' "$(repeat 4096 '{},'){}"
}

test_meshes_instances_and_triangles_drawn() {
    refused 'past the limit of 67108864' "$(solid '{"plane": {"size": [1, 1], "vertices": [9000, 9000]}}')"
    refused 'past the limit of 67108864' "$(solid '{"endless": {"cells": 4096}}')"
    refused 'past the limit of 67108864' "$(solid '{"terrain": {"vertices": [4000, 4000], "flat": true}}')"
    refused 'count: 16777217 is not' "$(solid '{"box": {}}' '"instances": {"scatter": {"count": 16777217}}')"
    refused 'the limits are 1000000000' "$(solid '{"sphere": {"segments": 4096, "rings": 4096}}' \
        '"instances": {"scatter": {"count": 30}}')"
    refused 'objects[7].mesh: the scene would draw' "$(repeat 7 "$big_terrain,")$big_terrain"
}

test_a_late_mistake_is_found_before_early_work() {
    refused 'did you mean "box"?' "$big_terrain, $(solid '{"bax": {}}')"
}

test_large_files() {
    truncate --size 3G "$scratch"/big.{glb,obj,f32,png}
    refused 'larger than the limit of 1073741824' "$(solid '"big.glb"')"
    refused 'larger than the limit of 1073741824' "$(solid '"big.obj"')"
    refused 'larger than the limit of 805306368' "$(solid '{"box": {}}' '"instances": "big.f32"')"
    refused 'larger than the limit of 2147483647' "$(textured '"big.png"')"
    truncate --size 65M "$scratch/scene.json"
    expect_refusal 'larger than the limit of 67108864' capped 150 1
}

test_nesting_and_values() {
    refused 'nesting is past the limit of 2048' "$(repeat 9999 '[')"
    refused 'values are past the limit of 4194304' "$(repeat 220000 '{},{},{},{},{},{},{},{},{},{},')"
    jq '.nodes = [range(300) | {children: [. + 1]}] | .scenes[0].nodes = [0]' \
        tests/fuzz/seeds/gltf/nested.gltf >"$scratch/deep.gltf"
    refused 'nodes nest past the limit of 256' "$(solid '"deep.gltf"')"
    echo "v 0 0 0"$'\n'"f$(repeat 257 ' 1')" >"$scratch/round.obj"
    refused 'past the limit of 256 corners' "$(solid '"round.obj"')"
}

test_small_files_that_claim_much() {
    jq '.accessors[].count = 2000000000' tests/fuzz/seeds/gltf/nested.gltf >"$scratch/claim.gltf"
    refused 'do not fit' "$(solid '"claim.gltf"')"
    jq '.meshes[0].primitives |= [.[0] as $each | range(1000) | $each] |
        .nodes = [range(20000) | {mesh: 0}] | .scenes[0].nodes = [range(20000)]' \
        tests/fuzz/seeds/gltf/nested.gltf >"$scratch/copies.gltf"
    refused 'past the limit of 67108864' "$(solid '"copies.gltf"')"
    cp tests/data/every-key/palette.png "$scratch/claim.png"
    printf '\0\0\100\0\0\0\100\0' | dd of="$scratch/claim.png" bs=1 seek=16 conv=notrunc status=none
    printf '\324\246\370\27' | dd of="$scratch/claim.png" bs=1 seek=29 conv=notrunc status=none
    refused 'cannot hold 16384x16384 pixels' "$(textured '"claim.png"')"
}

test_what_memory_cannot_hold() {
    refused 'out of memory' "$big_terrain"
    refused 'out of memory' "$(textured '{"noise": {"width": 8192, "height": 8192}}')"
    refused 'out of memory' "$(solid '{"box": {}}' '"instances": {"scatter": {"count": 16777216}}')"
    refused 'out of memory' '' --size 16384x16384
    OMP_STACKSIZE=1G refused 'hread' '' --threads 3 --size 256x256
    [[ ! -e $scratch/frame.png ]]
}

# From the least memory in which the program starts to enough, through Jansson and stb_image.
test_every_cap_gives_a_frame_or_says_out_of_memory() {
    local megabytes=20 status=2 refusals=0
    cp tests/data/every-key/* "$scratch"
    write_scene ''
    until capped "$megabytes" 9 --size 1x1 2>/dev/null; do
        ((++megabytes < 150))
    done
    repeat 30000 '0123456789012345678901234567890123456789012345678901234567890123456789' >"$scratch/long"
    jq --rawfile long "$scratch/long" '.comment = $long' tests/data/every-key/scene.json >"$scratch/scene.json"
    for (( ; status != 0; megabytes += 2)); do
        status=0
        capped "$megabytes" 9 2>"$scratch/stderr" || status=$?
        ((status == 0 || status == 2)) || fail "exit status $status in $megabytes MB"
        ((status == 0)) || { expect_text "$scratch/stderr" 'out of memory' && ((++refusals < 200)); }
    done
    ((refusals > 1))
}

run_tests
