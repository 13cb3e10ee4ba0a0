#include "support/support.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void assert_holds(const char *path, const char *text) {
    byte_buffer contents;
    failure error;
    assert_true(file_read(NULL, path, BUFSIZ, &contents, &error));
    assert_int_equal(contents.size, strlen(text));
    assert_string_equal((const char *)contents.data, text);
    free(contents.data);
}

static int is_waiting_file(const struct dirent *entry) {
    return strstr(entry->d_name, ".tidemark-") == entry->d_name;
}

static void assert_nothing_waits(void) {
    struct dirent **entries = NULL;
    assert_int_equal(scandir(scratch_path("."), &entries, is_waiting_file, NULL), 0);
    free(entries);
}

static void reading_stops_at_the_limit(void **state) {
    (void)state;
    const char *path = scratch_text("five", "12345");
    byte_buffer contents;
    failure error;
    assert_true(file_read(NULL, path, 5, &contents, &error));
    free(contents.data);
    assert_false(file_read(NULL, path, 4, &contents, &error));
    assert_int_equal(error.status, TIDE_ERROR_LIMIT);
    assert_false(file_read(NULL, "/dev/zero", 100000, &contents, &error));
    assert_int_equal(error.status, TIDE_ERROR_LIMIT);
    assert_null(contents.data);
}

static void failures_name_the_path_and_the_cause(void **state) {
    (void)state;
    byte_buffer contents;
    failure error;
    assert_false(file_read(NULL, scratch_path("%n%s"), 9, &contents, &error));
    assert_contains(error.message, "%n%s: cannot open: No such file");
    assert_false(file_read(NULL, scratch_path("."), 9, &contents, &error));
    assert_contains(error.message, "Is a directory");
    assert_false(file_write(NULL, scratch_path("."), "x", 1, &error));
    assert_contains(error.message, "Is a directory");
    assert_false(file_write(NULL, scratch_path("absent/out"), "x", 1, &error));
    assert_contains(error.message, "absent/out: cannot write: No such file");
    assert_false(file_write(NULL, "", "x", 1, &error));
    assert_false(file_write(NULL, "/dev/full", "x", 1, &error));
    assert_contains(error.message, "No space left");
}

