#pragma once

#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "history/catalog.h"
#include "history/publishing.h"
#include "history/timeline.h"

namespace tcid::history {

// Turns what the store holds into timelines. Not thread-safe. Any method may throw StoreError.
//
// Build does the work. AssignPublishTimes then fixes when the new runs are published, and is called as late as can be
// before they are served. Save comes last, and if it fails the timeline is good all the same.
class TimelineBuilder {
 public:
  using Role = history::Role;

  // The store must outlive the builder and every timeline.
  TimelineBuilder(store::Store& store, Role role);

  // A draft, in which new runs have no publish time yet. Streams with files from a source in `importing` get their
  // newest run only. Empty if a stop is requested, or if nothing has changed since the last timeline.
  std::optional<Timeline> Build(const std::shared_ptr<const config::Config>& config,
                                const std::set<std::string>& importing, Time now, const std::stop_token& stop = {});
  std::shared_ptr<const Timeline> AssignPublishTimes(Time now);
  // Returns how many files it has removed for being past the retention.
  std::size_t Save();

  // Whether the past is being worked out again. Each call to Build takes that a step further.
  bool is_rebuilding() const { return catalog_.is_rebuilding(); }

 private:
  Timeline Assemble(Time now);
  std::size_t ExpireUntrackedRuns();
  bool HasDefaultBranch();
  bool KnowsDefaultBranch();
  std::string NameOfDefaultBranch();
  std::string PossibleDefaultBranch();

  store::Store& store_;
  const Role role_;
  const std::shared_ptr<StoredFindings> findings_;
  Catalog catalog_;
  Publishing publishing_;
  std::vector<std::weak_ptr<const Timeline>> published_;  // Those that may still be in use, oldest first.
  std::int64_t published_revision_ = 0;
  Time end_of_wait_ = Time::max();  // When a run that is held back is published anyway.
  Time last_expiry_;
  // Of the untracked branches. There may be thousands, so they are read only when their runs have changed.
  BranchRuns branches_as_of_;
  std::string likely_default_branch_;
  std::string newest_branch_;
};

}  // namespace tcid::history
