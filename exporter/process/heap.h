#pragma once

// We allocate in bursts, a few times a day, and glibc's defaults would keep each burst's memory for good.
namespace tcid::process {

// Call before any other thread starts.
void ConfigureHeap();

void ReleaseFreeMemory();

}  // namespace tcid::process
