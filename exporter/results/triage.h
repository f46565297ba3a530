#pragma once

// What people have recorded about tests and incidents. The store keeps these types: see store/triage_rows.cpp before
// changing them.

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "results/stream_id.h"
#include "results/time.h"

namespace tcid {

// docs/triage.md states these limits for users.
inline constexpr std::size_t kMaxKnownIssues = 1000;  // That have not been removed.
inline constexpr std::size_t kMaxTestsOfKnownIssue = 2000;
inline constexpr std::size_t kMaxNotesOfIncident = 200;
inline constexpr std::size_t kMaxNameCharacters = 100;
inline constexpr std::size_t kMaxReasonCharacters = 500;
inline constexpr std::size_t kMaxLinkCharacters = 1000;
inline constexpr std::size_t kMaxNoteCharacters = 4000;

struct WhenAndWho {
  Time time;
  std::string user;  // Whose password came with it. Empty if none did.
};

// What a recorded known issue covers: a test on any hardware, or the job of a model on one.
struct KnownFailure {
  std::string test;  // An exact id. Empty for a job.
  std::string model;
  std::string hardware;             // Of a job.
  std::vector<std::string> causes;  // An exception for each. Empty: any cause.
  std::string file;                 // That the test's report names, which tells its owners. May be empty.

  auto operator<=>(const KnownFailure&) const = default;
};

// A known issue that was added on a page or through the API. It is kept once removed, since it still covers its past.
struct KnownIssueRecord {
  std::int64_t number = 0;
  std::vector<KnownFailure> failures;  // Sorted.
  std::string incident;                // That it was made from. May be empty, like the next three.
  std::string reason;
  std::string link;
  std::string owner;
  std::optional<Time> expires;  // The last day whose runs it covers.
  int passes_needed = 0;        // To recover, by how its tests failed on any hardware and branch before it was added.
  WhenAndWho added;
  std::optional<WhenAndWho> removed;
  // The time of each stream's newest run when it was added, and when it was removed.
  std::map<StreamId, Time> newest_when_added;
  std::map<StreamId, Time> newest_when_removed;
};

// One model's share of an incident in one stream: a break, or an alert about something else.
struct IncidentPart {
  StreamId stream;
  std::string model;        // Empty for a whole run.
  std::uint64_t cause = 0;  // The break's signature, or a hash of the alert's name.
  Time since;
  Time last_seen;  // The time of the last run that had it.
  std::vector<std::string> tests;
  std::string exception;
};

// A note on an incident, a new assignee, or both.
struct IncidentNote {
  std::string incident;             // Its id at the time.
  std::vector<IncidentPart> parts;  // Some of them, by which it is found again if its id changes.
  WhenAndWho made;
  std::optional<std::string> assignee;  // An empty one gives the incident back.
  std::string text;                     // May be empty.
};

// Both oldest first.
struct Triage {
  std::vector<std::shared_ptr<const KnownIssueRecord>> known_issues;
  std::vector<IncidentNote> notes;
  std::int64_t writes = 0;  // How many of this process's changes it has.
};

}  // namespace tcid
