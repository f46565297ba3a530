#pragma once

#include <memory>
#include <string>

#include "history/timeline.h"
#include "metrics/status.h"
#include "web/scrape_body.h"

namespace tcid::web {

// All that is served at one time. Immutable, so a request sees one whole state however long it takes.
struct Snapshot {
  std::shared_ptr<const history::Timeline> timeline;
  std::shared_ptr<const ScrapeBody> runs_text;
  metrics::DaemonStatus status;
  std::string status_text;
};

}  // namespace tcid::web
