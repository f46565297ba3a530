#include "history/hold_back.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/baseline.h"

namespace tcid::history {
namespace {

using RecentRuns = std::span<const RecentRun>;

struct Missing {
  MissingPart part;
  std::string words;
};

RecentRuns LastOf(RecentRuns runs, std::size_t count) { return runs.last(std::min(runs.size(), count)); }

std::optional<Missing> MissingKnownFiles(const RunOutline& run, const RunOutline& last) {
  if (!run.results_file.empty()) return std::nullopt;
  if (!last.results_file.empty()) return Missing{MissingPart::kResultsFile, last.results_file};
  for (const GpuMode mode : kGpuModes) {
    if (last.has_mode[mode] && !run.has_mode[mode]) {
      return Missing{MissingPart::kGpuMode, fmt::format("the {}-GPU results", Name(mode))};
    }
  }
  return std::nullopt;
}

std::int64_t TestsOf(const RecentRun& run) { return (*run.entry.summary)[analysis::Scope::kAll].counts.Total(); }

// A few tests or models come and go in any CI. It takes a tenth of them, or a file too, to make a run smaller.
std::optional<Missing> MissingComparedWith(const RecentRun& run, const RecentRun& earlier) {
  const int models = earlier.entry.summary->present_models;
  if (const int lacking = models - run.entry.summary->present_models; 10 * lacking > models) {
    return Missing{MissingPart::kModels, fmt::format("{} of the usual {} models", lacking, models)};
  }
  const std::int64_t lacking = TestsOf(earlier) - TestsOf(run);
  const bool lacks_files = run.outline->files < earlier.outline->files;
  if (lacking <= 0 || !run.outline->results_file.empty() || (!lacks_files && 10 * lacking <= TestsOf(earlier))) {
    return std::nullopt;
  }
  return Missing{MissingPart::kTests, fmt::format("{} of the usual {} tests", lacking, TestsOf(earlier))};
}

// What the run lacks if it is smaller than at least half of the last three.
std::optional<Missing> MissingFromUsualSize(const RecentRun& run, RecentRuns finished) {
  const RecentRuns compared = LastOf(finished, 3);
  std::optional<Missing> newest;
  std::size_t larger = 0;
  for (const RecentRun& earlier : compared) {
    if (auto missing = MissingComparedWith(run, earlier)) {
      newest = std::move(missing);
      ++larger;
    }
  }
  return 2 * larger >= compared.size() ? newest : std::nullopt;
}

// How long a run must have been quiet before nothing more is expected.
Duration QuietEnough(const config::Source& source, RecentRuns finished) {
  const double usual = analysis::Median(LastOf(finished, 7), [](const RecentRun& run) {
    return (run.outline->last_arrival - run.outline->first_arrival).count();
  });
  constexpr Duration kLeast = std::chrono::seconds(30);
  return std::max(kLeast + source.scan_interval, 3 * Duration(static_cast<Duration::rep>(usual)));
}

// Empty if the run lacks nothing, so that there is no need to wait.
std::optional<ArrivingRun> WaitFor(const RecentRun& run, RecentRuns finished) {
  const RunOutline& outline = *run.outline;
  if (outline.is_stated_whole) return std::nullopt;
  const Time at_the_latest = outline.first_arrival + run.source->wait;
  const auto wait = [&run](Missing missing, Time until) {
    return ArrivingRun{run.entry, missing.part, std::move(missing.words), until};
  };
  for (const Gap& gap : outline.gaps) {
    if (gap.kind == Gap::Kind::kMissingShards) return wait({MissingPart::kShards, gap.words}, at_the_latest);
  }
  if (finished.empty()) return std::nullopt;
  const RunOutline& last = *finished.back().outline;
  // With all its shards in, a run waits only if it has fewer files than the last, as when a matrix lacks a whole cell.
  if (outline.declares_shards && outline.files >= last.files) return std::nullopt;
  if (last.is_one_named_file) return std::nullopt;

  if (const auto missing = MissingKnownFiles(outline, last)) return wait(*missing, at_the_latest);
  const auto missing = MissingFromUsualSize(run, finished);
  if (!missing) return std::nullopt;
  return wait(*missing, std::min(at_the_latest, outline.last_arrival + QuietEnough(*run.source, finished)));
}

std::size_t AfterLastServed(RecentRuns runs) {
  return runs.rend() - std::find_if(runs.rbegin(), runs.rend(), [](const RecentRun& run) { return run.was_served; });
}

}  // namespace

std::vector<ArrivingRun> StillArriving(RecentRuns runs, Time now) {
  std::vector<ArrivingRun> arriving;
  // A stream's only run is served from the start, and may be arriving all the same.
  for (std::size_t index = runs.size() == 1 ? 0 : AfterLastServed(runs); index < runs.size(); ++index) {
    // Builds can overlap, so a run is compared with the finished ones alone. Once it is finished, so are all before it.
    const auto wait = WaitFor(runs[index], runs.first(index - arriving.size()));
    // A run that was there before the exporter was, and has a later one, is a part of the history.
    const bool is_history = !runs[index].outline->arrived_live && index + 1 < runs.size();
    if (wait && now < wait->until && !is_history && (index > 0 || runs.size() == 1)) {
      arriving.push_back(*wait);
    } else {
      arriving.clear();
    }
  }
  return arriving;
}

std::vector<ArrivingRun> NotPublishedYet(RecentRuns runs, Time now) {
  const std::size_t served = AfterLastServed(runs);
  if (served == 0) return {};
  // A daemon that took in the newest runs and has not published them is still waiting, whatever the time is. If a
  // command added any of them, the daemon has decided nothing, and the clock does.
  const auto arrived_live = [](const RecentRun& run) { return run.outline->arrived_live; };
  const bool daemon_is_waiting = runs.size() > 1 && std::ranges::all_of(runs.subspan(served), arrived_live);
  return StillArriving(runs, daemon_is_waiting ? Time::min() : now);
}

}  // namespace tcid::history
