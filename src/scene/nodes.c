/* Places in a JSON document, and messages about them. */
#include "scene/fields.h"

#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { PATH_CAPACITY = 512, QUOTE_CAPACITY = 80 };

json_node node_member(const json_node *parent, const char *key) {
    return (json_node){json_object_get(parent->value, key), parent, key, 0, parent->error};
}

json_node node_item(const json_node *parent, size_t index) {
    return (json_node){json_array_get(parent->value, index), parent, NULL, index, parent->error};
}

void node_blame(const json_node *node) {
    failure *error = node->error;
    char path[PATH_CAPACITY] = "";
    for (; node->parent; node = node->parent) {
        char rest[PATH_CAPACITY];
        memcpy(rest, path, sizeof rest);
        if (node->key) {
            (void)snprintf(path, sizeof path, "%s%.100s%.400s", node->parent->parent ? "." : "",
                           node->key, rest);
        } else {
            (void)snprintf(path, sizeof path, "[%zu]%.400s", node->index, rest);
        }
    }
    if (path[0]) {
        failure_prefix(error, "%s", path);
    }
}

void node_fail(const json_node *node, tide_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    node->error->status = status;
    (void)vsnprintf(node->error->message, sizeof node->error->message, format, arguments);
    va_end(arguments);
    node_blame(node);
}

static int append_to_quote(const char *piece, size_t size, void *quote) {
    const size_t used = strlen(quote);
    (void)snprintf((char *)quote + used, QUOTE_CAPACITY - used, "%.*s", (int)size, piece);
    return used + size < QUOTE_CAPACITY ? 0 : -1;
}

void node_refuse(const json_node *node, const char *format, ...) {
    char allowed[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(allowed, sizeof allowed, format, arguments);
    va_end(arguments);
    if (!node->value) {
        node_fail(node, TIDE_ERROR_INPUT, "missing; it must be %s", allowed);
        return;
    }
    char quote[QUOTE_CAPACITY] = "";
    const size_t flags = JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DBL_DIG);
    const bool cut = json_dump_callback(node->value, append_to_quote, quote, flags) != 0;
    node_fail(node, TIDE_ERROR_INPUT, "%s%s is not %s", quote, cut ? "..." : "", allowed);
}
