#include "check/tolerance/sensitive_lines.h"

#include "check/tolerance/spread.h"
#include "scene/load.h"
#include "scene/shaders/text_stage.h"

#include <math.h>
#include <string.h>

enum {
    VISIBLE = 4 * LEVEL, /* half of what makes a pixel undetermined, so each such has a line */
    LEAST_PIXELS = 16,   /* a cell */
    LEAST_SHARE = 20,    /* a line counts if it moves one in this many of its hazard's pixels */
    SAMPLE_BLOCKS = 8,
    /* Seconds. Before the first, float32 holds the time to 8 microseconds. */
    LATE_TIME = 128,
    EARLY_TIME = 3,
    EARLY_SHARE = 4
};

/* Of a depth. */
#define VISIBLE_DEPTH 0x1p-8f

typedef struct {
    unsigned kind; /* a line_kind that the line must have; 0 for any, which ends a list */
    const char *reason, *remedy;
} wording;

static const wording undefined_words[] = {
    {LINE_HAS_ANGLE, "takes asin() or acos() of a number beyond 1, or atan() of two zeros",
     "clamp the first kind of argument to -1..1, and test for the second"},
    {LINE_HAS_POWER, "takes a power, root or logarithm of a negative number, or of zero",
     "keep the argument above zero with max() or abs()"},
    {LINE_HAS_UNSET, "reads a variable before it is set", "give it a first value"},
    {LINE_HAS_INVERSE_ROOT, "normalizes a zero vector, or takes inversesqrt() of zero or less",
     "test the length first, or add a little to it"},
    {0, "gives a function an argument for which it has no result", "guard the argument"}};
static const wording divergence_words[] = {
    {0, "takes a derivative, or a lookup's mip level, where only some pixels of a 2x2 block arrive",
     "move it out of the branch, or use textureLod()"}};
static const wording function_words[] = {
    {LINE_HAS_SINE,
     "magnifies the error that sin() and cos() may have, or feeds a hash or a fine pattern that "
     "does",
     "use an integer hash or a noise texture, and keep angles small; if it only moves a fine "
     "pattern, give that mips"},
    {0, "magnifies the error that a division, root or power may have",
     "keep the result away from the step, or the difference, that follows"}};
static const wording derivative_words[] = {
    {0, "depends on whether a derivative is taken once a pixel or once a 2x2 block",
     "work the slope out in the shader, or use textureLod() or textureGrad()"}};
static const wording rounding_words[] = {
    {0,
     "loses precision in 32-bit floats, as happens in float hashes, at late times and far from the "
     "origin",
     "hash integers, wrap the time with mod(), and count positions from near the camera"}};
static const wording late_words = {0,
                                   "loses precision in 32-bit floats because the time is so late",
                                   "wrap the time with mod(), by a period of the motion"};
static const wording half_words[] = {
    {0, "loses precision where mediump is 16 bits, as on mobile GPUs", "declare it highp"}};

/* The plainer come first, and a pixel counts only for the first line that moves it. */
static const struct hazard {
    const char *name;
    shader_errors errors;
    const wording *words;
} hazards[] = {{"undefined_maths",
                {.undefined = UNDEFINED_AS_NAN, .spares_derivatives = true},
                undefined_words},
               {"undefined_maths",
                {.undefined = UNDEFINED_AS_OTHER, .spares_derivatives = true},
                undefined_words},
               {"undefined_maths", {.undefined = UNDEFINED_AS_NAN}, divergence_words},
               {"undefined_maths", {.undefined = UNDEFINED_AS_OTHER}, divergence_words},
               {"function_error", {.size = 1}, function_words},
               {"rounding", {.size = 1, .seed = 1}, rounding_words},
               {"derivative", {.has_other_derivatives = true}, derivative_words},
               {"precision", {.has_halves = true}, half_words}};

typedef struct {
    renderer *drawer;
    const variant *what;
    failure *error;
    canvas reference, drawn;
    block_set blocks, sample;
    uint32_t *counts; /* for each block */
    uint8_t *has_moved, *is_claimed;
    const struct hazard *hazard;
    uint64_t least; /* of the sample's pixels, for a line to count */
    sensitive_lines *found;
    bool counts_edges;
} line_search;

static uint64_t least_pixels(const line_search *search) {
    return search->counts_edges ? 1 : LEAST_PIXELS;
}

static bool differs_visibly(const line_search *search, size_t i) {
    const float depth = search->reference.depth[i];
    return levels_distance(search->drawn.color[i], search->reference.color[i]) > VISIBLE ||
           fabsf(search->drawn.depth[i] - depth) > VISIBLE_DEPTH * depth;
}

