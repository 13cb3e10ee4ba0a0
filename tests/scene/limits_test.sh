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

# ocean PARAMS
ocean() {
    echo "{\"stage\": \"gerstner_ocean\", \"mesh\": {\"plane\": {\"size\": [1, 1]}}, \"params\": {$1}}"
}

test_names_numbers_and_short_lists() {
    local too_many='65 items are past the limit of 64'
    refused 'a name of 1 to 255 bytes' "$(solid '{"box": {}}' "\"name\": \"$(repeat 256 a)\"")"
    refused 'from -1000000000 to 1000000000' "$(solid '{"box": {}}' '"transform": {"position": [0, 0, 2e9]}')"
    refused "$too_many" "$(ocean "\"waves\": [$(repeat 64 '{},'){}]")"
    refused "$too_many" "$(ocean "\"waves\": [], \"sine_waves\": [$(repeat 64 '{},'){}]")"
    refused "$too_many" "$(solid "{\"terrain\": {\"landforms\": [$(repeat 64 '{},'){}]}}")"
    refused "$too_many" "$(textured "{\"noise\": {\"color_ramp\": [$(repeat 64 '{},'){}]}}")"
    echo "{$camera, \"objects\": [], \"animation\": {\"keyframes\": [$(repeat 100000 '{},'){}]}}" >"$scratch/scene.json"
    expect_refusal '100001 items are past the limit of 100000' capped 150 1
}

test_overlapping_triangles() {
    printf 'v -9 0 -9\nv 9 0 -9\nv 0 0 9\nvt 0 0\nvt 1 0\nvt 0 1\nvn 0 1 0\n' >"$scratch/pile.obj"
    repeat 4100 'f 1/1/1 3/3/1 2/2/1\n' >>"$scratch/pile.obj"
    refused 'past the limit of 1000000000' \
        "$(solid '"pile.obj"' '"params": {"albedo_texture": {"ground": {"color_ramp": [{"offset": 0, "color": "#000000"}]}}}')"
    write_scene "$(solid '"pile.obj"')"
    expect_refusal 'more than 4096 triangles cover' "$TIDEMARK" probe "$scratch/scene.json" 2 2 --size 4x4
}

test_suites_and_heights() {
    local check='"scene": "scene.json", "capture": "frame.png"'
    write_scene "$(ocean '"waves": []')"
    truncate --size 257M "$scratch/heights.csv"
    expect_refusal 'larger than the limit of 268435456' "$TIDEMARK" height "$scratch/scene.json" --check "$scratch/heights.csv"
    echo "{\"checks\": [$(repeat 100000 '{},'){}]}" >"$scratch/suite.json"
    expect_refusal 'past the limit of 100000' "$TIDEMARK" check --suite "$scratch/suite.json"
    echo "{\"checks\": [{$check, \"ignore\": [$(repeat 4096 '{},'){}]}]}" >"$scratch/suite.json"
    expect_refusal 'past the limit of 4096' "$TIDEMARK" check --suite "$scratch/suite.json"
    truncate --size 65M "$scratch/suite.json"
    expect_refusal 'larger than the limit of 67108864' "$TIDEMARK" check --suite "$scratch/suite.json"
}

test_gltf_files() {
    local arcs=tests/fuzz/seeds/gltf/arcs.gltf
    jq '.nodes = [range(65537) | {}]' $arcs >"$scratch/a.gltf"
    refused 'more than the limit of 65536' "$(solid '"a.gltf"')"
    jq '.meshes[0] |= (.weights = [range(65) | 1] | .primitives[0].targets = [range(65) | {}])' $arcs >"$scratch/a.gltf"
    refused 'past the limit of 64' "$(solid '"a.gltf"')"
    truncate --size 3G "$scratch/big.bin"
    jq '.buffers[0].uri = "big.bin"' $arcs >"$scratch/a.gltf"
    refused 'larger than the limit of 1073741824' "$(solid '"a.gltf"')"
    # Strips with far more triangles than vertices, and then with far fewer.
    jq '.meshes[0].primitives[0] |= (.mode = 5 | .indices = 7) | .accessors[7] = {count: 2000, componentType: 5121, type: "SCALAR"} |
        .meshes[0].primitives |= . + . + . + . | .nodes = [range(20000) | {mesh: 0}] | .scenes[0].nodes = [range(20000)]' $arcs >"$scratch/a.gltf"
    refused 'past the limit of 134217728' "$(solid '"a.gltf"')"
    jq '.accessors[6].count = 3' $arcs >"$scratch/a.gltf"
    refused 'draw 240000000 triangles and 2160000000 vertices' \
        "$(several 5 "$(solid '"a.gltf"' '"instances": {"scatter": {"count": 16000000}}')")"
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

# several COUNT OBJECT: each has its own number in place of @.
several() {
    local number objects=()
    for ((number = 1; number <= $1; number++)); do
        objects+=("${2//@/$number}")
    done
    (IFS=, && echo "${objects[*]}")
}

test_the_sum_of_a_scene() {
    local sum='past the limit of 8 GiB on the sum' card='{"plane": {"size": [1, 1]}}'
    refused "objects[10].instances: with this the scene needs 8.25 GiB of memory, $sum" \
        "$(several 20 "$(solid "$card" '"instances": {"scatter": {"count": 16777216, "seed": @}}')")"
    refused "$sum" "$(several 3 "$(solid '{"terrain": {"vertices": [8000, 8000], "seed": @}}')")"
    refused "$sum" "$(several 33 "$(textured '{"noise": {"width": 8192, "height": 8192, "seed": @}}')")"
    refused "$sum" "$(several 33 "$(textured '{"tuft": {"size": 8192, "seed": @}}')")"
    refused "$sum" "$(several 9 "{\"stage\": \"planar_water\", \"mesh\": $card,
        \"transform\": {\"position\": [0, @, 0]}, \"params\": {\"offset_map\": {\"noise\": {}}}}")" \
        --set size=16384,16384
    # The header of a TGA file of 16384 x 16384 pixels.
    printf '\0\0\12\0\0\0\0\0\0\0\0\0\0\100\0\100\40\0' | tee "$scratch"/{1..9}.tga >/dev/null
    refused "$sum" "$(several 9 "$(textured '"@.tga"')")"
}

test_what_is_shared_counts_once() {
    refused 'out of memory' "$(several 3 "$big_terrain")"
    refused 'out of memory' "$(several 40 "$(textured '{"noise": {"width": 8192, "height": 8192}}')")"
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
