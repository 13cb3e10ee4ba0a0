#!/usr/bin/env bash
# Runs the given test programs and scripts, one a core, and shows the output of those that fail.
# A case is a cmocka test or an "ok - " line; a program that prints neither counts as one.
set -euo pipefail

readonly time_limit=900
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

run_one() {
    local test=$1 log=$logs/$2 status=0 passed failed TIMEFORMAT='%1R s; CPU %1U + %1S s'
    local command=("$test")
    [[ $test == *.sh ]] && command=(bash "$test")
    { time timeout "$time_limit" "${command[@]}" >"$log.txt" 2>&1 </dev/null; } 2>"$log.time" || status=$?
    passed=$(grep -acE '^(\[ +OK \]|ok - )' "$log.txt" || true)
    failed=$(grep -aE '^(\[ +FAILED +\] [^0-9]|not ok - )' "$log.txt" | sort -u | wc -l || true)
    if ((status == 0 && failed == 0)); then
        printf 'pass  %s (%s)\n' "$test" "$(<"$log.time")"
        echo "$((passed > 0 ? passed : 1)) 0" >"$log.count"
    else
        printf 'FAIL  %s (exit status %d)\n%s\n' "$test" "$status" "$(tail -n 200 "$log.txt")"
        echo "$passed $((failed > 0 ? failed : 1))" >"$log.count"
    fi
}

export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1

started=0
for test in "$@"; do
    if ((started >= $(nproc))); then
        wait -n || true
    fi
    run_one "$test" "$started" &
    started=$((started + 1))
done
wait

awk -v expected=$# '
    { passed += $1; failed += $2 }
    END {
        failed += expected - NR
        print passed " passed, " failed " failed"
        exit failed > 0
    }' "$logs"/*.count
