#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ingest/source_status.h"

// How the exporter itself is doing. Texts may hold any bytes, since paths can.
namespace tcid::metrics {

struct DaemonStatus {
  std::vector<ingest::SourceStatus> sources;
  std::string store_problem;  // Empty while the store can be written.
  std::int64_t store_bytes = 0;
  std::string reload_problem;
  bool ready = false;
};

}  // namespace tcid::metrics
