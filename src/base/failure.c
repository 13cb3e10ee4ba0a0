#include "base/failure.h"

#include "base/system.h"

void message_set(char message[MESSAGE_CAPACITY], const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)system_format(message, MESSAGE_CAPACITY, format, arguments);
    va_end(arguments);
}

void failure_set(failure *error, tide_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)system_format(error->message, MESSAGE_CAPACITY, format, arguments);
    va_end(arguments);
}

void failure_prefix(failure *error, const char *format, ...) {
    const failure inner = *error;
    char place[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)system_format(place, MESSAGE_CAPACITY, format, arguments);
    va_end(arguments);
    failure_set(error, inner.status, "%s: %s", place, inner.message);
}

void warn_user(const warning_sink *sink, const char *format, ...) {
    if (!sink || !sink->report) {
        return;
    }
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)system_format(message, MESSAGE_CAPACITY, format, arguments);
    va_end(arguments);
    sink->report(sink->user, message);
}
