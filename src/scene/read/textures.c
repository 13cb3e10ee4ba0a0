/* Texture parameters. Decoding files is most of the time that a scene takes to load, so they are
 * listed first and then decoded side by side. */
#include "base/maths.h"
#include "base/threads.h"
#include "image/picture.h"
#include "scene/generate/generator.h"
#include "scene/json_text.h"
#include "scene/load.h"
#include "scene/textures/texture_files.h"

#include <stdlib.h>

typedef struct texture_job {
    const char *path;
    size_t object; /* its place in the list */
    param_value *value;
    bool repeated; /* an earlier job has the same path */
    failure error;
} texture_job;

typedef struct {
    const char *file;
    int filter, wrap;
    bool srgb, srgb_format, linear_format, anisotropic;
    int layers;
} texture_settings;

const char *const texture_filter_names[] = {"linear",
                                            "nearest",
                                            "trilinear",
                                            "linear_mipmap_nearest",
                                            "nearest_mipmap_nearest",
                                            "nearest_mipmap_linear",
                                            "anisotropic",
                                            "nearest_anisotropic",
                                            NULL};
const char *const texture_wrap_names[] = {"repeat", "clamp", "mirror", NULL};

#define AT(member) offsetof(texture_settings, member)
static const field_spec texture_fields[] = {
    {"file", FIELD_TEXT, PARAM_OPTIONAL, AT(file),
     .meaning = "A PNG, JPEG, TGA or BMP file; for a shader, EXR or PFM too"},
    {"filter", FIELD_CHOICE, PARAM_HAS_DEFAULT, AT(filter),
     "How texels blend; the built-in stages have the first three", .choices = texture_filter_names},
    {"wrap", FIELD_CHOICE, PARAM_HAS_DEFAULT, AT(wrap), "What lies past the edges",
     .choices = texture_wrap_names},
    {"srgb", FIELD_BOOL, PARAM_OPTIONAL, AT(srgb),
     .meaning = "For a shader: it holds colour, which a linear scene decodes"},
    {"srgb_format", FIELD_BOOL, PARAM_OPTIONAL, AT(srgb_format),
     .meaning = "For a shader: a gamma scene decodes it too, as a GPU does an sRGB format"},
    {"linear_format", FIELD_BOOL, PARAM_OPTIONAL, AT(linear_format),
     .meaning = "For a shader: nothing decodes it, even where a hint asks, as with an R8 format"},
    {"anisotropic", FIELD_BOOL, PARAM_OPTIONAL, AT(anisotropic),
     .meaning =
         "For a shader: false turns anisotropic filtering off, even where a hint asks for it"},
    {"layers", FIELD_INTEGER, PARAM_OPTIONAL, AT(layers),
     "For a shader: how many layers, slices or faces lie one below another in the picture",
     .low = 1, .high = MAX_TEXTURE_LAYERS},
    {"files", FIELD_LIST, PARAM_OPTIONAL, 0, "For a shader: a file for each layer, slice or face",
     .low = 1, .high = MAX_TEXTURE_LAYERS},
    {"mips", FIELD_LIST, PARAM_OPTIONAL, 0, "For a shader: a file for each level after the first",
     .high = MAX_SUPPLIED_MIPS},
};
const record_spec texture_record = RECORD_OF(texture_fields);
enum { FIRST_SHADER_FIELD = 3 };

/* A file that cannot be read counts as nothing; decoding it says why. */
static uint64_t decoded_bytes(const scene_reader *reader, const char *path) {
    const texture *known = store_find(reader, ASSET_TEXTURE, path);
    byte_buffer file = {0};
    uint64_t bytes = 0;
    if (known) {
        bytes = (uint64_t)known->width * (uint64_t)known->height * (uint64_t)(4 * known->bits / 8);
    } else if (file_read(NULL, path, MAX_PICTURE_FILE_BYTES, &file, &(failure){0})) {
        bytes = picture_claimed_bytes(file.data, file.size);
    }
    asset_release(known);
    free(file.data);
    return bytes;
}

