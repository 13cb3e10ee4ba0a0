#include "export/export.h"

#include "base/strings.h"
#include "export/glb.h"
#include "export/names.h"
#include "export/resolved.h"
#include "export/shaders.h"
#include "export/uniforms.h"
#include "frame/inspect.h"
#include "image/picture.h"
#include "scene/json_text.h"
#include "scene/load.h"
#include "scene/mesh/geometry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    float position[3], normal[3];
} displaced_record;

static const uint64_t max_displaced_bytes = 1ULL << 31;

static bool write_file(const export_job *job, const char *name, const void *data, size_t size) {
    char *path = string_format("%s/%s", job->directory, name);
    if (!path) {
        return FAIL_MEMORY(job->error);
    }
    const bool written = file_write(job->files, path, data, size, job->error);
    free(path);
    return written;
}

static bool write_and_free(const export_job *job, const char *name, byte_buffer contents) {
    const bool written = write_file(job, name, contents.data, contents.size);
    free(contents.data);
    return written;
}

/* Takes `root`, which is null if memory ran out. */
static bool write_json(const export_job *job, const char *name, json_t *root) {
    char *text = root ? json_print(root, JSON_INDENT(2)) : NULL;
    json_decref(root);
    if (!text) {
        return FAIL_MEMORY(job->error);
    }
    const size_t length = strlen(text);
    text[length] = '\n';
    return write_and_free(job, name, (byte_buffer){(uint8_t *)text, length + 1});
}

static bool write_mesh(const export_job *job, int object) {
    const export_name name = mesh_name(job->world, object);
    byte_buffer encoded;
    if (!name.first_use) {
        return true;
    }
    const mesh *shape = job->world->objects[object].mesh;
    bool with_tangents = false;
    for (int i = object; i < job->world->object_count; i++) {
        const scene_object *user = &job->world->objects[i];
        with_tangents |= user->mesh == shape && user->stage->traits & STAGE_NEEDS_TANGENTS;
    }
    return glb_encode(shape, with_tangents, &encoded, job->error)
               ? write_and_free(job, name.text, encoded)
               : FAIL_IN(job->error, "%s", name.text);
}

static bool write_instances(const export_job *job, int object) {
    const instance_list *list = job->world->objects[object].instances;
    const export_name name = instances_name(job->world, object);
    return !list || !name.first_use ||
           write_file(job, name.text, list->matrices, list->count * sizeof *list->matrices);
}

static bool write_instance_data(const export_job *job, const instance_data *data,
                                export_name name) {
    return !data || !name.first_use ||
           write_file(job, name.text, data->values, data->count * sizeof *data->values);
}

static bool write_level(const export_job *job, const texture *source, export_name name) {
    const bool is_float = source->bits == 32;
    const picture image = {.width = source->width,
                           .height = source->height,
                           .channels = source->channels,
                           .type = is_float            ? SAMPLE_FLOAT
                                   : source->bits == 8 ? SAMPLE_UINT8
                                                       : SAMPLE_UINT16,
                           .pitch = (size_t)(source->width * source->channels * source->bits / 8),
                           .pixels = source->texels};
    byte_buffer encoded;
    return !name.first_use ||
           ((picture_check_size(image.width, image.height, job->error) ||
             FAIL_IN(job->error, "%s", name.text)) &&
            picture_encode(&image, is_float ? FORMAT_EXR : FORMAT_PNG, &encoded, job->error) &&
            write_and_free(job, name.text, encoded));
}

static bool write_texture(const export_job *job, int object, int param) {
    const texture *image = job->world->objects[object].values[param].texture;
    bool written = true;
    for (int level = 0; written && image; level++, image = image->next_level) {
        written = write_level(job, image, texture_name(job->world, object, param, level));
    }
    return written;
}

