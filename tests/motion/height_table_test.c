#include "base/maths.h"
#include "scene/motion/height_table.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static const char *const same_table[] = {
    "1.5,-2,3,0.25\n4,5,6,-7.5\n",
    "x,z,time,height\r\n1.5,-2,3,0.25\r\n4,5,6,-7.5",
    "x, z, t, height\r+1.5, -2, 3e0, .25\r4 , 5 , 6 , -75E-1\r",
    ("\xEF\xBB\xBF\"X (m)\",\"Z (m)\",\"Time (s)\",\"Height "
     "(m)\"\r\n1.5,-2,3,0.25\r\n4,5,6,-7.5\r\n"
     ",,,\r\n,,,\r\n"),
    "sep=;\r\nx;z;time;height\r\n1,5;-2;3;0,25\r\n4;5;6;-7,5\r\n;;;\r\n",
    "x,z,time,height\n\"1,5\",-2,3,\"0,25\"\n4,5,6,\"-7,5\"\n",
    "1,5\t-2\t3\t0,25\n\n4\t5\t6\t-7,5\n",
    "# from the port; second try\n1.5,-2,3,0.25,\n4,5,6,-7.5,\n",
    "#X,Z,TIME,HEIGHT\n#####\n#TODO!\n1.5,-2,3,0.25\n#9,9,9,9\n#,,,\n4,5,6,-7.5\n",
    "note,height_m,time_s,z,x\n\"a, \"\"b\"\";\nc\",0.25,3,-2,1.5\n,-7.5,6,5,4\n"};

static void every_way_of_saving_reads_the_same(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(same_table); i++) {
        height_table table;
        failure error;
        if (!height_table_parse(same_table[i], strlen(same_table[i]), &table, &error)) {
            fail_msg("table %zu: %s", i, error.message);
        }
        const height_row *rows = table.rows;
        assert_int_equal(table.count, 2);
        assert_true(rows[0].x == 1.5 && rows[0].z == -2 && rows[0].time == 3);
        assert_true(rows[0].height == 0.25 && rows[1].x == 4 && rows[1].height == -7.5);
        free(table.rows);
    }
}

static void a_bad_table_is_refused_with_its_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "no rows"},
        {"x,z,time,height\n", "no rows"},
        {"x,z,height\n1,2,3\n", "line 1: the header has no column named time"},
        {"x,z,t,time,height\n", "more than one column named time"},
        {"1,2,3,4\r\n\r\n1,2,3\r\n", "line 3: the row ends before its height"},
        {"1,5,2,3,4\n", "line 1: there are more than 4 cells"},
        {"1,2,3,nan\n", "line 1, height: \"nan\" is not a number"},
        {"1,2,3,4\n#NUM!,2,3,4\n", "line 2, x: \"#NUM!\" is a spreadsheet's error"},
        {"#N/A,#N/A,#N/A,#N/A\n1,2,3,4\n", "line 1, x: \"#N/A\""},
        {"height;x;z;t\n1;2;3;4\n#NV;2,5;3;4\n", "line 3, height: \"#NV\""},
        {"1\t2\t3\t4\n#####\t2\t3\t4\n", "line 2, x"},
        {"Err:502,2,3,4\n", "line 1, x: \"Err:502\" is a spreadsheet's error"},
        {"1,2,3,#DIV/0!\n", "line 1, height: \"#DIV/0!\""},
        {"1,2,,4\n", "line 1, time: \"\" is not a number"},
        {"1,2e10,3,4\n", "line 1, z"},
        {"1.5,\"1,234\",3,4\n", "thousands separators"},
        {"1,2,3,\"4\n", "line 1: a quote is never closed"}};
    height_table table;
    failure error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(height_table_parse(cases[i][0], strlen(cases[i][0]), &table, &error));
        assert_contains(error.message, cases[i][1]);
    }
    assert_false(height_table_parse("\xFF\xFEx\0,\0", 6, &table, &error));
    assert_contains(error.message, "UTF-16");
}

static void a_table_cut_anywhere_gives_rows_or_an_error(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(same_table); i++) {
        for (size_t size = 1; size < strlen(same_table[i]); size++) {
            char *exact = malloc(size);
            assert_non_null(exact);
            memcpy(exact, same_table[i], size);
            height_table table;
            failure error = {0};
            const bool parsed = height_table_parse(exact, size, &table, &error);
            assert_int_equal(error.status, parsed ? TIDE_OK : TIDE_ERROR_INPUT);
            assert_in_range(table.count, parsed, 2 * parsed);
            free(table.rows);
            free(exact);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_reads_the_same),
        cmocka_unit_test(a_bad_table_is_refused_with_its_cause),
        cmocka_unit_test(a_table_cut_anywhere_gives_rows_or_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
