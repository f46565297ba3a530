#include "process/heap.h"

#include <malloc.h>

namespace tcid::process {

void ConfigureHeap() {
  constexpr int kOwnMappingFrom = 4 << 20;
  mallopt(M_ARENA_MAX, 2);  // Each arena keeps its own free memory, and there would be eight for each core.
  mallopt(M_MMAP_THRESHOLD, kOwnMappingFrom);
  mallopt(M_TRIM_THRESHOLD, 2 * kOwnMappingFrom);
}

void ReleaseFreeMemory() { malloc_trim(0); }

}  // namespace tcid::process
