#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/classes.h"
#include "results/run.h"

// What one run amounts to, given the runs before it on the same hardware. It comes in three sizes, so that a question
// about a year need not load a year of test names: a RunSummary, a ModelFindings for each model, and a ModelTests.
namespace tcid::analysis {

enum class State : std::uint8_t { kNew, kPersistent, kIntermittent };
enum class Incomplete : std::uint8_t { kNo, kCrashed, kMissing, kEmpty, kMalformed, kShort, kBehindPeer };
enum class Scope : std::uint8_t { kImportant, kAll };
inline constexpr std::array kScopes{Scope::kImportant, Scope::kAll};

// What became of a test that is no longer failing.
enum class Resolution : std::uint8_t { kPassed, kUnknown, kNotRun };

std::string_view Name(State state);
std::string_view Name(Incomplete reason);
std::string_view Name(Scope scope);
std::string_view Name(Resolution resolution);

struct RunMark {
  Time time;
  std::string commit;  // May be empty.
};

struct FailingTest {
  std::string test;
  GpuMode mode = GpuMode::kUnknown;
  Status status = Status::kFailed;
  State state = State::kPersistent;
  Cause cause = Cause::kOther;
  std::string message;
  RunMark first_bad;
  std::optional<RunMark> last_good;
  std::string recent;  // One letter a run, oldest first: see outcomes.h.
  bool regressed = false;
  std::optional<std::string> known_issue;  // Its link, which may be empty.
};

// Of a test that fails in several GPU modes, the entry with the shortest streak. `failing` is sorted by test.
std::vector<const FailingTest*> EachTestOnce(const std::vector<FailingTest>& failing);

struct NoLongerFailing {
  std::string test;
  Resolution resolution = Resolution::kUnknown;
};

struct ModelTests {
  std::vector<FailingTest> failing;  // By test and mode.
  std::vector<NoLongerFailing> no_longer_failing;
  std::vector<std::string> skipped;  // Sorted. Only JUnit names them.
  PerMode<std::string> links;
  bool names_errors = false;
};

struct ModelFindings {
  std::string model;
  Counts counts;
  PerMode<Counts> by_mode;
  std::optional<double> seconds;
  std::optional<std::array<int, kSkipReasons.size()>> skips;  // By SkipReason.
  Incomplete incomplete = Incomplete::kNo;                    // Never kBehindPeer: see peers.h.
  bool important = false;
  bool known_issue = false;
  int regressed_tests = 0;
  int skip_jump_tests = 0;
  int flaky_tests = 0;
  int steady_runs = 0;  // For how many runs it has had about this many tests.
};

// A run beside the median of earlier ones, over the models that are complete on both sides.
struct RateComparison {
  double baseline = 0;
  double change = 0;
  double failures = 0;
};

struct ScopeFindings {
  Counts counts;
  int models = 0;
  std::optional<RateComparison> comparison;
  double jump = 0;
};

// When failing tests are capped, a lower rank goes first.
inline constexpr std::size_t kRanks = 4;
using PerRank = std::array<int, kRanks>;
inline std::size_t RankOf(const ModelFindings& model, const FailingTest& test) {
  return (model.important ? 0U : 2U) + (test.state == State::kNew ? 0U : 1U);
}

struct RunSummary {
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
  int present_models = 0;
  int vanished_models = 0;  // Present in the run before, and not in this one.
  PerRank failing_tests{};

  const ScopeFindings& operator[](Scope scope) const { return scopes.at(static_cast<std::size_t>(scope)); }
  bool Covers(Scope scope, const ModelFindings& model) const {
    return scope == Scope::kAll || model.important || !has_important_models;
  }
  std::string Info(const std::string& label) const { return info.contains(label) ? info.at(label) : ""; }
};

struct Findings {
  RunSummary summary;
  std::vector<ModelFindings> models;  // By name. Models that are missing have one too.
  std::vector<ModelTests> tests;      // In step with `models`.
};

}  // namespace tcid::analysis
