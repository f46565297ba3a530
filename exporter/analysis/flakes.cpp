#include "analysis/flakes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "results/sorted.h"

namespace tcid::analysis {
namespace {

// A test recovers again and again if it does so twice from at most two failures, or three times from longer streaks.
// Once may be a break that was mended at once.
constexpr std::size_t kShortStreak = 2;
constexpr int kFewestShortStreaks = 2;
constexpr int kFewestStreaks = 3;
// Nothing says that failures with no message have one cause, so only recoveries in the last few runs count.
constexpr std::size_t kRunsOfBareFailures = 14;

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
      if (std::cmp_less_equal(failures, kLongestFlakyStreak)) streaks.push_back({begin, end, failures});
    }
    failure = outcomes.find(kFail, end);
  }
  return streaks;
}

double LogLikelihood(double flakes, double runs) {
  const auto term = [runs](double count) { return count == 0 ? 0 : count * std::log(count / runs); };
  return term(flakes) + term(runs - flakes);
}

// `flaked` has an entry for each result, newest first. Returns how many of them have come since the test became far
// flakier, or 0. Two rates must explain the results about 150 times better than one does.
std::size_t ResultsSinceRise(const std::vector<bool>& flaked) {
  constexpr double kLeastGain = 5;
  constexpr double kLeastFactor = 3;
  const auto runs = static_cast<double>(flaked.size());
  const auto flakes = static_cast<double>(std::count(flaked.begin(), flaked.end(), true));
  double best = LogLikelihood(flakes, runs) + kLeastGain;
  std::size_t since = 0;
  double recent = 0;
  int streaks = 0;
  for (std::size_t count = 1; count < flaked.size(); ++count) {
    if (!flaked[count - 1]) continue;
    ++recent;
    streaks += flaked[count] ? 0 : 1;
    const auto after = static_cast<double>(count);
    if (recent < kFewestStreaks || recent / after < kLeastFactor * (flakes - recent) / (runs - after)) continue;
    const double split = LogLikelihood(recent, after) + LogLikelihood(flakes - recent, runs - after);
    if (split <= best || streaks < kFewestShortStreaks) continue;
    best = split;
    since = count;
  }
  return since;
}

}  // namespace

FlakeCounter::FlakeCounter(const TestHistory& history, const config::Thresholds& thresholds, CauseNamer& namer,
                           text::Texts& texts)
    : history_(history), thresholds_(thresholds), namer_(namer), texts_(texts), same_commit_(history.size()) {
  std::map<std::string_view, std::vector<std::size_t>> by_commit;
  for (std::size_t age = 0; age < history.size(); ++age) by_commit[RunOfAge(age).commit].push_back(age);
  for (const auto& [commit, ages] : by_commit) {
    if (commit.empty() || ages.size() == 1) continue;
    for (const std::size_t age : ages) same_commit_[age] = ages;
  }
}

void FlakeCounter::AddFlakyTests(const std::string& model, TextId id, std::vector<FlakyTest>& tests,
                                 std::vector<FlakyCause>& causes) {
  constexpr std::size_t kMostCausesNamed = 3;
  const ModelRows& rows = history_.Of(id);
  const auto may_be_flaky = [](const TestRow& row) {
    return !row.flaky_runs.empty() || (row.fails_as != FailsAs::kModule && HasPassAfterFailure(row.outcomes));
  };
  const bool has_reruns = std::ranges::any_of(same_commit_, [](const auto& ages) { return !ages.empty(); });
  std::string outcomes;
  for (std::span<const TestRow> rest = rows.rows; !rest.empty();) {
    const std::span<const TestRow> in_modes = rows.InAllModes(rest.front());
    rest = rest.subspan(in_modes.size());
    // Most rows have one streak and no more, which is a flake only if its commit also passed.
    const TestRow& first = in_modes.front();
    if (in_modes.size() == 1 && !has_reruns && first.flaky_runs.empty() && !FailsAgainAfterAPass(first.outcomes))
      continue;
    if (std::ranges::none_of(in_modes, may_be_flaky)) continue;
    outcomes.clear();
    for (const TestRow& row : in_modes) MergeOutcomes(row.outcomes, outcomes);
    outcomes = LastOutcomes(outcomes, thresholds_.flaky_record_runs);
    const std::optional<Flakes> flakes = FlakesIn(outcomes, in_modes);
    if (!flakes) continue;
    FlakyTest& test = tests.emplace_back(Describe(outcomes, *flakes));
    test.model = model;
    test.test = texts_.Get(first.shown());
    const auto own = std::ssize(causes);
    for (const std::size_t age : flakes->all) {
      const int run = rows.newest_run - static_cast<int>(age);
      for (const TestRow& row : in_modes) {
        const bool failed = age < row.outcomes.size() && IsFailure(row.outcomes[row.outcomes.size() - 1 - age]);
        if (!failed && (!std::ranges::binary_search(row.flaky_runs, run) || row.MessageIn(run) == TextId::kEmpty))
          continue;
        const NamedCause& cause = namer_.Of(row.MessageIn(run));
        if (std::ranges::count(causes.begin() + own, causes.end(), cause.signature, &FlakyCause::cause) > 0) continue;
        causes.push_back({id, first.shown(), cause.signature, row.MessageIn(run)});
        if (test.causes.size() < kMostCausesNamed) test.causes.push_back(cause.exception);
      }
    }
    if (std::ssize(causes) == own) causes.push_back({id, first.shown(), kAnyCause});
  }
}

