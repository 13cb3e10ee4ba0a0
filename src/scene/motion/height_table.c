#include "scene/motion/height_table.h"

#include "base/strings.h"
#include "scene/scene_limits.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMN_X, COLUMN_Z, COLUMN_TIME, COLUMN_HEIGHT, COLUMN_COUNT, CELL_CAPACITY = 128 };
static const char *const column_names[COLUMN_COUNT] = {"x", "z", "time", "height"};

typedef struct {
    const char *at, *end;
    size_t line;
    char separator;
    char decimal_mark; /* 0 until a number shows it */
    bool row_ended;
    size_t places[COLUMN_COUNT]; /* which cell of a row holds each column */
    size_t width;                /* cells past this many must be empty */
    failure *error;
} csv_reader;

static bool ends_line(const csv_reader *reader, const char *at) {
    return at == reader->end || *at == '\n' || *at == '\r';
}

static void pass_line_end(csv_reader *reader) {
    if (reader->at < reader->end) {
        const bool pair = reader->end - reader->at > 1 && memcmp(reader->at, "\r\n", 2) == 0;
        reader->at += pair ? 2 : 1;
    }
    reader->line++;
}

/* Takes one cell, without its quotes or outer spaces. One that is too long ends in "...". */
static bool take_cell(csv_reader *reader, char cell[CELL_CAPACITY]) {
    const size_t first_line = reader->line;
    size_t length = 0;
    bool quoted = false;
    while (!ends_line(reader, reader->at) ? quoted || *reader->at != reader->separator : quoted) {
        if (reader->at == reader->end) {
            return FAIL(reader->error, TIDE_ERROR_INPUT, "line %zu: a quote is never closed",
                        first_line);
        }
        if (ends_line(reader, reader->at)) {
            pass_line_end(reader);
            continue;
        }
        const char letter = *reader->at++;
        if (letter == '"') {
            quoted = !quoted;
        } else if (length < CELL_CAPACITY - 1 && (length > 0 || letter != ' ')) {
            cell[length++] = letter;
        } else if (letter != ' ') {
            memset(cell + length - 3, '.', 3);
        }
    }
    while (length > 0 && cell[length - 1] == ' ') {
        length--;
    }
    cell[length] = 0;
    reader->row_ended = ends_line(reader, reader->at);
    if (reader->row_ended) {
        pass_line_end(reader);
    } else {
        reader->at++;
    }
    return true;
}

/* Whether a line that starts with # is a row whose first cell is a spreadsheet's error. In any
 * language that is one word in capitals, as #NUM!, #N/A and #NV are, or a run of #. */
static bool starts_with_error(const csv_reader *reader) {
    const char *at = reader->at + 1;
    if (ends_line(reader, at) || strchr("0123456789+-.,;\t", *at)) {
        return false;
    }
    for (; !ends_line(reader, at) && !strchr(",;\t", *at); at++) {
        if (*at == ' ' || (*at >= 'a' && *at <= 'z')) {
            return false;
        }
    }
    /* A header that is made a comment has neither numbers nor further errors. */
    while (!ends_line(reader, at) && !strchr("0123456789#", *at)) {
        at++;
    }
    return !ends_line(reader, at);
}

static bool is_error(const char *cell) {
    return cell[0] == '#' || string_starts_like(cell, "Err:");
}

/* Passes blank lines, # comments, and the rows of bare separators that spreadsheets leave. */
static bool find_row(csv_reader *reader) {
    while (reader->at < reader->end) {
        const char *at = reader->at;
        const bool is_comment = *at == '#' && !starts_with_error(reader);
        while (!ends_line(reader, at) && (is_comment || strchr(" \t,;\"", *at))) {
            at++;
        }
        if (!ends_line(reader, at)) {
            return true;
        }
        reader->at = at;
        pass_line_end(reader);
    }
    return false;
}

/* Where commas are decimal marks, a spreadsheet parts cells with something else. */
static char separator_of_row(const csv_reader *reader) {
    bool quoted = false;
    for (const char *at = reader->at; !ends_line(reader, at); at++) {
        quoted ^= *at == '"';
        if (!quoted && (*at == ';' || *at == '\t')) {
            return *at;
        }
    }
    return ',';
}

/* By its first word, so that "Height (m)" and "time_s" are understood. */
static bool cell_names(const char *cell, const char *name) {
    const int next = string_starts_like(cell, name) ? cell[strlen(name)] | 32 : 'a';
    return next < 'a' || next > 'z';
}

static bool read_header(csv_reader *reader) {
    const size_t line = reader->line;
    int found[COLUMN_COUNT] = {0};
    reader->width = 0;
    do {
        char cell[CELL_CAPACITY] = "";
        if (!take_cell(reader, cell)) {
            return false;
        }
        for (int column = 0; column < COLUMN_COUNT; column++) {
            if (cell_names(cell, column_names[column]) ||
                (column == COLUMN_TIME && cell_names(cell, "t"))) {
                reader->places[column] = reader->width;
                found[column]++;
            }
        }
        reader->width++;
    } while (!reader->row_ended);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (found[column] != 1) {
            return FAIL(reader->error, TIDE_ERROR_INPUT,
                        "line %zu: the header has %s column named %s; it needs one each of x, z, "
                        "time and height",
                        line, found[column] ? "more than one" : "no", column_names[column]);
        }
    }
    return true;
}

