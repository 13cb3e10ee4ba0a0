#include "frame/passes.h"

#include "frame/cameras.h"
#include "frame/colors.h"
#include "frame/draws.h"
#include "frame/shader_draws.h"

static sky_colors sky_of(const scene *world) {
    const scene_sky *sky = &world->sky;
    if (!sky->present) {
        return (sky_colors){.horizon = working_color(world, world->background, 1)};
    }
    return (sky_colors){true, working_color(world, sky->zenith, 1),
                        working_color(world, sky->horizon, 1), working_color(world, sky->ground, 1),
                        (float)sky->falloff};
}

static lights lights_of(const scene *world) {
    const scene_sun *sun = &world->sun;
    return (lights){.toward_sun = sun->present
                                      ? to_float3(dvec3_scale(dvec3_unit(sun->direction), -1))
                                      : (float3){0, 1, 0},
                    .sun = working_color(world, sun->color, sun->present ? sun->energy : 0),
                    .ambient = working_color(world, world->ambient.color, world->ambient.energy),
                    .sky = sky_of(world)};
}

frame frame_begin(renderer *drawer, const scene *world, const frame_request *request,
                  failure *error) {
    static const variation none = {0};
    const variation *varied = request->variation ? request->variation : &none;
    const dvec3 origin = frame_origin(world);
    const lens through = camera_lens(world, &world->camera, origin);
    return (frame){.drawer = drawer,
                   .world = world,
                   .request = request,
                   .varied = varied,
                   .origin = origin,
                   .camera = view_create(&through, world->width, world->height, varied->shift),
                   .light = lights_of(world),
                   .error = error};
}

pass pass_through(const frame *current, view camera) {
    if (current->varied->vertices.snaps_before_clipping) {
        camera.guard_band = 0;
    }
    return (pass){.camera = camera,
                  .origin = current->origin,
                  .varied = current->varied,
                  .samples = standard_samples(1, false),
                  .encodes_srgb = current->world->linear,
                  .background = current->light.sky.horizon};
}

bool run_pass(frame *current, pass *job, const char *name, unsigned kinds,
              const water_pictures *pictures) {
    frame_statistics *statistics = &current->statistics;
    if (statistics->pass_count < MAX_PASS_REPORTS) {
        statistics->pass_count++;
    }
    pass_statistics *report = &statistics->passes[statistics->pass_count - 1];
    report->name = report->name ? "others" : name;
    const uint64_t non_finite_before = report->counts.triangles_non_finite;
    renderer *drawer = current->drawer;
    const bool drawn =
        list_draws(current, job, kinds, pictures) &&
        (drawer->kernels->raster->draw_pass(job, &drawer->passes, drawer->threads,
                                            current->request->statistics != NULL, report) ||
         FAIL_MEMORY(current->error));
    if (!finish_shader_draws(current) || !drawn) {
        return false;
    }
    if (job->is_seen) {
        current->non_finite += report->counts.triangles_non_finite - non_finite_before;
    }
    return true;
}
