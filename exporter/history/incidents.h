#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "history/alerts.h"

namespace tcid::history {

struct IncidentEnd {
  Time time;
  analysis::Ending reason = analysis::Ending::kFixed;
};

// Everything that has one cause and began together, across models, hardwares and suites.
struct Incident {
  enum class State : std::uint8_t { kOpen, kLongStanding, kClosed };

  std::string id;
  Time start;
  State state = State::kOpen;
  std::string subject;          // What broke: a test, its models, or the hardware of a whole run.
  std::string message;          // The final exception of one of its failures, or else what is wrong.
  int tests = 0;                // That fail, summed over hardwares. Of a closed incident, those that failed last.
  std::int64_t lost_tests = 0;  // That are missing or newly skipped.
  bool is_important = false;
  std::optional<CommitRange> range;  // The narrowest that any hardware gives.
  std::string range_url;             // May be empty.
  bool is_flaky = false;             // All its tests are, so it blames no commit.
  int failed_reruns = 0;             // If re-runs have confirmed it, how many a test of it failed.
  bool passes_alone = false;         // A test of it fails in its suite run after run, and passes each re-run.
  std::optional<IncidentEnd> end;
  std::map<std::string, std::vector<StreamId>> models;  // With the streams in which each is affected.
  std::set<std::string> hardwares;
  std::set<std::string> owners;
  std::set<std::string_view> alert_names;
  std::vector<Verdict> verdicts;  // Of its tests, each once.
  std::vector<IncidentPart> parts;

  std::string Title() const { return subject + ": " + message; }
};

std::string_view Name(Incident::State state);

// The incidents that are not closed, in some or all of the runs of one LatestRuns, the most harmful first. `alerts` are
// those of the same runs. A break that is not confirmed yet is part of an incident that is there anyway.
enum class LongStanding : std::uint8_t { kWith, kWithout };
std::vector<Incident> OpenIncidents(std::span<const RunView* const> views, const std::vector<Alert>& alerts,
                                    LongStanding long_standing = LongStanding::kWith);

// The incidents of failing tests that have ended in those runs or earlier ones, the last to end first.
// Breaks that ended before `since` are left out.
std::vector<Incident> ClosedIncidents(std::span<const RunView* const> views, Time since = Time::min());

}  // namespace tcid::history
