/* The passes of a scene whose objects read the screen or a mirror. The opaque objects are drawn
 * once: that picture is the refraction, its nearness gives the distances, and the last pass
 * continues it with the readers and the blended objects. With multisampling, a tone curve for each
 * fragment, or pictures that are reused, it draws everything again. */
#include "frame/cameras.h"
#include "frame/deep_water.h"
#include "frame/normal_picture.h"
#include "frame/passes.h"
#include "frame/pictures.h"
#include "frame/wanted_tiles.h"

#include "base/maths.h"

#include <string.h>

typedef struct {
    drawn_picture opaque, half_size, normals;
    bool has_mirror, has_half_size;
    float *nearness, *numbers;
    wanted_part *wanted_tiles; /* each picture's in turn */
    tile_cover *covers;
    /* An entry for each object, set for the waters. Those at one level share a reflection. */
    drawn_picture *reflections;
    water_pictures *bound;
} water_plan;

static bool mirror_alike(const scene_object *a, const scene_object *b) {
    return a->transform.m[1][3] == b->transform.m[1][3] && a->mirror.fov_y == b->mirror.fov_y;
}

/* The first water whose reflection serves this one. */
static int reflection_owner(const scene *world, int water) {
    int first = 0;
    while (first < water && (!is_mirror(&world->objects[first]) ||
                             !mirror_alike(&world->objects[first], &world->objects[water]))) {
        first++;
    }
    return first;
}

static view mirror_view(const frame *current, const scene_object *water) {
    const scene *world = current->world;
    const scene_camera mirrored = mirrored_camera(world, water);
    const lens through = camera_lens(world, &mirrored, current->origin);
    view mirror = view_create(&through, world->width, world->height, current->varied->shift);
    mirror.has_floor = true;
    mirror.floor = (float)(water->transform.m[1][3] - current->origin.y);
    return mirror;
}

static view half_size_view(const frame *current) {
    const scene *world = current->world;
    const lens through = camera_lens(world, &world->camera, current->origin);
    return view_create(&through, max_int(world->width / 2, 1), max_int(world->height / 2, 1),
                       current->varied->shift);
}

static void lay_out(water_plan *plan, const frame *current, const pass *last,
                    picture_memory *memory) {
    const scene *world = current->world;
    const layer_buffer *layers = current->request->layers;
    unsigned kinds_so_far = 0;
    bool opaque_follows_water = false;
    for (int i = 0; i < world->object_count; i++) {
        const scene_object *object = &world->objects[i];
        opaque_follows_water |= kind_of(object) == OPAQUE_OBJECTS && kinds_so_far & OPAQUE_READERS;
        kinds_so_far |= kind_of(object);
        if (!is_mirror(object)) {
            continue;
        }
        plan->has_mirror = true;
        plan->has_half_size |= object->mirror.half_size_refraction;
        if (reflection_owner(world, i) == i) {
            plan->reflections[i] =
                drawn_picture_create(memory, current, mirror_view(current, object),
                                     layers[LAYER_WATER_REFLECTION].pixels, false);
        }
    }
    const bool shows_refraction = layers[LAYER_WATER_REFRACTION].pixels;
    const bool continues_in_float = kinds_so_far & BLENDED_KINDS || last->for_frame.map ||
                                    last->targets.light.pixels || last->targets.levels.pixels ||
                                    current->varied->varies_target;
    plan->opaque = drawn_picture_create(memory, current, current->camera, shows_refraction,
                                        continues_in_float);
    if (plan->has_half_size) {
        plan->half_size =
            drawn_picture_create(memory, current, half_size_view(current), shows_refraction, false);
    }
    if (reads_normal_picture(world)) {
        plan->normals = drawn_picture_create(memory, current, current->camera, false, true);
    }
    const size_t tiles =
        (size_t)tiles_across(&current->camera) * (size_t)tiles_down(&current->camera);
    plan->nearness = picture_memory_take(memory, tiles * TILE_PIXELS * sizeof(float));
    plan->wanted_tiles = picture_memory_take(memory, tiles * sizeof(wanted_part));
    plan->covers = picture_memory_take(memory, tiles * sizeof(tile_cover));
    /* Only then can the water lose a tie of depth. */
    if (opaque_follows_water) {
        plan->numbers = picture_memory_take(memory, tiles * TILE_PIXELS * sizeof(float));
    }
}

