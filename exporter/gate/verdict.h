#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gate/baseline.h"
#include "history/questions/past_results.h"
#include "results/run.h"

// Tells which of a run's failures are its own. docs/gate.md has the rules for users.
namespace tcid::gate {

enum class FailureKind : std::uint8_t { kNew, kAlreadyFailing, kFlaky, kKnownIssue };
inline constexpr std::array kFailureKinds{FailureKind::kNew, FailureKind::kAlreadyFailing, FailureKind::kFlaky,
                                          FailureKind::kKnownIssue};
std::string_view Name(FailureKind kind);  // "already_failing"

struct JudgedFailure {
  std::string model;
  std::string test;  // Empty for failures that the files count but do not name.
  std::string message;
  std::string job_url;
  std::string baseline_id;  // The test's id in the baseline. Empty if that does not name it.
  analysis::KnownIssueNote known_issue;
  // Set if the test is failing or flaky on the base: the exception that excuses it, or else one that differs.
  std::optional<std::string> on_base;
  bool is_flaky_on_base = false;  // That exception is one of a flake.
  bool fails_on_base = false;     // With this cause, whether or not it has a known issue too.
};

struct SuiteVerdict {
  StreamId stream;  // Of the baseline.
  std::optional<BaseRun> base;
  Counts counts;
  int attempts = 1;
  bool is_waiting = false;             // More of the run is to come.
  std::vector<JudgedFailure> retried;  // They failed, and passed in another attempt.
  std::array<std::vector<JudgedFailure>, kFailureKinds.size()> failures;
  std::vector<history::ModelAndTest> fixed;
  // They ran in the base run, and are now skipped or absent. A whole model has no test, if its passes are not named.
  std::vector<history::ModelAndTest> no_longer_run;

  // Sentences for a person.
  std::vector<std::string> problems;  // Why the run cannot pass, whatever its failures are.
  std::vector<std::string> notes;

  const std::vector<JudgedFailure>& Of(FailureKind kind) const { return failures.at(static_cast<std::size_t>(kind)); }
  bool Fails() const { return !problems.empty() || !Of(FailureKind::kNew).empty(); }
  bool Passes() const { return !Fails() && !is_waiting; }
};

enum class Extent : std::uint8_t { kWholeSuite, kSubset };

// `texts` are those of the run. If it is all from one `job`, that tells which cell of the base's matrix it is.
SuiteVerdict Judge(const Run& run, text::Texts& texts, const Baseline& baseline, Extent extent,
                   std::string_view job = "");

enum class State : std::uint8_t { kPasses, kFails, kWaiting };
std::string_view Name(State state);

struct GateVerdict {
  std::vector<SuiteVerdict> suites;
  std::vector<std::string> problems;     // With the files, before any suite is judged.
  std::vector<std::string> waiting_for;  // For a person: "shard 2 of 4 on linux/tests".
  bool not_judged = false;               // No exporter answered, and the user has chosen to pass then.

  std::size_t Count(FailureKind kind) const;
  // A failure is certain even if more is to come.
  State state() const;
  bool Passes() const { return state() == State::kPasses; }
};

}  // namespace tcid::gate
