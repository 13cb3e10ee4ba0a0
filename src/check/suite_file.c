#include "check/suite_file.h"

#include "base/json_build.h"
#include "image/depth.h"
#include "scene/fields.h"
#include "scene/json_text.h"
#include "scene/paths.h"

#include <limits.h>
#include <math.h>
#include <string.h>

enum { MAX_SUITE_BYTES = 64 << 20, MAX_CHECKS = 100000, MAX_RECTANGLES = 4096 };

#define LATEST_TIME 1e9

typedef struct {
    const char *file, *raw, *channel;
    int pitch;
    bool bottom_up;
} listed_part;

typedef struct {
    const char *name, *scene;
    listed_part parts[CAPTURE_PART_COUNT];
    int convention, packing, gpu;
    double time; /* NaN: the scene's own */
    int size[2]; /* 0: the scene's own */
} listed_check;

typedef struct {
    int x, y, width, height;
} listed_rectangle;

#define SIDE(key, least)                                                      \
    {                                                                         \
#key, FIELD_INTEGER, PARAM_REQUIRED, offsetof(listed_rectangle, key), \
            .low = (least), .high = MAX_PICTURE_SIDE                          \
    }
static const field_spec rectangle_fields[] = {SIDE(x, 0), SIDE(y, 0), SIDE(width, 1),
                                              SIDE(height, 1)};
static const record_spec rectangle_record = RECORD_OF(rectangle_fields);

#define AT(member) .offset = offsetof(listed_check, member)
static const field_spec check_fields[] = {
    {"name", FIELD_TEXT, PARAM_OPTIONAL, AT(name)},
    {"scene", FIELD_TEXT, PARAM_REQUIRED, AT(scene)},
    {"time", FIELD_NUMBER, PARAM_OPTIONAL, AT(time), .low = -LATEST_TIME, .high = LATEST_TIME},
    {"size", FIELD_INTEGER2, PARAM_OPTIONAL, AT(size), .low = 1, .high = MAX_PICTURE_SIDE},
    {"set", FIELD_PARAMS, PARAM_OPTIONAL, .offset = 0},
    {"times", FIELD_PARAMS, PARAM_OPTIONAL, .offset = 0},
    {"cameras", FIELD_PARAMS, PARAM_OPTIONAL, .offset = 0},
    {"settings", FIELD_PARAMS, PARAM_OPTIONAL, .offset = 0},
    {"gpu", FIELD_CHOICE, PARAM_OPTIONAL, AT(gpu), .choices = gpu_names},
    {"capture", FIELD_TEXT, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_COLOR].file)},
    {"normal", FIELD_TEXT, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_NORMAL].file)},
    {"unlit", FIELD_TEXT, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_UNLIT].file)},
    {"raw", FIELD_TEXT, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_COLOR].raw)},
    {"pitch", FIELD_INTEGER, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_COLOR].pitch), .high = INT_MAX},
    {"bottom_up", FIELD_BOOL, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_COLOR].bottom_up)},
    {"depth", FIELD_TEXT, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_DEPTH].file)},
    {"depth_channel", FIELD_TEXT, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_DEPTH].channel)},
    {"depth_raw", FIELD_TEXT, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_DEPTH].raw)},
    {"depth_pitch", FIELD_INTEGER, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_DEPTH].pitch),
     .high = INT_MAX},
    {"depth_bottom_up", FIELD_BOOL, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_DEPTH].bottom_up)},
    {"depth_convention", FIELD_CHOICE, PARAM_OPTIONAL, AT(convention),
     .choices = depth_convention_names},
    {"depth_packing", FIELD_CHOICE, PARAM_OPTIONAL, AT(packing), .choices = depth_packing_names},
    {"mask", FIELD_TEXT, PARAM_OPTIONAL, AT(parts[TIDE_CAPTURE_MASK].file)},
    {"ignore", FIELD_LIST, PARAM_OPTIONAL, .high = MAX_RECTANGLES, .record = &rectangle_record}};
static const record_spec check_record = RECORD_OF(check_fields);

