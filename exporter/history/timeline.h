#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "analysis/findings.h"
#include "config/config.h"
#include "history/branch_flakes.h"
#include "history/run_list.h"
#include "history/stored_findings.h"
#include "history/triage/known_issue_list.h"

namespace tcid::history {

// What an unfinished run is waiting for.
enum class MissingPart { kResultsFile, kGpuMode, kModels, kShards, kTests };

struct ArrivingRun {
  PastRun run;
  MissingPart missing = MissingPart::kModels;
  std::string waits_for;  // For a person: "model_results.json".
  Time until;             // When it is taken as finished, unless more of it arrives.
};

struct Stream {
  StreamId id;
  const config::Source* source = nullptr;  // Of the newest run. It points into the timeline's configuration.
  RunList runs;                            // Oldest first. Never empty.
  // Oldest first. They are held back, and so not among `runs`, unless the stream has no other.
  std::vector<ArrivingRun> arriving;
  std::vector<std::string> unread_newer;  // For a person: files of a newer run, of which nothing could be read.
  bool findings_pending = false;  // The earlier runs are still being imported or analysed, and only the newest is here.
  std::vector<std::string> warnings;  // About recent runs: times that cannot be right, and ambiguous layouts.

  // The run that is shown at that time, or null.
  const PastRun* RunAt(Time at) const;
  bool IsArriving(const PastRun& run) const {
    return !arriving.empty() && arriving.front().run.findings == run.findings;
  }
};

// Every run that is served, now or for the past. Immutable once it is published, and then safe to share.
struct Timeline {
  std::shared_ptr<const config::Config> config;
  std::shared_ptr<StoredFindings> findings;
  store::Store* store = nullptr;        // Null, like the findings, until the first timeline has been built.
  std::vector<Stream> streams;          // By hardware, suite and branch. Only tracked branches have any.
  std::map<std::string, Time> awaited;  // Hardware that has never delivered, and when it is overdue.
  std::shared_ptr<const Triage> triage = std::make_shared<const Triage>();
  std::vector<ListedIssue> known_issues;

  std::int64_t last_file = 0;         // It has taken in the files up to the version with this id.
  BranchRuns branch_runs;             // Of the branches that are not tracked. May be null.
  bool knows_default_branch = false;  // The configuration or an upload has named it, or one of its runs has.
  std::string default_branch;  // Its name. Empty if it is not known, or the configuration has only a pattern for it.
  // An untracked branch that may be the real default: that has no run, or nothing has named it.
  std::string untracked_instead_of_default;

  text::Texts& texts() const { return store->texts(); }
  // The times at which some run was published, in order.
  std::vector<Time> ChangeTimes() const;
  // The default branch, whose name is empty, and then the other branches that have a stream.
  std::vector<std::string> Branches() const;
};

std::string_view Name(MissingPart missing);

}  // namespace tcid::history