static void pipes_are_written_and_read(void **state) {
    (void)state;
    int ends[2];
    char path[32];
    failure error;
    assert_int_equal(pipe(ends), 0);
    (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    assert_true(file_write(NULL, path, "through", 7, &error));
    (void)close(ends[1]);
    (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    assert_holds(path, "through");
    (void)close(ends[0]);
}

static void outputs_appear_together_or_not_at_all(void **state) {
    (void)state;
    for (int keep = 0; keep < 2; keep++) {
        const char *first = scratch_text("first", "old");
        const char *second = scratch_path("second");
        file_run run = {0};
        failure error;
        file_run_begin(&run);
        assert_true(file_write(&run, first, "new", 3, &error));
        assert_true(file_write(&run, second, "new", 3, &error));
        assert_holds(first, "old");
        assert_int_equal(file_run_end(&run, keep, &error), keep);
        assert_holds(first, keep ? "new" : "old");
        assert_int_equal(access(second, F_OK) == 0, keep);
        assert_nothing_waits();
    }
}

static void a_write_that_runs_out_of_room_keeps_the_earlier_file(void **state) {
    (void)state;
    const char *path = scratch_text("crowded", "old");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    const struct rlimit tight = {4, usual.rlim_max};
    failure error;
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)setrlimit(RLIMIT_FSIZE, &tight);
    const bool written = file_write(NULL, path, "far too long", 12, &error);
    (void)setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_int_equal(error.status, TIDE_ERROR_IO);
    assert_holds(path, "old");
    assert_nothing_waits();
}

static void a_kill_keeps_the_earlier_file(void **state) {
    (void)state;
    failure error;
    assert_true(folder_create(scratch_path("killed/deeper/"), &error));
    const char *path = scratch_text("killed/deeper/out", "old");
    const pid_t child = fork();
    if (child == 0) {
        file_run run = {0};
        file_run_begin(&run);
        _exit(file_write(&run, path, "new", 3, &error) ? raise(SIGKILL) : 1);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_holds(path, "old");
}

static void no_name_for_an_input_can_be_written(void **state) {
    (void)state;
    const char *input = scratch_text("input", "precious");
    const char *names[] = {input, scratch_path("./input"), scratch_path("soft"),
                           scratch_path("hard")};
    assert_int_equal(symlink(input, names[2]), 0);
    assert_int_equal(link(input, names[3]), 0);
    file_run run = {0};
    failure error;
    file_run_begin(&run);
    assert_true(file_note_input(&run, input, &error));
    for (size_t index = 0; index < 4; index++) {
        assert_false(file_write(&run, names[index], "x", 1, &error));
        assert_contains(error.message, "is an input");
    }
    assert_true(file_run_end(&run, true, &error));

    /* The same when it is read only after being written. */
    byte_buffer contents;
    file_run_begin(&run);
    assert_true(file_write(&run, input, "x", 1, &error));
    assert_true(file_read(&run, input, 99, &contents, &error));
    free(contents.data);
    assert_false(file_run_end(&run, true, &error));
    assert_holds(input, "precious");
    assert_nothing_waits();
}

static void two_outputs_cannot_share_a_name(void **state) {
    (void)state;
    file_run run = {0};
    failure error;
    file_run_begin(&run);
    assert_true(file_write(&run, scratch_path("twice"), "1", 1, &error));
    assert_false(file_write(&run, scratch_path("./twice"), "2", 1, &error));
    assert_contains(error.message, "two outputs");
    assert_false(file_run_end(&run, false, &error));
}

static void links_and_permissions_survive(void **state) {
    (void)state;
    const char *target = scratch_text("target", "old");
    const char *alias = scratch_path("alias");
    assert_int_equal(chmod(target, 0640), 0);
    assert_int_equal(symlink("target", alias), 0);
    failure error;
    assert_true(file_write(NULL, alias, "new", 3, &error));
    assert_holds(target, "new");
    struct stat file;
    assert_int_equal(stat(target, &file), 0);
    assert_int_equal(file.st_mode & ACCESSPERMS, 0640);
}

static void links_to_a_file_that_is_not_there_yet_survive(void **state) {
    (void)state;
    failure error;
    assert_true(folder_create(scratch_path("store"), &error));
    assert_int_equal(symlink(scratch_path("store/hop"), scratch_path("latest")), 0);
    assert_int_equal(symlink("frame", scratch_path("store/hop")), 0);
    assert_true(file_write(NULL, scratch_path("latest"), "new", 3, &error));
    assert_holds(scratch_path("store/frame"), "new");

    assert_int_equal(symlink("absent/frame", scratch_path("astray")), 0);
    assert_false(file_write(NULL, scratch_path("astray"), "new", 3, &error));
    assert_contains(error.message, "No such file");
    assert_int_equal(symlink("circle", scratch_path("circle")), 0);
    assert_false(file_write(NULL, scratch_path("circle"), "new", 3, &error));
    assert_contains(error.message, "symbolic links");
}

static void a_file_is_not_a_folder(void **state) {
    (void)state;
    failure error;
    assert_false(folder_create(scratch_text("plain", ""), &error));
    assert_false(folder_create("", &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_stops_at_the_limit),
        cmocka_unit_test(failures_name_the_path_and_the_cause),
        cmocka_unit_test(pipes_are_written_and_read),
        cmocka_unit_test(outputs_appear_together_or_not_at_all),
        cmocka_unit_test(a_write_that_runs_out_of_room_keeps_the_earlier_file),
        cmocka_unit_test(a_kill_keeps_the_earlier_file),
        cmocka_unit_test(no_name_for_an_input_can_be_written),
        cmocka_unit_test(two_outputs_cannot_share_a_name),
        cmocka_unit_test(links_and_permissions_survive),
        cmocka_unit_test(links_to_a_file_that_is_not_there_yet_survive),
        cmocka_unit_test(a_file_is_not_a_folder)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