static bool make_plan(water_plan *plan, const frame *current, const pass *last) {
    renderer *drawer = current->drawer;
    const size_t objects = (size_t)current->world->object_count;
    if (!scratch_reserve(&drawer->waters,
                         objects * (sizeof *plan->reflections + sizeof *plan->bound))) {
        return FAIL_MEMORY(current->error);
    }
    *plan = (water_plan){.reflections = drawer->waters.bytes};
    plan->bound = (void *)(plan->reflections + objects);
    memset(plan->bound, 0, objects * sizeof *plan->bound);
    picture_memory measured = {0};
    lay_out(plan, current, last, &measured);
    kept_passes *home = home_of(current, KEPT_PICTURES);
    if (current->request->reuse.reuses & KEPT_PICTURES && home->picture_bytes != measured.used) {
        return FAIL(current->error, TIDE_ERROR_ARGUMENT, "the kept pictures are another scene's");
    }
    home->picture_bytes = measured.used;
    scratch *memory = &home->pictures;
    if (!scratch_reserve(memory, measured.used)) {
        return FAIL_MEMORY(current->error);
    }
    lay_out(plan, current, last, &(picture_memory){.start = memory->bytes});
    return true;
}

static pass pass_into(const frame *current, const drawn_picture *picture) {
    pass job = pass_through(current, picture->camera);
    job.makes_picture = true;
    job.targets.bytes = picture->bytes;
    job.targets.light = picture->light;
    job.targets.empty_tiles = picture->empty_tiles;
    return job;
}

static bool draw_opaque(frame *current, const water_plan *plan, pass *last) {
    pass job = pass_into(current, &plan->opaque);
    job.wanted_tiles = tiles_read_by_water(current, last, &job.camera, false, plan->wanted_tiles);
    job.targets.nearness = plan->nearness;
    if (last->samples.count == 1 && !last->for_fragments.map) {
        job.is_seen = true;
        job.probe = last->probe;
        job.targets.numbers = plan->numbers;
        job.targets.unlit = last->targets.unlit;
        job.targets.normal = last->targets.normal;
        job.targets.position = last->targets.position;
        job.targets.ids = last->targets.ids;
        last->earlier = job.targets;
        last->covers = job.covers =
            covers_of_deep_water(current, last, plan->reflections, plan->covers);
        job.later = job.covers ? &last->targets : NULL;
    } else if (!plan->has_mirror) {
        /* An engine resolves its own target to make the screen's picture. A mirror's pictures have
         * targets of their own. */
        job.samples = last->samples;
    }
    return run_pass(current, &job, "refraction", OPAQUE_OBJECTS, NULL);
}

/* Ripples carry a shore's lookups a little way into the tiles that deep water buries. */
static bool draw_shores(frame *current, const water_plan *plan) {
    pass job = pass_into(current, &plan->opaque);
    job.wanted_tiles = buried_tiles_read_by_water(current, plan->covers, plan->wanted_tiles);
    return !job.wanted_tiles || run_pass(current, &job, "shores", OPAQUE_OBJECTS, NULL);
}

static const drawn_picture *refraction_of(const water_plan *plan, const scene_object *water) {
    return water->mirror.half_size_refraction ? &plan->half_size : &plan->opaque;
}

static view upside_down(view camera) {
    camera.down = (float4){-camera.down.x, -camera.down.y, -camera.down.z, -camera.down.w};
    camera.centre.y = (float)camera.height - camera.centre.y;
    return camera;
}

