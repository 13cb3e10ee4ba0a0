#include "check/report/page/sides.h"

#include "check/report/page/markup.h"
#include "image/depth.h"

#include <inttypes.h>
#include <string.h>

static void add_code(const char *bytes, size_t size, text *out) {
    text_add(out, "<code>");
    markup_bytes(out, bytes, size);
    text_add(out, "</code>");
}

void side_of_scene(const char *path, const scene *world, text *out) {
    text_add(out, "<div><dt>Reference</dt><dd>");
    add_code(path, strlen(path), out);
    if (world) {
        text_add(out, " at %.9g s, %d×%d", world->time, world->width, world->height);
        if (world->samples > 1) {
            text_add(out, ", %d samples", world->samples);
        }
        const char *edits = world->source ? world->source->edits : NULL;
        for (const char *edit = edits; edit && *edit; edit = strchr(edit, '\n') + 1) {
            text_add(out, edit == edits ? ", with " : ", ");
            add_code(edit, strcspn(edit, "\n"), out);
        }
    }
    text_add(out, "</dd></div>\n");
}

static void add_part(const tide_capture *capture, tide_capture_part part, text *out) {
    const char *label = capture_label(capture, part);
    add_code(label, strlen(label), out);
    const capture_part *stored = &capture->parts[part];
    if (stored->format) {
        text_add(out, " raw ");
        markup_bytes(out, stored->format, strlen(stored->format));
    }
    if (stored->channel) {
        text_add(out, " channel ");
        markup_bytes(out, stored->channel, strlen(stored->channel));
    }
    if (stored->bottom_up) {
        text_add(out, " bottom up");
    }
    if (part == TIDE_CAPTURE_DEPTH) {
        text_add(out, " as %s", depth_convention_names[capture->convention]);
        if (capture->packing != TIDE_PACKING_NONE) {
            text_add(out, ", %s", depth_packing_names[capture->packing]);
        }
    }
}

void side_of_capture(const char *title, const tide_capture *capture, text *out) {
    static const char *const names[] = {"", "depth ", "mask ", "normals ", "unlit "};
    text_add(out, "<div><dt>%s</dt><dd>", title);
    const char *separator = "";
    for (int part = 0; part < CAPTURE_PART_COUNT; part++) {
        if (capture_has(capture, (tide_capture_part)part)) {
            text_add(out, "%s%s", separator, names[part]);
            add_part(capture, (tide_capture_part)part, out);
            separator = "; ";
        }
    }
    if (capture->gpu != 0) {
        text_add(out, "; from a %s GPU", gpu_names[capture->gpu]);
    }
    if (capture->ignored_count > 0) {
        text_add(out, "; %zu rectangle%s ignored", capture->ignored_count,
                 capture->ignored_count == 1 ? "" : "s");
    }
    text_add(out, "</dd></div>\n");
}

void side_of_limits(const diff_limits *limits, const finding *found, text *out) {
    text_add(out, "<div><dt>Limits</dt><dd>");
    if (found->width > 0) {
        text_add(out, "of %d×%d pixels, ", found->width, found->height);
    }
    text_add(out, "%" PRIu64, limits->max_pixels);
    if (limits->max_share > 0) {
        text_add(out, " plus %.9g%%", 100 * limits->max_share);
    }
    text_add(out, " may differ by more than %.9g%s</dd></div>\n", limits->tolerance,
             found->width > 0 && !found->is_stored ? " levels" : "");
}
