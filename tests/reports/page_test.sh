#!/usr/bin/env bash
# Makes a report of each kind, which page/browse.js then works in Chromium and in Firefox.
# shellcheck source=tests/support/harness.sh
source tests/support/harness.sh

readonly scene=$PWD/tests/reports/scene.json here=$PWD/tests/reports/page
# Small, since every pixel is read, but taller than one band of the page's data.
readonly size=(--size 36x66)

# render NAME OPTION...
render() {
    "$TIDEMARK" render "$scene" "${size[@]}" -o "$1.png" --linear "$1.pfm" --depth "$1-depth.pfm" "${@:2}"
}

# report NAME STATUS ARGUMENT...
report() {
    expect_exit "$2" "$TIDEMARK" "${@:3}" --report "$1.html" --json "$1.json"
    ! grep -qE '(src|href)="[^d#]|url\(' "$1.html" || fail "$1.html needs another file"
}

write_suite() {
    jq -n --arg scene "$scene" '{checks: [
        {name: "right", capture: "right.png"}, {name: "too large", capture: "right.png", size: [8, 8]},
        {name: "moved", capture: "wrong.png"}, {name: "gone", capture: "gone.png"}]
        | map({scene: $scene, size: [36, 66]} + .)}' >checks.json
}

test_the_page_in_browsers() {
    cd "$scratch"
    # The rock is far off. The sea is off by less than a lone pixel may be, in colour and in depth.
    local mistakes=(--set 'rock.transform.position=1.5,1,2' --set 'sea.albedo=#407ba6'
        --set 'sea.transform.position=0,0.002,0')
    render right
    render wrong "${mistakes[@]}"
    cp wrong.png '<img src=x onerror=alert(1)>.png'

    report check 1 check "$scene" '<img src=x onerror=alert(1)>.png' --depth wrong-depth.pfm \
        "${size[@]}" --set sun.energy=1 --ignore 0,0,4,2 --no-diagnosis
    report check-floats 1 check "$scene" wrong.pfm "${size[@]}" --no-diagnosis
    report diff-floats 1 diff right.pfm wrong.pfm --tolerance 0.001 --max-pixels 3
    report diff-depth 1 diff right-depth.pfm wrong-depth.pfm --tolerance 0.005
    # Two dumps of 2000x400 that differ in one pixel.
    head -c 800000 /dev/zero >black.raw
    { head -c 403003 black.raw && printf '\377' && head -c 396996 black.raw; } >speck.raw
    report lone 1 diff black.raw speck.raw --raw r8 --size 2000x400 --no-diagnosis
    # A shader as Windows saves it, whose speckles come out otherwise in a moved frame.
    cp "$here"/speckled.{json,vert} .
    { printf '\357\273\277' && sed 's/$/\r/' "$here/speckled.frag"; } >speckled.frag
    "$TIDEMARK" render speckled.json -o speckled.png --set floor.tint=0.6 \
        --set floor.transform.position=0,0.00001,0
    report shader 1 check speckled.json speckled.png --no-diagnosis
    "$TIDEMARK" render speckled.json -o same.png
    report doubtful 2 check speckled.json same.png --ignore 0,33,36,33
    write_suite
    report suite 1 check --suite checks.json --no-diagnosis
    node "$here/browse.js" >log || fail "$(cat log)"
}

run_tests
