#pragma once

// Tells when a known issue has recovered in a stream: each of its tests has passed so often in a row that chance is
// unlikely. docs/triage.md has the rule for users.

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "analysis/findings.h"
#include "analysis/known_issues.h"
#include "analysis/test_history.h"

namespace tcid::analysis {

struct StreamAnalysis;

struct PassCount {
  int in_a_row = 0;
  int needed = 0;
};

// What is remembered of one known issue between runs.
struct RecoveryState {
  std::map<std::pair<TextId, TestKey>, PassCount> tests;  // By model and test. A job has no test.
  std::optional<Time> last_failure;
  std::optional<Time> recovered;
};

// For a test that has begun to fail so many times in so many runs.
int PassesNeeded(int times, int runs);
// `failed_reruns` are those that have confirmed its present streak.
int PassesNeeded(const TestRow& row, int failed_reruns = 0);

// The ids of the issues that excuse nothing in this run: they have recovered, or were recorded later or removed before.
std::set<std::uint64_t> KnownIssuesLeftOut(const Run& run, const StreamAnalysis& stream);

// Counts the run, which the stream's history must have, and adds to the findings how each issue is doing.
void FollowRecoveries(const Run& run, KnownIssues& issues, StreamAnalysis& stream, Findings& findings);

}  // namespace tcid::analysis