bool FlakeCounter::CommitAlsoPassed(std::size_t age, std::string_view outcomes) const {
  return std::ranges::any_of(same_commit_.at(age), [outcomes](std::size_t other) {
    return other < outcomes.size() && outcomes[outcomes.size() - 1 - other] == kPass;
  });
}

std::optional<FlakeCounter::Flakes> FlakeCounter::FlakesIn(std::string_view outcomes,
                                                           std::span<const TestRow> in_modes) const {
  Flakes flakes;
  for (const TestRow& row : in_modes) {
    for (const int run : row.flaky_runs) flakes.retries.push_back(history_.newest_number() - run);
  }
  std::erase_if(flakes.retries, [&outcomes](std::size_t age) { return age >= outcomes.size(); });
  SortUnique(flakes.retries);
  // It no longer runs, or it has gone from flaky to broken.
  const bool is_retried_now = !flakes.retries.empty() && flakes.retries.front() == 0;
  if (LastSeen(outcomes) == kNotRun || (StreakOf(outcomes) > kLongestFlakyStreak && !is_retried_now))
    return std::nullopt;

  const std::vector<EndedStreak> streaks = ShortStreaks(outcomes);
  flakes.all = flakes.retries;
  int recoveries = 0;
  for (const EndedStreak& streak : streaks) {
    std::vector<std::size_t> ages;
    for (std::size_t index = streak.begin; index < streak.end; ++index) {
      if (outcomes[index] == kFail) ages.push_back(outcomes.size() - 1 - index);
    }
    const auto also_passed = [&](std::size_t age) { return CommitAlsoPassed(age, outcomes); };
    // Failures that no pass comes before may be the end of a long break.
    const bool is_recovery =
        streak.begin > 0 && (streak.failures <= kShortStreak || std::ssize(streaks) >= kFewestStreaks);
    if (!is_recovery && !std::ranges::all_of(ages, also_passed)) continue;
    const auto has_message = [&](const TestRow& row) {
      return row.MessageIn(history_.newest_number() - static_cast<int>(ages.back())) != TextId::kEmpty;
    };
    if (ages.front() < kRunsOfBareFailures || std::ranges::any_of(in_modes, has_message)) ++recoveries;
    std::ranges::copy_if(ages, std::back_inserter(flakes.reruns), also_passed);
    flakes.all.insert(flakes.all.end(), ages.begin(), ages.end());
  }
  if (flakes.retries.empty() && flakes.reruns.empty() && recoveries < kFewestShortStreaks) return std::nullopt;
  SortUnique(flakes.all);
  return flakes;
}

FlakyTest FlakeCounter::Describe(std::string outcomes, const Flakes& flakes) const {
  for (const std::size_t age : flakes.retries) {
    if (!IsFailure(OutcomeOfAge(age, outcomes))) OutcomeOfAge(age, outcomes) = kRetried;
  }
  std::vector<std::size_t> ages;  // Of its results.
  std::vector<bool> flaked;
  for (std::size_t age = 0; age < outcomes.size(); ++age) {
    if (OutcomeOfAge(age, outcomes) == kUnseen || OutcomeOfAge(age, outcomes) == kNotRun) continue;
    ages.push_back(age);
    flaked.push_back(std::ranges::binary_search(flakes.all, age));
  }
  const std::size_t since_rise = ResultsSinceRise(flaked);
  const std::size_t counted = since_rise > 0 ? since_rise : ages.size();
  const auto count = [oldest = ages[counted - 1]](const std::vector<std::size_t>& some) {
    return static_cast<int>(std::ranges::count_if(some, [oldest](std::size_t age) { return age <= oldest; }));
  };
  FlakyTest test{.runs = static_cast<int>(counted),
                 .flakes = count(flakes.all),
                 .retries = count(flakes.retries),
                 .reruns = count(flakes.reruns),
                 .last_flake = RunOfAge(flakes.all.front()).time,
                 .recent = std::string(LastOutcomes(outcomes, kRecentRuns))};
  if (since_rise == 0) return test;
  const auto earlier = static_cast<double>(std::ssize(flakes.all) - test.flakes);
  test.rise = {RunOfAge(ages[counted - 1]).time, earlier / static_cast<double>(ages.size() - counted)};
  return test;
}

}  // namespace tcid::analysis
