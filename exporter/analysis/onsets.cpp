#include "analysis/onsets.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "results/sorted.h"
#include "text/strings.h"

namespace tcid::analysis {
namespace {

// Among the breaks that begin in this run, the cause with the most tests.
Onset LargestNewCause(const Run& run, const AnalysisState& state) {
  std::map<Signature, std::pair<int, const Onset*>> causes;
  for (const auto& [name, model] : state.models) {
    for (const TrackedBreak& each : model.breaks) {
      if (each.first_bad.number != run.number || each.size() == 0) continue;
      causes.try_emplace(each.onset.cause, 0, &each.onset).first->second.first += each.size();
    }
  }
  const auto largest = std::ranges::max_element(causes, {}, [](const auto& it) { return it.second.first; });
  return largest == causes.end() ? OnsetOfRun("break", run.hardware, run.suite, run.time) : *largest->second.second;
}

}  // namespace

Onset OnsetOfRun(std::string_view kind, std::string_view hardware, std::string_view suite, Time time) {
  return {.cause = text::Fingerprint(fmt::format("{}\n{}\n{}", kind, hardware, suite)),
          .time = time,
          .last_good = time,
          .is_vague = true};
}

void ListOnsets(const Run& run, const config::Thresholds& thresholds, AnalysisState& state, RunSummary& summary) {
  if (!summary.mass_failure) state.mass_failure.reset();
  if (summary.mass_failure && !state.mass_failure) state.mass_failure = LargestNewCause(run, state);
  const bool has_jump = summary[Scope::kImportant].jump > 0;
  if (!has_jump) state.jump.reset();
  if (has_jump && !state.jump) state.jump = state.mass_failure ? *state.mass_failure : LargestNewCause(run, state);
  summary.mass_failure_onset = state.mass_failure;
  summary.jump_onset = state.jump;

  std::vector<Onset>& onsets = summary.onsets;
  for (auto& [name, model] : state.models) {
    if (model.size.skip_jump_tests > 0) onsets.push_back(model.size.skip_jump_onset);
    for (TrackedBreak& each : model.breaks) {
      if (!each.has_ended && run.time - each.onset.time < thresholds.peer_window) onsets.push_back(each.onset);
      if (each.IsListed() && !std::exchange(each.was_listed, true)) summary.listed_onsets.push_back(each.onset);
    }
  }
  SortUnique(onsets);
  SortUnique(summary.listed_onsets);
}

}  // namespace tcid::analysis
