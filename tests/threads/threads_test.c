/* Loops over threads, and how many threads there are by default. */
#include "base/system.h"
#include "base/threads.h"
#include "support/support.h"

#include <fenv.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ITEMS = 300, MOST_THREADS = 24 };

typedef struct {
    int threads;
    size_t step;
    int visits[MOST_ITEMS];
    atomic_bool in_use[MOST_THREADS];
    atomic_int faults;
} tally;

static void count_visits(void *argument, size_t first, size_t end, int thread) {
    tally *seen = argument;
    seen->faults += thread >= seen->threads || atomic_exchange(&seen->in_use[thread], true) ||
                    first >= end || end - first > seen->step || fegetround() != FE_TONEAREST;
    for (size_t i = first; i < end; i++) {
        seen->visits[i]++;
    }
    seen->in_use[thread] = false;
}

static bool visits_each_once(int threads, size_t count, size_t step) {
    tally seen = {.threads = threads, .step = step};
    parallel_for(threads, count, step, count_visits, &seen);
    for (size_t i = 0; i < MOST_ITEMS; i++) {
        seen.faults += seen.visits[i] != (i < count);
    }
    return seen.faults == 0;
}

static void each_item_is_done_once_whatever_the_rounding(void **state) {
    (void)state;
    random_source source = {1};
    assert_int_equal(fesetround(FE_UPWARD), 0);
    for (int threads = 1; threads <= MOST_THREADS; threads += threads / 2 + 1) {
        for (int trial = 0; trial < 300; trial++) {
            assert_true(visits_each_once(threads, (size_t)random_int(&source, 0, MOST_ITEMS),
                                         (size_t)random_int(&source, 1, 9)));
        }
    }
    assert_int_equal(fegetround(), FE_UPWARD);
    assert_int_equal(fesetround(FE_TONEAREST), 0);
}

typedef struct {
    atomic_int arrived, inner_loops;
} meeting;

/* Ends only if every thread takes an item. */
static void meet(void *argument, size_t first, size_t end, int thread) {
    (void)first, (void)end, (void)thread;
    meeting *all = argument;
    all->inner_loops += visits_each_once(3, 20, 1);
    for (all->arrived++; all->arrived < MOST_THREADS;) {
        (void)usleep(100);
    }
}

static bool all_threads_meet(void) {
    meeting all = {.arrived = 0};
    (void)alarm(60);
    parallel_for(MOST_THREADS, MOST_THREADS, 1, meet, &all);
    (void)alarm(0);
    return all.inner_loops == MOST_THREADS;
}

static void sleeping_threads_wake_for_the_next_loop(void **state) {
    (void)state;
    for (int round = 0; round < 3; round++) {
        assert_true(all_threads_meet());
        (void)usleep(2000);
    }
}

static void a_forked_child_has_threads_of_its_own(void **state) {
    (void)state;
    assert_true(all_threads_meet());
    const pid_t child = fork();
    if (child == 0) {
        _exit(!all_threads_meet());
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_true(all_threads_meet());
}

static void a_context_renders_on_both_sides_of_a_fork(void **state) {
    (void)state;
    tide_context *context = create_context();
    assert_ok(context, tide_context_set_threads(context, 3));
    tide_scene *world = load_scene(context, "tests/data/godot/solid/scene.json");
    assert_ok(context, tide_scene_set_size(context, world, 160, 90));
    tide_frame *before = render_frame(context, world, TIDE_LAYER_COLOR);
    const pid_t child = fork();
    (void)alarm(60);
    tide_frame *after = render_frame(context, world, TIDE_LAYER_COLOR);
    const picture first = frame_picture(before, TIDE_LAYER_COLOR);
    const picture second = frame_picture(after, TIDE_LAYER_COLOR);
    const size_t differences = count_color_differences(&first, &second, 0);
    if (child == 0) {
        _exit(differences > 0);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    (void)alarm(0);
    assert_true(status == 0 && differences == 0);
    tide_frame_free(before);
    tide_frame_free(after);
    tide_scene_free(world);
    tide_context_free(context);
}

static void write_setting(const char *name, const char *text) {
    char *folder = strdup(scratch_path(name));
    *strrchr(folder, '/') = '\0';
    failure error;
    assert_true(folder_create(folder, &error));
    free(folder);
    scratch_text(name, text);
}

static void quotas_are_read_from_both_kinds_of_control_group(void **state) {
    (void)state;
    assert_int_equal(system_processor_quota(scratch_path("none")), INT_MAX);

    write_setting("2/proc/self/cgroup", "0::/jobs/7\n");
    write_setting("2/sys/fs/cgroup/jobs/7/cpu.max", "max 100000\n");
    assert_int_equal(system_processor_quota(scratch_path("2")), INT_MAX);
    write_setting("2/sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
    assert_int_equal(system_processor_quota(scratch_path("2")), 3);
    write_setting("2/sys/fs/cgroup/cpu.max", "50000 100000\n");
    assert_int_equal(system_processor_quota(scratch_path("2")), 1);

    write_setting("1/proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/docker/ab\n0::/\n");
    write_setting("1/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    write_setting("1/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(system_processor_quota(scratch_path("1")), INT_MAX);
    write_setting("1/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n");
    assert_int_equal(system_processor_quota(scratch_path("1")), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_item_is_done_once_whatever_the_rounding),
        cmocka_unit_test(sleeping_threads_wake_for_the_next_loop),
        cmocka_unit_test(a_forked_child_has_threads_of_its_own),
        cmocka_unit_test(a_context_renders_on_both_sides_of_a_fork),
        cmocka_unit_test(quotas_are_read_from_both_kinds_of_control_group)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
