#!/bin/bash
# Plants one-line mistakes in any scenes' shaders, and counts those that check passes, and those whose
# line it names. Run it through `make planted`.
set -euo pipefail
export LC_ALL=C OMP_WAIT_POLICY=passive

usage() {
    cat <<'END'
usage: make planted SCENES=FOLDER [OPTIONS='OPTION...']
Each FOLDER/*/scene.json is used, and all that they name must be under FOLDER.
  --seed WORD      (default: 1)
  --count N        edits for each scene (default: 8); it is also drawn 0.1 s late
  --family NAME    one of those in bench/planted/kinds.js, or all (the default)
  --parts LIST     verdicts, diagnoses (default: both); with none, it only draws
  --draw COMMAND   draws the frames in place of tidemark, given a scene and a PNG's name
  --frames DIR     keep the edits, frames and reports here, and reuse an earlier run's edits and frames
  --only PATTERN   only the cases whose names match this regular expression
  --jobs N         cases at once (default: 1)
  --threads N      for each of them (default: 2)
END
    exit 2
}

here=$(dirname "$0")
# shellcheck source=bench/seeded/cases.sh
source "$here/../seeded/cases.sh"
seed=1 count=8 family=all parts=verdicts,diagnoses draw=render
[[ -d ${1:-} ]] || usage
scenes=$(realpath "$1")
read_options 'seed count family parts draw jobs threads' "${@:2}"

render() {
    "$tidemark" render "$1" -o "$2" --threads "$threads"
}

# draw_once SCENE FRAME
draw_once() {
    [[ -e $2 ]] || $draw "$1" "$2" </dev/null >/dev/null 2>&1
}

draw_right() {
    draw_once "$scenes/$1" "$frames/${1%/*}.png" || echo "$1 cannot be drawn" >&2
}

# draw_edited NAME SCENE FILE LINE TEXT: in a copy of the folder, made of links.
draw_edited() {
    local copy=$frames/$1.scenes
    rm -rf "$copy"
    cp -Rs "$scenes" "$copy"
    rm "$copy/$3"
    if (($4)); then
        TEXT=$5 awk -v line="$4" '{ print NR == line ? ENVIRON["TEXT"] : $0 }' "$scenes/$3"
    else
        jq '.time += 0.1' "$scenes/$3"
    fi >"$copy/$3"
    draw_once "$copy/$2" "$frames/$1.png" || touch "$frames/$1.refused"
    rm -r "$copy"
}

# moved RIGHT WRONG LEVELS: the percentage of pixels that differ by more.
moved() {
    { "$tidemark" diff "$1" "$2" --tolerance "$3" --no-diagnosis --json - 2>/dev/null || true; } |
        jq '100 * .wrong / .size[0] / .size[1]'
}

# An edit that does not compile, or changes no pixel, is left out.
try_edit() {
    local name kind scene file line text
    IFS=$'\t' read -r name kind scene file line text <<<"$1"
    local right=$frames/${scene%/*}.png frame=$frames/$name.png by_2 options=(--no-diagnosis)
    [[ -e $frame || -e $frames/$name.refused ]] || draw_edited "$name" "$scene" "$file" "$line" "$text"
    if [[ -z $parts || ! -e $frame || ! -e $right ]] || cmp -s "$right" "$frame"; then
        return 0
    fi
    by_2=$(moved "$right" "$frame" 2)
    if [[ $parts == *diagnoses* ]] && awk "BEGIN { exit $by_2 < 1 }"; then
        options=()
    elif [[ $parts != *verdicts* ]]; then
        return 0
    fi
    timed_check "$scenes/$scene" "$frame" "${options[@]}" |
        jq -c --arg name "$name" --arg kind "$kind" --arg file "$file" --arg text "$text" \
            "{\$name, \$kind, \$file, line: $line, \$text, moved_by_2: $by_2,
              moved_by_8: $(moved "$right" "$frame" 8), diagnosed: (${#options[@]} == 0), report: .}"
}

if [[ ! -e $frames/edits.tsv ]]; then
    node "$here/edits.js" "$seed" "$count" "$family" "$scenes" >"$frames/edits.tsv"
fi
chosen "$frames/edits.tsv" | cut -f3 | sort -u | for_each_line draw_right
chosen "$frames/edits.tsv" | for_each_line try_edit | sum_up
