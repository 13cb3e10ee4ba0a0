#!/bin/bash
# Counts the correct frames that check fails and the wrong ones that it passes. Run it through
# `make rates`. Each frame's verdict is one line of a log, which is summed up at the end.
set -euo pipefail
set -o noglob
export LC_ALL=C OMP_WAIT_POLICY=passive

usage() {
    cat <<'END'
usage: make rates [OPTIONS='OPTION...']
  --parts LIST    recorded, correct, wrong (default: all three)
  --only PATTERN  only the scenes whose names match this regular expression
  --frames DIR    keep the port's frames here, and reuse those that an earlier run left
END
    exit 2
}

here=$(dirname "$0")
# shellcheck source=bench/tables.sh
source "$here/../tables.sh"
# shellcheck source=bench/seeded/cases.sh
source "$here/../seeded/cases.sh"
port=${BUILD:-build}/gl-port
parts=recorded,correct,wrong
read_options parts "$@"
log=$frames/verdicts.txt
: >"$log"

# judge GROUP EXPECTED_STATUS SCENE FRAME [OPTION]...
judge() {
    local group=$1 expected=$2 status=0
    shift 2
    "$tidemark" check "$@" --no-diagnosis >/dev/null 2>&1 || status=$?
    echo "$group|$((status != expected))|$status|$*" >>"$log"
    ((status == expected)) || echo "$group, exit status $status: $*"
}

judge_recorded() {
    local scene frame depth
    for scene in $(find tests/data -name scene.json | grep -E "$only" | sort); do
        for frame in $(find "${scene%/*}" -maxdepth 2 \( -name 'godot.png' -o -name 'h100-*.png' \
            -o -name 'llvmpipe.png' -o -path '*/wrong/*.png' \) | sort); do
            depth=${frame%.png}-depth.exr
            if [[ $frame == */wrong/* ]]; then
                judge 'recorded, wrong' 1 "$scene" "$frame"
            elif [[ -e $depth ]]; then
                judge 'recorded, correct' 0 "$scene" "$frame" --depth "$depth"
            else
                judge 'recorded, correct' 0 "$scene" "$frame"
            fi
        done
    done
}

# draw NAME [OPTION]...: the current view, unless an earlier run drew it.
draw() {
    local frame=$frames/$view.$1.png
    shift
    [[ -e $frame ]] || "$port" "$scene" --software "${options[@]}" "$@" -o "$frame" \
        --depth "${frame%.png}.exr"
}

a_frame_later() {
    awk -v time="$time" 'BEGIN { printf "%.9f", time + 1 / 60 }'
}

judge_correct() {
    local setup
    for setup in gl d3d; do
        draw "$setup" --setup "$setup"
        judge 'llvmpipe, correct' 0 "$scene" "$frames/$view.$setup.png" "${options[@]}" \
            --depth "$frames/$view.$setup.exr"
        judge 'llvmpipe, correct, depth alone' 0 "$scene" "${options[@]}" \
            --depth "$frames/$view.$setup.exr"
    done
}

# A mistake that changes no byte is left out, and one that moves no pixel by more than a level is
# counted apart. Only colour is judged, which is the harder test.
judge_mistake() {
    local right=$frames/$view.gl.png frame=$frames/$view.$1.png group='llvmpipe, wrong'
    if cmp -s "$right" "$frame"; then
        return
    fi
    if "$tidemark" diff "$right" "$frame" --tolerance 1 --no-diagnosis >/dev/null; then
        group='llvmpipe, wrong by one level at most'
    fi
    judge "$group" 1 "$scene" "$frame" "${options[@]}"
    # A mistake in the shape: it moves some depth by a centimetre, in more than a few pixels.
    if ! "$tidemark" diff "${right%.png}.exr" "${frame%.png}.exr" --tolerance 0.01 \
        --max-pixels 100 --no-diagnosis >/dev/null; then
        judge 'llvmpipe, wrong, depth alone' 1 "$scene" "${options[@]}" --depth "${frame%.png}.exr"
    fi
}

# The port does not multisample, so tidemark draws these frames itself.
judge_multisampled() {
    local name edit frame=$frames/$view.multisampled.png
    while IFS='|' read -r name edit; do
        read -ra edit <<<"$edit"
        "$tidemark" render "$scene" "${options[@]}" --set samples=4 "${edit[@]}" -o "$frame"
        "$tidemark" diff "$frames/$view.four.png" "$frame" --tolerance 1 --no-diagnosis >/dev/null ||
            judge "4 samples, wrong ($name)" 1 "$scene" "$frame" "${options[@]}" --set samples=4
    done <<END
a frame late|--time $(a_frame_later)
two samples|--set samples=2
END
}

# The mistakes that suit nearly every scene are each tried on a fixed third of them.
is_turn_of() {
    local sum
    read -r sum _ < <(cksum <<<"$view $1")
    ((sum % 3 == 0))
}

judge_wrong() {
    local name word shader edit shaders=$frames/shaders
    draw gl
    draw late --time "$(a_frame_later)"
    "$tidemark" render "$scene" "${options[@]}" --set samples=4 -o "$frames/$view.four.png"
    judge_multisampled
    judge_mistake late
    while IFS='|' read -r name word shader edit; do
        grep -qF "$word" "$scene" || [[ ${options[*]} == *"$word"* ]] || continue
        [[ $word != stage && $word != sun ]] || is_turn_of "$name" || continue
        rm -rf "$shaders"
        cp -r src/scene/twins "$shaders"
        sed -i "$edit" "$shaders/$shader"
        if cmp -s {src/scene/twins,"$shaders"}/"$shader"; then
            echo "the mistake $name no longer fits $shader" >&2
            exit 2
        fi
        draw "$name" --shaders "$shaders"
        judge_mistake "$name"
    done < <(rows_of "$here/mistakes.txt")
}

list_views() {
    rows_of "$here/views.txt" | sed -E 's,^([^|]*)\|([^|]*),\1|tests/data/\2/scene.json,'
    find scenes -maxdepth 1 -name '*.json' -not -name '*.schema.json' | sort |
        sed -E 's,.*/(.*)\.json,\1|&|5.3|--size 640x360,'
}

[[ $parts != *recorded* ]] || judge_recorded
while IFS='|' read -r view scene time words; do
    [[ $view =~ $only ]] || continue
    read -ra options <<<"--time $time $words"
    [[ $parts != *correct* ]] || judge_correct
    [[ $parts != *wrong* || $scene == scenes/* ]] || judge_wrong
done < <(list_views)

awk -F'|' '
    { frames[$1]++; misjudged[$1] += $2 }
    END { for (group in frames) printf "%-40s %4d frames, %3d misjudged\n", group, frames[group], misjudged[group] }
' "$log" | sort
