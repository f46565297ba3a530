#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gate/baseline.h"
#include "history/questions/past_results.h"
#include "results/run.h"

// Tells which of a run's failures are its own. docs/branches.md has the rules for users.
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
};

struct SuiteVerdict {
  StreamId stream;  // Of the baseline.
  std::optional<BaseRun> base;
  Counts counts;
  std::array<std::vector<JudgedFailure>, kFailureKinds.size()> failures;
  std::vector<history::ModelAndTest> fixed;
  // They ran in the base run, and are now skipped or absent. A whole model has no test, if its passes are not named.
  std::vector<history::ModelAndTest> no_longer_run;

  // Sentences for a person.
  std::vector<std::string> problems;  // Why the run cannot pass, whatever its failures are.
  std::vector<std::string> notes;

  const std::vector<JudgedFailure>& Of(FailureKind kind) const { return failures.at(static_cast<std::size_t>(kind)); }
  bool Passes() const { return problems.empty() && Of(FailureKind::kNew).empty(); }
};

enum class Extent : std::uint8_t { kWholeSuite, kSubset };

// `texts` are those of the run.
SuiteVerdict Judge(const Run& run, text::Texts& texts, const Baseline& baseline, Extent extent);

struct GateVerdict {
  std::vector<SuiteVerdict> suites;
  std::vector<std::string> problems;  // With the files, before any suite is judged.

  std::size_t Count(FailureKind kind) const;
  bool Passes() const;
};

}  // namespace tcid::gate
