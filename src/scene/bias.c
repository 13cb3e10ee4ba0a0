#include "scene/bias.h"

#include "base/seeded.h"
#include "scene/mesh/geometry.h"

#define LEAST_HEIGHT 0.001
/* A level takes in the vertices within this many sixteenths of the height, above or below. */
#define LEVEL_REACH 0.6

typedef struct {
    dvec3 sum;
    uint32_t count;
} level_total;

static void total_levels(const mesh *shape, const bias_table *table, level_total *levels) {
    const double height = table->high - table->low;
    for (uint32_t index = 0; index < shape->vertex_count; index++) {
        const dvec3 point = mesh_point(shape, index, &table->transform);
        /* Only the levels on either side of it can reach it. */
        const int below = (int)fmin(fmax((point.y - table->low) / height * (BIAS_LEVELS - 1), 0),
                                    BIAS_LEVELS - 2);
        for (int level = below; level <= below + 1; level++) {
            const double y = table->low + height * level / (BIAS_LEVELS - 1);
            if (fabs(point.y - y) < LEVEL_REACH * height / BIAS_LEVELS) {
                levels[level].sum = dvec3_add(levels[level].sum, point);
                levels[level].count++;
            }
        }
    }
}

/* Each addition rounds by up to 2^-24 of the sum so far, and such errors add up as a random walk.
 */
static double error_of_mean(const level_total *level) {
    return 0x1p-24 * dvec3_length(level->sum) / sqrt(level->count);
}

static dvec3 level_direction(const level_total *levels, int level, double *error) {
    const dvec3 up = {0, 1, 0};
    *error = 0;
    if (level == 0 || !levels[level].count || !levels[level - 1].count) {
        return up;
    }
    const dvec3 step = dvec3_sub(dvec3_scale(levels[level].sum, 1.0 / levels[level].count),
                                 dvec3_scale(levels[level - 1].sum, 1.0 / levels[level - 1].count));
    if (!(dvec3_length(step) > 0)) {
        return up;
    }
    *error =
        (error_of_mean(&levels[level]) + error_of_mean(&levels[level - 1])) / dvec3_length(step);
    return dvec3_unit((dvec3){-step.x, step.y, -step.z});
}

bias_table bias_table_measure(const mesh *shape, const affine *transform) {
    const bounds box = mesh_bounds(shape, transform);
    bias_table table = {.low = box.low.y, .high = box.high.y, .transform = *transform};
    level_total levels[BIAS_LEVELS] = {0};
    if (table.high - table.low >= LEAST_HEIGHT) {
        total_levels(shape, &table, levels);
    } else {
        table.high = table.low;
    }
    for (int level = 0; level < BIAS_LEVELS; level++) {
        double error = 0;
        const dvec3 direction = level_direction(levels, level, &error);
        table.errors[level] = (float)(fmin(error, 1) / 2);
        dvec3_store(dvec3_scale(dvec3_add(direction, (dvec3){1, 1, 1}), 0.5), table.texels[level]);
    }
    return table;
}

/* The waterfall's phase magnifies this 600 times. The original's own table is off by 8e-6. */
void scene_vary_tables(scene *world, float size, uint32_t seed) {
    for (int i = 0; i < world->object_count; i++) {
        bias_table *table = &world->objects[i].bias;
        for (int k = 0; k < 3 * BIAS_LEVELS; k++) {
            table->texels[k / 3][k % 3] += size * table->errors[k / 3] * next_amount(&seed);
        }
    }
}
