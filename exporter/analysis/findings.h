#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/rankings.h"
#include "results/classes.h"
#include "results/run.h"
#include "results/streak_row.h"
#include "text/texts.h"

// What was found in one run, given the earlier runs of its stream. It is kept in parts, so that a question about a
// year need not load a year of test names: a RunSummary, a ModelFindings for each model, a ModelTests, and Rankings.
namespace tcid::analysis {

enum class State : std::uint8_t { kNew, kPersistent, kIntermittent };
enum class Incomplete : std::uint8_t {
  kNo,
  kCrashed,
  kMissing,
  kEmpty,
  kMalformed,
  kShort,
  kBehindPeer,
  kMissingShard,
  kUnreadFile
};
enum class Scope : std::uint8_t { kImportant, kAll };
inline constexpr std::array kScopes{Scope::kImportant, Scope::kAll};

// What became of a test that is no longer failing.
enum class Resolution : std::uint8_t { kPassed, kUnknown, kNotRun };

// The cause of every skip jump.
inline constexpr Signature kSkipJumpCause = 1;

// The reason that a gap in a run gives every model of that run.
inline Incomplete ReasonOf(const Gap& gap) {
  return gap.kind == Gap::Kind::kMissingShards ? Incomplete::kMissingShard : Incomplete::kUnreadFile;
}

std::string_view Name(State state);
std::string_view Name(Incomplete reason);
std::string_view Name(Scope scope);
std::string_view Name(Resolution resolution);

// How a trouble began in one stream. Those that began together are one incident.
struct Onset {
  Signature cause = 0;
  Time time;              // Of the first bad run,
  Time last_good;         // and of the last run without it.
  std::string commit;     // Of the first bad run. May be empty.
  TextId model{};         // Only for a vague cause, which says little without it.
  bool is_vague = false;  // See NamedCause.

  auto operator<=>(const Onset&) const = default;
};

// Tests of one model that began to fail with one cause in the same run. They had passed, or failed with another.
struct Break {
  Onset onset;
  RunMark first_bad;
  std::optional<RunMark> last_good;
  std::vector<std::string> tests;  // Those that still fail, sorted. Known issues are left out.
  int unnamed_errors = 0;          // Further tests, which the files count as errors but do not name.
  int failures = 0;                // The longest streak among its tests.
  int failed_reruns = 0;           // If re-runs have confirmed it, how many a test of it failed.
  bool passes_alone = false;       // A test of it fails in its suite run after run, and passes each re-run.
  bool is_regression = false;      // Chance is an unlikely explanation.
  bool rests_on_reruns = false;    // Without them it would be no regression yet.
  bool has_alert = false;
  bool is_flaky = false;                     // All its tests are, by its own stream's runs.
  bool is_long_standing = false;             // The time for an alert is over.
  bool in_mass_failure = false;              // It began in one.
  std::string exception;                     // As one of its tests gave it. May be empty.
  GpuMode mode = GpuMode::kUnknown;          // One in which it fails.
  std::shared_ptr<const Verdict> verdict;    // Of those on its tests, the one that says the most. May be null.
  std::map<std::string, std::string> files;  // By test, where its report names one.

  int size() const { return static_cast<int>(tests.size()) + unnamed_errors; }
  std::string FileOf(const std::string& test) const { return files.contains(test) ? files.at(test) : ""; }
  // Whether it makes an incident by itself.
  bool IsListed() const { return is_regression || in_mass_failure; }
};

// The different tests of those breaks that have an alert.
int CountRegressedTests(const std::vector<Break>& breaks);

// Why a break has no failing test any more. Of several reasons, the last here is given.
enum class Ending : std::uint8_t { kFixed, kSkipped, kRemoved, kKnown };
std::string_view Name(Ending ending);

struct EndedBreak {
  std::string model;
  Break broken;  // As it was in the run before.
  Ending ending = Ending::kFixed;
};

// Either may be empty.
struct KnownIssueNote {
  std::string link;
  std::string reason;
};

struct FailingTest {
  ShownId id;
  std::string test;  // The text of `id`. See NameFailingTests.
  std::string file;  // That its report names. May be empty.
  GpuMode mode = GpuMode::kUnknown;
  Status status = Status::kFailed;
  State state = State::kPersistent;  // By its own stream's runs. RunView::StateOf takes in the others.
  Cause cause = Cause::kOther;
  Signature signature = 0;
  text::TextRef message;
  SharedMark first_bad;
  SharedMark last_good;  // Null if it has not been seen to pass.
  std::string recent;    // One letter a run, oldest first: see outcomes.h.
  bool regressed = false;
  int failed_reruns = 0;      // If re-runs have confirmed its present streak, how many it failed.
  bool passes_alone = false;  // See reruns.h.
  bool new_test = false;      // It has failed since it first appeared, so it is in no break.
  std::shared_ptr<const KnownIssueNote> known_issue;  // May be null, like the next.
  std::shared_ptr<const Verdict> verdict;             // Of a bisection during its present streak.
};

// Whether the test is in the break, and passed until then. A bisection says nothing of a cause that came on top.
bool BeganToFailIn(const Break& broken, const FailingTest& test);

// Of a test that fails in several GPU modes, the entry with the shortest streak. `failing` is sorted by test.
std::vector<const FailingTest*> EachTestOnce(const std::vector<FailingTest>& failing);

struct NoLongerFailing {
  std::string test;
  Resolution resolution = Resolution::kUnknown;
};

struct ModelTests {
  std::vector<FailingTest> failing;  // By test and mode, once they are named.
  std::vector<Break> breaks;         // Those with a failing test, oldest first.
  std::vector<NoLongerFailing> no_longer_failing;
  PerMode<std::string> links;
  bool names_errors = false;
};

// The analysis knows tests only by their ids. This gives them their texts, and sorts them by those.
void NameFailingTests(std::vector<ModelTests>& models, text::Texts& texts);

// For how long a model's complete jobs have had about as many tests as now.
struct SteadySize {
  int runs = 0;
  Time since;
  std::optional<Counts> before;  // Empty if it has had that many from its first run.

