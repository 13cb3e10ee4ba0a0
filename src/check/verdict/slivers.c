/* A triangle or a gap thinner than the trials' shifts can cover a pixel's centre on one GPU and in
 * none of the trials. Such a pixel stands alone or in a short line, at an edge, and looks like what
 * is beside it; and there are few, next to the edge pixels that the trials did explain. */
#include "check/verdict/outliers.h"

/* With no slivers, 2 of 40 correct frames of `make unseen` fail. These limits pass all of those and
 * of `make rates`, and still fail a blot of 2x2 pixels, or one lone pixel away from an edge. */
enum {
    EDGES_PER_SLIVER = 8,
    LEAST_SLIVERS = 3,
    MOST_SLIVERS = 1024,
    MOST_OVERLAPS = 6, /* a waterfall on SwiftShader has 3 */
    REACH = 2,         /* pixels, for the surfaces beside it and for standing alone */
    MOST_SIDE_BY_SIDE = 3,
    /* A limit on each part of the frame, so that edges elsewhere cannot pay for a local fault. */
    DISTRICT = 16,
    MOST_IN_DISTRICT = 5,
    FACET_CONTRASTS = 4,
    EDGE_CONTRAST = 2 * STRAY_GAP /* less is not an edge: a pixel may be either side of it */
};

/* Of its depth: how far a face that is seen edge on, at a step in depth, may stand out from what is
 * around it. A blade of grass on SwiftShader does by 2^-9.6. */
#define EDGE_ON_DEPTH 0x1p-8f

static bool looks_like_its_surroundings(const outlier_list *list, const canvas *expected,
                                        const outlier *one, unsigned features) {
    const captured_frame *capture = list->capture;
    outlier around = *one;
    for (int y = max_int(one->y - REACH, 0); y <= min_int(one->y + REACH, capture->height - 1);
         y++) {
        for (int x = max_int(one->x - REACH, 0); x <= min_int(one->x + REACH, capture->width - 1);
             x++) {
            const size_t i = (size_t)y * (size_t)capture->width + (size_t)x;
            levels_widen(&around.low, &around.high, expected->color[i]);
            if (expected->depth) {
                around.near = fminf(around.near, expected->depth[i]);
                around.far = fmaxf(around.far, expected->depth[i]);
            }
        }
    }
    const size_t i = outlier_pixel(list, one);
    /* A surface that is seen edge on has a shade of its own, and a flat-lit one far more so. One
     * that covers only a sample is shaded at the pixel's centre, far outside itself, and may have
     * any. */
    const int contrast = levels_distance(around.low, around.high);
    const bool is_color_fine = !(one->state & IS_STRAY_COLOR) ||
                               (contrast >= EDGE_CONTRAST &&
                                ((features & HAS_SAMPLES) ||
                                 levels_gap(capture->color[i], around.low, around.high) <=
                                     (features & HAS_FACETS ? FACET_CONTRASTS : 1) * contrast));
    const bool is_at_step = around.far - around.near > 2 * EDGE_ON_DEPTH * around.near;
    return is_color_fine && (!(one->state & IS_STRAY_DEPTH) ||
                             depth_is_within(capture, i, around.near, around.far,
                                             is_at_step ? EDGE_ON_DEPTH : STRAY_DEPTH));
}

/* A trial flipped the pixel's colour, to within half of that flip of the capture's. With few
 * sub-texel bits, a second lookup that ties may move a vertex by a whole step more. */
static bool was_nearly_reached(const outlier_list *list, const outlier *one,
                               bool has_coarse_lookups) {
    const int width = levels_distance(one->low, one->high);
    return (one->state & IS_STRAY) == IS_STRAY_COLOR && width >= EDGE_CONTRAST &&
           levels_gap(list->capture->color[outlier_pixel(list, one)], one->low, one->high) <=
               (has_coarse_lookups ? width : width / 2);
}

static size_t allowance(const outlier_list *list, bool has_coarse_lookups) {
    size_t edges = 0;
    bool has_flipped = false;
    for (size_t i = 0; i < list->count; i++) {
        const outlier *one = &list->items[i];
        edges += one->reason == EXCUSE_EDGE || one->reason == EXCUSE_DEPTH_TIE;
        has_flipped |= was_nearly_reached(list, one, has_coarse_lookups);
    }
    const size_t allowed = edges > 0 || has_flipped ? LEAST_SLIVERS + edges / EDGES_PER_SLIVER : 0;
    return allowed < MOST_SLIVERS ? allowed : MOST_SLIVERS;
}

/* Itself included. */
static int count_near(outlier *const *slivers, size_t count, const outlier *one, int reach) {
    int found = 0;
    for (size_t k = 0; k < count; k++) {
        found += abs(slivers[k]->x - one->x) <= reach && abs(slivers[k]->y - one->y) <= reach;
    }
    return found;
}

