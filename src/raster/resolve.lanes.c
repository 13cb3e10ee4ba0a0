/* Moves pixels between a tile's blocks and the rows of the pass's targets. */
#include "raster/tile.h"

#include <string.h>

INLINE void fill(void *plane, vfloat value) {
    for (int offset = 0; offset < TILE_PIXELS; offset += LANES) {
        store((float *)plane + offset, value);
    }
}

INLINE vfloat load_row(const void *plane, int x, int y) {
    const void *from[LANES / 4];
    UNROLLED for (int quad = 0; quad < LANES / 4; quad++) {
        from[quad] = (const float *)plane + (ROW_OFFSET(y) + x * BLOCK_SIDE + quad * BLOCK_PIXELS);
    }
    return load_quads(from);
}

INLINE void store_row(void *plane, int x, int y, vfloat value) {
    store_quads((float *)plane + (ROW_OFFSET(y) + x * BLOCK_SIDE), BLOCK_PIXELS, value);
}

INLINE bool is_row_wanted(const tile *area, int y) {
    return !area->wanted || area->wanted->rows[y / BLOCK_SIDE];
}

static void continue_picture(tile *area) {
    const pass_targets *earlier = &area->job->earlier;
    const size_t start = (size_t)area->index * TILE_PIXELS;
    for (size_t offset = 0; offset < TILE_PIXELS; offset += LANES) {
        /* The rows lie too far apart for the processor to fetch them ahead by itself. */
        if (!area->in_float) {
            __builtin_prefetch(target_at(earlier->bytes, area->left + (int)(offset % TILE_WIDTH),
                                         area->top + (int)(offset / TILE_WIDTH), 4),
                               0, 2);
        }
        store(&area->planes[PLANE_NEARNESS][offset], load(earlier->nearness + start + offset));
    }
    if (earlier->numbers) {
        memcpy(area->planes[PLANE_NUMBER], earlier->numbers + start, TILE_PIXELS * sizeof(float));
    }
    lane_indices consecutive;
    park_indices(&consecutive, lane_numbers());
    for (int y = 0; y < TILE_HEIGHT; y++) {
        for (int x = 0; x < TILE_WIDTH && is_row_wanted(area, y); x += LANES) {
            if (area->in_float) {
                vfloat channels[4];
                load_records(
                    target_at(earlier->light, area->left + x, area->top + y, sizeof(float4)),
                    consecutive.at, sizeof(float4), channels);
                UNROLLED for (int channel = 0; channel < 3; channel++) {
                    store_row(area->light[channel], x, y, channels[channel]);
                }
            } else {
                store_row(area->bytes, x, y,
                          load(target_at(earlier->bytes, area->left + x, area->top + y, 4)));
            }
        }
    }
}

void start_tile(tile *area) {
    const pass *job = area->job;
    fill(area->planes[PLANE_NUMBER], (vfloat)splat_int(NO_TRIANGLE));
    const bool is_fresh = !job->earlier.nearness || is_tile_buried(area);
    if (job->behind && is_tile_buried(area)) {
        fill(area->planes[PLANE_BEHIND], splat(view_far_nearness(&job->camera)));
    } else if (job->behind) {
        memcpy(area->planes[PLANE_BEHIND], job->behind + (size_t)area->index * TILE_PIXELS,
               TILE_PIXELS * sizeof(float));
    }
    if (!is_fresh) {
        continue_picture(area);
        return;
    }
    fill(area->planes[PLANE_NEARNESS], splat(view_far_nearness(&job->camera)));
    const vec3 background = splat3(job->background);
    if (area->needs_no_color || area->is_off_centre) {
        return;
    }
    if (area->in_float) {
        fill(area->light[0], background.x);
        fill(area->light[1], background.y);
        fill(area->light[2], background.z);
    } else {
        fill(area->bytes, to_bytes(job, background));
    }
}

/* For a row that starts or ends within a cache line. */
static void stream_whole_lines(char *to, const char *from, size_t bytes) {
    const size_t to_next_line = -(uintptr_t)to % CACHE_LINE;
    size_t done = to_next_line < bytes ? to_next_line : bytes;
    memcpy(to, from, done);
    for (const size_t end = bytes - (bytes - done) % CACHE_LINE; done < end;
         done += sizeof(vfloat)) {
        store_streaming(to + done, load(from + done));
    }
    memcpy(to + done, from + done, bytes - done);
}

