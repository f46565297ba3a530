#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "history/incident_ids.h"
#include "history/latest_runs.h"

// The one place that says when an alert about a run holds. The gauge tcid_finding shows these alerts to Prometheus,
// whose rules only select them. The pages, `report` and `replay` list the same ones.
namespace tcid::history {

inline constexpr std::string_view kRateJumpAlert = "TcidFailureRateJump";
inline constexpr std::string_view kMassFailureAlert = "TcidMassFailure";
inline constexpr std::string_view kOverdueAlert = "TcidRunOverdue";
inline constexpr std::string_view kRegressionAlert = "TcidModelRegression";
inline constexpr std::string_view kIncompleteAlert = "TcidModelIncomplete";
inline constexpr std::string_view kSkipJumpAlert = "TcidSkipJump";

struct Alert {
  std::string_view name;
  StreamId stream;     // With no suite for a hardware that has never delivered.
  std::string model;   // Empty for an alert about a whole run.
  std::string reason;  // Of TcidModelIncomplete.
  std::string owner;   // May be empty.
  bool important = true;
  IncidentId incident;
  std::string summary;                              // For a person: "3 tests began to fail".
  std::optional<analysis::Break> broken;            // Of TcidModelRegression, with this owner's tests alone.
  std::string job_url;                              // May be empty.
  std::vector<Verdict> verdicts;                    // Of its tests. They come hours later, so they are no part of Id().
  std::optional<IncidentVerdict> incident_verdict;  // Likewise. It may be about a test of another alert.

  std::optional<CommitRange> range;  // Of TcidModelRegression: the narrowest that any hardware gives.
  std::string range_url;             // May be empty.
  bool is_flaky = false;             // All its tests are, so it blames no commit.
  std::int64_t lost_tests = 0;       // Of any other alert: those that are missing or newly skipped.

  // The same for as long as the alert lasts, and different from that of every other alert at the time.
  std::string Id() const;
  std::string_view Severity() const { return important ? "warning" : "info"; }
};

// The owners of the whole model, and those of its failing tests.
std::set<std::string> OwnersOf(const RunView& view, std::size_t model);

// The alerts that a run's findings raise. Each of several owners gets an alert, with their own tests of a break.
std::vector<Alert> AlertsOf(const RunView& view);

// When a run is overdue. That depends on the clock, so Prometheus compares the time itself.
struct DueRun {
  StreamId stream;  // With no suite for a hardware that has never delivered.
  Time due;
  std::int64_t tests = 0;  // Of its last run.

  bool IsOverdue(Time now) const { return now > due; }
};
bool IsOverdue(const RunView& view, Time now);
std::vector<DueRun> DueRuns(const LatestRuns& latest);
Alert OverdueAlert(const DueRun& run);

// Every alert that holds at `now`: those about whole runs first, then those of important models.
std::vector<Alert> OpenAlerts(const LatestRuns& latest, Time now);

}  // namespace tcid::history
