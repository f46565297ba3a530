#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/config.h"
#include "results/report.h"
#include "results/run.h"
#include "runs/merge/junit_names.h"
#include "sources/placement.h"
#include "text/texts.h"

namespace tcid::runs {

// One file of a run, with what its path and its source add.
struct RunPart {
  Report report;  // With the ids of the store's texts.
  std::string path;
  std::string suite;  // Only the report's jobs of this suite belong to the run.
  sources::Placement place;
  std::optional<text::Pattern> model_pattern;
  config::Duplicates duplicates = config::Duplicates::kWorst;
};

// Combines a run's files. JUnit files add up, with each test once in each cell. Of two transformers files on one job,
// the later attempt wins, or else the later part. The run's hardware, id and time are left to the caller.
Run Merge(std::vector<RunPart> parts, const std::vector<std::string>& junit_properties, text::Texts& texts,
          JunitNames& names);

}  // namespace tcid::runs