static bool read_number(csv_reader *reader, const char *cell, double *number) {
    if (is_error(cell)) {
        return FAIL(reader->error, TIDE_ERROR_INPUT,
                    "\"%s\" is a spreadsheet's error, not a number; mend its formula", cell);
    }
    char plain[CELL_CAPACITY];
    memcpy(plain, cell, strlen(cell) + 1);
    for (char *mark = strpbrk(plain, ".,"); mark; mark = strpbrk(mark + 1, ".,")) {
        if (reader->decimal_mark && reader->decimal_mark != *mark) {
            return FAIL(reader->error, TIDE_ERROR_INPUT,
                        "\"%s\" is ambiguous, as the file has numbers with both points and commas; "
                        "save it without thousands separators",
                        cell);
        }
        reader->decimal_mark = *mark;
        *mark = '.';
    }
    char *end = NULL;
    *number = system_read_number(plain, &end);
    if (end == plain || *end || !(fabs(*number) <= MAX_MAGNITUDE)) {
        return FAIL(reader->error, TIDE_ERROR_INPUT, "\"%s\" is not a number from -1e9 to 1e9",
                    cell);
    }
    return true;
}

static bool read_row(csv_reader *reader, height_row *row) {
    double *const values[COLUMN_COUNT] = {&row->x, &row->z, &row->time, &row->height};
    row->line = reader->line;
    size_t place = 0;
    do {
        char cell[CELL_CAPACITY] = "";
        if (!take_cell(reader, cell)) {
            return false;
        }
        if (place >= reader->width && cell[0]) {
            return FAIL(reader->error, TIDE_ERROR_INPUT,
                        "line %zu: there are more than %zu cells; name extra columns in a header, "
                        "and part numbers that have decimal commas with semicolons",
                        row->line, reader->width);
        }
        for (int column = 0; column < COLUMN_COUNT; column++) {
            if (reader->places[column] == place && !read_number(reader, cell, values[column])) {
                return FAIL_IN(reader->error, "line %zu, %s", row->line, column_names[column]);
            }
        }
        place++;
    } while (!reader->row_ended);
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (reader->places[column] >= place) {
            return FAIL(
                reader->error, TIDE_ERROR_INPUT,
                "line %zu: the row ends before its %s; commas, semicolons or tabs part cells",
                row->line, column_names[column]);
        }
    }
    return true;
}

static bool skip_prefix(csv_reader *reader, const char *prefix) {
    const size_t length = strlen(prefix);
    const bool present =
        (size_t)(reader->end - reader->at) >= length && memcmp(reader->at, prefix, length) == 0;
    reader->at += present ? length : 0;
    return present;
}

static bool read_preamble(csv_reader *reader) {
    skip_prefix(reader, "\xEF\xBB\xBF");
    skip_prefix(reader, "sep="); /* Excel's hint; what is left of its line reads as blank */
    if (!find_row(reader)) {
        return true;
    }
    reader->separator = separator_of_row(reader);
    csv_reader ahead = *reader;
    char cell[CELL_CAPACITY] = "";
    return take_cell(&ahead, cell) && (strspn(cell, "0123456789+-.") > 0 ||
                                       (is_error(cell) && cell[1]) || read_header(reader));
}

static bool read_rows(csv_reader *reader, height_table *table) {
    for (size_t capacity = 0; find_row(reader); table->count++) {
        if (table->count == capacity) {
            capacity = 2 * capacity + 256;
            height_row *rows = realloc(table->rows, capacity * sizeof *rows);
            if (!rows) {
                return FAIL_MEMORY(reader->error);
            }
            table->rows = rows;
        }
        if (!read_row(reader, &table->rows[table->count])) {
            return false;
        }
    }
    return table->count > 0 ||
           FAIL(reader->error, TIDE_ERROR_INPUT, "there are no rows of x, z, time and height");
}

bool height_table_parse(const char *text, size_t size, height_table *table, failure *error) {
    *table = (height_table){0};
    if (memchr(text, 0, size)) {
        return FAIL(
            error, TIDE_ERROR_INPUT,
            "it holds zero bytes, as UTF-16 text or a workbook does; save it as CSV in UTF-8");
    }
    csv_reader reader = {.at = text,
                         .end = text + size,
                         .line = 1,
                         .places = {COLUMN_X, COLUMN_Z, COLUMN_TIME, COLUMN_HEIGHT},
                         .width = COLUMN_COUNT,
                         .error = error};
    const bool parsed = read_preamble(&reader) && read_rows(&reader, table);
    if (!parsed) {
        free(table->rows);
        *table = (height_table){0};
    }
    return parsed;
}
