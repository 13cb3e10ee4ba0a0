/* Draws the sun's shadow map. */
#include "frame/cameras.h"
#include "frame/passes.h"

/* Room before each row for the border, which keeps the rows on cache lines. */
enum { MARGIN = CACHE_LINE / sizeof(float) };

static void fill_border(float *corner, size_t pitch, size_t size, float far) {
    for (size_t i = 0; i < size + 2; i++) {
        corner[i] = corner[(size + 1) * pitch + i] = far;
        corner[i * pitch] = corner[i * pitch + size + 1] = far;
    }
}

static bool draw_casters(frame *current, pass *job) {
    const scene *world = current->world;
    current->world = current->varied->shadow_casters ? current->varied->shadow_casters : world;
    const bool is_drawn = run_pass(current, job, "shadow", ALL_BUT_READERS, NULL);
    current->world = world;
    return is_drawn;
}

bool draw_shadow_map(frame *current) {
    const scene_sun *sun = &current->world->sun;
    const size_t size = (size_t)sun->shadow.size;
    const size_t pitch = round_up(size, MARGIN) + MARGIN + MARGIN;
    scratch *memory = &home_of(current, KEPT_SHADOW_MAP)->shadow_map;
    if (!scratch_reserve(memory, pitch * (size + 2) * sizeof(float))) {
        return FAIL_MEMORY(current->error);
    }
    const lens through = sun_lens(sun, current->origin);
    pass job = pass_through(
        current, view_create(&through, sun->shadow.size, sun->shadow.size, current->varied->shift));
    float *corner = (float *)memory->bytes + MARGIN - 1;
    job.depth_only = true;
    job.targets.depth = (target){corner + pitch + 1, pitch * sizeof(float)};
    if (!(current->request->reuse.reuses & KEPT_SHADOW_MAP)) {
        if (!draw_casters(current, &job)) {
            return false;
        }
        /* Before the pass, this thread alone would wait for all of the fresh pages. */
        fill_border(corner, pitch, size, job.camera.far);
    }
    current->light.shadow =
        (shadow_map){job.camera,
                     corner,
                     (int)pitch,
                     (float)sun->shadow.bias,
                     (float)(sun->shadow.normal_bias * sun->shadow.extent / sun->shadow.size),
                     current->varied->has_one_shadow_tap};
    return true;
}
