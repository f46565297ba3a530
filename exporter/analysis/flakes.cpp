#include "analysis/flakes.h"

#include <algorithm>
#include <utility>

namespace tcid::analysis {
namespace {

// A longer streak of failures is a break, whatever else is known.
constexpr std::size_t kLongestFlakyStreak = 5;
// Once a test has this many streaks of at most that length, all of them count as flakes.
constexpr int kStreaksThatAllCount = 3;
// One short streak may be a break that was mended at once.
constexpr int kFewestStreaks = 2;

char& OutcomeOfAge(std::size_t age, std::string& outcomes) { return outcomes.at(outcomes.size() - 1 - age); }

// A test has failed in a run if it failed in any GPU mode.
void MergeOutcomes(std::string_view of_mode, std::string& merged) {
  constexpr std::string_view kByPrecedence = "-SPFM";
  static_assert(kByPrecedence[2] == kPass && kByPrecedence[4] == kMassFail);
  if (merged.empty()) {
    merged = of_mode;
    return;
  }
  if (merged.size() < of_mode.size()) merged.insert(0, of_mode.size() - merged.size(), kUnseen);
  for (std::size_t age = 0; age < of_mode.size(); ++age) {
    const char outcome = of_mode[of_mode.size() - 1 - age];
    char& so_far = OutcomeOfAge(age, merged);
    if (outcome != so_far && kByPrecedence.find(outcome) > kByPrecedence.find(so_far)) so_far = outcome;
  }
}

bool HasPassAfterFailure(std::string_view outcomes) {
  return outcomes.find(kPass, outcomes.find(kFail)) != std::string_view::npos;
}

bool FailsAgainAfterAPass(std::string_view outcomes) {
  return outcomes.find(kFail, outcomes.find(kPass, outcomes.find(kFail))) != std::string_view::npos;
}

// Failures in a row that a pass ended. There may be runs without a result among them.
struct EndedStreak {
  std::size_t begin = 0;  // In the outcomes. If it is 0, no pass comes before.
  std::size_t end = 0;
  std::size_t failures = 0;
};

// Those that are too long for a flake, or began in a mass failure, are left out.
std::vector<EndedStreak> ShortStreaks(std::string_view outcomes) {
  std::vector<EndedStreak> streaks;
  for (std::size_t failure = outcomes.find(kFail); failure != std::string_view::npos;) {
    const std::size_t begin = outcomes.rfind(kPass, failure) + 1;
    const std::size_t end = outcomes.find(kPass, failure);
    if (end == std::string_view::npos) break;
    const std::string_view streak = outcomes.substr(begin, end - begin);
    if (streak.find(kMassFail) == std::string_view::npos) {
      const auto failures = static_cast<std::size_t>(std::ranges::count(streak, kFail));
      if (failures <= kLongestFlakyStreak) streaks.push_back({begin, end, failures});
    }
    failure = outcomes.find(kFail, end);
  }
  return streaks;
}

}  // namespace

FlakeCounter::FlakeCounter(const TestHistory& history, const config::Thresholds& thresholds)
    : history_(history), run_(history.newest_number()), thresholds_(thresholds), same_commit_(history.size()) {
  std::map<std::string_view, std::vector<std::size_t>> by_commit;
  for (std::size_t age = 0; age < history.size(); ++age) by_commit[RunOfAge(age).commit].push_back(age);
  for (const auto& [commit, ages] : by_commit) {
    if (commit.empty() || ages.size() == 1) continue;
    for (const std::size_t age : ages) same_commit_[age] = ages;
  }
}

void FlakeCounter::AddFlakyTests(const std::string& model, const ModelRows& rows, text::Texts& texts,
                                 std::vector<FlakyTest>& flaky) const {
  const auto may_be_flaky = [](const TestRow& row) {
    return !row.flaky_runs.empty() || (row.fails_as != FailsAs::kModule && HasPassAfterFailure(row.outcomes));
  };
  const bool has_reruns = std::ranges::any_of(same_commit_, [](const auto& ages) { return !ages.empty(); });
  std::string outcomes;
  std::vector<int> retried_runs;
  for (std::span<const TestRow> rest = rows.rows; !rest.empty();) {
    const std::span<const TestRow> in_modes = rows.InAllModes(rest.front());
    rest = rest.subspan(in_modes.size());
    // Most rows have one streak and no more, which is a flake only if its commit also passed.
    const TestRow& first = in_modes.front();
    if (in_modes.size() == 1 && !has_reruns && first.flaky_runs.empty() && !FailsAgainAfterAPass(first.outcomes))
      continue;
    if (std::ranges::none_of(in_modes, may_be_flaky)) continue;
    outcomes.clear();
    retried_runs.clear();
    for (const TestRow& row : in_modes) {
      MergeOutcomes(row.outcomes, outcomes);
      retried_runs.insert(retried_runs.end(), row.flaky_runs.begin(), row.flaky_runs.end());
    }
    std::ranges::sort(retried_runs);
    retried_runs.erase(std::unique(retried_runs.begin(), retried_runs.end()), retried_runs.end());
    if (std::optional<FlakyTest> judged = Judge(outcomes, retried_runs)) {
      judged->model = model;
      judged->test = texts.Get(in_modes.front().shown());
      flaky.push_back(std::move(*judged));
    }
  }
}

bool FlakeCounter::CommitAlsoPassed(std::size_t age, std::string_view outcomes) const {
  return std::ranges::any_of(same_commit_.at(age), [outcomes](std::size_t other) {
    return other < outcomes.size() && outcomes[outcomes.size() - 1 - other] == kPass;
  });
}

FlakeCounter::Flakes FlakeCounter::FlakesIn(std::string_view outcomes) const {
  const std::vector<EndedStreak> streaks = ShortStreaks(outcomes);
  const bool has_many_streaks = std::ssize(streaks) >= kStreaksThatAllCount;
  Flakes flakes;
  for (const EndedStreak& streak : streaks) {
    const std::size_t earlier = flakes.ages.size();
    int reruns = 0;
    for (std::size_t index = streak.begin; index < streak.end; ++index) {
      if (outcomes[index] != kFail) continue;
      flakes.ages.push_back(outcomes.size() - 1 - index);
      reruns += CommitAlsoPassed(flakes.ages.back(), outcomes) ? 1 : 0;
    }
    const bool is_short = std::cmp_less_equal(streak.failures, thresholds_.intermittent_episode_runs);
    // Failures that no pass comes before may be the end of a long break.
    if (std::cmp_equal(reruns, streak.failures) || (streak.begin > 0 && (is_short || has_many_streaks))) {
      ++flakes.streaks;
      flakes.reruns += reruns;
    } else {
      flakes.ages.resize(earlier);
    }
  }
  return flakes;
}

std::optional<FlakyTest> FlakeCounter::Judge(std::string_view outcomes, std::span<const int> retried_runs) const {
  outcomes = LastOutcomes(outcomes, thresholds_.flaky_record_runs);
  // It no longer runs, or it has gone from flaky to broken.
  if (LastSeen(outcomes) == kNotRun) return std::nullopt;
  const bool retried_now = !retried_runs.empty() && retried_runs.back() == run_;
  if (std::cmp_greater(StreakOf(outcomes), kLongestFlakyStreak) && !retried_now) return std::nullopt;

  auto [ages, flaky_streaks, reruns] = FlakesIn(outcomes);
  if (retried_runs.empty() && reruns == 0 && flaky_streaks < kFewestStreaks) return std::nullopt;
  FlakyTest flaky{.reruns = reruns};
  std::string shown(outcomes);
  for (const int run : retried_runs) {
    const auto age = static_cast<std::size_t>(run_ - run);
    if (age >= outcomes.size()) continue;
    ++flaky.retries;
    if (std::ranges::count(ages, age) == 0) ages.push_back(age);
    if (!IsFailure(OutcomeOfAge(age, shown))) OutcomeOfAge(age, shown) = kRetried;
  }
  if (flaky.retries == 0 && flaky.reruns == 0 && flaky_streaks < kFewestStreaks) return std::nullopt;

  const auto has_result = [](char outcome) { return outcome != kUnseen && outcome != kNotRun; };
  flaky.runs = static_cast<int>(std::ranges::count_if(shown, has_result));
  flaky.flakes = static_cast<int>(ages.size());
  flaky.last_flake = RunOfAge(std::ranges::min(ages)).time;
  flaky.recent = LastOutcomes(shown, thresholds_.intermittent_window_runs);
  return flaky;
}

}  // namespace tcid::analysis
