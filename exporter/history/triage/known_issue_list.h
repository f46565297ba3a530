#pragma once

// The one list of known issues, configured and recorded, and the state of each.

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/rankings.h"
#include "config/config.h"

namespace tcid::history {

struct Timeline;

struct ListedIssue {
  enum class State : std::uint8_t { kActive, kRecovered, kExpired };

  std::string id;  // A record's number, or "config-" and the position in the configuration.
  config::KnownIssue issue;
  std::map<StreamId, analysis::Recovery> progress;  // In the streams that run its tests.
  // Once it has recovered wherever it has failed. If it has failed only in pull requests, then everywhere.
  std::optional<Time> recovered;

  State StateAt(Time now) const;
  bool HasRecoveredIn(const StreamId& stream) const {
    return recovered || (progress.contains(stream) && progress.at(stream).recovered);
  }
};

inline constexpr std::array kIssueStates{ListedIssue::State::kActive, ListedIssue::State::kRecovered,
                                         ListedIssue::State::kExpired};
std::string_view Name(ListedIssue::State state);

// As of the newest runs: the configured ones, and then the records that have not been removed. May throw StoreError.
std::vector<ListedIssue> ListKnownIssues(const Timeline& timeline);

// Names for a record, and patterns as they are written for any other. Each is empty unless there is exactly one.
struct IssueSubject {
  std::string model;
  std::string test;
};
IssueSubject SubjectOf(const config::KnownIssue& issue);

// A record's failures, or what the patterns match in the default branch's latest runs. May throw StoreError.
std::vector<KnownFailure> CoveredBy(const Timeline& timeline, const config::KnownIssue& issue);

}  // namespace tcid::history