/* Where a target's 4 bytes a pixel come from. */
typedef struct {
    enum { FROM_CONSTANT, FROM_BYTES, FROM_DEPTH, FROM_LEVEL_DEPTH } kind;
    vfloat constant; /* for a depth, `far` */
    vfloat far_nearness;
} word_source;

/* Depth is worked out here, so that its divisions overlap the wait for memory. */
INLINE vfloat words_at(const tile *area, const word_source *from, int x, int y) {
    if (from->kind == FROM_CONSTANT || from->kind == FROM_BYTES) {
        return from->kind == FROM_CONSTANT ? from->constant : load_row(area->bytes, x, y);
    }
    const vfloat far = from->constant;
    const vfloat nearness = load_row(area->planes[PLANE_NEARNESS], x, y);
    const vfloat depth = from->kind == FROM_DEPTH ? 1.0f / nearness : (2.0f - nearness) * far;
    return choose(less(from->far_nearness, nearness), vmin(depth, far), far);
}

/* Copies the wanted pixels of one of the tile's rows. */
INLINE void write_row(const tile *area, target to, int y, const void *row, size_t pixel_bytes) {
    char *start = target_at(to, area->left, area->top + y, pixel_bytes);
    if (!area->wanted) {
        memcpy(start, row, (size_t)area->width * pixel_bytes);
        return;
    }
    for (unsigned blocks = area->wanted->rows[y / BLOCK_SIDE]; blocks; blocks &= blocks - 1) {
        const int x = __builtin_ctz(blocks) * BLOCK_SIDE;
        memcpy(start + (size_t)x * pixel_bytes, (const char *)row + (size_t)x * pixel_bytes,
               (size_t)min_int(BLOCK_SIDE, area->width - x) * pixel_bytes);
    }
}

static NOINLINE void write_uneven_rows(const tile *area, target to, const word_source *from) {
    for (int y = 0; y < area->height; y++) {
        if (!is_row_wanted(area, y)) {
            continue;
        }
        vfloat words[TILE_WIDTH / LANES];
        for (int x = 0; x < TILE_WIDTH; x += LANES) {
            words[x / LANES] = words_at(area, from, x, y);
        }
        if (area->wanted) {
            write_row(area, to, y, words, 4);
        } else {
            stream_whole_lines(target_at(to, area->left, area->top + y, 4), (const char *)words,
                               (size_t)area->width * 4);
        }
    }
}

/* Whole cache lines skip the cache, which saves reading them first. */
INLINE void write_words(const tile *area, target to, word_source from) {
    char *row = target_at(to, area->left, area->top, 4);
    if (area->wanted || area->width < TILE_WIDTH || ((uintptr_t)row | to.pitch) % CACHE_LINE) {
        const word_source copy = from;
        write_uneven_rows(area, to, &copy);
        return;
    }
    for (int y = 0, height = area->height; y < height; y++, row += to.pitch) {
        UNROLLED for (int x = 0; x < TILE_WIDTH; x += LANES) {
            store_streaming(row + (ptrdiff_t)x * 4, words_at(area, &from, x, y));
        }
    }
}

static NOINLINE void write_bytes(const tile *area, target to) {
    write_words(area, to, (word_source){.kind = FROM_BYTES});
}

static NOINLINE void write_constant(const tile *area, target to, vfloat value) {
    write_words(area, to, (word_source){.kind = FROM_CONSTANT, .constant = value});
}

static NOINLINE void write_depths(const tile *area, target to) {
    const view *camera = &area->job->camera;
    const vfloat far = splat(camera->far);
    const vfloat far_nearness = splat(view_far_nearness(camera));
    if (camera->orthographic) {
        write_words(area, to, (word_source){FROM_LEVEL_DEPTH, far, far_nearness});
    } else {
        write_words(area, to, (word_source){FROM_DEPTH, far, far_nearness});
    }
}