static void bind_pictures(const frame *current, water_plan *plan, int water) {
    const drawn_picture *reflection = &plan->reflections[reflection_owner(current->world, water)];
    plan->bound[water] = (water_pictures){
        picture_sampler(current, refraction_of(plan, &current->world->objects[water]), false),
        picture_sampler(current, reflection, true),
        current->varied->reflection_flipped ? upside_down(reflection->camera) : reflection->camera};
}

static bool draw_reflection(frame *current, const water_plan *plan, const pass *last, int water) {
    pass job = pass_into(current, &plan->reflections[water]);
    job.wanted_tiles =
        tiles_read_by_water(current, last, &plan->bound[water].mirror, true, plan->wanted_tiles);
    return run_pass(current, &job, "reflection", ALL_BUT_READERS, NULL);
}

static void write_distances(const view *camera, const float *tiled_nearness, layer_buffer layer) {
    for (int y = 0; layer.pixels && y < camera->height; y++) {
        float *row = target_at((target){layer.pixels, layer.pitch}, 0, y, sizeof *row);
        for (int x = 0; x < camera->width; x++) {
            const float nearness = tiled_nearness[tiled_index(camera, x, y)];
            const dvec3 step = dvec3_add(dvec3_scale(to_dvec3(camera->ray_step_x), x),
                                         dvec3_scale(to_dvec3(camera->ray_step_y), y));
            const double reach = dvec3_length(dvec3_add(to_dvec3(camera->corner_ray), step));
            row[x] = nearness == view_far_nearness(camera)
                         ? 1
                         : (float)(reach / (double)nearness / (double)camera->far);
        }
    }
}

static void write_water_layers(const frame *current, const water_plan *plan) {
    const layer_buffer *layers = current->request->layers;
    int first = 0;
    while (!is_mirror(&current->world->objects[first])) {
        first++;
    }
    write_distances(&current->camera, plan->nearness, layers[LAYER_WATER_DISTANCE]);
    picture_to_layer(current, refraction_of(plan, &current->world->objects[first]),
                     layers[LAYER_WATER_REFRACTION]);
    picture_to_layer(current, &plan->reflections[first], layers[LAYER_WATER_REFLECTION]);
}

static bool draw_pictures(frame *current, const water_plan *plan, pass *last) {
    const scene *world = current->world;
    for (int i = 0; i < world->object_count; i++) {
        if (is_mirror(&world->objects[i]) && reflection_owner(world, i) == i &&
            !draw_reflection(current, plan, last, i)) {
            return false;
        }
    }
    if (plan->has_half_size) {
        pass job = pass_into(current, &plan->half_size);
        job.wanted_tiles =
            tiles_read_by_water(current, last, &job.camera, false, plan->wanted_tiles);
        if (!run_pass(current, &job, "half-size refraction", OPAQUE_OBJECTS, NULL)) {
            return false;
        }
    }
    return (!plan->normals.light.pixels || draw_normal_picture(current, &plan->normals)) &&
           draw_opaque(current, plan, last) && (!last->covers || draw_shores(current, plan));
}

bool draw_with_readers(frame *current, pass *last) {
    water_plan plan;
    if (!make_plan(&plan, current, last)) {
        return false;
    }
    for (int i = 0; i < current->world->object_count; i++) {
        const scene_object *object = &current->world->objects[i];
        if (is_mirror(object)) {
            bind_pictures(current, &plan, i);
        }
        /* A shader reads the depth as a texture instead. */
        if (kind_of(object) & READERS && !object->text) {
            last->behind = plan.nearness;
        }
    }
    if (!(current->request->reuse.reuses & KEPT_PICTURES) && !draw_pictures(current, &plan, last)) {
        return false;
    }
    if (plan.has_mirror) {
        write_water_layers(current, &plan);
    }
    current->screen = (screen_pictures){
        .picture = &plan.opaque, .normals = &plan.normals, .nearness = plan.nearness};
    const unsigned drawn_already = last->earlier.nearness ? OPAQUE_OBJECTS : 0;
    const bool drawn =
        run_pass(current, last, "main", (ALL_BUT_READERS | READERS) & ~drawn_already, plan.bound);
    current->screen = (screen_pictures){0};
    return drawn;
}
