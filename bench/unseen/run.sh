#!/bin/bash
# Has the OpenGL port draw seeded random scenes, and counts the frames that check does not pass. All
# of them are correct. Run it through `make unseen`.
set -euo pipefail
export LC_ALL=C OMP_WAIT_POLICY=passive

usage() {
    cat <<'END'
usage: make unseen [OPTIONS='OPTION...']
  --seed WORD      (default: 1)
  --count N        scenes (default: 30)
  --drivers LIST   gpu, llvmpipe (the default), swiftshader; they take the scenes in turn
  --parts LIST     draw, check (default: both), for frames from another machine
  --frames DIR     keep the scenes, frames and reports here, and reuse an earlier run's scenes and frames
  --only PATTERN   only the cases whose names match this regular expression
  --jobs N         cases at once (default: 1)
  --threads N      for each of them (default: 2)
SwiftShader is Chromium's, under Mesa's Zink, which needs Vulkan's loader (libvulkan1). SWIFTSHADER
may name another vk_swiftshader_icd.json.
END
    exit 2
}

here=$(dirname "$0")
# shellcheck source=bench/seeded/cases.sh
source "$here/../seeded/cases.sh"
port=${BUILD:-build}/gl-port
seed=1 count=30 drivers=llvmpipe parts=draw,check
read_options 'seed count drivers parts jobs threads' "$@"

on_gpu() {
    "$port" "$@"
}

on_llvmpipe() {
    "$port" "$@" --software
}

on_swiftshader() {
    "$here/../on_swiftshader.sh" "$port" "$@"
}

try_scene() {
    local number driver judged options depth=()
    read -r number driver judged options <<<"$1"
    local scene=$frames/$number.json
    local frame=$frames/$number.$driver.png log=$frames/$number.$driver.log
    [[ $judged == colour ]] || depth=(--depth "${frame%.png}.exr")
    # shellcheck disable=SC2086 # the options are several words
    if [[ $parts == *draw* && ! -e $frame ]]; then
        "on_$driver" "$scene" $options -o "$frame" "${depth[@]}" >"$log" 2>&1 || true
    fi
    [[ $parts == *check* ]] || return 0
    if [[ -e $frame ]]; then
        timed_check "$scene" "$frame" "${depth[@]}" --no-diagnosis
    else
        jq -Rs '{verdict: "not_drawn", explanation: ., seconds: 0}' "$log"
    fi | jq -c --arg driver "$driver" --arg options "$options" \
        "{number: $number, \$driver, \$options, report: .}"
}

if [[ ! -e $frames/scenes.txt ]]; then
    node "$here/scenes.js" "$seed" "$count" "$drivers" "$frames" >"$frames/scenes.txt"
fi
if [[ $parts == *draw* ]]; then
    cut -d' ' -f2 "$frames/scenes.txt" | sort -u | while read -r driver; do
        "on_$driver" "$frames/1.json" --frames 1 2>/dev/null |
            jq -r "\"$driver is \(.renderer), \(.version)\"" || { echo "$driver does not work" && exit 2; }
    done
fi
chosen "$frames/scenes.txt" | for_each_line try_scene | sum_up
