#include "check/lint.h"

#include "base/json_build.h"
#include "check/tolerance/sensitive_lines.h"

bool lint_scene(renderer *drawer, const scene *world, tide_listing *listing, failure *error) {
    sensitive_lines found;
    if (!find_sensitive_lines(drawer, &(variant){world, .gpu = TIDE_GPU_MOBILE}, &found, error)) {
        return false;
    }
    json_t *items = json_array();
    for (const sensitive_line *one = found.items; one < found.items + found.count; one++) {
        text file = {0};
        text_add(&file, "%s", one->line.file);
        text_make_printable(&file);
        text_add(&listing->words, "%s:%d: warning: ", text_string(&file), one->line.number);
        describe_sensitive_line(one, world, &listing->words);
        text_add(&listing->words, " [%s]\n", one->name);
        listing->words.failed |= file.failed;
        items = followed_by(
            items, json_pack("{ss si ss sI sf ss ss}", "file", text_string(&file), "line",
                             one->line.number, "kind", one->name, "pixels", (json_int_t)one->pixels,
                             "share", (double)one->pixels / ((double)world->width * world->height),
                             "reason", one->reason, "remedy", one->remedy));
        text_free(&file);
    }
    listing_set_items(listing, "findings", items);
    return true;
}
