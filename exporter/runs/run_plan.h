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

namespace tcid::runs {

// The runs of one suite on one hardware form a stream.
struct StreamId {
  std::string hardware;
  std::string suite;

  auto operator<=>(const StreamId&) const = default;
};

struct RunFile {
  const FileVersion* version = nullptr;
  const config::Source* source = nullptr;
  sources::Placement place;
  SuiteSize part;  // The part of the file that belongs to this run, under the suite's name in the file.
};

// The files that make one run.
struct PlannedRun {
  std::string id;         // The `run` label.
  std::string stable_id;  // Unique in its stream, and the same for as long as the run, or its replacement, exists.
  Time time;
  std::vector<RunFile> files;  // Never empty. A later file overrides an earlier one where both report on one job.

  const sources::Placement& place() const { return files.front().place; }
  const config::Source& source() const { return *files.front().source; }
  bool Has(Format format) const;
};

struct PassedOver {
  StreamId stream;
  PlannedRun run;
  std::string reason;
};

struct RunPlan {
  std::map<StreamId, std::vector<PlannedRun>> streams;  // Oldest run first. No stream is empty.
  std::vector<PassedOver> passed_over;                  // Such as a branch's run beside the day's own.
};

// Groups files into runs. The result does not depend on the order of `files`, and points into both arguments.
// Files of other sources, and forgotten ones, are left out.
RunPlan PlanRuns(std::span<const FileVersion> files, std::span<const config::Source> sources);

}  // namespace tcid::runs
