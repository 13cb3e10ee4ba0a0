/* Edits go into the scene's document, which is then read again, so an edit is checked exactly as a
 * file is, and the document always describes the scene. */
#include "scene/json_text.h"
#include "scene/load.h"
#include "scene/read/reader.h"
#include "scene/shaders/uniform_values.h"
#include "scene/suggest.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

json_t *current_document(const scene *world, failure *error) {
    const char *text = world->source->document;
    json_t *document = json_parse(text, strlen(text), error);
    if (document &&
        (json_object_set_new(document, "time", json_real(world->time)) ||
         json_object_set_new(document, "size", json_pack("[ii]", world->width, world->height)))) {
        json_decref(document);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    return document;
}

char *scene_document(const scene *world) {
    failure error;
    json_t *document = current_document(world, &error);
    char *text = document ? json_print(document, JSON_INDENT(2)) : NULL;
    json_decref(document);
    return text;
}

/* On a command line people write 1,2,3 for a list and .5 for a half. */
static char *as_json_list(const char *text) {
    char *list = malloc(2 * strlen(text) + sizeof "[]");
    if (list) {
        size_t length = 0;
        list[length++] = '[';
        for (; *text; text++) {
            if (*text == '.' && strchr("[,- ", list[length - 1])) {
                list[length++] = '0';
            }
            list[length++] = *text;
        }
        memcpy(list + length, "]", sizeof "]");
    }
    return list;
}

static json_t *parse_value(const char *text, failure *error) {
    json_t *value = json_parse(text, strlen(text), error);
    if (value || error->status != TIDE_ERROR_INPUT || text[0] == '{') {
        return value;
    }
    char *list_text = as_json_list(text);
    json_t *list = list_text ? json_parse(list_text, strlen(list_text), error) : NULL;
    const bool is_word = list_text && !list && error->status == TIDE_ERROR_INPUT;
    free(list_text);
    if (is_word && text[0] == '[') {
        return NULL;
    }
    errno = 0;
    value = is_word ? json_string(text)
                    : json_incref(json_array_size(list) == 1 ? json_array_get(list, 0) : list);
    json_decref(list);
    if (!value && is_word && errno != ENOMEM) {
        failure_set(error, TIDE_ERROR_INPUT, "the value is not UTF-8 text");
    } else if (!value) {
        (void)FAIL_MEMORY(error);
    }
    return value;
}

static bool starts_with_step(const char *text, const char *step) {
    const size_t length = strlen(step);
    return strncmp(text, step, length) == 0 && strchr(".[", text[length]);
}

static const field_spec *leading_field(const record_spec *record, const char *path) {
    for (size_t i = 0; i < record->count; i++) {
        if (starts_with_step(path, record->fields[i].name)) {
            return &record->fields[i];
        }
    }
    return NULL;
}

/* Takes one "key", ".key" or "[index]" off the front of the path. */
static bool next_step(const char **path, json_node *step) {
    const char *at = *path;
    if (at[0] == '[') {
        const size_t digits = strspn(at + 1, "0123456789");
        if (!digits || at[1 + digits] != ']') {
            return FAIL(step->error, TIDE_ERROR_INPUT, "an index is written as [0]");
        }
        step->key = NULL;
        step->index = strtoul(at + 1, NULL, 10);
        *path = at + digits + 2;
        return true;
    }
    step->key = at + (at[0] == '.');
    step->index = strcspn(step->key, ".[");
    *path = step->key + step->index;
    return step->index || FAIL(step->error, TIDE_ERROR_INPUT, "a key is empty");
}

/* In a step, `index` is the key's length if there is a key. A null `value` only looks, and makes a
 * missing member an empty object. */
static json_t *take_step(json_t *parent, const json_node *step, json_t *value) {
    if (step->key ? !json_is_object(parent) : step->index >= json_array_size(parent)) {
        if (step->key) {
            failure_set(step->error, TIDE_ERROR_INPUT, "what comes before \"%.*s\" has no keys",
                        (int)step->index, step->key);
        } else {
            failure_set(step->error, TIDE_ERROR_INPUT, "[%zu] is out of range: there are %zu items",
                        step->index, json_array_size(parent));
        }
        return NULL;
    }
    json_t *child = step->key ? json_object_getn(parent, step->key, step->index)
                              : json_array_get(parent, step->index);
    if (child && !value) {
        return child;
    }
    if (json_is_null(value)) {
        (void)(step->key ? json_object_deln(parent, step->key, step->index)
                         : json_array_remove(parent, step->index));
        return value;
    }
    child = value ? json_incref(value) : json_object();
    if (step->key ? json_object_setn_new_nocheck(parent, step->key, step->index, child)
                  : json_array_set_new(parent, step->index, child)) {
        (void)FAIL_MEMORY(step->error);
        return NULL;
    }
    return child;
}

static json_t *walk(json_t *at, const char *path, json_t *value, failure *error) {
    json_node step = {.error = error};
    while (at && *path) {
        at = next_step(&path, &step) ? take_step(at, &step, *path ? NULL : value) : NULL;
    }
    return at;
}

/* The object whose name, or place such as "objects[2]", starts the key; the longest name wins. */
static int match_object(const scene *world, const char *key, size_t *length, bool *ambiguous) {
    int found = -1;
    for (int i = 0; i < world->object_count; i++) {
        char place[32];
        (void)snprintf(place, sizeof place, "objects[%d]", i);
        const char *name = starts_with_step(key, place) ? place : world->objects[i].name;
        const size_t size = strlen(name);
        if (strncmp(key, name, size) == 0 && key[size] == '.' && size >= *length) {
            *ambiguous = found >= 0 && size == *length;
            *length = size;
            found = i;
        }
    }
    return found;
}

static bool refuse_start(const scene *world, const char *key, failure *error) {
    char start[MAX_NAME_BYTES + 1];
    (void)snprintf(start, sizeof start, "%.*s", (int)strcspn(key, ".["), key);
    suggestion hint = {.written = start};
    for (int i = 0; i < world->object_count; i++) {
        if (strcmp(world->objects[i].name, start) == 0) {
            return FAIL(error, TIDE_ERROR_INPUT, "name a parameter too, as in %s.PARAM", start);
        }
        suggestion_offer(&hint, world->objects[i].name);
    }
    for (size_t i = 0; i < world_record.count; i++) {
        suggestion_offer(&hint, world_record.fields[i].name);
    }
    return FAIL(error, TIDE_ERROR_INPUT, "no object or key of the scene is named \"%s\"; %s", start,
                suggestion_advice(&hint));
}

/* A member of a struct may be set although the file gives none of that struct, and a part of a
 * vector or an array although it gives no value. */
static bool edit_uniform(const stage_schema *stage, json_t *object, const char *key, json_t *value,
                         failure *error) {
    int place = 0;
    while (place < stage->param_count && !starts_with_step(key, stage->params[place].name)) {
        place++;
    }
    if (place == stage->param_count) {
        return walk(walk(object, "params", NULL, error), key, value, error);
    }
    const param_spec *param = &stage->params[place];
    const char *rest = key + strlen(param->name);
    json_t *flat = flatten_params(
        stage, &(json_node){.value = json_object_get(object, "params"), .error = error});
    if (json_object_set_new(object, "params", flat) != 0 ||
        (rest[0] == '[' && !json_object_get(flat, param->name) &&
         json_object_set_new(flat, param->name, uniform_json(param, param_initial(param))) != 0)) {
        return FAIL_MEMORY(error);
    }
    const json_node step = {.key = param->name, .index = strlen(param->name), .error = error};
    return walk(take_step(flat, &step, rest[0] ? NULL : value), rest, value, error);
}

/* "water.shader.cull" needs the long form of "shader": "water.gdshader". */
static bool spell_out_shader(json_t *object, failure *error) {
    json_t *text = json_object_get(object, "shader");
    return !json_is_string(text) ||
           json_object_set_new(object, "shader", json_pack("{sO}", "file", text)) == 0 ||
           FAIL_MEMORY(error);
}

static bool edit_object(const scene_object *edited, json_t *object, const char *key, json_t *value,
                        failure *error) {
    if (leading_field(&object_record, key)) {
        return (strncmp(key, "shader.", strlen("shader.")) != 0 ||
                spell_out_shader(object, error)) &&
               walk(object, key, value, error);
    }
    return edited->text ? edit_uniform(edited->stage, object, key, value, error)
                        : walk(walk(object, "params", NULL, error), key, value, error) != NULL;
}

static bool apply_edit(const scene *world, json_t *document, const char *key, json_t *value,
                       failure *error) {
    size_t length = 0;
    bool ambiguous = false;
    const int index = match_object(world, key, &length, &ambiguous);
    const char *rest = key + length + (index >= 0);
    const field_spec *top = leading_field(&world_record, key);
    /* An object may be named "sun" without hiding sun.energy. */
    const bool means_top = top && top->type == FIELD_RECORD && leading_field(top->record, rest);
    if (index < 0 || means_top) {
        return top ? walk(document, key, value, error) != NULL : refuse_start(world, key, error);
    }
    if (ambiguous) {
        return FAIL(error, TIDE_ERROR_INPUT,
                    "several objects have that name; write objects[%d].%s for the last", index,
                    rest);
    }
    if (!rest[0]) {
        return refuse_start(world, key, error);
    }
    json_t *object = json_array_get(json_object_get(document, "objects"), (size_t)index);
    return edit_object(&world->objects[index], object, rest, value, error);
}

static bool note_edit(scene_source *source, const char *earlier, const char *key, const char *value,
                      failure *error) {
    const size_t size = strlen(earlier) + strlen(key) + strlen(value) + sizeof "=\n";
    source->edits = malloc(size);
    return (source->edits && snprintf(source->edits, size, "%s%s=%s\n", earlier, key, value) > 0) ||
           FAIL_MEMORY(error);
}

scene *scene_edited(const scene *world, const char *key, const char *value,
                    const warning_sink *warnings, failure *error) {
    json_t *parsed = parse_value(value, error);
    json_t *document = parsed ? current_document(world, error) : NULL;
    scene *edited = document && apply_edit(world, document, key, parsed, error)
                        ? read_scene(document, world->source, warnings, error)
                        : NULL;
    json_decref(document);
    json_decref(parsed);
    const char *earlier = world->source->edits ? world->source->edits : "";
    if (edited && !note_edit(edited->source, earlier, key, value, error)) {
        scene_free(edited);
        edited = NULL;
    }
    if (!edited) {
        failure_prefix(error, "setting %.300s", key);
    }
    return edited;
}

void scene_replace(scene *world, scene *edited) {
    const scene before = *world;
    *world = *edited;
    *edited = before;
    scene_free(edited);
}

bool scene_set(scene *world, const char *key, const char *value, const warning_sink *warnings,
               failure *error) {
    scene *edited = scene_edited(world, key, value, warnings, error);
    if (!edited) {
        return false;
    }
    scene_replace(world, edited);
    return true;
}
