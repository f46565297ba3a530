#include "runs/run_plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "runs/daily_choice.h"
#include "sources/selection.h"
#include "text/dates.h"

namespace tcid::runs {
namespace {

std::map<StreamId, std::vector<RunFile>> FilesByStream(std::span<const FileVersion> files,
                                                       std::span<const config::Source> sources) {
  std::map<StreamId, std::vector<RunFile>> streams;
  for (const FileVersion& file : files) {
    const auto source = std::ranges::find(sources, file.source, &config::Source::name);
    if (source == sources.end() || (file.header.format == Format::kCollated && !source->collated)) continue;
    const auto place = sources::Place(file.path, *source);
    if (!place) continue;
    for (const SuiteSize& part : file.header.suites) {
      const bool renamed = !place->suite.empty() && &part == &file.header.suites.front();
      const std::string& suite = renamed ? place->suite : part.suite;
      if (sources::WantsSuite(*source, suite))
        streams[{place->hardware, suite}].push_back({&file, &*source, *place, part});
    }
  }
  return streams;
}

// Files with no run folder, which must be added in the order in which they were written.
class LooseRuns {
 public:
  void Add(RunFile file) {
    const std::optional<Time> date = file.place.date;
    const auto dated = date ? by_date_.find(*date) : by_date_.end();
    std::size_t target = runs_.size();
    if (dated != by_date_.end()) target = dated->second;
    if (!date && !runs_.empty()) target = present_;
    const Path path{file.version->source, file.version->path};
    if (target == runs_.size() || paths_[target].contains(path)) {
      target = runs_.size();
      runs_.push_back({.stable_id = fmt::format("file {}", file.version->id)});
      paths_.emplace_back();
    }
    paths_[target].insert(path);
    runs_[target].files.push_back(std::move(file));
    if (date) by_date_[*date] = target;
    if (!date || *date == by_date_.rbegin()->first) present_ = target;
  }

  std::vector<PlannedRun> Take() && { return std::move(runs_); }

 private:
  using Path = std::pair<std::string_view, std::string_view>;

  std::vector<PlannedRun> runs_;
  std::vector<std::set<Path>> paths_;
  std::map<Time, std::size_t> by_date_;
  std::size_t present_ = 0;
};

bool IsForgotten(const RunFile& file) {
  return std::ranges::find(file.version->forgotten, file.part.suite) != file.version->forgotten.end();
}

std::vector<PlannedRun> Group(std::vector<RunFile> files) {
  std::ranges::sort(files, {}, [](const RunFile& file) {
    return std::tie(file.version->modified, file.version->path, file.version->source, file.version->id);
  });
  LooseRuns loose;
  std::map<std::string, std::vector<RunFile>> folders;
  for (RunFile& file : files) {
    if (file.place.folder.empty()) {
      loose.Add(std::move(file));
      continue;
    }
    // A path has several versions here if it was a loose file under earlier settings.
    std::vector<RunFile>& folder = folders[file.place.folder];
    const auto same_path = [&file](const RunFile& other) {
      return other.version->path == file.version->path && other.source == file.source && !IsForgotten(other);
    };
    std::erase_if(folder, same_path);
    folder.push_back(std::move(file));
  }
  std::vector<PlannedRun> runs = std::move(loose).Take();
  for (auto& [folder, members] : folders)
    runs.push_back({.stable_id = "folder " + folder, .files = std::move(members)});
  return runs;
}

// A run folder is forgotten with whatever lands in it later. Loose files are forgotten one by one, since a new one
// joins the present run whichever that is.
void DropForgotten(std::vector<PlannedRun>& runs) {
  for (PlannedRun& run : runs) {
    const bool in_folder = !run.place().folder.empty();
    if (std::erase_if(run.files, IsForgotten) > 0 && in_folder) run.files.clear();
  }
  std::erase_if(runs, [](const PlannedRun& run) { return run.files.empty(); });
}

// How many files in run folders have each content.
using Copies = std::unordered_map<std::uint64_t, int>;

Copies CopiesInRunFolders(const std::vector<PlannedRun>& runs) {
  Copies copies;
  for (const PlannedRun& run : runs) {
    for (const RunFile& file : run.files) copies[file.version->hash] += file.place.folder.empty() ? 0 : 1;
  }
  return copies;
}

// Such as a folder called `latest`.
bool IsLooseCopy(const PlannedRun& run, const Copies& copies) {
  return run.place().folder.empty() &&
         std::ranges::all_of(run.files, [&copies](const RunFile& file) { return copies.at(file.version->hash) > 0; });
}

Time TimeOf(const PlannedRun& run, const Copies& copies) {
  const sources::Placement& place = run.place();
  if (place.date && !place.folder.empty()) return *place.date;
  // A report that other runs have too came from a build cache, with the timestamp of an older run.
  std::optional<std::pair<bool, Time>> best;
  for (const RunFile& file : run.files) {
    if (!file.version->header.timestamp) continue;
    const std::pair candidate(copies.at(file.version->hash) > 1, *file.version->header.timestamp);
    best = std::min(candidate, best.value_or(candidate));
  }
  // Whole seconds, so that folders which were copied in one go are ordered by their numbers.
  const Time time = std::chrono::floor<std::chrono::seconds>(best ? best->second : run.files.front().version->modified);
  return place.date && Midnight(time) != *place.date ? *place.date : time;
}

bool IsEarlier(const PlannedRun& a, const PlannedRun& b) {
  const auto order = [](const PlannedRun& run) {
    const FileVersion& first = *run.files.front().version;
    return std::tie(run.time, run.place().numbers, run.place().folder, first.modified, first.id);
  };
  return order(a) < order(b);
}

}  // namespace

bool PlannedRun::Has(Format format) const {
  return std::ranges::any_of(files, [format](const RunFile& file) { return file.version->header.format == format; });
}

RunPlan PlanRuns(std::span<const FileVersion> files, std::span<const config::Source> sources) {
  RunPlan plan;
  for (auto& [stream, stream_files] : FilesByStream(files, sources)) {
    // Forgotten files take part in the grouping, or their neighbours would move to other runs.
    std::vector<PlannedRun> grouped = Group(std::move(stream_files));
    const Copies copies = CopiesInRunFolders(grouped);
    DropForgotten(grouped);
    std::vector<PlannedRun> runs;
    for (PlannedRun& run : grouped) {
      run.time = TimeOf(run, copies);
      run.id = run.place().run_id;
      if (run.id.empty()) run.id = run.place().date ? text::FormatDate(run.time) : text::FormatTime(run.time);
      if (IsLooseCopy(run, copies)) {
        plan.passed_over.push_back({stream, std::move(run), "it is a copy of files in a run folder"});
      } else {
        runs.push_back(std::move(run));
      }
    }
    std::ranges::sort(runs, IsEarlier);
    KeepDailyRuns(stream, runs, plan.passed_over);
    if (!runs.empty()) plan.streams.emplace(stream, std::move(runs));
  }
  return plan;
}

}  // namespace tcid::runs