/* Counts the pixels that the errors move and no line has claimed, leaving out flipped edges. */
static bool count_moved(line_search *search, shader_errors errors, const block_set *blocks,
                        bool claims, uint64_t *total) {
    if (!draw_variant(search->drawer,
                      &(drawing){search->what, .errors.arithmetic = errors, .blocks = blocks},
                      &search->drawn, search->error)) {
        return false;
    }
    memset(search->has_moved, 0, (size_t)blocks->width * (size_t)blocks->height);
    memset(search->counts, 0, (size_t)blocks->count * sizeof *search->counts);
    for (pixel_walk at = walk_blocks(blocks); walk_on(&at);) {
        search->has_moved[at.index] = differs_visibly(search, at.index);
    }
    *total = 0;
    for (pixel_walk at = walk_blocks(blocks); walk_on(&at);) {
        if (!search->is_claimed[at.index] &&
            (search->counts_edges ? search->has_moved[at.index]
                                  : is_in_solid_area(search->has_moved, blocks->width,
                                                     blocks->height, at.x, at.y))) {
            search->counts[at.y / BLOCK_SIDE * blocks->columns + at.x / BLOCK_SIDE]++;
            search->is_claimed[at.index] = claims;
            ++*total;
        }
    }
    return true;
}

/* Nobody can edit an engine's own line, so the finding goes to the user's that turns it on. */
static void blame_user(const shader *program, sensitive_line *one) {
    const engine_feature *feature = one->line.feature;
    one->remedy = feature ? feature->remedy
                          : "it is the engine's own line, so do without the feature that needs it";
    if (feature) {
        one->line = shader_line_at(program, one->line.turned_on_by);
        one->reason = feature->reason;
        one->is_of_precision = false;
    }
}

static sensitive_line *entry_for(sensitive_lines *found, const shader_line *line) {
    for (sensitive_line *one = found->items; one < found->items + found->count; one++) {
        if (one->line.number == line->number && strcmp(one->line.file, line->file) == 0) {
            return one;
        }
    }
    return NULL;
}

static bool add_line(line_search *search, shader_errors errors) {
    sensitive_line one = {shader_line_at(errors.only_in, errors.first_line),
                          .name = search->hazard->name, .is_of_precision = errors.size != 0};
    const wording *words = search->hazard->words;
    while (words->kind && !(words->kind & one.line.kinds)) {
        words++;
    }
    one.reason = words->reason;
    one.remedy = words->remedy;
    /* Built-in files are named in angle brackets. */
    if (one.line.file[0] == '<') {
        blame_user(errors.only_in, &one);
    }
    if (!count_moved(search, errors, &search->blocks, true, &one.pixels)) {
        return false;
    }
    sensitive_lines *found = search->found;
    sensitive_line *listed = entry_for(found, &one.line);
    if (listed) {
        listed->pixels += one.pixels;
        return true;
    }
    if (one.pixels >= least_pixels(search) && found->count < MAX_SENSITIVE_LINES) {
        found->items[found->count++] = one;
    }
    return true;
}

/* Goes through the lines in order, in spans that are halved for as long as they move pixels. */
static bool search_program(line_search *search, const shader *program) {
    shader_errors errors = search->hazard->errors;
    errors.only_in = program;
    const int count = shader_line_count(program);
    for (int first = 0, span = count;
         first < count && search->found->count < MAX_SENSITIVE_LINES;) {
        errors.first_line = first;
        errors.end_line = min_int(first + span, count);
        uint64_t moved = 0;
        if (!count_moved(search, errors, &search->sample, false, &moved)) {
            return false;
        }
        span = errors.end_line - first;
        if (moved < search->least) {
            first += span;
        } else if (span > 1) {
            span = (span + 1) / 2;
        } else if (add_line(search, errors)) {
            first++;
            span = count;
        } else {
            return false;
        }
    }
    return true;
}

static bool is_first_with_its_shader(const scene *world, int index) {
    const text_stage *own = world->objects[index].text;
    for (int i = 0; i < index && own; i++) {
        if (world->objects[i].text && world->objects[i].text->program == own->program) {
            return false;
        }
    }
    return own != NULL;
}

static bool search_hazard(line_search *search) {
    uint64_t moved = 0;
    if (!count_moved(search, search->hazard->errors, &search->blocks, false, &moved)) {
        return false;
    }
    if (moved < least_pixels(search)) {
        return true;
    }
    if (!block_set_sample(&search->sample, search->counts, SAMPLE_BLOCKS, search->error)) {
        return false;
    }
    uint64_t sampled = 0;
    for (int k = 0; k < search->sample.chosen_count; k++) {
        sampled += search->counts[search->sample.chosen[k]];
    }
    search->least = sampled / LEAST_SHARE + 1;
    const scene *world = search->what->world;
    for (int i = 0; i < world->object_count; i++) {
        if (is_first_with_its_shader(world, i) &&
            !search_program(search, world->objects[i].text->program)) {
            return false;
        }
    }
    return true;
}

