#pragma once

#include <chrono>
#include <optional>
#include <vector>

#include "ingest/source_status.h"

namespace tcid::cli {

// Shows how far a large import has come: as a bar on a terminal, and otherwise as a log line now and then.
// Not thread-safe.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void Show(const std::vector<ingest::SourceStatus>& sources);

 private:
  std::optional<std::chrono::steady_clock::time_point> last_line_;
};

}  // namespace tcid::cli