static const field_spec suite_fields[] = {
    {"version", FIELD_INTEGER, PARAM_OPTIONAL, .low = 1, .high = 1},
    {"checks", FIELD_LIST, PARAM_REQUIRED, .low = 1, .high = MAX_CHECKS, .record = &check_record}};
static const record_spec suite_record = RECORD_OF(suite_fields);

static bool read_storage(const json_node *node, const listed_check *listed, tide_capture *capture) {
    const json_node rectangles = node_member(node, "ignore");
    for (size_t i = 0; i < json_array_size(rectangles.value); i++) {
        const json_node item = node_item(&rectangles, i);
        listed_rectangle box;
        if (!record_read(&item, &rectangle_record, &box) ||
            !capture_ignore(capture, box.x, box.y, box.width, box.height, node->error)) {
            return false;
        }
    }
    capture->convention = (tide_depth_convention)listed->convention;
    capture->packing = (tide_depth_packing)listed->packing;
    capture->gpu = (tide_gpu)listed->gpu;
    for (int part = 0; part < CAPTURE_PART_COUNT; part++) {
        /* Normals and base colour are stored as the colour is. */
        const listed_part *stored =
            &listed->parts[part > TIDE_CAPTURE_MASK ? TIDE_CAPTURE_COLOR : part];
        capture_part *to = &capture->parts[part];
        to->pitch = (size_t)stored->pitch;
        to->bottom_up = stored->bottom_up;
        if (!capture_set_string(&to->format, stored->raw, node->error) ||
            !capture_set_string(&to->channel, stored->channel, node->error)) {
            return false;
        }
    }
    return true;
}

/* The lists that an entry may be multiplied by, and what stands for each in a file's name. */
enum { TIMES, CAMERAS, SETTINGS, AXIS_COUNT };
static const struct {
    const char *key, *placeholder;
} axes[AXIS_COUNT] = {{"times", "{time}"}, {"cameras", "{camera}"}, {"settings", "{setting}"}};

typedef struct {
    const json_node *node;
    listed_check listed;
    size_t sizes[AXIS_COUNT]; /* 0 for a list that is absent */
    size_t check_count;
} suite_entry;

static bool is_object_of_objects(json_t *value) {
    bool all = json_object_size(value) > 0;
    for (void *item = json_object_iter(value); item; item = json_object_iter_next(value, item)) {
        all = all && json_is_object(json_object_iter_value(item));
    }
    return all;
}

static bool is_list_of_times(const json_t *value) {
    bool all = json_array_size(value) > 0;
    for (size_t i = 0; i < json_array_size(value); i++) {
        const json_t *item = json_array_get(value, i);
        all = all && json_is_number(item) && fabs(json_number_value(item)) <= LATEST_TIME;
    }
    return all;
}

static bool read_axis(suite_entry *entry, int axis) {
    const json_node list = node_member(entry->node, axes[axis].key);
    if (!list.value) {
        return true;
    }
    if (axis == TIMES && (!is_list_of_times(list.value) || !isnan(entry->listed.time))) {
        return REFUSE(&list, "a list of seconds such as [0, 2.5], in place of \"time\"");
    }
    if (axis != TIMES && !is_object_of_objects(list.value)) {
        return REFUSE(&list, "an object of named edits such as %s",
                      axis == CAMERAS ? "{\"high\": {\"position\": [0, 40, 10]}}"
                                      : "{\"calm\": {\"sea.gravity\": 9}}");
    }
    entry->sizes[axis] = json_array_size(list.value) + json_object_size(list.value);
    entry->check_count *= entry->sizes[axis];
    if (entry->check_count > MAX_CHECKS) {
        return FAIL_AT(&list, TIDE_ERROR_LIMIT, "this makes more than %d checks", MAX_CHECKS);
    }
    for (int part = 0; part < CAPTURE_PART_COUNT && entry->sizes[axis] > 1; part++) {
        const char *file = entry->listed.parts[part].file;
        if (file && part != TIDE_CAPTURE_MASK && !strstr(file, axes[axis].placeholder)) {
            return FAIL_AT(&list, TIDE_ERROR_INPUT,
                           "each of these needs a file of its own, so put %s in \"%s\"",
                           axes[axis].placeholder, file);
        }
    }
    return true;
}

