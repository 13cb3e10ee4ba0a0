# shellcheck shell=bash
# What the benchmarks that make their own cases share. The script that reads this defines `usage`
# and `here`, its own folder.
: "${here:?}"
tidemark=${BUILD:-build}/tidemark
frames='' only=. jobs=1 threads=2

# read_options NAMES WORD...: `--NAME VALUE` sets the variable NAME. Then `frames` is a folder.
read_options() {
    local names=" $1 frames only "
    shift
    while (($#)); do
        [[ $# -ge 2 && $1 == --* && $names == *" ${1#--} "* ]] || usage
        printf -v "${1#--}" %s "$2"
        shift 2
    done
    if [[ -z $frames ]]; then
        frames=$(mktemp -d)
        trap 'rm -rf "$frames"' EXIT
    fi
    mkdir -p "$frames"
    frames=$(realpath "$frames")
}

# for_each_line FUNCTION: gives it each line of the input, `jobs` at a time.
for_each_line() {
    local line running=0
    while IFS= read -r line; do
        ((running++ < jobs)) || wait -n || true
        "$1" "$line" &
    done
    wait
}

# chosen FILE: the lines of a list whose first words match `only`.
chosen() {
    ONLY=$only awk '$1 ~ ENVIRON["ONLY"]' "$1"
}

# sum_up: keeps the results that it reads, and prints the script's summary of them.
sum_up() {
    tee "$frames/results.jsonl" | jq -rs -L "$here/../seeded" -f "$here/summary.jq"
}

# timed_check ARGUMENT...: the report, with the seconds that it took. A crash is a verdict too.
timed_check() {
    local started=$EPOCHREALTIME report
    report=$("$tidemark" check "$@" --threads "$threads" --json - 2>/dev/null) || true
    jq -nc "(input? // {verdict: \"no_report\"}) + {seconds: ($EPOCHREALTIME - $started)}" <<<"$report"
}
