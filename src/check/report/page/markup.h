/* Putting bytes into a page. */
#ifndef CHECK_REPORT_PAGE_MARKUP_H
#define CHECK_REPORT_PAGE_MARKUP_H

#include "check/text.h"

#include <stdint.h>

void markup_base64(text *out, const uint8_t *bytes, size_t size);
/* A user's bytes, whatever they are, as the text of an element or of a quoted attribute. */
void markup_bytes(text *out, const char *bytes, size_t size);

#endif
