#include <algorithm>
#include <string>
#include <vector>

#include "invariants.h"
#include "runs/run_plan.h"
#include "sources/placement.h"
#include "sources/selection.h"
#include "targets.h"
#include "text/strings.h"

namespace tcid::fuzz {
namespace {

std::vector<StableRunId> RunsAmong(const FileVersions& files, const config::Source& source) {
  std::vector<StableRunId> described;
  for (const auto& [stream, plan] : runs::PlanRuns(files, {&source, 1}, kEarliestPossibleTime + 15'000 * kDay)) {
    const std::vector<runs::PlannedRun>& runs = plan.runs;
    Require(std::ranges::is_sorted(runs, {}, &runs::PlannedRun::time), "runs are in the order of time");
    for (const runs::PlannedRun& run : runs) {
      RequireUtf8(run.id, "a run's id");
      Require(!run.files.empty(), "a run has files");
      described.push_back(run.stable_id);
    }
  }
  return described;
}

void PlaceAll(std::string_view lines, const config::Source& source) {
  FileVersions files;
  for (const std::string_view path : text::Split(lines, '\n')) {
    if (!sources::Select(path, source)) continue;
    const Result<sources::Placement> place = sources::Place(path, source);
    if (!place) continue;
    Require(!place->hardware.empty(), "a file that is placed has a hardware");
    for (const std::string* name : {&place->hardware, &place->run_id, &place->suite, &place->model}) {
      RequireUtf8(*name, "a name from a path");
    }
    const auto id = static_cast<std::int64_t>(files.size()) + 1;
    files.push_back(
        std::make_shared<FileVersion>(FileVersion{.id = id,
                                                  .source = source.name,
                                                  .path = std::string(path),
                                                  .hash = files.size(),
                                                  .modified = kEarliestPossibleTime + id * kDay,
                                                  .arrived = kEarliestPossibleTime + id * kDay,
                                                  .header = {.suites = {{"models", static_cast<int>(path.size())}}}}));
  }
  const std::vector<StableRunId> runs = RunsAmong(files, source);
  std::ranges::reverse(files);
  Require(RunsAmong(files, source) == runs, "runs do not depend on the order of files");
}

}  // namespace

// One path a line.
void Paths(std::string_view input) {
  static const text::Pattern kLayout(
      R"((?P<date>[^/]*)/(?P<hardware>[^/]*)/(?P<run>[^/]*)/(?P<suite>[^/]*)/(?P<gpu_mode>[^/]*)/(?P<model>.*)\.xml)");
  PlaceAll(input, {.name = "plain", .hardware = "cpu"});
  PlaceAll(input, {.name = "patterned", .pattern = kLayout});
}

}  // namespace tcid::fuzz
