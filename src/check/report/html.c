/* The report as one page that needs no other file. Without scripts it shows all of its words and a
 * heat map; with them, each finding's layers become a viewer. */
#include "base/system.h"
#include "check/page_data.h"
#include "check/report/page/results.h"
#include "check/report/report.h"

#include <inttypes.h>
#include <string.h>

EMBED_TEXT(page_theme_style, "src/check/report/page/style/theme.css");
EMBED_TEXT(page_check_style, "src/check/report/page/style/check.css");
EMBED_TEXT(page_overview_style, "src/check/report/page/style/overview.css");
EMBED_TEXT(page_viewer_style, "src/check/report/page/style/viewer.css");
EMBED_TEXT(page_viewer_markup, "src/check/report/page/viewer.html");
EMBED_TEXT(page_dom_script, "src/check/report/page/script/dom.js");
EMBED_TEXT(page_results_script, "src/check/report/page/script/results.js");
EMBED_TEXT(page_layer_script, "src/check/report/page/script/layer.js");
EMBED_TEXT(page_numbers_script, "src/check/report/page/script/numbers.js");
EMBED_TEXT(page_pictures_script, "src/check/report/page/script/pictures.js");
EMBED_TEXT(page_legend_script, "src/check/report/page/script/legend.js");
EMBED_TEXT(page_inspector_script, "src/check/report/page/script/inspector.js");
EMBED_TEXT(page_stage_script, "src/check/report/page/script/stage.js");
EMBED_TEXT(page_gestures_script, "src/check/report/page/script/gestures.js");
EMBED_TEXT(page_viewer_script, "src/check/report/page/script/viewer.js");
EMBED_TEXT(page_overview_script, "src/check/report/page/script/overview.js");
EMBED_TEXT(page_main_script, "src/check/report/page/script/main.js");

static const char *const verdict_words[] = {"Pass", "Fail", "Cannot judge"};
static const tide_verdict worst_first[] = {TIDE_FAIL, TIDE_CANNOT_JUDGE, TIDE_PASS};

/* The modules become one, each after those that it uses, so their imports are left out. */
static void add_script(text *out) {
    const char *const modules[] = {
        page_dom_script,      page_results_script, page_layer_script,     page_numbers_script,
        page_pictures_script, page_legend_script,  page_inspector_script, page_stage_script,
        page_gestures_script, page_viewer_script,  page_overview_script,  page_main_script};
    text_add(out, "<script type=\"module\">\n");
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        const char *at = modules[i];
        for (const char *import = NULL; (import = strstr(at, "\nimport "));) {
            text_add_bytes(out, at, (size_t)(import - at));
            at = strchr(import, ';') + 1;
        }
        text_add(out, "%s", at);
    }
    text_add(out, "</script>\n");
}

static void add_text(const text *markup, text *out) {
    text_add_bytes(out, text_string(markup), markup->length);
}

static void add_verdict(tide_verdict verdict, text *out) {
    text_add(out, "<b class=\"verdict %s\">%s</b> ", verdict_name(verdict), verdict_words[verdict]);
}

static void add_lead(const finding *found, text *out) {
    if (found->cause) {
        text_add(out, "<code class=\"cause\">%s</code> ", found->cause);
    }
    if (found->verdict != TIDE_PASS) {
        text_add_markup(out, text_string(&found->explanation));
        return;
    }
    text_add(out, "%" PRIu64 " pixels wrong, %" PRIu64 " excused, %.3g%% ignored",
             finding_wrong(found), finding_excused(found), 100 * finding_ignored_share(found));
    if (found->undetermined > 0) {
        text_add(out, ", %" PRIu64 " undetermined", found->undetermined);
    }
    if (found->judged && !finding_judged(found, TIDE_CAPTURE_COLOR)) {
        text_add(out, "; the lit colour was not judged");
    }
}

/* The terminal's lines, each a label and a value, or more of the value before. The lead has given
 * the cause. */
