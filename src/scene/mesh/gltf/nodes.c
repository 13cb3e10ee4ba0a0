/* A glTF file's tree of nodes. It is walked and measured first, and then its meshes are joined. */
#include "scene/mesh/gltf/gltf.h"

#include <stdlib.h>

enum { TRANSLATION, ROTATION, SCALE, POSE_PARTS };

typedef struct {
    bool measured;
    gltf_size size;
    mesh *shape; /* at its own weights, once it is read */
} shared_mesh;

typedef struct {
    size_t node, mesh;
    affine transform;
} placement;

typedef struct {
    gltf_reader *gltf;
    shared_mesh *meshes;
    bool *visited; /* for each node */
    placement *placements;
    size_t placement_count;
    gltf_size total;
} tree_walk;

/* EXT_mesh_gpu_instancing. A node without it has one instance, and no arrays. */
typedef struct {
    gltf_accessor arrays[POSE_PARTS];
    int count;
} instancing;

static dvec3 rotate(const double quaternion[4], dvec3 vector) {
    const dvec3 axis = {quaternion[0], quaternion[1], quaternion[2]};
    const dvec3 twice = dvec3_scale(dvec3_cross(axis, vector), 2);
    return dvec3_add(vector,
                     dvec3_add(dvec3_scale(twice, quaternion[3]), dvec3_cross(axis, twice)));
}

static affine pose_transform(dvec3 move, const double turn[4], dvec3 scale) {
    return affine_from_columns(rotate(turn, (dvec3){scale.x, 0, 0}),
                               rotate(turn, (dvec3){0, scale.y, 0}),
                               rotate(turn, (dvec3){0, 0, scale.z}), move);
}

