#pragma once

#include <string>
#include <string_view>

#include "history/latest_runs.h"

// Names the incident that an alert belongs to. An id is made from what was true when the incident began, so it stays
// the same while models join and recover, and is the same on every replica.
namespace tcid::history {

struct IncidentId {
  std::string id;  // The date of its start and a hash of its cause: "2026-03-01-5d6e7f80".
  Time start;
};

// `cause` must be among the causes of the view's run. If another hardware or suite had the same cause when it began
// here, the incident is the one that began there.
IncidentId IncidentOfCause(const RunView& view, analysis::Signature cause);

// The incident of all the alerts of one name that began in one run.
IncidentId IncidentOfRun(std::string_view alert_name, const StreamId& stream, Time run_time);

}  // namespace tcid::history
