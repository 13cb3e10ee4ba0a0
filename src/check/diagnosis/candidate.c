#include "check/diagnosis/candidate.h"

#include "scene/load.h"
#include "scene/shaders/text_stage.h"

#include <string.h>

candidate *candidate_of_variant(const variant *what) {
    candidate *guess = malloc(sizeof *guess);
    scene *copy = guess ? scene_copy(what->world) : NULL;
    if (!copy) {
        free(guess);
        return NULL;
    }
    *guess = (candidate){copy,
                         what->mistakes,
                         .has_curve = what->curve != NULL,
                         .gamut = what->gamut,
                         .form = what->form,
                         .gpu = what->gpu};
    if (what->curve) {
        guess->curve = *what->curve;
    }
    return guess;
}

candidate *candidate_on_top_of(const candidate *base) {
    const variant what = candidate_variant(base);
    return candidate_of_variant(&what);
}

void candidate_free(candidate *guess) {
    if (guess) {
        scene_free(guess->world);
        scene_free(guess->casters);
        text_free(&guess->explanation);
        free(guess);
    }
}

bool hide_object(scene_object *object) {
    asset_release(object->instances);
    object->instances = instance_list_create(0);
    return object->instances != NULL;
}

variant candidate_variant(const candidate *guess) {
    return (variant){guess->world, guess->mistakes, guess->has_curve ? &guess->curve : NULL,
                     guess->gamut, guess->form,     guess->gpu};
}

unsigned passes_without(const scene_object *object) {
    return is_reader(object->stage) && !(object->text && object->text->states.has_depth_prepass)
               ? KEPT_PASSES
               : 0;
}

static void write_parameter(const setting *field, scene_object *object, const double value[4]) {
    param_value *param = &object->values[field->param];
    void *place = field->kind == SETTING_OF_WAVE
                      ? (void *)((char *)&param->waves[field->wave] + field->offset)
                      : PARAM_NUMBERS(param) + field->first;
    memcpy(place, value, (size_t)field->count * sizeof *value);
}

static void write_value(candidate *guess) {
    const setting *field = &guess->field;
    const double *value = guess->value;
    scene *world = guess->world;
    switch (field->kind) {
    case SETTING_TIME:
        world->time = value[0];
        break;
    case SETTING_SHIFT:
        guess->mistakes.shift[0] = (float)value[0];
        guess->mistakes.shift[1] = (float)value[1];
        break;
    case SETTING_OF_SCENE:
        memcpy((char *)world + field->offset, value, (size_t)field->count * sizeof *value);
        break;
    case SETTING_POSITION:
        for (int row = 0; row < 3; row++) {
            world->objects[field->object].transform.m[row][3] = value[row];
        }
        break;
    default:
        for (int i = 0; i < world->object_count; i++) {
            const bool is_alike = world->objects[i].stage == world->objects[field->object].stage;
            if (i == field->object || (field->in_every_object && is_alike)) {
                write_parameter(field, &world->objects[i], value);
            }
        }
    }
}

static bool makes_sense(const candidate *guess) {
    const scene_camera *camera = &guess->world->camera;
    const dvec3 forward = dvec3_sub(camera->target, camera->position);
    if (camera->near >= camera->far || dvec3_length(dvec3_cross(forward, camera->up)) == 0) {
        return false;
    }
    if (guess->field.kind != SETTING_PARAMETER) {
        return true;
    }
    const scene_object *object = &guess->world->objects[guess->field.object];
    failure ignored;
    return !object->stage->validate || object->stage->validate(object, NULL, &ignored);
}

