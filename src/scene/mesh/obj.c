/* The v, vt, vn and f lines of an OBJ file. It is read with a vertex for each corner, and then
 * equal corners are joined. */
#include "base/system.h"
#include "scene/json_text.h"
#include "scene/mesh/geometry.h"
#include "scene/mesh/mesh_file.h"
#include "scene/mesh/polygon.h"

#include <stdlib.h>
#include <string.h>

enum { POSITION, UV, NORMAL, ELEMENT_KINDS };
enum { LONGEST_WORD = 80 };

typedef struct {
    void *items;
    size_t count, capacity;
} growing_list;

typedef struct {
    const char *at, *end;
    size_t line;
    char word[LONGEST_WORD + 1];
    growing_list elements[ELEMENT_KINDS]; /* of three floats */
    growing_list corners, triangles;      /* of a mesh_vertex, and of three indices */
    unsigned kinds_in_any, kinds_in_all;  /* of the faces: a bit for each kind of element */
    failure *error;
} obj_reader;

static bool append(growing_list *list, const void *item, size_t size, failure *error) {
    if (list->count == list->capacity) {
        const size_t capacity = 2 * list->capacity + 256;
        void *items = realloc(list->items, capacity * size);
        if (!items) {
            return FAIL_MEMORY(error);
        }
        list->items = items;
        list->capacity = capacity;
    }
    memcpy((char *)list->items + list->count++ * size, item, size);
    return true;
}

static bool is_line_end(const obj_reader *obj) {
    return obj->at == obj->end || *obj->at == '\n' || *obj->at == '\r';
}

static void next_line(obj_reader *obj) {
    while (!is_line_end(obj)) {
        obj->at++;
    }
    obj->at += obj->at < obj->end && *obj->at == '\r';
    obj->at += obj->at < obj->end && *obj->at == '\n';
    obj->line++;
}

/* False at the end of the line. A word that is too long ends in '?', which nothing accepts. */
static bool next_word(obj_reader *obj) {
    while (!is_line_end(obj) && strchr(" \t\\", *obj->at)) {
        if (*obj->at++ == '\\' && is_line_end(obj)) {
            next_line(obj);
        }
    }
    size_t length = 0;
    for (; !is_line_end(obj) && !strchr(" \t\\#", *obj->at); obj->at++) {
        if (length < LONGEST_WORD) {
            obj->word[length++] = (char)(*obj->at > ' ' && *obj->at <= '~' ? *obj->at : '?');
        } else {
            obj->word[length - 1] = '?';
        }
    }
    obj->word[length] = '\0';
    return length > 0;
}

typedef struct {
    size_t count;
    uint64_t value, scale; /* of those that were kept; the scale is 10 for each */
} digit_run;

static digit_run take_digits(const char **at, size_t most_kept) {
    digit_run run = {.scale = 1};
    for (; **at >= '0' && **at <= '9'; ++*at) {
        if (run.count++ < most_kept) {
            run.value = 10 * run.value + (uint64_t)(**at - '0');
            run.scale *= 10;
        }
    }
    return run;
}

static bool take_sign(const char **at) {
    const bool negative = **at == '-';
    *at += negative || **at == '+';
    return negative;
}

/* The whole part, the fraction and the power of ten are each rounded to a float before they are
 * combined. That can be a last bit from the nearest float, and scenes' frames depend on that bit.
 */
static bool read_number(obj_reader *obj, float *number) {
    enum { WHOLE_DIGITS = 18, FRACTION_DIGITS = 15, GREATEST_EXPONENT = 38 };
    const char *at = obj->word;
    const bool negative = take_sign(&at);
    const digit_run whole = take_digits(&at, WHOLE_DIGITS);
    at += *at == '.';
    const digit_run fraction = take_digits(&at, FRACTION_DIGITS);
    const bool has_exponent = *at == 'e' || *at == 'E';
    at += has_exponent;
    const bool shrinks = has_exponent && take_sign(&at);
    const digit_run exponent = take_digits(&at, WHOLE_DIGITS);
    if (*at || whole.count + fraction.count == 0 || (has_exponent && !exponent.count)) {
        return FAIL(obj->error, TIDE_ERROR_INPUT, "\"%s\" is not a number%s", obj->word,
                    *at == ',' ? "; write a decimal point, not a comma" : "");
    }
    if (whole.count > WHOLE_DIGITS || exponent.value > GREATEST_EXPONENT) {
        *number = (float)system_read_number(obj->word, NULL);
        return true;
    }
    double power = 1;
    for (uint64_t i = 0; i < exponent.value; i++) {
        power *= 10;
    }
    const float digits =
        (float)whole.value + (float)((double)fraction.value * (1 / (double)fraction.scale));
    *number = (negative ? -digits : digits) * (float)(shrinks ? 1 / power : power);
    return true;
}

/* Further numbers, such as a vertex's colour, are dropped. A lone U has a V of zero. */
static bool read_element(obj_reader *obj, int kind) {
    float numbers[3] = {0};
    for (int i = 0; i < (kind == UV ? 2 : 3); i++) {
        if (next_word(obj)) {
            if (!read_number(obj, &numbers[i])) {
                return false;
            }
        } else if (kind != UV || i == 0) {
            return FAIL(obj->error, TIDE_ERROR_INPUT, "a number is missing");
        }
    }
    return mesh_check_size(obj->elements[kind].count + 1, 1, obj->error) &&
           append(&obj->elements[kind], numbers, sizeof numbers, obj->error);
}