static void write_floats(const tile *area, target to) {
    for (int y = 0; y < area->height; y++) {
        if (!is_row_wanted(area, y)) {
            continue;
        }
        float row[TILE_WIDTH][4];
        for (int x = 0; x < TILE_WIDTH; x += LANES) {
            vfloat channels[4] = {[3] = splat(1)};
            UNROLLED for (int channel = 0; channel < 3; channel++) {
                channels[channel] = clamp(load_row(area->light[channel], x, y), 0, BRIGHTEST);
            }
            store_records(row[x], 4, channels);
        }
        memcpy(target_at(to, area->left, area->top + y, sizeof *row), row,
               (size_t)area->width * sizeof *row);
    }
}

INLINE vint fine_levels(const tile *area, int channel, int x, int y) {
    return to_int(vround(to_levels(area->job, load_row(area->light[channel], x, y)) * 256.0f));
}

static void write_levels(const tile *area, target to) {
    for (int y = 0; y < area->height; y++) {
        if (!is_row_wanted(area, y)) {
            continue;
        }
        _Alignas(vint) uint32_t pairs[2][TILE_WIDTH];
        uint32_t row[TILE_WIDTH][2];
        for (int x = 0; x < TILE_WIDTH; x += LANES) {
            store_int(&pairs[0][x],
                      pair_of(fine_levels(area, 0, x, y), fine_levels(area, 1, x, y)));
            store_int(&pairs[1][x], pair_of(fine_levels(area, 2, x, y), splat_int(255 * 256)));
        }
#pragma omp simd
        for (int x = 0; x < TILE_WIDTH; x++) {
            row[x][0] = pairs[0][x];
            row[x][1] = pairs[1][x];
        }
        write_row(area, to, y, row, sizeof *row);
    }
}

static void encode_varied_light(tile *restrict area, int first, int end) {
    for (int offset = first; offset < end; offset += LANES) {
        const vec3 color = light_at(area, offset);
        store(&area->bytes[offset],
              to_bytes(area->job,
                       vary_target(area->job, WRITE_PICTURE, (rgba){color, splat(1)}, color)));
    }
}

static NOINLINE void encode_light(tile *restrict area) {
    enum { STRIP = BLOCK_SIDE * TILE_WIDTH };
    const pass *job = area->job;
    for (int offset = 0; offset < TILE_PIXELS; offset += STRIP) {
        if (!is_row_wanted(area, ROW_AT(offset))) {
            continue;
        }
        if (RARELY(job->varied->varies_target && job->makes_picture)) {
            encode_varied_light(area, offset, offset + STRIP);
        } else {
            encode_run(job,
                       (color_run){{&area->light[0][offset], &area->light[1][offset],
                                    &area->light[2][offset]},
                                   LANES,
                                   STRIP / LANES},
                       &area->bytes[offset], NULL);
        }
    }
}

static void keep_plane(const tile *area, float *tiles, const float *plane, float constant) {
    for (size_t offset = 0; tiles && offset < TILE_PIXELS; offset += LANES) {
        store_streaming(tiles + (size_t)area->index * TILE_PIXELS + offset,
                        plane ? load(plane + offset) : splat(constant));
    }
}

void resolve_color(tile *area, const pass_targets *to) {
    for (int offset = 0; RARELY(area->job->for_frame.map) && offset < TILE_PIXELS;
         offset += LANES) {
        store_light(area, offset, through_curve(area->job->for_frame, light_at(area, offset)));
    }
    if (to->bytes.pixels) {
        if (area->in_float) {
            encode_light(area);
        }
        write_bytes(area, to->bytes);
    }
    if (to->light.pixels) {
        write_floats(area, to->light);
    }
    if (to->levels.pixels) {
        write_levels(area, to->levels);
    }
}

void resolve_depth(tile *area, const pass_targets *to) {
    keep_plane(area, to->nearness, area->planes[PLANE_NEARNESS], 0);
    keep_plane(area, to->numbers, area->planes[PLANE_NUMBER], 0);
    if (to->depth.pixels) {
        write_depths(area, to->depth);
    }
}

void resolve_empty_tile(tile *area) {
    const pass *job = area->job;
    if (job->targets.bytes.pixels) {
        write_constant(area, job->targets.bytes, to_bytes(job, splat3(job->background)));
    }
    keep_plane(area, job->targets.nearness, NULL, view_far_nearness(&job->camera));
    keep_plane(area, job->targets.numbers, NULL, NO_TRIANGLE);
    if (job->targets.depth.pixels) {
        write_constant(area, job->targets.depth, splat(job->camera.far));
    }
}