static bool write_shader(const export_job *job, int object) {
    const text_stage *text = job->world->objects[object].text;
    bool written = !text || check_includes(job->world, object, job->error);
    for (int i = 0; written && text && i < text->file_count; i++) {
        const export_name name = shader_file_name(job->world, object, i);
        written = !name.first_use ||
                  write_file(job, name.text, text->files[i].bytes, text->files[i].size);
    }
    return written;
}

static bool write_bias_table(const export_job *job, int index) {
    const scene_object *object = &job->world->objects[index];
    return !(object->stage->traits & STAGE_NEEDS_BIAS_TABLE) ||
           write_file(job, bias_table_name(job->world, index).text, object->bias.texels,
                      sizeof object->bias.texels);
}

static uint32_t object_copies(const scene_object *object) {
    return object->instances ? object->instances->count : 1;
}

static uint64_t displaced_bytes(const scene_object *object) {
    return (uint64_t)object->mesh->vertex_count * object_copies(object) * sizeof(displaced_record);
}

static bool displace_instance(const export_job *job, int object, uint32_t instance,
                              displaced_record *records) {
    enum { BATCH = 1024 };
    const uint32_t vertices = job->world->objects[object].mesh->vertex_count;
    for (uint32_t first = 0; first < vertices; first += BATCH) {
        displaced_vertex batch[BATCH];
        const vertex_run run = {object, instance, first,
                                vertices - first < BATCH ? vertices - first : BATCH};
        if (!renderer_displace(job->drawer, job->world, run, batch, NULL, job->error)) {
            return false;
        }
        for (uint32_t i = 0; i < run.count; i++) {
            dvec3_store(batch[i].position, records[first + i].position);
            dvec3_store(batch[i].normal, records[first + i].normal);
        }
    }
    return true;
}

static bool write_displaced(const export_job *job, int index) {
    const scene_object *object = &job->world->objects[index];
    const size_t size = displaced_bytes(object);
    displaced_record *records = malloc(size + sizeof *records); /* never of nothing */
    bool written = records || FAIL_MEMORY(job->error);
    for (uint32_t i = 0; written && i < object_copies(object); i++) {
        written =
            displace_instance(job, index, i, records + (size_t)i * object->mesh->vertex_count);
    }
    written = written && write_file(job, displaced_name(job->world, index).text, records, size);
    free(records);
    return written;
}

static bool check_displaced_sizes(const export_job *job) {
    for (int i = 0; job->with_displaced && i < job->world->object_count; i++) {
        const scene_object *object = &job->world->objects[i];
        if (displaced_bytes(object) > max_displaced_bytes) {
            return FAIL(job->error, TIDE_ERROR_LIMIT,
                        "the displaced vertices of \"%s\" would take %.1f GiB, and the limit is 2; "
                        "leave them out with --no-displaced",
                        object->name, (double)displaced_bytes(object) / (1 << 30));
        }
    }
    return true;
}

static bool write_object(const export_job *job, int object) {
    const scene_object *drawn = &job->world->objects[object];
    bool written =
        write_shader(job, object) && write_mesh(job, object) && write_instances(job, object) &&
        write_instance_data(job, drawn->instance_colors,
                            instance_colors_name(job->world, object)) &&
        write_instance_data(job, drawn->instance_custom,
                            instance_custom_name(job->world, object)) &&
        write_bias_table(job, object) && (!job->with_displaced || write_displaced(job, object));
    for (int i = 0; written && i < drawn->stage->param_count; i++) {
        written = write_texture(job, object, i);
    }
    return written;
}

bool export_scene(const export_job *job) {
    /* The scene may have been loaded before this run of files began. */
    bool written = check_displaced_sizes(job) &&
                   scene_protect_inputs(job->world, job->files, job->error) &&
                   folder_create(job->directory, job->error) &&
                   write_json(job, "scene.json", resolved_scene_of(job->world)) &&
                   write_json(job, "uniforms.json", uniforms_of(job->world, job->with_displaced));
    for (int i = 0; written && i < job->world->object_count; i++) {
        written = write_object(job, i);
    }
    return written;
}
