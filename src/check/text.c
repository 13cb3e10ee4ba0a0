#include "check/text.h"

#include "base/strings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_add_bytes(text *out, const char *bytes, size_t count) {
    if (!out->failed && out->length + count >= out->capacity) {
        const size_t capacity = 2 * (out->length + count) + 64;
        char *grown = realloc(out->data, capacity);
        out->failed = !grown;
        if (grown) {
            out->data = grown;
            out->capacity = capacity;
        }
    }
    if (!out->failed) {
        memcpy(out->data + out->length, bytes, count);
        out->length += count;
        out->data[out->length] = '\0';
    }
}

void text_add(text *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *piece = string_format_list(format, arguments);
    va_end(arguments);
    if (!piece) {
        out->failed = true;
        return;
    }
    text_add_bytes(out, piece, strlen(piece));
    free(piece);
}

/* The bytes of the printable character that starts here, or 0. */
static size_t character_size(const unsigned char *at) {
    static const unsigned least[] = {0, ' ', 0xa0, 0x800, 0x10000};
    const size_t size = *at < 0x80 ? 1 : *at < 0xc0 ? 0 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    unsigned code = size == 1 ? *at : *at & 0xffU >> size;
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (at[i] & 0x3fU);
    }
    const bool is_reserved = code == 0x7f || (code >= 0xd800 && code < 0xe000) || code == 0xfffe ||
                             code == 0xffff || code > 0x10ffff;
    return code < least[size] || is_reserved ? 0 : size;
}

void text_make_printable(text *words) {
    for (size_t at = 0; at < words->length;) {
        const size_t size = character_size((const unsigned char *)words->data + at);
        if (size == 0) {
            words->data[at++] = '?';
        }
        at += size;
    }
}

void text_add_markup(text *out, const char *plain) {
    for (const char *at = plain; *at; at++) {
        if (strchr("<>&\"'", *at)) {
            text_add(out, "&#%d;", *at);
        } else {
            text_add_bytes(out, at, 1);
        }
    }
}

void text_free(text *out) {
    free(out->data);
    *out = (text){0};
}
