/* Which lines of a scene's shaders the time of a frame goes to. */
#include "api/context.h"
#include "base/json_build.h"
#include "check/listing.h"
#include "scene/shaders/text_stage.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN_BYTES = 100 };

typedef struct {
    shader_line source;
    double ms;
} timed_line;

static int line_count_of(const scene_object *object) {
    return object->text ? shader_line_count(object->text->program) : 0;
}

/* The least of several tries, since an interruption only adds. */
static double nanoseconds_a_visit(void) {
    enum { TRIES = 16, VISITS = 64 };
    double least = INFINITY;
    for (int try = 0; try < TRIES; try++) {
        line_time idle = {0};
        line_clock clock = {.times = &idle};
        for (int visit = 0; visit <= VISITS; visit++) {
            clock_line(&clock, 0);
        }
        least = fmin(least, (double)idle.nanoseconds / VISITS);
    }
    return least;
}

/* `times` has those of each object in turn. */
static bool draw_with_clocks(tide_context *context, const scene *world, line_time *times) {
    line_time **by_object = calloc((size_t)world->object_count + 1, sizeof(line_time *));
    const size_t pitch = 4 * (size_t)world->width;
    frame_request request = {.layers[LAYER_COLOR] = {malloc(pitch * (size_t)world->height), pitch},
                             .line_times = by_object};
    for (int i = 0; by_object && i < world->object_count; i++) {
        by_object[i] = times;
        times += line_count_of(&world->objects[i]);
    }
    const bool drawn = by_object && request.layers[LAYER_COLOR].pixels
                           ? renderer_draw(context->renderer, world, &request, &context->error)
                           : FAIL_MEMORY(&context->error);
    free(request.layers[LAYER_COLOR].pixels);
    free(by_object);
    return drawn;
}

static int by_place(const void *first, const void *second) {
    const shader_line *a = &((const timed_line *)first)->source;
    const shader_line *b = &((const timed_line *)second)->source;
    const int order = strcmp(a->file, b->file);
    return order ? order : (a->number > b->number) - (a->number < b->number);
}

static int by_falling_time(const void *first, const void *second) {
    const double a = ((const timed_line *)first)->ms;
    const double b = ((const timed_line *)second)->ms;
    return a == b ? by_place(first, second) : a < b ? 1 : -1;
}

/* Objects and halves may share a file. Returns how many lines ran. */
static size_t gather_lines(const scene *world, const line_time *times, timed_line *lines) {
    const double overhead = nanoseconds_a_visit();
    size_t count = 0;
    for (const scene_object *object = world->objects; object < world->objects + world->object_count;
         object++) {
        for (int i = 0; i < line_count_of(object); i++, times++) {
            const double spent = (double)times->nanoseconds - overhead * (double)times->visits;
            lines[count] =
                (timed_line){shader_line_at(object->text->program, i), fmax(spent, 0) / 1e6};
            count += times->visits > 0;
        }
    }
    qsort(lines, count, sizeof *lines, by_place);
    size_t merged = 0;
    for (size_t i = 0; i < count; i++) {
        if (merged > 0 && by_place(&lines[merged - 1], &lines[i]) == 0) {
            lines[merged - 1].ms += lines[i].ms;
        } else {
            lines[merged++] = lines[i];
        }
    }
    qsort(lines, merged, sizeof *lines, by_falling_time);
    return merged;
}

static json_t *list_line(tide_listing *listing, const timed_line *line, double total_ms) {
    const char *written = line->source.text ? line->source.text : "";
    const double share = total_ms > 0 ? line->ms / total_ms : 0;
    text file = {0};
    text words = {0};
    text_add(&file, "%s", line->source.file);
    text_add(&words, "%.*s", MOST_SHOWN_BYTES, written + strspn(written, " \t"));
    text_make_printable(&file);
    text_make_printable(&words);
    text_add(&listing->words, "%5.1f%% %8.2f ms  %s:%d  %s\n", 100 * share, line->ms,
             text_string(&file), line->source.number, text_string(&words));
    json_t *item =
        file.failed || words.failed
            ? NULL
            : json_pack("{ss si ss sf sf}", "file", text_string(&file), "line", line->source.number,
                        "text", text_string(&words), "ms", line->ms, "share", share);
    text_free(&file);
    text_free(&words);
    return item;
}

static void list_lines(tide_listing *listing, const timed_line *lines, size_t count, size_t most) {
    double total_ms = 0;
    for (size_t i = 0; i < count; i++) {
        total_ms += lines[i].ms;
    }
    json_t *items = json_array();
    for (; listing->count < count && listing->count < most; listing->count++) {
        items = followed_by(items, list_line(listing, &lines[listing->count], total_ms));
    }
    listing_set_items(listing, "lines", items);
}

tide_status tide_scene_time_lines(tide_context *context, const tide_scene *world, size_t most,
                                  tide_listing **listing) {
    if (!world || !listing) {
        return REFUSE_NULL(context);
    }
    size_t count = 0;
    for (int i = 0; i < world->object_count; i++) {
        count += (size_t)line_count_of(&world->objects[i]);
    }
    line_time *times = calloc(count + 1, sizeof *times);
    timed_line *lines = calloc(count + 1, sizeof *lines);
    const bool is_timed = times && lines ? !count || draw_with_clocks(context, world, times)
                                         : FAIL_MEMORY(&context->error);
    tide_listing made = {0};
    if (is_timed) {
        list_lines(&made, lines, gather_lines(world, times, lines), most);
    }
    free(times);
    free(lines);
    return context_status(context, listing_hand_over(&made, is_timed, listing, &context->error));
}
