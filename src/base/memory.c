#include "base/memory.h"

#include "base/system.h"

enum { HUGE_PAGE = 2 << 20 };

/* Huge pages save page faults, and the TLB misses of a tile's scattered rows. */
void *allocate_aligned(size_t size) {
    const bool huge = size >= HUGE_PAGE;
    return system_allocate(size, huge ? HUGE_PAGE : CACHE_LINE, huge);
}
