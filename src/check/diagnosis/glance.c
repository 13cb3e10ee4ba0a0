#include "check/diagnosis/glance.h"

#include "shader/editing/editing.h"

#include <string.h>

void weigh_patches_around(const captured_frame *capture, pixel_region box, float total,
                          float *weights) {
    const int columns = patch_at(capture, 0, PATCH_SIDE);
    const int across = (box.right - box.left) / 2;
    const int down = (box.bottom - box.top) / 2;
    const pixel_region patches = {max_int(box.left - across, 0) / PATCH_SIDE,
                                  max_int(box.top - down, 0) / PATCH_SIDE,
                                  min_int(box.right + across, capture->width - 1) / PATCH_SIDE + 1,
                                  min_int(box.bottom + down, capture->height - 1) / PATCH_SIDE + 1};
    const int count = (patches.right - patches.left) * (patches.bottom - patches.top);
    for (pixel_walk at = walk_regions(&patches, 1, columns); walk_on(&at);) {
        weights[at.index] += total / (float)count;
    }
}

static void add_patch(glance *look, int patch) {
    const captured_frame *capture = look->capture;
    const int columns = patch_at(capture, 0, PATCH_SIDE);
    const int left = patch % columns * PATCH_SIDE;
    const int top = patch / columns * PATCH_SIDE;
    const pixel_region region = {left, top, min_int(left + PATCH_SIDE, capture->width),
                                 min_int(top + PATCH_SIDE, capture->height)};
    look->patches[look->patch_count++] = region;
    for (int y = top; y < region.bottom; y += CELL_SIDE) {
        for (int x = left; x < region.right; x += CELL_SIDE) {
            look->cells.masks[y / BLOCK_SIDE * look->cells.frame->columns + x / BLOCK_SIDE] |=
                cell_bit(x, y);
        }
    }
}

bool glance_create(glance *look, const captured_frame *capture, const block_set *frame,
                   const float *weights, int wanted, failure *error) {
    look->capture = capture;
    look->patch_count = 0;
    if (!cell_set_create(&look->cells, frame, error)) {
        return false;
    }
    double total = 0;
    for (int i = 0; i < count_patches(capture); i++) {
        total += weights[i];
    }
    /* Even steps would keep to one column of a frame that is wrong all over. */
    double passed = 0;
    for (int i = 0; i < count_patches(capture) && look->patch_count < wanted; i++) {
        const double place = look->patch_count + fmod(look->patch_count * 0.618034 + 0.5, 1);
        passed += weights[i];
        if (weights[i] > 0 && passed * wanted >= place * total) {
            add_patch(look, i);
        }
    }
    cell_set_list(&look->cells);
    return true;
}

void glance_free(glance *look) {
    if (look) {
        cell_set_free(&look->cells);
        free(look);
    }
}

static int largest_of(const int difference[3]) {
    return max_int(abs(difference[0]), max_int(abs(difference[1]), abs(difference[2])));
}

void glance_set_base(glance *look, const canvas *drawn) {
    int count = 0;
    look->wrong_count = 0;
    for (pixel_walk at = walk_glance(look); walk_on(&at); count++) {
        pixel_difference(look->capture, drawn, at.index, look->base[count]);
        look->wrong_count +=
            !look->capture->color[at.index].ignored && largest_of(look->base[count]) > STRAY_GAP;
    }
    look->base_misfit = glance_score(look, drawn).sharp;
}

score glance_score(const glance *look, const canvas *drawn) {
    return score_regions(look->capture, drawn, look->patches, look->patch_count);
}

typedef struct {
    uint64_t before, after;
    int counts[2], changed[2]; /* right, and wrong */
    float error, change, both; /* sums of products */
} impression_sums;

static void add_pixel(const int before[3], const int after[3], impression_sums *sums) {
    const int change[3] = {before[0] - after[0], before[1] - after[1], before[2] - after[2]};
    const bool is_wrong = largest_of(before) > ROUNDING_GAP;
    sums->before += pixel_penalty(before);
    sums->after += pixel_penalty(after);
    sums->counts[is_wrong]++;
    sums->changed[is_wrong] += largest_of(change) > (is_wrong ? 1 : ROUNDING_GAP);
    /* So that a few flipped edges do not decide. */
    const float weight = 1 / (float)(2 * LEVEL + max_int(largest_of(before), largest_of(change)));
    for (int c = 0; c < 3; c++) {
        sums->error += weight * (float)before[c] * (float)before[c];
        sums->change += weight * (float)change[c] * (float)change[c];
        sums->both += weight * (float)before[c] * (float)change[c];
    }
}

static impression impression_of(const impression_sums *sums) {
    const bool has_change = sums->change > 0 && sums->error > 0;
    return (impression){.gain = sums->before ? 1 - (float)sums->after / (float)sums->before : 0,
                        .reach = (float)sums->changed[1] / (float)max_int(sums->counts[1], 1),
                        .stir = (float)sums->changed[0] / (float)max_int(sums->counts[0], 1),
                        .likeness =
                            has_change ? sums->both / sums->change * (sums->both / sums->error) : 0,
                        .multiple = has_change ? sums->both / sums->change : 0};
}

void glance_impressions(const glance *look, const canvas *drawn, int turns, bool is_bottom_up,
                        impression *seen) {
    const captured_frame *capture = look->capture;
    impression_sums sums[MOST_TURNS];
    memset(sums, 0, (size_t)turns * sizeof *sums);
    int count = 0;
    for (pixel_walk at = walk_glance(look); walk_on(&at); count++) {
        if (!capture->color[at.index].ignored) {
            int after[3];
            pixel_difference(capture, drawn, at.index, after);
            const int row = is_bottom_up ? capture->height - 1 - at.y : at.y;
            add_pixel(look->base[count], after, &sums[edit_at_pixel(at.x, row, turns)]);
        }
    }
    for (int i = 0; i < turns; i++) {
        seen[i] = impression_of(&sums[i]);
    }
}

void glance_keep_least(const glance *look, const canvas *drawn, bool is_started,
                       cell_misfits *least) {
    const captured_frame *capture = look->capture;
    int count = 0;
    for (int patch = 0; patch < look->patch_count; patch++) {
        uint32_t before[4] = {0};
        uint32_t after[4] = {0};
        for (pixel_walk at = walk_regions(&look->patches[patch], 1, capture->width); walk_on(&at);
             count++) {
            const int quarter = at.x / CELL_SIDE % 2 + at.y / CELL_SIDE % 2 * 2;
            int difference[3];
            if (!capture->color[at.index].ignored) {
                pixel_difference(capture, drawn, at.index, difference);
                after[quarter] += pixel_penalty(difference);
                before[quarter] += is_started ? 0 : pixel_penalty(look->base[count]);
            }
        }
        for (int i = 0; i < 4; i++) {
            const uint32_t known = is_started ? least->cells[patch][i] : before[i];
            least->cells[patch][i] = after[i] < known ? after[i] : known;
        }
    }
}

float glance_gain_of_cells(const glance *look, const cell_misfits *least) {
    double sum = 0;
    for (int patch = 0; patch < look->patch_count; patch++) {
        const uint32_t *cells = least->cells[patch];
        sum += cells[0] + cells[1] + cells[2] + cells[3];
    }
    return (float)(1 - sum / ROUGH_OCTAVE / fmax(look->base_misfit, 1));
}
