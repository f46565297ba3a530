#pragma once

// Groups the files that have no run folder. docs/sources.md has the rules for users.

#include <vector>

#include "results/run_row.h"
#include "runs/run_files.h"

namespace tcid::runs {

struct LooseRun {
  std::vector<RunFile> files;
  RunStart start;
  Time since;  // Later than that of the run before.
};

// Where a file stands among the others: by the date or time in its name, and otherwise by when it was written.
Time PlaceAmongLooseFiles(const RunFile& file);

// Files that are written within this time of each other may have been copied, in any order.
inline constexpr Duration kCopiedTogether = std::chrono::minutes(1);

// Oldest first. A file joins the present run, unless it repeats a part of that run or comes long after it. So grouping
// can begin again at the first file of any run.
std::vector<LooseRun> GroupLooseFiles(std::vector<RunFile> files);

}  // namespace tcid::runs
