#pragma once

#include <map>
#include <string>
#include <string_view>

#include "web/message.h"
#include "web/snapshot.h"

// The built-in pages. They need no script and no outside asset. Each may throw StoreError.
namespace tcid::web {

struct PageRequest {
  const Snapshot& snapshot;
  const std::string& prefix;  // Of every link.
  const std::map<std::string, std::string>& query;
  Time now;
};

// Each hardware's failure rate, the alerts, the models' status bars and the sources.
Response HomePage(const PageRequest& request);

// One model's failing tests, with their messages and links.
Response ModelPage(const PageRequest& request, std::string_view model);

}  // namespace tcid::web