static const char *main_file(const listed_check *listed) {
    for (int part = 0; part < CAPTURE_PART_COUNT; part++) {
        if (part != TIDE_CAPTURE_MASK && listed->parts[part].file) {
            return listed->parts[part].file;
        }
    }
    return NULL;
}

static bool read_entry(const json_node *node, suite_entry *entry) {
    *entry = (suite_entry){node, {.time = NAN}, .check_count = 1};
    if (!record_read(node, &check_record, &entry->listed)) {
        return false;
    }
    if (!main_file(&entry->listed)) {
        return FAIL_AT(node, TIDE_ERROR_INPUT,
                       "it needs at least one of \"capture\", \"depth\", \"normal\" and \"unlit\"");
    }
    const json_node edits = node_member(node, "set");
    if (edits.value && !json_is_object(edits.value)) {
        return REFUSE(&edits, "an object such as {\"sea.gravity\": 9.81}");
    }
    return read_axis(entry, TIMES) && read_axis(entry, CAMERAS) && read_axis(entry, SETTINGS);
}

/* One choice from each of an entry's lists. */
typedef struct {
    text labels[AXIS_COUNT];
    double time;
    json_t *edits;
} combination;

static json_t *with_edits(json_t *edits, const char *prefix, json_t *more) {
    for (void *item = json_object_iter(more); item; item = json_object_iter_next(more, item)) {
        text key = {0};
        text_add(&key, "%s%s", prefix, json_object_iter_key(item));
        edits = with(edits, text_string(&key),
                     key.failed ? NULL : json_incref(json_object_iter_value(item)));
        text_free(&key);
    }
    return edits;
}

/* Times change fastest. False when memory runs out. */
static bool combine(const suite_entry *entry, size_t index, combination *chosen) {
    *chosen = (combination){
        .time = entry->listed.time,
        .edits = with_edits(json_object(), "", json_object_get(entry->node->value, "set"))};
    bool has_memory = true;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        json_t *list = json_object_get(entry->node->value, axes[axis].key);
        if (entry->sizes[axis] == 0) {
            continue;
        }
        const size_t place = index % entry->sizes[axis];
        index /= entry->sizes[axis];
        if (axis == TIMES) {
            chosen->time = json_number_value(json_array_get(list, place));
            text_add(&chosen->labels[axis], "%.15g", chosen->time);
        } else {
            void *item = json_object_iter(list);
            for (size_t k = 0; k < place; k++) {
                item = json_object_iter_next(list, item);
            }
            text_add(&chosen->labels[axis], "%s", json_object_iter_key(item));
            chosen->edits = with_edits(chosen->edits, axis == CAMERAS ? "camera." : "",
                                       json_object_iter_value(item));
        }
        has_memory = has_memory && !chosen->labels[axis].failed;
    }
    return has_memory && chosen->edits;
}

static bool fill_pattern(const char *pattern, const combination *chosen, text *out,
                         failure *error) {
    while (*pattern) {
        int axis = 0;
        while (axis < AXIS_COUNT &&
               !(chosen->labels[axis].data &&
                 strncmp(pattern, axes[axis].placeholder, strlen(axes[axis].placeholder)) == 0)) {
            axis++;
        }
        if (axis < AXIS_COUNT) {
            text_add(out, "%s", chosen->labels[axis].data);
            pattern += strlen(axes[axis].placeholder);
        } else {
            text_add_bytes(out, pattern++, 1);
        }
    }
    return !out->failed || FAIL_MEMORY(error);
}

typedef struct {
    const char *directory;
    suite_visitor *visit;
    void *user;
    size_t index, count;
    failure trouble; /* of the present check */
} suite_walk;

/* Only a lack of memory stops the suite. */
static bool resolve(suite_walk *walk, const char *name, char **path, failure *error) {
    *path = path_resolve(walk->directory, name, &walk->trouble);
    return *path || walk->trouble.status != TIDE_ERROR_MEMORY || FAIL_MEMORY(error);
}

