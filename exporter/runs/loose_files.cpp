#include "runs/loose_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "sources/cell.h"
#include "sources/path_names.h"
#include "text/dates.h"
#include "text/strings.h"

namespace tcid::runs {
namespace {

using namespace std::chrono_literals;

// Two files with the same tests are two runs if they are this far apart. Closer ones may be cells of a matrix.
constexpr Duration kBetweenNumberedFolders = 1min;
constexpr Duration kBetweenNumberedFiles = 1h;
constexpr Duration kBetweenAnyFiles = 12h;

using SourceAndPath = std::pair<const config::Source*, std::string>;

SourceAndPath PathOf(const RunFile& file) { return {file.source, file.version->path}; }

std::optional<Time> StartedAt(const RunFile& file) {
  const std::optional<Time> stated = file.version->header.AnyTimestamp();
  return stated >= kEarliestPossibleTime && stated <= file.version->arrived + 30 * kDay ? stated : std::nullopt;
}

// By their timestamps if both have one.
Duration Apart(const RunFile& a, const RunFile& b) {
  const std::optional<Time> a_started = StartedAt(a);
  const std::optional<Time> b_started = StartedAt(b);
  return std::chrono::abs(a_started && b_started ? *a_started - *b_started : a.Written() - b.Written());
}

// Files with the same tests almost surely share one of these, which spares comparing each file with every other.
std::span<const std::uint32_t> FirstTestsOf(const RunFile& file) {
  const std::vector<std::uint32_t>& hashes = file.version->tests.hashes();
  return std::span(hashes).first(std::min<std::size_t>(hashes.size(), 6));
}

// Of files that were copied together, the timestamps tell the real order.
void SortLooseFiles(std::vector<RunFile>& files) {
  std::ranges::sort(files, {}, [](const RunFile& file) {
    return std::make_tuple(PlaceAmongLooseFiles(file), file.Written(), std::cref(file.version->path),
                           std::cref(file.version->source), file.version->id);
  });
  for (auto first = files.begin(); first != files.end();) {
    std::set<SourceAndPath> paths;
    const auto end = std::find_if(first, files.end(), [&](const RunFile& file) {
      return PlaceAmongLooseFiles(file) > PlaceAmongLooseFiles(*first) + kCopiedTogether ||
             file.place.date != first->place.date || !paths.insert(PathOf(file)).second;
    });
    if (std::all_of(first, end, StartedAt)) std::ranges::stable_sort(first, end, {}, StartedAt);
    first = end;
  }
}

// How far apart two files with the same tests must be for each to be a run.
Duration BetweenRuns(const RunFile& a, const RunFile& b) {
  if (sources::WithoutNumbers(a.version->path) != sources::WithoutNumbers(b.version->path)) return kBetweenAnyFiles;
  if (a.place.time_of_day != b.place.time_of_day) return Duration(0);
  const bool only_folders_differ = text::FileName(a.version->path) == text::FileName(b.version->path);
  const bool is_same_cell = sources::Cell(a.place.job).words == sources::Cell(b.place.job).words;
  return only_folders_differ && is_same_cell ? kBetweenNumberedFolders : kBetweenNumberedFiles;
}

// The run that loose files are joining.
class PresentRun {
 public:
  void Add(RunFile file) {
    paths_.insert(PathOf(file));
    if (!date_) date_ = file.place.date;
    for (const std::uint32_t test : FirstTestsOf(file)) first_holder_.try_emplace(test, files_.size());
    files_.push_back(std::move(file));
  }

  // Empty if the file joins this run.
  std::optional<RunStart> WhyItStartsARun(const RunFile& file) const {
    const auto because = [&file](const std::string& reason) {
      return RunStart{fmt::format("{} starts this run: {}.", file.version->path, reason)};
    };
    if (files_.empty() || (date_ && file.place.date && date_ != file.place.date)) return RunStart();
    if (file.HoldsVerdicts()) return std::nullopt;
    if (paths_.contains(PathOf(file))) return because("it was written again");
    // A path that earlier runs have had is a part of every run, however late it comes.
    if (file.version->is_rewrite || file.place.attempt > 1 || sources::Cell(file.place.job).retry > 0)
      return std::nullopt;

    if (const RunFile* same = WithSameTests(file); same != nullptr && Apart(file, *same) >= BetweenRuns(file, *same)) {
      const std::string& other = same->version->path;
      const std::string apart = text::FormatDuration(Apart(file, *same));
      RunStart start = because(fmt::format("it has the same tests as {}, and they are {} apart", other, apart));
      if (BetweenRuns(file, *same) == kBetweenNumberedFolders && Apart(file, *same) < kBetweenNumberedFiles) {
        start.ambiguity = {other, file.version->path, fmt::format("are taken for two runs, only {} apart", apart)};
      }
      return start;
    }
    const RunFile& previous = files_.back();
    const Duration pause = std::min(Apart(file, previous), file.Written() - previous.Written());
    if ((date_ && file.place.date) || previous.source != file.source ||
        pause < std::max(kBetweenAnyFiles, file.source->wait)) {
      return std::nullopt;
    }
    return because(fmt::format("it came {} after the last file", text::FormatDuration(pause)));
  }

  std::vector<RunFile> TakeFiles() { return std::exchange(*this, {}).files_; }

 private:
  // The first file of the run that holds the same tests, and is not known to be another shard or attempt.
  const RunFile* WithSameTests(const RunFile& file) const {
    const auto role = [](const RunFile& it) {
      return std::tie(it.source, it.version->header.format, it.place.attempt, it.place.shard, it.place.model,
                      it.place.mode);
    };
    for (const std::uint32_t test : FirstTestsOf(file)) {
      const auto holder = first_holder_.find(test);
      if (holder == first_holder_.end()) continue;
      const RunFile& other = files_[holder->second];
      if (role(other) == role(file) && other.version->tests.HasSameTestsAs(file.version->tests)) return &other;
    }
    return nullptr;
  }

  std::vector<RunFile> files_;
  std::optional<Time> date_;
  std::set<SourceAndPath> paths_;
  std::map<std::uint32_t, std::size_t> first_holder_;  // A file's index, by test.
};

}  // namespace

Time PlaceAmongLooseFiles(const RunFile& file) {
  const sources::Placement& place = file.place;
  if (!place.date) return file.Written();
  if (place.time_of_day) return *place.date + *place.time_of_day;
  return std::clamp(file.Written(), *place.date, *place.date + kDay - Duration(1));
}

std::vector<LooseRun> GroupLooseFiles(std::vector<RunFile> files) {
  SortLooseFiles(files);
  std::vector<LooseRun> runs;
  PresentRun present;
  for (RunFile& file : files) {
    if (std::optional<RunStart> start = present.WhyItStartsARun(file)) {
      Time since = PlaceAmongLooseFiles(file);
      if (!runs.empty()) {
        runs.back().files = present.TakeFiles();
        since = std::max(since, runs.back().since + Duration(1));
      }
      runs.push_back({.start = std::move(*start), .since = since});
    }
    present.Add(std::move(file));
  }
  if (!runs.empty()) runs.back().files = present.TakeFiles();
  return runs;
}

}  // namespace tcid::runs
