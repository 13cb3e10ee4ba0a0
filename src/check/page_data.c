#include "check/page_data.h"

#include "check/report/page/markup.h"
#include "check/report/page/packing.h"
#include "check/report/page/sides.h"
#include "check/report/page/source.h"
#include "check/report/page/stills.h"

static bool start_page(finding *found, failure *error) {
    found->page = found->page ? found->page : calloc(1, sizeof *found->page);
    return found->page || FAIL_MEMORY(error);
}

static bool is_whole(const page_data *page, failure *error) {
    const bool failed =
        page->sides.failed || page->sources.failed || page->still.failed || page->layers.failed;
    return !failed || FAIL_MEMORY(error);
}

/* Frees the picture. */
static bool add_still(page_data *page, picture *image, const char *label, failure *error) {
    byte_buffer png = {0};
    const bool is_encoded = picture_encode(image, FORMAT_PNG, &png, error);
    picture_free(image);
    text_add(&page->still, "<img class=\"still\" alt=\"%s\" src=\"data:image/png;base64,", label);
    markup_base64(&page->still, png.data, png.size);
    text_add(&page->still, "\">\n");
    free(png.data);
    return is_encoded && is_whole(page, error);
}

bool page_add_layers(finding *found, const judged_layer *layers, int count, failure *error) {
    if (!start_page(found, error)) {
        return false;
    }
    page_data *page = found->page;
    for (int i = 0; i < count; i++) {
        pack_layer(&layers[i], found->width, found->height, &page->layers);
    }
    picture whole = {0};
    picture small = {0};
    const bool succeeded =
        draw_heat_map(layers, count, found->width, found->height, &whole, &small, error) &&
        picture_encode(&whole, FORMAT_PNG, &page->heat_map, error) &&
        add_still(page, &small, "Heat map", error);
    picture_free(&whole);
    picture_free(&small);
    return succeeded;
}

bool page_add_unjudged(finding *found, const picture *image, failure *error) {
    picture shown;
    return !image->pixels || (start_page(found, error) && draw_unjudged(image, &shown, error) &&
                              add_still(found->page, &shown, "Capture", error));
}

bool page_describe_check(finding *found, const scene *world, const tide_capture *capture,
                         failure *error) {
    if (!start_page(found, error)) {
        return false;
    }
    side_of_scene(text_string(&found->expected_path), world, &found->page->sides);
    side_of_capture("Capture", capture, &found->page->sides);
    /* A suite's passes have no pictures, and stay as small without their shaders. */
    if (world && (found->verdict != TIDE_PASS || found->page->layers.length > 0)) {
        add_named_sources(found, world, &found->page->sources);
    }
    return is_whole(found->page, error);
}

bool page_describe_diff(finding *found, const tide_capture *expected, const tide_capture *actual,
                        const diff_limits *limits, failure *error) {
    if (!start_page(found, error)) {
        return false;
    }
    side_of_capture("Reference", expected, &found->page->sides);
    side_of_capture("Capture", actual, &found->page->sides);
    side_of_limits(limits, found, &found->page->sides);
    return is_whole(found->page, error);
}
