#!/usr/bin/env bash
# The steps of action.yml, which talk to the runner through its variables and files.
#   action.sh locate    names the command's folder, and its key in the cache
#   action.sh install   builds the standalone command into that folder
#   action.sh check     runs $SUITE, or its $SHARD, and exits as tidemark does
set -euo pipefail

here=$(dirname "$(realpath "$0")")
root=$(realpath "$here/../..")
folder=$RUNNER_TEMP/tidemark

locate() {
    local digest
    digest=$(cd "$root" && find Makefile include packaging src -type f -print0 | LC_ALL=C sort -z |
        xargs -0 sha256sum | sha256sum | cut -c1-32)
    printf 'folder=%s\nkey=tidemark-%s-%s\n' "$folder" "$(uname -m)" "$digest" >>"$GITHUB_OUTPUT"
    echo "$folder" >>"$GITHUB_PATH"
}

install_command() {
    "$root/setup.sh"
    make --directory "$root" --jobs "$(nproc)" BUILD="${BUILD:-build}" standalone
    (cd "$root" && install -D -t "$folder" "${BUILD:-build}"/standalone/*)
}

check() {
    local reports status=0
    reports=$(mktemp -d "$RUNNER_TEMP/tidemark-report.XXXXXX")
    "$folder/tidemark" check --suite "$SUITE" ${SHARD:+--shard "$SHARD"} --json "$reports/report.json" \
        --junit "$reports/junit.xml" --report "$reports/report.html" || status=$?
    if [[ ! -s $reports/report.json ]]; then
        echo "### tidemark could not run the suite: see the log" >>"$GITHUB_STEP_SUMMARY"
        return "$status"
    fi
    jq -r -f "$here/summary.jq" "$reports/report.json" >>"$GITHUB_STEP_SUMMARY"
    jq -r -f "$here/annotations.jq" --arg root "$(pwd -P)/" "$reports/report.json"
    printf 'verdict=%s\nreports=%s\n' "$(jq -r .verdict "$reports/report.json")" "$reports" \
        >>"$GITHUB_OUTPUT"
    return "$status"
}

case ${1:-} in
locate) locate ;;
install) install_command ;;
check) check ;;
*)
    echo "usage: $0 locate|install|check" >&2
    exit 2
    ;;
esac
