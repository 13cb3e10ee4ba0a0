#include "scene/generate/generator.h"

#include "scene/json_text.h"
#include "scene/mesh/geometry.h"
#include "scene/suggest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const generator *const generators[] = {&plane_generator,
                                       &box_generator,
                                       &sphere_generator,
                                       &cylinder_generator,
                                       &blade_generator,
                                       &cascade_generator,
                                       &terrain_generator,
                                       &endless_generator,
                                       &scatter_generator,
                                       &noise_generator,
                                       &ground_generator,
                                       &tuft_generator,
                                       NULL};

const void *made(const generator_call *call, const void *asset) {
    if (!asset) {
        node_fail(call->node, TIDE_ERROR_MEMORY, "out of memory");
    }
    return asset;
}

const void *blamed(const json_node *node, const void *asset) {
    if (!asset) {
        node_blame(node);
    }
    return asset;
}

const mesh *mesh_stand_in(const generator_call *call, uint64_t vertices, uint64_t triangles) {
    if (!mesh_check_size(vertices, triangles, call->node->error)) {
        return blamed(call->node, NULL);
    }
    mesh *shape = mesh_create(0, 0);
    if (shape) {
        shape->vertex_count = (uint32_t)vertices;
        shape->triangle_count = (uint32_t)triangles;
        shape->has_normals = shape->has_uvs = true;
    }
    return made(call, shape);
}

/* One row of that many texels, which are not there. */
static const texture *texture_stand_in(int texels) {
    texture *image = texture_create(1, 1, 1, 8);
    if (image) {
        image->width = texels;
    }
    return image;
}

static const void *stand_in(const generator *maker, const generator_call *call, double count) {
    if (maker->kind == ASSET_MESH) {
        return maker->make(call);
    }
    return made(call, maker->kind == ASSET_TEXTURE ? (const void *)texture_stand_in((int)count)
                                                   : instances_stand_in((uint32_t)count));
}

/* Instances are counted for each object that has them. */
static const void *rehearse(const asset_site *site, const generator *maker,
                            const generator_call *call, const char *key, double count) {
    const void *asset = stand_in(maker, call, count);
    if (!asset || maker->kind == ASSET_INSTANCES) {
        return asset;
    }
    const uint64_t bytes = maker->kind == ASSET_MESH ? mesh_memory(asset) : 4 * (uint64_t)count;
    if (!count_shared_memory(site->reader, call->node, bytes, "%s", key)) {
        asset_release(asset);
        return NULL;
    }
    return asset;
}

/* Leaves `found` alone for a key that is one of the others. */
static bool match_key(const json_node *member, asset_kind kind, const record_spec *others,
                      const generator **found) {
    suggestion hint = {.written = member->key};
    for (size_t i = 0; others && i < others->count; i++) {
        if (strcmp(others->fields[i].name, member->key) == 0) {
            return true;
        }
        suggestion_offer(&hint, others->fields[i].name);
    }
    for (const generator *const *each = generators; *each; each++) {
        if ((*each)->kind != kind) {
            continue;
        }
        if (strcmp((*each)->name, member->key) == 0) {
            const generator *first = *found;
            *found = *each;
            return !first ||
                   FAIL_AT(member, TIDE_ERROR_INPUT, "cannot go with \"%s\"", first->name);
        }
        suggestion_offer(&hint, (*each)->name);
    }
    return FAIL_AT(member, TIDE_ERROR_INPUT, "unknown key; %s", suggestion_advice(&hint));
}

static const generator *choose(const json_node *node, asset_kind kind, const record_spec *others) {
    const generator *found = NULL;
    for (void *at = json_object_iter(node->value); at;
         at = json_object_iter_next(node->value, at)) {
        const json_node member = node_member(node, json_object_iter_key(at));
        if (!match_key(&member, kind, others, &found)) {
            return NULL;
        }
    }
    if (!found) {
        suggestion hint = {.written = ""};
        for (const generator *const *each = generators; *each; each++) {
            if ((*each)->kind == kind) {
                suggestion_offer(&hint, (*each)->name);
            }
        }
        node_refuse(node, "a file name, or an object with one of the keys: %s", hint.known);
    }
    return found;
}

static int append_transform(char *text, const affine *transform) {
    uint64_t bits[12];
    memcpy(bits, transform->m, sizeof bits);
    int length = 0;
    for (size_t i = 0; i < 12; i++) {
        length += snprintf(text + length, sizeof "0123456789abcdef", "%016" PRIx64, bits[i]);
    }
    return length;
}

/* Everything that the result depends on. The tab keeps it apart from any path. A mesh is known by
 * its address, which is safe as the table that holds this key holds the mesh too. */
static char *asset_key(const generator *maker, const generator_call *call) {
    char subject[512] = "";
    if (maker->reads_subject) {
        int length = snprintf(subject, sizeof subject, "%p", (const void *)call->subject->mesh);
        length += append_transform(subject + length, &call->subject->transform);
        append_transform(subject + length, &call->object->transform);
    }
    char *settings = json_write(call->node->value, JSON_COMPACT);
    const size_t size = settings ? strlen(maker->name) + strlen(settings) + strlen(subject) + 2 : 0;
    char *key = settings ? malloc(size) : NULL;
    if (key) {
        (void)snprintf(key, size, "%s\t%s%s", maker->name, settings, subject);
    }
    free(settings);
    return key;
}

static const void *run(const asset_site *site, const generator *maker, generator_call *call) {
    const scene *world = site->reader->world;
    const json_node on = node_member(call->node, "on");
    if (on.value && !(call->subject = read_object_name(world, world->object_count - 1, &on))) {
        return NULL;
    }
    const double measure = maker->measure ? maker->measure(call->settings) : 0;
    if (maker->kind == ASSET_MESH) {
        site->object->endless_step = measure;
    }
    if (maker->kind == ASSET_INSTANCES &&
        !check_instance_count(site, call->node, (uint64_t)measure)) {
        return NULL;
    }
    char *key = asset_key(maker, call);
    if (!key) {
        return made(call, NULL);
    }
    const void *asset = call->rehearsing ? rehearse(site, maker, call, key, measure)
                                         : store_find(site->reader, maker->kind, key);
    if (!call->rehearsing) {
        asset =
            store_keep(site->reader, maker->kind, key, asset ? asset : maker->make(call), on.error);
    }
    free(key);
    return asset;
}

const void *generate(const asset_site *site, asset_kind kind, const json_node *node,
                     const record_spec *others) {
    const generator *maker = choose(node, kind, others);
    if (!maker) {
        return NULL;
    }
    const json_node member = node_member(node, maker->name);
    void *settings = calloc(1, maker->settings_size);
    generator_call call = {site->object, site->object, &member, settings, site->reader->rehearsing};
    const void *asset = made(&call, settings) && record_read(&member, &maker->record, settings)
                            ? run(site, maker, &call)
                            : NULL;
    free(settings);
    return asset;
}
