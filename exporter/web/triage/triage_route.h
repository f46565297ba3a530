#pragma once

#include <functional>
#include <string_view>

#include "http/message.h"
#include "views/site/site.h"
#include "web/triage/changes.h"

namespace tcid::web {

// The method with which a route, as views::SiteRouteOf names it, takes changes. Empty if it takes none.
std::string_view MethodOfChange(std::string_view route);

// The requests that change known issues and incidents: JSON below /api/, and the pages' forms elsewhere. Thread-safe.
class TriageRoute {
 public:
  struct Answer {
    views::Reply reply;
    std::string location;  // May be empty.
  };

  // It is called after each write, waits a little for the timeline that has it, and returns the newest.
  using AwaitChange = std::function<std::shared_ptr<const history::Timeline>()>;
  explicit TriageRoute(AwaitChange await_change) : await_change_(std::move(await_change)) {}

  // `site` is the same request as the pages see it. May throw StoreError.
  Answer Handle(const http::Request& request, std::string_view route, const views::Request& site);

 private:
  struct Done {
    int status = 200;
    std::string page;  // The path of what has been changed.
    std::string branch;
  };
  views::OrRefusal<Done> Change(const http::Request& request, std::string_view route, const views::Request& site);

  const AwaitChange await_change_;
  TriageChanges changes_;
};

}  // namespace tcid::web