static bool read_node_transform(const json_node *node, affine *transform) {
    double move[3] = {0, 0, 0};
    double turn[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    double matrix[16] = {0};
    if (!gltf_numbers(node, "translation", 3, move) || !gltf_numbers(node, "rotation", 4, turn) ||
        !gltf_numbers(node, "scale", 3, scale) || !gltf_numbers(node, "matrix", 16, matrix)) {
        return false;
    }
    *transform = pose_transform((dvec3){move[0], move[1], move[2]}, turn,
                                (dvec3){scale[0], scale[1], scale[2]});
    for (int i = 0; json_object_get(node->value, "matrix") && i < 12; i++) {
        transform->m[i % 3][i / 3] = matrix[i / 3 * 4 + i % 3];
    }
    return true;
}

static bool open_instancing(gltf_reader *gltf, const json_node *node, instancing *copies) {
    static const char *const names[POSE_PARTS] = {"TRANSLATION", "ROTATION", "SCALE"};
    const json_node extension = gltf_extension(node, "EXT_mesh_gpu_instancing");
    const json_node list = node_member(&extension, "attributes");
    int count = 0;
    for (int i = 0; i < POSE_PARTS; i++) {
        const json_node reference = node_member(&list, names[i]);
        gltf_accessor *array = &copies->arrays[i];
        if (!gltf_accessor_open(gltf, &reference, i == ROTATION ? GLTF_VEC4 : GLTF_VEC3, array)) {
            return false;
        }
        count = count ? count : array->count;
        if (array->count && array->count != count) {
            return FAIL_AT(&reference, TIDE_ERROR_INPUT, "has %d elements for %d instances",
                           array->count, count);
        }
    }
    copies->count = count ? count : 1;
    return instances_check_count((uint64_t)count, node->error) || BLAME(&extension);
}

static bool add_placement(tree_walk *walk, const json_node *node, const affine *transform) {
    const json_node reference = node_member(node, "mesh");
    gltf_link source;
    instancing copies;
    if (!gltf_follow(walk->gltf, &reference, "meshes", &source)) {
        return false;
    }
    shared_mesh *shared = &walk->meshes[source.item.index];
    if ((!shared->measured && !gltf_measure_mesh(walk->gltf, &source.item, &shared->size)) ||
        !open_instancing(walk->gltf, node, &copies)) {
        return false;
    }
    shared->measured = true;
    if (!shared->size.triangles) {
        return true;
    }
    if (shared->size.has_quantized_positions && json_object_get(node->value, "skin")) {
        return FAIL_AT(node, TIDE_ERROR_INPUT,
                       "skins are not read, and under KHR_mesh_quantization this one holds the "
                       "mesh's scale; export the mesh without one of them");
    }
    walk->placements[walk->placement_count++] =
        (placement){node->index, source.item.index, *transform};
    walk->total.vertices += shared->size.vertices * (uint64_t)copies.count;
    walk->total.triangles += shared->size.triangles * (uint64_t)copies.count;
    walk->total.has_extras |= shared->size.has_extras;
    return mesh_check_size(walk->total.vertices, walk->total.triangles, node->error);
}

static bool is_hidden(const json_node *node) {
    return json_is_false(
        json_object_get(gltf_extension(node, "KHR_node_visibility").value, "visible"));
}

/* NOLINTNEXTLINE(misc-no-recursion): MAX_NODE_DEPTH bounds it. */
static bool walk_nodes(tree_walk *walk, const json_node *list, const affine *outer, int depth) {
    for (size_t i = 0; i < json_array_size(list->value); i++) {
        const json_node reference = node_item(list, i);
        gltf_link node;
        affine own;
        if (depth == MAX_NODE_DEPTH) {
            return FAIL_AT(list, TIDE_ERROR_LIMIT, "nodes nest past the limit of %d",
                           MAX_NODE_DEPTH);
        }
        if (!gltf_follow(walk->gltf, &reference, "nodes", &node) ||
            !read_node_transform(&node.item, &own)) {
            return false;
        }
        if (walk->visited[node.item.index]) {
            return REFUSE(&reference, "a new node: the nodes must form a tree");
        }
        walk->visited[node.item.index] = true;
        const affine transform = affine_multiply(outer, &own);
        const bool has_mesh = json_object_get(node.item.value, "mesh");
        const json_node children = node_member(&node.item, "children");
        if (!is_hidden(&node.item) && ((has_mesh && !add_placement(walk, &node.item, &transform)) ||
                                       !walk_nodes(walk, &children, &transform, depth + 1))) {
            return false;
        }
    }
    return true;
}

/* The file's chosen scene, or else its first. */
static bool walk_scene(tree_walk *walk) {
    const affine identity = affine_identity();
    const json_node scenes = node_member(&walk->gltf->root, "scenes");
    const json_node chosen = node_member(&walk->gltf->root, "scene");
    gltf_link link = {scenes, node_item(&scenes, 0)};
    if (chosen.value && !gltf_follow(walk->gltf, &chosen, "scenes", &link)) {
        return false;
    }
    const json_node roots = node_member(&link.item, "nodes");
    if (!link.item.value) {
        return REFUSE(&scenes, "a list with a scene, whose nodes are what is drawn");
    }
    return walk_nodes(walk, &roots, &identity, 0) &&
           mesh_check_size(walk->total.vertices, walk->total.triangles, scenes.error);
}

/* The transform is rounded to floats, as an engine's is. */
static bool append_copy(const json_node *node, const mesh *part, const affine *transform,
                        mesh_joiner *join) {
    for (int i = 0; i < 12; i++) {
        if (!(fabs(transform->m[i / 4][i % 4]) <= MAX_MAGNITUDE)) {
            return FAIL_AT(node, TIDE_ERROR_INPUT, "its transform is too large");
        }
    }
    float rows[3][4];
    affine_store(transform, rows);
    const affine rounded = affine_load(&rows[0][0]);
    mesh_append(join, part, &rounded);
    return true;
}

static affine instance_transform(const instancing *copies, const float (*pose)[4]) {
    double turn[4] = {0, 0, 0, 1};
    double square = 0;
    for (int i = 0; copies->arrays[ROTATION].count && i < 4; i++) {
        turn[i] = (double)pose[ROTATION][i];
        square += turn[i] * turn[i];
    }
    for (int i = 0; copies->arrays[ROTATION].is_quantized && square > 0 && i < 4; i++) {
        turn[i] /= sqrt(square);
    }
    return pose_transform(dvec3_load(pose[TRANSLATION]), turn,
                          copies->arrays[SCALE].count ? dvec3_load(pose[SCALE]) : (dvec3){1, 1, 1});
}

static bool append_instances(gltf_reader *gltf, const json_node *node, const mesh *part,
                             const affine *transform, mesh_joiner *join) {
    instancing copies;
    if (!gltf_extension(node, "EXT_mesh_gpu_instancing").value) {
        return append_copy(node, part, transform, join);
    }
    if (!open_instancing(gltf, node, &copies)) {
        return false;
    }
    float(*poses)[POSE_PARTS][4] = calloc((size_t)copies.count, sizeof *poses);
    bool done = poses || FAIL_MEMORY(node->error);
    for (int i = 0; done && i < POSE_PARTS; i++) {
        done = gltf_accessor_read(gltf, &copies.arrays[i], poses[0][i], sizeof *poses);
    }
    for (int i = 0; done && i < copies.count; i++) {
        const affine own = instance_transform(&copies, (const float(*)[4])poses[i]);
        const affine whole = affine_multiply(transform, &own);
        done = append_copy(node, part, &whole, join);
    }
    free(poses);
    return done;
}

static bool append_placement(const tree_walk *walk, const placement *place, mesh_joiner *join) {
    const json_node nodes = node_member(&walk->gltf->root, "nodes");
    const json_node meshes = node_member(&walk->gltf->root, "meshes");
    const json_node node = node_item(&nodes, place->node);
    const json_node source = node_item(&meshes, place->mesh);
    const bool has_own_weights = json_object_get(node.value, "weights");
    const json_node weights = node_member(has_own_weights ? &node : &source, "weights");
    shared_mesh *shared = &walk->meshes[place->mesh];
    mesh *own = NULL;
    mesh **part = has_own_weights ? &own : &shared->shape;
    if (!*part) {
        *part = gltf_read_mesh(walk->gltf, &source, &weights, &shared->size);
    }
    const bool appended =
        *part && append_instances(walk->gltf, &node, *part, &place->transform, join);
    asset_release(own);
    return appended;
}

static mesh *join_placements(const tree_walk *walk) {
    const gltf_size *total = &walk->total;
    failure *error = walk->gltf->root.error;
    if (!budget_spend(&walk->gltf->host.spent,
                      mesh_bytes(total->vertices, total->triangles, total->has_extras), error)) {
        return NULL;
    }
    mesh_joiner join = {
        .shape = mesh_allocate_parts(total->vertices, total->triangles, total->has_extras, error)};
    for (size_t i = 0; join.shape && i < walk->placement_count; i++) {
        if (!append_placement(walk, &walk->placements[i], &join)) {
            asset_release(join.shape);
            return NULL;
        }
    }
    return join.shape;
}

mesh *gltf_read_scene(gltf_reader *gltf) {
    const json_node list = node_member(&gltf->root, "nodes");
    const size_t nodes = json_array_size(list.value);
    const size_t meshes = gltf_count(gltf, "meshes");
    if (nodes > MAX_NODES) {
        node_fail(&list, TIDE_ERROR_LIMIT, "there are more than the limit of %d", MAX_NODES);
        return NULL;
    }
    tree_walk walk = {.gltf = gltf,
                      .meshes = calloc(meshes + 1, sizeof *walk.meshes),
                      .visited = calloc(nodes + 1, sizeof *walk.visited),
                      .placements = calloc(nodes + 1, sizeof *walk.placements)};
    const bool ready = (walk.meshes && walk.visited && walk.placements) || FAIL_MEMORY(list.error);
    mesh *shape = ready && walk_scene(&walk) ? join_placements(&walk) : NULL;
    for (size_t i = 0; walk.meshes && i < meshes; i++) {
        asset_release(walk.meshes[i].shape);
    }
    free(walk.meshes);
    free(walk.visited);
    free(walk.placements);
    return shape;
}
