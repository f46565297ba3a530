#include "analysis/outcomes.h"

#include <algorithm>

namespace tcid::analysis {
namespace {

// Many tests have never passed, and a search forwards tells that much sooner than one backwards.
std::string_view BeforeStreak(std::string_view outcomes) {
  return outcomes.find(kPass) == std::string_view::npos ? "" : outcomes.substr(0, outcomes.rfind(kPass) + 1);
}

}  // namespace

char LetterOf(const TestResult& result, Outcome unnamed, FailsAs fails_as) {
  switch (result.outcome) {
    case Outcome::kPassed:
      return kPass;
    case Outcome::kFailed:
    case Outcome::kError:
      return result.in_mass_failure ? kMassFail : kFail;
    case Outcome::kSkipped:
      return unnamed == Outcome::kNoResult ? kUnseen : kNotRun;
    case Outcome::kNotRun:
      return fails_as == FailsAs::kModule ? kPass : kNotRun;
    case Outcome::kNotFailed:
      return fails_as == FailsAs::kFailure ? kPass : kUnseen;
    case Outcome::kNoResult:
      break;
  }
  return kUnseen;
}

char LastSeen(std::string_view outcomes) {
  const std::size_t last = outcomes.find_last_not_of(kUnseen);
  return last == std::string_view::npos ? kUnseen : outcomes[last];
}

int StreakOf(std::string_view outcomes) {
  int streak = 0;
  for (auto it = outcomes.rbegin(); it != outcomes.rend() && *it != kPass; ++it) streak += IsFailure(*it) ? 1 : 0;
  return streak;
}

bool HasStreak(std::string_view outcomes) {
  const auto last =
      std::find_if(outcomes.rbegin(), outcomes.rend(), [](char it) { return it == kPass || IsFailure(it); });
  return last != outcomes.rend() && *last != kPass;
}

int PassesBeforeStreak(std::string_view outcomes) {
  const std::string_view before = BeforeStreak(outcomes);
  return static_cast<int>(std::count(before.rbegin(), std::find_if(before.rbegin(), before.rend(), IsFailure), kPass));
}

TestRecord RecordOf(std::string_view outcomes, int runs, const config::Thresholds& thresholds) {
  outcomes = LastOutcomes(outcomes, runs);
  // Failures at the start of a full window may be the end of a long streak.
  if (std::ssize(outcomes) == runs) outcomes.remove_prefix(std::min(outcomes.find(kPass), outcomes.size()));

  TestRecord record;
  int streak = 0;
  bool in_mass_failure = false;
  for (const char outcome : BeforeStreak(outcomes)) {
    if (outcome == kPass) {
      if (streak <= thresholds.intermittent_episode_runs && !in_mass_failure) record.short_failures += streak;
      record.results += streak + 1;
      streak = 0;
      in_mass_failure = false;
    } else if (IsFailure(outcome)) {
      ++streak;
      in_mass_failure = in_mass_failure || outcome == kMassFail;
    }
  }
  return record;
}

State StateOf(std::string_view outcomes, bool known_flaky, const config::Thresholds& thresholds) {
  if (known_flaky && StreakOf(outcomes) <= thresholds.intermittent_episode_runs) return State::kIntermittent;
  // A failure that was there in the first run that we saw may be of any age.
  return !BeforeStreak(outcomes).empty() && StreakOf(outcomes) == 1 ? State::kNew : State::kPersistent;
}

std::string_view LastOutcomes(std::string_view outcomes, int runs) {
  return outcomes.substr(outcomes.size() - std::min<std::size_t>(outcomes.size(), runs));
}

int RememberedRuns(const config::Thresholds& thresholds) {
  return std::max(thresholds.flaky_record_runs, thresholds.intermittent_window_runs);
}

}  // namespace tcid::analysis
