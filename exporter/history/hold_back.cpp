#include "history/hold_back.h"

#include <fmt/core.h>

#include <algorithm>

#include "text/strings.h"

namespace tcid::history {
namespace {

bool HasMode(const runs::PlannedRun& run, GpuMode mode) {
  return std::ranges::any_of(run.files, [mode](const runs::RunFile& file) {
    return file.version->header.mode == mode || file.place.mode == mode;
  });
}

// What the newest run still lacks that the last one had, and until when it is worth waiting for.
std::optional<HeldRun> WhatIsLacking(const runs::PlannedRun& newest, const analysis::RunSummary& newest_findings,
                                     const runs::PlannedRun& last, const analysis::RunSummary& last_findings) {
  // Nothing more can arrive in a source that is one file.
  if (last.files.size() == 1 && last.files.front().version->named_directly) return std::nullopt;

  const Time until = newest.FirstArrival() + newest.source().wait;
  if (!newest.Has(Format::kResults)) {
    for (const runs::RunFile& file : last.files) {
      if (file.version->header.format != Format::kResults) continue;
      return HeldRun{newest.id, MissingPart::kResultsFile, std::string(text::FileName(file.version->path)), until};
    }
    for (const GpuMode mode : kGpuModes) {
      if (!HasMode(last, mode) || HasMode(newest, mode)) continue;
      return HeldRun{newest.id, MissingPart::kGpuMode, fmt::format("the {}-GPU results", Name(mode)), until};
    }
  }
  // Findings see no model vanish across a change of GPU, which restarts them.
  const int lacking =
      std::max(newest_findings.vanished_models, last_findings.present_models - newest_findings.present_models);
  if (10 * lacking <= last_findings.present_models) return std::nullopt;
  return HeldRun{newest.id, MissingPart::kModels,
                 fmt::format("{} of the last run's {} models", lacking, last_findings.present_models), until};
}

}  // namespace

HoldBack WhatToHoldBack(std::span<const RecentRun> runs, Time now) {
  HoldBack hold;
  if (runs.size() < 2) return hold;
  // Builds can overlap, so a run is compared with the last one that was not held back itself.
  std::size_t whole = runs.size() - 2;
  while (whole > 0 && runs[whole].was_held) --whole;
  for (std::size_t newest = runs.size() - 1; newest > whole && !runs[newest].was_served; --newest) {
    const auto held =
        WhatIsLacking(*runs[newest].planned, *runs[newest].summary, *runs[whole].planned, *runs[whole].summary);
    if (!held || held->until <= now) break;
    if (!hold.first_due || held->until < hold.first_due->until) hold.first_due = held;
    ++hold.runs;
  }
  return hold;
}

}  // namespace tcid::history
