/* Text that does not depend on the host program's locale. */
#ifndef BASE_STRINGS_H
#define BASE_STRINGS_H

#include "base/system.h"

/* For free(), or null when memory runs out. */
__attribute__((format(printf, 1, 2))) char *string_format(const char *format, ...);
__attribute__((format(printf, 1, 0))) char *string_format_list(const char *format,
                                                               va_list arguments);

/* These ignore the case of ASCII letters. */
bool string_starts_like(const char *text, const char *start);
bool string_is_like(const char *text, const char *other);

#endif
