/* A .gdshader, as far as its GLSL. What follows a form feed is the one file that it can include. */
#include "fuzz/fuzz.h"

#include "godot/translation.h"

static bool find_rest(void *user, const char *name, const char *includer, shader_file *found,
                      failure *error) {
    (void)name;
    (void)includer;
    (void)error;
    *found = *(const shader_file *)user;
    return true;
}

bool fuzz_gdshader(const byte_buffer *input, failure *error) {
    const uint8_t *mark = memchr(input->data, '\f', input->size);
    const size_t size = mark ? (size_t)(mark - input->data) : input->size;
    const shader_file file = {.name = "input.gdshader", .bytes = input->data, .size = size};
    shader_file rest = {
        .name = "input.gdshaderinc", .bytes = input->data + size, .size = input->size - size};
    const shader_includes includes = {.find = find_rest, .user = &rest};
    translation *work = translation_create(&includes, &(warning_sink){0}, error);
    shader_file halves[HALF_COUNT];
    const bool accepted = work && translation_run(work, &file, halves);
    for (int half = 0; accepted && half < HALF_COUNT; half++) {
        fuzz_require(strlen(halves[half].bytes) == halves[half].size,
                     "GLSL is as long as measured");
    }
    fuzz_require(accepted || error->status == TIDE_ERROR_MEMORY ||
                     strncmp(error->message, "input.gdshader", 14) == 0,
                 "a refusal names the user's file");
    translation_free(work);
    return accepted;
}