static bool queue_file(const asset_site *site, const json_node *name, param_value *value) {
    scene_reader *reader = site->reader;
    value->texture = store_supplied(reader, ASSET_TEXTURE, name);
    if (value->texture) {
        return true;
    }
    const char *path = store_path(reader, name);
    if (!path) {
        return false;
    }
    texture_job *jobs = realloc(reader->textures, (reader->texture_count + 1) * sizeof *jobs);
    if (!jobs) {
        return FAIL_MEMORY(name->error);
    }
    bool repeated = false;
    for (size_t i = 0; i < reader->texture_count; i++) {
        repeated |= jobs[i].path == path;
    }
    reader->textures = jobs;
    jobs[reader->texture_count++] = (texture_job){
        path, (size_t)(site->object - reader->world->objects), value, .repeated = repeated};
    value->texture = store_find(reader, ASSET_TEXTURE, path);
    return !reader->rehearsing || repeated ||
           count_memory(reader, name, decoded_bytes(reader, path));
}

/* With a generator, the other keys are its own to check. */
static bool read_settings(const json_node *node, texture_settings *settings) {
    if (node_member(node, "file").value || node_member(node, "files").value) {
        return record_read(node, &texture_record, settings);
    }
    for (size_t i = 0; i < texture_record.count; i++) {
        const field_spec *field = &texture_fields[i];
        const json_node member = node_member(node, field->name);
        if (!field_read(&member, field, (char *)settings + field->offset)) {
            return false;
        }
    }
    return true;
}

static bool read_one_picture(const asset_site *site, const json_node *node, param_value *value) {
    const json_node file = json_is_string(node->value) ? *node : node_member(node, "file");
    if (file.value) {
        return queue_file(site, &file, value);
    }
    value->texture = generate(site, ASSET_TEXTURE, node, &texture_record);
    return value->texture;
}

bool read_texture(const asset_site *site, const json_node *node, param_value *value) {
    for (size_t i = FIRST_SHADER_FIELD; i < texture_record.count; i++) {
        const json_node member = node_member(node, texture_fields[i].name);
        if (member.value) {
            return FAIL_AT(&member, TIDE_ERROR_INPUT, "only a shader's textures have this key");
        }
    }
    texture_settings settings = {0};
    if (!read_settings(node, &settings)) {
        return false;
    }
    if (settings.filter > FILTER_TRILINEAR) {
        const json_node filter = node_member(node, "filter");
        return REFUSE(&filter, "a filter of the built-in stages: linear, nearest or trilinear");
    }
    value->filter = (texture_filter)settings.filter;
    value->wrap = (texture_wrap)settings.wrap;
    return read_one_picture(site, node, value);
}

/* Decodes it now, for what must be put together. Gives a reference, or null. */
static const texture *load_picture(scene_reader *reader, const json_node *name) {
    if (!json_is_string(name->value)) {
        node_refuse(name, "a file name");
        return NULL;
    }
    const texture *image = store_supplied(reader, ASSET_TEXTURE, name);
    const char *path = image ? NULL : store_path(reader, name);
    if (!path) {
        return image;
    }
    image = store_find(reader, ASSET_TEXTURE, path);
    return blamed(name,
                  store_keep(reader, ASSET_TEXTURE, path,
                             image ? image : texture_from_file(path, name->error), name->error));
}

/* `layers` is 0 for one a picture. */
static texture *load_layers(const asset_site *site, const json_node *node, int layers) {
    const json_node file = json_is_string(node->value) ? *node : node_member(node, "file");
    const json_node files = node_member(node, "files");
    if (file.value && files.value) {
        node_fail(&files, TIDE_ERROR_INPUT, "cannot go with \"file\"");
        return NULL;
    }
    const int count = max_int((int)json_array_size(files.value), 1);
    const texture *pictures[MAX_TEXTURE_LAYERS];
    int loaded = 0;
    for (; loaded < count; loaded++) {
        const json_node name = files.value ? node_item(&files, (size_t)loaded) : file;
        pictures[loaded] = name.value ? load_picture(site->reader, &name)
                                      : generate(site, ASSET_TEXTURE, node, &texture_record);
        if (!pictures[loaded]) {
            break;
        }
    }
    texture *stack = NULL;
    if (loaded == count &&
        !(stack = texture_stack(pictures, count, layers ? layers : count, node->error))) {
        node_blame(node);
    }
    while (loaded > 0) {
        asset_release(pictures[--loaded]);
    }
    return stack;
}

