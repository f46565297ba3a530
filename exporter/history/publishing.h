#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "history/hold_back.h"
#include "history/stream_history.h"

namespace tcid::history {

enum class Role {
  kDaemon,   // Holds unfinished runs back, records when each run was first served, and removes expired ones.
  kOneShot,  // Does none of that. If it only reads a daemon's store, it holds back what the daemon does.
};

// Decides which of a stream's runs are served, and since when. Any method may throw StoreError.
class Publishing {
 public:
  Publishing(store::Store& store, Role role) : store_(store), role_(role) {}

  // Call for each stream before Show and AssignPublishTimes.
  void DecideWhatToHoldBack(StreamHistory& history, runs::Sources sources, Time now);
  // The stream as it is served. Empty if it has no run.
  std::optional<Stream> Show(const StreamHistory& history, runs::Sources sources) const;
  void AssignPublishTimes(StreamHistory& history, Time now);
  void SavePublishTimes();

 private:
  struct Held {
    std::vector<ArrivingRun> arriving;
    std::size_t runs = 0;                // How many of the newest are held back. Never all of them.
    std::set<std::int64_t> unpublished;  // The runs that have been held back, and not been published since.
  };

  store::Store& store_;
  const Role role_;
  std::map<StreamId, Held> held_;
  std::map<std::int64_t, Time> unsaved_;  // By the run's number.
};

}  // namespace tcid::history
