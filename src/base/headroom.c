#include "base/headroom.h"

#include "base/system.h"

bool headroom_check(size_t size, failure *error) {
    return system_could_allocate(size) || FAIL_MEMORY(error);
}
