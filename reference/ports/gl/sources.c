/* Puts a shader's text together for the driver, which knows no #include. In a twin, switches and
 * single numbers become constants, so that the driver can fold them as tidemark does. */
#include "port.h"

#include "base/strings.h"
#include "scene/shaders/compiled_text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TWIN_PREFIX "tidemark/"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
enum { MAX_INCLUDE_DEPTH = 8 };

typedef struct {
    const port *gl;
    const gpu_object *drawn; /* null for the port's own shaders */
    const uint32_t *words;
    const char *preamble;
    FILE *out;
} assembly;

static char *read_text(const char *folder, const char *name) {
    char *path = string_format("%s/%s", folder, name);
    byte_buffer text;
    failure error = {.message = "out of memory"};
    if (!path || !file_read(NULL, path, INT32_MAX, &text, &error)) {
        die("%s", error.message);
    }
    free(path);
    return (char *)text.data;
}

static bool is_identity(const uint32_t *words, int size) {
    const uint32_t one = 0x3f800000;
    for (int i = 0; i < size * size; i++) {
        if (words[i] != (i / size == i % size ? one : 0)) {
            return false;
        }
    }
    return true;
}

/* Whether a uniform is the same in every frame, and one number can spell it. */
static bool is_constant(const assembly *text, const char *name, double *value) {
    const scene_object *object = text->drawn->object;
    const shader_interface *declared = interface_of(object);
    for (int i = 0; i < declared->variable_count; i++) {
        const shader_variable *variable = &declared->variables[i];
        if (variable->role != VARIABLE_UNIFORM || strcmp(variable->name, name) != 0) {
            continue;
        }
        const engine_input input = engine_input_of(object, i);
        const uint32_t *words = text->words + variable->first_word;
        *value = word_value(*words, variable->type);
        if (input == ENGINE_MODEL || input == ENGINE_MODEL_NORMAL) {
            return !text->drawn->moves && is_identity(words, variable->rows);
        }
        return variable_words(variable) == 1 && input != ENGINE_TIME;
    }
    return false;
}

static bool write_as_constant(const assembly *text, const char *line) {
    char type[32];
    char name[64];
    char end = 0;
    double value = 0;
    if (!text->drawn || !text->drawn->is_twin ||
        sscanf(line, "uniform %31s %63[A-Za-z0-9_]%c", type, name, &end) != 3 || end != ';' ||
        !is_constant(text, name, &value)) {
        return false;
    }
    (void)fprintf(text->out, "const %s %s = %s(%.9e);\n", type, name, type, value);
    return true;
}

static void write_file(const assembly *text, const char *name, const char *bytes, int depth);

/* One that the library never opened is in a part that the preprocessor leaves out. */
static void write_included(const assembly *text, const char *name, int depth) {
    if (!text->drawn) {
        write_file(text, name, built_in_text(name), depth);
        return;
    }
    const compiled_text *code = text->drawn->object->text->code;
    const json_t *place = json_object_get(code->included, name);
    if (json_integer_value(place) < 0) {
        die("the #include of %s means several files", name);
    }
    if (place && depth <= MAX_INCLUDE_DEPTH) {
        const shader_file *file = &code->files[json_integer_value(place)];
        write_file(text, file->name, file->bytes, depth);
    }
}

static void write_file(const assembly *text, const char *name, const char *bytes, int depth) {
    const bool is_replaced =
        text->gl->twin_folder && strncmp(name, TWIN_PREFIX, strlen(TWIN_PREFIX)) == 0;
    char *replaced =
        is_replaced ? read_text(text->gl->twin_folder, name + strlen(TWIN_PREFIX)) : NULL;
    const char *next = replaced ? replaced : bytes;
    next += strncmp(next, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
    if (depth == 0 && !strstr(next, "#version")) {
        (void)fputs(text->preamble, text->out);
    }
    while (*next) {
        char *line = strndup(next, strcspn(next, "\n"));
        char word[256];
        if (!line) {
            die("out of memory");
        }
        if (sscanf(line, " # include %*[<\"]%255[^>\"]", word) == 1) {
            write_included(text, word, depth + 1);
        } else if (!strstr(line, "GL_GOOGLE_") && !write_as_constant(text, line)) {
            const bool is_version = sscanf(line, " # version %255s", word) == 1;
            (void)fprintf(text->out, "%s\n%s", line, is_version ? text->preamble : "");
        }
        next += strlen(line) + (next[strlen(line)] == '\n');
        free(line);
    }
    free(replaced);
}

static char *assemble(assembly text, const char *name, const char *bytes, const char *ending) {
    char *source = NULL;
    size_t size = 0;
    text.out = open_memstream(&source, &size);
    if (!text.out || !text.preamble) {
        die("out of memory");
    }
    write_file(&text, name, bytes, 0);
    (void)fputs(ending, text.out);
    (void)fclose(text.out);
    return source;
}

/* A main() of the port's own, which calls the shader's and then does what the pass needs too. */
static const char *ending_for(pass_kind kind, shader_half half) {
    _Static_assert(VIEW_DEPTH_OUTPUT == 3, "the text below names it");
    if (kind == PASS_REFLECTION && half == VERTEX_HALF) {
        return "#undef main\n"
               "uniform vec4 port_floor;\n"
               "void main() {\n"
               "    shader_main();\n"
               "    gl_ClipDistance[0] = dot(port_floor, vec4(gl_Position.xyw, 1.0));\n"
               "}\n";
    }
    if (kind == PASS_WITH_DEPTHS && half == FRAGMENT_HALF) {
        return "#undef main\n"
               "layout(location = 3) out highp float port_view_depth;\n"
               "void main() {\n"
               "    shader_main();\n"
               "    port_view_depth = 1.0 / gl_FragCoord.w;\n"
               "}\n";
    }
    return "";
}

char *object_source(const port *gl, const gpu_object *drawn, const pass *current,
                    shader_half half) {
    const shader_file *file = &drawn->object->text->files[half];
    const char *ending = ending_for(current->kind, half);
    uint32_t *words = uniform_words(gl, drawn->object, current);
    char *preamble = string_format(
        "%s%s%s%s", file->preamble ? file->preamble : "",
        drawn->is_twin ? "#define NORMALS_ARE_ROUNDED\n" : "",
        gl->setup == SETUP_D3D ? "#define Y_UP (-1.0)\n#define FILTERS_TABLE_ITSELF\n" : "",
        *ending ? "#define main shader_main\n" : "");
    char *source =
        assemble((assembly){gl, drawn, words, preamble, NULL}, file->name, file->bytes, ending);
    free(preamble);
    free(words);
    return source;
}

char *own_source(const port *gl, const char *name) {
    char *bytes = read_text(SHADER_FOLDER, name);
    char *source = assemble((assembly){.gl = gl, .preamble = ""}, name, bytes, "");
    free(bytes);
    return source;
}
