#include "check/report/page/results.h"

/* Failing is warm and passing is cool. An excuse's sentence says what GPUs may do. */
static const struct {
    unsigned color;
    const char *label, *sentence;
} looks[RESULT_COUNT] = {
    [EXCUSE_ROUNDING] = {0x2b3f5c, "rounding", "GPUs may round a stored value either way."},
    [EXCUSE_EDGE] = {0x3fa7ff, "triangle edge",
                     "GPUs may place a triangle's edge a fraction of a pixel apart."},
    [EXCUSE_FILTERING] = {0x35c98b, "texture filtering",
                          "GPUs may filter textures with only a few bits."},
    [EXCUSE_TARGET] = {0x6a6fe0, "blending",
                       "GPUs may round a colour before they blend it or read it back."},
    [EXCUSE_FLOAT_ERROR] = {0x2fd5d5, "shader arithmetic",
                            "GPUs may err this much in the shader's arithmetic."},
    [EXCUSE_DEPTH_TIE] = {0x9ad96a, "depth tie",
                          "Two surfaces are too close here for a depth buffer to tell apart."},
    [EXCUSE_MIP_LEVEL] = {0x1f8a70, "mip level", "GPUs may choose and make mips differently."},
    [EXCUSE_COMBINED] = {0xa9c4e8, "several small errors",
                         "Errors that GPUs may make add up to this much here."},
    [EXCUSE_SLIVER] = {0xffffff, "sliver",
                       "It is outside its range, but alone, at an edge and like its neighbours: "
                       "GPUs may hit or miss a very thin triangle."},
    [EXCUSE_LIMIT] = {0x3f6fbf, "within the limit",
                      "It differs by no more than the tolerance that was given."},
    [EXCUSE_UNDETERMINED] = {0xb77dff, "undetermined",
                             "The shader lets GPUs draw anything in this range."},
    [EXCUSE_PRECISION] = {0x7fb0b8, "low precision",
                          "A mobile GPU may keep this value in half floats."},
    [RESULT_SAME] = {0x303030, "same", "The capture has the reference's value."},
    [RESULT_IGNORED] = {0x6b6552, "ignored", "A mask or a rectangle leaves this pixel out."},
    [RESULT_OUTSIDE] = {0xff2a1a, "outside its range", "The capture is outside what is allowed."},
    [RESULT_DRIFT] = {0xff2a1a, "off with its neighbours",
                      "A lone pixel may be this far off. Too many here are off together for that "
                      "to be chance, so each is held to a narrower range."},
    [RESULT_LATE] = {0xff2a1a, "fits another time",
                     "A lone pixel may be this far off. But the frame is off in step with its "
                     "motion, so each pixel that another time mends is held to a narrower range."}};

unsigned result_color(int result) {
    return looks[result].color;
}

void add_result_table(text *out) {
    text_add(out, "<template id=\"results\">\n");
    for (int result = 0; result < RESULT_COUNT; result++) {
        const char *kind = result < EXCUSE_COUNT  ? "excused"
                           : result_fails(result) ? "wrong"
                                                  : looks[result].label;
        text_add(out, "<p data-kind=\"%s\" data-color=\"#%06x\" data-label=\"%s\">%s</p>\n", kind,
                 looks[result].color, looks[result].label, looks[result].sentence);
    }
    text_add(out, "</template>\n");
}