static int more_pixels_first(const void *a, const void *b) {
    const sensitive_line *first = a;
    const sensitive_line *second = b;
    const int by_pixels = (first->pixels < second->pixels) - (first->pixels > second->pixels);
    return by_pixels ? by_pixels
           : first->line.number != second->line.number
               ? first->line.number - second->line.number
               : strcmp(first->line.file, second->line.file);
}

static bool search_hazards(line_search *search) {
    for (search->hazard = hazards; search->hazard < hazards + COUNT_OF(hazards); search->hazard++) {
        const bool applies =
            !search->hazard->errors.has_halves || search->what->gpu == TIDE_GPU_MOBILE;
        if (applies && !search_hazard(search)) {
            return false;
        }
    }
    return true;
}

/* Eight trials of a fine pattern that sways leave it undetermined, though no one of them moves a
 * solid area. Then pixels count even where they only flip here and there. */
static bool search_frame(line_search *search) {
    if (!search_hazards(search)) {
        return false;
    }
    pixel_spread *spread = NULL;
    if (search->found->count == 0 &&
        !find_spread(search->drawer, search->what, 1, &search->reference, &search->drawn, &spread,
                     search->error)) {
        return false;
    }
    for (pixel_walk at = walk_blocks(&search->blocks); spread && walk_on(&at);) {
        search->counts_edges |= spread[at.index].is_undetermined;
    }
    free(spread);
    return !search->counts_edges || search_hazards(search);
}

static bool list_lines(renderer *drawer, const variant *what, sensitive_lines *found,
                       failure *error) {
    const scene *world = what->world;
    const size_t pixels = (size_t)world->width * (size_t)world->height;
    line_search search = {
        drawer,        what, error, .has_moved = malloc(pixels), .is_claimed = calloc(pixels, 1),
        .found = found};
    bool succeeded = canvas_create(&search.reference, world, true, error) &&
                     canvas_create(&search.drawn, world, true, error) &&
                     block_set_create(&search.blocks, world->width, world->height, error) &&
                     block_set_create(&search.sample, world->width, world->height, error);
    if (succeeded) {
        canvas_blacken(&search.reference, world);
        canvas_blacken(&search.drawn, world);
        block_set_reset(&search.blocks, true);
        search.counts = malloc((size_t)search.blocks.count * sizeof *search.counts);
        succeeded = search.counts && search.has_moved && search.is_claimed
                        ? draw_variant(drawer, &(drawing){.what = what}, &search.reference, error)
                        : FAIL_MEMORY(error);
    }
    succeeded = succeeded && search_frame(&search);
    canvas_free(&search.reference);
    canvas_free(&search.drawn);
    block_set_free(&search.blocks);
    block_set_free(&search.sample);
    free(search.counts);
    free(search.has_moved);
    free(search.is_claimed);
    return succeeded;
}

/* A line that moves far fewer pixels in the first seconds has the time to blame. */
static bool blame_late_time(renderer *drawer, variant what, sensitive_lines *found,
                            failure *error) {
    scene *early = scene_copy(what.world);
    if (!early) {
        return FAIL_MEMORY(error);
    }
    early->time = EARLY_TIME;
    what.world = early;
    sensitive_lines then = {0};
    const bool succeeded = scene_update(early, error) && list_lines(drawer, &what, &then, error);
    for (sensitive_line *one = found->items; one < found->items + found->count; one++) {
        const sensitive_line *before = entry_for(&then, &one->line);
        if (one->is_of_precision && (!before || before->pixels * EARLY_SHARE < one->pixels)) {
            one->reason = late_words.reason;
            one->remedy = late_words.remedy;
        }
    }
    scene_free(early);
    return succeeded;
}

bool find_sensitive_lines(renderer *drawer, const variant *what, sensitive_lines *found,
                          failure *error) {
    found->count = 0;
    if (!(variant_features(what) & HAS_PROGRAMS)) {
        return true;
    }
    const bool succeeded = list_lines(drawer, what, found, error) &&
                           (found->count == 0 || fabs(what->world->time) < LATE_TIME ||
                            blame_late_time(drawer, *what, found, error));
    qsort(found->items, (size_t)found->count, sizeof *found->items, more_pixels_first);
    return succeeded;
}

void describe_sensitive_line(const sensitive_line *one, const scene *world, text *out) {
    text_add(out, "%s, which moves %.3g%% of the pixels; %s", one->reason,
             100 * (double)one->pixels / ((double)world->width * world->height), one->remedy);
}
