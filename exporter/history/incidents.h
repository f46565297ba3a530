#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "history/alerts.h"

namespace tcid::history {

// Everything that has one cause, across models, hardwares and suites.
struct Incident {
  std::string id;
  Time start;
  std::string message;  // The final exception of one of its failures, or else what its alerts say.
  int tests = 0;        // That fail, summed over hardwares.
  std::map<std::string, std::vector<StreamId>> models;  // With the streams in which each is affected.
  std::set<std::string> hardwares;
  std::set<std::string> owners;
  std::set<std::string_view> alert_names;
};

// The incidents of `alerts`, which are some or all of the open alerts of `latest`. Those that began on the latest day
// come first, and among them the largest. An incident with an alert about a whole run also has the breaks that are not
// confirmed yet, and in a mass failure every cause is listed.
std::vector<Incident> IncidentsOf(const LatestRuns& latest, const std::vector<Alert>& alerts);

}  // namespace tcid::history
