/* The fragment half's inputs that are no varyings: gl_FragCoord and its kin. */
#include "raster/shaders/kernels.h"
#include "raster/shaders/weights.h"

static void fill_coordinate(const shader_space *space, provided_input input,
                            const pixel_batch *batch, float *to) {
    const int axis = input.word - FRAGMENT_COORDINATE;
    const float *from = axis ? batch->y : batch->x;
    const bool is_turned = axis && space->has_rows_from_bottom;
    const float way = is_turned ? -1 : 1;
    const float start = is_turned ? (float)batch->camera->height - 0.5f : 0.5f;
    const ptrdiff_t end = (ptrdiff_t)batch->count * LANES;
    if (!input.pixel.moves[axis]) {
        for (ptrdiff_t i = 0; i < end; i += LANES) {
            store(to + i, linear(load(from + i), way, start));
        }
        return;
    }
    for (ptrdiff_t i = 0; i < end; i += LANES) {
        const vfloat own = load(from + i);
        store(to + i, linear(own + offset_to(&input.pixel, axis, parity_of(own)), way, start));
    }
}

static void fill_primitive_id(const shader_draw *program, const pixel_batch *batch, float *to) {
    for (ptrdiff_t i = 0; i < batch->count; i++) {
        const vuint numbers =
            (vuint)load_int(batch->planes + batch->at[i] + (ptrdiff_t)PLANE_NUMBER * PLANE_SIZE);
        store(to + i * LANES,
              (vfloat)((numbers - program->first_number) % program->triangle_count));
    }
}

void fill_provided(const shader_draw *program, const input_recipe *recipe,
                   const provided_input *input, const pixel_batch *batch) {
    const shader_space space = program->space;
    float *to = batch->registers + input->to;
    const ptrdiff_t end = (ptrdiff_t)batch->count * LANES;
    if (input->word == PRIMITIVE_ID) {
        fill_primitive_id(program, batch, to);
    } else if (input->word == FRONT_FACING) {
        const float *area = batch->registers + recipe->whole_area;
        for (ptrdiff_t i = 0; i < end; i += LANES) {
            const vmask is_front =
                less(load(area + i) * (space.is_mirrored ? -1.0f : 1.0f), splat(0));
            store_int(to + i, choose_int(is_front, splat_int(1), splat_int(0)));
        }
    } else if (input->word == FRAGMENT_COORDINATE + 3) {
        const float *area = batch->registers + recipe->whole_area;
        const float *sum = batch->registers + input->weights + (ptrdiff_t)2 * REGISTER_PITCH;
        for (ptrdiff_t i = 0; i < end; i += LANES) {
            store(to + i, load(sum + i) * (1.0f / load(area + i)));
        }
    } else if (input->word == FRAGMENT_COORDINATE + 2) {
        /* It was carried as nearness. */
        for (ptrdiff_t i = 0; i < end; i += LANES) {
            store(to + i, linear(load(to + i), space.depth_slope, space.depth_at_zero));
        }
    } else {
        fill_coordinate(&space, *input, batch, to);
    }
}
