#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <tuple>
#include <vector>

#include "history/effect_times.h"
#include "history/timeline.h"
#include "store/store.h"

namespace tcid::history {

// Turns what the store holds into timelines. Not thread-safe. Any method may throw StoreError.
//
// Draft does the work. Date then fixes when new runs take effect, and is called as late as can be before they are
// served. Save comes last, and if it fails the timeline is good all the same.
class Historian {
 public:
  enum class Role {
    kDaemon,   // Holds unfinished runs back, records when each run was first served, and removes expired ones.
    kOneShot,  // Does none of that, so that trying a setting changes nothing.
  };

  // The store must outlive the historian and every timeline.
  Historian(store::Store& store, Role role);

  // Lanes with files from a source in `importing` get their newest run only. Empty if a stop is requested.
  std::optional<Timeline> Draft(std::shared_ptr<const config::Config> config, const std::set<std::string>& importing,
                                Time now, const std::stop_token& stop = {});
  std::shared_ptr<const Timeline> Date(Timeline draft, Time now);
  // Returns how many files it has removed for being past the retention.
  std::size_t Save();

 private:
  using Slot = std::tuple<std::string, std::string, std::string>;  // Hardware, suite and slot.

  void Expire(sources::RunPlan& plan, Time cutoff);
  void FillLane(Lane& lane, std::span<const sources::PlannedRun> runs, std::span<const RunKey> keys, Time now);
  void HoldBack(Lane& lane, std::span<const sources::PlannedRun> runs, Time now);

  store::Store& store_;
  const Role role_;
  const std::shared_ptr<Archive> archive_;
  std::map<Slot, Time> effects_;
  std::set<Slot> held_;
  std::set<Slot> live_;  // Runs that have not taken effect, and were not there from the start.
  std::vector<std::weak_ptr<const Timeline>> published_;  // A reader may still be using any of them.
  std::set<RunKey> drafted_;
  std::set<RunKey> checkpoints_;
  std::vector<store::Effect> unsaved_effects_;
  std::vector<std::pair<std::int64_t, std::string>> expired_;
};

}  // namespace tcid::history