static void add_summary(const finding *found, text *out) {
    text lines = {0};
    describe_finding(found, &lines);
    out->failed |= lines.failed;
    text_add(out, "<dl class=\"summary\">\n");
    for (char *line = lines.failed ? NULL : lines.data; line && *line;) {
        char *end = strchr(line, '\n');
        *end = '\0';
        const char *label = line + 2;
        const int size = (int)strcspn(label, " ");
        if (line != lines.data || found->verdict == TIDE_PASS) {
            text_add(out, size > 0 ? "<dt>%.*s</dt><dd>" : "%.*s<dd>", size, label);
            text_add_markup(out, label + size);
            text_add(out, "</dd>\n");
        }
        line = end + 1;
    }
    text_add(out, "</dl>\n");
    text_free(&lines);
}

static void add_place(const char *name, uint64_t pixels, pixel_region box, text *out) {
    text_add(out, "<template class=\"place\" data-pixels=\"%" PRIu64 "\" data-box=\"%d %d %d %d\">",
             pixels, box.left, box.top, box.right - box.left, box.bottom - box.top);
    text_add_markup(out, name);
    text_add(out, "</template>\n");
}

static void add_pictures(const finding *found, const page_data *page, text *out) {
    text_add(out, "<div class=\"pictures\">\n");
    add_text(&page->still, out);
    for (int i = 0; i < found->object_count; i++) {
        const wrong_object *object = &found->objects[i];
        add_place(text_string(&object->name), object->pixels, object->box, out);
    }
    if (found->object_count == 0 && finding_wrong(found) > 0) {
        add_place("all wrong pixels", finding_wrong(found), found->box, out);
    }
    add_text(&page->layers, out);
    text_add(out, "</div>\n");
}

static void add_finding(const finding *found, size_t number, text *out) {
    static const page_data nothing;
    const page_data *page = found->page ? found->page : &nothing;
    text_add(out, "<article class=\"check\" id=\"check-%zu\">\n<div class=\"top\"><header><h1>",
             number);
    add_verdict(found->verdict, out);
    text_add_markup(out, text_string(&found->name));
    text_add(out, "</h1>\n<p class=\"lead\">");
    add_lead(found, out);
    if (found->warning_count > 0) {
        text_add(out, " <small>%d warning%s below</small>", found->warning_count,
                 found->warning_count == 1 ? "" : "s");
    }
    text_add(out, "</p>\n<dl class=\"sides\">\n");
    add_text(&page->sides, out);
    text_add(out, "</dl></header>\n");
    if (page->still.length > 0) {
        add_pictures(found, page, out);
    }
    text_add(out, "</div>\n");
    add_text(&page->sources, out);
    add_summary(found, out);
    text_add(out, "</article>\n");
}

static void add_row(const finding *found, size_t number, text *out) {
    text_add(out, "<li data-verdict=\"%s\"><a href=\"#check-%zu\">", verdict_name(found->verdict),
             number);
    add_verdict(found->verdict, out);
    text_add(out, "<span class=\"name\">");
    text_add_markup(out, text_string(&found->name));
    text_add(out, "</span> <span class=\"lead\">");
    add_lead(found, out);
    text_add(out, "</span></a></li>\n");
}

static void add_overview(const tide_report *report, text *out) {
    text_add(out, "<nav id=\"steps\" aria-label=\"Checks\"><a href=\"#overview\">All checks</a>"
                  "</nav>\n<section id=\"overview\">\n<h1>");
    add_verdict(report_verdict(report), out);
    describe_totals(report, out);
    text_add(out, "</h1>\n<ol>\n");
    for (size_t k = 0; k < COUNT_OF(worst_first); k++) {
        for (size_t i = 0; i < report->count; i++) {
            if (report->findings[i].verdict == worst_first[k]) {
                add_row(&report->findings[i], i + 1, out);
            }
        }
    }
    text_add(out, "</ol>\n</section>\n");
}

void report_as_html(const tide_report *report, text *out) {
    text_add(out,
             "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width\">\n"
             "<title>%s - tidemark</title>\n<style>\n%s%s%s%s</style>\n<main>\n",
             verdict_words[report_verdict(report)], page_theme_style, page_check_style,
             page_overview_style, page_viewer_style);
    if (report_is_list(report)) {
        add_overview(report, out);
    }
    for (size_t i = 0; i < report->count; i++) {
        add_finding(&report->findings[i], i + 1, out);
    }
    text_add(out, "</main>\n%s", page_viewer_markup);
    add_result_table(out);
    add_script(out);
    text_add(out, "</html>\n");
}
