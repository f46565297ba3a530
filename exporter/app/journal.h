#pragma once

#include <set>
#include <string>

#include "history/scene.h"
#include "metrics/status.h"

namespace tcid::app {

// Logs the daemon's state as it changes: each thing once, when it becomes true. Not thread-safe.
class Journal {
 public:
  void NoteScene(const history::Scene& scene);
  void NoteHeldRuns(const history::Timeline& timeline);
  void NoteStatus(const metrics::DaemonStatus& status);

 private:
  using Lines = std::set<std::string>;

  Lines served_;
  Lines unmatched_;
  Lines held_;
  Lines down_;
  std::set<std::string> down_sources_;
  bool store_was_down_ = false;
  bool was_ready_ = false;
};

// The warning about important names that match no model, or nothing.
std::string DescribeUnmatchedNames(const history::Scene& scene);

std::string DescribeDownSource(const metrics::SourceStatus& source);

}  // namespace tcid::app