static bool load_mips(scene_reader *reader, const json_node *list, sampler_shape shape,
                      texture *last) {
    for (size_t i = 0; last && i < json_array_size(list->value); i++) {
        const json_node name = node_item(list, i);
        const texture *level = load_picture(reader, &name);
        last = level ? texture_append_mip(last, level, shape, list->error) : NULL;
        if (level && !last) {
            node_blame(&name);
        }
        asset_release(level);
    }
    return last;
}

static bool count_copy(scene_reader *reader, const json_node *name) {
    const texture *supplied = store_supplied(reader, ASSET_TEXTURE, name);
    asset_release(supplied);
    if (supplied || !json_is_string(name->value)) {
        return true;
    }
    const char *path = store_path(reader, name);
    return path && count_memory(reader, name, decoded_bytes(reader, path));
}

static bool count_stack(const asset_site *site, const json_node *node) {
    const json_node file = json_is_string(node->value) ? *node : node_member(node, "file");
    const json_node lists[] = {node_member(node, "files"), node_member(node, "mips")};
    for (const json_node *list = lists; list < lists + COUNT_OF(lists); list++) {
        for (size_t i = 0; i < json_array_size(list->value); i++) {
            const json_node name = node_item(list, i);
            if (!count_copy(site->reader, &name)) {
                return false;
            }
        }
    }
    if (file.value || lists[0].value) {
        return count_copy(site->reader, &file);
    }
    const texture *stand_in = generate(site, ASSET_TEXTURE, node, &texture_record);
    const bool counted =
        stand_in && count_memory(site->reader, node,
                                 4 * (uint64_t)stand_in->width * (uint64_t)stand_in->height);
    asset_release(stand_in);
    return counted;
}

static const texture *load_stack(const asset_site *site, const json_node *node, sampler_shape shape,
                                 int layers) {
    const json_node mips = node_member(node, "mips");
    texture *stack = load_layers(site, node, layers);
    if (stack && (texture_check_shape(stack, shape, node->error) || BLAME(node)) &&
        load_mips(site->reader, &mips, shape, stack)) {
        return stack;
    }
    asset_release(stack);
    return NULL;
}

/* Samplers that put the same files together share the result. What a generator makes may depend on
 * the object. For free(), or null if memory ran out. */
static char *stack_key(const asset_site *site, const json_node *node, sampler_shape shape) {
    const bool is_generated = json_is_object(node->value) && !node_member(node, "file").value &&
                              !node_member(node, "files").value;
    const json_int_t owner = is_generated ? site->object - site->reader->world->objects : -1;
    json_t *parts = json_pack("[sIiO]", "stack", owner, (int)shape, node->value);
    char *key = parts ? json_write(parts, JSON_COMPACT | JSON_SORT_KEYS) : NULL;
    json_decref(parts);
    return key;
}

static bool read_stack(const asset_site *site, const json_node *node, sampler_shape shape,
                       int layers, param_value *value) {
    scene_reader *reader = site->reader;
    char *key = stack_key(site, node, shape);
    if (!key) {
        return FAIL_MEMORY(node->error);
    }
    bool read = true;
    if (reader->rehearsing) {
        read = json_object_get(reader->counted, key) ||
               (count_shared_memory(reader, node, 0, "%s", key) && count_stack(site, node));
    } else if ((value->texture =
                    asset_table_find(&reader->world->source->loaded, ASSET_TEXTURE, key))) {
        asset_retain(value->texture);
    } else {
        value->texture = store_keep(reader, ASSET_TEXTURE, key,
                                    load_stack(site, node, shape, layers), node->error);
        read = value->texture;
    }
    free(key);
    return read;
}

static void warn_of_ignored(const asset_site *site, const json_node *node, const char *key,
                            bool differs) {
    if (differs && node_member(node, key).value && !site->reader->rehearsing) {
        warn_user(site->reader->warnings,
                  "%s: a texture's \"%s\" is ignored, since a .gdshader's hints decide it",
                  site->object->name, key);
    }
}