static bool name_files(suite_walk *walk, const suite_entry *entry, const combination *chosen,
                       tide_capture *capture) {
    const listed_check *listed = &entry->listed;
    failure *error = entry->node->error;
    text name = {0};
    bool succeeded =
        fill_pattern(listed->name ? listed->name : main_file(listed), chosen, &name, error) &&
        capture_set_string(&capture->name, text_string(&name), error);
    text_free(&name);
    for (int part = 0; part < CAPTURE_PART_COUNT && succeeded; part++) {
        if (listed->parts[part].file) {
            succeeded = fill_pattern(listed->parts[part].file, chosen, &name, error) &&
                        resolve(walk, text_string(&name), &capture->parts[part].path, error);
            text_free(&name);
        }
    }
    return succeeded;
}

static bool visit_check(suite_walk *walk, const suite_entry *entry, size_t index) {
    const listed_check *listed = &entry->listed;
    failure *error = entry->node->error;
    combination chosen;
    tide_capture capture = {0};
    text file = {0};
    char *scene_path = NULL;
    walk->trouble.status = TIDE_OK;
    bool succeeded = (combine(entry, index, &chosen) || FAIL_MEMORY(error)) &&
                     read_storage(entry->node, listed, &capture) &&
                     name_files(walk, entry, &chosen, &capture) &&
                     fill_pattern(main_file(listed), &chosen, &file, error) &&
                     resolve(walk, listed->scene, &scene_path, error);
    const suite_check check = {
        walk->index++, walk->count,
        listed->scene, text_string(&file),
        scene_path,    &capture,
        chosen.time,   {listed->size[0], listed->size[1]},
        chosen.edits,  walk->trouble.status == TIDE_OK ? NULL : &walk->trouble};
    succeeded = succeeded && walk->visit(walk->user, &check);
    free(scene_path);
    text_free(&file);
    capture_clear(&capture);
    json_decref(chosen.edits);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        text_free(&chosen.labels[axis]);
    }
    return succeeded;
}

static bool visit_entries(suite_walk *walk, const json_node *entries) {
    bool succeeded = true;
    for (size_t i = 0; i < json_array_size(entries->value) && succeeded; i++) {
        const json_node node = node_item(entries, i);
        suite_entry entry;
        succeeded =
            read_entry(&node, &entry) &&
            (walk->index + entry.check_count <= MAX_CHECKS ||
             FAIL_AT(&node, TIDE_ERROR_LIMIT, "this makes more than %d checks", MAX_CHECKS));
        for (size_t k = 0; succeeded && k < entry.check_count; k++) {
            succeeded = visit_check(walk, &entry, k);
        }
    }
    return succeeded;
}

typedef struct {
    file_run *files;
    failure *error;
} protector;

/* No report may overwrite these, even if their check is in another shard or stops early. */
static bool protect_files(void *user, const suite_check *check) {
    const protector *to = user;
    bool succeeded = !check->scene_path || file_note_input(to->files, check->scene_path, to->error);
    for (int part = 0; part < CAPTURE_PART_COUNT && succeeded; part++) {
        const char *path = check->capture->parts[part].path;
        succeeded = !path || file_note_input(to->files, path, to->error);
    }
    return succeeded;
}

bool suite_visit(file_run *files, const char *path, suite_visitor *visit, void *user,
                 failure *error) {
    byte_buffer file;
    if (!file_read(files, path, MAX_SUITE_BYTES, &file, error)) {
        return false;
    }
    const json_node root = {json_parse((const char *)file.data, file.size, error), .error = error};
    free(file.data);
    const json_node entries = node_member(&root, "checks");
    char *directory = root.value ? path_directory(path, error) : NULL;
    int version = 0;
    suite_walk first = {directory, protect_files, &(protector){files, error}, .index = 0};
    const bool succeeded =
        ((directory && record_read(&root, &suite_record, &version) &&
          visit_entries(&first, &entries)) ||
         FAIL_IN(error, "%s", path)) &&
        visit_entries(&(suite_walk){directory, visit, user, .count = first.index}, &entries);
    free(directory);
    json_decref(root.value);
    return succeeded;
}
