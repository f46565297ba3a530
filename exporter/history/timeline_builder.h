#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <tuple>
#include <vector>

#include "history/publish_times.h"
#include "history/timeline.h"
#include "store/store.h"

namespace tcid::history {

// Turns what the store holds into timelines. Not thread-safe. Any method may throw StoreError.
//
// Build does the work. AssignPublishTimes then fixes when new runs take effect, and is called as late as can be before
// they are served. Save comes last, and if it fails the timeline is good all the same.
class TimelineBuilder {
 public:
  enum class Role {
    kDaemon,   // Holds unfinished runs back, records when each run was first served, and removes expired ones.
    kOneShot,  // Does none of that, so that trying a setting changes nothing.
  };

  // The store must outlive the builder and every timeline.
  TimelineBuilder(store::Store& store, Role role);

  // Streams with files from a source in `importing` get their newest run only. Empty if a stop is requested.
  std::optional<Timeline> Build(std::shared_ptr<const config::Config> config, const std::set<std::string>& importing,
                                Time now, const std::stop_token& stop = {});
  std::shared_ptr<const Timeline> AssignPublishTimes(Timeline draft, Time now);
  // Returns how many files it has removed for being past the retention.
  std::size_t Save();

 private:
  using RunId = std::tuple<std::string, std::string, std::string>;  // Hardware, suite and stable id.

  void Expire(runs::RunPlan& plan, Time cutoff);
  void FillStream(Stream& stream, std::span<const runs::PlannedRun> runs, std::span<const RunKey> keys, Time now);
  void HoldBack(Stream& stream, std::span<const runs::PlannedRun> runs, Time now);

  store::Store& store_;
  const Role role_;
  const std::shared_ptr<FindingsCache> findings_;
  std::map<RunId, Time> publish_times_;
  std::set<RunId> held_;
  std::set<RunId> live_;  // Runs that have not taken effect, and were not there from the start.
  std::vector<std::weak_ptr<const Timeline>> published_;  // A reader may still be using any of them.
  std::set<RunKey> built_;
  std::set<RunKey> checkpoints_;
  std::vector<store::PublishTime> unsaved_publish_times_;
  std::vector<std::pair<std::int64_t, std::string>> expired_;
};

}  // namespace tcid::history
