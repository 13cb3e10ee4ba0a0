#!/usr/bin/env bash
# Times tidemark's built-in stages, and their twins in GLSL, beside the same twins on Mesa llvmpipe.
# Run it through `make bench`.
#
# The programs take turns, round after round, on the same cores, so that a machine whose speed
# drifts slows them alike. Each measurement is one line of JSON, and report.jq sums them up.
set -euo pipefail
export LC_ALL=C

usage() {
    cat <<'END'
usage: make bench [OPTIONS='OPTION...']      lists are separated by commas
  --quick          one round of 5 frames, on all cores with the best instruction set;
                   later options amend it
  --parts LIST     frames, swiftshader, samples, process, scaling, check, diagnosis (default: all)
  --scenes LIST    names in bench/scenes (default: all five)
  --isas LIST      default: avx512, avx2 and neon, where this CPU has them; sse2 on request
  --threads LIST   default: all cores, and 1
  --rounds N       turns for each program (default 3)
  --frames N       timed frames in each turn (default 7)
  --mesa PREFIX    also time the Mesa installed there; the faster Mesa is the peer.
                   For a new one: micromamba create -p PREFIX -c conda-forge mesalib
  --json FILE      write the results and every measurement
END
    exit 2
}

here=$(dirname "$0")
tidemark=${BUILD:-build}/tidemark
port=${BUILD:-build}/gl-port
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cpus=()
for range in $(taskset -pc $$ | sed 's/.*: //; s/,/ /g'); do
    mapfile -t -O ${#cpus[@]} cpus < <(seq "${range%-*}" "${range#*-}")
done
cores=${#cpus[@]}

parts=(frames swiftshader samples process scaling check diagnosis)
scenes=(noise-ocean gerstner-ocean planar-water waterfall grass)
isas=()
mapfile -t threads < <(printf '%s\n' "$cores" 1 | uniq)
rounds=3 frames=7 mesa='' json=''
while (($#)); do
    if [[ $1 == --quick ]]; then
        parts=(frames) isas=(auto) threads=("$cores") rounds=1 frames=5
        shift
        continue
    fi
    (($# >= 2)) || usage
    case $1 in
    --parts | --scenes | --isas | --threads) IFS=, read -ra "${1#--}" <<<"$2" ;;
    --rounds | --frames | --mesa | --json) printf -v "${1#--}" %s "$2" ;;
    *) usage ;;
    esac
    shift 2
done
for number in "$rounds" "$frames" "${threads[@]}"; do
    [[ $number =~ ^[1-9][0-9]*$ ]] || usage
done
for count in "${threads[@]}"; do
    ((count <= cores)) || usage
done
for part in "${parts[@]}"; do
    [[ $part =~ ^(frames|swiftshader|samples|process|scaling|check|diagnosis)$ ]] || usage
done
if ((${#isas[@]} == 0)); then
    for isa in avx512 avx2 neon; do
        if "$tidemark" bench "$here/scenes/waterfall.json" --size 1x1 --frames 1 --isa $isa &>/dev/null; then
            isas+=("$isa")
        fi
    done
    isas=("${isas[@]:-auto}")
fi

# measure PART SCENE PROGRAM THREADS COMMAND...
# COMMAND may print a JSON object to add. Without a median_ms there, the whole process is timed.
measure() {
    local part=$1 scene=$2 program=$3 count=$4 allowed start status=0
    shift 4
    allowed=$(IFS=, && echo "${cpus[*]:0:count}")
    start=$EPOCHREALTIME
    taskset -c "$allowed" time -q -f %M -o "$work/peak" "$@" >"$work/output" 2>"$work/errors" || status=$?
    # From check, status 1 is a verdict, which the report shows.
    if ((status > 1)) || [[ $status == 1 && $2 != check ]]; then
        cat "$work/errors" >&2
        exit 2
    fi
    jq -cs --arg part "$part" --arg scene "$scene" --arg program "$program" \
        --argjson threads "$count" --argjson start "$start" --argjson stop "$EPOCHREALTIME" \
        --slurpfile peak "$work/peak" \
        '(.[0] // {}) as $said | {$part, $scene, program: (if $program == "auto" then $said.isa else $program end),
          $threads, ms: ($said.median_ms // 1000 * ($stop - $start)),
          peak_mb: ($peak[0] * 1024 / 1e6)}
         + ($said | {serial_share, renderer, version, verdict, cause} | with_entries(select(.value)))' \
        "$work/output" >>"$work/measurements"
}

# time_tidemark PART SCENE LABEL THREADS OPTION...
time_tidemark() {
    measure "$1" "$2" "$3" "$4" "$tidemark" bench "$here/scenes/$2.json" --frames "$frames" \
        --threads "$4" --json - "${@:5}"
}

# llvmpipe keeps its defaults, which start a thread for each core that it is allowed.
time_llvmpipe() {
    local command=("$port" "$here/scenes/$1.json" --software --frames "$frames")
    measure peer "$1" system "$2" "${command[@]}"
    if [[ $mesa ]]; then
        measure peer "$1" second "$2" env LD_LIBRARY_PATH="$mesa/lib" \
            __EGL_VENDOR_LIBRARY_FILENAMES="$mesa/share/glvnd/egl_vendor.d/50_mesa.json" "${command[@]}"
    fi
}

time_samples() {
    time_tidemark samples "$1" 1 "$cores"
    time_tidemark samples "$1" 4 "$cores" --set samples=4
}

# time_long_shader LABEL LINES: a whole `render`, so that compiling counts too. The added term keeps p
# from decaying to subnormal numbers, which would time Intel's slow path and not the length.
time_long_shader() {
    echo 'in vec3 position; void main() { gl_Position = vec4(position.xz, 0.0, 1.0); }' |
        sed '1i #version 330 core' >"$work/long.vert"
    {
        echo '#version 330 core'
        echo 'out vec4 color; void main() { vec2 p = gl_FragCoord.xy * 0.001;'
        seq -f 'p = fract(p.yx * 0.9 + p * p * 0.%04.0f + 0.1);' "$2"
        echo 'color = vec4(p, 0.0, 1.0); }'
    } >"$work/long.frag"
    jq '.objects = [{mesh: {plane: {size: [2, 2]}},
        shader: {vertex: "long.vert", fragment: "long.frag", cull: "none"}}]' \
        "$here/scenes/waterfall.json" >"$work/long.json"
    measure scaling one-shader "$1" "$cores" "$tidemark" render "$work/long.json" \
        --size 640x360 -o "$work/frame.png"
}

time_tenfold() {
    time_tidemark scaling "$1" base "$cores"
    time_tidemark scaling "$1" pixels "$cores" --size 6072x3415
    case $1 in
    noise-ocean) time_tidemark scaling "$1" triangles "$cores" --set sea.mesh.plane.vertices=3160,3160 ;;
    gerstner-ocean) time_tidemark scaling "$1" triangles "$cores" --set sea.mesh.plane.vertices=1266,1266 ;;
    grass)
        time_tidemark scaling "$1" instances "$cores" \
            --set 'grass.instances={"scatter": {"count": 1000000, "size": [32, 32], "scale": [0.55, 1.55]}}'
        ;;
    esac
}

# A whole `check` of the port's colour and depth, beside a whole `render` of both and a warm frame.
time_check() {
    local scene=$here/scenes/$1.json capture=$work/$1
    [[ -e $capture.png ]] || "$port" "$scene" --software -o "$capture.png" --depth "$capture.exr"
    time_tidemark check "$1" frame "$cores"
    measure check "$1" render "$cores" "$tidemark" render "$scene" -o "$work/frame.png" --depth "$work/frame.exr"
    measure check "$1" check "$cores" "$tidemark" check "$scene" "$capture.png" --depth "$capture.exr" --json -
}

# time_diagnosis SCENE MISTAKE PORT_OPTION...
time_diagnosis() {
    local scene=("$here/scenes/$1.json" --size 640x360)
    "$port" "${scene[@]}" --software -o "$work/wrong.png" "${@:3}"
    measure diagnosis "$1" "$2" "$cores" "$tidemark" check "${scene[@]}" "$work/wrong.png" --json -
}

wanted() { [[ " ${parts[*]} " == *" $1 "* ]]; }

for ((round = 1; round <= rounds; round++)); do
    for scene in "${scenes[@]}"; do
        echo "round $round of $rounds: $scene" >&2
        for count in "${threads[@]}"; do
            if wanted frames || wanted process; then
                time_llvmpipe "$scene" "$count"
            fi
            if wanted process; then
                measure process "$scene" render "$count" "$tidemark" render \
                    "$here/scenes/$scene.json" --threads "$count" -o "$work/frame.png"
            fi
        done
        if wanted frames; then
            for isa in "${isas[@]}"; do
                for count in "${threads[@]}"; do
                    time_tidemark frames "$scene" "$isa" "$count" --isa "$isa"
                    time_tidemark text "$scene" "$isa" "$count" --isa "$isa" --twins
                done
            done
        fi
        if wanted swiftshader; then
            measure swiftshader "$scene" zink "$cores" "$here/on_swiftshader.sh" "$port" \
                "$here/scenes/$scene.json" --frames "$frames"
        fi
        if wanted samples; then
            time_samples "$scene"
        fi
        if wanted scaling; then
            time_tenfold "$scene"
        fi
        if wanted check; then
            time_check "$scene"
        fi
        # These take seconds each, so once is enough. Every scene's own time is 4.25. No one cause
        # explains the second mistake, so there the diagnosis tries all that it knows.
        if wanted diagnosis && ((round == 1)); then
            time_diagnosis "$scene" 'late' --time 4.3
            time_diagnosis "$scene" 'late, rolled and too wide' --time 4.3 \
                --set camera.up=0.02,1,0 --set camera.fov_y=57
        fi
    done
    if wanted scaling; then
        time_long_shader base 400
        time_long_shader lines 4000
    fi
done

jq -s -L "$here" --arg cpu "$(lscpu | sed -n 's/^Model name: *//p')" --argjson frames "$frames" \
    --argjson rounds "$rounds" 'include "report"; {$cpu, $rounds, frames_a_round: $frames} + results' \
    "$work/measurements" >"$work/results"
jq -r -L "$here" 'include "report"; text' "$work/results"
if [[ $json ]]; then
    cp "$work/results" "$json"
fi
