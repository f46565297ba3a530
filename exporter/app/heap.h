#pragma once

#include <malloc.h>

// We allocate in bursts, a few times a day, and glibc's defaults would keep each burst's memory for good.
namespace tcid::app {

// Call before any other thread starts.
inline void ConfigureHeap() {
  constexpr int kOwnMappingFrom = 4 << 20;
  mallopt(M_ARENA_MAX, 2);  // Each arena keeps its own free memory, and there would be eight for each core.
  mallopt(M_MMAP_THRESHOLD, kOwnMappingFrom);
  mallopt(M_TRIM_THRESHOLD, 2 * kOwnMappingFrom);
}

inline void ReleaseFreeMemory() { malloc_trim(0); }

}  // namespace tcid::app
