#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <stop_token>
#include <string>

#include "cli/progress.h"
#include "cli/status_logger.h"
#include "cli/watchers.h"
#include "history/timeline_builder.h"
#include "web/snapshot.h"

namespace tcid::cli {

// Builds snapshots from the store and the sources' status. One thread calls Publish; any may call the rest.
class Publisher {
 public:
  // Starts with a snapshot that has no runs. The store must outlive it.
  Publisher(store::Store& store, std::shared_ptr<const config::Config> config);

  // When to call Publish again.
  enum class Next {
    kAfterAChange,
    kAfterARestAndAChange,  // A run's files are pouring in, and the run is analysed again for each of them.
    kAtOnce,
  };

  // Cheap if nothing has changed. The status must have been observed before the call, so that it is never ahead of
  // the data. If the store fails, the last runs stay and the status says why.
  Next Publish(Watchers::State state, const std::stop_token& stop);

  std::shared_ptr<const web::Snapshot> snapshot() const;
  void SetReloadProblem(std::string problem);

 private:
  // Returns whether there is a new timeline.
  bool Rebuild(const std::shared_ptr<const config::Config>& config, const std::set<std::string>& importing,
               web::Snapshot& next, const std::stop_token& stop);

  store::Store& store_;
  history::TimelineBuilder builder_;
  StatusLogger status_logger_;
  Progress progress_;
  std::size_t series_ = 0;

  mutable std::mutex mutex_;
  std::shared_ptr<const web::Snapshot> snapshot_;
  std::string reload_problem_;
};

}  // namespace tcid::cli
