/* The rehearsal adds up the memory that the scene's parts will take. */
#include "base/strings.h"
#include "scene/read/reader.h"

#include <stdlib.h>

bool count_memory(scene_reader *reader, const json_node *node, uint64_t bytes) {
    return !reader->rehearsing || budget_spend(&reader->memory, bytes, node->error) || BLAME(node);
}

bool count_shared_memory(scene_reader *reader, const json_node *node, uint64_t bytes,
                         const char *format, ...) {
    if (!reader->rehearsing) {
        return true;
    }
    va_list arguments;
    va_start(arguments, format);
    char *key = string_format_list(format, arguments);
    va_end(arguments);
    const bool known = key && json_object_get(reader->counted, key);
    const bool noted = key && json_object_set_new_nocheck(reader->counted, key, json_null()) == 0;
    free(key);
    return noted ? known || count_memory(reader, node, bytes) : FAIL_MEMORY(node->error);
}

bool count_reflection(const asset_site *site, const json_node *node) {
    const scene *world = site->reader->world;
    const uint64_t pixels = (uint64_t)world->width * (uint64_t)world->height;
    return !(site->object->stage->traits & STAGE_MIRRORS) ||
           count_shared_memory(site->reader, node, pixels * (world->linear ? sizeof(float[4]) : 4),
                               "reflection\t%a", site->object->transform.m[1][3]);
}