/* Where float error barely explains the pixels around it, as in a glint, one that it does not
 * explain is no sliver, but the worst of them, unless a trial flipped it to all but the capture's
 * colour. */
static bool is_among_strained(const outlier_list *list, const outlier *one) {
    /* Of the flip. An H200's lone pixel is within it, and half would pass a wrong glint. */
    enum { SHORTFALL_SHARE = 16 };
    const int gap = levels_gap(list->capture->color[outlier_pixel(list, one)], one->low, one->high);
    if ((one->state & IS_STRAY) == IS_STRAY_COLOR &&
        gap * SHORTFALL_SHARE <= levels_distance(one->low, one->high)) {
        return false;
    }
    const block_set *blocks = list->wrong.frame;
    const int block = one->y / BLOCK_SIDE * blocks->columns + one->x / BLOCK_SIDE;
    int strained = 0;
    for (const outlier *other = list->items + list->first[block];
         other < list->items + list->first[block + 1]; other++) {
        strained += abs(other->x - one->x) <= REACH && abs(other->y - one->y) <= REACH &&
                    (other->reason == EXCUSE_COMBINED || other->reason == EXCUSE_FLOAT_ERROR);
    }
    return strained > MOST_SIDE_BY_SIDE;
}

/* SwiftShader snaps the corners that it cuts at the frame's sides, but takes depth from the plane
 * of the whole triangle. One that is seen edge on has no plane, and yet covers a line of pixels.
 * They get any depth, and show if it is nearer: in depth alone at an outline, or else from the near
 * plane. */
static bool may_lack_a_plane(const outlier_list *list, const outlier *one) {
    const captured_depth *depth = &list->capture->depth;
    if (!(one->state & IS_STRAY_DEPTH) || (one->state & IS_DRIFTING)) {
        return false;
    }
    const float view = depth->view[outlier_pixel(list, one)];
    return view < one->near && (!(one->state & IS_STRAY_COLOR) ||
                                view <= (float)depth->camera.near * (1 + STRAY_DEPTH));
}

size_t outliers_excuse_planeless(outlier_list *list, size_t wrong_count) {
    if (wrong_count > (size_t)min_int(list->capture->height, MOST_SLIVERS)) {
        return 0;
    }
    outlier *lines[MOST_SLIVERS];
    size_t count = 0;
    for (outlier *one = list->items; one < list->items + list->count; one++) {
        if (may_lack_a_plane(list, one)) {
            lines[count++] = one;
        }
    }
    for (size_t k = 0; k < count; k++) {
        if (count_near(lines, count, lines[k], 1) > MOST_SIDE_BY_SIDE) {
            return 0;
        }
    }
    for (size_t k = 0; k < count; k++) {
        lines[k]->state = 0;
        lines[k]->reason = EXCUSE_SLIVER;
    }
    return count;
}

bool outliers_excuse_slivers(outlier_list *list, const canvas *expected, size_t wrong_count,
                             unsigned features, const gpu_model *gpu) {
    const bool has_coarse_lookups = gpu->options[CHOICE_SUBTEXELS] > 0;
    /* SwiftShader snaps the corners that it cuts at the frame's sides, so that long thin triangles
     * cover lone pixels far from any edge. That shows under blending, and in depth. */
    const bool may_overlap = gpu->options[CHOICE_SNAPPING] > 0 && wrong_count <= MOST_OVERLAPS;
    if (wrong_count > allowance(list, has_coarse_lookups)) {
        return false;
    }
    outlier *slivers[MOST_SLIVERS];
    size_t count = 0;
    for (outlier *one = list->items; one < list->items + list->count; one++) {
        if (!(one->state & IS_WRONG)) {
            continue;
        }
        if ((one->state & IS_DRIFTING) ||
            (!(features & (HAS_FACETS | HAS_PROGRAMS)) && is_among_strained(list, one)) ||
            !((may_overlap && ((features & HAS_BLENDING) || !(one->state & IS_STRAY_COLOR))) ||
              looks_like_its_surroundings(list, expected, one, features))) {
            return false;
        }
        slivers[count++] = one;
    }
    for (size_t k = 0; k < count; k++) {
        if (count_near(slivers, count, slivers[k], REACH) > MOST_SIDE_BY_SIDE ||
            count_near(slivers, count, slivers[k], DISTRICT) > MOST_IN_DISTRICT) {
            return false;
        }
    }
    for (size_t k = 0; k < count; k++) {
        slivers[k]->state = 0;
        slivers[k]->reason = EXCUSE_SLIVER;
    }
    return true;
}
