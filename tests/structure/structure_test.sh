#!/usr/bin/env bash
# The rules of the source tree.
source tests/support/harness.sh

# Each folder of src/, and the others whose headers it may include. All are above it in this list.
declare -A may_include=(
    [base]=''
    [image]='base'
    [simd]='base'
    [shader]='base simd'
    [godot]='base shader'
    [scene]='base image shader godot'
    [raster]='base simd shader scene'
    [stages]='base simd shader scene raster'
    [frame]='base simd shader scene raster stages'
    [export]='base image shader scene frame'
    [check]='base image shader scene frame'
    [probe]='base simd shader scene raster frame check'
    [water]='base shader scene frame'
    [api]='base image shader scene frame export check probe water'
    [cli]=''
)

# expect_none WHAT COMMAND...: the command is a search, and finds nothing.
expect_none() {
    local what=$1 status=0
    shift
    "$@" >"$scratch/found" || status=$?
    ((status == 1)) || fail "$what: $(cat "$scratch/found")"
}

test_dependencies_run_one_way() {
    local path folder allowed
    for path in src/*/; do
        folder=$(basename "$path")
        [[ -v may_include[$folder] ]] || fail "$path is not in this test's list"
        allowed="$folder ${may_include[$folder]}"
        expect_none "$folder may include only $allowed" \
            grep -rnP "^#\\s*include \"(?!(${allowed// /|})/|base/system\\.h\"|tidemark\\.h\")" "$path"
    done
}

test_the_rasterizer_knows_only_the_data_of_assets() {
    expect_none "the rasterizer must not see whole scenes" \
        grep -rnP '#include "scene/(?!assets\.h|params\.h|textures/)' src/raster
}

test_the_model_shares_no_drawing_code() {
    expect_none "the model must be independent" \
        grep -rnE '#include "(simd|raster|stages)/' reference/model
}

test_instruction_sets_stay_in_the_lane_layer() {
    expect_none "these belong in src/simd" \
        grep -rnE --exclude-dir=simd '\b(_mm[0-9]*_|simde_|__m(64|128|256|512)|__AVX|__SSE|__ARM_NEON)' src
}

# libm's transcendental functions differ between its versions.
test_drawing_calls_only_exact_maths() {
    find "$BUILD"/obj/src/{base,simd,shader,raster,stages,frame} "$BUILD"/obj/src/scene/{textures,tone.o} \
        -name '*.o' -exec nm --undefined-only {} + >"$scratch/calls"
    expect_text "$scratch/calls" fmod
    expect_none "use base/maths.h" \
        grep -E ' (a?(sin|cos|tan)h?|sincos|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot)f?$' "$scratch/calls"
}

# Headers, functions and directives that standard C lacks.
test_the_system_stays_behind_one_file() {
    expect_none "use base/system.h" grep -rnE --include='*.[ch]' --exclude='system.[ch]' \
        '<(sys/.*|unistd|fcntl|pthread|sched|semaphore|strings|locale|dirent|dlfcn|libgen|getopt|glob|endian|malloc|alloca)\.h>|\.pushsection|\b(v?asprintf|v?dprintf|basename|realpath|strerror_r|str[a-z]*_l|strtok_r|strsep|strchrnul|stpn?cpy|mem(mem|rchr|pcpy)|strcasestr|strn?casecmp|qsort_r|reallocarray|posix_[a-z]*|getline|fmemopen|open_memstream|mk[sd]temp|clock_gettime|sigaction)\(' src
    expect_none "use parallel_for, whose threads neither spin nor hang after a fork" \
        grep -rnE --exclude=threads.c 'pragma omp +[^s ]' src
}

test_the_library_never_prints_or_exits() {
    nm --undefined-only "$BUILD/libtidemark.a" >"$scratch/calls"
    expect_text "$scratch/calls" malloc
    expect_none "only the command may" \
        grep -E ' (stdout|stderr|(__)?v?printf(_chk)?|puts|putchar|perror|_?exit|abort)$' "$scratch/calls"
}

run_tests
