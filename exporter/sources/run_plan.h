#pragma once

#include <compare>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/config.h"
#include "results/file_version.h"
#include "sources/placement.h"

namespace tcid::sources {

// The runs of one suite on one hardware form a lane.
struct LaneId {
  std::string hardware;
  std::string suite;

  auto operator<=>(const LaneId&) const = default;
};

struct RunFile {
  const FileVersion* version = nullptr;
  const config::Source* source = nullptr;
  Placement place;
  SuiteSize part;  // The part of the file that belongs to this run, under the suite's name in the file.
};

// The files that make one run.
struct PlannedRun {
  std::string id;    // The `run` label.
  std::string slot;  // Unique in its lane, and the same for as long as the run, or its replacement, exists.
  Time time;
  std::vector<RunFile> files;  // Never empty. A later file overrides an earlier one where both report on one job.

  const Placement& place() const { return files.front().place; }
  const config::Source& source() const { return *files.front().source; }
  bool Has(Format format) const;
};

struct PassedOver {
  LaneId lane;
  PlannedRun run;
  std::string reason;
};

struct RunPlan {
  std::map<LaneId, std::vector<PlannedRun>> lanes;  // Oldest run first. No lane is empty.
  std::vector<PassedOver> passed_over;              // Such as a branch's run beside the day's own.
};

// Groups files into runs. The result does not depend on the order of `files`, and points into both arguments.
// Files of other sources, and forgotten ones, are left out.
RunPlan PlanRuns(std::span<const FileVersion> files, std::span<const config::Source> sources);

}  // namespace tcid::sources