  bool operator==(const SteadySize&) const = default;
};

struct ModelFindings {
  std::string model;
  TextId id{};  // Of its name.
  Counts counts;
  PerMode<Counts> by_mode;
  std::optional<double> seconds;
  std::optional<std::array<int, kSkipReasons.size()>> skips;  // By SkipReason.
  Incomplete incomplete = Incomplete::kNo;  // Judged by its own counts alone. peers.h adds the other reasons.
  int missing_tests = 0;                    // Against its usual size. 0 while both the job and its run are complete.
  bool has_own_alert = true;                // If not, it lacks so little that only its whole run's loss can alert.
  bool important = false;
  bool known_issue = false;
  int regressed_tests = 0;
  int skip_jump_tests = 0;
  int flaky_tests = 0;
  Time incomplete_since;
  Time skip_jump_since;
  SteadySize steady;

  // Those that `skips` lacks, as when a collated report is partial.
  std::int64_t SkipsWithoutReason() const;
};

// A run compared with the median of earlier ones, over the models that are complete on both sides.
struct RateComparison {
  double baseline = 0;
  double change = 0;
  double failures = 0;
};

struct ScopeFindings {
  Counts counts;
  int models = 0;
  std::int64_t missing_tests = 0;
  bool is_partial = false;  // So much is missing or newly skipped that its rate is not that of the suite.
  std::optional<RateComparison> comparison;
  double jump = 0;
};

// When failing tests are capped, a lower rank goes first.
inline constexpr std::size_t kRanks = 5;
using PerRank = std::array<int, kRanks>;
inline std::size_t RankOf(const ModelFindings& model, const FailingTest& test) {
  if (test.regressed) return 0;
  return (model.important ? 1U : 3U) + (test.state == State::kNew ? 0U : 1U);
}

struct RunSummary {
  std::int64_t number = 0;
  std::string id;
  Time time;
  std::map<std::string, std::string> info;
  std::string job_url;
  TestIdForm ids = TestIdForm::kWhole;
  bool has_important_models = false;
  std::array<ScopeFindings, kScopes.size()> scopes;
  int broken_models = 0;
  bool mass_failure = false;
  int suspect_files = 0;
  std::vector<Gap> gaps;
  std::vector<Ambiguity> ambiguities;  // The first few.
  int ambiguous_files = 0;
  std::optional<Time> short_since;  // Set if the models without an alert of their own lack more than a few tests.
  int present_models = 0;
  PerRank failing_tests{};
  bool has_flaky_tests = false;
  bool has_break_resting_on_reruns = false;
  int open_breaks = 0;
  int ended_breaks = 0;
  std::vector<Onset> onsets;         // Of the open skip jumps, and of the breaks that others may still join. Sorted.
  std::vector<Onset> listed_onsets;  // Of the breaks that this run is the first to list.
  std::optional<Onset> mass_failure_onset;
  std::optional<Onset> jump_onset;                  // Of the important models' jump.
  std::vector<std::uint64_t> matched_known_issues;  // The ids of those that have covered something lately, sorted.

  const ScopeFindings& operator[](Scope scope) const { return scopes.at(static_cast<std::size_t>(scope)); }
  bool Covers(Scope scope, const ModelFindings& model) const {
    return scope == Scope::kAll || model.important || !has_important_models;
  }
  std::string Info(const std::string& label) const { return info.contains(label) ? info.at(label) : ""; }
  RunMark Mark() const { return {time, Info("commit"), id, number}; }
};

struct Findings {
  RunSummary summary;
  std::vector<ModelFindings> models;  // By name. Models that are missing have one too.
  std::vector<ModelTests> tests;      // In step with `models`.
  Rankings rankings;
  std::vector<EndedBreak> ended_breaks;
  RowChanges changes;
};

}  // namespace tcid::analysis
