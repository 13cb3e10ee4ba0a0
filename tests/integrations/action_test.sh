#!/usr/bin/env bash
# The script behind action.yml, with the variables and files that a runner gives it.
# shellcheck source=tests/support/harness.sh
source tests/support/harness.sh

readonly action=$PWD/integrations/github scene=$PWD/tests/reports/scene.json

# The built command stands in for what the cache or the install step leaves.
start_job() {
    cd "$scratch"
    export RUNNER_TEMP=$scratch GITHUB_OUTPUT=$scratch/outputs GITHUB_PATH=$scratch/path \
        GITHUB_STEP_SUMMARY=$scratch/summary SUITE='my suite.json' SHARD=
    "$action/action.sh" locate
    grep -qE '^key=tidemark-.+-[0-9a-f]{32}$' outputs
    mkdir "$(cat path)"
    ln -s "$TIDEMARK" "$(cat path)/tidemark"
    "$TIDEMARK" render "$scene" -o right.png
    jq -n --arg scene "$scene" '{checks: [{scene: $scene, capture: "right.png"},
        {name: "<b>100%, gone", scene: $scene, capture: "gone.png"}]}' >"$SUITE"
}

test_a_fail_is_summarised_and_annotated() {
    start_job
    expect_exit 1 "$action/action.sh" check
    expect_text summary '1 passed, 1 failed, 0 could not be judged'
    expect_text summary '<td>&lt;b&gt;100%, gone</td><td><code>missing_capture</code>'
    expect_text stdout '::error title=tidemark%3A <b>100%25%2C gone::gone.png does not exist'
    expect_text outputs verdict=fail
    expect_text "$(sed -n 's/^reports=//p' outputs)/report.html" missing_capture
}

test_a_shard_that_passes() {
    start_job
    SHARD=1/2 expect_exit 0 "$action/action.sh" check
    expect_text outputs verdict=pass
    ! grep -E '::error|<table' stdout summary || fail "a pass has complaints"
}

test_a_suite_that_cannot_be_read() {
    start_job
    SUITE=absent.json expect_refusal absent.json "$action/action.sh" check
    expect_text summary 'could not run the suite'
    ! grep reports= outputs || fail "there is nothing to upload"
}

test_a_named_line_is_annotated() {
    jq -n '{checks: [{verdict: "fail", name: "sea", explanation: "sea.frag:41: why",
        lines: [{file: "noise.glsl", line: 7}, {file: "/repo/tests/../art/./sea.frag", line: 41}]}]}' |
        jq -r -f "$action/annotations.jq" --arg root /repo/ >"$scratch/commands"
    expect_text "$scratch/commands" '::error file=art/sea.frag,line=41,title=tidemark%3A sea::sea.frag:41: why'
}

run_tests
