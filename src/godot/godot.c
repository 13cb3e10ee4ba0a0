#include "godot/translation.h"

#include <stdlib.h>

static int variable_of(const shader *program, const token *name) {
    const shader_interface *interface = shader_interface_of(program);
    char wanted[MESSAGE_CAPACITY];
    message_set(wanted, "%s%s", is_renamed(name) ? GODOT_RENAMED_PREFIX : "", name->word->text);
    for (int i = 0; i < interface->variable_count; i++) {
        const shader_variable *variable = &interface->variables[i];
        if (variable->role <= VARIABLE_SAMPLER && strcmp(variable->name, wanted) == 0) {
            return i;
        }
    }
    return -1;
}

static const char *keep_text(char **space, const char *text) {
    const size_t size = strlen(text) + 1;
    *space += size;
    return memcpy(*space - size, text, size);
}

/* One block holds the description, its uniforms and their names. */
static godot_shader *describe(translation *work, const shader_file *file, shader *program) {
    size_t count = 0;
    size_t letters = 0;
    for (const declaration *item = work->first; item; item = item->next) {
        if (item->kind == DECLARES_UNIFORM) {
            count++;
            letters += strlen(item->uniform.name) + strlen(item->uniform.group) + 2;
        }
    }
    godot_shader *material = malloc(sizeof *material + count * sizeof(godot_uniform) + letters);
    if (!material) {
        shader_free(program);
        (void)FAIL_MEMORY(work->error);
        return NULL;
    }
    godot_uniform *uniforms = (godot_uniform *)(material + 1);
    char *space = (char *)(uniforms + count);
    *material =
        (godot_shader){.program = program, .states = render_states(work), .uniforms = uniforms};
    if (material->states.depth_test == DEPTH_EQUAL) {
        warn_user(
            work->warnings,
            "%s: Godot 4.4 leaves DEPTH out of this shader's depth pre-pass, so the surface is "
            "a hole wherever it is changed; assign to VERTEX in vertex() to mend that",
            file->name);
    }
    material->shows_order =
        is_drawn_late(&material->states) || symbol_named(work, "VERTEX_ID")->used;
    material->reflects_sky =
        !has_mode(work, "unshaded") && !has_mode(work, "ambient_light_disabled");
    material->fills_screen = symbol_named(work, "POSITION")->used &&
                             !(symbol_named(work, "PROJECTION_MATRIX")->used & IN_VERTEX);
    for (const declaration *item = work->first; item; item = item->next) {
        material->shows_order |= item->is_flat;
        const int variable = item->kind == DECLARES_UNIFORM ? variable_of(program, item->name) : -1;
        if (variable >= 0) {
            godot_uniform *uniform = &uniforms[material->uniform_count++];
            *uniform = item->uniform;
            uniform->variable = variable;
            uniform->name = keep_text(&space, uniform->name);
            uniform->group = keep_text(&space, uniform->group);
        }
    }
    return material;
}

bool translation_run(translation *work, const shader_file *file, shader_file halves[HALF_COUNT]) {
    halves[VERTEX_HALF] = halves[FRAGMENT_HALF] = *file;
    return vocabulary_learn(work) && preprocess(work, file) && declarations_read(work) &&
           bodies_study(work) && glsl_write(work, VERTEX_HALF, &halves[VERTEX_HALF]) &&
           glsl_write(work, FRAGMENT_HALF, &halves[FRAGMENT_HALF]);
}

godot_shader *godot_compile(const shader_file *file, const shader_includes *includes,
                            const warning_sink *warnings, failure *error) {
    translation *work = translation_create(includes, warnings, error);
    shader_file halves[HALF_COUNT];
    godot_shader *material = NULL;
    if (work && translation_run(work, file, halves)) {
        /* Its warnings would be about GLSL, which the user did not write. */
        shader *program = shader_compile(halves, NULL, &(warning_sink){0}, error);
        if (program) {
            material = describe(work, file, program);
        } else {
            failure_reword(work, file);
        }
    }
    translation_free(work);
    return material;
}

const engine_feature godot_features[] = {
    {GODOT_ENGINE_FOLDER "alpha.glsl", "ALPHA_HASH_SCALE",
     "turns on Godot's hashed alpha, whose sine hash differs from GPU to GPU",
     "write ALPHA_SCISSOR_THRESHOLD instead, at least for the check"},
    {0}};

void godot_free(godot_shader *material) {
    if (material) {
        shader_free(material->program);
        free(material);
    }
}
