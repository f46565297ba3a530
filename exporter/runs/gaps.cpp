#include "runs/gaps.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "results/suites.h"
#include "text/encoding.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

constexpr std::size_t kMostGapsNamed = 5;

bool WouldBePartOf(const PlannedRun& run, const StreamId& stream, const UnreadFile& file,
                   const sources::Placement& place) {
  const auto is_same_source = [&file](const RunFile& it) { return it.source->name == file.source; };
  // The last good content of a path stands in for a later one that is bad.
  const auto is_same_path = [&](const RunFile& it) { return is_same_source(it) && it.version->path == file.path; };
  if (place.hardware != stream.hardware || std::ranges::any_of(run.files, is_same_path)) return false;
  if (place.folder.empty() && (std::ranges::none_of(run.files, is_same_source) || place.date != run.place().date)) {
    return false;
  }
  if (!place.suite.empty()) return place.suite == stream.suite;
  // A results file has every count and every failure of its suite, so nothing that is missing could hide one.
  if (run.Has(Format::kResults)) return false;
  const std::optional<std::string_view> suite = SuiteInPath(file.path);
  return run.Has(Format::kJunit) ? !suite : suite == stream.suite;
}

}  // namespace

std::vector<UnreadFile> ListUnreadFiles(std::span<const config::Source> sources, store::Store& store) {
  std::vector<UnreadFile> files;
  for (const config::Source& source : sources) {
    for (const auto& [path, state] : store.FilesWithProblems(source.name)) {
      files.push_back({source.name, path, state.problem->message});
    }
  }
  return files;
}

std::string MissingShards(const PlannedRun& run) {
  const int declared = run.ShardsDeclared();
  const std::set<std::string> present = run.ShardsIn();
  std::set<std::string_view> jobs;
  for (const RunFile& file : run.files) jobs.insert(file.place.job);
  // Where no path names a shard, each file is one.
  const auto missing = declared - (present.empty() ? std::ssize(jobs) : std::ssize(present));
  if (missing <= 0) return "";

  // Shards can be named if they are numbered, from 0 or from 1.
  std::set<int> numbers;
  for (const std::string& shard : present) numbers.insert(text::ParseNumber<int>(shard).value_or(-1));
  std::vector<int> absent;
  const int first = numbers.contains(0) ? 0 : 1;
  for (int shard = first; shard < first + declared && absent.size() <= kMostGapsNamed; ++shard) {
    if (!numbers.contains(shard)) absent.push_back(shard);
  }
  if (present.empty() || std::ssize(absent) != missing) return fmt::format("{} of {} shards", missing, declared);
  return fmt::format("{} {} of {}", missing == 1 ? "shard" : "shards", fmt::join(absent, ", "), declared);
}

void NoteGaps(const StreamId& stream, std::span<const UnreadFile> unread, std::span<const config::Source> sources,
              StreamPlan& plan) {
  std::map<std::string_view, PlannedRun*> by_folder;  // The newest run stands for all that have no folder.
  for (PlannedRun& run : plan.runs) {
    by_folder[run.place().folder] = &run;
    if (std::string shards = MissingShards(run); !shards.empty()) {
      run.gaps.push_back({Gap::Kind::kMissingShards, "it lacks " + shards});
    }
  }
  for (const UnreadFile& file : unread) {
    const auto source = std::ranges::find(sources, file.source, &config::Source::name);
    if (source == sources.end()) continue;
    const auto place = sources::Place(file.path, *source);
    const auto run = place ? by_folder.find(place->folder) : by_folder.end();
    if (run == by_folder.end() || run->second->gaps.size() == kMostGapsNamed) continue;
    if (!WouldBePartOf(*run->second, stream, file, *place)) continue;
    run->second->gaps.push_back(
        {Gap::Kind::kUnreadFile, text::Printable(fmt::format("{} could not be read: {}", file.path, file.problem))});
  }
}

}  // namespace tcid::runs
