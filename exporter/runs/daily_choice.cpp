#include "runs/daily_choice.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "text/dates.h"

namespace tcid::runs {
namespace {

using config::Layout;

bool InHubLayout(const PlannedRun& run) {
  return run.place().level != sources::HubLevel::kNeither && !run.Has(Format::kJunit);
}

std::string GpuNameOf(const PlannedRun& run) {
  for (const RunFile& file : run.files) {
    if (!file.version->header.gpu_name.empty()) return file.version->header.gpu_name;
  }
  return "";
}

int ModelCount(const PlannedRun& run) {
  int in_one_file = 0;
  PerMode<int> report_folders;
  for (const RunFile& file : run.files) {
    in_one_file = std::max(in_one_file, file.part.models);
    if (file.version->header.format == Format::kReportFolder) ++report_folders[file.version->header.mode];
  }
  return std::max({in_one_file, report_folders.single, report_folders.multi});
}

// For each source, the level at which more of its days have a run.
std::map<const config::Source*, sources::HubLevel> UsualLevels(const std::vector<PlannedRun>& runs) {
  std::map<const config::Source*, std::map<sources::HubLevel, std::set<Time>>> days;
  for (const PlannedRun& run : runs) {
    if (InHubLayout(run)) days[&run.source()][run.place().level].insert(run.time);
  }
  std::map<const config::Source*, sources::HubLevel> usual;
  for (auto& [source, by_level] : days) {
    const bool mostly_runs = by_level[sources::HubLevel::kRuns].size() > by_level[sources::HubLevel::kDate].size();
    const bool under_runs = source->layout == Layout::kAuto ? mostly_runs : source->layout == Layout::kRuns;
    usual[source] = under_runs ? sources::HubLevel::kRuns : sources::HubLevel::kDate;
  }
  return usual;
}

// Why a run cannot be any day's run, or nothing.
std::string WhyPassedOver(const PlannedRun& run, sources::HubLevel usual) {
  const config::Source& source = run.source();
  if (const std::string gpu = GpuNameOf(run); !source.gpu_name.empty() && !gpu.empty() && gpu != source.gpu_name) {
    return fmt::format("it ran on {}, and the source keeps {}", gpu, source.gpu_name);
  }
  if (!InHubLayout(run) || run.place().level == usual) return "";
  if (usual == sources::HubLevel::kDate) return "the source's layout is date, where runs/ holds manual and branch runs";
  // Only a scheduled run is written at the date level, so it is left out only on request.
  return source.layout == Layout::kRuns ? "the source's layout is runs" : "";
}

// The best of one day's runs, which are in the order of their ids.
std::size_t DaysRun(const std::vector<PlannedRun>& runs, const std::vector<std::size_t>& day) {
  int largest = 0;
  for (const std::size_t index : day) largest = std::max(largest, ModelCount(runs[index]));
  return std::ranges::max(day, {}, [&](std::size_t index) {
    const PlannedRun& run = runs[index];
    const bool on_wanted_gpu = !run.source().gpu_name.empty() && GpuNameOf(run) == run.source().gpu_name;
    return std::tuple(2 * ModelCount(run) > largest, on_wanted_gpu, run.Has(Format::kResults), index);
  });
}

}  // namespace

void KeepDailyRuns(const StreamId& stream, std::vector<PlannedRun>& runs, std::vector<PassedOver>& passed_over) {
  auto usual = UsualLevels(runs);
  std::vector<std::string> reasons;
  std::map<Time, std::vector<std::size_t>> days;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    reasons.push_back(WhyPassedOver(runs[index], usual[&runs[index].source()]));
    if (reasons.back().empty() && InHubLayout(runs[index])) days[runs[index].time].push_back(index);
  }
  for (const auto& [date, day] : days) {
    const std::size_t chosen = DaysRun(runs, day);
    runs[chosen].stable_id = "day " + text::FormatDate(date);
    for (const std::size_t index : day) {
      if (index != chosen) reasons[index] = fmt::format("{} is the day's run", runs[chosen].id);
    }
  }
  std::vector<PlannedRun> kept;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    if (reasons[index].empty()) {
      kept.push_back(std::move(runs[index]));
    } else {
      passed_over.push_back({stream, std::move(runs[index]), reasons[index]});
    }
  }
  runs = std::move(kept);
}

}  // namespace tcid::runs