bool candidate_set_value(candidate *guess, const double value[4]) {
    for (int i = 0; i < guess->field.count; i++) {
        guess->value[i] = clamp_double(guess->field.is_whole ? round(value[i]) : value[i],
                                       guess->field.low, guess->field.high);
    }
    failure ignored;
    if (guess->field.kind == SETTING_IN_EDIT) {
        guess->edit.number = guess->value[0];
        return suspect_edit(guess->owner, &guess->edit, 1, EDITS_TOGETHER, guess->world, &ignored);
    }
    /* What floats must follow the new value, but keyframes must not undo it. */
    write_value(guess);
    const bool is_updated = scene_set_time(guess->world, guess->world->time, &ignored);
    write_value(guess);
    return is_updated && makes_sense(guess);
}

static bool is_on_bytes(const double *value, int count) {
    for (int i = 0; i < count; i++) {
        if (fabs(value[i] * 255 - round(value[i] * 255)) > 1e-6) {
            return false;
        }
    }
    return true;
}

static void describe_value(const setting *field, const double *value, text *out) {
    const int count = field->is_color && field->count == 4 && value[3] == 1 ? 3 : field->count;
    if (field->is_switch) {
        text_add(out, "%s", value[0] != 0 ? "true" : "false");
    } else if (field->is_color && is_on_bytes(value, count)) {
        for (int i = 0; i < count; i++) {
            text_add(out, "%s%02x", i == 0 ? "#" : "", (unsigned)round(value[i] * 255));
        }
    } else {
        for (int i = 0; i < count; i++) {
            text_add(out, "%s%.7g", i > 0 ? ", " : count > 1 ? "[" : "", value[i]);
        }
        text_add(out, "%s", count > 1 ? "]" : "");
    }
}

double nearest_half_float(double value) {
    int exponent = 0;
    const double steps = round(ldexp(frexp(value, &exponent), 11));
    return ldexp(steps, exponent - 11);
}

static void describe_lateness(double seconds, text *out) {
    const double frames = fabs(seconds) * 60;
    const char *way = seconds > 0 ? "later" : "earlier";
    if (frames > 0.5 && frames < 5.5 && fabs(frames - round(frames)) < 1e-4) {
        text_add(out, " (%.0f/60 s %s)", frames, way);
    } else {
        text_add(out, " (%.4g s %s)", fabs(seconds), way);
    }
}

static const char *object_name(const candidate *guess) {
    const setting *field = &guess->field;
    return field->kind >= SETTING_PARAMETER ? guess->world->objects[field->object].name : NULL;
}

void candidate_describe_setting(const candidate *guess, text *out) {
    const setting *field = &guess->field;
    if (field->kind == SETTING_SHIFT) {
        describe_shift(guess->value[0], guess->value[1], out);
        return;
    }
    if (field->in_every_object) {
        text_add(out, "every %s's ", guess->world->objects[field->object].stage->name);
    } else if (object_name(guess)) {
        text_add(out, "%s.", object_name(guess));
    }
    text_add(out, "%s is ", field->name);
    describe_value(field, guess->value, out);
    text_add(out, ", the scene says ");
    describe_value(field, field->expected, out);
    if (field->kind == SETTING_TIME) {
        describe_lateness(guess->value[0] - field->expected[0], out);
        if (guess->value[0] == nearest_half_float(field->expected[0])) {
            text_add(out, ", as it would be in the precision of a half float");
        }
    }
}

void candidate_fill_fit(const candidate *guess, fitted_value *fit) {
    if (object_name(guess)) {
        text_add(&fit->object, "%s", object_name(guess));
    }
    text_add(&fit->name, "%s", guess->field.name);
    fit->count = guess->field.count;
    memcpy(fit->value, guess->value, sizeof fit->value);
    memcpy(fit->expected, guess->field.expected, sizeof fit->expected);
}

shader_line candidate_line_of_default(const candidate *guess) {
    const setting *field = &guess->field;
    const scene_object *object = &guess->world->objects[field->object];
    if (field->kind != SETTING_PARAMETER || !object->text || object->values[field->param].given) {
        return (shader_line){0};
    }
    return shader_line_of_initialiser(object->text->program,
                                      param_variable(object->text, field->param));
}
