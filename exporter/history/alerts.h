#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "history/latest_runs.h"

// The conditions of config/alerts.yml, over the same findings that the gauges show.
namespace tcid::history {

struct Alert {
  std::string_view name;
  runs::StreamId stream;
  std::string model;   // Empty for an alert about a whole run.
  std::string reason;  // Of TcidModelIncomplete.
  bool important = true;
  std::string summary;  // For a person: "3 tests began to fail".
};

// The alerts that a run's findings raise.
std::vector<Alert> AlertsOf(const RunView& view);

// Whether a run has become overdue by `now`.
std::optional<Alert> OverdueAlert(const Stream& stream, const PastRun& run, Time now);

// What a reason for being incomplete means, for a person.
std::string_view Explain(analysis::Incomplete reason);

struct StartedAlert {
  Alert alert;
  Time time;  // Of the run, or when it became overdue.
  std::string run;
};

// Each alert that starts, up to the last run, oldest first. Runs count from their own times, so the result does not
// depend on when they arrived or whether the exporter was running.
std::vector<StartedAlert> Replay(const Timeline& served);

}  // namespace tcid::history
