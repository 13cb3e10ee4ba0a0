#include "base/strings.h"

#include <stdlib.h>
#include <string.h>

char *string_format_list(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = system_format(NULL, 0, format, arguments);
    char *text = length < 0 ? NULL : malloc((size_t)length + 1);
    if (text) {
        (void)system_format(text, (size_t)length + 1, format, again);
    }
    va_end(again);
    return text;
}

char *string_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = string_format_list(format, arguments);
    va_end(arguments);
    return text;
}

static int lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool string_starts_like(const char *text, const char *start) {
    while (*start && lower_case(*text) == lower_case(*start)) {
        text++;
        start++;
    }
    return !*start;
}

bool string_is_like(const char *text, const char *other) {
    return string_starts_like(text, other) && !text[strlen(other)];
}
