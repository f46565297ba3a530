#pragma once

#include <functional>
#include <string>
#include <vector>

#include "results/run_row.h"
#include "runs/run_files.h"

namespace tcid::runs {

// Build caches copy old reports into new runs. This tells whether another run has a file with the same bytes.
using IsInAnotherRun = std::function<bool(const RunFile&)>;

// A run's time, from its own folder and files. Times before 1990 or after `latest_possible` are not used, and each
// that is not gets a sentence in `warnings`.
RunTime TimeOfRun(const RunFiles& run, Time now, Time latest_possible, const IsInAnotherRun& is_in_another_run,
                  std::vector<std::string>& warnings);

}  // namespace tcid::runs
