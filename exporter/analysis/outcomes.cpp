#include "analysis/outcomes.h"

#include <algorithm>

namespace tcid::analysis {

Streak StreakOf(std::string_view outcomes) {
  const std::string_view streak = outcomes.substr(outcomes.rfind(kPass) + 1);
  const auto own = static_cast<int>(std::ranges::count(streak, kFail));
  return {.runs = own + static_cast<int>(std::ranges::count(streak, kMassFail)), .own_runs = own};
}

bool HasShortEpisode(std::string_view outcomes, const config::Thresholds& thresholds) {
  // What the window has cut off may have been the start of a long episode.
  if (std::ssize(outcomes) >= thresholds.intermittent_window_runs) {
    outcomes.remove_prefix(std::min(outcomes.find(kPass), outcomes.size()));
  }
  int failures = 0;
  for (const char outcome : outcomes) {
    if (outcome == kFail) ++failures;
    if (outcome != kPass) continue;
    if (failures > 0 && failures <= thresholds.intermittent_episode_runs) return true;
    failures = 0;
  }
  return false;
}

State StateOf(std::string_view outcomes, bool known_flaky, const config::Thresholds& thresholds) {
  const int runs = StreakOf(outcomes).runs;
  if (known_flaky && runs <= thresholds.intermittent_episode_runs) return State::kIntermittent;
  // A failure that was there in the first run that we saw may be of any age.
  return runs == 1 && outcomes.find(kPass) != std::string_view::npos ? State::kNew : State::kPersistent;
}

void AppendOutcome(char outcome, const config::Thresholds& thresholds, std::string& outcomes) {
  if (std::ssize(outcomes) >= thresholds.intermittent_window_runs) outcomes.erase(0, 1);
  outcomes += outcome;
}

}  // namespace tcid::analysis
