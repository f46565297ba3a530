#pragma once

#include <map>
#include <string>
#include <string_view>

#include "history/timeline.h"
#include "metrics/status.h"
#include "views/pages/html.h"

// The built-in pages. They need no script and no outside asset. Each may throw StoreError.
namespace tcid::views {

struct Page {
  int status = 200;
  Html html;
};

struct PageRequest {
  const history::Timeline& timeline;
  const metrics::DaemonStatus& status;
  const std::string& prefix;  // Of every link.
  const std::map<std::string, std::string>& query;
  Time now;
};

// The incidents, each hardware's failure rate, the alerts, the models' status bars and the sources.
Page HomePage(const PageRequest& request);

// One model's failing tests, with their messages and links.
Page ModelPage(const PageRequest& request, std::string_view model);

// What to do about each alert: docs/runbooks.md, as it was when the exporter was built.
Page RunbookPage(const PageRequest& request);

}  // namespace tcid::views
