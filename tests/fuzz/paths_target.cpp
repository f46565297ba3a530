#include <algorithm>
#include <string>
#include <vector>

#include "history/placed_runs.h"
#include "invariants.h"
#include "sources/placement.h"
#include "sources/selection.h"
#include "targets.h"
#include "text/strings.h"

namespace tcid::fuzz {
namespace {

// Each run's label and number of files.
std::vector<std::pair<std::string, int>> RunsAmong(const FileVersions& files, const config::Source& source) {
  constexpr Time kNow = kEarliestPossibleTime + 15'000 * kDay;
  const std::unique_ptr<store::Store> store = store::Store::InMemory();
  store->Write(source.name, [&files](store::SourceWriter& writer) {
    for (const auto& file : files) writer.AddVersion(*file, "");
  });
  std::vector<std::pair<std::string, int>> described;
  for (auto& [stream, rows] : history::AllRunsOf(*store, {.sources = {source}}, kNow)) {
    const std::vector<runs::OrderedRun> runs = runs::OrderRuns(rows, {&source, 1}, kNow).runs;
    Require(std::ranges::is_sorted(runs, {}, [](const auto& run) { return run.when.time; }),
            "runs are in the order of time");
    for (const runs::OrderedRun& run : runs) {
      RequireUtf8(run.Label(), "a run's id");
      Require(run.row->outline.files > 0, "a run has files");
      described.emplace_back(run.Label(), run.row->outline.files);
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
  const auto runs = RunsAmong(files, source);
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
