#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/incidents.h"

// One incident, open or ended, with all its parts. It may throw StoreError.
namespace tcid::history {

// The tests of one model and stream that belong to the incident.
struct IncidentBreak {
  const RunView* view = nullptr;  // The stream's latest run.
  std::string model;
  analysis::Break broken;
  const PastRun* ended_in = nullptr;  // Null while a test of it fails.
  analysis::Ending ending = analysis::Ending::kFixed;
};

struct IncidentStory {
  Incident incident;
  std::vector<IncidentBreak> breaks;  // Oldest first. An incident of missing or skipped tests has none.
  std::vector<Alert> alerts;          // Those that are open, or that were when an incident with no break was last seen.
};

// It points into `latest`. Empty if no incident of that branch has, or had, this id.
std::optional<IncidentStory> FindIncident(const LatestRuns& latest, Time now, const std::string& id);

}  // namespace tcid::history
