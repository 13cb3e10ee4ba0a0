#include "check/report/page/markup.h"

void markup_base64(text *out, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        const size_t count = size - at < 3 ? size - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++) {
            bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        }
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i <= count; i++) {
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        }
        text_add_bytes(out, group, sizeof group);
    }
}

void markup_bytes(text *out, const char *bytes, size_t size) {
    text plain = {0};
    for (size_t i = 0; i < size; i++) {
        const bool is_tab = bytes[i] == '\t';
        text_add_bytes(&plain, is_tab ? "    " : bytes + i, is_tab ? 4 : 1);
    }
    text_make_printable(&plain);
    text_add_markup(out, text_string(&plain));
    out->failed |= plain.failed;
    text_free(&plain);
}
