#pragma once

#include "runs/junit_run.h"

namespace tcid::runs {

// Some runners list every test in every shard, and mark those of other shards as skipped. This drops such skips.
// A test that all shards skip, or a module that none can collect, is left once.
//
// Shards are told from the cells of a matrix by their tests: most of a shard's tests ran in one file only.
void JoinShards(JunitRun& run);

}  // namespace tcid::runs