/* Returns a bit for each kind of index that the corner has, or 0 on failure. */
static unsigned read_corner(obj_reader *obj, mesh_vertex *corner) {
    static const char *const names[] = {"vertices", "texture coordinates", "normals"};
    float *const targets[] = {corner->position, corner->uv, corner->normal};
    unsigned kinds = 0;
    char *at = obj->word;
    for (int kind = POSITION; kind < ELEMENT_KINDS && *at; kind++) {
        const long long count = (long long)obj->elements[kind].count;
        char *start = at;
        const long long given = strtoll(start, &at, 10);
        const long long index = given < 0 ? count + given : given - 1;
        if (at != start && (index < 0 || index >= count)) {
            failure_set(obj->error, TIDE_ERROR_INPUT, "index %lld is out of range for %lld %s",
                        given, count, names[kind]);
            return 0;
        }
        if (at != start) {
            const float *numbers = (const float *)obj->elements[kind].items + 3 * index;
            memcpy(targets[kind], numbers, (kind == UV ? 2 : 3) * sizeof *numbers);
            kinds |= 1U << kind;
        }
        if (*at != '/') {
            break;
        }
        at++;
    }
    if (*at || !(kinds & 1U << POSITION)) {
        failure_set(obj->error, TIDE_ERROR_INPUT, "\"%s\" is not a corner such as 1 or 1/2/3",
                    obj->word);
        return 0;
    }
    return kinds;
}

static bool add_triangles(obj_reader *obj, size_t first, int count) {
    uint32_t triangles[MAX_POLYGON_CORNERS - 2][3];
    polygon_triangulate((const mesh_vertex *)obj->corners.items + first, count, triangles);
    for (int i = 0; i < count - 2; i++) {
        for (int corner = 0; corner < 3; corner++) {
            triangles[i][corner] += (uint32_t)first;
        }
        if (!append(&obj->triangles, triangles[i], sizeof *triangles, obj->error)) {
            return false;
        }
    }
    return mesh_check_size(obj->corners.count, obj->triangles.count, obj->error);
}

static bool read_face(obj_reader *obj) {
    const size_t first = obj->corners.count;
    int count = 0;
    unsigned form = 0;
    for (; next_word(obj); count++) {
        mesh_vertex corner = {0};
        const unsigned kinds = read_corner(obj, &corner);
        form = count ? form : kinds;
        if (!kinds || !append(&obj->corners, &corner, sizeof corner, obj->error)) {
            return false;
        }
        if (kinds != form) {
            return FAIL(obj->error, TIDE_ERROR_INPUT, "the face's corners are not all of one form");
        }
        if (count == MAX_POLYGON_CORNERS) {
            return FAIL(obj->error, TIDE_ERROR_LIMIT, "the face is past the limit of %d corners",
                        MAX_POLYGON_CORNERS);
        }
    }
    obj->kinds_in_any |= form;
    obj->kinds_in_all &= form;
    return count >= 3 ? add_triangles(obj, first, count)
                      : FAIL(obj->error, TIDE_ERROR_INPUT, "a face needs at least 3 corners");
}

static bool read_lines(obj_reader *obj) {
    static const char *const keywords[ELEMENT_KINDS] = {"v", "vt", "vn"};
    for (; obj->at < obj->end; next_line(obj)) {
        next_word(obj);
        int kind = 0;
        while (kind < ELEMENT_KINDS && strcmp(obj->word, keywords[kind]) != 0) {
            kind++;
        }
        if (kind < ELEMENT_KINDS ? !read_element(obj, kind)
                                 : strcmp(obj->word, "f") == 0 && !read_face(obj)) {
            return FAIL_IN(obj->error, "line %zu", obj->line);
        }
    }
    return mesh_check_size(obj->corners.count, obj->triangles.count, obj->error);
}

static mesh *join_corners(const obj_reader *obj) {
    const mesh_vertex *corners = obj->corners.items;
    uint32_t count = 0;
    uint32_t *vertex_of =
        number_distinct_vertices(corners, (uint32_t)obj->corners.count, &count, obj->error);
    mesh *shape = vertex_of ? mesh_allocate(count, obj->triangles.count, obj->error) : NULL;
    if (shape) {
        /* The faces without normals are given theirs later, as a whole mesh would be. */
        shape->has_normals = obj->kinds_in_all >> NORMAL & 1;
        shape->has_uvs = obj->kinds_in_any >> UV & 1;
        for (size_t i = obj->corners.count; i-- > 0;) {
            shape->vertices[vertex_of[i]] = corners[i];
            shape->vertices[vertex_of[i]].uv[1] = shape->has_uvs ? 1 - corners[i].uv[1] : 0;
        }
        for (size_t i = 0; i < 3 * obj->triangles.count; i++) {
            shape->indices[i] = vertex_of[((const uint32_t *)obj->triangles.items)[i]];
        }
    }
    free(vertex_of);
    return shape;
}

mesh *obj_decode(const byte_buffer *file, failure *error) {
    const char *text = (const char *)file->data;
    if (memchr(text, 0, file->size)) {
        failure_set(error, TIDE_ERROR_INPUT, "not OBJ text; if it is UTF-16, save it as UTF-8");
        return NULL;
    }
    obj_reader obj = {text + byte_order_mark_length(text, file->size), text + file->size, .line = 1,
                      .kinds_in_all = ~0U, .error = error};
    mesh *shape = read_lines(&obj) ? join_corners(&obj) : NULL;
    for (int kind = 0; kind < ELEMENT_KINDS; kind++) {
        free(obj.elements[kind].items);
    }
    free(obj.corners.items);
    free(obj.triangles.items);
    return shape;
}
