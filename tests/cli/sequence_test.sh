#!/usr/bin/env bash
source tests/cli/rendering.sh

test_a_frame_of_a_sequence_equals_a_single_render() {
    render --time 1 --frames 7 --fps 4 -o "$scratch/f-%04d.png" --depth "$scratch/d-%d.pfm"
    render --time 2.25 -o "$scratch/single.png" --depth "$scratch/single.pfm"
    cmp "$scratch/single.png" "$scratch/f-0005.png"
    cmp "$scratch/single.pfm" "$scratch/d-5.pfm"
    expect_exit 1 cmp "$scratch/f-0005.png" "$scratch/f-0006.png"
}

test_raw_frames_go_down_a_pipe_in_order() {
    render --frames 6 -o "$scratch/%d.raw"
    render --frames 6 -o - | cmp - <(cat "$scratch"/[0-5].raw)
    mkfifo "$scratch/pipe"
    render --frames 6 -o "$scratch/pipe" &
    cmp "$scratch/pipe" <(cat "$scratch"/[0-5].raw)
    wait $!
}

test_shards_make_up_the_whole_sequence() {
    local count shard
    render --frames 5 -o - >"$scratch/whole"
    for count in 2 7; do
        for ((shard = 1; shard <= count; shard++)); do
            render --frames 5 --shard "$shard/$count" -o -
        done >"$scratch/parts"
        cmp "$scratch/whole" "$scratch/parts"
    done
    mkdir "$scratch/out"
    render --frames 5 --shard 2/2 -o "$scratch/out/%d.png"
    expect_only 3.png 4.png
}

# The colour waits beside its place while the depth's pipe has no reader.
test_a_signal_leaves_no_hidden_file() {
    local name status
    mkdir "$scratch/out"
    mkfifo "$scratch/pipe"
    for name in INT TERM HUP; do
        env --default-signal "$TIDEMARK" render "$fall/scene.json" --size 8x8 --threads 3 \
            -o "$scratch/out/frame.png" --depth "$scratch/pipe" &
        until compgen -G "$scratch/out/.tidemark-*" >/dev/null; do
            kill -0 $!
            sleep 0.01
        done
        status=0
        kill -s $name $!
        wait $! || status=$?
        [[ $(kill -l $status) == "$name" ]]
        expect_only
    done
}

test_the_default_threads_keep_to_the_affinity() {
    local first
    first=$(taskset --cpu-list --pid $$ | grep -oP ': \K\d+')
    taskset --cpu-list "$first" "$TIDEMARK" bench "$fall/scene.json" --size 8x8 --frames 1 --json - |
        jq --exit-status '.threads == 1'
}

test_a_terminal_gets_a_progress_bar_and_no_pixels() {
    local command="${TIDEMARK@Q} render $fall/scene.json --size 8x8 --frames 4 -o"
    expect_exit 0 script -qec "$command /dev/null" /dev/null
    expect_text "$scratch/stdout" '] 2/4'
    expect_exit 2 script -qec "$command -" /dev/null
    expect_text "$scratch/stdout" 'is a terminal'
}

run_tests