static texture_filter without_mips(texture_filter filter) {
    const bool blends = filter == FILTER_LINEAR || filter == FILTER_TRILINEAR ||
                        filter == FILTER_LINEAR_NEAREST_MIP || filter == FILTER_ANISOTROPIC;
    return blends ? FILTER_LINEAR : FILTER_NEAREST;
}

static texture_filter without_anisotropy(texture_filter filter) {
    return filter == FILTER_ANISOTROPIC           ? FILTER_TRILINEAR
           : filter == FILTER_NEAREST_ANISOTROPIC ? FILTER_NEAREST_LINEAR_MIP
                                                  : filter;
}

bool read_sampler(const asset_site *site, const json_node *node, const sampler_hints *hints,
                  param_value *value) {
    texture_settings settings = {.srgb = hints->is_color, .anisotropic = true};
    if (!read_settings(node, &settings)) {
        return false;
    }
    value->filter = hints->is_godots ? hints->filter : (texture_filter)settings.filter;
    value->wrap = hints->is_godots ? hints->wrap : (texture_wrap)settings.wrap;
    if (settings.linear_format && settings.srgb_format) {
        const json_node linear = node_member(node, "linear_format");
        return FAIL_AT(&linear, TIDE_ERROR_INPUT, "cannot go with \"srgb_format\"");
    }
    value->srgb = !settings.linear_format && (hints->is_godots ? hints->is_color : settings.srgb);
    value->is_srgb_format = !hints->is_godots && settings.srgb_format;
    warn_of_ignored(site, node, "filter", (int)value->filter != settings.filter);
    warn_of_ignored(site, node, "wrap", (int)value->wrap != settings.wrap);
    warn_of_ignored(site, node, "srgb", !settings.linear_format && value->srgb != settings.srgb);
    warn_of_ignored(site, node, "srgb_format", value->is_srgb_format != settings.srgb_format);

    const json_node mips = node_member(node, "mips");
    const bool has_mips = json_array_size(mips.value) > 0;
    if (mips.value && !has_mips) {
        value->filter = without_mips(value->filter);
    } else if (!settings.anisotropic) {
        value->filter = without_anisotropy(value->filter);
    }

    const bool has_files = node_member(node, "files").value;
    if (!is_cube(hints->shape) && settings.layers <= 1 && !has_files && !has_mips) {
        return read_one_picture(site, node, value);
    }
    const bool is_strip_of_faces = is_cube(hints->shape) && !has_files && !settings.layers;
    return read_stack(site, node, hints->shape, is_strip_of_faces ? CUBE_FACES : settings.layers,
                      value);
}

static bool suits_stage(const scene_object *object, const texture_job *job, failure *error) {
    return object->text || job->value->texture->bits != 32 ||
           FAIL(error, TIDE_ERROR_INPUT,
                "%s: a built-in stage's texture has 8 or 16 bits a channel: use PNG, JPEG, TGA or "
                "BMP",
                job->path);
}

static void decode_some(void *list, size_t first, size_t end, int thread) {
    (void)thread;
    for (texture_job *job = (texture_job *)list + first; job < (texture_job *)list + end; job++) {
        if (!job->repeated && !job->value->texture) {
            job->value->texture = texture_from_file(job->path, &job->error);
        }
    }
}

bool decode_textures(scene_reader *reader, const json_node *objects) {
    texture_job *jobs = reader->textures;
    const size_t count = reader->texture_count;
    parallel_for(scene_threads(), count, 1, decode_some, jobs);
    for (texture_job *job = jobs; count && job < jobs + count; job++) {
        const texture **slot = &job->value->texture;
        if (job->repeated && !*slot) {
            *slot = store_find(reader, ASSET_TEXTURE, job->path);
        }
        *slot = store_keep(reader, ASSET_TEXTURE, job->path, *slot, &job->error);
        const scene_object *object = &reader->world->objects[job->object];
        if (!*slot || !suits_stage(object, job, &job->error)) {
            *objects->error = job->error;
            return FAIL_IN(objects->error, "objects[%zu].params.%s", job->object,
                           object->stage->params[job->value - object->values].name);
        }
    }
    return true;
}

void forget_textures(scene_reader *reader) {
    free(reader->textures);
    reader->textures = NULL;
    reader->texture_count = 0;
}
